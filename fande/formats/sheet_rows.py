"""End sheets in a spreadsheet: one row for each player in each game, under a row of labels."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from attrs import define

from fande.formats.sheet import (
    BLOCK_LABELS,
    GAME_LABELS,
    NAMING_LABELS,
    TARGET_LABELS,
    Block,
    Entry,
    Sheet,
    SheetFault,
    label_of,
)
from fande.formats.tables import DELIMITERS, UNCALCULATED, Row, read_csv
from fande.model.errors import Refused
from fande.model.sides import Side

COLUMNS = (*GAME_LABELS, "player", "side", *BLOCK_LABELS)
MOST_TITLE_ROWS = 50
EXACT_DIGITS = 15  # all that a spreadsheet keeps of a number
_SCORED = (*TARGET_LABELS[:3], "crippled")
_SOUNDS_SCORED = re.compile(r"\b(bats|base|station|planet|kill|destr|devastat|crip)", re.I)


def is_heading(cells: list[str]) -> bool:
    return len({label_of(cell) for cell in cells}.intersection(COLUMNS)) >= 3


def has_heading(rows: Iterable[Row | SheetFault]) -> bool:
    return any(isinstance(row, tuple) and is_heading(row[1]) for row in islice(rows, MOST_TITLE_ROWS))


def delimiter_of(text: str) -> str | None:
    """What separates the cells, if the text is a table of end sheets."""
    return next((mark for mark in DELIMITERS if mark in text and has_heading(read_csv(text, mark))), None)


@define
class _Half:
    """One player's row."""

    line: int
    cells: dict[str, str]
    fault: SheetFault | None = None


def read_rows(rows: Iterable[Row | SheetFault], notes: list[str]) -> Iterator[Sheet | SheetFault]:
    """Each game in a table, or what is wrong with it. Whatever is passed over is told in `notes`."""
    games: dict[tuple[str, ...], list[_Half]] = {}
    last: list[_Half] = []
    for half in _halves(list(rows), notes):
        if isinstance(half, SheetFault):
            yield half
            last = []
            continue
        name = tuple(half.cells.get(label, "").casefold() for label in NAMING_LABELS)
        if any(name) or len(last) % 2 == 0:  # else it goes with the row above, as under a merged cell
            last = games.setdefault(name, [])
        last.append(half)
    for halves in games.values():
        yield from _sheets(halves)


def _halves(rows: list[Row | SheetFault], notes: list[str]) -> Iterator[_Half | SheetFault]:
    headings: list[str] = []
    labels: list[str | None] = []
    widths = {len(row[1]) for row in rows if isinstance(row, tuple) and any(row[1][1:]) and not is_heading(row[1])}
    for row in rows:
        if isinstance(row, SheetFault):
            yield from [row] * bool(headings)
            continue
        line, cells = row
        if cells == headings:
            continue
        if is_heading(cells):
            headings, labels = cells, _labels(line, cells, notes)
        elif headings and not any(cells[1:]) and labels[0] not in BLOCK_LABELS:
            notes.append(f"line {line} is taken for a title: {cells[0][:40]}")
        elif headings:
            known = {label: cell for label, cell in zip(labels, cells, strict=False) if label and cell}
            yield _Half(line, known, _misfit(line, headings, cells, ragged=len(widths) > 1))


def _labels(line: int, headings: list[str], notes: list[str]) -> list[str | None]:
    import difflib

    labels = [label if (label := label_of(heading)) in COLUMNS else None for heading in headings]
    for label in COLUMNS:
        if labels.count(label) > 1:
            raise SheetFault(line, f"two columns are headed '{label}'", "rename or remove one")
    missing = {label.casefold(): label for label in (*BLOCK_LABELS, "player", "side") if label not in labels}
    unread = [heading[:40] for heading in headings if heading and not label_of(heading)]
    for heading in unread:  # a misspelt column, passed over, would silently cost its points
        close = difflib.get_close_matches(heading.casefold(), missing, n=1, cutoff=0.8)
        if close or (_SOUNDS_SCORED.search(heading) and not set(_SCORED) <= set(labels)):
            meant = missing[close[0]] if close else " or ".join(label for label in _SCORED if label not in labels)
            raise SheetFault(line, f"there is no column {heading!r}", f"did you mean {meant}? If not, call it note")
    if "side" not in labels:
        raise SheetFault(line, "there is no column headed 'side'", "add one that says Federation or Klingon")
    if unread and (note := f"columns not read: {', '.join(unread)}") not in notes[-20:]:
        notes.append(note)
    return labels


def _misfit(line: int, headings: list[str], cells: list[str], ragged: bool) -> SheetFault | None:
    """An unquoted list pushes the cells after it along, even if only blank ones fall off the end."""
    width = max(index for index, heading in enumerate(headings, 1) if heading)
    if any(cells[width:]) or (ragged and len(cells) > len(headings)):
        return SheetFault(line, "the row has more cells than there are headings", 'put each list in "quotes"')
    return None


def _sheets(halves: list[_Half]) -> Iterator[Sheet | SheetFault]:
    """The rows under one name. Several games may share it, if each has its two rows together."""
    if len(halves) % 2:
        lines = ", ".join(str(half.line) for half in halves[:10])
        reason = "the opponent's row is missing" if len(halves) == 1 else f"lines {lines} do not pair off"
        for half in halves:
            why = reason if "side" in half.cells else "the row names no side"
            yield half.fault or SheetFault(half.line, why, "a game has two rows, with the same name under 'game'")
        return
    for one, other in zip(halves[::2], halves[1::2], strict=True):
        try:
            yield _sheet(one, other)
        except SheetFault as fault:
            yield fault


def _sheet(*halves: _Half) -> Sheet:
    sheet = Sheet(halves[0].line)
    for half in halves:
        block = _block(half)
        if block.side in sheet.blocks:
            raise SheetFault(half.line, f"this row and line {sheet.line} are one game, and both are {block.side}")
        sheet.blocks[block.side] = block
        for label in GAME_LABELS:
            if text := half.cells.get(label):
                given = sheet.heading.setdefault(label, Entry(label, text, half.line))
                if given.text.casefold() != text.casefold():
                    raise SheetFault(half.line, f"this row and line {sheet.line} disagree about '{label}'")
    return sheet


def _block(half: _Half) -> Block:
    if half.fault:
        raise half.fault
    for label, text in half.cells.items():
        if text == UNCALCULATED:
            fix = "type the value, or open the workbook in a spreadsheet and save it"
            raise SheetFault(half.line, f"{label}: the cell is a formula with no saved value", fix)
    try:
        side = Side.named(label_of(written := half.cells.get("side", "")) or written)
    except Refused as error:
        raise SheetFault(half.line, error.reason if written else "the side is blank", error.fix) from None
    block = Block(side, half.cells.get("player", ""), half.line)
    for label in BLOCK_LABELS:
        if written := half.cells.get(label, ""):
            block.entries[label] = entry = Entry(label, written, half.line)
            if label in (*TARGET_LABELS, "factors"):
                entry.text = _as_typed(entry)
    return block


def _as_typed(entry: Entry) -> str:
    """Undo what a spreadsheet makes of hexes: 1811.0, 1,811, and `2008,2010` as 20082010 or 2008.201."""
    text = re.sub(r"(?<=\d)[.,]00?$", "", entry.text.removeprefix("'"))
    if re.fullmatch(r"\d{1,3}([,. '’])\d{3}(\1\d{3})*", text):
        text = re.sub(r"\D", "", text)
    if match := re.fullmatch(r"(\d)[.,](\d{3})0*E\+?0?3", text, re.IGNORECASE):
        return match[1] + match[2]
    if re.fullmatch(r"[\d.,]+E\+?\d+", text, re.IGNORECASE) or (text.isdecimal() and len(text) > EXACT_DIGITS):
        reason = f"{entry.label}: the spreadsheet has rounded the hexes to the number {text[:30]}"
        raise SheetFault(entry.line, reason, "type them again with spaces between")
    if match := re.fullmatch(r"(\d{4})[.,](\d{3,4})", text):
        return f"{match[1]}, {match[2]:0<4}"
    if text.isdecimal() and len(text) in (8, 12):
        return ", ".join(re.findall("....", text))
    return text
