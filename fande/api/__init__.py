"""The public Python interface. Every name here is also `fande.NAME`; docs/bots.md shows them in use."""

from fande.analysis.odds import LeastForce, Odds
from fande.api import decisions
from fande.api.games import RecordedGame, load_game, load_position, new_game, read_answer
from fande.api.questions import least_force, map_graph, odds, odds_of, score_fleet
from fande.formats.positions.reading import read_position
from fande.formats.positions.start import Start
from fande.formats.positions.writing import write_position
from fande.game.decision import Decision
from fande.game.game import Game, View
from fande.lab.match import Match, match
from fande.model.errors import Ambiguous, Illegal, Malformed, Refused
from fande.model.position import Position
from fande.model.ruleset import Rules, load_rules
from fande.model.shiplists import write_ships
from fande.model.sides import FEDERATION, KLINGON, Side
from fande.players.base import BadAnswer, Player
from fande.players.captain import Captain
from fande.players.turns import play_out
from fande.rules import orders
from fande.rules.orders import Order
from fande.rules.victory import Result, Tally
from fande.tactics.policy import Tactics
from fande.tactics.situations import Situation

__all__ = [
    "FEDERATION",
    "KLINGON",
    "Ambiguous",
    "BadAnswer",
    "Captain",
    "Decision",
    "Game",
    "Illegal",
    "LeastForce",
    "Malformed",
    "Match",
    "Odds",
    "Order",
    "Player",
    "Position",
    "RecordedGame",
    "Refused",
    "Result",
    "Rules",
    "Side",
    "Situation",
    "Start",
    "Tactics",
    "Tally",
    "View",
    "decisions",
    "least_force",
    "load_game",
    "load_position",
    "load_rules",
    "map_graph",
    "match",
    "new_game",
    "odds",
    "odds_of",
    "orders",
    "play_out",
    "read_answer",
    "read_position",
    "score_fleet",
    "write_position",
    "write_ships",
]
