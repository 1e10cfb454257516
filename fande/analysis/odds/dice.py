"""Rolls the dice for many samples of a battle at once."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")
#: `SampleDice`, or anything else that shares out samples among outcomes.
Roller = Callable[[int, list[Any]], Iterable[tuple[Any, int]]]

FACES = range(1, 7)
_WORTH_COUNTING = 8


class SampleDice:
    """Each sample rolls its own dice, so the usual intervals hold."""

    def __init__(self, seed: int) -> None:
        self._random = Random(str(seed))  # as text, or a seed and its negative would roll alike

    def __call__(self, count: int, outcomes: list[T]) -> list[tuple[T, int]]:
        """Share out `count` samples among a roll's outcomes, which are listed with the last die turning fastest."""
        random, size = self._random.random, len(outcomes)
        if count < _WORTH_COUNTING:
            return [(outcomes[int(random() * size)], 1) for _ in range(count)]
        shares: dict[T, int] = {}
        for _ in range(count):
            outcome = outcomes[int(random() * size)]
            shares[outcome] = shares.get(outcome, 0) + 1
        return list(shares.items())
