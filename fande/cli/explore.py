from pathlib import Path

import click

from fande.cli import common, studies
from fande.lab.conditions import Moving
from fande.lab.explore import explore
from fande.lab.views.study import study_csv, study_json, study_lines
from fande.model.errors import Refused
from fande.model.files import write_file
from fande.model.ruleset import Rules
from fande.model.sides import Side


@click.command("explore")
@click.argument("setups", nargs=-1, required=True, type=common.PLAYER, metavar="SETUP...")
@studies.opponents_option
@click.option("--games", type=int, default=200, metavar="N", show_default=True, help="Games for each set-up.")
@click.option("--side", type=common.SIDE, help="Whose set-ups they are, if all are bots.")
@studies.moving_option
@common.from_option
@click.option("--html", type=common.FILE, metavar="FILE", help="Write a page with charts and heat maps.")
@click.option("--csv", type=common.FILE, metavar="FILE", help="Write the figures for a spreadsheet.")
@studies.running_options
@common.force_option
@common.rules_option
@common.json_option
def command(
    setups: tuple[str, ...],
    opponents: tuple[str, ...],
    games: int,
    side: Side | None,
    moving: Moving,
    origin: Path | None,
    html: Path | None,
    csv: Path | None,
    jobs: int | None,
    scheduler: str | None,
    seed: int,
    force: bool,
    rules: Rules,
    as_json: bool,
) -> None:
    """Compare set-ups or whole plans of one side on the same dice, and say whether the difference is real.

    A SETUP is an orders file, or a bot for its own set-up. The results hold against the opponents named,
    and are not the balance of the game. Ctrl-C reports the games finished so far.

    \b
    Example:
      fande explore klingon-best klingon-hammer captain --games 400 --html study.html
    """
    for path in html, csv:
        common.check_writable(path, force)
    if html and csv and html.resolve() == csv.resolve():
        raise Refused(f"--html and --csv both name {csv}")
    start, rules = common.beginning(origin, rules)
    with studies.running(jobs, scheduler) as (workers, progress):
        study = explore(
            setups,
            opponents,
            games,
            side=side,
            moving=moving,
            seed=seed,
            rules=rules,
            start=start,
            jobs=workers,
            progress=progress,
        )
    # Before the files, so that a full disk does not lose hours of games.
    common.print_result(as_json, study_json(study), study_lines(study, studies.width()))
    if csv:
        write_file(csv, study_csv(study))
    if html:
        from fande.lab.views.page import study_page

        write_file(html, study_page(study).encode(errors="replace"))
    studies.finish(study.stopped)
