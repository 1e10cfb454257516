"""A seat at a game. Every click is answered with the parts of the page that may have changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from urllib.parse import quote

from markupsafe import Markup
from starlette.responses import Response

from fande.analysis.odds import Matchup, Odds, battle_odds
from fande.formats.plan import Plan
from fande.game.decision import Decision
from fande.game.opening import SetUp
from fande.model.errors import Refused
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.players.admiral import hint
from fande.players.lookup import following
from fande.rules.economy import amount
from fande.views import drawing
from fande.views.drawing.geometry import hexagon, outline
from fande.views.report import ROUNDS, narrate
from fande.views.report_page import report_page
from fande.web import setups
from fande.web.folder import Missing
from fande.web.forms.parts import BLANK, Draft
from fande.web.pages.games import seat_address
from fande.web.scene import scene
from fande.web.seats import in_two_browsers
from fande.web.table import Sides, Stale, Table
from fande.web.visit import Page, Visit, download, route, see, standalone


@contextmanager
def seated(visit: Visit) -> Iterator[tuple[Table, Sides]]:
    table = visit.folder.table(visit.part("game"))
    sides = table.sides(visit.part("token"))
    if not sides:
        raise Missing("there is no seat at this address", "check that the whole link was copied")
    with table.lock:
        table.refresh()
        yield table, sides


def _show(
    visit: Visit,
    table: Table,
    sides: Sides,
    draft: Draft = BLANK,
    template: str = "scene.html",
    error: Refused | None = None,
) -> Response:
    name, now = table.path.stem, scene(table, sides, draft)
    invitation = table.seats[sides[0].enemy].invitation
    return visit.page(
        template,
        200 if error is None else 409 if isinstance(error, Stale) else 422,
        error=str(error or ""),
        scene=now,
        name=name,
        players=table.record.header.players,
        base=seat_address(name, visit.part("token")),
        invitation=invitation and f"/games/{quote(name, safe='')}/join/{invitation}",
        private=in_two_browsers(table.seats),
        poll="now" if table.busy else "soon" if now.awaited or invitation else "idle",
        can_undo=table.undo_point(sides) is not None,
        spell=next((table.spells[side][0] for side in sides if side in table.spells), ""),
        set_up=[side for side in sides if next(setups.setup_orders(table.record, side), None)],
        plans=_saved_setups(visit, now.decision),
        local=not visit.key,
        terrain=_terrain(table.game.rules),
        odds=now.matchup and f"{hash(now.matchup):x}",
        hexagon=hexagon,
        outline=partial(outline, crop=drawing.whole_map(table.game.rules)),
        amount=amount,
    )


@lru_cache(maxsize=4)
def _terrain(rules: Rules) -> tuple[Markup, Markup]:
    return drawing.empty_board(rules, drawing.whole_map(rules)), drawing.draw_legend()


def _saved_setups(visit: Visit, decision: Decision | None) -> dict[str, Plan]:
    """Those on offer, which is only before anything has been placed. A guest is not shown the host's."""
    if not isinstance(decision, SetUp) or decision.answered:
        return {}
    found = setups.plans(decision.rules, visit.folder if visit.is_host else None)
    return {p.name: p for p in found if p.side is decision.side and any(not order.turn for order in p.written)}


def _draft(visit: Visit, table: Table) -> Draft:
    fields = {name.removeprefix("draft."): text for name, text in visit.fields.items() if name.startswith("draft.")}
    return Draft.read(table.game.rules, fields)


def page(visit: Visit) -> Response:
    with seated(visit) as (table, sides):
        return _show(visit, table, sides, template="table.html")


def action(act: Callable[[Visit, Table, Sides], object]) -> Page:
    """A click. It keeps its draft only if the same side is then asked the same kind of thing."""

    def respond(visit: Visit) -> Response:
        with seated(visit) as (table, sides):
            before, draft = table.asked(sides), BLANK
            try:
                draft = _draft(visit, table)
                act(visit, table, sides)
            except Refused as error:
                return _show(visit, table, sides, error=error)
            after = table.asked(sides)
            alike = before and after and (before.name, before.side) == (after.name, after.side)
            return _show(visit, table, sides, draft if alike else BLANK)

    return respond


def _use_plan(visit: Visit, table: Table, sides: Sides) -> None:
    """Give the set-up orders of a saved file, and leave the set-up open."""
    decision = table.question(sides, visit.text("stamp"))
    plan = _saved_setups(visit, decision).get(visit.text("plan"))
    if plan is None:
        raise Refused("a saved set-up of your own side can be used only before you have placed anything")
    order = following(plan)(0).decide(table.game.view(decision.side), decision)
    table.answer(sides, visit.text("stamp"), str(order))


def _ask_admiral(visit: Visit, table: Table, sides: Sides) -> None:
    decision = table.question(sides, visit.text("stamp"))
    advice = hint(table.game.view(decision.side), decision)
    table.propose(decision.side, advice.order, advice.why)


def wait(visit: Visit) -> Response:
    """Let the bots play on, and answer with nothing unless the page is out of date."""
    with seated(visit) as (table, sides):
        busy = table.busy
        table.play_on()
        invited = bool(table.seats[sides[0].enemy].invitation)
        if visit.text("stamp") != table.stamp(sides):
            return _show(visit, table, sides)
        if busy or bool(visit.text("invited")) != invited:
            return _show(visit, table, sides, _draft(visit, table))
        return Response(status_code=204)


def odds(visit: Visit) -> Response:
    with seated(visit) as (table, sides):
        now = scene(table, sides, _draft(visit, table))
    if now.matchup is None:
        return Response(status_code=204)
    return visit.page("chances.html", odds=_quick_odds(now.matchup), ahead=now.battle is None)


@lru_cache(maxsize=64)
def _quick_odds(matchup: Matchup) -> Odds:
    return battle_odds(matchup, samples=1000, seconds=0.25)


def log(visit: Visit) -> Response:
    with seated(visit) as (table, _):
        told = [event for step in table.record.steps for event in step.events]
        return visit.page("log.html", lines=narrate(table.game.rules, told, ROUNDS))


def score(visit: Visit) -> Response:
    with seated(visit) as (table, _):
        return visit.page(
            "score.html", over=table.game.over, result=table.game.result(), players=table.record.header.players
        )


def setup(visit: Visit) -> Response:
    with seated(visit) as (table, sides):
        side = Side.named(visit.part("side"))
        if side not in sides:
            raise Missing("that is the other side's set-up")
        text = setups.setup_file(table.record, side)
    if visit.request.method != "POST" or not visit.is_host:
        return download(f"{side.key}-setup.txt", text)
    return see(f"/lab?side={side.key}&plan={quote(setups.keep(visit.folder, side, text).name)}")


def _finished(table: Table) -> Table:
    if not table.game.over:
        raise Missing("the record holds the seed and secret answers, so it is handed out once the game is over")
    return table


def record(visit: Visit) -> Response:
    with seated(visit) as (table, _):
        return download(table.path.name, _finished(table).record.text())


def report(visit: Visit) -> Response:
    with seated(visit) as (table, _):
        return standalone(report_page(_finished(table).record))


ACTIONS: dict[str, Callable[[Visit, Table, Sides], object]] = {
    "draft": lambda visit, table, sides: table.question(sides, visit.text("stamp")),
    "answer": lambda visit, table, sides: table.answer(sides, visit.text("stamp"), visit.text("order")),
    "undo": lambda visit, table, sides: table.undo(sides, visit.text("stamp")),
    "hand-over": lambda visit, table, sides: table.hand_over(sides, visit.text("stamp"), visit.text("spell")),
    "take-over": lambda visit, table, sides: table.take_over(sides),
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
