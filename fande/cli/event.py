import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from attrs import asdict, evolve

from fande.cli import common
from fande.cli.score import read_files, unverified_option, verify_by_mail
from fande.desk import house_rules, listings
from fande.desk.desk import Desk, Receipt
from fande.desk.scoring import Scores
from fande.formats import tables
from fande.formats.players import read_players
from fande.model.errors import Refused
from fande.model.files import read_bytes, write_file
from fande.model.ruleset import Rules

folder_argument = click.argument("folder", type=common.FILE, metavar="DIR")
reason_option = click.option("--reason", default="", metavar="TEXT", help="Why, for the log.")
round_option = click.option("--round", type=int, metavar="N", help="The round.  [default: the latest]")
rematch_option = click.option("--rematch", is_flag=True, help="Override the rule against meeting twice.")


def _cuts(_context: click.Context, _option: click.Parameter, text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"(all|[0-9]{1,6})(, ?(all|[0-9]{1,6}))*", text):
        raise click.BadParameter("write a number of players, or all, or one for each round as in 8,4,2")
    return None if text is None else [int(cut.replace("all", "0")) for cut in text.split(",")]


cut_option = click.option(
    "--cut", "cuts", callback=_cuts, metavar="N", help="How many go on after a round: 8, or 8,4,2, or all."
)


class InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group("event", cls=InOrder)
def command() -> None:
    """Run a tournament, kept in one folder of plain text. Every change is logged and can be undone.

    \b
    Example:
      fande event new open --players names.txt
      fande event pair open
      fande event add open table-1.txt table-2.txt
      fande event standings open
    """


def at_desk(name: str, example: str) -> Callable[[Callable[..., None]], click.Command]:
    """A subcommand on an event that exists. Its function takes the desk in place of DIR."""

    def decorate(function: Callable[..., None]) -> click.Command:
        @wraps(function)
        def run(folder: Path, rules: Rules, **options: Any) -> None:
            desk = Desk(folder)
            if common.rules_given() and house_rules.changes(own := desk.event().rules) != house_rules.changes(rules):
                raise Refused(f"the event is under {house_rules.describe(own)}", "its rules are set by 'event new'")
            function(desk, **options)

        epilog = f"\b\nExample:\n  fande event {name} open {example}".rstrip()
        made = command.command(name, epilog=epilog)(folder_argument(run))
        return common.json_option(common.rules_option(made))

    return decorate


def _acknowledge(receipt: Receipt, as_json: bool) -> None:
    if as_json:
        refused = [refusal.to_json() for refusal in receipt.refused]
        common.print_json({"change": receipt.change, "said": receipt.lines, "refused": refused})
    else:
        logged = f"Logged as change {receipt.change}." if receipt.change else "Nothing was changed."
        common.print_lines([*receipt.lines, f"{logged} {listings.progress(receipt.event)}."])
        if receipt.refused:
            common.print_lines([f"Refused: {refusal}" for refusal in receipt.refused], err=True)
    if receipt.refused:
        raise SystemExit(1)


@command.command("new", epilog="\b\nExample:\n  fande event new open --players names.txt --rounds 3 --cut 8,4")
@folder_argument
@click.option("--players", required=True, type=common.FILE, metavar="FILE", help="One name a line, or a spreadsheet.")
@click.option("--rounds", type=int, metavar="N", help="How many rounds.  [default: 2]")
@cut_option
@click.option("--seed", type=int, metavar="N", help="Fixes the draw and the lot.  [default: at random]")
@click.option("--name", default="", metavar="TEXT", help="The event's title.  [default: the folder's name]")
@common.rules_option
@common.json_option
def new(
    folder: Path,
    players: Path,
    rounds: int | None,
    cuts: list[int] | None,
    seed: int | None,
    name: str,
    rules: Rules,
    as_json: bool,
) -> None:
    """Start an event.

    Without --cut, the top half goes on after each round, rounded up to an even number.
    """
    names = read_players(str(players), read_bytes(players))
    desk = Desk.create(folder, names, rounds, cuts or (), seed, rules, name)
    _acknowledge(Receipt(desk.event(), 1, [*desk.log()[0].said, f"Players: {'; '.join(names)}"]), as_json)


@at_desk("pair", "")
@click.option("--cut", "cuts", callback=_cuts, metavar="N", help="How many go into this round, or all.")
@click.option("--again", is_flag=True, help="Pair the latest round afresh, if it has no result yet.")
@rematch_option
@reason_option
def pair(desk: Desk, cuts: list[int] | None, again: bool, rematch: bool, reason: str, as_json: bool) -> None:
    """Pair the next round."""
    if cuts and cuts[1:]:
        raise click.UsageError("--cut takes one figure here")
    receipt = desk.pair(cuts[0] if cuts else None, rematch, again, reason)
    event = receipt.event
    if as_json:
        common.print_json(listings.pairing_json(event.latest) | {"change": receipt.change})
    else:
        logged = [f"Logged as change {receipt.change}."] if receipt.change else receipt.lines
        common.print_lines([*listings.pairing_lines(event, event.latest), *logged])


def sheet_options(function: Callable[..., None]) -> Callable[..., None]:
    fed = click.option("--fed", metavar="NAME", help="Who played the Federation, if the file does not say.")
    klingon = click.option("--klingon", metavar="NAME", help="Who played the Klingons, likewise.")
    return fed(klingon(round_option(unverified_option(function))))


def _read(
    desk: Desk, files: tuple[Path, ...], fed: str | None, klingon: str | None, round: int | None, unverified: bool
) -> list[Scores]:
    read = list(read_files(desk.scorer(verify_by_mail, unverified), files))
    if (fed or klingon) and sum(len(scores.games) for scores in read) > 1:
        raise click.UsageError("--fed and --klingon are for one game at a time")
    for scores in read:
        scores.games = [
            evolve(game, players=(fed or game.players[0], klingon or game.players[1]), round=round or game.round)
            for game in scores.games
        ]
    return read


@at_desk("add", "table-1.txt round-1.xlsx games/")
@click.argument("files", nargs=-1, required=True, type=common.FILE, metavar="FILE...")
@sheet_options
def add(desk: Desk, as_json: bool, **sheets: Any) -> None:
    """Take in end sheets and game records.

    Each finds its table by its players' names. A FILE of - is standard input.
    """
    _acknowledge(desk.add(_read(desk, **sheets)), as_json)


@at_desk("standings", "")
def standings(desk: Desk, as_json: bool) -> None:
    """Show the standings and the cut."""
    event = desk.event()
    if as_json:
        common.print_json(listings.standings_json(event))
    else:
        common.print_lines(listings.standings_lines(event, common.terminal_width()))


@at_desk("pairings", "--round 1")
@round_option
def pairings(desk: Desk, round: int | None, as_json: bool) -> None:
    """Show a round's tables, and which are in."""
    event = desk.event()
    if as_json:
        common.print_json(listings.pairing_json(event.round(round)))
    else:
        common.print_lines(listings.pairing_lines(event, event.round(round)))


@at_desk("show", "Blue")
@click.argument("player")
def show(desk: Desk, player: str, as_json: bool) -> None:
    """Show the working behind a player's total."""
    from fande.desk.account import account

    rows, lines = account(desk, player, verify_by_mail)
    if as_json:
        common.print_json({"games": [dict(zip(rows[0], row, strict=True)) for row in rows[1:]], "working": lines})
    else:
        common.print_lines([*listings.aligned(rows), *lines])


@at_desk("drop", "Blue")
@click.argument("player")
@reason_option
def drop(desk: Desk, player: str, reason: str, as_json: bool) -> None:
    """Take a player out. He keeps his points."""
    _acknowledge(desk.drop(player, reason), as_json)


@at_desk("enter", "Green")
@click.argument("player")
@click.option("--next-round", is_flag=True, help="Leave the round under way as it is.")
@reason_option
def enter(desk: Desk, player: str, next_round: bool, reason: str, as_json: bool) -> None:
    """Enter a player late, or again.

    While a round is under way he plays whoever has the bye, or else takes it. Between rounds he joins the next,
    over and above those who make the cut.
    """
    _acknowledge(desk.enter(player, next_round, reason), as_json)


@at_desk("swap", "Blue Green")
@click.argument("one", metavar="PLAYER")
@click.argument("other", metavar="PLAYER")
@rematch_option
@reason_option
def swap(desk: Desk, one: str, other: str, rematch: bool, reason: str, as_json: bool) -> None:
    """Make two players change places.

    Either may have the bye, or be outside the round.
    """
    _acknowledge(desk.swap(one, other, rematch, reason), as_json)


@at_desk("forfeit", "Red")
@click.argument("absent", nargs=-1, required=True, metavar="PLAYER [OPPONENT]")
@round_option
@reason_option
def forfeit(desk: Desk, absent: tuple[str, ...], round: int | None, reason: str, as_json: bool) -> None:
    """Record a no-show.

    He scores 0 for the round and his opponent has a bye. Name both if neither came.
    """
    _acknowledge(desk.forfeit(absent, round, reason), as_json)


@at_desk("concede", "Red")
@click.argument("player")
@round_option
@reason_option
def concede(desk: Desk, player: str, round: int | None, reason: str, as_json: bool) -> None:
    """Record that a player gave up.

    Add the sheet of the board as it stands first. He loses, and both keep their scores.
    """
    _acknowledge(desk.concede(player, round, reason), as_json)


@at_desk("correct", "table-1.txt\n  fande event correct open --score Blue 12 --score Red -3 --reason 'sheet lost'")
@click.argument("files", nargs=-1, type=common.FILE, metavar="[FILE]...")
@click.option("--score", type=(str, int), multiple=True, metavar="PLAYER N", help="A player's score; give two.")
@click.option("--clear", metavar="PLAYER", help="Take away the result of his table in the latest round.")
@reason_option
@sheet_options
def correct(
    desk: Desk, score: tuple[tuple[str, int], ...], clear: str | None, reason: str, as_json: bool, **sheets: Any
) -> None:
    """Replace a result, or enter a score yourself.

    A score is the player's own, after the 300 count, and needs a --reason. Rounds already posted stand.
    """
    if bool(sheets["files"]) + bool(score) + bool(clear) != 1 or len(score) not in (0, 2):
        raise click.UsageError("give new sheets, or --score for each of two players, or --clear")
    if score:
        receipt = desk.award(dict(score), reason, sheets["round"])
    else:
        receipt = desk.clear(clear, reason, sheets["round"]) if clear else desk.correct(_read(desk, **sheets), reason)
    _acknowledge(receipt, as_json)


@at_desk("set", "--rounds 3")
@click.option("--rounds", type=int, metavar="N", help="How many rounds in all.")
@cut_option
@reason_option
def replan(desk: Desk, rounds: int | None, cuts: list[int] | None, reason: str, as_json: bool) -> None:
    """Change the number of rounds, or the cut."""
    if rounds is None and cuts is None:
        raise click.UsageError("give --rounds or --cut")
    _acknowledge(desk.replan(rounds, cuts, reason), as_json)


@at_desk("undo", "7")
@click.argument("change", type=int, required=False)
@reason_option
def undo(desk: Desk, change: int | None, reason: str, as_json: bool) -> None:
    """Undo the last change, or any by its number.

    To bring a change back, undo its undo.
    """
    _acknowledge(desk.undo(change, reason), as_json)


@at_desk("log", "")
def log(desk: Desk, as_json: bool) -> None:
    """List every change."""
    entries = desk.log()
    if as_json:
        common.print_json({"log": list(map(asdict, entries))})
    else:
        common.print_lines(line for entry in entries for line in entry.lines())


@at_desk("print", "pairings sheets")
@click.argument("names", nargs=-1, type=click.Choice(listings.PAGES), metavar=f"[{'|'.join(listings.PAGES)}]...")
@click.option("--out", type=common.FILE, metavar="FILE.html", help="Where one page goes.  [default: DIR/pages]")
@common.force_option
def print_pages(desk: Desk, names: tuple[str, ...], out: Path | None, force: bool, as_json: bool) -> None:
    """Write pages to print from a browser."""
    from fande.desk import pages

    if out and len(names) != 1:
        raise click.UsageError("--out is for one page")
    common.check_writable(out, force)
    if out:
        write_file(out, pages.page(desk.event(), names[0]))
    _wrote([out] if out else pages.write_pages(desk.event(), desk.folder / "pages", names), as_json)


@at_desk("export", "--out results.xlsx\n  fande event export open games --out games.csv")
@click.argument(
    "names", nargs=-1, type=click.Choice([*listings.LISTINGS]), metavar=f"[{'|'.join(listings.LISTINGS)}]..."
)
@click.option("--out", required=True, type=common.FILE, metavar="FILE", help="A name ending in .csv or .xlsx.")
@common.force_option
def export(desk: Desk, names: tuple[str, ...], out: Path, force: bool, as_json: bool) -> None:
    """Write the results as CSV or XLSX.

    A workbook holds every listing, and a CSV file the standings, unless you name others.
    """
    suffix = out.suffix.casefold()
    if suffix != ".xlsx" and (suffix != ".csv" or names[1:]):
        raise click.UsageError("--out must end in .xlsx, or in .csv for one listing")
    common.check_writable(out, force)
    event = desk.event()
    names = names or tuple(listings.LISTINGS if suffix == ".xlsx" and event.rounds else ["standings"])
    rows = {name: listings.LISTINGS[name](event) for name in names}
    write_file(out, tables.write_xlsx(rows) if suffix == ".xlsx" else tables.write_csv(rows[names[0]]))
    _wrote([out], as_json)


def _wrote(paths: list[Path], as_json: bool) -> None:
    if as_json:
        common.print_json({"files": list(map(str, paths))})
    else:
        common.print_lines(f"Wrote {path}" for path in paths)
