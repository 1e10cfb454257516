"""Forms for the decisions of a battle that lie outside its rounds, and for any plain choice."""

from fande.game import battles, encounters, pursuits, retreats
from fande.game.decision import Decision, Roll
from fande.model.hexes import label
from fande.model.stacks import plain
from fande.model.words import sentence
from fande.rules import orders as o
from fande.web.forms.parts import Button, Draft, Form, Mark, Section, picker, strength
from fande.web.forms.wording import words

HELP = {
    "initiative": "Whoever goes first strikes first. The other sees that set-up before making his own, and moves last.",
    "opposition": "If you oppose it, only some of his ships may go.",
    "approach": "An approach round is fought without your bases and planet, and may keep the enemy away from them.",
    "flagship": "The unit that you name must be in your first force, and its rating sets how large that may be.",
    "retreat_hex": "The priorities of retreat leave you these hexes.",
    "retreat": "All of your ships go together, and the enemy may pursue any cripples.",
}
BLOCKING = "If you go out, one round is fought at a far higher intensity than his. Either way he then goes on."


def choice(decision: Decision, draft: Draft) -> Form:
    """A button for each of the referee's options, and a lit hex for each that names one."""
    buttons = [Button(words(order), order, note=_note(decision, order)) for order in decision.options()]
    marks = {hex: Mark("target", button) for button in buttons[::-1] if (hex := getattr(button.order, "to", None))}
    blocking = isinstance(decision, battles.ApproachChoice) and decision.battle.fighting_retreat
    return Form(BLOCKING if blocking else HELP.get(decision.name, ""), sections=[Section(buttons=buttons)], marks=marks)


def _note(decision: Decision, order: o.Order) -> str:
    if isinstance(order, o.Flagship):
        return f"command rating {order.unit.command}"
    if isinstance(decision, encounters.Withdrawal | retreats.RetreatChoice | retreats.RetreatHex):
        to = getattr(order, "to", None)
        return "a fighting retreat, past the enemy there" if to and decision.blocked(to) else ""
    return ""


def roll(decision: Roll, draft: Draft) -> Form:
    faces = [Button(str(order.face), order) for order in decision.options() if isinstance(order, o.Die)]
    when, _, what = decision.die.rpartition(": ")
    help = f"{sentence(when)}. Click the face that it shows, or press its number. A die cannot be taken back."
    return Form(help, sections=[Section(buttons=faces, style="dice")], title=f"Roll for {what}")


def battle_order(decision: encounters.BattleOrder, draft: Draft) -> Form:
    form, side, buttons = Form("Click a battle. Each is fought out before the next."), decision.side, []
    for hex in decision.hexes:
        own, enemy = (strength(decision.position.units(owner, hex)) for owner in (side, side.enemy))
        buttons.append(Button(words(o.Fight(hex)), o.Fight(hex), note=f"{own} against {enemy}"))
        form.marks[hex] = Mark("target", buttons[-1])
    form.sections = [Section(buttons=buttons)]
    return form


def withdrawal(decision: encounters.Withdrawal, draft: Draft) -> Form:
    picked = draft.picked(decision, decision.able)
    form = Form(f"Pick any ships that should slip away. The enemy can hold back all but {decision.limit}.")
    form.sections = picker(draft, decision.able, picked, ("Withdrawing", "Staying"), "None")
    orders = [o.Withdraw(plain(picked), to) for to in decision.destinations(picked)] if picked else [o.STAND]
    buttons = [
        Button(f"Withdraw to {label(order.to)}" if order.to else words(order), order, note=_note(decision, order))
        for order in orders
    ]
    form.offer(decision, buttons[0] if buttons else Button("Withdraw", o.Withdraw(plain(picked))))
    if form.confirm:
        form.sections.append(Section(buttons=buttons[1:]))
        form.marks = {order.to: Mark("target", b) for order, b in zip(orders, buttons, strict=True) if order.to}
    return form


def pursuit(decision: pursuits.Pursuit, draft: Draft) -> Form:
    draft = draft if draft.tab else Draft("picking").picking(decision.strongest().ships)
    picked = draft.picked(decision, decision.able)
    form = Form("A die says whether you catch them. If you do, one round is fought against their cripples.")
    form.sections = picker(draft, decision.able, picked, ("Pursuing", "Staying"), "None: they get away")
    form.offer(decision, Button("Pursue" if picked else "Let them go", o.Pursue(plain(picked))))
    return form


def shedding(decision: pursuits.Shedding, draft: Draft) -> Form:
    picked = draft.picked(decision, decision.groups)
    form = Form("All of a group with a cripple is caught. If it sheds its crippled escorts, the rest may escape.")
    form.sections = picker(draft, decision.groups, picked, ("Shedding", "Staying together"), "None")
    form.offer(decision, Button("Shed their escorts" if picked else "Shed nothing", o.Shed(plain(picked))))
    return form
