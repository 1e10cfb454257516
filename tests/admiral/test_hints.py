import json
from pathlib import Path

import pytest

from fande.formats.notation import read_order
from fande.game.dice import SeededDice
from fande.game.sequence import new_game
from fande.model.sides import FEDERATION, KLINGON
from fande.players.admiral import hint, playouts
from fande.players.captain import Captain
from fande.players.turns import take_turn
from fande.records.record import Header
from fande.records.recording import Recording


def saved_at(wanted, name="game.fande"):
    recording = Recording(Header(("captain", "captain"), "seeded", 1, FEDERATION))
    game = recording.game
    while game.pending and not wanted(game):
        take_turn(game, Captain(), game.pending[0], recording)
    recording.record.save(Path(name))
    return game


def asking(name):
    return lambda game: game.pending[0].name == name


def test_every_kind_of_decision_gets_a_legal_order_and_one_sentence(rules):
    game, seen = new_game(rules, SeededDice(5)), set()
    while game.pending:
        decision = game.pending[0]
        if decision.name not in seen:
            seen.add(decision.name)
            advice = hint(game.view(decision.side), decision, effort=3)
            decision.check(read_order(rules, decision.side, str(advice.order)))
            assert advice.why.endswith(".")
            assert ". " not in advice.why
        take_turn(game, Captain(), decision)
    assert len(seen) >= 18


def test_a_movement_hint_is_the_whole_turn_and_leaves_the_file_alone(fande, rules):
    game = saved_at(asking("movement"))
    before = Path("game.fande").read_bytes()
    shown = json.loads(fande("hint", "game.fande", "--effort", 15, "--json").stdout)
    assert (shown["side"], shown["decision"], shown["orders"][-1]) == ("federation", "movement", "done")
    assert shown["why"].startswith("It should take")
    assert "more in tournament score than doing nothing" in shown["why"]
    game.answer(read_order(rules, FEDERATION, "\n".join(["orders", *shown["orders"]])))
    assert playouts.play(game, playouts.combat_over).result().tallies[FEDERATION].objective_points > 0
    assert Path("game.fande").read_bytes() == before
    text = fande("hint", "game.fande", "--effort", 15).stdout
    assert all(part in text for part in (*shown["orders"], shown["why"], f"score: {shown['expected_score']:g} "))


def test_the_expected_score_of_the_last_decision_is_the_final_score(rules):
    game = new_game(rules, SeededDice(1))
    while game.pending:
        last = game.copy()
        take_turn(game, Captain(), game.pending[0])
    side = last.decision().side
    advice = hint(last.view(side), last.decision(), effort=3)
    assert (advice.expected_score, advice.error) == (game.result().tournament_score(side), 0)


def test_a_hint_does_not_depend_on_the_enemys_sealed_answer(rules):
    game = playouts.play(new_game(rules, SeededDice(1)), lambda g: len(g.pending) == 2 and asking("intensity")(g))
    hints = set()
    for pick in (1, 4):
        sealed = game.copy()
        sealed.answer(read_order(rules, FEDERATION, f"intensity {pick}"), FEDERATION)
        hints.add(hint(sealed.view(KLINGON), sealed.decision(KLINGON), effort=24))
    assert len(hints) == 1


def test_a_pair_of_secret_answers_needs_a_side(fande):
    saved_at(lambda game: len(game.pending) == 2)
    assert "--side" in fande("hint", "game.fande", status=1).stderr
    assert fande("hint", "game.fande", "--side", "klingon", "--effort", 3).stdout.startswith("Klingon, turn 1: Pick")


@pytest.mark.parametrize(
    ("wanted", "options", "message"),
    [(lambda game: False, [], "game is over"), (asking("movement"), ["--side", "klingon"], "nothing to answer")],
)
def test_nothing_to_advise_on(fande, wanted, options, message):
    saved_at(wanted)
    assert message in fande("hint", "game.fande", *options, status=1).stderr


def test_a_die_that_is_to_be_entered_gets_no_hint(fande):
    Recording(Header()).record.save(Path("game.fande"))
    assert "die is to be rolled" in fande("hint", "game.fande", status=1).stderr


def test_bad_files_and_efforts_are_refused(fande):
    Path("orders.txt").write_text("side: Klingon\n")
    assert "not a game record" in fande("hint", "orders.txt", status=1).stderr
    assert "missing.fande" in fande("hint", "missing.fande", status=1).stderr
    fande("hint", "orders.txt", "--effort", 0, status=2)
