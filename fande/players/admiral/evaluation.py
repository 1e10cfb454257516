"""Evaluates a position by estimating the tournament score that it will end in.

The estimate is linear in a few features, whose weights `python -m tuning` fits to the ends of games between captains.
Only arithmetic and square roots are used, and the result is a whole number, so that every machine agrees.
"""

from math import sqrt
from typing import NamedTuple

from fande.model.position import Position
from fande.model.sides import SIDES, Pair, Side
from fande.model.stacks import Stack
from fande.model.units import Counter
from fande.rules import victory
from fande.rules.count import combat_factors
from fande.tactics import estimates
from fande.tactics.weights import stored

POINT = 1000  #: evaluations are in thousandths of a point
MOST_TURNS, MOST_COMBATS = 3, 5  #: to come, that have weights of their own

FACTORS_PER_COMMAND_POINT = 4
MENDABLE = 0.75  #: the share of factors about to be lost that will be only crippled
COUNT_PER_LOSS = 0.45  #: a lost factor lowers the 300 count by less, for spare ships step in

_FITTED = stored("evaluation")
#: For each number of its turns that a side has left, what each of `outlook` adds to the points that it will yet score.
POINTS: list[list[float]] = [_FITTED[f"points_{turns}"] for turns in range(MOST_TURNS + 1)]
#: For each number of combat phases left, what each of `outlook` adds to its final margin, and the variance of that.
MARGINS: list[list[float]] = [_FITTED[f"margin_{combats}"] for combats in range(MOST_COMBATS + 1)]
VARIANCES: list[float] = _FITTED["variances"]


class Forecast(NamedTuple):
    """What one side should gain and lose in battles that have not yet been fought."""

    bats: float = 0  #: points
    planets: float = 0
    losses: float = 0  #: attack factors lost


NO_BATTLES = Forecast(), Forecast()


class _Standing(NamedTuple):
    """How one side stands once the forecast battles are over."""

    points: float
    bats_left: float  #: points that it can still score
    planets_left: float
    attack: float
    crippled: float  #: factors that repair would give back
    funds: float
    margin: float


class Evaluator:
    """Evaluates positions for one side. They must be in the same player turn as the one that it was made from."""

    def __init__(self, position: Position, side: Side) -> None:
        self.side = side
        self.turns = [estimates.turns_left(position, each) for each in SIDES]
        self.error = [0 if self.turns[each] else _error_of_margin(position, each) for each in SIDES]

    def __call__(self, position: Position, forecasts: Pair[Forecast] = NO_BATTLES) -> int:
        if position.phase == "over":
            return POINT * final_score(position, self.side)
        standings = [self._standing(position, side, forecasts[side]) for side in SIDES]
        combats, scores = min(sum(self.turns), MOST_COMBATS), []
        for side in SIDES:
            own, features = standings[side], self._outlook(position, side, standings)
            to_come = _weighed(POINTS[min(self.turns[side], MOST_TURNS)], features)
            margin = _weighed(MARGINS[combats], features)
            # The mean shortfall of a count that is uncertain by so much.
            short = (sqrt(margin * margin + VARIANCES[combats] + 3 * forecasts[side].losses) - margin) / 2
            scores.append(round(POINT * (own.points + to_come - position.rules.figures.victory.penalty * short)))
        return victory.tournament_score(position.rules, scores[self.side], scores[self.side.enemy])

    def outlook(self, position: Position, side: Side) -> list[float]:
        """The features from which a side's future is estimated."""
        return self._outlook(position, side, [self._standing(position, each, Forecast()) for each in SIDES])

    def _outlook(self, position: Position, side: Side, standings: list[_Standing]) -> list[float]:
        own, enemy = standings[side], standings[side.enemy]
        return [
            1.0,
            float(side.value),
            float(side is position.mover),
            own.bats_left,
            own.planets_left,
            own.attack,
            own.crippled,
            own.funds,
            own.margin,
            enemy.attack,
            enemy.crippled,
        ]

    def _standing(self, position: Position, side: Side, forecast: Forecast) -> _Standing:
        (attack, crippled), ledger = fleet_factors(position, side), position.ledgers[side]
        targets = victory.targets(position, side.enemy)
        return _Standing(
            sum(done.points for done in victory.objectives(position, side)) + forecast.bats + forecast.planets,
            sum(target.points for target in targets if not target.planet) - forecast.bats,
            sum(target.points for target in targets if target.planet) - forecast.planets,
            attack - forecast.losses,
            crippled + MENDABLE * forecast.losses,
            float(ledger.ep) + FACTORS_PER_COMMAND_POINT * ledger.command_points,
            estimates.margin(position, side) - self.error[side] - COUNT_PER_LOSS * forecast.losses,
        )


def final_score(position: Position, side: Side) -> int:
    own, enemy = victory.score(position, side), victory.score(position, side.enemy)
    return victory.tournament_score(position.rules, own, enemy)


def _weighed(weights: list[float], features: list[float]) -> float:
    total = 0.0
    for index in range(len(features)):  # `sum` rounds differently in different versions of Python
        total += weights[index] * features[index]
    return total


def _error_of_margin(position: Position, side: Side) -> int:
    """Return how far the quick margin overstates the true one, which is too slow to work out in every playout."""
    refilled = [ship.but(fighters=ship.capacity) for ship in position.fleet(side)]
    true = combat_factors(position.rules, refilled) - position.rules.figures.victory.threshold
    return estimates.margin(position, side) - true


def fleet_factors(position: Position, side: Side) -> tuple[int, int]:
    """`attack_factors` for all of a side's ships."""
    attack = crippled = 0
    for ships in position.ships[side].values():
        now, lost = attack_factors(ships)
        attack += now
        crippled += lost
    return attack, crippled


def attack_factors(ships: Stack) -> tuple[int, int]:
    """The attack factors of some ships, and how many more they would have if repaired."""
    return sum(ship.attack for ship in ships), sum(_crippled_away(ship) for ship in ships if ship.cripples)


def _crippled_away(ship: Counter) -> int:
    own = ship.kind.attack - ship.kind.crippled_attack if ship.crippled else 0
    return own + sum(_crippled_away(escort) for escort in ship.escorts)
