"""Forms for a round of combat: the force, the intensity, the target and the losses."""

from collections.abc import Iterator
from itertools import product
from statistics import mean

from attrs import evolve

from fande.game import rounds
from fande.model.sides import Side
from fande.model.stacks import places_in, plain, stack, take, without
from fande.model.units import Counter
from fande.model.words import plural
from fande.rules import orders as o
from fande.rules.combat import damage, forces, hits, losses
from fande.rules.command import places_under
from fande.rules.economy import amount
from fande.web.forms import board
from fande.web.forms.parts import BoardSide, Button, Draft, Form, Section, chips, refusal
from fande.web.forms.wording import words

FACES = range(1, 7)


def _redraft(label: str, order: o.Order, price: str = "", on: bool = False) -> Button:
    """Make a button that sets the draft to this order, without giving it yet."""
    return Button(label, draft=Draft(order=str(order)), price=price, on=on)


def force(decision: rounds.ForceChoice, draft: Draft) -> Form:
    so_far = draft.so_far(decision, o.Force)
    if so_far is None:
        return force(decision, Draft(order=str(decision.default())))
    form = Form("Click ships on the board to move them out of your force, or into it while it has room.")
    form.offer(decision, Button("Fight with this force", so_far))
    if leaders := forces.leaders(decision.own, so_far.ships):
        places = max(map(places_under, leaders)) + decision.own.command_points + so_far.command_points
        form.figures["places filled"] = f"{places_in(so_far.ships) + so_far.squadrons} of {places}"
    if form.confirm:
        _, guns = forces.assemble(decision.rules, decision.own, so_far, decision.pursued)
        form.figures["attack factors"] = str(guns.attack)
    form.board_sides[decision.side] = _force_on_board(decision, so_far)
    form.sections = [section for section in _extras(decision, so_far) if section.buttons]
    return form


def _force_on_board(decision: rounds.ForceChoice, force: o.Force) -> BoardSide:
    own, addable = decision.own, plain(decision.addable(force))
    scouts, outside = (force.scout,) if force.scout else (), decision.outside(force)
    outside = without(outside, take(outside, scouts + force.drones, decision.rule, "outside the force"))

    def leave_out(ship: Counter) -> Button:
        rest = without(force.ships, [ship])
        formation = force.formation if force.formation in rest else None
        return _redraft(f"Leave out {ship}", evolve(force, ships=rest, formation=formation))

    def add(ship: Counter) -> Button | None:
        return _redraft(f"Add {ship}", evolve(force, ships=stack((*force.ships, ship)))) if ship in addable else None

    def recall(ship: Counter) -> Button:
        return _redraft(f"Recall {ship}", evolve(force, drones=without(force.drones, [ship])))

    line = [
        *chips(force.ships, leave_out),
        *chips(own.bases if own.engaged else ()),
        *chips(scouts, lambda _: _redraft("No free scout", evolve(force, scout=None)), note="scout"),
        *chips(force.drones, recall, note="drones"),
    ]
    rest = [*chips(outside, add), *chips(() if own.engaged else own.bases)]
    return BoardSide(decision.side, decision.side is decision.round.battle.attacker, line, rest, board.standing(own))


def _extras(decision: rounds.ForceChoice, force: o.Force) -> Iterator[Section]:
    """Yield a row for each other part of a force, with the values that the referee would accept."""

    def row(title: str, note: str, choices: dict[str, o.Force], always: bool = False) -> Section:
        fit = {text: new for text, new in choices.items() if always or new == force or decision.allows(new)}
        fit = {next(iter(choices)): next(iter(choices.values()))} | fit  # doing without is always on offer
        buttons = [_redraft(text, new, on=new == force) for text, new in fit.items()]
        return Section(title, buttons if buttons[1:] else [], "tabs", note=note)

    combat, outside = decision.rules.figures.combat, plain(decision.outside(force))
    points = {str(n): evolve(force, command_points=n) for n in range(decision.command_points + 1)}
    yield row("Command points", "each adds a place", points, always=True)
    squadrons = {str(n): evolve(force, squadrons=n) for n in range(combat.squadrons + 1)}
    yield row("Fighter squadrons", "from carriers outside the force", squadrons)
    scouts = {ship.text: evolve(force, scout=ship) for ship in outside if ship.scout}
    yield row("Free scout", "takes no place", {"None": evolve(force, scout=None)} | scouts)
    formed = {ship.text: evolve(force, formation=ship) for ship in force.ships}
    yield row("Formation", "harder to target", {"None": evolve(force, formation=None)} | formed)
    able = [ship for ship in outside if ship.drone][: combat.drone_ships]
    drones = {str(n): evolve(force, drones=tuple(able[:n])) for n in range(len(able) + 1)}
    yield row("Drone ships bombarding", f"{amount(forces.bombardment_cost(decision.rules, 1))} EP each", drones)
    if any(ship.fighters < ship.capacity for ship in force.ships):
        refill = {"Yes": evolve(force, refill=True), "No": evolve(force, refill=False)}
        yield row("Refill carriers", "from those outside the force", refill, always=True)


def intensity(decision: rounds.IntensityChoice, draft: Draft) -> Form:
    options = [order for order in decision.options() if isinstance(order, o.Intensity)]
    buttons = []
    for order in options:
        picks = [sum(decision.check(order))] if decision.both else [order.pick + other.pick for other in options]
        dealt, taken = (_mean_damage(decision, side, picks) for side in (decision.side, decision.side.enemy))
        buttons.append(Button(words(order), order, note=f"deal about {dealt:.0f}, take about {taken:.0f}"))
    whose = "" if decision.both else " Your pick is added to the enemy's secret one."
    return Form(f"The higher the intensity, the more damage both sides deal.{whose}", sections=[Section("", buttons)])


def _mean_damage(decision: rounds.IntensityChoice, side: Side, picks: list[int]) -> float:
    rules, guns = decision.rules, decision.exchange.guns
    return mean(
        damage.volley(rules, guns[side], guns[side.enemy], damage.varied(rules, total, swing), die)
        for total, swing, die in product(picks, FACES, FACES)
    )


def direction(decision: rounds.Direction, draft: Draft) -> Form:
    targets, enemy = decision.targets(), decision.side.enemy
    form = Form("Choosing the target costs extra damage. Whatever you do not direct, the enemy takes as he likes.")
    form.figures["damage to direct"] = str(decision.damage)

    def actions(unit: Counter) -> Iterator[Button]:
        for order, price in targets:
            step, target = order.hits[0]
            if target and target.plain is unit:
                label = f"{step} {len(order.hits)}" if order.hits[1:] else str(step)
                yield Button(f"maul: {label}" if order.mauler else label, order, price=str(price))

    form.board_sides[enemy] = board.in_line(decision, enemy, decision.target, actions)
    rows = [Button(words(order), order, price=str(price)) for order, price in targets]
    form.sections = [Section("", [Button(words(damage.NOTHING), damage.NOTHING), *rows])]
    if decision.round.pursued is enemy:
        _offer_several_cripples(form, decision, draft.so_far(decision, o.Direct) or damage.NOTHING)
    return form


def _offer_several_cripples(form: Form, decision: rounds.Direction, so_far: o.Direct) -> None:
    """A pursuer may take several cripples as one target."""
    singles = dict.fromkeys(
        order.hits for order, _ in decision.targets() if (unit := order.hits[0][1]) and unit.cripples
    )
    more = [(hit, order) for hit in singles if decision.allows(order := o.Direct(so_far.hits + hit))]
    buttons = [_redraft(f"+ {o.write_hits(hit)}", order) for hit, order in more]
    if so_far.hits:
        form.offer(decision, Button(words(so_far), so_far))
        buttons.append(Button("Start again"))
    if buttons:
        form.sections.insert(0, Section("Several cripples as one target", buttons, "tabs"))


def taking_losses(decision: rounds.LossChoice, draft: Draft) -> Form:
    so_far = draft.so_far(decision, o.Losses) or o.Losses()
    line, next_hits = decision.after(so_far), decision.next_hits(so_far)
    form = Form("Pay for the damage with fighters, or by crippling and destroying your ships on the board.")
    form.figures = {
        "damage": str(decision.line.owed),
        "left to take" if line.owed >= 0 else "overpaid": str(abs(line.owed)),
    }

    def taking(hit: o.Hit) -> o.Losses:
        return evolve(so_far, hits=(*so_far.hits, hit))

    def actions(unit: Counter) -> Iterator[Button]:
        for step, effect in hits.own_blows(unit):
            if any(step == allowed and other and other.plain is unit for allowed, other in next_hits):
                yield _redraft(_step_label(step, unit, effect), taking((step, unit)), price=str(effect.cost))

    form.board_sides[decision.side] = board.in_line(decision, decision.side, line, actions)
    form.sections = [section] if (section := _fighters(decision, so_far)).buttons else []
    if o.PLANET in next_hits:
        form.sections.append(Section("", [_redraft("Let the planet be devastated", taking(o.PLANET))]))
    if so_far != o.Losses():
        back = [_redraft("Take back the last", evolve(so_far, hits=so_far.hits[:-1]))] if so_far.hits else []
        form.sections.append(Section("So far", [*back, Button("Start again")], "links", empty=words(so_far)))
    if not losses.unresolved(decision.rules, line):
        form.offer(decision, Button("Take these losses" if so_far != o.Losses() else "Carry it over", so_far))
    return form


def _step_label(step: o.AnyStep, unit: Counter, effect: hits.Blow) -> str:
    """Name a step of damage and, in a group, the ship that it falls on."""
    if not unit.escorts or step in hits.GROUP_STEPS:
        return str(step)
    ship = effect.struck[0]
    return f"{o.plain_step(step)} {ship.kind.name if ship is unit else ship}"


def _fighters(decision: rounds.LossChoice, so_far: o.Losses) -> Section:
    now = so_far.fighters
    most = min(decision.most_fighters, now + max(0, decision.after(so_far).owed))
    counts = {"None": 0, "−1": now - 1, "+1": now + 1, f"All {most}": most}
    orders = {text: evolve(so_far, fighters=count) for text, count in counts.items() if count != now}
    buttons = [_redraft(text, order) for text, order in orders.items() if not refusal(decision.after, order)]
    return Section("Fighters", buttons, "tabs", note=f"{plural(now, 'fighter')} given up")
