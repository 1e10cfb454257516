"""Fighters leaving and joining their carriers, bases and PDUs."""

from functools import cache

from fande.model.stacks import Stack, stack
from fande.model.units import Counter


@cache
def _with(unit: Counter, fighters: int) -> Counter:
    return unit.but(fighters=fighters)


def launch(units: Stack, fighters: int) -> tuple[Stack, int]:
    """Take fighters from each unit in turn. Returns the units, and how many were not there to take."""
    if not fighters:
        return units, 0
    after = list(units)
    for index, unit in enumerate(units):
        if unit.fighters and fighters:
            taken = min(fighters, unit.fighters)
            after[index] = _with(unit, unit.fighters - taken)
            fighters -= taken
    return stack(after), fighters


def land(units: Stack, fighters: int) -> tuple[Stack, int]:
    """Fill each unit in turn. Returns the units, and how many fighters found no room."""
    if not fighters:
        return units, 0
    after = list(units)
    for index, unit in enumerate(units):
        if unit.fighters < unit.capacity and fighters:
            landed = min(fighters, unit.capacity - unit.fighters)
            after[index] = _with(unit, unit.fighters + landed)
            fighters -= landed
    return stack(after), fighters
