"""Writes a record as its game is played."""

from collections.abc import Mapping
from copy import copy
from typing import TYPE_CHECKING, Any

from fande.game import effects, revision
from fande.game.dice import SeededDice, asked_dice
from fande.game.events import Event
from fande.game.game import Game
from fande.game.sequence import new_game
from fande.model.errors import Refused
from fande.model.position import Position
from fande.model.sides import Side
from fande.records.record import Header, Record, RecordStep, store_event
from fande.rules.orders import Order

if TYPE_CHECKING:
    from fande.records.earlier import EarlierPlay


class Recording:
    """A game and its record, which grows with each answer.

    If the header is of an earlier revision of the rules, it is `outdated` and takes no answer before `revise`.
    """

    def __init__(self, header: Header) -> None:
        self.record = Record(header)
        rules = self.record.rules
        self.caveats: list[str] = []  #: what verification could not recheck, or a judge should know
        self._heard: list[Event] = []
        seeded = header.dice == "seeded" and header.seed is not None
        dice = SeededDice(header.seed or 0) if seeded else asked_dice
        self.outdated = header.revision < revision.PRESENT
        self.earlier: EarlierPlay | None = None  #: the steps that were played under earlier revisions
        if self.outdated:
            from fande.records import earlier  # slow to import, and most records are of the present revision

            self.earlier = earlier.EarlierPlay(header, rules, dice)
            self.game: Game = self.earlier.game
        else:
            start, hear = self.record.start, self._heard.append
            self.game = start.playable().game(dice, hear) if start else new_game(rules, dice, header.first, hear)
            self._write(None, None, Position(rules), {})

    @property
    def finished(self) -> bool:
        return self.game.position.phase == "over"

    def revise(self, extra: Mapping[str, Any] | None = None) -> RecordStep:
        """Bring an outdated game under the present rules, and append the step that notes the change."""
        if not (self.outdated and self.earlier) or self.finished:
            why = "is over" if self.finished else f"is under revision {revision.PRESENT} already"
            raise Refused(f"it notes a change of rules in a game that {why}", "the record has been edited")
        before = self.game.position
        self.game, self._heard = self.earlier.go_on()
        self.game.listener, self.outdated = self._heard.append, False
        return self._write(None, None, before, extra or {})

    def answer(
        self, order: Order, side: Side | None = None, extra: Mapping[str, Any] | None = None, text: str | None = None
    ) -> RecordStep:
        """Answer the game and append the step, worded as `text` if that is given. A refused answer changes nothing."""
        if self.outdated:
            raise Refused("this game is under an earlier revision of the rules, and has to be revised first")
        side, before = self.game.decision(side).side, self.game.position
        self.game.answer(order, side)
        return self._write(side, text or str(order), before, extra or {})

    def note(self, side: Side | None, text: str | None, extra: Mapping[str, Any] | None = None) -> RecordStep:
        self.record.steps.append(RecordStep(side, note=text, extra=extra or {}))
        return self.record.steps[-1]

    def rewind(self, index: int, game: Game) -> None:
        """Drop the answers from this index on, but keep any notes. `game` is a copy made before the first of them."""
        self.record.steps[index:] = [step for step in self.record.steps[index:] if step.order is None]
        self.game = game.copy()
        self.game.listener = self._heard.append

    def copy(self) -> "Recording":
        """Return an independent game and record, with the same dice to come."""
        twin = copy(self)
        twin.record, twin._heard = Record(self.record.header, list(self.record.steps)), []
        twin.game = self.game.copy()
        twin.game.listener = twin._heard.append
        return twin

    def _write(self, side: Side | None, order: str | None, before: Position, extra: Mapping[str, Any]) -> RecordStep:
        after = self.game.position
        changes = [] if after is before else list(effects.between(before, after))
        step = RecordStep(side, order, list(map(store_event, self._heard)), changes, None, extra)
        step.events = self._heard.copy()  # so that they need not be read back
        self._heard.clear()
        self.record.steps.append(step)
        return step
