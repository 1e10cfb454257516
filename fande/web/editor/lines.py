"""Changes to a position, made to its lines, so that the one reader decides what can be."""

from collections.abc import Callable, Iterable

from fande.formats.faults import FaultyFile
from fande.formats.positions import facts
from fande.formats.positions import notes as n
from fande.formats.positions.clock import Clock, clock_of
from fande.formats.positions.facts import BASES_AT, FACTS, RESERVE_AT, SHIPS_AT, Subject
from fande.formats.positions.reading import read_position
from fande.formats.positions.start import Start
from fande.formats.positions.writing import house_rule_lines, write_position
from fande.model import status
from fande.model.errors import Refused
from fande.model.hexes import Hex, label
from fande.model.shiplists import read_ships, write_ships
from fande.model.sides import Side
from fande.model.stacks import Stack, plain, stack, without
from fande.model.units import Counter
from fande.rules.setup import empty_table

Line = tuple[Subject, str]
_STACKS = (SHIPS_AT, RESERVE_AT)
_KINDS_OF_BASE = ("base", "planetary", "dock")
_LASTING_NOTES = (*(note for note, bits in n.STATUSES.items() if bits & status.TASKED), n.BROKEN_UP, n.BUILT)


class PositionLines:
    def __init__(self, start: Start) -> None:
        self.position, self.rules, self.clock = start.position, start.position.rules, clock_of(start)
        written = (line.partition(": ") for line in write_position(start, house_rules=False).splitlines()[1:] if line)
        self.lines: list[Line] = [(facts.read_subject(self.rules, name), value) for name, _, value in written]

    def read(self) -> Start:
        """The position as it has been changed. Raises `Refused` if it cannot be."""
        lines = [*house_rule_lines(self.rules), f"start: {self.clock}", *(f"{of}: {value}" for of, value in self.lines)]
        try:
            return read_position("\n".join(lines))
        except FaultyFile as error:
            raise Refused(error.faults[0].cause, error.faults[0].fix) from None

    def put(self, of: Subject, value: str) -> None:
        self._drop(lambda other: other == of)
        self.lines.append((of, value))

    def set_clock(self, clock: Clock) -> None:
        """How far a phase had got is forgotten, and in another player turn so is what the ships had done."""
        if clock == self.clock._replace(under_way=False):
            return
        same_turn, old = (clock.turn, clock.mover) == (self.clock.turn, self.clock.mover), self.lines
        self.clock, self.lines = clock, []
        for of, value in old:
            if of.kind in (*_STACKS, BASES_AT):
                notes = tuple(note for note in of.notes if same_turn or note in _LASTING_NOTES)
                self._add(of._replace(notes=notes), value)
            elif of.kind == facts.SORTIE:
                self.lines += [(of, value)] if same_turn and clock.phase in ("reserve movement", "combat") else []
            elif of.kind not in (*facts.PROGRESS, facts.RETREAT, facts.UNPLACED):
                self.lines.append((of, value))

    # Ships.

    def stacks(self, side: Side, hex: Hex) -> list[tuple[int, Subject, Stack]]:
        """Each line that gives ships of a side in a hex, with its index."""
        found = [(index, line) for index, line in enumerate(self.lines) if _is_at(line[0], _STACKS, side, hex)]
        return [(index, of, self._counters(side, value)) for index, (of, value) in found]

    def set_ships(self, side: Side, hex: Hex, ships: Stack, kind: str = SHIPS_AT) -> None:
        self._drop(lambda of: _is_at(of, (kind,), side, hex))
        self._add(Subject(kind, side, hex), write_ships(ships))

    def change_ship(self, index: int, old: Counter, new: Counter | None) -> None:
        of, value = self.lines[index]
        self.lines[index] = of, write_ships(without(self._counters(of.side, value), (old,)))
        if new:  # a cripple is in no reserve, and has no mission
            self._add(Subject(SHIPS_AT, of.side, of.hex) if new.cripples and _needs_whole(of) else of, new.text)

    def move(self, side: Side, start: Hex, end: Hex, picked: Stack = ()) -> None:
        """Move the ships that are picked, or else the whole stack with any reserve in it."""
        for of, ships, whole in self._taken(side, start, picked):
            stays_a_reserve = whole and not (picked and of.number)
            self._add(of._replace(hex=end) if stays_a_reserve else _outside_reserve(of, end), write_ships(ships))

    def mark(self, side: Side, hex: Hex, picked: Stack, note: str) -> None:
        """Make some ships a reserve, give them one note, or with neither make them ordinary."""
        ships = [ship for _, some, _ in self._taken(side, hex, picked) for ship in some]
        of = Subject(RESERVE_AT if note == "reserve" else SHIPS_AT, side, hex)
        self._add(of._replace(notes=(note,)) if note in n.ON_SHIPS else of, write_ships(ships))

    def _taken(self, side: Side, hex: Hex, picked: Stack) -> list[tuple[Subject, Stack, bool]]:
        """Take some ships out of a hex's lines, or all of them. Each part says whether it was a whole line."""
        wanted, parts = list(picked), []
        for index, of, ships in self.stacks(side, hex):
            taken = []
            for ship in ships:
                if not picked or ship in wanted:
                    taken.append(ship)
                    wanted = list(without(wanted, (ship,))) if picked else wanted
            self.lines[index] = of, write_ships(without(ships, taken))
            parts += [(of, tuple(taken), len(taken) == len(ships))] if taken else []
        if wanted or not parts:
            raise Refused(f"there are no such {side} ships in {label(hex)}")
        self.lines = [(of, value) for of, value in self.lines if of.kind not in _STACKS or value != "none"]
        return parts

    # Bases and planets.

    def set_bases(self, side: Side, hex: Hex, bases: Iterable[Counter]) -> None:
        bases = stack(bases)
        self._drop(lambda of: _is_at(of, (BASES_AT,), side, hex))
        self.lines.append((Subject(BASES_AT, side, hex), write_ships(bases)))
        if any(base.is_bats for base in bases):
            self._list(facts.LOST_BATS, side, hex, False)

    def replace_bases(self, side: Side, hex: Hex, bases: Stack) -> None:
        """Put in a base, PDUs or FRDs, in place of those of the same kind only."""
        kinds = [kind for kind in _KINDS_OF_BASE if any(kind in base.traits for base in bases)]
        self.set_bases(side, hex, (*self._bases_without(side, hex, kinds), *bases))

    def lose_bats(self, side: Side, hex: Hex) -> None:
        self.set_bases(side, hex, self._bases_without(side, hex, ["base"]))
        printed = any(base.is_bats for base in empty_table(self.rules).bases[side].get(hex, ()))
        built = not printed and any(base.is_bats for base in self.position.bases[side].get(hex, ()))
        self._list(facts.LOST_BATS, side, hex, True, (n.BUILT,) if built else ())

    def devastate(self, side: Side, hex: Hex, devastated: bool) -> None:
        """A planet that is put back has its printed PDUs again."""
        printed = [unit for unit in empty_table(self.rules).bases[side].get(hex, ()) if "planetary" in unit.traits]
        self._list(facts.DEVASTATED, Subject(facts.DEVASTATED).side, hex, devastated)
        self.set_bases(side, hex, (*self._bases_without(side, hex, ["planetary"]), *([] if devastated else printed)))

    def _bases_without(self, side: Side, hex: Hex, traits: list[str]) -> Stack:
        return plain(base for base in self.position.bases[side].get(hex, ()) if base.traits.isdisjoint(traits))

    def _list(self, kind: str, side: Side, hex: Hex, wanted: bool, notes: tuple[str, ...] = ()) -> None:
        """Put a hex into a line that lists hexes, or take it out."""
        listing = FACTS[kind].format
        for index, (of, value) in enumerate(self.lines):
            if (of.kind, of.side) == (kind, side):
                self.lines[index] = of, listing.write([h for h in listing.read(self.rules, side, value) if h != hex])
        if wanted:
            self._add(Subject(kind, side, notes=notes), label(hex))

    def _add(self, of: Subject, value: str) -> None:
        """Add to a line's list. A reserve without a number always has a line to itself."""
        for index, (other, had) in enumerate(self.lines):
            if other == of and (of.kind != RESERVE_AT or of.number):
                self.lines[index] = of, ", ".join(part for part in (had, value) if part != "none") or "none"
                return
        if value != "none" or of.kind == BASES_AT:
            self.lines.append((of, value))

    def _drop(self, unwanted: Callable[[Subject], bool]) -> None:
        self.lines = [(of, value) for of, value in self.lines if not unwanted(of)]

    def _counters(self, side: Side, text: str) -> Stack:
        return stack(read_ships(self.rules.rosters[side], text))


def _is_at(of: Subject, kinds: tuple[str, ...], side: Side, hex: Hex) -> bool:
    return of.kind in kinds and (of.side, of.hex) == (side, hex)


def _needs_whole(of: Subject) -> bool:
    return of.kind == RESERVE_AT or bool(n.read_status(of.notes) & status.WORKING)


def _outside_reserve(of: Subject, hex: Hex) -> Subject:
    return Subject(SHIPS_AT, of.side, hex, tuple(note for note in of.notes if note != n.BROKEN_UP))
