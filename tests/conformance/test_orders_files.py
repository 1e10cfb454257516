"""Whatever a case does by answering the referee can also be done from an orders file.

Each case's orders are rewritten as a file for each side, and the game is played again from those.
"""

from itertools import groupby

from fande.formats.cases import PLAIN_DIE, Trial, plain_answer
from fande.formats.plan import read_plan
from fande.game import battles, effects, rounds
from fande.game.decision import Roll
from fande.model.board import label
from fande.model.shiplists import write_ships
from fande.model.sides import SIDES
from fande.players.base import Player
from fande.players.orders import OrdersPlayer
from fande.rules import orders as o
from tests.conformance.suite import CASES


class Plain(Player):
    def decide(self, view, decision):
        return plain_answer(decision)


def aims(hits):
    runs = [(step, unit, len(list(run))) for (step, unit), run in groupby(hits)]
    return [f"{step} {count} {unit.kind.name}{'*' * unit.crippled}" if unit else "planet" for step, unit, count in runs]


def clauses(order):
    match order:
        case o.Force():
            return [
                f"force: {write_ships(order.ships)}",
                f"squadrons {order.squadrons}",
                f"scout {order.scout}" if order.scout else "no scout",
                f"formation {order.formation}" if order.formation else "no formation",
                f"drones {len(order.drones)}",
                f"command points {order.command_points}",
                *["no refill"] * (not order.refill),
            ]
        case o.Direct():
            return [f"direct {', '.join(aims(order.hits)) or 'nothing'} with{'out' * (not order.mauler)} mauler"]
        case o.Losses():
            first = [f"{order.fighters} fighters"] * bool(order.fighters)
            return [f"lose {', '.join(first + aims(order.hits) + ['fighters'] * (not first))}"]
    return [str(order)]


def lines(decision, order):
    if isinstance(decision, rounds.ForceChoice | rounds.InRound):
        hex, condition = decision.round.hex, f" when round = {decision.round.battle.rounds + 1}"
    elif isinstance(decision, battles.InField):
        coming = isinstance(decision, battles.ApproachChoice)
        hex, condition = decision.hex, f" when round = {decision.battle.rounds + coming}"
    elif isinstance(decision, battles.Withdrawal | battles.Opposition):
        hex, condition = decision.hex, ""
    else:
        return [] if order == o.DONE else [str(order)]
    return [f"battle {label(hex)}: {clause}{condition}" for clause in clauses(order)]


def orders_file(side, orders):
    text, section = [f"side: {side}"], None
    for decision, order in orders:
        if decision.side is not side:
            continue
        turn, mover = decision.position.turn, decision.position.mover
        heading = f"{'enemy ' * (mover is not side)}turn {turn}" if turn else "setup"
        text += [heading] * (heading != section) + lines(decision, order)
        section = heading
    return "\n".join(text)


def play_on(game, players, rolled, last):
    """The table once the player turn `last` is over."""
    while game.pending and _clock(game.position) <= last:
        asked = game.pending[0]
        if isinstance(asked, Roll):
            game.answer(o.Die(rolled.get(asked.die, PLAIN_DIE)))
        else:
            game.answer(players[asked.side].decide(game.view(asked.side), asked), asked.side)
    return game.position


def _clock(position):
    return position.turn, bool(position.turn) and position.mover is not position.first


def difference(rules, case):
    trial = Trial(rules)
    trial.run(case)
    if not trial.orders:
        return None
    plans = [read_plan(trial.rules, orders_file(side, trial.orders)) for side in SIDES]
    if faults := [f"{fault.text}: {fault.reason}" for plan in plans for fault in plan.faults]:
        return faults
    last = _clock(trial.game.position)
    answered = play_on(trial.game.copy(), [Plain(), Plain()], trial.rolled, last)
    written = play_on(trial.opening, [OrdersPlayer(plan, Plain()) for plan in plans], trial.rolled, last)
    return list(effects.between(answered, written))


def test_every_case_can_be_played_from_orders_files(rules):
    differing = {str(case): found for _, case in CASES if (found := difference(rules, case))}
    assert not differing
