"""What has happened lately, as one seat is told it. Only events are read, and they hold no secret."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from fande.formats.record import Record
from fande.game import events as e
from fande.model.ruleset import Rules
from fande.views.drawing import Arrow, arrows_of
from fande.views.report import ORDERS, describe, narrate
from fande.web.table import Sides

_WAYPOINTS = re.compile(r"(?: -> \d{4})* -> ")
_MOVING = ("movement", "reserve movement", "combat")


class Line(NamedTuple):
    text: str
    kind: str  #: "heading", "battle", "failed", "detail" or "order"
    fresh: bool = False  #: since this seat last answered


class Volley(NamedTuple):
    """The round that was fired last."""

    round: e.RoundBegan
    shots: list[e.Fired]
    then: list[str]


def lines(rules: Rules, told: Iterable[e.Event], detail: int) -> list[Line]:
    return [Line(text.strip(), _kind(text)) for text in narrate(rules, told, detail) if text]


def _kind(text: str) -> str:
    kinds = {"heading": r"\S", "detail": r" {4}", "battle": r"  (\d{4}:|Battle)", "failed": r"  \w+ order FAILED"}
    return next((kind for kind, start in kinds.items() if re.match(start, text)), "order")


class Story:
    def __init__(self, record: Record, sides: Sides) -> None:
        self.rules = record.rules
        self.old: list[e.Event] = []
        self.new: list[e.Event] = []  #: from this seat's last click on
        told, turns = self.new, 0
        for step in reversed(record.steps):
            told[:0] = step.events
            turns += sum(isinstance(event, e.TurnBegan) for event in step.events)
            if step.side in sides and step.order and not step.extra:
                told = self.old
            if turns > 1 and told is self.old:
                break
        self.events = self.old + self.new

    def _since(self, kind: type[e.Event]) -> list[e.Event]:
        starts = [index for index, event in enumerate(self.events) if isinstance(event, kind)]
        return self.events[starts[-1] :] if starts else []

    def log(self) -> list[Line]:
        start = next((i for i, event in enumerate(self.old) if isinstance(event, e.TurnBegan | e.Opened)), 0)
        seen = len(lines(self.rules, self.old[start:], ORDERS))
        return [
            Line(_WAYPOINTS.sub(" → ", line.text), line.kind, index >= seen)
            for index, line in enumerate(lines(self.rules, self.events[start:], ORDERS))
        ]

    def arrows(self, phase: str) -> list[Arrow]:
        """The moves that led to this turn's battles, and after them only those that are news."""
        return arrows_of(self._since(e.TurnBegan) if phase in _MOVING else self.new)

    def outcomes(self) -> list[e.BattleEnded]:
        return [event for event in self.new if isinstance(event, e.BattleEnded)]

    def failures(self, sides: Sides) -> list[e.Failed]:
        return [event for event in self.new if isinstance(event, e.Failed) and event.side in sides]

    def volley(self) -> Volley | None:
        """The last round of the battle that is being fought."""
        battle = self._since(e.BattleBegan)
        match self._since(e.RoundBegan):
            case [e.RoundBegan() as round, *rest] if len(rest) < len(battle):
                shots = [event for event in rest if isinstance(event, e.Fired)]
                return Volley(
                    round, shots, [text for x in rest if not isinstance(x, e.Fired) and (text := describe(x))]
                )
        return None
