from pathlib import Path

import click

from fande.cli import common
from fande.formats.record import load_record
from fande.rules import victory
from fande.views import report
from fande.views.score import result_json, result_lines


@click.command("report")
@click.argument("game", type=common.FILE)
@click.option("--brief", is_flag=True, help="Only the battles.")
@click.option("--rounds", is_flag=True, help="Every round's dice and arithmetic too.")
@common.json_option
def command(game: Path, brief: bool, rounds: bool, as_json: bool) -> None:
    """Tell what happened in a saved game, then its score.

    It shows the record as it was kept; fande score checks it.

    \b
    Example:
      fande report game.fande --rounds
    """
    record = load_record(game)
    position, header = record.final_position(), record.header
    result = victory.result(position)
    lines = list(report.report_lines(record, report.ROUNDS if rounds else report.BRIEF if brief else report.ORDERS))
    if as_json:
        finished = position.phase == "over"
        common.print_json(result_json(result, header.game, header.players) | {"finished": finished, "report": lines})
    else:
        unfinished = ["The game is unfinished, and scored as it stands.", ""] * (position.phase != "over")
        common.print_lines([*lines, "", *unfinished, *result_lines(result, header.players)])
