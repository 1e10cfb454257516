"""The manual's bot and its table of decisions, and what `import fande` gives."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import get_type_hints

import pytest

import fande as package

PAGE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text("utf-8")
BOT = re.search(r"```python file=stubborn.py\n(.*?)```", PAGE, re.S)[1]


def python(*words, folder=None):
    return subprocess.run([sys.executable, *words], cwd=folder, check=True, capture_output=True, text=True).stdout


def test_the_example_bot_is_twenty_lines_and_runs_as_module_and_class(tmp_path):
    assert len(BOT.splitlines()) <= 20
    (tmp_path / "stubborn.py").write_text(BOT, "utf-8")
    # With -P, as under the console script, Python itself does not look in the working folder.
    printed = python(
        "-P", "-m", "fande", "play", "--klingon", "stubborn:Stubborn", "--seed", "1", "--json", folder=tmp_path
    )
    assert json.loads(printed)["klingon"]["player"] == "stubborn:Stubborn"


def test_the_example_bot_differs_from_the_captain_in_what_it_overrides_and_nothing_else():
    names, changed = {}, set()
    exec(BOT, names)

    class Watched(names["Stubborn"]):
        def decide(self, view, decision):
            order = super().decide(view, decision)
            if order != package.Captain(self.seed).decide(view, decision):
                changed.add(decision.name)
            return order

    for seed in range(3):
        package.new_game(seed).play(Watched, Watched)
    assert changed == {"intensity", "direction", "retreat"}


def test_the_table_of_decisions_is_whole_and_true():
    rows = re.findall(r"^\| `(\w+)` \| `([A-Z]\w+)` \| (.*?) \|(.*)\|$", PAGE, re.M)
    assert {kind for _, kind, *_ in rows} == set(package.decisions.__all__) - {"Roll"}
    assert {method for method, *_ in rows} == {
        name for name, value in vars(package.Player).items() if callable(value) and "decision" in get_type_hints(value)
    } - {"decide"}
    for method, kind, answers, helps in rows:
        decision = getattr(package.decisions, kind)
        assert decision.name == method
        assert all(hasattr(package.orders, name) for name in re.findall(r"`(\w+)`", answers))
        assert all(hasattr(decision, name) for name in re.findall(r"`(\w+)", helps)), kind


def test_importing_the_package_loads_nothing_until_a_name_is_used():
    loaded = "import sys; print(*sorted(name for name in sys.modules if name.startswith('fande')))"
    assert python("-c", f"import fande; {loaded}").split() == ["fande", "fande.compiled"]
    assert "fande.api" not in python("-c", f"import fande.cli; {loaded}").split()


def test_every_public_name_is_there_and_no_other():
    names = {}
    exec("from fande import *", names)
    assert set(package.__all__) == names.keys() - {"__builtins__"} <= set(dir(package))
    with pytest.raises(AttributeError, match="new_gaem"):
        _ = package.new_gaem
