import pytest

from fande.game.dice import SeededDice
from fande.game.events import Failed, Ordered, RoundBegan, TurnBegan
from fande.game.sequence import new_game
from fande.model.sides import KLINGON, SIDES, pair
from fande.orders_files.plan import read_plan, shipped_plans
from fande.players.base import Player
from fande.players.captain import Captain
from fande.players.lookup import following
from fande.players.turns import play_out

SETUP = """side: Klingon
setup
East at 1811: all
Northern Reserve at 1509: all
Tholian Border at 2416: all
Home at 1411: all
"""


class Played:
    def __init__(self, rules, text, enemy=None, seed=1, first=KLINGON):
        plan, self.events = read_plan(rules, text), []
        player = following(plan)(seed)
        game = new_game(rules, SeededDice(seed), first, self.events.append)
        self.game = play_out(game, pair(plan.side, player, enemy or Player()))
        self.remarks = player.remarks(game)
        self.failed = [event for event in self.events if isinstance(event, Failed) and event.side is plan.side]
        self.orders, turn = {}, 0
        for event in self.events:
            turn = event.turn if isinstance(event, TurnBegan) else turn
            if isinstance(event, Ordered) and event.side is plan.side:
                self.orders.setdefault(turn, []).append(event.order)


@pytest.mark.parametrize("name", shipped_plans())
@pytest.mark.parametrize("first", SIDES)
def test_a_shipped_plan_plays_a_whole_game(rules, name, first):
    played = Played(rules, shipped_plans()[name].read_text("utf-8"), Captain(), first=first)
    assert played.game.over
    assert played.game.battles > 5


def test_a_file_with_only_a_side_plays_as_the_captain(rules):
    captain = play_out(new_game(rules, SeededDice(1), KLINGON), [Captain(), Captain()])
    assert Played(rules, "side: Klingon", Captain()).game.position == captain.position


def test_the_named_bot_decides_what_is_left_open(rules):
    played = Played(rules, "default: passive\n" + SETUP + "turn 2\noverbuild D5")
    assert (played.orders.get(1), played.orders[2], played.orders.get(3)) == (None, ["overbuild D5"], None)


def test_a_turns_order_comes_before_a_standing_one(rules):
    orders = "standing orders\nintensity 1\nturn 1\nmove 1811 -> 2010: D7C, 3xD7\nbattle 2010: intensity 3\n"
    later = "turn 2\nmove 1811 -> 2012: 3xD6, D6D"
    played = Played(rules, "default: passive\n" + SETUP + orders + later)
    picks = [event.picks[KLINGON] for event in played.events if isinstance(event, RoundBegan)]
    assert (picks[0], picks[-1]) == (3, 1)


def test_an_impossible_order_fails_by_itself_and_an_idle_one_is_listed(rules):
    orders = "turn 2\nmove 1910 -> 2010: D7\nmove 1411 -> 1412: C8\nbattle 2816: intensity 4"
    played = Played(rules, "default: passive\n" + SETUP + orders)
    assert [failure.order for failure in played.failed] == ["move 1910 -> 2010: D7"]
    assert played.orders[2] == ["move 1411 -> 1412: C8"]
    assert played.remarks == ["never used, line 11: intensity 4"]


@pytest.mark.parametrize("first", SIDES)
def test_the_bot_leaves_the_ships_and_ep_that_later_orders_need(rules, first):
    orders = "turn 1\nstrategic 1411 -> 1716: 2xC8, 5xD5, D5V\nturn 3\noverbuild 9xD5\nmove 1509 -> 1709: C8, D7C, DV"
    played = Played(rules, SETUP + orders, Captain(), first=first)
    written = ("strategic 1411 -> 1716", "overbuild 9xD5", "move 1509 -> 1709")
    assert [failure for failure in played.failed if failure.order.startswith(written)] == []
    assert "overbuild 9xD5" in played.orders[3]


def test_the_bot_sets_ships_up_where_the_first_turn_wants_them(rules):
    played = Played(rules, "side: Klingon\nturn 1\nmove 1811 -> 1911: D7C, 3xD7, CVT")
    assert "move 1811 -> 1911: D7C, 3xD7, CVT" in played.orders[1]


def test_hold_and_save_keep_the_bots_hands_off(rules):
    played = Played(rules, SETUP + "turn 1\nhold all\nsave all")
    assert all(order.startswith("reserve") for order in played.orders[1])
    assert any(order.startswith("move") for order in played.orders[2])


def test_a_mission_written_after_a_move_is_given_after_it(rules):
    orders = "turn 1\nmount 1509: TG-B+MB\nmove 1509 -> 1909: TG-B\ndeploy 1909"
    played = Played(rules, "default: passive\n" + SETUP + orders)
    assert [base.text for base in played.game.position.bases[KLINGON][1909]] == ["MB"]


def test_a_written_reaction_is_made_once(rules):
    enemy = "side: Fed\ndefault: passive\nsetup\n3rd at 2011: all\nturn 1\n" + "move 2011 -> 1911: FF\n" * 3
    orders = "default: passive\n" + SETUP + "turn 1\nreact 1811 -> 1911: D7"
    played = Played(rules, orders, following(read_plan(rules, enemy))(1), first=KLINGON.enemy)
    assert played.orders[1] == ["react 1811 -> 1911: D7"]
