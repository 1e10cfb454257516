"""The odds calculator. Its address holds the whole question, so that an answer can be bookmarked."""

from starlette.responses import JSONResponse, Response

from fande.analysis.odds import (
    GOALS,
    POLICIES,
    SAMPLES,
    LeastForce,
    Odds,
    Terms,
    battle_odds,
    least_force,
    read_chance,
    read_matchup,
    read_policy,
)
from fande.analysis.odds.sampling import MOST_SAMPLES
from fande.model.errors import Refused
from fande.model.sides import SIDES, Side
from fande.views import charts
from fande.views import odds as views
from fande.web.request import PageRequest, route

SECONDS = 1.0  #: a large battle takes fewer samples, not longer
SEARCH_SECONDS = 4.0  #: for the least force

EXAMPLES = {
    "A raid on a battle station": {"federation": "BATS, CA, DD, 2xFF", "klingon": "D7C, 2xD7, 2xD6, F5S"},
    "A planet and its guard": {
        "federation": "DN, 2xCVS, 4xCA, 4xNCL, 3xFF, SC",
        "klingon": "major planet, D7C, 3xD7, F5Q",
    },
    "The least force for a battle station": {
        "federation": "BATS, CA, 2xFF",
        "klingon": "D7C, 3xD7, D6M, F5Q, 2xE4",
        "least": "on",
    },
    "Fleets in open space": {
        "federation": "DN, CC, 3xCA, 3xNCL, CVS, SC",
        "klingon": "C8, D7C, 3xD7, 3xD6, D6M, F5S",
        "attacker": "klingon",
    },
}


def calculator(request: PageRequest) -> Response:
    answer, error = None, ""
    try:
        answer = _asked(request) if any(side.key in request.fields for side in SIDES) else None
    except Refused as refusal:
        error = str(refusal)
    least, odds = (answer, answer.odds) if isinstance(answer, LeastForce) else (None, answer)
    if odds and request.text("json"):
        return JSONResponse(views.least_json(least) if least else views.odds_json(odds))
    losses = [(str(own.side), own.side, own.histogram) for own in odds.sides] if odds else []
    return request.page(
        "odds.html",
        400 if error else 200,
        odds=odds,
        least=least and list(views.least_summary(least)),
        conduct=odds and [views.conduct(side, odds.terms.policies[side]) for side in SIDES],
        losses_chart=losses and charts.histograms("Ships crippled or lost", losses, "battles"),
        error=error,
        rules=request.folder.rules,
        policies=POLICIES,
        goals=[("", "Automatic"), *((goal, goal.capitalize()) for goal in GOALS)],
        examples=EXAMPLES,
        figures=views.FIGURES,
        most_samples=MOST_SAMPLES,
    )


def _asked(request: PageRequest) -> Odds | LeastForce:
    rules, combat = request.folder.rules, request.folder.rules.figures.combat
    attacker = Side.named(request.text("attacker")) if request.text("attacker") else None
    matchup = read_matchup(rules, request.text("federation"), request.text("klingon"), attacker)
    one, other = (read_policy(rules, side, request.text(f"{side.key}-policy")) for side in SIDES)
    intensity = request.number("intensity", combat.lowest_intensity, combat.highest_intensity)
    terms = Terms((one, other), intensity, request.number("rounds", 1, combat.last_round))
    samples, seed = request.number("samples", 1, MOST_SAMPLES) or SAMPLES, request.number("seed", 0, 10**6) or 0
    if request.text("least"):
        chance = read_chance(request.text("chance") or "90")
        return least_force(matchup, terms, request.text("goal") or None, chance, samples, seed, SEARCH_SECONDS)
    return battle_odds(matchup, terms, samples, seed, SECONDS)


ROUTES = [route("/odds", calculator, guests=True)]
