"""Two players against each other, over paired games."""

import time
from collections.abc import Iterator
from itertools import count, islice

from attrs import Factory, define

from fande.formats.positions.start import Start
from fande.lab.entrants import Entrant, Entry, entrant
from fande.lab.games import Fixture, GameSummary, check_count, dice_seed, rules_for
from fande.lab.player_stats import PlayerGame, PlayerStats
from fande.lab.workers import Progress, Stopped, Workers, open_workers
from fande.model.errors import Refused
from fande.model.ruleset import Rules
from fande.model.sides import FEDERATION, KLINGON, SIDES, Side, pair

#: The side that A plays, and the side that moves first.
Seating = tuple[Side, Side]


def _two_forms() -> tuple[PlayerStats, PlayerStats]:
    return PlayerStats(), PlayerStats()


@define
class Match:
    """What a match showed. `forms` holds A's results and then B's.

    >>> fande.match("passive", "passive", games=2).forms[0].share.mean
    0.5
    """

    rules: Rules
    players: tuple[Entrant, Entrant]
    seed: int
    start: Start | None = None
    forms: tuple[PlayerStats, PlayerStats] = Factory(_two_forms)
    a_by_side: tuple[PlayerStats, PlayerStats] = Factory(_two_forms)
    a_by_move: tuple[PlayerStats, PlayerStats] = Factory(_two_forms)  #: moving first, and second
    by_side: tuple[PlayerStats, PlayerStats] = Factory(_two_forms)  #: whoever played it
    by_move: tuple[PlayerStats, PlayerStats] = Factory(_two_forms)
    battles: int = 0
    rounds: int = 0
    seconds: float = 0.0
    stopped: str = ""  #: why it ended early, if it did

    @property
    def games(self) -> int:
        return self.forms[0].games

    @property
    def wins(self) -> tuple[int, int]:
        return self.forms[0].wins, self.forms[1].wins

    @property
    def draws(self) -> int:
        return self.forms[0].draws

    @property
    def fixed_side(self) -> Side | None:
        """A's side in every game, if an orders file leaves no choice."""
        a, b = self.players
        return a.side if b.side is None else b.side.enemy

    def deals(self) -> Iterator[list[Seating]]:
        """The games on each seed: the players change sides or, if they cannot, the first move."""
        fixed = self.fixed_side
        for number in count():
            if self.start:  # it says who moves first
                sides = SIDES if self.players[0] != self.players[1] else SIDES[number % 2 :][:1]
                yield [(side, self.start.position.first) for side in (sides if fixed is None else [fixed])]
            elif fixed is not None:
                yield [(fixed, fixed), (fixed, fixed.enemy)]
            elif self.players[0] != self.players[1]:
                yield [(side, SIDES[number % 2]) for side in SIDES]
            else:  # changing sides with oneself would only play the same game twice
                yield from ([(side, SIDES[number % 2])] for side in SIDES)

    def fixtures(self) -> Iterator[Fixture]:
        for number, deal in enumerate(self.deals()):
            for side, first in deal:
                yield Fixture(pair(side, *self.players), first, dice_seed(self.seed, number), self.start)

    def add(self, deal: list[tuple[Seating, GameSummary]]) -> None:
        a = [PlayerGame(outcome, side, side is first) for (side, first), outcome in deal]
        b = [PlayerGame(outcome, side.enemy, not moved_first) for outcome, side, moved_first in a]
        self.forms[0].add(self.rules, a)
        self.forms[1].add(self.rules, b)
        for games, by_side, by_move in (a, self.a_by_side, self.a_by_move), (a + b, self.by_side, self.by_move):
            for side in FEDERATION, KLINGON:
                by_side[side].add(self.rules, [seen for seen in games if seen.side is side])
            for form, moved_first in zip(by_move, (True, False), strict=True):
                form.add(self.rules, [seen for seen in games if seen.moved_first is moved_first])
        self.battles += sum(outcome.battles for _, outcome in deal)
        self.rounds += sum(outcome.rounds for _, outcome in deal)


def match(
    a: Entry,
    b: Entry,
    games: int = 100,
    *,
    seed: int = 0,
    rules: Rules | None = None,
    start: Start | None = None,
    jobs: int | Workers = 1,
    progress: Progress | None = None,
) -> Match:
    """Play A against B, each a name as on the command line or a subclass of `Player`. Raises `Refused` if one fails.

    >>> fande.match("captain", "passive", games=2).wins
    (2, 0)
    """
    check_count(games)
    rules, began = rules_for(rules, start), time.perf_counter()
    one, other = entrant(rules, a, start), entrant(rules, b, start)
    if one.side is not None and one.side is other.side:
        reason = f"{one.name} and {other.name} are both {one.side} orders, so they cannot play each other"
        raise Refused(reason, "compare them with 'fande explore'")
    result = Match(rules, (one, other), seed, start)
    with open_workers(jobs) as workers:
        outcomes = workers.play(rules, islice(result.fixtures(), games), games)
        for seatings in result.deals():
            deal = list(zip(seatings, outcomes, strict=False))
            if len(deal) < min(len(seatings), games - result.games) or not deal:
                break
            result.add(deal)
            if progress:
                progress(result.games, games)
    if not result.games:
        raise Stopped(f"{workers.stopped} before any pair of games was finished")
    result.seconds, result.stopped = time.perf_counter() - began, workers.stopped if result.games < games else ""
    return result
