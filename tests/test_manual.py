"""The manual's examples, run as a reader would: each page from top to bottom in an empty folder."""

import re
import shlex
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.M | re.S)
RUNNABLE = [page for page in PAGES if re.search(r"^```(console|python)", page.read_text("utf-8"), re.M)]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_run(page, fande, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    names = {"__name__": "manual"}
    for language, file, body in BLOCK.findall(page.read_text("utf-8")):
        if file:
            (tmp_path / file).parent.mkdir(exist_ok=True)
            (tmp_path / file).write_text(body, "utf-8")
        elif language == "python":
            exec(compile(body, page.name, "exec"), names)
        elif language == "console":
            for command in re.findall(r"^\$ fande (.*)", body.replace("\\\n", ""), re.M):
                fande(*shlex.split(command, comments=True))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
