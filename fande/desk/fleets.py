"""A player's ships at the end, from a list of survivors or from losses against the scenario's fleet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from fande.desk.allowance import check_factors, check_fleet
from fande.desk.targets import NOTHING
from fande.formats.sheet import Block, Entry, SheetFault
from fande.model.errors import Ambiguous, Malformed, Refused
from fande.model.ruleset import Rules
from fande.model.shiplists import LONGEST_LIST, read_ships, write_ships
from fande.model.sides import Side
from fande.model.stacks import SHIPS
from fande.model.units import Counter, Roster

_AGAINST_THE_SCENARIO = ("built", "changed", "lost")
_ARROW = re.compile(r"-+>|=>|→|\bto\b", re.IGNORECASE)


@contextmanager
def reading(entry: Entry) -> Iterator[str]:
    """An entry's text. Whatever is refused meanwhile is laid at its line."""
    try:
        yield "none" if entry.text.casefold() in (*NOTHING, "0") else entry.text
    except Refused as error:
        raise entry.fault(error) from None


def whole_number(entry: Entry, least: int, most: int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}(\.0+)?", entry.text) or not least <= float(entry.text) <= most:
        raise entry.fault(Malformed(f"{entry.text[:40]!r} is not a whole number from {least} to {most}"))
    return int(float(entry.text))


def scenario_fleet(rules: Rules, side: Side, turns: int) -> list[Counter]:
    """The ships that a side starts with, and those due in so many turns."""
    empire = rules.empires[side]
    lists = (*(fleet.ships for fleet in empire.fleets.values()), *empire.schedule[:turns])
    return [counter for ships in lists for counter in ships]


def surviving(rules: Rules, block: Block, turns: int) -> list[Counter] | int:
    """The counters left, or their total of factors if the block gives no ships."""
    entries, roster = block.entries, rules.rosters[block.side]
    relative = [entries[label] for label in _AGAINST_THE_SCENARIO if label in entries]
    if "fleet" in entries and relative:
        reason = f"the {block.side} block has both 'fleet' and '{relative[0].label}'"
        raise SheetFault(relative[0].line, reason, "give either the survivors or the losses")
    if "fleet" in entries:
        fleet = _ships(roster, entries["fleet"]) + _ships(roster, entries.get("crippled"))
    elif relative:
        fleet = _after_losses(roster, scenario_fleet(rules, block.side, turns), entries)
    elif "crippled" in entries and _ships(roster, entries["crippled"]):
        reason = f"the {block.side} block has 'crippled' but neither 'fleet' nor 'lost'"
        raise SheetFault(block.line, reason, "add 'lost: none' if all else survived, or 'fleet: none' if nothing did")
    elif "factors" in entries:
        factors = whole_number(entries["factors"], 0, 10**6)
        with reading(entries["factors"]):
            check_factors(rules, block.side, factors)
        return factors
    else:
        raise SheetFault(block.line, f"the {block.side} block gives no ships", "add 'fleet', 'lost' or 'factors'")
    with reading(entries.get("fleet") or relative[0]):
        check_fleet(rules, block.side, fleet)
    return fleet


def _ships(roster: Roster, entry: Entry | None) -> list[Counter]:
    if entry is None:
        return []
    with reading(entry) as text:
        return list(read_ships(roster, text, crippled=entry.label == "crippled"))


def _after_losses(roster: Roster, fleet: list[Counter], entries: dict[str, Entry]) -> list[Counter]:
    fleet += _ships(roster, entries.get("built"))
    if "changed" in entries:
        with reading(entries["changed"]) as text:
            if len(text) > LONGEST_LIST:
                raise Malformed(f"the list may be {LONGEST_LIST:,} characters long at most")
            for change in re.split("[,;]", text) if text != "none" else ():
                _change(roster, fleet, change)
    for label in ("lost", "crippled"):
        if label in entries:
            with reading(entries[label]) as text:
                for counter in read_ships(roster, text):  # as they were, for a crippled tug has no pods to tell it by
                    _suffer(fleet, counter, lost=label == "lost")
    return [counter for counter in fleet if counter.ships]


def _change(roster: Roster, fleet: list[Counter], change: str) -> None:
    """`CA -> CC`, `2xD7 -> D7C`, `CVS -> CVS+DE*`, `TG -> TG+BP`, `CA DD FF -> CVS`."""
    if not change.strip():
        return
    sides = [read_ships(roster, text) for text in _ARROW.split(change, maxsplit=2)]
    if len(sides) != 2 or not all(sides):
        fix = "write each as CA -> CC or CVS -> CVS+DE*, with commas between"
        raise Malformed(f"cannot read {change.strip()[:40]!r}", fix)
    old, new = sides
    if len(new) == len(set(old)) == 1:
        new *= len(old)
    if sum(map(SHIPS, new)) > sum(map(SHIPS, old)):
        fix = "a new carrier is 'CA -> CVS alone', or with its escorts 'CA DD FF -> CVS'"
        raise Malformed(f"{change.strip()[:40]!r} makes more ships than it takes", fix)
    for counter in old:
        fleet.remove(_find(fleet, counter))
    fleet += new


def _suffer(fleet: list[Counter], named: Counter, lost: bool) -> None:
    """Take a ship or a group out of the fleet, or turn it over."""
    loose = [c for c in fleet if c.kind is named.kind and (lost or not c.crippled)]
    if "escort" in named.traits and not loose and (groups := [c for c in fleet if _escort(c, named, lost)]):
        if len(groups) > 1:
            raise Ambiguous(
                f"the {named.kind.name} could be from any of {write_ships(groups)}",
                f"write what became of the group, as in 'changed: {groups[0]} -> {_hit(groups[0], named, lost)}'",
            )
        fleet[fleet.index(groups[0])] = _hit(groups[0], named, lost)
        return
    found = _find(fleet if lost else [c for c in fleet if not c.crippled], named)
    fleet.remove(found)
    if len(named.escorts) < len(found.escorts):
        fix = f"write what became of it, as in 'changed: {found} -> {found.but(escorts=found.escorts[:-1])}'"
        raise Ambiguous(f"{named} is only part of the group {found}", fix)
    if not lost:
        escorts = [escort.but(crippled=True) for escort in found.escorts]
        fleet.append(found.but(crippled=True, escorts=escorts, fighters=min(found.fighters, named.fighters)))


def _escort(group: Counter, named: Counter, lost: bool) -> Counter | None:
    return next((e for e in reversed(group.escorts) if e.kind is named.kind and (lost or not e.crippled)), None)


def _hit(group: Counter, named: Counter, lost: bool) -> Counter:
    escorts = list(group.escorts)
    escorts.remove(_escort(group, named, lost) or named)
    return group.but(escorts=escorts if lost else [*escorts, named.but(crippled=True)])


def _find(fleet: list[Counter], named: Counter) -> Counter:
    """The counter that is exactly so, or else an untouched one of that class, or the only kind there is."""
    if named in fleet:
        return named
    alike = list(dict.fromkeys(counter for counter in fleet if counter.kind is named.kind))
    if not alike:
        raise Malformed(f"there is no {named.kind.name} left for that", "list any extra ships under 'built'")
    intact = named.roster.new(named.kind)
    if intact in alike and not named.kind.pods:
        return intact
    if len(alike) > 1:
        raise Ambiguous(f"{named} could be any of {write_ships(alike)}", "write it as one of those")
    return alike[0]
