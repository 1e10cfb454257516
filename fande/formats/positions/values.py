"""What may stand after the colon of a position's line."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from fande.model.errors import Malformed
from fande.model.hexes import Hex, label, read_hexes
from fande.model.ruleset import Rules
from fande.model.shiplists import read_ships, write_ships
from fande.model.sides import Side
from fande.model.stacks import Stack, plain, stack
from fande.rules.economy import amount


class ValueFormat(NamedTuple):
    read: Callable[[Rules, Side, str], Any]
    write: Callable[[Any], str]


def _items(text: str) -> list[str]:
    items = [item.strip() for item in re.split(r"[,;]| and ", text.casefold().rstrip("."))]
    return [] if items in (["none"], ["-"]) else [item for item in items if item]


def _ships(rules: Rules, side: Side, text: str) -> Stack:
    return stack(read_ships(rules.rosters[side], text))


def _hexes(rules: Rules, _: Side, text: str) -> tuple[Hex, ...]:
    return tuple(rules.board.hex(label(hex)) for item in _items(text) for hex in read_hexes(item))


def _paths(rules: Rules, side: Side, text: str) -> tuple[tuple[Hex, ...], ...]:
    return tuple(_hexes(rules, side, item.replace("->", " ")) for item in _items(text))


def _number(rules: Rules, side: Side, text: str) -> Decimal:
    if not re.fullmatch(r"[-+−]?[0-9]{1,4}(\.[0-9]{1,6})?", text):
        raise Malformed(f"{text[:40]!r} should be a number", "write it like 12 or 7.5")
    return Decimal(text.replace("−", "-"))


def _count(rules: Rules, side: Side, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", text):
        raise Malformed(f"{text[:40]!r} should be a whole number", "write 0 or more")
    return int(text)


def _points(rules: Rules, side: Side, text: str) -> tuple[tuple[Hex, int], ...]:
    pairs = [item.partition(" at ") for item in _items(text)]
    if not all(at for _, at, _ in pairs):
        raise Malformed("each entry needs its points and its hex", "write it like '4 at 1509, 8 at 1716'")
    return tuple((rules.board.hex(hex), _count(rules, side, points)) for points, _, hex in pairs)


def _listing(write: Callable[[Any], str]) -> Callable[[Any], str]:
    return lambda items: ", ".join(map(write, items)) or "none"


SHIP_LIST = ValueFormat(_ships, lambda ships: write_ships(stack(plain(ships))))
HEXES = ValueFormat(_hexes, _listing(label))
PATHS = ValueFormat(_paths, _listing(lambda path: " -> ".join(map(label, path))))
POINTS = ValueFormat(_points, _listing(lambda spent: f"{spent[1]} at {label(spent[0])}"))
NUMBER = ValueFormat(_number, lambda number: amount(Decimal(number) + 0))
COUNT = ValueFormat(_count, str)
WORD = ValueFormat(lambda rules, side, text: text, lambda word: str(word).capitalize())
WORDS = ValueFormat(lambda rules, side, text: tuple(_items(text)), _listing(str))
