"""End sheets: what they may say, and what cannot be true."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fande.desk.blanks import blank_sheet
from fande.desk.scoring import Scorer
from fande.game.dice import SeededDice
from fande.game.sequence import new_game
from fande.model.shiplists import read_ships, write_ships
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.model.stacks import stack
from fande.players.lookup import maker
from fande.players.turns import play_out
from tests.desk.samples import end_sheet

SHEET = """\
Game: Final

Federation: Zoë
fleet: DN, 2xCA, 3CVS, TG+BP
crippled: 2xFF
destroyed BATS: 1811, 1813
crippled BATS: 2014
devastated: 1714, 2216

Klingon: Red
factors: 297
destroyed BATS: 2
devastated: 2106
"""


def score(text, encoding="utf-8"):
    scores = Scorer().read("sheet.txt", text.encode(encoding))
    assert not scores.refused, scores.refused
    (scored,) = scores.games
    return scored


def federation(lines):
    return f"Federation: Blue\n{lines}\nKlingon: Red\nfactors: 300\n"


def refusals(text):
    scores = Scorer().read("sheet.txt", text.encode())
    assert not scores.games
    return "\n".join(map(str, scores.refused))


def test_the_tournament_score_is_twice_own_less_the_opponents(fande, tmp_path):
    (tmp_path / "final.txt").write_text(SHEET, "utf-8")
    (game,) = json.loads(fande("score", "final.txt", "--json").stdout)["games"]
    keys = "player", "objective_points", "combat_factors", "penalty", "score", "tournament_score"
    assert [game["federation"][key] for key in keys] == [
        "Zoë",
        2 + 2 + 1 + 4 + 3,
        10 + 16 + 22 + 12 + 6,
        234,
        -222,
        -450,
    ]
    assert [game["klingon"][key] for key in keys] == ["Red", 2 + 2 + 5, 297, 3, 6, 234]
    assert (game["game"], game["winner"]) == ("Final", "klingon")


def test_the_working_is_shown(fande):
    shown = fande("score", "-", input=SHEET.encode()).stdout
    for part in ("9 ships: DN, 2xCA, CVS, TG+BP, 2xFF*", "/11 places", "66 factors: 234 under 300, penalty 234"):
        assert part in shown
    assert "destroyed BATS: 2 x 2 = 4  (1811 1813)" in shown and "Klingon (Red) wins, 6 : -222" in shown


def test_house_rules_change_the_score_and_are_named(fande, tmp_path):
    (tmp_path / "house.toml").write_text("[victory]\nthreshold = 60\npenalty = 1  # as it was")
    shown = fande("score", "-", "--rules", "house.toml", input=SHEET.encode()).stdout
    assert "HOUSE RULES: victory.threshold = 60\n" in shown and "Federation (Zoë) wins, 12 : 9" in shown


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SHEET.replace("\n", "\r\n"), "utf-8-sig"),
        (SHEET.replace("\n", "\r\n"), "cp1252"),
        (SHEET, "utf-16"),
        (SHEET.replace("\n", "\r"), "utf-8"),
        (SHEET.lower().replace("zoë", "Zoë").replace("red\n", "Red\n"), "utf-8"),
        ("Federation & Empire open\nVenue: hall 2\n=====\n" + SHEET + "\n\nnote: close: very\n", "utf-8"),
        (SHEET.replace(": ", "\t"), "utf-8"),
        (SHEET.replace(": ", " :\u00a0 ").replace("\n", "  \n   "), "utf-8"),
        (SHEET.replace("2xCA, ", "2xCA,  # two\n\t"), "utf-8"),
        (SHEET.replace("destroyed BATS: 1811, 1813", "BATS destroyed 2 (1811 and 1813)"), "utf-8"),
        (SHEET[SHEET.index("Klingon") :] + SHEET[SHEET.index("Federation") : SHEET.index("Klingon")], "utf-8"),
    ],
)
def test_a_sheet_as_people_type_it_scores_the_same(text, encoding):
    clean, typed = score(SHEET), score(text, encoding)
    assert (typed.players, typed.result) == (clean.players, clean.result)


@pytest.mark.parametrize(
    ("lines", "gone", "added"),
    [
        ("lost: none", "none", "none"),
        ("lost: 2xCA, CVB, DN*\ncrippled: 3xFF, CVA", "2xCA, CVB, DN, 3xFF, CVA", "3xFF*, CVA*"),
        ("built: 2xNCL\nlost: NCL\ncrippled: NCL", "none", "NCL*"),
        ("changed: 2xCA -> CC; TG to TG+BP, CVS -> CVS(2)+DE*", "2xCA, TG, CVS", "2xCC, TG+BP, CVS(2)+DE*"),
        ("changed: TG -> TG+BP\nlost: TG\ncrippled: TG+BP", "2xTG", "TG*"),
        ("changed: CA DD FF -> CVS, CA -> CVS alone", "2xCA, DD, FF", "CVS, CVS alone"),
        ("lost: ECL", "CVA", "CVA+DE+DE"),
        ("lost: 0\ncrippled: ECL", "CVA", "CVA+ECL*+DE+DE"),
    ],
)
def test_losses_are_taken_from_the_scenarios_fleet(rules, lines, gone, added):
    whole = "3xDN, DN+, CVA, 5xCC, 15xCA, 2xCVS, CVB, 3xTG, 14xNCL, NCD, 3xCL, 9xDD, 3xSC, 29xFF, FV, 2xMB, FRD"
    fleet, gone, added = (list(read_ships(rules.rosters[FEDERATION], text)) for text in (whole, gone, added))
    for counter in gone:
        fleet.remove(counter)
    left = score(federation(lines)).result.tallies[FEDERATION].fleet
    assert [c for c in left if c.ships] == [c for c in stack(fleet + added) if c.ships]


def test_a_game_that_ended_early_has_fewer_ships_and_is_labelled():
    scored = score("Turns: 0\nFederation: Blue\nlost: none\nKlingon: Red\nlost: none\nconceded: yes")
    assert [tally.combat_factors for tally in scored.result.tallies] == [328, 323]
    assert scored.winner is FEDERATION and scored.labels() == ["UNFINISHED, and scored as it stands."]
    assert list(scored.lines())[-1] == "Federation (Blue) wins by concession, 0 : 0"


@pytest.mark.parametrize(
    ("claim", "points"),
    [
        ("destroyed BATS: new 1910, 1811", 4),
        ("destroyed BATS: 1811\ncrippled BATS: new 1811", 3),
        ("destroyed BATS: 9, new 1910", 20),
        ("devastated minor: 1\ndevastated major: 1714, 2518", 11),
        ("destroyed BATS: -\ncrippled BATS: none\ndevastated: 0", 0),
    ],
)
def test_targets_by_hex_or_by_count(claim, points):
    assert score(federation(f"factors: 300\n{claim}")).result.tallies[FEDERATION].score == points


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("factors: 300\ndestroyed BATS: 1812", "line 3: destroyed BATS: there is no Klingon BATS in 1812"),
        ("factors: 300\ndestroyed BATS: 2010", "2010 is the Federation side's own BATS"),
        ("factors: 300\ndestroyed BATS: 1507", "Federation ships may not go as far as 1507"),
        ("factors: 300\ndestroyed BATS: 1714", "1714 holds a major planet, not a BATS"),
        ("factors: 300\ndevastated minor: 1714", "holds a major planet, not a minor planet"),
        ("factors: 300\ndestroyed BATS: 1811 1811", "1811 is listed twice"),
        ("factors: 300\ndestroyed BATS: 1811\ncrippled BATS: 1811", "line 4: crippled BATS: 1811 is listed under"),
        ("factors: 300\ndestroyed BATS: 6\ncrippled BATS: 4", "can reach 9 BATS"),
        ("factors: 300\ndestroyed BATS: 3, 1811", "mixes counts and hexes"),
        ("factors: 300\ndestroyed BATS: -1", "neither a hex nor a count"),
        ("factors: 300\ndestroyed BATS: new 2410", "could be both built and attacked in 2410"),
        ("factors: 300\ndestroyed BATS: new 1811", "has had a BATS from the start"),
        ("factors: 300\ndevastated: 2", "minor or major"),
        ("factors: 300\ndevastated: 2216\ndevastated minor: 1", "can reach 1 minor planet"),
        ("factors: 300\ndestoryed BATS: 2", "did you mean destroyed BATS"),
        ("factors: 300\nwell played", "has no label"),
        ("factors: 3000", "battle forces could hold 3000"),
        ("factors: 28.5", "not a whole number"),
        ("fleet: DN\nfactors: 300", "the sheet says 300, but its ships count 10"),
        ("fleet: DN\nfleet: CA", "was given already, on line 2"),
        ("fleet: 3xDN\ncrippled: DN", "4 DN is more than the Federation side could have"),
        ("fleet: 13xCVS", "could have made 9 more"),
        ("fleet: 50xFF, 20xNCL", "(21xFF, 6xNCL) would cost at least 186 EP"),
        ("fleet: 999999999xCA", "2,000 counters at most"),
        ("fleet: D7", "D7 is a Klingon ship"),
        ("fleet: DN\nlost: CA", "both 'fleet' and 'lost'"),
        ("crippled: CA", "neither 'fleet' nor 'lost'"),
        ("destroyed BATS: 1", "gives no ships"),
        ("lost: 4xDN", "there is no DN left"),
        ("lost: 3xDN\ncrippled: DN", "line 3: crippled: there is no DN left"),
        ("changed: TG -> TG+BP\nlost: TG+BP*", "could be any of TG, TG+BP"),
        ("lost: FFE", "could be from any of"),
        ("lost: CVS alone", "only part of the group"),
        ("changed: CA -> CVS", "makes more ships than it takes"),
        ("factors: 300\nKlingon: Grey\nfactors: 300\nFederation: Green\nfactors: 300", "a second Federation block"),
        ("changed: CA", "write each as CA -> CC"),
        ("factors: 300\nconceded: Red", "is not yes or no"),
    ],
)
def test_a_sheet_that_cannot_be_true_or_is_unclear_is_refused_with_the_reason(lines, message):
    assert message in refusals(federation(lines))


def test_both_players_faults_are_told_at_once():
    assert len(refusals("Federation: Blue\nfleet: XX\nKlingon: Red\nfleet: YY").splitlines()) == 2


def test_one_bad_game_or_file_stops_no_other(fande, tmp_path):
    games = tmp_path / "games"
    (games / "late").mkdir(parents=True)
    (games / "late" / "three.txt").write_text(SHEET + "Game: Two\nFederation: Blue\nfactors: 1\n" + SHEET, "utf-8")
    (games / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    (games / "empty.txt").touch()
    (games / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "bare").mkdir()
    told = json.loads(fande("score", "games", "missing.txt", "bare", "--json", status=1).stdout)
    assert [game["line"] for game in told["games"]] == [1, 17]
    assert [refusal["message"].split(";")[0].split(" missing")[0] for refusal in told["refused"]] == [
        "the file is empty",
        "line 14: the sheet has no Klingon block",
        "this is not a text file or an .xlsx workbook",
        "cannot read",
        "the folder holds no files",
    ]
    assert "2 scored, 3 refused" in fande("score", "games", "--brief", status=1).stderr


@pytest.mark.parametrize("bots", [("random", "random"), ("captain", "random"), ("captain", "captain")])
def test_the_end_of_a_real_game_written_as_a_sheet_scores_the_same(rules, bots):
    for seed in range(4):
        players = [maker(rules, bots[side], side)(seed) for side in SIDES]
        result, lines = play_out(new_game(rules, SeededDice(seed)), players).result(), []
        for side, tally in zip(SIDES, result.tallies, strict=True):
            lines += [f"{side}:", f"fleet: {write_ships(tally.fleet)}"]
            for what in {done.what for done in tally.objectives}:
                hexes = [done.hex for done in tally.objectives if done.what == what]
                lines.append(f"{what}: " + ", ".join("new " * (h not in rules.board.features) + str(h) for h in hexes))
        written = score("\n".join(lines)).result
        assert [(t.score, t.fleet) for t in written.tallies] == [(t.score, t.fleet) for t in result.tallies]


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".xlsx"])
def test_a_blank_sheet_is_a_game_in_which_nothing_happened(fande, suffix):
    fande("score", "--blank", f"blank{suffix}")
    (game,) = json.loads(fande("score", f"blank{suffix}", "--json").stdout)["games"]
    assert (game["winner"], game["federation"]["combat_factors"], game["klingon"]["combat_factors"]) == (None, 362, 356)
    assert "exists already" in fande("score", "--blank", f"blank{suffix}", status=1).stderr


@settings(max_examples=20)
@given(st.integers())
def test_the_copy_of_a_sheet_scores_the_same(rules, seed):
    scored = score(end_sheet(rules, random.Random(seed), ("Blue #1", "Red: the second")))
    again = score(scored.text)
    assert (again.players[KLINGON], again.result) == ("Red: the second", scored.result)


PIECES = [
    *'\n\t ,;:"#*+()-x0²٣\0{',
    "->",
    "new ",
    "1811",
    "9" * 30,
    "CVS",
    "lost:",
    "changed:",
    "Klingon:",
    "turns:",
    "side",
]


@settings(max_examples=200)
@given(st.data(), st.integers(0, 2))
def test_a_mangled_sheet_is_scored_or_refused(rules, data, which):
    text = [SHEET, blank_sheet(rules, ".txt"), blank_sheet(rules, ".csv").decode()][which]
    for _ in range(data.draw(st.integers(1, 4))):
        at, piece = data.draw(st.integers(0, len(text))), data.draw(st.sampled_from(PIECES) | st.text(max_size=3))
        text = text[:at] + piece + text[at + data.draw(st.integers(0, 8)) :]
    scores = Scorer().read("sheet", text.encode())
    assert scores.games or scores.refused
    for scored in scores.games:
        assert score(scored.text).result == scored.result
