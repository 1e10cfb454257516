"""A standing order as a value: a `Clause` is an action, with the conditions and the hex in which it applies.

Each kind of action has a class. As in an order, `ships` is None where all that may do it are meant.
"""

from typing import Generic, Literal, NamedTuple, TypeVar

from attrs import frozen

from fande.model.hexes import Hex
from fande.model.units import Counter, UnitClass
from fande.rules import orders as o
from fande.standing_orders.conditions import Condition
from fande.tactics.situations import Situation

ReactingShips = o.Ships | Literal["enough", "fighters"] | None
WithdrawingShips = o.Ships | Literal["half", "cripples"] | None


class Priority(NamedTuple):
    """One entry in a list of targets, of losses, or of ships to keep out of a force."""

    what: UnitClass | str  #: a class, or a word for several, such as "frigate"
    step: o.AnyStep | None = None
    most: int | None = None
    crippled: bool = False


class AskMe(NamedTuple):
    decisions: tuple[str, ...] = ()  #: the `name` of each decision at which play stops
    after_combat: bool = False


class ReactWith(NamedTuple):
    ships: ReactingShips = ()
    start: Hex | None = None
    end: Hex | None = None


class PressOnWith(NamedTuple):
    ships: o.Ships | None = ()


class ReservesTo(NamedTuple):
    hexes: tuple[Hex, ...] | None = ()  #: the battles in order of priority, or None for any battle


class WithdrawWith(NamedTuple):
    ships: WithdrawingShips = ()
    to: Hex | None = None


class FlagshipList(NamedTuple):
    units: o.Ships


class Lineup(NamedTuple):
    ships: o.Ships
    filled: bool = True  #: the force's other places go to the strongest ships, even if the rules demand no more


class KeptOut(NamedTuple):
    priorities: tuple[Priority, ...]


class UseCommandPoints(NamedTuple):
    most: int = 0


class UseSquadrons(NamedTuple):
    most: int = 0


class UseDrones(NamedTuple):
    most: int = 0


class UseScout(NamedTuple):
    ship: Counter | None = None


class UseFormation(NamedTuple):
    ship: Counter | None = None


class RefillCarriers(NamedTuple):
    wanted: bool


class TargetList(NamedTuple):
    priorities: tuple[Priority, ...] = ()
    mauler: bool | None = None  #: None to risk it only where it buys more


class LossList(NamedTuple):
    priorities: tuple[Priority, ...]


class RetreatOrStay(NamedTuple):
    order: o.Retreat | o.Stay = o.STAY


class PursueWith(NamedTuple):
    ships: o.Ships | None = ()


class ShedFrom(NamedTuple):
    groups: o.Ships | None = ()


OutsideBattle = AskMe | ReactWith | PressOnWith | ReservesTo | WithdrawWith | o.Oppose | FlagshipList
ForcePart = Lineup | KeptOut | UseCommandPoints | UseSquadrons | UseDrones | UseScout | UseFormation | RefillCarriers
AfterRound = RetreatOrStay | PursueWith | ShedFrom
Action = OutsideBattle | o.Approach | ForcePart | o.Intensity | TargetList | LossList | AfterRound
AnAction = TypeVar("AnAction", bound=Action, covariant=True)


@frozen(eq=False)
class Clause(Generic[AnAction]):
    action: AnAction
    when: tuple[Condition, ...]
    hex: Hex | None
    text: str  #: as written; it reads back to the same clause

    def holds(self, at: Situation, after_round: bool) -> bool:
        return all(condition.holds(at, after_round) for condition in self.when)
