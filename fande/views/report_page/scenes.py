"""A record cut into scenes: each side's set-up, each phase in which something happened, and each battle round."""

from contextlib import suppress
from typing import TypeVar

from attrs import define, field

from fande.game import events as e
from fande.model.hexes import Hex, label
from fande.model.position import Position
from fande.model.shiplists import read_ships
from fande.model.sides import Side
from fande.model.stacks import stack
from fande.records.record import Record

AnEvent = TypeVar("AnEvent", bound=e.Event)

INCOME = "income and repair"


@define
class Scene:
    turn: int  #: 0 for the set-up
    mover: Side | None  #: None before the game and after it
    phase: str
    position: Position  #: at its end
    battle: Hex | None = None
    events: list[e.Event] = field(factory=list)

    def all(self, kind: type[AnEvent]) -> list[AnEvent]:
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def chapter(self) -> str:
        if not self.turn:
            return "Set-up"
        return "The end" if self.mover is None else f"Turn {self.turn}, {self.mover}"

    @property
    def title(self) -> str:
        if self.battle is None:
            return self.phase if not self.turn else self.phase.capitalize()
        rounds = [f", round {r.number}{f' ({r.kind})' if r.kind != 'battle' else ''}" for r in self.all(e.RoundBegan)]
        return f"Battle in {label(self.battle)}{''.join(rounds)}"


def scenes(record: Record) -> list[Scene]:
    found = [Scene(0, None, "The empty board", Position(record.rules))]
    for step, position in record.positions():
        first = len(found) - 1
        for event in step.events:
            if (scene := _scene_of(event, found[-1])) is not found[-1]:
                found.append(scene)
            if not isinstance(event, e.PhaseBegan | e.Rolled):
                scene.events.append(event)
        # A step runs on to the next decision, which may be past the end of the scene that it began in.
        for scene in found[first:-1]:
            scene.position = _before_delivery(position, found[-1])
        found[-1].position = position
    ending = [Scene(position.turn, None, "final position", position)] if position.phase == "over" else []
    return [scene for scene in found if scene.events] + ending or found[:1]


def _before_delivery(position: Position, scene: Scene) -> Position:
    """A position without the new ships that open a later scene."""
    position = position.copy()
    for event in scene.all(e.Arrived) if scene.phase == "production" else ():
        with suppress(KeyError, ValueError):  # an edited record may tell of ships that it does not place
            position.remove(event.side, event.hex, stack(read_ships(position.rules.rosters[event.side], event.units)))
    return position


def _scene_of(event: e.Event, scene: Scene) -> Scene:
    """A new scene if the event opens one."""
    match event:
        case e.TurnBegan():
            return Scene(event.turn, event.side, INCOME if event.income else "starting position", scene.position)
        case e.PhaseBegan() if event.phase != "setup" and (event.phase, scene.phase) != ("repair", INCOME):
            return Scene(scene.turn, scene.mover, event.phase, scene.position)
        case e.Ordered() | e.Failed() if not scene.turn and event.side is not scene.mover:
            return Scene(0, event.side, f"{event.side} set-up", scene.position)
        case e.BattleBegan():
            return Scene(scene.turn, scene.mover, scene.phase, scene.position, event.hex)
        case e.RoundBegan() if scene.all(e.RoundBegan):
            return Scene(scene.turn, scene.mover, scene.phase, scene.position, scene.battle)
        case _ if scene.events and isinstance(scene.events[-1], e.BattleEnded):
            return Scene(scene.turn, scene.mover, scene.phase, scene.position)
    return scene
