"""A real scheduler and real worker processes, all on loopback."""

import contextlib
import functools
import json
import os
import pickle
import signal
import socket

import joblib
import numpy as np
import pytest
import typer

import balancer
from balancer import InputError
from balancer.cli import app
from balancer.simulate import cluster, parcels
from balancer.simulate.engine import play_batch
from balancer.simulate.results import Results
from balancer.simulate.runner import play_on
from balancer.simulate.workers import in_parallel
from balancer.studies.running import match_for
from tests.storage.commands import (
    PATIENCE,
    RUN,
    command,
    copy_of_duel,
    edit,
    figures,
    play,
    python,
    sends_signals,
    started,
    wait_for,
)
from tests.toy import SKIRMISH

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
QUIET = {"DASK_LOGGING__DISTRIBUTED": "critical"}
"""Nobody reads their pipes."""


@contextlib.contextmanager
def scheduler(folder):
    """Its process and a client. It cannot import the toy game, and has no need to."""
    file = folder / "scheduler.json"
    with python("-m", "dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file, **QUIET) as process:
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        with distributed.Client(json.loads(file.read_text())["address"], set_as_default=False) as client:
            yield process, client


@contextlib.contextmanager
def worker(client, folder, preload="tests.toy"):
    before = client.nthreads().keys()
    options = ["--nthreads", 1, "--no-nanny", "--preload", preload, "--local-directory", folder]
    with python("-m", "dask", "worker", client.scheduler.address, *LOOPBACK, *options, **QUIET) as process:
        joined = wait_for(lambda: client.nthreads().keys() - before)
        yield process
    if client.status == "running":
        wait_for(lambda: not joined & client.nthreads().keys())


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Of a cluster with one worker."""
    folder = tmp_path_factory.mktemp("dask")
    play(1)
    with scheduler(folder) as (_, client), worker(client, folder):
        yield client


def through(client):
    return joblib.parallel_config(backend="dask", client=client)


def batch_task():
    """As training sends them."""
    match = match_for(SKIRMISH, 3, "regular")
    scenario, players, seats = match.scenario, match.players, match.seats(0, 20)
    return lambda: (os.getpid(), play_batch(scenario, players, 3, np.arange(20), seats)[0].rows.tobytes())


def test_the_option_plays_the_same_games_elsewhere(client, tmp_path, monkeypatch, capsys):
    options = ["--games", 3000, "--out", tmp_path, "--cluster", client.scheduler.address]
    with distributed.get_task_stream(client) as tasks:
        status, out, _ = command(monkeypatch, capsys, *RUN, *options)
    assert status == 0
    assert len(tasks.data) > 1
    assert figures(json.loads(out)) == figures(balancer.read(tmp_path)) == figures(play(3000))


@pytest.mark.parametrize("backend", ["dask", "loky"])
def test_parallel_config_sends_any_task_to_other_processes(client, backend):
    task, preloading = batch_task(), {"initializer": __import__, "initargs": ["tests.toy"]}
    with through(client) if backend == "dask" else joblib.parallel_config("loky", **preloading):
        outcomes = list(in_parallel([task] * 3, 2))
    assert [rows for _, rows in outcomes] == [task()[1]] * 3
    assert os.getpid() not in {pid for pid, _ in outcomes}


STUDIES = {
    "compare": lambda: balancer.compare(SKIRMISH, games=100, changes={"cap": 9}, skill="regular").frame,
    "sweep": lambda: balancer.sweep(SKIRMISH, {"sides.red.forces.gunner": [3, 4]}, 100, skill="regular").frame,
    "training": lambda: play(100, skill="veteran").games,
}


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_finds_the_same_on_a_cluster(client, name, tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCER_CACHE", str(tmp_path / "there"))
    with through(client), distributed.get_task_stream(client) as tasks:
        there = STUDIES[name]()
    monkeypatch.setenv("BALANCER_CACHE", str(tmp_path / "here"))
    assert tasks.data
    assert there.equals(STUDIES[name]())


def test_a_killed_worker_changes_nothing(client, tmp_path):
    results = Results(match_for(SKIRMISH, 0, "regular"))
    with worker(client, tmp_path) as doomed, through(client):

        def kill_midway(games):
            if results.count >= 20_000:
                doomed.kill()

        play_on(results, 100_000, None, kill_midway, size=2000)
        assert doomed.wait(PATIENCE) != 0
    assert figures(results) == figures(play(100_000))


def test_a_worker_with_other_rules_is_refused(client, tmp_path, monkeypatch, capsys):
    game, adding = copy_of_duel(tmp_path / "games")
    edit(game / "play.py", "roll <= kind.attack", "roll < kind.attack")
    (tmp_path / "edited.py").write_text(adding)
    with worker(client, tmp_path, tmp_path / "edited.py"):
        options = ["--games", 5000, "--out", tmp_path / "run", "--cluster", client.scheduler.address]
        status, out, err = command(monkeypatch, capsys, *RUN, *options)
        with through(client), pytest.raises(InputError, match="other rules for the game duel"):
            list(in_parallel([batch_task()] * 40, None))
    assert (status, out) == (2, "")
    assert "other rules for the game duel" in err
    assert figures(play(5000, out=tmp_path / "run")) == figures(play(5000))


def test_a_tasks_own_error_comes_back(client):
    with through(client), pytest.raises(ZeroDivisionError):
        list(in_parallel([functools.partial(divmod, 1, 0)], None))


@sends_signals
def test_ctrl_c_stops_a_run_on_a_cluster(client, tmp_path):
    with started(*RUN, "--games", 10**10, "--out", tmp_path, "--cluster", client.scheduler.address) as run:
        wait_for(lambda: list(tmp_path.glob("games/*.parquet")))
        run.send_signal(signal.SIGINT)
        out, _ = run.communicate(timeout=PATIENCE)
    assert run.returncode == 130
    assert balancer.read(tmp_path).to_dict() == json.loads(out)


def test_a_cluster_that_cannot_play_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with scheduler(tmp_path) as (process, client), cluster.on_cluster(client.scheduler.address):
        with pytest.raises(InputError, match="no workers"):
            play(100)
        process.kill()
        with pytest.raises(InputError, match="scheduler stopped answering"):
            play(100)


def test_a_wrong_address_is_bad_input(monkeypatch, capsys):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{deaf.getsockname()[1]}", "tcp://127.0.0.1:port", ""):
            status, _, err = command(monkeypatch, capsys, *RUN, "--cluster", address)
            assert status == 2
            assert err.startswith("error: --cluster")


def test_a_task_holds_no_tables():
    match = match_for(SKIRMISH, 0, "regular")
    parcel = parcels.packed(functools.partial(match.play, 0, 10))
    assert len(parcel) < 10_000
    assert pickle.loads(parcel).rows.tobytes() == match.play(0, 10).rows.tobytes()


def test_every_command_that_plays_takes_a_cluster():
    for name, its in typer.main.get_command(app).commands.items():
        options = {option for parameter in its.params for option in parameter.opts}
        assert bool({"--jobs", "--seed"} & options) == ("--cluster" in options), name
