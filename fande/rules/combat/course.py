"""The course of a battle (302): which stage follows which, who may retreat, and who may pursue.

The referee takes one battle through these stages by asking players, and the odds calculator takes many samples
through them at once.
"""

from collections.abc import Collection
from enum import Enum, auto

from fande.model.ruleset import Rules
from fande.model.sides import Pair, Side
from fande.model.stacks import Stack
from fande.rules.combat.battle import Battle, Combatant, Sides


class Stage(Enum):
    APPROACH = auto()  #: the defender accepts or declines an approach round
    ADVANCE = auto()  #: the attacker reaches the defences unopposed, and may leave before he fights there
    ROUND = auto()
    RETREAT = auto()  #: each side may retreat
    PASS = auto()  #: the ships that are making a fighting retreat go on to another hex
    END = auto()


APPROACH, ADVANCE, ROUND, RETREAT, PASS, END = Stage  # quicker to look up than members of the class


def before_round(battle: Battle) -> Stage:
    if not battle.approaching:
        return ROUND
    return APPROACH if _can_come_out(battle) else after_approach(battle, accepted=False)


def after_approach(battle: Battle, accepted: bool) -> Stage:
    if accepted:
        return ROUND
    return PASS if battle.fighting_retreat else ADVANCE


def after_round(battle: Battle) -> Stage:
    if battle.fighting_retreat:
        return PASS
    return RETREAT if battle.contested else END


def after_retreats(rules: Rules, battle: Battle) -> Stage:
    return before_round(battle) if battle.contested and not _stalemate(rules, battle) else END


def _can_come_out(battle: Battle) -> bool:
    defending = battle.sides[battle.attacker.enemy]
    return bool(defending.ships or defending.visitors or any(base.fighters for base in defending.bases))


def _stalemate(rules: Rules, battle: Battle) -> bool:
    combat = rules.figures.combat
    return battle.quiet >= combat.quiet_rounds or battle.rounds >= combat.last_round


def advanced(battle: Battle) -> Battle:
    """The battle once the attacker has reached the defences without a fight."""
    return _at_the_defences(battle, declined=_can_come_out(battle))


def fought(rules: Rules, battle: Battle, sides: Sides, dealt: Pair[int]) -> Battle:
    """The battle after a round. The approach ends when the attacker deals more damage, or after its last round."""
    attacker, rounds = battle.attacker, battle.rounds + 1
    quiet = 0 if dealt[0] or dealt[1] else battle.quiet + 1
    battle = Battle(attacker, sides, rounds, quiet, battle.declined, battle.fighting_retreat)
    won = dealt[attacker] > dealt[attacker.enemy]
    if battle.approaching and (won or rounds >= rules.figures.combat.approach_rounds):
        return _at_the_defences(battle, declined=False)
    return battle


def _at_the_defences(battle: Battle, declined: bool) -> Battle:
    defender = battle.attacker.enemy
    return battle.but(defender, battle.sides[defender]._replace(engaged=True))._replace(declined=declined)


def retreat_order(battle: Battle, stage: Stage) -> tuple[Side, ...]:
    """The order in which the sides are asked whether they retreat."""
    attacker = battle.attacker
    return (attacker,) if stage is ADVANCE else (attacker.enemy, attacker, attacker.enemy)


def still_to_ask(battle: Battle, side: Side, retreating: bool, later: tuple[Side, ...]) -> tuple[Side, ...]:
    """Who may retreat once a side has chosen. The defender may whenever the attacker does, even before a round."""
    return (side.enemy,) if retreating and side is battle.attacker else later


def may_retreat(battle: Battle, side: Side, leaving: Collection[Side]) -> bool:
    return side not in leaving and bool(battle.sides[side].ships or battle.sides[side].visitors)


def must_retreat(rules: Rules, battle: Battle, side: Side, enemy_leaving: bool) -> bool:
    """In a stalemate the attacker has to go, unless the defender is leaving nothing behind."""
    if side is not battle.attacker or not _stalemate(rules, battle):
        return False
    return not enemy_leaving or bool(battle.sides[side.enemy].bases)


def pursuer(battle: Battle, leaving: Collection[Side]) -> Side | None:
    """307: a side that stays may pursue ships that include cripples and leave no base or PDU behind."""
    if len(leaving) != 1 or battle.fighting_retreat:
        return None
    (side,) = leaving
    fleeing = battle.sides[side]
    if any("dock" not in base.traits for base in fleeing.bases) or not any(ship.cripples for ship in fleeing.ships):
        return None
    return side.enemy if able_to_pursue(battle.sides[side.enemy]) else None


def able_to_pursue(own: Combatant) -> Stack:
    return tuple([ship for ship in own.ships if not ship.cripples])
