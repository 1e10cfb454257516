"""Fights one round for many samples, by calling the referee's pure functions in the order of `game.rounds`."""

import collections
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fande.analysis.odds.dice import FACES, Roller
from fande.analysis.odds.matchup import Matchup
from fande.model.ruleset import Rules
from fande.model.sides import FEDERATION, KLINGON, Pair, Side, pair
from fande.rules.combat import damage, forces, losses
from fande.rules.combat.battle import Battle, Combatant, Guns, Line, Sides
from fande.tactics.policy import Tactics
from fande.tactics.situations import Situation

Dealt = Pair[int]

MOST_REMEMBERED = 15_000  #: states of a side; whole fleets fighting to the death reach far more, and seldom twice


class Fought(NamedTuple):
    """One result of a round."""

    sides: Sides
    dealt: Dealt
    samples: int


class _Aftermath(NamedTuple):
    """What a volley did to one side."""

    regrouped: Combatant
    line: Line
    mauled: bool  #: the enemy used a mauler, which must roll for shock


class Watched(Situation):
    """A situation that notes how much of its battle a policy has read, to tell where else the answer holds."""

    def __init__(self, rules: Rules, battle: Battle, side: Side) -> None:
        super().__init__(rules, battle, side)
        self.read_own = self.read_more = False

    @property
    def was_read(self) -> bool:
        return self.read_own or self.read_more

    @property
    def battle(self) -> Battle:
        self.read_more = True
        return self._battle

    @property
    def own(self) -> Combatant:
        self.read_own = True
        return self._battle.sides[self.side]

    @property
    def enemy(self) -> Combatant:
        self.read_more = True
        return self._battle.sides[self.side.enemy]


class _Drawn(NamedTuple):
    """A side's force for a round, and what each volley has been found to do to it."""

    line: Line
    guns: Guns
    pursued: bool
    aftermaths: dict[int, _Aftermath]  #: by `_volley_key`


def _volley_key(dealt: int, mauler: int) -> int:
    return mauler << 32 | dealt


class Rounds:
    def __init__(self, matchup: Matchup, tactics: Sequence[Tactics], dice: Roller, pick: int | None) -> None:
        self.matchup, self.rules, self.tactics, self.dice, self.pick = matchup, matchup.rules, tactics, dice, pick
        self.first_damage = collections.Counter[Dealt]()  #: how often each pair of volleys opened the battle
        self._sides: dict[Combatant, Combatant] = {}
        #: For each side, the force that its policy picks from some ships whoever the enemy is.
        self._usual: Pair[dict[Combatant, _Drawn]] = ({}, {})
        self._drawn: Pair[dict[tuple[Line, Guns, bool], _Drawn]] = ({}, {})

    def fight(self, battle: Battle, count: int, pursued: Side | None = None) -> list[Fought]:
        """Return each result of the round."""
        rules, attacker, results = self.rules, battle.attacker, []
        one, other = self._draw_up(battle, FEDERATION, pursued), self._draw_up(battle, KLINGON, pursued)
        picks = damage.set_picks(rules, battle) or self._picks(battle, (one.guns, other.guns))
        volleys = _volleys(rules, one.guns, other.guns, attacker, picks, battle.fighting_retreat)
        for dealt, share in self.dice(count, volleys):
            if battle.rounds == self.matchup.battle.rounds:
                self.first_damage[dealt] += share
            left = self._aftermath(battle, FEDERATION, one, dealt[1], other.guns.mauler)
            right = self._aftermath(battle, KLINGON, other, dealt[0], one.guns.mauler)
            if left.mauled or right.mauled:
                results += [Fought(sides, dealt, part) for sides, part in self._shocks((left, right), attacker, share)]
            else:
                results.append(Fought((left.regrouped, right.regrouped), dealt, share))
        return results

    def _draw_up(self, battle: Battle, side: Side, pursued: Side | None) -> _Drawn:
        rules, own = self.rules, battle.sides[side]
        points = 0 if battle.rounds else self.matchup.in_hand[side]
        ordinary = pursued is None and not points
        if ordinary and (usual := self._usual[side].get(own)):
            return usual
        at, force = Watched(rules, battle, side), forces.given(own, pursued is side.enemy)
        if force is None:
            force = self.tactics[side].force(at, points, rules.figures.combat.drone_ships, pursued is side)
            if force.command_points:
                forces.check_command_points(rules, force, battle.rounds, points)
        line, guns = forces.assemble(rules, own, force, pursued is side)
        drawn = self._drawn[side].setdefault((line, guns, pursued is side), _Drawn(line, guns, pursued is side, {}))
        if ordinary and not at.read_more:
            self._usual[side][own] = drawn
        return drawn

    def _picks(self, battle: Battle, guns: Pair[Guns]) -> Pair[int]:
        if self.pick is not None:
            return self.pick, self.pick
        attacker, defender = battle.attacker, battle.attacker.enemy
        both = damage.picks_both(guns[defender])
        at = Situation(self.rules, battle, attacker)
        order = self.tactics[attacker].intensity(at, guns[attacker], guns[defender], both)
        if both:
            return order.pick, order.pick if order.second is None else order.second
        at = Situation(self.rules, battle, defender)
        return order.pick, self.tactics[defender].intensity(at, guns[defender], guns[attacker], False).pick

    def _aftermath(self, battle: Battle, side: Side, drawn: _Drawn, dealt: int, mauler: int) -> _Aftermath:
        """Resolve a volley. If neither policy reads the battle, the result is kept for other battles."""
        if known := drawn.aftermaths.get(_volley_key(dealt, mauler)):
            return known
        rules, order, line = self.rules, damage.NOTHING, drawn.line
        firing, suffering = Watched(rules, battle, side.enemy), Watched(rules, battle, side)
        if damage.may_direct(rules, line, dealt, mauler):
            order = self.tactics[side.enemy].direct(firing, line, dealt, mauler, drawn.pursued)
        line = damage.strike(rules, line, dealt, order, mauler, drawn.pursued)
        if losses.has_choice(line):
            line = losses.take_losses(rules, line, self.tactics[side].losses(suffering, line))
        if len(self._sides) > MOST_REMEMBERED:
            self._sides, self._usual, self._drawn = {}, ({}, {}), ({}, {})
        own = forces.regroup(line)
        # Equal sides are made one object, which compares at no cost when states are merged.
        aftermath = _Aftermath(self._sides.setdefault(own, own), line, order.mauler)
        if not (firing.was_read or suffering.was_read):
            drawn.aftermaths[_volley_key(dealt, mauler)] = aftermath
        return aftermath

    def _shocks(self, aftermaths: Pair[_Aftermath], attacker: Side, count: int) -> list[tuple[Sides, int]]:
        return [
            (pair(attacker, attacking, defending), part)
            for attacking, share in self._shock(aftermaths[attacker], aftermaths[attacker.enemy].mauled, count)
            for defending, part in self._shock(aftermaths[attacker.enemy], aftermaths[attacker].mauled, share)
        ]

    def _shock(self, aftermath: _Aftermath, used_mauler: bool, count: int) -> Iterable[tuple[Combatant, int]]:
        faces = used_mauler and _shocked(self.rules, aftermath.line)
        return self.dice(count, faces) if faces else ((aftermath.regrouped, count),)


@lru_cache(maxsize=2048)
def _volleys(
    rules: Rules, federation: Guns, klingon: Guns, attacker: Side, picks: Pair[int], fighting_retreat: bool
) -> list[Dealt]:
    """What each side deals on every roll of the dice for intensity, the attacker and the defender."""
    for pick in () if fighting_retreat else picks:
        damage.check_intensity(rules, pick)
    own, other_own = zip(*[damage.intensities(rules, fighting_retreat, picks, swing) for swing in FACES], strict=True)
    # Only whether the enemy has a scout matters, so one column serves against every enemy.
    one = _column(rules, federation, Guns(0, klingon.scout, 0, True), attacker is FEDERATION, own)
    other = _column(rules, klingon, Guns(0, federation.scout, 0, True), attacker is KLINGON, other_own)
    return list(zip(one, other, strict=True))


@lru_cache(maxsize=2048)
def _column(rules: Rules, own: Guns, enemy: Guns, attacking: bool, intensities: tuple[int, ...]) -> list[int]:
    column: list[int] = []
    for intensity in intensities:
        dealt = [damage.volley(rules, own, enemy, intensity, die) for die in FACES]
        column += [points for points in dealt for _ in FACES] if attacking else dealt * len(FACES)
    return column


@lru_cache(maxsize=4096)
def _shocked(rules: Rules, line: Line) -> list[Combatant]:
    """The side after each face of the die for shock, or nothing if it has no whole mauler left to roll for."""
    if not damage.rolls_for_shock(line):
        return []
    return [forces.regroup(damage.shocked(rules, line, die)) for die in FACES]
