"""Whatever standing orders say, the referee takes their answers."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fande.game.decision import Decision
from fande.game.dice import SeededDice
from fande.game.events import Failed
from fande.game.sequence import new_game
from fande.model.errors import Refused
from fande.model.ruleset import load_rules
from fande.model.sides import KLINGON, SIDES
from fande.orders_files.plan import read_plan
from fande.players.lookup import bot
from fande.players.orders import OrdersPlayer
from fande.players.turns import play_out
from fande.standing_orders.conditions import MEASURES
from fande.standing_orders.reading import ASKABLE, STANDING_ORDERS, is_standing, read_clauses

KINDS = ["cripples", "ships", "carriers", "frigates", "maulers", "scouts", "tugs"]
STEPS = ["", "", "", "cripple ", "destroy ", "cripple group ", "destroy group "]


def any_orders(luck, rules, side):
    roster, pick = rules.rosters[side], luck.choice

    def classes(roster, wanted=lambda kind: True):
        return [kind.name for kind in roster.classes.values() if kind.is_ship and wanted(kind)]

    def ships():
        return ", ".join(f"{luck.randint(1, 4)}x{pick(classes(roster))}{pick(['', '', '*'])}" for _ in range(8))

    def aims(roster, *more):
        names = [*classes(roster), *[*KINDS, "escorts", "base", "planet", "PDU", *more] * 3]
        return ", ".join(f"{pick(STEPS)}{pick(['', '', '2x'])}{pick(names)}" for _ in range(luck.randint(1, 8)))

    carriers = classes(roster, lambda kind: kind.escorts)
    escorts = classes(roster, lambda kind: "escort" in kind.traits)
    actions = [
        f"react with {pick(['all', 'enough', 'fighters', 'none', ships()])}",
        "react with fighters",
        pick(["press on", "halt", f"press on: {ships()}"]),
        pick(["send reserves", "hold reserves", "send reserves to 2010, 1811, 2012, 1813, 2215"]),
        f"withdraw {pick(['all', 'half', 'cripples', ships()])}{pick(['', ' to 1910'])} when odds < 0.5",
        pick(["oppose", "allow"]),
        pick(["accept", "decline"]),
        pick([f"force: {ships()}", f"force with {ships()}", "force least", "force strongest"]),
        f"force without {pick(KINDS)}, {pick(classes(roster))}",
        f"command points {luck.randint(0, 2)}",
        f"squadrons {luck.randint(0, 3)}",
        f"drones {luck.randint(0, 3)}",
        pick(["no scout", f"scout {pick(classes(roster, lambda kind: 'scout' in kind.traits))}"]),
        pick(["no formation", f"formation {pick(classes(roster, lambda kind: not kind.escorts))}"]),
        "no refill",
        f"intensity {luck.randint(1, 4)} and {luck.randint(1, 4)}",
        f"direct {aims(roster.enemy)}{pick(['', ' with mauler', ' without mauler'])}",
        f"lose {aims(roster, 'fighters', 'fighters')}",
        pick(["retreat to 1910 when crippled > 3", "stay", "retreat without FRD when round >= 3"]),
        pick(["pursue", f"pursue with {ships()}"]),
        pick(["shed escorts", "shed nothing", f"shed {pick(carriers)}"]),
        f"flagship {pick(classes(roster))}, BATS, {pick(classes(roster))}",
        f"lose {pick(['cripple', 'destroy'])} {pick(['carrier', pick(escorts)])} in {pick(carriers)}, escorts",
    ]
    lines = [action for action in actions if luck.random() < 0.7]
    conditions = [f" when {pick(MEASURES)} {pick(['<', '>=', '!='])} {luck.randint(0, 3)}", "", "", ""]
    return [line + pick(conditions) * (" when " not in line) for line in lines]


def play_under_any_orders(rules, seed):
    luck, players, heard = Random(seed), [], []
    for side in SIDES:
        plan = read_plan(rules, "\n".join([f"side: {side}", "standing orders", *any_orders(luck, rules, side)]))
        assert not plan.faults
        players.append(OrdersPlayer(plan, bot(luck.choice(["captain", "captain", "random"]))(seed)))
    game = play_out(new_game(rules, SeededDice(seed), listener=heard.append), players)
    assert not [e for e in heard if isinstance(e, Failed) and e.order.startswith(("react", "send reserve"))]
    return game


def test_whole_games_under_orders_drawn_at_random(rules):
    assert sum(play_under_any_orders(rules, seed).rounds for seed in range(8)) > 200


WORDS = [
    *("ask", "me", "about", "react", "with", "without", "from", "to", "send", "reserves", "withdraw", "force", "lose"),
    *("direct", "retreat", "pursue", "scout", "drones", "formation", "intensity", "when", "and", "not", "mauler"),
    *(
        "cripple",
        "group",
        "devastate",
        "planet",
        "D7",
        "3CVS",
        "2xFF*",
        "1910",
        "0",
        "4",
        "9" * 30,
        ">=",
        ",",
        ";",
        ":",
    ),
    *MEASURES,
]


@given(st.one_of(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join), st.text(max_size=30)))
def test_any_text_is_refused_or_gives_clauses_that_read_back(text):
    try:
        clauses = read_clauses(load_rules(), KLINGON, text)
    except Refused:
        return
    for clause in clauses:
        (again,) = read_clauses(load_rules(), KLINGON, clause.text)
        assert (type(again.action), again.action, again.when) == (type(clause.action), clause.action, clause.when)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("retreet", "did you mean retreat"),
        ("retreat when cripled > 3", "did you mean crippled"),
        ("retreat when crippled > 3 or odds < 1", "write the order twice"),
        ("retreat when", "cannot read the condition"),
        ("intensity 5", "from 1 to 4"),
        ("direct D7", "D7 is a Klingon ship"),
        ("direct fighters", "name their carrier"),
        ("direct devastate BATS", "only a planet"),
        ("direct 2CVS", "2xCVS"),
        ("scout D7", "not a whole scout"),
        ("formation D7V", "outside any group"),
        ("drones D7", "drone ships"),
        ("command points 3", "2 command points at most"),
        ("force without fighters", "only ships"),
        ("ask me about retreat, pursue", "ask me about retreat and pursue"),
        ("ask me about lunch", "name one of react"),
        ("stay; " * 1000, "characters long at most"),
    ],
)
def test_a_slip_is_named(rules, text, message):
    with pytest.raises(Refused, match=message):
        read_clauses(rules, KLINGON, text)


def test_case_spacing_and_signs_do_not_matter(rules):
    tidy, loose = (
        [(type(clause.action), clause.action, clause.when) for clause in read_clauses(rules, KLINGON, text)]
        for text in (
            "retreat when crippled >= 4 and base crippled; direct BATS, 2xFF*; intensity 4",
            "RETREAT,  if Cripples≥4 and base is crippled,direct: the bats then 2 crippled ff ; Intensity: 4.",
        )
    )
    assert tidy == loose


EXAMPLES = [form.example for forms in STANDING_ORDERS.forms.values() for form in forms if form.example]


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_in_a_message_is_a_standing_order_alone_and_after_another(rules, example):
    assert is_standing(example)
    assert [clause.text for clause in read_clauses(rules, KLINGON, f"stay, {example}")] == ["stay", example]


def test_ask_me_names_decisions_that_exist():
    def names(kind):
        return {getattr(kind, "name", None)}.union(*map(names, kind.__subclasses__()))

    assert set(ASKABLE) <= names(Decision)
