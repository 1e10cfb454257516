"""The 300 count: dealing a fleet into the four battle forces with the greatest total, exactly.

Counters of one *shape*, the places and squadrons that they take, can change forces with each other, so only
the strongest of a shape are ever counted. That leaves two small searches, both branch and bound: over the
flagships, and over how many of each shape of carrier join them. Single ships fill whatever room is left.

The bounds put a price on a place and on a squadron, and let each counter in for what it gains over its
price. Any prices give a true bound; good ones only make it tight.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter

from attrs import frozen

from fande.model.ruleset import Rules
from fande.model.stacks import Stack, factors_of, places_in, plain, squadrons_in, stack, without
from fande.model.units import Counter
from fande.rules.command import places_under

Shape = tuple[int, int]  # places and squadrons: those that a counter takes, or those still free in a force
Shapes = tuple[Shape, ...]

SINGLE: Shape = (1, 0)
SHAPE = attrgetter("places", "squadrons")
_STRENGTH = attrgetter("factors", "command")


@frozen
class CountedForce:
    flagship: Counter
    counters: Stack  #: the flagship included

    @property
    def places(self) -> int:
        return places_in(self.counters)

    @property
    def most_places(self) -> int:
        return places_under(self.flagship)

    @property
    def factors(self) -> int:
        return factors_of(self.counters)


def best_forces(rules: Rules, fleet: Iterable[Counter]) -> tuple[CountedForce, ...]:
    """The forces with the greatest total of attack factors, strongest first."""
    return _Count(rules, _eligible(rules, fleet)).forces()


def combat_factors(rules: Rules, fleet: Iterable[Counter], enough: int | None = None) -> int:
    """The total of the best forces. Given `enough`, the search stops at any total that reaches it."""
    return _total(rules, _eligible(rules, fleet), enough)


@lru_cache(maxsize=256)
def _total(rules: Rules, fleet: Stack, enough: int | None) -> int:
    return _Count(rules, fleet, enough).total


def _eligible(rules: Rules, fleet: Iterable[Counter]) -> Stack:
    most = rules.figures.combat.squadrons
    return stack([counter for counter in plain(fleet) if counter.ships and counter.squadrons <= most])


class _Count:
    def __init__(self, rules: Rules, fleet: Stack, enough: int | None = None) -> None:
        self.squadrons = rules.figures.combat.squadrons
        self.size = min(rules.figures.victory.forces, len(fleet))
        self.shapes: dict[Shape, list[Counter]] = {SINGLE: []}
        for counter in sorted(fleet, key=_STRENGTH, reverse=True):
            self.shapes.setdefault(SHAPE(counter), []).append(counter)
        self.place_price, self.squadron_price = self._prices(fleet)
        self.total = -1
        self.flagships: Stack = ()
        self.carriers: Stack = ()
        for flagships in self._promising_flagships():
            self._choose_carriers(flagships)
            if enough is not None and self.total >= enough:
                break

    def _prices(self, fleet: Stack) -> tuple[int, int]:
        """About what the last place and the last squadron are worth, each reckoned from the other in turn."""
        room = sum(sorted([c.command for c in fleet], reverse=True)[: self.size]) + self.size
        decks = self.size * self.squadrons
        singles = [c.factors for c in self.shapes[SINGLE][: room + 1]]
        carriers = [c for shape, alike in self.shapes.items() if shape != SINGLE for c in alike[: decks + 1]]
        place = squadron = 0
        for _ in range(3 if squadrons_in(carriers) > decks else 1):
            gains = [(c.factors - squadron * c.squadrons) // c.places for c in carriers for _ in range(c.places)]
            place = _first_left_out(singles + gains, room)
            gains = [(c.factors - place * c.places) // c.squadrons for c in carriers for _ in range(c.squadrons)]
            squadron = _first_left_out(gains, decks)
        return place, squadron

    def _gain(self, counter: Counter) -> int:
        return counter.factors - self.place_price * counter.places - self.squadron_price * counter.squadrons

    def _gains(self, alike: Iterable[Counter]) -> int:
        """All that counters of one shape, strongest first, could gain."""
        total = 0
        for counter in alike:
            if (gain := self._gain(counter)) <= 0:
                break
            total += gain
        return total

    def _promising_flagships(self) -> Iterator[Stack]:
        """Every choice of flagships whose upper bound is above the best total found so far."""

        def merit(counter: Counter) -> int:
            return self.place_price * places_under(counter) + min(0, self._gain(counter))

        candidates = sorted(self._leaders(), key=merit, reverse=True)
        merits = [0, *accumulate(map(merit, candidates))]

        def extend(chosen: Stack, passed: Stack, bound: int) -> Iterator[Stack]:
            wanted = self.size - len(chosen)
            if not wanted:
                yield chosen
                return
            for index in range(len(chosen) + len(passed), len(candidates) - wanted + 1):
                if bound + merits[index + wanted] - merits[index] <= self.total:
                    return
                counter = candidates[index]
                if not any(_outranks(other, counter) for other in passed):
                    yield from extend((*chosen, counter), passed, bound + merits[index + 1] - merits[index])
                passed += (counter,)

        decks = self.squadron_price * self.size * self.squadrons
        return extend((), (), decks + sum(map(self._gains, self.shapes.values())))

    def _leaders(self) -> Iterator[Counter]:
        """A counter need not lead if enough others outrank it."""
        for alike in self.shapes.values():
            ratings = [-1] * self.size
            for counter in alike:
                if counter.command > ratings[0]:
                    ratings[0] = counter.command
                    ratings.sort()
                    yield counter

    def _others(self, flagships: Stack) -> dict[Shape, Stack]:
        return {
            shape: without(alike, [c for c in flagships if SHAPE(c) == shape]) for shape, alike in self.shapes.items()
        }

    def _berths(self, flagships: Stack) -> Shapes:
        return tuple((places_under(c) - c.places, self.squadrons - c.squadrons) for c in flagships)

    def _choose_carriers(self, flagships: Stack) -> None:
        others, berths = self._others(flagships), tuple(sorted(self._berths(flagships)))
        singles = others.pop(SINGLE)
        filled = [0, *accumulate([c.factors for c in singles])]
        shapes = sorted(others.items(), reverse=True)
        gains = [*accumulate((self._gains(alike) for _, alike in shapes[::-1]), initial=self._gains(singles))][::-1]

        def choose(index: int, places: int, squadrons: int, total: int, chosen: Stack) -> None:
            if index == len(shapes):
                total += filled[min(places, len(singles))]
                if total > self.total and _fit(berths, tuple(map(SHAPE, chosen))):
                    self.total, self.flagships, self.carriers = total, flagships, chosen
                return
            if total + self.place_price * places + self.squadron_price * squadrons + gains[index] <= self.total:
                return
            (room, decks), alike = shapes[index]
            most = min(len(alike), places // room, squadrons // decks if decks else places)
            if index + 1 < len(shapes):  # the last shape's are tried for fit only if they would beat the best
                taken = tuple(map(SHAPE, chosen))
                while most and not _fit(berths, taken + ((room, decks),) * most):
                    most -= 1
            for count in range(most, -1, -1):
                added = factors_of(alike[:count])
                choose(
                    index + 1, places - count * room, squadrons - count * decks, total + added, chosen + alike[:count]
                )

        choose(0, sum(room for room, _ in berths), sum(decks for _, decks in berths), factors_of(flagships), ())

    def forces(self) -> tuple[CountedForce, ...]:
        members, berths = [[flagship] for flagship in self.flagships], self._berths(self.flagships)
        for index, carrier in enumerate(self.carriers):
            rest = tuple(map(SHAPE, self.carriers[index + 1 :]))
            seatings = _seatings(berths, SHAPE(carrier))
            force, berths = next((force, left) for force, left in seatings if _fit(tuple(sorted(left)), rest))
            members[force].append(carrier)
        singles, forces = self._others(self.flagships)[SINGLE], []
        for counters, (room, _) in zip(members, berths, strict=True):
            counters += singles[:room]
            singles = singles[room:]
            forces.append(CountedForce(max(counters, key=places_under), stack(counters)))
        return tuple(sorted(forces, key=lambda force: -force.factors))


def _first_left_out(worths: list[int], room: int) -> int:
    return max(0, sorted(worths, reverse=True)[room]) if room < len(worths) else 0


def _outranks(one: Counter, other: Counter) -> bool:
    """Then the one could take the other's place at no loss, so the other leads only if it does too."""
    return one.command >= other.command and one.factors >= other.factors and SHAPE(one) == SHAPE(other)


def _seatings(berths: Shapes, carrier: Shape) -> Iterator[tuple[int, Shapes]]:
    """Each force that has room for a carrier, the emptiest first, with what would then be free."""
    places, squadrons = carrier
    for force, (room, decks) in sorted(enumerate(berths), key=lambda berth: (-berth[1][1], -berth[1][0])):
        if places <= room and squadrons <= decks:
            yield force, (*berths[:force], (room - places, decks - squadrons), *berths[force + 1 :])


@lru_cache(maxsize=2**16)
def _fit(berths: Shapes, carriers: Shapes) -> bool:
    """Whether the forces can share out these carriers, none of which can be split."""
    return not carriers or any(_fit(tuple(sorted(left)), carriers[1:]) for _, left in _seatings(berths, carriers[0]))
