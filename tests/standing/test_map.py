import pytest

from fande.formats.notation import read_order
from fande.model.sides import FEDERATION, KLINGON
from fande.rules import orders as o
from fande.rules.movement import reserves
from tests.standing.table import game, says, until


def order(game, side, text):
    game.answer(read_order(game.rules, side, text), side)


def reaction():
    """Three D7 enter 1910, next to the BATS in 2010 and to 1911."""
    played = game({2010: "3xCA, 2xFF, DD*", 1911: "2xNCL"}, {1810: "3xD7"}, "movement")
    order(played, KLINGON, "move 1810 -> 1910: all")
    return played.decision(FEDERATION)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("react", "react 1911 -> 1910: 2xNCL / react 2010 -> 1910: 3xCA, 2xFF"),
        ("react with enough", "react 1911 -> 1910: 2xNCL / react 2010 -> 1910: 2xCA"),
        ("react with all from 1911", "react 1911 -> 1910: 2xNCL"),
        ("react with CA, DD*, DN", "react 2010 -> 1910: CA, DD*"),
        ("react with fighters", "react 2010 -> 1910: 6 fighters"),
        ("react with fighters; react with 2xFF", "react 2010 -> 1910: 6 fighters / react 2010 -> 1910: 2xFF"),
        ("react with none from 2010; react with enough", "react 1911 -> 1910: 2xNCL"),
        ("react from 1911 when odds >= 1", "done"),
        ("react from 2010 when odds >= 1", "react 2010 -> 1910: 3xCA, 2xFF"),
        ("react when base", "done"),
        ("never react", "done"),
        ("intensity 4", None),
    ],
)
def test_reaction(text, expected):
    assert says(reaction(), text) == expected


def test_the_bot_keeps_the_reactions_that_no_order_speaks_of():
    decision = reaction()
    ships = [choice for choice in decision.choices if isinstance(choice, o.React)]

    def bot():
        return o.Batch((*ships, o.DONE))

    assert says(decision, "react with none from 2010", bot) == "react 1911 -> 1910: 2xNCL"
    assert says(decision, "never react when base", bot) == " / ".join(map(str, ships))
    assert says(decision, "react when base", bot) == "done"


def test_a_pinned_stack_presses_on_or_halts():
    played = game({1910: "2xCA"}, {1810: "5xD7"}, "movement")
    order(played, KLINGON, "move 1810 -> 1910 -> 2010: all")
    decision = until(played, "pinning", KLINGON)
    assert says(decision, "press on") == "press on: 3xD7"
    assert says(decision, "press on with 2xD7, D6") == "press on: 2xD7"
    assert says(decision, "halt") == says(decision, "press on when enemy ships > 2") == "halt"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("send reserves to 2012, 2008", [2012, 2008]),
        ("send reserves to 2815, 2008", [2008, 2008]),
        ("send reserves to 2008 when odds > 9; send reserves to 2010; send reserves to 2012", [2010, 2012]),
        ("send reserves", [2010, 2012]),
        ("send reserves when enemy ships <= 2", [2008, 2008]),
        ("hold reserves when enemy ships > 4; send reserves", [2012, 2008]),
        ("hold reserves", []),
        ("hold reserves when base crippled", None),
    ],
)
def test_reserves(text, expected):
    played = game({2211: "3xCA", 2410: "3xNCL"}, {2008: "2xD7", 2010: "6xD7", 2012: "4xD7"}, "movement")
    for hex in (2211, 2410):
        reserves.name(played.position, FEDERATION, o.Reserve(hex))
    sent = says(until(played, "reserve_movement", FEDERATION), text)
    assert (sent and [int(part.split()[4][:4]) for part in sent.split(" / ") if part != "done"]) == expected
