"""Plays a whole game and checks, at every decision, what must always be true.

The sums here are worked from the orders given, not taken from the referee, so that they can disagree with it.
"""

import math
from collections import Counter as Tally
from decimal import Decimal
from itertools import pairwise

from fande.formats.notation import read_order
from fande.formats.record import Header, read_record
from fande.formats.recording import Recording, replay
from fande.game import effects, events, rounds
from fande.game.dice import SeededDice
from fande.game.phase import Phase
from fande.game.sequence import new_game
from fande.model.board import distance
from fande.model.sides import SIDES
from fande.players.base import play_out
from fande.players.random_player import RandomPlayer
from fande.rules import orders as o

MOST_ANSWERS = 200_000
PRICED = ("overbuild", "buy", "substitute", "convert")


def audited_game(rules, seed, players=None, each_decision=None):
    players = players or [RandomPlayer(seed), RandomPlayer(seed)]
    audit = Audit(rules)
    game = new_game(rules, SeededDice(seed), listener=audit.hear)
    while game.pending:
        decision = game.pending[0]
        audit.check(decision)
        if each_decision:
            each_decision(game, decision)
        order = players[decision.side].decide(game.view(decision.side), decision)
        audit.note(decision, order)
        game.answer(order, decision.side)
        assert game.answers < MOST_ANSWERS, "the game does not end"
    assert (game.position.phase, game.position.turn) == ("over", len(rules.turns))
    audit.check_table(game.position)
    return game


def check_replay(seed, house_rules=""):
    """A record, saved and read back, gives the same table when it is refereed again and from its effects alone."""
    recording = Recording(Header(dice="seeded", seed=seed, house_rules=house_rules))
    end = play_out(recording.game, [RandomPlayer(seed), RandomPlayer(seed)], recording).position
    record = read_record(recording.record.text())
    assert replay(record).game.position == end
    assert not list(effects.between(record.final_position(), end))


def hulls(counters):
    """Ships and pods by class."""
    kinds = [ship.kind for counter in counters for ship in (counter, *counter.escorts) if counter.ships]
    return Tally(kinds + [pod for counter in counters for pod in counter.pods if "pod" in pod.traits])


class Audit:
    def __init__(self, rules):
        self.rules = rules
        self.owned = None  # each side's ships and pods by class, once the set-up is over
        self.ep = [0, 0]
        self.phase = None

    def _census(self, position, side):
        return hulls(list(position.fleet(side))) + Tally(position.ledgers[side].pods)

    def hear(self, event):
        if isinstance(event, events.TurnBegan):
            self.ep[event.side] += self.rules.figures.economy.income
        elif isinstance(event, events.Ordered):
            self._check_path(event)
            if event.order.startswith(PRICED):
                self._build(event.side, read_order(self.rules, event.side, event.order))
            elif event.cost:
                self.ep[event.side] -= Decimal(event.cost)

    def _check_path(self, event):
        zone, bit = self.rules.empires[event.side].zone, self.rules.board.bit
        assert all(bit[hex] & zone for hex in event.path), event
        if not event.order.startswith("strategic"):
            assert all(distance(*step) == 1 for step in pairwise(event.path)), event

    def _build(self, side, order):
        roster, gained, lost = self.rules.rosters[side], Tally(), Tally()
        if isinstance(order, o.Overbuild | o.Buy):
            kinds = [ship.kind for ship in order.ships]
            times = self.rules.figures.economy.overbuild_multiple if isinstance(order, o.Overbuild) else 1
            price = sum(times * kind.cost + kind.fighter_cost for kind in kinds)
            gained = Tally(kind for kind in kinds if kind.is_ship or "pod" in kind.traits)
        elif isinstance(order, o.Substitute) and order.old.escorts:
            price, gained, lost = 0, hulls([roster.new(order.new)]), hulls([roster.new(order.old)])
        else:
            old, new = order.old, order.new
            hull = new.converts_from[old.name] if isinstance(order, o.Convert) else max(0, new.cost - old.cost)
            price, gained, lost = hull + new.fighter_cost, Tally([new]), Tally([old])
        self.ep[side] -= price
        self.owned[side].update(gained)
        self.owned[side].subtract(lost)

    def note(self, decision, order):
        """Allow for what an answer in a battle costs."""
        side, combat = decision.side, self.rules.figures.combat
        if isinstance(order, o.Force):
            self.ep[side] -= len(order.drones) * combat.drone_factors * combat.drone_cost
        elif isinstance(order, o.Direct | o.Losses):
            owned = self.owned[side.enemy if isinstance(order, o.Direct) else side]
            for step, unit in order.hits:
                if step is o.Step.DESTROY_GROUP or (step is o.Step.DESTROY and not unit.escorts):
                    owned.subtract(hulls([unit]))
                elif step is o.Step.DESTROY:
                    owned.subtract(hulls(unit.escorts[-1:]))

    def check(self, decision):
        assert decision.allows(decision.default()), f"the default {decision.name} is not legal"
        position = decision.position
        if isinstance(decision, rounds.IntensityChoice) and decision.round.pursued is not decision.side:
            self._check_command(decision.exchange.lines[decision.side])
        if isinstance(decision, Phase) and position.turn and self.phase != (position.mover, position.phase):
            self.phase = position.mover, position.phase
            self._allow_for_schedule(position)
            self.check_table(position)

    def _allow_for_schedule(self, position):
        if position.phase == "production":
            schedule = self.rules.empires[position.mover].schedule
            due = hulls(schedule[position.turn - 1] if position.turn <= len(schedule) else ())
            if self.owned:
                self.owned[position.mover].update(due)
            else:
                self.owned = [self._census(position, side) for side in SIDES]
                self._check_set_up(position.mover, due.total())

    def _check_set_up(self, mover, delivered):
        for side, empire in zip(SIDES, self.rules.empires, strict=True):
            listed = sum(hulls(fleet.ships).total() for fleet in empire.fleets.values()) + len(empire.pods)
            extra = self.owned[side].total() - listed - delivered * (side is mover)
            choices = [pair for fleet in empire.fleets.values() for pair in fleet.choices.items()]
            assert extra in (0, *(other.ships - usual.ships for usual, other in choices))

    def _check_command(self, line):
        figures = self.rules.figures
        ships = [unit for unit in line.units if unit.ships]
        lent = math.ceil(line.airborne / figures.combat.squadron_size)
        flown = lent + sum(bool(ship.capacity) + ("two-squadrons" in ship.traits) for ship in ships)
        assert flown <= figures.combat.squadrons, line

        def places(ship):
            return 1 + len(ship.kind.escorts if figures.counters.full_group_places else ship.escorts)

        leaders = [max(ship.command + 1, places(ship)) for ship in ships]
        leaders += [base.command for base in line.units if "base" in base.traits]
        assert line.outside.command_points <= figures.combat.command_points
        assert not leaders or lent + sum(map(places, ships)) <= max(leaders) + line.outside.command_points, line

    def check_table(self, position):
        board, economy = self.rules.board, self.rules.figures.economy
        for side in SIDES:
            ledger, ships, bases = position.ledgers[side], position.ships[side], position.bases[side]
            census = self._census(position, side)
            assert census == self.owned[side], (census - self.owned[side], self.owned[side] - census)
            assert ledger.ep == self.ep[side]
            assert ledger.ep >= -economy.debt_limit
            assert ledger.ep >= 0 or ledger.incomes < len(self.rules.turns) or economy.income < economy.debt_limit
            assert ledger.command_points >= 0
            assert ledger.major_conversions >= 0
            assert not position.held(side) & ~self.rules.empires[side].zone
            assert (position.ship_area[side], position.base_area[side]) == (board.area(ships), board.area(bases))
            assert all(0 <= unit.fighters <= unit.capacity for units in ships.values() for unit in units)
        assert not position.station_area[0] & position.station_area[1]
        assert len(set(position.devastated)) == len(position.devastated)
        assert not position.sorties or position.phase in ("movement", "reserve movement")
