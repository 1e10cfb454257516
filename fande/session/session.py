"""Decides who answers each decision of a game with people in it, and lets them hand over, undo and save."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from fande.game import events
from fande.game.decision import Decision, Roll
from fande.game.game import Game
from fande.model.errors import Refused
from fande.model.sides import SIDES, Side
from fande.players.base import Player
from fande.players.captain import Captain
from fande.players.orders import OrdersPlayer
from fande.players.turns import take_turn
from fande.records.record import Record, RecordStep
from fande.records.verification import BeforeStep, replay
from fande.rules.orders import Order
from fande.session.saved_game import SavedGame
from fande.session.undo import FORCED

BY_CAPTAIN = {"by": "captain"}  #: marks a step that the captain answered for a person

#: The spans of play that a person may hand over to the bot, each with the events that end it.
SPANS: dict[str, tuple[type[events.Event], ...]] = {
    "battle": (events.BattleEnded,),
    "phase": (events.Opened, events.TurnBegan, events.PhaseBegan),
    "turn": (events.Opened, events.TurnBegan),
    "game": (),
}


class Human(Captain):
    """A side that a person plays. The captain proposes his answers, and plays whatever he hands over."""


class Session:
    """Verifies a record and plays on from its end. `players` is indexed by side."""

    def __init__(
        self, record: Record, players: Sequence[Player], file: SavedGame, before_step: BeforeStep | None = None
    ) -> None:
        self.players, self.file = players, file
        self.people = [side for side in SIDES if isinstance(players[side], Human)]  #: the sides that may be asked
        self.handed_over: dict[Side, str] = {}  #: the span that the bot is playing for each
        self._undone: Side | None = None
        self._before: dict[int, Game] = {}  # the game as it stood before each step that might be undone
        indexes = count()

        def remember(game: Game, step: RecordStep) -> None:
            self._remember(next(indexes), game.copy(), step)
            if before_step:
                before_step(game, step)

        self.recording = replay(record, remember)

    @property
    def game(self) -> Game:
        return self.recording.game

    @property
    def record(self) -> Record:
        return self.recording.record

    def heed_ask_me(self) -> None:
        """Stop wherever an orders file says "ask me". Call this only if there is somebody to ask."""
        for side, player in zip(SIDES, self.players, strict=True):
            if isinstance(player, OrdersPlayer) and player.plan.has_ask_me:
                self.people.append(side)

    def questions(self) -> list[Decision]:
        """The pending decisions that a person has to answer himself."""
        return [
            decision
            for decision in self.game.pending
            if isinstance(decision, Roll)
            or (self._belongs_to_person(decision) and decision.side not in self.handed_over and not decision.forced)
        ]

    def _belongs_to_person(self, decision: Decision) -> bool:
        """An orders file leaves to its owner what it asks him about, and an answer that he has just taken back."""
        player = self.players[decision.side]
        if decision.side in self.people and isinstance(player, OrdersPlayer):
            return self._undone is decision.side or player.asks(decision)
        return decision.side in self.people

    def next_automatic(self) -> Decision | None:
        """The next decision that needs no person. Of two secret answers, a person's always comes first."""
        return None if self.questions() else next(iter(self.game.pending), None)

    def answer_automatically(self, decision: Decision) -> None:
        side, player = decision.side, self.players[decision.side]
        if not self._belongs_to_person(decision):
            take_turn(self.game, player, decision, self)
        elif decision.forced:
            self.answer(decision.default(), side, FORCED)
        else:
            self.answer(self.proposal(decision), side, BY_CAPTAIN if isinstance(player, Human) else None)

    def proposal(self, decision: Decision) -> Order:
        """What the side's bot or orders file would answer."""
        return self.players[decision.side].decide(self.game.view(decision.side), decision)

    def answer(self, order: Order, side: Side | None = None, mark: dict[str, str] | None = None) -> None:
        before = self.game.copy()
        step = self.recording.answer(order, side, mark)
        self._remember(len(self.record.steps) - 1, before, step)
        self.handed_over = {who: span for who, span in self.handed_over.items() if not step.has_event(*SPANS[span])}
        if side is self._undone and mark != FORCED:
            self._undone = None

    def hand_over(self, decision: Decision, span: str) -> None:
        """Let the bot answer for a person from this decision until the battle, phase, turn or game is over."""
        if isinstance(decision, Roll):
            raise Refused("the dice of this game are yours to roll")
        if span not in SPANS:
            raise Refused(f"the bot can finish a {', a '.join(SPANS)}")
        self.handed_over[decision.side] = span

    def take_over(self, sides: Sequence[Side]) -> None:
        self.handed_over = {side: span for side, span in self.handed_over.items() if side not in sides}

    def undo(self, point: int, sides: Sequence[Side]) -> RecordStep:
        """Go back to an `undo_point` for the people who play `sides`, and return the step that stood there."""
        taken = self.record.steps[point:]
        with self.saving():
            self.recording.rewind(point, self._before.pop(point))
            self.take_over(sides)
        self._undone = taken[0].side
        return taken[0]

    def _remember(self, index: int, game: Game, step: RecordStep) -> None:
        if step.has_event(events.Rolled):
            self._before.clear()
        self._before[index] = game

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Save whatever is done inside. If that fails or cannot be saved, the session is put back as it was."""
        earlier = self.recording.copy(), dict(self._before), dict(self.handed_over)
        try:
            yield
            self.file.save(self.record)
        except BaseException:
            self.recording, self._before, self.handed_over = earlier
            raise
