"""How long `fande odds` takes, start-up included: 40,000 battles of 20 ships against a BATS and 14 ships.

    python tests/benchmarks/odds.py [--drawn N] [--seed N] [--policy POLICY]

Besides three fixed battles it draws some at random from the starting fleets, so that a change can be
checked on battles that it was not tuned to. Then come other sizes and the search for the least force.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from random import Random
from statistics import median

from fande.model.ruleset import load_rules
from fande.model.shiplists import write_ships
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.model.stacks import stack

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
    timed("both whole fleets at a starbase", f"SB, {fed}", klingon, *policy)
    timed("ten times the samples", *FIXED[1], "--samples", "400000", *policy)
    timed("the least of 20 ships for a BATS and 6", "BATS, CC, 2xCA, 3xFF", FIXED[2][1], "--least", *policy)


if __name__ == "__main__":
    main()
