"""Reading an orders file into a `Plan`: a set-up, standing orders, and orders for each turn."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attrs import define, evolve, field

from fande.formats.faults import Fault, FaultyFile
from fande.formats.notation import VERBS, Reader, places_a_fleet, read_order
from fande.game import building, moving, opening
from fande.model.errors import Illegal, Malformed, Refused, nearest
from fande.model.files import bundled, read_text
from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.sides import SIDES, Side
from fande.rules import orders as o
from fande.standing_orders.clauses import Action, AskMe, Clause
from fande.standing_orders.reading import is_standing, read_clauses

if TYPE_CHECKING:
    from fande.formats.positions.start import Start

LONGEST_PLAN = 2**20
MOST_LINES = 5000
BOTS = ("passive", "random", "captain", "admiral")

#: The decision that each kind of order answers, in a turn.
DECISIONS: dict[type[o.Order], str] = {
    o.Repair: "repair",
    **dict.fromkeys(building.Production.handlers, "production"),
    o.Move: "movement",
    **dict.fromkeys(moving.Reaction.handlers, "reaction"),
    o.SendReserve: "reserve_movement",
    o.Fight: "battle_order",
    o.Retrograde: "retrograde",
    o.FieldRepair: "field_repair",
    o.Strategic: "strategic_movement",
    o.Reserve: "name_reserves",
}
ORDER_OF_PLAY = tuple(dict.fromkeys(DECISIONS.values()))
_IN_SETUP: dict[type[o.Order], str] = {o.GoFirst: "initiative", **dict.fromkeys(opening.SetUp.handlers, "setup")}
_IN_ENEMY_TURN = ("reaction", "reserve_movement")


class FaultyPlan(FaultyFile):
    """An orders file that has faults."""


class Written(NamedTuple):
    """An order, and when it is to be given."""

    line: int
    turn: int  #: 0 for the set-up
    own_turn: bool
    decision: str
    order: o.Order


def as_given(due: Iterable[Written]) -> list[Written]:
    """One phase's orders in the order written, except that a set-up places its ships before anything else."""
    return sorted(due, key=lambda written: not isinstance(written.order, o.Place))


class WrittenStandingOrder(NamedTuple):
    line: int
    turn: int | None  #: None for every turn
    enemy_turn_only: bool
    clause: Clause[Action]


class Hold(NamedTuple):
    """Ships that the bot is to leave where they are for a turn. No hex means every ship."""

    turn: int
    hex: Hex | None
    ships: o.Ships | None
    own_turn: bool = True


@define(eq=False)
class Plan:
    name: str
    rules: Rules
    side: Side
    default: str = "captain"
    written: list[Written] = field(factory=list)
    standing: list[WrittenStandingOrder] = field(factory=list)
    holds: list[Hold] = field(factory=list)
    savings: dict[int, Decimal | None] = field(factory=dict)  #: EP that the bot may not spend; None for all
    faults: list[Fault] = field(factory=list)
    lines: dict[int, str] = field(factory=dict)  #: as they were written
    start: Position | None = None  #: where its game begins, if not at the scenario's start

    def played_from(self, start: "Start | None") -> "Plan":
        return evolve(self, start=start.first_asked) if start else self

    def clauses(self, turn: int, own_turn: bool) -> list[Clause[Action]]:
        """The standing orders in force. Those for one turn come first, and those for one hex before general ones."""
        now = [s for s in self.standing if s.turn in (None, turn) and not (s.enemy_turn_only and own_turn)]
        now.sort(key=lambda s: (s.turn is None, s.clause.hex is None, not s.enemy_turn_only))
        return [standing.clause for standing in now]

    @property
    def has_ask_me(self) -> bool:
        return any(isinstance(standing.clause.action, AskMe) for standing in self.standing)


def shipped_plans() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("orders").glob("*.txt"))}


def find_plan(name: str) -> Path | None:
    """The path of a file, or else of the shipped plan with that name."""
    path = Path(name)
    try:
        if path.exists():
            return path
    except OSError:
        return None
    return shipped_plans().get(name.casefold().removeprefix("orders/").removesuffix(".txt"))


def load_plan(rules: Rules, name: str, side: Side | None = None) -> Plan:
    path = find_plan(name)
    if path is None:
        raise Refused(f"there is no orders file {name}", nearest(name, shipped_plans()))
    return read_plan(rules, read_text(path, LONGEST_PLAN), name, side)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Number the lines and drop comments. A line that starts with a ship continues one that ends in a comma."""
    first, held = 0, list[str]()
    for number, line in enumerate(text.split("\n"), 1):
        if words := line.partition("#")[0].split():
            if held and not (held[-1].endswith(",") and _is_more_ships(" ".join(words))):
                yield first, " ".join(held)
                held = []
            first = first if held else number
            held += words
    if held:
        yield first, " ".join(held)


def _is_more_ships(line: str) -> bool:
    return bool(_MORE_SHIPS.fullmatch(line)) and not is_standing(line) and not _SECTION.fullmatch(line)


_MORE_SHIPS = re.compile(r"(?:[0-9]+ ?[x×]? ?)?[a-z][a-z0-9+*()-]{1,15}(?:[,;][^:]*)?", re.I)
_SIDE = re.compile(r"side ?[:= ] ?(.*)", re.I)
_WITH_PATH = re.compile(r"(react|send reserve) [0-9]", re.I)
_SECTION = re.compile(r"(set[- ]?up|standing(?: orders)?|(enemy )?turn ?#?([0-9]{1,3})):?", re.I)


def read_plan(rules: Rules, text: str, name: str = "the orders", side: Side | None = None) -> Plan:
    """Read what can be read, and list the rest in `faults`. If `side` is given, the orders must be for that side."""
    if "\0" in text or text.lstrip().startswith("{"):
        raise Malformed(f"{name} is not an orders file", "fande score reads game records and workbooks")
    lines = list(_lines(text))
    if not lines:
        raise Malformed(f"{name} has no orders in it", "begin it with 'side: Federation' or 'side: Klingon'")
    if len(lines) > MOST_LINES:
        raise Malformed(f"{name} has more than {MOST_LINES:,} orders")
    named, faults = _read_side(lines, side)
    plan = Plan(name, rules, _guess_side(rules, lines) if named is None else named, faults=faults, lines=dict(lines))
    if named is None and not faults:
        plan.faults.append(Fault(0, "", "the file does not say whose orders these are", fix=f"add 'side: {plan.side}'"))
    reader = _PlanReader(plan)
    begun = next((n for n, line in lines if _SIDE.fullmatch(line) or _SECTION.fullmatch(line)), 0)
    for number, line in lines:
        try:
            is_title = number < begun and not _looks_like_an_order(line)
            if not is_title and not _SIDE.fullmatch(line):
                reader.read(number, line)
        except Refused as error:
            plan.faults.append(Fault.of(number, line, error))
    return plan


def _looks_like_an_order(line: str) -> bool:
    verb = re.split(r"[ :]", line)[0].casefold()
    if verb in ("flagship", "shed"):  # an existing file may have a title that begins with one of these
        return False
    with_figures = verb in (*VERBS, "battle", "hold", "save") and re.search(r"[0-9]", line)
    return bool(
        verb in ("default", "hold", "save")
        or with_figures
        or is_standing(line)
        or re.search(r"\b(at|in) [0-9]{4} ?:", line, re.I)
    )


def _read_side(lines: list[tuple[int, str]], side: Side | None) -> tuple[Side | None, list[Fault]]:
    faults, expected = [], side
    for number, line in lines:
        if match := _SIDE.fullmatch(line):
            try:
                side = Side.named(match[1])
                if expected not in (None, side):
                    raise Malformed(f"these are {side} orders, and {expected} ones are wanted here")
                expected = side
            except Refused as error:
                faults.append(Fault.of(number, line, error))
    return side, faults


def _guess_side(rules: Rules, lines: list[tuple[int, str]]) -> Side:
    """Guess the side from the ships and fleets named, so that a file with no 'side' line can still be checked."""
    words = {word for _, line in lines for word in re.findall(r"[A-Z][A-Z0-9]+", line.upper().replace("X", " "))}
    words |= {line.split()[0].upper() for _, line in lines}
    fleets = [{name.split()[0].upper() for name in empire.fleets} for empire in rules.empires]
    return max(SIDES, key=lambda side: len(words & (rules.rosters[side].classes.keys() | fleets[side])))


class _PlanReader:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.reader = Reader(plan.rules, plan.side)
        self.turn: int | None = 0  # None among the standing orders
        self.enemy_turn = False
        self.has_moved = False
        self.tugs_sent: set[Hex] = set()  # where this turn's strategic moves may have taken a tug

    def read(self, number: int, line: str) -> None:
        plan = self.plan
        if section := _SECTION.fullmatch(line):
            self._begin(section)
        elif self.turn == 0 and places_a_fleet(plan.rules, plan.side, line):
            self._add_order(number, 0, read_order(plan.rules, plan.side, line))
        elif match := re.fullmatch(r"default ?[:= ] ?(\S+)", line, re.I):
            plan.default = built_in_bot(match[1])
        elif match := re.fullmatch(r"(?:battle|at|in)(?: at| in)? ([^: ]+) ?:(.*)", line, re.I):
            self._add_clauses(number, match[2], self.reader.hex(match[1]))
        elif self.turn is None or (is_standing(line) and not _WITH_PATH.match(line)):
            self._add_clauses(number, line, None)
        elif self.turn and (match := re.fullmatch(r"hold (?:all|([^: ]+) ?(?::(.*))?)", line, re.I)):
            hex, ships = match[1] and self.reader.hex(match[1]), match[2] and self.reader.some(match[2])
            plan.holds.append(Hold(self.turn, hex or None, ships or None, not self.enemy_turn))
        elif self.turn and (match := re.fullmatch(r"save (?:all|([0-9]{1,4}(?:\.[0-9]{1,2})?))(?: ?EP)?", line, re.I)):
            plan.savings[self.turn] = Decimal(match[1]) if match[1] else None
        else:
            self._add_order(number, self.turn, read_order(plan.rules, plan.side, line))

    def _begin(self, section: re.Match[str]) -> None:
        self.turn = int(section[3]) if section[3] else None if section[1].casefold().startswith("standing") else 0
        self.enemy_turn, self.has_moved, self.tugs_sent = bool(section[2]), False, set()
        turns = len(self.plan.rules.turns)
        if section[3] and not 1 <= int(section[3]) <= turns:
            self.turn = turns + 1
            raise Illegal("G3", f"there is no turn {section[3]}", f"the game has turns 1 to {turns}")

    def _add_clauses(self, number: int, text: str, hex: Hex | None) -> None:
        verb = text.strip().partition(" ")[0].casefold()
        if _WITH_PATH.match(text.strip()) or (verb in VERBS and not is_standing(text.strip())):
            raise Malformed(f"that '{verb}' order is not a standing one", "give it a line of its own under a turn")
        if self.turn == 0:
            raise Malformed("that is not a set-up order", "put it under 'standing orders' or a turn")
        clauses = read_clauses(self.plan.rules, self.plan.side, text, hex)
        self.plan.standing += [WrittenStandingOrder(number, self.turn, self.enemy_turn, clause) for clause in clauses]

    def _add_order(self, number: int, turn: int, order: o.Order) -> None:
        decision = (DECISIONS if turn else _IN_SETUP).get(type(order))
        if decision is None:
            if type(order) in _IN_SETUP:
                raise Malformed("that is a set-up order", "put it under 'setup'")
            if type(order) in DECISIONS:
                raise Malformed("that is not a set-up order", "put it under 'turn 1'")
            raise Malformed("that is an answer for the prompt, not an order for a file", "'hold all' stops other moves")
        if self.enemy_turn and decision not in (*_IN_ENEMY_TURN, "retrograde"):
            raise Malformed("that cannot be done in the enemy's turn", f"put it under 'turn {turn}'")
        self.has_moved |= decision == "movement"
        if self.has_moved and isinstance(order, o.Mission | o.Escort):  # so that a tug can move, then work
            decision = "movement"
        if isinstance(order, o.Strategic) and (order.ships is None or any(ship.kind.pods for ship in order.ships)):
            self.tugs_sent.add(order.path[-1])
        if isinstance(order, o.Deploy | o.Fortify) and order.hex in self.tugs_sent:
            decision = "strategic_movement"
        own_turn = not self.enemy_turn and decision not in _IN_ENEMY_TURN
        self.plan.written.append(Written(number, turn, own_turn, decision, order))


def built_in_bot(name: str) -> str:
    """Check a bot's name. A file may name only a built-in bot, so that reading one never runs anybody's code."""
    if name.casefold() not in BOTS:
        raise Malformed(f"{name[:40]!r} is not a built-in bot", f"name one of {', '.join(BOTS)}")
    return name.casefold()
