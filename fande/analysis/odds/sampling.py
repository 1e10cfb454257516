"""The odds themselves: what came of many samples of one battle."""

import time
from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from random import Random
from typing import NamedTuple

from fande.analysis.odds.fighting import Fight, SeededLuck
from fande.analysis.odds.matchup import Matchup
from fande.analysis.odds.policies import CAPTAIN, Policy
from fande.analysis.odds.statistics import Estimate, average, chance
from fande.model.errors import Refused
from fande.model.sides import SIDES, Side
from fande.model.stacks import COMBAT_FACTORS, Stack, plain, stack
from fande.model.units import Counter
from fande.rules import repair, victory
from fande.rules.combat import casualties
from fande.rules.combat.battle import overruns
from fande.rules.combat.damage import check_intensity
from fande.rules.count import combat_factors

SAMPLES = 40_000  #: enough for half a point either way
MOST_SAMPLES = 1_000_000
COUNTED = 400  #: how many of the samples have their 300 count taken, which is slower than fighting them


class Terms(NamedTuple):
    """How a battle is to be fought."""

    policies: tuple[Policy, Policy] = (CAPTAIN, CAPTAIN)
    intensity: int | None = None  #: each side's pick, whatever its policy says
    rounds: int | None = None  #: stop after so many more, with no retreat


BY_CAPTAINS = Terms()


class Result(NamedTuple):
    """How a battle ended, leaving aside the ships' losses."""

    holder: Side | None
    bases: Stack  #: the defender's that are left
    devastated: bool
    rounds: int


def battle_odds(
    matchup: Matchup, terms: Terms = BY_CAPTAINS, samples: int = SAMPLES, seed: int = 0, seconds: float | None = None
) -> "Odds":
    """Fight a battle `samples` times. The same arguments give the same odds.

    Given `seconds`, take fewer samples if that many would take longer. The result says how many.
    """
    if not 1 <= samples <= MOST_SAMPLES:
        raise Refused(f"samples must be from 1 to {MOST_SAMPLES:,}")
    if terms.rounds is not None and terms.rounds < 1:
        raise Refused("rounds must be 1 or more")
    if terms.intensity is not None:
        check_intensity(matchup.rules, terms.intensity)
    began, size = time.perf_counter(), samples if seconds is None else min(samples, 25)
    while True:
        tried = time.perf_counter()
        tactics = [policy.tactics for policy in terms.policies]
        fight = Fight(matchup, tactics, SeededLuck(seed), terms.intensity, terms.rounds)
        fight.run(size)
        now = time.perf_counter()
        # Each try starts afresh, so that the seed and the number of samples are enough to repeat the last.
        room = 0 if seconds is None else (began + seconds - now) / max(now - tried, 1e-6)
        if size == samples or room < 1.5:
            return Odds(fight, terms, size, seed, began)
        size = min(samples, int(size * min(room, 8)))


class Odds:
    """One battle's odds. Every chance and mean is an `Estimate`, with its 95% interval."""

    def __init__(self, fight: Fight, terms: Terms, samples: int, seed: int, began: float) -> None:
        self.matchup, self.terms, self.samples, self.seed = fight.matchup, terms, samples, seed
        self.results, survivors = _sorted_out(fight)  #: how often each `Result` came up
        self.federation, self.klingon = self.sides = (
            SideOdds(self, SIDES[0], fight, survivors[0]),
            SideOdds(self, SIDES[1], fight, survivors[1]),
        )
        self.seconds = time.perf_counter() - began

    def __repr__(self) -> str:
        return f"<Odds: the attacker holds the hex in {self.attacker_holds.mean:.1%} of {self.samples:,} battles>"

    def chance(self, that: Callable[[Result], object]) -> Estimate:
        """The chance of any result that you care to describe."""
        return chance(sum(times for result, times in self.results.items() if that(result)), self.samples)

    @property
    def attacker_holds(self) -> Estimate:
        return self.sides[self.matchup.attacker].holds

    @property
    def undecided(self) -> Estimate:
        """The chance that both sides are still in the hex, or neither is."""
        return self.chance(lambda result: result.holder is None)

    @property
    def rounds(self) -> Estimate:
        return average(self.rounds_histogram.items())

    @property
    def rounds_histogram(self) -> dict[int, int]:
        return _histogram((result.rounds, times) for result, times in self.results.items())

    @cached_property
    def target(self) -> dict[str, Estimate]:
        """The chance of each thing that may befall the defender's base, PDUs, FRD and planet."""
        defending, chances = self.matchup.battle.sides[self.matchup.defender], {}
        for kind in dict.fromkeys(base.kind for base in defending.bases):
            name = kind.name + "s" * (sum(base.kind is kind for base in defending.bases) > 1)
            standing = [
                (base.crippled, result, n)
                for result, n in self.results.items()
                for base in result.bases
                if base.kind is kind
            ]
            left = {result: (crippled, n) for crippled, result, n in standing}.values()
            chances[f"{name} destroyed"] = chance(self.samples - sum(n for _, n in left), self.samples)
            if kind.crippled_defence:
                chances[f"{name} crippled"] = chance(sum(n for crippled, n in left if crippled), self.samples)
        if defending.planet:
            chances["planet devastated"] = self.chance(lambda result: result.devastated)
        return chances

    @property
    def points(self) -> Estimate:
        """The victory points that the attacker gains."""
        matchup = self.matchup
        worth, before = victory.worth(matchup.rules, matchup.attacker), matchup.battle.sides[matchup.defender].bases

        def scored(bases: Stack) -> int:
            stations = [base for base in bases if "battle-station" in base.traits]
            return worth[victory.CRIPPLED] * stations[0].crippled if stations else worth[victory.DESTROYED]

        planet = worth[victory.DEVASTATED[matchup.planet]] if matchup.planet else 0
        return average(
            (scored(result.bases) - scored(before) + planet * result.devastated, times)
            for result, times in self.results.items()
        )


def _sorted_out(fight: Fight) -> tuple[dict[Result, int], list[dict[tuple[Stack, bool], int]]]:
    """How often each result came up, and for each side what it had left and whether it retreated."""
    attacker, defender, first = fight.matchup.attacker, fight.matchup.defender, fight.first
    had_planet = fight.matchup.battle.sides[defender].planet
    results: defaultdict[tuple[Side | None, Stack, bool, int], int] = defaultdict(int)
    survivors: list[dict[tuple[Stack, bool], int]] = [defaultdict(int), defaultdict(int)]
    for (battle, gone), times in fight.endings.items():
        attacking, defending = battle.sides[attacker], battle.sides[defender]
        here = attacking.present
        holder = None if here == defending.present else attacker if here else defender
        devastated = had_planet and (not defending.planet or (holder is attacker and overruns(attacking.ships)))
        results[holder, defending.bases, devastated, battle.rounds - first] += times
        survivors[attacker][gone[attacker] + attacking.ships + attacking.bases, bool(gone[attacker])] += times
        survivors[defender][gone[defender] + defending.ships + defending.bases, bool(gone[defender])] += times
    return {Result(*result): times for result, times in results.items()}, survivors


def _histogram(values: Iterable[tuple[int, int]]) -> dict[int, int]:
    counts: Tally[int] = Tally()
    for value, times in values:
        counts[value] += times
    return dict(sorted(counts.items()))


class _Toll(NamedTuple):
    """What one battle cost one side."""

    crippled: Stack
    destroyed: Stack
    ships: Stack  #: those left, with their fighters replaced


class SideOdds:
    """What one side deals and what it pays. Fighters are replaced free, so they count for nothing here."""

    def __init__(self, odds: Odds, side: Side, fight: Fight, survivors: dict[tuple[Stack, bool], int]) -> None:
        self._odds, self._survivors, self.side = odds, survivors, side
        self._ships = _refilled(fight.matchup.battle.sides[side].ships)
        unfought = odds.samples - fight.first_round.total()
        #: The damage that it deals in the first round.
        self.first_round_damage = average(
            [*((dealt[side], n) for dealt, n in fight.first_round.items()), (0, unfought)]
        )

    @property
    def holds(self) -> Estimate:
        return self._odds.chance(lambda result: result.holder is self.side)

    @property
    def retreats(self) -> Estimate:
        return chance(sum(times for (_, retreated), times in self._survivors.items() if retreated), self._odds.samples)

    @cached_property
    def _tolls(self) -> list[tuple[_Toll, int]]:
        left: Tally[Stack] = Tally()
        for (units, _), times in self._survivors.items():
            left[_refilled(units)] += times
        return [(_Toll(*casualties.between(self._ships, ships), ships), times) for ships, times in left.items()]

    @property
    def crippled(self) -> Estimate:
        """Ships newly crippled, and not destroyed."""
        return average((len(toll.crippled), times) for toll, times in self._tolls)

    @property
    def destroyed(self) -> Estimate:
        return average((len(toll.destroyed), times) for toll, times in self._tolls)

    @property
    def histogram(self) -> dict[int, int]:
        """In how many samples each number of ships was crippled or destroyed."""
        return _histogram((len(toll.crippled) + len(toll.destroyed), times) for toll, times in self._tolls)

    @property
    def by_class(self) -> dict[str, tuple[float, float]]:
        """The mean numbers crippled and destroyed, of each class that ever was."""
        crippled: Tally[Counter] = Tally()
        destroyed: Tally[Counter] = Tally()
        for toll, times in self._tolls:
            for tally, ships in (crippled, toll.crippled), (destroyed, toll.destroyed):
                for ship in ships:
                    tally[ship] += times
        samples = self._odds.samples
        return {c.kind.name: (crippled[c] / samples, destroyed[c] / samples) for c in stack(crippled + destroyed)}

    @property
    def repair_bill(self) -> Estimate:
        """The EP to repair, at a base or FRD, the ships that this battle crippled."""
        price = float(self._odds.matchup.rules.figures.economy.repair_cost)
        needed = {
            ship: repair.points(ship.but(crippled=True))
            for ship in {c for toll, _ in self._tolls for c in toll.crippled}
        }
        return average((price * sum(map(needed.__getitem__, toll.crippled)), times) for toll, times in self._tolls)

    @property
    def factors_lost(self) -> Estimate:
        """The printed attack factors that its ships lose."""
        before = sum(map(COMBAT_FACTORS, self._ships))
        return average((before - sum(map(COMBAT_FACTORS, toll.ships)), times) for toll, times in self._tolls)

    @cached_property
    def count_cost(self) -> Estimate:
        """How far the side's 300 count falls, if nothing is repaired."""
        rules, others = self._odds.matchup.rules, self._others
        tolls = self._tolls
        if len(tolls) > COUNTED:
            drawn = Random(self._odds.seed).choices([toll for toll, _ in tolls], [n for _, n in tolls], k=COUNTED)
            tolls = list(Tally(drawn).items())
        before = self.count_before
        return average((before - combat_factors(rules, others + toll.ships), times) for toll, times in tolls)

    @property
    def count_before(self) -> int:
        """The 300 count that `count_cost` comes off."""
        return combat_factors(self._odds.matchup.rules, self._others + self._ships)

    @cached_property
    def _others(self) -> Stack:
        """The side's ships that are not in the battle. Off the map, that is the rest of all the scenario gives it."""
        matchup = self._odds.matchup
        empire = matchup.rules.empires[self.side]
        given = [*(fleet.ships for fleet in empire.fleets.values()), *empire.schedule]
        fleet = matchup.fleets[self.side] if matchup.fleets else tuple(ship for ships in given for ship in ships)
        others = list(_refilled(fleet))
        for ship in self._ships:
            alike = [other for other in others if other.kind is ship.kind]
            if alike:
                others.remove(ship if ship in alike else alike[0])
        return tuple(others)


def _refilled(units: Stack) -> Stack:
    ships = plain(unit for unit in units if unit.ships)
    return stack([ship if ship.fighters == ship.capacity else ship.but(fighters=ship.capacity) for ship in ships])
