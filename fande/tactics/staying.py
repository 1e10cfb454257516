"""Whether the captain fights another round."""

from fande.model.stacks import fighters_on
from fande.rules.combat import damage
from fande.rules.combat.battle import Combatant
from fande.tactics.estimates import Strength, guns, strength, turns_left
from fande.tactics.situations import Situation
from fande.tactics.targeting import price_of_scoring
from fande.tactics.weights import Weights


def at_stake(side: Combatant) -> bool:
    """Whether a side is defending anything that scores."""
    return side.planet or (bool(side.bases) and side.bases[0].is_bats)


def stays(weights: Weights, at: Situation, enemy_leaving: bool) -> bool:
    own, enemy = at.own, at.enemy
    ours, theirs = strength(own.ships), strength(() if enemy_leaving else enemy.ships)
    cover, defences = guns(own.bases) + own.visitors, guns(enemy.bases) + enemy.visitors
    line, against = ours.line + cover, theirs.line + defences
    if not against or not own.ships:
        return True
    depth = (ours.whole + cover) / max(1, theirs.whole + defences)
    if at_stake(own):
        ratio = weights.defend_planet if own.planet else weights.defend_bats
        if at.position is not None and not turns_left(at.position, at.side):
            ratio *= weights.defend_late
        stay = line >= ratio * against and depth >= weights.defend_depth and ours.whole > 0
    elif at_stake(enemy):
        wears_down = line >= weights.attack * against and depth >= weights.attack_depth
        stay = wears_down or _worth_directing(weights, at, ours, theirs.line, against)
    elif own.bases:
        return line >= weights.defend_bats * against
    else:
        stay = line >= weights.stay_in_the_open * against and depth >= weights.attack_depth
    round_cost = (weights.round_cost if at.last_turn else weights.early_round_cost) * against
    if stay and theirs.line > 20 and at.margin < round_cost:
        return bool(enemy.bases) and enemy.bases[0].crippled and line > 40  # one more round wins a point
    return stay


def _worth_directing(weights: Weights, at: Situation, ours: Strength, afloat: int, against: int) -> bool:
    """Whether directed damage alone would score, for no more than the points are worth."""
    mauler = 0
    for ship in at.own.ships:
        mauler = max(mauler, ship.combat_factors if ship.mauler else 0)
    hardest, every = price_of_scoring(at.rules, at.enemy)
    if weights.good_roll * ours.line < damage.price(at.rules, hardest, False, mauler):
        return False
    rounds = max(1.0, damage.price(at.rules, every, False, mauler) / (weights.usual_roll * ours.line))
    if at.battle.approaching:
        rounds += at.rules.figures.combat.approach_rounds - at.battle.rounds if afloat >= ours.line else 1
    suffered = rounds * weights.usual_roll * against - fighters_on(at.own.ships)
    most = (weights.late_damage_per_point if at.last_turn else weights.damage_per_point) * at.points(at.enemy)
    return suffered <= min(most, weights.endurance * ours.whole)
