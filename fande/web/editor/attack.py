"""An attack on one hex by any stacks of a position, for its odds."""

from typing import NamedTuple

from fande.analysis.odds import Matchup, matchup_at
from fande.model.hexes import Hex, distance
from fande.model.position import Position
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, plain, stack
from fande.rules.combat import engagement
from fande.rules.movement import operational


class Joiner(NamedTuple):
    """A stack that might be in the battle."""

    side: Side
    hex: Hex
    ships: Stack
    steps: int
    in_reach: bool

    @property
    def key(self) -> str:
        return f"{self.side.key}-{self.hex}"


class AttackOnHex:
    """Unless `joining` gives their keys, the attackers are those in the hex or else the nearest stack."""

    def __init__(self, position: Position, hex: Hex, joining: list[str] | None) -> None:
        board, bit = position.rules.board, position.rules.board.bit[hex]
        self.position, self.hex = position, hex
        holders = [side for side in SIDES if bit & (position.held(side) | board.planet_area[side])]
        self.attacker = engagement.attacker(position, hex) if len(holders) != 1 else holders[0].enemy
        self.possible = bool(holders and bit & position.rules.empires[self.attacker].zone)
        self.joiners = sorted(self._joiners(), key=lambda one: (not one.in_reach, one.steps, one.hex))
        if joining is None:
            nearest = [one.key for one in self.joiners if one.side is self.attacker][:1]
            joining = [] if hex in position.ships[self.attacker] else nearest
        self.joining = joining

    def _joiners(self) -> list[Joiner]:
        position, bit = self.position, self.position.rules.board.bit[self.hex]
        stacks = [(side, *item) for side in SIDES for item in position.ships[side].items() if item[0] != self.hex]
        return [
            Joiner(
                side,
                hex,
                plain(ships),
                distance(hex, self.hex),
                bool(bit & operational.reach(position, side, hex, ships)),
            )
            for side, hex, ships in stacks
        ]

    @property
    def matchup(self) -> Matchup | None:
        """The battle, if both sides have something in it."""
        table = self.position.copy()
        table.mover = self.attacker
        for one in self.joiners:
            if one.key in self.joining:
                table.put_ships(one.side, one.hex, ())
                table.add(one.side, self.hex, stack(one.ships))
        fought = self.possible and table.rules.board.bit[self.hex] & table.contested()
        return matchup_at(table, self.hex) if fought else None
