"""The choices that a side makes in a battle, which need no map. These are the `captain` bot's tactics."""

from typing import ClassVar

from fande.model.stacks import Stack, places_in
from fande.rules import orders as o
from fande.rules.combat import proposals
from fande.rules.combat.battle import Combatant, Guns, Line, shed
from fande.tactics import casualties, targeting
from fande.tactics.estimates import strength
from fande.tactics.situations import Situation
from fande.tactics.staying import at_stake, stays
from fande.tactics.weights import CAPTAINS, Weights, stored

ACCEPT, DECLINE, RETREAT, LET_GO = o.Approach(True), o.Approach(False), o.Retreat(), o.Pursue()


class Tactics:
    """Makes a side's choices in battle: it goes for what scores, and leaves when there is nothing more to gain.

    Override any choice. It must depend only on the arguments, and an illegal one raises `Refused`.

    >>> class Stubborn(fande.Tactics):
    ...     def retreat(self, at, enemy_leaving):
    ...         return fande.orders.STAY
    >>> fande.odds("CA", "3xD7", "klingon", policy=Stubborn, samples=100).federation.retreats.mean
    0.0
    """

    weights: ClassVar[Weights] = CAPTAINS

    def approach(self, at: Situation) -> o.Approach:
        """Meet a force that can be held off or beaten, and let any other come under the guns."""
        weights, own, enemy = self.weights, strength(at.own.ships), strength(at.enemy.ships)
        if at.battle.fighting_retreat:
            ratio = weights.block
        elif enemy.line < weights.dangerous_line:
            ratio = weights.accept_raid
        else:
            ratio = weights.accept_at_planet if at.own.planet else weights.accept_at_bats
        deep_enough = own.whole >= weights.accept_depth * enemy.whole
        return ACCEPT if own.line + at.own.visitors >= ratio * enemy.line and deep_enough else DECLINE

    def force(self, at: Situation, command_points: int, drones: int, pursued: bool) -> o.Force:
        own = at.own
        if command_points:
            spare = places_in(own.ships) - 12
            worth_it = spare > 0 and at.enemy.ships and (at_stake(own) or at_stake(at.enemy))
            command_points = min(command_points, spare) if worth_it else 0
        return proposals.force(at.rules, own, command_points, drones, pursued)

    def intensity(self, at: Situation, own: Guns, enemy: Guns, both: bool) -> o.Intensity:
        combat, weights = at.rules.figures.combat, self.weights
        if at_stake(at.own):
            ratio = weights.hard_meeting if at.battle.approaching else weights.hard_defending
        elif at_stake(at.enemy):
            ratio = weights.hard_approaching if at.battle.approaching else weights.hard_at_defences
        else:
            ratio = weights.hard_in_the_open
        return o.Intensity(combat.highest_intensity if own.attack >= ratio * enemy.attack else combat.lowest_intensity)

    def direct(self, at: Situation, target: Line, dealt: int, mauler: int, pursued: bool) -> o.Direct:
        weights = self.weights
        if target.planet or (target.units and not target.units[-1].ships):
            return targeting.at_defences(at.rules, target, dealt, mauler)
        if pursued:
            return targeting.at_cripples(at.rules, weights, target, dealt)
        hunting = at.last_turn and at.enemy_margin < weights.hunting_margin
        guarding = any(ship.mauler for ship in target.units) and at_stake(at.own)
        return targeting.at_a_ship(
            at.rules, weights, target, dealt, weights.hunting_worth if hunting else 1.0, guarding
        )

    def losses(self, at: Situation, line: Line) -> o.Losses:
        return proposals.losses(at.rules, line, casualties.loss_cost(self.weights, at.last_turn))

    def retreat(self, at: Situation, enemy_leaving: bool) -> o.Retreat | o.Stay:
        return o.STAY if stays(self.weights, at, enemy_leaving) else RETREAT

    def pursue(self, at: Situation, able: Stack) -> o.Pursue:
        ships = proposals.strongest(at.rules, able, at.rules.figures.combat.pursuers)
        enough = strength(ships).line >= self.weights.pursue * strength(at.enemy.ships).line
        return o.Pursue(ships) if enough else LET_GO

    def shed(self, at: Situation, groups: Stack) -> o.Shed:
        """Let a whole carrier get away if the force that covers the retreat has no place for it."""
        sound = tuple([group for group in groups if not group.crippled])
        covering = proposals.force(at.rules, Combatant(shed(at.own, sound).ships), pursued=True).ships
        needed = [ship.kind for ship in covering]
        return o.Shed(tuple([group for group in sound if group.kind not in needed]))


def tactics_with(**changes: float) -> Tactics:
    """The captain's tactics with some other weights. A `Captain` that has them plays the whole game by those."""
    changed: Tactics = type("Reweighted", (Tactics,), {"weights": Weights(**stored("captain") | changes)})()
    return changed
