"""What can be on the board at all, for a position that was not reached by play.

Each check puts the order that would have brought the thing about to the rule that decides it, on a bare table.
"""

from collections.abc import Iterator
from decimal import Decimal

from fande.model import status
from fande.model.errors import Illegal, Refused
from fande.model.hexes import Hex, distance, label
from fande.model.position import Position, Sortie
from fande.model.ruleset import Rules
from fande.model.shiplists import write_ships
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, plain
from fande.model.units import Counter
from fande.model.words import plural
from fande.rules import economy, fleet_limits, tugs, victory
from fande.rules.movement import reserves
from fande.rules.movement.paths import check_zone
from fande.rules.orders import Deploy, Fortify, Reserve
from fande.rules.setup import empty_table

#: The phases in which it matters whether a ship began the player turn out of supply.
SUPPLY_PHASES = ("repair", "production", "movement", "reserve movement", "combat")
SORTIE_PHASES = ("movement", "reserve movement", "combat")


def _in_bounds(rules: Rules, side: Side, hex: Hex, fix: str) -> None:
    try:
        check_zone(Position(rules), side, hex)
    except Illegal as error:
        raise Illegal(error.rule, error.reason, fix) from None


def check_ships(rules: Rules, side: Side, hex: Hex, ships: Stack) -> None:
    _in_bounds(rules, side, hex, "check the hex and the side")
    for ship in ships:
        if ship.status & status.WORKING and not tugs.is_free(ship.plain.but(pods=())):
            raise Illegal("509.1", f"only a whole tug has a mission, and {ship} is none", "give the tug its own line")
        if ship.status & status.DEPLOYING:
            tugs.deploy(_with_tug(Position(rules), side, hex, ship.plain), side, Deploy(hex))
        if ship.status & status.FORTIFYING:
            _add_pdu(Position(rules), side, hex)


def check_reserve(rules: Rules, side: Side, ships: Stack, whole: bool) -> None:
    """Refuse ships that could not be named as a reserve. One that is no longer `whole` may have lost its flagship."""
    if cripples := tuple([ship for ship in ships if ship.cripples]):
        raise Illegal("507", f"a reserve holds no cripples, and this has {write_ships(cripples)}", "list them apart")
    if whole:
        table, capital = empty_table(rules), rules.empires[side].capital
        table.add(side, capital, plain(ships))
        reserves.name(table, side, Reserve(capital, None))


def reserves_have_lapsed(position: Position, side: Side) -> bool:
    """Whether a side's own turn has begun, and it has not yet come to naming its reserves again."""
    return position.mover is side and position.phase not in ("setup", "economics", "naming reserves", "over")


def check_bases(position: Position, side: Side, hex: Hex, bases: Stack) -> None:
    """Refuse any base or PDU beyond the printed ones that no tug could have put there."""
    rules, roster = position.rules, position.rules.rosters[side]
    printed, table = empty_table(rules).bases[side].get(hex, ()), Position(rules)
    table.put_bases(side.enemy, hex, position.bases[side.enemy].get(hex, ()))
    for base in bases:
        there = table.bases[side].get(hex, ())
        if "dock" in base.traits:
            _in_bounds(rules, side, hex, "check the hex and the side")
        elif "planetary" in base.traits:
            if _count(there, "planetary") >= _count(printed, "planetary"):
                _add_pdu(table, side, hex)
        elif _count(there, "base") >= _count(printed, "base"):
            laden = roster.counter(roster.first("tug"), pods=(roster.first("mobile"),))
            try:
                tugs.deploy(_with_tug(table, side, hex, laden), side, Deploy(hex))
            except Illegal as error:
                raise Illegal(error.rule, error.reason, error.fix or "a hex holds one") from None
        table.add(side, hex, (base,))


def check_pdus_ordered(rules: Rules, side: Side, hexes: tuple[Hex, ...]) -> None:
    for hex in hexes:
        _add_pdu(Position(rules), side, hex)


def _count(units: Stack, trait: str) -> int:
    return sum([trait in unit.traits for unit in units])


def _with_tug(table: Position, side: Side, hex: Hex, tug: Counter) -> Position:
    table = table.copy()
    table.put_ships(side, hex, (tug,))
    return table


def _add_pdu(table: Position, side: Side, hex: Hex) -> None:
    roster, prices = table.rules.rosters[side], table.rules.figures.economy
    table = _with_tug(table, side, hex, roster.new(roster.first("tug")))
    table.enter(side, ep=prices.pdu_cost + prices.first_pdu_cost)
    try:
        tugs.fortify(table, side, Fortify(hex))
    except Illegal as error:
        raise Illegal(error.rule, error.reason, error.fix or "check the hex and the number of PDUs") from None


def check_in_reach(rules: Rules, owner: Side, hex: Hex) -> None:
    _in_bounds(rules, owner.enemy, hex, "nothing there can have been attacked, so check the hex")


def check_lost_bats(rules: Rules, side: Side, hex: Hex, printed: bool) -> None:
    stations = [label(target.hex) for target in victory.targets(empty_table(rules), side) if target.bats]
    if printed and not rules.board.bit[hex] & empty_table(rules).bats_area[side]:
        fix = f"those in reach are {', '.join(stations)}; for another, add '(built in play)' before the colon"
        raise Refused(f"the map has no {side} BATS in {label(hex)}", fix)
    check_in_reach(rules, side, hex)


def planet_owner(rules: Rules, hex: Hex) -> Side:
    owner = rules.board.owner[hex]
    if owner is None or hex not in rules.board.planets:
        nearest = min(rules.board.planets, key=lambda planet: distance(planet, hex), default=hex)
        raise Refused(f"there is no planet in {label(hex)}", f"the nearest is in {label(nearest)}")
    return owner


def check_sortie(position: Position, sortie: Sortie) -> None:
    if position.phase not in SORTIE_PHASES or sortie.side is position.mover:
        raise Illegal("205.7", "fighters are away only in the enemy's movement and combat", "leave this line out")
    if distance(sortie.home, sortie.hex) != 1:
        raise Illegal("205.7", "fighters react only into the next hex", "check both hexes")
    _in_bounds(position.rules, sortie.side, sortie.hex, "check the hex and the side")


def check_balance(rules: Rules, side: Side, ep: Decimal) -> None:
    most = economy.spendable(Position(rules), side)
    if ep < -most:
        raise Illegal("E2", f"a side may owe {economy.amount(most)} EP at most", "check the balance")


def unlikely(position: Position) -> Iterator[str]:
    """Whatever a game from the scenario's start would not have led to, though play can go on from it."""
    rules, figures = position.rules, position.rules.figures.economy
    for side in SIDES:
        ledger, roster = position.ledgers[side], rules.rosters[side]
        try:
            pods = [roster.new(pod) for pod in ledger.pods]
            fleet_limits.check_fleet(rules, side, [*victory.surviving(position, side), *pods], ledger.incomes)
        except Refused as error:
            yield error.reason
        if ledger.ep > ledger.incomes * figures.income:
            earned = economy.amount(ledger.incomes * figures.income)
            yield f"the {side} side has {economy.amount(ledger.ep)} EP, and has earned only {earned}"
        if ledger.command_points > position.turn * figures.command_points:
            yield f"the {side} side has {plural(ledger.command_points, 'command point')}, which is more than it was due"
        if ledger.major_conversions > figures.major_conversions:
            yield f"the {side} side has more major conversions left than it began with"
        printed = empty_table(rules)
        for hex in rules.board.hexes(printed.station_area[side] & ~position.station_area[side]):
            if not rules.board.bit[hex] & rules.empires[side.enemy].zone:
                yield f"the base in {label(hex)} is gone, for '{side} bases at {label(hex)}' replaces what is printed"
            elif rules.board.bit[hex] & printed.bats_area[side] and (side, hex) not in position.destroyed_bats:
                yield f"the BATS in {label(hex)} is gone, but scores nothing unless '{side} lost BATS' names it"
