"""Records of earlier revisions: they open, score the same, and go on from wherever they were cut."""

import json
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import pytest
from attrs import evolve

import fande as library
from fande.game import events, revision
from fande.game.dice import SeededDice
from fande.model import status
from fande.model.errors import Refused
from fande.model.shiplists import read_ships
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.records.earlier.fight import FollowedBattle
from fande.records.record import Record, read_record
from fande.records.recording import Recording
from fande.records.verification import repeat_step, replay, verify
from fande.rules.movement.reserves import reserves
from fande.rules.setup import empty_table
from fande.session.undo import undo_point
from tests.revisions import kept

GAMES = [(number, name) for number in kept.EARLIER for name in kept.scores(number)]
CUT = [game for game in GAMES if "/" not in game[1]]


def cuts(record):
    """The game taken up under the present rules after each step."""
    recording = Recording(record.header)
    for step in record.steps:
        repeat_step(recording, step)
        if not recording.finished:
            taken_up = recording.copy()
            taken_up.revise()
            yield taken_up


def save(name, lines=None):
    Path("game.fande").write_text("\n".join([*kept.text(1, name).splitlines()[:lines], ""]))


@pytest.mark.parametrize(("number", "name"), GAMES)
def test_a_finished_game_opens_whole_and_scores_the_same(fande, number, name):
    Path("game.fande").write_text(text := kept.text(number, name))
    (game,) = json.loads(fande("score", "game.fande", "--json").stdout)["games"]
    assert [[game[side.key][key] for key in ("score", "combat_factors")] for side in SIDES] == kept.scores(number)[name]
    assert f"revision {number}" in " ".join(game["labels"]).replace("revision 1 and", "revision")
    assert game["finished"] and game["verified"] == (game["earlier_rules"] is None)
    assert read_record(text).text() == text


def test_every_command_takes_a_finished_game(fande):
    save("captains.fande")
    label = "under revision 1 of the rules"
    assert "EARLIER RULES" in fande("score", "game.fande").stdout
    assert label in fande("report", "game.fande", "--rounds").stdout
    fande("report", "game.fande", "--html")
    assert label in Path("game.html").read_text()
    assert "turn 2, Klingon" in (shown := fande("map", "game.fande", "--turn", 2).stdout) and label in shown
    assert label in fande("play", "--resume", "game.fande").stdout
    assert Path("game.fande").read_text() == kept.text(1, "captains.fande")
    game = library.load_game("game.fande")
    assert game.over and label in game.earlier_rules and library.new_game().earlier_rules is None
    assert kept.score_of(game.position) == kept.scores(1)["captains.fande"]


def test_an_event_shows_its_copy_of_an_earlier_game(fande):
    with ZipFile(kept.archive(1)) as files:
        files.extractall()
    shown = fande("event", "show", "event", "captain").stdout
    assert "EARLIER RULES" in shown and "wins, 29 : 0" in shown
    assert "DIFFERS" not in shown and "UNVERIFIED" not in shown


def test_an_event_takes_a_new_record_of_earlier_rules_only_on_the_judges_word(fande):
    save("captains.fande")
    Path("names.txt").write_text("Teal\nRust")
    fande("event", "new", "cup", "--players", "names.txt")
    fande("event", "pair", "cup")
    add = "event", "add", "cup", "game.fande", "--fed", "Teal", "--klingon", "Rust"
    assert "only on the judge's word (fande event add --unverified)" in fande(*add, status=1).stderr
    assert "EARLIER RULES" in fande(*add, "--unverified").stdout
    assert "is in already" in fande(*add).stdout


@pytest.mark.parametrize(("number", "name"), CUT)
def test_it_goes_on_from_every_cut(number, name):
    """Each cut is taken up. A few, and one at which a battle goes back, are played to the end and verified."""
    record, gone_back = kept.record(number, name), 0
    phases = [position.phase for _, position in record.positions()]
    for index, recording in enumerate(cuts(record)):
        *steps, note = recording.record.steps
        assert steps == record.steps[: index + 1] and recording.game.pending
        assert not note.revised.set_aside or phases[index - note.revised.set_aside] == "combat"
        gone_back += bool(note.revised.set_aside)
        if index % 131 == 20 or (note.revised.set_aside and gone_back == 1):
            text = kept.finish(recording, ("captain", "passive"), index).record.text()
            assert kept.score_of(verify(read_record(text)).game.position) == kept.score_of(recording.game.position)
    assert index > 400


@pytest.mark.parametrize("name", ["captains.fande", "random.fande"])
def test_what_ships_have_done_is_not_forgotten(name):
    """Checked against the events in the plainest way: moves leave ships moved, and named reserves are there."""
    record, moves, named = kept.record(1, name), 0, 0
    for step, recording in zip(record.steps, cuts(record), strict=False):
        position, last = recording.game.position, step.events[-1] if step.events else None
        if not isinstance(last, events.Ordered) or recording.record.steps[-1].effects:
            continue
        verb, ships = last.order.split()[0], last.order.partition(": ")[2]
        if verb in ("move", "strategic", "retrograde"):
            fleet = [unit for hex in position.rules.board.owner for unit in position.units(last.side, hex)]
            moved = Counter(unit.plain for unit in fleet if unit.status & status.MOVED)
            assert moved >= Counter(read_ships(position.rules.rosters[last.side], ships)), last
            moves += 1
        elif verb == "reserve":
            assert int(last.order[8:12]) in dict(reserves(position, last.side))
            named += 1
    assert moves > 3 or named > 3


def stricter(order, change):
    """A game in which an order was given that the present rules refuse, as house rules may be made to."""
    game = library.new_game(1, first="federation", rules=library.load_rules(change[0]))
    game.play("passive", "passive", until=lambda decision: decision.name == order[0])
    game.answer(order[1])
    record = game._recording.record
    return Record(evolve(record.header, house_rules=change[1]), record.steps), game.position


@pytest.mark.parametrize(
    ("order", "change"),
    [
        (("movement", "move 2410 -> 3010: all"), ("", "movement.speed = 2")),
        (("strategic_movement", "strategic 2410 -> 2908: all"), ("", "movement.strategic_leg = 1")),
        (("name_reserves", "reserve 2410: CC, 2xCA"), ("", "movement.reserves = 0")),
    ],
)
def test_an_order_that_is_now_illegal_stands_with_its_marks(correct_the_rules, order, change):
    record, position = stricter(order, change=change)
    correct_the_rules()
    earlier = verify(record).earlier
    assert earlier.differences

    def marks(position):
        return {hex: [(ship.text, ship.status) for ship in ships] for hex, ships in position.ships[FEDERATION].items()}

    assert marks(earlier.moment.position) == marks(position)


def test_a_battle_that_goes_back_keeps_its_steps_and_gets_new_dice(correct_the_rules):
    game = library.new_game(5)
    game.play(until=lambda decision: decision.name == "intensity" and len(game.pending) == 2)
    game.answer("intensity 1")
    game.answer("intensity 4")
    played = game._recording.record
    seen = [event.name for event in played.steps[-1].events if isinstance(event, events.Rolled)]
    correct_the_rules()
    recording = replay(Record(evolve(played.header, house_rules="combat.highest_intensity = 3"), played.steps))
    assert recording.record.steps[:-1] == played.steps
    assert recording.record.steps[-1].revised.set_aside == 2  # the legal pick too, since it is no longer a secret
    assert [decision.name for decision in recording.game.pending] == ["intensity", "intensity"]
    assert [recording.game.dice(name) for name in seen] != [SeededDice(5)(name) for name in seen]
    assert recording.game.dice("any other") == SeededDice(5)("any other")
    text = kept.finish(recording).record.text()
    correct_the_rules()
    assert verify(read_record(text)).finished


def test_the_terminal_goes_on_and_an_older_fande_would_refuse_the_file(fande):
    save("captains.fande", 200)
    before = Path("game.fande").read_text().splitlines()
    assert "Expected tournament score" in fande("hint", "game.fande", "--effort", 1).stdout
    told = fande("play", "--resume", "game.fande", "--klingon", "klingon-hammer").stdout
    assert f"Revision {revision.PRESENT} of the rules applies from here" in told
    header, *after = Path("game.fande").read_text().splitlines()
    assert after[:199] == before[1:]
    assert json.loads(header) == json.loads(before[0]) | {"version": 2, "revision": 1}
    assert "lines 2 to 200 were played under revision 1" in fande("score", "game.fande").stdout
    fande("report", "game.fande", "--html")
    assert "applies from here" in Path("game.html").read_text()


def test_an_unfinished_game_is_scored_as_it_stands(fande):
    for lines in range(100, 400, 30):
        save("captains.fande", lines)
        (game,) = json.loads(fande("score", "game.fande", "--json").stdout)["games"]
        stands = kept.score_of(kept.record(1, "captains.fande", lines).final_position())
        assert [[game[side.key][key] for key in ("score", "combat_factors")] for side in SIDES] == stands
        assert not game["finished"]


def test_undo_goes_back_to_the_change_of_rules_and_no_further(fande):
    record = kept.record(1, "captains.fande")
    lines = next(n for n, (_, position) in enumerate(record.positions(), 2) if position.phase == "production")
    recording = replay(kept.record(1, "captains.fande", lines))
    assert [undo_point(recording.record, [side]) for side in (FEDERATION, KLINGON)] == [None, None]
    save("captains.fande", lines)
    typed = "undo\ndone\nundo\nundo\nquit\n"
    told = fande("play", "--resume", "game.fande", "--fed", "human", "--klingon", "human", input=typed).output
    assert (told.count("Taken back: done"), told.count("or change of rules")) == (1, 2)
    assert library.load_game("game.fande").decision().name == "production"


def test_fighters_may_be_all_that_is_left_to_retreat(rules):
    position = empty_table(rules)
    FollowedBattle(2010).fall_back(position, events.FellBack(KLINGON, "fighters", 1910, False))
    assert position == empty_table(rules)


def test_no_answer_is_taken_before_the_change_is_noted():
    recording = verify(kept.record(1, "captains.fande", 10))
    with pytest.raises(Refused, match="earlier revision"):
        recording.answer(recording.game.decision().default())
