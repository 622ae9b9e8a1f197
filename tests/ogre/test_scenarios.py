"""Whole scenarios: maps, mirrors, players on strange ground, and what loading refuses."""

import json
from pathlib import Path

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

import balancer
from balancer.games import Game
from balancer.scenario.errors import InputError
from balancer.scenario.maps import typed_grid
from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player
from balancer.simulate.replay import replay_of
from balancer.simulate.runner import simulate
from tests.ogre.referee import Referee
from tests.ogre.scenes import GEV_RULES, logs, scene, watch

PUBLISHED = Path(__file__).parents[3] / "shared/data/ogre-basic-map.json"


def score(scenario, side, games=400, skill="regular"):
    return balancer.run(scenario, games, skill=skill, jobs=1).score(side).value


def write_map(path, rows, ridges=()):
    path.write_text(f'grid = """\n{typed_grid(rows)}"""\nhexsides.ridges = {json.dumps(list(ridges))}\n')
    return str(path)


@pytest.fixture
def published(tmp_path):
    if not PUBLISHED.exists():
        pytest.skip("the published map is not part of the project")
    data = json.loads(PUBLISHED.read_text())
    letters = dict.fromkeys(data["hexes"], ".") | dict.fromkeys(data["craters"], "C")
    rows = [[letters.get(f"{column:02}{row:02}", "-") for column in range(1, 16)] for row in range(1, 23)]
    return balancer.load("ogre/mark-iii", {"map": write_map(tmp_path / "map.toml", rows, data["ridges"])}), data


def test_the_stand_in_has_the_published_ground(published):
    real, stand_in = published[0].board, balancer.load("ogre/mark-iii").board
    assert (real.column == stand_in.column).all()
    for measure in (lambda board: board.has_terrain("crater") * 1, lambda board: board.linked("ridges").sum(axis=1)):
        assert measure(real).sum() == measure(stand_in).sum()
        for axis in (real.row, real.column):
            assert np.average(axis, weights=measure(real)) == pytest.approx(
                np.average(axis, weights=measure(stand_in)), abs=1
            )


def test_the_set_up_of_1983_is_legal(published):
    scenario, data = published
    names = {"CP": "cp", "HWZ": "howitzer", "MSL": "missile-tank", "HVY": "heavy-tank", "GEV": "gev", "INF": "infantry"}
    at = {name: [] for name in names.values()}
    for unit in data["setup_1983"]["units"]:
        at[names[unit["unit"]]] += [unit["hex"]] * unit.get("squads", 1)
    forces = {"forces": {name: len(hexes) for name, hexes in at.items()}, "at": at, "budget": 0}
    watch(balancer.load(scenario, {"sides.defender": forces}), "regular", 10)
    with pytest.raises(InputError, match="more than 19 attack points"):
        balancer.load(scenario, {"sides.defender": forces, "sides.defender.limits.1.attack": 19})


@pytest.mark.parametrize("post", ["0801", "1401"])
@pytest.mark.parametrize(
    ("lost", "turn"),
    [((), 6), (("missile",), 7), (("missile", "main-battery", "secondary-battery", "antipersonnel"), 8)],
)
def test_an_unopposed_ogre_takes_the_quickest_way(published, post, lost, turn):
    changes = {"sides.defender": {"forces": {"infantry": 0}, "budget": 0, "at": {"cp": post}}}
    scenario = balancer.load(published[0], changes | {f"units.mark-iii.weapons.{name}": 0 for name in lost})
    head_on = Player(plans=(Plan({"flank": (int(post[:2]) - 1) * 100 // 14, "lane": 0}),))
    assert Match(scenario, [(head_on, Player())]).play(0, 50).rows["turns"].min() == turn


def test_distances_on_the_basic_map():
    board = balancer.load("ogre/mark-iii").board
    known = {"0101 0202": 1, "0201 0102": 2, "0803 1205": 4, "0822 0801": 21, "0121 1401": 27}
    assert {pair: board.distances(board.find(pair[:4]))[board.find(pair[5:])] for pair in known} == known


def test_a_mirrored_scenario_gives_the_mirrored_result(tmp_path):
    """The map looks the same turned round, so swapping the forces and the first move should swap the scores."""
    half = [row[:12] for row in np.random.default_rng(0).choice(list("......FT"), (6, 12)).tolist()]
    rows = half + [row[::-1] for row in half[::-1]]
    base = scene(
        tmp_path,
        rows,
        {},
        {},
        GEV_RULES
        | {
            "zones.top.rows": [1, 3],
            "zones.bottom.rows": [10, 12],
            "sides.red.set-up": "top",
            "sides.blue.set-up": "bottom",
        },
    )
    tanks, hovercraft = {"heavy-tank": 4, "infantry": 3}, {"gev": 3, "missile-tank": 2, "infantry": 3}
    one = balancer.load(base, {"sides.red.forces": tanks, "sides.blue.forces": hovercraft})
    other = balancer.load(base, {"sides.blue.forces": tanks, "sides.red.forces": hovercraft, "first": "blue"})
    central = Player()  # a trained player has a favourite flank, which does not turn round with the map
    red, blue = (simulate(Match(it, [(central, central)]), 6000, 1) for it in (one, other))
    assert 0.1 < red.score("red").value < 0.9
    assert red.score("red").value == pytest.approx(blue.score("blue").value, abs=0.035)


def test_set_up_varies_unless_it_is_pinned():
    scenario = balancer.load("ogre/mark-iii", {"sides.defender.at.cp": "0801"})
    set_ups = [
        [it["hex"] for it in events if it["event"] == "place" and not it["turn"]] for events in logs(scenario, 10)
    ]
    assert {hexes[0] for hexes in set_ups} == {"0801"}
    assert len({tuple(hexes) for hexes in set_ups}) == 10


NO_DEFENCE = {"sides.defender.budget": 0, "sides.defender.forces.infantry": 0}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("ogre/mark-iii", {}),
        ("gev/breakthrough", {}),
        ("gev/raid", {"sides.defender.groups.reinforcements.reinforcements": []}),
        ("gev/heavy-raid", {"sides.defender.groups.reinforcements.reinforcements": []}),
    ],
)
def test_an_unopposed_attacker_wins(name, changes):
    family = name.partition("/")[0]
    for ground in ("stand-in", "generated-7"):
        scenario = balancer.load(name, NO_DEFENCE | changes | {"map": f"{family}/{ground}"})
        assert score(scenario, scenario.sides[0]) > 0.99


@pytest.mark.parametrize("errand", [{"held": "attacker"}, {"destroyed": "defender", "at-least": 3}])
def test_players_do_their_errand_before_they_leave(errand):
    victory = [
        {"level": "done", "winner": "attacker", "when": {"all": [errand, {"exited": "attacker", "at-least": 2}]}}
    ]
    changes = {"victory": victory, "points": [], "sides.attacker.exits": "south edge", "sides.defender.budget": 0}
    changes |= {"objectives.hill": {"at": "1210", "holder": "defender"}, "sides.defender.forces.infantry": 5}
    scenario = balancer.load("gev/breakthrough", changes)
    assert score(scenario, "attacker") > 0.9
    watch(scenario, "regular", 5)


def test_gevs_head_off_an_unguarded_train():
    """They can stand on the east end of the line in their third turn, and the train needs four to leave."""
    changes = {"sides.attacker.buy": "gev", "sides.defender.budget": 0, "sides.defender.forces.infantry": 0}
    assert score(balancer.load("gev/train", changes), "attacker", 100) > 0.95


def test_gevs_gain_by_a_second_move_that_clears_the_secondary_batteries():
    """Range 2 and a move of 4 put them 6 away, and those guns reach 5."""
    changes = [{"sides.defender.buy": "gev", "units.gev.second-move": move} for move in (3, 4)]
    matches = (Match(balancer.load("ogre/mark-iii", it), [(Player(), Player())]) for it in changes)
    caught, clear = (simulate(match, 400, 1).score("defender").value for match in matches)
    assert clear > caught + 0.1


def test_an_ogre_does_better_with_its_missiles():
    scenario = balancer.load("ogre/mark-iii")
    without = balancer.run(scenario, 400, skill="regular", forbid={"ogre": ["missiles"]}, jobs=1)
    assert score(scenario, "ogre") > without.score("ogre").value


@pytest.mark.parametrize("name", ["ogre/mark-iii", "gev/raid", "gev/ceasefire-collapse"])
@pytest.mark.parametrize(("better", "worse"), [("regular", "novice"), ("novice", "random")])
def test_each_rung_beats_the_one_below(name, better, worse):
    scenario = balancer.load(name)
    assert sum(score(scenario, side, 600, {side: better, "*": worse}) for side in scenario.sides) > 1


def test_ten_times_the_units_on_a_large_map(tmp_path):
    rows = np.random.default_rng(1).choice(list("." * 19 + "C"), (60, 60)).tolist()
    changes = {
        "map": write_map(tmp_path / "map.toml", rows),
        "zones.north.rows": [1, 20],
        "zones.central.rows": [21, 45],
    }
    changes |= {"sides.ogre.forces.mark-iii": 10, "sides.defender.forces.infantry": 200, "sides.defender.budget": 120}
    results = balancer.run(balancer.load("ogre/mark-iii", changes | {"cap": 150}), 20, skill="regular")
    assert results.unfinished == 0
    assert results.games.defender_destroyed.min() > 20


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("ogre/mark-iii", {"zones.north.rows": [1, 1]}, "set-up: this zone needs"),
        ("ogre/mark-iii", {"sides.defender.at": {"cp": "0801", "infantry": "0801"}}, "no room"),
        ("ogre/mark-iii", {"units.mark-iii.weapons.laser": 1}, "unknown weapon"),
        ("ogre/mark-iii", {"units.mark-iii.attack": 5}, "weapons.NAME"),
        ("ogre/mark-iii", {"sides.ogre.exits": []}, "no unit of ogre can get to an exit"),
        ("ogre/mark-iii", {"sides.defender.limits.1.zone": "centre"}, "central"),
        (
            "gev/breakthrough",
            {"terrain.clear.gev.closed": True, "terrain.water.gev.closed": True, "sides.attacker.enter": "0823"},
            "can get to",
        ),
        ("gev/raid", {"sides.defender.groups.command.at.cp-alpha": "2314"}, "cannot stand"),
        ("gev/train", {"sides.defender.groups.train.enter": "south edge"}, "no railway runs"),
        ("gev/train", {"sides.defender.groups.train.forces.train": 3}, "one train"),
    ],
)
def test_what_cannot_be_played_is_refused(name, changes, words):
    with pytest.raises(InputError, match=words):
        balancer.load(name, changes)


KINDS = ["heavy-tank", "gev", "howitzer", "mobile-howitzer", "infantry", "cp", "cp-beta", "mark-i", "mark-iv", "giant"]
GIANT = {"attack": 50, "range": 40, "defence": 50, "move": 20, "second-move": 20, "movement": "gev", "value": 10_000}
FORCES = st.dictionaries(st.sampled_from(KINDS), st.integers(0, 4), max_size=3)


@hypothesis.settings(max_examples=80, suppress_health_check=list(hypothesis.HealthCheck))
@hypothesis.given(st.integers(0, 10**6), st.sampled_from([1, 2, 5, 9]), st.sampled_from([1, 3, 8, 14]), FORCES, FORCES)
def test_odd_scenarios_neither_crash_nor_break_the_rules(tmp_path, seed, width, depth, red, blue):
    """Empty sides, nobody armed, walled-off goals, a map of one hex, and units and weights at their limits."""
    dice = np.random.default_rng(seed)
    rows = dice.choice(list("." * dice.integers(1, 12) + "CFSTRW"), (depth, width)).tolist()
    rows[0][0] = rows[-1][-1] = "."
    road = {dice.choice(["roads", "railways"]): [[f"01{row + 1:02}" for row in range(depth)]]} if depth > 1 else {}
    changes = {
        f"rulings.{name}": bool(dice.integers(2)) for name in balancer.load("gev/raid").spec.rulings.as_written()
    }
    changes |= {
        "overruns": bool(dice.integers(2)),
        "spillover": bool(dice.integers(2)),
        "stacking": int(dice.choice([1, 5, 10])),
    }
    changes |= {"units.giant": GIANT, "cap": 10, "sides.blue": {"forces": blue, "set-up": "anywhere"}}
    changes |= {
        "sides.red": {
            "forces": red,
            "enter": "south edge",
            "exits": "anywhere",
            "demolition": {"town": 5, "river-bridge": 9},
        }
    }
    try:
        scenario = scene(tmp_path, rows, {}, {}, changes, **road)
    except InputError:
        hypothesis.reject()
    features = Game("ogre").features
    extremes = (Plan({name: int(dice.choice([it.low, it.high])) for name, it in features.items()}),)
    for skill in ("regular", "random"):
        match = Match(scenario, [(Player(skill, extremes), Player(str(dice.choice(["novice", skill]))))], seed)
        assert match.play(0, 10).rows["turns"].max() <= 10
        Referee(scenario).check(replay_of(match, 0))
