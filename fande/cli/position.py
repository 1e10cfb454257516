from pathlib import Path

import click

from fande.cli import common
from fande.formats.positions.clock import clock_of, read_stage
from fande.formats.positions.writing import write_position
from fande.model.errors import Refused
from fande.model.files import read_text, write_file
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.records.record import is_record, load_record
from fande.records.starts import starts_of


@click.command("position")
@click.argument("game", type=common.FILE)
@click.option("--turn", type=click.IntRange(1), metavar="N", help="As this turn began.  [default: as the game stands]")
@click.option("--side", type=common.SIDE, help="As this side's half of the turn began.")
@click.option("--phase", type=common.ParsedType("phase", read_stage), help="As this phase began, such as movement.")
@click.option("--out", type=common.FILE, metavar="FILE", help="Write it here, instead of printing it.")
@common.force_option
@common.rules_option
@common.json_option
def command(
    game: Path,
    turn: int | None,
    side: Side | None,
    phase: str | None,
    out: Path | None,
    force: bool,
    rules: Rules,
    as_json: bool,
) -> None:
    """Write a saved game's position as plain text, which you can edit.

    score, map and hint take the file, and play, check, match, explore and mail begin from it with --from.
    Given a position instead of a game, this checks it and writes it tidily.

    \b
    Example:
      fande position game.fande --turn 2 --side klingon --out turn-2.txt
      fande play --from turn-2.txt --klingon human
    """
    if out and out.exists() and game.exists() and out.samefile(game):
        raise Refused(f"{out} is the file that is being read", "give the position another name")
    common.check_writable(out, force)
    asked, exact = (turn, side, phase) != (None, None, None), True
    if is_record(read_text(game)):
        starts = starts_of(load_record(game))
        start, exact = starts.find(turn, side, phase), asked or starts.exact
        common.check_same_rules(start.position.rules, rules)
    elif asked:
        raise click.UsageError("--turn, --side and --phase go with a saved game")
    else:
        start = common.load_position(game, rules)
    text, when = write_position(start), str(clock_of(start))
    if out:
        write_file(out, text)
    if not exact:
        common.print_lines(["Note: a move or a battle is half done, so this is the position just before it."], err=True)
    told = {"start": when, "text": text, "file": out and str(out), "exact": exact, "remarks": start.remarks}
    common.print_result(as_json, told, [f"The position at {when} is in {out}" if out else text.rstrip()])
