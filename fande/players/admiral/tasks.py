"""A turn's plan as a list of tasks, and the moves that carry it out.

A task names a hex and not its ships. They are found as the plan is played on the referee, so a strike that is
intercepted is followed by another, and any change to a plan still gives sensible orders.
"""

from __future__ import annotations

from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from fande.game.game import Game
from fande.game.moving import Movement, Pinning
from fande.model import status
from fande.model.board import Area
from fande.model.errors import Refused
from fande.model.hexes import Hex, distance
from fande.model.position import Position
from fande.model.stacks import Stack, stack
from fande.model.units import Counter
from fande.players.admiral import forecast
from fande.players.admiral.playouts import play
from fande.rules import orders as o
from fande.rules.movement import operational, pinning, reserves
from fande.tactics.estimates import available, strength

MOST_WAVES = 6  #: moves for one task


class Goal(Enum):
    STRIKE = "strike"  #: enough to take a target, or to beat the ships in a hex
    PIN = "pin"  #: enough small ships to hold a reserve where it is, or failing one, every ship there
    DECOY = "decoy"  #: one small ship, to draw the enemy's reaction


class Task(NamedTuple):
    goal: Goal
    hex: Hex
    odds: float = 1.4  #: of a strike's power to the defence's
    source: Hex | None = None  #: where to look for ships first


Plan = tuple[Task, ...]


class Pool(NamedTuple):
    """The ships in a hex that are free for a task."""

    hex: Hex
    ships: Stack  #: the weakest first
    reach: Area


def _merit(ship: Counter) -> float:
    return ship.factors / ship.places + ship.command / 3 + 2 * (ship.scout + ship.mauler)


@lru_cache(maxsize=4096)
def _free(ships: Stack) -> Stack:
    return tuple(sorted(available(ships, status.MOVED), key=_merit))


class TaskRunner:
    """Carries out the tasks of a plan in a playout, and keeps the orders that it has given."""

    def __init__(self, game: Game, reaches: dict[Hex, Area], orders: tuple[o.Order, ...] = ()) -> None:
        self.game, self.reaches, self.orders = game, reaches, orders
        self.side = game.position.mover

    @classmethod
    def begin(cls, game: Game) -> TaskRunner:
        position, side = game.position, game.position.mover
        fresh = {hex: _free(ships) for hex, ships in sorted(position.ships[side].items())}
        return cls(game, {hex: operational.reach(position, side, hex, ships) for hex, ships in fresh.items() if ships})

    def copy(self) -> TaskRunner:
        return TaskRunner(self.game.copy(), self.reaches, self.orders)

    def pools(self, to: Hex) -> list[Pool]:
        position, side = self.game.position, self.side
        bit, enemy, found = position.rules.board.bit, position.held(side.enemy), []
        for hex, reach in self.reaches.items():
            if reach & bit[to] and (ships := _free(position.ships[side].get(hex, ()))):
                if bit[hex] & enemy:
                    ships = _free(pinning.unpinned(position, side, hex, ships))
                found += [Pool(hex, ships, reach)] if ships else []
        return found

    def carry_out(self, task: Task, wanted: Area) -> None:
        """Move ships for a task, using last those that could reach the other hexes that are `wanted`."""

        def preference(pool: Pool) -> tuple[bool, int]:
            return pool.hex != task.source, 2 * (pool.reach & wanted).bit_count() + distance(pool.hex, task.hex)

        for _ in range(1 if task.goal is Goal.DECOY else MOST_WAVES):
            pools = sorted(self.pools(task.hex), key=preference)
            ships = self._draw(task, pools) if pools else ()
            if not ships or not self.move(pools[0].hex, task.hex, ships, openly=task.goal is Goal.DECOY):
                return

    def _draw(self, task: Task, pools: list[Pool]) -> Stack:
        """The ships that the first pool should send, if any."""
        position, free = self.game.position, pools[0].ships
        if task.goal is Goal.DECOY:
            return free[:1]
        if task.goal is Goal.PIN:
            return _pinning_force(position, task.hex, pools)
        held = forecast.defence(position, self.side.enemy, task.hex)
        there = position.ships[self.side].get(task.hex, ())
        wanted = task.odds * held.power
        if forecast.power(there) >= 0.95 * wanted:
            return ()
        everything = strength(there).whole + sum([strength(pool.ships).whole for pool in pools])
        if min(everything, 65 + forecast.ATTACK_DEPTH * everything) < held.power:
            return ()
        return _striking_force(there, free, wanted)

    def move(self, start: Hex, end: Hex, ships: Stack, openly: bool = False) -> bool:
        game = self.game
        order = o.Move((start, end) if openly else _unwatched_path(game.position, start, end, ships), stack(ships))
        try:
            game.answer(order)
        except Refused:
            return False
        self.orders += (order,)
        while isinstance(decision := play(game, _mover_is_asked).pending[0], Pinning):
            game.answer(decision.default())
        return True

    def reinforce(self, stakes: dict[Hex, int]) -> None:
        """Ships without a task join the attacks that they do most for, allowing for the enemy's reserves."""
        position, side = self.game.position, self.side
        attacked = [hex for hex in stakes if hex in position.ships[side]]
        against = {hex: _with_a_reserve(position, hex) for hex in attacked}
        for _ in range(2 * MOST_WAVES):
            gains = []
            for hex in attacked:
                there = self.game.position.ships[side].get(hex, ())
                now = forecast.chance(forecast.power(there), against[hex])
                for pool in self.pools(hex) if now < 0.95 else ():
                    ships = _striking_force(there, pool.ships, 1.5 * against[hex])
                    gain = stakes[hex] * (forecast.chance(forecast.power(there + ships), against[hex]) - now)
                    gains.append((gain / (10 + strength(ships).whole), pool.hex, hex, ships))
            gain, start, end, ships = max(gains, key=lambda item: item[0], default=(0, 0, 0, ()))
            if gain < 0.001 or not self.move(start, end, ships):
                return


def _mover_is_asked(game: Game) -> bool:
    return isinstance(game.pending[0], (Movement, Pinning))


@lru_cache(maxsize=4096)
def _striking_force(there: Stack, free: Stack, wanted: float) -> Stack:
    """Pick enough of the free ships. A small strike is a leader and light ships, and a large one takes the best."""
    if forecast.power(there + free[1:]) < wanted:
        return free
    ranked = free[::-1] if wanted > 55 else (free[-1], *free[:-1])
    factors, count = strength(there).whole, 0
    while count < len(free) and (not count or factors < wanted or forecast.power(there + ranked[:count]) < wanted):
        factors += ranked[count].factors
        count += 1
    return ranked[:count]


def _pinning_force(position: Position, hex: Hex, pools: list[Pool]) -> Stack:
    """Pick enough ships to match the enemy's in a hex, since each ship pins one."""
    side, free = position.mover, [ship for pool in pools for ship in pool.ships]
    if pinning.equivalents(position, side, hex, free).total < pinning.equivalents(position, side.enemy, hex).total:
        return ()
    return tuple(pinning.to_match(position, side, hex, pools[0].ships))


def _with_a_reserve(position: Position, hex: Hex) -> float:
    """The power of a target's defence if the strongest reserve that is free to come does so."""
    enemy = position.mover.enemy
    held, steps = forecast.defence(position, enemy, hex), position.rules.figures.movement.reserve_range
    near = [
        held._replace(ships=held.ships + going).power
        for start, ships in reserves.reserves(position, enemy)
        if 0 < distance(start, hex) <= steps and (going := pinning.unpinned(position, enemy, start, ships))
    ]
    return max(near, default=held.power)


def _unwatched_path(position: Position, start: Hex, end: Hex, ships: Stack) -> o.Path:
    """Return a path that passes no ships that could intercept, or else leave the path to the referee."""
    board, side = position.rules.board, position.mover
    alert = 0
    for hex, enemies in position.ships[side.enemy].items():
        if hex != end and not enemies[0].status & status.REACTED and hex not in position.ships[side]:
            alert |= board.next_to[hex]
    through = position.rules.empires[side].zone & ~alert & ~position.held(side.enemy)
    return start, *(board.route(start, end, operational.speed(position, ships), through) or (end,))
