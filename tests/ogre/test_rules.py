"""Small situations whose outcomes the rules fix, played by the kernel."""

import math
from collections import Counter

import pytest

import balancer
from balancer.games.common import Builder
from balancer.games.ogre.ground import Ground
from balancer.games.ogre.paths import Surroundings, needed_of
from balancer.games.ogre.rules.board import speed_at
from balancer.games.ogre.schema import CLASSES
from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player
from balancer.simulate.replay import replay_of
from tests.ogre.scenes import GEV_RULES, logs, scene, watch


def near(share, chance, trials):
    return abs(share - chance) <= 4 * math.sqrt(chance * (1 - chance) / trials)


def of_kind(events, kind):
    return [event for event in events if event["event"] == kind]


@pytest.mark.parametrize(
    ("treads", "move", "steps"), [(45, 3, (30, 15, 0)), (56, 4, (42, 28, 14, 0)), (60, 6, (50, 40, 30, 20, 10, 0))]
)
def test_f2_speed_falls_at_the_printed_treads(treads, move, steps):
    assert [speed_at(left, treads, move) for left in range(treads + 1)] == [
        move - sum(left <= step for step in steps) for left in range(treads + 1)
    ]


def points_needed(folder, rows, movement, start, end, **links):
    scenario = scene(folder, rows, {}, {}, **links)
    ground, board = Ground(scenario.spec, scenario.board), scenario.board
    around = Surroundings(Builder(scenario).grid, 11)
    table = needed_of(around, ground.beside, ground.steps[CLASSES.index(movement), 0])
    needed = table[board.find(start), around.cell(board.find(start), board.find(end))]
    return needed if needed <= 10 else None


COLUMN = [f"01{row:02}" for row in range(1, 7)]


@pytest.mark.parametrize(
    ("terrain", "links", "needed"),
    [
        pytest.param("......", {}, (5, 5, 5, 5, 5), id="clear"),
        pytest.param("..C...", {}, (None,) * 5, id="crater"),
        pytest.param("..F...", {}, (5, None, 6, 5, 5), id="forest"),
        pytest.param(".....S", {}, (5, 6, 6, 6, 6), id="ending in swamp"),
        pytest.param("..S...", {}, (5, None, None, None, None), id="swamp stops vehicles"),
        pytest.param("..R...", {}, (5, None, None, None, 5), id="rubble"),
        pytest.param("..T...", {}, (5, None, 6, 6, 6), id="town"),
        pytest.param("WWWWWW", {}, (10, 4, None, None, 10), id="F9 water is a road for GEVs"),
        pytest.param("..W...", {}, (6, None, None, None, 6), id="a shore is a first step for GEVs"),
        pytest.param("......", {"ridges": [COLUMN[1:3]]}, (5, None, None, None, 5), id="F8 ridge"),
        pytest.param("......", {"streams": [COLUMN[1:3]]}, (5, None, None, 5, 5), id="stream"),
        pytest.param("......", {"streams": [COLUMN[:2]]}, (5, 5, 5, 5, 5), id="stream as the first step"),
        pytest.param(".FWST.", {"roads": [COLUMN], "streams": [COLUMN[4:]]}, (4, 4, 4, 4, 4), id="road bonus"),
        pytest.param("...F..", {"roads": [COLUMN[1:]]}, (5, 5, 5, 5, 5), id="no bonus from off the road"),
        pytest.param(".FWST.", {"railways": [COLUMN]}, (4, 4, 5, 5, 5), id="railway"),
    ],
)
def test_points_to_cross_five_hexes(tmp_path, terrain, links, needed):
    assert tuple(points_needed(tmp_path, terrain, name, "0101", "0106", **links) for name in CLASSES) == needed


def test_one_hex_is_always_allowed(tmp_path):
    assert points_needed(tmp_path, ".T", "heavy", "0101", "0102") == 1


def test_f9_a_gev_on_a_river_moves_five_and_then_four(tmp_path):
    race = {
        "sides.red.exits": "south edge",
        "victory.1.when": {"remaining": "unset", "at-most": "unset", "exited": "red"},
    }
    (events,) = logs(scene(tmp_path, "W" * 14, {"gev": "0101"}, {}, GEV_RULES | race), 1)
    first_turn = [
        event.get("stage") or event["hex"]
        for event in events
        if event["turn"] == 1 and event["event"] in ("stage", "move")
    ]
    assert first_turn[:12] == ["movement", *COLUMN[1:], "fire", "second-move", "0107", "0108", "0109", "0110"]


def test_f7_a_tank_passes_through_a_friend_but_never_stops_on_one(tmp_path):
    scenario = scene(
        tmp_path, "." * 6, {"heavy-tank": "0101", "cp": "0102"}, {}, {"turns": 1, "sides.red.exits": "0106"}
    )
    errand = {"objectives.hill.at": "0106", "victory.1.when": {"remaining": "unset", "at-most": "unset", "held": "red"}}
    stops = {
        (of_kind(events, "move") or [{"hex": "0101"}])[-1]["hex"]
        for events in logs(balancer.load(scenario, errand), 60, "random")
    }
    assert stops == {"0101", "0103", "0104"}


RAMMER = {"units.mark-iii.weapons": dict.fromkeys(("main-battery", "secondary-battery", "antipersonnel", "missile"), 0)}


def test_f6_a_ram_destroys_half_the_time_and_a_second_is_certain(tmp_path):
    scenario = scene(tmp_path, "..", {"mark-iii": "0101"}, {"heavy-tank": "0102"}, RAMMER | {"turns": 1})
    treads, match = Counter(), Match(scenario, [(Player(plans=(Plan({"assault": 100}),)), Player())])
    for events in (replay_of(match, game).events for game in range(300)):
        assert len(of_kind(events, "destroy")) == 1
        treads[sum(event["lost"] for event in of_kind(events, "damage"))] += 1
    assert treads.keys() == {2, 4}
    assert near(treads[2] / 300, 1 / 2, 300)


def test_f5_an_ogre_with_only_ap_left_still_shoots(tmp_path):
    hulk = {"units.mark-i.treads-lost": 18, "units.mark-i.weapons.main-battery": 0}
    rows = balancer.run(scene(tmp_path, "..", {"mark-i": "0101"}, {"cp": "0102"}, hulk), 5, skill="regular").games
    assert (rows.blue_destroyed == 1).all()


def test_an_immobile_ogre_that_nobody_can_hurt_counts_as_destroyed(tmp_path):
    scenario = scene(tmp_path, "." * 9, {"mark-i": "0101"}, {"cp": "0109"}, {"units.mark-i.treads-lost": 18})
    assert set(balancer.run(scenario, 5, skill="regular").games.level) == {"blue wins"}


def test_f10_thirty_attack_points_left_make_a_complete_defence_victory():
    changes = {"sides.defender.budget": 0, "units.mark-iii.treads-lost": 41}
    for tanks, level in ((10, "complete defence victory"), (9, "defence victory")):
        forces = {"sides.defender.forces": {"infantry": 0, "missile-tank": tanks}, "units.missile-tank.range": 30}
        rows = balancer.run(balancer.load("ogre/mark-iii", changes | forces), 50, skill="regular").games
        assert set(rows[rows.defender_destroyed == 0].level) == {level}


def test_f3_a_disabled_unit_misses_one_turn_and_a_second_d_destroys_it(tmp_path):
    always_d = {"combat.5-1": ["D"] * 6, "units.howitzer.attack": 15, "units.heavy-tank.range": 0}
    (events,) = logs(scene(tmp_path, "." * 8, {"howitzer": "0101"}, {"heavy-tank": "0108"}, always_d), 1)
    told = [(event["event"], event["turn"]) for event in events if event["event"] in ("disable", "move", "destroy")]
    assert told == [("disable", 1), ("destroy", 2)]


def test_racks_fire_one_stored_missile_each_a_turn(tmp_path):
    changes = {"units.mark-iv.treads-lost": 56, "units.mark-iv.stored-missiles": 7, "units.cp-alpha.defence": 12}
    never = {"combat.1-2": ["NE"] * 5 + ["D"], "units.cp-alpha.value": 1000, "units.cp-alpha.movement": "infantry"}
    scenario = scene(tmp_path, "." * 6, {"mark-iv": "0101"}, {"cp-alpha": "0106"}, changes | never | {"turns": 9})
    longest = max((of_kind(events, "fire") for events in logs(scenario, 20, "random")), key=len)
    assert Counter(event["turn"] for event in longest) == {1: 3, 2: 3, 3: 1}


def test_a_user_can_write_the_rescaled_mark_v(tmp_path):
    ranges = {"missile": 8, "main-battery": 5, "secondary-battery": 3, "antipersonnel": 2}
    changes = {f"weapons.{name}.range": hexes for name, hexes in ranges.items()}
    changes |= {"weapons.antipersonnel.hurts": "posts", "units.mark-v.move": 6}
    scenario = balancer.load("ogre/mark-v", changes)
    watch(scenario, "regular", 10)
    (events,) = logs(scenario, 1)
    assert (
        len([it for it in events if it["turn"] == 1 and it["side"] == "ogre" and it["event"] in ("place", "move")]) == 6
    )


@pytest.mark.parametrize(
    ("vehicle", "infantry_attacks", "terrain", "chances"),
    [
        ("gev", True, ".", (2 / 17, 676 / 901, 5281 / 5406)),
        ("missile-tank", True, ".", (0, 2 / 3, 26 / 27)),
        ("heavy-tank", True, ".", (0, 1 / 3, 7 / 9)),
        ("gev", False, ".", (12 / 17, 876 / 901, 1)),
        ("heavy-tank", False, ".", (1 / 3, 7 / 9, 26 / 27)),
        ("heavy-tank", False, "T", (3 / 7, 6 / 7, 117 / 119)),
    ],
)
@pytest.mark.parametrize("squads", [1, 2, 3])
def test_the_chance_that_infantry_wins_an_overrun(tmp_path, vehicle, infantry_attacks, terrain, chances, squads):
    """With no range and no caution left, each side can only overrun. A hopeless overrun is not made."""
    forces = [
        {"infantry": " ".join(["0101" if infantry_attacks else "0102"] * squads)},
        {vehicle: "0102" if infantry_attacks else "0101"},
    ]
    changes = {"turns": 1, "units.infantry.range": 0, f"units.{vehicle}.range": 0, "units.gev.second-move": 0}
    changes |= {f"units.{vehicle if infantry_attacks else 'infantry'}.move": 0}
    scenario = scene(tmp_path, "." + terrain, *forces[:: 1 if infantry_attacks else -1], GEV_RULES | changes)
    eager = Player(plans=(Plan({"assault": 100}),))
    rows = Match(scenario, [(eager, eager)]).play(0, 20_000).rows
    fought = rows["winner"] < 2
    if fought.any():
        assert fought.all()
        assert near((rows["winner"] == (not infantry_attacks)).mean(), chances[squads - 1], len(rows))
    else:
        assert chances[squads - 1] == pytest.approx(0 if infantry_attacks else 1, abs=0.04)


def test_a_gev_in_forest_is_disabled_one_time_in_three():
    games = logs(balancer.load("gev/breakthrough", {"turns": 6}), 40, "random")
    checks = [it["result"] for events in games for it in of_kind(events, "hazard")]
    recoveries = [it["recovered"] for events in games for it in of_kind(events, "recover") if it["roll"]]
    assert near(1 - checks.count("safe") / len(checks), 1 / 3, len(checks))
    assert near(sum(recoveries) / len(recoveries), 2 / 3, len(recoveries))


def test_an_unopposed_train_speeds_up_and_leaves():
    scenario = balancer.load("gev/train", {"sides.attacker.budget": 0, "sides.defender.budget": 0})
    (events,) = logs(scenario, 1)
    front = next(event["unit"] for event in events if event.get("kind") == "train")
    steps = Counter(it["turn"] for it in events if it.get("unit") == front and it["event"] in ("place", "move"))
    assert (steps[1], steps[2], steps[3], len(of_kind(events, "exit"))) == (5, 7, 7, 2)


@pytest.mark.parametrize(("speed", "lost"), [(4, 2), (0, 1)])
def test_the_front_of_a_moving_train_takes_the_rear_with_it(tmp_path, speed, lost):
    """The line is held, so a slow train has stopped short by turn 3, when a gun that cannot miss arrives."""
    rails = [f"01{row:02}" for row in range(1, 9)]
    changes = {"sides.red.groups.train": {"forces": {"train": 2}, "enter": "0101"}, "sides.red.exits": "0108"}
    changes["sides.blue.groups.gun"] = {"forces": {"gun": 1}, "enter": "0108", "arrives": 1 if speed else 3}
    changes |= {"units.gun": {"attack": 15, "range": 9, "defence": 1}, "units.howitzer.range": 0, "train.speed": speed}
    uncut = {"turns": 3, "rulings.cut-from-close": False, "structures.track": 50}
    block = {"howitzer": "0106" if speed else "0103"}
    scenario = scene(tmp_path, "." * 8, {}, block, GEV_RULES | changes | uncut, railways=[rails])
    (events,) = logs(scenario, 1)
    assert len(of_kind(events, "attack")) == 1
    assert len(of_kind(events, "destroy")) == lost
    watch(scenario, "random", 30)
