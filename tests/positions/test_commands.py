"""Every command that writes a position, takes one or begins from one."""

import json
from pathlib import Path

import pytest

from fande import load_game, new_game
from fande.records.record import load_record
from tests.positions.conftest import MID_GAME


def printed(result):
    return json.loads(result.stdout)


def scores(game):
    return {key: game[key] for key in ("winner", "federation", "klingon")}


def test_a_turn_is_written_and_played_to_the_same_end(fande):
    whole = printed(fande("play", "--seed", 4, "--out", "game.fande", "--json"))
    fande("position", "game.fande", "--turn", 2, "--side", "klingon", "--out", "turn.txt")
    assert Path("turn.txt").read_text().startswith("start: turn 2, Klingon, economics")
    assert scores(printed(fande("play", "--from", "turn.txt", "--seed", 4, "--json"))) == scores(whole)
    assert "exists already" in fande("position", "game.fande", "--out", "turn.txt", status=1).output
    assert "being read" in fande("position", "game.fande", "--out", "game.fande", "--force", status=1).output
    assert "has no turn 7" in fande("position", "game.fande", "--turn", 7, status=1).output


def test_a_finished_game_scores_as_its_position_does_and_cannot_go_on(fande):
    fande("play", "--seed", 4, "--out", "game.fande")
    fande("position", "game.fande", "--out", "end.txt")
    record, position = printed(fande("score", "game.fande", "end.txt", "--json"))["games"]
    for side in ("federation", "klingon"):
        assert position[side] == record[side] | {"player": ""}
    assert "nothing to play" in fande("play", "--from", "end.txt", status=1).output


@pytest.mark.parametrize(("asked", "exact"), [("production", True), ("reaction", False), ("intensity", False)])
def test_a_half_done_move_or_battle_is_left_out_with_a_note(fande, asked, exact):
    game = new_game(1)
    game.play(until=lambda decision: decision.name == asked)
    game.save("game.fande")
    result = fande("position", "game.fande", "--json")
    assert (printed(result)["exact"], "half done" in result.stderr) == (exact, not exact)


def test_hints_and_threats_are_the_same_as_on_the_record(fande):
    game = new_game(3)
    game.play(until=lambda decision: (decision.position.turn, decision.name) == (2, "movement"))
    game.save("game.fande")
    fande("position", "game.fande", "--out", "now.txt")
    hints = [printed(fande("hint", file, "--effort", 6, "--json")) for file in ("game.fande", "now.txt")]
    maps = [printed(fande("map", file, "--json"))["targets"] for file in ("game.fande", "now.txt")]
    assert hints[0] == hints[1] and maps[0] == maps[1] != []


@pytest.mark.parametrize("words", [["score"], ["map"], ["hint"], ["position"], ["play", "--from"]])
def test_each_command_lists_all_faults_and_tells_of_remarks(fande, words):
    Path("bad.txt").write_text(MID_GAME + "Klingon at 9999: D7\nKlingon at 1809: CA")
    output = fande(*words, "bad.txt", status=1).output
    assert "line 9: there is no hex 9999" in output and "line 10: CA is a Federation ship" in output
    Path("puzzle.txt").write_text("start: turn 3, Klingon, naming reserves, Federation first\nKlingon at 1811: 9xC8")
    assert "9 C8 is more than" in fande(*words, "puzzle.txt").output


def test_a_record_carries_its_start_and_is_labelled(fande, board):
    fande("play", "--from", board, "--seed", 1, "--out", "game.fande")
    Path(board).unlink()
    (game,) = printed(fande("score", "game.fande", "--json"))["games"]
    assert (game["verified"], game["from_position"]) == (True, "turn 2, Klingon economics")
    assert "[FROM A POSITION]" in fande("score", "game.fande", "--brief").output
    assert "from a position at turn 2" in fande("report", "game.fande").output
    assert load_game("game.fande").over
    Path("edited.fande").write_text(Path("game.fande").read_text().replace("2xD6*", "2xD6", 1))
    assert "has been edited" in fande("score", "edited.fande", status=1).output


def test_a_person_stops_and_resumes_such_a_game(fande, board):
    fande("play", "--from", board, "--klingon", "human", "--out", "game.fande", input="done\nquit\n")
    assert load_game("game.fande").decision().name == "production"
    assert "Build and convert" in fande("play", "--resume", "game.fande", input="quit\n").output
    assert "moves first" in fande("play", "--from", board, "--first", "klingon", status=1).output


@pytest.mark.parametrize("file", ["game.fande", "board.txt"])
def test_an_event_takes_it_only_on_the_judges_word(fande, board, file):
    fande("play", "--from", board, "--seed", 1, "--out", "game.fande")
    Path("names.txt").write_text("Blue\nRed\n")
    fande("event", "new", "cup", "--players", "names.txt")
    fande("event", "pair", "cup")
    adding = "event", "add", "cup", file, "--fed", "Blue", "--klingon", "Red"
    assert "only on the judge's word" in fande(*adding, status=1).output
    assert "POSITION at turn 2" in fande(*adding, "--unverified").output


def test_orders_may_count_on_what_only_the_position_holds(fande):
    Path("dock.txt").write_text(MID_GAME + "Klingon bases at 1810: FRD\nKlingon at 1810: D7*")
    Path("plan.txt").write_text("side: Klingon\nturn 2\nrepair 1810: D7*")
    fande("check", "plan.txt", status=1)
    fande("check", "plan.txt", "--from", "dock.txt")
    assert "repair 1810: D7*" in fande("play", "--from", "dock.txt", "--klingon", "plan.txt", "-v").output
    study = printed(fande("explore", "plan.txt", "passive", "--from", "dock.txt", "--games", 2, "-j", 1, "--json"))
    assert (study["games"], study["from_position"]) == (2, "turn 2, Klingon economics")
    assert "2008" not in [target["hex"] for target in study["setups"][0]["targets"]]


def test_a_match_is_the_same_on_workers_and_each_game_can_be_played_again(fande, board):
    words = "match", "captain", "passive", "--from", board, "--games", 2, "--seed", 0, "--json"
    one, two = (printed(fande(*words, "-j", jobs)) | {"seconds": 0} for jobs in (1, 2))
    again = printed(fande("play", "--from", board, "--fed", "passive", "--seed", 0, "--json"))
    assert one == two
    assert one["players"][0]["by_side"]["klingon"]["mean_tournament_score"] == again["klingon"]["tournament_score"]


def test_a_game_by_mail(fande, board):
    def turn(secret, *words, status=0):
        return fande("mail", "game.fande", "--secret", secret, "--player", "captain", *words, status=status)

    assert "You play the Klingon side" in turn("red", "--from", board).output
    Path("other.txt").write_text(MID_GAME.replace("EP: 2", "EP: 3"))
    assert "not started from the position" in turn("blue", "--from", "other.txt", status=1).output
    assert "begins from a position at turn 2" in turn("blue", "--template", "blank.txt").output
    assert "# Federation at 2010: DN, 4xCA, CVS(2)" in Path("blank.txt").read_text()
    for secret in ["red", "blue"] * 6:
        turn(secret)
    assert load_record(Path("game.fande")).final_position().phase == "over"
    (game,) = printed(fande("score", "game.fande", "--json"))["games"]
    assert (game["verified"], game["dice"], game["from_position"]) == (True, "two-party", "turn 2, Klingon economics")
