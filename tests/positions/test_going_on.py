"""A game that is written out, and played on with the same seed and players, ends exactly as the original did."""

import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fande
from fande.formats.positions.start import Start
from fande.game.sequence import PHASES
from fande.model.files import decode
from fande.players.admiral import Admiral
from fande.records.record import read_record
from fande.records.starts import starts_of
from fande.rules import victory

PLAYERS = st.sampled_from([("captain", "captain"), ("random", "random"), ("federation-forward-base", "klingon-hammer")])


def ending(game):
    return fande.write_position(Start(game.position).trimmed()), game.result(), game.view("klingon").answers


def played_on(start, seed, players):
    again = fande.read_position(fande.write_position(start))
    assert again.remarks == ()
    game = fande.new_game(seed, start=again)
    game.play(*players)
    return ending(game)


@pytest.mark.parametrize("phase", PHASES)
@settings(max_examples=4)
@given(st.integers(0, 10**6), PLAYERS, st.integers(1, 3), st.sampled_from([fande.FEDERATION, fande.KLINGON]))
def test_from_the_start_of_any_phase(phase, seed, players, turn, side):
    game = fande.new_game(seed + len(phase))
    game.play(*players)
    assert played_on(game.start_at(turn, side, phase), seed + len(phase), players) == ending(game)


@settings(max_examples=30)
@given(st.integers(0, 10**6), PLAYERS, st.integers(0, 500))
def test_from_wherever_it_stands(seed, players, answers):
    game = fande.new_game(seed)
    game.play(*players, until=lambda decision: game.view(decision.side).answers >= answers)
    start, over = game.start_at(), game.over
    game.play(*players)
    assert over or played_on(start, seed, players) == ending(game)


@pytest.mark.slow
def test_with_the_admiral_who_draws_his_own_luck():
    game, players = fande.new_game(5), (Admiral(5, effort=12), "random")
    game.play(*players)
    assert played_on(game.start_at(2), 5, players) == ending(game)


def test_only_what_still_matters_is_written():
    game = fande.new_game(1)
    game.play()
    at = {phase: fande.write_position(game.start_at(2, "klingon", phase)) for phase in PHASES}
    assert ["(moved" in at[phase] for phase in ("economics", "combat", "naming reserves")] == [False, True, False]
    assert ["(fought" in at[phase] for phase in ("combat", "retrograde", "naming reserves")] == [False, True, False]
    assert not any("scheduled" in text or "reacted" in text for text in at.values())


def test_a_game_from_a_position_gives_its_own_positions():
    game = fande.new_game(2)
    game.play()
    later = fande.new_game(2, start=game.start_at(1, "klingon", "combat"))
    later.play()
    assert fande.write_position(later.start_at(3)) == fande.write_position(game.start_at(3))


def test_games_of_the_first_release_give_their_positions():
    with zipfile.ZipFile(Path(__file__).parent.parent / "revisions" / "revision-1.zip") as kept:
        names = [name for name in kept.namelist() if name.endswith(".fande")][::8]
        records = [read_record(decode(kept.read(name))) for name in names]
    assert records
    for record in records:
        starts = starts_of(record)
        for start in [*starts.phases[::7], starts.find()]:
            assert fande.read_position(fande.write_position(start.trimmed())).result() == victory.result(start.position)
        if record.final_position().phase == "over":
            assert [starts.find(turn).position.phase for turn in (1, 2, 3)] == ["economics"] * 3
