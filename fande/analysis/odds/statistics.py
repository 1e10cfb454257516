"""Means and chances from a sample, each with its 95% interval."""

from collections import Counter as Tally
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from fande.analysis.intervals import Z, wilson


class Estimate(NamedTuple):
    """A mean or a probability, with its 95% interval."""

    mean: float
    low: float
    high: float


def chance(hits: int, samples: int) -> Estimate:
    return Estimate(hits / samples, *wilson(hits / samples, samples))


def average(values: Iterable[tuple[float, int]]) -> Estimate:
    """The mean of some values, each given with how often it came up."""
    samples, total, squares = 0, 0.0, 0.0
    for value, times in values:
        samples += times
        total += value * times
        squares += value * value * times
    mean = total / samples
    half = Z * sqrt(max(0.0, squares / samples - mean * mean) / max(1, samples - 1))
    return Estimate(mean, mean - half, mean + half)


def histogram(values: Iterable[tuple[int, int]]) -> dict[int, int]:
    """How often each value came up in all, lowest first."""
    counts: Tally[int] = Tally()
    for value, times in values:
        counts[value] += times
    return dict(sorted(counts.items()))
