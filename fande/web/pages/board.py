"""The board editor's page. Every request carries the whole position, so the server keeps nothing."""

from urllib.parse import parse_qsl, urlencode

from markupsafe import Markup
from starlette.responses import Response

from fande.analysis.threats import threats
from fande.formats.faults import FaultyFile
from fande.formats.positions import notes
from fande.formats.positions.reading import LONGEST_POSITION, read_position
from fande.formats.positions.start import Start
from fande.formats.positions.writing import write_position
from fande.game.dice import SeededDice
from fande.game.sequence import PHASES
from fande.model.errors import Refused
from fande.model.files import decode, write_file
from fande.model.sides import SIDES
from fande.players.admiral import hint
from fande.rules.economy import amount
from fande.views import drawing
from fande.views import threats as threat_views
from fande.web.editor import beginnings
from fande.web.editor.changes import CHANGES
from fande.web.editor.lines import PositionLines
from fande.web.editor.view import TABS, EditorView, Selection
from fande.web.folder import ORDERS, RECORD, Missing
from fande.web.forms.parts import strength
from fande.web.forms.wording import words
from fande.web.pages import games, seat
from fande.web.request import PageRequest, download, route, see
from fande.web.seats import Seat, new_token

MOST_LISTED = 12  #: saved games and files to begin from


def _position(request: PageRequest) -> Start:
    return read_position(request.text("position"))


def _view(request: PageRequest) -> EditorView:
    start = _position(request)
    return EditorView(start, Selection.read(start.position.rules, dict(parse_qsl(request.text("selection")))))


def _show(
    request: PageRequest, view: EditorView, template: str, error: Refused | None = None, **more: object
) -> Response:
    return request.page(
        template,
        422 if error else 200,
        view=view,
        error=str(error or ""),
        faults=error.faults if isinstance(error, FaultyFile) else [],
        tabs=TABS,
        phases=PHASES,
        notes=notes.STATUSES,
        amount=amount,
        strength=strength,
        **{"saved": "", "typed": None} | more,
    )


def editor(request: PageRequest) -> Response:
    folder, asked = request.folder, beginnings.asked_for(request)
    start = asked or beginnings.printed_map(folder.rules)
    return _show(
        request,
        EditorView(start, Selection()),
        "editor.html",
        asked=bool(asked),
        terrain=seat.terrain(start.position.rules),
        games=[file.stem for file in folder.files(RECORD)[:MOST_LISTED]],
        files=beginnings.position_files(folder)[:MOST_LISTED],
    )


def change(request: PageRequest) -> Response:
    """A change that would make the position impossible is refused, and the board stays as it was."""
    view, act, typed = _view(request), request.text("act"), None
    try:
        if act == "text":
            typed = request.fields.get("text", "")[: LONGEST_POSITION + 1]
            return _show(request, EditorView(read_position(typed), view.selection), "editor_parts.html")
        if act == "open" and request.uploads:
            name, data = request.uploads[0]
            start = beginnings.from_file(request.folder, name, decode(data))
            return _show(request, EditorView(start, Selection()), "editor_parts.html")
        if act == "save":
            return _show(request, view, "editor_parts.html", saved=_save(request, view.text))
        if act not in CHANGES:
            raise Missing("the editor has no such control")
        lines = PositionLines(view.start)
        selection = CHANGES[act](request, lines, view.selection)
        return _show(request, EditorView(lines.read(), selection), "editor_parts.html")
    except Refused as error:
        return _show(request, view, "editor_parts.html", error, typed=typed)


def _save(request: PageRequest, text: str) -> str:
    with request.folder.lock:
        path = request.folder.unused("position", ORDERS)
        write_file(path, text)
    return path.name


def danger(request: PageRequest) -> Response:
    position = _position(request).position
    found = [threat for side in SIDES for threat in threats(position, side)]
    tints, tags = map(Markup, drawing.heat_layers(position, threat_views.threat_heat(found)))
    return request.page("editor_threats.html", threats=found, tints=tints, tags=tags, odds=threat_views.odds)


def odds(request: PageRequest) -> Response:
    view = _view(request)
    matchup = view.attack.matchup if view.selection.hex else None
    if matchup is None:
        return Response(status_code=204)
    question = {side.key: matchup.written(side) for side in SIDES} | {"attacker": matchup.attacker.key}
    return request.page("chances.html", odds=seat.quick_odds(matchup), ahead=True, calculator=urlencode(question))


def advice(request: PageRequest) -> Response:
    game = _position(request).playable().game(SeededDice(0))
    decision = game.decision()
    return request.page(
        "editor_hint.html", decision=decision, hint=hint(game.view(decision.side), decision), words=words
    )


def score(request: PageRequest) -> Response:
    start = _position(request)
    return request.page("score.html", over=start.position.phase == "over", result=start.result(), players=("", ""))


def file(request: PageRequest) -> Response:
    return download("position.txt", write_position(_position(request)))


def play(request: PageRequest) -> Response:
    return games.front(request, start=_position(request).playable())


def battles(request: PageRequest) -> Response:
    """Go straight to the combat phase, with two players at this screen and real dice."""
    lines, own = PositionLines(_position(request).playable()), Seat(token=new_token())
    lines.set_clock(lines.clock._replace(phase="combat", under_way=False))
    served = request.folder.new_game(("", ""), (own, own), None, None, "entered", lines.read())
    return see(games.seat_address(served.path.stem, own.token))


ROUTES = [
    route("/board", editor),
    *(
        route(f"/board/{page.__name__}", page, ["POST"])
        for page in (change, danger, odds, advice, score, file, play, battles)
    ),
]
