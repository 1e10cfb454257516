"""Rule cases in plain text: a position, orders, fixed dice, and what must come of them.

A case is read from the top. Whatever it leaves unsaid is answered in the plainest way, so that it need only
mention what bears on its rule. docs/rule-cases.md describes the lines.
"""

import re
from collections.abc import Callable
from copy import copy
from typing import NamedTuple

from fande.formats.notation import LONGEST_ORDER, read_order
from fande.formats.positions import facts
from fande.formats.positions.clock import EXAMPLE, STAGES, read_clock
from fande.formats.positions.reading import PositionReader
from fande.game import events, rounds
from fande.game.decision import Decision, Roll
from fande.game.dice import asked_dice
from fande.game.game import Game
from fande.model.errors import Illegal, Malformed, Refused, WrongKind
from fande.model.position import Position
from fande.model.ruleset import Rules, load_rules
from fande.model.sides import Side
from fande.rules.orders import Die, Force, Order

LONGEST_CASES = 2**20
PLAIN_DIE = 3  #: a roll that shifts no intensity and shocks no mauler
DICE = ("intensity", "federation", "klingon", "shock", "pursuit")
_ROUND_FACT = re.compile(
    r"(intensity|kind|(?:federation|klingon) (?:attack|percent|deals|spends|carried|owes|leaves)) \+?(.+)"
)


class Case(NamedTuple):
    line: int
    statements: tuple[str, ...]  #: the statements that it checks, such as 302.5a
    title: str
    lines: list[tuple[int, str]]

    def __str__(self) -> str:
        return f"{' '.join(self.statements)}: {self.title}"


class Failure(NamedTuple):
    line: int
    reason: str


def read_cases(text: str) -> list[Case]:
    cases: list[Case] = []
    for number, written in enumerate(text.split("\n"), 1):
        line = " ".join(written.partition("#")[0].split())
        if head := re.fullmatch(r"case ([^:]+):(.*)", line, re.I):
            cases.append(Case(number, tuple(head[1].replace(",", " ").split()), head[2].strip(), []))
        elif line and cases:
            cases[-1].lines.append((number, line))
        elif re.match(r"(case|start|expect)\b|(fed\w*|klingons?)\b.*:", line, re.I):  # anything else is a title
            raise Malformed(f"line {number} is in no case", "begin one with a line like 'case 203a: six hexes'")
    if not cases:
        raise Malformed("there is no case here", "begin one with a line like 'case 203a: six hexes'")
    return cases


class CaseRun:
    """One case being played."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.opening: Game | None = None  #: the game before any answer
        self.orders: list[tuple[Decision, Order]] = []  #: those that the case spells out
        self.rolled: dict[str, int] = {}
        self._reader: PositionReader | None = None
        self._game: Game | None = None
        self._house_rules = ""
        self._dice: list[tuple[str, int]] = []
        self._rounds: list[dict[str, object]] = []
        self._checked = False

    def run(self, case: Case) -> Failure | None:
        """Play a case, and say where it first fails."""
        for number, line in case.lines:
            try:
                self._read(line)
            except Refused as error:
                return Failure(number, str(error))
        if self._dice:
            return Failure(case.line, f"the {self._dice[0][0]} die was never rolled")
        return None if self._checked else Failure(case.line, "the case checks nothing; add a line that expects")

    def _read(self, line: str) -> None:
        if len(line) > LONGEST_ORDER:
            raise Malformed(f"a line may be {LONGEST_ORDER:,} characters long at most")
        for pattern, handle in _LINES:
            if match := re.fullmatch(pattern, line, re.I):
                return handle(self, *[part and part.strip() for part in match.groups()])
        raise Malformed(f"cannot read {line[:40]!r}", "it needs a colon, as in 'Klingon: move 1809 -> 1910: all'")

    # The position

    def _add_house_rule(self, line: str) -> None:
        if self._reader:
            raise Malformed("house rules come before 'start'")
        self._house_rules += line + "\n"
        self.rules = load_rules(self._house_rules)

    def _start(self, text: str) -> None:
        if self._reader:
            raise Malformed("a case has one 'start'")
        self._reader = PositionReader(self.rules, read_clock(self.rules, text), strict=False)

    def _state(self, name: str, text: str) -> None:
        if not self._reader or self._game:
            raise Malformed(f"'{name[:40]}' is out of place", "the position comes after 'start' and before any order")
        self._reader.take(name, text)

    def _fix_dice(self, text: str) -> None:
        for entry in text.casefold().split(","):
            name, _, face = entry.strip().partition(" ")
            if name not in DICE or face not in ("1", "2", "3", "4", "5", "6"):
                raise Malformed(f"cannot read the die {entry.strip()[:40]!r}", f"write {', '.join(DICE)} and 1 to 6")
            self._dice.append((name, int(face)))

    @property
    def game(self) -> Game:
        if self._game is None:
            if self._reader is None:
                raise Malformed("the case has no start", EXAMPLE)
            self._game = self._reader.finished().game(asked_dice, self._on_event)
        self.opening = self.opening or self._game.copy()
        return self._game

    # Playing

    def _die(self, roll: Roll) -> Die:
        words = roll.die.rpartition(": ")[2].casefold().split()
        name, names = "shock" if "shock" in words else words[0], [die[0] for die in self._dice]
        if name not in names and roll.position.phase == "opening":  # two plain dice would tie for ever
            raise Malformed("the opening roll needs its dice", "write 'dice: Federation 2, Klingon 5'")
        self.rolled[roll.die] = self._dice.pop(names.index(name))[1] if name in names else PLAIN_DIE
        return Die(self.rolled[roll.die])

    def _play_until(self, reached: Callable[[], object], this_turn: bool = True) -> bool:
        """Give plain answers until `reached` is true. Returns False if the game, or this player turn, ends first."""
        game = self.game
        began = _player_turn(game.position)
        while game.pending and (not this_turn or _player_turn(game.position) == began):
            if reached():
                return True
            asked = game.pending[0]
            game.answer(self._die(asked) if isinstance(asked, Roll) else plain_answer(asked), asked.side)
        return not this_turn and bool(reached())

    def _roll(self) -> None:
        self._play_until(lambda: not any(isinstance(asked, Roll) for asked in self.game.pending), this_turn=False)

    def _next_decision_for(self, side: Side, order: Order) -> Decision | None:
        """Play on to the next decision that takes this kind of order."""

        def asking() -> Decision | None:
            return next((asked for asked in self.game.pending if asked.side is side and _takes(asked, order)), None)

        return asking() if self._play_until(asking) else None

    def _offer(self, who: str, text: str) -> tuple[Decision, Order]:
        side = Side.named(who)
        order = read_order(self.rules, side, text)
        if decision := self._next_decision_for(side, order):
            return decision, order
        raise Refused(f"the {side} side is not asked for that in this player turn")

    def _order(self, who: str, text: str) -> None:
        decision, order = self._offer(who, text)
        self.game.answer(order, decision.side)
        self.orders.append((decision, order))

    def _until(self, text: str) -> None:
        turn, side, stage, *_ = read_clock(self.rules, text)
        now = self.game.position
        goal = now.turn if turn is None else turn, (now.mover if side is None else side) is not now.first
        if stage == "over":
            goal = len(self.rules.turns), True

        def reached() -> bool:
            position = self.game.position
            return (_player_turn(position), STAGES.index(position.phase)) >= (goal, STAGES.index(stage))

        self._play_until(reached, this_turn=False)

    def _until_round_is_over(self, number: str) -> None:
        def over() -> bool:
            under_way = isinstance(self.game.pending[0], Roll | rounds.Direction | rounds.LossChoice)
            return len(self._rounds) >= int(number) and not under_way

        if not self._play_until(over):
            raise Refused(f"there is no round {number}")

    def _on_event(self, event: events.Event) -> None:
        match event:
            case events.RoundBegan():
                self._rounds.append({"intensity": event.intensity, "kind": event.kind})
            case events.Fired():
                self._note(event.side, attack=event.attack, percent=event.percent, deals=event.damage)
                self._note(event.side.enemy, carried=event.carried)
            case events.Directed():
                self._note(event.side, spends=event.cost)
            case events.Lost():
                self._note(event.side, owes=event.owed, leaves=event.left)

    def _note(self, side: Side, **figures: int) -> None:
        self._rounds[-1] |= {f"{side.key} {name}": figure for name, figure in figures.items()}

    # Checks

    def _compare(self, what: str, expected: str, found: str) -> None:
        self._checked = True
        if expected.casefold() != found.casefold():
            raise Refused(f"{what}: the case expects {expected}, and the referee finds {found}")

    def _may(self, who: str, text: str) -> None:
        decision, order = self._offer(who, text)
        decision.check(order)
        self._checked = True

    def _may_not(self, who: str, rule: str, text: str) -> None:
        decision, order = self._offer(who, text)
        try:
            decision.check(order)
        except Illegal as error:
            return self._compare(f"the rule that refuses it ({error.reason})", rule, error.rule)
        raise Refused(f"the referee allows '{order}'")

    def _not_asked(self, who: str, text: str) -> None:
        side, game = Side.named(who), self.game
        ahead = copy(self)
        ahead._game, ahead._dice, ahead.rolled = game.copy(), self._dice.copy(), {}
        self._checked = True
        if decision := ahead._next_decision_for(side, read_order(self.rules, side, text)):
            raise Refused(f"the {side} side is asked: {decision.prompt}")

    def _expect(self, name: str, text: str) -> None:
        self._roll()
        self._compare(name, *facts.compare(self.game.position, name, text))

    def _expect_asked(self, text: str) -> None:
        self._roll()
        asked = [f"{decision.side} {decision.name.replace('_', ' ')}" for decision in self.game.pending]
        self._compare("asked", text, ", ".join(asked) or "nobody")

    def _expect_rounds(self, number: str) -> None:
        self._roll()
        self._compare("rounds", number, str(len(self._rounds)))

    def _expect_round(self, number: str, text: str) -> None:
        for entry in text.casefold().replace("−", "-").split(","):
            match = _ROUND_FACT.fullmatch(entry.strip())
            if not match:
                raise Malformed(f"cannot read {entry.strip()[:40]!r}", "write it like 'intensity 4, Klingon deals 12'")
            self._compare(f"round {number}, {match[1]}", match[2], self._figure(int(number) - 1, match[1]))

    def _figure(self, index: int, name: str) -> str:
        self._play_until(lambda: self._rounds[index + 1 :] or any(name in round for round in self._rounds[index:]))
        return str(self._rounds[index].get(name, "none")) if self._rounds[index:] else "no such round"


def plain_answer(decision: Decision) -> Order:
    """The decision's default, except that a force is just all the ships if they make a legal one."""
    if isinstance(decision, rounds.ForceChoice) and decision.allows(everything := Force(decision.own.ships)):
        return everything
    return decision.default()


def _player_turn(position: Position) -> tuple[int, bool]:
    return position.turn, bool(position.turn) and position.mover is not position.first


def _takes(decision: Decision, order: Order) -> bool:
    """Whether an order is the kind that a decision asks for, legal or not."""
    try:
        decision.check(order)
    except Refused as error:
        return not isinstance(error, WrongKind)
    return True


_SIDE = r"(fed\w*|klingons?)"
_LINES: tuple[tuple[str, Callable[..., None]], ...] = (
    (r"rules ?:(.*)", CaseRun._add_house_rule),
    (r"start ?:(.*)", CaseRun._start),
    (r"dice ?:(.*)", CaseRun._fix_dice),
    (r"until round ([1-9][0-9]{0,3}) is over", CaseRun._until_round_is_over),
    (r"until (.*)", CaseRun._until),
    (rf"{_SIDE} ?:(.*)", CaseRun._order),
    (rf"{_SIDE} may ?:(.*)", CaseRun._may),
    (rf"{_SIDE} may not ?\(([^)]*)\) ?:(.*)", CaseRun._may_not),
    (rf"{_SIDE} is not asked ?:(.*)", CaseRun._not_asked),
    (r"expect asked ?:(.*)", CaseRun._expect_asked),
    (r"expect rounds ?:(.*)", CaseRun._expect_rounds),
    (r"expect round ([1-9][0-9]{0,3}) ?:(.*)", CaseRun._expect_round),
    (r"expect ([^:]+):(.*)", CaseRun._expect),
    (r"([^:]+):(.*)", CaseRun._state),
)
