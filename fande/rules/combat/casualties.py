"""What a battle cost, ship by ship."""

from collections.abc import Iterable
from functools import cache

from fande.model.stacks import Stack, stack
from fande.model.units import Counter


@cache
def _ships(unit: Counter) -> tuple[tuple[Counter, bool], ...]:
    return tuple((ship.roster.counter(ship.kind), ship.crippled) for ship in (unit, *unit.escorts))


def between(before: Iterable[Counter], after: Iterable[Counter]) -> tuple[Stack, Stack]:
    """The ships newly crippled and those destroyed. Of a class, earlier cripples are taken to die first."""
    had, has = ([ship for unit in units for ship in _ships(unit)] for units in (before, after))
    crippled: list[Counter] = []
    destroyed: list[Counter] = []
    for ship in dict.fromkeys([ship for ship, _ in had]) if had != has else ():
        was, now = had.count((ship, True)), has.count((ship, True))
        dead = was + had.count((ship, False)) - now - has.count((ship, False))
        destroyed += [ship] * dead
        crippled += [ship] * (now - max(0, was - dead))
    return stack(crippled), stack(destroyed)
