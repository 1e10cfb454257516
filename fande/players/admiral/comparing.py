"""Chooses among a few orders by playing each out on the same dice."""

from collections.abc import Callable, Sequence
from math import sqrt

from fande.rules.orders import Order

LEAST_PLAYOUTS = 3


def best_order(orders: Sequence[Order], worth: Callable[[Order, int], int], seeds: Sequence[int]) -> Order:
    """Return the first order unless another does clearly better. An order that falls behind is dropped early."""
    usual, *rivals = dict.fromkeys(orders)
    gains: dict[Order, list[int]] = {rival: [] for rival in rivals}
    for played, seed in enumerate(seeds, 1):
        if not gains:
            break
        usual_worth = worth(usual, seed)
        for rival, gained in gains.items():
            gained.append(worth(rival, seed) - usual_worth)
        if played >= LEAST_PLAYOUTS:
            gains = {rival: gained for rival, gained in gains.items() if _bound(gained, 0.5) > 0}
    best = max(gains, key=lambda rival: _bound(gains[rival], -0.7), default=usual)
    return best if gains and _bound(gains[best], -0.7) > 0 else usual


def _bound(gains: list[int], errors: float) -> float:
    """Return the mean plus some number of standard errors."""
    count, total = len(gains), sum(gains)
    spread = count * sum([gain * gain for gain in gains]) - total * total
    return (total + errors * sqrt(spread / max(1, count - 1))) / max(1, count)
