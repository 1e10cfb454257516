"""Rows of cells, in and out of CSV and XLSX."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fande.formats.sheet import MOST_LINES, SheetFault, split_lines, tidy
from fande.model.errors import Malformed

Row = tuple[int, list[str]]  # its line, and its cells
Cell = str | float | None
Rows = Sequence[Sequence[Cell]]

DELIMITERS = ",;\t|"
LARGEST_WORKBOOK = 32 * 2**20  # once unpacked
MOST_CELLS = 2_000_000
MOST_COLUMNS = 16_384  # as in a workbook
MOST_LINES_IN_A_ROW = 50
UNCALCULATED = "#UNCALCULATED"  # stands for a formula whose value was not saved

_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")
_NOT_TEXT_TO_A_SPREADSHEET = re.compile(r"\s*[=+\-@].*|[\d\s.,/:%]+", re.DOTALL)


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Malformed("this is an old or password-protected Office file", "save it as .xlsx or .csv")
    return data.startswith(b"PK\x03\x04")


def read_csv(text: str, delimiter: str) -> Iterator[Row | SheetFault]:
    """The rows that hold anything. A stray quotation mark spoils its own line and no other."""
    lines, start = split_lines(text), 0
    if text.count(delimiter) > MOST_CELLS or max(line.count(delimiter) for line in lines) > MOST_COLUMNS:
        raise Malformed(f"a table may have {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells at most", "split it")
    while start < len(lines):
        ahead = (line + "\n" for line in lines[start : start + MOST_LINES_IN_A_ROW])
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = list(map(tidy, next(reader)))
        except csv.Error as error:
            cells, taken = _padded(lines[start], delimiter), 1
            if not cells:
                yield SheetFault(start + 1, f"the row cannot be read ({error})", "check its quotation marks")
        else:
            taken = reader.line_num
        if any(cells) and not cells[0].startswith("```"):
            yield start + 1, cells
        start += taken


def _padded(line: str, delimiter: str) -> list[str]:
    """The cells of a line that is sound but for spaces after its closing quotes."""
    line = re.sub(rf'" ++(?={re.escape(delimiter)}|$)', '"', line)
    try:
        return list(map(tidy, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))))
    except csv.Error:
        return []


def read_xlsx(data: bytes) -> dict[str, list[Row]]:
    """The rows that hold anything, by worksheet."""
    import warnings
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK:
                raise Malformed(f"the workbook unpacks to more than the limit of {LARGEST_WORKBOOK // 2**20} MB")
            return _worksheets(data)
    except Malformed:
        raise
    except Exception:  # openpyxl lets through whatever its zip, XML and number parsers raise
        raise Malformed("this is not an .xlsx workbook, or it is damaged", "save it again as .xlsx or .csv") from None


def _worksheets(data: bytes) -> dict[str, list[Row]]:
    def is_formula(value: object) -> bool:
        return value.startswith("=") if isinstance(value, str) else type(value).__name__.endswith("Formula")

    written = list(_cells(data, values=False))
    saved = {}
    if any(is_formula(value) for _, _, row in written for value in row):
        saved = {(title, line): row for title, line, row in _cells(data, values=True)}
    worksheets: dict[str, list[Row]] = {}
    for title, line, row in written:
        values = saved.get((title, line), [None] * len(row))
        row = [_saved(values[column]) if is_formula(value) else value for column, value in enumerate(row)]
        cells = list(map(_text, row))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            worksheets.setdefault(title, []).append((line, cells))
    return worksheets


def _saved(value: object) -> object:
    return UNCALCULATED if value is None else value


def _cells(data: bytes, values: bool) -> Iterator[tuple[str, int, Sequence[Any]]]:
    from openpyxl import load_workbook

    rows = cells = 0
    for worksheet in load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False).worksheets:
        worksheet.reset_dimensions()  # some programs save the wrong size
        for line, row in enumerate(worksheet.iter_rows(values_only=True), 1):
            rows, cells = rows + 1, cells + len(row)
            if rows > MOST_LINES or cells > MOST_CELLS:
                raise Malformed(f"a workbook may have {MOST_LINES:,} rows and {MOST_CELLS:,} cells at most")
            if row:
                yield worksheet.title, line, row


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else tidy(str(value))


def write_csv(rows: Rows) -> bytes:
    """Text that a spreadsheet would run as a formula, or turn into a number, gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if isinstance(cell, str) and _NOT_TEXT_TO_A_SPREADSHEET.fullmatch(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def write_xlsx(worksheets: Mapping[str, Rows]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in worksheets.items():
        worksheet = book.create_sheet(title)
        for line, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if value is not None:
                    cell = worksheet.cell(line, column, _NOT_XML.sub(" ", value) if isinstance(value, str) else value)
                    if isinstance(value, str):
                        cell.data_type, cell.number_format = "s", "@"  # openpyxl takes "=..." for a formula
        for heading, cells in zip(worksheet[1], zip(*rows, strict=True), strict=True):
            heading.font = Font(bold=True)
            widest = max(len(str(cell or "")) for cell in cells)
            worksheet.column_dimensions[heading.column_letter].width = min(widest + 3, 60)
        worksheet.freeze_panes = "A2"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
