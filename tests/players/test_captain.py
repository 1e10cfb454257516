import pytest

from fande.game.dice import SeededDice
from fande.game.sequence import new_game
from fande.model.sides import FEDERATION, SIDES, pair
from fande.players.base import Player
from fande.players.captain import Captain
from fande.players.captain.targets import stakes, targets
from fande.players.exploiters import Doomstack, Raider, Turtle
from fande.players.random_player import RandomPlayer
from fande.players.turns import play_out, take_turn
from fande.rules.movement import reserves
from fande.rules.orders import Move, Reserve
from fande.rules.setup import empty_table
from tests.standing import table


def games(rules, opponent, count):
    for seed in range(count):
        side = SIDES[seed % 2]
        game = new_game(rules, SeededDice(seed), SIDES[seed // 2 % 2])
        yield side, play_out(game, pair(side, Captain(seed), opponent(seed)))


def test_the_captain_fights_spends_and_guards_its_margin(rules):
    played = [game for _, game in games(rules, Captain, 12)]
    assert sum(game.battles for game in played) >= 12 * 12
    assert sum(game.rounds for game in played) >= 24 * 12
    assert max(ledger.ep for game in played for ledger in game.position.ledgers) < 15
    assert sum(tally.penalty for game in played for tally in game.result().tallies) < 24


@pytest.mark.parametrize("opponent", [Player, RandomPlayer, Doomstack, Turtle, Raider])
def test_the_captain_outscores_one_idea_players(rules, opponent):
    results = [(side, game.result().tallies) for side, game in games(rules, opponent, 8)]
    assert sum(tallies[side].score - tallies[side.enemy].score for side, tallies in results) > 8


def captains(decision, game):
    return str(Captain().decide(game.view(decision.side), decision))


def test_a_reserve_under_a_small_attack_sends_what_it_can_spare():
    game = table.game({2010: "CC, 7xCA"}, {2010: "F5", 2012: "5xD7"}, phase="movement")
    reserves.name(game.edit(), FEDERATION, Reserve(2010))
    decision = table.until(game, "reserve_movement", FEDERATION)
    assert "send reserve 2010 -> 2012" in captains(decision, game)


def test_ships_two_hexes_off_come_to_a_target_that_is_entered():
    game = table.game({2211: "CC, 5xCA"}, {1911: "5xD7"}, phase="movement")
    game.answer(Move((1911, 2012)))
    while game.position.phase == "movement" and game.decision().side is FEDERATION:
        take_turn(game, Captain(), game.decision())
    assert game.position.ships[FEDERATION].keys() == {2012}


def test_a_crippled_bats_is_worth_only_the_point_that_is_left(rules):
    position = empty_table(rules)
    position.put_bases(FEDERATION, 2010, (position.bases[FEDERATION][2010][0].but(crippled=True),))
    position.scarred_bats = ((FEDERATION, 2010),)
    points = targets(position, FEDERATION)
    assert (points[2010], points[2012], stakes(position, FEDERATION)[2010]) == (1, 2, 1)
