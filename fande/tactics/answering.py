"""Puts the referee's decisions to `Tactics`, which know nothing of decisions or the map."""

from fande.game import battlefield, battles, pursuits, retreats, rounds
from fande.rules.orders import Order, Retreat
from fande.tactics.policy import Tactics
from fande.tactics.situations import situation

BattleDecision = battlefield.InField | rounds.ForceChoice | rounds.InRound


def answer(tactics: Tactics, decision: BattleDecision) -> Order:
    at, side = situation(decision), decision.side
    if isinstance(decision, retreats.RetreatChoice):
        return Retreat() if decision.must else tactics.retreat(at, bool(decision.leaving))
    if isinstance(decision, rounds.LossChoice):
        return tactics.losses(at, decision.line)
    if isinstance(decision, rounds.ForceChoice):
        return tactics.force(at, decision.command_points, decision.drones, decision.pursued)
    if isinstance(decision, rounds.IntensityChoice):
        return tactics.intensity(at, decision.exchange.guns[side], decision.exchange.guns[side.enemy], decision.both)
    if isinstance(decision, rounds.Direction):
        pursued = decision.round.pursued is side.enemy
        return tactics.direct(at, decision.target, decision.exchange.dealt[side], decision.mauler, pursued)
    if isinstance(decision, battles.ApproachChoice):
        return tactics.approach(at)
    if isinstance(decision, pursuits.Pursuit):
        return tactics.pursue(at, decision.able)
    return tactics.shed(at, decision.groups) if isinstance(decision, pursuits.Shedding) else decision.default()
