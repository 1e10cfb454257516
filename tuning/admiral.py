"""Fits the admiral's evaluation and its forecast of battles to games between captains, by least squares."""

from collections import defaultdict
from typing import NamedTuple

import click
import numpy as np
from scipy.optimize import least_squares, lsq_linear

from fande.model.position import Position
from fande.model.sides import SIDES, Side
from fande.players.admiral import evaluation, forecast, playouts
from fande.players.admiral.evaluation import MOST_COMBATS, MOST_TURNS, Evaluator
from fande.players.captain import Captain
from fande.players.captain.targets import targets
from fande.rules import victory
from tuning.common import FIRST_SEED, set_up, store, workers

GAMES_FOR_THE_FORECAST = 600  #: at most; it has few weights, and each try at them goes through every battle
FACTORS_A_POINT = 25  #: an error of so many attack factors counts as much as one of a point

# The search changes one feature and not the others, so each weight is held to the sign of its true effect.
FREE, SHARE, GAIN, LOSS = (-np.inf, np.inf), (0.0, 1.0), (0.0, np.inf), (-np.inf, 0.0)
POINTS_BOUNDS = [FREE, FREE, FREE, SHARE, SHARE, GAIN, GAIN, GAIN, GAIN, LOSS, LOSS]
MARGIN_BOUNDS = [FREE, FREE, FREE, LOSS, LOSS, GAIN, GAIN, GAIN, GAIN, LOSS, LOSS]


class Combat(NamedTuple):
    before: Position
    after: Position


class Example(NamedTuple):
    """How one side stood after a combat phase, and what came of it."""

    turns: int
    combats: int
    outlook: list[float]
    points_to_come: int
    final_margin: int


def _points(position: Position, side: Side) -> int:
    return sum(done.points for done in victory.objectives(position, side))


def _play(seed: int) -> tuple[list[Combat], Position]:
    game, combats = set_up(seed, (Captain(seed), Captain(seed))), []
    while not playouts.play(game, playouts.next_movement).over:
        before = playouts.play(game, playouts.movement_over).position
        if before.phase == "combat":
            combats.append(Combat(before, playouts.play(game, playouts.combat_over).position))
    return combats, game.position


def _examples(seed: int) -> list[Example]:
    combats, end = _play(seed)
    margins, examples = [victory.margin(end, side) for side in SIDES], []
    for before, after in combats:
        evaluator = Evaluator(before, before.mover)
        for side in SIDES if after.mover is before.mover else ():
            outlook, to_come = evaluator.outlook(after, side), _points(end, side) - _points(after, side)
            examples.append(Example(evaluator.turns[side], sum(evaluator.turns), outlook, to_come, margins[side]))
    return examples


def _fitted(rows: list[tuple[list[float], int]], bounds: list[tuple[float, float]]) -> tuple[list[float], float]:
    """The weights that best give some values from their features, and the variance that they leave."""
    features, values = np.array([row for row, _ in rows]), np.array([value for _, value in rows])
    weights = lsq_linear(features, values, tuple(zip(*bounds, strict=True)), method="bvls").x
    return weights.round(9).tolist(), float(np.var(values - features @ weights))


def fit_evaluation(seeds: range) -> None:
    points, margins = defaultdict(list), defaultdict(list)
    with workers() as pool:
        for examples in pool.imap(_examples, seeds, 20):
            for example in examples:
                points[example.turns].append((example.outlook, example.points_to_come))
                margins[example.combats].append((example.outlook, example.final_margin))
    of_points = {f"points_{turns}": _fitted(points[turns], POINTS_BOUNDS) for turns in range(MOST_TURNS + 1)}
    of_margins = {f"margin_{combats}": _fitted(margins[combats], MARGIN_BOUNDS) for combats in range(MOST_COMBATS + 1)}
    for name, (_, variance) in (of_points | of_margins).items():
        click.echo(f"{name} is known to within {variance**0.5:.1f}")
    weights = {name: weights for name, (weights, _) in (of_points | of_margins).items()}
    store("evaluation", weights | {"variances": [variance for _, variance in of_margins.values()]})


def _outcome(combat: Combat) -> tuple[float, float, float]:
    mover = combat.before.mover
    own, enemy = (
        evaluation.fleet_factors(combat.before, side)[0] - evaluation.fleet_factors(combat.after, side)[0]
        for side in (mover, mover.enemy)
    )
    return _points(combat.after, mover) - _points(combat.before, mover), own, enemy


def fit_forecast(seeds: range) -> None:
    combats = [combat for seed in seeds for combat in _play(seed)[0] if combat.after.mover is combat.before.mover]
    stakes = [targets(combat.before, combat.before.mover.enemy) for combat in combats]
    outcomes, scale = np.array([_outcome(combat) for combat in combats]), [1, FACTORS_A_POINT, FACTORS_A_POINT]

    def errors(values: list[float]) -> object:
        weights, expected = forecast.ForecastWeights(*map(float, values)), []
        for (before, _), at_stake in zip(combats, stakes, strict=True):
            forecasts = forecast.battles(before, at_stake, weights)
            own, enemy = forecasts[before.mover], forecasts[before.mover.enemy]
            expected.append((own.bats + own.planets, own.losses, enemy.losses))
        return ((np.array(expected) - outcomes) / scale).ravel()

    found = least_squares(errors, list(forecast.FITTED), bounds=(0, np.inf), x_scale="jac", max_nfev=12)
    click.echo(f"a combat phase's points are forecast to within {found.fun[::3].std():.1f}")
    store("forecast", dict(zip(forecast.ForecastWeights._fields, found.x.tolist(), strict=True)))


def fit(games: int, seed: int) -> None:
    seeds = range(FIRST_SEED + seed * 10**7, FIRST_SEED + seed * 10**7 + games)
    fit_evaluation(seeds)
    fit_forecast(seeds[:GAMES_FOR_THE_FORECAST])
