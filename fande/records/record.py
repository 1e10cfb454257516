"""The game record: versioned, append-only text with one JSON object a line.

The first line says what was played and under which rules. Each later line is a step: an answer, the events
that followed (every die among them) and its effects on the table.

Format version 1 names no revision of the rules, and holds only steps of revision 1. Version 2 names the revision
that the game began under, and may have steps that note a change to a later one. It may also begin from a position.
"""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import define, evolve, field, frozen

from fande.game import revision
from fande.game.effects import Effect, apply
from fande.game.events import Event, Revised
from fande.model.errors import Malformed, Refused, newer_format
from fande.model.files import read_text, write_file
from fande.model.position import Position
from fande.model.ruleset import Rules, load_rules
from fande.model.sides import SIDES, Side

if TYPE_CHECKING:
    from fande.formats.positions.start import Start

VERSION = 2
MOST_STEPS = 100_000
DICE = {"seeded": "from a seed", "entered": "entered by hand", "two-party": "from both players' secrets"}
SIDE_BY_KEY = {side.key: side for side in SIDES}


@frozen
class Header:
    players: tuple[str, str] = ("", "")
    dice: str = "entered"  #: a key of DICE
    seed: int | None = None
    first: Side | None = None  #: None if the opening roll settled it
    house_rules: str = ""
    game: str = ""
    extra: Mapping[str, Any] = field(factory=dict)  #: whatever else the program that made it needs
    revision: int = field(factory=lambda: revision.PRESENT)  #: of the rules that the game began under
    start: str = ""  #: the text of the position that it began from, unless it was played from the scenario's start

    def beginning_at(self, start: "Start | None") -> "Header":
        """This header for a game that begins from a position, and so is under that position's rules."""
        if start is None:
            return self
        from fande.formats.positions.writing import write_position

        position = start.playable().position
        first = None if position.phase == "opening" else position.first
        if self.first not in (None, first):
            raise Refused(
                f"in this position it is not the {self.first} side that moves first", "leave that to the position"
            )
        text = write_position(start, house_rules=False)
        return evolve(self, first=first, house_rules=position.rules.overrides, start=text)

    @property
    def line(self) -> str:
        """The first line of a mail game as its seals cover it: without the players, or any later revision."""
        return _dump(evolve(self, players=("", "")).to_json())

    def to_json(self, revised: bool = False) -> dict[str, Any]:
        return {
            "fande": "record",
            **({"version": VERSION, "revision": self.revision} if revised or self.revision > 1 else {"version": 1}),
            "game": self.game,
            "players": {side.key: self.players[side] for side in SIDES},
            "dice": self.dice,
            "seed": self.seed,
            "first": key_of(self.first),
            "house_rules": self.house_rules,
            **({"start": self.start} if self.start else {}),
            **({"extra": self.extra} if self.extra else {}),
        }


@define(slots=False)
class RecordStep:
    """An answer and what came of it. The first step, and a note, have no order."""

    side: Side | None = None
    order: str | None = None
    told: list[list[Any]] = field(factory=list)  #: the events, as they are stored
    effects: list[Effect] = field(factory=list)
    note: str | None = None  #: a player's remark, such as why a written order was not used
    extra: Mapping[str, Any] = field(factory=dict)

    @cached_property
    def events(self) -> list[Event]:
        from fande.records.event_reading import read_event  # cattrs is slow to import, and verifying needs none of it

        try:
            return [read_event(*stored) for stored in self.told]
        except (TypeError, KeyError, ValueError, AttributeError):
            raise Malformed("the record holds an event that cannot be read") from None

    def has_event(self, *kinds: type[Event]) -> bool:
        """Whether the step holds an event of one of these kinds. It is quick, because only the names are read."""
        return any(stored[0] == kind.__name__ for stored in self.told for kind in kinds)

    @property
    def revised(self) -> Revised | None:
        """The change of rules that this step notes, if it is such a note."""
        if self.order is None and self.has_event(Revised) and isinstance(first := self.events[0], Revised):
            return first
        return None

    def applied_to(self, position: Position) -> Position:
        """Return the position after this step, worked out from its effects alone."""
        if self.effects:
            position = position.copy()
        try:
            for effect in self.effects:
                apply(position, effect)
        except (Refused, ArithmeticError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise Malformed(str(error)) from None
        return position

    @cached_property
    def line(self) -> str:
        values = key_of(self.side), self.order, self.told, self.effects, self.note, self.extra
        return _dump({key: value for key, value in zip(_BLANK, values, strict=True) if value})


def key_of(side: Side | None) -> str | None:
    return None if side is None else side.key


def events_in(steps: Iterable[RecordStep]) -> list[Event]:
    return [event for step in steps for event in step.events]


def store_event(event: Event) -> list[Any]:
    stored: list[Any] = [type(event).__name__]
    for name in event.__match_args__:  # type: ignore[attr-defined]
        value = getattr(event, name)
        stored.append(value.key if type(value) is Side else [*value] if type(value) is tuple else value)
    return stored


def _dump(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


@define
class Record:
    header: Header
    steps: list[RecordStep] = field(factory=list)

    @property
    def rules(self) -> Rules:
        return load_rules(self.header.house_rules)

    @property
    def start(self) -> "Start | None":
        """The position that the game began from, if it did."""
        if not self.header.start:
            return None
        from fande.formats.positions.reading import shared_position  # slow to import, and most records have none

        return shared_position(self.header.start, self.rules, "the record's starting position")

    @property
    def revisions(self) -> list[int]:
        """Each revision of the rules that it has been played under, in turn."""
        return [self.header.revision, *(note.revision for step in self.steps[1:] if (note := step.revised))]

    def text(self) -> str:
        header = evolve(self.header, players=("", "")) if _named_players(self.steps) else self.header
        first_line = _dump(header.to_json(revised=len(self.revisions) > 1))
        return "\n".join([first_line, *(step.line for step in self.steps), ""])

    def save(self, path: Path) -> None:
        write_file(path, self.text())

    def positions(self) -> Iterator[tuple[RecordStep, Position]]:
        """Yield each step with the position after it, rebuilt from effects alone."""
        position = Position(self.rules)
        for number, step in enumerate(self.steps, 2):
            try:
                position = step.applied_to(position)
            except Malformed as error:
                raise Malformed(f"line {number} of the record is damaged: {error}") from None
            yield step, position

    def final_position(self) -> Position:
        return deque(self.positions(), maxlen=1)[0][1]


def _named_players(steps: list[RecordStep]) -> tuple[str, str] | None:
    """Return the players if a step names them, as in a mail game, whose first line comes before they have sides."""
    for step in steps:
        if step.extra:
            match step.extra:
                case {"mail": "seats", "players": {"federation": str(federation), "klingon": str(klingon)}}:
                    return federation, klingon
    return None


def is_record(text: str) -> bool:
    return text.lstrip().startswith("{")


def read_record(text: str) -> Record:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines or not is_record(text):
        raise Malformed("this is not a game record", "make one with fande play --out")
    if len(lines) > MOST_STEPS:
        raise Malformed(f"a record may have {MOST_STEPS:,} steps at most")
    header = _read_header(_load(*lines[0]))
    if len(lines) < 2:
        raise Malformed("the record is cut off after its first line")
    steps = [_read_step(number, _load(number, line)) for number, line in lines[1:]]
    if steps[0].order is not None:
        raise Malformed("the record's second line, which lays out the table, is missing")
    record = Record(evolve(header, players=_named_players(steps) or header.players), steps)
    if (latest := max(record.revisions)) > revision.PRESENT:
        raise Malformed(
            f"this record is under revision {latest} of the rules, and this fande knows up to {revision.PRESENT}",
            "upgrade fande",
        )
    return record


def load_record(path: Path) -> Record:
    text = read_text(path)
    try:
        return read_record(text)
    except Refused as error:
        raise Malformed(f"{path}: {error.reason}", error.fix) from None


def _load(number: int, line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise Malformed(f"line {number} of the record is cut off or damaged") from None


def _read_header(data: Any) -> Header:
    match data:
        case {"fande": "record", "version": int(version)} if version > VERSION:
            raise newer_format("this record", version, VERSION)
        case {
            "fande": "record",
            "version": (1 | 2) as version,
            "game": str(game),
            "players": {"federation": str(federation), "klingon": str(klingon)},
            "dice": str(dice),
            "seed": (int() | None) as seed,
            "first": ("federation" | "klingon" | None) as first,
            "house_rules": str(house_rules),
        } if _dice_fit(dice, seed, data.get("extra", {})):
            side, began = SIDE_BY_KEY.get(first or ""), data.get("revision", 1)
            extra, start = data.get("extra", {}), data.get("start", "")
            revised = type(began) is int and began >= 1 and ("revision" in data) == (version > 1)
            if revised and _start_fits(start, began):
                return Header((federation, klingon), dice, seed, side, house_rules, game, extra, began, start)
    raise Malformed("this is not a game record, or its first line is damaged")


def _start_fits(start: object, began: int) -> bool:
    """No game of revision 1 began from a position."""
    return isinstance(start, str) and (began > 1 or not start)


def _dice_fit(dice: str, seed: int | None, extra: object) -> bool:
    """A mail game must not pass for one whose dice cannot be checked."""
    if dice not in DICE or not isinstance(extra, dict):
        return False
    return (seed is not None or dice != "seeded") and ("mail" not in extra or dice == "two-party")


_BLANK: dict[str, Any] = {"side": None, "order": None, "events": [], "effects": [], "note": None, "extra": {}}
_KINDS = (str | None, str | None, list, list, str | None, dict)


def _read_step(number: int, data: Any) -> RecordStep:
    if type(data) is dict and data.keys() <= _BLANK.keys():
        key, order, told, changes, note, extra = values = (_BLANK | data).values()
        well_formed = all(map(isinstance, values, _KINDS)) and (key in SIDE_BY_KEY or (key, order) == (None, None))
        if well_formed and all(type(event) is list and event for event in told):
            return RecordStep(SIDE_BY_KEY.get(key), order, told, changes, note, extra)
    raise Malformed(f"line {number} of the record is not a step")
