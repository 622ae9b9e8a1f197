import re

import numpy as np
import pytest

import balancer
from balancer import InputError
from tests.toy import SKIRMISH

GRID = """
   01 02 03 04
01 .  R  .  .
02 .  .  .  -
03 .  .  R  .
"""
ROADS = 'lines.roads = [["0101", "0102", "0103"]]\nhexsides.walls = [["0301", "0302"]]'


def on_map(folder, grid=GRID, rest=ROADS, **changes):
    (folder / "ground.toml").write_text(f'{rest}\ngrid = """{grid}"""', newline="")
    return balancer.load(SKIRMISH, {"map": str(folder / "ground.toml"), **changes})


def labels(scenario, mask):
    return [scenario.board.label(hex) for hex in np.flatnonzero(mask)]


def test_a_typed_map(tmp_path):
    scenario = on_map(tmp_path)
    board = scenario.board
    assert len(board) == 11
    assert labels(scenario, board.has_terrain("rock")) == ["0201", "0303"]
    assert labels(scenario, board.linked("walls").any(axis=1)) == ["0301", "0302"]
    assert board.linked("roads").sum() == 4
    assert scenario.spec.provenance.map == "user"


@pytest.mark.parametrize(
    "grid",
    [
        GRID.replace("\n", "\r\n"),
        GRID.lower(),
        GRID.replace("\n", "\n\n"),
        "# My map" + GRID,
        "My map of the valley" + GRID,
        re.sub(" +", "\t", GRID),
        re.sub(" +", ";", GRID) + ";;;;\n",
        re.sub(" +", ",", GRID).replace("0", ""),
        GRID.replace("01 02 03 04", "A B C D"),
    ],
    ids=range(9),
)
def test_grids_as_people_type_them(tmp_path, grid):
    assert on_map(tmp_path, grid).fingerprint == on_map(tmp_path).fingerprint


@pytest.mark.parametrize(
    ("grid", "rest", "message"),
    [
        (GRID.replace("R", "X"), "", "ground.toml: grid: row 01, column 02 is 'X'. A cell is . for clear, R for rock"),
        (GRID.replace("-", ""), "", "row 02 has 3 cells"),
        (GRID.replace("\n02", "\n04"), "", "one starts with '04'"),
        (GRID.replace("   01 02 03 04", ""), "", "must name the columns"),
        (GRID, 'lines.roads = [["0101", "0103"]]', "lines.roads.1: 0101 and 0103 are not adjacent"),
        (GRID, 'lines.road = [["0101", "0102"]]', "Did you mean 'roads'?"),
        (GRID, 'lines.roads = ["0101", "0102"]', "give each as a list of hexes"),
        (GRID, 'hexsides.walls = [["0401", "0402"]]', "there is no hex '0402'"),
    ],
    ids=range(8),
)
def test_bad_maps_name_the_cause(tmp_path, grid, rest, message):
    with pytest.raises(InputError, match=re.escape(message)):
        on_map(tmp_path, grid, rest)


def test_joined_tiles_turn_and_their_roads_meet(tmp_path):
    scenario = on_map(tmp_path, tiles=[["map"], ["map"]])
    assert scenario.board.linked("roads").sum() == 2 * 5
    turned = on_map(tmp_path, tiles=[["map", "mapt"]])
    assert labels(turned, turned.board.has_terrain("rock")) == ["0201", "0601", "0303", "0703"]


@pytest.mark.parametrize(
    ("zone", "hexes"),
    [
        ({"in": "south edge"}, "0103 0203 0303 0403"),
        ({"in": "east edge"}, "0401 0302 0403"),
        ({"rows": [1, 2], "columns": ["B", "C"], "terrain": "clear"}, "0301 0202 0302"),
        ({"near": "0101", "not-in": "0102"}, "0101 0201 0202"),
        ({"near": "roads", "within": 0}, "0101 0102 0103"),
        ({"north-of": ["0101", "0302"]}, "0101 0201 0301 0401 0202 0302 0403"),
    ],
)
def test_zones(tmp_path, zone, hexes):
    scenario = on_map(tmp_path, **{"zones.here": zone})
    assert labels(scenario, scenario.places.mask(["here"])) == hexes.split()
