"""Evaluates a position by estimating the tournament score that it will end in.

Only arithmetic and square roots are used, and the result is a whole number, so that every machine agrees.
"""

from math import sqrt
from typing import NamedTuple

from fande.model.position import Position
from fande.model.sides import SIDES, Pair, Side
from fande.model.stacks import Stack
from fande.model.units import Counter
from fande.rules import victory
from fande.tactics import estimates

POINT = 1000  #: evaluations are in thousandths of a point

MISSED = 0.72  #: the chance that a target left standing outlives one more turn of attacks
OFFENCE = 0.02  #: the points that a factor wins in a turn
DEFENCE = 0.016  #: and those that it saves
REPAIRED = 0.5  #: the share of crippled factors that is as good as repaired, while there is a turn left
FACTORS_PER_EP = 0.6
FACTORS_PER_COMMAND_POINT = 4
COUNT_PER_LOSS = 0.45  #: a lost factor lowers the 300 count by less, for spare ships step in
COUNT_PER_BUILD = 14
COUNT_PER_COMBAT = -7
COUNT_SPREAD = 6  #: of one combat phase


class Forecast(NamedTuple):
    """What one side should gain and lose in battles that have not yet been fought."""

    points: float = 0
    losses: float = 0  #: attack factors lost


NO_BATTLES = Forecast(), Forecast()


def turns_left(position: Position, side: Side) -> int:
    """A side's player turns that have not begun."""
    waiting = position.turn > 0 and position.mover is position.first and side is not position.first
    return len(position.rules.turns) - position.turn + waiting


class Evaluator:
    """Evaluates positions for one side. They must be in the same player turn as the one that it was made from."""

    def __init__(self, position: Position, side: Side) -> None:
        self.side = side
        self.turns = [turns_left(position, each) for each in SIDES]
        self.error = [0 if self.turns[each] else _error_of_margin(position, each) for each in SIDES]

    def __call__(self, position: Position, forecasts: Pair[Forecast] = NO_BATTLES) -> int:
        fleets = [self._fleet(position, side, forecasts[side].losses) for side in SIDES]
        scores = []
        for side in SIDES:
            points = sum([done.points for done in victory.objectives(position, side)]) + forecasts[side].points
            for _ in range(self.turns[side]):
                points *= MISSED  # what could have been taken later is worth less now
            to_come = self.turns[side] * (OFFENCE * fleets[side] - DEFENCE * fleets[side.enemy])
            scores.append(round(POINT * (points + to_come - self._penalty(position, side, forecasts[side].losses))))
        return victory.tournament_score(position.rules, scores[self.side], scores[self.side.enemy])

    def _fleet(self, position: Position, side: Side, losses: float) -> float:
        """The factors that a side will have for the turns to come."""
        attack, crippled = fleet_factors(position, side)
        if not self.turns[side]:
            return attack - losses
        ledger = position.ledgers[side]
        funds = FACTORS_PER_EP * float(ledger.ep) + FACTORS_PER_COMMAND_POINT * ledger.command_points
        return attack + REPAIRED * crippled - (1 - REPAIRED / 2) * losses + funds

    def _penalty(self, position: Position, side: Side, losses: float) -> float:
        """The mean penalty under 300, given how uncertain the final count is."""
        combats = sum(self.turns)
        margin = estimates.margin(position, side) - self.error[side] - COUNT_PER_LOSS * losses
        margin += COUNT_PER_BUILD * self.turns[side] + COUNT_PER_COMBAT * combats
        if self.turns[side]:
            margin += REPAIRED * COUNT_PER_LOSS * (fleet_factors(position, side)[1] + losses)
        variance = COUNT_SPREAD * COUNT_SPREAD * combats + 3 * losses
        return position.rules.figures.victory.penalty * (sqrt(margin * margin + variance) - margin) / 2


def _error_of_margin(position: Position, side: Side) -> int:
    """Return how far the quick margin overstates the true one, which is too slow to work out in every playout."""
    return estimates.margin(position, side) - victory.margin(position, side)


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
