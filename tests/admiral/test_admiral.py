"""The admiral as a player: what it may know, that it repeats, and that its searches find what they are for."""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from fande.formats.notation import read_order
from fande.game.dice import SeededDice
from fande.game.events import Failed
from fande.game.sequence import game_from, new_game
from fande.model.errors import Refused
from fande.model.ruleset import load_rules
from fande.model.shiplists import read_ships
from fande.model.sides import FEDERATION, KLINGON, SIDES, pair
from fande.model.stacks import stack
from fande.players.admiral import Admiral, forecast, playouts, spending
from fande.players.admiral.comparing import best_order
from fande.players.admiral.evaluation import POINT, Evaluator, turns_left
from fande.players.admiral.tasks import Goal, Task, TaskRunner
from fande.players.captain import Captain
from fande.players.captain.targets import targets
from fande.players.random_player import RandomPlayer
from fande.players.turns import play_out, take_turn
from fande.rules import orders as o
from fande.rules import victory
from fande.rules.movement import reserves
from fande.rules.setup import empty_table

pytestmark = pytest.mark.slow


def table(rules, federation, klingon, turn=1, phase="movement"):
    """The Klingons, who move second, are moving. The fleets that are not set up keep both sides above 300."""
    position = empty_table(rules)
    position.turn, position.mover, position.phase = turn, KLINGON, phase
    for side, stacks in zip(SIDES, (federation, klingon), strict=True):
        roster = rules.rosters[side]
        position.enter(side, unplaced=())
        position.add(side, rules.empires[side].capital - 100, stack(read_ships(roster, ("50xCC", "50xD7C")[side])))
        for hex, text in stacks.items():
            position.add(side, hex, stack(read_ships(roster, text)))
    return position


def played_until(rules, wanted, seed=1):
    game = new_game(rules, SeededDice(seed), FEDERATION)
    return playouts.play(game, wanted)


def test_even_a_hasty_admiral_wins_a_pair_of_games_with_orders_that_read_back(rules):
    lead = 0
    for side in SIDES:
        game, players = new_game(rules, SeededDice(7), FEDERATION), pair(side, Admiral(7, effort=25), Captain())
        while game.pending:
            decision = game.pending[0]
            order = players[decision.side].decide(game.view(decision.side), decision)
            game.answer(read_order(rules, decision.side, str(order)), decision.side)
        lead += victory.score(game.position, side) - victory.score(game.position, side.enemy)
    assert lead > 0


def test_it_finishes_a_game_against_random_under_house_rules():
    rules = load_rules("[movement]\nspeed = 4\nreserves = 1\n")
    game = play_out(new_game(rules, SeededDice(2)), pair(KLINGON, Admiral(2, effort=12), RandomPlayer(2)))
    assert game.result().winner is KLINGON


def test_an_effort_of_one_plays_a_whole_game_and_less_is_refused(rules):
    assert play_out(new_game(rules, SeededDice(3)), [Admiral(3, effort=1)] * 2).over
    with pytest.raises(Refused, match="count of simulations"):
        Admiral(effort=0)


SCRIPT = """
from fande.game.dice import SeededDice
from fande.game.sequence import new_game
from fande.model.ruleset import load_rules
from fande.players.admiral import Admiral

game, orders = new_game(load_rules(), SeededDice(4)), []
while game.position.turn < 2:
    decision = game.pending[0]
    orders.append(Admiral(4, effort=12).decide(game.view(decision.side), decision))
    game.answer(orders[-1], decision.side)
print(*orders)
"""


def test_a_fresh_process_with_other_hashes_gives_the_same_answers(capsys):
    exec(SCRIPT, {})
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    cold = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True, check=True)
    assert "move" in cold.stdout
    assert cold.stdout == capsys.readouterr().out


def test_its_playouts_do_not_meet_the_games_dice_though_it_shares_their_seed(rules):
    view = new_game(rules, SeededDice(5), FEDERATION).view(FEDERATION)
    seeds = playouts.dice(playouts.rng_for(view, 5), 100)
    assert 5 not in seeds
    assert len(set(seeds)) == 100


def test_its_reaction_does_not_depend_on_where_the_stack_is_really_going(rules):
    answers = set()
    for path in [(1811, 1911), (1811, 1911, 2010), (1811, 1911, 1912, 2012)]:
        game = game_from(table(rules, {2011: "DN, 6xCA"}, {1811: "C8, 6xD7"}), SeededDice(len(path)))
        game.answer(o.Move(path))
        assert game.decision().name == "reaction"
        answers.add(Admiral().decide(game.view(FEDERATION), game.decision()))
    assert len(answers) == 1


def test_it_heads_off_a_stack_whose_goal_it_can_only_guess(rules):
    game = game_from(table(rules, {1910: "DN, 8xCA"}, {1811: "C8, 6xD7"}, turn=3), SeededDice(0))
    game.answer(o.Move((1811, 1911, 2011, 2012)))
    take_turn(game, Admiral(), game.decision(FEDERATION))
    assert playouts.play(game, playouts.movement_over).position.ships[KLINGON].get(1911)


def test_it_takes_two_bases_with_a_force_that_is_enough_for_two(rules):
    game = game_from(table(rules, {}, {1811: "10xD7"}, turn=3), SeededDice(1))
    play_out(game, [Captain(), Admiral()])
    assert victory.score(game.position, KLINGON) >= 4


def test_a_pin_holds_a_reserve_with_no_more_ships_than_it_takes(rules):
    position = table(rules, {2011: "CA, 3xFF"}, {1811: "8xD7"})
    reserves.name(position, FEDERATION, o.Reserve(2011, read_ships(rules.rosters[FEDERATION], "CA, 2xFF")))
    runner = TaskRunner.begin(game_from(position, SeededDice(0)))
    runner.carry_out(Task(Goal.PIN, 2011), 0)
    after = runner.game.position
    assert not any(reserves.going(after, FEDERATION, *reserve) for reserve in reserves.reserves(after, FEDERATION))
    assert len(after.ships[KLINGON][2011]) == 4


def test_a_hopeless_strike_is_not_begun(rules):
    runner = TaskRunner.begin(game_from(table(rules, {2010: "DN, 10xCA"}, {1811: "3xF5"}), SeededDice(0)))
    runner.reaches = {1811: runner.reaches[1811]}
    runner.carry_out(Task(Goal.STRIKE, 2010), 0)
    assert runner.orders == ()


def test_a_reserve_goes_to_the_battle_that_it_can_turn(rules):
    position = table(rules, {2211: "DN, 9xCA"}, {2010: "C8, 30xD7", 2012: "5xD7"}, turn=3, phase="reserve movement")
    reserves.name(position, FEDERATION, o.Reserve(2211))
    game = game_from(position, SeededDice(0))
    order = Admiral().decide(game.view(FEDERATION), game.decision())
    assert [sent.path for sent in playouts.orders_in(order)] == [(2211, 2012)]


def test_its_production_and_retrogrades_all_succeed(rules):
    for name in ("production", "retrograde"):
        game, heard = played_until(rules, lambda game, name=name: game.pending[0].name == name), []
        order = Admiral(effort=15).decide(game.view(FEDERATION), game.decision())
        game.listener = heard.append
        game.answer(order)
        assert playouts.orders_in(order)
        assert not [event for event in heard if isinstance(event, Failed)]


def test_free_ships_do_not_keep_it_shopping_for_ever():
    game = played_until(load_rules("[economy]\noverbuild_multiple = 0\n"), lambda g: g.pending[0].name == "production")
    assert len(spending.best_buys(game.decision(), spending.by_numbers, 0)) == spending.MOST_PURCHASES


def test_it_fills_in_an_orders_file_that_holds_back_ships_and_ep(fande, monkeypatch):
    monkeypatch.setattr(Admiral, "effort", 12)
    orders = ["side: Klingon", "default: admiral", "setup", "East at 1811: D7C, 3xD7", "turn 1", "overbuild 2xD5"]
    orders += ["move 1811 -> 2010: D7C, 3xD7", "retrograde 2010 -> 1811: all", "turn 2", "overbuild D5"]
    Path("orders.txt").write_text("\n".join(orders))
    assert "overbuild 2xD5" in fande("play", "--klingon", "orders.txt", "--seed", 2, "-v").stdout


def test_turns_left_counts_the_second_players_turn(rules):
    position = played_until(rules, playouts.next_movement).position
    assert [turns_left(position, side) for side in SIDES] == [2, 3]


def test_the_evaluation_of_a_finished_game_is_its_tournament_score(rules):
    position = table(rules, {}, {}, turn=3)
    position.destroyed_bats = ((FEDERATION, 2010), (KLINGON, 1811), (KLINGON, 1813))
    position.put_ships(KLINGON, 1311, position.ships[KLINGON][1311][:32])  # 288 factors
    assert [Evaluator(position, side)(position) / POINT for side in SIDES] == [18, -24]


@pytest.mark.parametrize(
    ("defenders", "attackers"), [("", "F5"), ("", "5xD7"), ("DN, 10xCA", "5xD7"), ("3xFF", "C8, 12xD7")]
)
def test_the_forecast_agrees_with_the_referee_on_clear_cases(rules, defenders, attackers):
    position = table(rules, {2010: defenders} if defenders else {}, {2010: attackers}, phase="combat")
    ends = [playouts.play(game_from(position, SeededDice(seed)), playouts.combat_over) for seed in range(20)]
    mean = sum(victory.score(game.position, KLINGON) for game in ends) / len(ends)
    outlook = forecast.battles(position, targets(position, FEDERATION))[KLINGON]
    assert outlook.points == pytest.approx(mean, abs=0.3)


def test_a_comparison_sees_a_small_gain_through_shared_luck_and_ignores_a_tie():
    def worth(order, seed):
        return Random(seed).randrange(10_000) + {1: 0, 2: 0, 3: -50, 4: 50}[order.pick]

    usual, same, worse, better = map(o.Intensity, (1, 2, 3, 4))
    assert best_order([usual, same, worse, better], worth, range(8)) == better
    assert best_order([usual, same, worse], worth, range(8)) == usual
    assert best_order([usual, better], worth, []) == usual
