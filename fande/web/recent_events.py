"""The recent events that one seat's page lists. Events hold no secrets, and nothing else is read."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from fande.game import events as e
from fande.model.hexes import Hex, label
from fande.model.sides import SIDES, Side
from fande.model.words import sentence
from fande.records.record import Record
from fande.views.drawing.marks import Arrow, arrows_of
from fande.views.report import describe, picked, varied
from fande.web.forms.wording import times
from fande.web.seats import Sides

MOST_ENTRIES = 60  #: in the list beside the map, which links to the whole log

_WAYPOINTS = re.compile(r"(?: -> \d{4})* -> ")
_MOVING = ("movement", "reserve movement", "combat")


class RecentEvent(NamedTuple):
    kind: str  #: "heading", "order", "battle" or "failed"
    side: Side | None
    head: str
    rest: tuple[str, ...] = ()
    fresh: bool = False  #: since this seat last answered


class LastRound(NamedTuple):
    """The round that was fired last."""

    round: e.RoundBegan
    picks: str
    intensity: str
    shots: list[e.Fired]
    then: list[str]  #: what else happened in it
    fresh: bool


def _entry(event: e.Event) -> RecentEvent | None:
    match event:
        case e.Opened():
            return RecentEvent("heading", None, f"Set-up, {event.side} first")
        case e.TurnBegan():
            return RecentEvent("heading", None, f"Turn {event.turn}, {event.side}")
        case e.Ordered() | e.Arrived() | e.Pinned():
            head, _, rest = times(_WAYPOINTS.sub(" → ", describe(event))).partition(": ")
            return RecentEvent("order", event.side, sentence(head), (rest,) if rest else ())
        case e.FellBack() if event.to is not None:
            verb = "Withdraw" if event.withdrawal else "Retreat"
            return RecentEvent("order", event.side, f"{verb} to {label(event.to)}", (times(event.ships),))
        case e.Failed():
            return RecentEvent("failed", event.side, f"Failed: {event.order}", (event.reason,))
        case e.Prevented():
            head = f"{sentence(event.what)} prevented in {label(event.hex)}"
            return RecentEvent("failed", event.side, head, (times(event.ships), sentence(times(event.cause))))
        case e.Blocked():
            return RecentEvent("order", event.side, "Fighting retreat")
        case e.Regrouped():
            return RecentEvent("order", event.side, sentence(times(event.order)))
        case e.Devastated() | e.Revised():
            return RecentEvent("battle", None, sentence(describe(event)))
        case e.BattleEnded():
            holder = "nobody" if event.side is None else event.side
            losses = tuple(f"{side}: {_losses(event, side)}" for side in SIDES)
            return RecentEvent("battle", event.side, f"Battle of {label(event.hex)}: {holder} holds", losses)
    return None


def _losses(end: e.BattleEnded, side: Side) -> str:
    fates = {"crippled": end.crippled[side], "destroyed": end.destroyed[side]}
    return "; ".join(f"{times(ships)} {fate}" for fate, ships in fates.items() if ships) or "no losses"


def _entries(told: Iterable[e.Event]) -> list[RecentEvent]:
    return list(filter(None, map(_entry, told)))


class RecentEvents:
    def __init__(self, record: Record, sides: Sides) -> None:
        self.sides = sides
        self.old: list[e.Event] = []  #: as far back as the last player turn
        self.new: list[e.Event] = []  #: from this seat's last click on
        told, turns = self.new, 0
        for step in reversed(record.steps):
            told[:0] = step.events
            turns += step.has_event(e.TurnBegan)
            if step.side in sides and step.order and not step.extra:
                told = self.old
            if turns > 1:
                break
        self.events = self.old + self.new

    def _since(self, kind: type[e.Event]) -> list[e.Event]:
        starts = [index for index, event in enumerate(self.events) if isinstance(event, kind)]
        return self.events[starts[-1] :] if starts else []

    def log(self) -> list[RecentEvent]:
        return [*_entries(self.old), *(entry._replace(fresh=True) for entry in _entries(self.new))][-MOST_ENTRIES:]

    def headlines(self) -> list[RecentEvent]:
        """List this seat's orders that have just failed, its reserves that were held, and how the last battle ended."""
        failures = [event for event in self.new if isinstance(event, e.Failed) and event.side in self.sides]
        held = [event for event in self.new if isinstance(event, e.Prevented) and event.what == "reserve movement"]
        ended = [event for event in self.new if isinstance(event, e.BattleEnded)][-1:]
        devastated = [event for event in self.new if ended and event == e.Devastated(ended[0].hex)]
        revised = [event for event in self.new if isinstance(event, e.Revised)]
        own = [event for event in held if event.side in self.sides]
        return _entries([*revised, *failures, *own, *ended, *devastated])

    def arrows(self, phase: str) -> list[Arrow]:
        """Draw all of this turn's moves until its battles are over, and after that only the new ones."""
        turn = self._since(e.TurnBegan)
        return arrows_of(turn if phase in _MOVING or len(turn) < len(self.new) else self.new)

    def battle(self) -> Hex | None:
        """Where the battle is that is being fought."""
        match self._since(e.BattleBegan):
            case [e.BattleBegan() as began, *rest] if not any(isinstance(event, e.BattleEnded) for event in rest):
                return began.hex
        return None

    def last_round(self) -> LastRound | None:
        """The last round of the battle that is being fought."""
        battle = self._since(e.BattleBegan)
        match self._since(e.RoundBegan):
            case [_, *rest] if any(isinstance(event, e.Revised) and event.set_aside for event in rest):
                return None
            case [e.RoundBegan() as round, *rest] if len(rest) < len(battle):
                shots = [event for event in rest if isinstance(event, e.Fired)]
                then = [times(text) for event in rest if event not in shots and (text := describe(event))]
                return LastRound(round, picked(round), varied(round), shots, then, len(rest) < len(self.new))
        return None
