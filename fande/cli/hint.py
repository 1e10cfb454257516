from pathlib import Path

import click

from fande.cli import common
from fande.game.decision import Decision
from fande.game.dice import SeededDice
from fande.game.game import Game
from fande.model.errors import Refused
from fande.model.files import read_text
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.players.admiral import Admiral, hint
from fande.records.record import is_record, load_record
from fande.records.verification import replay

MOST_EFFORT = 10_000


@click.command("hint")
@click.argument("game", type=common.FILE)
@click.option("--side", type=common.SIDE, help="Whom to advise, when both sides owe a secret answer.")
@click.option(
    "--effort",
    type=click.IntRange(1, MOST_EFFORT),
    default=Admiral.effort,
    show_default=True,
    help="Simulations for a turn's plan. The time grows in step with it.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="For the admiral's own dice; try another opinion.")
@common.rules_option
@common.json_option
def command(game: Path, side: Side | None, effort: int, seed: int, rules: Rules, as_json: bool) -> None:
    """Ask the admiral what it would answer in a saved game or a position, why, and what score it expects.

    It sees only what that side may see, and never the dice to come. The game is played under the rules
    in its record, and is not changed.

    \b
    Example:
      fande hint game.fande
    """
    if is_record(read_text(game)):
        current = replay(load_record(game)).game
    else:
        current = common.load_position(game, rules).game(SeededDice(seed))
    common.check_same_rules(current.rules, rules)
    decision = _pending(current, side)
    advice = hint(current.view(decision.side), decision, seed, effort)
    asked = {"side": decision.side.key, "decision": decision.name, "prompt": decision.prompt}
    score = {"expected_score": advice.expected_score, "error": advice.error, "playouts": advice.playouts}
    told = {**asked, "orders": advice.lines, "why": advice.why, **score, "seed": seed, "effort": effort}
    turn = f", turn {decision.position.turn}" if decision.position.turn else ""
    score_line = f"{advice.expected_score:g} ± {advice.error:g} (95%, {advice.playouts} playouts by the captain)"
    lines = [
        f"{decision.side}{turn}: {decision.prompt}",
        "",
        *(f"  {line}" for line in advice.lines),
        "",
        advice.why,
        f"Expected tournament score: {score_line}",
    ]
    common.print_result(as_json, told, lines)


def _pending(game: Game, side: Side | None) -> Decision:
    if game.over:
        raise Refused("the game is over, so there is nothing to advise on", "see how it went with fande report")
    if side is None and len(game.pending) > 1:
        raise Refused("both sides owe a secret answer", "say whom to advise with --side")
    return game.decision(side)
