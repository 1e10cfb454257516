"""Where the captain directs its damage."""

from fande.model.ruleset import Rules
from fande.model.stacks import distinct
from fande.model.units import Counter
from fande.rules import orders as o
from fande.rules.combat import damage, losses
from fande.rules.combat.battle import Combatant, Line
from fande.rules.combat.hits import Blow, blow, blows
from fande.tactics.weights import Weights

_KILL = 10


def price_of_scoring(rules: Rules, defending: Combatant) -> tuple[int, int]:
    """The defence factors of the hardest step towards scoring everything in a hex, and of all the steps."""
    combat = rules.figures.combat
    if defending.planet:
        pdus = sum("planetary" in base.traits for base in defending.bases)
        return combat.planet_defence, combat.planet_defence + combat.pdu_directed_defence * pdus
    base = defending.bases[0]
    return base.defence, base.defence + (0 if base.crippled else base.kind.crippled_defence)


def at_defences(rules: Rules, target: Line, dealt: int, mauler: int) -> o.Direct:
    """Direct as much as possible at a base, PDUs or planet, unless undirected damage would do as much."""
    kills = [blow(unit, o.Step.DESTROY_GROUP if unit.escorts else o.Step.DESTROY) for unit in target.units]
    everything = sum([effect.cost for effect in kills if effect])
    everything += losses.fighters_in(target) + (rules.figures.combat.planet_defence if target.planet else 0)
    if dealt + target.owed >= everything - 2:
        return damage.NOTHING
    defences = tuple([unit for unit in target.units if not unit.ships])
    bare = target._replace(units=defences, support=())
    ranked = [((_worth(order), -order.mauler), order) for order, _ in damage.targets(rules, bare, dealt, mauler)]
    worth, order = max(ranked, key=lambda item: item[0], default=((0, 0), damage.NOTHING))
    finishes = worth[0] >= _KILL
    return order if worth[0] and (finishes or defences != target.units) else damage.NOTHING


def _worth(order: o.Direct) -> int:
    step, unit = order.hits[0]
    if unit is None or "base" in unit.traits:
        return 5 if step is o.Step.CRIPPLE else _KILL
    return len(order.hits) if "planetary" in unit.traits else 0


def at_a_ship(rules: Rules, weights: Weights, target: Line, dealt: int, zeal: float, guarding: bool) -> o.Direct:
    """The ship that is most worth its price, if any is. `guarding` says that its maulers threaten a target."""
    best, most, available = damage.NOTHING, 0.0, damage.directable(target, dealt)
    for ship in distinct(target.units):
        for step, effect in blows(ship) if ship.ships else ():
            cost = damage.price(rules, effect.cost, damage.is_protected(target, ship))
            if cost <= available:
                harm = _harm(weights, ship, effect) + (weights.mauler_worth if guarding and ship.mauler else 0.0)
                if zeal * harm - weights.direct_worth * cost > most:
                    best, most = o.Direct(((step, ship),)), zeal * harm - weights.direct_worth * cost
    return best


def _harm(weights: Weights, ship: Counter, effect: Blow) -> float:
    left = (effect.left,) if effect.left else effect.loose
    harm = float(ship.attack - sum(each.attack for each in left))
    if sum(each.ships for each in left) < ship.ships:
        harm += weights.kill_worth * sum(struck.kind.attack for struck in effect.struck)
    return harm


def at_cripples(rules: Rules, weights: Weights, target: Line, dealt: int) -> o.Direct:
    """In a pursuit, destroy the best cripples that the damage can pay for."""
    left, hits = damage.directable(target, dealt), []
    for ship in target.units:
        if ship.crippled and not ship.escorts and ship is not target.formation:
            cost = damage.price(rules, ship.defence)
            if cost <= left and weights.kill_worth * ship.kind.attack >= weights.pursuit_worth * cost:
                hits.append((o.Step.DESTROY, ship))
                left -= cost
    return o.Direct(tuple(hits))
