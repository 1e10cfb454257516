"""Tunes the captain's weights by simultaneous perturbation, as chess programs' are tuned.

Every weight is moved up or down at random for one captain, and the other way for its opponent. They play each side on
the same dice, and all the weights then take a small step towards the winner's.
"""

import math
from random import Random

import click

from fande.model.sides import SIDES, pair
from fande.players.captain import Captain
from fande.players.turns import play_out
from fande.rules import victory
from fande.tactics.policy import tactics_with
from fande.tactics.weights import stored
from tuning.common import FIRST_SEED, set_up, store, workers

SPREAD = 0.25  #: of a weight's logarithm, either way
RATE = 6e-4  #: how far a logarithm moves for each point of lead, at first
WIDEST_LEAD = 10  #: points; one ruinous penalty should not outweigh several games
TRIALS_A_STEP = 40

Logarithms = dict[str, float]


def _signs(names: Logarithms, seed: int) -> dict[str, int]:
    luck = Random(f"signs {seed}")
    return {name: luck.choice((-1, 1)) for name in names}


def _captain(logarithms: Logarithms, signs: dict[str, int], way: int) -> Captain:
    player = Captain()
    player.tactics = tactics_with(**{n: math.exp(log + way * SPREAD * signs[n]) for n, log in logarithms.items()})
    return player


def _lead(logarithms: Logarithms, seed: int) -> int:
    """By how many points the weights that were moved by the seed's signs won a pair of games."""
    signs, lead = _signs(logarithms, seed), 0
    up, down = _captain(logarithms, signs, 1), _captain(logarithms, signs, -1)
    for side in SIDES:
        players = pair(side, up, down)
        end = play_out(set_up(seed, players), players).position
        lead += max(-WIDEST_LEAD, min(WIDEST_LEAD, victory.score(end, side) - victory.score(end, side.enemy)))
    return lead


def tune(games: int, seed: int) -> None:
    """Go on from the stored weights, and store the mean of those in the last third of the run."""
    logarithms = {name: math.log(value) for name, value in stored("captain").items()}
    steps, late = max(1, games // (2 * TRIALS_A_STEP)), []
    with workers() as pool, click.progressbar(range(steps), label="The captain's weights") as bar:
        for step in bar:
            seeds = [FIRST_SEED + seed * 10**7 + step * TRIALS_A_STEP + trial for trial in range(TRIALS_A_STEP)]
            leads = pool.starmap(_lead, [(logarithms, each) for each in seeds], chunksize=2)
            rate = RATE * (1 - 0.7 * step / steps)
            for each, lead in zip(seeds, leads, strict=True):
                for name, sign in _signs(logarithms, each).items():
                    logarithms[name] += rate * lead * sign
            if 3 * step >= 2 * (steps - 1):
                late.append(dict(logarithms))
    store("captain", {name: math.exp(sum(each[name] for each in late) / len(late)) for name in logarithms})
