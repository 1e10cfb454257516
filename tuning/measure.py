"""Measures the bots against the yardstick, the exploiters and one-line standing orders, on seeds of its own."""

from collections.abc import Iterator

import click

from fande.analysis.statistics import Estimate
from fande.lab.entrants import Entrant, Entry
from fande.lab.explore import explore
from fande.lab.match import match
from fande.lab.workers import cores
from fande.model.ruleset import load_rules
from fande.model.sides import SIDES
from fande.orders_files.plan import shipped_plans
from fande.players import exploiters
from tuning import yardstick

SEED = 200_000
ONE_LINERS = (
    "intensity 4",
    "intensity 1",
    "lose frigates, cripples",
    "never react",
    "react with all",
    "accept approach",
    "decline approach",
    "direct nothing",
    "direct cripples",
    "never withdraw",
    "pursue",
    "let go",
    "never retreat",
    "retreat when crippled >= 4",
)


def _share(estimate: Estimate) -> str:
    return f"{estimate.mean:.0%} ({100 * estimate.low:.0f}-{100 * estimate.high:.0f})"


def matches(bot: str, opponents: list[Entry], games: int) -> None:
    for opponent in opponents:
        found = match(bot, opponent, games, seed=SEED, jobs=cores())
        parts = dict(zip(("Federation", "Klingon", "first", "second"), found.a_by_side + found.a_by_move, strict=True))
        split = ", ".join(f"{name} {form.share.mean:.0%}" for name, form in parts.items() if form.games)
        click.echo(f"{bot} takes {_share(found.forms[0].share)} of {games} from {found.players[1].name}: {split}")


def _one_liners(games: int) -> Iterator[tuple[float, str]]:
    for side in SIDES:
        texts = {line: f"side: {side}\nstanding orders\n  {line}" for line in ONE_LINERS}
        entrants = [Entrant.from_orders(load_rules(), text, line) for line, text in texts.items()]
        study = explore(["captain", *entrants], ["captain"], games=games, side=side, seed=SEED, jobs=cores())
        own = next(trial for trial in study.trials if trial.player.name == "captain")
        for trial in study.trials:
            gain = trial.form.tournament_score.mean - own.form.tournament_score.mean
            if trial is not own:
                yield gain, f"{side}, {trial.player.name}: {gain:+.1f}"


def captain(games: int) -> None:
    with yardstick.unpack():
        matches("captain", [yardstick.CAPTAIN, *yardstick.EXPLOITERS, *exploiters.EVERY], games)
    for _, line in sorted(_one_liners(games), reverse=True):
        click.echo(line)


def admiral(games: int) -> None:
    with yardstick.unpack():
        matches("admiral", [yardstick.ADMIRAL, "captain"], games)
        matches("admiral", [*exploiters.EVERY, *shipped_plans()], max(2, games // 8))
