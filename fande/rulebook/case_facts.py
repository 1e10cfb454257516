"""The facts that a rule case sets in a position or expects of one, such as `Klingon at 1910: 3xD7`."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from fande.model.errors import Malformed, nearest
from fande.model.hexes import Hex, label, read_hexes
from fande.model.position import Position
from fande.model.shiplists import read_ships, write_ships
from fande.model.sides import FEDERATION, Side
from fande.model.stacks import Stack, plain, ships_in, stack
from fande.rules import supply, victory
from fande.rules.economy import amount
from fande.rules.movement import reserves
from fande.rules.movement.paths import check_zone
from fande.rules.orders import Reserve


class Subject(NamedTuple):
    """The position, side and hex that a fact is about."""

    position: Position
    side: Side
    hex: Hex

    def enter(self, **changes: object) -> None:
        self.position.enter(self.side, **changes)


def _ships(of: Subject, text: str) -> Stack:
    return stack(read_ships(of.position.rules.rosters[of.side], text))


def _hexes(of: Subject, text: str) -> tuple[Hex, ...]:
    return () if text.casefold() == "none" else tuple(map(of.position.rules.board.hex, read_hexes(text)))


def _number(_: Subject, text: str) -> Decimal:
    if not re.fullmatch(r"[-+−]?[0-9]{1,4}(\.[0-9]{1,3})?", text):
        raise Malformed(f"{text[:40]!r} should be a number")
    return Decimal(text.replace("−", "-"))


class ValueFormat(NamedTuple):
    """How a value is read, and how it is written so that equal values look the same."""

    read: Callable[[Subject, str], Any]
    write: Callable[[Any], str]


_SHIPS = ValueFormat(_ships, lambda ships: write_ships(stack(plain(ships))))
_HEXES = ValueFormat(_hexes, lambda hexes: ", ".join(map(label, sorted(hexes))) or "none")
_NUMBER = ValueFormat(_number, lambda number: amount(Decimal(number) + 0))
_WORD = ValueFormat(lambda _, text: text, lambda word: str(word).capitalize())


def _put_ships(of: Subject, ships: Stack) -> None:
    if not all(ship.ships for ship in ships):
        raise Malformed("this line is for ships", f"write '{of.side} bases at {label(of.hex)}:' for the rest")
    check_zone(of.position, of.side, of.hex)
    of.position.put_ships(of.side, of.hex, ships)


def _put_bases(of: Subject, bases: Stack) -> None:
    if any(base.ships or "pod" in base.traits for base in bases):
        raise Malformed("this line is for bases, PDUs and FRDs")
    of.position.put_bases(of.side, of.hex, bases)
    if any(base.crippled and base.is_bats for base in bases):
        of.position.scarred_bats += ((of.side, of.hex),)


def _put_pods(of: Subject, pods: Stack) -> None:
    if any("pod" not in pod.traits for pod in pods):
        raise Malformed("this line is for pods")
    of.enter(pods=tuple(pod.kind for pod in pods))


def _put_reserve(of: Subject, ships: Stack) -> None:
    of.position.add(of.side, of.hex, ships)
    reserves.name(of.position, of.side, Reserve(of.hex, ships))


def _put_lost_bats(of: Subject, hexes: tuple[Hex, ...]) -> None:
    for hex in hexes:
        of.position.put_bases(of.side, hex, ())
        of.position.destroyed_bats += ((of.side, hex),)


def _put_devastated(of: Subject, hexes: tuple[Hex, ...]) -> None:
    for hex in hexes:
        owner = of.position.rules.board.owner[hex]
        if owner is None or hex not in of.position.rules.board.planets:
            raise Malformed(f"there is no planet in {label(hex)}")
        of.position.put_bases(owner, hex, ())
    of.position.devastated = hexes


def _reserve(of: Subject) -> list[Any]:
    return [ship for hex, ships in reserves.reserves(of.position, of.side) if hex == of.hex for ship in ships]


def _winner(of: Subject) -> str:
    winner = victory.result(of.position).winner
    return "none" if winner is None else str(winner)


def _tally(of: Subject) -> victory.Tally:
    return victory.result(of.position).tallies[of.side]


class Fact(NamedTuple):
    format: ValueFormat
    get: Callable[[Subject], Any]
    put: Callable[[Subject, Any], None] | None = None  #: None for what only follows from the position


FACTS = {
    "SIDE at HEX": Fact(_SHIPS, lambda of: of.position.ships[of.side].get(of.hex, ()), _put_ships),
    "SIDE bases at HEX": Fact(_SHIPS, lambda of: of.position.bases[of.side].get(of.hex, ()), _put_bases),
    "SIDE reserve at HEX": Fact(_SHIPS, _reserve, _put_reserve),
    "SIDE EP": Fact(_NUMBER, lambda of: of.position.ledgers[of.side].ep, lambda of, ep: of.enter(ep=ep)),
    "SIDE command points": Fact(
        _NUMBER,
        lambda of: of.position.ledgers[of.side].command_points,
        lambda of, points: of.enter(command_points=max(0, int(points))),
    ),
    "SIDE spare pods": Fact(
        _SHIPS, lambda of: map(of.position.rules.rosters[of.side].new, of.position.ledgers[of.side].pods), _put_pods
    ),
    "SIDE undeployed bases": Fact(
        _HEXES, lambda of: of.position.ledgers[of.side].crates, lambda of, hexes: of.enter(crates=hexes)
    ),
    "SIDE lost BATS": Fact(
        _HEXES, lambda of: [hex for owner, hex in of.position.destroyed_bats if owner is of.side], _put_lost_bats
    ),
    "devastated": Fact(_HEXES, lambda of: of.position.devastated, _put_devastated),
    "SIDE fighters at HEX": Fact(_NUMBER, lambda of: of.position.visitors(of.side, of.hex)),
    "SIDE supply at HEX": Fact(_WORD, lambda of: "yes" if supply.in_supply(*of) else "no"),
    "SIDE ships": Fact(_NUMBER, lambda of: ships_in(victory.surviving(of.position, of.side))),
    "SIDE factors": Fact(_NUMBER, lambda of: _tally(of).combat_factors),
    "SIDE points": Fact(_NUMBER, lambda of: _tally(of).objective_points),
    "SIDE score": Fact(_NUMBER, lambda of: _tally(of).score),
    "SIDE tournament score": Fact(_NUMBER, lambda of: victory.result(of.position).tournament_score(of.side)),
    "winner": Fact(_WORD, _winner),
}
_SPELLINGS = {name.casefold(): name for name in FACTS}
_PARTS = re.compile(r"(?:(fed\w*|klingons?) ?)?(.*?)(?:(?<=at )([0-9]+))?", re.I)


def _find(position: Position, name: str) -> tuple[Fact, Subject]:
    side, words, hex = _PARTS.fullmatch(name).groups()  # type: ignore[union-attr]  # it matches any line
    general = f"{'SIDE ' if side else ''}{words}{'HEX' if hex else ''}"
    if general.casefold() not in _SPELLINGS:
        raise Malformed(f"a case has no line called {name[:40]!r}", nearest(general, FACTS))
    subject = Subject(position, Side.named(side) if side else FEDERATION, position.rules.board.hex(hex) if hex else 0)
    return FACTS[_SPELLINGS[general.casefold()]], subject


def state(position: Position, name: str, text: str) -> None:
    """Make a fact true of a position."""
    fact, subject = _find(position, name)
    if fact.put is None:
        raise Malformed(f"'{name}' follows from the position and cannot be set", "write 'expect' before it")
    fact.put(subject, fact.format.read(subject, text))


def compare(position: Position, name: str, text: str) -> tuple[str, str]:
    """The value that a case expects and the value in the position, written so that they can be compared."""
    fact, subject = _find(position, name)
    return fact.format.write(fact.format.read(subject, text)), fact.format.write(fact.get(subject))
