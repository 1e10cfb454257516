import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fande.model.errors import Malformed, Refused
from fande.model.sides import KLINGON
from fande.model.stacks import plain
from fande.players.lookup import bot
from fande.players.turns import play_out, take_turn
from fande.records.record import MOST_STEPS, Header, RecordStep, load_record, read_record
from fande.records.recording import Recording
from fande.records.verification import Unverified, replay
from fande.rules import orders as o
from fande.rules import victory
from fande.views.report import ROUNDS, report_lines
from fande.views.score import result_json, result_lines
from tests.formats.damage import damaged


@pytest.fixture(scope="module")
def played():
    recording = Recording(Header(("Blue", "Röd ☆"), "seeded", 3, game="Table 1"))
    play_out(recording.game, [bot("captain")(3), bot("random")(3)], recording)
    recording.note(KLINGON, "a remark")
    return recording


@pytest.fixture(scope="module")
def text(played):
    return played.record.text()


def changed(text, wanted, change):
    """The record with a change to its first line that holds `wanted`, and that line's number."""
    lines = text.splitlines()
    index = next(index for index, line in enumerate(lines) if wanted in line)
    change(step := json.loads(lines[index]))
    return read_record("\n".join([*lines[:index], json.dumps(step), *lines[index + 1 :]])), index + 1


def test_a_record_reads_back_and_replays_to_the_same_text(played, text):
    record = read_record(text)
    assert record.header == played.record.header
    assert record.text() == replay(record).record.text() == text


def test_effects_alone_rebuild_the_position(played, text):
    rebuilt, real = read_record(text).final_position(), played.game.position
    for side in range(2):
        assert rebuilt.ships[side] == {hex: plain(ships) for hex, ships in real.ships[side].items()}
        assert rebuilt.ledgers[side].ep == real.ledgers[side].ep
    assert result_json(victory.result(rebuilt)) == result_json(played.game.result())


def test_an_altered_die_is_named(text):
    def turn_over(step):
        rolled = next(event for event in step["events"] if event[0] == "Rolled")
        rolled[2] = 7 - rolled[2]

    record, line = changed(text, 'damage",', turn_over)
    with pytest.raises(Unverified, match=f"line {line} .*the die for .* is altered"):
        replay(record)


def test_an_illegal_step_is_named_with_its_rule(text):
    record, line = changed(text, '"order":"intensity', lambda step: step.update(order="intensity 9"))
    with pytest.raises(Unverified, match=rf"line {line} .*intensity 9.*\(rule 304\)"):
        replay(record)


def test_an_effect_that_no_answer_had_is_refused(text):
    record, line = changed(text, "a remark", lambda step: step.update(effects=[["ships", "klingon", 1411, "9xC8"]]))
    with pytest.raises(Unverified, match=f"line {line} .*9xC8.*edited"):
        replay(record)


def test_a_file_cut_within_a_line_is_refused_and_one_cut_between_lines_is_unfinished(text):
    cut = text.index("\n", len(text) // 2)
    with pytest.raises(Malformed, match="cut off"):
        read_record(text[: cut - 5])
    recording = replay(read_record(text[:cut]))
    assert not recording.game.over
    play_out(recording.game, [bot("captain")(3), bot("random")(3)], recording)
    assert text.startswith(recording.record.text())


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda text: text.replace('"version":2', '"version":3'), "format version 3, and this fande reads up to 2"),
        (lambda text: text.partition("\n")[0], "cut off after its first line"),
        (lambda text: text.partition("\n")[2], "not a game record"),
        (lambda text: "\n".join(text.splitlines()[::2]), "second line"),
        (lambda text: text + "[" * 100_000, "cut off or damaged"),
        (lambda text: text + "{}\n" * MOST_STEPS, "steps at most"),
        (lambda _: "", "not a game record"),
    ],
)
def test_refusals(text, damage, reason):
    with pytest.raises(Malformed, match=reason):
        read_record(damage(text))


@pytest.mark.parametrize(
    "stored",
    [
        ["Rolled", "a die", "4"],
        ["Rolled", 7, 4],
        ["Rolled", "a die", 4.0],
        ["Rolled", "a die", 10**30],
        ["Rolled", "a die"],
        ["Rolled", "a die", 4, 4],
        ["Opened", 1],
        ["Shocked", "klingon", 4, "no"],
        ["BattleBegan", "klingon", 1910, ["CA", "D7", "F5"]],
        ["Event"],
    ],
    ids=str,
)
def test_a_damaged_event_is_refused_and_never_coerced(stored):
    with pytest.raises(Malformed, match="an event that cannot be read"):
        assert RecordStep(told=[stored]).events


def test_events_read_back_as_they_were_told(played, text):
    assert [step.events for step in read_record(text).steps] == [step.events for step in played.record.steps]


def test_verifying_does_not_import_the_event_reader(text):
    script = "import sys; from fande.records import record, verification;"
    script += "verification.verify(record.read_record(sys.stdin.read())); sys.exit('cattrs' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], input=text, text=True, check=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_record_saved_again_on_windows(text, tmp_path, encoding):
    (tmp_path / "game.fande").write_bytes(text.replace("\n", "\r\n\r\n").encode(encoding))
    assert load_record(tmp_path / "game.fande").text() == text


def test_a_refused_answer_changes_nothing_and_a_copy_goes_its_own_way():
    recording = Recording(Header(dice="seeded", seed=1))
    before, twin = recording.record.text(), recording.copy()
    with pytest.raises(Refused):
        recording.answer(o.STAY)
    take_turn(twin.game, bot("passive")(0), twin.game.decision(), twin)
    assert recording.record.text() == before != replay(twin.record).record.text() == twin.record.text()


@given(st.data())
def test_a_damaged_record_is_refused_or_can_be_scored_and_told(played, text, data):
    try:
        record = read_record(data.draw(damaged(text, marked='"effects"')))
        result = victory.result(record.final_position())
        assert [*report_lines(record, ROUNDS), *result_lines(result)] and json.dumps(result_json(result))
        replayed = replay(record).game
    except Refused:
        return
    assert result_json(replayed.result()) == result_json(result)
