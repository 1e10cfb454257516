"""One battle's odds, found by fighting it many times with the referee's own combat functions."""

from fande.analysis.odds.least import GOALS, LeastForce, least_force
from fande.analysis.odds.matchup import Matchup, matchup_at, read_matchup
from fande.analysis.odds.policies import load_policy
from fande.analysis.odds.sampling import SAMPLES, Odds, Terms, battle_odds
from fande.analysis.odds.side_losses import SideOdds
from fande.analysis.statistics import Estimate
from fande.standing_orders.policies import CAPTAIN, POLICIES, Policy, read_policy

__all__ = [
    "CAPTAIN",
    "GOALS",
    "POLICIES",
    "SAMPLES",
    "Estimate",
    "LeastForce",
    "Matchup",
    "Odds",
    "Policy",
    "SideOdds",
    "Terms",
    "battle_odds",
    "least_force",
    "load_policy",
    "matchup_at",
    "read_matchup",
    "read_policy",
]
