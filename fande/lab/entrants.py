"""Players as plain values, which can be sent to another process or machine."""

from functools import lru_cache

from attrs import frozen

from fande.formats.positions.start import Start
from fande.model.errors import Refused
from fande.model.files import read_text
from fande.model.ruleset import Rules
from fande.model.sides import FEDERATION, Side
from fande.orders_files.checking import checked
from fande.orders_files.plan import LONGEST_PLAN, find_plan, read_plan
from fande.players import lookup
from fande.players.lookup import Maker


@frozen
class Entrant:
    name: str
    source: str | Maker  #: the text of its orders if it has a side, else a bot's name, module:Class or a maker
    side: Side | None = None  #: the only side that it can play

    @classmethod
    def from_orders(
        cls, rules: Rules, text: str, name: str, side: Side | None = None, start: Start | None = None
    ) -> "Entrant":
        """The player of some orders, which are refused if `fande check` would refuse them."""
        return cls(name, text, checked(read_plan(rules, text, name, side).played_from(start)).side)

    @classmethod
    def from_bot(cls, name: str) -> "Entrant":
        """A built-in bot. Unlike `entrant`, this opens no file and runs nobody's code."""
        return cls(name.casefold(), lookup.bot(name))


#: A name as on the command line, a subclass of `Player` or another maker of players, or an entrant.
Entry = str | Maker | Entrant


def entrant(rules: Rules, player: Entry, start: Start | None = None) -> Entrant:
    """Make an entrant of a player. An orders file is read now, so that editing it cannot disturb a study."""
    if isinstance(player, Entrant):
        return player
    if callable(player):
        return Entrant(getattr(player, "__name__", "a bot"), player)
    if not isinstance(player, str):
        raise Refused(f"a {type(player).__name__} object cannot be entered", "give a player's name or its class")
    if player.casefold() in lookup.BOTS:
        return Entrant.from_bot(player)
    if path := find_plan(player):
        return Entrant.from_orders(rules, read_text(path, LONGEST_PLAN), player, start=start)
    lookup.maker(rules, player, FEDERATION)
    return Entrant(player, player)


@lru_cache(maxsize=256)
def maker(rules: Rules, entered: Entrant, start: Start | None = None) -> Maker:
    if not isinstance(entered.source, str):
        return entered.source
    if entered.side is None:
        return lookup.maker(rules, entered.source, FEDERATION)
    plan = read_plan(rules, entered.source, entered.name, entered.side)
    return lookup.following(plan.played_from(start))
