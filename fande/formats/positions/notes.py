"""The notes in brackets that say what the counters of a line have done, as in `Klingon at 1910 (moved)`."""

from collections.abc import Collection, Iterable

from fande.model import status
from fande.model.errors import Malformed, nearest

STATUSES = {
    "new": status.NEW,
    "scheduled": status.SCHEDULED,
    "repaired": status.REPAIRED,
    "moved": status.MOVED,
    "reacted": status.REACTED,
    "fought": status.FOUGHT,
    "damaged": status.DAMAGED,
    "retreated": status.RETREATED,
    "blocked": status.BLOCKED,
    "supplying": status.TASKED | status.SUPPLYING,
    "deploying": status.TASKED | status.DEPLOYING,
    "upgrading": status.TASKED | status.UPGRADING,
    "fortifying": status.TASKED | status.FORTIFYING,
    "mission done": status.TASKED,
}
#: Ships with neither of these notes began the player turn as well supplied as they are now.
CUT_OFF, SUPPLIED = "began cut off", "began in supply"
BROKEN_UP = "broken up"  #: a reserve that has lost the ships which could lead it
BUILT = "built in play"  #: a BATS that is not the printed one
ON_SHIPS = (*STATUSES, CUT_OFF, SUPPLIED)


def check_notes(notes: Iterable[str], allowed: Collection[str]) -> None:
    for note in notes:
        if note not in allowed:
            fix = nearest(note, allowed) or (f"the notes are {', '.join(allowed)}" if allowed else "leave it out")
            raise Malformed(f"this line takes no note {note[:40]!r}", fix)


def read_status(notes: Iterable[str]) -> int:
    bits = 0
    for note in notes:
        bits |= status.CUT_OFF if note == CUT_OFF else STATUSES.get(note, 0)
    return bits


def write_status(bits: int) -> list[str]:
    notes = []
    for note, meaning in STATUSES.items():
        if bits & meaning == meaning:
            notes.append(note)
            bits &= ~meaning
    return notes
