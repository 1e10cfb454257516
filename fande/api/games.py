"""Starting, loading, playing and saving a game."""

import secrets
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from attrs import evolve

from fande.formats.notation import read_order
from fande.formats.positions.clock import read_stage
from fande.formats.positions.start import Start
from fande.game.decision import Decision, Roll
from fande.game.game import View
from fande.model.errors import Refused
from fande.model.position import Position
from fande.model.ruleset import Rules, load_rules
from fande.model.sides import SIDES, Side
from fande.players.base import Player
from fande.players.from_position import maker_from
from fande.players.turns import take_turn
from fande.records.record import Header, load_record
from fande.records.recording import Recording
from fande.records.starts import load_start, starts_of
from fande.records.verification import replay
from fande.rules.orders import Order
from fande.rules.victory import Result

#: A player, its class, or a name as on the command line.
Seat = Player | Callable[[int], Player] | str


def as_side(side: Side | str) -> Side:
    return side if isinstance(side, Side) else Side.named(str(side))


def read_answer(decision: Decision, text: str) -> Order:
    """Read an answer to a decision from the words of an orders file. Raises `Malformed` if they cannot be read.

    >>> fande.read_answer(fande.new_game(1).decision(), "intensity 4") == fande.orders.Intensity(4)
    True
    """
    return read_order(decision.rules, decision.side, text)


class RecordedGame:
    """A game that keeps its record, so that it can be saved, reported and scored like any other.

    >>> game = fande.new_game(seed=1)
    >>> game.play("passive", "passive").winner, game.over
    (None, True)
    """

    def __init__(self, recording: Recording, path: Path | None = None) -> None:
        self._recording, self._game, self._path = recording, recording.game, path

    def __repr__(self) -> str:
        waiting = " and ".join(f"{decision.side} {decision.name}" for decision in self.pending)
        return f"<Game in turn {self.position.turn}, waiting for {waiting}>" if waiting else "<Game over>"

    @property
    def rules(self) -> Rules:
        return self._game.rules

    @property
    def position(self) -> Position:
        """The table as it stands. Later answers leave it as it is."""
        return self._game.position

    @property
    def pending(self) -> tuple[Decision, ...]:
        """What is being asked: two decisions while both sides owe a secret answer, and none at the end."""
        return self._game.pending

    @property
    def over(self) -> bool:
        return self._game.over

    @property
    def earlier_rules(self) -> str | None:
        """What loading could check of a game that began under an earlier revision of the rules, or else None."""
        return self._recording.earlier.account() if self._recording.earlier else None

    def decision(self, side: Side | str | None = None) -> Decision:
        """What a side is being asked, or the first thing that anyone is."""
        return self._game.decision(None if side is None else as_side(side))

    def view(self, side: Side | str) -> View:
        """What a side may know: neither the enemy's secrets nor the dice to come."""
        return self._game.view(as_side(side))

    def answer(self, order: Order | str, side: Side | str | None = None) -> None:
        """Answer a pending decision and play on to the next. An answer that is `Refused` changes nothing."""
        decision = self.decision(side)
        self._recording.answer(read_answer(decision, order) if isinstance(order, str) else order, decision.side)

    def play(
        self, federation: Seat = "captain", klingon: Seat = "captain", until: Callable[[Decision], bool] | None = None
    ) -> Result:
        """Have two players go on to the end, or `until` some decision is next. Returns the score as it stands."""
        seats, game = (federation, klingon), self._game
        players = [self._seated(seats[side], side) for side in SIDES]
        if not any((header := self._recording.record.header).players):
            names = [seat if isinstance(seat, str) else type(players[side]).__name__ for side, seat in enumerate(seats)]
            self._recording.record.header = evolve(header, players=(names[0], names[1]))
        while game.pending and not (until and until(game.pending[0])):
            decision = game.pending[0]
            if isinstance(decision, Roll):
                raise Refused(f"this game's dice are not seeded, and the die for {decision.die} is wanted")
            take_turn(game, players[decision.side], decision, self._recording)
        return self.result()

    def _seated(self, seat: Seat, side: Side) -> Player:
        if isinstance(seat, Player):
            return seat
        make = maker_from(self._recording.record.start, self.rules, seat, side) if isinstance(seat, str) else seat
        return make(self._recording.record.header.seed or 0)

    def result(self) -> Result:
        """The score, as the game stands."""
        return self._game.result()

    def start_at(self, turn: int | None = None, side: Side | str | None = None, phase: str | None = None) -> Start:
        """The position as a turn, a side's half of it or a phase began, or else as the game stands."""
        starts = starts_of(self._recording.record)
        return starts.find(turn, None if side is None else as_side(side), phase and read_stage(phase))

    def copy(self) -> "RecordedGame":
        """An independent game with the same dice to come. For fresh dice use `view(side).playout(seed)`."""
        return RecordedGame(self._recording.copy())

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the record. Only the file that this game came from, or last went to, is replaced unasked."""
        path = Path(path)
        if path.exists() and not overwrite and path.resolve() != self._path:
            raise Refused(f"{path} exists already", "choose another name, or pass overwrite=True")
        self._recording.record.save(path)
        self._path = path.resolve()


def new_game(
    seed: int | None = None, *, first: Side | str | None = None, rules: Rules | None = None, start: Start | None = None
) -> RecordedGame:
    """Start a game. The seed fixes the dice, and unless `first` is given the opening roll decides who goes first.

    With `start`, the game begins from that position.

    >>> fande.new_game(seed=1, first="klingon")
    <Game in turn 0, waiting for Klingon setup>
    """
    if seed is not None and type(seed) is not int:
        raise Refused(f"a seed is a whole number, not a {type(seed).__name__}")
    if not isinstance(start, Start | None):
        raise Refused(f"a game cannot start from a {type(start).__name__}", "use read_position or load_position")
    header = Header(
        dice="seeded",
        seed=secrets.randbelow(10**9) if seed is None else seed,
        first=None if first is None else as_side(first),
        house_rules=(start.under(rules) if start else rules or load_rules()).overrides,
    )
    return RecordedGame(Recording(header.beginning_at(start)))


def load_game(path: str | PathLike[str]) -> RecordedGame:
    """Load a saved game, ready to go on. Raises `Refused` if it cannot be read, or the referee does not bear it out.

    >>> fande.new_game(seed=1, first="klingon").save("game.fande")
    >>> fande.load_game("game.fande").decision().name
    'setup'
    """
    return RecordedGame(replay(load_record(Path(path))), Path(path).resolve())


def load_position(path: str | PathLike[str], rules: Rules | None = None) -> Start:
    """Load a position file, or a saved game as it stands. Raises `Refused` with all the faults of a position.

    >>> fande.new_game(seed=1, first="klingon").save("game.fande")
    >>> fande.new_game(seed=2, start=fande.load_position("game.fande"))
    <Game in turn 0, waiting for Klingon setup>
    """
    return load_start(Path(path), rules)
