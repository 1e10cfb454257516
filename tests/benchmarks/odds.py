"""How long `fande odds` takes, start-up included: 40,000 battles of 20 ships against a BATS and 14 ships.

    python tests/benchmarks/odds.py [--drawn N] [--seed N] [--policy POLICY]

Besides three fixed battles it draws some at random from the starting fleets, so that a change can be
checked on battles that it was not tuned to. Then come other sizes, the search for the least force, and
battles under way.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from random import Random
from statistics import median

from fande.analysis.odds import battle_odds, matchup_at
from fande.game.dice import SeededDice
from fande.game.sequence import new_game
from fande.model.ruleset import load_rules
from fande.model.shiplists import write_ships
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.model.stacks import stack
from fande.players.captain import Captain
from fande.players.turns import take_turn

TARGET = 2.0
FIXED = [
    ("BATS, CC, 4xCA, 3xDD, 6xFF", "C8, D7C, 6xD7, 4xD6, 4xD5, 4xF5"),
    ("BATS, DN, CC, 3xCA, 3xNCL, 2xDD, 4xFF", "C8, D7C, 4xD7, 3xD6, D6M, D6D, 2xD5, 2xF5Q, F5S"),
    ("BATS, DN, CVS, CC, 3xCA, 2xNCL, 4xFF", "C8, D7C, 3xD7, 3xD6, D6M, DV, FV, 2xF5Q"),
]


def starting_ships(side):
    return [ship for fleet in load_rules().empires[side].fleets.values() for ship in fleet.ships if ship.ships]


def drawn(random, side, ships):
    chosen, pool = [], starting_ships(side)
    for ship in random.sample(pool, len(pool)):
        if ship.ships <= ships:
            chosen.append(ship)
            ships -= ship.ships
    return write_ships(stack(chosen))


def drawn_battle(random, attacker):
    return [drawn(random, side, 20) if side is attacker else f"BATS, {drawn(random, side, 14)}" for side in SIDES]


def timed(label, fed, klingon, *more):
    words = [sys.executable, "-m", "fande", "odds", "--fed", fed, "--klingon", klingon, "--seed", "1", "--json", *more]
    began, used = time.perf_counter(), sum(os.times()[2:4])
    odds = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)
    wall, cpu = time.perf_counter() - began, sum(os.times()[2:4]) - used
    print(f"{wall:6.2f} s {cpu:6.2f} s CPU {odds['rounds']:5.1f} rounds  {label}", flush=True)
    return cpu or wall  # Windows does not count a child's time


def under_way(budget=0.04):
    """The odds of every battle of two bot games before each round, as the table in a browser asks for them."""
    times, samples = [], []
    for seed in (1, 2):
        game = new_game(load_rules(), SeededDice(seed))
        while game.pending:
            decision = game.pending[0]
            if decision.name == "intensity" and decision.round.pursued is None and len(game.pending) > 1:
                began = time.process_time()
                matchup = matchup_at(game.position, decision.round.hex, decision.round.battle)
                samples.append(battle_odds(matchup, seconds=budget).samples)
                times.append(1000 * (time.process_time() - began))
            take_turn(game, Captain(seed), decision)
    print(f"{len(times)} battles under way, given {1000 * budget:g} ms: median {median(times):.0f} ms CPU,", end=" ")
    print(f"worst {max(times):.0f} ms; median {median(samples):,.0f} samples, fewest {min(samples)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--drawn", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--policy", default="captain")
    options = parser.parse_args()
    random, policy = Random(options.seed), ("--policy", options.policy)
    battles = FIXED + [drawn_battle(random, SIDES[number % 2]) for number in range(options.drawn)]
    seconds = [timed(f"{fed}  v  {klingon}", fed, klingon, *policy) for fed, klingon in battles]
    within = sum(each <= TARGET for each in seconds)
    print(
        f"median {median(seconds):.2f} s, worst {max(seconds):.2f} s; {within} of {len(seconds)} within {TARGET:g} s\n"
    )

    fed, klingon = (write_ships(stack(starting_ships(side))) for side in (FEDERATION, KLINGON))
    timed("a lone BATS against 4 ships", "BATS", "4xD7", *policy)
    timed("both whole fleets at a starbase, 4,000 samples", f"SB, {fed}", klingon, "--samples", "4000", *policy)
    timed("ten times the samples", *FIXED[1], "--samples", "400000", *policy)
    timed("the least of 20 ships for a BATS and 6", "BATS, CC, 2xCA, 3xFF", FIXED[2][1], "--least", *policy)
    under_way()


if __name__ == "__main__":
    main()
