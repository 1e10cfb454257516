"""Who plays each side of a served game, and the private links that lead to their seats.

This is kept beside the record and not in it, because a finished record is handed to both players.
"""

import json
import secrets
from pathlib import Path

from attrs import asdict, frozen

from fande.formats.positions.start import Start
from fande.model.errors import Malformed, newer_format
from fande.model.files import read_text, write_file
from fande.model.ruleset import Rules
from fande.model.sides import SIDES, Side
from fande.orders_files.plan import read_plan
from fande.players.base import Player
from fande.players.lookup import bot, following
from fande.session.session import Human

VERSION = 1


def new_token() -> str:
    return secrets.token_urlsafe(16)


def same(secret: str, offered: str) -> bool:
    return bool(secret) and secrets.compare_digest(secret.encode(), offered.encode(errors="replace"))


@frozen
class Seat:
    """Who plays one side. Exactly one of the fields is filled."""

    token: str = ""  #: a person's private link; two who share a screen share it
    invitation: str = ""  #: works once, and is exchanged for a token that nobody else has seen
    bot: str = ""
    orders: str = ""  #: the text of an orders file

    def player(self, rules: Rules, side: Side, seed: int, start: Start | None = None) -> Player:
        if self.orders:
            plan = read_plan(rules, self.orders, "the orders file", side)
            return following(plan.played_from(start))(seed)
        return bot(self.bot)(seed) if self.bot else Human()


Seats = tuple[Seat, Seat]
Sides = tuple[Side, ...]  #: the sides that one link plays, which is both on a shared screen


def in_two_browsers(seats: Seats) -> bool:
    return all(seat.token or seat.invitation for seat in seats) and seats[0].token != seats[1].token


def save_seats(path: Path, seats: Seats) -> None:
    sides = {side.key: {name: value for name, value in asdict(seats[side]).items() if value} for side in SIDES}
    write_file(path, json.dumps({"fande": "seats", "version": VERSION, **sides}, indent=2) + "\n", private=True)


def load_seats(path: Path) -> Seats:
    try:
        data = json.loads(read_text(path))
    except (ValueError, RecursionError):
        data = None
    match data:
        case {"fande": "seats", "version": int(version)} if version > VERSION:
            raise newer_format(path.name, version, VERSION)
        case {"fande": "seats", "version": 1, "federation": dict(one), "klingon": dict(other)}:
            if _is_seat(one) and _is_seat(other):
                return Seat(**one), Seat(**other)
    raise Malformed(f"{path.name} is damaged: it does not say who sits on each side")


def _is_seat(fields: dict[str, object]) -> bool:
    filled = all(value and isinstance(value, str) for value in fields.values())
    return filled and len(fields) == 1 and fields.keys() <= asdict(Seat()).keys()
