"""Checking an orders file before play, with the referee's own rules and no dice.

The orders are rehearsed in a position with no enemy in it. An order that fails there is tried again with the ships
and bases that it needs put in place. If it then passes, it depends only on how the game goes, and it is reported as
a doubt. If it still fails, nothing could make it legal, and it is a fault.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from fande.formats.faults import Fault
from fande.game.encounters import BattleOrder
from fande.game.sequence import PHASE_DECISIONS
from fande.model import status
from fande.model.errors import Illegal, Refused
from fande.model.hexes import Hex, distance, label
from fande.model.position import Position
from fande.model.stacks import Stack, marked, stack, without
from fande.model.units import UnitClass
from fande.orders_files.plan import ORDER_OF_PLAY, FaultyPlan, Plan, Written, as_given
from fande.rules import economy, production, setup, tugs
from fande.rules import orders as o
from fande.rules.movement import paths

_BY_NAME = {phase.name: phase for phase in PHASE_DECISIONS.values()}


class Findings(NamedTuple):
    faults: list[Fault]
    doubts: list[Fault]  #: orders that will fail unless the game moves ships that the file does not


def checked(plan: Plan) -> Plan:
    """Return the plan, or raise `FaultyPlan` if it has a fault both in a whole game and from its own start."""
    faults = check(plan).faults
    if faults and plan.start:
        faults = check(plan, plan.start).faults
    if faults:
        raise FaultyPlan(plan.name, faults)
    return plan


def check(plan: Plan, position: Position | None = None, midway: bool = False) -> Findings:
    """Find every fault in a plan. Given a game's position, the orders still to come are checked from there.

    `midway` says that its phase is under way, so that any of that phase's orders may have been carried out.
    """
    rehearsal = _Rehearsal(plan, position)
    rehearsal.run(midway)
    return Findings(sorted(plan.faults + rehearsal.faults, key=lambda fault: fault.line), rehearsal.doubts)


class _Needs(NamedTuple):
    """What the course of play would have to bring about for an order to be legal."""

    hex: Hex
    ships: Stack = ()
    unnamed: Stack = ()  #: ships that are needed although the order does not name them
    bases: Stack | None = None  #: in place of those that are in the hex
    pods: tuple[UnitClass, ...] = ()
    ep: Decimal = Decimal(0)
    pods_lost: bool = False  #: so that there is room to buy more


def _needs(plan: Plan, position: Position, order: o.Order) -> _Needs | None:
    """What an order needs, or None if no course of play can help it, as with an overbuild."""
    rules, side, roster = plan.rules, plan.side, plan.rules.rosters[plan.side]
    tug, any_ship = roster.new(roster.first("tug")), (roster.new(roster.first("frigate")),)
    match order:
        case o.Move() | o.Retrograde():
            return _Needs(order.path[0], order.ships or any_ship)
        case o.Strategic():
            return _Needs(order.path[0], marked(order.ships or any_ship, status.REPAIRED))
        case o.Reserve():
            return _Needs(order.hex, order.ships or any_ship)
        case o.Repair() | o.FieldRepair():
            units = tuple(unit if unit.cripples else unit.but(crippled=True) for unit in order.ships or any_ship)
            short = max(Decimal(0), rules.figures.economy.income - position.ledgers[side].ep)
            return _Needs(order.hex, units, () if all(unit.ships for unit in units) else (tug,), ep=short)
        case o.Convert():
            return _Needs(order.hex, (roster.counter(order.old),))
        case o.Launch():  # the ship that a conversion took may have been the new one
            made = [w.order.new for w in plan.written if w.turn == position.turn and isinstance(w.order, o.Convert)]
            new = marked([roster.counter(order.frigate)], status.NEW)
            return _Needs(rules.empires[side].yard, unnamed=new) if order.frigate in made else None
        case o.Buy() if any("pod" in ship.traits for ship in order.ships):
            return _Needs(rules.empires[side].yard, pods_lost=True)
        case o.Escort():
            return _Needs(order.hex, (order.carrier.but(escorts=()), *order.escorts))
        case o.Mount():  # a crippled tug's pods go back to the pool
            mounted = tuple(pod for ship in position.fleet(side) for pod in ship.pods if "pod" in pod.traits)
            return _Needs(order.hex, (order.tug.but(pods=()),), pods=mounted)
        case o.Unmount():
            return _Needs(order.hex, (order.tug.but(pods=order.tug.pods or (roster.first("pod"),)),))
        case o.Deploy():
            return _Needs(order.hex, ((order.tug or tug).but(pods=(roster.first("mobile"),)),))
        case o.Upgrade():  # an earlier upgrade may have been lost
            return _Needs(order.hex, (order.tug or tug,), bases=setup.empty_table(rules).bases[side].get(order.hex))
        case o.Fortify():  # the planet's PDUs may have been destroyed
            return _Needs(order.hex, (order.tug or tug,), bases=())
        case o.Supply():
            return _Needs(order.hex, (order.tug or tug,))
    return None


class _Rehearsal:
    def __init__(self, plan: Plan, start: Position | None) -> None:
        self.plan, self.side = plan, plan.side
        self.faults: list[Fault] = []
        self.doubts: list[Fault] = []
        self.position = position = start.copy() if start else setup.empty_table(plan.rules)
        for hex in plan.rules.board.hexes(position.held(self.side.enemy)):
            position.put_ships(self.side.enemy, hex, ())
            position.put_bases(self.side.enemy, hex, ())
        position.sorties = ()
        self.certain = False  #: the position is known exactly; even turn 1's is not, if the enemy moves first

    def run(self, midway: bool) -> None:
        position, side = self.position, self.side
        done = position.ledgers[side].incomes
        if not position.turn:
            if position.ledgers[side].unplaced:
                self._rehearse(0, ["setup"], midway=bool(position.ships[side]))
        elif position.mover is side and position.phase != "over":
            now = ORDER_OF_PLAY.index(PHASE_DECISIONS.get(position.phase, BattleOrder).name)
            self.certain = now <= ORDER_OF_PLAY.index("movement")
            self._rehearse(done, [ORDER_OF_PLAY[now]], midway)
            self._rehearse(done, ORDER_OF_PLAY[now + 1 :])
        for turn in range(done + 1, len(self.plan.rules.turns) + 1):
            position = self.position
            position.turn, position.mover = turn, side
            list(tugs.finish_work(position, side))
            economy.begin_player_turn(position)
            self._rehearse(turn, ["repair"])
            production.deliver(self.position, side)
            self._rehearse(turn, ORDER_OF_PLAY[1:])

    def _rehearse(self, turn: int, decisions: Sequence[str], midway: bool = False) -> None:
        before, self.certain = self.position, self.certain and not midway
        for decision in decisions:
            for written in as_given(w for w in self.plan.written if (w.turn, w.decision) == (turn, decision)):
                try:
                    self._try(written)
                except Refused as error:
                    (self.doubts if midway else self.faults).append(Fault.of(written.line, str(written.order), error))
            self.certain &= decision != "movement"
        if midway and turn:
            self.position = before  # so that nothing is paid for twice

    def _try(self, written: Written) -> None:
        order = written.order
        if not written.own_turn or isinstance(order, o.Fight):
            return self._check_bounds(order)
        try:
            self.position = self._carry_out(self.position.copy(), written)
        except Refused as error:
            needs = _needs(self.plan, self.position, order) if written.turn and not self.certain else None
            if needs is None:
                raise
            granted = self._carry_out(self._granting(needs), written)
            if not isinstance(order, o.Repair | o.FieldRepair):  # a repair may never be needed, so it is not charged
                self.position = self.position if needs.pods_lost else granted  # later orders may use the old pods
                self.doubts.append(Fault.of(written.line, str(order), error))
        return None

    def _carry_out(self, position: Position, written: Written) -> Position:
        order, side = written.order, self.side
        if isinstance(order, o.Retrograde):  # suppose that they fought
            position.put_ships(side, order.path[0], marked(position.ships[side].get(order.path[0], ()), status.FOUGHT))
        balance = position.ledgers[side].ep
        order = _BY_NAME[written.decision](position, side).carry_out(position, order)
        if isinstance(order, o.Strategic):  # in play these may be repaired ships, which go free
            position.enter(side, ep=balance)
        if isinstance(order, o.Move):
            left = order.ships or ()
            for hex, ships in order.drops:
                position.add(side, hex, ships)
                left = without(left, ships)
            position.add(side, order.path[-1], left)
        return position

    def _check_bounds(self, order: o.Order) -> None:
        """An order that depends on the enemy's moves can be checked only against the map."""
        assert isinstance(order, o.Fight | o.React | o.Scramble | o.SendReserve | o.Retrograde)
        hexes, movement = (order.hex,) if isinstance(order, o.Fight) else order.path, self.plan.rules.figures.movement
        for hex in hexes:
            paths.check_zone(self.position, self.side, hex)
        if isinstance(order, o.React | o.Scramble) and (len(hexes) != 2 or distance(*hexes) != 1):
            raise Illegal("205", f"a reaction moves one hex, and {label(hexes[-1])} is not next to {label(hexes[0])}")
        if isinstance(order, o.SendReserve):
            paths.plot(self.position, self.side, hexes, movement.reserve_range, "203.7")
        if isinstance(order, o.Retrograde):
            paths.plot(self.position, self.side, hexes, movement.retrograde_range, "206")

    def _granting(self, needs: _Needs) -> Position:
        """A copy of the position with an order's needs met. It is refused if no course of play could meet them."""
        position, side, ledger = self.position.copy(), self.side, self.position.ledgers[self.side]
        paths.check_zone(position, side, needs.hex)
        self._check_owned(needs.ships)
        position.add(side, needs.hex, stack(needs.ships + needs.unnamed))
        position.enter(side, pods=ledger.pods + needs.pods, ep=ledger.ep + needs.ep)
        if needs.pods_lost:
            position.enter(side, pods=())
            position.ships[side] = {
                hex: stack(c.but(pods=()) for c in ships) for hex, ships in position.ships[side].items()
            }
        if needs.bases is not None:
            position.put_bases(side, needs.hex, needs.bases)
        return position

    def _check_owned(self, ships: Stack) -> None:
        """Refuse more ships of a class than the side has and could have paid for by this turn."""
        owned = [*self.position.fleet(self.side)]
        owned += [ship for _, unplaced in self.position.ledgers[self.side].unplaced for ship in unplaced]
        for kind in dict.fromkeys(ship.kind for ship in ships if ship.ships):
            have, want = (sum(ship.kind is kind for ship in some) for some in (owned, ships))
            made = kind.substitutes_for or kind.converts_from or "base-hull" in kind.traits
            earned = self.position.turn * self.plan.rules.figures.economy.income
            cheapest = min(Decimal(price) for price in (kind.cost, *kind.converts_from.values()))
            if want > have + (earned // max(Decimal(1), cheapest) if made else 0):
                raise Illegal("S2", f"the {self.side} side cannot have {want}x{kind.name} by then", f"it has {have}")
