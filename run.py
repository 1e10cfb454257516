"""Run fande from a clone, with nothing installed but Python 3.11 or later.

    python3 run.py play     any fande command
    python3 run.py test     the tests; further words go to pytest

The first run makes a virtual environment in .venv and installs into it. The system's own packages are left alone.
"""

import hashlib
import importlib.util
import json
import os
import signal
import subprocess
import sys
import tempfile
import urllib.parse
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = "https://pypi.org/pypi/pip/json"


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run by whatever Python there is)
        sys.exit("fande needs Python 3.11 or later")
    testing = words[:1] == ["test"]
    try:
        install(".[dev]" if testing else ".")
        if testing:
            return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *words[1:]], cwd=ROOT)
        with subprocess.Popen([PYTHON.with_name("fande"), *words]) as command:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for fande, which may have a game to save
            return command.wait()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"fande could not be set up in {ENVIRONMENT}: {error}")


def install(what: str) -> None:
    """Install the project at its locked versions, unless that has been done since they or the core last changed."""
    import tomllib

    core = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["fande"]["compiled"]
    folders = {file.parent for pattern in core for file in ROOT.glob(pattern)}
    files = [ROOT / "pyproject.toml", ROOT / "requirements.lock", *sorted(f for d in folders for f in d.glob("*.py"))]
    recipe = (what + os.environ.get("FANDE_PLAIN", "")).encode() + b"".join(file.read_bytes() for file in files)
    done = ENVIRONMENT / f"installed-{hashlib.sha256(recipe + bytes(ROOT)).hexdigest()[:16]}"
    if done.exists() and PYTHON.exists():
        return
    print(f"Setting up {ENVIRONMENT} and compiling the referee. This takes a minute or two, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=has_pip_to_give())
    with tempfile.TemporaryDirectory() as scratch:
        has_pip = subprocess.call([PYTHON, "-c", "import pip"], stderr=subprocess.DEVNULL) == 0
        pip = ["-m", "pip"] if has_pip else [fetch_pip(Path(scratch)) / "pip"]
        options = ["--quiet", "--disable-pip-version-check", "--constraint", "requirements.lock", "--editable", what]
        subprocess.run([PYTHON, *pip, "install", *options], cwd=ROOT, stdout=sys.stderr, check=True)
    for earlier in ENVIRONMENT.glob("installed-*"):
        earlier.unlink()
    done.touch()


def has_pip_to_give() -> bool:
    """Debian and Ubuntu ship Python without the module that puts pip into a virtual environment."""
    return importlib.util.find_spec("ensurepip") is not None


def fetch_pip(folder: Path) -> Path:
    """The newest pip, as a wheel that can be run where it lies."""
    with urllib.request.urlopen(PIP, timeout=60) as listing:
        wheel = next(file for file in json.load(listing)["urls"] if file["filename"].endswith(".whl"))
    with urllib.request.urlopen(urllib.parse.urljoin(PIP, wheel["url"]), timeout=60) as download:
        (folder / "pip.whl").write_bytes(download.read())
    return folder / "pip.whl"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
