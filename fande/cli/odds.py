import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

import click

from fande.analysis.odds import GOALS, SAMPLES, Terms, battle_odds, least_force, load_policy, read_matchup
from fande.cli import common
from fande.model.ruleset import Rules
from fande.model.sides import FEDERATION, KLINGON, Side
from fande.views import odds as views

PATIENCE = 4  #: seconds


def _chance(text: str) -> float:
    try:
        number = float(text.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        raise ValueError("write it as 90, 90% or 0.9") from None
    return number / 100 if "%" in text or number > 1 else number


@click.command("odds")
@click.option("--fed", "--federation", required=True, metavar="LIST", help="All that the Federation has in the hex.")
@click.option("--klingon", required=True, metavar="LIST", help="All that the Klingons have in the hex.")
@click.option("--attacker", type=common.SIDE, help="Needed unless one side has a base or a planet.")
@click.option("--policy", default="captain", metavar="POLICY", show_default=True, help="How both sides fight.")
@click.option("--fed-policy", metavar="POLICY", help="How the Federation fights.")
@click.option("--klingon-policy", metavar="POLICY", help="How the Klingons fight.")
@click.option("--intensity", type=int, metavar="N", help="Fix each side's pick.")
@click.option("--rounds", type=int, metavar="N", help="Stop after so many rounds.")
@click.option("--least", is_flag=True, help="Find the least force, out of the attacker's ships, that does the job.")
@click.option(
    "--goal",
    type=click.Choice(GOALS, case_sensitive=False),
    help="The job for --least.  [default: kill a base or planet, else hold the hex]",
)
@click.option("--chance", type=_chance, metavar="PERCENT", help="How often it must succeed.  [default: 90]")
@click.option("--samples", type=int, default=SAMPLES, metavar="N", show_default=True, help="How many battles to fight.")
@click.option("--seed", type=int, metavar="N", help="Fixes the dice, so that the result can be repeated.")
@common.rules_option
@common.json_option
def command(
    fed: str,
    klingon: str,
    attacker: Side | None,
    policy: str,
    fed_policy: str | None,
    klingon_policy: str | None,
    intensity: int | None,
    rounds: int | None,
    least: bool,
    goal: str | None,
    chance: float | None,
    samples: int,
    seed: int | None,
    rules: Rules,
    as_json: bool,
) -> None:
    """Work out one battle's odds, by fighting it many times under the referee's rules.

    A LIST holds ships and bases, and may add 'minor planet' or 'major planet' (with its starting PDUs unless you
    list others), '6 fighters', '2 command points' or 'out of supply'.

    A POLICY is captain, to-the-death, all-out or cautious; or standing orders such as 'direct BATS, retreat when
    crippled >= 4'; or an orders file.

    \b
    Examples:
      fande odds --fed "BATS, CA, 2xFF" --klingon "D7C, 3xD7, F5Q"
      fande odds --fed 3xCA --klingon 4xD7 --attacker klingon
      fande odds --fed "minor planet" --klingon "6xD7, 3xF5" --least
    """
    matchup = read_matchup(rules, fed, klingon, attacker)
    policies = (
        load_policy(rules, FEDERATION, fed_policy or policy),
        load_policy(rules, KLINGON, klingon_policy or policy),
    )
    terms, seed = Terms(policies, intensity, rounds), secrets.randbelow(10**6) if seed is None else seed
    narrow = 0 < common.terminal_width() < views.WIDTH
    if least or goal or chance is not None:
        with _if_slow("Still searching. A smaller pool of ships would be quicker."):
            found = least_force(matchup, terms, goal, 0.9 if chance is None else chance, samples, seed)
        common.print_result(as_json, views.least_json(found), views.least_lines(found, narrow))
    else:
        with _if_slow("Still fighting, for this is a long battle. Fewer --samples would be quicker."):
            odds = battle_odds(matchup, terms, samples, seed)
        common.print_result(as_json, views.odds_json(odds), views.odds_lines(odds, narrow))


@contextmanager
def _if_slow(remark: str) -> Iterator[None]:
    timer = Timer(PATIENCE, common.print_lines, ([remark], True))
    if sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
