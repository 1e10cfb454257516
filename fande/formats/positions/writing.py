"""Writing a position as the lines that a player would type. Whatever is as the reader assumes is left out."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter

from fande.formats.positions import facts
from fande.formats.positions import notes as n
from fande.formats.positions.clock import clock_of, table_at
from fande.formats.positions.facts import FACTS, Fact, Subject
from fande.formats.positions.layout import PositionLayout, unmounted_pods, yet_to_set_up
from fande.formats.positions.start import Start
from fande.model import status
from fande.model.errors import Illegal
from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.shiplists import write_ships
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, plain
from fande.rules import possible, supply
from fande.rules.movement import reserves
from fande.rules.setup import empty_table


def write_position(start: Start, house_rules: bool = True) -> str:
    """Write a position as text that reads back the same, and that names its house rules unless told not to.

    >>> print(fande.write_position(fande.read_position("start: turn 2, fed, movement\\nfed at 2010: ca ca dn")))
    start: turn 2, Federation, movement, Federation first
    <BLANKLINE>
    Federation at 2010: DN, 2xCA
    <BLANKLINE>
    """
    rules, clock = start.position.rules, clock_of(start)
    blocks = [[*(house_rule_lines(rules) if house_rules else ()), f"start: {clock}"]]
    if clock.phase != "opening":
        blocks += [list(_side_lines(start, side)) for side in SIDES]
        blank = Start(table_at(rules, clock))
        blocks.append([*_changed(start, blank, {facts.DEVASTATED: FACTS[facts.DEVASTATED]})])
        blocks.append([*_retreats(start), *_changed(start, blank, facts.PROGRESS)])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def house_rule_lines(rules: Rules) -> list[str]:
    return [f"rules: {line.strip()}" for line in rules.overrides.splitlines() if line.strip()]


def _side_lines(start: Start, side: Side) -> Iterator[str]:
    """All that one side has."""
    position = start.position
    printed = PositionLayout(Start(table_at(position.rules, clock_of(start))), strict=False)
    yield from _changed(start, printed.start, facts.OF_A_SIDE, (side,))
    spare = Subject(facts.SPARE_PODS, side)
    if _value(start, spare) != write_ships(unmounted_pods(position, side)):
        yield _line(start, spare)
    yield from _ships(position, side)
    lost = [hex for owner, hex in position.destroyed_bats if owner is side]
    printed.lose_bats(side, tuple(dict.fromkeys(lost)), ())
    printed.devastate(position.devastated)
    yield from _bases(position, printed.position, side, lost)
    for sortie in position.sorties:
        if sortie.side is side:
            yield f"{Subject(facts.SORTIE, side, sortie.hex, source=sortie.home)}: {sortie.fighters}"
    yield from _lost(position, side, lost)
    unplaced = position.ledgers[side].unplaced
    if not (yet_to_set_up(position, side) and unplaced == empty_table(position.rules).ledgers[side].unplaced):
        yield from (f"{Subject(facts.UNPLACED, side, notes=(name,))}: {write_ships(ships)}" for name, ships in unplaced)


def _value(start: Start, of: Subject) -> str:
    return FACTS[of.kind].format.write(FACTS[of.kind].get(start, of))


def _line(start: Start, of: Subject) -> str:
    return f"{of}: {_value(start, of)}"


def _changed(start: Start, blank: Start, kinds: Mapping[str, Fact], sides: tuple[Side, ...] = SIDES) -> Iterator[str]:
    for kind in kinds:
        for of in (Subject(kind, side) for side in (sides if "SIDE" in kind else sides[:1])):
            if _value(start, of) != _value(blank, of):
                yield _line(start, of)


def _by_status(counters: Stack) -> list[tuple[int, Stack]]:
    marks = sorted({counter.status for counter in counters})
    return [(bits, tuple(counter for counter in counters if counter.status == bits)) for bits in marks]


def _ships(position: Position, side: Side) -> Iterator[str]:
    supplied = supply.supplied(position, side)

    def notes(hex: Hex, bits: int) -> tuple[str, ...]:
        began_cut_off, is_cut_off = bool(bits & status.CUT_OFF), not position.rules.board.bit[hex] & supplied
        differs = began_cut_off != (is_cut_off and position.phase in possible.SUPPLY_PHASES)
        return (*n.write_status(bits), *([n.CUT_OFF if began_cut_off else n.SUPPLIED] if differs else []))

    for hex, ships in sorted(position.ships[side].items()):
        for bits, alike in _by_status(ships):
            if not bits & status.RESERVE:
                yield f"{Subject(facts.SHIPS_AT, side, hex, notes(hex, bits))}: {write_ships(alike)}"
    named = reserves.reserves(position, side)
    numbered = any(_by_status(ships)[1:] for _, ships in named)
    for number, (hex, ships) in enumerate(named, 1):
        so_far: Stack = ()
        # The flagship's line comes first, because the reader checks a reserve as each of its lines is added.
        for bits, alike in sorted(_by_status(ships), key=lambda part: -max(ship.command for ship in part[1])):
            so_far += alike
            remarks = notes(hex, bits) + (() if _can_be_led(position, side, so_far) else (n.BROKEN_UP,))
            of = Subject(facts.RESERVE_AT, side, hex, remarks, number if numbered else None)
            yield f"{of}: {write_ships(alike)}"


def _can_be_led(position: Position, side: Side, ships: Stack) -> bool:
    try:
        possible.check_reserve(position.rules, side, plain(ships), whole=True)
    except Illegal:
        return False
    return True


def _bases(position: Position, printed: Position, side: Side, lost: list[Hex]) -> Iterator[str]:
    """Crippled BATS come last and in the order that they were hit, which is the order of the score's objectives."""
    has, had = position.bases[side], printed.bases[side]
    hit = {hex: index for index, (owner, hex) in enumerate(position.scarred_bats) if owner is side}
    homes = {sortie.home for sortie in position.sorties if sortie.side is side}
    for hex in sorted({*has, *had, *homes}, key=lambda hex: (hit.get(hex, -1), hex)):
        if has.get(hex) != had.get(hex) or hex in homes:
            for bits, alike in _by_status(has.get(hex, ())) or [(0, ())]:
                rebuilt = [n.BUILT] if hex in lost and any(base.is_bats for base in alike) else []
                yield f"{Subject(facts.BASES_AT, side, hex, (*n.write_status(bits), *rebuilt))}: {write_ships(alike)}"


def _lost(position: Position, side: Side, lost: list[Hex]) -> Iterator[str]:
    """They keep the order in which they fell, so those that were built in play may come between two lines."""
    stations = position.rules.board.hexes(empty_table(position.rules).bats_area[side])
    falls = [(hex in stations and hex not in lost[:index], hex) for index, hex in enumerate(lost)]
    for printed, run in groupby(falls, key=itemgetter(0)):
        of = Subject(facts.LOST_BATS, side, notes=() if printed else (n.BUILT,))
        yield f"{of}: {FACTS[of.kind].format.write([hex for _, hex in run])}"


def _retreats(start: Start) -> Iterator[str]:
    for side, hex in sorted(start.position.so_far.retreated_from):
        yield _line(start, Subject(facts.RETREAT, side, hex))
