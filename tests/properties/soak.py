"""Audits a great many random games, which takes too long for the test suite.

    python -m tests.properties.soak 20000
    coverage run --branch --source=fande/rules,fande/game -m tests.properties.soak 2000 && coverage report -m

The second form shows which lines of the referee the games never reached.
"""

import sys
import time
import traceback

from fande.model.ruleset import load_rules
from tests.properties.audit import audited_game, check_replay

REPLAY_EVERY = 50


def main(games, first_seed=0):
    rules, failures, battles, rounds = load_rules(), 0, 0, 0
    for played, seed in enumerate(range(first_seed, first_seed + games), 1):
        try:
            game = audited_game(rules, seed)
            game.result()
            battles, rounds = battles + game.battles, rounds + game.rounds
            if seed % REPLAY_EVERY == 0:
                check_replay(seed)
        except Exception:
            failures += 1
            print(f"seed {seed} fails:\n{traceback.format_exc()}", flush=True)
        if played % 500 == 0 or played == games:
            totals = f"{battles} battles, {rounds} rounds, {time.process_time():.0f} s of CPU"
            print(f"{played} games, {failures} failed; {totals}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3] or ["20000"])))
