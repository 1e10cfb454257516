"""One player's total, traced back to the sheets and records that the event keeps."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from attrs import evolve

from fande.desk.desk import Desk
from fande.desk.listings import Listing, game_rows
from fande.model.sides import SIDES

if TYPE_CHECKING:
    from fande.formats.record import Record
    from fande.formats.recording import Recording


def account(desk: Desk, player: str, two_party: Callable[[Record], Recording]) -> tuple[Listing, list[str]]:
    """His line for each round, and the working of each game, scored afresh from its copy."""
    event = desk.event()
    name, (heading, *rows) = event.player(player), game_rows(event)
    rows = [row for row in rows if row[heading.index("player")] == name]
    scorer, lines = desk.scorer(two_party, unverified=True), [] if rows else [f"{name} has not been paired."]
    for table in event.tables_of(name):
        if not table.outcome or not table.outcome.evidence:
            continue
        logged = list(table.outcome.scores.values())
        for scores in scorer.read_paths([desk.folder / table.outcome.evidence]):
            lines += [f"\nThe copy of {table} cannot be scored: {refusal}" for refusal in scores.refused]
            for scored in scores.games:
                players = federation, klingon = tuple(table.outcome.scores)
                conceded = next((side for side in SIDES if players[side] == table.outcome.conceded), None)
                game = str(table).capitalize()
                lines += ["", *evolve(scored, game=game, players=(federation, klingon), conceded=conceded).lines()]
                if [tally.score for tally in scored.result.tallies] != logged:
                    lines.append(f"THE LOG DIFFERS, and is what counts: {table.outcome}")
    return [heading, *rows], lines
