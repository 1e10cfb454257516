"""Battle policies for the odds calculator: a few named ones, and any that standing orders describe."""

from typing import NamedTuple

from fande.model.errors import Malformed, Refused, nearest
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.tactics.policy import Tactics

#: Each named policy, as the standing orders by which it differs from the captain's tactics.
POLICIES = {
    "captain": "",
    "to the death": "never retreat",
    "all out": "never retreat, intensity {highest}, pursue",
    "cautious": "intensity {lowest}, retreat when crippled >= 3, let go",
}


class Policy(NamedTuple):
    name: str
    tactics: Tactics
    orders: tuple[str, ...] = ()  #: the standing orders in force; the captain decides whatever they leave open


CAPTAIN = Policy("captain", Tactics())


def read_policy(rules: Rules, side: Side, text: str) -> Policy:
    """Read a policy's name, or some standing orders. This opens no file, so it may be given text from a request."""
    name = policy_name(text)
    if name in ("", CAPTAIN.name):
        return CAPTAIN
    # Imported here so that the default policy does not wait for the orders language.
    from fande.standing_orders.choices import OrderedTactics
    from fande.standing_orders.clauses import OutsideBattle
    from fande.standing_orders.reading import is_standing, read_clauses

    if name in POLICIES:
        combat = rules.figures.combat
        text = POLICIES[name].format(highest=combat.highest_intensity, lowest=combat.lowest_intensity)
    elif not is_standing(text.strip()):
        fix = f"name one of {', '.join(POLICIES)}, or write standing orders such as 'retreat when crippled >= 4'"
        raise Malformed(f"{text.strip()[:60]!r} is not a battle policy", nearest(name, POLICIES) or fix)
    try:
        clauses = read_clauses(rules, side, "; ".join(filter(str.strip, text.splitlines())))
    except Refused as error:
        raise Malformed(f"the {side} policy: {error}") from None
    for clause in clauses:
        if isinstance(clause.action, OutsideBattle):
            reason = f"the {side} policy: '{clause.text}' has no part in a battle that is already joined"
            raise Malformed(reason, "list only the ships that stay and fight")
    orders = tuple(clause.text for clause in clauses)
    return Policy(name if name in POLICIES else "standing orders", OrderedTactics(clauses), orders)


def policy_name(text: str) -> str:
    """Some text as `POLICIES` would spell it."""
    return " ".join(text.casefold().replace("-", " ").replace("_", " ").split())
