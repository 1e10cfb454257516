"""The most that a side could own by some turn, for telling a sheet or a position that cannot be true.

These are upper bounds: they pass every fleet that a legal game can produce, and some that none can.
"""

import collections
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache
from itertools import accumulate

from fande.model.errors import Illegal, Refused
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.model.units import Counter, UnitClass
from fande.rules.command import places_under

MOST_EXTRA = 2000  # of one class, when house rules make it free


def check_fleet(rules: Rules, side: Side, fleet: Iterable[Counter], turns: int | None = None) -> None:
    """Refuse a fleet that so many of its side's turns, or else the whole game, could not have led to."""
    turns = len(rules.turns) if turns is None else turns
    given, budget, spent, extras = _given(rules, side, turns), _budget(rules, turns), Decimal(0), []
    for kind, count in census(fleet).items():
        extra = count - given.get(kind, 0)
        if extra <= 0 or not (kind.is_ship or "pod" in kind.traits):
            continue
        costs = _costs(rules, side, kind, turns)
        if extra > len(costs):
            raise Refused(
                f"{count} {kind.name} is more than the {side} side could have: it started with or was due "
                f"{count - extra}, and could have made {len(costs) or 'no'} more",
                "'fleet' and 'crippled' are separate ships, and a carrier's name includes its escorts",
            )
        spent += costs[extra - 1]
        extras.append(f"{extra}x{kind.name}")
    if spent > budget:
        raise Refused(
            f"the ships beyond the scenario's ({', '.join(extras)}) would cost at least {float(spent):g} EP, "
            f"and a side has {float(budget):g} in all"
        )


def check_factors(rules: Rules, side: Side, factors: int) -> None:
    if factors > _most_factors(rules, side):
        raise Refused(f"no {rules.figures.victory.forces} {side} battle forces could hold {factors}")


@cache
def _most_factors(rules: Rules, side: Side) -> int:
    roster = rules.rosters[side]
    ships = [kind for kind in roster.classes.values() if kind.is_ship]
    pods = [kind for kind in roster.classes.values() if "pod" in kind.traits]
    counters = [roster.new(kind) for kind in ships]
    counters += [roster.counter(kind, pods=(pod,) * kind.pods) for kind in ships if kind.pods for pod in pods]
    strongest = max(counter.attack - sum(escort.attack for escort in counter.escorts) for counter in counters)
    fighters = max(counter.fighters for counter in counters) * rules.figures.combat.squadrons
    return rules.figures.victory.forces * (max(map(places_under, counters)) * strongest + fighters)


def census(counters: Iterable[Counter]) -> collections.Counter[UnitClass]:
    kinds = []
    for counter in counters:
        kinds.append(counter.kind)
        if counter.escorts or counter.pods:
            kinds += [*counter.pods, *(escort.kind for escort in counter.escorts)]
    return collections.Counter(kinds)


@cache
def _given(rules: Rules, side: Side, turns: int) -> Mapping[UnitClass, int]:
    """How many of each class come free, whichever way each free choice is made."""
    empire, roster = rules.empires[side], rules.rosters[side]
    options = [(c, fleet.choices.get(c, c)) for fleet in empire.fleets.values() for c in fleet.ships]
    scheduled = [ship for due in empire.schedule[:turns] for ship in due]
    options += [(c, roster.new(empire.group_substitutes.get(c.kind, c.kind))) for c in scheduled]
    given = collections.Counter(empire.pods)
    for listed, other in options:
        given += census([listed]) | census([other])
    return given


def _budget(rules: Rules, turns: int) -> Decimal:
    economy = rules.figures.economy
    return economy.income * turns + (economy.debt_limit if 0 < turns < len(rules.turns) else 0)


@cache
def _costs(rules: Rules, side: Side, kind: UnitClass, played: int) -> list[Decimal]:
    """The least that one, two, three and so on more of a class could cost, for as many as could be made."""
    turns = max(0, played - kind.first_turn + 1)
    limits = [most * turns for trait, most in rules.figures.economy.limits.items() if trait in kind.traits]
    prices = sorted(_prices(rules, side, kind, turns))[: min(limits, default=MOST_EXTRA * bool(turns))]
    return [cost for cost in accumulate(prices) if cost <= _budget(rules, played)]


def _prices(rules: Rules, side: Side, kind: UnitClass, turns: int) -> Iterator[Decimal]:
    """The price of each chance to make one: by purchase, substitution, conversion or overbuilding."""
    from fande.model.position import Position
    from fande.rules import production  # slow to import, and a sheet with no extra ships never needs it

    economy, roster = rules.figures.economy, rules.rosters[side]
    if "pod" in kind.traits:
        yield from [production.purchase_cost([kind])] * (MOST_EXTRA if kind.cost else 0)
        return
    for due in rules.empires[side].schedule[kind.first_turn - 1 :][:turns]:
        replaced = [ship.kind for ship in due if kind.cost and ship.kind in production.stands_in_for(roster, kind)]
        yield from (production.substitution_cost(kind, old) for old in replaced)
    if kind.converts_from:
        price = min(kind.converts_from.values())
        minor = economy.minor_conversions * turns * (price <= economy.minor_conversion_cost)
        yield from [min(production.conversion_cost(kind, old) for old in kind.converts_from)] * (
            minor + economy.major_conversions
        )
    try:
        yield from [production.overbuild_cost(Position(rules), kind)] * MOST_EXTRA
    except Illegal:
        return
