"""Writes each round's outcome to the map, and clears up when a battle ends."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from attrs import define

from fande.game import events
from fande.game.decision import Decision
from fande.game.game import Game
from fande.model.board import Area
from fande.model.hexes import Hex
from fande.model.shiplists import write_ships
from fande.model.sides import SIDES, Pair
from fande.model.stacks import Stack
from fande.rules.combat import casualties, engagement
from fande.rules.combat.battle import Battle, Sides
from fande.rules.movement.reaction import fly_home


class Battlefield(NamedTuple):
    """A battle together with its hex and what the referee needs to finish it."""

    hex: Hex
    battle: Battle
    dice: str  #: how its dice are named
    opening: Sides
    resume: Callable[[Game, Battlefield], None]  #: how the battle goes on once those who retreat have gone
    gone: Pair[Stack] = ((), ())  #: units that have retreated from it
    settles: bool = True  #: false for a fighting retreat through a hex whose own battle is another matter

    def now(self, battle: Battle) -> Battlefield:
        return Battlefield(self.hex, battle, self.dice, self.opening, self.resume, self.gone, self.settles)


@define(eq=False)
class InField(Decision):
    field: Battlefield

    @property
    def hex(self) -> Hex:
        return self.field.hex

    @property
    def battle(self) -> Battle:
        return self.field.battle


def record(game: Game, field: Battlefield, sides: Sides) -> Sides:
    position, before = game.edit(), field.battle.sides
    for side in SIDES:
        if game.listener and before[side].planet and not sides[side].planet:
            game.listener(events.Devastated(field.hex))
    one, other = (engagement.record(position, side, field.hex, before[side], sides[side]) for side in SIDES)
    return one, other


def after_combat(game: Game, hex: Hex | None, where: Area) -> None:
    """Send fighters home from a hex, or from everywhere, and devastate the undefended planets in an area."""
    position = game.edit()
    if position.sorties:
        fly_home(position, hex)
    for planet in engagement.overrun(position, where):
        if game.listener:
            game.listener(events.Devastated(planet))


def end(game: Game, field: Battlefield) -> None:
    hex, position = field.hex, game.edit()
    bit = position.rules.board.bit[hex]
    if field.settles:
        after_combat(game, hex, bit)
    engagement.disengage(position, hex, field.settles)
    if game.listener:
        before, after = field.opening, field.battle.sides
        lost = [
            casualties.between(before[s].ships + before[s].bases, after[s].ships + after[s].bases + field.gone[s])
            for s in SIDES
        ]
        crippled, destroyed = ((_listed(one), _listed(other)) for one, other in zip(*lost, strict=True))
        holders = [side for side in SIDES if bit & position.held(side)]
        game.listener(
            events.BattleEnded(hex, field.battle.rounds, crippled, destroyed, holders[0] if len(holders) == 1 else None)
        )


def _listed(ships: Stack) -> str:
    return write_ships(ships).replace(" alone", "") if ships else ""
