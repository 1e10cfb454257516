"""Describes who is in a battle, from two ship lists or from a hex of a position."""

import re
from typing import NamedTuple

from fande.model import status
from fande.model.errors import Illegal, Malformed, Refused
from fande.model.hexes import Hex, label
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.shiplists import LONGEST_LIST, read_ships, write_ships
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, marked, ships_in, stack
from fande.model.units import Roster
from fande.model.words import plural
from fande.rules import victory
from fande.rules.combat import engagement, forces
from fande.rules.combat.battle import Battle, Combatant, join
from fande.rules.orders import Force

MOST_SHIPS = 200  #: on one side; the scenario starts each with 85
MOST_FIGHTERS = 200


class Matchup(NamedTuple):
    """A battle that is about to begin or is under way, with the facts about the game that its odds depend on."""

    rules: Rules
    battle: Battle
    planet: str = ""  #: "minor" or "major" if the defender has one there, devastated or not
    in_hand: tuple[int, int] = (0, 0)  #: the command points that each side's policy may spend
    fleets: tuple[Stack, Stack] | None = None  #: all of each side's ships, for the 300 count

    @property
    def attacker(self) -> Side:
        return self.battle.attacker

    @property
    def defender(self) -> Side:
        return self.battle.attacker.enemy

    def written(self, side: Side) -> str:
        """One side's force, as a list that reads back the same."""
        own, size = self.battle.sides[side], self.planet if side is self.defender else ""
        pdus = any("planetary" in base.traits for base in own.bases)
        parts = {
            f"{'' if own.planet else 'devastated '}{size} planet": size,
            "no PDUs": size and own.planet and not pdus,
            write_ships(own.bases + own.ships): own.bases or own.ships,
            f"{own.visitors} fighters": own.visitors,
            plural(own.command_points, "command point"): own.command_points,
            "out of supply": any(ship.status & status.UNSUPPLIED for ship in own.ships),
        }
        return ", ".join(text for text, present in parts.items() if present)


def matchup_at(position: Position, hex: Hex, battle: Battle | None = None) -> Matchup:
    """The battle that would be fought in a hex as it stands. Give `battle` for one that is under way."""
    rules = position.rules
    if battle is None:
        if not rules.board.bit[rules.board.hex(hex)] & position.contested():
            raise Refused(f"there is no battle in {label(hex)}, for it does not hold units of both sides")
        battle = engagement.engage(position.copy(), hex)
    planet = rules.board.planets.get(hex, "") if rules.board.owner[hex] is battle.attacker.enemy else ""
    one, other = (min(ledger.command_points, rules.figures.combat.command_points) for ledger in position.ledgers)
    fleet, other_fleet = (stack(victory.surviving(position, side)) for side in SIDES)
    return Matchup(rules, battle, planet, (one, other), (fleet, other_fleet))


def read_matchup(rules: Rules, federation: str, klingon: str, attacker: Side | None = None) -> Matchup:
    """A battle between two lists. A side with a base or a planet defends, so then `attacker` may be left out."""
    listed = [_read_side(rules, side, text) for side, text in zip(SIDES, (federation, klingon), strict=True)]
    settled = [side for side in SIDES if listed[side].settled]
    if len(settled) > 1:
        raise Illegal("302", "both sides have a base or a planet, and a hex can be home to only one of them")
    if attacker is None and not settled:
        reason = "with no base or planet in the hex, either side could be the attacker"
        raise Refused(reason, "name the attacker (--attacker)")
    attacker = settled[0].enemy if attacker is None else attacker
    if attacker in settled:
        reason = f"the {attacker} side has a base or a planet here, so it is the defender"
        raise Illegal("302", reason, f"make the {attacker.enemy} side the attacker")
    attacking, defending = listed[attacker], listed[attacker.enemy]
    return Matchup(rules, join(attacker, attacking.combatant, defending.combatant), defending.planet)


class _Listed(NamedTuple):
    combatant: Combatant
    planet: str

    @property
    def settled(self) -> bool:
        return bool(self.planet) or any("dock" not in base.traits for base in self.combatant.bases)


#: What a list may hold besides counters.
_EXTRA = re.compile(
    r"""(?<![^\s,;])(?:
        (?P<planet>(?:(?:a|1x?)\ )?(?:devastated\ )?(?:(?:minor|major)(?:[ _-]?planet)?|planet))(?:\ with)?
      | (?P<bare>no\ pdus?|0\ ?[x×]?\ ?pdus?)
      | (?P<fighters>[0-9]{1,9})\ ?[x×]?\ ?fighters?
      | (?P<points>[0-9]{1,9})\ ?[x×]?\ ?command\ points?
      | (?P<unsupplied>out\ of\ supply|unsupplied)
    )\.?(?![^\s,;])""",
    re.I | re.X,
)
_PLANET_FIX = "write 'minor planet' or 'major planet'"
_EXTRAS = {
    "planet": "a planet",
    "bare": "'no PDUs'",
    "fighters": "fighters",
    "points": "command points",
    "unsupplied": "'out of supply'",
}


def _read_side(rules: Rules, side: Side, text: str) -> _Listed:
    try:
        return _listed(rules, side, text)
    except Illegal as error:
        raise Illegal(error.rule, f"the {side} force: {error.reason}", error.fix) from None
    except Refused as error:
        raise type(error)(f"the {side} force: {error.reason}", error.fix) from None


def _listed(rules: Rules, side: Side, text: str) -> _Listed:
    text, extras = _extras(rules.rosters[side], text)
    units = stack(read_ships(rules.rosters[side], text))
    ships, bases = tuple(c for c in units if c.ships), tuple(c for c in units if not c.ships)
    planet = extras.get("planet", "")
    size = next((size for size in ("minor", "major") if size in planet), "")
    if planet and not size:
        raise Malformed("the planet has no size", _PLANET_FIX)
    living = bool(planet) and "devastated" not in planet
    bases = _defences(rules, side, bases, size, living, "bare" in extras)
    ships = marked(ships, status.UNSUPPLIED if "unsupplied" in extras else 0)
    own = Combatant(ships, bases, int(extras.get("fighters", 0)), living, command_points=int(extras.get("points", 0)))
    forces.check_command_points(rules, Force(command_points=own.command_points), 0, own.command_points)
    if ships_in(ships) > MOST_SHIPS or own.visitors > MOST_FIGHTERS:
        raise Refused(f"odds are worked out for up to {MOST_SHIPS} ships and {MOST_FIGHTERS} loose fighters a side")
    if not own.present and not living:
        raise Malformed("there is nothing in it to fight", "list ships, a base or a planet")
    return _Listed(own, size)


def _extras(roster: Roster, text: str) -> tuple[str, dict[str, str]]:
    """Split a list into the text of its counters and the other things that it names."""
    if len(text) > LONGEST_LIST:
        raise Malformed(f"a ship list may be {LONGEST_LIST:,} characters long at most")
    extras: dict[str, str] = {}

    def note(match: re.Match[str]) -> str:
        name = match.lastgroup or ""
        if name in extras:
            raise Malformed(f"it names {_EXTRAS[name]} twice")
        extras[name] = match[name].casefold()
        return ","

    text = re.sub(r"[^\S\n]+", " ", text).strip()
    # 'crippled' covers a whole list only at its head, so what stood there leaves an entry behind.
    head = f"0x{next(iter(roster.classes))}" if _EXTRA.match(text) else ""
    text = head + _EXTRA.sub(note, text)
    if re.search(r"(?i)\b(plan+e?ts?|minor|major)\b", text):
        raise Malformed("cannot read the planet", _PLANET_FIX)
    return re.sub(r"(?i)(?<=PDU)s\b", "", text), extras


def _defences(rules: Rules, side: Side, listed: Stack, size: str, living: bool, bare: bool) -> Stack:
    """Check that the bases and PDUs could share a hex. A planet gets its starting PDUs unless others are listed."""
    counters, economy, roster = rules.figures.counters, rules.figures.economy, rules.rosters[side]
    if pods := [unit for unit in listed if "pod" in unit.traits]:
        raise Illegal("509.1", f"a {pods[0]} fights only on a tug", f"write {roster.first('tug').name}+{pods[0]}")
    if len(stations := [unit for unit in listed if "base" in unit.traits]) > 1:
        raise Illegal("510.2", f"a hex holds one base, and this has {write_ships(stations)}")
    pdus = sum("planetary" in unit.traits for unit in listed)
    if (pdus or bare) and not size:
        raise Illegal("508.3", "PDUs stand on a planet", "add 'minor planet' or 'major planet'")
    if pdus and bare:
        raise Malformed("it has both PDUs and 'no PDUs'")
    most = economy.minor_planet_most_pdus if size == "minor" else economy.major_planet_most_pdus
    usual = counters.minor_planet_pdus if size == "minor" else counters.major_planet_pdus
    if pdus > max(most, usual):
        raise Illegal("508.3", f"a {size} planet may have {most} PDUs, and this has {pdus}")
    if living and not pdus and not bare:
        return stack(listed + (roster.new(roster.first("planetary")),) * usual)
    return listed
