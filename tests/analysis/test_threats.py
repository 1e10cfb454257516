import json
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest

from fande.analysis.threats import threats
from fande.formats.notation import read_order
from fande.game.dice import SeededDice
from fande.game.sequence import game_from, new_game
from fande.model.ruleset import load_rules
from fande.model.shiplists import read_ships, write_ships
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.model.stacks import stack
from fande.players.captain import Captain
from fande.players.turns import take_turn
from fande.rules import victory
from fande.rules.movement import reserves
from fande.rules.orders import Move, Reserve
from fande.rules.setup import empty_table


def table(rules, fed=None, klingon=None):
    """The Klingons are about to move, and nothing is on the map but the bases and these ships."""
    position = empty_table(rules)
    position.turn, position.mover, position.phase = 1, KLINGON, "movement"
    for side, stacks in zip(SIDES, (fed, klingon), strict=True):
        position.enter(side, unplaced=())
        for hex, ships in (stacks or {}).items():
            position.add(side, hex, stack(read_ships(rules.rosters[side], ships)))
    return position


def threat(position, hex):
    return next(threat for threat in threats(position, position.rules.board.owner[hex]) if threat.hex == hex)


def test_the_targets_and_their_points(rules):
    position = table(rules)
    points = {threat.hex: threat.points for side in SIDES for threat in threats(position, side)}
    assert (points[2010], points[2106], points[2216], points[1714]) == (2, 5, 3, 4)
    assert points.keys().isdisjoint({2308, 2211, 1611})  # out of bounds, or worth nothing


def test_what_is_scored_already_is_not_at_stake(rules):
    position = table(rules)
    position.put_bases(FEDERATION, 2010, (position.bases[FEDERATION][2010][0].but(crippled=True),))
    position.scarred_bats, position.devastated = ((FEDERATION, 2010),), (2106,)
    assert (threat(position, 2010).what, threat(position, 2010).points) == ("crippled BATS", 1)
    assert 2106 not in [threat.hex for threat in threats(position, FEDERATION)]


def test_reach_follows_the_rules_in_force(rules):
    ships = {1411: "D7", 1311: "D6"}
    assert [attack.path[0] for attack in threat(table(rules, klingon=ships), 2010).attacks] == [1411]
    faster = load_rules("[movement]\nspeed = 7")
    assert [attack.path[0] for attack in threat(table(faster, klingon=ships), 2010).attacks] == [1411, 1311]


def test_pinned_ships_do_not_count(rules):
    position = table(rules, fed={1910: "2xCA"}, klingon={1910: "3xD7"})
    assert [write_ships(attack.ships) for attack in threat(position, 2008).attacks] == ["D7"]


def test_a_screen_with_no_way_round_it_is_named(rules):
    position = table(rules, fed={2005: "FF"}, klingon={1807: "D7"})
    position.add(FEDERATION, 2105, position.ships[FEDERATION][2005])
    (attack,) = threat(position, 2004).attacks
    assert 2005 in attack.through


def test_ships_two_hexes_off_get_there_by_shadowing_if_they_have_a_scout(rules):
    position = table(rules, fed={2110: "FF", 2109: "CA, SC", 2112: "DD"}, klingon={1809: "D7"})
    helps = {help.hex: help.certain for help in threat(position, 2010).reactions}
    assert helps == {2110: True, 2109: False}

    position.add(KLINGON, 1911, position.ships[KLINGON][1809])
    game = game_from(position, SeededDice(1))
    game.answer(read_order(rules, KLINGON, "move 1911 -> 1910 -> 2010: D7"))
    for order in ("react 2109 -> 2009: all", "done", "react 2009 -> 2010: all"):
        game.answer(read_order(rules, FEDERATION, order))
    assert write_ships(game.position.ships[FEDERATION][2010]) == "CA, SC"


def can_meet(game, target):
    """Whether any run of reactions to the moving stack ends with Federation ships in the target."""
    decision = game.decision()
    if target in game.position.ships[FEDERATION] or decision.name != "reaction":
        return target in game.position.ships[FEDERATION]
    for order in decision.options():
        trial = game.copy()
        trial.answer(order)
        if can_meet(trial, target):
            return True
    return False


def test_reactions_are_those_that_playing_out_every_attack_finds():
    rules, start, target = load_rules("[movement]\nspeed = 4"), 1911, 2012
    board, met = rules.board, []
    clear = board.graph.subgraph({*board.hexes(rules.empires[KLINGON].zone)} - {2010, 2213})
    for hex in board.hexes(board.within(target, 3) & board.territory[FEDERATION] & ~board.bit[target]):
        position, results = table(rules, fed={hex: "SC"}, klingon={start: "D7"}), []
        for path in nx.all_simple_paths(clear, start, target, cutoff=4):
            if hex not in path:
                game = game_from(position, SeededDice(1))
                game.answer(Move(tuple(path)))
                results.append(can_meet(game, target))
        listed = [help.certain for help in threat(position, target).reactions if help.ships]
        assert listed == [all(results)] * any(results), hex
        met += listed
    assert set(met) == {True, False}


def test_a_reserve_that_could_also_react_counts_once(rules):
    position = table(rules, fed={2110: "CA", 2410: "DN", 2915: "CC"}, klingon={1809: "D7"})
    for hex in (2110, 2915):
        reserves.name(position, FEDERATION, Reserve(hex))
    found = threat(position, 2010)
    assert [help.hex for help in found.reserves] == [help.hex for help in found.reactions] == [2110]
    assert found.defence == sum(unit.factors for unit in found.garrison + position.ships[FEDERATION][2110])


def test_fleets_in_their_box_attack_from_their_zones_and_new_ships_from_the_yard(rules):
    position = empty_table(rules)
    attacks = {attack.fleet: attack for attack in threat(position, 2010).attacks}
    assert attacks.keys() == {"East", "Northern Reserve", "Home", ""}
    assert (attacks[""].path[0], write_ships(attacks[""].ships)) == (1411, "C8, D7, D5, 2xF5")
    assert len(attacks["East"].path) == 3
    assert not position.ships[KLINGON]


def test_through_a_game_the_attacks_are_just_the_moves_that_the_referee_allows(rules):
    game, captain, seen = new_game(rules, SeededDice(4)), Captain(4), 0
    while game.pending:
        decision = game.decision()
        if decision.name == "movement" and not decision.answered:
            for found in threats(game.position, decision.side.enemy):
                moving = {attack.path[0]: attack for attack in found.attacks if attack.path[1:]}
                assert all(decision.allows(Move(attack.path, attack.ships)) for attack in moving.values())
                for hex in game.position.ships[decision.side].keys() - moving.keys():
                    ships = game.position.ships[decision.side][hex]
                    assert not any(decision.allows(Move((hex, found.hex), (ship,))) for ship in set(ships))
                seen += len(moving)
        take_turn(game, captain, decision)
    assert seen > 100
    assert not threats(game.position, FEDERATION)


SET_UP = "side: Klingon\nsetup\n  East at 1811: all\n"


def test_the_command_draws_the_board_a_set_up_and_two(fande):
    Path("mine.txt").write_text(SET_UP)
    Path("theirs.txt").write_text("side: Federation\nsetup\n  3rd at 2010: all\n")
    assert "Federation targets" in fande("map", "--out", "board.svg").stdout
    assert 'data-hex="0906"' in Path("board.svg").read_text()

    alone = json.loads(fande("map", "mine.txt", "--out", "mine.svg", "--json").stdout)["targets"]
    assert {target["side"] for target in alone} == {"klingon"}
    assert "3rd" in {attack["fleet"] for target in alone for attack in target["attackers"]}
    assert "Klingon set-up (mine.txt)" in ElementTree.parse("mine.svg").getroot().itertext()

    for words in (["--vs", "theirs.txt"], ["theirs.txt"]):
        assert "attack from 2010 (2 hexes): DN" in fande("map", "mine.txt", *words, "--target", "1811").stdout


def test_the_command_draws_a_game_at_any_turn(fande):
    fande("play", "--seed", 1, "--out", "game.fande")
    assert "No target can be attacked" in fande("map", "game.fande").stdout
    assert "reserve from" in fande("map", "game.fande", "--turn", 1, "--detail").stdout
    assert "has no turn 4" in fande("map", "game.fande", "--turn", 4, status=1).output
    fande("map", "game.fande", "--vs", "captain", status=2)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("mine.txt mine.txt", "for the same side"),
        ("missing.txt", "no orders file"),
        ("bad.txt", "line 3"),
        ("mine.txt --out mine.txt", "exists already"),
        ("mine.txt --out map.png", "map.svg"),
        ("mine.txt --target 1911", "not a target"),
        (".", "cannot read"),
    ],
)
def test_the_command_refuses(fande, words, message):
    Path("mine.txt").write_text(SET_UP)
    Path("bad.txt").write_text(SET_UP.replace("1811", "1411"))
    assert message in fande("map", *words.split(), status=1).output


@pytest.mark.parametrize(("ever_crippled_scores", "left"), [("true", 1), ("false", 2)])
def test_a_repaired_bats_is_worth_what_has_not_been_scored(ever_crippled_scores, left):
    position = table(load_rules(f"victory.ever_crippled_scores = {ever_crippled_scores}"))
    position.scarred_bats = ((FEDERATION, 2010),)
    assert victory.Target(2010, bats=True, planet="", points=left) in victory.targets(position, FEDERATION)
