from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click
from attrs import evolve

from fande.cli import common
from fande.desk import house_rules
from fande.desk.scored import Refusal, Scored, Scores
from fande.desk.scoring import Scorer
from fande.model.files import LARGEST_FILE, write_file
from fande.model.ruleset import Rules
from fande.views.score import verdict

if TYPE_CHECKING:
    from fande.records.record import Record
    from fande.records.recording import Recording


def verify_by_mail(record: Record) -> Recording:
    from fande.mail import verify  # slow to import, and most files are not mail games

    return verify(record)


def read_files(scorer: Scorer, files: Iterable[Path]) -> Iterator[Scores]:
    for file in files:
        if str(file) == "-":
            yield scorer.read("standard input", sys.stdin.buffer.read(LARGEST_FILE + 1))
        else:
            yield from scorer.read_paths([file])


@click.command("score")
@click.argument("files", nargs=-1, type=common.FILE, metavar="FILE...")
@click.option("--brief", is_flag=True, help="One line for each game.")
@click.option("--unverified", is_flag=True, help="Score a record that fails verification from its recorded effects.")
@click.option("--blank", type=common.FILE, metavar="OUT", help="Write a blank sheet: .txt, .csv, .xlsx or .html.")
@common.force_option
@common.rules_option
@common.json_option
def command(
    files: tuple[Path, ...], brief: bool, unverified: bool, blank: Path | None, force: bool, rules: Rules, as_json: bool
) -> None:
    """Score end sheets (text, CSV or XLSX), game records and positions, or folders of them.

    A record is verified by replay. Whatever cannot be scored is listed with its file, line and reason,
    and the exit status is then 1. A FILE of - is standard input.

    \b
    Example:
      fande score --blank table-1.txt
      fande score table-1.txt round-2.xlsx games/
    """
    if bool(files) == bool(blank):
        raise click.UsageError("name the files to score, or give --blank alone")
    if blank:
        _write_blank(blank, force, rules, as_json)
        return
    scorer = Scorer(rules if common.rules_given() else None, verify_by_mail, unverified)
    games, count, notes = [], 0, []
    refused: list[Refusal] = []
    for scores in read_files(scorer, files):
        count += len(scores.games)
        refused += [evolve(r, reason=f"{r.reason} (--unverified)") if r.remedy else r for r in scores.refused]
        notes += scores.notes
        for scored in scores.games:
            if as_json:
                games.append(scored.to_json())
            else:
                common.print_lines([_brief(scored)] if brief else [*scored.lines(), ""])
    if as_json:
        common.print_json({"games": games, "refused": [refusal.to_json() for refusal in refused], "notes": notes})
    elif notes or refused or count > 1:
        total = f"{count} scored, {len(refused)} refused"
        common.print_lines([*(f"Note: {note}" for note in notes), *(f"Refused: {r}" for r in refused), total], err=True)
    if refused:
        raise SystemExit(1)


def _brief(scored: Scored) -> str:
    flags = {
        "UNVERIFIED": scored.doubt,
        "EARLIER RULES": scored.earlier_rules,
        "FROM A POSITION" if scored.dice else "POSITION": scored.start,
        "UNFINISHED": not scored.finished,
        "HOUSE RULES": house_rules.changes(scored.result.rules),
    }
    marks = "".join(f" [{flag}]" for flag, raised in flags.items() if raised)
    return f"{scored.game or scored.file}: {verdict(scored.result, scored.players, scored.conceded)}{marks}"


def _write_blank(path: Path, force: bool, rules: Rules, as_json: bool) -> None:
    from fande.desk.blanks import blank_sheet

    common.check_writable(path, force)
    write_file(path, blank_sheet(rules, path.suffix))
    common.print_written(as_json, [path])
