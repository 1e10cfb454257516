"""A form for each decision. Forms hold no rules: they lay out what the decision offers, and ask it what is legal."""

from collections.abc import Callable
from typing import Any

from fande.game.decision import Decision
from fande.model.errors import Refused
from fande.web.forms import battles, building, moving, opening, rounds
from fande.web.forms.parts import BLANK, Draft, Form

FORMS: dict[str, Callable[[Any, Draft], Form]] = {
    "setup": opening.set_up,
    "name_reserves": opening.naming,
    "production": building.building,
    "repair": building.repairs,
    "field_repair": building.repairs,
    "movement": moving.travel,
    "retrograde": moving.travel,
    "strategic_movement": moving.travel,
    "reserve_movement": moving.reserve_movement,
    "reaction": moving.reaction,
    "pinning": moving.pinned,
    "battle_order": battles.battle_order,
    "withdrawal": battles.withdrawal,
    "pursuit": battles.pursuit,
    "shedding": battles.shedding,
    "roll": battles.roll,
    "force": rounds.force,
    "intensity": rounds.intensity,
    "direction": rounds.direction,
    "losses": rounds.taking_losses,
}


def form_for(decision: Decision, draft: Draft = BLANK) -> Form:
    """Build the form. A draft that no longer fits, as after an undo in another tab, is replaced by a blank one."""
    build = FORMS.get(decision.name, battles.choice)
    try:
        return build(decision, draft)
    except Refused:
        return build(decision, BLANK)
