"""Playing at the terminal: the `human` player, and the sitting that saves his game as it goes."""

from fande.players.console.human import Human
from fande.players.console.sitting import Sitting
from fande.players.console.terminal import Leaving, Terminal

__all__ = ["Human", "Leaving", "Sitting", "Terminal"]
