"""Reading a position, and listing all its faults at once."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile

from attrs import evolve

from fande.formats.faults import Fault, FaultyFile
from fande.formats.positions import facts, is_position
from fande.formats.positions.clock import EXAMPLE, Clock, read_clock, table_at
from fande.formats.positions.layout import PositionLayout
from fande.formats.positions.start import Start
from fande.model import overrides
from fande.model.errors import Malformed, Refused
from fande.model.ruleset import Rules, load_rules
from fande.model.sides import FEDERATION
from fande.model.words import tidy
from fande.rules import possible
from fande.rules.combat import engagement

LONGEST_POSITION = 2**18  #: characters; one from a real game has about 2,000
MOST_LINES = 1000

_HOUSE_RULE = re.compile(r"\s*rules\s*:(.*)", re.I)
_START = re.compile(r"start ?:(.*)", re.I)
#: A line that begins like a fact is never passed over as a title.
_NO_TITLE = re.compile(
    r"(?:fed\w*|kling\w*) (?:[^:]*:|(?:\w+ )?(?:at|in) [0-9]|ep\b|lost\b|command\b)"
    r"|start ?(?::|turn)|devast",
    re.I,
)


class PositionReader:
    """Takes a position's lines one at a time. A line that is `Refused` changes nothing."""

    def __init__(self, rules: Rules, clock: Clock, strict: bool = True) -> None:
        table = table_at(rules, clock)
        under_way = clock.under_way and table.phase not in ("opening", "economics", "over")
        self._layout = PositionLayout(Start(table, under_way=under_way), strict)
        self.lines: dict[facts.Subject, int] = {}  #: where each fact was given

    def take(self, name: str, text: str, line: int = 0) -> None:
        start = self._layout.start
        rules, phase = start.position.rules, start.position.phase
        of = facts.read_subject(rules, name)
        fact = facts.FACTS[of.kind]
        if fact.put is None:
            fix = "leave it out" if self._layout.strict else "write 'expect' before it"
            fix = f"write '{of} from HEX'" if of.kind == "SIDE fighters at HEX" else fix
            raise Malformed(f"'{name}' follows from the position and cannot be set", fix)
        value = fact.format.read(rules, of.side, text)
        if phase == "opening":
            raise Malformed("nothing is on the table before the opening roll", "write 'start: Klingon, setup'")
        if fact.during and (fact.during, True) != (phase, start.under_way):
            raise Malformed(f"'{name}' is for a phase under way", f"put 'during {fact.during}' in the start line")
        repeats = of.kind in (facts.SORTIE, facts.LOST_BATS) or (of.kind == facts.RESERVE_AT and of.number is None)
        if of in self.lines and not repeats and self._layout.strict:
            raise Malformed(f"line {self.lines[of]} gives '{of}' already", "put all of it on one line")
        fact.put(self._layout, of, value)
        self.lines[of] = line

    def finished(self) -> Start:
        return evolve(self._layout.finished(), remarks=tuple(self._remarks()))

    def _remarks(self) -> Iterator[str]:
        position = self._layout.position
        for of, line in self.lines.items():
            if of.kind == facts.RESERVE_AT and possible.reserves_have_lapsed(position, of.side):
                yield f"line {line}: {of.side} reserves lapsed as this player turn began, so these are ordinary ships"


def read_position(text: str, rules: Rules | None = None, name: str = "") -> Start:
    """Read a position's text. Raises `Refused` with all its faults, and lists what is only unlikely in `remarks`.

    It is under the house rules that it names. If `rules` are given, it must name either those or none.

    >>> start = fande.read_position("start: turn 3, Klingon, combat\\nFederation lost BATS: 2008")
    >>> start.result().tallies[fande.KLINGON].objective_points
    2
    """
    file, name = name, name or "the position"
    if len(text) > LONGEST_POSITION or text.count("\n") > MOST_LINES:
        raise Malformed(f"{name} is too long for a position, which may have {MOST_LINES:,} lines and 256 kB")
    if not (is_position(text) or re.search(r"(?im)^\W*start ?:", text)):
        raise Malformed(
            f"{name} is not a position" if not file else f"{name} is not a game record or a position",
            EXAMPLE.replace("write", "begin it with"),
        )
    faults: list[Fault] = []
    lines, house_rules = _sorted_out(text)
    rules = _rules(house_rules, rules, name)
    starts = [(number, match[1]) for number, line in lines.items() if (match := _START.fullmatch(line))]
    reader = _begun(rules, starts, faults)
    for number, line in dropwhile(lambda item: _is_title(rules, item[1]), lines.items()):
        if _START.fullmatch(line):
            continue
        subject, colon, value = line.partition(":")
        try:
            if not colon:
                raise Malformed(f"cannot read {line[:40]!r}", "it needs a colon, or a # if it is a comment")
            reader.take(subject.strip(), value.strip(), number)
        except Refused as error:
            faults.append(Fault.of(number, line, error))
    start = reader.finished()
    if start.battle and start.battle not in rules.board.hexes(engagement.battle_hexes(start.position)):
        number = reader.lines[facts.Subject("next battle")]
        faults.append(Fault(number, lines[number], "there is no battle to be fought in that hex", fix="leave it out"))
    if faults:
        raise FaultyFile(name, sorted(faults, key=lambda fault: fault.line))
    return evolve(start, remarks=(*start.remarks, *possible.unlikely(start.position)), name=file)


@lru_cache(maxsize=32)
def shared_position(text: str, rules: Rules, name: str) -> Start:
    """As `read_position`, for text that is read again and again. Nobody may change the result."""
    return read_position(text, rules, name)


def names_house_rules(text: str) -> bool:
    return any(map(_HOUSE_RULE.fullmatch, text.splitlines()))


def _sorted_out(text: str) -> tuple[dict[int, str], dict[int, str]]:
    """The lines that say something, by number, and apart from them the house rules. A list may run on after a comma."""
    lines: dict[int, str] = {}
    house_rules: dict[int, str] = {}
    last = 0
    for number, written in enumerate(text.splitlines(), 1):
        if rule := _HOUSE_RULE.fullmatch(written):
            house_rules[number] = rule[1].strip()
        elif line := tidy(written.partition("#")[0]):
            if last and ":" not in line and ":" in lines[last] and lines[last].endswith(","):
                lines[last] += f" {line}"
            else:
                lines[last := number] = line
    return lines, house_rules


def _rules(house_rules: dict[int, str], given: Rules | None, name: str) -> Rules:
    if not house_rules:
        return given or load_rules()
    try:
        rules = load_rules("".join(f"{line}\n" for line in house_rules.values()))
    except Refused as error:
        raise FaultyFile(name, [Fault(min(house_rules), "", f"house rules: {error.reason}", fix=error.fix)]) from None
    if given and overrides.parse(given.overrides) != overrides.parse(rules.overrides):
        raise Refused(f"{name} has house rules of its own, and others are in force", "use the same ones, or none")
    return given or rules


def _begun(rules: Rules, starts: list[tuple[int, str]], faults: list[Fault]) -> PositionReader:
    """A reader at the time of the start line. Without a sound one the other lines are still checked."""
    faults += [
        Fault(number, f"start:{text}", "a position has one 'start'", fix="keep one") for number, text in starts[1:]
    ]
    try:
        if not starts:
            raise Malformed("no line says when the position stands", EXAMPLE)
        return PositionReader(rules, read_clock(rules, starts[0][1]))
    except Refused as error:
        faults.append(Fault.of(starts[0][0], f"start:{starts[0][1]}", error) if starts else Fault.of(0, "", error))
        return PositionReader(rules, Clock(1, FEDERATION, "combat", under_way=True))


def _is_title(rules: Rules, line: str) -> bool:
    try:
        facts.read_subject(rules, line.partition(":")[0])
    except Refused:
        return not _NO_TITLE.match(line)
    return False
