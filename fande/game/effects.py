"""What an answer changed on the table, as plain data, and the one function that applies it.

A record keeps effects beside answers, so its positions can be rebuilt without refereeing it again.
They cover what is on the map and in the ledgers, but not what a ship has done this turn.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from fande.model.position import Ledger, Position, Sortie
from fande.model.shiplists import read_ships, write_ships
from fande.model.sides import SIDES, Side
from fande.model.stacks import plain, same, stack
from fande.rules.economy import amount

Effect = list[Any]

_COUNTS = ("incomes", "command_points", "major_conversions")
_HEX_LISTS = ("crates", "pdus_ordered", "depots")


def between(before: Position, after: Position) -> Iterator[Effect]:
    if (clock := _clock(after)) != _clock(before):
        yield clock
    for side in SIDES:
        for name, old, new in (("ships", before.ships, after.ships), ("bases", before.bases, after.bases)):
            had, has = old[side], new[side]
            if had is not has:
                changed = [hex for hex, units in has.items() if had.get(hex) is not units]
                for hex in sorted(changed + [hex for hex in had if hex not in has]):
                    if not same(units := plain(has.get(hex, ())), plain(had.get(hex, ()))):
                        yield [name, side.key, hex, write_ships(units)]
        if before.ledgers[side] != after.ledgers[side]:
            was, now = _entries(before.ledgers[side]), _entries(after.ledgers[side])
            yield ["ledger", side.key, {key: value for key, value in now.items() if was[key] != value}]
    if before.sorties != after.sorties:
        yield ["sorties", [[s.side.key, s.home, s.hex, s.fighters] for s in after.sorties]]
    if before.devastated != after.devastated:
        yield ["devastated", list(after.devastated)]
    if before.destroyed_bats != after.destroyed_bats:
        yield ["destroyed_bats", [[side.key, hex] for side, hex in after.destroyed_bats]]
    if before.scarred_bats != after.scarred_bats:
        yield ["scarred_bats", [[side.key, hex] for side, hex in after.scarred_bats]]


def _clock(position: Position) -> Effect:
    return ["clock", position.turn, position.mover.key, position.first.key, position.phase]


def _entries(ledger: Ledger) -> dict[str, Any]:
    return {
        "ep": amount(ledger.ep),
        **{name: getattr(ledger, name) for name in _COUNTS},
        **{name: list(getattr(ledger, name)) for name in _HEX_LISTS},
        "pods": [pod.name for pod in ledger.pods],
        "unplaced": {fleet: write_ships(ships) for fleet, ships in ledger.unplaced},
    }


def apply(position: Position, effect: Effect) -> None:
    rules = position.rules
    match effect:
        case ["clock", int(turn), str(mover), str(first), str(phase)] if 0 <= turn <= len(rules.turns):
            position.turn, position.phase = turn, phase
            position.mover, position.first = Side.named(mover), Side.named(first)
        case [("ships" | "bases") as name, str(key), int(hex), str(text)]:
            side, put = Side.named(key), position.put_ships if name == "ships" else position.put_bases
            put(side, rules.board.hex(hex), stack(read_ships(rules.rosters[side], text)))
        case ["ledger", str(key), dict(entries)]:
            side = Side.named(key)
            position.enter(side, **{name: _entry(position, side, name, value) for name, value in entries.items()})
        case ["sorties", list(sorties)]:
            hex_of = rules.board.hex
            position.sorties = tuple(Sortie(Side.named(s), hex_of(a), hex_of(b), int(n)) for s, a, b, n in sorties)
        case ["devastated", list(hexes)] if all(hex in rules.board.planets for hex in hexes):
            position.devastated = tuple(hexes)
        case [("destroyed_bats" | "scarred_bats") as name, list(bases)]:
            setattr(position, name, tuple((Side.named(key), rules.board.hex(hex)) for key, hex in bases))
        case _:
            raise ValueError(f"{str(effect)[:60]} is not an effect")


def _entry(position: Position, side: Side, name: str, value: Any) -> object:
    roster = position.rules.rosters[side]
    if name == "ep":
        return Decimal(value).quantize(Decimal("0.000001"))
    if name == "pods":
        return tuple(roster[pod] for pod in value)
    if name == "unplaced":
        return tuple((fleet, stack(read_ships(roster, ships))) for fleet, ships in value.items())
    return tuple(map(position.rules.board.hex, value)) if name in _HEX_LISTS else int(value)
