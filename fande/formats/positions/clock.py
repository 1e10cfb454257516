"""When in the game a position stands, as in `turn 2, Klingon, movement, Federation first`."""

import re
from typing import NamedTuple

from fande.formats.positions.start import Start
from fande.game.sequence import PHASES
from fande.model.errors import Malformed, nearest
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.sides import FEDERATION, SIDES, Side
from fande.rules.setup import empty_table

STAGES = ("opening", "setup", *PHASES, "over")
EXAMPLE = "write 'start: turn 1, Klingon, movement, Federation first'"
_SPELLINGS = {"the end": "over", "set-up": "setup", "operational movement": "movement"}
_CLOCK = re.compile(r"(?:turn ?(\S*) ?)?(?:(fed\w*|kling\w*) ?)?(during )?(.*?)(?: (\w+) first)?")


class Clock(NamedTuple):
    """What a line says of the time. Only the phase has to be given."""

    turn: int | None
    mover: Side | None
    phase: str
    first: Side | None = None
    under_way: bool = False

    def __str__(self) -> str:
        if self.phase in ("opening", "over"):
            return "opening" if self.phase == "opening" else "the end"
        phase = f"during {self.phase}" if self.under_way else self.phase
        turn, first = f"turn {self.turn}" if self.turn else "", "" if self.first is None else f"{self.first} first"
        return ", ".join(filter(None, (turn, str(self.mover), phase, first)))


def clock_of(start: Start) -> Clock:
    position = start.position
    return Clock(position.turn, position.mover, position.phase, position.first, start.under_way)


def read_stage(text: str) -> str:
    name = " ".join(text.casefold().split()).removesuffix(" phase")
    stage = _SPELLINGS.get(name, name)
    if stage not in STAGES:
        raise Malformed(f"{stage[:40]!r} is not a phase", nearest(stage, STAGES) or f"name {', '.join(PHASES)}")
    return stage


def read_clock(rules: Rules, text: str) -> Clock:
    """Read `turn 2, Klingon, during combat, Federation first`, with or without its commas."""
    words = " ".join(re.split(r"[\s,;.]+", text.casefold())).strip()
    number, mover, during, phase, first = _CLOCK.fullmatch(words).groups()  # type: ignore[union-attr]  # any line fits
    if number is not None and number not in map(str, range(1, len(rules.turns) + 1)):
        raise Malformed(f"there is no turn {number[:40]}", f"the game has turns 1 to {len(rules.turns)}")
    if not phase:
        raise Malformed("say which phase it is", f"name {', '.join(PHASES)}")
    sides = [Side.named(word) if word else None for word in (mover, first)]
    return Clock(int(number) if number else None, sides[0], read_stage(phase), sides[1], bool(during))


def table_at(rules: Rules, clock: Clock) -> Position:
    """The printed map at some time, with no ships, no EP and no command points."""
    position = empty_table(rules)
    if clock.phase in ("opening", "setup") and clock.mover is None:
        return position
    set_clock(position, clock)
    for side in SIDES:
        position.enter(side, unplaced=())
    return position


def set_clock(position: Position, clock: Clock) -> None:
    """Move a position to another time. Unless the clock says otherwise, the side to move is the first."""
    turn, mover, phase, first = clock.turn or 1, clock.mover, clock.phase, clock.first
    if phase == "over":
        first = FEDERATION if first is None else first
        turn, mover = len(position.rules.turns), first.enemy
    elif mover is None:
        raise Malformed("say whose turn it is, and which phase", EXAMPLE)
    elif phase in ("opening", "setup"):
        turn, phase = 0, "setup"
    position.turn, position.mover, position.phase = turn, mover, phase
    position.first = mover if first is None else first
    for side in SIDES:
        unpaid = phase == "economics" if side is mover else mover is position.first
        position.enter(side, incomes=max(0, turn - unpaid))
