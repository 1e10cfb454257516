"""A match, for reading and for scripts."""

from fande.lab.match import Match
from fande.lab.player_stats import PlayerStats
from fande.lab.views.figures import MOVES, form_json, percent, points, stopped_early
from fande.model.sides import SIDES
from fande.model.words import plural
from fande.views.report import clock
from fande.views.tables import table


def match_json(match: Match) -> dict[str, object]:
    def splits(by_side: tuple[PlayerStats, PlayerStats], by_move: tuple[PlayerStats, PlayerStats]) -> dict[str, object]:
        return {
            "by_side": {side.key: form_json(by_side[side]) for side in SIDES},
            "by_move": dict(zip(MOVES.values(), map(form_json, by_move), strict=True)),
        }

    a, b = ({"player": player.name} | form_json(form) for player, form in zip(match.players, match.forms, strict=True))
    return {
        "games": match.games,
        "wins": list(match.wins),
        "draws": match.draws,
        "seconds": round(match.seconds, 3),
        "battles": match.battles,
        "rounds": match.rounds,
        "seed": match.seed,
        "from_position": match.start and clock(match.start.position),
        "stopped": match.stopped or None,
        "players": [a | splits(match.a_by_side, match.a_by_move), b],
        **splits(match.by_side, match.by_move),
    }


def match_lines(match: Match, width: int = 100) -> list[str]:
    (a, b), games = match.players, match.games
    rows = [
        [name, f"{form.wins}-{form.draws}-{form.losses}", percent(form.share), points(form.tournament_score)]
        for name, form in _rows(match)
        if form.games
    ]
    return [
        f"{a.name} against {b.name}: {plural(games, 'game')}, seed {match.seed}",
        *stopped_early(match.stopped),
        _pairing(match),
        "",
        *table([["", "won-drawn-lost", "share", "tournament score"], *rows], width),
        "",
        "A draw counts half in the share. Intervals are 95%.",
        f"A game had {match.battles / games:.1f} battles and {match.rounds / games:.1f} rounds on average. "
        f"It all took {match.seconds:.1f} s.",
    ]


def _rows(match: Match) -> list[tuple[str, PlayerStats]]:
    (a, b), (a_form, b_form) = match.players, match.forms
    sides = [(str(side), match.by_side[side]) for side in SIDES]
    moves = [(f"moving {move}", form) for move, form in zip(MOVES.values(), match.by_move, strict=True)]
    if match.start:  # the side says who moves first
        own = [(f"  as {side}", match.a_by_side[side]) for side in SIDES if match.fixed_side is None]
        either = [(f"either, as {name}", form) for name, form in sides if match.fixed_side is None]
        return sides if a == b else [(a.name, a_form), *own, (b.name, b_form), *either]
    if a == b:
        return [*sides, *moves]
    a_sides = [(f"  as {side}", match.a_by_side[side]) for side in SIDES]
    a_moves = [(f"  moving {move}", form) for move, form in zip(MOVES.values(), match.a_by_move, strict=True)]
    if match.fixed_side is not None:
        return [(a.name, a_form), *a_moves, (b.name, b_form)]
    either = [(f"either, as {name}", form) for name, form in sides] + [(f"either, {name}", f) for name, f in moves]
    return [(a.name, a_form), *a_sides, *a_moves, (b.name, b_form), *either]


def _pairing(match: Match) -> str:
    a, b = match.players
    if match.start:
        paired = (
            " Each pair has the same dice, with the sides exchanged." if a != b and match.fixed_side is None else ""
        )
        return f"Every game begins from the position at {clock(match.start.position)}.{paired}"
    if match.fixed_side is not None:
        return (
            f"Orders play only their own side, so {a.name} is {match.fixed_side} throughout; the first move alternates."
        )
    if a == b:
        return "Every game has its own dice, and the first move alternates."
    return "Each pair of games has the same dice, with sides and first move exchanged."
