from pathlib import Path

import click

from fande.cli import common, studies
from fande.lab.match import match
from fande.lab.views.match import match_json, match_lines
from fande.model.ruleset import Rules


@click.command("match")
@click.argument("a", type=common.PLAYER)
@click.argument("b", type=common.PLAYER)
@click.option("--games", type=int, default=200, metavar="N", show_default=True, help="How many games in all.")
@common.from_option
@studies.running_options
@common.rules_option
@common.json_option
def command(
    a: str,
    b: str,
    games: int,
    origin: Path | None,
    jobs: int | None,
    scheduler: str | None,
    seed: int,
    rules: Rules,
    as_json: bool,
) -> None:
    """Play two players against each other, and give the results with 95% intervals.

    A and B are bots (passive, random, captain, admiral), orders files, or module:Class. Each pair of games
    has the same dice, with sides and first move exchanged. An orders file keeps its own side, so then only
    the first move alternates. Ctrl-C reports the games finished so far.

    \b
    Example:
      fande match captain random --games 200 --seed 1
    """
    start, rules = common.beginning(origin, rules)
    with studies.running(jobs, scheduler) as (workers, progress):
        result = match(a, b, games, seed=seed, rules=rules, start=start, jobs=workers, progress=progress)
    common.print_result(as_json, match_json(result), match_lines(result, studies.width()))
    studies.finish(result.stopped)
