"""What each loss costs the captain."""

from functools import lru_cache

from fande.model.units import Counter
from fande.rules.combat import proposals
from fande.rules.combat.hits import blow
from fande.rules.orders import AnyStep
from fande.tactics.weights import Weights


@lru_cache(maxsize=8)
def loss_cost(weights: Weights, last_turn: bool) -> proposals.LossCost:
    """Small ships go before big ones. In the last turn little is repaired, so only the 300 count matters."""
    quality = weights.late_loss_of_quality if last_turn else weights.loss_of_quality
    hull = weights.late_loss_of_hull if last_turn else weights.loss_of_hull

    def cost(unit: Counter | None, step: AnyStep) -> float:
        effect = blow(unit, step) if unit else None
        if unit is None or effect is None or "base" in unit.traits:
            return 10 * proposals.loss_cost(unit, step)
        if not unit.ships:
            return weights.loss_of_pdu * (1 if "planetary" in unit.traits else 3)
        struck, left = effect.struck[0], (effect.left,) if effect.left else effect.loose
        lost = unit.attack - sum(ship.attack for ship in left) + effect.homeless / 2
        lost += hull * struck.kind.attack if sum(ship.ships for ship in left) < unit.ships else 0.0
        special = weights.loss_of_special * (unit.mauler + unit.scout + bool(unit.pods))
        if unit.escorts:
            special += weights.loss_of_escort + (weights.loss_of_carrier if struck is unit else 0.0)
        elif unit.command > 8:
            special += weights.loss_of_flagship
        return lost * (1 + quality * struck.kind.attack) / (1 + 5 * quality) * 1.5 + special

    return cost
