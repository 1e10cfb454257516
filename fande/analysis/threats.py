"""Lists what each target is worth, which ships can attack it in the enemy's next move, and which can defend it.

Every figure is the most that the rules of movement, reaction and reserves allow at that one target.
The same ships count again at every other target that they can reach.
"""

from collections import Counter as Multiset
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from attrs import frozen

from fande.model.hexes import Hex, distance
from fande.model.position import Position
from fande.model.sides import Side
from fande.model.stacks import Stack, factors_of, plain, stack
from fande.rules import economy, production, victory
from fande.rules.movement import operational, paths, pinning, reaction, reserves
from fande.rules.movement.reaction import Sighting
from fande.rules.orders import Path, React, Scramble

#: No reaction to an earlier step than these last few can bring a ship next to the target.
_LAST_STEPS = 3


class Attack(NamedTuple):
    path: Path  #: the way that the referee would take them
    ships: Stack
    through: tuple[Hex, ...]  #: hexes on the way in which the defender could pin them
    fleet: str = ""  #: a fleet that is not yet set up, taken to be in the nearest hex of its zone


class Help(NamedTuple):
    hex: Hex
    ships: Stack
    fighters: int = 0
    certain: bool = True  #: whichever way the attack comes


@frozen
class Threat:
    hex: Hex
    owner: Side
    what: str
    points: int  #: that the enemy has still to score here
    garrison: Stack  #: bases and PDUs too
    attacks: tuple[Attack, ...]
    reactions: tuple[Help, ...]
    reserves: tuple[Help, ...]

    @property
    def attack(self) -> int:
        return sum(factors(attack.ships) for attack in self.attacks)

    @property
    def defence(self) -> int:
        """The factors of the garrison and all help. A reserve that could react instead counts once."""
        either = _by_hex(self.reactions) | _by_hex(self.reserves)
        fighters = sum(help.fighters for help in self.reactions)
        return factors(self.garrison) + sum(count * worth for (_, _, worth), count in either.items()) + fighters


def factors(units: Stack) -> int:
    return factors_of(units)


def _by_hex(helps: Iterable[Help]) -> Multiset[tuple[Hex, str, int]]:
    return Multiset((help.hex, ship.text, ship.factors) for help in helps for ship in help.ships)


def threats(position: Position, owner: Side) -> list[Threat]:
    """The threats to a side's targets, or none if its enemy has made his last move."""
    table = _at_next_move(position, owner.enemy)
    if table is None:
        return []
    found = []
    for hex, _, planet, points in victory.targets(table, owner):
        garrison = plain(table.units(owner, hex))
        attacks = tuple(sorted(_attacks(table, owner.enemy, hex), key=lambda attack: len(attack.path)))
        reactions, reserve = _reactions(table, owner, hex, attacks), _reserves(table, owner, hex)
        found.append(Threat(hex, owner, _describe(planet, garrison), points, garrison, attacks, reactions, reserve))
    return found


def _at_next_move(position: Position, side: Side) -> Position | None:
    """Return the position when a side next moves, if nothing changes but that its scheduled ships arrive."""
    table, under_way = position.copy(), position.turn > 0 and position.mover is side
    if under_way and position.phase in ("production", "movement"):
        return table
    if not (under_way and position.phase == "repair"):
        table.turn, table.mover = position.ledgers[side].incomes + 1, side
        if table.turn > len(table.rules.turns):
            return None
        economy.begin_player_turn(table)
    production.deliver(table, side)
    return table


def _describe(planet: str, garrison: Stack) -> str:
    bats = [f"crippled {unit.kind.name}" if unit.crippled else unit.kind.name for unit in garrison if unit.is_bats]
    return " and ".join([f"{planet} planet", *bats] if planet else bats)


def _attacks(table: Position, side: Side, target: Hex) -> Iterator[Attack]:
    board = table.rules.board
    for hex in sorted(table.ships[side]):
        if hex == target:
            yield Attack((hex,), plain(table.ships[side][hex]), ())
            continue
        free = operational.unmoved(table, side, hex)
        in_reach = [ship for ship in free if board.bit[target] & operational.reach(table, side, hex, (ship,))]
        if ships := in_reach and pinning.unpinned(table, side, hex, in_reach):
            yield _attack(table, side, hex, target, ships)
    for name, counters in table.ledgers[side].unplaced:
        ships = tuple(counter for counter in counters if counter.ships)
        zone = board.hexes(table.rules.empires[side].fleets[name].zone)
        starts = [hex for hex in zone if board.bit[target] & operational.reach(table, side, hex, ships)]
        if ships and starts:
            ways = [_attack(table, side, hex, target, ships, name) for hex in starts]
            yield min(ways, key=lambda way: (len(way.through), len(way.path)))


def _attack(table: Position, side: Side, hex: Hex, target: Hex, ships: Stack, fleet: str = "") -> Attack:
    path = paths.plot(table, side, (hex, target), operational.speed(table, ships), "203")
    held = tuple(step for step in path[1:-1] if table.rules.board.bit[step] & table.held(side.enemy))
    return Attack(path, plain(ships), held, fleet)


def _approaches(table: Position, side: Side, target: Hex, attacks: tuple[Attack, ...]) -> set[Path]:
    """Return the last steps of every path to the target that avoids the hexes that the defender holds."""
    import networkx as nx  # slow to import

    board, empire = table.rules.board, table.rules.empires[side]
    clear = board.graph.subgraph(board.hexes(empire.zone & ~table.held(side.enemy) & ~board.bit[target])).copy()
    starts, steps_left = set[Hex](), dict[Hex, int]()
    for attack in attacks:
        hexes = board.hexes(empire.fleets[attack.fleet].zone) if attack.fleet else attack.path[:1]
        starts.update(sources := [hex for hex in hexes if hex in clear])
        for left, ring in zip(
            range(operational.speed(table, attack.ships), 0, -1), nx.bfs_layers(clear, sources), strict=False
        ):
            steps_left |= {hex: left for hex in ring if left > steps_left.get(hex, 0)}
    found = {attack.path[-1 - _LAST_STEPS :] for attack in attacks if attack.path[1:]}
    ways: list[Path] = [(target,)]
    for steps in range(1, _LAST_STEPS + 1):
        longer = ((hex, *way) for way in ways for hex in board.graph[way[0]] if hex not in way)
        ways = [way for way in longer if steps_left.get(way[0], 0) >= steps]
        found.update(way for way in ways if way[0] in starts or steps == _LAST_STEPS)
    return found


def _reactions(table: Position, side: Side, target: Hex, attacks: tuple[Attack, ...]) -> tuple[Help, ...]:
    reacting = cache(lambda way: set(_reacting(table, side, way)))
    ways = []
    for way in _approaches(table, side.enemy, target, attacks):
        ways.append(set[Help]().union(*(reacting(way[steps:]) for steps in range(len(way) - 1))))
    # Which ships of a hex may react can depend on the way, so each hex is given at its strongest.
    ranked = sorted(set[Help]().union(*ways), key=lambda help: (factors(help.ships), [s.rank for s in help.ships]))
    best = {(help.hex, help.fighters): help for help in ranked}
    return tuple(help._replace(certain=all(help in way for way in ways)) for _, help in sorted(best.items()))


def _reacting(table: Position, side: Side, way: Path) -> Iterator[Help]:
    """Yield the defenders that can react to a path's first step and reach its last hex along with the stack."""
    step, target = Sighting(*way[:2]), way[-1]
    for order in reaction.choices(table, side, step):
        start, to = order.path
        if start == target or distance(to, target) > 1 or to in way[1:-1]:  # on the way they would be pinned
            continue
        if isinstance(order, Scramble) and to == target:
            yield Help(start, (), order.fighters)
        elif isinstance(order, React) and (to == target or _follows(table, side, order, step, target)):
            yield Help(start, stack(plain(order.ships or ())))


def _follows(table: Position, side: Side, order: React, before: Sighting, target: Hex) -> bool:
    """Whether ships that react to one step may react again, into the hex where the stack stops."""
    shadows, to = table.copy(), order.path[1]
    shadows.put_ships(side, to, ())
    reaction.react(shadows, side, order, before)
    reaction.update_shadows(shadows, side, move_over=False)
    onward = reaction.choices(shadows, side, Sighting(target, target), only_into=True)
    return any(isinstance(step, React) and step.path[0] == to for step in onward)


def _reserves(table: Position, side: Side, target: Hex) -> tuple[Help, ...]:
    bit = table.rules.board.bit[target]
    return tuple(
        Help(hex, plain(going))
        for hex, ships in reserves.reserves(table, side)
        if bit & reserves.in_range(table, side, hex) and (going := reserves.going(table, side, hex, ships))
    )
