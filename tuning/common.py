"""What the steps of tuning share."""

from collections.abc import Mapping
from functools import cache
from multiprocessing.pool import Pool
from random import Random

from fande.game.dice import SeededDice
from fande.game.game import Game
from fande.game.sequence import new_game
from fande.lab.workers import collect_rarely, cores
from fande.model.ruleset import load_rules
from fande.model.sides import SIDES, Side
from fande.orders_files.plan import load_plan, shipped_plans
from fande.players.base import Player
from fande.players.lookup import Maker, following
from fande.players.turns import take_turn
from fande.tactics.weights import FOLDER

#: Tuning plays on seeds from here on, and measuring on seeds below it.
FIRST_SEED = 10**12
OTHER_SET_UPS = 0.3  #: the share of games in which a side sets up as a shipped plan does, so that none is relied on


def workers() -> Pool:
    return Pool(cores(), collect_rarely)


@cache
def _plans(side: Side) -> list[Maker]:
    plans = [load_plan(load_rules(), name) for name in shipped_plans()]
    return [following(plan) for plan in plans if plan.side is side]


def set_up(seed: int, players: tuple[Player, Player]) -> Game:
    """A game at its first turn. The seed picks the first player and where the set-ups come from."""
    rules, luck = load_rules(), Random(seed)
    setting_up = [luck.choice(_plans(s))(seed) if luck.random() < OTHER_SET_UPS else players[s] for s in SIDES]
    game = new_game(rules, SeededDice(seed), luck.choice(SIDES))
    while not game.position.turn:
        take_turn(game, setting_up[game.pending[0].side], game.pending[0])
    return game


def store(name: str, values: Mapping[str, float | list[float]]) -> None:
    def written(value: float | list[float]) -> str:
        return f"[{', '.join(map(written, value))}]" if isinstance(value, list) else repr(float(f"{value:.4g}"))

    lines = ["# Made by `python -m tuning`.", *(f"{key} = {written(value)}" for key, value in values.items())]
    (FOLDER / f"{name}.toml").write_text("\n".join(lines) + "\n", "utf-8")
