"""What a battle cost, ship by ship."""

from collections import Counter as Tally
from collections.abc import Iterable

from fande.model.stacks import Stack, stack
from fande.model.units import Counter


def _census(units: Iterable[Counter]) -> tuple[Tally[Counter], Tally[Counter]]:
    """All the ships and bases by class, and those of them that are crippled."""
    ships = [(ship.roster.counter(ship.kind), ship.crippled) for unit in units for ship in (unit, *unit.escorts)]
    return Tally(ship for ship, _ in ships), Tally(ship for ship, crippled in ships if crippled)


def between(before: Iterable[Counter], after: Iterable[Counter]) -> tuple[Stack, Stack]:
    """The ships newly crippled and those destroyed. Of a class, earlier cripples are taken to die first."""
    (had, had_crippled), (has, has_crippled) = _census(before), _census(after)
    destroyed = had - has
    return stack((has_crippled - (had_crippled - destroyed)).elements()), stack(destroyed.elements())
