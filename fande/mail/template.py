"""Writes an orders file for a player to fill in with what he owes next. It is valid as it stands."""

from collections.abc import Iterator

from fande.formats.positions.start import Start
from fande.formats.positions.writing import write_position
from fande.game.opening import SetUp
from fande.mail.protocol import Protocol
from fande.mail.resolution import bound_plan
from fande.mail.writing import standing_lines
from fande.model.errors import Refused
from fande.model.hexes import label
from fande.model.position import Position
from fande.model.shiplists import write_ships
from fande.model.sides import Side
from fande.rules import setup
from fande.rules.economy import amount

_STANDING = (
    "react with enough when base",
    "withdraw cripples",
    "intensity 4 when odds >= 1.5",
    "direct base, cripples",
    "lose fighters, frigates",
    "retreat when crippled >= 4",
    "ask me about retreat when base crippled",
)


def template(protocol: Protocol, seat: int) -> str:
    side, position = protocol.side_of(seat), protocol.game.position
    if side is None:
        raise Refused("the sides are not settled, so there are no orders to write yet")
    if protocol.over:
        raise Refused("the game is over, so there are no orders to write")
    default, standing = "captain", []
    if (envelope := protocol.envelopes.get(seat)) and envelope.orders:
        last = bound_plan(position.rules, side, envelope)
        default, standing = last.default, list(standing_lines(s for s in last.standing if s.turn is None))
    lines = [f"side: {side}", f"default: {default}    # decides whatever this file leaves open", ""]
    if position.phase == "opening" or position.ledgers[side].unplaced:
        lines += _set_up(position, side)
    else:
        lines += standing or ["standing orders", *(f"  # {example}" for example in _STANDING)]
        lines += ["", *_turn(position, side)]
    if position.ships[side] or position.ships[side.enemy]:
        text = write_position(Start(position, under_way=True).trimmed(), house_rules=False)
        lines += ["", *(f"# {line}".rstrip() for line in text.splitlines())]
    return "\n".join([*lines, ""])


def _set_up(position: Position, side: Side) -> Iterator[str]:
    rules, decision = position.rules, SetUp(position, side)
    yield "setup"
    for name, ships in decision.unplaced().items():
        yield f"  # {name} has {write_ships(ships)}"
        yield f"  #   and may set up in {' '.join(map(label, decision.zone(name)))}"
        yield f"  # {name} at {label(setup.default_hex(rules, side, rules.empires[side].fleets[name]))}: rest"
    yield "  # reserve HEX: SHIPS"


def _turn(position: Position, side: Side) -> Iterator[str]:
    turn = max(1, position.turn)
    if position.mover is side or not position.turn:
        ledger = position.ledgers[side]
        yield f"turn {turn}    # {amount(ledger.ep)} EP, {ledger.command_points} command points"
        forms = "repair HEX: SHIPS", "overbuild SHIPS", "move HEX -> HEX: SHIPS", "battle HEX: intensity 4, direct base"
        yield from (f"  # {form}" for form in (*forms, "retrograde HEX -> HEX: all", "reserve HEX: SHIPS", "hold all"))
    else:
        yield f"enemy turn {turn}"
        forms = "react HEX -> HEX: SHIPS", "send reserves to HEX, HEX", "battle HEX: decline approach, stay", "hold HEX"
        yield from (f"  # {form}" for form in forms)
