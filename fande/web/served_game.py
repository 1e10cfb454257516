"""A session as the server runs it: with private links, and with pages that may be out of date."""

import threading
import time
from pathlib import Path

from fande.formats.notation import read_order
from fande.game.decision import Decision
from fande.model.errors import Refused
from fande.model.sides import SIDES
from fande.records.record import load_record
from fande.rules.orders import Order
from fande.session.saved_game import SavedGame
from fande.session.session import Session
from fande.session.undo import undo_point
from fande.web.seats import Seats, Sides, new_token, same

BOT_SECONDS = 0.5  #: how long bots play on before the page is shown how far they have got


class Stale(Refused):
    """An answer to a question that is no longer being asked."""


class ServedGame:
    """Hold `lock` while you use one."""

    def __init__(self, path: Path, seats: Seats) -> None:
        self.path, self.seats = path, seats
        self.lock = threading.Lock()
        self.load()

    def load(self) -> None:
        if not self.path.exists():
            raise Refused(f"{self.path.name} is no longer in the folder")
        file, record = SavedGame(self.path, private=True), load_record(self.path)
        if (seed := record.header.seed) is None:
            raise Refused(f"{self.path.name} is not played with the referee's dice")
        players = [self.seats[side].player(record.rules, side, seed, record.start) for side in SIDES]
        self.session = Session(record, players, file)
        self._outdate_pages()

    def _outdate_pages(self) -> None:
        self._token = new_token()
        self.proposals: dict[str, tuple[Order, str]] = {}  #: for each stamp, the answer on offer and any reason for it

    def sides(self, token: str) -> Sides:
        return tuple(side for side in SIDES if same(self.seats[side].token, token))

    def asked(self, sides: Sides) -> Decision | None:
        """With real dice, a person also rolls for the bot that he plays against."""
        own = (*sides, *(side for side in SIDES if side not in self.session.people))
        return next((decision for decision in self.session.questions() if decision.side in own), None)

    def stamp(self, sides: Sides) -> str:
        """A name for what these sides are looking at. It does not change when the enemy seals an answer."""
        decision = self.asked(sides)
        return f"{self._token}.{self.session.game.answers}.{decision.side.key if decision else 'waiting'}"

    def proposal(self, decision: Decision) -> tuple[Order, str]:
        stamp = self.stamp((decision.side,))
        if stamp not in self.proposals:
            self.proposals[stamp] = self.session.proposal(decision), ""
        return self.proposals[stamp]

    def question(self, sides: Sides, stamp: str) -> Decision:
        """Return the decision that a page was showing, or raise `Stale` if it is no longer open."""
        decision = self.asked(sides)
        if decision is None or stamp != self.stamp(sides):
            raise Stale("the page was out of date, so that click changed nothing")
        return decision

    def answer(self, decision: Decision, text: str) -> None:
        with self.session.saving():
            self.session.answer(read_order(decision.rules, decision.side, text), decision.side)
            self._play_on()

    def undo_point(self, sides: Sides) -> int | None:
        """Nobody takes back a choice once the enemy has answered it, but two at one screen may go back in turn."""
        return None if self.session.game.over else undo_point(self.session.record, sides, past_enemy=False)

    def undo(self, sides: Sides, stamp: str) -> None:
        if stamp != self.stamp(sides):
            raise Stale("the page was out of date, so nothing was undone")
        point = self.undo_point(sides)
        if point is None:
            raise Refused("nothing can be taken back past a die or the enemy's answer")
        self.session.undo(point, sides)
        self._outdate_pages()

    @property
    def busy(self) -> bool:
        """Whether the next answer is one that the server gives."""
        return self.session.next_automatic() is not None

    def play_on(self) -> None:
        if self.busy:
            with self.session.saving():
                self._play_on()

    def _play_on(self) -> None:
        deadline = time.monotonic() + BOT_SECONDS
        while (decision := self.session.next_automatic()) and time.monotonic() < deadline:
            self.session.answer_automatically(decision)
