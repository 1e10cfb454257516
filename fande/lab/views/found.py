"""What a search found: the orders file, and the report of it."""

import textwrap

from fande.lab.optimize import Found
from fande.lab.views.figures import form_json, points, stopped_early
from fande.lab.views.study import caveat, describe_conditions, difference_json, summary_rows
from fande.model.hexes import Hex, distance, label
from fande.model.stacks import factors_of, ships_in
from fande.model.words import plural, printable
from fande.rules import orders as o
from fande.rules import victory
from fande.rules.movement import reserves
from fande.rules.setup import empty_table
from fande.views.tables import table


def orders_file(found: Found) -> str:
    """The set-up, headed by how it was found and what it showed."""
    conditions = found.conditions
    story = [f"A {conditions.side} set-up found by 'fande optimize'.", _searched(found), _confirmed(found)]
    story += ["House rules were in force."] if conditions.rules.overrides else []
    lines = [*_comment(" ".join(story)), "#", *_comment(caveat(conditions)), ""]
    lines += [f"side: {conditions.side}", f"default: {found.bot}    # plays the turns; add your own orders below", ""]
    lines.append("setup")
    places = [order for order in found.best.orders if isinstance(order, o.Place)]
    for hex in sorted({order.hex for order in places}):
        here = [order for order in places if order.hex == hex]
        lines += [*_comment(_about_stack(found, hex, here), "  "), *(f"  {order}" for order in here), ""]
    for order in found.best.orders:
        if isinstance(order, o.Reserve):
            lines += [*_comment(_about_reserve(found, order.hex), "  "), f"  {order}"]
    return "\n".join(lines).rstrip() + "\n"


def found_lines(found: Found, file: str, width: int = 100) -> list[str]:
    return [
        _searched(found),
        *stopped_early(found.stopped),
        "",
        *(f"  {order}" for order in found.best.orders),
        "",
        *([*table(summary_rows(found.confirmation), width), ""] if found.gain else []),
        _confirmed(found),
        caveat(found.conditions),
        f"It all took {found.seconds:.0f} s. The orders are in {file}.",
    ]


def found_json(found: Found, file: str) -> dict[str, object]:
    conditions, (best, own) = found.conditions, found.confirmation.trials
    confirmation = found.gain and {
        "games": found.confirmation.games,
        "found": form_json(best.form),
        "own": form_json(own.form),
        "gain": difference_json(found.gain) | {"file": file},
    }
    return {
        "file": file,
        "side": conditions.side.key,
        "player": found.bot,
        "opponents": [opponent.name for opponent in conditions.opponents],
        "seed": conditions.seed,
        "seconds": round(found.seconds, 3),
        "stopped": found.stopped or None,
        "setups_tried": found.tried,
        "games": found.games,
        "setup": list(map(str, found.best.orders)),
        "confirmation": confirmation,
        "caveat": caveat(conditions),
    }


def _searched(found: Found) -> str:
    tried = f"{plural(found.tried, 'set-up')} in {plural(found.games, 'game')}"
    return f"The search tried {tried} {describe_conditions(found.conditions)}, with seed {found.conditions.seed}."


def _confirmed(found: Found) -> str:
    gain = found.gain
    if gain is None:
        return "It was stopped before the best so far could be confirmed on fresh dice, so that may only be lucky."
    games = f"On fresh dice, over {plural(found.confirmation.games, 'game')} each with {found.bot} playing the turns,"
    more = gain.gap.mean >= 0
    size = f"{points(gain.gap if more else gain.gap.negated())} tournament points a game {'more' if more else 'less'}"
    judgement = "the difference is real" if gain.real else "that could be luck"
    advice = "" if more and gain.real else " A longer search may do better."
    return f"{games} its best scored {size} than {found.bot}'s own set-up: {judgement}.{advice}"


def _about_stack(found: Found, hex: Hex, here: list[o.Place]) -> str:
    rules, side = found.conditions.rules, found.conditions.side
    ships = [ship for order in here for ship in order.ships or () if ship.ships]
    if not ships:
        return f"{label(hex)}: no ships."
    position = empty_table(rules)
    own = [label(target.hex) for target in victory.targets(position, side) if distance(hex, target.hex) <= 1]
    enemy = [
        t.points for t in victory.targets(position, side.enemy) if distance(hex, t.hex) <= rules.figures.movement.speed
    ]
    about = f"{label(hex)}: {plural(ships_in(ships), 'ship')}, {factors_of(ships)} factors."
    about += f" On or next to our {', '.join(own)}." if own else ""
    return about + (f" Enemy targets within one move: {len(enemy)}, worth {sum(enemy)} points." if enemy else "")


def _about_reserve(found: Found, hex: Hex) -> str:
    rules, side = found.conditions.rules, found.conditions.side
    position = empty_table(rules)
    reach, own = reserves.in_range(position, side, hex) | rules.board.bit[hex], victory.targets(position, side)
    covered = sum(bool(rules.board.bit[target.hex] & reach) for target in own)
    return f"This reserve is in range of {covered} of our {len(own)} targets."


def _comment(words: str, indent: str = "") -> list[str]:
    """Line breaks in a name become spaces, so nothing can leave the comment."""
    return [f"{indent}# {line}" for line in textwrap.wrap(printable(words), 110, break_on_hyphens=False)]
