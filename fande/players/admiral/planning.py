"""Searches for a turn's movement: improves a plan by small changes, then plays the best few out with dice."""

from random import Random

from fande.game.game import View
from fande.game.moving import Movement
from fande.model.hexes import Hex, distance
from fande.players.admiral import forecast, playouts
from fande.players.admiral.comparing import best_order
from fande.players.admiral.playouts import Orders, orders_in
from fande.players.admiral.tasks import Goal, Plan, Task, TaskRunner
from fande.rules import orders as o
from fande.rules.movement import reserves

ODDS = (1.15, 1.4, 1.8, 2.5, 4.0)
BEST_PLANS = 3
SIMULATIONS_PER_PLAYOUT = 25
WAVES = 4
LEAST_WAVE = 2  #: moves


class Planner:
    def __init__(self, view: View, rng: Random) -> None:
        self.view, self.rng = view, rng
        position, enemy = view.position, view.side.enemy
        self.evaluator = playouts.MovementEvaluator(view.position, view.side)
        start = TaskRunner.begin(view.playout(0))
        self.sources = start.reaches
        self.targets = [hex for hex in self.evaluator.stakes if start.pools(hex)]
        self.stacks = [hex for hex in sorted(position.ships[enemy]) if start.pools(hex)]
        self.reserves = [hex for hex, _ in reserves.reserves(position, enemy) if hex in self.stacks]
        self._wanted = position.rules.board.area(self.targets)
        self._begun: dict[Plan, TaskRunner] = {(): start}
        self._worth: dict[Orders, int] = {}
        self.tried: dict[Orders, int] = {}

    def _carry_out(self, plan: Plan) -> TaskRunner:
        """Play a plan out. Plans that begin with the same tasks share the playout of those."""
        if plan not in self._begun:
            runner = self._carry_out(plan[:-1]).copy()
            done = self.view.rules.board.area(task.hex for task in plan if task.goal is Goal.STRIKE)
            runner.carry_out(plan[-1], self._wanted & ~done)
            self._begun[plan] = runner
        return self._begun[plan]

    def worth(self, plan: Plan) -> int:
        tasked = self._carry_out(plan)
        if tasked.orders not in self._worth:
            runner = tasked.copy()
            runner.reinforce(self.evaluator.stakes)
            runner.game.answer(o.DONE)
            self._worth[tasked.orders] = self.tried[runner.orders] = self.evaluator(runner.game)
        return self._worth[tasked.orders]

    def openings(self) -> list[Plan]:
        """Return plans to start from: the cheapest targets first, with more or less force, with or without pins."""
        position, enemy = self.view.position, self.view.side.enemy
        price = {hex: forecast.defence(position, enemy, hex).power / self.evaluator.stakes[hex] for hex in self.targets}
        cheapest = sorted(self.targets, key=price.__getitem__)
        pins = tuple(Task(Goal.PIN, hex) for hex in self.reserves)
        return [
            (*first, *(Task(Goal.STRIKE, hex, odds) for hex in cheapest[:count]))
            for count, odds in ((len(cheapest), 1.4), (len(cheapest) // 2, 1.4), (3, 2.5), (0, 0))
            for first in (pins, ())
        ]

    def climb(self, simulations: int) -> None:
        openings = self.openings()[: max(1, simulations)]
        best = max(openings, key=self.worth)
        for _ in range(simulations - len(openings) if self.targets or self.stacks else 0):
            plan = self._varied(best)
            if self.rng.random() < 0.3:
                plan = self._varied(plan)
            if self.worth(plan) >= self.worth(best):
                best = self._pruned(plan)

    def _pruned(self, plan: Plan) -> Plan:
        """Drop the tasks that moved nothing."""
        moves = [len(self._carry_out(plan[:count]).orders) for count in range(len(plan) + 1)]
        pruned = tuple(task for index, task in enumerate(plan) if moves[index + 1] > moves[index])
        return pruned if self.worth(pruned) >= self.worth(plan) else plan

    def _varied(self, plan: Plan) -> Plan:
        rng, tasks = self.rng, list(plan)
        change = rng.choice(("add", "add", "add", "drop", "swap", "shift", "odds", "source", "decoy"))
        if change == "add" or not tasks:
            tasks.insert(rng.randint(0, len(tasks)), self._new_task(plan))
            return tuple(tasks)
        index = rng.randrange(len(tasks))
        task = tasks.pop(index)
        if change == "swap":
            tasks.insert(index, self._new_task(plan))
        elif change == "shift":
            tasks.insert(rng.randint(0, len(tasks)), task)
        elif change == "odds":
            tasks.insert(index, task._replace(odds=rng.choice(ODDS)))
        elif change == "source":
            tasks.insert(index, task._replace(source=self._source(task.hex)))
        elif change == "decoy":
            tasks[index:index] = [self._decoy(task.hex), task]
        return tuple(tasks)

    def _new_task(self, plan: Plan) -> Task:
        rng = self.rng
        struck = [task.hex for task in plan if task.goal is Goal.STRIKE]
        left = [hex for hex in self.targets if hex not in struck] or self.targets
        kind = rng.random()
        if left and (kind < 0.6 or not self.stacks):
            return Task(Goal.STRIKE, rng.choice(left), rng.choice(ODDS[:3]))
        if self.reserves and kind < 0.72:
            return Task(Goal.PIN, rng.choice(self.reserves))
        hex = rng.choice(self.stacks)
        return self._decoy(hex) if kind < 0.86 else Task(Goal.PIN if kind < 0.94 else Goal.STRIKE, hex, 2.5)

    def _decoy(self, near: Hex) -> Task:
        """Return a task that sends one ship to, or next to, one of the enemy stacks nearest to a hex."""
        board = self.view.rules.board
        enemy = self.rng.choice(sorted(self.stacks, key=lambda hex: distance(hex, near))[:2] or [near])
        hex = self.rng.choice(board.hexes(board.within(enemy, 1)))
        return Task(Goal.DECOY, hex, source=self._source(hex))

    def _source(self, to: Hex) -> Hex | None:
        bit = self.view.rules.board.bit[to]
        able = [hex for hex, reach in self.sources.items() if reach & bit]
        return self.rng.choice(able) if able else None


def plan(view: View, usual: o.Order, rng: Random, simulations: int, waves_made: int) -> Orders:
    """The moves for the rest of the turn. `usual` are the captain's."""
    planner = Planner(view, rng)
    planner.climb(simulations // 2 if waves_made else simulations)
    best = sorted(planner.tried, key=planner.tried.__getitem__, reverse=True)[:BEST_PLANS]
    if waves_made and not _is_last(best[0], waves_made):
        return best[0]

    def worth(order: o.Order, seed: int) -> int:
        game = playouts.play(playouts.after(view, order, seed), playouts.movement_over)
        return playouts.prospects(game, view.side)

    candidates = [*map(o.all_of, best), o.all_of(_with_idle_ships(view, best[0])), usual]
    return orders_in(best_order(candidates, worth, playouts.dice(rng, simulations // SIMULATIONS_PER_PLAYOUT)))


def _with_idle_ships(view: View, moves: Orders) -> Orders:
    """Add to some moves what the captain would do with the remaining ships."""
    game = playouts.play(playouts.after(view, o.Batch(moves)), lambda game: isinstance(game.pending[0], Movement))
    return moves + orders_in(playouts.usual(game))


def _is_last(moves: Orders, waves_made: int) -> bool:
    return waves_made + 1 >= WAVES or len(moves) <= LEAST_WAVE


def next_wave(moves: Orders, waves_made: int) -> o.Order:
    """Give only the first few moves, so that the rest can be planned again once the enemy has reacted."""
    if _is_last(moves, waves_made):
        return o.all_of(moves)
    return o.Batch(moves[: max(LEAST_WAVE, len(moves) // (WAVES - waves_made))])
