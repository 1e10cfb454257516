"""The admiral's answer to each decision."""

from attrs import evolve

from fande.game import moving
from fande.game.game import View
from fande.players.base import play_out
from fande.players.captain import Captain, offence
from fande.players.captain.bot import all_of
from fande.rules import orders as o


def expected(view: View, order: o.Order, seed: int, games: int) -> float:
    total = 0
    for index in range(games):
        game = view.playout(seed + index)
        game.answer(order, view.side)
        total += play_out(game, (Captain(), Captain())).result().tournament_score(view.side)
    return total / games


class Admiral(Captain):
    def movement(self, view: View, decision: moving.Movement) -> o.Order:
        tempers = [evolve(self.temper, insurance=share) for share in (0.2, 0.6, 1.2)]
        plans = [all_of(offence.attacks(decision.position, decision.side, temper)) for temper in tempers]
        return max(plans, key=lambda plan: expected(view, plan, -self.seed - 100, 3))
