"""The choices that a side makes in a battle, which need no map. These are the `captain` bot's tactics."""

from typing import ClassVar

from attrs import frozen

from fande.model.ruleset import Rules
from fande.model.stacks import Stack, places_in
from fande.rules import orders as o
from fande.rules.combat import damage, losses, proposals
from fande.rules.combat.battle import Combatant, Guns, Line, shed
from fande.rules.combat.hits import blow
from fande.tactics.estimates import guns, strength
from fande.tactics.situations import Situation


def at_stake(side: Combatant) -> bool:
    """Whether a side is defending anything that scores."""
    return side.planet or (bool(side.bases) and side.bases[0].is_bats)


ACCEPT, DECLINE, RETREAT, LET_GO = o.Approach(True), o.Approach(False), o.Retreat(), o.Pursue()


@frozen
class BattleRatios:
    """The ratios of its own strength to the enemy's at which the captain fights on or gives way."""

    dangerous_line: float = 55  #: factors; a weaker force cannot direct on a base
    accept_approach: float = 1.25
    hit_hard_defending: float = 1.3
    hit_hard_approaching: float = 1.0
    hit_hard_in_the_open: float = 1.0
    defend: float = 0.55
    attack: float = 0.6
    attack_depth: float = 0.85
    good_roll: float = 0.3  #: the share of its factors that a force hopes to direct
    stay_in_the_open: float = 1.9
    pursue: float = 1.2
    round_cost: float = 0.11  #: what a round takes off the 300 count, for each of the enemy's factors
    block: float = 0.5  #: enough to stand in the way of a fighting retreat, which fires at a far lower intensity


class Tactics:
    """Makes a side's choices in battle: it goes for what scores, and leaves when there is nothing more to gain.

    Override any choice. It must depend only on the arguments, and an illegal one raises `Refused`.

    >>> class Stubborn(fande.Tactics):
    ...     def retreat(self, at, enemy_leaving):
    ...         return fande.orders.STAY
    >>> fande.odds("CA", "3xD7", "klingon", policy=Stubborn, samples=100).federation.retreats.mean
    0.0
    """

    ratios: ClassVar[BattleRatios] = BattleRatios()

    def approach(self, at: Situation) -> o.Approach:
        """Hold off a force that could hit the base, but let a weak one come under its guns."""
        own, enemy = strength(at.own.ships).line, strength(at.enemy.ships).line
        if at.battle.fighting_retreat:
            return ACCEPT if own >= self.ratios.block * enemy else DECLINE
        return ACCEPT if enemy >= self.ratios.dangerous_line and own >= self.ratios.accept_approach * enemy else DECLINE

    def force(self, at: Situation, command_points: int, drones: int, pursued: bool) -> o.Force:
        own = at.own
        if command_points:
            spare = places_in(own.ships) - 12
            worth_it = spare > 0 and at.enemy.ships and (at_stake(own) or at_stake(at.enemy))
            command_points = min(command_points, spare) if worth_it else 0
        return proposals.force(at.rules, own, command_points, drones, pursued)

    def intensity(self, at: Situation, own: Guns, enemy: Guns, both: bool) -> o.Intensity:
        combat, ratios = at.rules.figures.combat, self.ratios
        if at_stake(at.own):
            ratio = ratios.hit_hard_defending
        elif at_stake(at.enemy):
            ratio = ratios.hit_hard_approaching if at.battle.approaching else 0
        else:
            ratio = ratios.hit_hard_in_the_open
        return o.Intensity(combat.highest_intensity if own.attack >= ratio * enemy.attack else combat.lowest_intensity)

    def direct(self, at: Situation, target: Line, dealt: int, mauler: int, pursued: bool) -> o.Direct:
        if target.planet or (target.units and not target.units[-1].ships):
            return _at_defences(at.rules, target, dealt, mauler)
        return _at_cripples(at.rules, target, dealt) if pursued else damage.NOTHING

    def losses(self, at: Situation, line: Line) -> o.Losses:
        return proposals.losses(at.rules, line)

    def retreat(self, at: Situation, enemy_leaving: bool) -> o.Retreat | o.Stay:
        own, enemy, ratios = at.own, at.enemy, self.ratios
        ours, theirs = strength(own.ships), strength(() if enemy_leaving else enemy.ships)
        cover, defences = guns(own.bases) + own.visitors, guns(enemy.bases) + enemy.visitors
        line, against = ours.line + cover, theirs.line + defences
        if not against or not own.ships:
            return o.STAY
        deep_enough = ours.whole + cover >= ratios.attack_depth * (theirs.whole + defences)
        if at_stake(own):
            stay = line >= ratios.defend * against and ours.whole > 0
        elif at_stake(enemy):
            one_roll_scores = ratios.good_roll * line >= _price(at.rules, enemy)
            stay = (line >= ratios.attack * against and deep_enough) or one_roll_scores
        elif own.bases:
            return o.STAY if line >= ratios.defend * against else RETREAT
        else:
            return o.STAY if line >= ratios.stay_in_the_open * against and deep_enough else RETREAT
        if stay and theirs.line > 20 and at.margin < ratios.round_cost * against:
            stay = bool(enemy.bases) and enemy.bases[0].crippled and line > 40  # one more round wins a point
        return o.STAY if stay else RETREAT

    def pursue(self, at: Situation, able: Stack) -> o.Pursue:
        ships = proposals.strongest(at.rules, able, at.rules.figures.combat.pursuers)
        return o.Pursue(ships) if strength(ships).line >= self.ratios.pursue * strength(at.enemy.ships).line else LET_GO

    def shed(self, at: Situation, groups: Stack) -> o.Shed:
        """Let a whole carrier get away if the force that covers the retreat has no place for it."""
        sound = tuple([group for group in groups if not group.crippled])
        covering = proposals.force(at.rules, Combatant(shed(at.own, sound).ships), pursued=True).ships
        needed = [ship.kind for ship in covering]
        return o.Shed(tuple([group for group in sound if group.kind not in needed]))


def _price(rules: Rules, enemy: Combatant) -> int:
    """Return the directed damage that is needed for the next step towards scoring."""
    combat = rules.figures.combat
    if enemy.planet:
        return damage.price(rules, combat.planet_defence + combat.pdu_directed_defence * len(enemy.bases) // 2)
    return damage.price(rules, enemy.bases[0].defence)


def _at_defences(rules: Rules, target: Line, dealt: int, mauler: int) -> o.Direct:
    """Direct as much as possible at a base, PDUs or planet, unless undirected damage would do as much."""
    kills = [blow(unit, o.Step.DESTROY_GROUP if unit.escorts else o.Step.DESTROY) for unit in target.units]
    everything = sum([effect.cost for effect in kills if effect])
    everything += losses.fighters_in(target) + (rules.figures.combat.planet_defence if target.planet else 0)
    if dealt + target.owed >= everything - 2:
        return damage.NOTHING
    defences = tuple([unit for unit in target.units if not unit.ships])
    bare = target._replace(units=defences, support=())
    ranked = [((_worth(order), -order.mauler), order) for order, _ in damage.targets(rules, bare, dealt, mauler)]
    worth, order = max(ranked, key=lambda item: item[0], default=((0, 0), damage.NOTHING))
    finishes = worth[0] >= _KILL
    return order if worth[0] and (finishes or defences != target.units) else damage.NOTHING


_KILL = 10


def _worth(order: o.Direct) -> int:
    step, unit = order.hits[0]
    if unit is None or unit.is_bats:
        return 5 if step is o.Step.CRIPPLE else _KILL
    return len(order.hits) if "planetary" in unit.traits else 0


def _at_cripples(rules: Rules, target: Line, dealt: int) -> o.Direct:
    """In a pursuit, destroy the best cripples that the damage can pay for."""
    left, hits = damage.directable(target, dealt), []
    for ship in target.units:
        if ship.crippled and not ship.escorts and ship is not target.formation and ship.kind.attack >= 7:
            cost = damage.price(rules, ship.defence)
            if cost <= left:
                hits.append((o.Step.DESTROY, ship))
                left -= cost
    return o.Direct(tuple(hits))
