"""The odds calculator. Its address holds the whole question, so that an answer can be bookmarked."""

from starlette.responses import Response

from fande.analysis.odds import POLICIES, Odds, Terms, battle_odds, read_matchup, read_policy
from fande.model.errors import Refused
from fande.model.sides import SIDES, Side
from fande.views import charts
from fande.views.odds import FIGURES
from fande.web.request import PageRequest, route

SECONDS = 1.0  #: a large battle takes fewer samples, not longer

EXAMPLES = {
    "A raid on a battle station": {"federation": "BATS, CA, DD, 2xFF", "klingon": "D7C, 2xD7, 2xD6, F5S"},
    "A planet and its guard": {
        "federation": "DN, 2xCVS, 4xCA, 4xNCL, 3xFF, SC",
        "klingon": "major planet, D7C, 3xD7, F5Q",
    },
    "Fleets in open space": {
        "federation": "DN, CC, 3xCA, 3xNCL, CVS, SC",
        "klingon": "C8, D7C, 3xD7, 3xD6, D6M, F5S",
        "attacker": "klingon",
    },
}


def calculator(request: PageRequest) -> Response:
    odds, error = None, ""
    try:
        odds = _asked(request) if any(side.key in request.fields for side in SIDES) else None
    except Refused as refusal:
        error = str(refusal)
    values = {"rules": request.folder.rules, "policies": POLICIES, "examples": EXAMPLES, "figures": FIGURES}
    losses = [(str(own.side), own.side, own.histogram) for own in odds.sides] if odds else []
    chart = losses and charts.histograms("Ships crippled or lost", losses, "battles")
    return request.page("odds.html", 400 if error else 200, odds=odds, losses_chart=chart, error=error, **values)


def _asked(request: PageRequest) -> Odds:
    rules, combat = request.folder.rules, request.folder.rules.figures.combat
    attacker = Side.named(request.text("attacker")) if request.text("attacker") else None
    matchup = read_matchup(rules, request.text("federation"), request.text("klingon"), attacker)
    one, other = (read_policy(rules, side, request.text(f"{side.key}-policy") or "captain") for side in SIDES)
    intensity = request.number("intensity", combat.lowest_intensity, combat.highest_intensity)
    return battle_odds(
        matchup, Terms((one, other), intensity, request.number("rounds", 1, combat.last_round)), seconds=SECONDS
    )


ROUTES = [route("/odds", calculator, guests=True)]
