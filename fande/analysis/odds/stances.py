"""The few ways of fighting among which the odds choose when a side is to play well."""

from typing import NamedTuple

from fande.model.stacks import distinct
from fande.rules import orders as o
from fande.rules.combat import damage
from fande.rules.combat.battle import Guns, Line
from fande.tactics import targeting
from fande.tactics.estimates import guns, strength
from fande.tactics.policy import Tactics
from fande.tactics.situations import Situation

HOPELESS = 0.35  #: the ratio of battle forces under which ships that cannot direct on a target will not win


class Stance(NamedTuple):
    accepts: bool = True  #: the approach
    hard: bool = True  #: it picks the highest intensity, and not the lowest
    aims: bool = True  #: at the enemy's defences or, if he has none, at his maulers
    presses: bool = True  #: it stays while there is hope, whatever that costs


class StanceTactics(Tactics):
    """Fights in a stance, and otherwise as the captain does. `defended` says that there is a base or planet."""

    def __init__(self, stance: Stance, defended: bool) -> None:
        self.stance, self.defended = stance, defended

    def approach(self, at: Situation) -> o.Approach:
        return o.Approach(self.stance.accepts)

    def intensity(self, at: Situation, own: Guns, enemy: Guns, both: bool) -> o.Intensity:
        combat = at.rules.figures.combat
        return o.Intensity(combat.highest_intensity if self.stance.hard else combat.lowest_intensity)

    def direct(self, at: Situation, target: Line, dealt: int, mauler: int, pursued: bool) -> o.Direct:
        if pursued:
            return super().direct(at, target, dealt, mauler, pursued)
        if not self.stance.aims:
            return damage.NOTHING
        if target.planet or (target.units and not target.units[-1].ships):
            return targeting.at_defences(at.rules, target, dealt, mauler)
        for ship in distinct(target.units):
            price = damage.price(at.rules, ship.defence, damage.is_protected(target, ship))
            if ship.mauler and price <= damage.directable(target, dealt):
                return o.Direct(((o.Step.CRIPPLE, ship),))
        return damage.NOTHING

    def retreat(self, at: Situation, enemy_leaving: bool) -> o.Retreat | o.Stay:
        battle = at.battle
        defending = battle.sides[battle.attacker.enemy]
        settled = self.defended and not (defending.planet or defending.bases)
        if self.stance.presses and not settled and (enemy_leaving or self._has_hope(at)):
            return o.STAY
        return super().retreat(at, enemy_leaving)

    def _has_hope(self, at: Situation) -> bool:
        own, enemy = at.own, at.enemy
        line = strength(own.ships).line + own.visitors
        if own.planet or own.bases or line >= HOPELESS * (strength(enemy.ships).line + guns(enemy.bases)):
            return True
        if not (enemy.planet or enemy.bases):
            return False
        best_roll = line * at.rules.figures.combat.most_percent // 100
        return best_roll >= damage.price(at.rules, targeting.price_of_scoring(at.rules, enemy)[0])
