"""Everything that one seat's page shows at one moment. Nothing here reads the seed or a sealed answer."""

from typing import NamedTuple

from markupsafe import Markup

from fande.analysis.odds import Matchup, matchup_at
from fande.game.decision import Decision, Roll
from fande.game.pursuits import Pursuit, Shedding
from fande.game.retreats import RetreatChoice, RetreatHex
from fande.game.rounds import ForceChoice, InRound, IntensityChoice
from fande.model.hexes import Hex
from fande.rules import orders as o
from fande.rules.combat import engagement
from fande.rules.combat.battle import Battle
from fande.views import drawing
from fande.views.drawing.geometry import Crop, Point, centre, theatre, whole_map
from fande.views.drawing.marks import Arrow
from fande.web.forms import board, form_for
from fande.web.forms.parts import BLANK, BoardSide, Button, Draft, Form
from fande.web.forms.wording import words
from fande.web.recent_events import RecentEvents
from fande.web.seats import Sides
from fande.web.served_game import ServedGame

DONE_LABELS = {"reaction": "Don’t react", "setup": "Finish set-up"}


class Proposal(NamedTuple):
    accept: Button
    summary: str
    parts: list[Button]  #: the orders of a batch, each of which can be given by itself
    unfinished: o.Batch | None  #: the batch without its "done", so that the phase stays open
    why: str
    lines: list[list[Point]]  #: where its orders lead on the map


class SeatView:
    def __init__(self, served: ServedGame, sides: Sides, draft: Draft = BLANK) -> None:
        game, decision = served.session.game, served.asked(sides)
        self.sides, self.draft, self.stamp = sides, draft, served.stamp(sides)
        self.position, self.result = game.position, game.result()
        self.recent = RecentEvents(served.session.record, sides)
        self.decision = decision  #: None while waiting, and once the game is over
        self.awaited = None if decision else next(iter(served.session.questions() or game.pending), None)
        self.form = Form()
        self.proposal: Proposal | None = None
        self.done: Button | None = None
        if isinstance(decision, Roll):
            self.form = form_for(decision)
        elif decision:
            order, why = served.proposal(decision)
            if isinstance(order, o.Force) and draft == BLANK:
                draft = Draft(order=str(order))
            self.form, self.proposal = form_for(decision, draft), _proposal(decision, order, why)
            if decision.allows(o.DONE):
                self.done = Button(DONE_LABELS.get(decision.name, "End phase"), o.DONE)
        self.matchup = _matchup(decision, self.form) if decision else None  #: the battle whose odds are worth showing
        self.battle: Hex | None = None
        self.board_sides: list[BoardSide] = []  #: the enemy's comes first
        if (shown := decision or self.awaited) and (found := board.battle_of(shown) or self._rolled_for(shown)):
            self.battle, battle = found
            near = decision.side if decision and not isinstance(decision, Roll) else sides[0]
            both = board.board_sides(shown, battle) | self.form.board_sides
            self.board_sides = [both[near.enemy], both[near]]

    def _rolled_for(self, decision: Decision) -> tuple[Hex, Battle] | None:
        """The battle that a die is wanted for, so that its board stays on show."""
        hex = self.recent.battle() if isinstance(decision, Roll) else None
        return None if hex is None else (hex, engagement.engage(decision.position.copy(), hex))

    @property
    def secret(self) -> bool:
        return isinstance(self.decision, ForceChoice | IntensityChoice)

    @property
    def layers(self) -> tuple[Markup, Markup]:
        arrows, path = self.recent.arrows(self.position.phase), self.form.path
        if self.battle is not None:
            arrows = [arrow for arrow in arrows if self.battle in (arrow.path[0], arrow.path[-1])]
        elif path and self.decision:
            enemy_moving = self.decision.name == "reaction"
            arrows = [Arrow(self.decision.side.enemy if enemy_moving else self.decision.side, path)]
        selected = [hex for hex, mark in self.form.marks.items() if mark.kind == "chosen"]
        whole = whole_map(self.position.rules)
        under, over = drawing.layers(self.position, whole, arrows, selected=[*selected, *filter(None, [self.battle])])
        return Markup("".join(under)), Markup("".join(over))

    @property
    def box(self) -> tuple[int, int, int, int]:
        """The part of the map that must be in view."""
        if self.battle is not None:
            return Crop.around([self.battle], 1).box
        return theatre(self.position.rules).including(self.form.marks).box


def _matchup(decision: Decision, form: Form) -> Matchup | None:
    if form.prospect:
        return matchup_at(*form.prospect)
    found = board.battle_of(decision)
    pursuit = isinstance(decision, ForceChoice | InRound) and decision.round.pursued is not None
    over = isinstance(decision, Pursuit | Shedding | RetreatHex)
    if found is None or pursuit or over or (isinstance(decision, RetreatChoice) and decision.leaving):
        return None
    return matchup_at(decision.position, *found)


def _proposal(decision: Decision, order: o.Order, why: str) -> Proposal:
    orders = [part for part in order.orders if part != o.DONE] if isinstance(order, o.Batch) else []
    parts = [Button(words(part), part) for part in orders]
    idle = "Do not react." if decision.name == "reaction" else "Do nothing more in this phase."
    summary = "; ".join(part.label for part in parts) or (idle if isinstance(order, o.Batch | o.Done) else words(order))
    paths = [path for part in orders or [order] if (path := getattr(part, "path", ()))]
    paths += [(hex, hex) for part in orders or [order] if (hex := getattr(part, "hex", None))]
    lines = [[centre(hex) for hex in path] for path in paths]
    unfinished = o.Batch(tuple(orders)) if orders else None
    return Proposal(Button("Accept proposal", order), summary, parts, unfinished, why, lines)
