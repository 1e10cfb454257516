"""Threats as a table, as JSON and on the map."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fande.analysis.threats import Attack, Help, Threat, factors
from fande.model.hexes import Hex, label
from fande.model.shiplists import write_ships
from fande.model.sides import SIDES
from fande.model.stacks import Stack, ships_in
from fande.views.drawing.marks import Arrow, Heat

HEAT_TITLE = "Most attack against most defence: under 1:1, then from 1:1, 2:1, 4:1 and 8:1"
_HEADINGS = ("Hex", "Target", "Points", "Attack", "There", "React", "Reserve", "Defence", "Odds")


def odds(threat: Threat) -> str:
    """The odds as wargamers give them: in whole numbers, rounded in the defender's favour."""
    if not threat.attack or not threat.defence:
        return "open" if threat.attack else "none"
    if threat.attack >= threat.defence:
        return f"{threat.attack // threat.defence}:1"
    return f"1:{math.ceil(threat.defence / threat.attack)}"


def threat_heat(threats: Iterable[Threat]) -> dict[Hex, Heat]:
    def band(threat: Threat) -> int:
        return (threat.attack // max(threat.defence, 1)).bit_length()

    return {t.hex: Heat(min(band(t) / 4, 1), odds(t), "; ".join(map(str.strip, _details(t)))) for t in threats}


def threat_arrows(threat: Threat) -> list[Arrow]:
    helps = [Arrow(threat.owner, (help.hex, threat.hex), "reaction") for help in threat.reactions + threat.reserves]
    return [*(Arrow(threat.owner.enemy, attack.path) for attack in threat.attacks), *helps]


def threat_lines(threats: Sequence[Threat], detail: bool = False, width: int = 0) -> Iterator[str]:
    """A row for each target and, with `detail`, every stack under it. A narrow `width` gets the totals only."""
    from fande.views.tables import table  # rich is slow to import, and a map needs no table

    for side in SIDES:
        if own := [threat for threat in threats if threat.owner is side]:
            rows = [_HEADINGS, *map(_summary, own)]
            heading, *lines = (f"  {line}" for line in table(rows, left=(0, 1)))
            if 0 < width < len(heading):
                heading, *lines = table([(*row[:4], *row[-2:]) for row in rows], left=(0, 1))
            yield from (f"{side} targets: the most attack factors that can get to each, taken alone", heading)
            for threat, line in zip(own, lines, strict=True):
                yield line
                if detail:
                    yield from list(_details(threat))[1:]
            yield ""


def _summary(threat: Threat) -> tuple[object, ...]:
    helps = [sum(factors(help.ships) + help.fighters for help in some) for some in (threat.reactions, threat.reserves)]
    figures = (threat.attack, factors(threat.garrison), *helps, threat.defence)
    return label(threat.hex), threat.what, threat.points, *(figure or "-" for figure in figures), odds(threat)


def _details(threat: Threat) -> Iterator[str]:
    yield f"{threat.what}, {threat.points} points, {threat.attack} factors against {threat.defence}"
    yield f"        there: {write_ships(threat.garrison)}"
    yield from (f"        {_attack(attack)}" for attack in threat.attacks)
    for verb, helps in (("react", threat.reactions), ("reserve", threat.reserves)):
        for help in helps:
            who = write_ships(help.ships) if help.ships else f"{help.fighters} fighters"
            yield f"        {verb} from {label(help.hex)}{', on some approaches' if not help.certain else ''}: {who}"


def _attack(attack: Attack) -> str:
    steps, start = len(attack.path) - 1, label(attack.path[0])
    source = f"the {attack.fleet} fleet, if in {start}" if attack.fleet else start
    way = f"{steps} hex{'es' if steps != 1 else ''}" if steps else "there already"
    through = f", through {' and '.join(map(label, attack.through))}" if attack.through else ""
    return f"attack from {source} ({way}{through}): {write_ships(attack.ships)}"


def threat_json(threat: Threat) -> dict[str, Any]:
    def counted(ships: Stack) -> dict[str, Any]:
        return {"ships": write_ships(ships), "count": ships_in(ships), "factors": factors(ships)}

    def helping(help: Help) -> dict[str, Any]:
        return {"from": label(help.hex), **counted(help.ships), "fighters": help.fighters, "certain": help.certain}

    def attacking(attack: Attack) -> dict[str, Any]:
        way = {"path": list(map(label, attack.path)), "through": list(map(label, attack.through))}
        return {"from": label(attack.path[0]), "fleet": attack.fleet or None, **counted(attack.ships), **way}

    return {
        "hex": label(threat.hex),
        "side": threat.owner.key,
        "what": threat.what,
        "points": threat.points,
        "attack_factors": threat.attack,
        "defence_factors": threat.defence,
        "garrison": counted(threat.garrison),
        "attackers": list(map(attacking, threat.attacks)),
        "reactions": list(map(helping, threat.reactions)),
        "reserves": list(map(helping, threat.reserves)),
    }
