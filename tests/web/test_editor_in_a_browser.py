"""The board editor, playing on and real dice in a real browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import fande
from fande.records.record import load_record
from fande.views.report_page import report_page
from tests.positions.conftest import MID_GAME
from tests.web.test_browser import MIDDLE, asking, click

pytestmark = pytest.mark.slow


def text(page):
    asking(page)
    return page.locator("#status").get_attribute("data-position")


def enter(page, *entries):
    """Type as fast as can be, without waiting for any answer."""
    page.get_by_label("A hex and what is in it").focus()
    for entry in entries:
        page.keyboard.insert_text(entry)
        page.keyboard.press("Enter")
    return text(page)


def drag(page, start, end):
    page.mouse.move(*page.evaluate(MIDDLE, f'.stack[data-hex="{start}"]'))
    page.mouse.down()
    page.mouse.move(*page.evaluate(MIDDLE, f'.hex[data-hex="{end}"]'), steps=3)
    page.mouse.up()
    return text(page)


def entries_for(position):
    """What a player would type for a board: a line for each stack, base and planet."""
    for line in position.splitlines()[1:]:
        name, _, value = line.partition(": ")
        if " at " in name:
            yield f"{name[-4:]}{' reserve' if 'reserve' in name else ''} {value.replace(',', '').replace('x', '')}"
        elif name.endswith(("lost BATS", "devastated")):
            yield from (f"{hex} {'lost' if 'lost' in name else name}" for hex in value.split(", "))
        elif line and " EP" not in name:
            yield line


def test_a_whole_board_in_the_middle_of_a_game_is_entered(window):
    game = fande.new_game(1, first="federation")
    game.play()
    start = game.start_at(2, "klingon")
    wanted, page = fande.write_position(start), window("/board")
    for label, value in [("Turn", "2"), ("Side to move", "klingon")]:
        page.get_by_role("combobox", name=label).first.select_option(value)
    for side in (fande.FEDERATION, fande.KLINGON):
        page.get_by_label(f"{side} EP").fill(str(start.position.ledgers[side].ep))
        page.keyboard.press("Tab")
    entries = list(entries_for(wanted))
    assert enter(page, *entries) == wanted
    assert sum(len(entry) + 1 for entry in entries) < 1000  # keys, which at two a second is well under ten minutes
    expect(page.locator(".score > b")).to_have_text([str(tally.score) for tally in start.result().tallies])
    page.reload()
    expect(page.locator("#status")).to_have_attribute("data-position", wanted)


def test_the_score_and_threats_follow_drags_and_clicks(window):
    page = window("/board")
    enter(page, "1411 C8 3D7", "2010 DN 2CA")
    threat = page.locator('.heat[data-hex="2012"] title')
    expect(threat).to_contain_text("attack from 1411")
    assert "Klingon at 1811: C8, 3xD7" in drag(page, 1411, 1811)
    expect(threat).to_contain_text("attack from 1811")

    click(page, "Cripple D7", "Remove C8", "Pick D7")
    assert "Klingon at 1810: D7\nKlingon at 1811: D7, D7*" in drag(page, 1811, 1810)
    before = int(page.locator(".score.klingon > b").inner_text())
    click(page, '.hex[data-hex="2012"]', "lost", '.hex[data-hex="2106"]', "devastated")
    expect(page.locator(".score.klingon > b")).to_have_text(str(before + 2 + 5))
    expect(threat).to_have_count(0)
    click(page, "undo", "undo")
    expect(page.locator(".score.klingon > b")).to_have_text(str(before))

    click(page, '.hex[data-hex="2010"]', "odds")
    expect(page.locator("#odds")).to_contain_text("holds the hex")
    click(page, "hint")
    expect(page.locator("#hint")).to_contain_text("expects a tournament score")


def test_a_file_is_opened_and_undo_brings_the_last_board_back(window):
    page = window("/board")
    before = enter(page, "2010 CA")
    for name, content in [("wrong.txt", MID_GAME + "Klingon at 9999: D7"), ("board.txt", MID_GAME)]:
        page.get_by_role("button", name="New").click()
        page.get_by_label("A position file").set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": content.encode("utf-16")}
        )
        expect(page.locator(".faults")).to_have_count(int(name == "wrong.txt"))
    assert text(page) == fande.write_position(fande.read_position(MID_GAME))
    click(page, "undo")
    assert text(page) == before


def test_a_refused_entry_is_not_lost_behind_the_next(window):
    page = window("/board")
    assert "2010: CA" in enter(page, "2211 3D7", "2010 CA")
    refused = page.locator("#entry .error")
    expect(refused).to_contain_text("2211 3D7 2211 is outside the area")
    refused.click()
    expect(page.get_by_label("A hex and what is in it")).to_have_value("2211 3D7")
    page.get_by_label("A hex and what is in it").clear()
    enter(page, "1811 D9", "1811 D7")
    expect(refused).to_have_count(0)


def test_a_field_that_is_left_by_clicking_play_on_counts(window):
    page = window("/board")
    page.get_by_label("Klingon EP").fill("-4")
    page.get_by_role("button", name="Play on").click(delay=150)
    page.wait_for_url("**/board/play")
    assert "Klingon EP: -4" in page.locator("[name=position]").input_value()


def test_on_a_phone_two_players_enter_a_battle_and_roll_their_own_dice(window, tmp_path):
    page = window("/board", 390, 800, has_touch=True)
    enter(page, "2010 DN 3CA", "1811 C8 4D7")
    page.get_by_role("button", name="Move", exact=True).tap()
    asking(page)
    page.touchscreen.tap(*page.evaluate(MIDDLE, '.stack[data-hex="2010"]'))
    expect(page.locator("#prompt")).to_contain_text("2010")
    page.get_by_label("Klingon ships", exact=True).fill("C8, 5xD7")
    page.keyboard.press("Enter")
    assert "Klingon at 2010: C8, 5xD7" in text(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Fight the battles").tap()
    page.wait_for_url("**/seat/*")
    while asking(page) != "roll":
        page.keyboard.press("a")
    page.get_by_label("A 5", exact=True).tap()
    for face in "62":
        assert asking(page) == "roll"
        page.keyboard.press(face)
    expect(page.locator(".last-round .die")).to_have_count(3)
    told = [event for step in load_record(tmp_path / "game-1.fande").steps for event in step.told]
    assert [event[2] for event in told if event[0] == "Rolled"] == [5, 6, 2]


def test_a_report_offers_each_phase_to_play_on_from(window, browser, tmp_path):
    game = fande.new_game(1, first="federation")
    game.play()
    game.save(tmp_path / "old.fande")
    wanted = fande.write_position(game.start_at(1, "federation", "movement"))

    page = window("/games/old/report")
    page.get_by_label("Go to").select_option(label="Movement")
    page.get_by_role("link", name="Play on from here").click()
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_url("**/seat/*")
    header = load_record(tmp_path / "game-1.fande").header
    assert (asking(page), header.start, header.seed) == ("movement", wanted, 1)

    with browser.new_page() as offline:
        offline.set_content(report_page(load_record(tmp_path / "old.fande")))
        offline.get_by_label("Go to").select_option(label="Movement")
        with offline.expect_download() as download:
            offline.get_by_role("link", name="Play on from here").click()
        assert Path(download.value.path()).read_text() == wanted
