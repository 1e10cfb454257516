"""Who stands where, why, and who goes on."""

import math
from collections.abc import Callable
from itertools import groupby, pairwise

from attrs import define, field, frozen

from fande.desk.event import Event, Round


@define
class Row:
    player: str
    lot: bytes
    place: int = 0
    scores: dict[int, float] = field(factory=dict)  #: tournament scores, by round; a median may end in a half
    survived: int = 0  #: the last round that he was in
    byes: list[int] = field(factory=list)  #: the rounds in which he had no opponent
    games: int = 0
    wins: int = 0
    points: int = 0  #: the sum of his own scores
    beat: list[str] = field(factory=list)
    head_to_head: int = 0  #: wins less losses against those level with him
    tie_break: str = ""  #: what parts him from a neighbour on the same total
    status: str = ""
    advances: bool = False

    @property
    def total(self) -> float:
        return whole(sum(self.scores.values()))


@frozen
class Standings:
    rows: list[Row]
    cut: int | None  #: how many rows are above the cut line, if the cut leaves anyone out
    champion: str | None
    notes: list[str]


_ORDER: dict[str, Callable[[Row], float | bytes]] = {
    "rounds survived": lambda row: -row.survived,
    "total": lambda row: -row.total,
    "wins": lambda row: -row.wins,
    "head to head": lambda row: -row.head_to_head,
    "own points": lambda row: -row.points,
    "lot": lambda row: row.lot,
}


def whole(number: float) -> float:
    return int(number) if number == int(number) else number


def bye_score(event: Event, round: Round) -> float:
    """The median of the round's games that were played. It moves until the last is in."""
    outcomes = [table.outcome for table in round.tables if table.outcome]
    scores = sorted(score for outcome in outcomes for score in outcome.tournament_scores(event.rules).values())
    return whole((scores[len(scores) // 2 - 1] + scores[len(scores) // 2]) / 2) if scores else 0


def standings(event: Event, cut: int | None = None) -> Standings:
    """`cut` stands in for the event's own figure for the next round."""
    rows = _ranked(_tallied(event))
    notes: list[str] = []
    finished, remaining = event.finished, event.remaining
    line = None
    if len(event.rounds) < event.planned and not finished:
        line = _mark_advancing(event, rows, cut, notes)
    for row in rows:
        row.status = _status(event, row, row.player in remaining)
    if finished:
        rows[0].status = "champion"
    return Standings(rows, line, rows[0].player if finished else None, notes)


def _tallied(event: Event) -> list[Row]:
    rows = {name: Row(name, event.lot("tie", name)) for name in event.players}
    for round in event.rounds:
        byes = [round.bye] if round.bye else []
        for name in round.players:
            rows[name].survived = round.number
        for table in round.tables:
            if (outcome := table.outcome) is None:
                continue
            for name, score in outcome.tournament_scores(event.rules).items():
                rows[name].scores[round.number] = score
                rows[name].points += outcome.scores[name]
                rows[name].games += 1
            if winner := outcome.winner:
                rows[winner].wins += 1
                rows[winner].beat.append(table.opponent(winner))
            for name in outcome.absent:
                rows[name].scores[round.number] = 0
                byes += {table.opponent(name)}.difference(outcome.absent)
        median = bye_score(event, round)
        for name in byes:
            rows[name].scores[round.number] = median
            rows[name].byes.append(round.number)
    return list(rows.values())


def _ranked(rows: list[Row]) -> list[Row]:
    def level(row: Row) -> tuple[float, ...]:
        return row.survived, row.total, row.wins

    for _, group in groupby(sorted(rows, key=level), level):
        tied = {row.player: row for row in group}
        for row in tied.values():
            for beaten in filter(None, map(tied.get, row.beat)):
                row.head_to_head += 1
                beaten.head_to_head -= 1
    rows.sort(key=lambda row: [measure(row) for measure in _ORDER.values()])
    for place, row in enumerate(rows, 1):
        row.place = place
    for above, below in pairwise(rows):
        if above.scores and below.scores and (above.survived, above.total) == (below.survived, below.total):
            parted = next(name for name, measure in _ORDER.items() if measure(above) != measure(below))
            above.tie_break = ", ".join(dict.fromkeys(filter(None, [above.tie_break, parted])))
            below.tie_break = parted
    return rows


def _mark_advancing(event: Event, rows: list[Row], cut: int | None, notes: list[str]) -> int | None:
    """Mark who would go on to the next round, and say where the line falls."""
    contenders = [r for r in rows if event.rounds and r.player in event.latest and r.player not in event.dropped]
    going = contenders[: _places(event, contenders, cut, notes)] if contenders else []
    for row in (*going, *(row for row in rows if row.player in event.waiting)):
        row.advances = True
    return going[-1].place if len(going) < len(contenders) else None


def _places(event: Event, contenders: list[Row], cut: int | None, notes: list[str]) -> int:
    round = event.latest
    if cut is None and event.cuts:
        cut = event.cuts[min(round.number, len(event.cuts)) - 1]
    share = event.rules.figures.tournament.cut_share
    places = max(2, _even(math.ceil(len(round.players) * share))) if cut is None else cut or len(contenders)
    # The median is meant to keep in a player who has had no chance to play, and a tie-break must not undo that.
    idle = [(index, row) for index, row in enumerate(contenders, 1) if index > places and row.byes and not row.games]
    if not idle or round.open_tables:
        return places
    names, enough = " and ".join(row.player for _, row in idle), _even(idle[-1][0])
    if cut is None:
        notes.append(f"The cut is widened from {places} to keep in {names}, who had a bye and has not played.")
        return enough
    notes.append(f"The cut of {cut} leaves out {names}, who had a bye and has not played; {enough} would not.")
    return places


def _even(number: int) -> int:
    return number + number % 2


def _status(event: Event, row: Row, remains: bool) -> str:
    if row.player in event.dropped:
        return "dropped"
    if not event.rounds:
        return ""
    if row.player in event.waiting:
        return f"joins in round {len(event.rounds) + 1}"
    if not remains:
        return f"out after round {row.survived}" if row.survived else "out"
    return "playing" if row.survived not in row.scores else ""
