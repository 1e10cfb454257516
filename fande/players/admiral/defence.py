"""Searches for the admiral's reactions and reserve moves, by playing each choice to the end of the enemy's movement."""

from collections.abc import Iterator
from contextlib import suppress

from fande.game.game import View, Walk
from fande.game.moving import Reaction, ReserveMovement
from fande.model import status
from fande.model.errors import Illegal
from fande.model.hexes import distance
from fande.model.stacks import Stack, stack
from fande.players.admiral import playouts
from fande.players.captain.targets import targets
from fande.rules import orders as o
from fande.rules.movement import pinning
from fande.rules.movement.paths import plot
from fande.tactics.estimates import available

GOALS = 2  #: how many are guessed for a moving stack
FURTHEST_GOAL = 3  #: in hexes


def react(view: View, decision: Reaction, usual: o.Order, simulations: int) -> o.Order:
    """Return the reaction that does best against the stack's likely destinations. The captain's wins a tie."""
    orders = list(dict.fromkeys([usual, *reactions(decision)]))[: simulations // GOALS]
    if len(orders) < 2:
        return usual
    evaluator = playouts.MovementEvaluator(view.position, view.side)
    walks = likely_walks(decision)
    return max(orders, key=lambda order: sum([evaluator(playouts.after(view, order, walk=walk)) for walk in walks]))


def likely_walks(decision: Reaction) -> list[Walk]:
    """Guess the stack's destination, which is the enemy's secret, to be one of the nearest targets ahead of it."""
    came_from, hex, position, enemy = decision.step.came_from, decision.step.hex, decision.position, decision.side.enemy
    stakes = targets(position, decision.side)
    ahead = [target for target in stakes if distance(hex, target) < distance(came_from, target)]
    ahead.sort(key=lambda target: (distance(hex, target), -stakes[target]))
    paths: list[o.Path] = []
    for target in ahead[:GOALS]:
        with suppress(Illegal):
            paths.append((hex,) if target == hex else plot(position, enemy, (hex, target), FURTHEST_GOAL, "203"))
    return [Walk(enemy, path, decision.stack) for path in paths or [(hex,)]]


def reactions(decision: Reaction) -> Iterator[o.Order]:
    """Yield the reactions to try: none, meeting the stack from all sides or one, just pinning it, or shadowing it."""
    hex, meeting, shadowing = decision.step.hex, list[o.Order](), list[o.Order]()
    pins: list[o.Order] = []
    for choice in decision.choices:
        if isinstance(choice, o.Scramble):
            meeting.append(choice)
        elif ships := available(choice.ships or ()):
            (meeting if choice.path[1] == hex else shadowing).append(o.React(choice.path, ships))
            if choice.path[1] == hex:
                pins.append(o.React(choice.path, _enough_to_pin(decision, ships)))
    yield o.DONE
    yield o.all_of(meeting)
    for order in (*pins, *meeting, *shadowing):
        yield o.all_of([order])


def _enough_to_pin(decision: Reaction, ships: Stack) -> Stack:
    """Pick enough ships to match the enemy's, the best rated first. Reserves go last, as reacting ends that status."""
    ranked = sorted(ships, key=lambda ship: (ship.status & status.RESERVE, -ship.command))
    return stack(pinning.to_match(decision.position, decision.side, decision.step.hex, ranked) or ranked[:1])


def send_reserves(view: View, decision: ReserveMovement, usual: o.Order) -> o.Order:
    """Give each reserve its best battle, given where the others are going. A second pass revises each choice."""
    ready = decision.ready()
    sent: dict[int, list[o.Order]] = {}
    evaluator = playouts.MovementEvaluator(view.position, view.side)
    worth: dict[o.Order, int] = {}

    def try_out(order: o.Order) -> int:
        if order not in worth:
            worth[order] = evaluator(playouts.after(view, order))
        return worth[order]

    def whole(sent: dict[int, list[o.Order]]) -> o.Order:
        return o.all_of([order for index in sorted(sent) for order in sent[index]])

    for index, (hex, ships) in [*enumerate(ready)] * 2:
        # A reserve that is under attack itself may also send only the better half of what is free.
        parts = [ships, ships[: (len(ships) + 1) // 2]] if hex in view.position.ships[view.side.enemy] else [ships]
        orders = [decision.sending((hex, end), part) for part in parts for end in decision.destinations(hex, part)]
        ways: list[list[o.Order]] = [[order] for order in orders]
        sent = max(({**sent, index: way} for way in [[], *ways]), key=lambda sent: try_out(whole(sent)))
    return max(whole(sent), usual, key=try_out)
