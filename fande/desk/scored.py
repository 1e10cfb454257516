"""A game that has been scored, and a file or line that could not be."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import define, field, frozen

from fande.desk import house_rules
from fande.model.errors import Refused, Remediable
from fande.model.sides import Side
from fande.rules import victory
from fande.views.score import result_json, result_lines

_DICE = {
    "seeded": "Dice: from a seed, which whoever ran the game could have picked.",
    "entered": "Dice: entered by hand, so they could have been picked.",
    "two-party": "Dice: two-party, from both players' secrets, so neither could have picked them.",
}


@frozen
class Refusal:
    file: str
    line: int | None
    reason: str
    remedy: str = ""  #: as in `Remediable`

    @staticmethod
    def of(error: Refused, file: str = "", line: int | None = None) -> Refusal:
        return Refusal(file, line, str(error), error.remedy if isinstance(error, Remediable) else "")

    @property
    def message(self) -> str:
        return f"line {self.line}: {self.reason}" if self.line else self.reason

    def __str__(self) -> str:
        return f"{self.file}{', ' if self.line else ': '}{self.message}" if self.file else self.message

    def to_json(self) -> dict[str, Any]:
        return {"file": self.file, "line": self.line, "message": self.message}


@frozen
class Scored:
    """One game, and what its score rests on."""

    file: str
    line: int | None
    game: str
    players: tuple[str, str]
    result: victory.Result
    text: str  #: the sheet or the record, as plain text that scores the same
    round: int | None = None
    conceded: Side | None = None
    finished: bool = True
    dice: str | None = None  #: how a record's dice were made; None for a sheet
    doubt: str = ""  #: why a record is unverified
    caveats: tuple[str, ...] = ()  #: whatever else verification has to tell
    #: What was and was not checked, if a record could not be refereed in full, being of an earlier revision.
    earlier_rules: str = ""
    differing_lines: tuple[int, ...] = ()  #: those of such a record that the present referee does not bear out
    vouched: bool = False  #: whether the judge takes it though it is not refereed in full
    start: str = ""  #: when a position stands, or the one that a record began from

    @property
    def winner(self) -> Side | None:
        return self.result.winner if self.conceded is None else self.conceded.enemy

    def labels(self) -> list[str]:
        """What a judge should know before trusting the score."""
        labels = []
        if self.doubt:
            labels.append(f"UNVERIFIED, and scored from the effects that it records: {self.doubt}")
            labels.append(f"Dice: {self.dice}, by the record's own word.")
        elif self.dice:
            checked = f"EARLIER RULES, so not refereed in full: {self.earlier_rules}." if self.earlier_rules else ""
            labels += [checked or "Verified by replay.", _DICE[self.dice]]
            labels += [f"Note: {caveat}." for caveat in self.caveats]
        if self.start and self.dice:
            labels.append(f"FROM A POSITION at {self.start}, so nothing before that was refereed.")
        elif self.start:
            labels += [f"POSITION at {self.start}.", *(f"Remark: {caveat}." for caveat in self.caveats)]
        if not self.finished:
            labels.append("UNFINISHED, and scored as it stands.")
        if changes := house_rules.changes(self.result.rules):
            labels.append(f"HOUSE RULES: {', '.join(changes)}")
        return labels

    def lines(self) -> Iterator[str]:
        where = self.file + (f", line {self.line}" if self.line and self.line > 1 else "")
        yield f"== {self.game} ({where})" if self.game else f"== {where}"
        yield from self.labels()
        yield ""
        yield from result_lines(self.result, self.players, self.conceded, fleets=True)

    def to_json(self) -> dict[str, Any]:
        return result_json(self.result, self.game, self.players, self.conceded) | {
            "file": self.file,
            "line": self.line,
            "finished": self.finished,
            "dice": self.dice,
            "verified": None if self.dice is None else not (self.doubt or self.earlier_rules),
            "earlier_rules": self.earlier_rules or None,
            "from_position": self.start or None,
            "differing_lines": self.differing_lines,
            "house_rules": house_rules.changes(self.result.rules),
            "caveats": self.caveats,
            "labels": self.labels(),
        }


@define
class Scores:
    """The games that one file holds, and whatever in it was refused or passed over."""

    games: list[Scored] = field(factory=list)
    refused: list[Refusal] = field(factory=list)
    notes: list[str] = field(factory=list)  #: the titles, columns and worksheets that were passed over
