"""Playing one game of a study, and keeping a summary of it."""

import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from fande.formats.positions.start import Start
from fande.game.dice import SeededDice
from fande.game.events import Listener
from fande.game.game import Game
from fande.game.sequence import new_game
from fande.lab.entrants import Entrant, maker
from fande.model.errors import Refused
from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.ruleset import Rules, load_rules
from fande.model.sides import FEDERATION, KLINGON, SIDES, Side
from fande.players.base import Player
from fande.players.turns import play_out, take_turn
from fande.rules import victory

MOST_GAMES = 1_000_000


class Fixture(NamedTuple):
    """The game that `fande play` plays with these players, `--first` or `--from`, and `--seed`."""

    players: tuple[Entrant, Entrant]
    first: Side
    seed: int
    start: Start | None = None


class GameSummary(NamedTuple):
    scores: tuple[int, int]
    penalties: tuple[int, int]
    taken: tuple[tuple[tuple[str, Hex | None], ...], ...]  #: by each side: what it scored in play, and where
    battles: int
    rounds: int

    @property
    def winner(self) -> Side | None:
        return victory.winner(*self.scores)

    def tournament_score(self, rules: Rules, side: Side) -> int:
        return victory.tournament_score(rules, self.scores[side], self.scores[side.enemy])


class PlayerFailed(Refused):
    """A player raised an exception or gave an illegal answer."""


def dice_seed(seed: int, deal: int) -> int:
    """The seed of a study's nth deal of dice. Studies with different seeds have none in common."""
    return seed * MOST_GAMES + deal


def rules_for(rules: Rules | None, start: Start | None) -> Rules:
    """The rules of a study, which a position brings with it."""
    if start and start.position.phase == "opening":
        raise Refused("this position is before the opening roll, where every study begins anyway", "leave it out")
    return start.playable().under(rules) if start else rules or load_rules()


def check_count(games: int) -> None:
    if not 1 <= games <= MOST_GAMES:
        raise Refused(f"the number of games must be from 1 to {MOST_GAMES:,}")


def play(rules: Rules, fixture: Fixture) -> GameSummary:
    dice = SeededDice(fixture.seed)
    game = fixture.start.game(dice) if fixture.start else new_game(rules, dice, fixture.first)
    players = [_seat(rules, fixture, side) for side in SIDES]
    with _blaming(fixture, game):
        play_out(game, players)
    return _outcome(game, fixture.start)


def opening(rules: Rules, fixture: Fixture, listener: Listener | None = None) -> Position:
    """The table once the first player has set up, or the position that the game begins from."""
    if fixture.start:
        return fixture.start.position
    game = new_game(rules, SeededDice(fixture.seed), fixture.first, listener)
    player = _seat(rules, fixture, fixture.first)
    with _blaming(fixture, game):
        while game.pending[0].side is fixture.first:
            take_turn(game, player, game.pending[0])
    return game.position


def play_batch(rules: Rules, fixtures: Sequence[Fixture]) -> tuple[list[GameSummary], float]:
    """Play some games in a worker, and say how many seconds they took, so that the next batch can be sized."""
    began = time.perf_counter()
    return [play(rules, fixture) for fixture in fixtures], time.perf_counter() - began


def _seat(rules: Rules, fixture: Fixture, side: Side) -> Player:
    make = maker(rules, fixture.players[side], fixture.start)
    try:
        return make(fixture.seed)
    except (Exception, SystemExit) as error:
        raise _failure(fixture, side, "as it was made from its seed", error) from error


@contextmanager
def _blaming(fixture: Fixture, game: Game) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if not game.pending:  # nobody was being asked, so the fault is the referee's
            error.add_note(f"in the game of {_command(fixture)}")
            raise
        raise _failure(fixture, game.pending[0].side, f"at its {game.pending[0].name} decision", error) from error


def _outcome(game: Game, start: Start | None) -> GameSummary:
    done = [victory.objectives(game.position, side) for side in SIDES]
    scores = victory.score(game.position, FEDERATION), victory.score(game.position, KLINGON)
    one, other = (sum(objective.points for objective in done[side]) - scores[side] for side in SIDES)
    before = [victory.objectives(start.position, side) if start else () for side in SIDES]
    taken = tuple(tuple((new.what, new.hex) for new in done[side] if new not in before[side]) for side in SIDES)
    return GameSummary(scores, (one, other), taken, game.battles, game.rounds)


def _failure(fixture: Fixture, side: Side, when: str, error: BaseException) -> PlayerFailed:
    place = traceback.extract_tb(error.__traceback__)[-1]
    raised = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
    return PlayerFailed(
        f"{fixture.players[side].name} failed {when}: {error if isinstance(error, Refused) else raised}",
        f"to see it again: {_command(fixture)}",
    )


def _command(fixture: Fixture) -> str:
    names = *(player.name for player in fixture.players), (fixture.start and fixture.start.name) or "POSITION"
    fed, klingon, file = (f'"{name}"' if " " in name else name for name in names)
    begin = f"--from {file}" if fixture.start else f"--first {fixture.first.key}"
    return f"fande play --fed {fed} --klingon {klingon} {begin} --seed {fixture.seed}"
