"""Logged games of the shipped scenarios under the referee's eye."""

import functools
from collections import Counter

import pytest

import balancer

from .helpers import NAMES, logs, of_kind
from .referee import Referee
from .timekeeper import Foul

KELBAKER, RETREAT, REBELS = NAMES
SKILLS = [
    "regular",
    "random",
    "novice",
    {"imperial": "regular", "league": "random"},
    {"imperial": "random", "league": "regular"},
]
RULINGS = [
    {},
    {"opening-fire": False, "stacking": 2, "disruption": "recovers on 4+", "free-flight": 3, "ortillery-adjustment": 2,
     "armor-per-battalion": True, "lost-forces": 20, "lost-arrivals": 1},
    {},
    {"stacking": 0, "disruption": "second destroys", "free-flight": 0, "wait-in-orbit": True, "lost-forces": -20,
     "ortillery-adjustment": -2, "cities-taken-by": "infantry", "lost-arrivals": -1},
]  # fmt: skip
GAMES = 200


def winner_by_the_article(name, final):
    units, cities = final.units.values(), Counter(final.holders.values())["imperial"]
    if name == KELBAKER:
        starport_fell = all(unit.place == "destroyed" for unit in units if unit.role == "fort")
        return "imperial" if starport_fell and cities == 2 else "league"
    if name == RETREAT:
        division = [unit for unit in units if unit.side == "imperial" and unit.group_name in ("main", "detachment")]
        return "imperial" if 2 * sum(unit.place == "left" for unit in division) > len(division) else "league"
    rebels = sum(unit.place == "destroyed" for unit in units if unit.group_name == "rebels")
    return {(3, True): "imperial", (3, False): "draw", (2, True): "draw"}.get((cities, rebels >= 4), "league")


@functools.cache
def played(name):
    scenarios = [balancer.load(name, {"rulings": rulings}) for rulings in RULINGS]
    return [balancer.replay(scenarios[game % 4], game, skill=SKILLS[game % 5]) for game in range(GAMES)]


def ordinary(name):
    """The events of the games between regulars under the default rulings."""
    return [event for replay in played(name)[::10] for event in replay.events]


@pytest.mark.parametrize("name", NAMES)
def test_the_referee_finds_no_fault(name):
    referee_for = functools.cache(Referee)
    for replay in played(name):
        final = referee_for(replay.scenario).check(replay.events)
        assert (replay.winner, replay.turns) == (winner_by_the_article(name, final), replay.scenario.spec.turns)


@pytest.mark.parametrize(
    ("name", "kind", "values"),
    [
        (KELBAKER, "descend", {}),
        (KELBAKER, "unload", {}),
        (KELBAKER, "fly", {}),
        (KELBAKER, "recover", {}),
        (KELBAKER, "site", {"side": "imperial"}),
        (KELBAKER, "place", {"side": "league", "turn": 5}),
        (KELBAKER, "attack", {"result": "loses-2-ew"}),
        (KELBAKER, "attack", {"second": True}),
        (KELBAKER, "attack", {"targets": 2}),
        (KELBAKER, "attack", {"moment": "interrupting"}),
        (RETREAT, "lift", {}),
        (RETREAT, "exit", {"side": "imperial"}),
        (RETREAT, "attack", {"range": None}),
        (REBELS, "attack", {"range": None}),
        (REBELS, "hide", {}),
        (REBELS, "spot", {}),
        (REBELS, "exit", {"side": "league"}),
        (REBELS, "site", {"side": "imperial"}),
    ],
)
def test_each_special_rule_occurs(name, kind, values):
    assert of_kind(ordinary(name), kind, **values)


def test_a_ship_lifts_four_from_the_starfield():
    boardings = Counter(
        (replay.game, it["turn"], it["target"])
        for replay in played(RETREAT)[::10]
        for it in of_kind(replay.events, "board")
    )
    assert max(boardings.values()) == 4


@pytest.mark.parametrize("name", NAMES)
def test_each_victory_level_is_reached(name):
    assert set(balancer.run(name, 1500, jobs=1, skill="regular").games.level) == set(balancer.load(name).levels)


@pytest.mark.parametrize(
    ("name", "fault", "complaint"),
    [
        (KELBAKER, {"bonuses.bolt": 0}, "hit value"),
        (KELBAKER, {"bonuses.salvo": 0}, "hit value"),
        (KELBAKER, {"units.fort.passive": False}, "hit value"),
        (KELBAKER, {"units.zeta6.range": 4}, "out of range"),
        (KELBAKER, {"firing.2": [7, 8, 9, 10, 11]}, "the result is"),
        (KELBAKER, {"effects.militia.destroyed": 5}, "the result is"),
        (KELBAKER, {"rulings.free-flight": 3}, "too far"),
        (KELBAKER, {"sides.league.groups.relief.arrives": 4}, "too early"),
        (KELBAKER, {"rulings.cities-taken-by": "infantry"}, "not taken"),
        (RETREAT, {"units.ds3.added-capacity": 2}, "overloaded"),
        (RETREAT, {"planets.frozen.orange-lines.hover": 1, "planets.frozen.orange-lines.grav": 1}, "too far"),
        (REBELS, {"planets.earthlike.city.detection": 0}, "not detected"),
        (REBELS, {"planets.earthlike.city.grav": 1}, "too far"),
        (REBELS, {"sides.league.groups.rebels.sheltered": False}, "spared"),
        (REBELS, {"rulings.disruption": "second destroys"}, "nothing destroyed it"),
    ],
)
def test_the_referee_catches_games_played_by_a_wrong_rule(name, fault, complaint):
    referee, wrong = Referee(balancer.load(name)), balancer.load(name, fault)
    with pytest.raises(Foul, match=complaint):
        for game in range(40):
            referee.check(balancer.replay(wrong, game, skill="regular").events)


@pytest.mark.parametrize("kind", ["move", "destroy", "spot", "recover", "unload", "fly"])
def test_the_referee_misses_no_step_left_out(kind):
    scenario = balancer.load(REBELS)
    (events,) = logs(scenario, 1)
    first = events.index(of_kind(events, kind)[0])
    with pytest.raises(Foul):
        Referee(scenario).check(events[:first] + events[first + 1 :])


def test_the_referee_keeps_the_stacking_limit():
    referee = Referee(balancer.load(KELBAKER, {"rulings.stacking": 2}))
    with pytest.raises(Foul, match="overstacked"):
        for events in logs(balancer.load(KELBAKER), 5):
            referee.check(events)


def test_the_referee_allows_one_shot_a_phase():
    scenario = balancer.load(KELBAKER)
    (events,) = logs(scenario, 1)
    miss = events.index(of_kind(events, "attack", result="miss", targets=1)[0])
    with pytest.raises(Foul, match="not ready"):
        Referee(scenario).check(events[: miss + 1] + events[miss:])
