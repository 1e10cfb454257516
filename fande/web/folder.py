"""The folder that is served. A request can reach a file only by a name that the folder itself lists."""

import secrets
import threading
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from fande.formats.positions.start import Start
from fande.model.errors import Refused
from fande.model.files import write_file
from fande.model.ruleset import Rules
from fande.model.sides import SIDES, Side, pair
from fande.records.record import Header
from fande.records.recording import Recording
from fande.web.seats import Seat, Seats, load_seats, new_token, same, save_seats
from fande.web.served_game import ServedGame

RECORD, SEATS, ORDERS = ".fande", ".seats", ".txt"


class Missing(Refused):
    """What was asked for does not exist, or is not for whoever asked."""


class Folder:
    def __init__(self, path: Path, rules: Rules) -> None:
        self.path, self.rules = path, rules
        self.lock = threading.RLock()  #: held while a new name is taken
        self._games: dict[str, ServedGame] = {}

    def entries(self) -> Iterator[Path]:
        """List the folder without its symbolic links, which may lead anywhere."""
        return (entry for entry in self.path.iterdir() if not entry.is_symlink() and not entry.name.startswith("."))

    def files(self, suffix: str) -> list[Path]:
        """List the files that have this suffix, newest first."""
        found = [entry for entry in self.entries() if entry.suffix == suffix and entry.is_file()]
        return sorted(found, key=lambda file: (file.stat().st_mtime_ns, file.name), reverse=True)

    def find(self, name: str) -> Path:
        for entry in self.entries():
            if entry.name == name:
                return entry
        raise Missing("there is nothing of that name here")

    def unused(self, stem: str, *suffixes: str) -> Path:
        """Return the first of stem-1, stem-2 and so on that is free with every one of these suffixes."""
        taken = {entry.name.casefold() for entry in self.path.iterdir()}
        names = (f"{stem}-{number}" for number in count(1))
        return self.path / (next(n for n in names if taken.isdisjoint(n + end for end in suffixes)) + suffixes[0])

    def new_game(
        self,
        players: tuple[str, str],
        seats: Seats,
        first: Side | None,
        seed: int | None,
        dice: str = "seeded",
        start: Start | None = None,
    ) -> ServedGame:
        rules = start.position.rules if start else self.rules
        for side in SIDES:
            seats[side].player(rules, side, 0, start)  # refuses an unusable opponent before any file is made
        seed = secrets.randbits(63) if seed is None else seed  # too many to search for one that fits the dice seen
        with self.lock:
            path = self.unused("game", RECORD, SEATS)
            header = Header(players, dice, seed, first, rules.overrides, path.stem).beginning_at(start)
            write_file(path, Recording(header).record.text(), private=True)
            save_seats(path.with_suffix(SEATS), seats)
            self._games.pop(path.stem, None)  # a game of that name may have been deleted
            return self.game(path.stem)

    def game(self, name: str) -> ServedGame:
        with self.lock:
            if name not in self._games:
                self._games[name] = ServedGame(self.find(name + RECORD), load_seats(self.find(name + SEATS)))
            return self._games[name]

    def invited(self, name: str, invitation: str) -> tuple[ServedGame, Side]:
        served = self.game(name)
        for side in SIDES:
            if same(served.seats[side].invitation, invitation):
                return served, side
        raise Missing("this invitation is wrong, or has been taken already", "ask for a new game if it was not by you")

    def take_seat(self, name: str, invitation: str) -> str:
        """Exchange an invitation for a private link's token."""
        with self.lock:
            served, side = self.invited(name, invitation)
            seats = pair(side, Seat(token=new_token()), served.seats[side.enemy])
            save_seats(served.path.with_suffix(SEATS), seats)
            served.seats = seats
            return seats[side].token
