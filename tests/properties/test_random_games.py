"""What holds in every game, tried on whole random ones."""

import gc
from random import Random
from types import FunctionType, ModuleType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fande.game import effects
from fande.game.dice import SeededDice
from fande.game.game import Walk
from fande.game.sequence import new_game
from fande.model.errors import Illegal
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.units import Counter, UnitClass
from fande.players.base import Player
from fande.players.captain import Captain
from fande.players.random_player import RandomPlayer
from fande.players.turns import take_turn
from fande.rules import orders as o
from tests.properties.audit import Audit, audited_game, check_replay

SEEDS = st.integers(0, 10**6)


@settings(max_examples=12)
@given(SEEDS)
def test_ships_and_ep_are_conserved_and_the_zone_and_command_limits_hold(rules, seed):
    assert audited_game(rules, seed).over


@settings(max_examples=3)
@given(SEEDS)
def test_so_they_do_for_the_captain(rules, seed):
    assert audited_game(rules, seed, [Captain(seed), Captain(seed)]).battles


@settings(max_examples=3)
@given(SEEDS)
def test_replay_gives_the_same_position(seed):
    check_replay(seed)


@settings(max_examples=2)
@given(SEEDS)
def test_what_a_decision_offers_is_accepted_and_what_is_refused_changes_nothing(rules, seed):
    luck, heard = Random(seed), []

    def try_answers(game, decision):
        before = game.position.copy()
        heard.extend(offered := decision.options() or [decision.default()])
        game.copy().answer(luck.choice(offered), decision.side)
        stray, asked = luck.choice(heard), game.pending
        if not decision.allows(stray):
            with pytest.raises(Illegal):
                game.answer(stray, decision.side)
        assert (game.position, game.pending) == (before, asked)

    audited_game(rules, seed, each_decision=try_answers)


def contents(view):
    """Everything that a bot could reach from its view, short of the rules and the position."""
    seen, found = {}, [view]
    while found:
        thing = found.pop()
        if id(thing) not in seen and not isinstance(
            thing, (type, ModuleType, FunctionType, Rules, Position, Counter, UnitClass)
        ):
            seen[id(thing)] = thing
            found += gc.get_referents(thing)
            # The collector does not see into compiled values.
            found += [getattr(thing, name) for name in vars(type(thing)).get("__match_args__", ())]
    return seen


@settings(max_examples=2)
@given(SEEDS)
def test_a_view_holds_no_secret_of_the_enemy(rules, seed):
    kinds = set()

    def look(game, decision):
        side = decision.side
        secrets = [game.dice, *(order for order in game.batches[side.enemy] if order is not o.DONE)]
        secrets += [game.sealed[1]] if game.sealed else []
        secrets += [game.walk, game.walk.path] if game.walk and game.walk.side is not side else []
        kinds.update(map(type, secrets))
        reached = contents(game.view(side))
        assert id(decision) in reached and reached.keys().isdisjoint(map(id, secrets))

    audited_game(rules, seed, [RandomPlayer(seed), Captain(seed)], look)
    assert kinds >= {SeededDice, o.Force, o.Intensity, o.Move, Walk}


def test_a_playout_is_the_same_whatever_the_enemy_has_secretly_chosen(rules):
    compared = 0

    def compare(game, decision):
        nonlocal compared
        if len(game.pending) < 2:
            return
        ends = []
        for bot in (Player(), RandomPlayer(1)):
            told = game.copy()
            take_turn(told, bot, decision)
            playout = told.view(decision.side.enemy).playout(7)
            for _ in range(6):
                if playout.pending:
                    take_turn(playout, Player(), playout.pending[0])
            ends.append(playout.position)
        assert not list(effects.between(*ends))
        compared += 1

    audited_game(rules, 1, each_decision=compare)
    assert compared > 10


def test_a_player_who_never_says_done_is_stopped(rules):
    game = new_game(rules, SeededDice(0), first=rules.empires[0].side)
    for _ in range(1000):
        game.answer(o.Batch(()))
    with pytest.raises(Illegal, match="G2"):
        game.answer(o.Batch(()))


@pytest.mark.parametrize("theft", ["ship", "EP"])
def test_the_audit_notices_a_loss_that_no_order_explains(rules, theft, monkeypatch):
    check_table = Audit.check_table

    def tampered(audit, position):
        side, position = position.mover, position.copy()
        hex, ships = next(iter(position.ships[side].items()))
        if theft == "ship":
            position.put_ships(side, hex, ships[1:])
        else:
            position.enter(side, ep=position.ledgers[side].ep - 1)
        check_table(audit, position)

    monkeypatch.setattr(Audit, "check_table", tampered)
    with pytest.raises(AssertionError):
        audited_game(rules, 0)
