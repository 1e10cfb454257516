"""The numbers behind the captain's judgement. `python -m tuning` finds them by playing it against itself."""

import tomllib
from typing import Any

from attrs import frozen

from fande.model.files import PACKAGE

FOLDER = PACKAGE / "data" / "bots"


@frozen(eq=False)
class Weights:
    # The approach. Ratios are of the own battle force's factors to the enemy's, unless they say otherwise.
    dangerous_line: float  #: factors; a weaker force can hardly direct on a base
    accept_at_bats: float
    accept_at_planet: float
    accept_raid: float  #: against a force that is not dangerous
    accept_depth: float  #: of all whole ships
    block: float  #: to stand in the way of a fighting retreat

    # The ratios from which it picks the highest intensity.
    hard_defending: float
    hard_meeting: float  #: as the defender in an approach round
    hard_approaching: float
    hard_at_defences: float
    hard_in_the_open: float

    # Directing at ships, whose worth is in attack factors.
    direct_worth: float  #: for each point of damage that the target costs
    kill_worth: float  #: more for each factor that cannot be repaired
    mauler_worth: float  #: more for a mauler that threatens a target
    hunting_margin: float  #: of the enemy's over the threshold, under which his count is worth attacking
    hunting_worth: float
    pursuit_worth: float  #: as `direct_worth`, for pursued cripples

    # What a loss costs its owner, in attack factors.
    loss_of_quality: float  #: more for each factor that the ship had
    loss_of_hull: float  #: for each factor of a ship that is destroyed
    late_loss_of_quality: float  #: the same two in the last turn
    late_loss_of_hull: float
    loss_of_special: float  #: a mauler, scout or laden tug
    loss_of_flagship: float
    loss_of_escort: float
    loss_of_carrier: float
    loss_of_pdu: float

    # Retreat.
    defend_bats: float
    defend_planet: float
    defend_late: float  #: times those, with no turn left to attack in
    defend_depth: float  #: of all whole ships
    attack: float  #: enough to win by wearing the enemy down
    attack_depth: float
    good_roll: float  #: the share of its factors that a force hopes to direct
    usual_roll: float
    damage_per_point: float  #: the most that it will suffer for a victory point
    late_damage_per_point: float
    endurance: float  #: the most that it will suffer, for each factor of its whole ships
    stay_in_the_open: float
    pursue: float
    round_cost: float  #: what a round takes off the 300 count, for each of the enemy's factors
    early_round_cost: float  #: the same before the last turn
    withdraw_all: float  #: the enemy's factors to its own, in the open
    withdraw_cripples: float

    # The factors that are enough for an attack.
    per_gun: float  #: for each factor of a base or PDUs
    per_planet: float
    per_defender: float  #: for each factor of ships in the hex
    per_neighbour: float  #: of ships that could react
    per_reserve: float  #: of reserves in range
    least_share: float  #: the share of the need that will do, if that is all there is
    extra: float  #: how much more to send against reserves, if there are ships to spare
    most_per_point: float  #: no target is worth more for each point, until the last turn
    ample_at_bats: float  #: so much will do against any defence, for only a battle force of it fires at once
    ample_at_planet: float
    planet_priority: float  #: what a planet's points count for, against a BATS's
    heavy_attack: float  #: a need from which the best ships are sent
    caution: float  #: a margin over the threshold under which it attacks no strong defence
    watched_share: float  #: how much of a stack is expected to get past ships that can intercept it
    watched_distance: float  #: hexes; how much further off such a stack counts as being
    distance_per_use: float  #: the same, for each other target that it could reach
    distance_if_enough: float  #: how much nearer a stack counts if it is enough by itself
    first_wave: float  #: the share of each need that is sent before the enemy's reactions are known
    press_on: float  #: the share of a pinned stack that is worth sending on

    # Reaction and reserves. Ratios are of all own factors to the enemy's.
    hold_bats: float  #: enough to make a stand
    hold_planet: float
    secure: float  #: so much needs no help
    overkill: float  #: more than this is better kept for the next stack
    intercept: float  #: enough to stop a stack in the open
    intercept_overkill: float
    worth_intercepting: float  #: factors
    worth_a_reserve: float  #: factors of an attack, against which a reserve's ships may react
    least_reaction: float  #: factors
    least_left: float  #: factors; fewer than this are not left behind
    garrison: float  #: factors kept at a target for each of its points
    reserve_odds: float  #: the ratio at which a hex is held half the time
    reserve_depth: float  #: what a factor outside the battle force adds
    open_battle: float  #: points; the worth of a battle away from any target

    # Where ships stand between turns.
    guard_planet: float  #: what a planet's points count for, against a BATS's
    guard_in_hex: float  #: the bonus for standing in a target, and not next to it
    enough_to_matter: float  #: factors; so that a rich post is made strong before a poor one gets anything
    least_stack: float  #: factors
    post_reach: float  #: the worth of a post for each of the enemy's points within a move of it
    least_post: float  #: points; a post that is worth no more gets no stack
    reserve_cover: float  #: points; the more, the less it matters how many targets a reserve can reach
    own_set_up: float  #: points by which another set-up must seem better than the usual one

    # Spending.
    frigate_share: float  #: of the EP for new ships
    kept_ep: float  #: for drones and field repair
    late_kept_ep: float
    field_repair_attack: float  #: the least attack factor that is worth a repair ship
    pdu_points: float  #: the least that a planet is worth if it is to get another PDU


def stored(name: str) -> dict[str, Any]:
    """What tuning has left in one of the bots' data files."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


CAPTAINS = Weights(**stored("captain"))
