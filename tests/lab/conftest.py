import os
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SETUPS = {
    "north.txt": "side: Klingon\ndefault: passive\nsetup\n East at 1707: all\n",
    "raid.txt": "side: Klingon\ndefault: passive\nsetup\n East at 1811: all\nturn 1\n move 1811 -> 2010: all\n",
    "fed.txt": "side: Federation\ndefault: passive\nsetup\n 3rd at 2010: all\n",
    "illegal.txt": "side: Klingon\nsetup\n East at 1411: all\n",
}


@pytest.fixture(autouse=True)
def lab_folder(tmp_path, monkeypatch):
    """An empty folder but for some set-ups, with the sample bots in reach of this process and its children."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(HERE)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")])))
    for name, text in SETUPS.items():
        (tmp_path / name).write_text(text)


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)
        return found

    return wait
