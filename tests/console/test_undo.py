import pytest

from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.players.captain import Captain
from fande.players.turns import take_turn
from fande.records.record import Header
from fande.records.recording import Recording
from fande.session.undo import FORCED, undo_point


def played_until(there):
    recording = Recording(Header(dice="seeded", seed=1, first=FEDERATION))
    while not there(recording.game.pending):
        go_on(recording)
    return recording


def go_on(recording):
    take_turn(recording.game, Captain(), recording.game.decision(), recording)
    return len(recording.record.steps) - 1


def secret(name):
    return lambda pending: len(pending) == 2 and pending[0].name == name


def test_there_is_nothing_to_take_back_at_first():
    assert undo_point(Recording(Header(dice="seeded", seed=1)).record, [FEDERATION]) is None


def test_the_enemys_answers_go_too_unless_he_has_a_say():
    record = played_until(lambda pending: pending[0].position.turn).record
    assert [undo_point(record, [side]) for side in SIDES] == [1, 2]
    assert [undo_point(record, [side], past_enemy=False) for side in SIDES] == [None, 2]


def test_forced_answers_and_notes_are_passed_over():
    recording = played_until(lambda pending: pending[0].side is KLINGON)
    recording.answer(recording.game.decision().default(), extra=FORCED)
    recording.note(FEDERATION, "a remark")
    assert undo_point(recording.record, [FEDERATION], past_enemy=False) == 1
    assert undo_point(recording.record, [KLINGON]) is None


@pytest.mark.parametrize("name", ["force", "intensity"])
@pytest.mark.parametrize("dice", ["seeded", "entered"])
def test_a_secret_may_be_taken_back_only_until_it_is_revealed(name, dice):
    recording = Recording(Header(dice=dice, seed=1, first=FEDERATION))
    while not secret(name)(recording.game.pending):
        if recording.game.decision().name == "roll":
            recording.answer(recording.game.decision().options()[2])
        else:
            go_on(recording)
    side = recording.game.decision().side
    sealed = go_on(recording)
    assert undo_point(recording.record, [side]) == sealed
    go_on(recording)
    assert [undo_point(recording.record, [side]) for side in SIDES] == [None, None]


def test_a_die_is_final_but_what_follows_it_is_not():
    recording = played_until(lambda pending: pending[0].name in ("direction", "losses"))
    side = recording.game.decision().side
    assert undo_point(recording.record, [side]) is None
    answer = go_on(recording)
    assert undo_point(recording.record, [side]) == answer
