"""Forces and policies as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fande.analysis.odds import CAPTAIN, POLICIES, battle_odds, load_policy, matchup_at, read_matchup, read_policy
from fande.model.errors import Refused
from fande.model.ruleset import load_rules
from fande.model.sides import FEDERATION, KLINGON
from fande.rules.setup import empty_table


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("bats ff ca", "BATS, CA, FF"),
        ("minor planet", "minor planet, 2xPDU"),
        ("Major Planet; CA", "major planet, 4xPDU, CA"),
        ("CA minor-planet FF", "minor planet, 2xPDU, CA, FF"),
        ("a minor  planet with 3 PDUs.", "minor planet, 3xPDU"),
        ("4xPDU, minor", "minor planet, 4xPDU"),
        ("minor planet, no PDUs", "minor planet, no PDUs"),
        ("minor planet, 0xPDU, FF", "minor planet, no PDUs, FF"),
        ("devastated major planet, PDU(2)", "devastated major planet, PDU(2)"),
        ("(BATS), 6 fighters", "BATS*, 6 fighters"),
        ("crippled CA, FF, minor planet", "minor planet, 2xPDU, CA*, FF*"),
        ("DN, 2 command points, unsupplied", "DN, 2 command points, out of supply"),
        ("TG+MB, FRD, CVS(4)+DE*", "FRD, CVS(4)+DE*, TG+MB"),
    ],
)
def test_a_force_is_echoed_as_a_list_that_reads_back_the_same(rules, written, meant):
    matchup = read_matchup(rules, written, "D7", KLINGON)
    assert matchup.written(FEDERATION) == meant
    assert read_matchup(rules, meant, "D7", KLINGON) == matchup


@pytest.mark.parametrize(
    ("fed", "reason"),
    [
        ("D7", "the Federation force: D7 is a Klingon ship"),
        ("CAA", "did you mean CA"),
        ("", "nothing in it to fight"),
        ("devastated minor planet", "nothing in it to fight"),
        ("2xBATS", "a hex holds one base"),
        ("SB, MB", "a hex holds one base"),
        ("2xPDU", "PDUs stand on a planet"),
        ("minor planet, 5xPDU", "a minor planet may have 4 PDUs"),
        ("minor planet, PDU, no PDUs", "both PDUs and 'no PDUs'"),
        ("minor planet, major planet", "names a planet twice"),
        ("2 minor planets", "cannot read the planet"),
        ("minor planet, crip CA, FF", "is the FF after 'crip CA' crippled too"),
        ("planet", "write 'minor planet' or 'major planet'"),
        ("minor plant", "write 'minor planet' or 'major planet'"),
        ("minor planet*", "write 'minor planet' or 'major planet'"),
        ("BP", r"write TG\+BP"),
        ("CVS(9)", "room for 6 fighters"),
        ("CA, 3 command points", "may spend 2 command points"),
        ("201xFF", "up to 200 ships"),
        ("999999999xFF", "2,000 counters at most"),
        ("999999999 fighters", "200 loose fighters"),
        ("CA, " * 20_000, "characters long at most"),
    ],
    ids=lambda text: text[:30],
)
def test_a_force_that_cannot_exist_gets_the_reason(rules, fed, reason):
    with pytest.raises(Refused, match=reason):
        read_matchup(rules, fed, "D7", KLINGON)


def test_whoever_has_a_base_or_planet_defends(rules):
    assert read_matchup(rules, "BATS", "D7").attacker is KLINGON
    assert read_matchup(rules, "CA, FRD", "minor planet").attacker is FEDERATION
    for fed, klingon, attacker, reason in [
        ("BATS", "D7", FEDERATION, "so it is the defender"),
        ("BATS", "minor planet", KLINGON, "both sides have"),
        ("CA", "D7", None, "either side could be the attacker"),
    ]:
        with pytest.raises(Refused, match=reason):
            read_matchup(rules, fed, klingon, attacker)


def test_a_planets_pdus_follow_the_house_rules():
    rules = load_rules("[counters]\nminor_planet_pdus = 3")
    assert read_matchup(rules, "minor planet", "D7").written(FEDERATION) == "minor planet, 3xPDU"


def test_a_hex_without_both_sides_has_no_odds(rules):
    with pytest.raises(Refused, match="no battle in 2010"):
        matchup_at(empty_table(rules), 2010)


WORDS = "CA CVA CVS(0) FF* TG+VP TG+MB NCD SC BATS SB* MB FRD PDU PDUs BP minor major planet devastated no 0 2 3x 7"
WORDS += " fighters crip alone command points unsupplied with , , , ; ( ) * +"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=5).map(" ".join))
def test_any_text_is_refused_or_is_a_force_that_can_be_fought(rules, text):
    try:
        matchup = read_matchup(rules, text, "D6M, 2xD7", KLINGON)
    except Refused:
        return
    assert read_matchup(rules, matchup.written(FEDERATION), "D6M, 2xD7", KLINGON) == matchup
    assert sum(battle_odds(matchup, samples=5).outcomes.values()) == 5


def test_policies_are_named_in_any_case_with_spaces_or_hyphens(rules):
    assert read_policy(rules, KLINGON, " Captain ") is CAPTAIN
    assert read_policy(rules, KLINGON, "To-the-Death").orders == ("never retreat",)
    assert [read_policy(rules, FEDERATION, name).name for name in POLICIES] == list(POLICIES)


def test_standing_orders_are_parted_by_commas_or_lines(rules):
    policy = read_policy(rules, KLINGON, "direct BATS, PDU; intensity 4\n\nretreat when crippled >= 4")
    assert policy.orders == ("direct BATS, PDU", "intensity 4", "retreat when crippled >= 4")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("to the deth", "did you mean to the death"),
        ("xyzzy", "name one of captain"),
        ("intensity 9", "the Klingon policy: intensity is picked from 1 to 4"),
        ("retreat when tired", "not something that a condition can test"),
        ("withdraw cripples", "list only the ships that stay"),
        ("missing.txt", "there is no orders file missing.txt"),
    ],
)
def test_a_bad_policy_gets_the_reason(rules, text, reason):
    with pytest.raises(Refused, match=reason):
        load_policy(rules, KLINGON, text)


def test_an_orders_file_gives_its_general_standing_orders(rules, tmp_path):
    path = tmp_path / "plan.txt"
    text = "side: Klingon\nstanding orders\n never react\n intensity 1\n battle 2010: stay\nturn 1\n intensity 3\n"
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert load_policy(rules, KLINGON, str(path)).orders == ("intensity 1",)
    with pytest.raises(Refused, match="these are Klingon orders"):
        load_policy(rules, FEDERATION, str(path))
    with pytest.raises(Refused, match="is not a battle policy"):
        read_policy(rules, KLINGON, str(path))
