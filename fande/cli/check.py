from collections.abc import Iterator
from pathlib import Path

import click
from attrs import asdict, evolve

from fande.analysis.threats import threats
from fande.cli import common
from fande.formats.faults import Fault
from fande.game.dice import asked_dice
from fande.game.phase import Phase
from fande.model.ruleset import Rules
from fande.model.sides import Side
from fande.orders_files.checking import check
from fande.orders_files.plan import load_plan
from fande.players.setting_up import set_up_plan
from fande.records.record import load_record
from fande.records.verification import replay
from fande.views.threats import threat_json, threat_lines


@click.command("check")
@click.argument("orders", type=common.PLAYER)
@click.option("--game", type=common.FILE, help="Check the orders still to come against this saved game.")
@common.from_option
@click.option("--side", type=common.SIDE, help="Whose orders they are, if the file does not say.")
@common.rules_option
@common.json_option
def command(
    orders: str, game: Path | None, origin: Path | None, side: Side | None, rules: Rules, as_json: bool
) -> None:
    """List every fault in an orders file at once. Nothing is rolled.

    An order that only depends on how the game goes is no fault, but you are told if your own orders
    do not put its ships in place. For a sound set-up it also shows the threats to each target.

    \b
    Example:
      fande check my-plan.txt
    """
    if game and origin:
        raise click.UsageError("give --game or --from, not both")
    start, _ = common.beginning(origin, rules)
    played = start.game(asked_dice) if start else replay(load_record(game)).game if game else None
    position = played.position if played else None
    common.check_same_rules(played.rules if played else rules, rules)
    plan = load_plan(position.rules if position else rules, orders, side)
    fresh = played is None or any(
        isinstance(d, Phase) and d.side is plan.side and not d.answered for d in played.pending
    )
    faults, doubts = check(plan, position, midway=not fresh)
    faults, doubts = ([evolve(f, text=plan.lines.get(f.line, f.text)) for f in some] for some in (faults, doubts))
    sets_up = any(not written.turn for written in plan.written)
    danger = threats(position or set_up_plan(plan), plan.side) if not faults and (sets_up or position) else []
    if as_json:
        found = {"faults": list(map(asdict, faults)), "doubts": list(map(asdict, doubts))}
        common.print_json(
            {"file": orders, "side": plan.side.key, "ok": not faults, **found, "threats": [*map(threat_json, danger)]}
        )
    else:
        count = f"{len(faults) or 'no'} fault{'' if len(faults) == 1 else 's'}"
        read = f"{len(plan.written)} orders and {len(plan.standing)} standing orders read"
        lines = [*threat_lines(danger, width=common.terminal_width()), ""] if danger else []
        lines += [*_shown(orders, faults, ""), *_shown(orders, doubts, "may fail: ")]
        common.print_lines([*lines, f"{orders}: {count} ({plan.side}; {read})"])
    if faults:
        raise SystemExit(1)


def _shown(file: str, faults: list[Fault], prefix: str) -> Iterator[str]:
    for fault in faults:
        where = f"{file}, line {fault.line}" if fault.line else file
        yield f"{where}: {prefix}{fault.cause}"
        if fault.text:
            yield f"    {fault.text[:200]}"
        if fault.fix and not prefix:
            yield f"    fix: {fault.fix}"
