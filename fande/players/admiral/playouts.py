"""Plays a game on from a view, with the captain answering for both sides."""

from collections.abc import Callable
from random import Random

from fande.game.game import Game, View, Walk
from fande.model.position import Position
from fande.model.sides import Side
from fande.players.admiral import forecast
from fande.players.admiral.evaluation import POINT, Evaluator
from fande.players.captain import Captain
from fande.players.captain.targets import targets
from fande.rules import victory
from fande.rules.orders import DONE, Order, parts

Orders = tuple[Order, ...]
Until = Callable[[Game], bool]

CAPTAIN = Captain()
_MOVING = ("movement", "reserve movement")


def rng_for(view: View, seed: int | str) -> Random:
    """Return the random numbers for one search. They are unrelated to the game's dice, even on the same seed."""
    return Random(f"admiral {seed} {view.side} {view.answers}")


def dice(rng: Random, count: int) -> list[int]:
    return [rng.getrandbits(64) for _ in range(count)]


def after(view: View, order: Order, seed: int = 0, walk: Walk | None = None) -> Game:
    """A playout that begins with an answer. `walk` is a guess at where the enemy's moving stack is going."""
    game = view.playout(seed)
    game.walk = walk or game.walk
    game.answer(order, view.side)
    return game


def usual(game: Game) -> Order:
    """The captain's answer to what is being asked."""
    decision = game.pending[0]
    return CAPTAIN.decide(game.view(decision.side), decision)


def orders_in(answer: Order) -> Orders:
    return tuple(order for order in parts(answer) if order != DONE)


def play(game: Game, until: Until = lambda game: False) -> Game:
    while game.pending and not until(game):
        game.answer(usual(game))
    return game


def movement_over(game: Game) -> bool:
    return game.position.phase not in _MOVING


def combat_over(game: Game) -> bool:
    return movement_over(game) and game.position.phase != "combat"


def next_movement(game: Game) -> bool:
    return game.position.phase == "movement"


class MovementEvaluator:
    """Evaluates one player turn's movement by playing it to its end and forecasting the battles."""

    def __init__(self, position: Position, side: Side) -> None:
        self.evaluate = Evaluator(position, side)
        self.stakes = targets(position, position.mover.enemy)

    def __call__(self, game: Game) -> int:
        position = play(game, movement_over).position
        return self.evaluate(position, forecast.battles(position, self.stakes))


def final_score(game: Game, side: Side) -> int:
    own, enemy = (victory.score(game.position, each) for each in (side, side.enemy))
    return victory.tournament_score(game.rules, own, enemy)


def prospects(game: Game, side: Side) -> int:
    """Evaluate the game once the next player turn's moves are made, or score it if it ends first."""
    if play(game, next_movement).over:
        return POINT * final_score(game, side)
    return MovementEvaluator(game.position, side)(game)
