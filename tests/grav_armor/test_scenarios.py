"""Maps, refusals, and odd scenarios that must neither crash nor hang."""

import json
import tomllib
from collections import Counter
from pathlib import Path

import hypothesis
import hypothesis.strategies as st
import pytest

import balancer
from balancer.games.grav_armor.generator import six_tiles
from balancer.scenario.errors import InputError
from balancer.scenario.files import shipped_maps

from .ground import hex_range
from .helpers import NAMES, custom, logs, pinned
from .referee import Referee

KELBAKER, RETREAT, REBELS = NAMES
PUBLISHED = Path(__file__).parents[3] / "shared/data/grav-armor-tiles.json"
YELLOW = {"1": 65, "2": 35, "3": 57, "4": 30, "5": 51, "6": 43}
CLUMP = {"1": 0.55, "2": 0.67, "3": 0.47, "4": 0.52, "5": 0.47, "6": 0.47}
table, one_of = st.fixed_dictionaries, st.sampled_from


def cells(sheet):
    rows = [line.split()[1:] for line in sheet["grid"].splitlines()[1:]]
    return {(column, row): letter for row, letters in enumerate(rows) for column, letter in enumerate(letters)}


@hypothesis.given(st.integers(0, 10**9 - 1))
@hypothesis.settings(max_examples=8)
def test_generated_tiles_have_the_published_density_and_room_for_every_scenario(seed):
    for name, sheet in six_tiles(seed)["tiles"].items():
        tile = cells(sheet)
        alike = [tile[one] == tile[other] for one in tile for other in tile if hex_range(one, other) == 1]
        assert (len(tile), Counter(tile.values())["Y"]) == (96, YELLOW[name])
        assert sum(alike) / len(alike) == pytest.approx(CLUMP[name], abs=0.031)
    assert all(len(balancer.load(name, {"map": f"grav-armor/generated-{seed}"}).board) == 384 for name in NAMES)


def test_the_stand_in_is_the_first_generated_set():
    assert tomllib.loads(shipped_maps()["grav-armor/stand-in"].read_text())["tiles"] == six_tiles(0)["tiles"]


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the published tiles are not part of the project")
def test_the_stand_ins_have_the_published_tiles_counts():
    for name, tile in json.loads(PUBLISHED.read_text())["tiles"].items():
        assert Counter(cells(six_tiles(0)["tiles"][name]).values()) == Counter("".join(tile["rows"]))


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        (KELBAKER, {"planet": "dessert"}, "Did you mean 'desert'"),
        (KELBAKER, {"planets.desert.green.grav": 0}, 'planets.desert.green.grav: should be .* or "all"'),
        (KELBAKER, {"firing.11": [2]}, "firing.11: unknown hit value"),
        (KELBAKER, {"units.zeta6.effects": "militia"}, "units.zeta6: the key effects does not go"),
        (KELBAKER, {"sides.league.groups.slota-militia.forces.l-mil": 4}, "room here for 4 ground units"),
        (KELBAKER, {"sides.league.set-up": "0707", "sides.league.forces.tau8": 3}, "set-up: there is room"),
        (KELBAKER, {"sides.league.groups.garrison.beside": "starprot"}, "Did you mean 'starport'"),
        (KELBAKER, {"sides.imperial.groups.marines.forces.j-inf": 7}, "dropships hold 6"),
        (KELBAKER, {"sides.imperial.forces.fort": 1}, "cannot start by entering"),
        (KELBAKER, {"objectives.one.at": "0101", "objectives.two.at": "0101"}, "cannot each have a hex"),
        (RETREAT, {"sides.imperial.groups.withdrawal.forces.ds3": 0}, "need a dropship"),
        (RETREAT, {"sides.imperial.exits": []}, "Give it exits"),
        (REBELS, {"zones.lakeside": {"in": "west edge"}}, "no objective can be placed there"),
        (
            REBELS,
            {"sides.league.at.ota2": "1500", "sides.league.at.a-inf": ["1500"] * 2, "rulings.stacking": 2},
            "1500 has more",
        ),
    ],
)
def test_what_cannot_be_played_is_refused(name, changes, message):
    with pytest.raises(InputError, match=message):
        balancer.load(name, changes)


def test_a_walled_off_goal_is_refused_unless_ships_can_reach_it(tmp_path):
    keys = {
        "objectives.city": {"at": "0300", "holder": "league"},
        "victory.1.when": {"destroyed": "unset", "held": "imperial"},
    }
    with pytest.raises(InputError, match="no unit of imperial has a way there"):
        custom(tmp_path, ["YY-Y"], keys | {"sides.imperial": pinned(zeta6="0000")})
    marines = custom(tmp_path, ["YY-Y"], keys | {"sides.imperial": {"orbit": True, "forces": {"ds8": 1, "j-inf": 1}}})
    assert balancer.run(marines, 20, skill="regular").score("imperial").value == 1


def extreme(low, high):
    return one_of([low, high]) | st.integers(low, high)


def forces(*kinds):
    return st.dictionaries(one_of(kinds), st.integers(0, 3), max_size=4)


def sides(edge):
    return table(
        {
            "set-up": st.just("anywhere"),
            "forces": forces("zeta6", "a-inf", "aza3", "l-mil", "fort", "starfield", "ds3", "fl6", "odd"),
            "exits": one_of([[], "anywhere", edge]),
            "groups": table(
                {
                    "late": table(
                        {
                            "enter": st.just(edge),
                            "arrives": st.integers(1, 3),
                            "forces": forces("eta5", "j-inf", "m-mil", "psi5", "odd"),
                        }
                    ),
                    "fleet": table(
                        {
                            "orbit": st.just(True),
                            "forces": forces("fm3", "ortillery", "ds3").map(
                                lambda it: it | {"ds8": 1, "aza3": 1, "j-inf": 1} if it else it
                            ),
                        }
                    ),
                    "rebels": table(
                        {
                            "set-up": st.just("anywhere"),
                            "hidden": st.just(True),
                            "sheltered": st.booleans(),
                            "forces": forces("dummy", "del2", "l-mil", "aza3", "odd"),
                        }
                    ),
                }
            ),
        }
    )


MAPS = st.integers(1, 7).flatmap(
    lambda width: st.lists(st.text("YYBOGMRL-", min_size=width, max_size=width), min_size=1, max_size=7)
)
ODD = table(
    {
        "planet": one_of(["desert", "frozen", "earthlike", "hothouse"]),
        "planets.earthlike.city": table({"cover": extreme(0, 9), "grav": extreme(1, 12)}),
        "turns": st.integers(1, 5),
        "first": one_of(["imperial", "league", "random"]),
        "sides.imperial": sides("west edge"),
        "sides.league": sides("east edge"),
        "objectives.city": table({"at": st.just("anywhere"), "holder": one_of(["imperial", "league"])}),
        "victory.1.when": one_of(
            [
                {},
                {"destroyed": "unset", "held": "imperial"},
                {"destroyed": "unset", "exited": "imperial", "at-least": 3},
            ]
        ),
        "units.odd": table(
            {
                "class": one_of(["infantry", "hover", "grav"]),
                "ew": extreme(0, 30),
                "attack": extreme(0, 30),
                "range": extreme(0, 20),
                "defence": extreme(0, 30),
                "move": extreme(0, 12),
                "value": extreme(0, 10_000),
            }
        ),
        "rulings": table(
            {
                "stacking": one_of([0, 1, 4]),
                "free-flight": st.integers(0, 3),
                "opening-fire": st.booleans(),
                "wait-in-orbit": st.booleans(),
            }
        ),
    }
)


def play_refereed(scenario, games=2):
    for skill in ("regular", "random"):
        assert balancer.run(scenario, 20, jobs=1, skill=skill).count == 20
        for events in logs(scenario, games, skill):
            Referee(scenario).check(events)


@hypothesis.given(MAPS, ODD)
@hypothesis.settings(max_examples=50, suppress_health_check=list(hypothesis.HealthCheck))
def test_odd_scenarios_are_played_by_the_rules(tmp_path, rows, keys):
    try:
        scenario = custom(tmp_path, rows, keys)
    except InputError:
        hypothesis.reject()
    play_refereed(scenario)


def test_an_empty_side_nobody_armed_and_a_map_of_one_hex(tmp_path):
    tanks = {"enter": "anywhere", "forces": {"zeta6": 6}}
    play_refereed(custom(tmp_path, ["Y"], {}))
    play_refereed(custom(tmp_path, ["Y"], {"sides.imperial": tanks, "sides.league": tanks, "turns": 3}))
    play_refereed(
        custom(
            tmp_path, ["YYY"], {"sides.imperial": tanks, "sides.league": tanks, "units.zeta6.attack": 0, "turns": 500}
        ),
        1,
    )


def test_the_most_units_with_the_highest_values(tmp_path):
    titan = {
        "like": "zeta6",
        "ew": 30,
        "attack": 30,
        "defence": 30,
        "range": 20,
        "move": 12,
        "value": 10_000,
        "second": {"attack": 30, "range": 20},
    }
    west, east = ({"set-up": f"{edge} edge", "forces": {"titan": 512}} for edge in ("west", "east"))
    keys = {
        "units.titan": titan,
        "sides.imperial": west,
        "sides.league": east,
        "rulings.stacking": 0,
        "rulings.free-flight": 3,
    }
    games = balancer.run(custom(tmp_path, ["YOGY" * 5] * 12, keys), 3, jobs=1, skill="regular").games
    assert (games.imperial_fielded == 512).all()
    assert (games.imperial_destroyed + games.league_destroyed > 0).all()


@pytest.mark.parametrize(("picked", "winner"), [({}, "imperial"), ({"units": "dummy"}, "league")])
def test_victory_counts_dummies_only_by_name(picked, winner):
    """A dummy is never destroyed: it remains, or is spotted and leaves."""
    counted = {"level": "some", "winner": "league", "when": {"surviving": "league", "groups": "dummies", **picked}}
    scenario = balancer.load("grav-armor/kachourban", {"victory": [counted, {"level": "none", "winner": "imperial"}]})
    assert set(balancer.run(scenario, 100, skill="regular").games.winner) == {winner}
