"""End sheets as they were written, before any ship or hex is looked at, and their plain-text form."""

import re
from collections.abc import Iterator
from functools import lru_cache

from attrs import define, field

from fande.model.errors import Malformed, Refused, nearest
from fande.model.sides import SIDES, Side
from fande.rules.victory import CRIPPLED, DESTROYED, DEVASTATED

MOST_LINES = 200_000
LONGEST_LABEL = 200

SHIP_LABELS = ("fleet", "crippled", "lost", "built", "changed")
TARGET_LABELS = (DESTROYED, CRIPPLED, "devastated", *DEVASTATED.values())
BLOCK_LABELS = (*SHIP_LABELS, "factors", *TARGET_LABELS, "conceded")
NAMING_LABELS = ("game", "round", "table")
GAME_LABELS = (*NAMING_LABELS, "turns")
REMARK = "note"

_SYNONYMS = {
    "fleet": ("survivors", "ships", "surviving ships"),
    "crippled": ("cripples", "crippled ships"),
    "lost": ("losses", "ships lost"),
    "built": ("builds", "extra builds", "overbuilt"),
    "changed": ("converted", "substituted"),
    "factors": ("combat factors",),
    "turns": ("turn", "turns played", "last turn", "after turn"),
    "devastated": ("devastated planets", "planets devastated"),
    **{label: (f"{label} planets", f"{label} planet") for label in DEVASTATED.values()},
    "player": ("name", "player name"),
    "side": ("empire", "race"),
    "federation": ("fed", "feds", "federation player"),
    "klingon": ("klingons", "klingon player"),
    REMARK: ("notes", "comment", "comments", "date", "event", "judge", "signed"),
}
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


def _plain(text: str) -> str:
    """Full-width letters and digits as the ordinary ones."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def _words(text: str) -> tuple[str, ...]:
    """A label's words in no particular order, so that `BATS destroyed` and `destroyedBats` are one."""
    spaced = re.sub(r"(?<=[a-z]{4})(?=[A-Z])", " ", _plain(text))
    return tuple(sorted(re.findall(r"[^\W_]+", spaced.casefold())))


_LABELS = {_words(label): label for label in (*BLOCK_LABELS, *GAME_LABELS, *_SYNONYMS)}
_LABELS |= {_words(word): label for label, words in _SYNONYMS.items() for word in words}
_SIDES = {side.key: side for side in SIDES}
_LABELLED = re.compile(r"([^:=\t]{1,40})[:=\t](.*)")
_INVISIBLE = re.compile("[\u200b\ufeff\u00ad\u2060\x1a\ud800-\udfff]")
_COMMENT = re.compile(r"(?:^|\s)#(?![0-9]{4}\b).*")  # `#1811` is somebody's way to write a hex


def label_of(text: str) -> str | None:
    """The label that some text is a spelling of."""
    return _label_of(text) if len(text) < LONGEST_LABEL else None


@lru_cache(maxsize=1024)
def _label_of(text: str) -> str | None:
    return _LABELS.get(_words(text))


class SheetFault(Malformed):
    """What is wrong at one line of a sheet, or one row of a table."""

    def __init__(self, line: int | None, reason: str, fix: str = "") -> None:
        super().__init__(reason, fix)
        self.line = line


@define
class Entry:
    """What stands after one label."""

    label: str
    text: str = field(converter=_plain)
    line: int

    def fault(self, error: Refused) -> SheetFault:
        return SheetFault(self.line, f"{self.label}: {error.reason}", error.fix)


@define
class Block:
    """One player's half of a sheet. Labels left blank have no entry."""

    side: Side
    player: str
    line: int
    entries: dict[str, Entry] = field(factory=dict)


@define
class Sheet:
    line: int
    heading: dict[str, Entry] = field(factory=dict)
    blocks: dict[Side, Block] = field(factory=dict)

    @property
    def game(self) -> str:
        if "game" in self.heading:
            return self.heading["game"].text[:LONGEST_LABEL]
        parts = [f"{label} {self.heading[label].text[:20]}" for label in ("round", "table") if label in self.heading]
        return ", ".join(parts).capitalize()

    def text(self) -> str:
        """The sheet in the plain-text form, whichever form it came in."""
        lines = [f"{label.capitalize()}: {entry.text}" for label, entry in self.heading.items()]
        for side, block in sorted(self.blocks.items()):
            lines += ["", f"{side}: {block.player}", *(f"{e.label}: {e.text}" for e in block.entries.values())]
        return "\n".join([*lines, ""]).lstrip()


def tidy(text: str) -> str:
    """Text on one line, without the invisible characters that come with pasting."""
    return " ".join((text if text.isprintable() else _INVISIBLE.sub("", text)).split())


@define
class _Line:
    number: int
    label: str | None
    written: str  #: the label as it was written, or nothing if the line has none
    text: str


def read_sheets(text: str) -> Iterator[Sheet | SheetFault]:
    """Each game in a text file, or what is wrong with it."""
    for lines in _games(_lines(text)):
        try:
            yield _sheet(lines)
        except SheetFault as fault:
            yield fault


def names_a_side(text: str) -> bool:
    return bool(re.search(r"(?im)^[^\S\n]*(federation|klingon)s?[^\S\n]*:", text))


def split_lines(text: str) -> list[str]:
    if text.count("\n") > MOST_LINES:
        raise Malformed(f"a file may have {MOST_LINES:,} lines at most", "split it")
    return text.split("\n")


def _lines(text: str) -> Iterator[_Line]:
    for number, raw in enumerate(split_lines(text), 1):
        line = raw.replace("\uff1a", ":").strip()
        if line.startswith(("#", "```")) or not any(map(str.isalnum, line)):
            continue
        if match := _LABELLED.match(line):
            label = label_of(match[1])
            if label or line[len(match[1])] == ":":
                yield _Line(number, label, match[1].strip(), tidy(match[2]).removeprefix(": "))
                continue
        yield _without_colon(number, tidy(line))


def _without_colon(number: int, line: str) -> _Line:
    """A side's name alone, a label whose colon was forgotten, or a line with no label."""
    if label_of(line) in _SIDES:
        return _Line(number, label_of(line), line, "")
    words = line.split(" ", 3)
    for size in (3, 2, 1):
        written = " ".join(words[:size])
        if label_of(written) in BLOCK_LABELS:
            return _Line(number, label_of(written), written, " ".join(words[size:]))
    return _Line(number, None, "", line)


def _games(lines: Iterator[_Line]) -> Iterator[list[_Line]]:
    """A game ends only at the next one's heading, so that a missing block cannot pair the wrong players."""
    game: list[_Line] = []
    begun = False
    for line in lines:
        if begun and line.label in NAMING_LABELS:
            # A 'turns' line set apart from the block above it, and hard by this heading, is part of the heading.
            last = game[-1]
            heads = last.label == "turns" and game[-2].number + 1 < last.number == line.number - 1
            yield game[:-1] if heads else game
            game, begun = [last] * heads, False
        game.append(line)
        begun |= line.label in _SIDES
    yield game


def _sheet(lines: list[_Line]) -> Sheet:
    sheet = Sheet(next((line.number for line in lines if line.label), 1))
    block: Block | None = None
    for line in _unwrapped(lines):
        if line.label in _SIDES:
            side = _SIDES[line.label]
            if side in sheet.blocks:
                raise SheetFault(line.number, f"this is a second {side} block", "begin each game with 'Game:'")
            block = sheet.blocks[side] = Block(side, line.text, line.number)
        elif line.label in GAME_LABELS:
            _enter(sheet.heading, line.label, line.text, line.number)
        elif line.label in BLOCK_LABELS and block:
            _enter(block.entries, line.label, _COMMENT.sub("", line.text), line.number)
        elif line.label in BLOCK_LABELS:
            fix = "put it under 'Federation: NAME' or 'Klingon: NAME'"
            raise SheetFault(line.number, f"'{line.label}' belongs to neither side", fix)
        elif block and line.label != REMARK:  # above the first block, it is a title
            raise _stray(line)
    if not sheet.blocks:
        raise SheetFault(
            None if sheet.line == 1 else sheet.line,
            "there is no end sheet or game record here",
            "a sheet has the lines 'Federation: NAME' and 'Klingon: NAME', or columns headed side and fleet",
        )
    for side in SIDES:
        if side not in sheet.blocks:
            raise SheetFault(sheet.line, f"the sheet has no {side} block", f"begin one with '{side}: NAME'")
    return sheet


def _unwrapped(lines: list[_Line]) -> Iterator[_Line]:
    """The lines, with each list that runs over several joined up."""
    index = 0
    while index < len(lines):
        line, start = lines[index], index
        index += 1
        while line.label in (*SHIP_LABELS, *TARGET_LABELS) and index < len(lines) and not lines[index].written:
            index += 1
        if index - start > 1:
            parts = [_COMMENT.sub("", part.text).removeprefix("- ") for part in lines[start:index]]
            line = _Line(line.number, line.label, line.written, " ".join(parts).strip())
        yield line


def _enter(entries: dict[str, Entry], label: str, text: str, line: int) -> None:
    if label in entries and text:
        raise SheetFault(line, f"'{label}' was given already, on line {entries[label].line}", "make one line of them")
    if text:
        entries[label] = Entry(label, text, line)


def _stray(line: _Line) -> SheetFault:
    if not line.written:
        return SheetFault(line.number, f"{line.text[:40]!r} has no label", "begin a remark with 'note:' or #")
    fix = nearest(line.written, BLOCK_LABELS) or f"the labels are {', '.join(BLOCK_LABELS)} and {REMARK}"
    return SheetFault(line.number, f"{line.written!r} is not a label of a sheet", fix)
