import json
import re
import shutil
from pathlib import Path

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from fande.analysis.luck import luck
from fande.game import events as e
from fande.model.errors import Refused
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.players.captain import Captain
from fande.players.turns import play_out
from fande.records.record import Header, Record, read_record
from fande.records.recording import Recording
from fande.views.charts import timeline
from fande.views.report import ROUNDS, Narrator, narrate
from fande.views.report_page import report_page
from fande.views.report_page.scenes import scenes


@pytest.fixture(scope="module")
def played():
    recording = Recording(Header(("Blue", "Red"), "seeded", 1))
    play_out(recording.game, [Captain(1), Captain(1)], recording)
    return recording


@pytest.fixture(scope="module")
def page(played):
    return report_page(played.record)


def film(page):
    return json.loads(re.search(r"const film = (.*);\n", page)[1])


def events(record):
    return [event for step in record.steps for event in step.events]


def test_scenes_tell_every_event_in_order_and_one_round_each(played):
    told = scenes(played.record)
    worth_telling = [event for event in events(played.record) if not isinstance(event, e.Rolled | e.PhaseBegan)]
    assert [event for scene in told for event in scene.events] == worth_telling
    assert sum(bool(scene.all(e.RoundBegan)) for scene in told) == played.game.rounds


def test_a_scene_shows_the_position_at_its_end(played, rules):
    told = scenes(played.record)
    for scene in told:
        for move in [event for event in scene.all(e.Ordered) if event.order.startswith("move")][-1:]:
            assert move.path[-1] in scene.position.ships[move.side]
    set_up = [scene for scene in told if not scene.turn][-1].position
    for side in SIDES:
        listed = sum(ship.ships for fleet in rules.empires[side].fleets.values() for ship in fleet.ships)
        assert sum(ship.ships for ship in set_up.fleet(side)) == listed


def test_the_charts_end_at_the_score(played, page):
    for side, tally in zip(SIDES, played.game.result().tallies, strict=True):
        assert film(page)["points"][side][-1] == tally.objective_points
        assert film(page)["margins"][side][-1] == tally.margin


@given(st.lists(st.tuples(st.integers(-300, 300), st.integers(-300, 300)), min_size=1, max_size=5))
def test_a_charts_axis_spans_its_figures_and_zero(pairs):
    drawn = timeline("Points", list(zip(*pairs, strict=True)), [("", "")] * len(pairs))
    ticks = [int(tick.replace("−", "-")) for tick in re.findall(r'text-anchor="end">(.*?)<', drawn)]
    figures = [0, *sum(pairs, ())]
    assert ticks[0] <= min(figures) <= max(figures) <= ticks[-1]
    one, other = map(float, re.findall(r'<text class="\w+" x="\d+" y="(.*?)"', drawn))
    assert abs(one - other) > 13.9


def test_the_page_is_one_offline_file_with_one_board(page):
    assert page.count('data-hex="2011" d=') == 1
    assert not re.search(r'(src|href)="(?!#|data:)|url\(|@import', page)
    assert len(page) < 600_000


def test_names_and_notes_stay_text(played):
    name = "</script><i>Seat 3"
    recording = Recording(evolve(played.record.header, players=(name, name), game=name))
    recording.note(KLINGON, name)
    page = report_page(recording.record)
    assert "<i>Seat" not in page
    assert page.count("&lt;i&gt;Seat 3") >= 3
    assert "Unfinished" in page


@pytest.mark.parametrize("steps", [1, 2, 3, 20, 45])
def test_an_unfinished_game_has_a_page(played, steps):
    page = report_page(Record(played.record.header, played.record.steps[:steps]))
    assert "Score, as it stands" in page
    assert page.count('class="scene"') == len(film(page)["shots"])


@settings(max_examples=25)
@given(st.data())
def test_a_damaged_record_is_shown_or_refused(played, data):
    text = Record(played.record.header, played.record.steps[:40]).text()
    number = data.draw(st.sampled_from(list(re.finditer(r"(?<=[,\[])\d+(?=[,\]])", text))))
    other = data.draw(st.sampled_from(["0", "-1", "9999", "1e999", "NaN", "9" * 400, "null", '"x"']))
    try:
        page = report_page(read_record(text[: number.start()] + other + text[number.end() :]))
    except Refused:
        return
    assert page.rstrip().endswith("</html>")


def test_luck_counts_only_a_sides_own_dice():
    told = [
        e.Fired(KLINGON, 100, 6, 0, 40, 40, 32.5, 0),
        e.Fired(FEDERATION, 100, 1, 0, 25, 25, 32.5, 0),
        e.Fired(KLINGON, 10, 5, 0, 40, 4, 3.5, 0),
        e.Pursued(KLINGON, "D7", 1, True),
    ]
    dice = luck(told, KLINGON)
    assert (dice.faces, dice.mean, dice.surplus, dice.pursuits) == ((6, 5), 5.5, 8, (True,))
    assert dice.percentile == 95  # 33 of the 36 throws total less, and 2 as much
    assert luck([], KLINGON).mean is None


def test_a_game_told_step_by_step_reads_as_it_does_whole(played, rules):
    narrator = Narrator(rules, ROUNDS)
    pieces = [line for step in played.record.steps for line in narrator.tell(step.events)]
    assert pieces == list(narrate(rules, events(played.record), ROUNDS))


def test_the_command_writes_the_page_and_overwrites_nothing(fande, played):
    played.record.save(Path("game.fande"))
    assert "Federation luck:" in fande("report", "game.fande").stdout
    assert json.loads(fande("report", "game.fande", "--json", "--html").stdout)["html"] == "game.html"
    assert "Margin over 300" in Path("game.html").read_text("utf-8")
    assert "exists already" in fande("report", "game.fande", "--html", "game.html", status=1).output
    assert "the game's record" in fande("report", "game.fande", "--html", "game.fande", "--force", status=1).output


def test_a_browser_steps_through_it(played, page, tmp_path):
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("there is no chromium on the PATH")
    told, file, errors = scenes(played.record), tmp_path / "game.html", []
    file.write_text(page, "utf-8")
    with sync_api.sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto(file.as_uri())
        tab.click("#next")
        tab.keyboard.press("ArrowRight")
        assert tab.locator(".scene h2:visible").all_inner_texts() == [told[2].title]
        assert tab.locator(".board .stack").count() == sum(map(len, told[2].position.ships))
        tab.locator("td a").first.click()
        battle = next(scene for scene in told if scene.battle)
        sync_api.expect(tab.locator(".scene h2:visible")).to_have_text(battle.title)
        assert tab.locator(".board .selected").count() == 1
    assert not errors
