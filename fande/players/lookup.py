"""Turning what a user types into a player: a bot's name, an orders file, or module:Class."""

import re
import sys
from collections.abc import Callable
from importlib import import_module

from fande.model.errors import Refused, nearest
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.orders_files.checking import checked
from fande.orders_files.plan import Plan, built_in_bot, find_plan, load_plan, shipped_plans
from fande.players.base import Player
from fande.players.orders import OrdersPlayer

#: Makes a player from its seed.
Maker = Callable[[int], Player]

BOTS = {
    "passive": "fande.players.base:Player",
    "random": "fande.players.random_player:RandomPlayer",
    "captain": "fande.players.captain:Captain",
    "admiral": "fande.players.admiral:Admiral",
}
_CLASS_PATH = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_]\w*")


def bot(name: str) -> Maker:
    """A built-in bot. This is the only lookup to use on a name from a request or a received file."""
    return _load_class(BOTS[built_in_bot(name)])


def following(plan: Plan) -> Maker:
    """A player for a plan, which is refused if `fande check` would refuse it."""
    default = bot(checked(plan).default)
    return lambda seed: OrdersPlayer(plan, default(seed))


def maker(rules: Rules, name: str, side: Side) -> Maker:
    if name.casefold() in BOTS:
        return bot(name)
    if find_plan(name):
        return following(load_plan(rules, name, side))
    if _CLASS_PATH.fullmatch(name):
        return _load_class(name)
    fix = nearest(name, [*BOTS, *shipped_plans()]) or f"name a bot ({', '.join(BOTS)}), an orders file or module:Class"
    raise Refused(f"{name} is neither a bot nor an orders file", fix)


def _load_class(path: str) -> Maker:
    module, _, name = path.partition(":")
    if "" not in sys.path and not module.startswith("fande."):
        sys.path.append("")  # a console script, unlike `python -m`, does not look in the working folder
    try:
        found = getattr(import_module(module), name)
    except Exception as error:
        raise Refused(f"cannot load {path}: {type(error).__name__}: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Player)):
        raise Refused(f"{path} is not a player", "subclass fande.Captain or fande.Player")
    return found
