"""Everything that the editor shows of a position, and what is selected in it."""

import collections
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from attrs import asdict, evolve, frozen
from markupsafe import Markup

from fande.formats.positions.facts import RESERVE_AT, SHIPS_AT
from fande.formats.positions.start import Start
from fande.formats.positions.writing import write_position
from fande.model.hexes import Hex
from fande.model.ruleset import Rules
from fande.model.shiplists import read_ships, write_ships
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, plain, stack
from fande.rules import fleet_limits, possible, victory
from fande.rules.setup import empty_table
from fande.views import drawing
from fande.views.drawing.geometry import action, whole_map
from fande.web.editor.attack import AttackOnHex
from fande.web.editor.lines import PositionLines
from fande.web.forms.parts import Chip

TABS = {"game": "Turn", "hex": "Hex", "odds": "Odds", "threats": "Threats", "hint": "Hint", "text": "Text"}


@frozen
class Selection:
    """What the person is looking at. The browser keeps it, as it does a `Draft`."""

    tab: str = "game"
    hex: Hex | None = None
    side: str = ""  #: whose ships are picked
    ships: str = ""
    moving: str = ""  #: set while the next click on the map is where they go
    joining: str = ""  #: the keys of the stacks in the attack, once he has chosen them

    def __str__(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value})

    @classmethod
    def read(cls, rules: Rules, fields: Mapping[str, str]) -> "Selection":
        tab, hex = fields.get("tab", ""), rules.board.hex(fields["hex"]) if fields.get("hex") else None
        rest = (fields.get(name, "") for name in ("side", "ships", "moving", "joining"))
        return cls(tab if tab in TABS else "game", hex, *rest)

    def but(self, **changes: str) -> "Selection":
        return evolve(self, **changes)  # type: ignore[arg-type]

    def at(self, hex: Hex | None) -> "Selection":
        return Selection(self.tab if self.tab == "odds" or hex is None else "hex", hex)

    def picked(self, rules: Rules, side: Side) -> Stack:
        return stack(read_ships(rules.rosters[side], self.ships)) if self.side == side.key else ()

    def picking(self, side: Side, ships: Stack) -> "Selection":
        return Selection(self.tab, self.hex, side.key, write_ships(ships) if ships else "")


class Tile(NamedTuple):
    """Alike counters of one line, with what a click on them would pick."""

    chip: Chip
    line: int
    pick: Selection | None


class Holding(NamedTuple):
    """What one side has in the selected hex."""

    side: Side
    typed: str  #: its ships that are in no reserve, as a list
    tiles: list[Tile]
    picked: Stack
    bases: str
    bats: str  #: "whole", "crippled" or "lost", or empty if there has been none
    may_reserve: bool


class EditorView:
    def __init__(self, start: Start, selection: Selection) -> None:
        self.start, self.position, self.selection = start, start.position, selection
        self.text, self.result = write_position(start), start.result()
        self._lines = PositionLines(start)

    @property
    def layers(self) -> tuple[Markup, Markup]:
        selected = [] if self.selection.hex is None else [self.selection.hex]
        under, over = drawing.layers(self.position, whole_map(self.position.rules), selected=selected)
        return Markup("".join(under)), Markup("".join(over))

    @property
    def box(self) -> tuple[int, int, int, int]:
        return action([self.position], filter(None, [self.selection.hex])).box

    @property
    def attack(self) -> AttackOnHex:
        assert self.selection.hex is not None
        chosen = self.selection.joining
        return AttackOnHex(self.position, self.selection.hex, chosen.split(",")[1:] if chosen else None)

    def toggling(self, attack: AttackOnHex, key: str) -> Selection:
        """The list begins with a comma, so that an empty one is told from none."""
        return self.selection.but(joining=",".join(["", *sorted({*attack.joining} ^ {key})]) or ",")

    @property
    def holdings(self) -> list[Holding]:
        """Those of the sides that may enter the selected hex, and first of any that has something there."""
        position, hex = self.position, self.selection.hex
        assert hex is not None
        sides = [side for side in SIDES if position.rules.board.bit[hex] & position.rules.empires[side].zone]
        return [self._holding(side, hex) for side in sorted(sides, key=lambda side: not position.units(side, hex))]

    def _holding(self, side: Side, hex: Hex) -> Holding:
        position, picked = self.position, self.selection.picked(self.position.rules, side)
        lines, there = self._lines.stacks(side, hex), plain(position.ships[side].get(hex, ()))
        tiles = []
        for index, of, ships in lines:
            note = ", ".join([*(["reserve"] if of.kind == RESERVE_AT else []), *of.notes])
            for ship, count in collections.Counter(ships).items():
                more = self.selection.picking(side, (*picked, ship)) if picked.count(ship) < there.count(ship) else None
                tiles.append(Tile(Chip(ship, count, note), index, more))
        loose = stack(ship for _, of, ships in lines if of.kind == SHIPS_AT for ship in ships)
        bases = plain(position.bases[side].get(hex, ()))
        typed, fixed = (write_ships(units) if units else "" for units in (loose, bases))
        lapsed = possible.reserves_have_lapsed(position, side)
        return Holding(side, typed, tiles, picked, fixed, self._state_of_bats(side, hex), not lapsed)

    def _state_of_bats(self, side: Side, hex: Hex) -> str:
        for base in self.position.bases[side].get(hex, ()):
            if base.is_bats:
                return "crippled" if base.crippled else "whole"
        printed = self.position.rules.board.bit[hex] & empty_table(self.position.rules).bats_area[side]
        return "lost" if (side, hex) in self.position.destroyed_bats else "gone" if printed else ""

    @property
    def ships_to_come(self) -> bool:
        """Whether the side to move has yet to be given this turn's scheduled ships."""
        delivered = self.start.under_way and self.position.phase == "production"
        return self.position.phase in ("economics", "repair", "production") and not delivered

    def against_scenario(self, side: Side) -> tuple[Stack, Stack]:
        """The ships that a side was given by now and lacks, and those that it has besides, to check typing by."""
        position, empire = self.position, self.position.rules.empires[side]
        early = position.mover is side and self.ships_to_come and position.phase != "economics"
        due = empire.schedule[: max(0, position.ledgers[side].incomes - early)]
        given = [ship for ships in (*(fleet.ships for fleet in empire.fleets.values()), *due) for ship in ships]
        had, has = (fleet_limits.census(ships) for ships in (given, victory.surviving(position, side)))
        roster = position.rules.rosters[side]
        missing, extra = (
            [roster.counter(k) for k in kinds.elements() if k.is_ship] for kinds in (had - has, has - had)
        )
        return stack(missing), stack(extra)
