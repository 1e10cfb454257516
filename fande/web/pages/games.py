"""The front page: start a game, go back to one, or take up an invitation."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from starlette.responses import Response

from fande.formats.positions.reading import read_position
from fande.formats.positions.start import Start
from fande.formats.positions.writing import write_position
from fande.model.errors import Refused
from fande.model.files import decode, read_text
from fande.model.sides import Side, pair
from fande.orders_files.plan import LONGEST_PLAN
from fande.records.record import load_record
from fande.rules import victory
from fande.rules.setup import empty_table
from fande.views import drawing
from fande.views.report import clock, origin, revisions
from fande.views.report_page import report_page
from fande.views.score import verdict
from fande.web import setups
from fande.web.editor import beginnings
from fande.web.folder import RECORD, SEATS, Folder, Missing
from fande.web.request import PageRequest, route, see, standalone
from fande.web.seats import Seat, Seats, in_two_browsers, load_seats, new_token, same

GAMES_A_PAGE = 8
BOTS = {
    "captain": "sound, and quick",
    "admiral": "the strongest",
    "random": "any legal move",
    "passive": "never attacks",
}


class Listed(NamedTuple):
    name: str
    state: str
    players: tuple[str, str] = ("", "")
    over: bool = False
    link: str = ""
    private: bool = False


def seat_address(name: str, token: str) -> str:
    return f"/games/{quote(name, safe='')}/seat/{quote(token, safe='')}"


def play_on_address(name: str) -> str:
    """Where a new game begins from a saved one, once the phase is added to the end."""
    return f"/?game={quote(name, safe='')}&at="


def front(request: PageRequest, status: int = 200, error: str = "", start: Start | None = None) -> Response:
    folder, skipped = request.folder, (request.number("from", 0, 10**6) or 0) if not error else 0
    start = start or (beginnings.asked_for(request) if request.http.method == "GET" else None)
    files, rules = folder.files(RECORD), start.playable().position.rules if start else folder.rules
    table = start.position if start else empty_table(rules)
    return request.page(
        "games.html",
        status,
        error=error,
        rules=rules,
        games=[_listed(folder, file) for file in files[skipped : skipped + GAMES_A_PAGE]],
        older=skipped + GAMES_A_PAGE if files[skipped + GAMES_A_PAGE :] else None,
        bots=BOTS,
        plans=setups.plans(rules, folder),
        map=drawing.draw(table, legend=False),
        start=start,
        position=write_position(start) if start else "",
        clock=clock(table),
        seed=_same_dice(request) if start else "",
    )


def _same_dice(request: PageRequest) -> str:
    """The seed of the game that is being played again. It is a secret until that game is over."""
    if not request.text("game"):
        return ""
    record = load_record(request.folder.find(request.text("game") + RECORD))
    return str(record.header.seed) if record.header.dice == "seeded" and record.final_position().phase == "over" else ""


def _listed(folder: Folder, file: Path) -> Listed:
    listed = _summary(file, file.stat().st_mtime_ns)
    try:
        seats = load_seats(folder.find(file.stem + SEATS))
    except Missing:
        return listed
    except Refused as error:
        return listed._replace(state=str(error))
    if in_two_browsers(seats):
        return listed._replace(private=True)
    return listed._replace(link=seat_address(file.stem, seats[0].token or seats[1].token))


@lru_cache(maxsize=256)
def _summary(file: Path, _version: int) -> Listed:
    try:
        record = load_record(file)
        position, began = record.final_position(), origin(record)
    except Refused:
        return Listed(file.stem, "Not a record that can be read")
    if position.phase == "over":
        return Listed(
            file.stem,
            verdict(victory.result(position)) + revisions(record) + began,
            record.header.players,
            over=True,
        )
    state = f"Turn {position.turn}, {position.mover} {position.phase}" if position.turn else "Setting up"
    return Listed(file.stem, state, record.header.players)


def begin(request: PageRequest) -> Response:
    start = read_position(request.text("position")) if request.text("position") else None
    try:
        side, mode = Side.named(request.text("side")), request.text("mode")
        own = Seat(token=new_token())
        seat, name = _opponent(request, mode, own)
        seats: Seats = pair(side, own, seat)
        seed = request.number("seed", 0, 2**63)
        if seed is not None and in_two_browsers(seats):
            raise Refused("whoever chose the seed could foresee the dice", "leave it blank for two browsers")
        first = Side.named(request.text("first")) if request.text("first") else None
        dice = "entered" if request.text("dice") == "entered" else "seeded"
        served = request.folder.new_game(pair(side, request.name("name"), name), seats, first, seed, dice, start)
    except Refused as error:
        return front(request, 400, str(error), start)
    return see(seat_address(served.path.stem, own.token))


def _opponent(request: PageRequest, mode: str, own: Seat) -> tuple[Seat, str]:
    if mode in ("screen", "browsers"):
        return own if mode == "screen" else Seat(invitation=new_token()), request.name("other")
    if request.uploads:
        name, data = request.uploads[0]
        if not 0 < len(data) <= LONGEST_PLAN:
            raise Refused(f"{name} is empty, or over the limit of {LONGEST_PLAN // 2**20} MB for an orders file")
        return Seat(orders=decode(data) + "\n"), name
    name = request.text("opponent") or next(iter(BOTS))
    file = setups.orders_files(request.folder).get(name)
    return Seat(orders=read_text(file, LONGEST_PLAN) + "\n") if file else Seat(bot=name), name


def invitation(request: PageRequest) -> Response:
    """Only a click takes the seat, so that a chat program's preview of the link does not."""
    name, offered = request.part("game"), request.part("invitation")
    if request.http.method == "POST":
        return see(seat_address(name, request.folder.take_seat(name, offered)))
    served, side = request.folder.invited(name, offered)
    return request.page("invitation.html", side=side, players=served.session.record.header.players)


def report(request: PageRequest) -> Response:
    record = load_record(request.folder.find(request.part("game") + RECORD))
    if record.final_position().phase != "over":
        raise Missing("a game's report is shown once the game is over")
    return standalone(report_page(record, play_on_address(request.part("game"))))


def sign_in(request: PageRequest) -> Response:
    if not same(request.key, request.part("key")):
        raise Missing("that link is wrong, or is from an earlier run", "open the one that fande serve printed")
    response = see("/")
    response.set_cookie(request.key_cookie, request.part("key"), httponly=True, samesite="lax")
    return response


ROUTES = [
    route("/", front),
    route("/host/{key}", sign_in, guests=True),
    route("/games", begin, ["POST"]),
    route("/games/{game}/report", report),
    route("/games/{game}/join/{invitation}", invitation, ["GET", "POST"], guests=True),
]
