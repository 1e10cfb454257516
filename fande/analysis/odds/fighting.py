"""Fights one battle many times at once.

The samples go through the battle together, as a count for each state that the battle can be in. Each roll splits a
count among its outcomes, and counts merge again where states are equal, so the work grows with the number of different
states rather than of samples. The stages come from `rules.combat.course`, as the referee's do.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fande.analysis.odds.dice import FACES, Roller
from fande.analysis.odds.matchup import Matchup
from fande.analysis.odds.rounds import Rounds, Watched
from fande.model.sides import Pair, Side, pair
from fande.model.stacks import Stack
from fande.rules.combat import battle as combat
from fande.rules.combat import course, forces
from fande.rules.combat.battle import Battle
from fande.rules.combat.course import Stage
from fande.rules.orders import Retreat, Stay
from fande.tactics.policy import Tactics
from fande.tactics.situations import Situation

Gone = Pair[Stack]  #: each side's units that have retreated
Counts = defaultdict[tuple[Battle, Gone], int]


class SampledBattle:
    """Many samples of one battle. `pick` fixes both sides' intensity, and `rounds` limits the number of rounds."""

    def __init__(
        self,
        matchup: Matchup,
        tactics: Sequence[Tactics],
        dice: Roller,
        pick: int | None = None,
        rounds: int | None = None,
    ) -> None:
        self.matchup, self.rules, self.tactics, self.dice = matchup, matchup.rules, tactics, dice
        self.rounds = Rounds(matchup, tactics, dice, pick)
        self.endings: Counts = defaultdict(int)
        self._fighting: list[tuple[Battle, Gone, int]] = []
        self._always: Pair[dict[bool, Retreat | Stay]] = ({}, {})  #: answers that do not depend on the battle
        self._last = None if rounds is None else matchup.battle.rounds + rounds

    def run(self, samples: int) -> Counts:
        """Fight every sample to its end, and return how many ended in each way."""
        self._resume(self.matchup.battle, ((), ()), samples)
        while self._fighting:
            for (battle, gone), count in self._next_round().items():
                self._go_to(course.after_round(battle), battle, gone, count)
        return self.endings

    def _next_round(self) -> Counts:
        rules, fighting, self._fighting = self.rules, self._fighting, []
        fought: Counts = defaultdict(int)
        for battle, gone, count in fighting:
            for result in self.rounds.fight(battle, count):
                fought[course.fought(rules, battle, result.sides, result.dealt), gone] += result.samples
        return fought

    def _resume(self, battle: Battle, gone: Gone, count: int) -> None:
        self._go_to(course.after_retreats(self.rules, battle), battle, gone, count)

    def _go_to(self, stage: Stage, battle: Battle, gone: Gone, count: int) -> None:
        if stage is course.PASS:
            self._depart(battle, gone, count, {battle.attacker: Retreat()})
        elif stage is course.END or battle.rounds == self._last:
            self.endings[battle, gone] += count
        elif stage is course.ROUND:
            self._fighting.append((battle, gone, count))
        elif stage is course.RETREAT:
            self._offer_retreat(battle, gone, count, course.retreat_order(battle, stage))
        elif stage is course.APPROACH:
            defender = battle.attacker.enemy
            order = self.tactics[defender].approach(Situation(self.rules, battle, defender))
            self._go_to(course.after_approach(battle, order.accepted), battle, gone, count)
        else:
            # Whoever asks for odds means to attack, so the attacker never leaves before a shot is fired.
            turns = course.retreat_order(battle, stage) if battle.rounds > self.matchup.battle.rounds else ()
            self._offer_retreat(course.advanced(battle), gone, count, turns)

    def _offer_retreat(self, battle: Battle, gone: Gone, count: int, turns: tuple[Side, ...]) -> None:
        leaving = self._leaving(battle, turns)
        pursuer = course.pursuer(battle, leaving)
        if pursuer is not None and (pursuers := self._pursuers(battle, pursuer)):
            for after, share in self._chase(battle, pursuer.enemy, pursuers, count):
                self._depart(after, gone, share, leaving)
        else:
            self._depart(battle, gone, count, leaving)

    def _leaving(self, battle: Battle, turns: tuple[Side, ...]) -> dict[Side, Retreat]:
        rules, asked = self.rules, list[Side]()
        leaving: dict[Side, Retreat] = {}
        while turns:
            side, turns = turns[0], turns[1:]
            nothing_new = not leaving and side in asked
            if nothing_new or not course.may_retreat(battle, side, leaving):
                continue
            asked.append(side)
            must = course.must_retreat(rules, battle, side, bool(leaving))
            order = Retreat() if must else self._retreat(battle, side, bool(leaving))
            if isinstance(order, Retreat):
                leaving[side] = order
            turns = course.still_to_ask(battle, side, side in leaving, turns)
        return leaving

    def _retreat(self, battle: Battle, side: Side, enemy_leaving: bool) -> Retreat | Stay:
        if always := self._always[side].get(enemy_leaving):
            return always
        at = Watched(self.rules, battle, side)
        order = self.tactics[side].retreat(at, enemy_leaving)
        if not at.was_read:
            self._always[side][enemy_leaving] = order
        return order

    def _pursuers(self, battle: Battle, pursuer: Side) -> Stack:
        own = battle.sides[pursuer]
        ships = self.tactics[pursuer].pursue(Situation(self.rules, battle, pursuer), course.able_to_pursue(own)).ships
        return ships and forces.pursuers(self.rules, own, ships)

    def _chase(self, battle: Battle, fleeing: Side, pursuers: Stack, count: int) -> Iterator[tuple[Battle, int]]:
        rules = self.rules
        faces = [combat.catches(rules, battle, fleeing.enemy, die) for die in FACES]
        for caught, share in self.dice(count, faces):
            if caught:
                ready = self._shed(battle, fleeing)
                chase = combat.pursuit(rules, ready, fleeing, pursuers)
                for result in self.rounds.fight(chase, share, fleeing):
                    yield combat.after_pursuit(ready, chase, result.sides), result.samples
            else:
                yield battle, share

    def _shed(self, battle: Battle, side: Side) -> Battle:
        own = battle.sides[side]
        if groups := combat.may_shed(own):
            order = self.tactics[side].shed(Situation(self.rules, battle, side), groups)
            return battle.but(side, combat.shed(own, order.groups))
        return battle

    def _depart(self, battle: Battle, gone: Gone, count: int, leaving: dict[Side, Retreat]) -> None:
        for side, order in leaving.items():
            going, staying = combat.depart(battle.sides[side], order.tow)
            gone, battle = pair(side, gone[side] + going, gone[side.enemy]), battle.but(side, staying)
        self._resume(battle, gone, count)
