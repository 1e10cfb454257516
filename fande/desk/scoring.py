"""Scoring whatever is handed in: end sheets as text, CSV or XLSX, game records and positions."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from fande.desk import house_rules
from fande.desk.scored import Refusal, Scored, Scores
from fande.desk.sheet_scoring import score_sheet
from fande.formats import tables
from fande.formats.positions import is_position
from fande.formats.sheets import rows as sheet_rows
from fande.formats.sheets.sheet import REMARK, Sheet, SheetFault, label_of
from fande.formats.sheets.text import names_a_side, read_sheets
from fande.model.errors import Malformed, Refused, Remediable
from fande.model.files import LARGEST_FILE, decode, read_bytes
from fande.model.ruleset import Rules, load_rules
from fande.rules import victory

if TYPE_CHECKING:
    from fande.model.position import Position
    from fande.records.record import Record
    from fande.records.recording import Recording


_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


@frozen
class Scorer:
    #: Sheets are scored under these, and records must have been played under them. With None, sheets are
    #: scored under the standard rules and each record under its own.
    rules: Rules | None = None
    #: Checks a two-party record's commitments and replays it. Without one, no such record is verified.
    two_party: Callable[[Record], Recording] | None = None
    #: Score a record that fails verification from its recorded effects, instead of refusing it.
    unverified: bool = False

    @property
    def sheet_rules(self) -> Rules:
        return self.rules or load_rules()

    def read_paths(self, paths: Iterable[Path]) -> Iterator[Scores]:
        """Each file, and each file in each folder, in the order of their names."""
        for path in paths:
            found = list(_walk(path)) if os.path.isdir(path) else [path]  # noqa: PTH112 (it never raises)
            for file in found or [Refusal(str(path), None, "the folder holds no files")]:
                yield Scores(refused=[file]) if isinstance(file, Refusal) else self._read_path(file, file != path)

    def _read_path(self, path: Path, in_folder: bool) -> Scores:
        try:
            data = read_bytes(path)
            if in_folder and _is_other_document(path, data):
                return Scores(notes=[f"{path} is neither a sheet nor a record, and is not read"])
            return self.read(str(path), data)
        except Refused as error:
            return Scores(refused=[Refusal(str(path), None, str(error))])

    def read(self, file: str, data: bytes) -> Scores:
        """Score a file by what it holds, whatever its name. Its faults are returned, never raised."""
        scores = Scores()
        try:
            self._read(file, data, scores)
        except Refused as error:
            scores.refused.append(_refusal(file, error))
        if not scores.games and not scores.refused:
            scores.refused.append(Refusal(file, None, "the table has headings but no games"))
        scores.refused.sort(key=lambda refusal: (refusal.file, refusal.line or 0))
        return scores

    def _read(self, file: str, data: bytes, scores: Scores) -> None:
        if len(data) > LARGEST_FILE:
            raise Malformed(f"the file is over the limit of {LARGEST_FILE // 2**20} MB")
        if tables.is_workbook(data):
            self._read_workbook(file, data, scores)
            return
        text = decode(data)
        if not text.strip() or "\0" in text:
            raise Malformed("this is not a text file or an .xlsx workbook" if text.strip() else "the file is empty")
        if text.startswith("{\\rtf"):
            raise Malformed("this is rich text", "save it as plain text")
        if text.lstrip().startswith("{"):
            scores.games.append(self._score_record(file, text))
        elif is_position(text):
            self._read_position(file, text, scores)
        elif not names_a_side(text) and (delimiter := sheet_rows.delimiter_of(text)):
            self._read_table(file, tables.read_csv(text, delimiter), scores)
        else:
            self.score_sheets(file, read_sheets(self.sheet_rules, text), scores)

    def _read_position(self, file: str, text: str, scores: Scores) -> None:
        from fande.formats.faults import FaultyFile  # the referee is slow to import, and sheets never need it
        from fande.formats.positions.reading import read_position
        from fande.formats.positions.writing import write_position
        from fande.views.report import clock

        try:
            start = read_position(text, self.rules)
        except FaultyFile as error:
            scores.refused += [Refusal(file, fault.line or None, str(evolve(fault, line=0))) for fault in error.faults]
            return
        scored = Scored(file, None, "", ("", ""), start.result(), write_position(start), caveats=start.remarks)
        finished, when = start.position.phase == "over", clock(start.position)
        scores.games.append(evolve(scored, finished=finished, start=when, vouched=self.unverified))

    def _read_workbook(self, file: str, data: bytes, scores: Scores) -> None:
        worksheets = tables.read_xlsx(data)
        headed = {title: rows for title, rows in worksheets.items() if sheet_rows.has_heading(rows)}
        if not headed:
            raise Malformed("no worksheet has a row of headings such as game, player, side and fleet")
        for title, rows in worksheets.items():
            if title in headed:
                self._read_table(f"{file}[{title}]" if len(headed) > 1 else file, rows, scores)
                continue
            try:
                for row in rows if label_of(title) != REMARK else ():
                    sheet_rows.check_remark(
                        self.sheet_rules, row, "on a worksheet that has no headings of an end sheet"
                    )
                scores.notes.append(f"{file}: the worksheet {title} has no headings of an end sheet, and is not read")
            except SheetFault as fault:
                reason = f"{fault.reason}; give it headings, or name the worksheet 'notes'"
                scores.refused.append(Refusal(f"{file}[{title}]", fault.line, reason))

    def _read_table(self, file: str, rows: Iterable[tables.Row | SheetFault], scores: Scores) -> None:
        notes: list[str] = []
        try:
            self.score_sheets(file, sheet_rows.read_rows(self.sheet_rules, rows, notes), scores)
        except SheetFault as fault:
            scores.refused.append(_refusal(file, fault))
        scores.notes += [f"{file}: {note}" for note in notes]

    def score_sheets(self, file: str, sheets: Iterable[Sheet | SheetFault], scores: Scores) -> None:
        for sheet in sheets:
            scored = [sheet] if isinstance(sheet, SheetFault) else score_sheet(self.sheet_rules, file, sheet)
            if isinstance(scored, Scored):
                scores.games.append(scored)
            else:
                scores.refused += [_refusal(file, fault) for fault in scored]

    def _score_record(self, file: str, text: str) -> Scored:
        from fande.records.record import read_record  # the referee is slow to import, and sheets never need it

        record = read_record(text)
        if self.rules:
            house_rules.check_same(record.rules, self.rules)
        try:
            recording = self._verify(record)
        except Refused as error:
            if not self.unverified:
                fix = "on the judge's word it can be scored from the effects that it records"
                raise Remediable(str(error), fix, "add.unverified") from None
            return evolve(_score_position(file, text, record, record.final_position()), doubt=str(error), vouched=True)
        scored = _score_position(file, text, record, recording.game.position)
        earlier, caveats = recording.earlier, (*recording.caveats, *(record.start.remarks if record.start else ()))
        if earlier and not earlier.in_full:
            scored = evolve(scored, earlier_rules=earlier.account(), differing_lines=tuple(earlier.differences))
            return evolve(scored, caveats=caveats, vouched=self.unverified)
        return evolve(scored, caveats=(earlier.account(), *caveats) if earlier else caveats, vouched=self.unverified)

    def _verify(self, record: Record) -> Recording:
        from fande.records.verification import Unverified, verify

        if record.header.dice != "two-party":
            return verify(record)
        if self.two_party is None:
            raise Unverified("the commitments of a two-party record cannot be checked here")
        return self.two_party(record)


def _score_position(file: str, text: str, record: Record, position: Position) -> Scored:
    header, result = record.header, victory.result(position)
    scored = Scored(file, None, header.game, header.players, result, text, dice=header.dice)
    return evolve(scored, finished=position.phase == "over", start=_began_at(record))


def _began_at(record: Record) -> str:
    if record.start is None:
        return ""
    from fande.views.report import clock

    return clock(record.start.position)


def _is_other_document(path: Path, data: bytes) -> bool:
    """Whether a file is a folder's read-me, or results saved as JSON."""
    if path.suffix.casefold() not in (".md", ".json"):
        return False
    text = decode(data)
    return not names_a_side(text) and '"fande"' not in text[:100]


def _refusal(file: str, error: Refused) -> Refusal:
    return Refusal.of(error, file, error.line if isinstance(error, SheetFault) else None)


def _walk(folder: Path) -> Iterator[Path | Refusal]:
    """A folder's files, but for hidden ones and those that systems and spreadsheets leave lying about."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield Refusal(str(folder), None, f"cannot read the folder: {error.strerror}")
        return
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name.casefold() in _CLUTTER:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(folder / entry.name)
        elif os.path.isfile(entry):  # noqa: PTH113 (it never raises)
            yield folder / entry.name
        else:
            yield Refusal(entry.path, None, "this is not an ordinary file; name a linked folder by itself")
