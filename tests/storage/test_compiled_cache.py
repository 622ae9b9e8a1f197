"""The cache of machine code, seen from separate processes that play a copy of the toy game."""

import json
import os
import shutil
import time

import numba
import numpy as np
import pytest

from balancer.kernel.compiler import compiled, entry
from tests.storage.commands import PATIENCE, RUN, copy_of_duel, edit, play, started

HIT = (
    "from balancer.kernel.compiler import compiled\n\n\n@compiled\ndef hits(roll, attack):\n    return roll <= attack\n"
)
DAY = 24 * 3600


def outcome(process):
    """What it found, and whether it compiled the game."""
    out, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, err
    return json.loads(out), "Compiling the rules" in err


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy with one rule in a file of its own, a second game beside it, and two first runs started at once."""
    folder = tmp_path_factory.mktemp("project")
    game, adding = copy_of_duel(folder / "games")
    (game / "rules").mkdir()
    (game / "rules/__init__.py").touch()
    (game / "rules/fire.py").write_text(HIT)
    edit(game / "play.py", "roll <= kind.attack", "hits(roll, kind.attack)")
    edit(game / "play.py", "from .state", "from .rules.fire import hits\nfrom .state")
    other, _ = copy_of_duel(folder / "games", "other")
    for name in ("play.py", "tables.py"):
        (other / name).write_text("raise SystemExit('the other game was imported')")

    def start():
        return started(*RUN, "--games", 200, "--jobs", 1, first=adding, BALANCER_CACHE=folder / "cache")

    with start() as one, start() as two:
        return folder, start, [outcome(one), outcome(two)]


def test_two_first_runs_at_once_both_play(project):
    _, _, firsts = project
    assert [found["digest"] for found, _ in firsts] == [play(200).digest] * 2
    assert any(has_compiled for _, has_compiled in firsts)


def test_running_one_game_compiles_no_other(project):
    folder, _, _ = project
    modules = {path.name.partition("-")[0] for path in (folder / "cache/compiled").iterdir()}
    assert {name for name in modules if name.startswith("balancer.games")} == {"balancer.games.duel.play"}
    assert not list(folder.glob("games/**/*.nb?"))


def test_a_later_process_hits_the_cache_until_a_rule_is_edited(project):
    folder, start, _ = project
    with start() as run:
        found, has_compiled = outcome(run)
    assert (found["digest"], has_compiled) == (play(200).digest, False)
    edit(folder / "games/duel/rules/fire.py", "roll <= attack", "roll > 100")
    with start() as run:
        found, has_compiled = outcome(run)
    assert (found["unfinished"], has_compiled) == (200, True)


def doubled(number):
    return 2 * number


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/compiled"


def is_cached(number=21):
    """Each call of `entry` starts as empty as a new process does."""
    function = entry(doubled)
    assert function(number) == number + number
    return bool(function.stats.cache_hits)


def test_each_signature_has_its_own_code(cache):
    assert [is_cached(number) for number in (21, 0.25, 21, 0.25)] == [False, False, True, True]


def test_bounds_checks_have_their_own_code(cache, monkeypatch):
    is_cached()
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", not numba.config.BOUNDSCHECK)
    assert not is_cached()


@pytest.mark.parametrize(
    "harm", [lambda old: b"", lambda old: old[:500], lambda old: old[:900] + b"?" * 40 + old[940:]]
)
def test_a_damaged_file_is_compiled_again(cache, harm):
    is_cached()
    (path,) = cache.iterdir()
    path.write_bytes(harm(path.read_bytes()))
    assert [is_cached(), is_cached()] == [False, True]


def test_a_folder_that_cannot_be_written_only_costs_time(cache, caplog):
    cache.parent.write_text("a file in the way")
    assert [is_cached(), is_cached()] == [False, False]
    assert caplog.text.count("Set BALANCER_CACHE") == 1


def test_only_code_unused_for_a_month_is_removed(cache):
    is_cached()
    (used,) = cache.iterdir()
    ages = {used: 40, cache / f"old{used.suffix}": 31, cache / f"recent{used.suffix}": 29, cache / "notes.txt": 400}
    for path, days in ages.items():
        if path != used:
            shutil.copy(used, path)
        os.utime(path, (time.time() - days * DAY,) * 2)
    assert [is_cached(21), is_cached(0.25)] == [True, False]
    assert [path.stem for path in ages if not path.exists()] == ["old"]


@compiled
def first_of(numbers):
    return numbers[0]


def passes_an_array_on(numbers):
    return first_of(numbers) + first_of(numbers[1:])


def allocates(length):
    return np.zeros(length)[0]


def test_reference_counting_is_off(cache):
    function = entry(passes_an_array_on)
    assert function(np.array([2, 3])) == 5
    assert "NRT_" not in function.inspect_llvm(function.signatures[0])
    counted = numba.njit(passes_an_array_on)
    counted(np.array([2, 3]))
    assert "NRT_" in counted.inspect_llvm(counted.signatures[0])
    with pytest.raises(Exception, match=r"NRT|Only accept returning|dynamic memory"):
        entry(allocates)(3)
