"""Searches for the captain's set-ups: for each side, one for moving first and one for moving second."""

import click

from fande.lab.conditions import Moving
from fande.lab.entrants import Entrant
from fande.lab.optimize import optimize
from fande.lab.workers import cores
from fande.model.ruleset import load_rules
from fande.model.sides import SIDES
from fande.tactics.weights import FOLDER, stored

TURN_ORDERS: tuple[Moving, ...] = ("first", "second")
FIRST_STUDY = 10**6  #: the lab's seeds from here on give dice that no measurement uses


def search(games: int, seed: int) -> None:
    """Each search begins from the present set-up, and plays against the present captain."""
    lines = ["# Made by `python -m tuning`."]
    for side in SIDES:
        lines.append(f"[{side.key}]")
        for moving in TURN_ORDERS:
            orders = stored("set-ups")[side.key][moving].splitlines()
            present = Entrant.from_orders(
                load_rules(), "\n".join([f"side: {side}", "setup", *orders]), "the present one"
            )
            found = optimize(side, games=games, starts=[present], moving=moving, seed=FIRST_STUDY + seed, jobs=cores())
            best, own = (trial.form.tournament_score.mean for trial in found.confirmation.trials)
            click.echo(f"{side}, moving {moving}: {best - own:+.1f} on fresh dice")
            if best > own:
                orders = list(map(str, found.best.orders))
            lines += [f'{moving} = """', *orders, '"""']
    (FOLDER / "set-ups.toml").write_text("\n".join(lines) + "\n", "utf-8")
