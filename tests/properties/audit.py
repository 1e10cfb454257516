"""Plays a whole game and checks, at every decision, what must always be true.

The sums here are worked from the orders given, not taken from the referee, so that they can disagree with it.
"""

import collections
import math
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from fande.formats.notation import read_order
from fande.game import effects, encounters, events, rounds
from fande.game.dice import SeededDice
from fande.game.phase import Phase
from fande.game.sequence import new_game
from fande.model import status
from fande.model.hexes import distance
from fande.model.shiplists import read_ships
from fande.model.sides import SIDES
from fande.players.random_player import RandomPlayer
from fande.players.turns import play_out
from fande.records.record import Header, read_record
from fande.records.recording import Recording
from fande.records.verification import replay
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
    return collections.Counter(kinds + [pod for counter in counters for pod in counter.pods if "pod" in pod.traits])


def pinning_points(position, side, hex):
    """Whole ship equivalents, and all of them. Only like things add up to a whole one."""
    movement, units = position.rules.figures.movement, position.units(side, hex)
    ships = [ship for unit in units if unit.ships for ship in (unit, *unit.escorts)]
    cripples = sum(ship.crippled for ship in ships) * Fraction(movement.cripple_share)
    fighters = position.visitors(side, hex)
    for unit in units:
        most = movement.fighters_per_ship * (2 if "two-squadrons" in unit.traits else 1)
        fighters += min(unit.fighters, most) if unit.ships else unit.fighters
    halves = 2 * fighters // movement.fighters_per_ship
    whole = sum(not ship.crippled for ship in ships)
    return whole + int(cripples) + halves // 2, whole + cripples + Fraction(halves, 2)


class Audit:
    def __init__(self, rules):
        self.rules = rules
        self.owned = None  # each side's ships and pods by class, once the set-up is over
        self.ep = [0, 0]
        self.phase = None
        self.round = None  # the last that began
        self.passing = None  # what has been told of a fighting retreat that is under way
        self.field_repairs = collections.Counter()  # the points used in each hex this player turn

    def _census(self, position, side):
        return hulls(list(position.fleet(side))) + collections.Counter(position.ledgers[side].pods)

    def hear(self, event):
        self._follow_battle(event)
        if isinstance(event, events.TurnBegan):
            self.field_repairs.clear()
            self.ep[event.side] += self.rules.figures.economy.income
        elif isinstance(event, events.Ordered):
            self._check_path(event)
            if event.order.startswith(PRICED):
                self._build(event.side, read_order(self.rules, event.side, event.order))
            elif event.cost:
                self.ep[event.side] -= Decimal(event.cost)

    def _follow_battle(self, event):
        if isinstance(event, events.RoundBegan):
            self.round = event
            assert (event.kind == "fighting retreat") == (self.passing is not None), event
        elif isinstance(event, events.Fired) and self.round.kind == "pursuit":
            assert event.carried >= -self.rules.figures.combat.pursuit_minus_points, event
        if isinstance(event, events.Blocked):
            self.passing = [event]
        elif self.passing and isinstance(event, events.BattleEnded):
            self._check_fighting_retreat(self.passing[0].side, self.passing, event)
            self.passing = None
        elif self.passing:
            self.passing.append(event)

    def _check_fighting_retreat(self, side, told, end):
        """It has one round at most, harms no base or planet, and ends with the ships gone or unable to go."""
        assert end.rounds <= 1, end
        assert not any(isinstance(event, events.Devastated | events.Pursued) for event in told), told
        harmed = ", ".join(filter(None, (end.crippled[side.enemy], end.destroyed[side.enemy])))
        assert all(unit.ships for unit in read_ships(self.rules.rosters[side.enemy], harmed)), end
        ends = [event.side for event in told if isinstance(event, events.FellBack | events.Prevented)]
        assert ends == [side] or (not ends and end.destroyed[side]), told

    def _check_path(self, event):
        zone, bit = self.rules.empires[event.side].zone, self.rules.board.bit
        assert all(bit[hex] & zone for hex in event.path), event
        if not event.order.startswith("strategic"):
            assert all(distance(*step) == 1 for step in pairwise(event.path)), event

    def _build(self, side, order):
        roster, gained, lost = self.rules.rosters[side], collections.Counter(), collections.Counter()
        if isinstance(order, o.Overbuild | o.Buy):
            kinds = [ship.kind for ship in order.ships]
            times = self.rules.figures.economy.overbuild_multiple if isinstance(order, o.Overbuild) else 1
            price = sum(times * kind.cost + kind.fighter_cost for kind in kinds)
            gained = collections.Counter(kind for kind in kinds if kind.is_ship or "pod" in kind.traits)
        elif isinstance(order, o.Substitute) and order.old.escorts:
            price, gained, lost = 0, hulls([roster.new(order.new)]), hulls([roster.new(order.old)])
        else:
            old, new = order.old, order.new
            hull = new.converts_from[old.name] if isinstance(order, o.Convert) else max(0, new.cost - old.cost)
            price, gained, lost = hull + new.fighter_cost, collections.Counter([new]), collections.Counter([old])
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
                if isinstance(step, o.Inside):
                    assert isinstance(order, o.Losses)
                    owned.subtract([(step.escort or unit).kind] if step.step is o.Step.DESTROY else [])
                elif step is o.Step.DESTROY_GROUP or (step is o.Step.DESTROY and not unit.escorts):
                    owned.subtract(hulls([unit]))
                elif step is o.Step.DESTROY:
                    owned.subtract(hulls(unit.escorts[-1:]))
        elif isinstance(order, o.Move | o.React | o.SendReserve | o.Retrograde):
            self._check_leaving(decision, order)
        elif isinstance(order, o.FieldRepair):
            self._check_field_repair(decision, order)

    def _check_leaving(self, decision, order):
        side, hex, after = decision.side, order.path[0], decision.position.copy()
        gone = decision.carry_out(after, order).ships
        enemies = after.units(side.enemy, hex)
        edge = max(0, max(ship.command for ship in gone) - max((unit.command for unit in enemies), default=0))
        for staying, enemy in zip(*(pinning_points(after, one, hex) for one in (side, side.enemy)), strict=True):
            assert staying >= max(enemy - edge, min(enemy, 1)), order
        if isinstance(order, o.SendReserve):
            places = sum(ship.places for ship in gone) - any(ship.scout for ship in gone)
            assert places <= max(max(ship.command + 1, ship.places) for ship in gone), order

    def _check_field_repair(self, decision, order):
        economy, mended = self.rules.figures.economy, decision.check(order).ships
        cripples = [ship for unit in mended for ship in (unit, *unit.escorts) if ship.crippled]
        self.field_repairs[order.hex] += sum(ship.kind.defence - ship.kind.crippled_defence for ship in cripples)
        used = sum(math.ceil(points / economy.repair_ship_points) for points in self.field_repairs.values())
        assert used <= economy.repair_ships, order

    def check(self, decision):
        assert decision.allows(decision.default()), f"the default {decision.name} is not legal"
        position = decision.position
        if isinstance(decision, rounds.IntensityChoice) and decision.round.pursued is not decision.side:
            line = decision.exchange.lines[decision.side]
            self._check_command(line)
            self._check_bound_to_fight(decision.round.battle.sides[decision.side], line)
        if isinstance(decision, encounters.Withdrawal):
            assert decision.side is not position.mover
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

    def _check_bound_to_fight(self, own, line):
        """A named flagship leads the first round, and a tug that is setting up a base is exposed with it."""
        if own.flagship and own.flagship.ships:
            assert own.flagship.kind in [unit.kind for unit in line.units], line
            places = sum(unit.places for unit in line.units) - line.outside.command_points
            assert places <= max(own.flagship.command + 1, own.flagship.places), line
        if own.engaged and all(unit.command >= unit.places for unit in line.units if unit.ships):
            assert not any(ship.status & status.DEPLOYING for ship in line.outside.ships), line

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
            assert not any(ship.status & status.BLOCKED for ship in position.fleet(side))
            starting = collections.Counter(self.rules.empires[side].pods)
            pods = {kind: count for kind, count in census.items() if "pod" in kind.traits and kind.most_in_service}
            assert all(count <= max(kind.most_in_service, starting[kind]) for kind, count in pods.items())
            assert ledger.major_conversions >= 0
            assert not position.held(side) & ~self.rules.empires[side].zone
            assert (position.ship_area[side], position.base_area[side]) == (board.area(ships), board.area(bases))
            assert all(0 <= unit.fighters <= unit.capacity for units in ships.values() for unit in units)
        assert not position.station_area[0] & position.station_area[1]
        assert len(set(position.devastated)) == len(position.devastated)
        assert not position.sorties or position.phase in ("movement", "reserve movement")
