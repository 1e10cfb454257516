"""The page of one seat at a game. Every click is answered with the parts of the page that may have changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from urllib.parse import quote

from markupsafe import Markup
from starlette.responses import Response

from fande.analysis.odds import Matchup, Odds, battle_odds
from fande.game.decision import Decision
from fande.game.opening import SetUp
from fande.model.errors import Refused
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.orders_files.plan import Plan
from fande.players.admiral import hint
from fande.players.lookup import following
from fande.records.record import Record, events_in
from fande.records.starts import phases_played
from fande.rules.economy import amount
from fande.views import drawing
from fande.views.drawing.geometry import hexagon, outline, whole_map
from fande.views.report import ROUNDS, narrate
from fande.views.report_page import report_page
from fande.web import setups
from fande.web.folder import Missing
from fande.web.forms.parts import BLANK, Draft
from fande.web.pages.games import play_on_address, seat_address
from fande.web.request import Page, PageRequest, download, route, see, standalone
from fande.web.seat_view import SeatView
from fande.web.seats import Sides, in_two_browsers
from fande.web.served_game import ServedGame, Stale


@contextmanager
def seated(request: PageRequest) -> Iterator[tuple[ServedGame, Sides]]:
    served = request.folder.game(request.part("game"))
    sides = served.sides(request.part("token"))
    if not sides:
        raise Missing("there is no seat at this address", "check that the whole link was copied")
    with served.lock:
        if served.session.file.changed:
            served.load()
        yield served, sides


def _show(
    request: PageRequest,
    served: ServedGame,
    sides: Sides,
    draft: Draft = BLANK,
    template: str = "scene.html",
    error: Refused | None = None,
) -> Response:
    name, now = served.path.stem, SeatView(served, sides, draft)
    invitation = served.seats[sides[0].enemy].invitation
    return request.page(
        template,
        200 if error is None else 409 if isinstance(error, Stale) else 422,
        error=str(error or ""),
        scene=now,
        name=name,
        players=served.session.record.header.players,
        base=seat_address(name, request.part("token")),
        invitation=invitation and f"/games/{quote(name, safe='')}/join/{invitation}",
        private=in_two_browsers(served.seats),
        poll="now" if served.busy else "soon" if now.awaited or invitation else "idle",
        can_undo=served.undo_point(sides) is not None,
        span=next((span for side, span in served.session.handed_over.items() if side in sides), ""),
        set_up=[side for side in sides if next(setups.setup_orders(served.session.record, side), None)],
        plans=_saved_setups(request, now.decision),
        local=not request.key,
        terrain=terrain(served.session.game.rules),
        odds=now.matchup and f"{hash(now.matchup):x}",
        hexagon=hexagon,
        outline=partial(outline, crop=whole_map(served.session.game.rules)),
        amount=amount,
        phases=phases_played(served.session.record) if served.session.game.over else [],
    )


@lru_cache(maxsize=4)
def terrain(rules: Rules) -> tuple[Markup, Markup]:
    return drawing.empty_board(rules, whole_map(rules)), drawing.draw_legend()


def _saved_setups(request: PageRequest, decision: Decision | None) -> dict[str, Plan]:
    """Find the set-ups to offer, if nothing has been placed yet. A guest is not shown those in the folder."""
    if not isinstance(decision, SetUp) or decision.answered:
        return {}
    found = setups.plans(decision.rules, request.folder if request.is_host else None)
    return {p.name: p for p in found if p.side is decision.side and any(not order.turn for order in p.written)}


def _draft(request: PageRequest, served: ServedGame) -> Draft:
    fields = {name.removeprefix("draft."): text for name, text in request.fields.items() if name.startswith("draft.")}
    return Draft.read(served.session.game.rules, fields)


def page(request: PageRequest) -> Response:
    with seated(request) as (served, sides):
        return _show(request, served, sides, template="table.html")


def action(act: Callable[[PageRequest, ServedGame, Sides], object]) -> Page:
    """Make the handler for a click. The draft is kept only if the same side is then asked the same kind of thing."""

    def respond(request: PageRequest) -> Response:
        with seated(request) as (served, sides):
            before, draft = served.asked(sides), BLANK
            try:
                draft = _draft(request, served)
                act(request, served, sides)
            except Refused as error:
                return _show(request, served, sides, error=error)
            after = served.asked(sides)
            alike = before and after and (before.name, before.side) == (after.name, after.side)
            return _show(request, served, sides, draft if alike else BLANK)

    return respond


def _use_plan(request: PageRequest, served: ServedGame, sides: Sides) -> None:
    """Give the set-up orders of a saved file, and leave the set-up open."""
    decision = served.question(sides, request.text("stamp"))
    plan = _saved_setups(request, decision).get(request.text("plan"))
    if plan is None:
        raise Refused("a saved set-up of your own side can be used only before you have placed anything")
    order = following(plan)(0).decide(served.session.game.view(decision.side), decision)
    served.answer(decision, str(order))


def _ask_admiral(request: PageRequest, served: ServedGame, sides: Sides) -> None:
    decision = served.question(sides, request.text("stamp"))
    advice = hint(served.session.game.view(decision.side), decision)
    served.proposals[served.stamp(sides)] = advice.order, advice.why


def _answer(request: PageRequest, served: ServedGame, sides: Sides) -> None:
    served.answer(served.question(sides, request.text("stamp")), request.text("order"))


def _hand_over(request: PageRequest, served: ServedGame, sides: Sides) -> None:
    served.session.hand_over(served.question(sides, request.text("stamp")), request.text("span"))
    served.play_on()


def wait(request: PageRequest) -> Response:
    """Let the bots play on, and answer with nothing unless the page is out of date."""
    with seated(request) as (served, sides):
        busy = served.busy
        served.play_on()
        invited = bool(served.seats[sides[0].enemy].invitation)
        if request.text("stamp") != served.stamp(sides):
            return _show(request, served, sides)
        if busy or bool(request.text("invited")) != invited:
            return _show(request, served, sides, _draft(request, served))
        return Response(status_code=204)


def odds(request: PageRequest) -> Response:
    with seated(request) as (served, sides):
        now = SeatView(served, sides, _draft(request, served))
    if now.matchup is None:
        return Response(status_code=204)
    return request.page("chances.html", odds=quick_odds(now.matchup), ahead=now.battle is None, calculator="")


@lru_cache(maxsize=64)
def quick_odds(matchup: Matchup) -> Odds:
    return battle_odds(matchup, samples=1000, seconds=0.25)


def log(request: PageRequest) -> Response:
    with seated(request) as (served, _):
        record = served.session.record
        return request.page("log.html", lines=narrate(record.rules, events_in(record.steps), ROUNDS))


def score(request: PageRequest) -> Response:
    with seated(request) as (served, _):
        game, players = served.session.game, served.session.record.header.players
        return request.page("score.html", over=game.over, result=game.result(), players=players)


def setup(request: PageRequest) -> Response:
    with seated(request) as (served, sides):
        side = Side.named(request.part("side"))
        if side not in sides:
            raise Missing("that is the other side's set-up")
        text = setups.setup_file(served.session.record, side)
    if request.http.method != "POST" or not request.is_host:
        return download(f"{side.key}-setup.txt", text)
    return see(f"/lab?side={side.key}&plan={quote(setups.keep(request.folder, side, text).name)}")


def _finished_record(served: ServedGame) -> Record:
    if not served.session.game.over:
        raise Missing("the record holds the seed and secret answers, so it is handed out once the game is over")
    return served.session.record


def record(request: PageRequest) -> Response:
    with seated(request) as (served, _):
        return download(served.path.name, _finished_record(served).text())


def report(request: PageRequest) -> Response:
    with seated(request) as (served, _):
        return standalone(
            report_page(_finished_record(served), play_on_address(served.path.stem) if request.is_host else "")
        )


ACTIONS: dict[str, Callable[[PageRequest, ServedGame, Sides], object]] = {
    "draft": lambda request, served, sides: served.question(sides, request.text("stamp")),
    "answer": _answer,
    "undo": lambda request, served, sides: served.undo(sides, request.text("stamp")),
    "hand-over": _hand_over,
    "take-over": lambda request, served, sides: served.session.take_over(sides),
    "plan": _use_plan,
    "admiral": _ask_admiral,
}
_SEAT = "/games/{game}/seat/{token}"
ROUTES = [
    route(_SEAT, page, guests=True),
    *(route(f"{_SEAT}/{name}", action(act), ["POST"], guests=True) for name, act in ACTIONS.items()),
    *(route(f"{_SEAT}/{ask.__name__}", ask, ["POST"], guests=True) for ask in (wait, odds)),
    *(route(f"{_SEAT}/{show.__name__}", show, guests=True) for show in (log, score, record, report)),
    route(_SEAT + "/setup/{side}", setup, ["GET", "POST"], guests=True),
]
