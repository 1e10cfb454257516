"""What each control of the editor does to the position. Each returns what is selected afterwards."""

from collections.abc import Callable

from fande.formats.positions.clock import read_clock
from fande.formats.positions.facts import Subject
from fande.model.errors import Refused
from fande.model.hexes import Hex
from fande.model.shiplists import read_ships
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, stack
from fande.model.units import Counter
from fande.web.editor import shorthand
from fande.web.editor.lines import PositionLines
from fande.web.editor.view import Selection
from fande.web.request import PageRequest

LEDGER = {"ep": "SIDE EP", "points": "SIDE command points", "conversions": "SIDE major conversions left"}


def _place(request: PageRequest, selection: Selection) -> tuple[Side, Hex]:
    if selection.hex is None:
        raise Refused("no hex is selected")
    return Side.named(request.text("side") or selection.side), selection.hex


def _listed(request: PageRequest, lines: PositionLines, side: Side) -> Stack:
    return stack(read_ships(lines.rules.rosters[side], request.text("list")))


def _entry(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
    hex = shorthand.enter(lines, request.text("entry"))
    return selection if hex is None else selection.at(hex)


def _click(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
    hex = lines.rules.board.hex(request.text("to"))
    if selection.moving:
        side, start = _place(request, selection)
        lines.move(side, start, hex, selection.picked(lines.rules, side))
    return selection.at(hex)


def _drag(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
    side = Side.named(request.text("side"))
    start, end = (lines.rules.board.hex(request.text(name)) for name in ("from", "to"))
    lines.move(side, start, end, selection.picked(lines.rules, side) if start == selection.hex else ())
    return selection.at(end)


def _game(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
    turn, mover, phase, first = map(request.text, ("turn", "mover", "phase", "first"))
    clock = read_clock(lines.rules, f"turn {turn}, {mover}, {phase}, {first} first")
    lines.set_clock(clock._replace(turn=0) if clock.phase == "setup" else clock)
    for side in SIDES:
        for name, kind in LEDGER.items():
            lines.put(Subject(kind, side), request.text(f"{side.key}-{name}") or "0")
    return selection


def _ships(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
    side, hex = _place(request, selection)
    lines.set_ships(side, hex, _listed(request, lines, side))
    return selection.at(hex)


def _bases(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
    side, hex = _place(request, selection)
    lines.set_bases(side, hex, _listed(request, lines, side))
    return selection


def _bats(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
    side, hex = _place(request, selection)
    roster = lines.rules.rosters[side]
    if request.text("state") == "lost":
        lines.lose_bats(side, hex)
    else:
        lines.replace_bases(
            side, hex, (roster.counter(roster.first("battle-station"), request.text("state") == "crippled"),)
        )
    return selection


def _planet(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
    lines.devastate(*_place(request, selection), request.text("state") == "devastated")
    return selection


def _one_ship(change: Callable[[Counter], Counter | None]) -> Callable[..., Selection]:
    def act(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
        side, hex = _place(request, selection)
        for index, _, ships in lines.stacks(side, hex):
            for ship in ships:
                if (str(index), ship.text) == (request.text("line"), request.text("ship")):
                    lines.change_ship(index, ship, change(ship))
                    return selection.at(hex)
        raise Refused("that ship is no longer there")

    return act


def _turned_over(ship: Counter) -> Counter:
    """A counter with a cripple in it is made whole, and any other is crippled, escorts and all."""
    crippled = not ship.cripples
    escorts = tuple(escort.but(crippled=crippled) for escort in ship.escorts)
    return ship.roster.counter(ship.kind, crippled, None, escorts, () if crippled else ship.pods)


def _mark(request: PageRequest, lines: PositionLines, selection: Selection) -> Selection:
    side, hex = _place(request, selection)
    lines.mark(side, hex, selection.picked(lines.rules, side), request.text("note"))
    return selection.at(hex)


CHANGES: dict[str, Callable[[PageRequest, PositionLines, Selection], Selection]] = {
    "select": lambda request, lines, selection: selection,
    "entry": _entry,
    "click": _click,
    "drag": _drag,
    "game": _game,
    "ships": _ships,
    "bases": _bases,
    "bats": _bats,
    "planet": _planet,
    "turn-over": _one_ship(_turned_over),
    "remove": _one_ship(lambda ship: None),
    "mark": _mark,
}
