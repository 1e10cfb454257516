"""A battle's odds and the least force for it, as text and as JSON."""

from collections.abc import Iterator, Sequence
from math import ceil, floor
from typing import Any

from fande.analysis.odds import Estimate, LeastForce, Matchup, Odds, Policy, SideOdds
from fande.model.shiplists import write_ships
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, combat_factors_of, factors_of, ships_in
from fande.model.words import plural, sentence, whole_percent

#: Each of a side's figures, under its name in `SideOdds` and in JSON.
FIGURES = {
    "first_round_damage": "First-round damage dealt",
    "crippled": "Ships crippled",
    "destroyed": "Ships destroyed",
    "repair_bill": "Repair bill, EP",
    "factors_lost": "Attack factors lost",
    "count_cost": "Cost in the 300 count",
}
MOST_BARS = 8
_LABEL, _COLUMN, _BAR = 26, 17, 9
WIDTH = _LABEL + 2 * _COLUMN


def odds_json(odds: Odds) -> dict[str, Any]:
    matchup, target = odds.matchup, odds.target
    overall = {name: getattr(odds, name) for name in ("attacker_holds", "undecided", "rounds", "points")}
    return {
        "samples": odds.samples,
        "seconds": round(odds.seconds, 3),
        "seed": odds.seed,
        "attacker": matchup.attacker.key,
        "intensity": odds.terms.intensity,
        "most_rounds": odds.terms.rounds,
        **_estimates(overall),
        "target": _estimates({name.replace(" ", "_"): estimate for name, estimate in target.items()}),
        "rounds_histogram": _shares(odds.rounds_histogram),
        **{side.key: _side_json(odds, side) for side in SIDES},
    }


def _side_json(odds: Odds, side: Side) -> dict[str, Any]:
    own, policy = odds.sides[side], odds.terms.policies[side]
    return {
        "force": odds.matchup.written(side),
        "policy": {"name": policy.name, "orders": list(policy.orders)},
        **_estimates({name: getattr(own, name) for name in ("holds", "retreats", *FIGURES)}),
        "count_before": own.count_before,
        "by_class": {
            name: {"crippled": round(crippled, 6), "destroyed": round(destroyed, 6)}
            for name, (crippled, destroyed) in own.by_class.items()
        },
        "histogram": _shares(own.histogram),
    }


def _estimates(estimates: dict[str, Estimate]) -> dict[str, Any]:
    """Plain numbers, with their intervals beside them under the same names."""
    intervals = {name: [round(low, 6), round(high, 6)] for name, (_, low, high) in estimates.items()}
    return {name: round(estimate.mean, 6) for name, estimate in estimates.items()} | {"ci95": intervals}


def _shares(histogram: dict[int, int]) -> dict[str, float]:
    samples = sum(histogram.values())
    return {str(value): round(times / samples, 6) for value, times in histogram.items()}


def least_json(least: LeastForce) -> dict[str, Any]:
    """The odds of the force found, or of the whole pool if none was, with the search under `least`."""
    ships = least.ships
    found = {
        "pool": least.pool.written(least.pool.attacker),
        "goal": least.goal,
        "wanted": least.wanted,
        "force": ships and write_ships(ships),
        "ships": ships and ships_in(ships),
        "factors": ships and factors_of(ships),
        **_estimates({"chance": least.chance}),
        "trials": least.trials,
        "complete": least.complete,
    }
    return odds_json(least.odds) | {"seconds": round(least.seconds, 3), "least": found}


def odds_lines(odds: Odds, narrow: bool = False) -> Iterator[str]:
    """The sides stand in two columns, `WIDTH` in all, or if `narrow` one under the other."""
    matchup = odds.matchup
    sides = [odds.sides[side] for side in (matchup.attacker, matchup.defender)]
    for own in sides:
        yield from _force(matchup, own.side, odds.terms.policies[own.side])
    yield ""
    yield from _outcome(odds, sides, narrow)
    yield ""
    for columns in [sides[:1], sides[1:]] if narrow else [sides]:
        yield from (*_costs(columns), "", *_histogram("Ships crippled or lost", columns), "")
    yield f"{plural(odds.samples, 'battle')}, seed {odds.seed}{_terms(odds)}. Intervals are 95%."


def least_lines(least: LeastForce, narrow: bool = False) -> Iterator[str]:
    pool = least.pool.battle.sides[least.pool.attacker].ships
    job = f"{least.goal} {least.wanted * 100:g}% of the time"
    yield f"Out of {write_ships(pool)},"
    if least.ships is None:
        yield f"no force {'' if least.complete else 'was found that '}{job}."
        yield f"All of them together do so in {_chance(least.chance).strip()}."
    else:
        yield f"the least force {'found ' if not least.complete else ''}that {job} is"
        yield f"  {write_ships(least.ships)}  ({_size(least.ships, factors_of(least.ships))})"
        yield f"It does so in {_chance(least.chance).strip()}."
    every = "every lesser one among them" if least.complete else "out of too many to try them all"
    yield f"{plural(least.trials, 'force')} tried, {every}."
    yield ""
    yield from odds_lines(least.odds, narrow)


def _force(matchup: Matchup, side: Side, policy: Policy) -> Iterator[str]:
    own = matchup.battle.sides[side]
    size = _size(own.ships, combat_factors_of(own.ships + own.bases) + own.visitors)
    yield f"{side} {'attacks' if side is matchup.attacker else 'defends'} with {size}"
    yield f"  {matchup.written(side)}"
    yield f"  Policy: {policy.name}" + (f" ({'; '.join(policy.orders)})" if policy.orders else "")


def _size(ships: Stack, factors: int) -> str:
    return (f"{plural(ships_in(ships), 'ship')}, " if ships else "") + plural(factors, "factor")


def _outcome(odds: Odds, sides: Sequence[SideOdds], narrow: bool) -> Iterator[str]:
    chances = {f"{own.side} holds the hex": own.holds for own in sides}
    if odds.undecided.mean:
        chances["Neither holds it"] = odds.undecided
    for label, estimate in (chances | odds.target).items():
        yield _row(sentence(label), [_brief(estimate) if narrow else _chance(estimate)])
    if odds.target:
        yield _row(f"{odds.matchup.attacker} scores", [_mean(odds.points)])
    fought = list(odds.rounds_histogram)
    yield _row(
        "Rounds",
        [_mean(odds.rounds) + (f"  (from {fought[0]} to {fought[-1]})" if len(fought) > 1 and not narrow else "")],
    )


def _costs(sides: Sequence[SideOdds]) -> Iterator[str]:
    yield _row("", [str(own.side) for own in sides])
    yield _row("Retreats", [_brief(own.retreats) for own in sides])
    yield from (_row(label, [_mean(getattr(own, name)) for own in sides]) for name, label in FIGURES.items())
    yield _row("  from a count of", [f"{own.count_before:>3}" for own in sides])


def _terms(odds: Odds) -> str:
    intensity, rounds = odds.terms.intensity, odds.terms.rounds
    picks = "" if intensity is None else f", both sides picking intensity {intensity}"
    return picks + ("" if rounds is None else f", stopped after {plural(rounds, 'round')}")


def _histogram(title: str, sides: Sequence[SideOdds]) -> Iterator[str]:
    histograms = [own.histogram for own in sides]
    values = [value for histogram in histograms for value in histogram]
    width = (max(values) - min(values)) // MOST_BARS + 1
    bins = [range(low, min(low + width, max(values) + 1)) for low in range(min(values), max(values) + 1, width)]
    rows = [[sum(h.get(value, 0) for value in each) / sum(h.values()) for h in histograms] for each in bins]
    tallest = max(map(max, rows))
    yield _row(title, [str(own.side) for own in sides])
    for each, shares in zip(bins, rows, strict=True):
        label = f"  {each[0]}" + (f" to {each[-1]}" if len(each) > 1 else "")
        yield _row(label, [_bar(share, tallest) for share in shares])


def _bar(share: float, tallest: float) -> str:
    return f"{whole_percent(share):>4} {'#' * round(_BAR * share / tallest)}" if share else ""


def _row(label: str, cells: Sequence[str]) -> str:
    return (f"{label:<{_LABEL}}" + "".join(f"{cell:<{_COLUMN}}" for cell in cells)).rstrip()


def _percent(share: float) -> str:
    """Write a chance. Something that both happened and did not is never shown as 0% or 100%."""
    return "<0.1%".rjust(6) if 0 < share < 0.0005 else ">99.9%" if 0.9995 <= share < 1 else f"{share:>6.1%}"


def _chance(estimate: Estimate) -> str:
    """An interval is rounded outwards, so that it never looks surer than it is."""
    return f"{_percent(estimate.mean)}  ({floor(estimate.low * 1000) / 10} to {ceil(estimate.high * 1000) / 10})"


def _brief(chance: Estimate) -> str:
    return _percent(chance.mean) + _reach(chance, 100, 1)


def _mean(estimate: Estimate) -> str:
    return f"{estimate.mean:>6.2f}{_reach(estimate, 1, 2)}"


def _reach(estimate: Estimate, scale: int, places: int) -> str:
    mean, low, high = estimate
    steps = ceil(round(scale * max(high - mean, mean - low) * 10**places, 3))
    return f" ±{steps / 10**places:.{places}f}" if steps else ""
