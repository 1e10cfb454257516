"""The compiled core and its plain source: which of them runs, and that nobody can tell them apart."""

import copy
import json
import os
import pickle
import shutil
import subprocess
import sys
import traceback
from itertools import cycle
from pathlib import Path

import attrs
import pytest

import fande
from fande import orders
from fande.compiled import why_plain
from fande.model.files import PACKAGE

compiled_only = pytest.mark.skipif(bool(why_plain()), reason="this is the plain build")
BUILDS = ({}, {"FANDE_PLAIN": "1"})


def run(build, *words, folder=None):
    environment = os.environ | build
    return subprocess.run([sys.executable, *words], env=environment, cwd=folder, check=True, capture_output=True).stdout


PLAY = """
import fande
from fande.players.admiral import Admiral

for seed, players in enumerate([("captain", "captain"), ("random", "klingon-hammer"), (Admiral(effort=2), "random")]):
    game = fande.new_game(seed)
    game.play(*players)
    game.save("game.fande", overwrite=True)
    print(open("game.fande").read())
print(fande.odds("BATS, CVS, 2xCA", "D7C, D6M, 4xD7", samples=500).outcomes)
"""


@compiled_only
@pytest.mark.slow
def test_both_builds_give_the_same_records_and_odds(tmp_path):
    one, other = (run(build, "-c", PLAY, folder=tmp_path) for build in BUILDS)
    assert one == other and one.count(b"BattleEnded") > 40


@compiled_only
@pytest.mark.slow
def test_the_builds_play_each_other_by_mail(tmp_path):
    for seat in cycle((0, 1)):
        words = f"-m fande mail game.fande --secret {seat}.secret --player captain --json"
        if json.loads(run(BUILDS[seat], *words.split(), folder=tmp_path))["finished"]:
            break
    scores = [
        json.loads(run(build, "-m", "fande", "score", "game.fande", "--json", folder=tmp_path)) for build in BUILDS
    ]
    assert scores[0] == scores[1] and '"verified": true' in json.dumps(scores[0])


@compiled_only
def test_an_edit_is_never_hidden_by_a_binary(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "fande", ignore=shutil.ignore_patterns("__pycache__"))
    asked = "-c", "from fande.model import hexes; print(hexes.label(7))"
    assert b"(compiled)" in run({}, "-m", "fande", "--version", folder=tmp_path)
    assert run({}, *asked, folder=tmp_path).strip() == b"0007"
    source = tmp_path / "fande" / "model" / "hexes.py"
    source.write_text(source.read_text().replace(":04}", ":05}"))
    assert run({}, *asked, folder=tmp_path).strip() == b"00007"
    assert b"source has changed" in run({}, "-m", "fande", "--version", folder=tmp_path)


def test_the_version_says_why_the_build_is_plain():
    assert b"plain Python, since FANDE_PLAIN is set" in run(BUILDS[1], "-m", "fande", "--version")


def moving():
    game = fande.new_game(1, first="klingon")
    game.play(until=lambda decision: decision.name == "movement")
    return game


def test_a_bot_may_give_lists_where_the_manual_shows_tuples():
    game = moving()
    decision = game.decision()
    hex, ships = next(iter(decision.sources().items()))
    end = decision.destinations(hex, list(ships[:2]))[0]
    game.answer(orders.Batch([orders.Move([hex, end], list(ships[:2]))]))
    assert len(game.position.ships[fande.KLINGON].get(hex, ())) < len(decision.position.ships[fande.KLINGON][hex])


def test_values_of_the_core_behave_as_attrs_and_tuples_do():
    order = orders.Retreat(2010, tow=False)
    assert repr(order) == "Retreat(to=2010, tow=False)"
    assert attrs.evolve(order, to=None) == orders.Retreat(tow=False) != order
    assert pickle.loads(pickle.dumps(order)) == copy.deepcopy(order) == order
    assert orders.Deploy(2010) != orders.Upgrade(2010) and len({order, orders.Retreat(2010, False)}) == 1
    step, escort = inside = orders.Inside(orders.Step.CRIPPLE)
    assert (step, escort, inside[0]) == (orders.Step.CRIPPLE, None, orders.Step.CRIPPLE)
    with pytest.raises(AttributeError):
        order.to = 2011


def test_a_captains_subclass_fights_by_its_own_tactics():
    class Quiet(fande.Tactics):
        def intensity(self, at, own, enemy, both):
            asked.append(at.side)
            return orders.Intensity(2)

    class Mine(fande.Captain):
        tactics = Quiet()

    asked = []
    fande.new_game(1).play(Mine, "captain")
    assert set(asked) == {fande.FEDERATION}


def test_a_traceback_names_the_line_of_the_source():
    with pytest.raises(fande.Illegal) as refusal:
        moving().answer(orders.Move((1411, 1411)))
    place = traceback.extract_tb(refusal.value.__traceback__)[-1]
    source = Path(PACKAGE.parent, place.filename).read_text("utf-8").splitlines()
    assert "raise Illegal" in source[place.lineno - 1]
