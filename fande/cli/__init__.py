"""The `fande` command. A command's module is imported only when it is run, which keeps start-up quick."""

import gc
from importlib import import_module
from typing import Any

import click

from fande.compiled import why_plain
from fande.model.errors import Refused

#: Each command, which is `command` in the module of its name, with its line in the list.
COMMANDS = {
    "Play": {
        "play": "Play a whole game, by bots, orders files or people",
        "serve": "Open the table in a browser",
        "mail": "Play by sending one file back and forth",
        "hint": "Ask the admiral what to do now",
        "position": "Write a game's position as text, to go on from",
        "check": "List every fault in an orders file",
        "report": "Tell what happened in a game",
    },
    "Judge": {
        "score": "Score end sheets, game records and positions",
        "event": "Run a tournament",
        "rules": "List the rules and what each rests on",
        "units": "List the units' figures",
    },
    "Study": {
        "odds": "Work out one battle's odds",
        "map": "Draw a position, or a set-up and the threats to it",
        "match": "Play two players against each other many times",
        "explore": "Compare set-ups on the same dice",
        "optimize": "Search for a better set-up",
    },
}
_SUMMARIES = {name: summary for group in COMMANDS.values() for name, summary in group.items()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUMMARIES:
            return None
        command: click.Command = import_module(f"fande.cli.{cmd_name}").command
        command.short_help = _SUMMARIES[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl(list(commands.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refused as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'input or output failed'}: {error.strerror}") from error


def _show_version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        from importlib import metadata

        build = f"plain Python, since {why_plain()}" if why_plain() else "compiled"
        click.echo(f"fande, version {metadata.version('fande')} ({build})")
        ctx.exit()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and build.",
)
def main() -> None:
    """Referee, scorer and set-up laboratory for the Federation & Empire tournament scenario
    "The War That Could Have Been".

    \b
    Example:
      fande play --seed 1
    """
    gc.set_threshold(100_000)  # a game makes many small tuples and few cycles; collecting less often saves a sixth
