"""Works out what a battle costs one side. Fighters are replaced free, so they are not counted."""

import collections
from functools import cache, cached_property
from random import Random
from typing import NamedTuple

from attrs import define

from fande.analysis.odds.matchup import Matchup
from fande.analysis.statistics import Estimate, average, chance, histogram, totals
from fande.model.sides import Side
from fande.model.stacks import Stack, factors_of, ships_in, stack
from fande.model.units import Counter
from fande.rules import repair
from fande.rules.combat import casualties
from fande.rules.count import combat_factors

#: How often a side was left with some units, and whether its ships had retreated.
Survivors = dict[tuple[Stack, bool], int]

MOST_COUNTS = 250  #: taking a 300 count is slower than fighting a battle, so beyond this they are sampled


class _Losses(NamedTuple):
    crippled: Stack
    destroyed: Stack
    ships: Stack  #: those left


@define(eq=False, repr=False, slots=False)
class SideOdds:
    """The damage that one side deals in a battle, and the losses that it takes."""

    _matchup: Matchup
    side: Side
    _seed: int
    _survivors: Survivors
    holds: Estimate  #: the chance that it is left alone in the hex
    first_round_damage: Estimate  #: dealt

    @property
    def retreats(self) -> Estimate:
        return chance(sum(times for (_, retreated), times in self._survivors.items() if retreated), self._samples)

    @property
    def crippled(self) -> Estimate:
        """Ships newly crippled, and not destroyed."""
        return average((ships_in(lost.crippled), times) for lost, times in self._losses)

    @property
    def destroyed(self) -> Estimate:
        return average((ships_in(lost.destroyed), times) for lost, times in self._losses)

    @property
    def histogram(self) -> dict[int, int]:
        """The number of samples for each total of ships crippled or destroyed."""
        return histogram((ships_in(lost.crippled + lost.destroyed), times) for lost, times in self._losses)

    @property
    def by_class(self) -> dict[str, tuple[float, float]]:
        """The mean numbers crippled and destroyed, for each class that had a loss in any sample."""
        crippled = totals((unit, times) for lost, times in self._losses for unit in lost.crippled)
        destroyed = totals((unit, times) for lost, times in self._losses for unit in lost.destroyed)
        samples = self._samples
        return {c.kind.name: (crippled[c] / samples, destroyed[c] / samples) for c in stack(crippled + destroyed)}

    @property
    def repair_bill(self) -> Estimate:
        """The EP to mend what this battle crippled: ships at a base or FRD, and a base by a tug."""
        economy = self._matchup.rules.figures.economy

        @cache
        def bill(unit: Counter) -> float:
            price = economy.repair_cost if unit.ships else economy.base_repair_cost
            return float(price * repair.points(unit.but(crippled=True)))

        return average((sum(map(bill, lost.crippled)), times) for lost, times in self._losses)

    @property
    def factors_lost(self) -> Estimate:
        """The printed attack factors that its ships lose."""
        before = factors_of(self._ships)
        return average((before - factors_of(lost.ships), times) for lost, times in self._losses)

    @property
    def count_before(self) -> int:
        """The 300 count that `count_cost` comes off."""
        return combat_factors(self._matchup.rules, self._others + self._ships)

    @cached_property
    def count_cost(self) -> Estimate:
        """How far the side's 300 count falls, if nothing is repaired."""
        left = totals((lost.ships, times) for lost, times in self._losses)
        if len(left) > MOST_COUNTS:
            left = collections.Counter(Random(self._seed).choices(list(left), list(left.values()), k=MOST_COUNTS))
        rules, before = self._matchup.rules, self.count_before
        return average((before - combat_factors(rules, self._others + ships), times) for ships, times in left.items())

    @cached_property
    def _samples(self) -> int:
        return sum(self._survivors.values())

    @cached_property
    def _ships(self) -> Stack:
        return _refilled(self._matchup.battle.sides[self.side].ships)

    @cached_property
    def _losses(self) -> list[tuple[_Losses, int]]:
        left = totals((_refilled(units), times) for (units, _), times in self._survivors.items())
        before = self._ships + self._matchup.battle.sides[self.side].bases
        return [
            (_Losses(*casualties.between(before, units), tuple([unit for unit in units if unit.ships])), times)
            for units, times in left.items()
        ]

    @cached_property
    def _others(self) -> Stack:
        """The side's ships outside the battle. Without a position, they are the rest of the scenario's fleets."""
        matchup = self._matchup
        empire = matchup.rules.empires[self.side]
        given = [*(fleet.ships for fleet in empire.fleets.values()), *empire.schedule]
        others = list(_refilled(matchup.fleets[self.side] if matchup.fleets else sum(given, ())))
        for ship in self._ships:
            if alike := [other for other in others if other.kind is ship.kind]:
                others.remove(ship if ship in alike else alike[0])
        return tuple(others)


def _refilled(units: Stack) -> Stack:
    return stack([(c if c.fighters == c.capacity else c.but(fighters=c.capacity)).plain for c in units])
