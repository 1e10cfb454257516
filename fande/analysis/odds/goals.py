"""How a battle can end for its hex, and the goals that an attacker may have."""

from collections.abc import Callable
from typing import NamedTuple

from fande.analysis.odds.matchup import Matchup
from fande.model.errors import Refused, nearest
from fande.model.sides import Side
from fande.model.stacks import Stack

GOALS = ("kill", "cripple", "hold")


class SampleOutcome(NamedTuple):
    """How a battle ended for the hex and what stands in it."""

    holder: Side | None  #: None if both sides are still there, or neither
    bases: Stack  #: the defender's that are left, with PDUs and FRDs
    ships: bool  #: some of the defender's ships survive, there or in retreat
    devastated: bool  #: by this battle
    rounds: int


def read_goal(pool: Matchup, goal: str | None) -> tuple[str, Callable[[SampleOutcome], bool]]:
    """Return a goal in words, and a function that says whether an outcome reaches it."""
    defending = pool.battle.sides[pool.defender]
    station = next((base.kind for base in defending.bases if "base" in base.traits), None)
    goal = goal or ("kill" if defending.planet or defending.bases else "hold")
    if goal not in GOALS:
        raise Refused(f"{goal[:40]!r} is not a goal", nearest(goal, GOALS) or f"name one of {', '.join(GOALS)}")
    if goal == "hold":
        return "takes the hex", lambda outcome: outcome.holder is pool.attacker
    if goal == "cripple":
        if station is None:
            raise Refused("there is no base to cripple", "make the goal 'kill' or 'hold'")
        return (
            f"cripples or destroys the {station.name}",
            lambda outcome: all(base.crippled for base in outcome.bases if base.kind is station),
        )
    if defending.planet:
        return (
            "devastates the planet" + (f" and destroys the {station.name}" if station else ""),
            lambda outcome: outcome.devastated and all(base.kind is not station for base in outcome.bases),
        )
    if defending.bases:
        kind = station or defending.bases[0].kind
        return f"destroys the {kind.name}", lambda outcome: all(base.kind is not kind for base in outcome.bases)
    return "destroys every ship", lambda outcome: not outcome.ships
