"""The editor's entry line, which takes a hex and what is in it, as in `1811 D7C 3D7 2D6*`."""

import re
from contextlib import suppress

from fande.formats.positions import facts
from fande.formats.positions.clock import read_clock
from fande.model.errors import Ambiguous, Malformed, Refused
from fande.model.hexes import Hex, label
from fande.model.ruleset import Rules
from fande.model.shiplists import read_ships
from fande.model.sides import SIDES, Side
from fande.model.stacks import stack
from fande.model.words import tidy
from fande.web.editor.lines import PositionLines

_ENTRY = re.compile(r"([0-9]{3,4})\b:? ?(?:(fed|feds|federation|klingons?)\b ?)?(reserve\b)?:? ?(.*)", re.I)


def enter(lines: PositionLines, text: str) -> Hex | None:
    """Take one entry, or any line of a position, and return the hex that it is about."""
    rules, match = lines.rules, _ENTRY.fullmatch(tidy(text))
    if not match:
        return _whole_line(lines, tidy(text))
    hex, what = rules.board.hex(match[1]), match[4]
    named = Side.named(match[2]) if match[2] else None
    kind = facts.RESERVE_AT if match[3] else facts.SHIPS_AT
    if what.casefold() in ("lost", "destroyed"):
        lines.lose_bats(_owner(rules, hex, named), hex)
    elif what.casefold() == "devastated":
        lines.devastate(_owner(rules, hex, named), hex, True)
    elif what.casefold() == "none":
        for side in SIDES if named is None else [named]:
            for cleared in {kind, facts.RESERVE_AT}:
                lines.set_ships(side, hex, (), cleared)
    elif what:
        side = _whose(rules, hex, what) if named is None else named
        counters = stack(read_ships(rules.rosters[side], what))
        if ships := tuple(counter for counter in counters if counter.ships):
            lines.set_ships(side, hex, ships, kind)
        if bases := tuple(counter for counter in counters if not counter.ships):
            lines.replace_bases(side, hex, bases)
    return hex


def _whole_line(lines: PositionLines, text: str) -> Hex | None:
    name, colon, value = (part.strip() for part in text.partition(":"))
    if not colon:
        raise Malformed("begin with a hex", "write it like '1811 D7C 3D7 2D6*', '2008 lost' or 'Klingon EP: 12'")
    if name.casefold() == "start":
        lines.set_clock(read_clock(lines.rules, value))
        return None
    of = facts.read_subject(lines.rules, name)
    lines.put(of, value)
    return of.hex or None


def _owner(rules: Rules, hex: Hex, named: Side | None) -> Side:
    owner = rules.board.owner[hex] if named is None else named
    if owner is None:
        raise Ambiguous(
            f"whose is it in {label(hex)}?", f"write '{label(hex)} Federation' or '{label(hex)} Klingon' first"
        )
    return owner


def _whose(rules: Rules, hex: Hex, text: str) -> Side:
    """The side that has more of the classes named. A base alone belongs to whoever owns the hex."""
    known = [0, 0]
    for side in SIDES:
        for word in re.split(r"[\s,;]+", text)[:100]:
            with suppress(Refused):
                known[side] += any(unit.ships for unit in read_ships(rules.rosters[side], word))
    if known[0] != known[1]:
        return SIDES[known[1] > known[0]]
    if known[0]:
        raise Ambiguous(
            "both sides have such ships", f"write '{label(hex)} Federation' or '{label(hex)} Klingon' first"
        )
    return _owner(rules, hex, None)
