from collections.abc import Sequence
from pathlib import Path

import click

from fande.analysis.threats import Threat, threats
from fande.cli import common
from fande.formats.positions import is_position
from fande.game.game import Game
from fande.model.errors import Refused
from fande.model.files import read_text, write_file
from fande.model.hexes import label
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.sides import SIDES, Side
from fande.orders_files.plan import find_plan, load_plan
from fande.players.lookup import following, maker
from fande.players.setting_up import set_up
from fande.records.record import Record, is_record, load_record
from fande.records.verification import verify
from fande.rules.setup import empty_table
from fande.views import drawing
from fande.views.drawing.geometry import whole_map
from fande.views.report import clock, origin, revisions
from fande.views.threats import HEAT_TITLE, threat_arrows, threat_heat, threat_json, threat_lines


@click.command("map")
@click.argument("files", nargs=-1, type=common.PLAYER, metavar="[FILE]...")
@click.option("--out", type=common.FILE, metavar="MAP.svg", help="Draw the map into this file.")
@click.option("--vs", type=common.PLAYER, metavar="P", help="The bot or orders file that sets up against one set-up.")
@click.option("--side", type=common.SIDE, help="Only this side's targets; also whose set-up it is, if it does not say.")
@click.option("--turn", type=click.IntRange(1), metavar="N", help="Show a saved game as this turn began.")
@click.option("--target", metavar="HEX", help="Only this target, with every way to it drawn and listed.")
@click.option("--detail", is_flag=True, help="List every stack that can attack, react or come as a reserve.")
@click.option("--whole", is_flag=True, help="Draw the whole map, not only where the action is.")
@common.force_option
@common.rules_option
@common.json_option
def command(
    files: tuple[str, ...],
    out: Path | None,
    vs: str | None,
    side: Side | None,
    turn: int | None,
    target: str | None,
    detail: bool,
    whole: bool,
    force: bool,
    rules: Rules,
    as_json: bool,
) -> None:
    """Draw the board, a set-up, a position or a saved game, and list the threats to each target.

    FILE is a game's record, a position, or an orders file for one side or for each. A side with no set-up is
    taken to attack from anywhere in its fleets' zones.

    \b
    Example:
      fande map klingon-hammer --vs captain --out hammer.svg
    """
    common.check_writable(out, force)
    if out and out.suffix.casefold() != ".svg":
        raise Refused(f"the map is drawn as SVG, which {out.name} would not open as", f"name it {out.stem}.svg")
    position, title, sides = _subject(rules, files, vs, side, turn)
    found = [threat for owner in (sides if side is None else [side]) for threat in threats(position, owner)]
    if target:
        found = [_only(found, position.rules.board.hex(target))]
    if out:
        write_file(out, _drawn(position, title, found if files or target else [], bool(target), whole or not files))
    if as_json:
        common.print_json({"title": title, "map": out and str(out), "targets": list(map(threat_json, found))})
    else:
        rows = threat_lines(found, detail or bool(target), common.terminal_width())
        table = list(rows) or ["No target can be attacked any more.", ""]
        common.print_lines([title, "", *table, f"The map is in {out}" if out else "Add --out MAP.svg to draw it."])


def _subject(
    rules: Rules, files: Sequence[str], vs: str | None, side: Side | None, turn: int | None
) -> tuple[Position, str, Sequence[Side]]:
    """The position that was asked for, its title, and the sides whose targets matter."""
    texts = {path: read_text(path) for path in map(find_plan, files) if path}
    games = [path for path, text in texts.items() if is_record(text) or is_position(text)]
    if games and (files[1:] or vs):
        raise click.UsageError("a saved game or a position is drawn by itself, with no other file and no --vs")
    if games and not is_record(texts[games[0]]):
        if turn:
            raise click.UsageError("--turn goes with a saved game")
        position = common.load_position(games[0], rules).position
        return position, f"{games[0].name}: {clock(position)}", SIDES
    if games:
        record = load_record(games[0])
        position = _in_game(record, games[0], turn, rules)
        return position, f"{games[0].name}: {clock(position)}{revisions(record)}{origin(record)}", SIDES
    if turn or (vs and len(files) != 1):
        raise click.UsageError("--turn goes with a saved game" if turn else "--vs goes with one set-up")
    if not files:
        return empty_table(rules), rules.name, SIDES
    plans = [load_plan(rules, name, None if files[1:] else side) for name in files]
    players = {plan.side: following(plan)(0) for plan in plans}
    if len(players) < len(plans):
        raise Refused("two of these set-ups are for the same side", "give one for each side at most")
    names = {plan.side: Path(plan.name).name for plan in plans}
    if vs:
        enemy = plans[0].side.enemy
        players[enemy], names[enemy] = maker(rules, vs, enemy)(0), Path(vs).name
    title = " against ".join(f"{side} set-up ({name})" for side, name in names.items())
    return set_up(rules, players), title, [plan.side for plan in plans]


def _in_game(record: Record, path: Path, turn: int | None, rules: Rules) -> Position:
    """A record is refereed again, because what it keeps of a position does not tell which ships are reserves."""
    began: dict[int, Position] = {}
    if rules.overrides and rules.overrides != record.header.house_rules:
        raise Refused(f"{path} keeps the rules that it was played under", "leave out --rules")

    def witness(game: Game, _: object) -> None:
        began.setdefault(game.position.turn, game.position)

    position = verify(record, witness).game.position
    began.setdefault(position.turn, position)
    if turn and turn not in began:
        raise Refused(f"{path} has no turn {turn}", f"it stands at {clock(position)}")
    return began[turn] if turn else position


def _only(found: Sequence[Threat], hex: int) -> Threat:
    for threat in found:
        if threat.hex == hex:
            return threat
    raise Refused(
        f"{label(hex)} is not a target", f"name one of {' '.join(label(t.hex) for t in found)}" if found else ""
    )


def _drawn(position: Position, title: str, found: Sequence[Threat], ways: bool, whole: bool) -> str:
    return drawing.draw(
        position,
        crop=whole_map(position.rules) if whole else None,
        arrows=threat_arrows(found[0]) if ways else (),
        heat=threat_heat(found),
        heat_title=HEAT_TITLE if found else "",
        title=title,
    )
