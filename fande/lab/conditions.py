"""The games that each set-up plays on one seed: against every opponent, moving first and second."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from attrs import frozen

from fande.formats.positions.start import Start
from fande.lab.entrants import Entrant, Entry, entrant
from fande.lab.games import Fixture, dice_seed
from fande.model.errors import Refused
from fande.model.ruleset import Rules
from fande.model.sides import Side, pair

MOST_OPPONENTS = 20

Moving = Literal["first", "second", "both"]
_MOVES_FIRST = {"first": (True,), "second": (False,), "both": (True, False)}


class GameKind(NamedTuple):
    opponent: Entrant
    moves_first: bool


@frozen
class Conditions:
    rules: Rules
    side: Side
    kinds: tuple[GameKind, ...]  #: the games of one deal
    seed: int
    start: Start | None = None

    @classmethod
    def of(
        cls, rules: Rules, side: Side, opponents: Sequence[Entry], moving: Moving, seed: int, start: Start | None = None
    ) -> "Conditions":
        if not 1 <= len(opponents) <= MOST_OPPONENTS:
            raise Refused(f"name from 1 to {MOST_OPPONENTS} opponents")
        if moving not in _MOVES_FIRST:
            raise Refused(f"{moving!r} is not a way to move", f"choose from {', '.join(_MOVES_FIRST)}")
        entered = dict.fromkeys(entrant(rules, opponent, start) for opponent in opponents)
        for opponent in entered:
            if opponent.side is side:
                raise Refused(f"{opponent.name} holds {side} orders, and the opponent must play {side.enemy}")
        moves = [first for first in _MOVES_FIRST[moving] if not start or first is (start.position.first is side)]
        if not moves:
            raise Refused(f"in this position the {side} side does not move {moving}", "leave that to the position")
        return cls(rules, side, tuple(GameKind(one, first) for one in entered for first in moves), seed, start)

    @property
    def opponents(self) -> list[Entrant]:
        return list(dict.fromkeys(kind.opponent for kind in self.kinds))

    @property
    def moves_first(self) -> list[bool]:
        return list(dict.fromkeys(kind.moves_first for kind in self.kinds))

    def fixtures(self, player: Entrant, deal: int) -> Iterator[Fixture]:
        side, seed = self.side, dice_seed(self.seed, deal)
        for opponent, moves_first in self.kinds:
            yield Fixture(pair(side, player, opponent), side if moves_first else side.enemy, seed, self.start)

    def on_an_empty_table(self, player: Entrant) -> Fixture:
        """A game in which the player sets up first."""
        return next(self.fixtures(player, 0))._replace(first=self.side)
