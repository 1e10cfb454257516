"""What a player is told after a call: what happened, and who has to do what next."""

from collections.abc import Iterator

from fande.game import events as e
from fande.mail.call import MailCall
from fande.mail.envelope import installed_version
from fande.mail.judging import fingerprint, owed
from fande.mail.protocol import Protocol
from fande.records.record import events_in
from fande.views import report
from fande.views.score import result_lines

MOST_OPTIONS = 12
_DONE = {
    "revise": "brought the game under the present rules",
    "join": "taken your seat",
    "seal": "sealed your envelope",
    "reply": "sent your envelope",
    "reveal": "opened your envelope",
    "first": "said who goes first",
    "side": "picked your side",
    "setup": "set up",
}


def news(call: MailCall, in_full: bool = False) -> Iterator[str]:
    """Tell all that the player has not seen before. At a stop every round is shown, to help him decide."""
    protocol, seat = call.protocol, call.seat
    old, new = protocol.record.steps[: call.seen], protocol.record.steps[call.seen :]
    if not any(step.extra.get("mail") == "seats" for step in old):
        for dice in protocol.roll:
            yield f"Opening roll: you {dice[seat]}, your opponent {dice[1 - seat]}"
    detail = report.ROUNDS if in_full or protocol.stopped else report.ORDERS
    yield from report.narrate(protocol.game.rules, _battle_so_far(events_in(old)) + events_in(new), detail)


def _battle_so_far(events: list[e.Event]) -> list[e.Event]:
    marks = [index for index, event in enumerate(events) if isinstance(event, e.BattleBegan | e.BattleEnded)]
    return events[marks[-1] :] if marks and isinstance(events[marks[-1]], e.BattleBegan) else []


def caveats(call: MailCall) -> Iterator[str]:
    """What a player should know about a game that began from a position, or under an earlier revision of the rules."""
    protocol = call.protocol
    if not call.seen and (start := protocol.record.start):
        yield f"This game begins from a position at {report.clock(start.position)}. 'fande position' shows it."
        yield from (f"Remark: {remark}." for remark in start.remarks)
    if new := [index + 2 for index in protocol.unchecked if index >= call.seen and not call.repeated]:
        yield (
            f"Your opponent played lines {new[0]} to {new[-1]} under an earlier revision of the rules. Their seals, "
            "dice and effects are in order, but only the fande that he used can recheck the answers."
        )
    if "revise" in call.done:
        yield f"Your opponent now needs this version of fande too, which is {installed_version()}."


def status(call: MailCall, file: str) -> Iterator[str]:
    protocol, seat = call.protocol, call.seat
    due, side = protocol.due, protocol.side_of(seat)
    yield from (f"may fail: {doubt}" for doubt in call.doubts)
    yield from caveats(call)
    if protocol.over:
        yield from result_lines(protocol.game.result(), protocol.record.header.players)
        yield ""
    if call.repeated:
        yield "You have answered this file before. The same answer is in it again."
    against = "".join(f", against {name}" for name in protocol.names[1 - seat : 2 - seat] if name)
    yield f"You play the {side} side{against}." if side is not None else "The opening roll will settle the sides."
    if call.done:
        yield f"You have {', and '.join(_DONE[kind] for kind in call.done)}."
    if due.seat == seat:
        yield f"You have to {owed(protocol)}."
        yield from _how(protocol, seat)
    else:
        yield "The game is over." if due.seat is None else f"Your opponent has to {owed(protocol)}."
        if protocol.authors[-1] == seat:
            receivers = "your opponent and to the judge" if protocol.over else "your opponent"
            yield f"Send {file} to {receivers}, and keep the secret file."
    yield f"Mailing {protocol.mailings}, fingerprint {fingerprint(protocol.record)}"


def _how(protocol: Protocol, seat: int) -> Iterator[str]:
    if protocol.due.kind == "first":
        yield "  You won the roll: run this again with --answer first or --answer second."
    elif protocol.due.kind == "side":
        yield "  Run this again with --side federation or --side klingon."
    elif decision := protocol.question(seat):
        yield f"  {decision.prompt}"
        yield from (f"    {option}" for option in decision.options()[:MOST_OPTIONS])
        yield '  Run this again with --player ORDERS and --answer "...", or with --go-on to leave it to the orders.'
    else:
        yield "  Run this again with --player and an orders file or a bot. --template FILE writes a file to start from."
