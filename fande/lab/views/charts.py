"""Small SVG charts. Like the map, they are styled by attributes alone."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from fande.lab.statistics import Estimate
from fande.model.sides import Side
from fande.views.drawing import art

WIDTH, MARGIN = 540, 22
FAINT = "#5b6472"


class Scale(NamedTuple):
    """An axis from one round number to another."""

    low: float
    high: float
    step: float

    @classmethod
    def over(cls, values: Sequence[float], least_span: float) -> "Scale":
        span = max(max(values) - min(values), least_span)
        power = 10 ** math.floor(math.log10(span / 6))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= span / 6)
        low = math.floor(min(values) / step) * step
        return cls(low, math.ceil(max(*values, low + least_span) / step) * step, step)

    def x(self, value: float) -> float:
        return round(MARGIN + (WIDTH - 2 * MARGIN) * (value - self.low) / (self.high - self.low), 1)

    def ticks(self) -> list[float]:
        return [self.low + n * self.step for n in range(round((self.high - self.low) / self.step) + 1)]


def intervals(title: str, side: Side, rows: Sequence[tuple[str, Estimate]], rate: bool = False) -> Markup:
    """A dot for each estimate, on a bar as long as its interval."""
    ends = [end for _, estimate in rows for end in estimate.interval or [estimate.value]]
    scale, row_height = Scale.over([0, *ends] if rate else ends, 0.1 if rate else 4), 40
    shown = "{:.0%}" if rate else "{:z.1f}"
    drawn = _axis(scale, row_height * len(rows), "{:.0%}" if rate else "{:zg}")
    for index, (name, (value, interval)) in enumerate(rows):
        y, (low, high) = row_height * index + 29, interval or (value, value)
        drawn += _label(y - 13, name) + _label(y - 13, shown.format(value), right=True)
        drawn += f'<path d="M{scale.x(low)} {y}H{scale.x(high)}" stroke="{art.LINE[side]}" stroke-width="3"/>'
        drawn += f'<circle cx="{scale.x(value)}" cy="{y}" r="5.5" fill="{art.FILL[side]}" stroke="{art.LINE[side]}"/>'
    return _svg(title, row_height * len(rows), drawn)


def histograms(title: str, side: Side, rows: Sequence[tuple[str, Mapping[int, int]]]) -> Markup:
    """How often each score came up, all on one scale."""
    scores = [score for _, counts in rows for score in counts]
    bin_size = 1 + (max(scores) - min(scores)) // 30
    scale, row_height = Scale.over([min(scores) - bin_size, max(scores) + bin_size], 10), 56
    binned = [_binned(counts, bin_size) for _, counts in rows]
    tallest = max(count for bins in binned for count in bins.values())
    drawn = _axis(scale, row_height * len(rows), "{:zg}")
    for index, ((name, _), bins) in enumerate(zip(rows, binned, strict=True)):
        floor = row_height * (index + 1) - 2
        for start, count in sorted(bins.items()):
            left, right = scale.x(start - 0.5), scale.x(start + bin_size - 0.5) - 1
            span = f"{start} to {start + bin_size - 1}" if bin_size > 1 else start
            drawn += (
                f'<path d="M{left} {floor}v-{max(1, 34 * count / tallest):.1f}H{right:.1f}V{floor}z" '
                f'fill="{art.FILL[side]}"><title>{span}: {count:,} of the games</title></path>'
            )
        drawn += _label(floor - 39, name)
    return _svg(title, row_height * len(rows), drawn)


def _binned(counts: Mapping[int, int], size: int) -> dict[int, int]:
    bins = dict.fromkeys((score - score % size for score in counts), 0)
    for score, count in counts.items():
        bins[score - score % size] += count
    return bins


def _axis(scale: Scale, height: int, shown: str) -> str:
    grid = "".join(f"M{scale.x(tick)} 0V{height}" for tick in scale.ticks())
    numbers = "".join(art.text(scale.x(tick), height + 14, shown.format(tick), 11, FAINT) for tick in scale.ticks())
    return f'<path d="{grid}" stroke="{art.NEUTRAL}"/>{numbers}'


def _label(y: float, words: str, right: bool = False) -> str:
    words = words if len(words) <= 48 else f"…{words[-47:]}"
    x, anchor = (WIDTH - MARGIN - 3, "end") if right else (MARGIN + 3, "start")
    halo = f'stroke="{art.PAPER}" stroke-width="4" paint-order="stroke"'
    return f'<g text-anchor="{anchor}" {halo}>{art.text(x, y, words, 13, bold=right)}</g>'


def _svg(title: str, height: int, drawn: str) -> Markup:
    return Markup(
        f'<svg class="chart" viewBox="0 0 {WIDTH} {height + 20}" role="img" aria-label="{art.escaped(title)}" '
        f'font-family="{art.FONT}" text-anchor="middle">{drawn}</svg>'
    )
