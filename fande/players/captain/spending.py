"""How the captain spends: repairs first, then work for its tugs and a mauler, and the rest on hulls."""

from contextlib import suppress
from decimal import Decimal
from functools import cache, partial

from fande.game.building import Production
from fande.model import status
from fande.model.errors import Refused
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.model.stacks import cripples_in
from fande.model.units import Counter, UnitClass
from fande.players.captain.targets import has_planet, targets
from fande.rules import economy, production, repair, supply, tugs
from fande.rules import orders as o
from fande.tactics.estimates import turns_left
from fande.tactics.weights import Weights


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


def field_repairs(position: Position, side: Side, weights: Weights) -> list[o.Order]:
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
        worth_it = cost <= funds and ship.kind.attack >= weights.field_repair_attack
        if worth_it and needed <= repair.field_points_left(rules, made, hex) and supply.in_supply(position, side, hex):
            orders.append(o.FieldRepair(hex, (ship,)))
            made.append((hex, needed))
            funds -= cost
    return orders


@cache
def _hulls(rules: Rules, side: Side) -> list[UnitClass]:
    """The best base hull for a battle force, whose places are few, and then the cheapest for its attack."""
    hulls = [kind for kind in rules.rosters[side].classes.values() if "base-hull" in kind.traits and kind.cost]
    return [max(hulls, key=partial(_value, power)) for power in (2, 1)] if hulls else []


def _value(power: int, kind: UnitClass) -> Decimal:
    return Decimal(kind.attack) ** power / kind.cost


@cache
def _mauler_for(rules: Rules, side: Side, old: UnitClass) -> UnitClass | None:
    roster = rules.rosters[side]
    maulers = (kind for kind in roster.classes.values() if "mauler" in kind.traits and kind.cost)
    return next((kind for kind in maulers if old in production.stands_in_for(roster, kind)), None)


def kept(position: Position, weights: Weights) -> int:
    """The EP that are not spent on production."""
    return round(weights.late_kept_ep if position.turn == len(position.rules.turns) else weights.kept_ep)


def _for_tugs(position: Position, side: Side, weights: Weights) -> list[list[o.Order]]:
    """Each free tug fortifies a rich planet that it is at, or else takes the best pod to be had."""
    roster, spare = position.rules.rosters[side], list(position.ledgers[side].pods)
    points = targets(position, side) if turns_left(position, side.enemy) else {}
    bargains = [kind for kind in roster.classes.values() if "pod" in kind.traits and 0 < kind.cost <= kind.attack]
    jobs: list[list[o.Order]] = []
    for hex, ships in sorted(position.ships[side].items()):
        for tug in [ship for ship in ships if tugs.is_free(ship)]:
            if has_planet(position, hex) and points.get(hex, 0) >= weights.pdu_points:
                jobs.append([o.Fortify(hex)])
            elif spare:
                jobs.append([o.Mount(hex, roster.counter(tug.kind, pods=(spare.pop(),)))])
            elif bargains:
                pod = bargains[0]
                jobs.append([o.Buy((roster.new(pod),)), o.Mount(hex, roster.counter(tug.kind, pods=(pod,)))])
    return jobs


def builds(decision: Production, weights: Weights) -> list[o.Order]:
    position, side, orders = decision.position, decision.side, list[o.Order]()
    for job in _for_tugs(position, side, weights):
        trial = position.copy()
        with suppress(Refused):
            orders += [decision.carry_out(trial, order) for order in job]
            position = trial
    rules, funds = position.rules, economy.spendable(position, side) - kept(position, weights)
    for ship in () if "mauler" in position.so_far.limited_ships else production.new_ships(position, side):
        mauler = _mauler_for(rules, side, ship.kind) if ship.status & status.SCHEDULED else None
        if mauler and funds >= production.substitution_cost(mauler, ship.kind):
            orders.append(o.Substitute(mauler, ship.kind))
            funds -= production.substitution_cost(mauler, ship.kind)
            break
    hulls: list[Counter] = []
    for kind, share in zip(_hulls(rules, side), (1 - weights.frigate_share, 1.0), strict=False):
        price = production.overbuild_cost(position, kind)
        count = (
            min(50, int(max(0.0, share) * float(funds / price)))
            if price and funds > 0 and kind.first_turn <= position.turn
            else 0
        )
        hulls += [rules.rosters[side].new(kind)] * count
        funds -= count * price
    return [*orders, o.Overbuild(tuple(hulls))] if hulls else orders
