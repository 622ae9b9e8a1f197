"""What earlier releases stored; each run lies beside the JSON that it printed then. A sample is never written again."""

import json
from pathlib import Path

import pytest

import balancer
from balancer.games import Game
from balancer.scenario import schema
from balancer.scenario.board import Look, MapStyle
from balancer.simulate.manifest import FORMAT
from balancer.studies.baseline import data_changes, read_baseline
from balancer.studies.training.files import read_players
from balancer.studies.training.veterans import stored_players
from tests.storage.commands import play

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture(params=range(1, FORMAT + 1))
def sample(request):
    return SAMPLES / f"run-{request.param}"


def assert_opens(sample):
    results, then = balancer.read(sample), json.loads(sample.with_suffix(".json").read_bytes())
    now, games = results.to_dict(), results.games
    for key in ("scenario", "changes", "games", "seed", "draws", "unfinished", "decisions", "digest", "provenance"):
        assert now[key] == then[key]
    for side, its in then["sides"].items():
        for key in ("wins", "score", "trainings", "skill", "units"):
            assert now["sides"][side][key] == its[key]
        assert (games.winner == side).sum() == its["wins"]
    assert games.game.tolist() == list(range(then["games"]))
    assert f"{then['games']} games" in str(results)
    return results


def test_every_format_still_opens(sample):
    assert_opens(sample)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("files-*/*.players.toml")), ids=lambda path: path.name)
def test_a_scenario_keeps_its_map_and_every_weight_of_its_players(path):
    scenario = balancer.load(path.with_name(path.name.replace(".players", "")))
    players, features = stored_players(scenario), Game(scenario.game).features
    assert players == read_players(path)
    for plan in (plan for pair in players.lineup(scenario.sides) for player in pair for plan in player.plans):
        assert all(features[name].low <= weight <= features[name].high for name, weight in plan.weights.items())
    assert balancer.run(scenario, 30).count == 30


def test_a_baseline_still_knows_its_scenario():
    entry = read_baseline(SAMPLES / "files-1/balance-baseline.json").scenarios["ogre.toml"]
    assert sum(entry.levels.values()) == entry.games == 28_500
    assert data_changes(entry, balancer.load(SAMPLES / "files-1/ogre.toml")) == []


class LaterUnit(schema.UnitType):
    armour: int


class LaterSpec(schema.Spec):
    """Its units have lost keys and gained one, and its terrain is renamed and reordered."""

    style = MapStyle(terrain={"mud": Look("#000000", "M"), "clear": Look("#ffffff", ".")}, shifted="odd")
    units: dict[str, LaterUnit]


def test_a_run_opens_after_its_game_has_changed_its_keys(sample, monkeypatch):
    rocks = balancer.read(sample).scenario.board.has_terrain("rock")
    monkeypatch.setattr(Game, "spec", LaterSpec)
    scenario = assert_opens(sample).scenario
    assert rocks.any()
    assert scenario.board.has_terrain("rock").tolist() == rocks.tolist()
    with pytest.raises(balancer.InputError, match="stored under other rules"):
        play(10, scenario)
