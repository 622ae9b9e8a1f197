"""Seconds for every command and its Python function, on a shipped scenario and on a far larger one.

    python benchmarks/commands.py [SCENARIO…] [--only COMMAND…] [--cpu]

The large one has a map of about 60 x 60 hexes and ten times the units. A command is timed in a new process, with the
rules already compiled; a function on its second call. Regulars play, so that no figure but `train`'s holds training.
"""

import argparse
import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit

import balancer
from balancer.scenario.maps import typed_grid
from balancer.scenario.scenario import Scenario

SCENARIOS = ("battlesuit/scrap-iron-hill", "ogre/mark-iii", "grav-armor/kelbaker")
SPAN = 60
TIMES = 10
GAMES = {"shipped": 10_000, "large": 200}
Job = tuple[str, Callable[[], object]]


def _larger_ground(scenario: Scenario) -> dict[str, Any]:
    """The scenario's own ground, repeated."""
    board, tiles = scenario.board, np.array(scenario.spec.tiles)
    size = np.array([np.ptp(board.row), np.ptp(board.column)]) + 1
    if tiles.size:
        return {"tiles": np.tile(tiles, SPAN // size).tolist()}
    letters = np.array([look.letter for look in board.style.terrain.values()])[board.terrain]
    typed = np.char.add(board.height.astype(str), letters) if board.style.heights else letters
    cells = np.full(size, typed[0])
    cells[board.row - board.row.min(), board.column - board.column.min()] = typed
    grid = typed_grid(np.tile(cells, -(-SPAN // size))[:SPAN, :SPAN], lettered=board.style.lettered)
    Path("ground.toml").write_text(tomlkit.dumps({"grid": grid}), encoding="utf-8")
    return {"map": "ground.toml"}


def enlarged(name: str) -> str:
    scenario = balancer.load(name)
    changes = _larger_ground(scenario)
    for key, _, _, group in scenario.spec.all_groups():
        stem = ".".join(map(str, key))
        armed = {kind: count for kind, count in group.forces.items() if scenario.spec.units[kind].firepower()}
        changes |= {f"{stem}.forces.{kind}": TIMES * count for kind, count in armed.items()}
        changes |= {f"{stem}.budget": TIMES * group.budget} if group.budget else {}
        changes |= {f"{stem}.limits": []} if getattr(group, "limits", None) else {}
        changes |= {f"{stem}.within": 3} if getattr(group, "beside", None) else {}
    balancer.new("large.toml", balancer.load(name, changes))
    return "large.toml"


def jobs_for(name: str, games: int) -> dict[str, Job]:
    terms: dict[str, Any] = {"skill": "regular", "progress": False}
    few, flags = games // 10, f"{name} --skill regular --games"
    changed = balancer.load(name, {"turns": 6})
    return {
        "show": (f"show {name}", lambda: balancer.show(name)),
        "new": (f"new copy.toml --from {name} --force", lambda: balancer.new("copy.toml", name, overwrite=True)),
        "run, 1 game": (f"run {flags} 1", lambda: balancer.run(name, 1, **terms)),
        "run": (f"run {flags} {games} --out stored", lambda: balancer.run(name, games, **terms)),
        "export, read": ("export stored --out games.csv --force", lambda: balancer.read("stored").games),
        "replay": (
            f"replay {name} --skill regular --game 1 --out game.html",
            lambda: str(balancer.replay(name, 1, skill="regular")),
        ),
        "compare": (
            f"compare {flags} {games} --set turns=6",
            lambda: balancer.compare(name, changed, games=games, **terms),
        ),
        "sweep, 200 points": (
            f"sweep {flags} {few // 10} --vary turns=1..200",
            lambda: balancer.sweep(name, {"turns": "1..200"}, few // 10, **terms),
        ),
        "tactics": (f"tactics {flags} {few}", lambda: balancer.tactics(name, games=few, **terms)),
        "solve": (f"solve {flags} {few}", lambda: balancer.solve(name, games=few, **terms)),
        "train": (
            f"train {name} --games 10000 --out trained.toml",
            lambda: balancer.train(name, 10_000, out="trained.toml", progress=False),
        ),
        "report": (f"report {flags} {games} --out page.html", lambda: balancer.report(name, games=games, **terms)),
    }


def processor_time() -> float:
    return sum(os.times()[:4])


def timed(work: Callable[[], object], clock: Callable[[], float]) -> float:
    started = clock()
    work()
    return clock() - started


def measured(job: Job, clock: Callable[[], float]) -> str:
    arguments, function = job
    command = [sys.executable, "-m", "balancer", *shlex.split(arguments)]
    shell = timed(lambda: subprocess.run(command, check=True, capture_output=True), clock)
    return f"{shell:.2f} · {timed(function, clock):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=SCENARIOS)
    parser.add_argument("--only", nargs="+", default=[""], help="the beginnings of the rows' names")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a machine that is busy")
    arguments = parser.parse_args()
    clock, rows = processor_time if arguments.cpu else time.perf_counter, dict[str, list[str]]()
    columns = [(name, size) for name in arguments.names for size in GAMES]
    for name, size in columns:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            scenario = enlarged(name) if size == "large" else name
            balancer.run(scenario, 1, skill="regular", progress=False)
            for title, job in jobs_for(scenario, GAMES[size]).items():
                if title.startswith(tuple(arguments.only)):
                    rows.setdefault(title, []).append(measured(job, clock))
                    print(name, size, title, rows[title][-1], file=sys.stderr, flush=True)
    print(f"| shell · Python | {' | '.join(', '.join(column) for column in columns)} |\n|---|{'--:|' * len(columns)}")
    print("\n".join(f"| {title} | {' | '.join(cells)} |" for title, cells in rows.items()))


if __name__ == "__main__":
    main()
