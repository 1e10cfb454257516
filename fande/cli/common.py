"""Options and output that the commands share."""

import glob
import json
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from fande.model.errors import Refused
from fande.model.ruleset import Rules, read_rules
from fande.model.sides import Side
from fande.model.words import printable

if TYPE_CHECKING:
    from fande.formats.positions.start import Start

T = TypeVar("T")

INTERRUPTED = 130  #: the exit status that shells give to Ctrl-C
FILE = click.Path(path_type=Path)  # a missing file is refused input, not wrong usage, so readers report it


class ParsedType(click.ParamType[T]):
    """Text that a function reads. If the function refuses it, that is wrong usage."""

    def __init__(self, name: str, read: Callable[[str], T]) -> None:
        self.name, self.read = name, read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> T:
        try:
            return self.read(str(value))
        except Refused as error:
            self.fail(str(error), param, ctx)


class PlayerType(click.ParamType[str]):
    """A bot, an orders file or module:Class. It is only text, but it completes."""

    name = "player"

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        from fande.orders_files.plan import BOTS, shipped_plans

        folder, start = os.path.split(incomplete)
        files = [str(Path(folder, file.name)) for file in Path(folder).glob(f"{glob.escape(start)}*")]
        names = [name for name in (*BOTS, *shipped_plans()) if name.startswith(incomplete)]
        return [CompletionItem(name) for name in names + sorted(files)]


SIDE, PLAYER = ParsedType("side", Side.named), PlayerType()

rules_option = click.option(
    "--rules",
    type=FILE,
    metavar="FILE.toml",
    callback=lambda _context, _option, path: read_rules(path),
    help="House rules that override any figure or ruling.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON and nothing else.")
force_option = click.option("--force", is_flag=True, help="Overwrite the output file if there is one.")
from_option = click.option(
    "--from", "origin", type=FILE, metavar="FILE", help="Begin from this position, or from a saved game as it stands."
)


def rules_given() -> bool:
    return click.get_current_context().get_parameter_source("rules") is click.core.ParameterSource.COMMANDLINE


def check_same_rules(of_record: Rules, given: Rules) -> None:
    """A saved game carries its own rules, so --rules can only confirm them."""
    if rules_given():
        from fande.desk.house_rules import check_same

        check_same(of_record, given)


def load_position(path: Path, rules: Rules) -> "Start":
    """Read a position, which brings its own rules if it names any, and tell of whatever is unlikely in it."""
    from fande.records.starts import load_start  # slow to import

    start = load_start(path, rules if rules_given() else None)
    check_same_rules(start.position.rules, rules)
    if start.remarks:
        print_lines((f"Remark: {path}: {remark}" for remark in start.remarks), err=True)
    return start


def beginning(origin: Path | None, rules: Rules) -> "tuple[Start | None, Rules]":
    """What --from names, if anything, and the rules to play under."""
    start = load_position(origin, rules).playable() if origin else None
    return start, start.position.rules if start else rules


def check_writable(path: Path | None, force: bool) -> None:
    """Refuse, before any work is done, to overwrite a file unasked or to write where there is no folder."""
    if path is None:
        return
    if path.is_dir():
        raise Refused(f"{path} is a folder", "name a file")
    if path.exists() and not force:
        raise Refused(f"{path} exists already", "choose another name, or add --force to overwrite it")
    if not path.parent.is_dir():
        raise Refused(f"there is no folder {path.parent}")


def print_result(as_json: bool, value: object, lines: Iterable[str]) -> None:
    if as_json:
        print_json(value)
    else:
        print_lines(lines)


def print_written(as_json: bool, paths: list[Path]) -> None:
    print_result(as_json, {"files": list(map(str, paths))}, (f"Wrote {path}" for path in paths))


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, default=_plain))


def _plain(value: Decimal | frozenset[str]) -> object:
    """A figure of the rules, in a type that JSON has."""
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return sorted(value)


def terminal_width(err: bool = False) -> int:
    """The columns that output has to fit, or 0 in a pipe."""
    return shutil.get_terminal_size().columns if (sys.stderr if err else sys.stdout).isatty() else 0


def print_lines(lines: Iterable[str], err: bool = False) -> None:
    """Print text, folded to a terminal's width. A pipe gets the lines as they are."""
    stream = sys.stderr if err else sys.stdout
    width = terminal_width(err)
    shown = [
        _folded(_printable(line, stream.encoding or "utf-8"), width) for text in lines for line in text.split("\n")
    ]
    click.echo("\n".join(shown), err=err)


def _printable(line: str, encoding: str) -> str:
    """Users' text stays text: no control character reaches the terminal, nor one that it cannot encode."""
    if not encoding.lower().startswith("utf"):
        line = line.replace("±", "+/-")
    return printable(line).encode(encoding, "replace").decode(encoding)


def _folded(line: str, width: int) -> str:
    if not width or len(line) <= width:
        return line
    indent = " " * min(len(line) - len(line.lstrip()) + 4, width // 2)
    return textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)
