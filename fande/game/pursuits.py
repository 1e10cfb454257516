"""The pursuit of ships that retreat or withdraw with cripples (307)."""

from collections.abc import Callable, Iterable

from attrs import define

from fande.game import battlefield, events, rounds
from fande.game.battlefield import Battlefield, InField
from fande.game.game import Game
from fande.model.shiplists import write_ships
from fande.model.sides import Pair, Side, pair
from fande.model.stacks import Stack, plain
from fande.rules import orders as o
from fande.rules.combat import battle as combat
from fande.rules.combat import course, forces, proposals
from fande.rules.combat.battle import Battle, Combatant, Sides

#: What follows a pursuit. It takes the game, the field, and whether a round was fought.
Escape = Callable[[Game, Battlefield, bool], None]


@define(eq=False)
class Pursuit(InField):
    escape: Escape

    name = "pursuit"
    rule = "307"

    @property
    def prompt(self) -> str:
        return f"The enemy leaves with cripples. Pursue with up to {self.rules.figures.combat.pursuers} ships?"

    @property
    def able(self) -> Stack:
        return course.able_to_pursue(self.battle.sides[self.side])

    def strongest(self) -> o.Pursue:
        return o.Pursue(proposals.strongest(self.rules, self.able, self.rules.figures.combat.pursuers))

    def check(self, order: o.Order) -> Stack:
        return forces.pursuers(self.rules, self.battle.sides[self.side], self.expect(order, o.Pursue).ships)

    def default(self) -> o.Order:
        return o.Pursue()

    def candidates(self) -> Iterable[o.Order]:
        return o.Pursue(), self.strongest()

    def resolve(self, game: Game, order: o.Order) -> None:
        if ships := self.check(order):
            game.then(_chase, self.field, self.side.enemy, ships, self.escape)
        else:
            self.escape(game, self.field, False)


def _chase(game: Game, field: Battlefield, fleeing: Side, pursuers: Stack, escape: Escape) -> None:
    die = game.roll(fleeing.enemy, f"{field.dice}: pursuit of the {fleeing} ships")
    caught = combat.catches(game.rules, field.battle, fleeing.enemy, die)
    if game.listener:
        game.listener(events.Pursued(fleeing.enemy, write_ships(pursuers), die, caught))
    if not caught:
        escape(game, field, False)
    elif combat.may_shed(field.battle.sides[fleeing]):
        game.ask(Shedding(game.position, fleeing, field, pursuers, escape))
    else:
        _fight(game, field, fleeing, pursuers, escape)


@define(eq=False)
class Shedding(InField):
    """Asks which carrier `groups` shed their crippled escorts, so that their whole ships can escape the pursuit."""

    pursuers: Stack
    escape: Escape

    name = "shedding"
    rule = "515"
    prompt = "Your ships are caught. Shed the crippled escorts of any carrier groups?"

    @property
    def groups(self) -> Stack:
        return combat.may_shed(self.battle.sides[self.side])

    def check(self, order: o.Order) -> Combatant:
        return combat.shed(self.battle.sides[self.side], self.expect(order, o.Shed).groups)

    def default(self) -> o.Order:
        return o.Shed()

    def candidates(self) -> Iterable[o.Order]:
        groups = plain(self.groups)
        return o.Shed(), *(o.Shed((group,)) for group in groups), o.Shed(groups)

    def resolve(self, game: Game, order: o.Order) -> None:
        side, field, own = self.side, self.field, self.check(order)
        if game.listener and order != o.Shed():
            game.listener(events.Regrouped(side, str(order)))
        sides = battlefield.record(game, field, pair(side, own, field.battle.sides[side.enemy]))
        _fight(game, field.now(field.battle._replace(sides=sides)), side, self.pursuers, self.escape)


def _fight(game: Game, field: Battlefield, fleeing: Side, pursuers: Stack, escape: Escape) -> None:
    chase, dice = combat.pursuit(game.rules, field.battle, fleeing, pursuers), f"{field.dice}, {fleeing} rearguard"
    rounds.begin(game, rounds.CombatRound(field.hex, chase, dice, fleeing, (_fought, field, escape, chase)))


def _fought(game: Game, field: Battlefield, escape: Escape, chase: Battle, sides: Sides, _: Pair[int]) -> None:
    battle = combat.after_pursuit(field.battle, chase, sides)
    escape(game, field.now(battle._replace(sides=battlefield.record(game, field, battle.sides))), True)
