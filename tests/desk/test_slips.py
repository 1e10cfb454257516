"""Slips of the pen that once changed a score without a word."""

import json

import pytest

SHEET = "Game: {}\nFederation: A\nlost: FF\n{}\nKlingon: B\nfactors: 310\n"


def scored(fande, tmp_path, text):
    (tmp_path / "sheet.txt").write_text(text)
    return [game["federation"] for game in json.loads(fande("score", "sheet.txt", "--json").stdout)["games"]]


@pytest.mark.parametrize("label", ["Turn", "Turns played"])
def test_other_words_for_turns(fande, tmp_path, label):
    sheet = SHEET.format(1, "")
    assert scored(fande, tmp_path, f"{label}: 1\n{sheet}") == scored(fande, tmp_path, f"Turns: 1\n{sheet}")
    assert scored(fande, tmp_path, f"{label}: 1\n{sheet}") != scored(fande, tmp_path, sheet)


def test_turns_just_above_a_heading_belong_to_that_game(fande, tmp_path):
    first, second = scored(fande, tmp_path, SHEET.format(1, "") + "\nTurns: 1\n" + SHEET.format(2, ""))
    assert first["combat_factors"] == 362 > second["combat_factors"]


@pytest.mark.parametrize(("claim", "points"), [("1 (new 1910)", 2), ("2 (new 1910)", 4), ("2, new 1910", 6)])
def test_a_count_with_new_bases_in_brackets_is_the_total(fande, tmp_path, claim, points):
    (line,) = scored(fande, tmp_path, SHEET.format(1, f"destroyed BATS: {claim}"))
    assert line["objective_points"] == points


def test_a_correction_keeps_a_concession(fande, tmp_path):
    (tmp_path / "players.txt").write_text("A\nB\n")
    (tmp_path / "one.txt").write_text(SHEET.format(1, "destroyed BATS: 2"))
    (tmp_path / "two.txt").write_text(SHEET.format(1, "destroyed BATS: 3"))
    fande("event", "new", "cup", "--players", "players.txt", "--rounds", 1)
    fande("event", "pair", "cup")
    fande("event", "add", "cup", "one.txt")
    fande("event", "concede", "cup", "A")
    assert "A 6 : 0 B, conceded by A" in fande("event", "correct", "cup", "two.txt").output


def test_a_name_is_not_cut_at_an_unquoted_comma(fande, tmp_path):
    (tmp_path / "players.csv").write_text("player\nRed, Senior\nBlue\n")
    assert "more cells than the heading" in fande("event", "new", "cup", "--players", "players.csv", status=1).output


def test_hexes_written_with_a_hash_are_not_a_comment(fande, tmp_path):
    (line,) = scored(fande, tmp_path, SHEET.format(1, "destroyed BATS: #1811, #1813  # both on turn 2"))
    assert line["objective_points"] == 4


@pytest.mark.parametrize("heading", ["Destroyed", "Planets", "Kills", "Bases destroyed"])
def test_a_column_that_sounds_as_if_it_scores_is_not_passed_over(fande, tmp_path, heading):
    (tmp_path / "sheet.csv").write_text(f"game,side,factors,{heading}\n1,Fed,310,1811\n1,Klingon,305,\n")
    assert "destroyed BATS" in fande("score", "sheet.csv", status=1).output


def test_a_folders_other_files_are_named_but_are_no_fault(fande, tmp_path):
    (tmp_path / "sheet.md").write_text(SHEET.format(1, ""))
    (tmp_path / "README.md").write_text("The sheets of round 1.")
    (tmp_path / "scores.json").write_text('{\n"a": 1}')
    output = fande("score", ".").output
    assert "README.md" in output and "scores.json" in output and "Draw" in output
    fande("score", "README.md", status=1)
