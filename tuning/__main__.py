import subprocess
import sys

import click

from fande.lab.workers import collect_rarely
from tuning import admiral, captain, measure, set_ups

#: Each step runs in a process of its own, since the bots read their data files as they are imported.
EVERYTHING = ("captain", "set-ups", "captain --seed 2", "set-ups --seed 2", "admiral")

seed_option = click.option("--seed", default=1, show_default=True, help="Another seed gives other games.")


@click.group(invoke_without_command=True)
@click.pass_context
def main(context: click.Context) -> None:
    """Make the bots' data files again, going on from those in fande/data/bots. With no command, do every step."""
    collect_rarely()
    for step in () if context.invoked_subcommand else EVERYTHING:
        subprocess.run([sys.executable, "-m", "tuning", *step.split()], check=True)


@main.command("captain")
@click.option("--games", default=24_000, show_default=True)
@seed_option
def tune_captain(games: int, seed: int) -> None:
    """Tune the captain's weights by self-play."""
    captain.tune(games, seed)


@main.command("set-ups")
@click.option("--games", default=8000, show_default=True, help="For each of the four.")
@seed_option
def search_set_ups(games: int, seed: int) -> None:
    """Search for the captain's set-ups."""
    set_ups.search(games, seed)


@main.command("admiral")
@click.option("--games", default=3000, show_default=True)
@seed_option
def fit_admiral(games: int, seed: int) -> None:
    """Fit the admiral's evaluation and forecast."""
    admiral.fit(games, seed)


@main.command("measure")
@click.argument("bot", type=click.Choice(["captain", "admiral"]))
@click.option("--games", type=int, help="In each match.  [default: 400 for the captain, 120 for the admiral]")
def measure_bot(bot: str, games: int | None) -> None:
    """Measure a bot's strength. This changes no file."""
    if bot == "captain":
        measure.captain(games or 400)
    else:
        measure.admiral(games or 120)


if __name__ == "__main__":
    main()
