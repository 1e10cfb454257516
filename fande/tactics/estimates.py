"""Quick estimates for bots. Nothing here is a rule, and nothing here decides a score."""

from functools import lru_cache
from typing import NamedTuple

from fande.model import status
from fande.model.position import Position
from fande.model.sides import Side
from fande.model.stacks import Stack, combat_factors_of
from fande.model.units import Counter


class Strength(NamedTuple):
    line: int  #: the factors of a good battle force
    whole: int  #: the factors of every counter with no cripple
    cripples: int


@lru_cache(maxsize=256)
def strength(ships: Stack) -> Strength:
    whole = cripples = rating = 0
    for ship in ships:
        whole += 0 if ship.cripples else ship.combat_factors
        cripples += ship.cripples
        rating = max(rating, ship.command)
    return Strength(_best_places(ships, rating + 1), whole, cripples)


def _best_places(ships: Stack, room: int, parts: int = 1) -> int:
    """The factors in so many places, sharing a group's among its places to the nearest of so many parts.

    The weakest are dropped a grade at a time, which is quicker than sorting since there are few grades.
    """
    total, spare, dropped = 0, -room, -1
    for ship in ships:
        total += _per_place(ship, parts) * ship.places
        spare += ship.places
    while spare > 0:
        weakest, places = total + 1, 0
        for ship in ships:
            each = _per_place(ship, parts)
            if dropped < each <= weakest:
                weakest, places = each, ship.places + (places if each == weakest else 0)
        total -= weakest * min(places, spare)
        spare, dropped = spare - places, weakest
    return total // parts


def _per_place(ship: Counter, parts: int) -> int:
    return ship.combat_factors * parts if ship.places == 1 else ship.combat_factors * parts // ship.places


def available(ships: Stack, ruled_out: int = 0) -> Stack:
    """The ships that have no cripple, are not at work as tugs, and have no status that is `ruled_out`."""
    return tuple([ship for ship in ships if not ship.cripples and not ship.status & (status.WORKING | ruled_out)])


def guns(bases: Stack) -> int:
    return combat_factors_of(bases)


def margin(position: Position, side: Side) -> int:
    """Roughly how far a side's 300 count is above the threshold."""
    victory = position.rules.figures.victory
    fleet: list[Counter] = []
    for ships in position.ships[side].values():
        fleet += ships
    ratings = [-1] * victory.forces  # the best so far, lowest first
    for ship in fleet:
        if ship.command > ratings[0]:
            ratings[0] = ship.command
            ratings.sort()
    return _best_places(tuple(fleet), sum(ratings) + victory.forces, 12) - victory.threshold
