"""The admiral's CPU time for a game, against each kind of opponent, beside how the games went.

    python tests/benchmarks/admiral.py [--games N] [--seed N] [--effort N] [OPPONENT ...]

Sides and first move alternate. For strength with intervals, use `fande match`.
"""

import argparse
import time
from statistics import fmean

from fande.game.dice import SeededDice
from fande.game.sequence import new_game
from fande.model.ruleset import load_rules
from fande.model.sides import SIDES, pair
from fande.players.admiral import Admiral
from fande.players.lookup import maker
from fande.players.turns import play_out

TARGET = 5.0
EXPLOITERS = [f"fande.players.exploiters:{name}" for name in ("Doomstack", "Turtle", "Raider")]


class Timed(Admiral):
    seconds = 0.0

    def decide(self, view, decision):
        start = time.process_time()
        order = super().decide(view, decision)
        self.seconds += time.process_time() - start
        return order


def measure(opponent, games, first_seed, effort):
    rules, seconds, leads = load_rules(), [], []
    for index in range(games):
        side, seed = SIDES[index % 2], first_seed + index // 2
        admiral = Timed(seed, effort)
        game = new_game(rules, SeededDice(seed), SIDES[index // 2 % 2])
        tallies = play_out(game, pair(side, admiral, maker(rules, opponent, side.enemy)(seed))).result().tallies
        seconds.append(admiral.seconds)
        leads.append(tallies[side].score - tallies[side.enemy].score)
    record = f"won {sum(lead > 0 for lead in leads)} and drew {leads.count(0)} of {games}"
    cost = f"{fmean(seconds):.1f} s a game, {max(seconds):.1f} s at most (target {TARGET:g})"
    print(f"{opponent.rpartition(':')[2]:15} {record}, mean lead {fmean(leads):+.1f}; {cost}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponents", nargs="*", default=["captain", "passive", "random", *EXPLOITERS, "admiral"])
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--seed", type=int, default=40_000)
    parser.add_argument("--effort", type=int)
    arguments = parser.parse_args()
    for name in arguments.opponents:
        measure(name, arguments.games, arguments.seed, arguments.effort)
