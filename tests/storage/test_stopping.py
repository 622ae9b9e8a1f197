"""Real processes, stopped in the middle. benchmarks/footprint.py times the answer to Ctrl-C."""

import json
import signal

import pytest

import balancer
from tests.storage.commands import PATIENCE, RUN, figures, play, sends_signals, started, wait_for

ENDLESS = ["--games", 10**10]
SMALL_FILES = "from balancer.simulate import recording; recording.PART_BYTES = 100_000"
STUCK = """
import sys, time
from balancer.simulate import engine
usual = engine.play_batch
def stuck(scenario, players, seed, games, seats):
    if len(games) and games[0] > 0:
        print("stuck", file=sys.stderr, flush=True)
        time.sleep(3600)
    return usual(scenario, players, seed, games, seats)
engine.play_batch = stuck
"""


def wait_for_games(folder):
    wait_for(lambda: len(list(folder.glob("games/*.parquet"))) > 1)


def assert_resumes(folder):
    games = balancer.read(folder).count + 1000
    assert figures(play(games, out=folder)) == figures(play(games))
    assert balancer.read(folder).games.equals(play(games).games)


@sends_signals
def test_ctrl_c_prints_and_stores_the_games_so_far(tmp_path):
    with started(*RUN, *ENDLESS, "--jobs", 2, "--out", tmp_path, first=SMALL_FILES) as run:
        wait_for_games(tmp_path)
        run.send_signal(signal.SIGINT)
        out, err = run.communicate(timeout=PATIENCE)
    printed = json.loads(out)
    assert (run.returncode, printed["interrupted"]) == (130, True)
    assert err.splitlines()[-1].endswith("The same command will go on from there.")
    assert "Warning" not in err
    assert balancer.read(tmp_path).to_dict() == printed
    assert_resumes(tmp_path)


@sends_signals
def test_ctrl_c_does_not_wait_for_a_long_game():
    with started(*RUN, *ENDLESS, "--jobs", 1, first=STUCK) as run:
        assert "stuck\n" in run.stderr
        run.send_signal(signal.SIGINT)
        printed = json.loads(run.communicate(timeout=PATIENCE)[0])
    assert run.returncode == 130
    assert figures(printed) == figures(play(printed["games"])) | {"interrupted": True}


@sends_signals
def test_ctrl_c_does_not_wait_for_the_compiler(tmp_path):
    with started(*RUN, BALANCER_CACHE=tmp_path) as run:
        assert run.stderr.readline().startswith("Compiling the rules of Duel")
        run.send_signal(signal.SIGINT)
        out, err = run.communicate(timeout=PATIENCE)
    assert (run.returncode, out, err.strip()) == (130, "", "")
    assert not list(tmp_path.rglob("*duel*"))


def test_a_second_run_is_kept_out_until_the_first_is_killed(tmp_path):
    with started(*RUN, *ENDLESS, "--jobs", 1, "--out", tmp_path, first=SMALL_FILES) as run:
        wait_for_games(tmp_path)
        with pytest.raises(balancer.InputError, match="another run is writing here"):
            play(10, out=tmp_path)
        assert balancer.read(tmp_path).count > 0
        run.kill()
    half_written = tmp_path / "games" / ".0123456789abcdef.balancer-draft"
    half_written.write_bytes(b"PAR1")
    assert balancer.read(tmp_path).interrupted
    assert_resumes(tmp_path)
    assert not half_written.exists()
