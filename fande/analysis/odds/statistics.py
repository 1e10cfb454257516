"""Means and chances from a sample, each with its 95% interval."""

from collections import Counter as Tally
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

Z = 1.96


class Estimate(NamedTuple):
    """A mean or a probability, with its 95% interval."""

    mean: float
    low: float
    high: float


def chance(hits: int, samples: int) -> Estimate:
    """With Wilson's interval, which stays honest near 0 and 1."""
    share, pad = hits / samples, Z * Z / samples
    centre, half = share + pad / 2, sqrt(pad * share * (1 - share) + pad * pad / 4)
    low, high = (centre - half) / (1 + pad), (centre + half) / (1 + pad)
    return Estimate(share, low if hits else 0.0, high if hits < samples else 1.0)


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
