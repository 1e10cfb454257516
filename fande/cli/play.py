import secrets
import traceback
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from fande.cli import common
from fande.model.errors import Refused
from fande.model.ruleset import Rules
from fande.model.sides import SIDES, Side
from fande.players.base import Player
from fande.players.from_position import maker_from
from fande.records.record import Header, Record, load_record
from fande.records.recording import Recording
from fande.session.saved_game import SavedGame
from fande.session.session import Human, Session
from fande.terminal.conversation import Conversation
from fande.terminal.resuming import HUMAN, command_to_resume, resume, trusted_player
from fande.terminal.terminal import Quit, Terminal
from fande.views import report
from fande.views.score import result_json, result_lines


@click.command("play")
@click.option(
    "--fed", "--federation", type=common.PLAYER, metavar="P", help="Who plays the Federation.  [default: captain]"
)
@click.option("--klingon", type=common.PLAYER, metavar="P", help="Who plays the Klingons.  [default: captain]")
@click.option("--first", type=common.SIDE, help="Who sets up and moves first.  [default: by the opening roll]")
@click.option("--seed", type=int, help="Fixes the dice, so that the game can be repeated.")
@click.option(
    "--dice",
    type=click.Choice(["seeded", "ask"], case_sensitive=False),
    default="seeded",
    show_default=True,
    help="With ask, you roll real dice and type them in.",
)
@click.option("--out", type=common.FILE, metavar="GAME", help="Save the game's record here.")
@click.option("--resume", "saved", type=common.FILE, metavar="GAME", help="Go on with a saved game.")
@common.from_option
@click.option("-v", "--verbose", count=True, help="Show every order; twice for every round's arithmetic.")
@common.force_option
@common.rules_option
@common.json_option
def command(
    fed: str | None,
    klingon: str | None,
    first: Side | None,
    seed: int | None,
    dice: str,
    out: Path | None,
    saved: Path | None,
    origin: Path | None,
    verbose: int,
    force: bool,
    rules: Rules,
    as_json: bool,
) -> None:
    """Play a whole game and score it.

    P is a bot (passive, random, captain, admiral), human, an orders file, or module:Class. A game with a person
    in it is saved after every answer, in game.fande or the like unless --out names a file.

    \b
    Examples:
      fande play --klingon klingon-hammer --seed 7 --out game.fande
      fande play --fed human --out mine.fande
      fande play --resume mine.fande
      fande play --from turn-2.txt --klingon human
    """
    if saved and origin:
        raise click.UsageError("give --resume or --from, not both")
    if not (saved and out and out.resolve() == saved.resolve()):
        common.check_writable(out, force)
    file = SavedGame(out or saved)
    if saved:
        record = _resumable(saved)
        names = fed or trusted_player(record, SIDES[0]), klingon or trusted_player(record, SIDES[1])
    else:
        names, seed = (fed or "captain", klingon or "captain"), secrets.randbelow(10**9) if seed is None else seed
        header = Header(names, "entered" if dice == "ask" else "seeded", seed, first, rules.overrides)
        record = Recording(header.beginning_at(common.beginning(origin, rules)[0])).record
    session = resume(record, _players(record, names), names, file)
    conversation = Conversation(session, Terminal(common.print_lines, err=as_json))
    _play(conversation)
    _conclude(conversation, verbose, as_json)


def _resumable(path: Path) -> Record:
    source = click.get_current_context().get_parameter_source
    for option in ("first", "seed", "dice", "rules"):
        if source(option) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{option} cannot change in a game that has begun")
    record = load_record(path)
    if record.header.dice == "two-party":
        raise Refused(f"{path} is a game by mail, whose dice need both players' secrets", "go on with fande mail")
    return record


def _players(record: Record, names: Sequence[str]) -> list[Player]:
    seed, maker = record.header.seed or 0, partial(maker_from, record.start, record.rules)
    makers = [Human if names[side].casefold() == HUMAN else maker(names[side], side) for side in SIDES]
    try:
        return [make(seed) for make in makers]
    except Exception as error:
        raise Refused(_explained(error)) from error


def _play(conversation: Conversation) -> None:
    """Play the game, and save what has been played however it stops."""
    try:
        conversation.play()
    except Quit:
        conversation.terminal.say(_rescue(conversation.session))
    except KeyboardInterrupt:
        common.print_lines(["", f"Interrupted. {_rescue(conversation.session)}"], err=True)
        raise SystemExit(common.INTERRUPTED) from None
    except Exception as error:
        raise Refused(f"{_explained(error)}\n{_rescue(conversation.session)}") from error


def _explained(error: Exception) -> str:
    if isinstance(error, Refused):
        return str(error)
    where = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} (in {where.name}, {where.filename}, line {where.lineno})"


def _rescue(session: Session) -> str:
    path = session.file.rescue(session.record)
    return f"The game so far is in {path}. To go on:\n  {command_to_resume(session.record, path)}"


def _conclude(conversation: Conversation, verbose: int, as_json: bool) -> None:
    record, game, path = conversation.session.record, conversation.session.game, conversation.session.file.path
    header, result = record.header, game.result()
    if as_json:
        more = {"seed": header.seed, "finished": game.over, "start": header.start or None, "record": path and str(path)}
        common.print_json(result_json(result, header.game, header.players) | more)
    elif not conversation.attended:
        common.print_lines([*report.report_lines(record, verbose), "", *result_lines(result, header.players)])
    elif game.over:
        story = [*report.note_lines(record), "", *report.luck_lines(record), ""]
        common.print_lines([*story, *result_lines(result, header.players)])
