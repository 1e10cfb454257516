"""The least force, out of some ships, that reaches a goal often enough.

Least means fewest attack factors, and then fewest ships. The search shrinks a force that is enough by
dropping and exchanging ships, and then tries every lesser force if there are few. A force is tried on
more and more samples until its interval clears the chance wanted or falls under it.
"""

import collections
import math
import time
from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

from fande.analysis.odds.goals import SampleOutcome, read_goal
from fande.analysis.odds.matchup import Matchup
from fande.analysis.odds.sampling import SAMPLES, WELL_PLAYED, Odds, Terms, battle_odds, check_terms, settled
from fande.analysis.statistics import Estimate
from fande.model.errors import Malformed, Refused
from fande.model.stacks import Stack, factors_of, ships_in, stack, without

HIGHEST_CHANCE = 0.99
MOST_TRIALS = 1000
_STAGES = (4, 16, 64, 256, 1024, 4096)
_STANCE_SAMPLES = 64


class LeastForce(NamedTuple):
    """The least force that `least_force` found to reach a goal, and its odds.

    >>> fande.least_force("BATS*", "C8, 3xD7", samples=100).ships
    (C8,)
    """

    pool: Matchup  #: the battle with all of the attacker's ships
    goal: str  #: in words, such as "destroys the BATS"
    wanted: float
    ships: Stack | None  #: None if no force was found to be enough
    chance: Estimate  #: that of `ships`, or else of the whole pool, on dice that the search never saw
    odds: Odds  #: the full odds behind `chance`
    trials: int  #: how many forces were tried
    complete: bool  #: every lesser force was among them
    seconds: float


def least_force(
    pool: Matchup,
    terms: Terms = WELL_PLAYED,
    goal: str | None = None,
    chance: float = 0.9,
    samples: int = SAMPLES,
    seed: int = 0,
    seconds: float | None = None,
) -> LeastForce:
    """Pick from the attacker's ships. The goal is by default to kill a base or planet, and else to hold the hex.

    Given `seconds`, the search settles for the least force that it has found by then.
    """
    check_terms(pool, terms, samples)
    if not 0.01 <= chance <= HIGHEST_CHANCE:
        raise Refused(f"the chance must be from 1% to {HIGHEST_CHANCE:.0%}")
    if not pool.battle.sides[pool.attacker].ships:
        raise Refused(f"the {pool.attacker} side attacks, and has no ships to pick from")
    began, (words, done) = time.perf_counter(), read_goal(pool, goal)
    terms = terms._replace(goal=goal)
    search = _Search(pool, terms, done, chance, seed, began + seconds if seconds else math.inf)
    while True:
        complete = search.run()
        ships = search.best or search.pool
        odds = battle_odds(_led(pool, ships), terms, samples, seed, seconds and seconds / 4)
        estimate = odds.chance(done)
        if estimate.mean >= chance or not search.best:
            found, taken = ships if estimate.mean >= chance else None, time.perf_counter() - began
            return LeastForce(pool, words, chance, found, estimate, odds, search.trials, complete, taken)
        search.verdicts[ships] = False  # of many forces near the mark, it passed by luck


def read_chance(text: str) -> float:
    try:
        number = float(text.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        raise Malformed(f"{text.strip()[:40]!r} is not a chance", "write it as 90, 90% or 0.9") from None
    return number / 100 if "%" in text or number > 1 else number


def _size(ships: Stack) -> tuple[int, int]:
    return factors_of(ships), ships_in(ships)


def _led(pool: Matchup, ships: Stack) -> Matchup:
    """The battle with only these ships attacking."""
    battle = pool.battle
    return pool._replace(battle=battle.but(pool.attacker, battle.sides[pool.attacker]._replace(ships=ships)))


class _Search:
    def __init__(
        self, pool: Matchup, terms: Terms, done: Callable[[SampleOutcome], bool], chance: float, seed: int, until: float
    ) -> None:
        self._until = until
        self.matchup, self.terms, self.done, self.chance, self.seed = pool, terms, done, chance, seed
        self.pool = pool.battle.sides[pool.attacker].ships
        self.verdicts: dict[Stack, bool] = {}
        self._likely = settled(pool, terms, _STANCE_SAMPLES, relax=False)  #: as the last force that was enough fought

    @property
    def trials(self) -> int:
        return len(self.verdicts)

    @property
    def best(self) -> Stack | None:
        return min((ships for ships, enough in self.verdicts.items() if enough), key=_size, default=None)

    @property
    def _late(self) -> bool:
        return self.trials > 0 and time.perf_counter() > self._until

    def run(self) -> bool:
        """Search, and say whether every force less than the best was tried."""
        best = self.best or self._first_enough()
        while best and (lesser := next(filter(self._passes, self._neighbours(best)), None)):
            best = lesser
        room = MOST_TRIALS - self.trials
        bound = _size(best or self.pool)
        rest = list(islice((s for s in _parts(self.pool, bound[0]) if s and s not in self.verdicts), room + 1))
        if len(rest) > room:
            return False
        next(filter(self._passes, sorted((ships for ships in rest if _size(ships) < bound), key=_size)), None)
        return not self._late

    def _first_enough(self) -> Stack | None:
        """Find by bisection how few of the best ships are enough."""
        if not self._passes(self.pool):
            return None
        ranked = sorted(self.pool, key=lambda ship: (-ship.factors / ship.places, -ship.command))
        few, many = 0, len(ranked)
        while many - few > 1:
            middle = (few + many) // 2
            few, many = (few, middle) if self._passes(stack(ranked[:middle])) else (middle, many)
        return stack(ranked[:many])

    def _neighbours(self, ships: Stack) -> list[Stack]:
        """Return the lesser forces made by exchanging one or two ships, with the likeliest to succeed first."""
        spare, size = without(self.pool, ships), _size(ships)
        ranked: dict[Stack, tuple[int, int]] = {}
        for out in _picks(ships, 1) + _picks(ships, 2):
            for added in [(), *_picks(spare, 1), *_picks(spare, 2)]:
                force = stack(without(ships, out) + added)
                if force and _size(force) < size and not set(out) & set(added):
                    saved = size[0] - _size(force)[0]
                    ranked[force] = (len(out) + len(added) > 2, saved if added else 0)
        return sorted(ranked, key=ranked.__getitem__)

    def _passes(self, ships: Stack) -> bool:
        if ships not in self.verdicts and self.trials < MOST_TRIALS and not self._late:
            self.verdicts[ships] = self._trial(_led(self.matchup, ships))
        return self.verdicts.get(ships, False)

    def _trial(self, matchup: Matchup) -> bool:
        """Most forces fall well short, so good play is worked out only for one that is enough in the likely stances."""
        if not self._enough(matchup, self._likely):
            return False
        terms = settled(matchup, self.terms, _STANCE_SAMPLES, relax=False)
        same = [policy.does for policy in terms.policies] == [policy.does for policy in self._likely.policies]
        if not same and not self._enough(matchup, terms):
            return False
        self._likely = terms
        return True

    def _enough(self, matchup: Matchup, terms: Terms) -> bool:
        for stage, samples in enumerate(_STAGES, 1):
            estimate = battle_odds(matchup, terms, samples, self.seed + stage).chance(self.done)
            if estimate.low >= self.chance and samples >= _STAGES[2]:
                return True
            # A force that is just enough must not be thrown out by a few unlucky rolls, hence the wider margin.
            if estimate.high + (estimate.high - estimate.mean) / 2 < self.chance:
                return False
        return estimate.mean >= self.chance


def _picks(ships: Stack, count: int) -> list[Stack]:
    """Return the different ways to choose `count` of the ships."""
    ways = combinations_with_replacement(dict.fromkeys(ships), count)
    return [way for way in ways if collections.Counter(way) <= collections.Counter(ships)]


def _parts(ships: Stack, most_factors: int) -> Iterator[Stack]:
    """Yield every different subset of a stack that has no more than `most_factors`."""
    if not ships:
        yield ()
        return
    first, alike = ships[0], ships.count(ships[0])
    for count in range(alike + 1):
        if count * first.factors <= most_factors:
            for rest in _parts(ships[alike:], most_factors - count * first.factors):
                yield ships[:count] + rest
