"""Each step of tuning, on a few games, gives a file that the bots can read."""

import tomllib

import pytest

from fande.formats.notation import read_order
from fande.model.sides import SIDES
from fande.players.admiral import evaluation
from fande.players.admiral.forecast import ForecastWeights
from fande.tactics.weights import Weights, stored
from tuning import admiral, captain, set_ups

pytestmark = pytest.mark.slow


@pytest.fixture
def made(tmp_path, monkeypatch):
    for module in ("tuning.common", "tuning.set_ups"):
        monkeypatch.setattr(f"{module}.FOLDER", tmp_path)
    return lambda name: tomllib.loads((tmp_path / f"{name}.toml").read_text())


def test_self_play_moves_the_weights_a_little(made, monkeypatch):
    monkeypatch.setattr(captain, "TRIALS_A_STEP", 4)
    captain.tune(games=8, seed=1)
    before, after = stored("captain"), made("captain")
    assert Weights(**after) and after != before
    assert all(0.9 < after[name] / before[name] < 1.1 for name in before)


def test_the_fits_have_the_shape_that_the_admiral_reads(made):
    admiral.fit(games=6, seed=1)
    assert min(ForecastWeights(**made("forecast"))) >= 0
    assert made("evaluation").keys() == stored("evaluation").keys()
    assert len(made("evaluation")["points_1"]) == len(evaluation.POINTS[1])


def test_the_search_stores_a_set_up_for_each_side_and_turn_order(made, rules):
    set_ups.search(games=12, seed=1)
    for side in SIDES:
        for text in made("set-ups")[side.key].values():
            assert len([read_order(rules, side, line) for line in text.splitlines()]) > 4
