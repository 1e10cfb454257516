"""Games that were played under each revision of the rules, and that every later release must open.

`python -m tests.revisions.kept` makes the present revision's. Never make those of a released revision again.
"""

import json
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from fande.game import revision
from fande.game.decision import Roll
from fande.players.lookup import bot
from fande.players.turns import take_turn
from fande.records.record import Header, Record, read_record
from fande.records.recording import Recording
from fande.records.verification import replay
from fande.rules import victory
from fande.rules.orders import Die
from tests.mail.post import Seat, mailings, repeatable

EARLIER = range(1, revision.PRESENT)


def archive(number):
    return Path(__file__).with_name(f"revision-{number}.zip")


@cache
def text(number, name):
    with ZipFile(archive(number)) as files:
        return files.read(name).decode()


def scores(number):
    """Each record's name, with both sides' scores and combat factors as its own revision gave them."""
    return json.loads(text(number, "scores.json"))


def record(number, name, lines=None):
    return read_record("\n".join(text(number, name).splitlines()[:lines]))


def score_of(position):
    return [[tally.score, tally.combat_factors] for tally in victory.result(position).tallies]


def finish(recording, players=("captain", "random"), seed=0):
    bots, luck = [bot(name)(seed) for name in players], Random(seed)
    while recording.game.pending:
        decision = recording.game.pending[0]
        if isinstance(decision, Roll):
            recording.answer(Die(luck.randint(1, 6)))
        else:
            take_turn(recording.game, bots[decision.side], decision, recording)
    return recording


def _present_games():
    pairings = [("captain", "captain"), ("captain", "random"), ("random", "captain"), *[("random", "random")] * 4]
    for seed, players in enumerate(pairings):
        yield f"seed-{seed}.fande", finish(Recording(Header(players, "seeded", seed)), players, seed).record
    yield "entered-dice-house-rules.fande", finish(Recording(Header(house_rules="economy.income = 45\n"))).record
    before = record(revision.PRESENT - 1, next(iter(scores(revision.PRESENT - 1))))
    for third in (1, 2):
        cut = Record(before.header, before.steps[: len(before.steps) * third // 3])
        yield f"taken-up-{third}.fande", finish(replay(cut)).record
    with TemporaryDirectory() as folder, repeatable(0):
        blue, red = Seat(Path(folder, "blue"), "--player", "random"), Seat(Path(folder, "red"), "--player", "captain")
        *_, (last, _) = mailings(blue, red)
        yield "mail.fande", last.record


def main():
    games = dict(_present_games())
    files = {name: game.text() for name, game in games.items()}
    files["scores.json"] = json.dumps({name: score_of(game.final_position()) for name, game in games.items()})
    with ZipFile(archive(revision.PRESENT), "w") as kept:
        for name, content in files.items():
            kept.writestr(ZipInfo(name), content, ZIP_DEFLATED, 9)
    print(f"{len(games)} games are in {archive(revision.PRESENT)}")


if __name__ == "__main__":
    main()
