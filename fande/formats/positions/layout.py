"""A position that is being laid out line by line. The lines may come in any order."""

from attrs import define, field

from fande.formats.positions import notes as n
from fande.formats.positions.start import Start
from fande.model import status
from fande.model.errors import Illegal, Malformed
from fande.model.hexes import Hex, label
from fande.model.position import Position, Sortie
from fande.model.sides import SIDES, Side, pair
from fande.model.stacks import Stack, marked, ships_in, stack, take, without
from fande.model.units import Counter
from fande.rules import possible, setup, supply
from fande.rules.hangars import launch
from fande.rules.movement import reserves
from fande.rules.movement.paths import check_zone

MOST_SHIPS = 500  #: of one side; the scenario starts each with 85


@define
class PositionLayout:
    """Each method checks first, so one that raises `Refused` changes nothing."""

    start: Start
    strict: bool = True  #: a rule case may lay out what no game would lead to, and its tugs' pods are extra ones
    _pods_given: set[Side] = field(factory=set)
    _bases_given: set[tuple[Side, Hex]] = field(factory=set)
    _rebuilt: set[tuple[Side, Hex]] = field(factory=set)
    _supply_unsaid: list[tuple[Side, Hex, Stack]] = field(factory=list)

    @property
    def position(self) -> Position:
        return self.start.position

    def add_ships(self, side: Side, hex: Hex, ships: Stack, notes: tuple[str, ...], reserve: int = 0) -> None:
        if not all(unit.ships for unit in ships):
            raise Malformed("this line is for ships", f"write '{side} bases at {label(hex)}:' for the rest")
        if ships_in((*ships, *self.position.fleet(side))) > MOST_SHIPS:
            raise Malformed(f"a position may have {MOST_SHIPS} ships a side at most")
        ships = marked(ships, n.read_status(notes) | reserve)
        possible.check_ships(self.position.rules, side, hex, ships)
        self.position.add(side, hex, ships)
        if n.CUT_OFF not in notes and n.SUPPLIED not in notes:
            self._supply_unsaid.append((side, hex, ships))

    def add_reserve(self, side: Side, hex: Hex, ships: Stack, notes: tuple[str, ...], number: int | None) -> None:
        """Lines with one number make up one reserve, and a line without a number is a reserve by itself."""
        rules = self.position.rules
        named = {some[0].status & status.RESERVE: (at, some) for at, some in reserves.reserves(self.position, side)}
        bits = status.RESERVES[: rules.figures.movement.reserves]
        free = [bit for bit in bits if bit not in named] if number is None else list(bits[number - 1 : number])
        if not free:
            raise Illegal("507", f"a side has {len(bits)} reserves", f"write '{side} at {label(hex)}:' for other ships")
        at, others = named.get(free[0], (hex, ()))
        if at != hex:
            raise Illegal("507", f"reserve {number} is in {label(at)}", "give this one another number")
        if ships and all(unit.ships for unit in ships):
            possible.check_reserve(rules, side, stack((*others, *ships)), whole=n.BROKEN_UP not in notes)
        self.add_ships(side, hex, ships, notes, free[0])

    def add_bases(self, side: Side, hex: Hex, bases: Stack, notes: tuple[str, ...]) -> None:
        """The first such line for a hex replaces what is printed there."""
        position, key = self.position, (side, hex)
        if any(base.ships or "pod" in base.traits for base in bases):
            raise Malformed("this line is for bases, PDUs and FRDs", f"write '{side} at {label(hex)}:' for ships")
        if key in position.destroyed_bats and n.BUILT not in notes and any(base.is_bats for base in bases):
            raise _lost_and_standing(side, hex)
        earlier = position.bases[side].get(hex, ()) if key in self._bases_given else ()
        bases = stack((*earlier, *marked(bases, n.read_status(notes))))
        if self.strict:
            possible.check_bases(position, side, hex, bases)
        position.put_bases(side, hex, bases)
        self._bases_given.add(key)
        if n.BUILT in notes:
            self._rebuilt.add(key)
        if any(base.crippled and base.is_bats for base in bases) and key not in position.scarred_bats:
            position.scarred_bats += (key,)

    def lose_bats(self, side: Side, hexes: tuple[Hex, ...], notes: tuple[str, ...]) -> None:
        position = self.position
        earlier = [hex for owner, hex in position.destroyed_bats if owner is side and n.BUILT not in notes]
        _check_once((*dict.fromkeys(earlier), *hexes))
        for hex in hexes:
            if self.strict:
                possible.check_lost_bats(position.rules, side, hex, printed=n.BUILT not in notes)
            if (side, hex) in self._bases_given - self._rebuilt and self._having(side, hex, "battle-station"):
                raise _lost_and_standing(side, hex)
        for hex in hexes:
            self._remove_printed(side, hex, "battle-station")
            position.destroyed_bats += ((side, hex),)

    def mend_bats(self, side: Side, hexes: tuple[Hex, ...]) -> None:
        """Note that some BATS have been crippled, which scores under one house rule even once they are repaired."""
        _check_once(hexes)
        known = self.position.scarred_bats
        self.position.scarred_bats += tuple((side, hex) for hex in hexes if (side, hex) not in known)

    def devastate(self, hexes: tuple[Hex, ...]) -> None:
        _check_once(hexes)
        owners = [possible.planet_owner(self.position.rules, hex) for hex in hexes]
        for owner, hex in zip(owners, hexes, strict=True) if self.strict else ():
            possible.check_in_reach(self.position.rules, owner, hex)
        for owner, hex in zip(owners, hexes, strict=True):
            self._remove_printed(owner, hex, "planetary")
        self.position.devastated = hexes

    def put_crates(self, side: Side, hexes: tuple[Hex, ...]) -> None:
        for hex in hexes:
            check_zone(self.position, side, hex)
        self.position.enter(side, crates=hexes)

    def put_pods(self, side: Side, pods: Stack) -> None:
        if any("pod" not in pod.traits for pod in pods):
            raise Malformed("this line is for pods")
        self.position.enter(side, pods=tuple(pod.kind for pod in pods))
        self._pods_given.add(side)

    def add_sortie(self, sortie: Sortie) -> None:
        """The fighters come off their base, unless its own line says how many it has left."""
        position, side, home = self.position, sortie.side, sortie.home
        possible.check_sortie(position, sortie)
        if (side, home) not in self._bases_given:
            left, missing = launch(position.bases[side].get(home, ()), sortie.fighters)
            if missing:
                fix = f"if a base has been built there, put '{side} bases at {label(home)}:' above this line"
                raise Illegal("205.7", f"{label(home)} has no {sortie.fighters} {side} fighters to send", fix)
            position.put_bases(side, home, left)
        position.sorties += (sortie,) if sortie.fighters else ()

    def leave_unplaced(self, side: Side, name: str, ships: Stack) -> None:
        if self.position.phase != "setup":
            raise Malformed("every fleet is set up before turn 1", f"write 'start: {side}, setup', or place the ships")
        fleet = setup.fleet_named(self.position.rules, side, name)
        ships = take(fleet.ships, ships, "S2", f"in the {fleet.name} fleet")
        if ships:
            self.position.enter(side, unplaced=(*self.position.ledgers[side].unplaced, (fleet.name, ships)))

    def finished(self) -> Start:
        """The position, with whatever follows from its lines."""
        position = self.position.copy()
        self._mark_cut_off(position)
        for side in SIDES:
            _settle_ledger(position, side, side in self._pods_given or not self.strict)
            _settle_reserves(position, side)
        standing = [(side, hex) for side, hex in position.scarred_bats if self._having(side, hex, "battle-station")]
        position.scarred_bats = tuple(standing)
        fought = status.FOUGHT | status.DAMAGED | status.RETREATED | status.BLOCKED
        hexes = [hex for side in SIDES for hex in _hexes_with(position, side, fought)]
        position.so_far = position.so_far._replace(fought=position.rules.board.area(hexes))
        return self.start.at(position)

    def _mark_cut_off(self, position: Position) -> None:
        if position.phase in possible.SUPPLY_PHASES:
            reaches = [supply.supplied(_with_depots(position, side), side) for side in SIDES]
            for side, hex, ships in self._supply_unsaid:
                if not position.rules.board.bit[hex] & reaches[side]:
                    position.replace(side, hex, ships, marked(ships, status.CUT_OFF))

    def _having(self, side: Side, hex: Hex, trait: str) -> Stack:
        return tuple(base for base in self.position.bases[side].get(hex, ()) if trait in base.traits)

    def _remove_printed(self, side: Side, hex: Hex, trait: str) -> None:
        if (side, hex) not in self._bases_given:
            self.position.remove(side, hex, self._having(side, hex, trait))


def _lost_and_standing(side: Side, hex: Hex) -> Malformed:
    fix = f"take it out of '{side} lost BATS' or out of '{side} bases at {label(hex)}'"
    return Malformed(f"the BATS in {label(hex)} is both lost and standing", fix)


def _check_once(hexes: tuple[Hex, ...]) -> None:
    if len(set(hexes)) < len(hexes):
        twice = next(hex for index, hex in enumerate(hexes) if hex in hexes[:index])
        raise Malformed(f"{label(twice)} is named twice", "name it once")


def _hexes_with(position: Position, side: Side, bits: int) -> list[Hex]:
    return sorted(hex for hex, ships in position.ships[side].items() if any(ship.status & bits for ship in ships))


def _with_depots(position: Position, side: Side) -> Position:
    position.enter(side, depots=tuple(_hexes_with(position, side, status.SUPPLYING)))
    return position


def unmounted_pods(position: Position, side: Side) -> Stack:
    """The side's starting pods, less those that are on its tugs."""
    roster = position.rules.rosters[side]
    spare: Stack = stack(map(roster.new, position.rules.empires[side].pods))
    mounted: list[Counter] = [roster.new(pod) for tug in position.fleet(side) for pod in tug.pods]
    for pod in mounted:
        spare = without(spare, (pod,)) if pod in spare else spare
    return spare


def yet_to_set_up(position: Position, side: Side) -> bool:
    """Whether a side's set-up is still to come, with none of its ships on the map."""
    to_come = position.mover is side or position.mover is position.first
    return position.phase == "setup" and to_come and not position.ships[side]


def _settle_ledger(position: Position, side: Side, pods_given: bool) -> None:
    _with_depots(position, side)
    if not pods_given:
        position.enter(side, pods=tuple(pod.kind for pod in unmounted_pods(position, side)))
    if yet_to_set_up(position, side) and not position.ledgers[side].unplaced:
        position.enter(side, unplaced=setup.empty_table(position.rules).ledgers[side].unplaced)


def _settle_reserves(position: Position, side: Side) -> None:
    named = reserves.reserves(position, side)
    if possible.reserves_have_lapsed(position, side):
        for hex, ships in named:
            position.replace(side, hex, ships, marked(ships, 0, status.RESERVE))
    elif named and (position.phase == "setup" or position.mover is side):
        count = status.RESERVES.index(named[-1][1][0].status & status.RESERVE) + 1
        others = position.so_far.reserves_named[side.enemy]
        position.so_far = position.so_far._replace(reserves_named=pair(side, count, others))
