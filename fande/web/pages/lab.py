"""Comparing set-ups. One study runs at a time, in the background, and its page shows how far it has got."""

import threading
from collections.abc import Callable

from attrs import define, field
from starlette.responses import Response

from fande.formats.plan import LONGEST_PLAN
from fande.lab.entrants import Entrant
from fande.lab.explore import Study, explore
from fande.lab.views.page import study_body
from fande.lab.workers import Workers
from fande.model.errors import Refused
from fande.model.files import read_text
from fande.model.sides import FEDERATION, Side
from fande.web import setups
from fande.web.visit import Visit, route, see

MOST_GAMES = 10_000
BOTS = ("captain", "passive", "random")  # the admiral is too slow for a study that somebody is watching


@define
class Bench:
    """The study that is running, or the last one."""

    lock: threading.Lock = field(factory=threading.Lock)  #: held while it runs
    workers: Workers = field(factory=Workers)
    progress: tuple[int, int] = (0, 1)
    study: Study | None = None
    failure: str = ""

    def start(self, work: Callable[[], Study]) -> None:
        if not self.lock.acquire(blocking=False):
            raise Refused("a comparison is running already", "wait for it, or stop it")
        self.workers, self.progress, self.study, self.failure = Workers(), (0, 1), None, ""
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[], Study]) -> None:
        try:
            self.study = work()
        except Refused as error:
            self.failure = str(error)
        finally:
            self.lock.release()

    def report(self, done: int, total: int) -> None:
        self.progress = done, total


def _bench(visit: Visit) -> Bench:
    bench: Bench = visit.request.app.state.lab
    return bench


def lab(visit: Visit, error: str = "") -> Response:
    bench, plans = _bench(visit), setups.plans(visit.folder.rules, visit.folder)
    running, study = bench.lock.locked(), bench.study
    side = Side.named(visit.text("side")) if visit.text("side") else study.gauntlet.side if study else FEDERATION
    response = visit.page(
        "lab.html",
        400 if error else 200,
        error=error or bench.failure,
        side=side,
        own=[plan.name for plan in plans if plan.side is side],
        enemies=[*BOTS, *(plan.name for plan in plans if plan.side is not side)],
        progress=bench.progress if running else None,
        study=study_body(study) if study and study.gauntlet.side is side else "",
        last=study if study and study.gauntlet.side is side else None,
        most=MOST_GAMES,
    )
    if running and not error:
        response.headers["Refresh"] = "1"
    return response


def compare(visit: Visit) -> Response:
    bench, rules, side = _bench(visit), visit.folder.rules, Side.named(visit.text("side"))
    try:
        entrants = [_entrant(visit, name, side) for name in dict.fromkeys(visit.fields.getlist("plan"))]
        opponent = _entrant(visit, visit.text("opponent") or BOTS[0], side.enemy)
        games = visit.number("games", 2, MOST_GAMES) or 100
        if not entrants:
            raise Refused("tick at least one set-up")
        bench.start(
            lambda: explore(
                entrants, [opponent], games, side=side, rules=rules, jobs=bench.workers, progress=bench.report
            )
        )
    except Refused as error:
        return lab(visit, str(error))
    return see(f"/lab?side={side.key}")


def _entrant(visit: Visit, name: str, side: Side) -> Entrant:
    file = setups.orders_files(visit.folder).get(name)
    if file is None:
        return Entrant.from_bot(name)
    return Entrant.from_orders(visit.folder.rules, read_text(file, LONGEST_PLAN), name, side)


def stop(visit: Visit) -> Response:
    _bench(visit).workers.stop("stopped by hand")
    return see(f"/lab?side={Side.named(visit.text('side')).key}")


ROUTES = [route("/lab", lab), route("/lab/compare", compare, ["POST"]), route("/lab/stop", stop, ["POST"])]
