"""The `admiral` bot: a player that searches by playing its choices out on the referee."""

from fande.players.admiral.bot import Admiral
from fande.players.admiral.hints import Hint, hint

__all__ = ["Admiral", "Hint", "hint"]
