"""Finds a scenario's veterans. They are never stale: for new or changed data, the nearest are retrained briefly."""

import contextlib
import hashlib
import json
import logging
import os
from collections.abc import Iterator
from pathlib import Path

from balancer.games import Game, layers_of
from balancer.kernel.cache import cache_folder, source_digest
from balancer.scenario.errors import InputError
from balancer.scenario.files import shipped_scenarios
from balancer.scenario.layers import leaves, stacked
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Match
from balancer.simulate.players import Lineup, Player, lineup_data
from balancer.simulate.progress import progress_bar
from balancer.simulate.workers import warm_up
from balancer.studies.training.files import PlayerFile, beside, file_of, read_players, regular_plan, write_players

TRAININGS = 3
BRIEF_GAMES = 480_000
"""For all the trainings of both sides together."""


def brief_games() -> int:
    setting = os.environ.get("BALANCER_RETRAINING_GAMES") or str(BRIEF_GAMES)
    if not setting.isdecimal():
        raise InputError(f"BALANCER_RETRAINING_GAMES should be a number of games, but is {setting!r}.")
    return int(setting)


def regulars(scenario: Scenario) -> Lineup:
    regular = Player("regular", (regular_plan(Game(scenario.game)),))
    return [(regular, regular)] * TRAININGS


def _shipped_kin(scenario: Scenario) -> list[Path]:
    """The shipped scenarios of the same game and sides, the most like its base file first.

    Its changes are left out, so that a variant has the same veterans whether a file or `--set` makes it.
    """
    own = {(key, repr(value)) for key, value in leaves(stacked(list(scenario.layers[:2])))}
    differences = {}
    for name, path in shipped_scenarios().items():
        game, layers = layers_of(name)
        if game.name == scenario.game and set((data := stacked(layers))["sides"]) == set(scenario.sides):
            differences[path] = len(own ^ {(key, repr(value)) for key, value in leaves(data)})
    return sorted(differences, key=differences.__getitem__)


def _player_files(scenario: Scenario) -> Iterator[PlayerFile]:
    """Those beside the scenario and the files that it extends, then those of shipped scenarios like it."""

    def scenario_files() -> Iterator[Path]:
        yield from (layer.path for layer in reversed(scenario.layers) if layer.path)
        yield from _shipped_kin(scenario)

    found = (read_players(path) for path in map(beside, scenario_files()) if path.exists())
    return (players for players in found if players.game == scenario.game)


def stored_players(scenario: Scenario) -> PlayerFile | None:
    """The player file that was trained on exactly this scenario, if there is one."""
    return next((file for file in _player_files(scenario) if file.fingerprint == scenario.fingerprint), None)


def nearest_players(scenario: Scenario, *, briefed: bool = False) -> Lineup:
    players = stored_players(scenario) or next(_player_files(scenario), None)
    return players.lineup(scenario.sides, briefed=briefed) if players else regulars(scenario)


def _cache_path(scenario: Scenario, starts: Lineup) -> Path:
    code = source_digest(Game(scenario.game).folder), source_digest(Path(__file__).parent)
    key = json.dumps([scenario.fingerprint, code, brief_games(), lineup_data(starts)])
    return cache_folder() / "players" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.toml"


def _briefly_retrained(scenario: Scenario, jobs: int | None, progress: bool) -> Lineup:
    starts, games = nearest_players(scenario), brief_games()
    if not games:
        return [(Player("veteran", first.plans), Player("veteran", second.plans)) for first, second in starts]
    path = _cache_path(scenario, starts)
    with contextlib.suppress(InputError):
        return read_players(path).lineup(scenario.sides)
    from balancer.studies.training.league import trained

    warm_up(Match(scenario, starts))
    if progress:
        notice = "Training veterans for %s. This happens once for each change; --skill regular needs no training."
        logging.getLogger("balancer").warning(notice, ascii(scenario.label)[1:-1])
    with progress_bar("Training", games, shown=progress) as advance:
        *_, lineup = trained(scenario, starts, games, 0, jobs, advance)
    with contextlib.suppress(OSError):
        write_players(path, file_of(scenario, lineup, games))
    return lineup


def veterans_for(scenario: Scenario, *, retrain: bool, jobs: int | None, progress: bool) -> Lineup:
    stored = None if retrain else stored_players(scenario)
    return stored.lineup(scenario.sides) if stored else _briefly_retrained(scenario, jobs, progress)
