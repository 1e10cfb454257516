"""How the captain spends: repairs first, then a mauler, then as many good hulls as the rest will buy."""

from decimal import Decimal
from functools import cache

from fande.model import status
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.model.stacks import cripples_in
from fande.model.units import Counter, UnitClass
from fande.rules import economy, production, repair, supply, tugs
from fande.rules import orders as o

KEPT_FOR_THE_END = 6  # EP kept for drones and field repair, once nothing can be borrowed


def _gain(ship: Counter) -> float:
    return ship.kind.attack + ship.command / 10


def repairs(position: Position, side: Side) -> list[o.Order]:
    rules, orders = position.rules, list[o.Order]()
    funds, price = economy.spendable(position, side), rules.figures.economy.repair_cost
    for hex in rules.board.hexes(position.ship_area[side] & position.base_area[side]):
        ships, base = position.ships[side][hex], position.bases[side][hex][0]
        if base.crippled and any(map(tugs.is_free, ships)):
            orders.append(o.Repair(hex, (base,)))
            funds -= repair.points(base) * rules.figures.economy.base_repair_cost
        if not cripples_in(ships):
            continue
        room, chosen = repair.points_left(position, side, hex), []
        for ship in sorted([ship for ship in ships if ship.cripples], key=_gain, reverse=True):
            needed = repair.points(ship)
            if needed <= room and needed * price <= funds:
                chosen.append(ship)
                room -= needed
                funds -= needed * price
        if chosen and supply.in_supply(position, side, hex):
            orders.append(o.Repair(hex, tuple(chosen)))
    return orders


def field_repairs(position: Position, side: Side) -> list[o.Order]:
    """Repair ships cost double, so they go to the best ships only."""
    rules, orders = position.rules, list[o.Order]()
    funds = economy.spendable(position, side)
    sites = rules.board.hexes(position.ship_area[side] & repair.field_sites(position, side))
    cripples = [(hex, c) for hex in sites for c in position.ships[side][hex] if c.crippled and not c.escorts]
    cripples.sort(key=lambda item: _gain(item[1]), reverse=True)
    made = list(position.so_far.field_repairs)
    for hex, ship in cripples:
        needed = repair.points(ship)
        cost = needed * rules.figures.economy.field_repair_cost
        worth_it = cost <= funds and ship.kind.attack >= 7
        if worth_it and needed <= repair.field_points_left(rules, made, hex) and supply.in_supply(position, side, hex):
            orders.append(o.FieldRepair(hex, (ship,)))
            made.append((hex, needed))
            funds -= cost
    return orders


@cache
def _hulls(rules: Rules, side: Side) -> list[UnitClass]:
    """Return the two base hulls that are the best value. Places in a battle force are scarce, so attack is squared."""
    hulls = [kind for kind in rules.rosters[side].classes.values() if "base-hull" in kind.traits and kind.cost]
    return sorted(hulls, key=lambda kind: -(kind.attack**2) / kind.cost)[:2]


@cache
def _mauler_for(rules: Rules, side: Side, old: UnitClass) -> UnitClass | None:
    roster = rules.rosters[side]
    maulers = (kind for kind in roster.classes.values() if "mauler" in kind.traits and kind.cost)
    return next((kind for kind in maulers if old in production.stands_in_for(roster, kind)), None)


def builds(position: Position, side: Side) -> list[o.Order]:
    rules, orders = position.rules, list[o.Order]()
    funds: Decimal = position.ledgers[side].ep - (KEPT_FOR_THE_END if position.turn == len(rules.turns) else 0)
    for ship in () if "mauler" in position.so_far.limited_ships else production.new_ships(position, side):
        mauler = _mauler_for(rules, side, ship.kind) if ship.status & status.SCHEDULED else None
        if mauler and funds >= production.substitution_cost(mauler, ship.kind):
            orders.append(o.Substitute(mauler, ship.kind))
            funds -= production.substitution_cost(mauler, ship.kind)
            break
    hulls: list[Counter] = []
    for kind in _hulls(rules, side):
        price = production.overbuild_cost(position, kind)
        count = min(50, int(funds // price)) if price and funds > 0 and kind.first_turn <= position.turn else 0
        hulls += [rules.rosters[side].new(kind)] * count
        funds -= count * price
    return [*orders, o.Overbuild(tuple(hulls))] if hulls else orders
