"""A set-up as the search handles it: where each counter stands, and which hexes hold the reserves."""

from collections.abc import Iterable
from typing import NamedTuple

from fande.formats.notation import read_order
from fande.game.events import Event, Ordered
from fande.lab.conditions import Conditions
from fande.lab.entrants import Entrant
from fande.lab.games import opening
from fande.model.errors import Illegal
from fande.model.hexes import Hex
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.model.stacks import factors_of, plain, stack
from fande.model.units import Counter
from fande.rules import orders as o
from fande.rules import setup
from fande.rules.movement import reserves


class Piece(NamedTuple):
    fleet: str
    hex: Hex
    counter: Counter  #: with its pods


class Layout(NamedTuple):
    pieces: tuple[Piece, ...]
    reserves: tuple[Hex, ...]  #: each is the strongest reserve that its hex can still make

    @classmethod
    def of(cls, pieces: Iterable[Piece], reserves: Iterable[Hex]) -> "Layout":
        return cls(tuple(sorted(pieces, key=lambda p: (p.fleet, p.hex, p.counter.rank))), tuple(reserves))

    def hexes(self, fleet: str | None = None) -> list[Hex]:
        """The hexes that have ships in them."""
        return sorted({piece.hex for piece in self.pieces if piece.counter.ships and fleet in (None, piece.fleet)})


def read_layout(conditions: Conditions, player: Entrant) -> Layout:
    """How a player sets up when it goes first."""
    events: list[Event] = []
    opening(conditions.rules, conditions.on_an_empty_table(player), events.append)
    pieces, named = list[Piece](), list[Hex]()
    for event in events:
        match isinstance(event, Ordered) and read_order(conditions.rules, conditions.side, event.order):
            case o.Place(fleet, hex, ships) if ships:
                pieces += [Piece(fleet, hex, counter) for counter in ships]
            case o.Mount(hex, tug) if "pod" in tug.pods[0].traits:
                _refit(pieces, hex, tug.but(pods=()), tug)
            case o.Unmount(hex, tug) if "pod" in tug.pods[0].traits:
                _refit(pieces, hex, tug, tug.but(pods=()))
            case o.Reserve(hex):
                named.append(hex)
    return Layout.of(pieces, named)


def _refit(pieces: list[Piece], hex: Hex, old: Counter, new: Counter) -> None:
    index = next(n for n, piece in enumerate(pieces) if piece.hex == hex and piece.counter is old)
    pieces[index] = pieces[index]._replace(counter=new)


def lay_out(rules: Rules, side: Side, layout: Layout) -> tuple[Layout, list[o.Place | o.Reserve]]:
    """The orders for a layout, each passed by the referee, and the layout that they really give.

    A reserve that its hex cannot make falls to the strongest stack that can.
    """
    table, stacks = setup.empty_table(rules), dict[tuple[str, Hex], list[Counter]]()
    for fleet, hex, counter in layout.pieces:
        stacks.setdefault((fleet, hex), []).append(counter)
    orders: list[o.Place | o.Reserve] = [
        setup.place(table, side, o.Place(fleet, hex, stack(counters))) for (fleet, hex), counters in stacks.items()
    ]
    setup.check_complete(table, side)
    strongest_first = sorted(layout.hexes(), key=lambda hex: -factors_of(table.ships[side][hex]))
    named = []
    for hex in *layout.reserves, *(hex for hex in strongest_first if hex not in layout.reserves):
        if not reserves.left_to_name(table, side):
            break
        ships = reserves.strongest_reserve(rules, plain(reserves.eligible(table, side, hex)))
        try:
            orders.append(reserves.name(table, side, o.Reserve(hex, ships)))
        except Illegal:
            continue
        named.append(hex)
    return layout._replace(reserves=tuple(sorted(named))), orders
