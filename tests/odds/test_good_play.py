"""The default odds, in which each side fights as well as a few stances allow."""

import pytest

import fande

GUARDED_PLANET = "minor planet, DN, 2xCC, 4xCA, CVS, 3xNCL, SC", "C8, D7C, 3xD7, 3xD6, D6M, DV, F5S"
BATTLES = [GUARDED_PLANET, ("BATS, CC, 2xCA, 3xFF", "D7C, 3xD7, 2xD6, F5Q"), ("BATS, CA, 2xFF", "D7C, D6M, 2xD7")]
ONE_LINERS = ["captain", "accept", "decline", "intensity 1", "intensity 4", "never retreat", "direct nothing"]


def falls(battle, policy="good play"):
    odds = fande.odds(*battle, policy=policy, samples=4000)
    return odds.target.get("planet devastated", odds.target.get("BATS destroyed")).mean


@pytest.mark.slow
@pytest.mark.parametrize("battle", BATTLES)
def test_no_one_line_policy_moves_the_chance_far_its_own_way(battle):
    default = falls(battle)
    for line in ONE_LINERS:
        assert falls(battle, (line, "good play")) > default - 0.1, line
        assert falls(battle, ("good play", line)) < default + 0.1, line


def test_a_strong_guard_meets_the_attack_and_the_result_says_so(fande):
    federation, klingon = GUARDED_PLANET
    said = fande("odds", "--fed", federation, "--klingon", klingon, "--samples", 4000).stdout
    assert "The Federation accepts the approach" in said
    assert falls(GUARDED_PLANET) < 0.35 < falls(GUARDED_PLANET, ("decline", "good play"))


def test_a_side_with_no_hope_does_not_fight_to_the_death():
    odds = fande.odds("SB, DN, 8xCA", "3xF5", samples=500)
    assert odds.rounds.mean <= 2 and "retreats" in odds.terms.policies[fande.KLINGON].does


def test_a_policy_that_is_given_is_kept():
    policies = fande.odds("BATS, CA", "4xD7", policy=("cautious", "good play"), samples=100).terms.policies
    assert [(policy.name, bool(policy.does)) for policy in policies] == [("cautious", False), ("good play", True)]
