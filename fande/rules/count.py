"""The 300 count: dealing a fleet into the four battle forces with the greatest total, exactly.

Ships that take one place and bring no squadron are interchangeable between forces, so once the flagships
and the carriers are settled, the best of them fill whatever room is left. That leaves two small searches,
both branch and bound: over the flagships, and over which force each carrier joins.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate

from attrs import frozen

from fande.model.ruleset import Rules
from fande.model.stacks import FACTORS, PLACES, Stack, plain, stack, without
from fande.model.units import Counter
from fande.rules.command import places_under

Berths = tuple[tuple[int, int], ...]  # the places and squadrons still free in each force


@frozen
class CountedForce:
    flagship: Counter
    counters: Stack  #: the flagship included

    @property
    def places(self) -> int:
        return sum(map(PLACES, self.counters))

    @property
    def most_places(self) -> int:
        return places_under(self.flagship)

    @property
    def factors(self) -> int:
        return sum(map(FACTORS, self.counters))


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
        self.singles = sorted([c for c in fleet if c.places == 1 and not c.squadrons], key=FACTORS, reverse=True)
        self.carriers = [c for c in fleet if c.places > 1 or c.squadrons]
        self.carriers = self._useful(self.carriers)
        self.price = price = self._price_of_a_place(fleet)
        self.carriers.sort(key=lambda c: price * c.places - c.factors)
        self.total = -1
        self.flagships: Stack = ()
        self.seats: tuple[int | None, ...] = ()
        for flagships in self._promising_flagships():
            self._seat_carriers(flagships)
            if enough is not None and self.total >= enough:
                break

    def _useful(self, carriers: list[Counter]) -> list[Counter]:
        """Drop a carrier if as many others as could ever be seated are each as good in every way."""
        seats = self.size * self.squadrons
        if len(carriers) <= seats:
            return carriers
        kept: list[Counter] = []
        for c in sorted(carriers, key=lambda c: (-c.factors, -c.command)):
            rivals = [k for k in kept if k.places <= c.places and 0 < k.squadrons <= c.squadrons]
            if sum(places_under(k) >= places_under(c) for k in rivals) < seats:
                kept.append(c)
        return kept

    def _price_of_a_place(self, fleet: Stack) -> int:
        """What the last place is worth. Any price gives a true bound; this one gives a tight bound."""
        room = sum(sorted([c.command for c in fleet], reverse=True)[: self.size]) + self.size
        carriers = sorted(self.carriers, key=lambda c: -c.factors / c.places)[: self.size * self.squadrons]
        worth = list(map(FACTORS, self.singles))
        for carrier in carriers:
            worth += [carrier.factors // carrier.places] * carrier.places
        worth.sort(reverse=True)
        return worth[room] if room < len(worth) else 0

    def _promising_flagships(self) -> Iterator[Stack]:
        """Every choice of flagships whose upper bound is above the best total found so far."""
        price = self.price
        gains = [max(0, c.factors - price * c.places) for c in self.carriers]
        seated = [gain for gain, c in zip(gains, self.carriers, strict=True) if c.squadrons]
        ceiling = sum(gains) - sum(seated[self.size * self.squadrons :])
        ceiling += sum([factors - price for factors in map(FACTORS, self.singles) if factors > price])

        def merit(counter: Counter) -> int:
            return price * places_under(counter) + min(0, counter.factors - price * counter.places)

        candidates = sorted(self._best_singles() + self.carriers, key=merit, reverse=True)
        merits = [0, *accumulate(map(merit, candidates))]

        def extend(chosen: Stack, start: int, bound: int) -> Iterator[Stack]:
            wanted = self.size - len(chosen)
            if not wanted:
                yield chosen
                return
            for index in range(start, len(candidates) - wanted + 1):
                if bound + merits[index + wanted] - merits[index] <= self.total:
                    return
                if index == start or candidates[index] is not candidates[index - 1]:
                    gained = merits[index + 1] - merits[index]
                    yield from extend((*chosen, candidates[index]), index + 1, bound + gained)

        return extend((), 0, ceiling)

    def _best_singles(self) -> list[Counter]:
        """A ship need not lead if enough others are at least as strong and as highly rated."""
        ratings = [-1] * self.size
        found = []
        for counter in self.singles:
            if ratings and counter.command > ratings[0]:
                ratings[0] = counter.command
                ratings.sort()
                found.append(counter)
        return found

    def _others(self, flagships: Stack) -> tuple[Stack, Stack]:
        single = [c for c in flagships if c.places == 1 and not c.squadrons]
        return without(self.singles, single), without(self.carriers, without(flagships, single))

    def _seat_carriers(self, flagships: Stack) -> None:
        singles, carriers = self._others(flagships)
        filled = [0, *accumulate(map(FACTORS, singles))]
        led = sum(map(FACTORS, flagships))
        wanted = [*accumulate((c.squadrons for c in reversed(carriers)), initial=0)][::-1]
        seen: dict[tuple[int, Berths], int] = {}

        @cache
        def at_best(index: int, places: int, squadrons: int) -> int:
            """The most that the rest could add if the forces' room were pooled."""
            if index == len(carriers):
                return filled[min(places, len(singles))]
            carrier = carriers[index]
            best = at_best(index + 1, places, min(squadrons, wanted[index + 1]))
            if carrier.places <= places and carrier.squadrons <= squadrons:
                rest = at_best(index + 1, places - carrier.places, squadrons - carrier.squadrons)
                best = max(best, carrier.factors + rest)
            return best

        def seat(berths: Berths, places: int, squadrons: int, total: int, seats: tuple[int | None, ...]) -> None:
            index = len(seats)
            bound = total + at_best(index, places, min(squadrons, wanted[index]))
            state = index, tuple(sorted(berths))
            if bound <= self.total or seen.get(state, -1) >= total:
                return
            seen[state] = total
            if index == len(carriers):
                self.total, self.flagships, self.seats = bound, flagships, seats
                return
            carrier = carriers[index]
            for force, (room, decks) in sorted(enumerate(berths), key=lambda berth: -berth[1][1]):
                if carrier.places <= room and carrier.squadrons <= decks and bound > self.total:
                    left = (
                        *berths[:force],
                        (room - carrier.places, decks - carrier.squadrons),
                        *berths[force + 1 :],
                    )
                    rest = places - carrier.places, squadrons - carrier.squadrons
                    seat(left, *rest, total + carrier.factors, (*seats, force))
            seat(berths, places, squadrons, total, (*seats, None))

        berths = tuple((places_under(c) - c.places, self.squadrons - c.squadrons) for c in flagships)
        seat(berths, sum(room for room, _ in berths), sum(decks for _, decks in berths), led, ())

    def forces(self) -> tuple[CountedForce, ...]:
        singles, carriers = self._others(self.flagships)
        forces = []
        for index, flagship in enumerate(self.flagships):
            members = [flagship, *(c for c, seat in zip(carriers, self.seats, strict=True) if seat == index)]
            room = places_under(flagship) - sum(map(PLACES, members))
            members += singles[:room]
            singles = singles[room:]
            leader = max(members, key=lambda c: (places_under(c), c is flagship))
            forces.append(CountedForce(leader, stack(members)))
        return tuple(sorted(forces, key=lambda force: -force.factors))
