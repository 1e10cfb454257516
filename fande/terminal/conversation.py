"""Plays a session at the terminal: puts each question to its person, and tells him what came of it."""

from pathlib import Path

from fande.game.decision import Decision, Roll
from fande.game.events import PhaseBegan
from fande.game.phase import Phase
from fande.model.errors import Refused
from fande.model.files import write_file
from fande.model.sides import SIDES
from fande.players.turns import play_out
from fande.records.record import events_in
from fande.rules.orders import DONE, Order
from fande.session.saved_game import USUAL_NAME, unused
from fande.session.session import Session
from fande.session.undo import undo_point
from fande.terminal.question import Question
from fande.terminal.terminal import Terminal
from fande.views import drawing
from fande.views.drawing.marks import arrows_of
from fande.views.report import ROUNDS, Narrator, clock

RECAP = 12  #: how many lines of the report a resumed game opens with


class Conversation:
    def __init__(self, session: Session, terminal: Terminal) -> None:
        self.session, self.terminal = session, terminal
        if terminal.attended:
            session.heed_ask_me()
        self._narrator = Narrator(session.game.rules, ROUNDS)
        self._steps_told = 0
        self._map: Path | None = None

    @property
    def attended(self) -> bool:
        """Whether a person takes part, if only to roll the dice."""
        return bool(self.session.people) or self.session.record.header.dice == "entered"

    def play(self) -> None:
        """Play to the end, unless a person quits, which raises `Quit`."""
        session = self.session
        if session.game.pending:
            if self.attended:
                self._converse()
            else:
                play_out(session.game, session.players, session.recording)
            for side in SIDES:
                for remark in session.players[side].remarks(session.game):
                    session.recording.note(side, remark)
        if session.file.path:
            session.file.save(session.record)

    def _converse(self) -> None:
        session = self.session
        path = session.file.save(session.record)
        self.terminal.say(f"Each answer is saved in {path}. Type help at any prompt, or quit.")
        self.terminal.say(*self._news()[-RECAP:])
        while session.game.pending:
            if decision := session.next_automatic():
                session.answer_automatically(decision)
            else:
                self._ask(session.questions()[0])
        self._save_and_tell()

    def _ask(self, decision: Decision) -> None:
        self._save_and_tell()
        side = decision.side
        question = Question(self, self.session.game.view(side), decision, self._proposal(decision))
        if len(self.session.questions()) > 1:
            self.terminal.say("", f"== The {side} player's {decision.name} is secret. {side.enemy}, look away.")
            if self.terminal.attended:
                self.terminal.read(f"{side}, press Enter when ready> ")
            with self.terminal.privately():
                order = question.ask()
        else:
            order = question.ask()
        if order is not None:
            self.session.answer(order, side)
            self._save_and_tell()

    def _proposal(self, decision: Decision) -> Order | None:
        """Once a person has given orders of his own in a phase, Enter adds nothing to them."""
        if isinstance(decision, Roll):
            return None
        if isinstance(decision, Phase) and decision.answered and decision.allows(DONE):
            return DONE
        return self.session.proposal(decision)

    def _save_and_tell(self) -> None:
        if self._steps_told < len(self.session.record.steps):
            self.session.file.save(self.session.record)
            self.terminal.say(*self._news())
            if self._map:
                self.draw_map()

    def _news(self) -> list[str]:
        steps = self.session.record.steps
        untold, self._steps_told = steps[self._steps_told :], len(steps)
        return list(self._narrator.tell(events_in(untold)))

    def undo(self) -> None:
        point = undo_point(self.session.record, self.session.people)
        if point is None:
            raise Refused("there is no answer of yours since the last die, revealed secret or change of rules")
        taken = self.session.undo(point, SIDES)
        self._narrator, self._steps_told = Narrator(self.session.game.rules, ROUNDS), 0
        self._news()  # the new narrator has to learn whose turn and which battle it is
        self.terminal.say(f"  Taken back: {'; '.join((taken.order or '').splitlines())}")
        if self._map:
            self.draw_map()

    def hand_over(self, decision: Decision, span: str) -> None:
        if span == "battle" and not self._narrator.battle:
            raise Refused("no battle is being fought")
        self.session.hand_over(decision, span or ("battle" if self._narrator.battle else "phase"))

    def draw_map(self) -> str:
        """Draw the position, with arrows for the moves since the last movement or retrograde phase began."""
        position, events = self.session.game.position, events_in(self.session.record.steps)
        openings = PhaseBegan("movement"), PhaseBegan("retrograde")
        start = max((index for index, event in enumerate(events) if event in openings), default=0)
        arrows = arrows_of(events[start:])
        self._map = self._map or unused((self.session.file.path or USUAL_NAME).with_suffix(".svg"))
        write_file(self._map, drawing.draw(position, arrows=arrows, title=f"At {clock(position)}"))
        return f"  The map is in {self._map}. Open it in a browser, and reload it after any answer."
