"""Reading standing orders: what to do whenever a choice comes up, perhaps in one hex or on a condition."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from attrs import frozen

from fande.formats.notation import LONGEST_ORDER, Reader
from fande.model.board import Hex
from fande.model.errors import Malformed, nearest
from fande.model.shiplists import read_class
from fande.model.units import Roster, UnitClass
from fande.rules import orders as o
from fande.rules.combat.damage import check_intensity

#: What a condition may compare with a number, or name by itself to mean "more than none".
MEASURES = {
    "round": "the round about to be fought, or just fought when retreating",
    "turn": "the game turn",
    "ships": "your ships in the hex",
    "crippled": "your crippled ships in the hex",
    "factors": "the attack factors of all your units in the hex",
    "enemy ships": "the enemy's ships in the hex",
    "enemy crippled": "the enemy's crippled ships in the hex",
    "enemy factors": "the attack factors of all the enemy's units in the hex",
    "odds": "your factors divided by the enemy's",
    "margin": "how far your 300 count is over the threshold",
    "attacking": "you are the attacker",
    "defending": "you are the defender",
    "approach": "the attacker has not reached the base",
    "base": "you have a base, PDUs or an undevastated planet in the hex",
    "base crippled": "your base there is crippled",
    "enemy base": "the enemy has a base, PDUs or an undevastated planet in the hex",
    "enemy base crippled": "his base there is crippled",
}
#: The choices that "ask me about ..." may name.
TOPICS = (
    *("react", "pinned", "reserves", "withdraw", "oppose", "approach"),
    *("force", "intensity", "direct", "lose", "retreat", "pursue"),
)
KINDS = {
    "planet": "planet",
    "fighters": "fighters",
    "cripples": "cripples",
    "bases": "base",
    "scouts": "scout",
}
KINDS |= {"maulers": "mauler", "carriers": "carrier", "frigates": "frigate", "tugs": "tug", "ships": "ships"}


class Test(NamedTuple):
    measure: str
    comparison: str
    number: float


class Aim(NamedTuple):
    """One entry in an order of targets or of losses."""

    what: UnitClass | str  #: a class, or a value of KINDS
    step: o.Step | None = None
    most: int | None = None
    crippled: bool = False


class Reacting(NamedTuple):
    ships: o.Ships | str  #: or "all", "enough", "fighters" or "none"
    start: Hex | None = None
    end: Hex | None = None


@frozen(eq=False)
class Clause:
    topic: str
    value: Any
    when: tuple[Test, ...]
    hex: Hex | None
    text: str


_VERBS = (
    "accept|allow|ask|command points?|decline|direct|drones|force|formation|halt|hold reserves?|intensity|let go|lose"
    "|never|no drones|no formation|no refill|no scout|oppose|press on|pursue|react|retreat|scout|send reserves?"
    "|squadrons|stand|stay|withdraw"
)
_NEXT_CLAUSE = re.compile(rf"[,;] ?(?=(?:{_VERBS})\b)", re.I)


def read_clauses(reader: Reader, text: str, hex: Hex | None = None) -> list[Clause]:
    """The standing orders on one line, which commas or semicolons part."""
    if len(text) > LONGEST_ORDER:
        raise Malformed(f"an order may be {LONGEST_ORDER:,} characters long at most")
    return [_clause(reader, part.strip(" ,;"), hex) for part in _NEXT_CLAUSE.split(" ".join(text.split()))]


def is_standing(text: str) -> bool:
    return bool(re.match(rf"(?:{_VERBS})\b", text, re.I))


def _clause(reader: Reader, text: str, hex: Hex | None) -> Clause:
    action, *condition = re.split(r" (?:when|if) ", text, maxsplit=1, flags=re.I)
    tests = tuple(_test(part) for whole in condition for part in re.split(" and ", whole, flags=re.I))
    for pattern, topic, read, _ in _ACTIONS:
        if match := re.fullmatch(pattern, action, re.I):
            return Clause(topic, read(reader, *match.groups()), tests, hex, text)
    verb = re.split(r"\W", action)[0].casefold()
    examples = [example for *_, example in _ACTIONS if example.replace(":", "").split()[0] == verb]
    if examples:
        raise Malformed(f"cannot read this '{verb}' order", f"write it like '{examples[-1]}'")
    verbs = {example.replace(":", "").split()[0] for *_, example in _ACTIONS}
    raise Malformed(f"{verb[:40]!r} is not a standing order", nearest(verb, verbs))


def _test(text: str) -> Test:
    text = text.casefold().strip().replace("≥", ">=").replace("≤", "<=").replace("cripples", "crippled")
    match = re.fullmatch(r"(not |no )?([a-z ]+?) ?(?:(>=|<=|==?|!=|<|>| is ) ?(-?[0-9]{1,4}(?:\.[0-9]{1,3})?))?", text)
    if not match or (match[1] and match[3]):
        raise Malformed(f"cannot read the condition {text[:60]!r}", "write it like 'crippled >= 4' or 'no enemy base'")
    if match[2] not in MEASURES:
        fix = nearest(match[2], MEASURES) or f"use one of {', '.join(MEASURES)}"
        raise Malformed(f"{match[2][:40]!r} is not something that a condition can test", fix)
    if not match[3]:
        return Test(match[2], "<=" if match[1] else ">", 0)
    return Test(match[2], {"==": "=", " is ": "="}.get(match[3], match[3]), float(match[4]))


def _aims(roster: Roster, text: str, kinds: set[str]) -> tuple[Aim, ...]:
    if text.casefold() in ("nothing", "none"):
        return ()
    aims = []
    for entry in filter(None, map(str.strip, re.split(r"[,;]|\bthen\b", text, flags=re.I))):
        pattern = r"((?:cripple|destroy)(?: group)?|devastate)? ?(?:([0-9]{1,3}) ?[x×]? ?)?(?:the )?(\S+?)(\*?)"
        match = re.fullmatch(pattern, entry, re.I)
        if not match:
            raise Malformed(f"cannot read {entry[:40]!r}", "part the entries with commas: 'cripple F5, destroy E4*'")
        word = match[3].casefold()
        kind = KINDS.get(word) or KINDS.get(word + "s")
        what = kind if kind and kind in kinds else read_class(roster, "PDU" if word == "pdus" else match[3])
        step = o.Step(match[1].casefold()) if match[1] else None
        aims.append(Aim(what, step, int(match[2]) if match[2] else None, bool(match[4])))
    return tuple(aims)


def _direct(reader: Reader, text: str, mauler: str | None) -> tuple[tuple[Aim, ...], bool | None]:
    aims = _aims(reader.roster.enemy, text, set(KINDS.values()) - {"fighters"})
    return aims, None if mauler is None else mauler.casefold() == "with"


def _intensity(reader: Reader, pick: str, second: str | None) -> o.Intensity:
    order = o.Intensity(reader.number(pick), reader.number(second) if second else None)
    for number in (order.pick, order.pick if order.second is None else order.second):
        check_intensity(reader.rules, number)
    return order


def _word_or_ships(reader: Reader, text: str | None, *words: str) -> o.Ships | str:
    """One of some words, the first if nothing is written, or else a ship list."""
    word = (text or words[0]).strip().casefold()
    return word if word in words else reader.ships(word)


def _react(reader: Reader, ships: str | None, start: str | None, end: str | None) -> Reacting:
    what = _word_or_ships(reader, ships, "all", "enough", "fighters", "none")
    return Reacting(what, reader.hex(start) if start else None, reader.hex(end) if end else None)


def _withdraw(reader: Reader, to: str | None, ships: str | None) -> tuple[o.Ships | str, Hex | None]:
    return _word_or_ships(reader, ships, "all", "cripples", "half"), reader.hex(to) if to else None


def _ask(_: Reader, topic: str | None) -> str | None:
    aliases = {
        "losses": "lose",
        "reaction": "react",
        "withdrawal": "withdraw",
        "pursuit": "pursue",
        "targets": "direct",
    }
    word = topic and aliases.get(topic.casefold(), topic.casefold())
    if word and word not in TOPICS:
        raise Malformed(f"{word[:40]!r} is not a choice to be asked about", f"name one of {', '.join(TOPICS)}")
    return word


_ACTIONS: tuple[tuple[str, str, Callable[..., Any], str], ...] = (
    (r"ask(?: me)?(?: about (\w+))?", "ask", _ask, "ask me about retreat when base crippled"),
    (r"never react", "react", lambda _: Reacting("none"), "never react"),
    (
        r"react(?: with (.+?))?(?: from (\S+))?(?: (?:in)?to (\S+))?",
        "react",
        _react,
        "react with all from 1809 to 1909",
    ),
    (r"press on", "pinned", lambda _: True, "press on"),
    (r"halt", "pinned", lambda _: False, "halt"),
    (r"hold reserves?", "reserves", lambda _: (), "hold reserves"),
    (
        r"send reserves? to (.+)",
        "reserves",
        lambda reader, hexes: tuple(map(reader.hex, re.sub(r"(?i)[,;]|\bor\b|\bthen\b", " ", hexes).split())),
        "send reserves to 1714, 2215",
    ),
    (r"stand|never withdraw", "withdraw", lambda _: ((), None), "stand"),
    (r"withdraw(?: to ([0-9]+))?(?::? (.+)|:)?", "withdraw", _withdraw, "withdraw cripples"),
    (r"oppose(?: withdrawal)?", "oppose", lambda _: o.Oppose(True), "oppose withdrawal"),
    (r"allow(?: withdrawal)?", "oppose", lambda _: o.Oppose(False), "allow withdrawal"),
    (r"accept(?: approach)?", "approach", lambda _: o.Approach(True), "accept approach"),
    (r"decline(?: approach)?", "approach", lambda _: o.Approach(False), "decline approach"),
    (
        r"force ?:? ?(.+)",
        "force",
        lambda r, ships: _word_or_ships(r, ships, "strongest", "least"),
        "force: C8, 3xD7",
    ),
    (r"command points? (\S+)", "command points", Reader.number, "command points 2"),
    (r"squadrons (\S+)", "squadrons", Reader.number, "squadrons 1"),
    (r"no scout", "scout", lambda _: None, "no scout"),
    (r"scout (.+)", "scout", Reader.ship, "scout F5S"),
    (r"no formation", "formation", lambda _: None, "no formation"),
    (r"formation (.+)", "formation", Reader.ship, "formation C8"),
    (r"no drones", "drones", lambda _: 0, "no drones"),
    (r"drones ([0-9]{1,2})", "drones", Reader.number, "drones 2"),
    (r"drones (.+)", "drones", lambda reader, ships: len(reader.ships(ships)), "drones 2"),
    (r"no refill", "refill", lambda _: False, "no refill"),
    (r"intensity (\S+)(?: and (\S+))?", "intensity", _intensity, "intensity 4"),
    (
        r"direct(?: at| on)? (.+?)(?: (with|without) maulers?)?",
        "direct",
        _direct,
        "direct BATS, PDU, cripples",
    ),
    (
        r"lose (.+)",
        "lose",
        lambda r, text: _aims(r.roster, text, set(KINDS.values())),
        "lose fighters, E4, F5",
    ),
    (r"stay|never retreat", "retreat", lambda _: o.STAY, "stay"),
    (
        r"retreat(?: to (\S+))?",
        "retreat",
        lambda r, to: o.Retreat(r.hex(to) if to else None),
        "retreat when crippled >= 4",
    ),
    (r"let go|never pursue", "pursue", lambda _: (), "let go"),
    (
        r"pursue(?: ?:| with)?(.+)?",
        "pursue",
        lambda r, ships: _word_or_ships(r, ships, "strongest"),
        "pursue",
    ),
)
