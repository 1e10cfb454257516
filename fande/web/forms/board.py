"""The battle board: both sides' counters, with nothing that is secret from either."""

from collections.abc import Callable, Iterable

from attrs import evolve

from fande.game import battlefield, encounters, rounds
from fande.game.decision import Decision, Roll
from fande.model.hexes import Hex
from fande.model.sides import SIDES, Side
from fande.model.stacks import without
from fande.model.units import Counter
from fande.model.words import plural
from fande.rules.combat import engagement
from fande.rules.combat.battle import Battle, Combatant, Line
from fande.web.forms.parts import BoardSide, Button, chips, strength


def battle_of(decision: Decision) -> tuple[Hex, Battle] | None:
    """Where the battle is that a decision belongs to, and how it stood when the last round was over."""
    if isinstance(decision, rounds.ForceChoice | rounds.InRound):
        return decision.round.hex, decision.round.battle
    if isinstance(decision, battlefield.InField):
        return decision.hex, decision.battle
    if isinstance(decision, encounters.Withdrawal | encounters.Opposition):
        return decision.hex, engagement.engage(decision.position.copy(), decision.hex)
    return None


def board_sides(decision: Decision, battle: Battle) -> dict[Side, BoardSide]:
    if isinstance(decision, rounds.InRound):
        return {side: in_line(decision, side, decision.exchange.lines[side]) for side in SIDES}
    if isinstance(decision, Roll):  # it knows the hex's counters, but not how the battle stands
        return {side: evolve(_waiting(battle, side), facts=[]) for side in SIDES}
    return {side: _waiting(battle, side) for side in SIDES}


def _waiting(battle: Battle, side: Side) -> BoardSide:
    own = battle.sides[side]
    units = own.ships + own.bases
    passing = ["in a fighting retreat"] if battle.fighting_retreat and side is battle.attacker else []
    return BoardSide(side, side is battle.attacker, None, chips(units), [strength(units), *passing, *standing(own)])


def standing(own: Combatant) -> list[str]:
    """What a side has in a battle besides its counters."""
    facts = {
        f"{plural(own.visitors, 'fighter')} from next door": own.visitors,
        "the planet": own.planet,
        f"{own.flagship} named as flagship": own.flagship,
        "defences not yet reached": not own.engaged,
        f"{own.owed:+} carried over": own.owed,
    }
    return [text for text, holds in facts.items() if holds]


def in_line(
    decision: rounds.InRound, side: Side, line: Line, actions: Callable[[Counter], Iterable[Button]] = lambda _: ()
) -> BoardSide:
    formed = [line.formation] if line.formation else []
    force = [
        *chips(formed, actions=lambda unit: () if line.units.count(unit) > 1 else actions(unit), note="formation"),
        *chips(without(line.units, formed), actions=actions),
        *chips(line.support, actions=actions, note="support"),
    ]
    facts = {
        f"fires with {decision.exchange.guns[side].attack}": True,
        "has a scout": decision.exchange.guns[side].scout,
        f"{plural(line.airborne + line.stranded, 'fighter')} aloft": line.airborne + line.stranded,
        "the planet": line.planet,
    }
    outside = chips(line.outside.ships + line.outside.bases)
    attacking = side is decision.round.battle.attacker
    return BoardSide(side, attacking, force, outside, [text for text in facts if facts[text]])
