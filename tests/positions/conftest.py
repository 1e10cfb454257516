from pathlib import Path

import pytest

MID_GAME = """start: turn 2, Klingon, economics, Federation first
Klingon EP: 2
Klingon at 1811: D7C, 3xD7, 2xD6*
Klingon reserve at 1710: C8, 3xD7, F5S
Federation at 2010: DN, 4xCA, CVS(2)
Federation bases at 2012: BATS*
Federation lost BATS: 2008
devastated: 2106
"""


@pytest.fixture
def board(fande):
    """The name of a position file in the folder that commands are run in."""
    Path("board.txt").write_text(MID_GAME)
    return "board.txt"
