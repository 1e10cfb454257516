"""Comparing set-ups, or whole plans, of one side on the same dice."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from attrs import Factory, define

from fande.analysis.statistics import RISK, Estimate, Sample
from fande.formats.positions.start import Start
from fande.lab.conditions import Conditions, GameKind, Moving
from fande.lab.entrants import Entrant, Entry, entrant
from fande.lab.games import Fixture, GameSummary, check_count, opening, rules_for
from fande.lab.player_stats import PlayerGame, PlayerStats
from fande.lab.workers import Progress, Stopped, Workers, open_workers
from fande.model.errors import Refused
from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.sides import SIDES, Side
from fande.rules import victory
from fande.rules.setup import empty_table

MOST_SETUPS = 50
LEAST_DEALS = 10  # scores are whole and lumpy, so with fewer an interval proves nothing


class OwnedTarget(NamedTuple):
    owner: Side
    hex: Hex


@define(eq=False)
class Trial:
    """How one set-up has done."""

    player: Entrant
    table: Position  #: as it sets up when it goes first
    form: PlayerStats = Factory(PlayerStats)
    by_move: dict[bool, PlayerStats] = Factory(lambda: defaultdict(PlayerStats))  #: by whether it moved first
    by_opponent: dict[Entrant, PlayerStats] = Factory(lambda: defaultdict(PlayerStats))
    by_kind: dict[GameKind, PlayerStats] = Factory(lambda: defaultdict(PlayerStats))
    scores: Counter[int] = Factory(Counter)  #: how many games ended with each tournament score
    fell: dict[OwnedTarget, Sample] = Factory(dict)  #: destroyed or devastated; a target that never fell is left out
    crippled: Counter[OwnedTarget] = Factory(Counter)
    _unharmed: Sample = Factory(Sample)

    def falls(self, target: OwnedTarget) -> Estimate:
        return self.fell.get(target, self._unharmed).rate()

    def add(self, conditions: Conditions, outcomes: Sequence[GameSummary]) -> None:
        rules, side = conditions.rules, conditions.side
        kinds = zip(conditions.kinds, outcomes, strict=False)
        deal = {kind: PlayerGame(outcome, side, kind.moves_first) for kind, outcome in kinds}
        self.form.add(rules, list(deal.values()))
        for first in conditions.moves_first:
            self.by_move[first].add(rules, [seen for seen in deal.values() if seen.moved_first is first])
        for opponent in conditions.opponents:
            self.by_opponent[opponent].add(rules, [seen for kind, seen in deal.items() if kind.opponent is opponent])
        for kind, seen in deal.items():
            self.by_kind[kind].add(rules, [seen])
        self.scores.update(outcome.tournament_score(rules, side) for outcome in outcomes)
        self._add_targets(outcomes)

    def _add_targets(self, outcomes: Sequence[GameSummary]) -> None:
        fallen = [set(_hit(outcome, crippled=False)) for outcome in outcomes]
        for target in set[OwnedTarget]().union(*fallen) - self.fell.keys():
            self.fell[target] = self._unharmed.copy()
        for target, sample in self.fell.items():
            sample.add([target in some for some in fallen])
        self._unharmed.add([0] * len(outcomes))
        self.crippled.update(target for outcome in outcomes for target in _hit(outcome, crippled=True))


def _hit(outcome: GameSummary, crippled: bool) -> Iterator[OwnedTarget]:
    for side in SIDES:
        for what, hex in outcome.taken[side]:
            if hex is not None and (what == victory.CRIPPLED) is crippled:
                yield OwnedTarget(side.enemy, hex)


class Difference(NamedTuple):
    """How far one set-up is ahead of another, game for game, in tournament points."""

    ahead: Trial
    behind: Trial
    gap: Estimate  #: its interval is widened so that all of a study's hold together 95 times in 100
    real: bool


@define(eq=False)
class Study:
    conditions: Conditions
    trials: list[Trial]
    seconds: float = 0.0
    stopped: str = ""  #: why it ended early, if it did
    _gaps: dict[tuple[Trial, Trial], Sample] = Factory(lambda: defaultdict(Sample))

    @property
    def games(self) -> int:
        """The number of games that each set-up has played."""
        return self.trials[0].form.games

    def ranked(self) -> list[Trial]:
        return sorted(self.trials, key=lambda trial: -trial.form.tournament_score.mean)

    def difference(self, one: Trial, other: Trial) -> Difference:
        given_order = (one, other) in self._gaps
        sample = self._gaps[(one, other) if given_order else (other, one)]
        gap = sample.mean(RISK / len(self._gaps))
        gap = gap if given_order else gap.negated()
        real = sample.deals >= LEAST_DEALS and not gap.low <= 0 <= gap.high
        return Difference(one, other, gap, real)

    def differences(self) -> list[Difference]:
        """Every pair, those with the best set-up first."""
        return [self.difference(one, other) for one, other in combinations(self.ranked(), 2)]

    def targets(self) -> list[OwnedTarget]:
        """The enemy's targets and then our own: those on the map, and any built in play that were hit."""
        start, side = self.conditions.start, self.conditions.side
        table = start.position if start else empty_table(self.conditions.rules)
        found = {OwnedTarget(owner, target.hex) for owner in SIDES for target in victory.targets(table, owner)}
        found.update(*(trial.fell for trial in self.trials), *(trial.crippled for trial in self.trials))
        return sorted(found, key=lambda target: (target.owner is side, target.hex))

    def add(self, deal: Sequence[Sequence[GameSummary]]) -> None:
        """Count one deal, given each set-up's outcomes."""
        rules, side, scores = self.conditions.rules, self.conditions.side, {}
        for trial, outcomes in zip(self.trials, deal, strict=True):
            trial.add(self.conditions, outcomes)
            scores[trial] = [outcome.tournament_score(rules, side) for outcome in outcomes]
        for one, other in combinations(self.trials, 2):
            self._gaps[one, other].add([a - b for a, b in zip(scores[one], scores[other], strict=True)])


def explore(
    setups: Sequence[Entry],
    opponents: Sequence[Entry] = ("captain",),
    games: int = 200,
    *,
    side: Side | None = None,
    moving: Moving = "both",
    seed: int = 0,
    rules: Rules | None = None,
    start: Start | None = None,
    jobs: int | Workers = 1,
    progress: Progress | None = None,
) -> Study:
    """Play each set-up so many games, shared evenly among the opponents. A bot stands for its own set-up.

    >>> explore(["klingon-hammer", "klingon-best"], ["passive"], games=2).games
    2
    """
    check_count(games)
    if not 1 <= len(setups) <= MOST_SETUPS:
        raise Refused(f"name from 1 to {MOST_SETUPS} set-ups")
    rules = rules_for(rules, start)
    players, enemies = ([entrant(rules, player, start) for player in some] for some in (setups, opponents))
    conditions = Conditions.of(rules, _whose(players, enemies, side), enemies, moving, seed, start)
    with open_workers(jobs) as workers:
        study = run_study(conditions, players, games, workers, progress)
    if not study.games:
        raise Stopped(f"{study.stopped} before every set-up had played once against each opponent")
    return study


def run_study(
    conditions: Conditions,
    players: Sequence[Entrant],
    games: int,
    workers: Workers,
    progress: Progress | None = None,
    enough: Callable[[], bool] = lambda: False,
) -> Study:
    """Play the games. A deal counts only once every set-up has played it, so that a stopped study is fair.

    After each deal, `enough` may end it.
    """
    began, rules, kinds = time.perf_counter(), conditions.rules, len(conditions.kinds)
    study = Study(
        conditions, [Trial(player, opening(rules, conditions.on_an_empty_table(player))) for player in players]
    )

    def fixtures() -> Iterator[Fixture]:
        for deal, played in enumerate(range(0, games, kinds)):
            for player in players:
                yield from islice(conditions.fixtures(player, deal), games - played)

    outcomes, total = list[GameSummary](), games * len(players)
    for done, outcome in enumerate(workers.play(rules, fixtures(), total), 1):
        outcomes.append(outcome)
        each = min(kinds, games - study.games)
        if len(outcomes) == each * len(players):
            study.add([outcomes[start : start + each] for start in range(0, len(outcomes), each)])
            outcomes.clear()
        if progress:
            progress(done, total)
        if not outcomes and enough():
            break
    study.seconds, study.stopped = time.perf_counter() - began, workers.stopped if study.games < games else ""
    return study


def _whose(players: Sequence[Entrant], opponents: Sequence[Entrant], side: Side | None) -> Side:
    named = {player.side: player.name for player in players if player.side is not None}
    if len(named) > 1:
        one, other = (f"{name} is {side}" for side, name in named.items())
        raise Refused(f"{one} and {other}, but only set-ups of one side can be compared", "name the enemy's with --vs")
    for own, name in named.items():
        if side not in (None, own):
            raise Refused(f"{name} holds {own} orders, and {side} ones are wanted")
        return own
    sides = [side, *(None if opponent.side is None else opponent.side.enemy for opponent in opponents)]
    if (found := next((side for side in sides if side is not None), None)) is None:
        raise Refused("a bot can play either side", "say which with --side, or name an orders file too")
    return found
