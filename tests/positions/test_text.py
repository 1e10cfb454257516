"""Reading and writing a position's text."""

import pickle
from functools import reduce
from operator import or_

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fande
from fande import FEDERATION, KLINGON, Refused, read_position, write_position, write_ships
from fande.formats.faults import FaultyFile
from fande.formats.positions import notes
from fande.model import status
from fande.model.files import decode
from fande.model.position import Ledger, TurnSoFar
from fande.rules.movement.reserves import reserves
from tests.positions.conftest import MID_GAME

MOVING = "start: turn 2, Klingon, movement, Federation first\n"


def test_each_line_is_on_the_table_and_the_rest_is_as_printed():
    start = read_position(MID_GAME)
    position = start.position
    assert (position.turn, position.mover, position.first, position.phase) == (2, KLINGON, FEDERATION, "economics")
    assert [(ledger.ep, ledger.incomes) for ledger in position.ledgers] == [(0, 2), (2, 1)]
    assert [(hex, write_ships(ships)) for hex, ships in reserves(position, KLINGON)] == [(1710, "C8, 3xD7, F5S")]
    bases = position.bases[FEDERATION]
    assert [write_ships(bases.get(hex, ())) for hex in (2006, 2008, 2012, 2106)] == ["BATS", "none", "BATS*", "none"]
    assert (start.result().tallies[KLINGON].objective_points, start.remarks) == (2 + 1 + 5, ())


@pytest.mark.parametrize(
    "typed",
    [
        MID_GAME.upper(),
        MID_GAME.lower().replace("federation", "fed").replace(" at ", " in "),
        "Bob against Alice: the second evening\n\n" + MID_GAME.replace("\n", "   # a note\n\n"),
        "".join(reversed(MID_GAME.splitlines(keepends=True))),
        MID_GAME.replace("turn 2, Klingon, economics,", "Turn 2 Klingon economics phase;").replace(":", " :\t"),
        MID_GAME.replace("D7C, ", "D7C,\n    ").replace(" ", "\xa0"),
        decode(MID_GAME.replace("\n", "\r\n").encode("utf-16")),
        decode(MID_GAME.encode("utf-8-sig")),
    ],
)
def test_a_file_as_people_type_it_reads_as_a_clean_one(typed):
    assert write_position(read_position(typed)) == write_position(read_position(MID_GAME))


FAULTS = {
    "Klingon at 9999: D7": "there is no hex 9999",
    "Klingon at 2211: D7": "outside the area",
    "Klingon reserve at 1710: 12xF5": "a force led by F5 has 5 places",
    "Klingon reserve at 1711: D7*": "holds no cripples",
    "Federation lost BATS: 2012": "both lost and standing",
    "Klingon lost BATS: 1811 1811": "named twice",
    "Klingon lost BATS: 1810": "no Klingon BATS in 1810",
    "Federation bases at 1811: MB": "Klingon territory",
    "Federation bases at 2010: BATS, SB": "has a base already",
    "Federation bases at 2106: 9xPDU": "may have 4 PDUs",
    "Federation bases at 2107: PDU": "not a Federation planet",
    "Klingon at 1910 (deploying): D7": "only a whole tug",
    "Klingon at 1911 (deploying): TGA": "carrying a mobile base",
    "Klingon at 1912 (movd): D7": "no note 'movd'",
    "Klingon at 1913 3xD7": "cannot read",
    "Klingon comand points: 2": "no line called",
    "Klingon EP: -20": "may owe 5 EP",
    "Federation EP: 7,5": "should be a number",
    "devastated: 2107": "no planet in 2107",
    "Federation at 2011: FF": "gives 'Federation at 2011' already",
    "Federation fighters at 1910 from 2012: 3": "only into the next hex",
    "conversions made: 1509": "for a phase under way",
    "Klingon score: 12": "follows from the position",
    "start: turn 1, Klingon, combat": "one 'start'",
}


def test_every_fault_is_listed_at_once_with_its_line_and_fix():
    sound = [MOVING.strip(), "Federation bases at 2012: BATS*", "Federation at 2011: CA"]
    with pytest.raises(FaultyFile) as refusal:
        read_position("\n".join([*sound, *FAULTS]))
    faults = refusal.value.faults
    assert [fault.line for fault in faults] == list(range(4, 4 + len(FAULTS)))
    for fault, reason in zip(faults, FAULTS.values(), strict=True):
        assert reason in fault.reason and fault.fix


@pytest.mark.parametrize("line", ["Klingon comand points: 2", "Klingon EP 2", "Fed at 2010 DN", "devastated 2106"])
def test_a_mistyped_first_line_is_not_taken_for_a_title(line):
    with pytest.raises(Refused, match="line 1: "):
        read_position(f"{line}\n{MOVING}")


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("", "no line says when"),
        ("start: turn 4, Klingon, combat", "turns 1 to 3"),
        ("start: turn 2, Klingon, lunch", "not a phase"),
        ("start: turn 2, combat", "whose turn"),
    ],
)
def test_the_other_lines_are_checked_without_a_sound_start(start, reason):
    with pytest.raises(Refused, match=f"(?s){reason}.*no hex 9999"):
        read_position(f"{start}\nKlingon at 9999: D7")


@pytest.mark.parametrize(
    ("line", "remark"),
    [
        ("Klingon at 1811: 9xC8", "9 C8 is more than"),
        ("Federation at 2010: 20xCA, 22xNCL", "would cost at least"),
        ("Klingon EP: 101", "has earned only 100"),
        ("Klingon command points: 3", "more than it was due"),
        ("Federation bases at 2008: none", "scores nothing"),
        ("Federation bases at 2211: FRD", "replaces what is printed"),
        ("Klingon reserve at 1710: C8", "lapsed"),
    ],
)
def test_what_is_only_unlikely_is_allowed_with_a_remark(line, remark):
    (said,) = read_position(MOVING + line).remarks
    assert remark in said


@pytest.mark.parametrize(
    "lines",
    [
        "Federation reserve at 2011 (broken up): 12xFF",
        "Federation reserve 1 at 2011: DN, CA\nFederation reserve 1 at 2011 (supplying): TG",
        "Federation bases at 2008 (built in play): BATS\nFederation lost BATS: 2008",
        "Federation lost BATS: 2010\nFederation lost BATS (built in play): 1910\nFederation lost BATS: 2008",
        "Federation bases at 2010: BATS(2)\nFederation fighters at 1910 from 2010: 4",
        "Federation repaired BATS: 2010",
        "Klingon at 1411 (began cut off): D7\nKlingon at 2109 (began in supply): D7",
        "Klingon spare pods: none\nKlingon at 1910 (moved, deploying): TGA+MB",
    ],
)
def test_the_rarer_lines_are_written_as_they_are_read(lines):
    assert write_position(read_position(MOVING + lines)) == f"{MOVING}\n{lines}\n"


def test_supply_and_spare_pods_follow_from_the_ships():
    position = read_position(MOVING + "Klingon at 2109: D7\nKlingon at 1411: TGA+BP").position
    assert [ship.status for hex in (2109, 1411) for ship in position.ships[KLINGON][hex]] == [status.CUT_OFF, 0]
    assert [pod.name for pod in position.ledgers[KLINGON].pods] == ["VP"]


def test_a_position_carries_its_house_rules_even_to_another_process():
    rules = fande.load_rules("[victory]  # our club's\nthreshold = 70")
    start = read_position(MID_GAME, rules)
    for copy in read_position(write_position(start)), pickle.loads(pickle.dumps(start)):
        assert copy.result().tallies[KLINGON].penalty == 0
    with pytest.raises(Refused, match="house rules of its own"):
        read_position(write_position(start), fande.load_rules())
    with pytest.raises(Refused, match="under other rules"):
        fande.new_game(1, start=start, rules=fande.load_rules())


@pytest.mark.parametrize(
    ("text", "limit"), [("\n" * 2000, "1,000 lines"), ("#" * 2**19, "256 kB"), ("Klingon at 1811: 501xF5", "500 ships")]
)
def test_past_a_limit_it_is_refused(text, limit):
    with pytest.raises(Refused, match=limit):
        read_position(MOVING + text)


STARTS = [MOVING, "start: turn 3, Fed, during combat", "start: Klingon, setup", "start: the end", "start: opening"]
LINES = [
    *MID_GAME.splitlines()[1:],
    *FAULTS,
    "Klingon at 2010 (blocked): D7",
    "Klingon at 2012 (fought, retreated): F5",
    "Klingon at 1714 (fortifying): TGA",
    "Klingon at 1811 (upgrading): TGB",
    "Klingon PDUs on order: 1714",
    "Klingon yet to set up (East): D7",
    "Klingon retreated to 2010 from: 1910",
    "Klingon fighters at 1910 from 1811: 3",
    "Klingon answers in this phase: 999999",
    "next battle: 2010",
    "stalemates: 2010",
]


@settings(max_examples=150)
@given(st.sampled_from(STARTS), st.lists(st.sampled_from(LINES), max_size=6, unique=True), st.data())
def test_any_text_is_refused_or_can_be_written_and_played(start, lines, data):
    if lines and data.draw(st.booleans()):
        cut = data.draw(st.integers(0, len(lines[0])))
        lines[0] = lines[0][:cut] + data.draw(st.text(max_size=3)) + lines[0][cut + 1 :]
    try:
        read = read_position("\n".join([start, *lines]))
    except FaultyFile as error:
        assert error.faults and all(fault.reason for fault in error.faults)
        return
    assert write_position(read_position(write_position(read))) == write_position(read)
    if read.position.turn and read.position.phase != "over":
        game = fande.new_game(1, start=read)
        game.play("passive", "passive")
        assert game.over


def test_everything_that_the_referee_keeps_has_its_note_or_line():
    """A new status, ledger entry or count needs one, and a place in `game/relevance`, before it is added here."""
    in_a_move_or_battle = status.SHADOWING | status.UNSUPPLIED
    every = reduce(or_, (bits for name, bits in vars(status).items() if name.isupper() and isinstance(bits, int)))
    assert every == notes.read_status(notes.ON_SHIPS) | status.RESERVE | in_a_move_or_battle
    assert (len(Ledger._fields), len(TurnSoFar._fields)) == (9, 14)
