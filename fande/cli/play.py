import secrets
from pathlib import Path

import click

from fande.cli import common
from fande.formats.record import Header
from fande.formats.recording import Recording
from fande.model.ruleset import Rules
from fande.model.sides import SIDES, Side
from fande.players.base import play_out
from fande.players.lookup import maker
from fande.views import report
from fande.views.score import result_json, result_lines


@click.command("play")
@click.option(
    "--fed",
    "--federation",
    default="captain",
    metavar="P",
    show_default=True,
    help="Who plays the Federation.",
)
@click.option("--klingon", default="captain", metavar="P", show_default=True, help="Who plays the Klingons.")
@click.option("--first", type=common.SIDE, help="Who sets up and moves first.  [default: by the opening roll]")
@click.option("--seed", type=int, help="Fixes the dice, so that the game can be repeated.")
@click.option("--out", type=common.FILE, metavar="GAME", help="Save the game's record here.")
@click.option("-v", "--verbose", count=True, help="Show every order; twice for every round's arithmetic.")
@common.force_option
@common.rules_option
@common.json_option
def command(
    fed: str,
    klingon: str,
    first: Side | None,
    seed: int | None,
    out: Path | None,
    verbose: int,
    force: bool,
    rules: Rules,
    as_json: bool,
) -> None:
    """Play a whole game and score it.

    P is a bot (passive, random, captain, admiral), an orders file, or module:Class.

    \b
    Example:
      fande play --klingon klingon-hammer --seed 7 --out game.fande
    """
    common.check_writable(out, force)
    seed = secrets.randbelow(10**9) if seed is None else seed
    names = fed, klingon
    players = [maker(rules, names[side], side)(seed) for side in SIDES]
    recording = Recording(Header(names, "seeded", seed, first, rules.overrides))
    game = play_out(recording.game, players, recording)
    for side in SIDES:
        for remark in players[side].remarks(game):
            recording.note(side, remark)
    if out:
        recording.record.save(out)
    if as_json:
        common.print_json(result_json(game.result(), "", names) | {"seed": seed})
    else:
        common.print_lines([*report.report_lines(recording.record, verbose), "", *result_lines(game.result(), names)])
