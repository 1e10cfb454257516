"""The admiral's proposal for a decision, with a reason and the score that it expects.

The reason is read off playouts from the proposal, on dice that the search did not see.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from math import sqrt
from statistics import fmean, stdev

from attrs import frozen

from fande.game.decision import Decision, Roll
from fande.game.game import View
from fande.game.moving import Movement, Reaction
from fande.model.errors import Refused
from fande.model.hexes import Hex, label
from fande.model.sides import Side
from fande.model.words import listed
from fande.players.admiral import playouts
from fande.players.admiral.bot import Admiral
from fande.players.admiral.defence import likely_walks
from fande.players.admiral.evaluation import POINT, Evaluator, fleet_factors
from fande.players.admiral.fighting import InBattle, alternatives, end_of_battle, hex_of
from fande.players.captain.targets import targets
from fande.rules import orders as o
from fande.rules.movement import reserves

EFFORT_PER_GAME = 3  #: a hint is scored by one whole game for so much effort
MOST_NAMED = 4  #: hexes in a sentence
LONGEST_QUOTE = 50


@frozen
class Hint:
    order: o.Order
    why: str  #: one sentence
    expected_score: float  #: the side's mean tournament score, with the captain playing the rest for both sides
    error: float = 0  #: half the width of that mean's 95% interval
    playouts: int = 0

    @property
    def orders(self) -> tuple[o.Order, ...]:
        return tuple(o.parts(self.order))

    @property
    def lines(self) -> list[str]:
        """The answer as it would be typed, an order a line."""
        return list(map(str, self.orders))


class _Trial:
    """An answer played out, once for each seed, to the end of its battle or of this turn's combat."""

    def __init__(self, view: View, decision: Decision, order: o.Order, seeds: Sequence[int]) -> None:
        self.view, self.order = view, order
        walks = likely_walks(decision) if isinstance(decision, Reaction) else [None]
        until = end_of_battle(decision) if isinstance(decision, InBattle) else playouts.combat_over
        games = [playouts.after(view, order, seed, walk) for seed, walk in zip(seeds, cycle(walks))]
        self.fights = view.position.phase in ("movement", "reserve movement", "combat")
        self.games = [playouts.play(game, until) for game in games] if self.fights else games

    def scores(self) -> list[int]:
        return [playouts.final_score(playouts.play(game.copy()), self.view.side) for game in self.games]

    def worths(self) -> list[float]:
        """Evaluate each playout in points. Whole games are not used, since their luck would hide a small gain."""
        side = self.view.side
        if self.fights:
            evaluate = Evaluator(self.view.position, side)
            return [evaluate(game.position) / POINT for game in self.games]
        if self.view.position.phase == "opening":
            return list(self.scores())
        return [playouts.prospects(game.copy(), side) / POINT for game in self.games]

    def chance_to_fall(self, owner: Side, hex: Hex) -> float:
        return fmean(hex not in targets(game.position, owner) for game in self.games)

    def losses(self, side: Side) -> float:
        before = fleet_factors(self.view.position, side)[0]
        return fmean(before - fleet_factors(game.position, side)[0] for game in self.games)


def hint(view: View, decision: Decision, seed: int = 0, effort: int | None = None) -> Hint:
    """Return the admiral's answer, with a reason and an expected score. For movement it is the whole turn's plan.

    Raises `Refused` if the decision is a die roll or the effort is under 1.

    >>> game = fande.new_game(1, first="klingon")
    >>> hint(game.view("klingon"), game.decision(), effort=1).lines[-1]
    'done'
    """
    if isinstance(decision, Roll):
        raise Refused("a die is to be rolled, so there is nothing to choose", "roll it, then ask again")
    admiral = Admiral(seed, effort)
    order = o.all_of(admiral.plan(view, decision)) if isinstance(decision, Movement) else admiral.decide(view, decision)
    seeds = playouts.dice(playouts.rng_for(view, f"{seed} hint"), max(2, admiral.effort // EFFORT_PER_GAME))
    trial = _Trial(view, decision, order, seeds)
    rival = next((rival for rival in _rivals(decision) if rival != order and decision.allows(rival)), None)
    verdict = _compared(trial, _Trial(view, decision, rival, seeds)) if rival else "no alternative is worth weighing"
    why = "; ".join([*_purposes(view, decision, trial), verdict])
    mean, error = _estimate(trial.scores())
    return Hint(order, f"{why[0].upper()}{why[1:]}.", round(mean, 1) + 0, round(error, 1), len(seeds))


def _rivals(decision: Decision) -> Iterator[o.Order]:
    """Yield the other answers that a player might give, the most obvious first."""
    if isinstance(decision, InBattle):
        yield from alternatives(decision)
    else:
        yield decision.default()
        yield from decision.candidates()


def _estimate(values: Sequence[float]) -> tuple[float, float]:
    """The mean and half the width of its 95% interval, by a close fit to Student's t."""
    return fmean(values), (1.96 + 2.4 / (len(values) - 1.77)) * stdev(values) / sqrt(len(values))


def _compared(trial: _Trial, rival: _Trial) -> str:
    gain, error = _estimate([ours - theirs for ours, theirs in zip(trial.worths(), rival.worths(), strict=True)])
    text = str(rival.order)
    other = f"'{text}'" if len(text) <= LONGEST_QUOTE and "\n" not in text else "the plainest alternative"
    other = "doing nothing" if rival.order == o.DONE else other
    if abs(gain) <= error or abs(gain) < 0.05:
        return f"playouts show no clear difference from {other}"
    if gain < 0:
        return f"in fresh playouts, though, {other} is worth {-gain:.1f} more, so weigh both"
    return f"it is worth {gain:.1f} more in tournament score than {other}"


def _purposes(view: View, decision: Decision, trial: _Trial) -> Iterator[str]:
    """Say in words what the answer is meant to do, and to which targets."""
    position, orders = view.position, playouts.orders_in(trial.order)
    defender = position.mover.enemy
    stakes = targets(position, defender)
    hexes = [order.path[-1] for order in orders if isinstance(order, o.Move | o.React | o.Scramble | o.SendReserve)]
    hexes += [hex_of(decision)] if isinstance(decision, InBattle) else []
    falls = {hex: trial.chance_to_fall(defender, hex) for hex in hexes if hex in stakes}
    if isinstance(decision, Movement):
        yield from _attack(view, hexes, {hex: chance for hex, chance in falls.items() if chance}, stakes)
    elif falls:
        verb, odds = ("holds", {h: 1 - c for h, c in falls.items()}) if view.side is defender else ("falls", falls)
        yield f"{listed([f'{label(hex)} {verb} in {chance:.0%}' for hex, chance in odds.items()])} of playouts"
    elif hexes and isinstance(decision, Reaction):
        yield f"it moves to {label(hexes[0])} to head the stack off"
    elif orders and (purpose := _PURPOSES.get(decision.name)):
        yield purpose
    if isinstance(decision, InBattle):
        own, enemy = trial.losses(view.side), trial.losses(view.side.enemy)
        if round(own) or round(enemy):
            yield f"your ships lose about {own:.0f} more attack factors in this battle, and the enemy's {enemy:.0f}"


def _attack(view: View, hexes: list[Hex], falls: dict[Hex, float], stakes: dict[Hex, int]) -> Iterator[str]:
    gains = {hex: chance * stakes[hex] for hex, chance in falls.items()}
    best = sorted(gains, key=gains.__getitem__, reverse=True)
    names = [f"{label(hex)} ({falls[hex]:.0%})" for hex in best[:MOST_NAMED]]
    if len(best) > MOST_NAMED:
        names.append(f"{len(best) - MOST_NAMED} more")
    if names:
        yield f"it should take {listed(names)}, about {sum(gains.values()):.0f} points"
    held = sorted({hex for hex, _ in reserves.reserves(view.position, view.side.enemy) if hex in hexes})
    if held:
        yield f"it engages the reserve{'s' if len(held) > 1 else ''} in {listed(list(map(label, held)))}"


_PURPOSES = {
    "setup": "of the set-ups tried, it does best in the first attack of the game",
    "repair": "it mends the strongest cripples that the yards and the treasury allow",
    "production": "of the ways to spend that were tried, it gives the best fleet for this attack and the 300 count",
    "retrograde": "it gets cripples to repair, and whole ships to where they best meet the next attack",
    "strategic_movement": "it brings ships to where they best meet the next attack",
    "name_reserves": "these reserves do most against the attack that is expected",
}
