"""Standing orders at work. Each method gives the order that they call for, or None if they leave it open."""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import evolve

from fande.analysis.tactics import Situation, Tactics
from fande.formats.standing import Aim, Clause, Test
from fande.model.errors import Illegal
from fande.model.ruleset import Rules
from fande.model.stacks import COMBAT_FACTORS, CRIPPLES, SHIPS, Stack, resembles, stack, take, without
from fande.model.units import Counter
from fande.rules import orders as o
from fande.rules import victory
from fande.rules.combat import damage, forces, losses, proposals
from fande.rules.combat.battle import Combatant, Guns, Line
from fande.rules.combat.hits import GROUP_STEPS
from fande.rules.count import combat_factors

_COMPARE = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}
_FORCE_PARTS = ("force", "command points", "squadrons", "scout", "formation", "drones", "refill")


def _factors(side: Combatant) -> int:
    factors: int = sum(map(COMBAT_FACTORS, side.ships + side.bases))
    return factors + side.visitors


def _margin(at: Situation) -> int:
    if at.position is None:
        return at.margin
    return combat_factors(at.rules, victory.surviving(at.position, at.side)) - at.rules.figures.victory.threshold


_OF_A_SIDE: dict[str, Callable[[Combatant], float]] = {
    "ships": lambda side: sum(map(SHIPS, side.ships)),
    "crippled": lambda side: sum(map(CRIPPLES, side.ships)),
    "factors": _factors,
    "base": lambda side: side.planet or any("dock" not in base.traits for base in side.bases),
    "base crippled": lambda side: any(base.crippled for base in side.bases),
}
_OF_A_BATTLE: dict[str, Callable[[Situation], float]] = {
    "turn": lambda at: at.position.turn if at.position else 1,
    "odds": lambda at: _factors(at.own) / max(1, _factors(at.enemy)),
    "margin": _margin,
    "attacking": lambda at: at.side is at.battle.attacker,
    "defending": lambda at: at.side is not at.battle.attacker,
    "approach": lambda at: at.battle.approaching,
}


def holds(test: Test, at: Situation, topic: str) -> bool:
    name = test.measure
    if name == "round":
        value: float = at.battle.rounds + (topic not in ("retreat", "pursue"))
    elif name in _OF_A_BATTLE:
        value = _OF_A_BATTLE[name](at)
    else:
        value = _OF_A_SIDE[name.removeprefix("enemy ")](at.enemy if name.startswith("enemy ") else at.own)
    return bool(_COMPARE[test.comparison](value, test.number))


def present(pool: Sequence[Counter], names: Sequence[Counter]) -> Stack:
    """As many of the named ships as are in the pool."""
    found: list[Counter] = []
    for name in names:
        left = without(pool, found)
        if any(resembles(ship, name) for ship in left):
            found += take(left, [name], "", "")
    return tuple(found)


class Doctrine:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = clauses
        self.used: set[Clause] = set()  #: for the report only; no answer depends on it

    def about(self, topic: str, at: Situation) -> list[Clause]:
        return [clause for clause in self.clauses if clause.topic == topic and clause.hex in (None, at.hex)]

    def applying(self, topic: str, at: Situation) -> Iterator[Any]:
        """What each clause on a topic says, if its conditions hold, in order of precedence."""
        for clause in self.about(topic, at):
            if all(holds(test, at, topic) for test in clause.when):
                self.used.add(clause)
                yield clause.value

    def says(self, topic: str, at: Situation, otherwise: Any = None) -> Any:
        return next(self.applying(topic, at), otherwise)

    def either_way(self, topic: str, at: Situation, no: Any) -> Any:
        """For a choice to act or not: 'retreat when ...' also means not to retreat at other times."""
        return self.says(topic, at, no if any(clause.value != no for clause in self.about(topic, at)) else None)

    def asks(self, topic: str, at: Situation) -> bool:
        """Whether an 'ask me' order stops play for this choice."""
        asking = [clause for clause in self.about("ask", at) if clause.value in (None, topic)]
        return any(all(holds(test, at, topic) for test in clause.when) for clause in asking)

    def approach(self, at: Situation) -> o.Approach | None:
        order: o.Approach | None = self.either_way("approach", at, o.Approach(False))
        return order

    def intensity(self, at: Situation, own: Guns, enemy: Guns, both: bool) -> o.Intensity | None:
        order: o.Intensity | None = self.says("intensity", at)
        return order if both or not order else o.Intensity(order.pick)

    def retreat(self, at: Situation, enemy_leaving: bool) -> o.Retreat | o.Stay | None:
        order: o.Retreat | o.Stay | None = self.either_way("retreat", at, o.STAY)
        return order

    def pursue(self, at: Situation, able: Stack) -> o.Pursue | None:
        ships = self.either_way("pursue", at, ())
        if ships is None:
            return None
        chosen = able if ships == "strongest" else present(able, ships)
        return o.Pursue(proposals.strongest(at.rules, stack(chosen), at.rules.figures.combat.pursuers))

    def force(self, at: Situation, command_points: int, drones: int, pursued: bool) -> o.Force | None:
        said = {part: value for part in _FORCE_PARTS if (value := self.says(part, at, ...)) is not ...}
        if not said:
            return None
        rules, own = at.rules, at.own
        points, drones = (
            min(command_points, said.get("command points", 0)),
            min(drones, said.get("drones", drones)),
        )
        force = proposals.force(rules, own, points, drones, pursued)

        def trying(**changes: Any) -> o.Force:
            """The force with some changes, if that is legal."""
            changed = evolve(force, **changes)
            try:
                forces.muster(rules, own, changed, pursued)
            except Illegal:
                return force
            return changed

        if said.get("force", "strongest") != "strongest":
            ships = _around(at, () if said["force"] == "least" else present(own.ships, said["force"]), points)
            force = trying(ships=ships, squadrons=0, scout=None, formation=None, drones=())
        for part in ("scout", "formation", "refill"):
            if part in said:
                force = trying(**{part: said[part]})
        if said.get("scout") and force.scout is None and own.ships:  # it was in the line
            force = trying(ships=without(force.ships, present(force.ships, [said["scout"]])), scout=said["scout"])
        for _ in range(drones - len(force.drones) if "drones" in said else 0):
            for ship in filter(forces.may_bombard, without(own.ships, present(own.ships, force.drones))):
                before, force = force, trying(drones=(*force.drones, ship))
                if force is before:
                    force = trying(
                        ships=without(force.ships, present(force.ships, [ship])), drones=(*force.drones, ship)
                    )
                if force is not before:
                    break
        for squadrons in range(
            min(said["squadrons"], rules.figures.combat.squadrons) + 1 if "squadrons" in said else 0
        ):
            force = trying(squadrons=squadrons)
        return force

    def direct(self, at: Situation, target: Line, dealt: int, mauler: int, pursued: bool) -> o.Direct | None:
        if not any(True for _ in self.applying("direct", at)):
            return None
        affordable = damage.targets(at.rules, target, dealt, mauler)
        for aims, use_mauler in self.applying("direct", at):
            allowed = [order for order, _ in affordable if use_mauler is not False or not order.mauler]
            for aim in aims:
                fitting = [
                    order for order in allowed if _fits(aim, order.hits[0]) and len(order.hits) <= (aim.most or 99)
                ]
                if fitting:
                    best = max(fitting, key=lambda order: (_harm(order), order.mauler == bool(use_mauler)))
                    return _widened(at, best, aim, target, dealt, mauler) if pursued else best
            if not aims:
                break
        return damage.NOTHING

    def losses(self, at: Situation, line: Line) -> o.Losses | None:
        aims = self.says("lose", at)
        if aims is None:
            return None
        rules, so_far, left = at.rules, o.Losses(), line
        if not any(aim.what == "fighters" for aim in aims):
            aims = (Aim("fighters"), *aims)
        for aim in aims:
            for _ in range(aim.most or 999):
                more = _one_more(rules, aim, so_far, left)
                if more is None:
                    break
                so_far, left = more, losses.give_up(rules, line, more)
        rest = proposals.losses(rules, left)
        return o.Losses(so_far.fighters + rest.fighters, so_far.hits + rest.hits)


def _one_more(rules: Rules, aim: Aim, so_far: o.Losses, left: Line) -> o.Losses | None:
    if aim.what == "fighters":
        return o.Losses(so_far.fighters + 1, so_far.hits) if left.owed > 0 and losses.fighters_in(left) else None
    hits = [hit for hit in losses.next_hits(left) if _fits(aim, hit) and _as_a_loss(aim, hit)]
    return o.Losses(so_far.fighters, (*so_far.hits, hits[0])) if hits and losses.unresolved(rules, left) else None


def _around(at: Situation, wanted: Stack, points: int) -> Stack:
    """A legal force with as many of the wanted ships as fit, and only such others as the rules demand."""
    rules, own = at.rules, at.own
    lowest, stations = forces.lowest_flagship_rating(rules, own), forces.stations(own)
    leaders = [ship for ship in wanted if ship.command >= lowest]
    if not leaders and not any(base.command >= lowest for base in stations):
        able = [ship for ship in own.ships if ship.command >= lowest]
        leaders = [min(able, key=lambda ship: (ship.cripples, ship.command))] if able else []
    ships = [max(leaders, key=lambda ship: ship.command)] if leaders else []
    for ship in without(wanted, [leader for leader in ships if leader in wanted]):
        if ship in forces.addable(rules, own, ships, own.command_points + points):
            ships.append(ship)
    while more := forces.addable(rules, own, ships):
        rating = max((unit.command for unit in (*ships, *stations)), default=0)
        if sum(map(SHIPS, ships)) >= forces.least_ships(rules, own, rating):
            break
        ships.append(min(more, key=lambda ship: (ship.cripples, ship.command > rating, ship.factors)))
    return stack(ships)


def _fits(aim: Aim, hit: o.Hit) -> bool:
    step, unit = hit
    if unit is None or aim.what == "planet":
        return aim.what == "planet" and (unit is None or "planetary" in unit.traits)
    if aim.step not in (None, step) or (aim.crippled and not unit.cripples and not unit.crippled):
        return False
    if isinstance(aim.what, str):
        return bool({"cripples": unit.cripples, "ships": unit.ships}.get(aim.what, aim.what in unit.traits))
    return unit.kind is aim.what


def _as_a_loss(aim: Aim, hit: o.Hit) -> bool:
    """In an order of losses a bare name cripples whole ships, and one with a star destroys cripples."""
    step, unit = hit
    if aim.step or unit is None:
        return True
    if aim.crippled or aim.what == "cripples" or not unit.kind.crippled_defence:
        return step is o.Step.DESTROY
    return step is o.Step.CRIPPLE


def _harm(order: o.Direct) -> tuple[int, bool, int]:
    step, unit = order.hits[0]
    kills = step in (o.Step.DESTROY, o.Step.DESTROY_GROUP, o.Step.DEVASTATE)
    return len(order.hits), kills, (unit.kind.attack + (step in GROUP_STEPS) if unit else 0)


def _widened(at: Situation, order: o.Direct, aim: Aim, target: Line, dealt: int, mauler: int) -> o.Direct:
    """In a pursuit, take in as many more cripples of the same sort as the damage buys."""
    for unit in without(target.units, present(target.units, [unit for _, unit in order.hits if unit])):
        wider = o.Direct((*order.hits, (order.hits[0][0], unit)), order.mauler)
        if _fits(aim, wider.hits[-1]) and len(wider.hits) <= (aim.most or 99):
            try:
                damage.strike(at.rules, target, dealt, wider, mauler, True)
            except Illegal:
                continue
            order = wider
    return order


class OrderedTactics(Tactics):
    """Standing orders, with the captain's tactics for whatever they leave open."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.doctrine = Doctrine(clauses)

    def approach(self, at: Situation) -> o.Approach:
        return self.doctrine.approach(at) or super().approach(at)

    def force(self, at: Situation, command_points: int, drones: int, pursued: bool) -> o.Force:
        choice = at, command_points, drones, pursued
        return self.doctrine.force(*choice) or super().force(*choice)

    def intensity(self, at: Situation, own: Guns, enemy: Guns, both: bool) -> o.Intensity:
        return self.doctrine.intensity(at, own, enemy, both) or super().intensity(at, own, enemy, both)

    def direct(self, at: Situation, target: Line, dealt: int, mauler: int, pursued: bool) -> o.Direct:
        choice = at, target, dealt, mauler, pursued
        return self.doctrine.direct(*choice) or super().direct(*choice)

    def losses(self, at: Situation, line: Line) -> o.Losses:
        return self.doctrine.losses(at, line) or super().losses(at, line)

    def retreat(self, at: Situation, enemy_leaving: bool) -> o.Retreat | o.Stay:
        return self.doctrine.retreat(at, enemy_leaving) or super().retreat(at, enemy_leaving)

    def pursue(self, at: Situation, able: Stack) -> o.Pursue:
        return self.doctrine.pursue(at, able) or super().pursue(at, able)
