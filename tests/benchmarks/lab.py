"""The lab's speed and memory, beside catanatron's speed in the same run. It wants two idle cores.

python -m venv peer && peer/bin/pip install catanatron==3.2.1
python tests/benchmarks/lab.py peer/bin/python
"""

import argparse
import json
import statistics
import subprocess
import sys
import time

import psutil

#: Whole games between four of catanatron's weighted random players, for so many seconds.
PEER = """
import sys, time
from catanatron import Color, Game
from catanatron.players.weighted_random import WeightedRandomPlayer

began, games = time.perf_counter(), 0
while (taken := time.perf_counter() - began) < float(sys.argv[1]):
    games += 1
    Game(list(map(WeightedRandomPlayer, Color)), seed=games).play()
print(games / taken)
"""


def peer_rate(python, seconds):
    return float(subprocess.run([python, "-c", PEER, str(seconds)], check=True, capture_output=True).stdout)


def match(games, jobs, seed):
    """Captain against captain in a new process, so with cold caches, and with other dice in every game."""
    words = ["match", "captain", "captain", "--games", games, "--jobs", jobs, "--seed", seed, "--json"]
    process = psutil.Popen([sys.executable, "-m", "fande", *map(str, words)], stdout=subprocess.PIPE)
    megabytes = 0
    while process.poll() is None:
        try:
            megabytes = max(megabytes, *(one.memory_info().rss / 2**20 for one in [process, *process.children()]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.25)
    found = json.loads(process.stdout.read())
    return found | {"rate": found["games"] / found["seconds"], "megabytes": megabytes}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", help="the Python of an environment that has catanatron")
    parser.add_argument("--games", type=int, default=1000, help="in a run; the long run has ten times as many")
    parser.add_argument("--repeats", type=int, default=3, help="each figure is the median of so many")
    options = parser.parse_args()

    peers, ones, twos = [], [], []
    for seed in range(options.repeats):  # in turn, so that a busy spell does not fall on one of them alone
        peers.append(peer_rate(options.peer, seconds=4))
        ones.append(match(options.games, 1, seed))
        twos.append(match(options.games, 2, seed))
    long = match(10 * options.games, 2, options.repeats)

    peer = statistics.median(peers)
    one, two = (statistics.median(run["rate"] for run in runs) for runs in (ones, twos))
    battles, rounds = (long[count] / long["games"] for count in ("battles", "rounds"))
    print(f"catanatron   {peer:6.1f} games a second")
    print(f"one worker   {one:6.1f} games a second: {one / peer:.2f} x catanatron (target 2)")
    print(f"two workers  {two:6.1f} games a second: {two / one:.2f} x one (target 1.8)")
    print(f"long run     {long['rate']:6.1f} games a second on two workers")
    print(f"a game has {battles:.1f} battles and {rounds:.1f} rounds (at least 12 and 24)")
    for run in max(twos, key=lambda run: run["megabytes"]), long:
        print(f"largest process over {run['games']:,} games: {run['megabytes']:.0f} MB (under 200, and flat)")


if __name__ == "__main__":
    main()
