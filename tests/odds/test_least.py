"""The least force, against trying every force."""

from itertools import product

import pytest

from fande.analysis.odds import Terms, battle_odds, least, least_force, read_matchup, read_policy
from fande.model.errors import Refused
from fande.model.shiplists import write_ships
from fande.model.sides import KLINGON, SIDES


@pytest.fixture
def terms(rules):
    """Two rounds with every choice that matters spelled out."""
    orders = ("decline, stay", "stay, direct nothing")
    return Terms(tuple(read_policy(rules, side, orders[side]) for side in SIDES), intensity=4, rounds=2)


def kills(rules, terms, ships):
    return battle_odds(read_matchup(rules, "BATS", ships), terms, 4000, seed=99).target["BATS destroyed"].mean


def test_it_finds_what_trying_every_force_finds(rules, terms):
    found = least_force(read_matchup(rules, "BATS", "D7C, 3xD7, 3xF5"), terms, samples=4000)
    factors = sum(ship.factors for ship in found.ships)
    assert found.complete
    assert found.chance.mean >= 0.9
    assert kills(rules, terms, write_ships(found.ships)) > 0.88
    lesser = [counts for counts in product(range(2), range(4), range(4)) if 0 < _factors(*counts) < factors]
    assert max(kills(rules, terms, "{}xD7C, {}xD7, {}xF5".format(*counts)) for counts in lesser) < 0.91
    assert len(lesser) > 10


def _factors(leaders, cruisers, frigates):
    return 9 * leaders + 8 * cruisers + 5 * frigates


def test_a_surer_job_or_a_harder_one_takes_more(rules, terms):
    pool = read_matchup(rules, "BATS", "8xD7")
    sizes = [
        len(least_force(pool, terms, goal, chance, samples=2000).ships)
        for goal, chance in [("cripple", 0.1), ("kill", 0.5), ("kill", 0.99)]
    ]
    assert sizes[0] < sizes[1] < sizes[2]


def test_a_hopeless_pool_gives_no_force_and_its_own_chance(rules, terms):
    found = least_force(read_matchup(rules, "SB", "2xF5, E4"), terms, samples=100)
    assert (found.ships, found.chance.mean, found.complete) == (None, 0, True)
    assert found.odds.matchup == found.pool


def test_a_search_that_is_cut_short_says_so(rules, terms, monkeypatch):
    monkeypatch.setattr(least, "MOST_TRIALS", 8)
    found = least_force(read_matchup(rules, "BATS", "C8, 2xD7C, 3xD7, 3xD6, 3xF5"), terms, samples=2000)
    assert (found.trials, found.complete) == (8, False)
    assert found.chance.mean >= 0.9


@pytest.mark.parametrize(
    ("target", "goal", "words"),
    [
        ("minor planet, MB", None, "devastates the planet and destroys the MB"),
        ("FRD, FF", None, "destroys the FRD"),
        ("FF", None, "takes the hex"),
        ("FF", "kill", "destroys every ship"),
    ],
)
def test_the_goal_fits_the_target(rules, terms, target, goal, words):
    found = least_force(read_matchup(rules, target, "C8, 10xD7", KLINGON), terms, goal, samples=300)
    assert found.goal == words
    assert 0 < len(found.ships) < 11


@pytest.mark.parametrize(
    ("target", "pool", "goal", "chance", "reason"),
    [
        ("BATS", "D7", "kill", 1.0, "from 1% to 99%"),
        ("BATS", "D7", "kil", 0.9, "did you mean kill"),
        ("CA", "D7", "cripple", 0.9, "no base to cripple"),
        ("BATS", "6 fighters", "kill", 0.9, "no ships to pick from"),
    ],
)
def test_a_question_with_no_answer_is_refused(rules, target, pool, goal, chance, reason):
    with pytest.raises(Refused, match=reason):
        least_force(read_matchup(rules, target, pool, KLINGON), goal=goal, chance=chance)
