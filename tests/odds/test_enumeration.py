"""Small battles against every roll of the dice, played out on the referee."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import sqrt

import pytest

from fande.analysis.odds import Terms, battle_odds, read_matchup, read_policy
from fande.analysis.odds.fighting import SampledBattle
from fande.analysis.odds.sampling import sort_out
from fande.game.battlefield import InField
from fande.game.decision import Roll
from fande.game.dice import asked_dice
from fande.game.rounds import ForceChoice
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.rules.orders import Die
from tests.odds.table import answer, refereed, site, units_left, without_fighters

CERTAIN = 6**200  #: so many samples that every roll shares them out exactly
SMALL = {
    "one round with a mauler": (
        "BATS, FF",
        "D6M, 2xD7, D7C",
        "decline, intensity 4, direct BATS, ships with mauler",
        1,
    ),
    "one round at a planet": ("minor planet", "C8, 3xD7", "intensity 3, direct PDU, planet", 1),
    "two rounds of approach": ("MB, CA*", "D7", "accept, intensity 4, stay", 2),
    "to the end": ("FF", "F5L", "intensity 4, stay", None),
    "with a pursuit": ("FF*, CL", "D7C, D7", "intensity 4, retreat when odds < 1, pursue", None),
}


def every_roll(count, outcomes):
    assert count % len(outcomes) == 0
    return [(outcome, count // len(outcomes) * times) for outcome, times in Counter(outcomes).items()]


def enumerated(matchup, tactics, rounds):
    """The exact chance of each pair of what the two sides have left."""
    hex, known = site(matchup), {}

    def chances(game):
        while game.position.phase == "combat" and not isinstance(game.pending[0], Roll | InField | ForceChoice):
            answer(game, tactics)
        decision = game.pending[0]
        capped = isinstance(decision, InField) and decision.battle.rounds == rounds
        if game.position.phase != "combat" or capped:
            return {tuple(without_fighters(units_left(game.position, side, hex)) for side in SIDES): Fraction(1)}
        if isinstance(decision, Roll):
            total = Counter()
            for face in range(1, 7):
                branch = game.copy()
                branch.answer(Die(face))
                total.update({end: chance / 6 for end, chance in chances(branch).items()})
            return total
        state = (decision.field, getattr(decision, "later", ())) if isinstance(decision, InField) else decision.round
        key = decision.name, decision.side, state, getattr(decision, "leaving", ())
        if key not in known:
            answer(game, tactics)
            known[key] = chances(game)
        return known[key]

    return chances(refereed(matchup, asked_dice))


@pytest.mark.parametrize("name", SMALL)
def test_small_battles_match_enumeration(rules, name):
    fed, klingon, orders, rounds = SMALL[name]
    matchup = read_matchup(rules, fed, klingon, KLINGON)
    own = {FEDERATION: orders.partition(", direct")[0], KLINGON: orders}
    policies = tuple(read_policy(rules, side, own[side]) for side in SIDES)
    tactics = [policy.tactics for policy in policies]
    exact = enumerated(matchup, tactics, rounds)
    assert len(exact) > 1

    ours = Counter()
    for ending, chance in SampledBattle(matchup, tactics, every_roll, rounds=rounds).run(CERTAIN).items():
        survivors = sort_out(matchup, {ending: 1})[1]
        ours[tuple(without_fighters(units) for side in SIDES for units, _ in survivors[side])] += Fraction(
            chance, CERTAIN
        )
    assert ours == exact

    odds = battle_odds(matchup, Terms(policies, rounds=rounds), 20_000, seed=1)
    for side in SIDES:
        before = sum(ship.attack for ship in matchup.battle.sides[side].ships)
        lost = [(before - sum(c.attack for c in end[side] if c.ships), chance) for end, chance in exact.items()]
        mean = sum(factors * chance for factors, chance in lost)
        error = sqrt(sum((factors - mean) ** 2 * chance for factors, chance in lost) / odds.samples)
        estimate = odds.sides[side].factors_lost
        assert estimate.mean == pytest.approx(float(mean), abs=4 * error + 1e-9)
        assert estimate.high - estimate.mean == pytest.approx(1.96 * error, rel=0.25, abs=1e-6)


def by_the_table(factors, picks, shift=0):
    """Every equally likely volley, from the printed formula and not from the referee."""
    volleys = []
    for swing, die in product((-2, -1, 0, 0, 1, 2), range(1, 7)):
        percent = min(50, max(10, 5 * ((picks + swing + die + shift + 3) // 2)))
        volleys.append((factors * (50 if picks + swing + die + shift >= 16 else percent) + 50) // 100)
    return volleys


@pytest.mark.parametrize("pick", [1, 2, 3, 4])
def test_first_round_damage_is_the_mean_dealt(rules, pick):
    odds = battle_odds(read_matchup(rules, "BATS", "D7C, 3xD7"), Terms(intensity=pick, rounds=1), seed=pick)
    for own, volleys in (odds.federation, by_the_table(18, 2 * pick)), (odds.klingon, by_the_table(33, 2 * pick, -1)):
        assert own.first_round_damage.mean == pytest.approx(sum(volleys) / 36, abs=0.06)
    assert odds.rounds_histogram == {1: odds.samples}


def test_a_lone_bats_deals_from_two_to_nine(rules):
    matchup, dealt = read_matchup(rules, "BATS", "D7"), set()
    for pick in 1, 4:
        fight = SampledBattle(matchup, [policy.tactics for policy in Terms().policies], every_roll, pick, rounds=1)
        fight.run(CERTAIN)
        dealt |= {volleys[FEDERATION] for volleys in fight.rounds.first_damage}
    assert dealt == set(range(2, 10))


def test_it_takes_21_undirected_points_to_destroy_a_bats(rules):
    matchup = read_matchup(rules, "BATS", "D7C, 6xD7")
    policies = tuple(read_policy(rules, side, "direct nothing") for side in SIDES)
    volleys = by_the_table(57, 8, -1)
    assert {20, 23} <= set(volleys)
    destroyed = battle_odds(matchup, Terms(policies, 4, 1), seed=3).target["BATS destroyed"]
    assert destroyed.mean == pytest.approx(sum(points >= 21 for points in volleys) / 36, abs=0.01)


def test_intervals_cover_the_truth_nineteen_times_in_twenty(rules):
    matchup, truth = read_matchup(rules, "BATS", "D7"), sum(by_the_table(18, 4)) / 36
    runs = [battle_odds(matchup, Terms(intensity=2, rounds=1), 200, seed) for seed in range(300)]
    covered = sum(low <= truth <= high for _, low, high in (odds.federation.first_round_damage for odds in runs))
    assert 274 <= covered <= 295
