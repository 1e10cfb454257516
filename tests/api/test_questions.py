import json

import pytest

import fande
from fande import FEDERATION, KLINGON, orders


def test_a_fleet_scores_from_text_or_counters():
    tally = fande.score_fleet("klingon", "C8, 3xD7, D7*, BATS")
    assert (tally.combat_factors, tally.penalty, len(tally.fleet)) == (40, 260, 5)
    for side, count in (FEDERATION, 328), (KLINGON, 323):
        fleets = fande.load_rules().empires[side].fleets.values()
        assert fande.score_fleet(side, (ship for fleet in fleets for ship in fleet.ships)).combat_factors == count


def test_odds_are_those_of_the_command(request):
    words = "--fed", "BATS, CA", "--klingon", "4xD7", "--samples", 500, "--seed", 2, "--klingon-policy", "all out"
    printed = json.loads(request.getfixturevalue("fande")("odds", *words, "--json").stdout)
    odds = fande.odds("BATS, CA", "4xD7", policy=("captain", "all out"), samples=500, seed=2)
    assert printed["klingon"]["repair_bill"] == pytest.approx(odds.klingon.repair_bill.mean)
    assert printed["rounds"] == pytest.approx(odds.rounds.mean)


def test_odds_take_tactics_of_your_own_and_hold_them_to_the_rules():
    class Picking(fande.Tactics):
        pick = 1

        def intensity(self, at, own, enemy, both):
            return orders.Intensity(self.pick)

    battle = {"federation": "3xCA", "klingon": "3xD7", "attacker": "fed", "samples": 200}
    assert fande.odds(**battle, policy=Picking()).outcomes == fande.odds(**battle, intensity=1).outcomes
    assert fande.odds(**battle, policy=Picking).outcomes == fande.odds(**battle, intensity=1).outcomes
    Picking.pick = 9
    with pytest.raises(fande.Illegal, match="rule 304"):
        fande.odds(**battle, policy=Picking())


def test_the_least_force():
    found = fande.least_force("minor planet, no PDUs", "3xD7, F5, E4", samples=10)
    assert fande.write_ships(found.ships) == "E4"


def test_a_bot_can_ask_the_odds_of_any_open_battle():
    answered, refused = set(), set()

    class Curious(fande.Captain):
        def decide(self, view, decision):
            try:
                odds = fande.odds_of(decision, samples=3)
            except fande.Refused:
                refused.add(decision.name)
            else:
                answered.add(decision.name)
                fleet = fande.score_fleet(view.side, view.position.fleet(view.side))
                assert odds.sides[view.side].count_before >= fleet.combat_factors  # more, if fighters are missing
            return super().decide(view, decision)

    assert fande.new_game(1).play(Curious) == fande.new_game(1).play()
    assert answered >= {"withdrawal", "approach", "force", "intensity", "losses", "retreat"}
    assert refused >= {"setup", "movement"}


def test_a_match_takes_a_class():
    match = fande.match(fande.Captain, "passive", games=2)
    assert match.games == sum(match.wins) + match.draws == 2
    assert [match.a_by_side[side].games for side in (FEDERATION, KLINGON)] == [1, 1]
