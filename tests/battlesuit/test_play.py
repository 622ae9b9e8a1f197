"""Whole games: against arithmetic, against their mirror images, and at the limits."""

import math
import random

import pytest

import balancer
from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player
from balancer.simulate.replay import replay_of

from .helpers import NAMES, events_of, made, pinned, replays, write_map
from .referee import Referee

STATUE = {"like": "unarmored-4", "move": 0}


def is_near(found, games, expected):
    return abs(found / games - expected) < 4 * math.sqrt(expected * (1 - expected) / games)


def test_a_duel_agrees_with_its_exact_solution(tmp_path):
    """Two unarmored men who cannot move or target. Any result kills: 26 in 36 at strength 4, 15 at 2 in reaction.

    A turn is a shot, the reply, and a second shot. Whoever has the turn wins it with w and loses it with l.
    """
    shot, reply = 26 / 36, 15 / 36
    wins, loses = shot + (1 - shot) * (1 - reply) * shot, (1 - shot) * reply
    again = 1 - wins - loses
    exact = (wins + again * loses) / (1 - again**2)
    duel = made(tmp_path, ["1"] * 4, pinned(statue="A-1"), pinned(statue="A-4"), units={"statue": STATUE})
    forbid = {"a": ["targeting"], "b": ["targeting"]}
    rows = balancer.run(duel, 40_000, skill="regular", forbid=forbid, jobs=1).games
    assert is_near((rows.winner == "a").sum(), 40_000, exact)
    assert is_near((rows.turns > 1).sum(), 40_000, again**2)


def test_decisions_are_counted_as_defined(tmp_path):
    """Men who cannot move have no move to choose, so only their shots count."""
    duel = made(tmp_path, ["1"] * 4, pinned(statue="A-1"), pinned(statue="A-4"), units={"statue": STATUE})
    shots = sum(event["event"] == "attack" and event["strength"] >= 0 for event in events_of(duel, 50))
    assert balancer.run(duel, 50, skill="regular").to_dict()["decisions"] == shots


def test_a_mirrored_scenario_gives_the_mirrored_result(tmp_path):
    """The map is turned half round, and the sides change places, names and order."""
    board = balancer.load("battlesuit/training").board
    cells = [f"{level}{'.WH'[terrain]}" for level, terrain in zip(board.height, board.terrain, strict=True)]
    rows = [cells[first : first + 22] for first in range(0, 690, 23)]
    strong = {"forces": {"standard": 4, "ranger": 1, "assault": 1, "heavy-weapon": 1}}
    weak = {"forces": {"standard": 3, "ranger": 1, "heavy-weapon": 1, "drone": 1}}
    north, south = {"enter": "north edge"}, {"enter": "south edge"}
    one = made(tmp_path, rows, strong | south, weak | north)
    other = made(tmp_path, [row[::-1] for row in rows[::-1]], weak | south, strong | north, first="b")
    score, mirrored = (
        balancer.run(it, 6000, skill="regular").score(side).value for it, side in ((one, "a"), (other, "b"))
    )
    assert 0.1 < score < 0.9
    assert abs(score - mirrored) < 4 * math.sqrt(2 * 0.25 / 6000)


def until_he_could_know(events):
    """All that happens before a bunker is wrecked or entered."""
    bunkers = {event["hex"] for event in events if event.get("mark") == "bunker"}
    play = [event for event in events if event["turn"] > 0]
    learns = (n for n, it in enumerate(play) if it["side"] == "combine" and it.get("hex") in bunkers)
    return play[: next(learns, len(play)) + 1]


@pytest.mark.parametrize("skill", ["regular", "master"])
def test_moving_the_command_post_changes_nothing_that_the_attacker_does(skill):
    points, logs = ["S-3", "V-6", "W-1"], []
    plans = (Plan({"suspicion": 8}), Plan({"deep_first": 24}))
    for post in points:
        at = {"command-post": [post], "bunker": [it for it in points if it != post]}
        scenario = balancer.load("battlesuit/cp-alpha", {"sides.paneuropean.groups.bunkers.at": at})
        match = Match(scenario, [(Player(skill, plans), Player())])
        logs.append(
            [until_he_could_know(replay_of(match, game).events) for game in range(20 if skill == "regular" else 3)]
        )
    assert logs[0] == logs[1] == logs[2]
    assert any(log[-1].get("hex") in points for log in logs[0]) or skill == "master"


def test_the_command_post_is_not_always_the_same_bunker():
    ranks, match = (
        set(),
        Match(balancer.load("battlesuit/cp-alpha"), [(Player(), Player(plans=(Plan({"deep_post": 0}),)))]),
    )
    for game in range(40):
        rows = [int(event["hex"][2:]) for event in replay_of(match, game).events if event.get("mark") == "bunker"]
        ranks.add(sum(row < rows[2] for row in rows))
    assert ranks == {0, 1, 2}


@pytest.mark.parametrize("map", ["battlesuit/stand-in", "battlesuit/generated-7"])
@pytest.mark.parametrize("name", ["delaying-action", "cp-alpha"])
def test_an_unopposed_attacker_wins(name, map):
    scenario = balancer.load(f"battlesuit/{name}")
    nobody = {f"sides.paneuropean.forces.{kind}": 0 for kind in scenario.spec.sides["paneuropean"].forces}
    results = balancer.run(balancer.load(scenario, nobody | {"map": map}), 500, skill="regular")
    assert results.score("combine").value > 0.99


def test_objectives_are_taken_and_held(tmp_path):
    objectives = {"hill": {"at": "B-2"}, "farm": {"at": "north edge", "holder": "b"}}
    victory = [
        {"level": "taken", "winner": "a", "when": {"held": "a", "at-least": 2}},
        {"level": "kept", "winner": "b"},
    ]
    sides = {"enter": "south edge", "forces": {"standard": 4}}, {"set-up": "north edge", "forces": {"d3": 1}}
    scenario = made(tmp_path, ["1 1 1W 1 2 1"] * 16, *sides, objectives=objectives, victory=victory, turns=8)
    assert balancer.run(scenario, 300, skill="regular").score("a").value > 0.9
    for replay in replays(scenario, 10):
        Referee(scenario, replay.events).watch()


@pytest.mark.parametrize("name", ["training", "cp-alpha", "scrap-iron-hill"])
def test_each_rung_beats_the_one_below(name):
    scenario = balancer.load(f"battlesuit/{name}")
    for better, worse in (("regular", "novice"), ("novice", "random")):
        scores = [balancer.run(scenario, 300, skill={it: better, "*": worse}).score(it).value for it in scenario.sides]
        assert sum(scores) / 2 > 0.55


@pytest.mark.parametrize("skill", ["regular", "random"])
@pytest.mark.parametrize(
    ("tactic", "uses"),
    [
        ("jumping", lambda it: it.get("jump") not in (None, 0, "high")),
        ("reaction-fire", lambda it: it.get("moment", "own-turn") != "own-turn"),
        ("targeting", lambda it: it["event"] == "target"),
    ],
)
def test_a_forbidden_tactic_is_not_used(tactic, uses, skill):
    scenario, counts = balancer.load("battlesuit/scrap-iron-hill"), []
    for forbidden in ((), (tactic,)):
        match = Match(scenario, [(Player(skill, (Plan({"flight": 0}),), forbidden), Player(skill))])
        counts.append(0)
        for game in range(10):
            events = [event for event in replay_of(match, game).events if event["side"] == "combine"]
            panicked = {event["unit"] for event in events if event.get("result") in ("berserk", "fright")}
            counts[-1] += sum(bool(uses(event)) for event in events if event.get("unit") not in panicked)
    assert counts[0] > 0 == counts[1]


def test_pinned_units_and_counters_start_where_they_are_told():
    pins = {"at": {"ranger": "C-19", "heavy-weapon": ["C-19", "K-25"]}, "hard-cover-at": "C-19"}
    changes = {f"sides.paneuropean.{key}": value for key, value in pins.items()}
    events = [it for it in events_of(balancer.load("battlesuit/scrap-iron-hill", changes), 1) if it["turn"] == 0]
    assert [it["event"] for it in events if it.get("hex") == "C-19"][:4] == ["cover", "place", "place", "take"]
    assert "heavy weapon" in next(it["text"] for it in events if it.get("hex") == "K-25")


def odd_scenario(folder, seed):
    """Tiny maps, empty sides, nobody armed, crowds, and every number at one end of its range."""
    draw = random.Random(seed)
    columns, rows = draw.choice([(1, 1), (1, 1), (2, 1), (1, 80), (80, 1), (3, 3), (7, 9), (12, 12)])
    cells = draw.choice([["1"], ["6W"], ["1H"], ["1", "6", "3W", "2H", "1W"]])
    grid = [[draw.choice(cells) for _ in range(columns)] for _ in range(rows)]
    kinds = ["standard", "command", "d4", "drone", "unarmored-3", "heavy-weapon", "freak"]

    def side():
        forces = {kind: draw.choice([1, 2, 6]) for kind in draw.sample(kinds, draw.choice([0, 1, 3, 7]))}
        start = {"enter": "south edge", "first-wave": draw.choice([0, 2, 99]), "may-wait": draw.random() < 0.3}
        options = {name: draw.random() < 0.5 for name in ("improved-detection", "suit-integrity", "command-control")}
        works = {"works": {"set-up": "anywhere", "forces": {"bunker": draw.choice([0, 1, 3]), "command-post": 1}}}
        rest = {"forces": forces, "exits": "north edge", "hard-cover": draw.choice([0, 2, 64])}
        return draw.choice([start, {"set-up": "anywhere"}]) | options | rest | {"groups": draw.choice([{}, works])}

    limits = {"units.freak.attack": (0, 30), "units.freak.ecm": (0, 15), "units.freak.move": (0, 20)}
    limits |= {
        "units.heavy-weapon.attack": (0, 30),
        "units.heavy-weapon.ecm": (0, 15),
        "units.heavy-weapon.move": (-20, 0),
    }
    limits |= {"modifiers.targeted": (0, 10), "modifiers.no-sight": (-15, 0), "modifiers.range-step": (4, 120)}
    limits |= {"modifiers.downhill": (0, 5), "modifiers.detection": (0, 10), "modifiers.reaction": (-10, 0)}
    limits |= {"cover.woods.cost": (1, 4), "cover.woods.height": (0, 6), "cover.bunker.modifier": (-15, 0)}
    limits |= {"rulings.cover-depth": (0, 1), "rulings.berserk-exits": (False, True), "leftovers-lost": (False, True)}
    changes = {key: draw.choice(ends) for key, ends in limits.items() if draw.random() < 0.6}
    aims = [
        {"exited": "a", "at-least": 3},
        {"destroyed": "b", "units": "command-post"},
        {"held": "a"},
        {"destroyed": "b", "at-least": 9},
    ]
    victory = [{"level": "won", "winner": "a", "when": draw.choice(aims), "at-once": True}]
    keys = {"victory": victory, "units": {"freak": {"like": "ranger"}}, "objectives": {"flag": {"at": "anywhere"}}}
    return made(folder, grid, side(), side(), changes, first="random", **keys, **{draw.choice(["turns", "cap"]): 6})


@pytest.mark.parametrize("seed", range(60))
def test_odd_scenarios_play_by_the_rules(tmp_path, seed):
    scenario = odd_scenario(tmp_path, seed)
    features = balancer.games.Game("battlesuit").features
    draw = random.Random(seed)
    extreme = Plan({name: draw.choice([it.low, it.high]) for name, it in features.items()})
    for player in (Player(), Player("random"), Player("novice", (extreme,))):
        match = Match(scenario, [(player, player)], seed)
        rows = match.play(0, 20).rows
        replay = replay_of(match, 19)
        Referee(scenario, replay.events).watch()
        assert replay.turns == rows["turns"][19] <= 6


def test_ten_times_the_units_on_a_large_map(tmp_path):
    from balancer.games.battlesuit.generator import like_the_printed_map

    rows = [line.split()[1:] for line in like_the_printed_map(1, 60, 60)["grid"].splitlines()[1:]]
    scenario = balancer.load(f"battlesuit/{NAMES[-1]}")
    sides = scenario.spec.sides
    changes = {
        f"sides.{side}.forces.{kind}": 10 * count for side in sides for kind, count in sides[side].forces.items()
    }
    changes |= {"map": write_map(tmp_path, rows), "zones.south.rows": [34, 60], "sides.combine.first-wave": 100}
    changes["cap"] = 2 * scenario.spec.cap  # the map is twice as deep
    assert balancer.run(balancer.load(scenario, changes), 20, skill="regular").unfinished == 0
