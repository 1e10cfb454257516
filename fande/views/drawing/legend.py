"""The key to the symbols."""

import textwrap
from collections.abc import Iterator
from functools import lru_cache

from fande.model.sides import FEDERATION, KLINGON
from fande.views.drawing import art, ground, marks

_CELL, _LINE = 232, 34
Entry = tuple[str, str]


def _stacks() -> Iterator[Entry]:
    yield art.counter(FEDERATION, 9, 64), "Federation ships | factors"
    yield art.counter(KLINGON, 9, 64), "Klingon ships | factors"
    yield art.badge(3, art.ALARM, art.PAPER), "Cripples in the stack"
    yield art.badge("R", art.PAPER, art.INK), "Reserve in the stack"


def _ground() -> Iterator[Entry]:
    station = frozenset({"battle-station"})
    yield art.base(FEDERATION, frozenset({"starbase"})), "Starbase (ringed: capital)"
    yield art.base(FEDERATION, station), "Battle station (BATS)"
    yield art.base(FEDERATION, station, crippled=True), "Crippled base"
    yield art.wreck(FEDERATION), "Destroyed BATS"
    yield art.planet(KLINGON, False, 2), "Minor planet, its PDUs"
    yield art.planet(KLINGON, True, 4), "Major planet, its PDUs"
    yield art.planet(KLINGON, False, 0, devastated=True), "Devastated planet"
    yield art.at(-12, 0, art.base(KLINGON, frozenset())) + art.at(12, 0, art.crate(KLINGON)), "Mobile base; undeployed"
    yield art.dock(FEDERATION), "Repair dock (FRD)"
    yield f'<path d="M14 0 7 12H-7L-14 0-7-12H7z" fill="{art.NEUTRAL}" stroke="{art.GRID}"/>', "Neutral Zone"
    yield f'<path d="M-24 0h48" {ground.PROVINCE_STYLE}/>', "Province border"
    yield f'<path d="M-24 0h48" {ground.ZONE_STYLE}/>', "Zone open to both sides"


def _marks() -> Iterator[Entry]:
    for kind, words in {"move": "Move", "reaction": "Reaction or reserve", "retreat": "Retreat or retrograde"}.items():
        yield marks.line(FEDERATION, kind, [(-25, 0), (25, 0)]), words
    yield art.at(-12, 0, art.burst()) + art.at(14, 0, art.fighters(FEDERATION)), "Battle; reacting fighters"


@lru_cache(maxsize=16)
def key(width: int, heat_title: str = "", title: str = "", stacks: bool = True, marked: bool = True) -> tuple[str, int]:
    """The key laid out in a width, from the origin, and its height."""
    drawn, y = [], 24
    for line in textwrap.wrap(title, width // 12, max_lines=3):
        drawn.append(art.text(12, y + 5, line, 20, bold=True))
        y += _LINE
    if heat_title:
        for index, tint in enumerate(marks.HEAT):
            drawn.append(f'<path d="M{12 + 26 * index} {y - 10}h26v20h-26z" fill="{tint}" stroke="{art.HEAT_EDGE}"/>')
        drawn.append(art.text(152, y + 5, heat_title, 14.5))
        y += _LINE
    entries = [*(_stacks() if stacks else ()), *_ground(), *(_marks() if marked else ())]
    columns = max(1, width // _CELL)
    for index, (symbol, words) in enumerate(entries):
        row, column = divmod(index, columns)
        left, middle = column * (width // columns), y + row * _LINE
        drawn.append(art.at(left + 36, middle, f'<g text-anchor="middle">{symbol}</g>', 0.9))
        drawn.append(art.text(left + 68, middle + 5, words, 14))
    return f'<g class="legend" text-anchor="start">{"".join(drawn)}</g>', middle + 24
