"""Searches for the admiral's production, by comparing a few greedy ways to spend its EP."""

from collections.abc import Callable, Iterator
from decimal import Decimal

from fande.game.building import Production
from fande.game.game import View
from fande.model.errors import Refused
from fande.model.units import Counter
from fande.players.admiral import playouts
from fande.players.admiral.comparing import best_order
from fande.players.admiral.planning import Planner
from fande.players.admiral.playouts import Orders
from fande.players.captain.spending import builds, kept
from fande.rules import orders as o
from fande.rules import tugs
from fande.tactics.estimates import turns_left

Valuation = Callable[[Counter], int]

MOST_PURCHASES = 50  #: in a turn, since house rules may make ships free


def by_numbers(ship: Counter) -> int:
    """Value a ship by its factors alone, since any hull can pin, screen and take damage."""
    return ship.factors + 3 * ship.mauler


def by_quality(ship: Counter) -> int:
    """Value a ship by how well it fills its places, which are few in a battle force and in the 300 count."""
    return ship.factors + 2 * max(0, ship.factors - 5 * ship.places) + 3 * ship.mauler


def best_buys(decision: Production, value: Valuation, keep: Decimal) -> Orders:
    """Keep buying whatever gains the most value for each EP, until only `keep` is left."""
    bought: Orders = ()
    while len(bought) < MOST_PURCHASES:
        best, rate = None, 0.0
        had = sum(map(value, decision.position.fleet(decision.side)))
        for purchase in _purchases(decision):
            if after := _after(decision, purchase):
                gain = sum(map(value, after.position.fleet(decision.side))) - had
                if after.spendable >= keep and gain > rate * (float(decision.balance - after.balance) + 0.1):
                    best, rate = (purchase, after), gain / (float(decision.balance - after.balance) + 0.1)
        if best is None:
            break
        bought += best[0]
        decision = best[1]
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


def _works(decision: Production) -> Iterator[Orders]:
    """Yield each other thing that could be paid for: PDUs, a base's upgrade, a mobile base's deployment, or an FRD."""
    position, side = decision.position, decision.side
    for hex, ships in sorted(position.ships[side].items()):
        for tug in [ship.plain for ship in ships if ship.kind.pods and not ship.crippled][:1]:
            unload: Orders = (o.Unmount(hex, tug),) if tug.pods else ()
            bases = [kind for kind in tug.roster.classes.values() if "mobile" in kind.traits][:1]
            yield from ((*unload, job) for job in (o.Fortify(hex), o.Upgrade(hex)))
            yield from ((*unload, o.Mount(hex, tug.but(pods=(base,))), o.Deploy(hex)) for base in bases)
    for order in decision.candidates():
        if isinstance(order, o.Buy) and "pod" not in order.ships[0].traits:
            yield (order,)


def _after(decision: Production, orders: Orders) -> Production | None:
    """The decision once some orders have been carried out, if they can be."""
    position = decision.position.copy()
    try:
        for order in orders:
            decision.carry_out(position, order)
    except Refused:
        return None
    return Production(position, decision.side)


def production(view: View, decision: Production, usual: o.Order, simulations: int, seeds: list[int]) -> o.Order:
    """Return the way of spending whose fleet does best in this turn's attack and in the turns to come."""
    keep = Decimal(kept(view.position, playouts.CAPTAIN.weights))
    ways = [usual, *(o.all_of(best_buys(decision, value, keep)) for value in (by_quality, by_numbers))]

    def worth(order: o.Order) -> int:
        game = playouts.play(playouts.after(view, order), playouts.next_movement)
        planner = Planner(game.view(view.side), playouts.rng_for(view, 0))
        return max(map(planner.worth, planner.openings()[: max(1, simulations // len(ways))]))

    ships = max(dict.fromkeys(ways), key=worth)
    if not turns_left(view.position, view.side.enemy):
        return ships

    # Works show their worth only in the enemy's turn, so they are played out as far as his moves.
    def lasting_worth(order: o.Order, seed: int) -> int:
        game = playouts.play(playouts.after(view, order, seed), playouts.next_movement)
        return playouts.prospects(playouts.play(game, playouts.movement_over), view.side)

    works = [(work, rest) for work in _works(decision) if (rest := _after(decision, work))]
    rivals = [o.all_of([*work, *builds(rest, playouts.CAPTAIN.weights)]) for work, rest in works]
    return best_order([ships, *rivals], lasting_worth, seeds, sureness=2.0)
