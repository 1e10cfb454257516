"""Scoring game records."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fande.desk.scoring import Scorer
from fande.model.sides import SIDES
from fande.players.lookup import maker
from fande.players.turns import play_out
from fande.records.record import Header
from fande.records.recording import Recording


@pytest.fixture
def played(fande):
    return json.loads(fande("play", "--seed", 3, "--out", "game.fande", "--json").stdout)


def scored(fande, *options, status=0):
    told = json.loads(fande("score", "game.fande", "--json", *options, status=status).stdout)
    return told["refused"][0]["message"] if status else told["games"][0]


def rewrite(change):
    """Apply a change to each step until it takes, and give that step's line."""
    steps = list(map(json.loads, Path("game.fande").read_text().splitlines()))
    line = next(number for number, step in enumerate(steps, 1) if change(step))
    Path("game.fande").write_text("\n".join(map(json.dumps, steps)))
    return line


def alter_a_die(step):
    for event in step.get("events", ()):
        if event[0] == "Rolled" and "order" in step:
            event[-1] = event[-1] % 6 + 1
            return True
    return False


def test_a_record_is_verified_and_says_how_its_dice_were_made(fande, played):
    game = scored(fande)
    assert (game["federation"], game["klingon"]) == (played["federation"], played["klingon"])
    assert (game["verified"], game["finished"], game["dice"]) == (True, True, "seeded")
    assert "could have picked" in fande("score", "game.fande").stdout


def test_an_altered_die_is_named_and_scored_only_on_request(fande, played):
    line = rewrite(alter_a_die)
    message = scored(fande, status=1)
    assert f"line {line} " in message and "is altered" in message
    game = scored(fande, "--unverified")
    assert (game["verified"], game["klingon"]) == (False, played["klingon"])
    assert "UNVERIFIED" in fande("score", "game.fande", "--unverified", "--brief").stdout


def test_the_first_illegal_step_is_named(fande, played):
    line = rewrite(lambda step: "move" in step.get("order", "") and not step.update(order="move 2908 -> 1411: all"))
    assert f"line {line} " in scored(fande, status=1)


ODD_VALUES = [None, -1, 0, 7, 1811, 2106, 10**30, 1.5, "", "x", "klingon", "D7", [], [[]], [1811], [[1, 2]], {}, True]


@pytest.fixture(scope="module")
def steps(rules):
    recording = Recording(Header(dice="seeded", seed=3))
    play_out(recording.game, [maker(rules, "captain", side)(3) for side in SIDES], recording)
    return recording.record.text().splitlines()


@settings(max_examples=25)
@given(st.data())
def test_a_record_with_a_mangled_effect_is_never_a_traceback(steps, data):
    number = data.draw(st.sampled_from([number for number, line in enumerate(steps) if '"effects"' in line]))
    step = json.loads(steps[number])
    effect = data.draw(st.sampled_from(step["effects"]))
    effect[data.draw(st.integers(0, len(effect) - 1))] = data.draw(st.sampled_from(ODD_VALUES))
    scores = Scorer(unverified=True).read("game", "\n".join([*steps[:number], json.dumps(step)]).encode())
    assert scores.refused or (scores.games[0].doubt or step == json.loads(steps[number]))
    assert all(list(scored.lines()) and scored.to_json() for scored in scores.games)


def test_an_unfinished_game_is_scored_as_it_stands(fande, played):
    Path("game.fande").write_text("\n".join(Path("game.fande").read_text().splitlines()[:2]))
    game = scored(fande)
    assert (game["verified"], game["finished"], game["klingon"]["combat_factors"]) == (True, False, 323)
    assert "UNFINISHED" in fande("score", "game.fande").stdout


def test_a_records_house_rules_are_named_and_must_be_the_judges(fande):
    Path("own.toml").write_text("victory.destroyed_bats = 9")
    Path("same.toml").write_text("# laid out otherwise\n[victory]\ndestroyed_bats = 9\nthreshold = 300")
    Path("other.toml").write_text("")
    Path("names.txt").write_text("Blue\nRed")
    fande("play", "--seed", 3, "--out", "game.fande", "--rules", "own.toml")
    assert (
        scored(fande)["house_rules"]
        == scored(fande, "--rules", "same.toml")["house_rules"]
        == ["victory.destroyed_bats = 9"]
    )
    assert "is to be judged under the standard rules" in scored(fande, "--rules", "other.toml", status=1)
    for folder, rules, status in (("plain", "other.toml", 1), ("house", "same.toml", 0)):
        fande("event", "new", folder, "--players", "names.txt", "--rules", rules)
        fande("event", "pair", folder)
        fande("event", "add", folder, "game.fande", "--fed", "blue", "--klingon", "red", status=status)
    assert "Verified by replay" in fande("event", "show", "house", "Red").stdout
    assert (
        "the event is under house rules"
        in fande("event", "standings", "house", "--rules", "other.toml", status=1).stderr
    )


def test_a_two_party_record_is_verified_only_with_its_commitments(fande):
    for side in ("fed", "klingon", "fed", "klingon", "fed"):
        fande("mail", "game.fande", "--secret", f"{side}.secret", "--side", side, "--player", "passive")
    game = scored(fande)
    assert (game["dice"], game["verified"]) == ("two-party", True)
    assert "fingerprint" in game["caveats"][-1]
    (refusal,) = Scorer().read("game.fande", Path("game.fande").read_bytes()).refused
    assert "commitments" in refusal.message


def test_a_record_that_only_claims_two_party_dice_is_refused(fande, played):
    rewrite(lambda step: not step.update(dice="two-party", seed=None))
    assert "--unverified" in scored(fande, status=1)
    assert "neither could have picked" not in fande("score", "game.fande", "--unverified").stdout
