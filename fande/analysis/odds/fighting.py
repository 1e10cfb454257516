"""Fighting one battle many times at once.

The samples go through the battle together, as a count for each state that it can be in. Each roll splits
a count among its outcomes, and counts merge again wherever states are equal, so the work grows with the
number of different states and not of samples. Every step is one of the referee's pure functions, called
in the order of `game.battles` and `game.rounds`.
"""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple, NoReturn, Protocol, TypeVar, cast

from fande.analysis.odds.matchup import Matchup
from fande.analysis.tactics import Situation, Tactics
from fande.model.ruleset import Rules
from fande.model.sides import FEDERATION, KLINGON, Side, pair
from fande.model.stacks import Stack
from fande.rules.combat import battle as combat
from fande.rules.combat import damage, forces, losses
from fande.rules.combat.battle import Battle, Combatant, Guns, Line
from fande.rules.orders import Retreat

T = TypeVar("T")
FACES = range(1, 7)

Sides = tuple[Combatant, Combatant]
Dealt = tuple[int, int]
Gone = tuple[Stack, Stack]  #: each side's ships that have retreated
Population = defaultdict[tuple[Battle, Gone], int]


class Luck(Protocol):
    def __call__(self, count: int, outcomes: Sequence[T]) -> Iterable[tuple[T, int]]:
        """Share out a count among the outcomes of some dice, which are listed with the last die turning fastest."""


class SeededLuck:
    """Each sample rolls its own dice."""

    def __init__(self, seed: int) -> None:
        self._random = Random(str(seed))  # as text, or a seed and its negative would roll alike

    def __call__(self, count: int, outcomes: Sequence[T]) -> Iterable[tuple[T, int]]:
        random, size = self._random.random, len(outcomes)
        if count > 16:
            return Tally(self._random.choices(outcomes, k=count)).items()
        return [(outcomes[int(random() * size)], 1) for _ in range(count)]


class Fight:
    """`endings` and `first_round` count what came of the samples, once `run` is done."""

    def __init__(
        self, matchup: Matchup, tactics: Sequence[Tactics], luck: Luck, pick: int | None, rounds: int | None
    ) -> None:
        self.matchup, self.rules, self.tactics, self.luck, self.pick = matchup, matchup.rules, tactics, luck, pick
        self.first = matchup.battle.rounds
        self.last = None if rounds is None else self.first + rounds
        self.endings: Population = defaultdict(int)
        self.first_round: Tally[Dealt] = Tally()
        self._fates: dict[tuple[Line, int, bool], dict[int, _Fate]] = {}

    def run(self, samples: int) -> None:
        fighting: Population = defaultdict(int)
        self._go_on(self.matchup.battle, ((), ()), samples, fighting)
        while fighting:
            fought: Population = defaultdict(int)
            for (battle, gone), count in fighting.items():
                for sides, dealt, share in self._round(battle, count):
                    fought[combat.after_round(self.rules, battle, sides, dealt), gone] += share
            fighting = defaultdict(int)
            for (battle, gone), count in fought.items():
                if battle.sides[0].present and battle.sides[1].present and battle.rounds != self.last:
                    self._offer_retreat(battle, gone, count, combat.retreat_order(battle), fighting)
                else:
                    self.endings[battle, gone] += count

    # Between rounds

    def _go_on(self, battle: Battle, gone: Gone, count: int, fighting: Population) -> None:
        """End the battle, or bring it to its next round."""
        rules, defender = self.rules, battle.attacker.enemy
        contested = battle.sides[0].present and battle.sides[1].present
        if not contested or combat.stalemate(rules, battle) or battle.rounds == self.last:
            self.endings[battle, gone] += count
        elif not battle.approaching or (
            (able := combat.may_accept_approach(battle))
            and self.tactics[defender].approach(Situation(rules, battle, defender)).accepted
        ):
            fighting[battle, gone] += count
        else:
            # Whoever asks for odds means to attack, so the attacker never leaves before a shot is fired.
            turns = (battle.attacker,) if battle.rounds > self.first else ()
            self._offer_retreat(combat.reach_base(battle, able), gone, count, turns, fighting)

    def _offer_retreat(
        self, battle: Battle, gone: Gone, count: int, turns: tuple[Side, ...], fighting: Population
    ) -> None:
        leaving = self._leaving(battle, turns)
        if not leaving:
            return self._go_on(battle, gone, count, fighting)
        for after, share in self._pursuit(battle, leaving[0], count) if len(leaving) == 1 else [(battle, count)]:
            left = gone
            for side in leaving:
                own = after.sides[side]
                left = pair(side, left[side] + own.ships, left[side.enemy])
                after = after.but(side, Combatant((), own.bases, 0, *own[3:]))
            self._go_on(after, left, share, fighting)
        return None

    def _leaving(self, battle: Battle, turns: tuple[Side, ...]) -> list[Side]:
        rules = self.rules
        leaving: list[Side] = []
        for index, side in enumerate(turns):
            own = battle.sides[side]
            asked_already = not leaving and side in turns[:index]
            if asked_already or side in leaving or not (own.ships or own.visitors):
                continue
            if combat.must_retreat(rules, battle, side, bool(leaving)) or isinstance(
                self.tactics[side].retreat(Situation(rules, battle, side), bool(leaving)), Retreat
            ):
                leaving.append(side)
        return leaving

    def _pursuit(self, battle: Battle, fleeing: Side, count: int) -> Iterator[tuple[Battle, int]]:
        rules, hunter = self.rules, fleeing.enemy
        own, ships = battle.sides[hunter], cast(Stack, ())
        if combat.may_pursue(own, battle.sides[fleeing]):
            able = tuple([ship for ship in own.ships if not ship.cripples])
            ships = self.tactics[hunter].pursue(Situation(rules, battle, hunter), able).ships
        if not ships:
            yield battle, count
            return
        chase = combat.pursuit(rules, battle, fleeing, forces.pursuers(rules, own, ships))
        for caught, share in self.luck(count, [combat.catches(rules, battle, hunter, die) for die in FACES]):
            if caught:
                for sides, _, part in self._round(chase, share, fleeing):
                    yield combat.after_pursuit(battle, chase, sides), part
            else:
                yield battle, share

    # One round

    def _round(self, battle: Battle, count: int, pursued: Side | None = None) -> Iterator[tuple[Sides, Dealt, int]]:
        rules, attacker = self.rules, battle.attacker
        at = Situation(rules, battle, FEDERATION), Situation(rules, battle, KLINGON)
        (line, guns), (other_line, other_guns) = self._muster(at[0], pursued), self._muster(at[1], pursued)
        picks = self._picks(at, attacker, (guns, other_guns))
        known = self._fates.setdefault((line, other_guns.mauler, pursued is FEDERATION), {})
        other_known = self._fates.setdefault((other_line, guns.mauler, pursued is KLINGON), {})
        for dealt, share in self.luck(count, _volleys(rules, guns, other_guns, attacker, picks)):
            if battle.rounds == self.first:
                self.first_round[dealt] += share
            one = known.get(dealt[1]) or self._fate(known, at, FEDERATION, line, dealt[1], other_guns, pursued)
            other = other_known.get(dealt[0]) or self._fate(
                other_known, at, KLINGON, other_line, dealt[0], guns, pursued
            )
            if one.by_mauler or other.by_mauler:
                for sides, part in self._shocks((one, other), attacker, share):
                    yield sides, dealt, part
            else:
                yield (one.regrouped, other.regrouped), dealt, share

    def _muster(self, at: Situation, pursued: Side | None) -> tuple[Line, Guns]:
        rules, battle, side = self.rules, at.battle, at.side
        own = battle.sides[side]
        force = forces.given(own, pursued is side.enemy)
        if force is None:
            points = 0 if battle.rounds or pursued is side else self.matchup.in_hand[side]
            force = self.tactics[side].force(at, points, rules.figures.combat.drone_ships, pursued is side)
            if force.command_points:
                forces.check_command_points(rules, force, battle.rounds, points)
        return forces.muster(rules, own, force, pursued is side)

    def _picks(self, at: tuple[Situation, Situation], attacker: Side, guns: tuple[Guns, Guns]) -> int:
        if self.pick is not None:
            return 2 * self.pick
        defender = attacker.enemy
        both = damage.picks_both(guns[defender])
        order = self.tactics[attacker].intensity(at[attacker], guns[attacker], guns[defender], both)
        if both:
            second = order.pick if order.second is None else order.second
        else:
            second = self.tactics[defender].intensity(at[defender], guns[defender], guns[attacker], False).pick
        return _checked_sum(self.rules, order.pick, second)

    def _fate(
        self,
        known: dict[int, "_Fate"],
        at: tuple[Situation, Situation],
        side: Side,
        line: Line,
        dealt: int,
        enemy: Guns,
        pursued: Side | None,
    ) -> "_Fate":
        """What some damage does to a line. It is remembered if neither policy looked at the rest of the battle."""
        blind = Situation(self.rules, _HIDDEN, FEDERATION), Situation(self.rules, _HIDDEN, KLINGON)
        try:
            fate = known[dealt] = self._suffer(blind, side, line, dealt, enemy.mauler, pursued is side)
        except _Looked:
            fate = self._suffer(at, side, line, dealt, enemy.mauler, pursued is side)
        return fate

    def _suffer(
        self, at: tuple[Situation, Situation], side: Side, line: Line, dealt: int, mauler: int, pursued: bool
    ) -> "_Fate":
        rules, order = self.rules, damage.NOTHING
        if damage.may_direct(rules, line, dealt, mauler):
            order = self.tactics[side.enemy].direct(at[side.enemy], line, dealt, mauler, pursued)
        line = damage.strike(rules, line, dealt, order, mauler, pursued)
        if losses.has_choice(line):
            line = losses.take_losses(rules, line, self.tactics[side].losses(at[side], line))
        return _Fate(line, forces.regroup(line), order.mauler)

    def _shocks(self, fates: tuple["_Fate", "_Fate"], attacker: Side, count: int) -> Iterator[tuple[Sides, int]]:
        def rolled(side: Side, count: int) -> Iterable[tuple[Combatant, int]]:
            faces = fates[side.enemy].by_mauler and _shocked(self.rules, fates[side].line)
            return self.luck(count, faces) if faces else [(fates[side].regrouped, count)]

        for attacking, share in rolled(attacker, count):
            for defending, part in rolled(attacker.enemy, share):
                yield pair(attacker, attacking, defending), part


class _Fate(NamedTuple):
    line: Line
    regrouped: Combatant
    by_mauler: bool  #: the enemy used a mauler on it


class _Looked(Exception):
    pass


class _Hidden:
    """Stands in for a battle, to find out whether a policy's answer depends on it."""

    def __getattr__(self, _: object) -> NoReturn:
        raise _Looked

    __getitem__ = __getattr__


_HIDDEN = cast(Battle, _Hidden())


@lru_cache(maxsize=256)
def _checked_sum(rules: Rules, pick: int, second: int) -> int:
    damage.check_intensity(rules, pick)
    damage.check_intensity(rules, second)
    return pick + second


@lru_cache(maxsize=4096)
def _volleys(rules: Rules, federation: Guns, klingon: Guns, attacker: Side, picks: int) -> list[Dealt]:
    """What each side deals on every roll of the dice for intensity, the attacker and the defender."""
    rolls: list[Dealt] = []
    for swing in FACES:
        intensity = damage.varied(rules, picks, swing)
        one = [damage.volley(rules, federation, klingon, intensity, die) for die in FACES]
        other = [damage.volley(rules, klingon, federation, intensity, die) for die in FACES]
        rolls += [(a, b) for b in other for a in one] if attacker else [(a, b) for a in one for b in other]
    return rolls


@lru_cache(maxsize=4096)
def _shocked(rules: Rules, line: Line) -> list[Combatant]:
    """The side after each face of the die for shock, or nothing if it has no whole mauler left to roll for."""
    if not any(unit.mauler for unit in line.units):
        return []
    return [forces.regroup(damage.shocked(rules, line, die)) for die in FACES]
