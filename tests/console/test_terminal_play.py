import json
import sys
from pathlib import Path

import pytest

from fande.game.building import Production
from fande.game.decision import Roll
from fande.model.errors import Refused
from fande.model.sides import FEDERATION, SIDES
from fande.players.random_player import RandomPlayer
from fande.players.turns import take_turn
from fande.records.record import Header, load_record
from fande.records.recording import Recording
from fande.records.verification import replay
from fande.session.saved_game import SavedGame
from fande.session.undo import FORCED
from fande.terminal import explanations
from fande.terminal.terminal import Terminal

HUMAN = ("play", "--fed", "human", "--first", "fed", "--seed", 1)
ENTER = "\n" * 2000


@pytest.fixture(autouse=True)
def quick_saves(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)


def saved(name="game.fande"):
    return replay(load_record(Path(name)))


def orders(name="game.fande", side=None):
    return [step.order for step in load_record(Path(name)).steps if step.order and side in (None, step.side)]


def test_accepting_every_proposal_plays_the_captains_game(fande):
    result = fande(*HUMAN, "--json", input=ENTER)
    fande("play", "--first", "fed", "--seed", 1, "--out", "bots.fande")
    assert json.loads(result.stdout)["finished"]
    assert "Enter gives" in result.stderr
    assert saved().record.final_position().ships == saved("bots.fande").record.final_position().ships


def test_typed_orders_numbers_and_mistakes(fande):
    typed = "\ufeff3rd at 2010: ALL # a comment\r\n# alone\n"
    typed += "4th at 2010: all\nmvoe\n99\n\n\xe9\n2\nundo\noverbuild FF\n\nquit\n"
    shown = fande(*HUMAN, input=typed).stdout
    mine = orders(side=FEDERATION)
    assert (mine[0], *mine[2:]) == ("3rd at 2010: rest", "overbuild FF", "done")
    for message in ("(rule S2)", "did you mean move", "no option 99", "Taken back: overbuild CA"):
        assert message in shown


def test_bytes_that_are_no_text_are_refused_like_any_typing(fande):
    assert "neither an order nor a command" in fande(*HUMAN, input=b"\xff\xfe\x00\x1b[2J\n").stdout


def test_the_commands_change_nothing(fande):
    typed = (
        "\n\nhelp\noptions\nreach 2410\nreach\nlook\nlook 2010\nlook 1\nscore\nthreats 2010\nproposal\nauto battle\n"
    )
    shown = fande(*HUMAN, input=typed).stdout
    for text in (
        "At any prompt",
        "2410 may send",
        "may go to",
        "name a hex with ships",
        "command points",
        "next to 1910",
    ):
        assert text in shown
    for text in ("is not a hex", "If the game ended now", "attack from", "no battle is being fought"):
        assert text in shown
    assert (saved().game.decision().name, len(orders())) == ("movement", 3)


def test_a_forced_choice_is_not_asked_and_undo_passes_over_it(fande, monkeypatch):
    monkeypatch.setattr(Production, "forced", True)
    assert "Build and convert" not in fande(*HUMAN, input="\n").stdout
    assert saved().record.steps[-1].extra == FORCED
    fande("play", "--resume", "game.fande", input="undo\n")
    assert not orders()


def test_a_hint_becomes_the_proposal(fande, monkeypatch):
    from fande.players import admiral

    monkeypatch.setattr(admiral, "hint", lambda view, decision: admiral.Hint(decision.default(), "Wait.", 0))
    assert "The admiral: Wait." in fande(*HUMAN, input="\nhint\n\n").stdout
    assert orders()[-1] == "done"


def test_the_map_is_kept_up_to_date_and_takes_nobodys_file(fande):
    Path("game.svg").write_text("mine")
    fande(*HUMAN, input="map\n\n")
    assert Path("game.svg").read_text() == "mine"
    assert 'data-side="klingon"' in Path("game-2.svg").read_text()


def test_every_decision_of_a_wild_game_can_be_explained():
    recording, player, names = Recording(Header(dice="entered")), RandomPlayer(5), {}
    while recording.game.pending:
        decision = recording.game.decision()
        names[decision.name] = names.get(decision.name, 0) + 1
        if names[decision.name] <= 3:
            assert list(explanations.option_lines(decision))
            assert explanations.examples(decision)
            assert all(explanations.facts(decision))
        if isinstance(decision, Roll):
            recording.answer(decision.options()[len(recording.record.steps) * 7 % 6])
        else:
            take_turn(recording.game, player, decision, recording)
    assert len(names) >= 18


def test_auto_lasts_for_a_battle_a_turn_or_the_game(fande):
    fande(*HUMAN, input="auto\nauto\nauto phase\n\nauto\n")
    told = [event[0] for step in saved().record.steps for event in step.told]
    assert told.count("BattleEnded") == 1
    fande("play", "--resume", "game.fande", input="auto turn\n")
    assert saved().game.position.mover is not FEDERATION
    assert "tournament score" in fande("play", "--resume", "game.fande", input="auto game\n").stdout
    assert saved().game.over


def test_each_answer_is_saved_before_it_is_acknowledged(fande, monkeypatch):
    say, on_disk = Terminal.say, []

    def checking(terminal, *lines):
        on_disk.extend(orders() for line in lines if "Federation: 3rd at" in line)
        say(terminal, *lines)

    monkeypatch.setattr(Terminal, "say", checking)
    fande(*HUMAN, input="3rd at 2010: all\n")
    assert on_disk == [["3rd at 2010: rest"]]


def test_a_resumed_game_is_the_game_that_was_never_stopped(fande):
    Path("plan.txt").write_text("side: Klingon\nsetup\n  East at 1811: all\n")
    players = (*HUMAN, "--klingon", "plan.txt")
    fande(*players, "--out", "whole.fande", input="auto game\n")
    assert "fande play --resume game.fande --klingon plan.txt" in fande(*players, input="\n" * 12).stdout
    fande("play", "--resume", "game.fande", "--klingon", "plan.txt", input="auto game\n")
    assert sorted(orders()) == sorted(orders("whole.fande"))
    assert not any(step.note for step in saved().record.steps)


@pytest.mark.parametrize("name", ["planted:Bot", "planted.txt"])
def test_a_record_alone_has_nothing_imported_or_opened(fande, name):
    Path("planted.py").write_text("raise SystemExit('imported')")
    Path("planted.txt").write_text("side: Klingon")
    Recording(Header(("human", name), "seeded", 1, FEDERATION)).record.save(Path("game.fande"))
    assert "with --klingon" in fande("play", "--resume", "game.fande", status=1).output
    fande("play", "--resume", "game.fande", "--klingon", "passive", input="\n")
    assert "Enter gives" in fande("play", "--resume", "game.fande", input="").stdout  # it remembers the change


def test_what_cannot_be_resumed(fande):
    Recording(Header(dice="two-party")).record.save(Path("mail.fande"))
    assert "fande mail" in fande("play", "--resume", "mail.fande", status=1).output
    assert "cannot change" in fande("play", "--resume", "mail.fande", "--seed", 2, status=2).output
    assert "cannot read" in fande("play", "--resume", "missing.fande", status=1).output


def test_a_new_game_leaves_an_old_one_alone(fande):
    fande(*HUMAN, input="\n")
    before = Path("game.fande").read_text()
    assert "saved in game-2.fande" in fande(*HUMAN, input="").stdout
    assert Path("game.fande").read_text() == before


def test_another_programs_save_is_not_written_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file, record = SavedGame(Path("ours.fande")), Recording(Header()).record
    file.save(record).write_text("theirs")
    with pytest.raises(Refused, match="another program"):
        file.save(record)
    assert file.rescue(record) == Path("game.fande")
    assert Path("ours.fande").read_text() == "theirs"


def test_real_dice_are_typed_in(fande):
    shown = fande("play", "--dice", "ask", input="\n7\nauto\n6\ndie 1\n" + "4\n" * 900).stdout
    for message in ("roll a die", "a die shows 1 to 6", "yours to roll", "dice, mean 4.00"):
        assert message in shown
    assert orders()[:2] == ["die 6", "die 1"]
    assert saved().game.over
    assert saved().record.header.dice == "entered"


def test_two_people_answer_secrets_on_a_screen_that_is_then_wiped(fande, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")  # rich then takes the captured output for a terminal
    monkeypatch.setenv("TERM", "xterm")
    shown = fande(*HUMAN, "--klingon", "human", input="\n" * 60).stdout
    before, _, rest = shown.partition("\x1b[?1049h")
    private, _, after = rest.partition("\x1b[?1049l")
    assert before.rstrip().endswith("look away.")
    assert private.count("Enter gives: force:") == 1
    assert "\x1b[2J" in private
    assert after.lstrip().startswith("== ")


@pytest.mark.parametrize("attended", [True, False])
def test_ask_me_stops_only_where_there_is_a_terminal(fande, monkeypatch, attended):
    monkeypatch.setattr(Terminal, "attended", attended)
    Path("plan.txt").write_text("side: Klingon\nstanding orders\n  ask me about retreat\n")
    result = fande("play", "--klingon", "plan.txt", "--seed", 1, "--out", "game.fande", "--json", input="")
    assert json.loads(result.stdout)["finished"] is not attended
    assert [decision.name for decision in saved().game.pending] == ["retreat"] * attended


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [("1 / 0", 1, "ZeroDivisionError"), ("raise KeyboardInterrupt", 130, "Interrupted"), ("return 3", 1, "answered")],
)
def test_the_game_so_far_outlives_a_bot(fande, monkeypatch, fault, status, message):
    monkeypatch.delitem(sys.modules, "shaky", raising=False)
    Path("shaky.py").write_text(
        f"from fande.players.captain import Captain\nclass Bot(Captain):\n  def movement(self, *_): {fault}"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    result = fande("play", "--klingon", "shaky:Bot", "--seed", 1, "--json", status=status)
    assert message in result.stderr
    assert not result.stdout
    assert (saved().game.decision().name, saved().game.decision().side) == ("movement", SIDES[1])
