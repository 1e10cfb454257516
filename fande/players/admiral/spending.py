"""Searches for the admiral's production, by comparing a few greedy ways to spend its EP."""

from collections.abc import Callable, Iterator
from decimal import Decimal

from fande.game.building import Production
from fande.game.game import View
from fande.model.errors import Refused
from fande.model.units import Counter
from fande.players.admiral import playouts
from fande.players.admiral.evaluation import turns_left
from fande.players.admiral.planning import Planner
from fande.players.admiral.playouts import Orders
from fande.players.captain.spending import KEPT_FOR_THE_END
from fande.rules import orders as o
from fande.rules import tugs

Valuation = Callable[[Counter], float]

MOST_PURCHASES = 50  #: in a turn, since house rules may make ships free


def by_numbers(ship: Counter) -> float:
    """Value a ship by its factors alone, since any hull can pin, screen and take damage."""
    return ship.factors + 3 * ship.mauler


def by_quality(ship: Counter) -> float:
    """Value a ship by how well it fills its places, which are few in a battle force and in the 300 count."""
    return ship.factors + 2 * max(0, ship.factors - 5 * ship.places) + 3 * ship.mauler


def best_buys(decision: Production, value: Valuation, keep: Decimal) -> Orders:
    """Keep buying whatever gains the most value for each EP, until only `keep` is left."""
    bought: Orders = ()
    while len(bought) < MOST_PURCHASES:
        best, rate = None, 0.0
        had = sum(map(value, decision.position.fleet(decision.side)))
        for purchase in _purchases(decision):
            position = decision.position.copy()
            try:
                for order in purchase:
                    decision.carry_out(position, order)
            except Refused:
                continue
            left = position.ledgers[decision.side].ep
            gain = (sum(map(value, position.fleet(decision.side))) - had) / (float(decision.balance - left) + 0.1)
            if left >= keep and gain > rate:
                best, rate = (purchase, position), gain
        if best is None:
            break
        bought += best[0]
        decision = Production(best[1], decision.side)
    return bought


def _purchases(decision: Production) -> Iterator[Orders]:
    for order in decision.candidates():
        if isinstance(order, o.Overbuild | o.Substitute | o.Convert | o.Mount):
            yield (order,)
        elif isinstance(order, o.Buy) and "pod" in (pod := order.ships[0]).traits:
            for hex, ships in sorted(decision.position.ships[decision.side].items()):
                for tug in filter(tugs.is_free, ships):
                    for count in range(1, tug.kind.pods + 1):
                        yield o.Buy((pod,) * count), o.Mount(hex, tug.plain.but(pods=(pod.kind,) * count))


def production(view: View, decision: Production, usual: o.Order, simulations: int) -> o.Order:
    """Return the way of spending whose fleet does best in this turn's attack and in the turns to come."""
    keep = Decimal(0 if turns_left(view.position, view.side) else KEPT_FOR_THE_END)
    ways = [*(o.all_of(best_buys(decision, value, keep)) for value in (by_quality, by_numbers)), usual]

    def worth(order: o.Order) -> int:
        game = playouts.play(playouts.after(view, order), playouts.next_movement)
        planner = Planner(game.view(view.side), playouts.rng_for(view, 0))
        return max(map(planner.worth, planner.openings()[: max(1, simulations // len(ways))]))

    return max(dict.fromkeys(ways), key=worth)
