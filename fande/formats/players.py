"""Players' names: a list of them, and how two spellings are known to be one."""

import re
import unicodedata
from collections.abc import Iterable

from fande.formats.sheet import SheetFault, label_of, split_lines, tidy
from fande.formats.tables import DELIMITERS, Row, is_workbook, read_csv, read_xlsx
from fande.model.errors import Ambiguous, Malformed, Refused
from fande.model.files import decode

MOST_PLAYERS = 4096
LONGEST_NAME = 80

_LIST_MARK = re.compile(r"(\d{1,4}[.)]|[-*•]) ")
_REMARK = re.compile(r"#( |$)|```|[-=_*]{3,}$")


def clean_name(text: str) -> str:
    name = unicodedata.normalize("NFC", tidy(text))
    if not 0 < len(name) <= LONGEST_NAME:
        raise Malformed(f"a name has from 1 to {LONGEST_NAME} characters, and {name[:20]!r} has {len(name)}")
    if any(unicodedata.category(char) in ("Cc", "Cs") or char in "\ufffe\uffff" for char in name):
        raise Malformed(f"the name {name!r} has a character that cannot be printed")
    return name


def name_key(name: str) -> str:
    """The same for any letter case, spacing or kind of apostrophe."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().replace("’", "'")


def unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFD", name_key(name)).translate(str.maketrans("łøđħı", "lodhi"))
    return "".join(char for char in letters if not unicodedata.combining(char))


def read_players(file: str, data: bytes) -> list[str]:
    """One name a line, or a spreadsheet's column headed `player` or `name`."""
    try:
        return _distinct(_listed(file, data))
    except Refused as error:
        where = f", line {error.line}" if isinstance(error, SheetFault) else ""
        raise Malformed(f"{file}{where}: {error.reason}", error.fix) from None


def _listed(file: str, data: bytes) -> list[tuple[int, str]]:
    if is_workbook(data):
        worksheets = list(read_xlsx(data).values())
        return _column(next(filter(_heading, worksheets), worksheets[0] if worksheets else []))
    text = decode(data)
    if file.casefold().endswith((".csv", ".tsv")) or "\t" in text.strip():
        readings = [list(read_csv(text, mark)) for mark in DELIMITERS if mark in text] or [list(read_csv(text, ","))]
        return _column(next(filter(_heading, readings), readings[0]))
    lines = [(number, tidy(line)) for number, line in enumerate(split_lines(text), 1)]
    lines = [(number, line) for number, line in lines if line and not _REMARK.match(line)]
    if lines and _is_heading(lines[0][1]):
        del lines[0]
    if all(_LIST_MARK.match(line) for _, line in lines):
        return [(number, line.split(" ", 1)[1]) for number, line in lines]
    return lines


def _is_heading(cell: str) -> bool:
    return label_of(cell) == "player" or cell.casefold().rstrip(":") in ("players", "names")


def _heading(rows: Iterable[Row | SheetFault]) -> tuple[int, int] | None:
    """The line and column of the heading over the names."""
    for row in rows:
        if isinstance(row, tuple):
            for column, cell in enumerate(row[1]):
                if _is_heading(cell):
                    return row[0], column
    return None


def _column(rows: Iterable[Row | SheetFault]) -> list[tuple[int, str]]:
    heading, width = _heading(rows), 0
    names = []
    for row in rows:
        if isinstance(row, SheetFault):
            raise row
        line, cells = row
        if heading is None and sum(map(bool, cells)) > 1:
            raise Ambiguous(f"line {line} has several cells", "head the column of names 'player'")
        if heading is None:
            names.append((line, "".join(cells)))
        elif line == heading[0]:
            width = len(cells)
        elif line > heading[0]:
            if any(cells[width:]):
                raise Ambiguous(f"line {line} has more cells than the heading", "put quotes round a name with a comma")
            names.append((line, "".join(cells[heading[1] : heading[1] + 1])))
    return names


def _distinct(listed: list[tuple[int, str]]) -> list[str]:
    if len(listed) > MOST_PLAYERS:
        raise Malformed(f"an event may have {MOST_PLAYERS:,} players at most")
    lines: dict[str, int] = {}
    names = []
    for line, text in listed:
        try:
            name = clean_name(text)
        except Refused as error:
            raise SheetFault(line, error.reason) from None
        if (first := lines.setdefault(name_key(name), line)) != line:
            raise SheetFault(line, f"{name} is on line {first} too", "if they are two people, add an initial")
        names.append(name)
    return names
