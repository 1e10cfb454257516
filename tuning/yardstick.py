"""The scripted bots that came before tuning, taken from git history so that they play under today's rules."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

COMMIT = "2876241"
PARTS = ("tactics", "players/captain", "players/admiral", "players/tactical.py", "players/exploiters.py")
_IMPORT = re.compile(r"fande\.(tactics|players\.(?:captain|admiral|tactical|exploiters))\b")
#: Where they call the referee in a way that has since changed.
_RENAMED = {"only_into=not defending": "0 if defending else board.next_to[hex]"}

CAPTAIN, ADMIRAL = "yardstick.players.captain:Captain", "yardstick.players.admiral:Admiral"
EXPLOITERS = [f"yardstick.players.exploiters:{name}" for name in ("Doomstack", "Turtle", "Raider")]


def _git(*words: str) -> str:
    return subprocess.run(
        ["git", *words], cwd=Path(__file__).parent.parent, check=True, capture_output=True, text=True
    ).stdout


def unpack() -> tempfile.TemporaryDirectory[str]:
    """Make them a package called `yardstick`, which can be imported until the folder is cleaned up."""
    folder = tempfile.TemporaryDirectory()
    for path in _git("ls-tree", "-r", "--name-only", COMMIT, *(f"fande/{part}" for part in PARTS)).split():
        file = Path(folder.name, path.replace("fande", "yardstick", 1))
        file.parent.mkdir(parents=True, exist_ok=True)
        source = _IMPORT.sub(r"yardstick.\1", _git("show", f"{COMMIT}:{path}"))
        for old, new in _RENAMED.items():
            source = source.replace(old, new)
        file.write_text(source, "utf-8")
    sys.path.append(folder.name)
    return folder
