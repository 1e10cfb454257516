"""The least force, out of some ships, that reaches a goal often enough.

Least means fewest attack factors, and then fewest ships. The search shrinks a force that is enough by
dropping and exchanging ships, and then tries every lesser force if there are few. A force is tried on
more and more samples until its interval clears the chance wanted or falls under it.
"""

import collections
import time
from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

from fande.analysis.odds.matchup import Matchup
from fande.analysis.odds.sampling import BY_CAPTAINS, SAMPLES, Odds, SampleOutcome, Terms, battle_odds, check_terms
from fande.analysis.statistics import Estimate
from fande.model.errors import Refused, nearest
from fande.model.stacks import Stack, factors_of, ships_in, stack, without

GOALS = ("kill", "cripple", "hold")
HIGHEST_CHANCE = 0.99
MOST_TRIALS = 1000
_STAGES = (4, 16, 64, 256, 1024, 4096)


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
    terms: Terms = BY_CAPTAINS,
    goal: str | None = None,
    chance: float = 0.9,
    samples: int = SAMPLES,
    seed: int = 0,
) -> LeastForce:
    """Pick from the attacker's ships. The goal is by default to kill a base or planet, and else to hold the hex."""
    check_terms(pool, terms, samples)
    if not 0.01 <= chance <= HIGHEST_CHANCE:
        raise Refused(f"the chance must be from 1% to {HIGHEST_CHANCE:.0%}")
    if not pool.battle.sides[pool.attacker].ships:
        raise Refused(f"the {pool.attacker} side attacks, and has no ships to pick from")
    began, (words, done) = time.perf_counter(), _goal(pool, goal)
    search = _Search(pool, terms, done, chance, seed)
    while True:
        complete = search.run()
        ships = search.best or search.pool
        odds = battle_odds(_led(pool, ships), terms, samples, seed)
        estimate = odds.chance(done)
        if estimate.mean >= chance or not search.best:
            found, seconds = ships if estimate.mean >= chance else None, time.perf_counter() - began
            return LeastForce(pool, words, chance, found, estimate, odds, search.trials, complete, seconds)
        search.verdicts[ships] = False  # of many forces near the mark, it passed by luck


def _goal(pool: Matchup, goal: str | None) -> tuple[str, Callable[[SampleOutcome], bool]]:
    """Return a goal in words, and a function that says whether an outcome reaches it."""
    defending = pool.battle.sides[pool.defender]
    station = next((base.kind for base in defending.bases if "base" in base.traits), None)
    goal = goal or ("kill" if defending.planet or defending.bases else "hold")
    if goal not in GOALS:
        raise Refused(f"{goal[:40]!r} is not a goal", nearest(goal, GOALS) or f"name one of {', '.join(GOALS)}")
    if goal == "hold":
        return "takes the hex", lambda outcome: outcome.holder is pool.attacker
    if goal == "cripple":
        if station is None:
            raise Refused("there is no base to cripple", "make the goal 'kill' or 'hold'")
        return (
            f"cripples or destroys the {station.name}",
            lambda outcome: all(base.crippled for base in outcome.bases if base.kind is station),
        )
    if defending.planet:
        return (
            "devastates the planet" + (f" and destroys the {station.name}" if station else ""),
            lambda outcome: outcome.devastated and all(base.kind is not station for base in outcome.bases),
        )
    if defending.bases:
        kind = station or defending.bases[0].kind
        return f"destroys the {kind.name}", lambda outcome: all(base.kind is not kind for base in outcome.bases)
    return "destroys every ship", lambda outcome: not outcome.ships


def _size(ships: Stack) -> tuple[int, int]:
    return factors_of(ships), ships_in(ships)


def _led(pool: Matchup, ships: Stack) -> Matchup:
    """The battle with only these ships attacking."""
    battle = pool.battle
    return pool._replace(battle=battle.but(pool.attacker, battle.sides[pool.attacker]._replace(ships=ships)))


class _Search:
    def __init__(
        self, pool: Matchup, terms: Terms, done: Callable[[SampleOutcome], bool], chance: float, seed: int
    ) -> None:
        self.matchup, self.terms, self.done, self.chance, self.seed = pool, terms, done, chance, seed
        self.pool = pool.battle.sides[pool.attacker].ships
        self.verdicts: dict[Stack, bool] = {}

    @property
    def trials(self) -> int:
        return len(self.verdicts)

    @property
    def best(self) -> Stack | None:
        return min((ships for ships, enough in self.verdicts.items() if enough), key=_size, default=None)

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
        return True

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
        if ships not in self.verdicts and self.trials < MOST_TRIALS:
            self.verdicts[ships] = self._trial(_led(self.matchup, ships))
        return self.verdicts.get(ships, False)

    def _trial(self, matchup: Matchup) -> bool:
        for stage, samples in enumerate(_STAGES, 1):
            estimate = battle_odds(matchup, self.terms, samples, self.seed + stage).chance(self.done)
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
