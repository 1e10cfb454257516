"""Estimates and tables, as the lab prints them."""

from collections.abc import Sequence

from fande.lab.form import Form
from fande.lab.statistics import Estimate

MOVES = {True: "first", False: "second"}


def points(estimate: Estimate) -> str:
    reach = f" ±{estimate.interval[1] - estimate.value:.1f}" if estimate.interval else ""
    return f"{estimate.value:z.1f}{reach}"


def percent(estimate: Estimate) -> str:
    low, high = estimate.interval or (0, 1)
    return f"{estimate.value:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def table(rows: Sequence[Sequence[str]], width: int) -> list[str]:
    """Columns under their headings, the first row. What is too wide goes on in a further table below."""
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    shown = len(widths)
    while shown > 2 and sum(widths[:shown]) + 2 * (shown - 1) > width:
        shown -= 1
    lines = [
        "  ".join([row[0].ljust(widths[0]), *(row[n].rjust(widths[n]) for n in range(1, shown))]).rstrip()
        for row in rows
    ]
    rest = [[row[0], *row[shown:]] for row in rows]
    return [*lines, "", *table(rest, width)] if shown < len(widths) else lines


def estimate_json(name: str, estimate: Estimate, interval_name: str = "") -> dict[str, object]:
    interval = estimate.interval and [round(end, 4) for end in estimate.interval]
    return {name: round(estimate.value, 4), interval_name or f"{name}_ci95": interval}


def form_json(form: Form) -> dict[str, object]:
    counts = {"games": form.games, "wins": form.wins, "draws": form.draws, "losses": form.losses}
    if not form.games:
        return dict(counts)
    return {
        **counts,
        **estimate_json("mean_tournament_score", form.tournament_score, "ci95"),
        **estimate_json("win_rate", form.win_rate),
        **estimate_json("share", form.share),
        **estimate_json("under_threshold", form.under_threshold),
    }
