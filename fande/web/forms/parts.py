"""What a form is made of. Every control holds a whole order or a whole draft, so the page needs no logic."""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import urlencode

from attrs import asdict, define, evolve, field, frozen

from fande.formats.notation import Reader, read_order
from fande.game.decision import AnOrder, Decision
from fande.model import status
from fande.model.errors import Refused
from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.shiplists import write_ships
from fande.model.sides import Side
from fande.model.stacks import Stack, factors_of, plain, ships_in, take, without
from fande.model.units import Counter
from fande.model.words import plural
from fande.rules.orders import Order, Path


@frozen
class Draft:
    """An answer that is being put together. The browser keeps it, and the game knows nothing of it."""

    tab: str = ""
    hex: Hex | None = None
    to: Hex | None = None
    ships: str = ""  #: the ships that are picked
    order: str = ""  #: the order so far

    def __str__(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value})

    @classmethod
    def read(cls, rules: Rules, fields: Mapping[str, str]) -> Draft:
        hex, to = (rules.board.hex(fields[name]) if fields.get(name) else None for name in ("hex", "to"))
        return cls(fields.get("tab", ""), hex, to, fields.get("ships", ""), fields.get("order", ""))

    def picked(self, decision: Decision, pool: Stack) -> Stack:
        return take(pool, Reader(decision.rules, decision.side).ships(self.ships), decision.rule, "to pick")

    def picking(self, ships: Stack) -> Draft:
        return evolve(self, ships=write_ships(ships) if ships else "")

    def so_far(self, decision: Decision, kind: type[AnOrder]) -> AnOrder | None:
        return decision.expect(read_order(decision.rules, decision.side, self.order), kind) if self.order else None


BLANK = Draft()


@frozen
class Button:
    """A click gives `order`, if there is one, and then shows the form again with `draft`."""

    label: str
    order: Order | None = None
    draft: Draft = BLANK
    note: str = ""
    price: str = ""
    on: bool = False


@frozen
class Chip:
    """One or more counters of the same kind, shown as one."""

    counter: Counter
    count: int = 1
    note: str = ""
    press: Button | None = None
    actions: tuple[Button, ...] = ()


@frozen
class Section:
    title: str = ""
    buttons: list[Button] = field(factory=list)
    style: str = "rows"  #: or "grid", "tabs", "links", "tray" or "dice"
    chips: list[Chip] = field(factory=list)
    note: str = ""
    empty: str = ""  #: what a tray says when it has no chips


@frozen
class Mark:
    """A lit hex."""

    kind: str  #: "source", "target" or "chosen"
    press: Button | None = None


@frozen
class BoardSide:
    """One side of the battle board."""

    side: Side
    attacking: bool
    line: list[Chip] | None  #: None while it has no force drawn up
    outside: list[Chip]
    facts: list[str]


@define
class Form:
    help: str = ""
    figures: dict[str, str] = field(factory=dict)
    sections: list[Section] = field(factory=list)
    marks: dict[Hex, Mark] = field(factory=dict)
    path: Path = ()  #: the move being drafted or watched
    title: str = ""  #: replaces a prompt that would list ships which are on show anyway
    confirm: Button | None = None
    back: Button | None = None
    fault: str = ""  #: why there is nothing to confirm
    prospect: tuple[Position, Hex] | None = None  #: the battle that the drafted move would bring about
    board_sides: dict[Side, BoardSide] = field(factory=dict)  #: those that this form makes clickable

    @property
    def reach(self) -> set[Hex]:
        """The lit hexes as one region, if there are any to go to."""
        kinds = {mark.kind for mark in self.marks.values()}
        return {hex for hex, mark in self.marks.items() if mark.kind != "source"} if "target" in kinds else set()

    def offer(self, decision: Decision, button: Button) -> None:
        """Let a button confirm the draft, or else show the referee's reason why it cannot."""
        self.fault = refusal(decision.check, button.order)
        if not self.fault:
            self.confirm = button


def refusal(check: Callable[..., object], *values: object) -> str:
    """Return the reason why a check refuses these values, or "" if it passes."""
    try:
        check(*values)
    except Refused as error:
        return str(error)
    return ""


_STATUS_NOTES = {
    status.RESERVE: "reserve",
    status.CUT_OFF | status.UNSUPPLIED: "unsupplied",
    status.WORKING: "at work",
}


def chips(
    counters: Iterable[Counter],
    press: Callable[[Counter], Button | None] = lambda _: None,
    actions: Callable[[Counter], Iterable[Button]] = lambda _: (),
    note: str = "",
) -> list[Chip]:
    counters = tuple(counters)
    return [
        Chip(counter, count, note or _status_note(counters, counter), press(counter), tuple(actions(counter)))
        for counter, count in collections.Counter(plain(counters)).items()
    ]


def _status_note(counters: Stack, name: Counter) -> str:
    alike = [counter for counter in counters if counter.plain is name]
    for bits, word in _STATUS_NOTES.items():
        if marked := sum(bool(counter.status & bits) for counter in alike):
            return word if marked == len(alike) else f"{marked} {word}"
    return ""


def strength(units: Stack) -> str:
    count, others = ships_in(units), dict.fromkeys(unit.kind.name for unit in units if not unit.ships)
    what = " + ".join([plural(count, "ship"), *others] if count else others)
    return f"{what}, {plural(factors_of(units), 'factor')}" if units else "fighters only"


def picker(draft: Draft, pool: Stack, picked: Stack, titles: tuple[str, str], empty: str) -> list[Section]:
    """Make two trays, one of picked counters and one of the rest. A click moves a counter to the other tray."""
    names, rest = plain(picked), without(pool, picked)

    def drop(ship: Counter) -> Button:
        return Button(f"Put back {ship}", draft=draft.picking(without(names, [ship])))

    def pick(ship: Counter) -> Button:
        return Button(f"Pick {ship}", draft=draft.picking((*names, ship)))

    clear = [Button("Clear", draft=draft.picking(()))] if picked else []
    everything = [Button("Pick all", draft=draft.picking(pool))] if rest else []
    return [
        Section(titles[1], everything, "tray", chips(rest, pick), strength(rest) if rest else "", "None left"),
        Section(titles[0], clear, "tray", chips(picked, drop), strength(picked) if picked else "", empty),
    ]
