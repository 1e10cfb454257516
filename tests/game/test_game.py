"""What bots, the browser and mail rely on: a game is data, and a refused answer changes nothing."""

import pytest

from fande.game.decision import Roll
from fande.game.dice import SeededDice, asked_dice
from fande.game.events import Failed, Ordered, Rolled
from fande.game.sequence import new_game
from fande.model.errors import Illegal, Refused
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.players.base import BadAnswer, Player
from fande.players.captain import Captain
from fande.players.turns import play_out, take_turn
from fande.rules import orders as o

CAPTAINS = [Captain(), Captain()]


def until(game, wanted):
    while not wanted(game):
        take_turn(game, CAPTAINS[0], game.decision())
    return game


def at(rules, name, listener=None):
    return until(new_game(rules, SeededDice(1), KLINGON, listener), lambda game: game.decision().name == name)


def test_two_passive_players_draw_with_their_whole_fleets(rules):
    result = play_out(new_game(rules, SeededDice(0)), [Player(), Player()]).result()
    assert [(tally.score, tally.combat_factors) for tally in result.tallies] == [(0, 362), (0, 356)]
    assert result.winner is None


def test_a_copy_plays_on_by_itself_to_the_same_end(rules):
    game = at(rules, "losses")
    before, twin = game.position.copy(), game.copy()
    play_out(twin, CAPTAINS)
    assert (game.position, game.decision().name) == (before, "losses")
    assert play_out(game, CAPTAINS).position == twin.position


def test_a_secret_answer_is_sealed_until_both_are_in(rules):
    game = until(at(rules, "intensity"), lambda game: len(game.pending) == 2 and game.decision().name == "intensity")
    first = game.decision().side
    game.answer(o.Intensity(3), first)
    assert [decision.side for decision in game.pending] == [first.enemy]
    assert len(game.view(first.enemy).playout(1).pending) == 2
    assert len(game.view(first).playout(1).pending) == 1
    with pytest.raises(Refused, match="nothing to answer"):
        game.answer(o.Intensity(1), first)


def test_the_reacting_side_does_not_learn_where_a_stack_is_bound(rules):
    heard = []
    game = at(rules, "reaction", heard.append)
    until(game, lambda game: game.decision().name == "reaction" and len(game.walk.path) > 1)
    walk, enemy = game.walk, game.decision().side
    told = [event for event in heard if isinstance(event, Ordered) and event.path]
    assert not any(event.path[-len(walk.path) :] == walk.path for event in told[-1:])
    playout = game.view(enemy).playout(1)
    playout.answer(o.DONE)
    assert set(walk.ships) <= set(playout.position.ships[walk.side][walk.path[0]])
    assert playout.decision().name == "movement"


def test_asked_dice_give_the_same_game_as_the_seed_that_they_copy(rules):
    seeded, asked = play_out(new_game(rules, SeededDice(5)), CAPTAINS), new_game(rules, asked_dice)
    while asked.pending:
        if isinstance(roll := asked.decision(), Roll):
            asked.answer(o.Die(SeededDice(5)(roll.die)))
        else:
            take_turn(asked, CAPTAINS[0], roll)
    assert asked.position == seeded.position


@pytest.mark.parametrize("seed", range(5))
def test_no_two_dice_of_a_game_share_a_name(rules, seed):
    heard = []
    play_out(new_game(rules, SeededDice(seed), None, heard.append), CAPTAINS)
    names = [event.name for event in heard if isinstance(event, Rolled)]
    assert len(set(names)) == len(names) > 50


def test_a_refused_answer_changes_nothing(rules):
    game = at(rules, "production")
    before, pending = game.position.copy(), game.pending
    roster = rules.rosters[KLINGON]
    for order in (
        o.Overbuild((roster.new(roster["D5"]),) * 6),
        o.STAY,
        o.Move((1411, 1412)),
        o.Launch(roster["F5"], 1),
        "done",
    ):
        with pytest.raises(Refused):
            game.answer(order)
        assert (game.position, game.pending) == (before, pending)


def test_an_impossible_order_in_a_batch_fails_by_itself(rules):
    heard = []
    game, roster = at(rules, "production", heard.append), rules.rosters[KLINGON]
    game.answer(o.Batch(tuple(o.Overbuild((roster.new(roster[name]),)) for name in ("D5", "C8", "F5"))))
    assert game.position.ledgers[KLINGON].ep == 50 - 10 - 6
    assert [event.order for event in heard if isinstance(event, Failed)] == ["overbuild C8"]


def test_a_phase_cannot_go_on_for_ever(rules):
    game = at(rules, "production")
    for _ in range(1000):
        game.answer(o.Batch(()))
    with pytest.raises(Illegal, match="1,000 answers"):
        game.answer(o.Batch(()))
    game.answer(o.DONE)


def test_a_bots_illegal_answer_names_the_decision_and_the_rule(rules):
    class Reckless(Captain):
        def intensity(self, view, decision):
            return o.Intensity(9)

    game = new_game(rules, SeededDice(1), FEDERATION)
    with pytest.raises(BadAnswer, match=r"Reckless.*intensity decision.*rule 304"):
        play_out(game, [Reckless() for _ in SIDES])
    assert play_out(game, CAPTAINS).over


def test_a_playout_on_the_games_own_seed_does_not_foresee_its_dice(rules):
    game = at(rules, "movement")
    assert play_out(game.view(KLINGON).playout(1), CAPTAINS).position != play_out(game, CAPTAINS).position
