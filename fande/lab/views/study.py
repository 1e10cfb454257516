"""A study of set-ups as text, JSON and CSV."""

import math
from collections.abc import Iterator

from fande.formats.tables import Cell, write_csv
from fande.lab.conditions import Conditions
from fande.lab.explore import Difference, OwnedTarget, Study, Trial
from fande.lab.player_stats import PlayerStats
from fande.lab.views.figures import MOVES, estimate_json, form_json, percent, points, stopped_early
from fande.model.hexes import label
from fande.model.words import listed, plural, tidy
from fande.views.report import clock
from fande.views.tables import table

_CSV_FIGURES = ("mean_tournament_score", "win_rate", "under_threshold")


def describe_conditions(conditions: Conditions) -> str:
    moves = listed([MOVES[first] for first in conditions.moves_first])
    begin = f"from the position at {clock(conditions.start.position)}" if conditions.start else f"moving {moves}"
    return f"against {listed([opponent.name for opponent in conditions.opponents])}, {begin}"


def caveat(conditions: Conditions) -> str:
    names = listed([opponent.name for opponent in conditions.opponents])
    return f"These results hold against {names} only. They are not the balance of the game."


def verdicts(study: Study) -> list[str]:
    """The best set-up against each of the others, in words."""
    best, *others = study.ranked()
    return [verdict(study.difference(best, other)) for other in others]


def verdict(difference: Difference) -> str:
    ahead, behind, gap = difference.ahead.player.name, difference.behind.player.name, difference.gap
    if gap.interval == (0, 0):
        return f"{ahead} and {behind} scored the same on every seed."
    lead = f"{ahead} {'leads' if gap.mean >= 0 else 'trails'} {behind}"
    size = points(gap if gap.mean >= 0 else gap.negated())
    return f"{lead} by {size} a game: {'the difference is real' if difference.real else 'that could be luck'}."


def target_name(study: Study, target: OwnedTarget) -> str:
    planet = study.conditions.rules.board.planets.get(target.hex)
    return f"{label(target.hex)} {f'{planet} planet' if planet else 'BATS'}"


def study_lines(study: Study, width: int = 100) -> list[str]:
    conditions = study.conditions
    blocks = [
        [
            f"{conditions.side} set-ups {describe_conditions(conditions)}: "
            f"{plural(study.games, 'game')} each, seed {conditions.seed}",
            *stopped_early(study.stopped),
        ],
        table(summary_rows(study), width),
        verdicts(study),
        table(split_rows(study), width),
        _target_table(study, width),
        [f"Intervals are 95%. It all took {study.seconds:.1f} s.", caveat(conditions)],
    ]
    return [line for block in blocks if block for line in (*block, "")][:-1]


def summary_rows(study: Study) -> list[list[str]]:
    rows = [["", "tournament score", "won", "drawn", f"ends under {study.conditions.rules.figures.victory.threshold}"]]
    for trial in study.ranked():
        form = trial.form
        rates = percent(form.win_rate), f"{form.draws / form.games:.1%}", percent(form.under_threshold)
        rows.append([trial.player.name, points(form.tournament_score), *rates])
    return rows


def split_rows(study: Study) -> list[list[str]]:
    """The tournament score by first move and by opponent, or no rows if the games were all alike."""
    conditions, trials = study.conditions, study.ranked()
    moves = {f"moving {MOVES[first]}": [trial.by_move[first] for trial in trials] for first in conditions.moves_first}
    opponents = {f"v {one.name}": [trial.by_opponent[one] for trial in trials] for one in conditions.opponents}
    divided = (moves if len(moves) > 1 else {}) | (opponents if len(opponents) > 1 else {})
    columns = [
        [name, *(points(f.tournament_score) for f in forms)] for name, forms in divided.items() if forms[0].games
    ]
    names = ["tournament score", *(trial.player.name for trial in trials)]
    return [list(row) for row in zip(names, *columns, strict=True)] if columns else []


def _target_table(study: Study, width: int) -> list[str]:
    trials = study.ranked()
    rows = [["how often it falls", *(trial.player.name for trial in trials)]]
    for target in study.targets():
        whose = "our" if target.owner is study.conditions.side else "their"
        rows.append([f"{whose} {target_name(study, target)}", *(f"{t.falls(target).mean:.0%}" for t in trials)])
    return table(rows, width)


def study_json(study: Study) -> dict[str, object]:
    conditions = study.conditions
    return {
        "games": study.games,
        "seconds": round(study.seconds, 3),
        "side": conditions.side.key,
        "opponents": [opponent.name for opponent in conditions.opponents],
        "seed": conditions.seed,
        "from_position": conditions.start and clock(conditions.start.position),
        "stopped": study.stopped or None,
        "setups": [_trial_json(study, trial) for trial in study.trials],
        "differences": [difference_json(difference) for difference in study.differences()],
        "caveat": caveat(conditions),
    }


def difference_json(difference: Difference) -> dict[str, object]:
    names = {"file": difference.ahead.player.name, "over": difference.behind.player.name}
    return {**names, **estimate_json("mean", difference.gap, "ci95"), "real": difference.real}


def _trial_json(study: Study, trial: Trial) -> dict[str, object]:
    return {
        "file": trial.player.name,
        **form_json(trial.form),
        "by_move": {MOVES[first]: form_json(form) for first, form in trial.by_move.items()},
        "by_opponent": [{"opponent": one.name} | form_json(form) for one, form in trial.by_opponent.items()],
        "targets": [
            {
                "hex": label(target.hex),
                "owner": target.owner.key,
                **estimate_json("falls", trial.falls(target)),
                "crippled": round(trial.crippled[target] / study.games, 4),
            }
            for target in study.targets()
        ],
    }


def study_csv(study: Study) -> bytes:
    """A row for each set-up, which alone has the targets, and under it one for each opponent and move."""
    targets = study.targets()
    figures = [f"{name}{end}" for name in _CSV_FIGURES for end in ("", "_low", "_high")]
    falls = [f"falls_{target.owner.key}_{label(target.hex)}" for target in targets]
    rows: list[list[Cell]] = [["setup", "opponent", "moving", "games", "wins", "draws", "losses", *figures, *falls]]
    for trial in study.trials:
        name = tidy(trial.player.name)
        rates = [round(trial.falls(target).mean, 4) for target in targets]
        rows.append([name, "all", "all", *_cells(trial.form), *rates])
        for (opponent, first), form in trial.by_kind.items():
            rows.append([name, tidy(opponent.name), MOVES[first], *_cells(form), *[None] * len(rates)])
    return write_csv(rows)


def _cells(form: PlayerStats) -> Iterator[Cell]:
    yield from (form.games, form.wins, form.draws, form.losses)
    for estimate in form.tournament_score, form.win_rate, form.under_threshold:
        yield from (round(figure, 4) if math.isfinite(figure) else "" for figure in estimate)
