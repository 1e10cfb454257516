"""A player's ships at the end, from a list of survivors or from losses against the scenario's fleet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from fande.formats.sheets.sheet import Block, Entry, SheetFault, is_nothing
from fande.model.errors import Ambiguous, Malformed, Refused
from fande.model.ruleset import Rules
from fande.model.shiplists import LONGEST_LIST, read_class, read_ships, write_ships
from fande.model.sides import Side
from fande.model.stacks import ships_in
from fande.model.units import Counter, Roster, UnitClass
from fande.rules.fleet_limits import check_factors, check_fleet

_AGAINST_THE_SCENARIO = ("built", "changed", "lost")
_ARROW = re.compile(r"-+>|=>|→|\b(?:(?:converted )?(?:in)?to|replaced (?:by|with))\b", re.IGNORECASE)
_NEW_FIRST = re.compile(r"\b(?:(?:substituted )?for|instead of|in place of|(?:converted )?from)\b", re.IGNORECASE)
_ESCORT_OF = (
    re.compile(r"(?P<escort>\S.{0,20}?) (?:of|from|in) (?:the |an? )?(?P<group>\S+)", re.IGNORECASE),
    re.compile(r"(?P<group>\S+?)(?:['’]s| escort) (?P<escort>.{1,20})", re.IGNORECASE),
)


@contextmanager
def reading(entry: Entry) -> Iterator[str]:
    """Give an entry's text, and turn any refusal in the `with` block into a fault at the entry's line."""
    try:
        yield "none" if is_nothing(entry.text) else entry.text
    except Refused as error:
        raise entry.fault(error) from None


def whole_number(entry: Entry, least: int, most: int) -> int:
    text = entry.text.replace("−", "-")
    if not re.fullmatch(r"-?[0-9]{1,9}(\.0+)?", text) or not least <= float(text) <= most:
        raise entry.fault(Malformed(f"{entry.text[:40]!r} is not a whole number from {least} to {most}"))
    return int(float(text))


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
        fleet = _after_losses(roster, before_losses(rules, block, turns), entries)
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
        return list(read_ships(roster, text, crippled=entry.label == "crippled", strict=True))


def before_losses(rules: Rules, block: Block, turns: int) -> list[Counter]:
    """The scenario's ships, with what the block says was built and changed."""
    roster = rules.rosters[block.side]
    fleet = scenario_fleet(rules, block.side, turns) + _ships(roster, block.entries.get("built"))
    if "changed" in block.entries:
        with reading(block.entries["changed"]) as text:
            for change in _clauses(text):
                _change(roster, fleet, change)
    return fleet


def _clauses(text: str) -> list[str]:
    if len(text) > LONGEST_LIST:
        raise Malformed(f"the list may be {LONGEST_LIST:,} characters long at most")
    return [clause.strip() for clause in re.split("[,;]", text) if not is_nothing(clause.strip())]


def _after_losses(roster: Roster, fleet: list[Counter], entries: dict[str, Entry]) -> list[Counter]:
    for label in ("lost", "crippled"):
        if label in entries:
            with reading(entries[label]) as text:
                for counter, carrier in _casualties(roster, text):
                    _take_casualty(fleet, counter, carrier, lost=label == "lost")
    return [counter for counter in fleet if counter.ships]


def _casualties(roster: Roster, text: str) -> list[tuple[Counter, UnitClass | None]]:
    """Read a list of losses as the ships were before, so a tug has its pods. `DE of CVB` also gives a carrier."""
    ships, escorts = [], []
    for clause in _clauses(text):
        if match := next(filter(None, (form.fullmatch(clause) for form in _ESCORT_OF)), None):
            carrier = read_class(roster, match["group"])
            escorts += [(escort, carrier) for escort in read_ships(roster, match["escort"], strict=True)]
        else:
            ships.append(clause)
    return [*((ship, None) for ship in read_ships(roster, ", ".join(ships), strict=True)), *escorts]


def _change(roster: Roster, fleet: list[Counter], change: str) -> None:
    """Apply one change, such as `CA -> CC`, `D6M for D7`, `CVS -> CVS+DE*` or `CA DD FF -> CVS`."""
    new_first = not _ARROW.search(change)
    texts = _NEW_FIRST.split(change, maxsplit=2)[::-1] if new_first else _ARROW.split(change, maxsplit=2)
    sides = [read_ships(roster, text, strict=True) for text in texts]
    if len(sides) != 2 or not all(sides):
        fix = "write each as CA -> CC or CVS -> CVS+DE*, with commas between"
        raise Malformed(f"cannot read {change[:40]!r}", fix)
    old, new = sides
    if new_first and new[0].kind.name in (*old[0].kind.substitutes_for, *old[0].kind.converts_from):
        _check_reversible(change, old[0].kind, new[0].kind)
    if len(new) == len(set(old)) == 1:
        new *= len(old)
    if ships_in(new) > ships_in(old):
        fix = "a new carrier is 'CA -> CVS alone', or with its escorts 'CA DD FF -> CVS'"
        raise Malformed(f"{change[:40]!r} makes more ships than it takes", fix)
    for counter in old:
        fleet.remove(_find(fleet, counter))
    fleet += new


def _check_reversible(change: str, old: UnitClass, new: UnitClass) -> None:
    """`D7 for D6M` may be meant as a trade, with the old ship first."""
    if old.name not in (*new.substitutes_for, *new.converts_from):
        reason = f"{change[:40]!r} would make a {new.name} out of a {old.name}"
        raise Ambiguous(reason, f"for the other way round, write {new.name} -> {old.name}")


def _take_casualty(fleet: list[Counter], named: Counter, carrier: UnitClass | None, lost: bool) -> None:
    """Remove a lost ship or group from the fleet, or cripple it."""
    loose = [c for c in fleet if c.kind is named.kind and (lost or not c.crippled)]
    groups = [c for c in fleet if carrier in (None, c.kind) and _escort(c, named, lost)]
    if carrier and not groups:
        raise Malformed(f"no {carrier.name} has any {named.kind.name} left for that")
    if groups and (carrier or not loose):
        if len(set(groups) if carrier else groups) > 1:
            name, first = named.kind.name, groups[0]
            fix = f"write what became of the group, as in 'changed: {first} -> {_hit(first, named, lost)}'"
            if not carrier:
                fix = f"write '{name} of {first.kind.name}', or {fix}"
            raise Ambiguous(f"the {name} could be from any of {write_ships(groups)}", fix)
        fleet[fleet.index(groups[0])] = _hit(groups[0], named, lost)
        return
    found = _find(fleet if lost else [c for c in fleet if not c.crippled], named)
    fleet.remove(found)
    if len(named.escorts) < len(found.escorts):
        fix = f"write what became of it, as in 'changed: {found} -> {found.but(escorts=found.escorts[:-1])}'"
        raise Ambiguous(f"{named} is only part of the group {found}", fix)
    if lost:
        return
    if 0 < named.cripples < named.ships and named != found:  # `CVS+DE*+FFE` says which of the group it means
        fleet.append(named)
    else:
        escorts = [escort.but(crippled=True) for escort in found.escorts]
        fleet.append(found.but(crippled=True, escorts=escorts, fighters=min(found.fighters, named.fighters)))


def _escort(group: Counter, named: Counter, lost: bool) -> Counter | None:
    return next((e for e in reversed(group.escorts) if e.kind is named.kind and (lost or not e.crippled)), None)


def _hit(group: Counter, named: Counter, lost: bool) -> Counter:
    escorts = list(group.escorts)
    escorts.remove(_escort(group, named, lost) or named)
    return group.but(escorts=escorts if lost else [*escorts, named.but(crippled=True)])


def _find(fleet: list[Counter], named: Counter) -> Counter:
    """Find the counter that matches exactly, or else an undamaged one of its class, or the only kind there is."""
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
