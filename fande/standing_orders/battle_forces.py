"""Building a battle force that follows the standing orders as closely as the rules and the ships present allow."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from fande.model.errors import Illegal
from fande.model.stacks import Stack, resembles, ships_in, squadrons_in, stack, take, without
from fande.model.units import Counter
from fande.rules import orders as o
from fande.rules.combat import forces
from fande.standing_orders import clauses as c
from fande.standing_orders.priorities import is_a
from fande.tactics.situations import Situation


class ForceOrders(NamedTuple):
    """What the standing orders say about each part of one force. A part that they leave open is None."""

    lineup: c.Lineup | None
    kept_out: c.KeptOut | None
    command_points: c.UseCommandPoints | None
    squadrons: c.UseSquadrons | None
    drones: c.UseDrones | None
    scout: c.UseScout | None
    formation: c.UseFormation | None
    refill: c.RefillCarriers | None


def present(pool: Sequence[Counter], names: Sequence[Counter] | None) -> Stack:
    """As many of the named ships as are in the pool. None names them all."""
    if names is None:
        return tuple(pool)
    found: list[Counter] = []
    left = list(pool)
    for name in names:
        if any(resembles(ship, name) for ship in left):
            found += take(left, [name], "", "")
            left.remove(found[-1])
    return tuple(found)


def _worth(ship: Counter) -> tuple[bool, float]:
    return not ship.cripples, ship.combat_factors / ship.places


def _cheapness(ship: Counter) -> tuple[int, int, int]:
    return ship.cripples, ship.command, ship.factors


class ForceBuilder:
    """Builds one force. The parts that the orders leave open stay as they are in the `proposed` force."""

    def __init__(self, at: Situation, pursued: bool, said: ForceOrders, proposed: o.Force) -> None:
        self.rules, self.own, self.pursued, self.said, self.proposed = at.rules, at.own, pursued, said, proposed
        self.lineup = said.lineup or c.Lineup(())
        self.tugs = [] if pursued else forces.at_work(at.own)
        self.named = present(at.own.ships, self.lineup.ships)
        self.barred = _barred(without(at.own.ships, self.named), said.kept_out.priorities) if said.kept_out else ()

    def force(self, command_points: int, drones: int) -> o.Force:
        """`command_points` and `drones` are as many as can be paid for."""
        said, force = self.said, self.proposed
        points = min(command_points, said.command_points.most if said.command_points else force.command_points)
        drones = min(drones, said.drones.most if said.drones else len(force.drones))
        refill = said.refill.wanted if said.refill else force.refill
        changes_ships = said.lineup or said.kept_out or said.squadrons or said.drones or said.scout
        if changes_ships or points != force.command_points:
            force = next(filter(self._legal, self._candidates(points, drones)), force)
        return evolve(force, formation=self._formation(force), refill=refill)

    def _legal(self, force: o.Force) -> bool:
        try:
            forces.assemble(self.rules, self.own, force, self.pursued)
        except Illegal:
            return False
        return True

    def _candidates(self, points: int, drones: int) -> Iterator[o.Force]:
        """The forces to try, starting with the one ordered and giving up squadrons, then drones, then the scout."""
        spare = () if self.pursued else without(self.own.ships, self.named)
        wanted = self.said.scout.ship if self.said.scout else self.proposed.scout
        scout = present([ship for ship in spare if ship.scout], [wanted] if wanted else [])
        bombarding = tuple(filter(forces.may_bombard, without(spare, scout)))[:drones]
        unordered = self.proposed.squadrons if self.lineup.filled else 0
        squadrons = self.said.squadrons.most if self.said.squadrons else unordered
        supports = [(scout, bombarding[:count]) for count in range(len(bombarding), -1, -1)] + [((), ())]
        for scout, bombarding in supports:
            for count in range(0 if self.pursued else squadrons, -1, -1):
                ships = self._line(scout + bombarding, points - count, count)
                yield o.Force(ships, count, scout[0] if scout else None, None, bombarding, points)
        yield o.Force((), max(1, self.proposed.squadrons), command_points=points)

    def _line(self, support: Stack, extra_places: int, squadrons: int) -> Stack:
        """A flagship, the named ships, the strongest if the force is to be filled, and any that the rules demand."""
        rules, own = self.rules, self.own
        others = without(own.ships, self.named + support)
        free = sorted(without(others, present(others, self.barred)), key=_worth, reverse=True)
        ships = self._flagship(free, others)
        wanted = [*self.named, *([ship for ship in free if not ship.cripples] if self.lineup.filled else ())]
        wanted = [*self.tugs, *without(wanted, present(wanted, self.tugs))]
        decks = rules.figures.combat.squadrons - squadrons
        for ship in without(wanted, [leader for leader in ships if leader in wanted]):
            fits = ship in forces.addable(rules, own, ships, own.command_points + extra_places)
            if fits and squadrons_in(ships) + ship.squadrons <= decks:
                ships.append(ship)
        while more := self._demanded(ships, support):
            unbarred = [ship for ship in more if ship not in self.barred]
            ships.append(min(unbarred or more, key=_cheapness))
        return stack(ships)

    def _flagship(self, free: Sequence[Counter], others: Stack) -> list[Counter]:
        """A filled force takes the best flagship. Any other takes a named ship, the base, or the cheapest ship."""
        if flagship := forces.named_flagship(self.own):
            return [flagship] if flagship in (*self.named, *others) and flagship.ships else []
        lowest = forces.lowest_flagship_rating(self.rules, self.own)

        def able(units: Sequence[Counter]) -> list[Counter]:
            return [unit for unit in units if unit.command >= lowest]

        named = able(self.named)
        unasked = [] if able(forces.stations(self.own)) else able(free) or able(others)
        if self.lineup.filled and (leaders := named + able(free) or unasked):
            return [max(leaders, key=lambda ship: (not ship.cripples, ship.command, ship in named))]
        if named:
            return [max(named, key=lambda ship: ship.command)]
        return [min(unasked, key=_cheapness)] if unasked else []

    def _demanded(self, ships: list[Counter], support: Stack) -> list[Counter]:
        """The ships that could be added, if the force is still too small."""
        if ships_in(ships) >= forces.least_ships(self.rules, self.own, ships):
            return []
        more = forces.addable(self.rules, self.own, ships)
        return list(without(more, present(more, support)))

    def _formation(self, force: o.Force) -> Counter | None:
        """The ship that the orders name, or else the proposed one, or else the best single ship."""
        wanted = self.said.formation.ship if self.said.formation else self.proposed.formation
        if wanted is None:
            return None
        singles = [ship for ship in force.ships if not ship.kind.escorts]
        found = present(singles, [wanted, self.proposed.formation or wanted])
        return found[0] if found else max(singles, key=_worth, default=None)


def _barred(ships: Stack, entries: Sequence[c.Priority]) -> Stack:
    barred: list[Counter] = []
    for entry in entries:
        barred += [ship for ship in without(ships, barred) if is_a(ship, entry)][: entry.most]
    return tuple(barred)
