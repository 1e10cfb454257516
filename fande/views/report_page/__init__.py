"""The report as one offline page, which steps through the game on a single board."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from fande.analysis.luck import luck
from fande.formats.positions.clock import Clock
from fande.formats.positions.writing import write_position
from fande.game import events
from fande.model.errors import Refused
from fande.model.sides import SIDES
from fande.records.record import Record
from fande.records.starts import starts_of
from fande.rules import victory
from fande.rules.count import combat_factors
from fande.views import charts, drawing, pages, report
from fande.views.drawing.geometry import Crop, action, centre
from fande.views.drawing.marks import arrows_of
from fande.views.report_page.scenes import INCOME, Scene, scenes
from fande.views.score import verdict


def report_page(record: Record, play_on: str = "") -> str:
    """`play_on` is the address, less the phase, at which a server begins a game from this one."""
    rules, told = record.rules, scenes(record)
    happened = [event for scene in told for event in scene.events]
    final = record.final_position()
    result = victory.result(final)
    crop = action([final, *(scene.position for scene in told)])
    points = [[sum(done.points for done in victory.objectives(s.position, side)) for s in told] for side in SIDES]
    threshold = rules.figures.victory.threshold
    margins = [[combat_factors(rules, victory.surviving(s.position, side)) - threshold for s in told] for side in SIDES]
    turns = [(f"{s.mover} {s.turn}", f"{str(s.mover)[0]} {s.turn}") if s.turn else ("", "") for s in told]
    return pages.render(
        "fande.views",
        "report.html",
        record=record,
        heading=report.heading(record),
        verdict=verdict(result, record.header.players),
        finished=final.phase == "over",
        clock=report.clock(final),
        result=result,
        threshold=threshold,
        scenes=told,
        e=events,
        describe=report.describe,
        picked=report.picked,
        varied=report.varied,
        board=drawing.empty_board(rules, crop),
        legend=drawing.draw_legend(),
        film=_drawings(told, crop) | {"points": points, "margins": margins} | _positions(record, told, play_on),
        served=bool(play_on),
        points_chart=charts.timeline("Objective points", points, turns),
        margin_chart=charts.timeline(f"Margin over {threshold}", margins, turns),
        luck=[luck(happened, side) for side in SIDES],
    )


def _drawings(told: Sequence[Scene], crop: Crop) -> dict[str, Any]:
    """Every element that is ever drawn, once, and for each scene the numbers of those that it shows and its battle."""
    numbers: dict[str, int] = {}
    shots = []
    for scene in told:
        fought = [] if scene.battle is None else [scene.battle]
        battles = [*fought, *scene.position.rules.board.hexes(scene.position.contested())]
        arrows = arrows_of(scene.events, scene.battle)
        layers = drawing.layers(scene.position, crop, arrows, battles, fought)
        shots.append([[numbers.setdefault(element, len(numbers)) for element in layer] for layer in layers])
    return {
        "elements": list(numbers),
        "shots": shots,
        "foci": [scene.battle and centre(scene.battle) for scene in told],
    }


def _positions(record: Record, told: Sequence[Scene], play_on: str) -> dict[str, Any]:
    """For each scene, the start of its phase: when it is, and a link to it or else the numbers of its lines."""
    try:
        starts = {Clock(s.position.turn, s.position.mover, s.position.phase): s for s in starts_of(record).phases}
    except Refused:  # a record that the referee does not bear out is still shown
        starts = {}
    lines: dict[str, int] = {}
    offers: dict[Clock, dict[str, Any]] = {}
    clocks = [Clock(scene.turn, scene.mover, "economics" if scene.phase == INCOME else scene.phase) for scene in told]
    for clock in dict.fromkeys(clock for clock in clocks if clock in starts):
        text = "" if play_on else write_position(starts[clock].trimmed())
        numbers = [lines.setdefault(line, len(lines)) for line in text.splitlines()]
        offers[clock] = {"when": str(clock), "link": play_on and play_on + quote(str(clock)), "lines": numbers}
    places = {clock: index for index, clock in enumerate(offers)}
    return {"lines": list(lines), "offers": list(offers.values()), "offered": [places.get(clock) for clock in clocks]}
