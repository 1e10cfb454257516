"""A real scheduler and real worker processes, all on the loopback interface."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from distributed import LocalCluster

from fande.lab import cluster
from fande.lab.match import match
from fande.model.errors import Refused

STUDY = "explore", "raid.txt", "north.txt", "--vs", "sample_bots:Hostage", "--games", 30, "--seed", 0, "--json"
WORKER = "-m", "distributed.cli.dask_worker", "--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"
LOOPBACK = "127.0.0.1:0"


@pytest.fixture
def scheduler(tmp_path):
    options = {"dashboard_address": LOOPBACK, "scheduler_kwargs": {"dashboard": False}, "protocol": "tcp://"}
    with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, **options) as local:
        yield local


def test_a_study_outlives_a_killed_worker_and_gives_the_same_numbers(fande, scheduler, until, monkeypatch, tmp_path):
    alone = json.loads(fande(*STUDY, "--jobs", 1).stdout)
    address, note = scheduler.scheduler_address, tmp_path / "hostage"
    monkeypatch.setenv("HOSTAGE_NOTE", str(note))
    with ExitStack() as closing:
        workers = {}
        for _ in range(2):
            words = [
                sys.executable,
                *WORKER,
                f"--dashboard-address={LOOPBACK}",
                f"--local-directory={tmp_path}",
                address,
            ]
            worker = closing.enter_context(subprocess.Popen(words, stderr=subprocess.DEVNULL))
            closing.callback(worker.kill)
            workers[worker.pid] = worker
        until(lambda: len(scheduler.scheduler.workers) == 2)

        with ThreadPoolExecutor(1) as thread:
            killing = thread.submit(lambda: workers[int(until(lambda: note.exists() and note.read_text()))].kill())
            shared = json.loads(fande(*STUDY, "--scheduler", address).stdout)
            killing.result()
        assert sorted(worker.poll() is None for worker in workers.values()) == [False, True]
        assert shared | {"seconds": 0} == alone | {"seconds": 0}

        refusal = fande("match", "passive", "sample_bots:Raises", "--scheduler", address, status=1).stderr
        assert "Raises failed at its movement decision" in refusal

        with monkeypatch.context() as patch, pytest.raises(Refused, match="has another version of fande"):
            patch.setattr(cluster, "PACKAGE", tmp_path)
            cluster.Cluster(address)

        def pull_the_plug(done, _):
            if done == 4:
                scheduler.close()

        with cluster.Cluster(address) as farm:
            cut_short = match("passive", "north.txt", 100_000, jobs=farm, progress=pull_the_plug)
        assert cut_short.games >= 4
        assert "the scheduler was lost" in cut_short.stopped


def test_a_scheduler_without_workers_is_refused(fande, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0)
    assert "has no workers" in fande(*STUDY, "--scheduler", scheduler.scheduler_address, status=1).stderr


def test_an_unreachable_scheduler_is_refused(fande, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:  # held, so that nothing else can be listening there
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert f"cannot reach a scheduler at {address}" in fande(*STUDY, "--scheduler", address, status=1).stderr


@pytest.mark.parametrize(
    "address", [" ", "no such::address", "tcp://127.0.0.1", "127.0.0.1:port", "post://127.0.0.1:0"]
)
def test_what_is_no_address_is_refused(fande, address):
    assert "is not a scheduler's address" in fande(*STUDY, "--scheduler", address, status=1).stderr


def test_a_scheduler_and_jobs_together_are_wrong_usage(fande):
    assert "not both" in fande(*STUDY, "--scheduler", " ", "--jobs", 2, status=2).stderr


def test_without_dask_the_extra_is_named(fande, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "fande[cluster]" in fande(*STUDY, "--scheduler", " ", status=1).stderr
