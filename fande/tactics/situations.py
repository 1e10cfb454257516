"""What `Tactics` are shown of a battle, and how that is made from a decision of the referee."""

from attrs import define

from fande.game import battlefield, rounds
from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.rules.combat.battle import Battle, Combatant
from fande.tactics import estimates

AMPLE_MARGIN = 60


@define(unsafe_hash=True)
class Situation:
    """What `Tactics` are shown of a battle. Off the map, as in the odds calculator, it has no hex or position.

    >>> matchup = fande.odds("BATS, CA", "3xD7", samples=1).matchup
    >>> fande.Situation(matchup.rules, matchup.battle, fande.KLINGON).enemy.ships
    (CA,)
    """

    rules: Rules
    _battle: Battle
    side: Side
    hex: Hex | None = None
    position: Position | None = None

    @property
    def battle(self) -> Battle:
        return self._battle

    @property
    def own(self) -> Combatant:
        return self._battle.sides[self.side]

    @property
    def enemy(self) -> Combatant:
        return self._battle.sides[self.side.enemy]

    @property
    def margin(self) -> int:
        """Roughly how far the 300 count is above the threshold, when that could matter."""
        position = self.position
        return AMPLE_MARGIN if position is None or position.turn == 1 else estimates.margin(position, self.side)


def situation(decision: battlefield.InField | rounds.ForceChoice | rounds.InRound) -> Situation:
    at = decision.field if isinstance(decision, battlefield.InField) else decision.round
    return Situation(decision.position.rules, at.battle, decision.side, at.hex, decision.position)
