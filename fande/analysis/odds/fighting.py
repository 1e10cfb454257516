"""Fighting one battle many times at once.

The samples go through the battle together, as a count for each state that it can be in. Each roll splits
a count among its outcomes, and counts merge again wherever states are equal, so the work grows with the
number of different states and not of samples. Every step is one of the referee's pure functions, called
in the order of `game.battles`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fande.analysis.odds.luck import FACES, Luck
from fande.analysis.odds.matchup import Matchup
from fande.analysis.odds.rounds import Rounds
from fande.analysis.tactics import Situation, Tactics
from fande.model.sides import Side, pair
from fande.model.stacks import Stack
from fande.rules.combat import battle as combat
from fande.rules.combat import forces
from fande.rules.combat.battle import Battle, Combatant
from fande.rules.orders import Retreat

Gone = tuple[Stack, Stack]  #: each side's ships that have retreated
Population = defaultdict[tuple[Battle, Gone], int]


class Fight:
    """`pick` fixes both sides' intensity, and `rounds` stops the battle after so many."""

    def __init__(
        self,
        matchup: Matchup,
        tactics: Sequence[Tactics],
        luck: Luck,
        pick: int | None = None,
        rounds: int | None = None,
    ) -> None:
        self.matchup, self.rules, self.tactics, self.luck = matchup, matchup.rules, tactics, luck
        self.rounds = Rounds(matchup, tactics, luck, pick)
        self.endings: Population = defaultdict(int)
        self._fighting: Population = defaultdict(int)
        self._last = None if rounds is None else matchup.battle.rounds + rounds

    def run(self, samples: int) -> Population:
        """Fight every sample to its end, and return how many ended in each way."""
        self._go_on(self.matchup.battle, ((), ()), samples)
        while self._fighting:
            for (battle, gone), count in self._next_round().items():
                if battle.sides[0].present and battle.sides[1].present and battle.rounds != self._last:
                    self._offer_retreat(battle, gone, count, combat.retreat_order(battle))
                else:
                    self.endings[battle, gone] += count
        return self.endings

    def _next_round(self) -> Population:
        rules, fighting, self._fighting = self.rules, self._fighting, defaultdict(int)
        fought: Population = defaultdict(int)
        for (battle, gone), count in fighting.items():
            for sides, dealt, share in self.rounds.fight(battle, count):
                fought[combat.after_round(rules, battle, sides, dealt), gone] += share
        return fought

    def _go_on(self, battle: Battle, gone: Gone, count: int) -> None:
        """End the battle, or bring it to its next round."""
        contested = battle.sides[0].present and battle.sides[1].present
        if not contested or combat.stalemate(self.rules, battle) or battle.rounds == self._last:
            self.endings[battle, gone] += count
        elif battle.approaching:
            self._offer_approach(battle, gone, count)
        else:
            self._fighting[battle, gone] += count

    def _offer_approach(self, battle: Battle, gone: Gone, count: int) -> None:
        defender, able = battle.attacker.enemy, combat.may_accept_approach(battle)
        if able and self.tactics[defender].approach(Situation(self.rules, battle, defender)).accepted:
            self._fighting[battle, gone] += count
        else:
            # Whoever asks for odds means to attack, so the attacker never leaves before a shot is fired.
            turns = (battle.attacker,) if battle.rounds > self.matchup.battle.rounds else ()
            self._offer_retreat(combat.reach_base(battle, declined=able), gone, count, turns)

    def _offer_retreat(self, battle: Battle, gone: Gone, count: int, turns: tuple[Side, ...]) -> None:
        leaving = self._leaving(battle, turns)
        if len(leaving) == 1 and (pursuers := self._pursuers(battle, leaving[0].enemy)):
            for after, share in self._chase(battle, leaving[0], pursuers, count):
                self._depart(after, gone, share, leaving)
        else:
            self._depart(battle, gone, count, leaving)

    def _leaving(self, battle: Battle, turns: tuple[Side, ...]) -> list[Side]:
        rules = self.rules
        leaving: list[Side] = []
        for index, side in enumerate(turns):
            own = battle.sides[side]
            nothing_new = not leaving and side in turns[:index]
            if nothing_new or side in leaving or not (own.ships or own.visitors):
                continue
            must = combat.must_retreat(rules, battle, side, bool(leaving))
            if must or isinstance(self.tactics[side].retreat(Situation(rules, battle, side), bool(leaving)), Retreat):
                leaving.append(side)
        return leaving

    def _pursuers(self, battle: Battle, hunter: Side) -> Stack:
        own = battle.sides[hunter]
        if not combat.may_pursue(own, battle.sides[hunter.enemy]):
            return ()
        able = tuple([ship for ship in own.ships if not ship.cripples])
        ships = self.tactics[hunter].pursue(Situation(self.rules, battle, hunter), able).ships
        return ships and forces.pursuers(self.rules, own, ships)

    def _chase(self, battle: Battle, fleeing: Side, pursuers: Stack, count: int) -> Iterator[tuple[Battle, int]]:
        rules = self.rules
        for caught, share in self.luck(count, [combat.catches(rules, battle, fleeing.enemy, die) for die in FACES]):
            if caught:
                chase = combat.pursuit(rules, battle, fleeing, pursuers)
                for sides, _, part in self.rounds.fight(chase, share, fleeing):
                    yield combat.after_pursuit(battle, chase, sides), part
            else:
                yield battle, share

    def _depart(self, battle: Battle, gone: Gone, count: int, leaving: list[Side]) -> None:
        for side in leaving:
            own = battle.sides[side]
            gone = pair(side, gone[side] + own.ships, gone[side.enemy])
            battle = battle.but(side, Combatant((), own.bases, 0, *own[3:]))
        self._go_on(battle, gone, count)
