"""The 300 count against an integer program."""

import collections
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fande.desk.fleets import scenario_fleet
from fande.model.ruleset import load_rules
from fande.model.shiplists import read_ships
from fande.model.sides import FEDERATION, KLINGON, SIDES
from fande.rules.command import check_command
from fande.rules.count import best_forces, combat_factors
from tests.desk.program import most_factors
from tests.desk.samples import carrier_fleet, end_fleet

HOUSE_RULES = [
    "",
    "counters.full_group_places = false",
    "victory.forces = 2\ncombat.squadrons = 2",
    "victory.forces = 5\ncombat.squadrons = 4",
    "victory.forces = 1",
    "units.federation.CVA.command = 1\nunits.federation.FF.attack = 0\nunits.klingon.D5.escorts = ['E4A']",
]


@st.composite
def counters(draw, roster):
    """Any counter that could exist: damaged, short of fighters or escorts, or with pods."""
    ships = [kind for kind in roster.classes.values() if kind.is_ship]
    kind = draw(st.sampled_from(ships) | st.sampled_from([kind for kind in ships if kind.escorts or kind.pods]))
    counter = roster.new(kind)
    if kind.pods:
        counter = roster.counter(
            kind, pods=(roster[draw(st.sampled_from(["BP", "VP"]))],) * draw(st.integers(0, kind.pods))
        )
    escorts = [escort.but(crippled=draw(st.booleans())) for escort in counter.escorts if draw(st.booleans())]
    return counter.but(crippled=draw(st.booleans()), escorts=escorts, fighters=draw(st.integers(0, counter.capacity)))


def check(rules, fleet):
    forces = best_forces(rules, fleet)
    assert len(forces) <= rules.figures.victory.forces
    assert collections.Counter(c for force in forces for c in force.counters) <= collections.Counter(fleet)
    for force in forces:
        check_command(rules, force.counters)
        assert force.flagship in force.counters and force.places <= force.most_places
    total = sum(force.factors for force in forces)
    assert total == combat_factors(rules, fleet) == most_factors(rules, fleet)[0]
    assert min(total, 200) <= combat_factors(rules, fleet, enough=200) <= total


@settings(max_examples=60)
@given(st.data(), st.sampled_from(HOUSE_RULES), st.sampled_from(SIDES))
def test_any_fleet_counts_what_the_integer_program_proves(data, house_rules, side):
    rules = load_rules(house_rules)
    heaps = data.draw(st.lists(st.tuples(counters(rules.rosters[side]), st.integers(1, 9)), max_size=16))
    check(rules, [counter for counter, count in heaps for _ in range(count)])


@settings(max_examples=25)
@given(st.integers(), st.sampled_from(SIDES), st.sampled_from([0, 0, 8, 14, 40]))
def test_fleets_at_the_end_of_a_game_and_fleets_of_carriers(rules, seed, side, carriers):
    rng = random.Random(seed)
    check(rules, carrier_fleet(rules, side, rng, carriers) if carriers else end_fleet(rules, side, rng))


@pytest.mark.parametrize(
    ("side", "turns", "factors"), [(FEDERATION, 0, 328), (KLINGON, 0, 323), (FEDERATION, 3, 362), (KLINGON, 3, 356)]
)
def test_the_scenario_fleets(rules, side, turns, factors):
    assert combat_factors(rules, scenario_fleet(rules, side, turns)) == factors


def test_a_weak_ship_leads_when_its_rating_brings_in_more(rules):
    forces = best_forces(rules, read_ships(rules.rosters[FEDERATION], "TG*, 40xFF"))
    assert [(force.flagship.text, force.places, force.factors) for force in forces] == [
        ("TG*", 9, 40),
        *[("FF", 4, 20)] * 3,
    ]
