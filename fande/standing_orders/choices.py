"""Finding the standing order to obey, and the battle orders that follow from it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from fande.model.hexes import Hex
from fande.model.stacks import Stack, stack
from fande.rules import orders as o
from fande.rules.combat import proposals
from fande.rules.combat.battle import Guns, Line
from fande.standing_orders import clauses as c
from fande.standing_orders import priorities
from fande.standing_orders.battle_forces import ForceBuilder, ForceOrders, present
from fande.standing_orders.clauses import Action, Clause
from fande.tactics.policy import DECLINE, Tactics
from fande.tactics.situations import Situation

Kind = TypeVar("Kind", bound=Action)


class StandingOrders:
    """One side's clauses, in order of precedence. Of those of one kind, the first whose conditions hold is obeyed.

    Each method that gives an order returns None if the clauses leave the choice open.
    """

    def __init__(self, clauses: Sequence[Clause[Action]]) -> None:
        self.clauses = clauses
        self.used: set[Clause[Action]] = set()  #: for the report only; no answer depends on it
        self._by_kind: dict[type, list[Clause[Any]]] = {}  # `about` restores each list's type
        for clause in clauses:
            self._by_kind.setdefault(type(clause.action), []).append(clause)
        self._shapes_forces = any(isinstance(clause.action, c.ForcePart) for clause in clauses)

    def about(self, kind: type[Kind], hex: Hex | None) -> list[Clause[Kind]]:
        """The clauses of one kind that cover a hex, whether or not their conditions hold."""
        return [clause for clause in self._by_kind.get(kind, ()) if clause.hex in (None, hex)]

    def applying(
        self, kind: type[Kind], at: Situation, relevant: Callable[[Kind], bool] = lambda _: True
    ) -> Iterator[Kind]:
        """The actions of one kind that are relevant to the choice and whose conditions hold."""
        for clause in self.about(kind, at.hex):
            if relevant(clause.action) and clause.holds(at, isinstance(clause.action, c.AfterRound)):
                self.used.add(clause)
                yield clause.action

    def first(self, kind: type[Kind], at: Situation) -> Kind | None:
        return next(self.applying(kind, at), None) if kind in self._by_kind else None

    def first_or(self, inaction: Kind, at: Situation) -> Kind | None:
        """Like `first`, for a choice to act or not: 'retreat when ...' also means not to retreat at other times."""
        kind = type(inaction)
        if action := self.first(kind, at):
            return action
        return inaction if any(clause.action != inaction for clause in self.about(kind, at.hex)) else None

    def force(
        self, at: Situation, command_points: int, drones: int, pursued: bool, propose: Callable[[], o.Force]
    ) -> o.Force | None:
        """`propose` gives the force that would be chosen without orders, for the parts that they leave open."""
        if not self._shapes_forces:
            return None
        said = ForceOrders(
            self.first(c.Lineup, at),
            self.first(c.KeptOut, at),
            self.first(c.UseCommandPoints, at),
            self.first(c.UseSquadrons, at),
            self.first(c.UseDrones, at),
            self.first(c.UseScout, at),
            self.first(c.UseFormation, at),
            self.first(c.RefillCarriers, at),
        )
        return ForceBuilder(at, pursued, said, propose()).force(command_points, drones) if any(said) else None

    def intensity(self, at: Situation, both: bool) -> o.Intensity | None:
        order = self.first(o.Intensity, at)
        return order if both or not order else o.Intensity(order.pick)

    def direct(self, at: Situation, target: Line, dealt: int, mauler: int, pursued: bool) -> o.Direct | None:
        return priorities.target(at.rules, self.applying(c.TargetList, at), target, dealt, mauler, pursued)

    def losses(self, at: Situation, line: Line) -> o.Losses | None:
        said = self.first(c.LossList, at)
        return priorities.casualties(at.rules, said.priorities, line) if said else None

    def retreat(self, at: Situation) -> o.Retreat | o.Stay | None:
        said = self.first_or(c.RetreatOrStay(o.STAY), at)
        return said.order if said else None

    def pursue(self, at: Situation, able: Stack) -> o.Pursue | None:
        said, most = self.first_or(c.PursueWith(()), at), at.rules.figures.combat.pursuers
        return o.Pursue(proposals.strongest(at.rules, stack(present(able, said.ships)), most)) if said else None

    def shed(self, at: Situation, groups: Stack) -> o.Shed | None:
        said = self.first_or(c.ShedFrom(()), at)
        return o.Shed(stack(present(groups, said.groups))) if said else None


class OrderedTactics(Tactics):
    """Standing orders, with the captain's tactics for whatever they leave open."""

    def __init__(self, clauses: Sequence[Clause[Action]]) -> None:
        self.orders = StandingOrders(clauses)

    def approach(self, at: Situation) -> o.Approach:
        return self.orders.first_or(DECLINE, at) or super().approach(at)

    def force(self, at: Situation, command_points: int, drones: int, pursued: bool) -> o.Force:
        choice, captains = (at, command_points, drones, pursued), super().force
        return self.orders.force(*choice, lambda: captains(*choice)) or captains(*choice)

    def intensity(self, at: Situation, own: Guns, enemy: Guns, both: bool) -> o.Intensity:
        return self.orders.intensity(at, both) or super().intensity(at, own, enemy, both)

    def direct(self, at: Situation, target: Line, dealt: int, mauler: int, pursued: bool) -> o.Direct:
        choice = at, target, dealt, mauler, pursued
        return self.orders.direct(*choice) or super().direct(*choice)

    def losses(self, at: Situation, line: Line) -> o.Losses:
        return self.orders.losses(at, line) or super().losses(at, line)

    def retreat(self, at: Situation, enemy_leaving: bool) -> o.Retreat | o.Stay:
        return self.orders.retreat(at) or super().retreat(at, enemy_leaving)

    def pursue(self, at: Situation, able: Stack) -> o.Pursue:
        return self.orders.pursue(at, able) or super().pursue(at, able)

    def shed(self, at: Situation, groups: Stack) -> o.Shed:
        return self.orders.shed(at, groups) or super().shed(at, groups)
