"""The turn report, written as players write theirs. It reads only a record's events."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import define, field

from fande.analysis.luck import luck
from fande.game import events as e
from fande.game import revision
from fande.model.hexes import label
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.model.sides import SIDES, Side
from fande.model.words import plural
from fande.records.record import DICE, Record, events_in

BRIEF, ORDERS, ROUNDS = range(3)  #: how much to tell: battles; every order too; every round's arithmetic too


def heading(record: Record) -> str:
    header = record.header
    players = " against ".join(
        f"{side}{f' ({header.players[side]})' if header.players[side] else ''}" for side in SIDES
    )
    dice = f"seed {header.seed}" if header.dice == "seeded" else f"dice {DICE[header.dice]}"
    rules = f"{', with house rules' if header.house_rules else ''}{revisions(record)}"
    return f"{header.game or record.rules.name}: {players}, {dice}{rules}{origin(record)}"


def origin(record: Record) -> str:
    """The end of a title, for a game that began from a position."""
    start = record.start
    return f", from a position at {clock(start.position)}" if start else ""


def revisions(record: Record) -> str:
    """The end of a title, for a game that was not played wholly under the present rules."""
    numbers = record.revisions
    return (
        "" if numbers == [revision.PRESENT] else f", under revision {' and then '.join(map(str, numbers))} of the rules"
    )


def report_lines(record: Record, detail: int = ORDERS) -> Iterator[str]:
    yield heading(record)
    yield from narrate(record.rules, events_in(record.steps), detail)
    yield from note_lines(record)


def note_lines(record: Record) -> Iterator[str]:
    notes = [f"  {step.side}: {step.note}" for step in record.steps if step.note and step.side is not None]
    if notes:
        yield from ("", "Notes", *notes)


def luck_lines(record: Record) -> Iterator[str]:
    events = events_in(record.steps)
    for side in SIDES:
        if (dice := luck(events, side)).faces:
            yield (
                f"{side} luck: {dice.surplus:+.0f} damage ({dice.dealt} dealt, {dice.expected:.0f} on average); "
                f"{len(dice.faces)} dice, mean {dice.mean:.2f}"
            )


def clock(position: Position) -> str:
    """Where in the game a position is."""
    if position.phase == "over":
        return "the end of the game"
    if not position.turn:
        return f"the {position.mover} set-up" if position.phase == "setup" else "the opening roll"
    return f"turn {position.turn}, {position.mover} {position.phase}"


def narrate(rules: Rules, events: Iterable[e.Event], detail: int = ORDERS) -> Iterator[str]:
    """Lines for any run of events."""
    return Narrator(rules, detail).tell(events)


@define
class Narrator:
    """Tells a game piece by piece, remembering whose turn it is and which battle is being fought."""

    rules: Rules
    detail: int = ORDERS
    mover: Side | None = None
    battle: e.BattleBegan | None = None
    _aftermath: list[str] = field(factory=list)

    def tell(self, events: Iterable[e.Event]) -> Iterator[str]:
        for event in events:
            yield from self._lines(event)

    def _lines(self, event: e.Event) -> Iterator[str]:
        match event:
            case e.Opened():
                yield from ("", f"Set-up: {event.side} first")
            case e.TurnBegan():
                self.mover, season = event.side, "".join(self.rules.turns[event.turn - 1 : event.turn])
                yield from ("", f"Turn {event.turn} ({season}), {event.side}: {event.balance} EP")
            case e.BattleBegan():
                self.battle, self._aftermath = event, []
                if self.detail >= ROUNDS:
                    yield f"  {describe(event)}"
            case e.BattleEnded():
                yield f"  {battle_line(event, self.battle.side if self.battle else SIDES[0], self._aftermath)}"
                self.battle = None
            case e.Failed() | e.Revised():
                yield f"  {describe(event)}"
            case e.Prevented() if self.battle is None:
                if self.detail >= ORDERS or event.what != "reaction":
                    yield f"  {describe(event)}"
            case e.Devastated() if self.battle is None:
                yield f"  {label(event.hex)}: planet devastated, unopposed"
            case e.Ordered() | e.Arrived() | e.Pinned():
                if self.detail >= ORDERS:
                    yield f"  {f'{event.side}: ' if event.side is not self.mover else ''}{describe(event)}"
            case _:
                if isinstance(event, e.Devastated | e.FellBack | e.Blocked | e.Prevented):
                    self._aftermath.append(_in_brief(event))
                if self.detail >= ROUNDS and (text := describe(event)):
                    indent = "    " if isinstance(event, e.RoundBegan) or not self.battle else "      "
                    yield from (indent + line for line in text.split("\n"))


def battle_line(end: e.BattleEnded, attacker: Side, aftermath: Iterable[str] = ()) -> str:
    """`2008: Klingon: crip D7, 2xD5; dest F5 | Federation: dest BATS`, and how it ended."""

    def losses(side: Side) -> str:
        parts = {"crip": end.crippled[side], "dest": end.destroyed[side]}
        return f"{side}: {'; '.join(f'{word} {ships}' for word, ships in parts.items() if ships) or 'no losses'}"

    story = [
        plural(end.rounds, "round") if end.rounds else "no combat",
        *dict.fromkeys(aftermath),
    ]
    return f"{label(end.hex)}: {losses(attacker)} | {losses(attacker.enemy)}  [{'; '.join(story)}]"


def _in_brief(event: e.Devastated | e.FellBack | e.Blocked | e.Prevented) -> str:
    if isinstance(event, e.Devastated):
        return "planet devastated"
    if isinstance(event, e.Blocked):
        return f"{event.side} fighting retreat"
    if isinstance(event, e.Prevented):
        return f"{event.side} {event.what} prevented: {event.cause}"
    where = "home" if event.to is None else f"to {label(event.to)}"
    return f"{event.side} {'withdraws' if event.withdrawal else 'retreats'} {where}"


def picked(round: e.RoundBegan) -> str:
    """A round's intensity before the die, the Federation's pick first."""
    return _by_side(round.picks) if round.kind == "fighting retreat" else " + ".join(map(str, round.picks))


def varied(round: e.RoundBegan) -> str:
    """A round's intensity after the die. In a fighting retreat each side has its own."""
    shift = round.intensity - sum(round.picks)
    return (
        _by_side([pick + shift for pick in round.picks]) if round.kind == "fighting retreat" else str(round.intensity)
    )


def _by_side(figures: Sequence[int]) -> str:
    return " against ".join(f"{side} {figures[side]}" for side in SIDES)


def describe(event: e.Event) -> str:
    """One event in words, or nothing for those that only mark time."""
    match event:
        case e.Ordered():
            return event.order + (f"  ({event.cost} EP, leaving {event.balance})" if event.cost else "")
        case e.Revised():
            again = f"; the battle goes back {plural(event.set_aside, 'step')}, and any die in them is rolled anew"
            return f"Revision {event.revision} of the rules applies from here{again if event.set_aside else ''}"
        case e.Arrived():
            return f"new in {label(event.hex)}: {event.units}"
        case e.Pinned():
            return f"pinned in {label(event.hex)}: {event.ships}"
        case e.Failed():
            return f"{event.side} order FAILED: {event.order} -- {event.reason}"
        case e.Prevented():
            return f"{event.side} {event.what} prevented in {label(event.hex)}: {event.ships} -- {event.cause}"
        case e.Blocked():
            return f"{event.side} has retreated into this hex, and must make a fighting retreat"
        case e.Regrouped():
            return f"{event.side}: {event.order}"
        case e.BattleBegan():
            side = event.side
            return f"Battle in {label(event.hex)}: {side} {event.units[side]} attacks {event.units[side.enemy]}"
        case e.Declined():
            return f"{event.side} declines the approach"
        case e.FellBack():
            return f"{_in_brief(event)}: {event.ships}"
        case e.RoundBegan():
            return "\n".join(
                [
                    f"Round {event.number}{f', {event.kind}' if event.kind != 'battle' else ''}: intensity "
                    f"{picked(event)}, die {event.die} gives {event.intensity - sum(event.picks):+}, "
                    f"so {varied(event)}",
                    *(f"  {side} force: {event.forces[side]}" for side in SIDES),
                ]
            )
        case e.Fired():
            die = f"{event.die}{f' {event.shift:+} for the scout' if event.shift else ''}"
            carried = f", {event.carried:+} carried over" if event.carried else ""
            return f"{event.side} rolls {die}: {event.percent}% of {event.attack} = {event.damage}{carried}"
        case e.Directed():
            return f"{event.side}: {event.order}, for {event.cost}"
        case e.Lost():
            return f"{event.side} takes {event.owed}: {event.order}{f' ({event.left:+} carried)' if event.left else ''}"
        case e.Shocked():
            return f"{event.side} mauler rolls {event.die}: {'crippled by shock' if event.crippled else 'no shock'}"
        case e.Pursued():
            outcome = "caught" if event.caught else "escaped"
            return f"{event.side} pursues with {event.ships}, rolls {event.die}: {outcome}"
        case e.Devastated():
            return f"the planet in {label(event.hex)} is devastated"
    return ""
