import dataclasses
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra

from balancer.kernel.hexes import FAR, UNREACHABLE, costs_to, hex_on_line, make_grid
from balancer.kernel.limits import NOWHERE
from balancer.scenario.board import Look, MapStyle
from balancer.scenario.maps import joined, read_sheets, typed_grid

FLAT = MapStyle(terrain={"clear": Look("white", ".")}, shifted="odd")


def board_of(style, columns=7, rows=6):
    return joined(read_sheets(style, {"grid": typed_grid(["." * columns] * rows)}), [])


@pytest.fixture(params=itertools.product((False, True), ("odd", "even")), scope="module")
def board(request):
    return board_of(dataclasses.replace(FLAT, pointed=request.param[0], shifted=request.param[1]))


def test_neighbours_are_the_hexes_drawn_one_step_away(board):
    x, y = board.centres
    grid = make_grid(*board.axial, board.neighbours)
    for hex in range(len(board)):
        touching = set(np.flatnonzero(np.isclose(np.hypot(x - x[hex], y - y[hex]), 1)))
        assert touching == set(board.neighbours[hex]) - {NOWHERE} == set(np.flatnonzero(grid.distance[hex] == 1))


def test_a_line_takes_the_hexes_nearest_to_it(board):
    grid, centres = make_grid(*board.axial, board.neighbours), np.array(board.centres).T
    for start, end in itertools.permutations(range(0, len(board), 2), 2):
        length = int(grid.distance[start, end])
        for step in range(1, length):
            gaps = np.linalg.norm(centres - centres[start] - (centres[end] - centres[start]) * step / length, axis=1)
            found = {hex_on_line(grid, start, end, step, lean) for lean in (1, -1)}
            if NOWHERE not in found:
                assert found == set(np.flatnonzero(np.isclose(gaps, gaps.min())))


@given(st.integers(0, 10**6))
def test_costs_agree_with_dijkstra(seed):
    board = board_of(FLAT)
    steps = np.random.default_rng(seed).choice([1, 2, 5, FAR], board.neighbours.shape)
    graph = np.zeros((len(board), len(board)))
    for (hex, direction), other in np.ndenumerate(board.neighbours):
        if other != NOWHERE and steps[hex, direction] != FAR:
            graph[hex, other] = steps[hex, direction]
    costs = costs_to(make_grid(*board.axial, board.neighbours), steps, np.eye(len(board)), limit=9)
    assert (np.minimum(dijkstra(graph, limit=9), UNREACHABLE) == costs[:, : len(board)].T).all()
