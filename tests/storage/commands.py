"""Runs the command line with the toy game, in this process or in one of its own."""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import balancer
from balancer.cli import main
from tests.toy import SKIRMISH

CHECKOUT = Path(__file__).parents[2]
PATIENCE = 120
"""Seconds. Only a hang should reach it."""
RUN = ["run", SKIRMISH, "--skill", "regular", "--json"]

sends_signals = pytest.mark.skipif(sys.platform == "win32", reason="one process cannot press Ctrl-C in another")


def play(games, scenario=SKIRMISH, **options):
    return balancer.run(scenario, games, **{"skill": "regular", "jobs": 1} | options)


def figures(results):
    """All that must be the same for the same games."""
    data = results if isinstance(results, dict) else results.to_dict()
    return {key: value for key, value in data.items() if key != "seconds"}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".balancer-lock"}


def command(monkeypatch, capsys, *arguments):
    """The exit status, stdout and stderr."""
    monkeypatch.setattr(sys, "argv", ["balancer", *map(str, arguments)])
    with pytest.raises(SystemExit) as leaving:
        main()
    return (leaving.value.code, *capsys.readouterr())


@contextlib.contextmanager
def python(*arguments, **environment):
    """A process that can import the tests, and that is gone after the block."""
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(CHECKOUT)} | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def started(*arguments, first="", **environment):
    """The command in a process of its own, which runs the code `first` before it."""
    # A process started in the background inherits an order to ignore Ctrl-C.
    listening = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    code = f"{listening}\nimport tests.toy\n{first}\nfrom balancer.cli import main\nmain()"
    return python("-c", code, *arguments, **environment)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def copy_of_duel(folder, name="duel"):
    """The copy's folder, and the code that adds it to the games ahead of the original."""
    shutil.copytree(SKIRMISH.with_name("duel"), folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    return folder / name, f"import balancer.games; balancer.games.__path__.insert(0, {str(folder)!r})"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
