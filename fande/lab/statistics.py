"""Means and rates with 95% intervals.

Games that share dice are not independent, so the unit of evidence is the *deal*: all the games on one seed.
Sums are whole numbers, so they are exact however long a study runs.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import define, evolve

from fande.analysis.intervals import wilson

RISK = 0.05


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None  #: None if one deal is all that there is

    def negated(self) -> "Estimate":
        return Estimate(0.0 - self.value, self.interval and (0.0 - self.interval[1], 0.0 - self.interval[0]))


@define
class Sample:
    deals: int = 0
    games: int = 0
    total: int = 0
    _total_squares: int = 0
    _size_squares: int = 0
    _products: int = 0

    def add(self, values: Sequence[int]) -> None:
        """Count one deal, given a value from each of its games."""
        size, total = len(values), sum(values)
        self.deals += size > 0
        self.games += size
        self.total += total
        self._total_squares += total * total
        self._size_squares += size * size
        self._products += total * size

    def copy(self) -> "Sample":
        return evolve(self)

    @property
    def average(self) -> float:
        return self.total / self.games if self.games else 0.0

    @property
    def error(self) -> float:
        """The standard error of the average, clustered by deal."""
        if self.deals < 2:
            return math.inf
        games, total = self.games, self.total
        spread = games**2 * self._total_squares - 2 * games * total * self._products + total**2 * self._size_squares
        return math.sqrt(spread * self.deals / (self.deals - 1)) / games**2

    def mean(self, risk: float = RISK) -> Estimate:
        """With Student's interval, which misses the truth with the given risk."""
        if self.deals < 2:
            return Estimate(self.average, None)
        reach = student(min(self.deals - 1, 1000), risk) * self.error
        return Estimate(self.average, (self.average - reach, self.average + reach))

    def rate(self, out_of: int = 1) -> Estimate:
        """For values from 0 to `out_of`: Wilson's interval, which stays honest at 0% and 100%.

        The games count for as many independent ones as their spread shows: at least the deals, at most themselves.
        """
        if not self.games:
            return Estimate(0.0, None)
        share, variance = self.average / out_of, (self.error / out_of) ** 2
        worth = min(max(share * (1 - share) / variance, self.deals), self.games) if variance else self.games
        return Estimate(share, wilson(share, worth))


@lru_cache(maxsize=256)
def student(freedom: int, risk: float) -> float:
    """The t that is exceeded, either way, with a given chance."""
    low, high = 0.0, math.pi / 2
    for _ in range(45):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 1 - risk else (low, angle)
    return math.sqrt(freedom) * math.tan(high)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| < sqrt(freedom) * tan(angle), by the finite series in cos(angle)."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * series) * 2 / math.pi if odd else math.sin(angle) * series
