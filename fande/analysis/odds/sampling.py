"""Samples a battle and sums up the results as odds."""

import gc
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from attrs import define, field

from fande.analysis.odds.dice import SampleDice
from fande.analysis.odds.fighting import Counts, SampledBattle
from fande.analysis.odds.matchup import Matchup
from fande.analysis.odds.side_losses import SideOdds, Survivors
from fande.analysis.statistics import Estimate, average, chance, histogram
from fande.model.errors import Refused
from fande.model.sides import FEDERATION, KLINGON, SIDES, Side
from fande.model.stacks import Stack, stack
from fande.model.units import UnitClass
from fande.rules import victory
from fande.rules.combat.battle import overruns
from fande.rules.combat.damage import check_intensity
from fande.standing_orders.policies import CAPTAIN, Policy

SAMPLES = 40_000  #: enough for half a point either way
MOST_SAMPLES = 1_000_000


class Terms(NamedTuple):
    """The policies and limits under which a battle is sampled."""

    policies: tuple[Policy, Policy] = (CAPTAIN, CAPTAIN)
    intensity: int | None = None  #: each side's pick, whatever its policy says
    rounds: int | None = None  #: stop after so many more, before anyone can retreat


BY_CAPTAINS = Terms()


class SampleOutcome(NamedTuple):
    """How a battle ended for the hex and what stands in it."""

    holder: Side | None  #: None if both sides are still there, or neither
    bases: Stack  #: the defender's that are left, with PDUs and FRDs
    ships: bool  #: some of the defender's ships survive, there or in retreat
    devastated: bool  #: by this battle
    rounds: int


@define(eq=False, repr=False)
class Odds:
    """One battle's odds. Every chance and mean is an `Estimate`, with its 95% interval.

    >>> fande.odds("BATS", "C8, 6xD7", samples=100).target["BATS destroyed"].mean
    1.0
    """

    matchup: Matchup
    terms: Terms
    samples: int
    seed: int
    outcomes: dict[SampleOutcome, int]  #: how often each came up
    sides: tuple[SideOdds, SideOdds]
    seconds: float = field(default=0.0, init=False)

    def __repr__(self) -> str:
        return f"<Odds: the attacker holds the hex in {self.attacker_holds.mean:.1%} of {self.samples:,} battles>"

    @property
    def federation(self) -> SideOdds:
        return self.sides[FEDERATION]

    @property
    def klingon(self) -> SideOdds:
        return self.sides[KLINGON]

    def chance(self, that: Callable[[SampleOutcome], object]) -> Estimate:
        """Return the chance of the outcomes for which a function is true."""
        return chance(sum(times for outcome, times in self.outcomes.items() if that(outcome)), self.samples)

    @property
    def attacker_holds(self) -> Estimate:
        return self.sides[self.matchup.attacker].holds

    @property
    def undecided(self) -> Estimate:
        """The chance that both sides are still in the hex, or neither is."""
        return self.chance(lambda outcome: outcome.holder is None)

    @property
    def rounds(self) -> Estimate:
        return average(self.rounds_histogram.items())

    @property
    def rounds_histogram(self) -> dict[int, int]:
        return histogram((outcome.rounds, times) for outcome, times in self.outcomes.items())

    @property
    def target(self) -> dict[str, Estimate]:
        """The chance of each end for the defender's base, PDUs, FRDs and planet. Crippled means not destroyed."""
        defending = self.matchup.battle.sides[self.matchup.defender]
        kinds = [base.kind for base in defending.bases]
        chances = {"planet devastated": self.chance(lambda outcome: outcome.devastated)} if defending.planet else {}
        for kind in dict.fromkeys(kinds):
            chances |= self._chances_for(kind, f"{kind.name}s" if kinds.count(kind) > 1 else kind.name)
        return chances

    def _chances_for(self, kind: UnitClass, name: str) -> dict[str, Estimate]:
        destroyed = self.chance(lambda outcome: all(base.kind is not kind for base in outcome.bases))
        crippled = self.chance(lambda outcome: any(base.kind is kind and base.crippled for base in outcome.bases))
        return {f"{name} destroyed": destroyed} | ({f"{name} crippled": crippled} if kind.crippled_defence else {})

    @property
    def points(self) -> Estimate:
        """The victory points that the attacker gains."""
        before = self._points_left(self.matchup.battle.sides[self.matchup.defender].bases, devastated=False)
        outcomes = self.outcomes.items()
        return average((before - self._points_left(end.bases, end.devastated), times) for end, times in outcomes)

    def _points_left(self, bases: Stack, devastated: bool) -> int:
        matchup, bats = self.matchup, [base for base in bases if base.is_bats]
        crippled, planet = any(base.crippled for base in bats), "" if devastated else matchup.planet
        return victory.points_left(matchup.rules, matchup.attacker, bool(bats), crippled, planet)


def battle_odds(
    matchup: Matchup, terms: Terms = BY_CAPTAINS, samples: int = SAMPLES, seed: int = 0, seconds: float | None = None
) -> Odds:
    """Fight a battle `samples` times. The same arguments give the same odds.

    Given `seconds`, take fewer samples if that many would take longer. The result says how many.
    """
    check_terms(matchup, terms, samples)
    began, size = time.perf_counter(), samples if seconds is None else min(samples, 25)
    while True:
        # Each try starts afresh, so that the seed and the number of samples are enough to repeat the last.
        tried = time.perf_counter()
        with _collector_paused():
            odds = _sample(matchup, terms, size, seed)
        now = time.perf_counter()
        room = 0 if seconds is None else (began + seconds - now) / max(now - tried, 1e-6)
        if size == samples or room < 1.5:
            odds.seconds = now - began
            return odds
        size = min(samples, int(size * min(room, 8)))


def check_terms(matchup: Matchup, terms: Terms, samples: int) -> None:
    if not 1 <= samples <= MOST_SAMPLES:
        raise Refused(f"samples must be from 1 to {MOST_SAMPLES:,}")
    if terms.rounds is not None and terms.rounds < 1:
        raise Refused("rounds must be 1 or more")
    if terms.intensity is not None:
        check_intensity(matchup.rules, terms.intensity)


def _sample(matchup: Matchup, terms: Terms, samples: int, seed: int) -> Odds:
    tactics = [policy.tactics for policy in terms.policies]
    fight = SampledBattle(matchup, tactics, SampleDice(seed), terms.intensity, terms.rounds)
    outcomes, survivors = sort_out(matchup, fight.run(samples))
    volleys = fight.rounds.first_damage
    volleys[0, 0] += samples - volleys.total()  # an undefended planet falls without a round
    one, other = (
        SideOdds(
            matchup,
            side,
            seed,
            survivors[side],
            chance(sum(times for outcome, times in outcomes.items() if outcome.holder is side), samples),
            average((dealt[side], times) for dealt, times in volleys.items()),
        )
        for side in SIDES
    )
    return Odds(matchup, terms, samples, seed, outcomes, (one, other))


def sort_out(matchup: Matchup, endings: Counts) -> tuple[dict[SampleOutcome, int], list[Survivors]]:
    """Count how often each outcome came up, and how often each side had each set of survivors."""
    attacker, defender, first = matchup.attacker, matchup.defender, matchup.battle.rounds
    had_planet = matchup.battle.sides[defender].planet
    outcomes: defaultdict[tuple[Side | None, Stack, bool, bool, int], int] = defaultdict(int)
    survivors: list[Survivors] = [defaultdict(int), defaultdict(int)]
    for (battle, gone), times in endings.items():
        attacking, defending = battle.sides[attacker], battle.sides[defender]
        here = attacking.present
        holder = None if here == defending.present else attacker if here else defender
        devastated = had_planet and (not defending.planet or (holder is attacker and overruns(attacking.ships)))
        ships, bases = gone[defender] + defending.ships, defending.bases
        if gone[defender] and not gone[defender][-1].ships:  # an FRD that was towed away
            bases = stack(bases + tuple(unit for unit in ships if not unit.ships))
        outcomes[holder, bases, bool(ships), devastated, battle.rounds - first] += times
        survivors[attacker][gone[attacker] + attacking.ships + attacking.bases, bool(gone[attacker])] += times
        survivors[defender][ships + defending.bases, bool(gone[defender])] += times
    return {SampleOutcome(*outcome): times for outcome, times in outcomes.items()}, survivors


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would only waste time: sampling makes many tuples and no cycles."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()
