"""The loop in which two players play a game."""

from collections.abc import Callable, Sequence

from fande.game.decision import Decision
from fande.game.game import Game, View
from fande.model.errors import Refused
from fande.players.base import Answerable, BadAnswer, Player
from fande.rules.orders import Order


def take_turn(game: Game, player: Player, decision: Decision, table: Answerable | None = None) -> None:
    """Have a player answer one pending decision."""
    decide: Callable[[View, Decision], object] = player.decide  # a user's bot may return anything
    order = decide(game.view(decision.side), decision)
    try:
        if table is None:
            game.answer(order, decision.side)
        else:
            table.answer(decision.expect(order, Order), decision.side)
    except Refused as error:
        who = f"{type(player).__name__}, playing {decision.side},"
        raise BadAnswer(f"{who} answered the {decision.name} decision with '{order}': {error}") from error


def play_out(game: Game, players: Sequence[Player], table: Answerable | None = None) -> Game:
    """Play a game to its end, or raise `BadAnswer`. `players` is indexed by side, and `table` may record the answers.

    >>> fande.play_out(fande.new_game(1).view("klingon").playout(seed=2), [fande.Player(), fande.Player()]).over
    True
    """
    while game.pending:
        decision = game.pending[0]
        take_turn(game, players[decision.side], decision, table)
    return game
