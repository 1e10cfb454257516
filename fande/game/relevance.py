"""Forgetting whatever can no longer affect a game, so that its position is short to write and easy to read."""

from fande.game.sequence import PHASES
from fande.model import status
from fande.model.position import Position, TurnSoFar
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, stack
from fande.rules.possible import SUPPLY_PHASES

_ORDER = tuple(PHASES)
_MISSION = status.TASKED | status.WORKING
#: The last phase in which each status of the moving side's counters matters, and then each of the other side's.
_OF_THE_MOVER = {
    status.SCHEDULED: "production",
    status.RETREATED | status.BLOCKED: "combat",
    status.CUT_OFF: SUPPLY_PHASES[-1],
    status.NEW | status.REPAIRED | status.MOVED | status.FOUGHT: "strategic movement",
}
_OF_THE_OTHER = {
    status.REACTED: "movement",
    status.RETREATED | status.BLOCKED: "combat",
    status.CUT_OFF: SUPPLY_PHASES[-1],
    status.DAMAGED: "retrograde",
}


def trimmed(position: Position, under_way: bool) -> Position:
    """A position from which the game goes just the same, without what is of no more account."""
    position = position.copy()
    for side in SIDES:
        kept = _statuses_that_matter(position, side)
        for hex, ships in list(position.ships[side].items()):
            position.put_ships(side, hex, _keeping(ships, kept))
        for hex, bases in list(position.bases[side].items()):
            position.put_bases(side, hex, _keeping(bases, kept & ~status.CUT_OFF))
    position.so_far = _counts_that_matter(position, under_way)
    if not position.rules.figures.victory.ever_crippled_scores:
        position.scarred_bats = tuple([bats for bats in position.scarred_bats if _is_crippled(position, *bats)])
    return position


def _is_crippled(position: Position, side: Side, hex: int) -> bool:
    return any(base.is_bats and base.crippled for base in position.bases[side].get(hex, ()))


def _statuses_that_matter(position: Position, side: Side) -> int:
    if position.phase == "over":
        return 0
    if position.phase == "economics" and side is position.mover:
        return _MISSION
    kept = _MISSION | status.RESERVE
    if position.phase in _ORDER[1:]:
        for bits, last in (_OF_THE_MOVER if side is position.mover else _OF_THE_OTHER).items():
            kept |= bits if _ORDER.index(position.phase) <= _ORDER.index(last) else 0
    return kept


def _keeping(counters: Stack, kept: int) -> Stack:
    changed = []
    for counter in counters:
        bits = counter.status & kept
        if bits & (status.MOVED | status.FOUGHT):  # it can make no strategic move, free or not
            bits &= ~(status.NEW | status.REPAIRED)
        changed.append(counter.having(bits))
    return stack(changed)


def _counts_that_matter(position: Position, under_way: bool) -> TurnSoFar:
    had, phase = position.so_far, position.phase if under_way else ""
    kept = TurnSoFar()._replace(fought=had.fought, reserves_named=had.reserves_named)
    if phase == "repair":
        return kept._replace(repairs=had.repairs)
    if phase == "production":
        return kept._replace(limited_ships=had.limited_ships, conversions=had.conversions, launches=had.launches)
    if phase == "movement":
        return kept._replace(reactions=had.reactions, scrambles=had.scrambles)
    if phase == "combat":
        return kept._replace(battles=had.battles, stalemates=had.stalemates, retreated_from=had.retreated_from)
    if phase == "field repair":
        return kept._replace(field_repairs=had.field_repairs)
    return kept._replace(strategic_moves=had.strategic_moves) if phase == "strategic movement" else kept
