"""When the captain withdraws before a battle, and which way it retreats."""

from fande.game.encounters import Withdrawal
from fande.game.retreats import RetreatHex
from fande.model.stacks import Stack
from fande.rules import orders as o
from fande.tactics.estimates import strength


def withdrawal(decision: Withdrawal) -> o.Withdraw:
    """Withdraw cripples from a stronger enemy, and every ship that is outmatched and has no base to defend."""
    position, side, hex = decision.position, decision.side, decision.hex
    own, enemy = strength(position.ships[side][hex]), strength(position.ships[side.enemy].get(hex, ()))
    if hex not in position.bases[side] and enemy.line > 1.5 * own.line:
        going = decision.within_limit(sorted(decision.able, key=lambda ship: not ship.cripples))
    elif own.cripples and enemy.line > own.line:
        going = decision.within_limit([ship for ship in decision.able if ship.cripples])
    else:
        return o.STAND
    return o.STAND if going and _only_past_worse(decision, going) else o.Withdraw(going)


def _only_past_worse(decision: Withdrawal, ships: Stack) -> bool:
    """Whether every way out is a fighting retreat past a stronger force than the one that is here."""
    position, enemy = decision.position, decision.side.enemy
    if not position.rules.board.next_to[decision.hex] & position.ship_area[enemy]:
        return False
    here, there = strength(position.ships[enemy].get(decision.hex, ())).line, position.ships[enemy]
    return all(decision.blocked(to) and strength(there.get(to, ())).line > here for to in decision.destinations(ships))


def retreat_hex(decision: RetreatHex) -> o.Retreat:
    """Retreat to the hex with the weakest enemy, or to the intended one if there is a tie."""
    meant, enemy = decision.default(), decision.position.ships[decision.side.enemy]
    return o.Retreat(min(decision.hexes, key=lambda to: (strength(enemy.get(to, ())).line, to != meant.to)), meant.tow)
