"""One battle's odds, found by fighting it many times with the referee's own combat functions."""

from fande.analysis.odds.matchup import Matchup, matchup_at, read_matchup
from fande.analysis.odds.policies import CAPTAIN, POLICIES, Policy, load_policy, read_policy
from fande.analysis.odds.sampling import MOST_SAMPLES, SAMPLES, Odds, SideOdds, Terms, battle_odds
from fande.analysis.odds.statistics import Estimate

__all__ = [
    "CAPTAIN",
    "MOST_SAMPLES",
    "POLICIES",
    "SAMPLES",
    "Estimate",
    "Matchup",
    "Odds",
    "Policy",
    "SideOdds",
    "Terms",
    "battle_odds",
    "load_policy",
    "matchup_at",
    "read_matchup",
    "read_policy",
]
