"""Giving the counters that a record lists the statuses of those that they were before."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from fande.model import status
from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, plain, stack
from fande.model.units import Counter

#: From the closest likeness between two counters to the loosest.
_LIKENESSES: tuple[Callable[[Counter], Hashable], ...] = (
    lambda unit: unit.plain,
    lambda unit: (unit.kind, unit.crippled, unit.escorts, unit.pods),
    lambda unit: (unit.kind, unit.crippled),
    lambda unit: unit.kind,
)
#: What a ship gains by changing in a phase.
_CHANGED = {"repair": status.REPAIRED, "field repair": status.REPAIRED, "combat": status.FOUGHT}


def pairs(known: Sequence[Counter], listed: Iterable[Counter]) -> Iterator[tuple[Counter | None, Counter]]:
    """Each listed counter with the most similar of those that are known. Among equals the first is taken."""
    left, unpaired = list(known), list(listed)
    for likeness in _LIKENESSES:
        waiting, unpaired = unpaired, []
        for unit in waiting:
            if like := next((other for other in left if likeness(other) == likeness(unit)), None):
                left.remove(like)
                yield like, unit
            else:
                unpaired.append(unit)
    yield from ((None, unit) for unit in unpaired)


def picked(known: Sequence[Counter], listed: Iterable[Counter]) -> Stack:
    """Those of the known counters that a list means."""
    return stack(like for like, _ in pairs(known, listed) if like)


def restated(known: Sequence[Counter], listed: Iterable[Counter], phase: str) -> Stack:
    """The listed counters, with statuses. An order takes ships with no status first, so the others are kept first."""
    survivors = pairs(sorted(known, key=lambda counter: counter.status, reverse=True), listed)
    return stack(unit.having(_status(like or _group_of(unit, known), unit, phase)) for like, unit in survivors)


def _group_of(escort: Counter, known: Sequence[Counter]) -> Counter | None:
    """The group that a loose escort may have come out of."""
    return next((group for group in known if any(ship.kind is escort.kind for ship in group.escorts)), None)


def _status(before: Counter | None, unit: Counter, phase: str) -> int:
    if not unit.ships:
        return before.status if before else 0
    if before is None or (phase == "production" and before.kind is not unit.kind):
        return status.NEW if phase == "production" else _CHANGED.get(phase, 0)
    if (before.ships, before.cripples) == (unit.ships, unit.cripples):
        return before.status
    if phase == "combat":
        return before.status & ~status.WORKING | (status.DAMAGED if "carrier" in before.traits else 0)
    return before.status | _CHANGED.get(phase, 0)


def match_hex(position: Position, table: Position, side: Side, hex: Hex) -> None:
    """Make a side's counters in a hex those of the table, which has no statuses."""
    for known, listed, put in (
        (position.ships[side].get(hex, ()), table.ships[side].get(hex, ()), position.put_ships),
        (position.bases[side].get(hex, ()), table.bases[side].get(hex, ()), position.put_bases),
    ):
        if plain(known) != listed:
            put(side, hex, restated(known, listed, position.phase))


def match_table(position: Position, table: Position) -> None:
    """Make a position the table in everything that effects hold."""
    for side in SIDES:
        for hex in {*position.ships[side], *position.bases[side], *table.ships[side], *table.bases[side]}:
            match_hex(position, table, side, hex)
    position.turn, position.mover, position.first, position.phase = table.turn, table.mover, table.first, table.phase
    position.ledgers, position.sorties, position.devastated = table.ledgers, table.sorties, table.devastated
    position.destroyed_bats, position.scarred_bats = table.destroyed_bats, table.scarred_bats
