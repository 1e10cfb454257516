"""The conditions of standing orders, such as `when crippled >= 4`: how one is read, and whether it holds."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from fande.model.errors import Malformed, nearest
from fande.model.stacks import combat_factors_of, cripples_in, ships_in
from fande.rules import victory
from fande.rules.combat.battle import Combatant
from fande.tactics.situations import Situation


def factors(side: Combatant) -> int:
    """The combat factors of all that a side has in the hex, including bases and fighters."""
    total: int = combat_factors_of(side.ships + side.bases)
    return total + side.visitors


def odds(at: Situation) -> float:
    return factors(at.own) / max(1, factors(at.enemy))


_OF_A_BATTLE: dict[str, Callable[[Situation], float]] = {
    "turn": lambda at: at.position.turn if at.position else 1,
    "odds": odds,
    "margin": lambda at: victory.margin(at.position, at.side) if at.position else at.margin,
    "attacking": lambda at: at.side is at.battle.attacker,
    "defending": lambda at: at.side is not at.battle.attacker,
    "approach": lambda at: at.battle.approaching,
    "fighting retreat": lambda at: at.battle.fighting_retreat,
}
_OF_A_SIDE: dict[str, Callable[[Combatant], float]] = {
    "ships": lambda side: ships_in(side.ships),
    "crippled": lambda side: cripples_in(side.ships),
    "factors": factors,
    "base": lambda side: side.planet or any("dock" not in base.traits for base in side.bases),
    "base crippled": lambda side: any(base.crippled for base in side.bases),
}
#: What a condition may compare with a number, or name by itself to mean "more than none".
MEASURES = ("round", *_OF_A_BATTLE, *_OF_A_SIDE, *(f"enemy {measure}" for measure in _OF_A_SIDE))

Comparison = Callable[[float, float], bool]
_COMPARISONS: dict[str, Comparison] = {
    ">": operator.gt,
    "<": operator.lt,
    **dict.fromkeys((">=", "=>", "≥"), operator.ge),
    **dict.fromkeys(("<=", "=<", "≤"), operator.le),
    **dict.fromkeys(("=", "==", "is"), operator.eq),
    **dict.fromkeys(("!=", "<>", "≠"), operator.ne),
}
_CONDITION = re.compile(r"(not |no )?([a-z ]+?)(?: ?([<>=!]{2}|[<>=≥≤≠]|\bis\b) ?([-+]?[0-9]{1,4}(?:\.[0-9]{1,3})?))?")


class Condition(NamedTuple):
    measure: str  #: one of MEASURES
    compare: Comparison
    number: float

    def holds(self, at: Situation, after_round: bool) -> bool:
        """`after_round` makes 'round' mean the round just fought, and not the one that is beginning."""
        if self.measure == "round":
            value: float = at.battle.rounds if after_round else at.battle.rounds + 1
        elif self.measure in _OF_A_BATTLE:
            value = _OF_A_BATTLE[self.measure](at)
        elif self.measure in _OF_A_SIDE:
            value = _OF_A_SIDE[self.measure](at.own)
        else:
            value = _OF_A_SIDE[self.measure.removeprefix("enemy ")](at.enemy)
        return self.compare(value, self.number)


def read_condition(text: str) -> Condition:
    text = text.casefold().strip().replace("cripples", "crippled").replace(" is crippled", " crippled")
    if re.search(r"\bor\b", text):
        raise Malformed("conditions are joined by 'and' only", "for 'or', write the order twice, once with each")
    match = _CONDITION.fullmatch(text)
    if not match or (match[3] and (match[1] or match[3] not in _COMPARISONS)):
        raise Malformed(f"cannot read the condition {text[:60]!r}", "write it like 'crippled >= 4' or 'no enemy base'")
    negated, measure, comparison, number = match.groups()
    if measure not in MEASURES:
        fix = nearest(measure, MEASURES) or f"use one of {', '.join(MEASURES)}"
        raise Malformed(f"{measure[:40]!r} is not something that a condition can test", fix)
    if not comparison:
        return Condition(measure, operator.le if negated else operator.gt, 0)
    return Condition(measure, _COMPARISONS[comparison], float(number))
