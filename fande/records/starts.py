"""The points of a recorded game from which another can begin, and loading a start from a file of either kind."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attrs import define, evolve, field

from fande.formats.notation import read_order
from fande.formats.positions.clock import Clock, clock_of
from fande.formats.positions.reading import read_position
from fande.formats.positions.start import Start
from fande.game import effects, events
from fande.game.encounters import BattleOrder
from fande.game.game import Game
from fande.game.moving import Reaction
from fande.game.phase import Phase
from fande.model.errors import Refused
from fande.model.files import read_text
from fande.model.ruleset import Rules
from fande.model.sides import Side, pair
from fande.records.record import Record, RecordStep, events_in, is_record, load_record
from fande.records.verification import replay


@define
class Starts:
    """Where a game has been. A position cannot hold a move or a battle that is half done, so `last` is before any."""

    phases: list[Start] = field(factory=list)  #: the start of each phase
    last: Start | None = None
    exact: bool = True  #: whether `last` is where the game stands

    def find(self, turn: int | None = None, side: Side | None = None, phase: str | None = None) -> Start:
        """The first phase that fits. With no turn it is in the latest that has one, and with nothing given, `last`."""
        assert self.last
        if (turn, side, phase) == (None, None, None):
            return self.last.trimmed()
        fitting = [
            start
            for start in self.phases
            if turn in (None, start.position.turn)
            and side in (None, start.position.mover)
            and phase in (None, start.position.phase)
        ]
        if not fitting:
            wanted = " ".join(str(part) for part in (side, turn and f"turn {turn}", phase) if part is not None)
            span = f"it runs from {clock_of(self.phases[0])} to" if self.phases else "it stands at"
            raise Refused(f"the game has no {wanted}", f"{span} {clock_of(self.last)}")
        now = fitting[-1].position
        if turn is None and side is None:
            return fitting[-1].trimmed()
        return next(start for start in fitting if start.position.turn == now.turn).trimmed()


def starts_of(record: Record) -> Starts:
    """Referee a record again, because what it keeps of a position does not say what each ship has done."""
    found, tables = Starts(), (table for _, table in record.positions())

    def before_step(game: Game, step: RecordStep) -> None:
        table = next(tables)
        if found.last is None:
            found.last = first = record.start or Start(table)
            if first.position.turn:
                passed = _passed(first.ready(game.dice), None)
                found.phases.append(first)
                _note(found, passed[1:])
            return
        found.last = _quiet(game) or found.last
        marks_time = step.has_event(events.TurnBegan, events.PhaseBegan, events.BattleBegan)
        if marks_time and game.pending and step.order is not None:
            with suppress(Refused):  # under an earlier revision the present referee may not follow the step
                ahead = game.copy()
                passed = _passed(ahead, step)
                if not any(effects.between(ahead.position, table)):
                    _note(found, passed)

    game = replay(record, before_step).game
    standing = _quiet(game)
    found.last, found.exact = standing or found.last, standing is not None
    return found


def _note(found: Starts, passed: Iterable[Start]) -> None:
    for start in passed:
        found.last = start
        if not start.under_way:
            found.phases.append(start)


def _passed(game: Game, step: RecordStep | None) -> list[Start]:
    """Play one step, or else up to the first decision, and list the phases and battles that begin on the way."""
    passed: list[Start] = []
    before = game.position.copy()

    def hear(event: events.Event) -> None:
        nonlocal before
        now = game.position.copy()
        if isinstance(event, events.TurnBegan) and event.income:
            # The income is in by now, but nothing changes between a turn's last event and the next turn.
            before.turn, before.mover, before.phase = now.turn, now.mover, now.phase
            passed.append(Start(before))
        elif isinstance(event, events.PhaseBegan) and now.turn:
            passed.append(Start(now))
        elif isinstance(event, events.BattleBegan):
            passed.append(Start(now, under_way=True, battle=event.hex))
        elif isinstance(event, events.Blocked):  # a fighting retreat, which belongs to the battle before it
            passed.pop()
        before = now

    game.listener = hear
    if step and step.side is not None and step.order is not None:
        game.answer(read_order(game.rules, step.side, step.order), step.side)
    else:
        game.run()
    return [evolve(start, answers=game.answers) for start in passed]


def _quiet(game: Game) -> Start | None:
    """The game as it stands, unless a stack is on its way or a battle is being fought."""
    position = game.position
    if position.phase in ("opening", "over"):
        return Start(position)
    asked = game.pending[0] if game.pending else None
    if isinstance(asked, BattleOrder):
        return Start(position, game.answers, under_way=True)
    if not isinstance(asked, Phase) or isinstance(asked, Reaction):
        return None
    mover_done = position.phase == "retrograde" and asked.side is not position.mover
    under_way = bool(asked.answered) or mover_done or position.phase == "production"  # its new ships have come
    return Start(position, game.answers, under_way, pair(asked.side, asked.answered, 0), mover_done)


def load_start(path: Path, rules: Rules | None = None) -> Start:
    """The position in a file, or a saved game's as it stands. `rules` are for a position that names none."""
    text = read_text(path)
    if is_record(text):
        return evolve(starts_of(load_record(path)).find(), name=str(path))
    return read_position(text, rules, str(path))


def phases_played(record: Record) -> list[Clock]:
    """The phases that a game has been through, by its events alone."""
    found: list[Clock] = []
    now = Clock(0, None, "")
    for event in events_in(record.steps):
        if isinstance(event, events.TurnBegan):
            now = Clock(event.turn, event.side, "economics")
            found += [now] if event.income else []
        elif isinstance(event, events.PhaseBegan) and now.turn:
            found.append(now._replace(phase=event.phase))
    return found
