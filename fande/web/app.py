"""The server's pages, put together behind its guards."""

import mimetypes
from collections.abc import Collection
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import FileResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from fande.model.ruleset import Rules
from fande.views.pages import STYLESHEET
from fande.views.rulebook import sheet_page
from fande.web.folder import Folder, Missing
from fande.web.guards import LARGEST_REQUEST, Guard
from fande.web.pages import board, desk, games, lab, odds, seat, sheet
from fande.web.replies import Replies
from fande.web.request import PageRequest, route, standalone

#: Starlette asks `mimetypes`, which on Windows reads the registry, where these may be text/plain.
_CONTENT_TYPES = {".js": "text/javascript", ".css": "text/css"}


def make_app(folder: Path, rules: Rules, *, key: str = "", names: Collection[str] = ()) -> Starlette:
    """A server that other machines can reach has a `key`, and only those who have it see more than their own seat."""
    for suffix, kind in _CONTENT_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = Starlette(
        routes=[
            *games.ROUTES,
            *seat.ROUTES,
            *board.ROUTES,
            *odds.ROUTES,
            *lab.ROUTES,
            *sheet.ROUTES,
            *desk.ROUTES,
            route("/rulings", lambda _: standalone(sheet_page(rules)), guests=True),
            route("/static/fande.css", lambda _: FileResponse(STYLESHEET), guests=True),
            Mount("/static", StaticFiles(packages=[("fande.web", "static")])),
            route("/{anything:path}", _nowhere, guests=True),
        ],
        middleware=[Middleware(Guard, names=names, exposed=bool(key))],
        max_body_size=LARGEST_REQUEST,
    )
    app.state.folder, app.state.key = Folder(folder, rules), key
    app.state.lab = lab.StudyRunner()
    app.state.replies = Replies()
    return app


def _nowhere(request: PageRequest) -> Response:
    raise Missing("there is no such page")
