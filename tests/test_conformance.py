"""What must be true of every scenario of every game. Each game's folder of tests adds its referee and its mirror."""

import json
from collections import Counter

import pytest

import balancer
from balancer.games import Game
from balancer.simulate.results import Results
from balancer.simulate.runner import play_on
from balancer.studies.running import match_for
from tests.toy import SKIRMISH

SHIPPED = [entry["name"] for entry in balancer.list_scenarios()]


@pytest.fixture(params=[pytest.param(SKIRMISH, id="duel"), *SHIPPED], scope="module")
def scenario(request):
    return balancer.load(request.param)


@pytest.fixture(params=["veteran", "random"])
def skill(request, scenario):
    return "regular" if request.param == "veteran" and scenario.name not in SHIPPED else request.param


def test_rows_do_not_depend_on_workers_or_chunks(scenario, skill):
    match = match_for(scenario, 7, skill)
    runs = [play_on(Results(match), 60, jobs, size=size) for jobs, size in ((1, 60), (2, 7), (3, 1))]
    assert len({run.digest for run in runs}) == 1
    assert runs[0].games.equals(runs[2].games)
    assert balancer.run(scenario, 60, seed=8, skill=skill).digest != runs[0].digest


def test_a_replay_is_its_row(scenario, skill):
    rows = balancer.run(scenario, 40, seed=3, skill=skill).games
    for game in (0, 17, 39):
        row, replay = rows.iloc[game], balancer.replay(scenario, game, seed=3, skill=skill)
        assert (replay.winner, replay.level, replay.turns) == (row.winner, row.level, row.turns)
        lost = Counter()
        for event in replay.events:
            lost[event["side"]] += event["lost"] if event["event"] == "destroy" else 0
        assert [lost[side] for side in scenario.sides] == [row[f"{side}_destroyed"] for side in scenario.sides]
        assert json.loads(json.dumps(replay.to_dict()))["events"] == replay.events
        assert str(replay).endswith(f"{row.level}.")


def test_explaining_changes_nothing_and_parts_add_up(scenario):
    plain, explained = (balancer.replay(scenario, 5, skill="regular", explain=explain) for explain in (False, True))
    options = [event for event in explained.events if event["event"] == "option"]
    assert [event for event in explained.events if event["event"] != "option"] == plain.events
    assert options
    assert all(sum(option["parts"].values()) == option["score"] for option in options)


def test_losses_and_survivors_make_up_the_forces(scenario, skill):
    rows = balancer.run(scenario, 200, skill=skill).games
    for side in scenario.sides:
        fates = rows[[f"{side}_{fate}" for fate in ("remaining", "destroyed", "exited")]]
        listed = sum(sum(group.forces.values()) for _, owner, _, group in scenario.spec.all_groups() if owner == side)
        assert (fates >= 0).all(axis=None)
        assert (fates.sum(axis=1) == rows[f"{side}_fielded"]).all()
        assert (rows[f"{side}_fielded"] >= listed).all()


@pytest.mark.parametrize("name", SHIPPED)
def test_games_finish(name):
    results = balancer.run(name, 2000)
    assert results.unfinished < 0.01 * results.count


def test_regulars_beat_random_players(scenario):
    seats = [{side: "regular", "*": "random"} for side in scenario.sides]
    scores = [balancer.run(scenario, 300, skill=skill).score(next(iter(skill))).value for skill in seats]
    assert sum(scores) / 2 > 0.6


def test_every_skill_and_restriction_plays(scenario):
    forbid = dict.fromkeys(scenario.sides, tuple(Game(scenario.game).tactics))
    restricted = balancer.run(scenario, 50, skill="novice", forbid=forbid)
    assert restricted.count == 50
    assert restricted.digest != balancer.run(scenario, 50, skill="novice").digest


def test_generated_maps_can_be_played(scenario):
    family = scenario.spec.map.partition("/")[0]
    maps = [balancer.load(scenario, {"map": f"{family}/generated-{seed}"}) for seed in (101, 102, 101)]
    assert maps[0].fingerprint == maps[2].fingerprint != maps[1].fingerprint
    assert all(balancer.run(variant, 20, skill="regular").count == 20 for variant in maps[:2])


def test_show_reads_back_every_level(scenario):
    text = " ".join(balancer.show(scenario).split())
    assert all(level in text for level in scenario.levels)
