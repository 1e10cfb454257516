"""Quick estimates for bots. Nothing here is a rule, and nothing here decides a score."""

from functools import lru_cache
from typing import NamedTuple

from fande.model import status
from fande.model.position import Position
from fande.model.sides import Side
from fande.model.stacks import Stack, combat_factors_of
from fande.model.units import Counter

_PARTS = 12  #: of a factor, so that a group of up to four places divides evenly


class Strength(NamedTuple):
    line: int  #: the factors of a good battle force
    whole: int  #: the factors of every counter with no cripple
    cripples: int

    def with_depth(self, share: float) -> float:
        """The battle force, and a share of what stands ready to replace its losses."""
        return self.line + share * max(0, self.whole - self.line)


@lru_cache(maxsize=256)
def strength(ships: Stack) -> Strength:
    whole = cripples = rating = 0
    for ship in ships:
        whole += 0 if ship.cripples else ship.combat_factors
        cripples += ship.cripples
        rating = max(rating, ship.command)
    return Strength(_best_places(ships, rating + 1), whole, cripples)


def _best_places(ships: Stack, room: int, counted: bool = False) -> int:
    """The factors in so many places, as if a group's were shared among its places. See `_per_place` for `counted`.

    The weakest are dropped a grade at a time, which is quicker than sorting since there are few grades.
    """
    total, spare, dropped = 0, -room, -1
    for ship in ships:
        total += _per_place(ship, counted) * ship.places
        spare += ship.places
    while spare > 0:
        weakest, places = total + 1, 0
        for ship in ships:
            each = _per_place(ship, counted)
            if dropped < each <= weakest:
                weakest, places = each, ship.places + (places if each == weakest else 0)
        total -= weakest * min(places, spare)
        spare, dropped = spare - places, weakest
    return total // _PARTS if counted else total


def _per_place(ship: Counter, counted: bool) -> int:
    """Its combat factors or, in `_PARTS`, what it will add to the 300 count once it has its fighters back."""
    factors = _PARTS * (ship.attack + ship.capacity) if counted else ship.combat_factors
    return factors if ship.places == 1 else factors // ship.places


def available(ships: Stack, ruled_out: int = 0) -> Stack:
    """The ships that have no cripple, are not at work as tugs, and have no status that is `ruled_out`."""
    return tuple([ship for ship in ships if not ship.cripples and not ship.status & (status.WORKING | ruled_out)])


def guns(bases: Stack) -> int:
    return combat_factors_of(bases)


def turns_left(position: Position, side: Side) -> int:
    """A side's player turns that have not begun."""
    waiting = position.turn > 0 and position.mover is position.first and side is not position.first
    return len(position.rules.turns) - position.turn + waiting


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
    return _best_places(tuple(fleet), sum(ratings) + victory.forces, counted=True) - victory.threshold
