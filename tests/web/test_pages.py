"""The odds calculator and the lab, and the command that serves them."""

import json
import re
import subprocess
import sys
import threading

import httpx
import pytest

from fande.analysis.odds import battle_odds, read_matchup
from fande.web.pages.odds import EXAMPLES
from fande.web.server import serving


def test_the_calculator_shows_the_odds_that_the_command_gives(site, rules, monkeypatch):
    monkeypatch.setattr("fande.web.pages.odds.SECONDS", None)
    reply = site.client.get("/odds", params={"federation": "bats", "klingon": "2 D7"})
    odds = battle_odds(read_matchup(rules, "BATS", "2xD7"))
    shown = float(re.search(r'class="klingon" x="[^"]*" width="([^"]*)"', reply.text)[1])
    assert shown == odds.attacker_holds.mean
    assert "Klingon read as 2xD7" in reply.text


@pytest.mark.parametrize("query", EXAMPLES.values(), ids=EXAMPLES)
def test_the_calculators_examples_work(site, query, monkeypatch):
    monkeypatch.setattr("fande.web.pages.odds.SECONDS", 0.01)
    assert "holds the hex" in site.client.get("/odds", params=query).text


def test_a_refused_question_keeps_what_was_typed(site):
    reply = site.client.get("/odds", params={"federation": "BATS, 3xD7", "klingon": "F5"})
    assert reply.status_code == 400
    assert "D7 is a Klingon ship" in reply.text
    assert ">BATS, 3xD7</textarea>" in reply.text


def test_a_set_up_made_here_is_compared_in_the_lab(site, raid):
    site.client.post(f"{site.start().order(raid['federation']).address}/setup/federation")
    site.client.post(
        "/lab/compare", data={"side": "federation", "plan": ["federation-setup-1.txt", "captain"], "games": 2}
    )
    with site.client.app.state.lab.lock:
        study = site.client.app.state.lab.study
    assert [trial.player.name for trial in study.trials] == ["federation-setup-1.txt", "captain"]
    assert "Mean tournament score" in site.client.get("/lab").text


def test_one_comparison_runs_at_a_time_and_can_be_stopped(site):
    asked = {"side": "klingon", "plan": "captain", "games": 10_000}
    assert site.client.post("/lab/compare", data=asked).headers["Refresh"]
    assert "running already" in site.client.post("/lab/compare", data=asked).text
    site.client.post("/lab/stop", data=asked)
    with site.client.app.state.lab.lock:
        pass
    assert "stopped by hand" in site.client.get("/lab").text


def test_a_folder_or_port_in_use_is_refused(tmp_path, rules, fande):
    with serving(tmp_path / "one", rules) as server:
        assert "another fande serve" in fande("serve", "one", "--port", 0, status=1).output
        assert "cannot listen" in fande("serve", "two", "--port", httpx.URL(server.url).port, status=1).output
    (tmp_path / "file").touch()
    assert "cannot keep games" in fande("serve", "file", "--port", 0, status=1).output


def test_naming_a_host_puts_the_hosts_pages_behind_a_key(tmp_path, rules):
    with serving(tmp_path, rules, names=["table.example"]) as server, httpx.Client(trust_env=False) as client:
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            assert client.get(server.url.partition("host/")[0]).status_code == 403
            assert client.get(server.url, follow_redirects=True).status_code == 200
        finally:
            server.stop()
            thread.join()


def test_the_command_listens_on_loopback_and_an_answer_outlives_a_kill(site):
    command = [sys.executable, "-m", "fande", "serve", site.folder, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads("".join(server.stdout.readline() for _ in range(4)))["url"]
            with httpx.Client(base_url=url, trust_env=False, follow_redirects=True, timeout=30) as client:
                page = client.post("/games", data={"side": "klingon", "first": "klingon"})
                answer = {"stamp": re.search(r'data-stamp="(.*?)"', page.text)[1], "order": "East at 1811: D7C"}
                client.post(f"{page.url.path}/answer", data=answer).raise_for_status()
        finally:
            server.kill()
    assert url.startswith("http://127.0.0.1:")
    assert "1811: Klingon D7C" in site.tab(page.url.path).text
