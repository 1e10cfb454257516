"""Answering the referee's decisions from standing orders."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from fande.game import battlefield, battles, building, encounters, moving, pursuits, retreats, rounds
from fande.game.decision import Decision
from fande.model import status
from fande.model.errors import Refused
from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.sides import Side
from fande.model.stacks import Stack, stack
from fande.model.units import Counter
from fande.rules import orders as o
from fande.rules.combat import engagement
from fande.rules.combat.battle import Battle, Combatant, join
from fande.rules.movement import pinning
from fande.standing_orders import clauses as c
from fande.standing_orders.battle_forces import present
from fande.standing_orders.choices import StandingOrders
from fande.standing_orders.conditions import factors, odds
from fande.tactics.policy import DECLINE
from fande.tactics.situations import Situation, situation

#: Gives the bot's answer, for orders that settle only part of a decision.
Proposal = Callable[[], o.Order]


def answer(orders: StandingOrders, decision: Decision, propose: Proposal | None = None) -> o.Order | None:
    """The answer that the standing orders call for, or None if they leave this decision open."""
    if not orders.clauses:
        return None
    propose = propose or decision.default
    match decision:
        case moving.Reaction():
            return _react(orders, decision, propose)
        case moving.Pinning():
            return _press_on(orders, decision)
        case moving.ReserveMovement():
            return _send_reserves(orders, decision)
        case encounters.Withdrawal():
            return _withdraw(orders, decision)
        case encounters.Opposition():
            return orders.first_or(o.Oppose(False), _situations(decision)[0])
        case battles.FlagshipChoice():
            lists = orders.applying(c.FlagshipList, situation(decision))
            return next((o.Flagship(unit) for said in lists for unit in present(decision.able, said.units)), None)
        case battles.ApproachChoice():
            return orders.first_or(DECLINE, situation(decision))
        case rounds.ForceChoice():
            limits = decision.command_points, decision.drones, decision.pursued
            return orders.force(situation(decision), *limits, lambda: decision.expect(propose(), o.Force))
        case rounds.IntensityChoice():
            return orders.intensity(situation(decision), decision.both)
        case rounds.Direction():
            dealt, pursued = decision.exchange.dealt[decision.side], decision.round.pursued is decision.side.enemy
            return orders.direct(situation(decision), decision.target, dealt, decision.mauler, pursued)
        case rounds.LossChoice():
            return orders.losses(situation(decision), decision.line)
        case retreats.RetreatChoice():
            return _retreat(orders, decision)
        case retreats.RetreatHex():
            return _retreat_hex(orders, decision)
        case pursuits.Pursuit():
            return orders.pursue(situation(decision), decision.able)
        case pursuits.Shedding():
            return orders.shed(situation(decision), decision.groups)
    return None


def asks(orders: StandingOrders, decision: Decision) -> bool:
    """Whether an 'ask me' order stops play at this decision."""
    if not any(isinstance(clause.action, c.AskMe) for clause in orders.clauses):
        return False
    if after_combat(decision):
        no_battle = Battle(decision.side, (Combatant(), Combatant()))
        at = Situation(decision.rules, no_battle, decision.side, None, decision.position)
        return any(clause.action.after_combat and clause.holds(at, False) for clause in orders.about(c.AskMe, at.hex))
    name = retreats.RetreatChoice.name if isinstance(decision, retreats.RetreatHex) else decision.name
    after_round = name in (retreats.RetreatChoice.name, pursuits.Pursuit.name, pursuits.Shedding.name)
    return any(
        name in clause.action.decisions and clause.holds(at, after_round)
        for at in _situations(decision)
        for clause in orders.about(c.AskMe, at.hex)
    )


def after_combat(decision: Decision) -> bool:
    """Whether this is one of the moving player's decisions once the turn's battles are over."""
    late = moving.Retrogrades | building.FieldRepairs | moving.StrategicMovement | moving.Naming
    return isinstance(decision, late) and decision.side is decision.position.mover


def _in_hex(position: Position, side: Side, hex: Hex, joined_by: Stack = ()) -> Situation:
    """The battle that would be fought in a hex, so that conditions can be tested before it begins."""
    attacker, sides = engagement.attacker(position, hex), []
    for one in (attacker, attacker.enemy):
        there = engagement.combatant(position, one, hex, defending=True)  # so that its planet counts
        sides.append(there._replace(ships=stack(there.ships + joined_by)) if one is side else there)
    return Situation(position.rules, join(attacker, *sides), side, hex, position)


def _situations(decision: Decision) -> list[Situation]:
    """The battles that a decision is about. There is one, except that the reserves may go to any."""
    position, hexes = decision.position, []
    match decision:
        case battlefield.InField() | rounds.ForceChoice() | rounds.InRound():
            return [situation(decision)]
        case encounters.Withdrawal() | encounters.Opposition():
            hexes = [decision.hex]
        case moving.Reaction():
            hexes = [decision.step.hex]
        case moving.Pinning():
            hexes = [decision.walk.path[0]]
        case moving.ReserveMovement():
            hexes = decision.rules.board.hexes(position.contested())
    return [_in_hex(position, decision.side, hex) for hex in hexes]


def _react(orders: StandingOrders, decision: moving.Reaction, propose: Proposal) -> o.Order | None:
    """Make the reactions that are ordered, and leave to the bot those that no order mentions."""
    clauses = orders.about(c.ReactWith, decision.step.hex)
    if not clauses:
        return None
    reactions, left_open = _Reactions(orders, decision), []
    # Ships next door go first, so that 'enough' counts on those who will be there.
    for choice in sorted(decision.choices, key=lambda choice: choice.path[1] != decision.step.hex):
        if said := reactions.order_for(choice):
            reactions.obey(said, choice)
        elif not any(clause.action.ships != () and _covers(clause.action, choice.path) for clause in clauses):
            left_open.append(choice.path)
    for order in o.parts(propose()) if left_open else ():
        if isinstance(order, o.React | o.Scramble) and order.path in left_open:
            reactions.make(order)
    return o.all_of(reactions.made)


def _covers(said: c.ReactWith, path: o.Path) -> bool:
    return said.start in (None, path[0]) and said.end in (None, path[1])


class _Reactions:
    """The reactions to one step of a stack, which are tried out on a copy of the position as they are chosen."""

    def __init__(self, orders: StandingOrders, decision: moving.Reaction) -> None:
        self.orders, self.decision, self.position = orders, decision, decision.position.copy()
        self.made: list[o.Order] = []
        self.closing: Stack = ()  #: ships that have come one hex closer, and are not there yet
        self.sent: set[Hex] = set()

    def situation(self, joined_by: Stack = ()) -> Situation:
        return _in_hex(self.position, self.decision.side, self.decision.step.hex, self.closing + joined_by)

    def order_for(self, choice: o.React | o.Scramble) -> c.ReactWith | None:
        """The standing order for one hex's ships or fighters. Conditions are tested as if all its ships had gone."""
        ships = choice.ships or () if isinstance(choice, o.React) else ()

        def relevant(said: c.ReactWith) -> bool:
            for_fighters = said.ships == "fighters"
            return _covers(said, choice.path) and (said.ships == () or for_fighters != bool(ships))

        joining = () if choice.path[0] in self.sent else ships
        return next(self.orders.applying(c.ReactWith, self.situation(joining), relevant), None)

    def obey(self, said: c.ReactWith, choice: o.React | o.Scramble) -> None:
        start = choice.path[0]
        if said.ships == "fighters":
            self.make(choice)
        elif said.ships != () and start not in self.sent:
            ships = stack(self._ships(said, self.decision.able(start)))
            if going := pinning.unpinned(self.position, self.decision.side, start, ships):
                self.make(o.React(choice.path, going))
                self.sent.add(start)
                self.closing += going if choice.path[1] != self.decision.step.hex else ()

    def _ships(self, said: c.ReactWith, able: Stack) -> Iterable[Counter]:
        if isinstance(said.ships, tuple):
            return present(able, said.ships)
        whole, at = tuple(ship for ship in able if not ship.cripples), self.situation()
        return whole if said.ships is None else _enough(whole, factors(at.enemy) - factors(at.own))

    def make(self, order: o.Order) -> None:
        with suppress(Refused):  # an earlier reaction may have taken its ships, or left them pinned
            self.made.append(self.decision.carry_out(self.position, order))


def _enough(able: Stack, short: int) -> Iterator[Counter]:
    """Ships that make up `short` factors, taking the strongest first and reserves last."""
    for ship in sorted(able, key=lambda ship: (bool(ship.status & status.RESERVE), -ship.combat_factors)):
        if short > 0:
            short -= ship.combat_factors
            yield ship


def _send_reserves(orders: StandingOrders, decision: moving.ReserveMovement) -> o.Order | None:
    """Each reserve goes to the first battle in its range that has none yet, or else joins the first."""
    places = _situations(decision)
    ranked = sorted((rank, at.hex) for at in places if (rank := _urgency(orders, at)))
    if not ranked and not any(orders.first_or(c.ReservesTo(()), at) for at in places):
        return None
    listed = [hex for _, hex in ranked if hex is not None]
    sent: list[o.Order] = []
    for start, ships in decision.ready():
        near = [hex for hex in listed if hex in decision.destinations(start, ships)]
        if near and start not in listed:
            sent.append(decision.sending((start, near[0]), ships))
            listed.append(listed.pop(listed.index(near[0])))
    return o.all_of(sent)


def _urgency(orders: StandingOrders, at: Situation) -> tuple[int, float] | None:
    """Ranks a battle by the clause that sends reserves to it, then by its place in that clause or by its odds."""
    said = next(orders.applying(c.ReservesTo, at, lambda said: not said.hexes or at.hex in said.hexes), None)
    if said is None or said.hexes == ():
        return None
    clause = next(clause for clause in orders.about(c.ReservesTo, at.hex) if clause.action == said)
    return orders.clauses.index(clause), said.hexes.index(at.hex) if said.hexes else odds(at)


def _withdraw(orders: StandingOrders, decision: encounters.Withdrawal) -> o.Order | None:
    said = orders.first_or(c.WithdrawWith(()), _situations(decision)[0])
    if said is None:
        return None
    ships = tuple(sorted(decision.able, key=lambda ship: (not ship.cripples, ship.factors)))
    if said.ships == "cripples":
        ships = tuple(ship for ship in ships if ship.cripples)
    elif said.ships != "half":
        ships = present(ships, said.ships)
    ships = decision.within_limit(ships, opposed=said.ships == "half")
    return o.Withdraw(ships, said.to if ships and said.to in decision.destinations(ships) else None)


def _press_on(orders: StandingOrders, decision: moving.Pinning) -> o.Order | None:
    said = orders.first_or(c.PressOnWith(()), _situations(decision)[0])
    if said is None:
        return None
    ships = stack(present(decision.walk.ships, said.ships))
    return o.PressOn(pinning.unpinned(decision.position, decision.side, decision.walk.path[0], ships))


def _retreat(orders: StandingOrders, decision: retreats.RetreatChoice) -> o.Order | None:
    """If the rules forbid the hex named, or forbid staying, the ships retreat wherever they may."""
    order = orders.retreat(situation(decision))
    if order is None or decision.allows(order):
        return order
    return o.Retreat(tow=order.tow) if isinstance(order, o.Retreat) else o.Retreat()


def _retreat_hex(orders: StandingOrders, decision: retreats.RetreatHex) -> o.Order | None:
    def names_a_way_out(said: c.RetreatOrStay) -> bool:
        return isinstance(said.order, o.Retreat) and said.order.to in decision.hexes

    return next((said.order for said in orders.applying(c.RetreatOrStay, situation(decision), names_a_way_out)), None)
