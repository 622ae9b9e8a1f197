"""The referee watches logged games of every scenario, and catches faults that are planted in the rules."""

import dataclasses

import pytest

import balancer
from balancer.simulate.replay import replay_of
from balancer.studies.running import match_for
from tests.ogre.referee import Foul, Referee
from tests.ogre.scenes import SHIPPED, watch

OTHER_RULINGS = {
    f"rulings.{name}": not ruling for name, ruling in balancer.load("ogre/mark-iii").spec.rulings.as_written().items()
}


@pytest.mark.parametrize("name", SHIPPED)
def test_two_hundred_games_keep_to_the_rules(name):
    scenario, other = balancer.load(name), balancer.load(name, OTHER_RULINGS)
    first, second = scenario.sides
    watch(scenario, "regular", 70)
    watch(scenario, "novice", 20)
    watch(scenario, {first: "regular", second: "random"}, 35)
    watch(scenario, {first: "random", second: "regular"}, 15)
    watch(scenario, "random", 5)
    watch(other, "regular", 45)
    watch(other, {first: "novice", second: "random"}, 10)


OGRES_IN_COUNTRY = {
    "sides.combine.forces": {"mark-iv": 1, "mark-i": 2},
    "sides.paneuropean.forces": {"mark-vi": 1, "mark-ii": 1},
    "sides.combine.demolition": {"town": 8, "river-bridge": 30, "stream-bridge": 4},
    "zones.north.rows": [9, 14],
    "zones.south.rows": [15, 21],
    "cap": 12,
}


@pytest.mark.parametrize("rules", [{}, OTHER_RULINGS, {"overruns": False, "stacking": 1, "spillover": False}])
@pytest.mark.parametrize("skill", ["regular", "random"])
def test_ogres_on_both_sides_keep_to_the_rules_in_any_terrain(rules, skill):
    seen = watch(balancer.load("gev/ceasefire-collapse", OGRES_IN_COUNTRY | rules), skill, 45)
    assert {"damage", "hazard", "ram", "demolish"} <= seen


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("ogre/mark-iii", {"combat.1-2": ["NE"] * 6}),
        ("ogre/mark-iii", {"weapons.main-battery.defence": 3}),
        ("ogre/mark-iii", {"rolls.ram-kills": 5}),
        ("ogre/mark-iii", {"stacking": 2}),
        ("ogre/mark-iii", {"hexsides.ridges.heavy": "free"}),
        ("ogre/mark-iii", {"units.heavy-tank.move": 4}),
        ("ogre/mark-iii", {"units.missile-tank.range": 5}),
        ("ogre/mark-iii", {"sides.defender.limits.1.attack": 30}),
        ("ogre/mark-iii", {"weapons.antipersonnel.hurts": "all"}),
        ("ogre/mark-iii", {"weapons.missile.fires": "every-turn"}),
        ("ogre/mark-iii", {"victory.1.when.at-most": 3}),
        ("gev/raid", {"spillover": False}),
        ("gev/raid", {"terrain.town.infantry-cover": 2}),
        ("gev/raid", {"terrain.forest.gev.hazard": "none"}),
        ("gev/raid", {"hexsides.streams.gev": "free"}),
        ("gev/raid", {"rolls.recovery": 4}),
        ("gev/raid", {"rulings.town-falls-to-d": True}),
        ("gev/raid", {"sides.attacker.demolition.town": 9}),
        ("gev/train", {"train.speed": 6}),
    ],
    ids=str,
)
def test_a_kernel_playing_other_rules_is_caught(name, fault):
    referee, match = Referee(balancer.load(name)), match_for(balancer.load(name, fault), 0, "novice")
    with pytest.raises(Foul):
        for game in range(60):
            referee.check(replay_of(match, game))


@pytest.mark.parametrize("missing", ["disable", "recover", "spillover", "hazard", "destroy", "round", "reinforce"])
def test_a_skipped_step_is_caught(missing):
    scenario = balancer.load("gev/raid")
    replays = (balancer.replay(scenario, game, skill="novice") for game in range(20))
    replay = next(replay for replay in replays if any(event["event"] == missing for event in replay.events))
    first = next(event for event in replay.events if event["event"] == missing)
    with pytest.raises(Foul):
        Referee(scenario).check(dataclasses.replace(replay, events=[it for it in replay.events if it is not first]))
