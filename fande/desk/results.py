"""Finding the table that a scored game belongs to, and turning the game into that table's result."""

import hashlib
import re
from collections.abc import Sequence

from attrs import asdict, evolve

from fande.desk import house_rules
from fande.desk.journal import Change
from fande.desk.scored import Scored
from fande.desk.tournament import Table, TableResult, Tournament
from fande.model.errors import Refused, Remediable
from fande.model.sides import SIDES
from fande.model.words import tidy

EVIDENCE = "games"  # the folder within an event's


def table_of(event: Tournament, names: Sequence[str], round: int | None = None) -> Table:
    """Find the table of one player, or of two, in the round named or else the latest."""
    one, *others = players = list(map(event.player, names))
    latest = event.round(round)
    tables = event.meetings(one, others[0]) if others else event.tables_of(one)
    tables = [table for table in tables if table.round == latest.number or (round is None and others)]
    if tables:
        return tables[-1]
    where = "; ".join(whereabouts(event, name, latest.number) for name in dict.fromkeys(players))
    if not others:
        raise Refused(where)
    reason = f"{one} and {others[0]} are not paired: {where}"
    raise Remediable(reason, "if they did play, swap their seats first", "swap")


def whereabouts(event: Tournament, name: str, number: int) -> str:
    round = event.round(number)
    if name in round.seats:
        return f"{name} plays {round.seats[name].opponent(name)} in round {number}"
    return f"{name} {'has the bye' if name == round.bye else 'is not'} in round {number}"


def place(event: Tournament, scored: Scored, correcting: bool) -> tuple[Table, TableResult]:
    """Find the table that a game belongs to, and the result that the game gives it."""
    house_rules.check_same(scored.result.rules, event.rules)
    operation = "correct" if correcting else "add"
    names = _players(event, scored, f"{operation}.fed")
    round = _round(event, scored, names)
    table, digest = table_of(event, names, round), _digest(scored, list(map(event.first_name, names)))
    if len(meetings := event.meetings(*names)) > 1 and round is None:
        if correcting:
            reason = f"{names[0]} and {names[1]} have met more than once"
            raise Remediable(reason, "say which round it is", "correct.round")
        table = next((earlier for earlier in meetings if digest in earlier.handed_in), table)
    suffix = "fande" if scored.dice else "txt"
    copy = hashlib.sha256(scored.text.encode(errors="replace")).hexdigest()[:8]
    return table, TableResult(
        "record" if scored.dice else "sheet",
        scores={names[side]: scored.result.tallies[side].score for side in SIDES},
        sides={names[side]: str(side) for side in SIDES},
        conceded=None if scored.conceded is None else names[scored.conceded],
        remarks=[tidy(label) for label in scored.labels() if not label.startswith("HOUSE RULES")],
        evidence=f"{EVIDENCE}/round-{table.round}-table-{table.number}-{copy}.{suffix}",
        digest=digest,
    )


def _players(event: Tournament, scored: Scored, remedy: str) -> list[str]:
    fix = "say who played the Federation and who the Klingons"
    if not all(scored.players):
        raise Remediable("it does not name both players", fix, remedy)
    try:
        return list(map(event.player, scored.players))
    except Refused as error:
        raise Remediable(error.reason, fix if scored.dice else error.fix or fix, remedy) from None


def _round(event: Tournament, scored: Scored, names: list[str]) -> int | None:
    """The round that a sheet states. A round in its free label is heeded only to tell two meetings apart."""
    labelled = re.search(r"\bround (\d{1,2})\b", scored.game, re.IGNORECASE)
    if scored.round is None and labelled and int(labelled[1]) in [table.round for table in event.meetings(*names)]:
        return int(labelled[1])
    return scored.round


def _digest(scored: Scored, names: list[str]) -> str:
    """A digest of what a sheet says, which is the same whatever its form, order and spelling."""
    said = [
        (name, sorted(map(str, tally.objectives)), [c.text for c in tally.fleet if c.ships], tally.combat_factors)
        for name, tally in zip(names, scored.result.tallies, strict=True)
    ]
    conceded = None if scored.conceded is None else scored.conceded.key
    return hashlib.sha256(repr((said, conceded)).encode()).hexdigest()[:16]


def logged(table: Table, outcome: TableResult | None, replaces: bool) -> Change:
    """A result as the log keeps it."""
    stored = None if outcome is None else asdict(outcome, filter=lambda _, value: bool(value))
    return {"round": table.round, "players": list(table.players), "replaces": replaces, "outcome": stored}


def repeated(table: Table, outcome: TableResult, correcting: bool) -> str | None:
    """What to say of a sheet that has been handed in before. As a correction, it may still change the concession."""
    current = table.outcome
    if current and current.digest == outcome.digest and (not correcting or current.conceded == outcome.conceded):
        return f"{table} is in already, so nothing changes."
    if outcome.digest in table.handed_in and not correcting:
        return f"{table} was corrected after this sheet, and the correction stands."
    return None


def check_refereed(scored: Scored, correcting: bool) -> None:
    """A forger could pass an edited record off as one of earlier rules, so the judge must vouch for any such.

    He must for a position too, and for a game that began from one, since anybody can write a position.
    """
    if (scored.earlier_rules or scored.start) and not scored.vouched:
        reason = "it was played under earlier rules, and cannot be refereed in full"
        if scored.start:
            reason = f"it {'began from' if scored.dice else 'is'} a position, and the play before that is not in it"
        remedy = "correct.unverified" if correcting else "add.unverified"
        raise Remediable(reason, "an event takes it only on the judge's word", remedy)


def corrected(table: Table, outcome: TableResult, reason: str) -> TableResult:
    """A correction as it is logged. A file that is silent about a concession leaves it standing."""
    remarks = [*outcome.remarks, f"Corrected: {reason}"] if reason else outcome.remarks
    if table.outcome and table.outcome.conceded and not outcome.conceded and not outcome.form:
        stands = f"The concession by {table.outcome.conceded} stands until it is withdrawn."
        return evolve(outcome, conceded=table.outcome.conceded, remarks=[*remarks, stands])
    return evolve(outcome, remarks=remarks)


def told(table: Table, outcome: TableResult | None) -> str:
    was = f" (was {table.outcome})" if table.outcome else ""
    return f"{str(table).capitalize()}: {outcome or 'cleared'}{was}"
