"""The admiral's proposal for a decision, with a reason and the score that it expects."""

from attrs import frozen

from fande.game.decision import Decision
from fande.game.game import View
from fande.players.admiral import playouts
from fande.players.admiral.bot import Admiral
from fande.rules.orders import Order


@frozen
class Hint:
    order: Order
    why: str
    expected_score: float  #: the side's tournament score, as a mean over playouts


def hint(view: View, decision: Decision, seed: int = 0) -> Hint:
    order = Admiral(seed).decide(view, decision)
    score, idle = (expected(view, answer, -seed - 100, 8) for answer in (order, decision.default()))
    return Hint(order, f"In playouts this scores {score - idle:+.1f} against the default answer.", score)


def expected(view: View, order: Order, seed: int, games: int) -> float:
    ends = [playouts.play(playouts.after(view, order, seed + index)) for index in range(games)]
    return sum(game.result().tournament_score(view.side) for game in ends) / games
