"""The judge's desk: score a sheet, and run an event. The events are the very folders that `fande event` keeps."""

import csv
import io
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from attrs import evolve
from starlette.responses import Response

from fande import mail
from fande.desk import pages
from fande.desk.desk import Desk, Receipt
from fande.desk.journal import is_event
from fande.desk.listings import LISTINGS, PAGES, progress
from fande.desk.scoring import Scorer, Scores
from fande.desk.standings import standings
from fande.formats.players import read_players
from fande.formats.tables import write_xlsx
from fande.model.errors import Refused
from fande.model.sides import SIDES
from fande.views.score import verdict
from fande.web.folder import Folder, Missing
from fande.web.visit import Upload, Visit, download, route, see, standalone

MOST_SHOWN = 30  #: games worked out in full on one page

#: What a player's half of the form asks, under the labels of an end sheet.
LABELS = ("player", "fleet", "crippled", "factors", "destroyed BATS", "crippled BATS", "devastated", "conceded")


def _events(folder: Folder) -> dict[str, Path]:
    """The served folder may be an event itself."""
    inside = {entry.name: entry for entry in sorted(folder.entries()) if entry.is_dir() and is_event(entry)}
    return ({folder.path.resolve().name or "event": folder.path} if is_event(folder.path) else {}) | inside


def _desk(visit: Visit, name: str) -> Desk:
    if (path := _events(visit.folder).get(name)) is None:
        raise Missing("there is no event of that name here")
    return Desk(path)


def front(visit: Visit, error: str = "") -> Response:
    events = {}
    for name, path in _events(visit.folder).items():
        try:
            event = Desk(path).event()
            events[name] = event.name or name, f"{len(event.players)} players. {progress(event)}"
        except Refused as refusal:
            events[name] = name, str(refusal)
    return visit.page("desk.html", 400 if error else 200, events=events, error=error)


def new_event(visit: Visit) -> Response:
    folder = visit.folder
    try:
        names = read_players(*(visit.uploads or [Upload("the list", visit.text("players").encode())])[0])
        rounds, cut = visit.number("rounds", 1, 1000), visit.number("cut", 2, 10**6)
        with folder.lock:
            path = folder.unused("event", "")
            Desk.create(path, names, rounds, [cut] if cut else [], None, folder.rules, visit.name("name"))
    except Refused as error:
        return front(visit, str(error))
    return see(f"/desk/events/{quote(path.name, safe='')}")


def sheet(visit: Visit) -> Response:
    """Work a sheet out, and if it belongs to an event, enter it once the judge has seen the score."""
    name = visit.text("event")
    desk = _desk(visit, name) if name else None
    scores = _handed_in(visit, desk) if visit.request.method == "POST" else []
    refused = [str(refusal) for each in scores for refusal in each.refused]
    if desk and scores and not refused and visit.text("do") == "enter":
        try:
            receipt = desk.correct(scores, visit.text("reason")) if visit.text("correcting") else desk.add(scores)
            if not receipt.refused:
                return _event_page(visit, name, desk, receipt.lines)
            refused = [refusal.reason for refusal in receipt.refused]
        except Refused as error:
            refused = [str(error)]
    games = [game for each in scores for game in each.games]
    return visit.page(
        "sheet.html",
        400 if refused else 200,
        error="\n".join(refused),
        event=name,
        games=games,
        most=MOST_SHOWN,
        notes=[note for each in scores for note in each.notes],
        uploaded=bool(visit.uploads),
        verdict=verdict,
    )


def _handed_in(visit: Visit, desk: Desk | None) -> list[Scores]:
    rules = visit.folder.rules
    scorer = desk.scorer(two_party=mail.verify) if desk else Scorer(rules if rules.overrides else None, mail.verify)
    if visit.uploads:
        return [scorer.read(*upload) for upload in visit.uploads]
    if "federation.player" not in visit.fields:
        raise Refused("no file was chosen")
    scores = scorer.read("the form", _as_table(visit))
    rows = dict(enumerate(SIDES, 2))
    refused = [evolve(r, file=str(rows.get(r.line or 0, r.file)), line=None) for r in scores.refused]
    return [evolve(scores, refused=refused)]


def _as_table(visit: Visit) -> bytes:
    """The form as a sheet's spreadsheet form, in which nothing typed can spill into another label."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["game", "side", *LABELS])
    for side in SIDES:
        cells = [", ".join(filter(str.strip, visit.text(f"{side.key}.{label}").splitlines())) for label in LABELS]
        table.writerow([visit.name("game") or "Entered by hand", side, *cells])
    return text.getvalue().encode()


ACTIONS: dict[str, Callable[[Visit, Desk], Receipt]] = {
    "add": lambda visit, desk: desk.add(_handed_in(visit, desk)),
    "pair": lambda visit, desk: desk.pair(visit.number("cut", 2, 10**6), rematch=bool(visit.text("rematch"))),
    "enter": lambda visit, desk: desk.enter(visit.text("player")),
    "drop": lambda visit, desk: desk.drop(visit.text("player")),
    "forfeit": lambda visit, desk: desk.forfeit([visit.text("player")]),
    "swap": lambda visit, desk: desk.swap(visit.text("player"), visit.text("other")),
    "undo": lambda visit, desk: desk.undo(visit.number("change", 1, 10**9)),
}


def event(visit: Visit) -> Response:
    name = visit.part("event")
    desk = _desk(visit, name)
    if visit.request.method != "POST":
        return _event_page(visit, name, desk)
    try:
        if visit.text("do") not in ACTIONS:
            raise Refused("the desk has no such action")
        receipt = ACTIONS[visit.text("do")](visit, desk)
    except Refused as error:
        return _event_page(visit, name, desk, error=str(error))
    return _event_page(visit, name, desk, receipt.lines, "\n".join(map(str, receipt.refused)))


def _event_page(visit: Visit, name: str, desk: Desk, said: list[str] | None = None, error: str = "") -> Response:
    event = desk.event()
    return visit.page(
        "event.html",
        400 if error else 200,
        error=error,
        said=said,
        name=name,
        address=f"/desk/events/{quote(name, safe='')}",
        event=event,
        standings=standings(event),
        progress=progress(event),
        log=desk.log(),
        prints=PAGES,
    )


def printout(visit: Visit) -> Response:
    name, what = visit.part("event"), visit.part("what")
    event = _desk(visit, name).event()
    if what == "workbook":
        return download(f"{name}.xlsx", write_xlsx({title: rows(event) for title, rows in LISTINGS.items()}))
    return standalone(pages.page(event, what))


ROUTES = [
    route("/desk", front),
    route("/desk/sheet", sheet, ["GET", "POST"]),
    route("/desk/events", new_event, ["POST"]),
    route("/desk/events/{event}", event, ["GET", "POST"]),
    route("/desk/events/{event}/{what}", printout),
]
