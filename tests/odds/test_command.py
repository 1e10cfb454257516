import json
import re
from pathlib import Path

import pytest

from fande.analysis.odds import battle_odds, read_matchup
from fande.views.odds import odds_lines

BATTLE = ("odds", "--fed", "bats, 2 ff", "--klingon", "D7C 3D7 F5Q", "--attacker", "klingon", "--samples", 400)


def as_json(fande, *words):
    return json.loads(fande(*words, "--json").stdout)


def test_json_has_the_fixed_keys_and_an_interval_for_each_figure(fande):
    odds = as_json(fande, *BATTLE, "--seed", 5)
    assert (odds["samples"], odds["seed"], odds["attacker"]) == (400, 5, "klingon")
    assert odds["seconds"] >= 0
    assert odds["attacker_holds"] + odds["federation"]["holds"] + odds["undecided"] == pytest.approx(1)
    assert odds["klingon"]["force"] == "D7C, 3xD7, F5L, 2xF5"
    assert set(odds["target"]["ci95"]) == {"BATS_destroyed", "BATS_crippled"}
    for part in odds, odds["target"], odds["federation"], odds["klingon"]:
        assert all(low <= part[name] <= high for name, (low, high) in part["ci95"].items())
    for side in "federation", "klingon":
        assert odds[side]["first_round_damage"] > 0
        mean = sum(int(ships) * share for ships, share in odds[side]["histogram"].items())
        assert mean == pytest.approx(odds[side]["crippled"] + odds[side]["destroyed"], abs=1e-3)


def test_the_seed_that_it_prints_repeats_the_text(fande):
    text = fande(*BATTLE, "--klingon-policy", "retreat when crippled >= 2", "--intensity", 3, "--rounds", 2).stdout
    seed = re.search(r"400 battles, seed (\d+), both sides picking intensity 3, stopped after 2 rounds", text)[1]
    again = fande(
        *BATTLE, "--klingon-policy", "retreat when crippled >= 2", "--intensity", 3, "--rounds", 2, "--seed", seed
    )
    assert again.stdout == text
    for words in "BATS, 2xFF", "Policy: captain", "Policy: standing orders (retreat when crippled >= 2)", "####":
        assert words in text
    assert max(map(len, text.splitlines()[:-1])) <= 60


def test_a_narrow_terminal_gets_one_side_under_the_other(rules):
    lines = list(odds_lines(battle_odds(read_matchup(rules, "BATS, CA", "4xD7"), samples=400), narrow=True))
    assert sum(line.startswith("Repair bill") for line in lines) == 2
    assert max(map(len, lines[6:-1])) <= 40


def test_a_sides_policy_comes_before_the_one_for_both(fande):
    Path("plan.txt").write_text("side: Klingon\nstanding orders\n  retreat\n")
    odds = as_json(fande, *BATTLE, "--policy", "to-the-death", "--klingon-policy", "plan.txt")
    assert odds["federation"]["policy"] == {"name": "to the death", "orders": ["never retreat"]}
    assert (odds["klingon"]["retreats"], odds["federation"]["retreats"]) == (1, 0)


def test_house_rules_apply(fande):
    Path("house.toml").write_text("[combat]\nleast_percent = 50\n")
    odds = as_json(fande, "odds", "--fed", "BATS", "--klingon", "D7", "--rounds", 1, "--rules", "house.toml")
    assert (odds["federation"]["first_round_damage"], odds["klingon"]["first_round_damage"]) == (9, 4)


@pytest.mark.parametrize("chance", ["75", "75%", "0.75"])
def test_the_least_force(fande, chance):
    words = "odds", "--fed", "BATS", "--klingon", "8xD7", "--samples", 500, "--rounds", 2, "--seed", 1
    odds = as_json(fande, *words, "--least", "--chance", chance, "--policy", "all out")
    least = odds["least"]
    assert (least["wanted"], least["pool"], least["force"]) == (0.75, "8xD7", odds["klingon"]["force"])
    assert least["chance"] == odds["target"]["BATS_destroyed"]
    assert (
        f"  {least['force']}  ({least['ships']} ships"
        in fande(*words, "--chance", chance, "--policy", "all out").stdout
    )


def test_no_force_is_an_answer_and_not_an_error(fande):
    words = "odds", "--fed", "SB", "--klingon", "E4", "--least", "--samples", 50
    assert "no force destroys the SB 90% of the time" in fande(*words).stdout
    assert as_json(fande, *words)["least"]["force"] is None


@pytest.mark.parametrize(
    ("words", "status", "reason"),
    [
        (("--fed", "D7"), 1, "D7 is a Klingon ship"),
        (("--intensity", 5), 1, "from 1 to 4"),
        (("--samples", 10**9), 1, "from 1 to 1,000,000"),
        (("--chance", "nan"), 1, "from 1% to 99%"),
        (("--chance", "most"), 2, "90%"),
        (("--attacker", "romulan"), 2, "not a side"),
    ],
)
def test_bad_input_gets_the_reason(fande, words, status, reason):
    result = fande(*BATTLE, *words, "--json", status=status)
    assert reason in result.stderr
    assert not result.stdout
