"""Finding a player for a game that may begin from a position."""

from typing import TYPE_CHECKING

from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.orders_files.plan import find_plan, load_plan
from fande.players.lookup import BOTS, Maker, following, maker

if TYPE_CHECKING:
    from fande.formats.positions.start import Start


def maker_from(start: "Start | None", rules: Rules, name: str, side: Side) -> Maker:
    """As `maker`, except that an orders file may count on what the position holds."""
    if start and name.casefold() not in BOTS and find_plan(name):
        return following(load_plan(rules, name, side).played_from(start))
    return maker(rules, name, side)
