"""Making the position that a set-up gives, without playing a game from it."""

from collections.abc import Mapping

from fande.game import opening
from fande.game.dice import asked_dice
from fande.game.game import Game
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.orders_files.plan import Plan
from fande.players.base import Player
from fande.players.lookup import following
from fande.players.turns import take_turn
from fande.rules.setup import empty_table


def set_up(rules: Rules, players: Mapping[Side, Player]) -> Position:
    """The position once these players have set up, in the order given. A side with no player places no ships."""
    game = Game(empty_table(rules), asked_dice)
    game.then(opening.set_up, next(iter(players)))
    game.run()
    while game.pending and game.decision().side in players:
        take_turn(game, players[game.decision().side], game.decision())
    return game.position


def set_up_plan(plan: Plan) -> Position:
    """A plan's set-up alone, with whatever it leaves open filled in by its bot."""
    return set_up(plan.rules, {plan.side: following(plan)(0)})
