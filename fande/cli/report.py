from pathlib import Path

import click

from fande.cli import common
from fande.model.errors import Refused
from fande.model.files import write_file
from fande.model.ruleset import Rules
from fande.records.record import load_record
from fande.rules import victory
from fande.views import report
from fande.views.score import result_json, result_lines


@click.command("report")
@click.argument("game", type=common.FILE)
@click.option(
    "--html",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Write one offline page that steps through the game on the map.  [default: GAME.html]",
)
@click.option("--brief", is_flag=True, help="Only the battles.")
@click.option("--rounds", is_flag=True, help="Every round's dice and arithmetic too.")
@common.force_option
@common.rules_option
@common.json_option
def command(game: Path, html: str | None, brief: bool, rounds: bool, force: bool, rules: Rules, as_json: bool) -> None:
    """Tell what happened in a saved game, then each side's luck and the score.

    It shows the record as it was kept; fande score checks it.

    \b
    Examples:
      fande report game.fande --rounds
      fande report game.fande --html game.html
    """
    record = load_record(game)
    common.check_same_rules(record.rules, rules)
    page = None if html is None else Path(html) if html else game.with_suffix(".html")
    if page and page.exists() and page.samefile(game):
        raise Refused(f"{page} is the game's record", "give the page another name")
    common.check_writable(page, force)
    position, header = record.final_position(), record.header
    result, finished = victory.result(position), position.phase == "over"
    detail = report.ROUNDS if rounds else report.BRIEF if brief else report.ORDERS
    lines = [*report.report_lines(record, detail), "", *report.luck_lines(record)]
    if page:
        from fande.views.report_page import report_page  # Jinja is slow to import

        write_file(page, report_page(record).encode(errors="replace"))
    if as_json:
        told = {"finished": finished, "start": header.start or None, "report": lines, "html": page and str(page)}
        common.print_json(result_json(result, header.game, header.players) | told)
    elif page:
        common.print_lines([f"The report is in {page}; open it in a browser."])
    else:
        unfinished = [] if finished else ["The game is unfinished, and scored as it stands.", ""]
        common.print_lines([*lines, "", *unfinished, *result_lines(result, header.players)])
