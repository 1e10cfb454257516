"""Finds how each side should fight a battle, by letting each in turn change its stance against the other's."""

from collections.abc import Callable

from fande.analysis.odds.matchup import Matchup
from fande.analysis.odds.stances import Stance, StanceTactics
from fande.model.sides import Side
from fande.model.words import listed
from fande.standing_orders.policies import GOOD_PLAY, Policy

Policies = tuple[Policy, Policy]

WORTH_A_CHANGE = 0.02  #: in the chance of the attacker's goal
WORTH_PRESSING = 0.04  #: for less than this, a side would rather keep its ships
MOST_TURNS = 3  #: of the two sides together; the defender has the first and the last


class _Search:
    def __init__(
        self, matchup: Matchup, given: Policies, success: Callable[[Policies], float], fixed_pick: bool
    ) -> None:
        self.matchup, self.given, self.success, self.fixed_pick = matchup, given, success, fixed_pick
        defending = matchup.battle.sides[matchup.defender]
        self.defended = defending.planet or bool(defending.bases)
        self.stances = {side: Stance(hard=side is matchup.attacker) for side in (matchup.defender, matchup.attacker)}
        self.choosing = [side for side in self.stances if given[side] is GOOD_PLAY]
        self._tried: dict[tuple[Stance, ...], float] = {}

    def policies(self, stances: dict[Side, Stance]) -> Policies:
        one, other = (self._policy(side, stances[side]) for side in sorted(stances))
        return one, other

    def _policy(self, side: Side, stance: Stance) -> Policy:
        if side not in self.choosing:
            return self.given[side]
        return Policy(GOOD_PLAY.name, StanceTactics(stance, self.defended), does=self._in_words(side, stance))

    def worth(self, side: Side, stance: Stance) -> float:
        """A side's chance of having its way in a stance, against the other's present one."""
        stances = self.stances | {side: stance}
        key = tuple(stances.values())
        if key not in self._tried:
            self._tried[key] = self.success(self.policies(stances))
        return self._tried[key] if side is self.matchup.attacker else 1 - self._tried[key]

    def choices(self, side: Side) -> list[str]:
        """The parts of a side's stance that can make a difference in this battle."""
        battle = self.matchup.battle
        own, enemy = battle.sides[side], battle.sides[side.enemy]
        afloat, attacking = bool(own.ships or own.visitors), side is battle.attacker
        matters = {
            "accepts": not attacking and battle.approaching,
            "hard": afloat and not self.fixed_pick,
            "aims": (attacking and self.defended) or any(ship.mauler for ship in enemy.ships),
        }
        return [part for part, does in matters.items() if does]

    def improve(self, side: Side) -> bool:
        before = self.stances[side]
        for part in self.choices(side):
            stance = self.stances[side]
            other = stance._replace(**{part: not getattr(stance, part)})
            wanted = self.worth(side, stance) + WORTH_A_CHANGE
            if wanted < 1 and self.worth(side, other) > wanted:
                self.stances[side] = other
        return self.stances[side] != before

    def relaxed(self, side: Side) -> Stance:
        """A side presses on only if that gains something against an enemy who does."""
        stance = self.stances[side]
        easier = stance._replace(presses=False)
        if side not in self.choosing or not self.matchup.battle.sides[side].ships:
            return easier
        return stance if self.worth(side, stance) - WORTH_PRESSING > max(0, self.worth(side, easier)) else easier

    def _in_words(self, side: Side, stance: Stance) -> str:
        matchup, choices, combat = self.matchup, self.choices(side), self.matchup.rules.figures.combat
        defending, attacking = matchup.battle.sides[matchup.defender], side is matchup.attacker
        target = "the planet" if defending.planet else f"the {defending.bases[0].kind.name}" if self.defended else ""
        aim = target if attacking and target else "maulers"
        pressing = f"stays while {target} stands" if target else "stays while it has a hope of the hex"
        parts = {
            f"{'accepts' if stance.accepts else 'declines'} the approach": "accepts" in choices,
            f"picks intensity {combat.highest_intensity if stance.hard else combat.lowest_intensity}": "hard"
            in choices,
            f"directs at {aim}" if stance.aims and "aims" in choices else "lets its damage fall": True,
            pressing if stance.presses else "retreats if it is outmatched": bool(matchup.battle.sides[side].ships),
        }
        return listed([words for words, said in parts.items() if said])


def well_played(
    matchup: Matchup, given: Policies, success: Callable[[Policies], float], fixed_pick: bool, relax: bool = True
) -> Policies:
    """Give a stance to each side whose policy is `GOOD_PLAY`. `success` is the attacker's chance under two policies."""
    search = _Search(matchup, given, success, fixed_pick)
    for turn, side in enumerate((search.choosing * MOST_TURNS)[:MOST_TURNS]):
        if not search.improve(side) and turn:
            break
    return search.policies({side: search.relaxed(side) for side in search.stances} if relax else search.stances)
