"""Leaving a battle (302.7): who retreats, and then, after any pursuit, to which hex."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from attrs import define

from fande.game import events
from fande.game.battlefield import Battlefield, InField
from fande.game.game import Game
from fande.game.pursuits import Pursuit
from fande.model.errors import Illegal
from fande.model.hexes import Hex, label
from fande.model.shiplists import write_ships
from fande.model.sides import Side, pair
from fande.model.stacks import Stack, without
from fande.rules import orders as o
from fande.rules.combat import battle as combat
from fande.rules.combat import course, retreat
from fande.rules.movement.reaction import fly_home


class Departure(NamedTuple):
    side: Side
    order: o.Retreat
    withdrawal: bool = False
    undecided: bool = False  #: something has happened since the order, so the owner picks the hex afresh


Leaving = tuple[Departure, ...]


def offer(game: Game, field: Battlefield, turns: tuple[Side, ...], leaving: Leaving = ()) -> None:
    """Ask each of some sides in turn whether it retreats."""
    position, battle, going = game.position, field.battle, [departure.side for departure in leaving]
    for index, side in enumerate(turns):
        if course.may_retreat(battle, side, going):
            ships = battle.sides[side].ships
            if not ships or retreat.allowed(position, side, field.hex):
                return game.ask(RetreatChoice(position, side, field, turns[index + 1 :], leaving))
            tell_of_dead_end(game, side, field.hex, ships)
    return leave(game, field, leaving)


def tell_of_dead_end(game: Game, side: Side, hex: Hex, ships: Stack) -> None:
    cause = retreat.dead_end(game.position, side, hex)
    game.tell_once(events.Prevented(side, "retreat", hex, write_ships(ships), cause))


def leave(game: Game, field: Battlefield, leaving: Leaving) -> None:
    """Offer a pursuit if there may be one, and then move those who are leaving. The defender goes first."""
    battle = field.battle
    pursuer = course.pursuer(battle, [departure.side for departure in leaving])
    if pursuer is not None:
        return game.ask(Pursuit(game.position, pursuer, field, partial(_escape, leaving[0])))
    if len(leaving) == 2:
        both = leaving[0]._replace(undecided=True), leaving[1]
        leaving = both[::-1] if both[0].side is battle.attacker else both
    return _depart(game, field, leaving)


def _escape(departure: Departure, game: Game, field: Battlefield, caught: bool) -> None:
    _depart(game, field, (departure._replace(undecided=caught),))


def _depart(game: Game, field: Battlefield, leaving: Leaving) -> None:
    if not leaving:
        return field.resume(game, field)
    side, order = leaving[0].side, leaving[0].order
    ships = field.battle.sides[side].ships
    hexes = retreat.choices(game.position, side, field.hex, ships) if ships else []
    if len(hexes) > 1 and (leaving[0].undecided or (order.to is not None and order.to not in hexes)):
        return game.ask(RetreatHex(game.position, side, field, leaving, hexes))
    to = order.to if order.to in hexes else next(iter(hexes), None)
    return _depart(game, _go(game, field, leaving[0], to), leaving[1:])


def _go(game: Game, field: Battlefield, departure: Departure, to: Hex | None) -> Battlefield:
    position, side = game.edit(), departure.side
    own = field.battle.sides[side]
    tow = departure.order.tow and bool(own.bases) and to is not None and not retreat.is_blocked(position, side, to)
    going, staying = combat.depart(own, tow)
    if to is not None:
        retreat.fall_back(position, side, field.hex, own.ships + without(own.bases, staying.bases), to, going)
    if own.visitors:
        fly_home(position, field.hex, side)
    if game.listener and (going or own.visitors):
        game.listener(events.FellBack(side, write_ships(going) if going else "fighters", to, departure.withdrawal))
    gone = pair(side, field.gone[side] + going, field.gone[side.enemy])
    return field._replace(battle=field.battle.but(side, staying), gone=gone)


@define(eq=False)
class _Retreating(InField):
    rule = "302.7"

    @property
    def may_tow(self) -> bool:
        """Whether a tug could take an FRD along."""
        own = self.battle.sides[self.side]
        return combat.depart(own, True)[1].bases != own.bases

    def blocked(self, to: Hex) -> bool:
        """Whether going to a hex means a fighting retreat."""
        return retreat.is_blocked(self.position, self.side, to)

    def _retreats(self, hexes: list[Hex]) -> list[o.Retreat]:
        orders = [o.Retreat(to) for to in hexes] or [o.Retreat()]
        return orders + [o.Retreat(order.to, tow=False) for order in orders if self.may_tow]


@define(eq=False)
class RetreatChoice(_Retreating):
    """Asks whether a side retreats. A hex named now is kept unless a pursuit or the enemy's retreat intervenes."""

    later: tuple[Side, ...]  #: who is asked after this
    leaving: Leaving  #: who has already chosen to retreat

    name = "retreat"

    @property
    def prompt(self) -> str:
        if self.must:
            return f"The battle in {label(self.hex)} is a stalemate, and you must retreat"
        return f"{'The enemy is retreating. ' if self.leaving else ''}Retreat from {label(self.hex)}?"

    @property
    def must(self) -> bool:
        return course.must_retreat(self.position.rules, self.field.battle, self.side, bool(self.leaving))

    def destinations(self) -> list[Hex]:
        ships = self.battle.sides[self.side].ships
        return retreat.choices(self.position, self.side, self.hex, ships) if ships else []

    def check(self, order: o.Order) -> Leaving:
        if isinstance(order, o.Stay):
            if self.must:
                raise Illegal(self.rule, "the battle is a stalemate, so the attacker must retreat")
            return self.leaving
        order, ships = self.expect(order, o.Retreat), self.battle.sides[self.side].ships
        if order.to is not None and ships:
            retreat.choose(self.position, self.side, self.hex, ships, order.to)
        return (*self.leaving, Departure(self.side, order))

    def default(self) -> o.Order:
        return o.Retreat() if self.must else o.STAY

    def candidates(self) -> Iterable[o.Order]:
        return [o.STAY, *self._retreats(self.destinations())]

    @property
    def forced(self) -> bool:
        return len(self.options()) == 1

    def resolve(self, game: Game, order: o.Order) -> None:
        leaving = self.check(order)
        later = course.still_to_ask(self.battle, self.side, leaving != self.leaving, self.later)
        offer(game, self.field, later, leaving)


@define(eq=False)
class RetreatHex(_Retreating):
    """Ships that are already retreating have several hexes to pick from."""

    leaving: Leaving  #: this side first
    hexes: list[Hex]

    name = "retreat_hex"

    @property
    def prompt(self) -> str:
        return f"Your ships are retreating from {label(self.hex)}. To which hex?"

    def destinations(self) -> list[Hex]:
        return self.hexes

    def check(self, order: o.Order) -> Hex:
        to = self.expect(order, o.Retreat).to
        return retreat.choose(self.position, self.side, self.hex, self.battle.sides[self.side].ships, to)

    def default(self) -> o.Retreat:
        """The hex that was named with the retreat, if that is still allowed."""
        order = self.leaving[0].order
        return order if order.to in self.hexes else o.Retreat(self.hexes[0], order.tow)

    def candidates(self) -> Iterable[o.Order]:
        return self._retreats(self.hexes)

    def resolve(self, game: Game, order: o.Order) -> None:
        to, departure = self.check(order), self.leaving[0]._replace(order=self.expect(order, o.Retreat))
        _depart(game, _go(game, self.field, departure, to), self.leaving[1:])
