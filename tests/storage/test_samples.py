"""Runs stored by earlier releases, each beside the JSON that it printed then. A sample is never written again."""

import json
from pathlib import Path

import pytest

import balancer
from balancer.games import Game
from balancer.scenario import schema
from balancer.scenario.board import Look, MapStyle
from balancer.simulate.manifest import FORMAT
from tests.storage.commands import play


@pytest.fixture(params=range(1, FORMAT + 1))
def sample(request):
    return Path(__file__).with_name("samples") / f"run-{request.param}"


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
