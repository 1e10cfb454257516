"""Searches for where ships should stand between turns: set-up, retrograde, strategic movement and reserves.

Each search improves the captain's orders one change at a time, judging by the attack that would follow.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from fande.game.decision import AnOrder
from fande.game.game import View
from fande.game.moving import Naming
from fande.game.opening import SetUp
from fande.game.phase import Phase, Travel
from fande.model.board import Area
from fande.model.errors import Refused
from fande.model.stacks import Stack, stack, without
from fande.players.admiral import playouts
from fande.players.admiral.evaluation import POINT
from fande.players.admiral.playouts import orders_in
from fande.players.captain.targets import targets
from fande.rules import orders as o
from fande.tactics.estimates import strength

Vary = Callable[[list[AnOrder]], list[AnOrder]]
Trip = o.Move | o.SendReserve | o.Retrograde | o.Strategic

WORTH_A_CHANGE = POINT // 20
STRONGEST_TRIED = 5  #: stacks, as reserves


def _climb(view: View, start: list[AnOrder], vary: Vary[AnOrder], simulations: int) -> list[AnOrder]:
    def worth(orders: list[AnOrder]) -> int:
        answer = o.Batch(tuple(orders)) if view.position.phase == "setup" else o.all_of(orders)  # reserves are to come
        return playouts.prospects(playouts.after(view, answer), view.side)

    if not simulations:
        return start
    best, most, tried = start, worth(start), [start]
    for _ in range(simulations):
        orders = vary(best)
        if orders not in tried:
            tried.append(orders)
            if (value := worth(orders)) > most + WORTH_A_CHANGE:
                best, most = orders, value
    return best


def _front(decision: Phase) -> Area:
    """The hexes from which ships can react into a target of ours."""
    board = decision.rules.board
    return board.flood(board.area(targets(decision.position, decision.side)), 1, board.everywhere)


def _divided(rng: Random, ships: Stack) -> tuple[Stack, Stack]:
    """Split a stack into all, half or a third of its whole ships, and the rest."""
    going = tuple([ship for ship in ships if ship.ships and not ship.cripples])[:: rng.choice((1, 1, 2, 3))]
    return going, without(ships, going)


def set_up(view: View, decision: SetUp, usual: o.Order, rng: Random, simulations: int) -> o.Order:
    board, front = decision.rules.board, _front(decision)

    def vary(places: list[o.Place]) -> list[o.Place]:
        index = rng.randrange(len(places))
        place = places[index]
        zone = board.area(decision.zone(place.fleet))
        going, staying = _divided(rng, place.ships or ())
        if not going:
            return places
        changed = [o.Place(place.fleet, rng.choice(board.hexes(zone & front or zone)), going)]
        changed += [o.Place(place.fleet, place.hex, staying)] if staying else []
        return [*places[:index], *changed, *places[index + 1 :]]

    start = [order for order in orders_in(usual) if isinstance(order, o.Place)]
    if not start:
        return usual
    places = tuple(_climb(view, start, vary, simulations))
    return o.all_of(places + orders_in(playouts.usual(playouts.after(view, o.Batch(places)))))


def travel(view: View, decision: Travel, usual: o.Order, rng: Random, simulations: int) -> o.Order:
    """Search for retrograde or strategic moves. Each change sends some ships elsewhere or leaves them in place."""
    board, front, sources = decision.rules.board, _front(decision), decision.sources()
    ends = {hex: decision.reach(hex, ships[:1]) for hex, ships in sources.items()}

    def vary(trips: list[Trip]) -> list[Trip]:
        idle = dict(sources)
        for trip in trips:
            idle[trip.path[0]] = without(idle[trip.path[0]], trip.ships or ())
        groups = [(trip.path[0], trip.ships or (), index) for index, trip in enumerate(trips)]
        groups += [(hex, ships, len(trips)) for hex, ships in idle.items() if ships]
        start, ships, index = rng.choice(groups)
        going, staying = _divided(rng, ships)
        end = rng.choice([start, *board.hexes(ends[start] & front or ends[start])])
        if not going:
            return trips
        changed = [decision.travel((start, end), stack(going))] if end != start else []
        changed += [decision.travel(trips[index].path, staying)] if staying and index < len(trips) else []
        return [*trips[:index], *changed, *trips[index + 1 :]]

    if not any(ends.values()):
        return usual
    trips = [order for order in _possible(decision, orders_in(usual)) if isinstance(order, decision.travel)]
    start = [trip for trip in trips if trip.path[0] in sources]
    return o.all_of(_possible(decision, _climb(view, start, vary, simulations)))


def _possible(decision: Phase, orders: Sequence[o.Order]) -> list[o.Order]:
    """Return the orders that the referee would carry out, with their ships and paths spelled out."""
    position, kept = decision.position.copy(), []
    for order in orders:
        with suppress(Refused):
            kept.append(decision.carry_out(position, order))
    return kept


def name_reserves(view: View, decision: Naming, usual: o.Order, rng: Random, simulations: int) -> o.Order:
    able = [order for order in decision.options() if isinstance(order, o.Reserve)]
    able.sort(key=lambda reserve: -strength(reserve.ships or ()).whole)

    def vary(named: list[o.Reserve]) -> list[o.Reserve]:
        index, new = rng.randrange(len(named)), rng.choice(able[:STRONGEST_TRIED])
        return named if any(new.hex == old.hex for old in named) else [*named[:index], new, *named[index + 1 :]]

    start = [order for order in orders_in(usual) if isinstance(order, o.Reserve)]
    return o.all_of(_climb(view, start, vary, simulations)) if start and able else usual
