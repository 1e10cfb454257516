"""Estimates battles that have not been fought, so that a search can compare moves without rolling dice.

The weights were fitted to battles that the referee fought between captains.
"""

from typing import NamedTuple

from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.sides import Pair, Side, pair
from fande.model.stacks import Stack
from fande.players.admiral.evaluation import Forecast, attack_factors
from fande.tactics.estimates import guns, strength

ATTACK_DEPTH = 0.42  #: what a factor outside the battle force adds to an attack
DEFENCE_DEPTH = 0.16
PER_GUN = 1.0
PER_DEFENDER = 0.81
FOR_ANY_SHIP = 4


class Defence(NamedTuple):
    ships: Stack
    guns: int
    visitors: int

    @property
    def power(self) -> float:
        """The power of an attack that would have an even chance."""
        own = strength(self.ships)
        afloat = PER_DEFENDER * (own.line + self.visitors) + DEFENCE_DEPTH * max(0, own.whole - own.line)
        return 1 + PER_GUN * self.guns + afloat + (FOR_ANY_SHIP if own.line else 0)


def defence(position: Position, side: Side, hex: Hex) -> Defence:
    ships, bases = position.ships[side].get(hex, ()), position.bases[side].get(hex, ())
    return Defence(ships, guns(bases), position.visitors(side, hex))


def power(ships: Stack) -> float:
    own = strength(ships)
    return own.line + ATTACK_DEPTH * max(0, own.whole - own.line)


def chance(attack: float, against: float) -> float:
    """Return the chance of taking a target. It rises steeply with the ratio of the powers."""
    odds = attack / against
    for _ in range(3):
        odds *= odds
    return odds / (1 + odds)


def battles(position: Position, at_stake: dict[Hex, int]) -> Pair[Forecast]:
    """Forecast each side's battles as a combat phase begins. `at_stake` has the non-moving side's targets."""
    mover, board = position.mover, position.rules.board
    points = losses = enemy_losses = 0.0
    for hex in board.hexes(position.ship_area[mover] & (position.held(mover.enemy) | board.area(at_stake))):
        ships, held = position.ships[mover][hex], defence(position, mover.enemy, hex)
        own, afloat = strength(ships).line, strength(held.ships).line
        against = afloat + held.guns + held.visitors
        if hex in at_stake:
            taken, closeness = chance(power(ships), held.power), min(own, against) / max(own, against, 1)
            points += taken * at_stake[hex]
            suffered = against * (0.15 * closeness + 0.12 * taken)
            dealt = min(own, 2 * afloat) * (0.03 + 0.11 * taken)
        else:
            covered = own + guns(position.bases[mover].get(hex, ()))
            suffered, dealt = 0.15 * against, 0.15 * covered
        losses += min(suffered, attack_factors(ships)[0])
        enemy_losses += min(dealt, attack_factors(held.ships)[0])
    return pair(mover, Forecast(points, losses), Forecast(0, enemy_losses))
