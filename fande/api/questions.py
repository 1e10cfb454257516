"""The map, what a fleet counts, and how a battle would go."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fande.analysis import odds as calculator
from fande.analysis.odds import SAMPLES, LeastForce, Matchup, Odds, Policy, Terms
from fande.api.games import as_side
from fande.game import battles, encounters, retreats, rounds
from fande.game.decision import Decision
from fande.model.errors import Refused
from fande.model.ruleset import Rules, load_rules
from fande.model.shiplists import read_ships
from fande.model.sides import FEDERATION, KLINGON, Side
from fande.model.units import Counter
from fande.rules import victory
from fande.tactics.policy import Tactics

if TYPE_CHECKING:
    import networkx as nx

#: A policy's name, standing orders, an orders file, or tactics of your own.
Way = str | Tactics | type[Tactics]
#: One way of fighting for both sides, or the Federation's and then the Klingons'.
Ways = Way | tuple[Way, Way]


def score_fleet(side: Side | str, ships: str | Iterable[Counter], *, rules: Rules | None = None) -> victory.Tally:
    """Work out a fleet's 300 count. Raises `Malformed` or `Ambiguous` for a list that cannot be read.

    >>> tally = fande.score_fleet("klingon", "C8, 3xD7")
    >>> tally.combat_factors, tally.penalty
    (36, 264)
    """
    rules = rules or load_rules()
    fleet = read_ships(rules.rosters[as_side(side)], ships) if isinstance(ships, str) else ships
    return victory.tally(rules, (), [unit for unit in fleet if unit.ships])


def map_graph(rules: Rules | None = None) -> nx.Graph[int]:
    """The map as a networkx graph, with a node for each hex and an edge between each two that touch.

    A node's `owner` is a `Side`, or None in the Neutral Zone. Its `province` is that province's hexes, and its
    `feature` is what is printed there. The graph is shared and cannot be changed, so copy it first to do that.

    >>> graph = fande.map_graph()
    >>> graph.nodes[2010]["feature"], sorted(graph[2010])
    ('BATS', [1910, 1911, 2009, 2011, 2110, 2111])
    """
    return (rules or load_rules()).board.graph


def odds(
    federation: str,
    klingon: str,
    attacker: Side | str | None = None,
    *,
    policy: Ways = "captain",
    intensity: int | None = None,
    rounds: int | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    rules: Rules | None = None,
) -> Odds:
    """Work out the odds of a battle between two lists, as `fande odds` does. Raises `Refused` for one that cannot be.

    >>> fande.odds("FF", "C8, 6xD7", "klingon", samples=100).attacker_holds.mean
    1.0
    """
    matchup = _matchup(rules, federation, klingon, attacker)
    return calculator.battle_odds(matchup, Terms(_policies(matchup, policy), intensity, rounds), samples, seed)


def least_force(
    federation: str,
    klingon: str,
    attacker: Side | str | None = None,
    *,
    goal: str | None = None,
    chance: float = 0.9,
    policy: Ways = "captain",
    intensity: int | None = None,
    rounds: int | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    rules: Rules | None = None,
) -> LeastForce:
    """Find the least of the attacker's ships that reach a goal ("kill", "cripple" or "hold") with a given chance.

    >>> least = fande.least_force("minor planet", "6xD7", chance=0.9, samples=200)
    >>> least.chance.mean >= 0.9 and len(least.ships) <= 6
    True
    """
    pool = _matchup(rules, federation, klingon, attacker)
    return calculator.least_force(pool, Terms(_policies(pool, policy), intensity, rounds), goal, chance, samples, seed)


def odds_of(decision: Decision, *, policy: Ways = "captain", samples: int = 200, seed: int = 0) -> Odds:
    """Work out the odds of the battle that a decision is about. Raises `Refused` if it is about none.

    >>> game = fande.new_game(seed=1)
    >>> _ = game.play(until=lambda decision: decision.name == "force")
    >>> 0 <= fande.odds_of(game.decision()).attacker_holds.mean <= 1
    True
    """
    if isinstance(decision, encounters.Withdrawal | encounters.Opposition):
        matchup = calculator.matchup_at(decision.position, decision.hex)
    elif isinstance(decision, battles.FlagshipChoice | battles.ApproachChoice | retreats.RetreatChoice):
        matchup = calculator.matchup_at(decision.position, decision.hex, decision.battle)
    elif isinstance(decision, rounds.ForceChoice | rounds.InRound) and decision.round.pursued is None:
        matchup = calculator.matchup_at(decision.position, decision.round.hex, decision.round.battle)
    else:
        raise Refused(f"this {decision.name.replace('_', ' ')} decision is not about a battle that is still open")
    return calculator.battle_odds(matchup, Terms(_policies(matchup, policy)), samples, seed)


def _matchup(rules: Rules | None, federation: str, klingon: str, attacker: Side | str | None) -> Matchup:
    side = None if attacker is None else as_side(attacker)
    return calculator.read_matchup(rules or load_rules(), federation, klingon, side)


def _policies(matchup: Matchup, ways: Ways) -> tuple[Policy, Policy]:
    federation, klingon = ways if isinstance(ways, tuple | list) else (ways, ways)
    return _policy(matchup.rules, FEDERATION, federation), _policy(matchup.rules, KLINGON, klingon)


def _policy(rules: Rules, side: Side, way: Way) -> Policy:
    if isinstance(way, str):
        return calculator.load_policy(rules, side, way)
    tactics = way() if isinstance(way, type) else way
    return Policy(type(tactics).__name__, tactics)
