"""A position together with all else that a game needs to go on from it."""

from typing import Any

from attrs import evolve, field, frozen

from fande.game.dice import Dice, asked_dice
from fande.game.events import Listener
from fande.game.game import Game
from fande.game.moment import Moment
from fande.game.relevance import trimmed
from fande.game.sequence import ready_at
from fande.model import overrides
from fande.model.errors import Refused
from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.rules import victory


@frozen(eq=False)
class Start:
    """What a position file holds: the table as a phase starts, or within one while no move or battle is half done.

    >>> start = fande.read_position("start: turn 2, Klingon, movement\\nKlingon at 1811: 3xD7")
    >>> start.position.units(fande.KLINGON, 1811), start.remarks
    ((D7, D7, D7, BATS), ())
    """

    position: Position
    answers: int = 0  #: how many the game has had, which the bots draw their own luck from
    under_way: bool = False  #: whether the phase has begun, so that new ships have already come
    answered: tuple[int, int] = (0, 0)  #: this and the next two are as in `Moment`
    mover_done: bool = False
    battle: Hex | None = None
    remarks: tuple[str, ...] = field(default=(), kw_only=True)  #: whatever is unlikely about it
    name: str = field(default="", kw_only=True)  #: of the file that it came from

    def __reduce__(self) -> tuple[Any, ...]:
        """It goes to another process as text."""
        from fande.formats.positions.reading import shared_position
        from fande.formats.positions.writing import write_position

        return shared_position, (write_position(self), self.position.rules, self.name)

    def result(self) -> victory.Result:
        """The score, if the game ended here."""
        return victory.result(self.position)

    def at(self, position: Position) -> "Start":
        return evolve(self, position=position)

    def trimmed(self) -> "Start":
        return self.at(trimmed(self.position, self.under_way))

    def playable(self) -> "Start":
        if self.position.phase == "over":
            raise Refused("this position is at the end of the game, so there is nothing to play", "give an earlier one")
        return self

    def under(self, rules: Rules | None) -> Rules:
        """Its own rules, which any that are given must agree with."""
        if rules and overrides.parse(rules.overrides) != overrides.parse(self.position.rules.overrides):
            raise Refused("the position is under other rules", "give those rules when you read it")
        return self.position.rules

    @property
    def first_asked(self) -> Position:
        """The table when somebody is first asked something, by which time any income and new ships have come."""
        return self.game(asked_dice).position

    def ready(self, dice: Dice) -> Game:
        """The game from here, which has yet to be `run`."""
        moment = Moment(self.position, self.answered, self.mover_done, self.battle)
        return ready_at(moment, self.under_way, self.answers, dice)

    def game(self, dice: Dice, listener: Listener | None = None) -> Game:
        """The game from here, at its first decision."""
        game = self.ready(dice)
        game.listener = listener
        game.run()
        return game
