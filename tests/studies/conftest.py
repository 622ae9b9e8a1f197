import json
import sys

import pytest

from balancer.cli import main
from tests.toy import SKIRMISH

DUEL = """
game = "duel"
map = "pit.toml"
first = "red"
turns = 1

[sides.red]
set-up = "0101"
forces = { gunner = 1 }

[sides.blue]
set-up = "0201"
forces = { depot = 1 }

[[victory]]
level = "razed"
winner = "red"
when = { destroyed = "blue", units = "depot" }
at-once = true

[[victory]]
level = "held"
winner = "blue"
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, holding the toy skirmish."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "skirmish.toml").write_text(SKIRMISH.read_text())
    return tmp_path


@pytest.fixture
def raid(folder):
    """Each red gunner shoots at a depot once a turn, so red wins with chance 1 - (1 - attack / 6) ** shots."""
    (folder / "pit.toml").write_text('grid = """\n   01 02\n01 .  .\n"""\n')
    (folder / "raid.toml").write_text(DUEL)
    return "raid.toml"


class Command:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        return " ".join(self.out.split())


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["balancer", *(part for word in words for part in _split(word))])
        with pytest.raises(SystemExit) as leaving:
            main()
        return Command(leaving.value.code, *capsys.readouterr())

    return run


def _split(word):
    return word.split() if isinstance(word, str) else word


@pytest.fixture
def interrupt_after(monkeypatch):
    """Press Ctrl-C when the progress bars have been advanced by this many games."""

    def arm(games):
        done = []

        def advance(steps):
            done.append(steps)
            if sum(done) >= games:
                raise KeyboardInterrupt

        monkeypatch.setattr("balancer.simulate.progress.no_progress", advance)

    return arm
