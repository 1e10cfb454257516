"""The `captain` bot: a fast scripted player, and the one to subclass for a bot of your own."""

from fande.players.captain.bot import Captain

__all__ = ["Captain"]
