"""What one call of `fande mail` does: it checks the file that was received, then adds this player's next lines."""

from collections.abc import Callable
from typing import Self

from attrs import define

from fande.formats.faults import Fault
from fande.formats.notation import read_order
from fande.formats.positions.start import Start
from fande.game.decision import Decision
from fande.game.events import Event, Failed
from fande.game.game import Game
from fande.game.opening import Initiative
from fande.game.phase import Phase
from fande.mail.envelope import Envelope, installed_version
from fande.mail.protocol import LONGEST_NAME, Protocol, check_lines, history, new_header
from fande.mail.secret import Secret
from fande.mail.writing import EnvelopeWriter
from fande.model import overrides
from fande.model.errors import Refused
from fande.model.sides import FEDERATION, Side
from fande.players.turns import take_turn
from fande.records.record import Header, Record, key_of
from fande.rules import orders as o


@define
class Instructions:
    """What a player asks for. Without a `player`, only the lines that need no orders are added."""

    player: str | None = None
    side: Side | None = None
    first: Side | None = None
    house_rules: str = ""
    start: Start | None = None
    name: str = ""
    label: str = ""
    answer: tuple[str, ...] = ()  #: his answer to the question that the game is waiting at
    go_on: bool = False  #: leave that question to the orders


class MailCall:
    """One call of `fande mail`. It brings `protocol` and `secret` up to date, and saves neither."""

    def __init__(self, protocol: Protocol, secret: Secret, asked: Instructions) -> None:
        self.protocol, self.secret, self.asked = protocol, secret, asked
        self.seat, self.sealed = secret.seat, secret.sealed
        self.seen = secret.known  #: how many steps this player had seen before
        self.done: list[str] = []  #: the kinds of line that he has added
        self.doubts: list[Fault] = []  #: his orders that may fail
        self.repeated = False  #: he had answered this file before
        self._question_changed = False  # a new revision of the rules has changed what he came to answer
        if self.side is not None and asked.side not in (None, self.side):
            raise Refused(f"you play the {self.side} side in this game, not the {asked.side}", "check --secret")
        named = asked.side if self.side is None else self.side
        self.writer = (
            EnvelopeWriter(self.game.rules, asked.player, named, protocol.record.start) if asked.player else None
        )

    @property
    def game(self) -> Game:
        return self.protocol.game

    @property
    def side(self) -> Side | None:
        return self.protocol.side_of(self.seat)

    def add_lines(self) -> Self:
        """Add every line that this player owes, as far as he has given the orders for it."""
        protocol, before = self.protocol, self.secret
        received = len(protocol.record.steps) if protocol.authors else 0
        if protocol.recording.outdated and protocol.due.seat == self.seat:
            self._question_changed = protocol.revise()
            self.done.append("revise")
        answering = self.asked.answer and protocol.due.seat == self.seat and not self._question_changed
        if answering and protocol.due.kind != "first" and not self._question():
            raise Refused("the game is not waiting for an answer from you", "leave out --answer")
        # Each of these adds its line and returns True, or returns False if the player has still to say what he wants.
        writers: dict[str, Callable[[], bool]] = {
            "join": self._join,
            "seal": self._seal,
            "reply": self._reply,
            "reveal": self._reveal,
            "first": self._pick_first,
            "side": self._pick_side,
            "setup": self._set_up,
        }
        while (due := protocol.due).seat == self.seat and writers[due.kind]():
            self.done.append(due.kind)
        if self.done:
            protocol.end_mailing()
        base = received if received > before.known else before.received
        sent = tuple(step.line for step in protocol.record.steps[base:])
        self.secret = Secret(before.game, self.seat, base, history(protocol.record, base), sent, self.sealed)
        return self

    @property
    def _has_acted(self) -> bool:
        """Whether this call has moved the game past what the player saw when he wrote his answer."""
        return self._question_changed or any(kind != "revise" for kind in self.done)

    def _wish(self) -> Side | None:
        """The side that this player would like, if he has shown any."""
        on_joining = self.protocol.wishes[self.seat : self.seat + 1]
        wishes = self.asked.side, self.writer.wish if self.writer else None, *on_joining
        return next((wish for wish in wishes if wish is not None), None)

    def _likely_side(self) -> Side:
        """A player who does not mind leaves his opponent the side that he has orders for."""
        theirs = self.protocol.wishes[1 - self.seat]
        sides = self.side, self._wish(), None if theirs is None else theirs.enemy, FEDERATION
        return next(side for side in sides if side is not None)

    def _question(self) -> Decision | None:
        """The decision that play has stopped at, if this player has one and saw it before this call."""
        return None if self._has_acted else self.protocol.question(self.seat)

    def _join(self) -> bool:
        writer, wish = self.writer, self._wish()
        if writer and wish is not None:
            writer.check(wish, self.game.position)
        name = self.asked.name or (writer and writer.bot) or ""
        if len(name) > LONGEST_NAME:
            raise Refused(f"a name may be {LONGEST_NAME} characters long at most")
        self.protocol.add_line("join", name=name, wish=key_of(wish))
        return True

    def _seal(self) -> bool:
        envelope = self._envelope()
        if envelope:
            self.sealed, version = envelope, installed_version()
            self.protocol.add_line("seal", seal=envelope.seal(self.protocol.sealed_at, version), version=version)
        return bool(envelope)

    def _reply(self) -> bool:
        self._check_version()
        envelope = self._envelope()
        if envelope:
            self.protocol.add_line("reply", **envelope.to_json())
        return bool(envelope)

    def _reveal(self) -> bool:
        self._check_version()
        if self.sealed is None:
            raise Refused("the secret file does not hold the orders that you sealed")
        self.protocol.add_line("reveal", **self.sealed.to_json())
        self.sealed = None
        return True

    def _check_version(self) -> None:
        """Refuse another version before the dice exist, so that versions are never a way out of a bad roll."""
        if self.protocol.version != installed_version():
            raise Refused(
                f"these orders were sealed under fande {self.protocol.version}, and this is {installed_version()}",
                "install that version, for both players' orders must be played the same way on both machines",
            )

    def _envelope(self) -> Envelope | None:
        writer, side = self.writer, self.side
        if side is None or not self.game.position.turn:
            return Envelope()
        question = self._question()
        if writer is None:
            if question and (self.asked.answer or self.asked.go_on):
                raise Refused("the rest of the turn needs orders too", "add --player")
            return None
        answer = self._answer(question) if question and self.asked.answer else None
        stopped_at = self.protocol.question(self.seat)
        if stopped_at and writer.asks(stopped_at) and not (answer or (question and self.asked.go_on)):
            return None
        doubts = writer.check(side, self.game.position)
        self.doubts += [doubt for doubt in doubts if doubt.text not in self.protocol.made]
        return writer.envelope(self.game, side, answer)

    def _answer(self, decision: Decision) -> str:
        """Read --answer and try it on a copy of the game, because a mistake cannot be corrected once it is sealed."""
        order, *more = (read_order(decision.rules, decision.side, text) for text in self.asked.answer)
        if isinstance(decision, Phase):
            given = [single for one in (order, *more) for single in o.parts(one) if single != o.DONE]
            order = o.Batch((*given, o.DONE))
        elif more:
            raise Refused("this decision takes one answer")
        heard: list[Event] = []
        trial = self.game.copy()
        trial.listener = heard.append
        trial.answer(order, decision.side)
        for event in heard:
            if isinstance(event, Failed) and event.side is decision.side:
                raise Refused(f"{event.order}: {event.reason}")
        return str(order)

    def _pick_first(self) -> bool:
        words = [word.strip().casefold() for word in self.asked.answer if not self._has_acted]
        if words:
            if words not in (["first"], ["second"]):
                raise Refused("you won the opening roll", "give --answer first or --answer second")
            myself = words == ["first"]
        elif self.writer:
            side = self._likely_side()
            decision = Initiative(self.game.position, side)
            order = self.writer.player().decide(self.game.view(side).showing(decision), decision)
            myself = decision.check(order) is side
        else:
            return False
        self.protocol.add_line("first", seat=self.seat if myself else 1 - self.seat)
        return True

    def _pick_side(self) -> bool:
        if self._wish() is None and not self.writer:
            return False
        self.protocol.add_line("side", side=self._likely_side().key)
        return True

    def _set_up(self) -> bool:
        if self.writer is None or self.side is None:
            return False
        self.writer.check(self.side, self.game.position)
        player = self.writer.player()
        while self.protocol.due.kind == "setup" and self.protocol.due.seat == self.seat:
            take_turn(self.game, player, self.game.pending[0], self)
        return True

    def answer(self, order: o.Order, side: Side | None = None) -> None:
        """Take a set-up order from `take_turn`."""
        self.protocol.add_setup_order(self.game.decision(side).side, str(order))


def start(asked: Instructions) -> MailCall:
    if asked.first is not None and asked.side is None:
        raise Refused("--first needs --side", "leave both out, and the opening roll decides")
    side = asked.side
    if asked.start and side is None and asked.start.position.phase != "opening":  # no opening roll will settle it
        wish = (
            EnvelopeWriter(asked.start.position.rules, asked.player, None, asked.start).wish if asked.player else None
        )
        side = asked.start.position.mover if wish is None else wish
    protocol = Protocol(new_header(asked.house_rules, side, asked.first, asked.label).beginning_at(asked.start))
    protocol.lay_out()
    return MailCall(protocol, _new_secret(protocol.record, 0), asked).add_lines()


def carry_on(record: Record, secret: Secret | None, asked: Instructions) -> MailCall:
    """Answer a record that was received. A player who has no secret yet joins the game."""
    _check_terms(record, asked, joining=secret is None)
    whole = secret.recognise(record) if secret else record
    protocol = check_lines(whole, trusted=secret.known if secret else 0)
    if secret is None and len(protocol.names) > 1:
        raise Refused("this game has both its players, and there is no such secret file", "name the one that you use")
    call = MailCall(protocol, secret or _new_secret(record, 1), asked).add_lines()
    if secret and whole is not record:
        call.repeated, call.seen = True, secret.received
    return call


def _new_secret(record: Record, seat: int) -> Secret:
    return Secret(record.header.extra["id"], seat, 0, history(record, 0))


def _check_terms(record: Record, asked: Instructions, joining: bool) -> None:
    """Whoever joins must name the house rules himself, so that none can be slipped in."""
    agreed = record.header.house_rules
    if (joining or asked.house_rules) and overrides.parse(agreed) != overrides.parse(asked.house_rules):
        if not overrides.parse(agreed):
            raise Refused("this game is under the standard rules, and not those of --rules")
        raise Refused(
            f"this game is under other rules: {' '.join(agreed.split())[:300]}",
            "if you agree to them, give the same rules file with --rules",
        )
    if asked.start and Header().beginning_at(asked.start).start != record.header.start:
        raise Refused("this game was not started from the position that --from names", "compare it with fande position")
    if asked.first is not None and asked.first is not record.header.first:
        raise Refused(f"this game was not started with --first {asked.first.key}")
