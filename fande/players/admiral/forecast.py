"""Estimates battles that have not been fought, so that a search can compare moves without rolling dice.

`python -m tuning` fits the weights to battles that the referee has fought between captains.
"""

from typing import NamedTuple

from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.sides import Pair, Side, pair
from fande.model.stacks import Stack
from fande.players.admiral.evaluation import Forecast, attack_factors
from fande.players.captain.targets import has_planet
from fande.tactics.estimates import guns, strength
from fande.tactics.weights import stored


class ForecastWeights(NamedTuple):
    # Power, in factors of the attacker's battle force:
    attack_depth: float  #: for each factor outside the battle force
    for_a_mauler: float
    per_gun: float
    per_defender: float
    defence_depth: float
    for_any_ship: float
    for_a_planet: float
    # Attack factors lost, for each of the enemy's:
    suffered_when_close: float
    suffered_in_taking: float
    dealt_anyway: float
    dealt_in_taking: float
    suffered_in_the_open: float
    dealt_in_the_open: float


FITTED = ForecastWeights(**stored("forecast"))


class Defence(NamedTuple):
    ships: Stack
    guns: int
    visitors: int
    planet: bool

    def power(self, weights: ForecastWeights = FITTED) -> float:
        """The power of an attack that would have an even chance."""
        own = strength(self.ships)
        afloat = weights.per_defender * (own.line + self.visitors) + weights.defence_depth * max(
            0, own.whole - own.line
        )
        afloat += weights.for_any_ship if own.line else 0.0
        return 1 + weights.per_gun * self.guns + afloat + (weights.for_a_planet if self.planet else 0.0)


def defence(position: Position, side: Side, hex: Hex) -> Defence:
    ships, bases = position.ships[side].get(hex, ()), position.bases[side].get(hex, ())
    return Defence(ships, guns(bases), position.visitors(side, hex), has_planet(position, hex))


def power(ships: Stack, weights: ForecastWeights = FITTED) -> float:
    mauling = len(ships) > 2 and any(ship.mauler for ship in ships)
    return strength(ships).with_depth(weights.attack_depth) + (weights.for_a_mauler if mauling else 0.0)


def chance(attack: float, against: float) -> float:
    """Return the chance of taking a target. It rises steeply with the ratio of the powers."""
    odds = attack / against
    for _ in range(3):
        odds *= odds
    return odds / (1 + odds)


def battles(position: Position, at_stake: dict[Hex, int], weights: ForecastWeights = FITTED) -> Pair[Forecast]:
    """Forecast each side's battles as a combat phase begins. `at_stake` has the non-moving side's targets."""
    mover, board = position.mover, position.rules.board
    bats = planets = losses = enemy_losses = 0.0
    for hex in board.hexes(position.ship_area[mover] & (position.held(mover.enemy) | board.area(at_stake))):
        ships, held = position.ships[mover][hex], defence(position, mover.enemy, hex)
        own, afloat = strength(ships).line, strength(held.ships).line
        against = afloat + held.guns + held.visitors
        if hex in at_stake:
            taken, closeness = (
                chance(power(ships, weights), held.power(weights)),
                min(own, against) / max(own, against, 1),
            )
            bats += 0.0 if held.planet else taken * at_stake[hex]
            planets += taken * at_stake[hex] if held.planet else 0.0
            suffered = against * (weights.suffered_when_close * closeness + weights.suffered_in_taking * taken)
            dealt = min(own, 2 * afloat) * (weights.dealt_anyway + weights.dealt_in_taking * taken)
        else:
            covered = own + guns(position.bases[mover].get(hex, ()))
            suffered, dealt = weights.suffered_in_the_open * against, weights.dealt_in_the_open * covered
        losses += min(suffered, attack_factors(ships)[0])
        enemy_losses += min(dealt, attack_factors(held.ships)[0])
    return pair(mover, Forecast(bats, planets, losses), Forecast(losses=enemy_losses))
