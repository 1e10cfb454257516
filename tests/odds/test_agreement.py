"""There is no second model: on the same dice, a sampled battle is the referee's battle."""

from collections import Counter
from itertools import product, repeat

import pytest

from fande.analysis.odds import matchup_at, read_matchup, read_policy
from fande.analysis.odds.fighting import SampledBattle
from fande.analysis.odds.sampling import sort_out
from fande.formats.positions.reading import read_position
from fande.game import events
from fande.game.dice import SeededDice
from fande.game.sequence import game_from
from fande.model.ruleset import load_rules
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.model.stacks import plain, stack
from fande.rules.combat import retreat
from fande.rules.orders import STAY
from fande.tactics.policy import Tactics
from tests.odds.table import Whims, answer, laid_out, refereed, site, units_left, without_fighters

BATTLES = [
    ("BATS, DN, CVS, CC, 3xCA, 2xNCL, 4xFF, NCD", "C8, D7C, 3xD7, 3xD6, 2xD6M, 2xD6D, DV, FV, F5Q, F5S", KLINGON),
    ("minor planet, CVB, CA, 2xFF, TG+BP", "D7C, 3xD7, D6M, CVT, F5Q", KLINGON),
    ("CVA, 2xCA, 3xNCL, SC, FF*", "major planet, MB, FRD, D6M, 3xD5, TG-A+2VP", FEDERATION),
    ("2xCA, 3xDD, FF*, 6 fighters", "D6M, 2xD7, 3xE4, D7*", KLINGON),
    ("CC, 2xCA, FV, FRD", "3xD6, F5Q, 4 fighters", FEDERATION),
    ("FRD, TG, CVS+DE+FFE*, FV, CA", "3xD6, D5V+AD5*+F5E, F5S", KLINGON),
    ("BATS*", "2xF5", KLINGON),
    ("minor planet, no PDUs, FF", "D7", KLINGON),
    ("TG*", "F5S*", KLINGON),
]
ORDERS = "direct cripples when round > 1, lose frigates when odds < 1, retreat when crippled >= 3, pursue"


class SameDice:
    """Gives one sample the dice that the referee rolled, in the order that it rolled them."""

    def __init__(self, faces):
        self.faces = list(faces)

    def __call__(self, count, outcomes):
        while len(outcomes) > 1:
            size, face = len(outcomes) // 6, self.faces.pop(0)
            outcomes = outcomes[(face - 1) * size : face * size]
        return [(outcomes[0], count)]


def by_the_referee(matchup, tactics, seed):
    """What the referee tells of the battle, and the position at its end."""
    told, ends = [], []

    def listen(event):
        told.extend([] if ends else [event])
        if isinstance(event, events.BattleEnded):
            ends.append(game.position.copy())

    game = refereed(matchup, SeededDice(seed), listen)
    while not ends:
        answer(game, tactics)
    return told, ends[0]


def compare(matchup, tactics, seed):
    told, position = by_the_referee(matchup, tactics, seed)
    dice = SameDice(event.face for event in told if isinstance(event, events.Rolled))
    fight = SampledBattle(matchup, tactics, dice)
    ((outcome,), survivors), hex = sort_out(matchup, fight.run(1)), site(matchup)
    assert not dice.faces
    assert (outcome.holder, outcome.rounds) == (told[-1].side, told[-1].rounds)
    assert outcome.devastated == (hex in position.devastated)
    for side in SIDES:
        ((units, _),) = survivors[side]
        assert stack(plain(units)) == units_left(position, side, hex)
    volleys = {event.side: event.damage for event in [e for e in told if isinstance(e, events.Fired)][:2]}
    assert fight.rounds.first_damage == {(volleys[FEDERATION], volleys[KLINGON]): 1}
    return told


def happenings(told):
    for event in told:
        match event:
            case events.Pursued():
                yield f"pursuit {'caught' if event.caught else 'missed'}"
            case events.Shocked():
                yield f"mauler {'shocked' if event.crippled else 'sound'}"
            case events.RoundBegan():
                yield f"{event.kind} round"
            case events.BattleEnded():
                yield f"held by {event.side}"
            case events.Regrouped():
                yield event.order.partition(":")[0]
            case events.FellBack() if "FRD" in event.ships:
                yield "FRD towed"
            case events.Lost() if " in " in event.order:
                yield "loss inside a group"
            case _:
                yield type(event).__name__


def test_any_choices_on_the_same_dice_give_the_referees_battle(rules):
    seen = Counter()
    for seed in range(360):
        matchup = read_matchup(rules, *BATTLES[seed % len(BATTLES)])._replace(in_hand=(seed % 3, seed % 2))
        seen.update(happenings(compare(matchup, (Whims(seed), Whims(-seed)), seed)))
    wanted = {"pursuit caught", "pursuit missed", "mauler shocked", "mauler sound", "approach round", "pursuit round"}
    wanted |= {"Declined", "Devastated", "Directed", "held by Federation", "held by Klingon", "held by None"}
    wanted |= {"shed", "FRD towed", "loss inside a group"}
    assert wanted <= set(seen)


@pytest.mark.parametrize("policy", ["captain", "to the death", "all out", "cautious", ORDERS])
def test_each_policy_on_the_same_dice_gives_the_referees_battle(rules, policy):
    tactics = [read_policy(rules, side, policy).tactics for side in SIDES]
    for seed in range(3 * len(BATTLES)):
        compare(read_matchup(rules, *BATTLES[seed % len(BATTLES)]), tactics, seed)


def test_house_rules_reach_both_alike():
    rules = load_rules("[combat]\nlast_round = 3\ndirected_multiple = 1\nmauler_shock = 2\nscout_shift = 2")
    tactics = [read_policy(rules, side, "all out").tactics for side in SIDES]
    endings = [compare(read_matchup(rules, *BATTLES[0]), tactics, seed)[-1] for seed in range(10)]
    assert {ended.rounds for ended in endings} == {3, 4}  # a stalemate, and perhaps a pursuit


def test_a_battle_under_way_goes_on_as_the_referees_does(rules):
    listed, tactics = read_matchup(rules, *BATTLES[1]), [read_policy(rules, side, "stay").tactics for side in SIDES]
    told = []
    game = refereed(listed, SeededDice(1), told.append)
    while game.rounds < 3:
        answer(game, tactics)
    matchup = matchup_at(game.position, site(listed), game.pending[0].round.battle)
    told.clear()
    while not (ends := [event for event in told if isinstance(event, events.BattleEnded)]):
        answer(game, tactics)
    dice = SameDice(event.face for event in told if isinstance(event, events.Rolled))
    (outcome,), _ = sort_out(matchup, SampledBattle(matchup, tactics, dice).run(1))
    assert (outcome.holder, outcome.rounds, dice.faces) == (ends[0].side, ends[0].rounds - 2, [])


@pytest.mark.parametrize("bases", ["BATS", "none"])
def test_a_fighting_retreat_goes_as_the_referees_does(rules, bases):
    text = f"""start: turn 1, Klingon, combat
        Klingon bases at 1811: {bases}
        Klingon at 1811: D7C, 2xD6, D6M, FV
        Federation at 1911: CC, 3xCA, CVS, 2xFF*"""
    position, rounds = read_position(text).position.copy(), set()
    retreat.fall_back(position, FEDERATION, 1911, position.ships[FEDERATION][1911], 1811)
    for seed in range(20):
        told, tactics = [], (Whims(seed), Whims(-seed))
        game = game_from(position.copy(), SeededDice(seed), told.append)
        first = game.pending[0]
        matchup = matchup_at(game.position, 1811, first.battle if bases == "BATS" else first.round.battle)
        while not (ends := [event for event in told if isinstance(event, events.BattleEnded)]):
            answer(game, tactics)
        dice = SameDice(event.face for event in told if isinstance(event, events.Rolled))
        (outcome,), survivors = sort_out(matchup, SampledBattle(matchup, tactics, dice).run(1))
        assert (outcome.holder, outcome.rounds, dice.faces) == (ends[0].side, ends[0].rounds, [])
        for side in SIDES:
            ((units, _),) = survivors[side]
            assert without_fighters(units) == without_fighters(units_left(game.position, side, 1811))
        rounds.add(outcome.rounds)
    assert rounds == ({0, 1} if bases == "BATS" else {1})


def test_remembered_losses_are_not_given_to_a_policy_that_looks_at_the_battle(rules):
    """Fought together, samples share what they can. Each must still end as it does when fought alone."""

    class Fickle(Tactics):
        def retreat(self, at, enemy_leaving):
            return STAY

        def force(self, at, *choice):
            return Whims(0).force(at, *choice)

        def losses(self, at, line):
            return Whims(0).losses(at, line)

    def endings(rolls):
        """Each round takes the next of `rolls`, which lists the outcomes to be followed."""
        fight = SampledBattle(
            matchup, [Fickle(), Fickle()], lambda n, every: [(every[i], n) for i in next(rolls)], None, 4
        )
        return set(fight.run(1))

    matchup, picked = read_matchup(rules, "2xCA, 2xDD, 2xFF", "2xD7, 2xD5, 2xF5", KLINGON), (0, -6, -1)
    alone = [endings(zip(path)) for path in product(picked, repeat=4)]
    assert endings(repeat(picked)) == set().union(*alone)


@pytest.mark.parametrize("battle", BATTLES)
def test_a_battle_lifted_from_the_map_is_the_one_that_was_listed(rules, battle):
    listed = read_matchup(rules, *battle)
    lifted = matchup_at(laid_out(listed), site(listed))
    assert [lifted.written(side) for side in SIDES] == [listed.written(side) for side in SIDES]
    assert (lifted.attacker, lifted.battle.approaching) == (listed.attacker, listed.battle.approaching)
