from pathlib import Path
from typing import Any

import click

from fande.cli import common
from fande.mail import status_report
from fande.mail.call import Instructions, MailCall, carry_on, start
from fande.mail.judging import fingerprint, owed
from fande.mail.secret import load_secret
from fande.mail.template import template
from fande.model.errors import Refused
from fande.model.files import write_file
from fande.model.ruleset import Rules
from fande.records.record import key_of, load_record
from fande.views.score import result_json


@click.command("mail")
@click.argument("game", type=common.FILE)
@click.option("--secret", type=common.FILE, metavar="FILE", required=True, help="Your own file. Never send it.")
@click.option("--side", type=common.SIDE, help="Your side.  [default: by the opening roll]")
@click.option(
    "--player",
    type=common.PLAYER,
    metavar="P",
    help="Who writes your orders. Without it, nothing that takes orders is done.",
)
@click.option("--answer", multiple=True, metavar="ORDER", help="Your answer when the game has stopped to ask you.")
@click.option("--go-on", is_flag=True, help="Leave that answer to your orders.")
@click.option("--template", "blank", type=common.FILE, metavar="FILE", help="Write an orders file for what you owe.")
@click.option("--dry-run", is_flag=True, help="Check and tell, but change neither GAME nor the secret file.")
@click.option("--name", default="", help="Your name in the record, when you start or join.")
@click.option("--label", default="", help="The name of a new game.")
@click.option("--first", type=common.SIDE, help="Who moves first in a new game, if agreed.  [default: by the roll]")
@common.from_option
@click.option("-v", "--verbose", is_flag=True, help="Show every round's arithmetic.")
@common.force_option
@common.rules_option
@common.json_option
def command(
    game: Path,
    secret: Path,
    player: str | None,
    blank: Path | None,
    origin: Path | None,
    dry_run: bool,
    verbose: bool,
    force: bool,
    rules: Rules,
    as_json: bool,
    **instructions: Any,
) -> None:
    """Start GAME, or check what your opponent added to it and make every step that you owe.

    GAME is the one file that goes back and forth. The dice come from secrets of both players, so neither can
    foresee them. P is a bot (passive, random, captain, admiral), an orders file, or module:Class.

    \b
    Example:
      fande mail game.fande --secret mine.secret --side klingon --player klingon-hammer
    """
    _check_files(game, secret, blank, force)
    player = None if player and player.casefold() == "human" else player
    position, rules = common.beginning(origin, rules)
    asked = Instructions(player, house_rules=rules.overrides, start=position, **instructions)
    kept = load_secret(secret) if secret.exists() else None
    if kept and not game.exists():
        reason = f"there is no {game}, and {secret} belongs to a game that has begun"
        raise Refused(reason, "a new game needs a new one")
    call = carry_on(load_record(game), kept, asked) if game.exists() else start(asked)
    news = list(status_report.news(call, verbose))
    if blank:
        write_file(blank, template(call.protocol, call.seat))
    if not dry_run:
        # The secret is saved first, because the record can be rebuilt from it but not the other way round.
        if call.secret != kept:
            call.secret.save(secret)
        if call.done or call.repeated:
            call.protocol.record.save(game)
    if as_json:
        common.print_json(_as_json(call, news))
    else:
        gap = [""] if news else []
        wrote = [f"{blank} is an orders file to start from."] if blank else []
        unsaved = ["This was a dry run, and nothing is saved. After a real one:"] if dry_run else []
        common.print_lines([*news, *gap, *wrote, *unsaved, *status_report.status(call, str(game))])


def _check_files(game: Path, secret: Path, blank: Path | None, force: bool) -> None:
    paths = [path.resolve() for path in (game, secret, blank) if path]
    if len(set(paths)) < len(paths):
        raise Refused("the game, the secret and the template must be different files")
    common.check_writable(game, True)
    common.check_writable(secret, True)
    common.check_writable(blank, force)


def _as_json(call: MailCall, news: list[str]) -> dict[str, object]:
    protocol, seat = call.protocol, call.seat
    header, over = protocol.record.header, protocol.over
    question = protocol.question(seat)
    return {
        "finished": over,
        "waiting_for": key_of(protocol.side_of(protocol.due.seat)),
        "side": key_of(protocol.side_of(seat)),
        "your_move": protocol.due.seat == seat,
        "owed": None if over else owed(protocol),
        "question": question and {"prompt": question.prompt, "options": list(map(str, question.options()))},
        "mailings": protocol.mailings,
        "fingerprint": fingerprint(protocol.record),
        "may_fail": list(map(str, call.doubts)),
        "caveats": list(status_report.caveats(call)),
        "report": news,
        "result": result_json(protocol.game.result(), header.game, header.players) if over else None,
    }
