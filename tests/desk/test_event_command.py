"""`fande event` as a judge types it, and what it prints and exports."""

import csv
import html
import json
import random
from pathlib import Path

import pytest
from openpyxl import load_workbook

from fande.cli import main
from fande.desk.listings import PAGES
from fande.desk.pages import page
from fande.desk.targets import targets
from fande.model.sides import SIDES
from tests.desk.samples import end_sheet, hand_in, short_sheet

AWKWARD = ["=1+1", "<script>alert(1)</script>", "@Zoë", "007"]


def test_eleven_players_from_names_to_champion(fande, rules):
    def event(verb, *words, **options):
        return json.loads(fande("event", verb, "open", *words, "--json", **options).stdout)

    Path("names.txt").write_text("\n".join(f"Seat {number}" for number in range(1, 12)))
    event("new", "--players", "names.txt", "--seed", 5)
    rng, totals = random.Random(5), {}
    for number, size in ((1, 5), (2, 3)):
        paired = event("pair")
        assert (paired["round"], len(paired["tables"]), bool(paired["bye"])) == (number, size, number == 1)
        assert event("pair")["tables"] == paired["tables"]
        folder = Path(f"round-{number}")
        folder.mkdir()
        for table, players in enumerate(paired["tables"]):
            (folder / f"{table}.txt").write_text(end_sheet(rules, rng, players))
        event("add", folder / "0.txt")
        assert "no result for tables 2" in fande("event", "pair", "open", status=1).stderr
        assert len(event("add", folder, "missing.txt", status=1)["refused"]) == 1
        assert ("- cut -" in fande("event", "standings", "open").stdout) == (number == 1)
    for game in json.loads(fande("score", "open/games", "--json").stdout)["games"]:
        for line in (game["federation"], game["klingon"]):
            totals[line["player"]] = totals.get(line["player"], 0) + line["tournament_score"]
    final = event("standings")
    assert all(row["total"] == totals[row["player"]] for row in final["standings"] if not row["byes"])
    assert final["champion"] == max(final["standings"][:6], key=lambda row: row["total"])["player"]


@pytest.mark.parametrize("verb", main.get_command(None, "event").commands)
def test_every_verb_has_an_example_and_json(fande, verb):
    shown = fande("event", verb, "--help").stdout
    assert f"fande event {verb} open" in shown and "--json" in shown


def test_a_folder_with_no_event_is_refused_and_left_alone(fande, tmp_path):
    assert "holds no event" in fande("event", "pair", ".", status=1).stderr
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def awkward(new_desk):
    desk = new_desk(AWKWARD, name="<b>Open</b>")
    hand_in(desk, short_sheet(*AWKWARD[:2], -4, 3))
    desk.award({AWKWARD[0]: -4, AWKWARD[1]: 3}, "=pasted \x07 \udc80")
    return desk


@pytest.mark.parametrize("name", PAGES)
def test_names_stay_text_on_every_page(awkward, name):
    text = page(awkward.event(), name)
    assert "<script" not in text and "<b>" not in text
    assert all(player in html.unescape(text) for player in (AWKWARD[2:] if name == "sheets" else AWKWARD))


def test_names_stay_text_in_spreadsheets_and_scores_stay_numbers(fande, awkward):
    fande("event", "export", awkward.folder, "--out", "all.xlsx")
    book = load_workbook("all.xlsx")
    assert book.sheetnames == ["standings", "pairings", "games", "crosstable"]
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert {name.value: total.value for _, name, total, *_ in book["standings"]}["=1+1"] == -11
    fande("event", "export", awkward.folder, "--out", "all.csv")
    rows = csv.DictReader(Path("all.csv").read_text("utf-8-sig").splitlines())
    assert {row["player"]: row["total"] for row in rows} == {
        "'=1+1": "-11",
        AWKWARD[1]: "10",
        "'@Zoë": "0",
        "'007": "0",
    }
    assert "exists already" in fande("event", "export", awkward.folder, "--out", "all.csv", status=1).stderr


def test_the_printed_sheet_has_a_box_for_every_ship_and_target(fande, rules):
    fande("score", "--blank", "blank.html")
    text, hexes = Path("blank.html").read_text("utf-8"), [hex for side in SIDES for hex in targets(rules, side)]
    assert all(str(hex) in text for hex in hexes)
    started, scheduled, new_bats_and_concession = 2 * 85, 16 + 16, 2 * 2
    assert text.count("<i></i>") == started + scheduled + len(hexes) + new_bats_and_concession


def test_the_pairings_page_suggests_the_clocks(awkward):
    assert "setup 30, build and move 15, battle force 2, casualties 2" in page(awkward.event(), "pairings")
