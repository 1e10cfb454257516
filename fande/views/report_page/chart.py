"""The layout of a chart of one figure for each side, scene by scene."""

from collections.abc import Sequence
from itertools import count, groupby
from typing import NamedTuple

from fande.views.report_page.scenes import Scene

LEFT, RIGHT, TOP, BOTTOM = 40, 520, 14, 190


class Line(NamedTuple):
    path: str
    last: int
    label_y: float


class Band(NamedTuple):
    """A player turn."""

    left: float
    width: float
    name: str


class Chart(NamedTuple):
    lines: list[Line]  #: by side
    ticks: list[tuple[int, float]]
    bands: list[Band]
    scene_width: float
    frame: tuple[int, int, int, int] = (LEFT, RIGHT, TOP, BOTTOM)


def chart(scenes: Sequence[Scene], series: Sequence[Sequence[int]]) -> Chart:
    figures = [0, *(figure for figures in series for figure in figures)]
    ticks, width = _ticks(min(figures), max(figures)), (RIGHT - LEFT) / len(scenes)

    def y(figure: int) -> float:
        return round(BOTTOM - (figure - ticks[0]) * (BOTTOM - TOP) / (ticks[-1] - ticks[0]), 1)

    def steps(figures: Sequence[int]) -> str:
        runs = (f"V{y(figure)}h{width * len([*run]):.2f}" for figure, run in groupby(figures))
        return f"M{LEFT} {y(figures[0])}{''.join(runs)}"

    one, other = (y(figures[-1]) for figures in series)
    apart = max(0, 14 - abs(one - other)) / 2 * (1 if one > other else -1)  # the end labels must not overlap
    lines = [Line(steps(f), f[-1], end) for f, end in zip(series, (one + apart, other - apart), strict=True)]
    return Chart(lines, [(tick, y(tick)) for tick in ticks], _bands(scenes, width), width)


def _ticks(low: int, high: int) -> range:
    """A few round numbers that span the figures."""
    step = next(digit * 10**power for power in count() for digit in (1, 2, 5) if 5 * digit * 10**power >= high - low)
    return range(low // step * step, max(high, low + 1) + step, step)


def _bands(scenes: Sequence[Scene], width: float) -> list[Band]:
    bands, left = [], float(LEFT)
    for (turn, mover), run in groupby((scene.turn, scene.mover if scene.turn else None) for scene in scenes):
        span = width * len([*run])
        name = "" if mover is None or span < 18 else f"{str(mover)[: 1 if span < 64 else None]} {turn}"
        bands.append(Band(round(left, 1), round(span, 1), name))
        left += span
    return bands
