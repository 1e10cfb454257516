"""Everything that a judge can do to an event, with what each operation asks for.

`fande event` makes its commands from this list, and the desk's pages make their forms from it.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from attrs import evolve, frozen

from fande.desk.desk import Desk, Receipt
from fande.desk.scored import Scores
from fande.model.errors import Refused
from fande.model.ruleset import Rules

#: What a field holds. A "player" is in the event, "players" are one or two, and "scores" are two with a number each.
#: "entrants" is a list of new names, "cuts" is as `read_cuts` gives it, and "files" is a `Files`.
Kind = Literal["text", "number", "switch", "player", "players", "scores", "entrants", "cuts", "files", "rules"]
#: Reads the files that were handed in, under a desk's rules, taking unverified records if told to.
Files = Callable[[Desk, bool], Iterable[Scores]]


@frozen
class Parameter:
    name: str  #: the argument of the operation's `run`
    kind: Kind
    label: str
    help: str = ""
    flag: str = ""  #: its option at the command line; with none, it is an argument
    required: bool = False


@frozen
class Operation:
    name: str
    title: str
    about: str  #: a sentence that sums it up, then any more that a judge should know
    run: Callable[..., Receipt]  #: takes the desk, then the fields by name
    fields: Sequence[Parameter]
    example: str = ""
    verb: str = ""  #: the command that it shares with another operation, if it has none of its own

    def field(self, name: str) -> Parameter:
        return next(field for field in self.fields if field.name == name)


def read_cuts(text: str) -> list[int]:
    """How many go on after each round, with 0 for all."""
    if not re.fullmatch(r"(all|[0-9]{1,6})(, ?(all|[0-9]{1,6}))*", text := text.casefold()):
        raise Refused("a cut is a number of players, or all, or one for each round as in 8,4,2")
    return [int(cut.replace("all", "0")) for cut in text.split(",")]


def _new(
    desk: Desk,
    players: list[str],
    rounds: int | None,
    cuts: list[int] | None,
    seed: int | None,
    name: str,
    rules: Rules,
) -> Receipt:
    Desk.create(desk.folder, players, rounds, cuts or (), seed, rules, name)
    return Receipt(desk.event(), 1, [*desk.log()[0].said, f"Players: {'; '.join(players)}"])


def _pair(desk: Desk, cuts: list[int] | None, again: bool, rematch: bool, reason: str) -> Receipt:
    if cuts and cuts[1:]:
        raise Refused("the cut for one round is one figure")
    return desk.pair(cuts[0] if cuts else None, rematch, again, reason)


def _games(desk: Desk, files: Files, fed: str, klingon: str, round: int | None, unverified: bool) -> list[Scores]:
    """The games in some files, with the players and round that the judge gives in place of their own."""
    read = list(files(desk, unverified))
    if (fed or klingon) and sum(len(scores.games) for scores in read) > 1:
        raise Refused("players can be named for only one game at a time")
    for scores in read:
        scores.games = [
            evolve(game, players=(fed or game.players[0], klingon or game.players[1]), round=round or game.round)
            for game in scores.games
        ]
    return read


def _add(desk: Desk, **handed_in: Any) -> Receipt:
    return desk.add(_games(desk, **handed_in))


def _correct(desk: Desk, reason: str, **handed_in: Any) -> Receipt:
    return desk.correct(_games(desk, **handed_in), reason)


def _award(desk: Desk, scores: Sequence[tuple[str, int]], round: int | None, reason: str) -> Receipt:
    return desk.award(dict(scores), reason, round)


_PLAYER = Parameter("player", "player", "Player", required=True)
_REASON = Parameter("reason", "text", "Reason", "Why, for the log.", "--reason")
_ROUND = Parameter("round", "number", "Round", "The latest, unless you give another.", "--round")
_REMATCH = Parameter("rematch", "switch", "Allow a rematch", "Overrides the rule against meeting twice.", "--rematch")
_CUTS = Parameter("cuts", "cuts", "Cut", "How many go on after a round: 8, or 8,4,2, or all.", "--cut")
_HANDED_IN = (
    Parameter("files", "files", "Sheets or records", required=True),
    Parameter("fed", "player", "Federation player", "Who played the Federation, if the file does not say.", "--fed"),
    Parameter("klingon", "player", "Klingon player", "Who played the Klingons, if the file does not say.", "--klingon"),
    _ROUND,
    Parameter(
        "unverified",
        "switch",
        "Take a record on my word",
        "Scores a record that cannot be verified in full, or that began from a position.",
        "--unverified",
    ),
)

_OPERATIONS = [
    Operation(
        "new",
        "Start the tournament",
        "Start an event. Unless you set a cut, the top half goes on after each round, rounded up to an even number.",
        _new,
        [
            Parameter("name", "text", "Its name", "The title on its pages.", "--name"),
            Parameter(
                "players", "entrants", "Players", "One name a line, or a spreadsheet.", "--players", required=True
            ),
            Parameter("rounds", "number", "Rounds", "Two, unless you give another number.", "--rounds"),
            _CUTS,
            Parameter("seed", "number", "Seed", "Fixes the draw and the lot, which are otherwise random.", "--seed"),
            Parameter("rules", "rules", "House rules", "A file that overrides any figure or ruling.", "--rules"),
        ],
        "--players names.txt --rounds 3 --cut 8,4",
    ),
    Operation(
        "pair",
        "Pair a round",
        "Pair the next round.",
        _pair,
        [
            evolve(_CUTS, help="How many go into this round, or all. It is otherwise as planned."),
            Parameter("again", "switch", "Pair the latest round afresh", "It must have no result yet.", "--again"),
            _REMATCH,
            _REASON,
        ],
    ),
    Operation(
        "add",
        "Hand in files",
        "Take in end sheets and game records. Each finds its table by its players' names.",
        _add,
        _HANDED_IN,
        "table-1.txt round-1.xlsx games/",
    ),
    Operation(
        "correct",
        "Hand in corrected files",
        "Replace a result with that of a new sheet or record. Rounds already posted stand.",
        _correct,
        [*_HANDED_IN, _REASON],
        "table-1.txt",
    ),
    Operation(
        "score",
        "Enter my own scores",
        "Give a table's scores yourself. Each is the player's own, after the 300 count, and a reason is needed.",
        _award,
        [
            Parameter("scores", "scores", "Score", "A player's score; give two.", "--score", required=True),
            _ROUND,
            _REASON,
        ],
        "--score Blue 12 --score Red -3 --reason 'sheet lost'",
        verb="correct",
    ),
    Operation(
        "clear",
        "Clear a result",
        "Take away a result of the latest round, so that its table is open again.",
        Desk.clear,
        [evolve(_PLAYER, help="Either player at the table to clear.", flag="--clear"), _ROUND, _REASON],
        "--clear Red",
        verb="correct",
    ),
    Operation(
        "forfeit",
        "Record a no-show",
        "Record a no-show. Name both players if neither came. He scores no more than 0 or the round's lowest played "
        "score, and his opponent has a bye.",
        Desk.forfeit,
        [Parameter("absent", "players", "Who did not come", required=True), _ROUND, _REASON],
        "Red",
    ),
    Operation(
        "concede",
        "Record a concession",
        "Record that a player gave up. Enter the board as it stands first. He scores no more than 0, the board or the "
        "round's lowest played score, and his opponent the better of the board and a bye.",
        Desk.concede,
        [
            _PLAYER,
            Parameter("withdraw", "switch", "Withdraw his concession", "The game counts as played out.", "--withdraw"),
            _ROUND,
            _REASON,
        ],
        "Red",
    ),
    Operation(
        "drop",
        "Drop a player",
        "Take a player out. He keeps his points, but is not paired again and cannot be champion.",
        Desk.drop,
        [_PLAYER, _REASON],
        "Blue",
    ),
    Operation(
        "enter",
        "Enter a player",
        "Enter a player late, or again. While a round is under way he plays whoever has the bye, or else takes it. "
        "Between rounds he joins the next, over and above those who make the cut.",
        Desk.enter,
        [
            evolve(_PLAYER, kind="text"),
            Parameter("next_round", "switch", "For the next round", "Leaves this round as it is.", "--next-round"),
            _REASON,
        ],
        "Green",
    ),
    Operation(
        "rename",
        "Rename a player",
        "Change a player's name. No result or pairing changes, and sheets with the old name still find him.",
        Desk.rename,
        [_PLAYER, Parameter("name", "text", "New name", required=True), _REASON],
        "Gren Green",
    ),
    Operation(
        "swap",
        "Swap seats",
        "Make two players change places. Either may have the bye, or be outside the round.",
        Desk.swap,
        [evolve(_PLAYER, name="one"), evolve(_PLAYER, name="other", label="Other player"), _REMATCH, _REASON],
        "Blue Green",
    ),
    Operation(
        "set",
        "Change the rounds or the cut",
        "Change the number of rounds, or the cut.",
        Desk.replan,
        [Parameter("rounds", "number", "Rounds", "How many rounds in all.", "--rounds"), _CUTS, _REASON],
        "--rounds 3",
    ),
    Operation(
        "undo",
        "Undo a change",
        "Undo the last change, or any by its number in the log. To bring a change back, undo its undo.",
        Desk.undo,
        [Parameter("number", "number", "Change"), _REASON],
        "7",
    ),
]
OPERATIONS = {operation.name: operation for operation in _OPERATIONS}
