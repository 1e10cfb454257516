import pytest

from tests.mail.post import Seat, repeatable

KLINGON_PLAN = """side: Klingon
default: passive
setup
  East at 1811: all
  Northern Reserve at 1708: all
  Tholian Border at 2416: all
  Home at 1411: all
standing orders
  intensity 4, retreat when round >= 2
turn 1
  overbuild 2xD5
  move 1811 -> 2010: D7C, 3xD7, 3xD6
  move 1811 -> 2012: 3xF5Q
turn 2
  battle 2008: direct BATS
  move 1708 -> 2008: C8, 3xD7, D6M
"""
FED_PLAN = """side: Federation
default: passive
setup
  3rd at 2011: all
standing orders
  stand, stay
"""


@pytest.fixture(autouse=True)
def _same_dice():
    with repeatable(1):
        yield


@pytest.fixture
def table(tmp_path):
    """Makes a game that is set up, in which the Klingon player is about to seal his first turn."""

    def set_up(klingon_adds="", fed_adds=""):
        klingon, fed = Seat(tmp_path / "klingon"), Seat(tmp_path / "fed")
        klingon.options = "--player", klingon.orders(f"{KLINGON_PLAN}standing orders\n{klingon_adds}")
        fed.options = "--player", fed.orders(FED_PLAN + fed_adds)
        klingon.sit("--side", "klingon", "--first", "klingon")
        for sender, receiver in ((klingon, fed), (fed, klingon), (klingon, fed)):
            sender.send(receiver)
            receiver.sit()
        fed.send(klingon)
        return klingon, fed

    return set_up


@pytest.fixture
def replied(table):
    """The Klingon player has sealed turn 1 and has the reply in his folder. He alone could work out the dice."""
    klingon, fed = table()
    klingon.sit()
    klingon.send(fed)
    fed.sit()
    fed.send(klingon)
    return klingon, fed
