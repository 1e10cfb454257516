"""The key to the symbols."""

from collections.abc import Iterator
from functools import lru_cache

from markupsafe import escape

from fande.model.sides import FEDERATION, KLINGON
from fande.views.drawing import art, ground, marks

_CELL, _LINE = 232, 36


def _entries() -> Iterator[tuple[str, str]]:
    station = frozenset({"battle-station"})
    yield art.counter(FEDERATION, 9, 64), "Federation ships, factors"
    yield art.counter(KLINGON, 9, 64), "Klingon ships, factors"
    yield art.badge(3, art.ALARM, art.PAPER), "Cripples in the stack"
    yield art.badge("R", art.PAPER, art.INK), "Reserve in the stack"
    yield art.base(FEDERATION, frozenset({"starbase"})), "Starbase"
    yield art.base(FEDERATION, station), "Battle station (BATS)"
    yield art.base(FEDERATION, station, crippled=True), "Crippled base"
    yield art.wreck(FEDERATION), "Destroyed BATS"
    yield art.planet(KLINGON, False, 2), "Minor planet, its PDUs"
    yield art.planet(KLINGON, True, 4), "Major planet, its PDUs"
    yield art.planet(KLINGON, False, 0, devastated=True), "Devastated planet"
    yield art.at(-12, 0, art.base(KLINGON, frozenset())) + art.at(12, 0, art.crate(KLINGON)), "Mobile base; undeployed"
    yield art.dock(FEDERATION), "Repair dock (FRD)"
    yield art.fighters(FEDERATION), "Fighters that reacted"
    yield f'<path d="M-24 0h48" {ground.PROVINCE_STYLE}/>', "Province border"
    yield f'<path d="M-24 0h48" {ground.ZONE_STYLE}/>', "Zone open to both sides"
    for kind, words in {"move": "Move", "reaction": "Reaction or reserve", "retreat": "Retreat or retrograde"}.items():
        yield marks.line(FEDERATION, kind, [(-25, 0), (25, 0)]), words
    yield art.burst(), "Battle"


@lru_cache(maxsize=16)
def key(width: int, heat_title: str = "") -> tuple[str, int]:
    """The key laid out in a width, from the origin, and its height."""
    columns, drawn, top = max(1, width // _CELL), [], 24
    if heat_title:
        for index, tint in enumerate(marks.HEAT):
            drawn.append(f'<path d="M{12 + 26 * index} 14h26v20h-26z" fill="{tint}" stroke="{art.HEAT_EDGE}"/>')
        drawn.append(_caption(152, top, heat_title))
        top += _LINE
    entries = list(_entries())
    for index, (symbol, words) in enumerate(entries):
        row, column = divmod(index, columns)
        x, y = column * (width // columns), top + row * _LINE
        drawn += [art.at(x + 36, y, symbol, 0.9), _caption(x + 68, y, words)]
    return f'<g class="legend">{"".join(drawn)}</g>', top + (len(entries) - 1) // columns * _LINE + 24


def _caption(x: int, y: int, words: str) -> str:
    return f'<text x="{x}" y="{y + 5}" font-size="14.5" text-anchor="start" fill="{art.INK}">{escape(words)}</text>'
