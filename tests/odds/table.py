"""Putting a matchup on the referee's table, so that the two can be compared."""

from decimal import Decimal
from random import Random

from attrs import evolve

from fande.game.sequence import game_from
from fande.model.position import Sortie
from fande.model.sides import SIDES
from fande.model.stacks import plain, stack
from fande.players.tactical import Tactician
from fande.players.turns import take_turn
from fande.rules import orders as o
from fande.rules.combat import damage, losses, proposals
from fande.rules.setup import empty_table
from fande.tactics.policy import Tactics


def site(matchup):
    """A hex of the defender's, with the right planet or none, from which both sides can retreat."""
    rules, board = matchup.rules, matchup.rules.board
    shared = rules.empires[0].zone & rules.empires[1].zone
    return next(
        hex
        for hex in board.hexes(shared & board.territory[matchup.defender])
        if board.planets.get(hex, "") == matchup.planet and (board.next_to[hex] & shared).bit_count() > 2
    )


def laid_out(matchup):
    """A position with only this battle to fight."""
    position, hex = empty_table(matchup.rules), site(matchup)
    position.turn, position.mover, position.phase = 1, matchup.attacker, "combat"
    for side, own in zip(SIDES, matchup.battle.sides, strict=True):
        position.enter(side, unplaced=(), ep=Decimal(500), command_points=matchup.in_hand[side])
        position.put_ships(side, hex, own.ships)
        position.put_bases(side, hex, own.bases)
        if own.visitors:
            position.sorties += (Sortie(side, matchup.rules.empires[side].capital, hex, own.visitors),)
    return position


def refereed(matchup, dice, listener=None):
    return game_from(laid_out(matchup), dice, listener)


def units_left(position, side, hex):
    towed = [c for at, bases in position.bases[side].items() for c in bases if "dock" in c.traits and at != hex]
    return stack(plain([*position.fleet(side), *position.bases[side].get(hex, ()), *towed]))


def without_fighters(units):
    """The referee replaces fighters as soon as combat is over."""
    return stack(unit.but(fighters=0) for unit in plain(units))


def answer(game, tactics):
    decision = game.pending[0]
    take_turn(game, _Seat(tactics[decision.side]), decision)


class _Seat(Tactician):
    def __init__(self, tactics):
        self.tactics = _OffTheMap(tactics)

    def retreat(self, view, decision):
        return super().retreat(view, decision) if decision.battle.rounds else o.STAY


class _OffTheMap(Tactics):
    """Some tactics, shown no more than the odds show them."""

    def __init__(self, tactics):
        self.tactics = tactics

    def __getattribute__(self, choice):
        tactics = super().__getattribute__("tactics")
        return lambda at, *rest: getattr(tactics, choice)(evolve(at, hex=None, position=None), *rest)


class Whims(Tactics):
    """Any legal choice at all, but always the same one in the same battle."""

    def __init__(self, seed):
        self.seed = seed

    def whim(self, at, topic):
        sides = [(plain(side.ships + side.bases), side.owed) for side in at.battle.sides]
        return Random(f"{self.seed} {topic} {at.side} {at.battle.rounds} {sides}")

    def approach(self, at):
        return o.Approach(self.whim(at, "approach").random() < 0.6)

    def force(self, at, command_points, drones, pursued):
        whim = self.whim(at, "force")
        return proposals.force(at.rules, at.own, whim.randint(0, command_points), whim.randint(0, drones), pursued)

    def intensity(self, at, own, enemy, both):
        whim = self.whim(at, "intensity")
        return o.Intensity(whim.randint(1, 4), whim.randint(1, 4) if both else None)

    def direct(self, at, target, dealt, mauler, pursued):
        orders = sorted((order for order, _ in damage.targets(at.rules, target, dealt, mauler)), key=str)
        return self.whim(at, "direct").choice([damage.NOTHING, *orders])

    def losses(self, at, line):
        whim = self.whim(at, "losses")
        taken = o.Losses(whim.randint(0, min(line.owed, losses.fighters_in(line))))
        while losses.unresolved(at.rules, left := losses.give_up(at.rules, line, taken)):
            if not (hits := sorted(losses.next_hits(left), key=str)):
                return proposals.losses(at.rules, line)
            taken = o.Losses(taken.fighters, (*taken.hits, whim.choice(hits)))
        return taken

    def retreat(self, at, enemy_leaving):
        whim = self.whim(at, f"retreat {enemy_leaving}")
        return o.Retreat(tow=whim.random() < 0.7) if whim.random() < 0.15 else o.STAY

    def shed(self, at, groups):
        whim = self.whim(at, "shed")
        return o.Shed(tuple(group for group in groups if whim.random() < 0.6))

    def pursue(self, at, able):
        return o.Pursue(proposals.strongest(at.rules, able, 6) if self.whim(at, "pursue").random() < 0.8 else ())
