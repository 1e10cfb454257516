"""Answering the referee's decisions from standing orders."""

from collections.abc import Callable
from typing import Any

from fande.analysis.doctrine import Doctrine, present
from fande.analysis.estimates import strength
from fande.analysis.tactics import Situation
from fande.formats.standing import Reacting
from fande.game import battles, building, moving, rounds
from fande.game.decision import Decision
from fande.model.board import Hex
from fande.model.sides import SIDES
from fande.model.stacks import Stack, stack
from fande.players.tactical import affordable_drones, in_field, in_round
from fande.rules import orders as o
from fande.rules.combat import engagement
from fande.rules.combat.battle import Combatant, join
from fande.rules.movement import pinning


def in_hex(decision: Decision, hex: Hex, joined_by: Stack = ()) -> Situation:
    """The battle that there would be in a hex, for conditions to be tested on."""
    position = decision.position
    sides = [Combatant(position.ships[s].get(hex, ()), position.bases[s].get(hex, ())) for s in SIDES]
    sides[decision.side] = sides[decision.side]._replace(ships=stack(sides[decision.side].ships + joined_by))
    owner = position.rules.board.owner[hex]
    if owner is not None and hex in position.rules.board.planets and hex not in position.devastated:
        sides[owner] = sides[owner]._replace(planet=True)
    attacker = engagement.attacker(position, hex)
    return Situation(
        position.rules, join(attacker, sides[attacker], sides[attacker.enemy]), decision.side, hex, position
    )


def situations(decision: Decision) -> list[Situation]:
    """Where a decision takes place: nowhere for most phases, and every battle hex for the reserves."""
    if isinstance(decision, rounds.ForceChoice | rounds.InRound):
        return [in_round(decision)]
    if isinstance(decision, battles.InField):
        return [in_field(decision)]
    if isinstance(decision, battles.Withdrawal | battles.Opposition):
        return [in_hex(decision, decision.hex)]
    if isinstance(decision, moving.Reaction):
        return [in_hex(decision, decision.step.hex)]
    if isinstance(decision, moving.Pinning):
        return [in_hex(decision, decision.walk.path[0])]
    if isinstance(decision, moving.ReserveMovement):
        return [in_hex(decision, hex) for hex in decision.rules.board.hexes(decision.position.contested())]
    return []


def after_combat(decision: Decision) -> bool:
    """Whether this is one of the moving player's decisions once the turn's battles are over."""
    late = moving.Retrogrades | building.FieldRepairs | moving.StrategicMovement | moving.Naming
    return isinstance(decision, late) and decision.side is decision.position.mover


def asks(doctrine: Doctrine, decision: Decision) -> bool:
    topic = ANSWERS[decision.name][0] if decision.name in ANSWERS else ""
    return any(doctrine.asks(topic, at) for at in situations(decision)) if topic else False


def answer(doctrine: Doctrine, decision: Decision) -> o.Order | None:
    """What the standing orders say, or None if they leave this decision open."""
    if not doctrine.clauses or decision.name not in ANSWERS:
        return None
    return ANSWERS[decision.name][1](doctrine, decision)


def _react(doctrine: Doctrine, decision: moving.Reaction) -> o.Order | None:
    orders: list[o.Order] = []
    covered, sent, left = False, list[Hex](), strength(decision.stack).whole
    for choice in decision.choices:
        start, end = choice.path
        ships = choice.ships or () if isinstance(choice, o.React) else ()
        at = in_hex(decision, decision.step.hex, ships)
        named = [clause.value for clause in doctrine.about("react", at)]
        covered |= any(wish.start in (None, start) and wish.end in (None, end) for wish in named)
        for wish in doctrine.applying("react", at):
            if wish.start not in (None, start) or wish.end not in (None, end):
                continue
            if wish.ships == "none":
                break
            if isinstance(choice, o.Scramble) and wish.ships == "fighters":
                orders.append(choice)
                break
            if ships and wish.ships != "fighters" and start not in sent:
                going = pinning.unpinned(decision.position, decision.side, start, _reacting(wish, ships, left))
                orders += [o.React(choice.path, stack(going))] if going else []
                left -= strength(going).whole
                sent.append(start)
                break
    return o.Batch((*orders, o.DONE)) if orders else o.DONE if covered else None


def _reacting(wish: Reacting, ships: Stack, factors: int) -> Stack:
    if not isinstance(wish.ships, str):
        return present(ships, wish.ships)
    going = []
    for ship in ships:
        if not ship.cripples and (wish.ships == "all" or factors > 0):
            going.append(ship)
            factors -= ship.factors
    return tuple(going)


def _send_reserves(doctrine: Doctrine, decision: moving.ReserveMovement) -> o.Order | None:
    """Each reserve takes the first listed battle in its range that no other has, or else joins the first."""
    places = situations(decision)
    if not any(doctrine.about("reserves", at) for at in places):
        return None
    wanted = [(hexes.index(at.hex), at.hex) for at in places if at.hex in (hexes := doctrine.says("reserves", at, ()))]
    listed = [hex for _, hex in sorted(wanted) if hex is not None]
    orders: list[o.Order] = []
    for start, ships in decision.ready():
        near = [hex for hex in listed if hex in decision.destinations(start, ships)]
        if near and start not in listed:
            orders.append(o.SendReserve((start, near[0]), ships))
            listed.append(listed.pop(listed.index(near[0])))
    return o.Batch((*orders, o.DONE))


def _withdraw(doctrine: Doctrine, decision: battles.Withdrawal) -> o.Order | None:
    said = doctrine.either_way("withdraw", in_hex(decision, decision.hex), ((), None))
    if said is None:
        return None
    what, to = said
    ships = tuple(sorted(decision.able, key=lambda ship: (not ship.cripples, ship.factors)))
    if what == "cripples":
        ships = tuple(ship for ship in ships if ship.cripples)
    elif not isinstance(what, str):
        ships = present(ships, what)
    ships = decision.within_limit(ships, opposed=what == "half")
    return o.Withdraw(ships, to if ships and to in decision.destinations(ships) else None)


def _retreat(doctrine: Doctrine, decision: battles.RetreatChoice) -> o.Order | None:
    order = doctrine.retreat(in_field(decision), bool(decision.leaving))
    return o.Retreat() if order and not decision.allows(order) else order


def _pinned(doctrine: Doctrine, decision: moving.Pinning) -> o.Order | None:
    press_on = doctrine.says("pinned", situations(decision)[0])
    return None if press_on is None else o.PressOn(decision.free if press_on else ())


def _force(doctrine: Doctrine, decision: rounds.ForceChoice) -> o.Order | None:
    return doctrine.force(in_round(decision), decision.command_points, affordable_drones(decision), decision.pursued)


def _intensity(doctrine: Doctrine, decision: rounds.IntensityChoice) -> o.Order | None:
    guns, side = decision.exchange.guns, decision.side
    return doctrine.intensity(in_round(decision), guns[side], guns[side.enemy], decision.both)


def _direct(doctrine: Doctrine, decision: rounds.Direction) -> o.Order | None:
    dealt, pursued = decision.exchange.dealt[decision.side], decision.round.pursued is decision.side.enemy
    return doctrine.direct(in_round(decision), decision.target, dealt, decision.mauler, pursued)


#: For each decision, the topic of the standing orders that bear on it and what puts them to work.
ANSWERS: dict[str, tuple[str, Callable[[Doctrine, Any], o.Order | None]]] = {
    "reaction": ("react", _react),
    "pinning": ("pinned", _pinned),
    "reserve_movement": ("reserves", _send_reserves),
    "withdrawal": ("withdraw", _withdraw),
    "opposition": ("oppose", lambda doctrine, decision: doctrine.says("oppose", situations(decision)[0])),
    "approach": ("approach", lambda doctrine, decision: doctrine.approach(in_field(decision))),
    "force": ("force", _force),
    "intensity": ("intensity", _intensity),
    "direction": ("direct", _direct),
    "losses": ("lose", lambda doctrine, decision: doctrine.losses(in_round(decision), decision.line)),
    "retreat": ("retreat", _retreat),
    "pursuit": ("pursue", lambda doctrine, decision: doctrine.pursue(in_field(decision), decision.able)),
}
