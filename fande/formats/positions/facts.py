"""The kinds of line that a position has, each with how it is read from a position and how it is laid out."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from attrs import evolve

from fande.formats.positions import notes as n
from fande.formats.positions import values as v
from fande.formats.positions.layout import PositionLayout
from fande.formats.positions.start import Start
from fande.model.errors import Malformed, nearest
from fande.model.hexes import Hex, label
from fande.model.position import Position, Sortie
from fande.model.ruleset import Rules
from fande.model.sides import FEDERATION, Side, pair
from fande.model.stacks import Stack, ships_in
from fande.rules import possible, supply, victory
from fande.rules.movement import reserves


class Subject(NamedTuple):
    """What stands before a line's colon. `kind` is its key in `FACTS`."""

    kind: str
    side: Side = FEDERATION
    hex: Hex = 0
    notes: tuple[str, ...] = ()
    number: int | None = None  #: of a reserve
    source: Hex = 0

    def __str__(self) -> str:
        name = self.kind.replace("SIDE", str(self.side)).replace("HEX", label(self.hex), 1)
        name = name.replace("HEX", label(self.source))
        name = name.replace("reserve", f"reserve {self.number}") if self.number else name
        return f"{name} ({', '.join(self.notes)})" if self.notes else name


class Fact(NamedTuple):
    format: v.ValueFormat
    get: Callable[[Start, Subject], Any]
    put: Callable[[PositionLayout, Subject, Any], None] | None = None  #: None for what only follows from the position
    notes: Collection[str] | None = ()  #: those that the line takes, or None if its brackets hold a name
    during: str = ""  #: the only phase in which it means anything, once that is under way


def _in_ledger(format: v.ValueFormat, name: str, check: Callable[[Rules, Side, Any], None] | None = None) -> Fact:
    def put(layout: PositionLayout, of: Subject, value: Any) -> None:
        if check and layout.strict:
            check(layout.position.rules, of.side, value)
        layout.position.enter(of.side, **{name: value})

    return Fact(format, lambda start, of: getattr(start.position.ledgers[of.side], name), put)


def _change_so_far(layout: PositionLayout, **changes: Any) -> None:
    layout.position.so_far = layout.position.so_far._replace(**changes)


def _so_far(format: v.ValueFormat, name: str, during: str) -> Fact:
    return Fact(
        format,
        lambda start, of: getattr(start.position.so_far, name),
        lambda layout, of, value: _change_so_far(layout, **{name: value}),
        during=during,
    )


def _change_start(layout: PositionLayout, **changes: Any) -> None:
    layout.start = evolve(layout.start, **changes)


def _put_next_battle(layout: PositionLayout, of: Subject, hexes: tuple[Hex, ...]) -> None:
    if hexes[1:]:
        raise Malformed("only one battle is next", "name one hex")
    _change_start(layout, battle=hexes[0] if hexes else None)


def _put_retreat(layout: PositionLayout, of: Subject, hexes: tuple[Hex, ...]) -> None:
    left = {(of.side, of.hex): layout.position.rules.board.area(hexes)}
    _change_so_far(layout, retreated_from={**layout.position.so_far.retreated_from, **left})


def _reserve(start: Start, of: Subject) -> Stack:
    return tuple(ship for hex, ships in reserves.reserves(start.position, of.side) if hex == of.hex for ship in ships)


def _repaired_bats(position: Position, side: Side) -> list[Hex]:
    scarred = [hex for owner, hex in position.scarred_bats if owner is side]
    return [hex for hex in scarred if not any(base.is_bats and base.crippled for base in position.units(side, hex))]


def _tally(start: Start, of: Subject) -> victory.Tally:
    return start.result().tallies[of.side]


def _winner(start: Start, of: Subject) -> str:
    winner = start.result().winner
    return "none" if winner is None else str(winner)


SHIPS_AT, RESERVE_AT, BASES_AT = "SIDE at HEX", "SIDE reserve at HEX", "SIDE bases at HEX"
LOST_BATS, DEVASTATED, SPARE_PODS = "SIDE lost BATS", "devastated", "SIDE spare pods"
SORTIE, RETREAT, UNPLACED = "SIDE fighters at HEX from HEX", "SIDE retreated to HEX from", "SIDE yet to set up"

#: The facts that a side has one of. A position's text gives those that differ from the printed map's.
OF_A_SIDE = {
    "SIDE EP": _in_ledger(v.NUMBER, "ep", possible.check_balance),
    "SIDE command points": _in_ledger(v.COUNT, "command_points"),
    "SIDE major conversions left": _in_ledger(v.COUNT, "major_conversions"),
    "SIDE PDUs on order": _in_ledger(v.HEXES, "pdus_ordered", possible.check_pdus_ordered),
    "SIDE undeployed bases": Fact(
        v.HEXES,
        lambda start, of: sorted(start.position.ledgers[of.side].crates),
        lambda layout, of, hexes: layout.put_crates(of.side, hexes),
    ),
    "SIDE repaired BATS": Fact(
        v.HEXES,
        lambda start, of: _repaired_bats(start.position, of.side),
        lambda layout, of, hexes: layout.mend_bats(of.side, hexes),
    ),
}
#: How far the game and its phase have got.
PROGRESS = {
    "repair points used": _so_far(v.POINTS, "repairs", "repair"),
    "conversions made": _so_far(v.HEXES, "conversions", "production"),
    "frigates launched": _so_far(v.HEXES, "launches", "production"),
    "limited ships made": _so_far(v.WORDS, "limited_ships", "production"),
    "reactions made": _so_far(v.PATHS, "reactions", "movement"),
    "fighter reactions made": _so_far(v.PATHS, "scrambles", "movement"),
    "battles fought": _so_far(v.HEXES, "battles", "combat"),
    "stalemates": Fact(
        v.HEXES,
        lambda start, of: start.position.rules.board.hexes(start.position.so_far.stalemates),
        lambda layout, of, hexes: _change_so_far(layout, stalemates=layout.position.rules.board.area(hexes)),
        during="combat",
    ),
    "next battle": Fact(
        v.HEXES, lambda start, of: [start.battle] if start.battle else [], _put_next_battle, during="combat"
    ),
    "sides done": Fact(
        v.COUNT,
        lambda start, of: int(start.mover_done),
        lambda layout, of, count: _change_start(layout, mover_done=bool(count)),
        during="retrograde",
    ),
    "field repair points used": _so_far(v.POINTS, "field_repairs", "field repair"),
    "strategic moves made": _so_far(v.COUNT, "strategic_moves", "strategic movement"),
    "SIDE answers in this phase": Fact(
        v.COUNT,
        lambda start, of: start.answered[of.side],
        lambda layout, of, count: _change_start(
            layout, answered=pair(of.side, count, layout.start.answered[of.side.enemy])
        ),
    ),
    "answers so far": Fact(
        v.COUNT, lambda start, of: start.answers, lambda layout, of, count: _change_start(layout, answers=count)
    ),
}
FACTS: Mapping[str, Fact] = {
    SHIPS_AT: Fact(
        v.SHIP_LIST,
        lambda start, of: start.position.ships[of.side].get(of.hex, ()),
        lambda layout, of, ships: layout.add_ships(of.side, of.hex, ships, of.notes),
        n.ON_SHIPS,
    ),
    RESERVE_AT: Fact(
        v.SHIP_LIST,
        _reserve,
        lambda layout, of, ships: layout.add_reserve(of.side, of.hex, ships, of.notes, of.number),
        (*n.ON_SHIPS, n.BROKEN_UP),
    ),
    BASES_AT: Fact(
        v.SHIP_LIST,
        lambda start, of: start.position.bases[of.side].get(of.hex, ()),
        lambda layout, of, bases: layout.add_bases(of.side, of.hex, bases, of.notes),
        (*n.STATUSES, n.BUILT),
    ),
    LOST_BATS: Fact(
        v.HEXES,
        lambda start, of: [hex for owner, hex in start.position.destroyed_bats if owner is of.side],
        lambda layout, of, hexes: layout.lose_bats(of.side, hexes, of.notes),
        (n.BUILT,),
    ),
    DEVASTATED: Fact(
        v.HEXES, lambda start, of: start.position.devastated, lambda layout, of, hexes: layout.devastate(hexes)
    ),
    SPARE_PODS: Fact(
        v.SHIP_LIST,
        lambda start, of: map(start.position.rules.rosters[of.side].new, start.position.ledgers[of.side].pods),
        lambda layout, of, pods: layout.put_pods(of.side, pods),
    ),
    SORTIE: Fact(
        v.COUNT,
        lambda start, of: sum(
            s.fighters for s in start.position.sorties if (s.side, s.hex, s.home) == (of.side, of.hex, of.source)
        ),
        lambda layout, of, fighters: layout.add_sortie(Sortie(of.side, of.source, of.hex, fighters)),
    ),
    RETREAT: Fact(
        v.HEXES,
        lambda start, of: start.position.rules.board.hexes(
            start.position.so_far.retreated_from.get((of.side, of.hex), 0)
        ),
        _put_retreat,
        during="combat",
    ),
    UNPLACED: Fact(
        v.SHIP_LIST,
        lambda start, of: [ship for _, ships in start.position.ledgers[of.side].unplaced for ship in ships],
        lambda layout, of, ships: layout.leave_unplaced(of.side, ", ".join(of.notes), ships),
        None,
    ),
    **OF_A_SIDE,
    **PROGRESS,
    "SIDE fighters at HEX": Fact(v.NUMBER, lambda start, of: start.position.visitors(of.side, of.hex)),
    "SIDE supply at HEX": Fact(
        v.WORD, lambda start, of: "yes" if supply.in_supply(start.position, of.side, of.hex) else "no"
    ),
    "SIDE ships": Fact(v.NUMBER, lambda start, of: ships_in(victory.surviving(start.position, of.side))),
    "SIDE factors": Fact(v.NUMBER, lambda start, of: _tally(start, of).combat_factors),
    "SIDE points": Fact(v.NUMBER, lambda start, of: _tally(start, of).objective_points),
    "SIDE score": Fact(v.NUMBER, lambda start, of: _tally(start, of).score),
    "SIDE tournament score": Fact(v.NUMBER, lambda start, of: start.result().tournament_score(of.side)),
    "winner": Fact(v.WORD, _winner),
}
_SPELLINGS = {name.casefold(): name for name in FACTS} | {
    "side hex": SHIPS_AT,
    "side ships at hex": SHIPS_AT,
    "side base at hex": BASES_AT,
    "side reserves at hex": RESERVE_AT,
    "side destroyed bats": LOST_BATS,
    "side cp": "SIDE command points",
}
_SIDE = re.compile(r"(fed|feds|federation|klingons?)\b", re.I)
_HEX = re.compile(r"\b[0-9]{2,}\b")
_NUMBERED = re.compile(r"(?<=reserve) ([1-9])\b", re.I)


def read_subject(rules: Rules, text: str) -> Subject:
    name, _, brackets = text.partition("(")
    name = re.sub(r"(?i)\bin(?= [0-9])", "at", name.strip())
    side, number, hexes = _SIDE.match(name), _NUMBERED.search(name), _HEX.findall(name)
    general = _HEX.sub("HEX", _NUMBERED.sub("", f"SIDE{name[side.end() :]}" if side else name))
    if general.casefold() not in _SPELLINGS:
        fix = nearest(general, FACTS, sure=True) or nearest(general, FACTS)
        raise Malformed(f"a position has no line called {name[:40]!r}", fix or "write it like 'Klingon at 1811: 3xD7'")
    kind = _SPELLINGS[general.casefold()]
    notes = tuple(note for part in brackets.strip().removesuffix(")").split(",") if (note := part.strip()))
    if (allowed := FACTS[kind].notes) is not None:
        notes = tuple(map(str.casefold, notes))
        n.check_notes(notes, allowed)
    try:
        hex, source, *_ = *map(rules.board.hex, hexes), 0, 0
    except Malformed as error:
        raise Malformed(error.reason, "write the four digits that are printed in the hex") from None
    return Subject(kind, Side.named(side[0]) if side else FEDERATION, hex, notes, number and int(number[1]), source)


def compare(position: Position, name: str, text: str) -> tuple[str, str]:
    """The value that a line gives and the value in a position, written so that equal ones look the same."""
    of = read_subject(position.rules, name)
    if of.notes or of.number:
        raise Malformed("what is expected takes no notes and no number", "leave them out")
    fact = FACTS[of.kind]
    expected, found = fact.format.read(position.rules, of.side, text), fact.get(Start(position), of)
    if fact.format is v.HEXES:
        expected, found = sorted(expected), sorted(found)
    return fact.format.write(expected), fact.format.write(found)
