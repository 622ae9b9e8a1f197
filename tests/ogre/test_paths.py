"""The tables that spare the players a search, against plain arithmetic on the map."""

import numpy as np
import pytest

from balancer.games.common import Builder
from balancer.games.ogre.ground import CUT, Ground
from balancer.games.ogre.paths import Surroundings, covered_of, direct_of, distance_strips, spans_of, windows_of
from balancer.games.ogre.schema import CLASSES
from tests.ogre.scenes import scene

MAPS = {
    "one hex": ["."],
    "one column": ["."] * 40,
    "wide": ["." * 45] * 4,
    "square": ["." * 11] * 12,
    "with holes": ["..-..-.....", *["." * 11] * 7, "-....-....-"],
}


@pytest.fixture(params=MAPS.values(), ids=MAPS)
def shape(request, tmp_path):
    return Builder(scene(tmp_path, request.param, {}, {})).grid, len(request.param[0])


def test_moving_two_and_firing_three_covers_five_on_open_ground(tmp_path):
    grid = Builder(scene(tmp_path, MAPS["square"], {}, {})).grid
    around = Surroundings(grid, 3)
    starts, hexes = np.nonzero(grid.distance[:, : grid.count] <= 2)
    in_reach = np.zeros((grid.count, around.cells), bool)
    in_reach[starts, around.cell(starts, hexes)] = True
    covered = np.unpackbits(covered_of(around, in_reach, 3).view(np.uint8), axis=1, bitorder="little")
    assert np.array_equal(covered[:, : grid.count], grid.distance[:, : grid.count] <= 5)


def test_strips_hold_every_distance(shape):
    grid, columns = shape
    strips, starts = distance_strips(grid, columns)
    assert starts.max() + grid.width <= len(strips)
    assert np.array_equal(strips[starts[:, None] + np.arange(grid.count)], grid.distance[:, : grid.count])


@pytest.mark.parametrize("radius", [0, 1, 4])
def test_spans_hold_each_hex_in_reach_once_and_no_later_span_covers_it(shape, radius):
    grid, _ = shape
    around, within = Surroundings(grid, radius + 1), grid.distance <= radius
    in_reach, (origins, hexes) = np.zeros((grid.count, around.cells), bool), np.nonzero(within)
    in_reach[origins, around.cell(origins, hexes)] = True
    for origin, spans in enumerate(spans_of(around, in_reach)):
        found = np.zeros(grid.width, bool)
        for bits, start, _ in spans[: spans["count"][0]].tolist():
            found[start : start + 32] = [bits >> lane & 1 for lane in range(32)]
        assert np.array_equal(found, within[origin])
        assert sum((bits % 2**32).bit_count() for bits in spans["bits"].tolist()) == within[origin].sum()


def test_windows_hold_every_hex_within_their_radius(shape):
    grid, _ = shape
    for radius, (firsts, length) in enumerate(zip(*windows_of(grid, 6), strict=True)):
        origins, hexes = np.nonzero(grid.distance <= radius)
        assert ((firsts[origins] <= hexes) & (hexes < firsts[origins] + length)).all()
        assert firsts.max() + length <= grid.width


@pytest.mark.parametrize(
    ("movement", "links", "direct"),
    [
        pytest.param("heavy", {}, 4, id="a forest costs a heavy tank nothing"),
        pytest.param("light", {}, 2, id="it costs a light tank two points"),
        pytest.param("light", {"roads": [["0101", "0102", "0103", "0104", "0105"]]}, 2, id="a road may be cut"),
        pytest.param("gev", {"streams": [["0101", "0102"]]}, 0, id="a stream must be crossed first"),
    ],
)
def test_how_far_a_way_is_direct(tmp_path, movement, links, direct):
    scenario = scene(tmp_path, "...F.", {}, {}, **links)
    ground, around = Ground(scenario.spec, scenario.board), Surroundings(Builder(scenario).grid, 5)
    table = direct_of(around, ground.beside, ground.steps[CLASSES.index(movement), CUT])
    cells = np.unpackbits(table[0].view(np.uint8), bitorder="little")
    assert cells[around.cell(0, np.arange(5))].tolist() == [step <= direct for step in range(5)]
