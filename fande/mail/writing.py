"""Writes a player's envelope: his orders for one player turn, and the built-in bot that decides the rest."""

import secrets
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import groupby

from attrs import evolve

from fande.formats.faults import Fault
from fande.formats.positions.start import Start
from fande.game.decision import Decision
from fande.game.game import Game
from fande.mail.envelope import Envelope
from fande.mail.resolution import BEFORE_COMBAT, bound_plan
from fande.model.errors import Refused
from fande.model.hexes import label
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.shiplists import write_ships
from fande.model.sides import FEDERATION, Side
from fande.orders_files.checking import check
from fande.orders_files.plan import FaultyPlan, Hold, Plan, Written, WrittenStandingOrder, find_plan, load_plan
from fande.players.base import Player
from fande.players.lookup import BOTS, bot, maker
from fande.players.orders import OrdersPlayer, reserved_ships
from fande.players.turns import take_turn
from fande.rules import economy
from fande.rules import orders as o


class EnvelopeWriter:
    """Writes envelopes for whatever `--player` names: a built-in bot, an orders file, or a class of the user's own."""

    def __init__(self, rules: Rules, name: str, side: Side | None, start: Start | None = None) -> None:
        self.rules, self.name, self._start = rules, name, start.first_asked if start else None
        self.bot = name.casefold() if name.casefold() in BOTS else None
        self.plan = load_plan(rules, name, side) if not self.bot and find_plan(name) else None
        if self.plan is None:
            self._make = maker(rules, name, FEDERATION)
        elif self.plan.faults:
            raise FaultyPlan(name, check(self.plan).faults)

    @property
    def wish(self) -> Side | None:
        return None if self.plan is None else self.plan.side

    def check(self, side: Side, position: Position) -> list[Fault]:
        """Refuse orders that no course of play could make legal, and return those that this one may make fail."""
        if self.plan is None:
            return []
        if self.plan.side is not side:
            raise Refused(f"you play the {side} side, and {self.name} holds {self.plan.side} orders")
        faults, doubts = check(self.plan, position if position.turn else self._start)
        if faults and check(self.plan).faults and (not self._start or check(self.plan, self._start).faults):
            raise FaultyPlan(self.name, faults)
        now = {written.line for written in self.plan.written if written.turn == position.turn}
        return [fault for fault in faults + doubts if fault.line in now and position.mover is side]

    def player(self) -> Player:
        """Make a player for the choices that no die depends on, which need not be bound."""
        seed = secrets.randbits(48)
        return self._make(seed) if self.plan is None else OrdersPlayer(self.plan, bot(self.plan.default)(seed))

    def asks(self, decision: Decision) -> bool:
        return self.plan is not None and OrdersPlayer(self.plan, Player()).asks(decision)

    def envelope(self, game: Game, side: Side, answer: str | None) -> Envelope:
        position = game.position
        if self.plan is not None:
            lines = list(excerpt(self.plan, position))
        else:
            lines = [f"side: {side}", f"default: {self.bot or 'captain'}"]
        complete = self.plan is None and not self.bot and position.mover is side
        if complete:
            lines += [f"turn {position.turn}", *(f"  {order}" for order in _rehearsed(self.player(), game, side))]
        envelope = Envelope("\n".join(lines), answer, complete)
        bound_plan(self.rules, side, envelope)  # a seal on orders that cannot be read could never be opened
        return envelope


def excerpt(plan: Plan, position: Position) -> Iterator[str]:
    """Cut an orders file down to what bears on this player turn, because the opponent will read it.

    Of later turns it keeps nothing but which ships and EP the bot is to leave alone.
    """
    now = turn, own = position.turn, position.mover is plan.side
    yield from (f"side: {plan.side}", f"default: {plan.default}")
    in_force, owner = set(plan.clauses(*now)), position.rules.board.owner
    bound = [standing for standing in plan.standing if standing.clause in in_force]
    if not own and position.mover is position.first:  # his own half is to come, and its battles show its targets
        bound = [
            s
            for s in bound
            if s.turn is None or s.enemy_turn_only or owner.get(s.clause.hex or 0, plan.side) is plan.side
        ]
    yield from standing_lines(bound)
    orders = [written.order for written in plan.written if (written.turn, written.own_turn) == now]
    other_half = [(turn, not own)] if position.mover is position.first else []
    later = [
        written for written in plan.written if written.turn > turn or (written.turn, written.own_turn) in other_half
    ]
    holds = [hold for hold in plan.holds if (hold.turn, hold.own_turn) == now]
    holds += _claimed(position, plan.side, orders, later)
    if lines := [*map(str, orders), *map(_hold, holds), *_saving(plan, position, later)]:
        yield f"turn {turn}" if own else f"enemy turn {turn}"
        yield from (f"  {line}" for line in lines)


def _claimed(position: Position, side: Side, orders: list[o.Order], later: list[Written]) -> Iterator[Hold]:
    """Hold back the ships that later orders name, in the hexes where there can be any this turn."""
    hexes = {*position.ships[side], position.rules.empires[side].yard}
    hexes.update(hex for order in orders for hex in getattr(order, "path", ()))
    for written in later:
        for hex, ships in reserved_ships.ships_needed(position, side, written.order):
            if hex in hexes and ships != ():
                yield Hold(position.turn, hex, ships)


def _saving(plan: Plan, position: Position, later: list[Written]) -> list[str]:
    saved = plan.savings.get(position.turn, Decimal(0))
    if saved is None:
        return ["save all"]
    if claimed := reserved_ships.ep_claimed(evolve(plan, savings={}), position, later):
        may_borrow = economy.spendable(position, plan.side) - position.ledgers[plan.side].ep
        saved = max(saved, claimed - may_borrow, Decimal(1))  # to save anything at all also rules out a loan
    return [f"save {saved:.2f}"] if saved else []


def standing_lines(orders: Iterable[WrittenStandingOrder]) -> Iterator[str]:
    for section, under_it in groupby(orders, key=_section):
        yield section
        for clause in (standing.clause for standing in under_it):
            yield f"  {f'battle {label(clause.hex)}: ' if clause.hex else ''}{clause.text}"


def _section(standing: WrittenStandingOrder) -> str:
    if standing.turn is None:
        return "standing orders"
    return f"enemy turn {standing.turn}" if standing.enemy_turn_only else f"turn {standing.turn}"


def _hold(hold: Hold) -> str:
    if hold.hex is None:
        return "hold all"
    return f"hold {label(hold.hex)}: {write_ships(hold.ships) if hold.ships else 'all'}"


class _OrderLog:
    """Passes one side's answers on to a game, and keeps a list of their orders."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.orders: list[o.Order] = []

    def answer(self, order: o.Order, side: Side | None = None) -> None:
        self.game.answer(order, side)
        self.orders += [single for single in o.parts(order) if not isinstance(single, o.Done)]


def _rehearsed(player: Player, game: Game, side: Side) -> list[o.Order]:
    """List the repairs, production and moves that a player makes on a copy of the game in which nobody reacts."""
    rehearsal = game.view(side).playout(secrets.randbits(48))
    log = _OrderLog(rehearsal)
    while rehearsal.pending and rehearsal.position.phase in ("repair", "production", "movement"):
        decision = rehearsal.pending[0]
        if decision.position.mover is not side:
            break
        if isinstance(decision, BEFORE_COMBAT):
            take_turn(rehearsal, player, decision, log)
        else:
            rehearsal.answer(decision.default(), decision.side)
    return log.orders
