"""CPU time to draw the map, work out threats and write the HTML report, and the size of that report.

    python tests/benchmarks/table.py [--games N] [--seed N]

The long game has the most turns that house rules allow, and is played by `random`, which scatters its ships.
"""

import argparse
import time
from statistics import median

from fande.analysis.threats import threats
from fande.model.sides import SIDES
from fande.players.captain import Captain
from fande.players.random_player import RandomPlayer
from fande.players.turns import play_out
from fande.records.record import Header
from fande.records.recording import Recording
from fande.views.drawing import draw
from fande.views.drawing.marks import arrows_of
from fande.views.report_page import report_page
from fande.views.report_page.scenes import scenes

LONG_GAME = f"[scenario]\nturns = {[f'Turn {turn}' for turn in range(1, 21)]}"


def timed(function, *values, **options):
    start = time.process_time()
    result = function(*values, **options)
    return 1000 * (time.process_time() - start), result


def measure(name, player, seeds, house_rules=""):
    figures = {"drawing, ms": [], "threats to both sides, ms": [], "report, ms": [], "report, kB": [], "scenes": []}
    for seed in seeds:
        recording = Recording(Header(dice="seeded", seed=seed, house_rules=house_rules))
        play_out(recording.game, [player(seed), player(seed)], recording)
        told = scenes(recording.record)
        figures["drawing, ms"] += [timed(draw, scene.position, arrows=arrows_of(scene.events))[0] for scene in told]
        figures["threats to both sides, ms"].append(sum(timed(threats, told[2].position, side)[0] for side in SIDES))
        spent, page = timed(report_page, recording.record)
        figures["report, ms"].append(spent)
        figures["report, kB"].append(len(page.encode()) / 1000)
        figures["scenes"].append(len(told))
    print(name)
    for what, values in figures.items():
        print(f"  {what:<27} median {median(values):8.1f}   worst {max(values):8.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--seed", type=int, default=100)
    arguments = parser.parse_args()
    measure("captain, 3 turns", Captain, range(arguments.seed, arguments.seed + arguments.games))
    measure("random, 20 turns", RandomPlayer, [arguments.seed], LONG_GAME)
