"""Where ships stand between turns: the set-up, retrograde and strategic movement, and the reserves.

Each search climbs from the captain's orders, one change at a time, judging by the attacks that would follow.
"""

from collections.abc import Callable
from random import Random

from attrs import evolve

from fande.game.game import View
from fande.game.moving import Naming, Retrogrades, StrategicMovement
from fande.game.opening import SetUp
from fande.game.phase import Phase
from fande.model.board import Area
from fande.model.stacks import Stack, stack, without
from fande.players.admiral import forecast, playouts
from fande.players.admiral.appraisal import POINT
from fande.players.admiral.playouts import Orders, orders_in
from fande.players.captain.bot import all_of
from fande.rules import orders as o

WORTH_A_CHANGE = POINT // 20


def _climb(view: View, start: Orders, vary: Callable[[Orders], Orders], simulations: int) -> Orders:
    def worth(orders: Orders) -> int:
        answer = o.Batch(orders) if view.position.phase == "setup" else all_of(orders)  # a set-up has more to come
        return playouts.prospects(playouts.after(view, answer), view.side)

    best, most, tried = start, worth(start), {start}
    for _ in range(simulations):
        orders = vary(best)
        if orders not in tried:
            tried.add(orders)
            if (value := worth(orders)) > most + WORTH_A_CHANGE:
                best, most = orders, value
    return best


def _front(decision: Phase) -> Area:
    """The hexes from which ships can react into a target of ours."""
    board = decision.rules.board
    return board.flood(board.area(forecast.stakes(decision.position, decision.side)), 1, board.everywhere)


def _divided(chance: Random, ships: Stack) -> tuple[Stack, Stack]:
    """All of some ships, or every second or third of them, and the rest."""
    going = tuple([ship for ship in ships if ship.ships and not ship.cripples])[:: chance.choice((1, 1, 2, 3))]
    return going, without(ships, going)


def set_up(view: View, decision: SetUp, usual: o.Order, chance: Random, simulations: int) -> o.Order:
    board, front = decision.rules.board, _front(decision)

    def vary(places: Orders) -> Orders:
        index = chance.randrange(len(places))
        place = places[index]
        zone = board.area(decision.zone(place.fleet))
        going, staying = _divided(chance, place.ships)
        if not going:
            return places
        moved = [evolve(place, hex=chance.choice(board.hexes(zone & front or zone)), ships=going)]
        return (*places[:index], *moved, *[evolve(place, ships=staying)] * bool(staying), *places[index + 1 :])

    start = tuple(order for order in orders_in(usual) if isinstance(order, o.Place))
    best = _climb(view, start, vary, simulations)
    game = playouts.after(view, o.Batch(best))
    return all_of(best + orders_in(playouts.usual(game)))


def travel(
    view: View, decision: Retrogrades | StrategicMovement, usual: o.Order, chance: Random, simulations: int
) -> o.Order:
    board, front = decision.rules.board, _front(decision)
    sources = decision.sources()
    ends = {hex: decision.reach(hex, ships[:1]) for hex, ships in sources.items()}
    if not any(ends.values()):
        return usual

    def vary(orders: Orders) -> Orders:
        idle = dict(sources)
        for order in orders:
            idle[order.path[0]] = without(idle[order.path[0]], order.ships)
        groups = [(order.path[0], order.ships, index) for index, order in enumerate(orders)]
        groups += [(hex, ships, len(orders)) for hex, ships in idle.items() if ships]
        start, ships, index = chance.choice(groups)
        going, staying = _divided(chance, ships)
        end = chance.choice([start, *board.hexes(ends[start] & front or ends[start])])
        if not going:
            return orders
        changed = [decision.order((start, end), stack(going))] if end != start else []
        if staying and index < len(orders):
            changed.append(evolve(orders[index], ships=staying))
        return (*orders[:index], *changed, *orders[index + 1 :])

    return all_of(_climb(view, orders_in(usual), vary, simulations))


def name_reserves(view: View, decision: Naming, usual: o.Order, chance: Random, simulations: int) -> o.Order:
    able = [order for order in decision.options() if order != o.DONE]

    def vary(orders: Orders) -> Orders:
        index, new = chance.randrange(len(orders)), chance.choice(able)
        return orders if any(new.hex == order.hex for order in orders) else (*orders[:index], new, *orders[index + 1 :])

    if not orders_in(usual) or not able:
        return usual
    return all_of(_climb(view, orders_in(usual), vary, simulations))
