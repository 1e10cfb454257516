import pytest

from fande.game.dice import SeededDice
from fande.game.sequence import new_game
from fande.model.sides import SIDES, pair
from fande.players.base import Player, play_out
from fande.players.captain import Captain
from fande.players.exploiters import Doomstack, Raider, Turtle
from fande.players.random_player import RandomPlayer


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
