"""The board editor and real dice, without a browser."""

import html
import re

import pytest

import fande
from fande.records.verification import replay
from tests.positions.conftest import MID_GAME

EMPTY = "start: turn 2, Klingon, economics, Federation first\n"


class Editor:
    """Posts each change with the position, as editor.js does."""

    def __init__(self, site, position):
        self.client, self.position, self.selection = site.client, position, ""

    def post(self, address, status=200, **fields):
        data = {"position": self.position, "selection": self.selection, **fields}
        response = self.client.post(f"/board/{address}", data=data)
        assert response.status_code == status, re.findall(r'class="error.*', response.text)
        return html.unescape(response.text)

    def change(self, act, status=200, **fields):
        page = self.post("change", status, act=act, **fields)
        self.position, self.selection = re.search(r'data-position="([^"]*)" data-selection="([^"]*)"', page).groups()
        return page

    def enter(self, *entries):
        for entry in entries:
            self.change("entry", entry=entry)
        return self

    @property
    def lines(self):
        return [line for line in self.position.splitlines()[1:] if line]


def test_a_board_is_typed_a_hex_at_a_time(site):
    entries = "1811 d7c 3d7 2d6*", "1710 reserve C8 3D7 F5S", "2010: DN, 4xCA, CVS(2)", "2012 bats*", "2008 lost"
    editor = Editor(site, EMPTY).enter(*entries, "2106 devastated", "klingon ep: 2")
    assert editor.position == fande.write_position(fande.read_position(MID_GAME))


def test_a_dock_joins_the_printed_base_and_a_lost_base_can_be_put_back(site):
    editor = Editor(site, EMPTY).enter("2211 FRD TG+BP", "2008 lost", "2008 BATS", "2106 devastated")
    editor.change("planet", side="federation", state="intact")
    assert editor.lines == ["Federation at 2211: TG+BP", "Federation bases at 2211: SB, FRD"]


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("2211 3D7", "outside the area"),
        ("1910 FV", "oth sides have"),
        ("1811 D7 D9", "D9 is not"),
        ("<b>", "egin with"),
    ],
)
def test_an_entry_that_cannot_be_changes_nothing(site, entry, reason):
    editor = Editor(site, MID_GAME).enter("1811")
    before = editor.position
    assert reason in editor.change("entry", 422, entry=entry)
    assert editor.position == before


def test_a_reserve_moves_as_one_and_ships_that_leave_it_are_ordinary(site):
    editor = Editor(site, EMPTY).enter("1710 reserve C8 3D7", "1710 F5")
    editor.change("drag", side="klingon", to="1709", **{"from": "1710"})
    assert editor.lines == ["Klingon at 1709: F5", "Klingon reserve at 1709: C8, 3xD7"]
    editor.change("turn-over", side="klingon", line=1, ship="D7")
    editor.change("click", to="1809", selection="hex=1709&side=klingon&ships=D7,F5&moving=yes")
    assert editor.lines == ["Klingon at 1709: D7*", "Klingon at 1809: D7, F5", "Klingon reserve at 1709: C8, D7"]


def test_another_player_turn_forgets_what_ships_had_done_but_not_their_missions(site):
    text = (
        "start: turn 1, Klingon, during movement\nKlingon at 1810 (moved): D7\nKlingon at 1810 (moved, supplying): TGA"
    )
    editor = Editor(site, text + "\nreactions made: 2010 -> 1910")
    editor.change("game", turn=1, mover="federation", phase="movement", first="klingon", **{"klingon-conversions": 1})
    assert editor.lines[1:] == ["Klingon at 1810: D7", "Klingon at 1810 (supplying): TGA"]


def test_faulty_text_is_kept_for_correcting_and_stays_text(site):
    editor = Editor(site, MID_GAME)
    data = {"position": MID_GAME, "act": "text", "selection": "tab=text"}
    data["text"] = MID_GAME + "</textarea><script>x</script>\nKlingon EP: 3"
    page = site.client.post("/board/change", data=data).text
    assert "2 faults" in page and "<script>" not in page and page.count("&lt;script&gt;") == 3
    assert "position-1.txt" in editor.change("save")
    assert "Klingon EP: 2" in site.client.get("/board?file=position-1.txt").text


def test_odds_follow_the_stacks_that_are_chosen(site):
    editor = Editor(site, MID_GAME)
    asked = [editor.post("odds", selection=f"tab=odds&hex=2012&joining={keys}") for keys in ("", ",klingon-1710")]
    assert "klingon=D7C%2C+3xD7%2C+2xD6%2A&" in asked[0] and "klingon=C8%2C+3xD7%2C+F5S&" in asked[1]
    editor.post("odds", 204, selection="tab=odds&hex=2012&joining=,")


def test_the_scenarios_fleets_are_all_there(site):
    assert site.client.get("/board?begin=fleets").text.count("just those that the scenario has given") == 2


def test_a_guest_has_no_editor(site):
    guest = site.restarted(key="secret").client
    assert [guest.get("/board").status_code, guest.post("/board/advice").status_code] == [403, 403]


def test_only_a_finished_game_lends_its_seed(site):
    tab = site.start(seed=987654).press("accept")
    assert "987654" not in site.client.get("/?game=game-1").text + site.client.get("/board?game=game-1").text
    tab.press("game")
    assert 'value="turn 3, Klingon, combat"' in tab.text
    page = site.client.get("/?game=game-1&at=turn 3, Klingon, combat").text
    assert 'value="987654"' in page and "start: turn 3, Klingon, combat" in page


def test_a_person_rolls_real_dice_for_the_bot_too(site):
    battle = "start: turn 3, Klingon, combat, Federation first\nKlingon at 2010: C8, 5xD7\nFederation at 2010: 2xCA"
    tab, faces = site.start(position=battle, dice="entered"), []
    while tab.asking != "over":
        if tab.asking == "roll":
            assert "Battle of 2010" in tab.text
            faces.append(len(faces) % 6 + 1)
            tab = site.restarted().tab(tab.address) if len(faces) == 2 else tab
        tab.press(str(faces[-1]) if tab.asking == "roll" else "accept")
    rolled = [event for step in tab.record.steps for event in step.told if event[0] == "Rolled"]
    assert [face for _, _, face in rolled] == faces and any("Klingon damage" in name for _, name, _ in rolled)
    assert tab.record.header.dice == "entered" and replay(tab.record).finished
