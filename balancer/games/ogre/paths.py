"""Tables of where a unit can go in one move, and of how far it is from everywhere."""

import functools

import numpy as np

from balancer.games.ogre.ground import CLOSED, Hazard, as_bits
from balancer.kernel.hexes import FAR, costs_to
from balancer.kernel.lanes import LANES
from balancer.kernel.records import I16, I32, Record
from balancer.kernel.tables import Grid
from balancer.scenario.board import AXIAL_STEPS

STOP_DELAY, STREAM_DELAY = 2, 1
HAZARD_DELAY = {Hazard.DISABLE: 2, Hazard.STICK: 8}
"""What a player adds to a step's cost when he judges how far off a goal is."""
ROUTE_CEILING = FAR - 1


class Span(Record):
    """One vector of the hexes in a unit's reach."""

    bits: I32
    start: I16
    count: I16
    """How many spans the whole reach takes."""


def _length(across: np.ndarray, down: np.ndarray) -> np.ndarray:
    return (abs(across) + abs(down) + abs(across + down)) // 2


class Surroundings:
    """Numbers the hexes within a radius of any hex, as the cells of a rhombus with that hex in the middle."""

    def __init__(self, grid: Grid, radius: int) -> None:
        side = 2 * radius + 1
        self.grid, self.radius, self.cells = grid, radius, side * side
        self.spots = grid.r.astype(np.int16) * side + grid.q
        """[hex] The cell of one hex, seen from another, is the difference of their spots plus the middle cell."""
        self.down, self.across = np.array(np.divmod(np.arange(self.cells), side)) - radius

    def cell(self, origin: np.ndarray, hex: np.ndarray) -> np.ndarray:
        return self.spots[hex] - self.spots[origin] + self.cells // 2

    def nearer(self) -> np.ndarray:
        """[cell, distance] A bit for each direction in which a step ends less than that far from the middle."""
        across, down = np.array(AXIAL_STEPS).T
        away = _length(self.across[:, None] + across, self.down[:, None] + down)
        return as_bits(away[:, None] < np.arange(self.radius + 1)[:, None])

    @functools.cached_property
    def hexes(self) -> np.ndarray:
        """[from, cell] The hex, which means nothing where there is none."""
        q, r = self.grid.q[:, None] + self.across, self.grid.r[:, None] + self.down
        return self.grid.at[q.clip(0, len(self.grid.at) - 1), r.clip(0, self.grid.at.shape[1] - 1)]


def _spread(around: Surroundings, beside: np.ndarray, steps: np.ndarray, costs: np.ndarray, most: int) -> np.ndarray:
    """[from, cell] The least cost of a move made of these steps, or FAR if it is more than `most`."""
    count, cells = len(steps), around.cells
    ending, passing = np.full((2, count * cells), FAR, np.int8)
    hexes = around.hexes.ravel()
    pairs = np.arange(count) * cells + cells // 2
    ending[pairs] = passing[pairs] = 0
    while len(pairs := pairs[passing[pairs] < most]):
        start, here, spent = pairs[:, None] // cells, hexes[pairs], passing[pairs, None].astype(np.int16)
        total, reached = spent + costs[here], start * cells + around.cell(start, beside[here])
        legal = (total <= most) & ((spent == 0) | ~steps["first_only"][here])
        np.minimum.at(ending, reached[legal], total[legal].astype(np.int8))
        onward, before = legal & ~steps["stops"][here], passing.copy()
        np.minimum.at(passing, reached[onward], total[onward].astype(np.int8))
        pairs = np.flatnonzero(passing < before)
    return ending.reshape(count, cells)


def needed_of(around: Surroundings, beside: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """[from, cell] The least movement allowance with which a fresh move can end there, on an empty, undamaged map."""
    needed = _spread(around, beside, steps, steps["cost"], around.radius - 1)
    hexes, directions = np.nonzero(steps["cost"] != CLOSED)
    needed[hexes, around.cell(hexes, beside[hexes, directions])] = 1
    if steps["road"].any():
        by_road = _spread(around, beside, steps, np.where(steps["road"], steps["cost"], CLOSED), around.radius)
        np.minimum(needed, by_road - 1, out=needed, where=(by_road > 1) & (by_road < FAR))
    return needed


def direct_of(around: Surroundings, beside: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """[from, byte] A bit for each cell that is a point a hex away, by steps that need not be the first of a move."""
    costs = _spread(around, beside, steps, np.where(steps["first_only"], CLOSED, steps["cost"]), around.radius - 1)
    return np.packbits(costs == _length(around.across, around.down), axis=1, bitorder="little").view(np.int8)


def covered_of(around: Surroundings, in_reach: np.ndarray, radius: int) -> np.ndarray:
    """[from, vector] A bit for each hex that is within a radius of some cell in reach."""
    grid = around.grid
    in_range = np.packbits(grid.distance[: grid.count] <= radius, axis=1, bitorder="little").view(np.int32)
    covered = np.zeros_like(in_range)
    for cell in np.flatnonzero(in_reach.any(axis=0)):
        starts = np.flatnonzero(in_reach[:, cell])
        covered[starts] |= in_range[around.hexes[starts, cell]]
    return covered


def spans_of(around: Surroundings, in_reach: np.ndarray) -> np.ndarray:
    """[from, span] The fewest vectors that hold the cells in reach. Where two overlap, a hex belongs to the later."""
    width, spans = around.grid.width, []
    hexes = np.sort(np.where(in_reach, around.hexes, width)[:, in_reach.any(axis=0)], axis=1)
    hexes, done = np.pad(hexes, ((0, 0), (0, LANES)), constant_values=width), np.zeros((len(hexes), 1), int)
    while ((coming := np.take_along_axis(hexes, done + np.arange(LANES), axis=1)) < width).any():
        first, span = coming[:, :1], np.zeros(len(hexes), Span.dtype)
        start = np.minimum(first, width - LANES)
        # The last vector of the map can start no later, so no other may claim its hexes.
        held = coming < np.where(first < width - LANES, np.minimum(start + LANES, width - LANES), width)
        span["start"], span["count"] = start[:, 0], first[:, 0] < width
        span["bits"] = (held.astype(np.int32) << (coming - start) * held).sum(axis=1, dtype=np.int32)
        done += held.sum(axis=1, keepdims=True)
        spans.append(span)
    table = np.stack(spans, axis=1)
    table["count"] = table["count"].sum(axis=1, keepdims=True)
    return table


def distance_strips(grid: Grid, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """The grid's distances in one row, and [hex] where those from each hex start.

    On a whole rectangle the hexes of a column share one strip, each a row further on, and the table fits in the cache.
    """
    hexes, last = np.arange(grid.count), grid.count - columns
    if grid.count % columns or not np.array_equal(
        grid.distance[columns:, columns : grid.count], grid.distance[:last, :last]
    ):
        return grid.distance.ravel(), (hexes * grid.width).astype(np.int32)
    strips = np.hstack([grid.distance[last:, :last], grid.distance[:columns]])
    return strips.ravel(), (hexes % columns * strips.shape[1] + last - hexes // columns * columns).astype(np.int32)


def routes_of(grid: Grid, steps: np.ndarray, zones: np.ndarray, to_zones: np.ndarray) -> np.ndarray:
    """[goal, hex] How far each hex is from each hex and then each zone, with delays counted.

    Where the way is very long or closed, the straight distance takes over, so that a unit still draws near.
    """
    costs = steps["cost"].astype(np.int16) + STOP_DELAY * steps["stops"] + STREAM_DELAY * steps["first_only"]
    for hazard, delay in HAZARD_DELAY.items():
        costs += delay * (steps["hazard"] == hazard)
    goals = np.vstack([np.eye(grid.count, dtype=bool), zones[:, : grid.count]])
    straight = np.minimum(np.vstack([grid.distance, to_zones]), longest := grid.distance[:, : grid.count].max())
    found = costs_to(grid, np.minimum(costs, FAR), goals, ROUTE_CEILING)
    return np.minimum(found, straight + np.int8(ROUTE_CEILING - longest), out=found).astype(np.int8)


def distances_to(grid: Grid, zones: np.ndarray) -> np.ndarray:
    """[zone, hex] Straight distances; FAR from an empty zone."""
    return np.array([grid.distance[zone[: grid.count] != 0].min(axis=0, initial=FAR) for zone in zones], np.int8)


def windows_of(grid: Grid, radii: int) -> tuple[np.ndarray, np.ndarray]:
    """[radius, hex] where the whole vectors start that hold every hex within a radius, and [radius] their length.

    The length is the same for every hex, so that the processor can foresee where a loop over them ends.
    """
    firsts, lengths = np.zeros((radii, grid.count), np.int16), np.zeros(radii, np.int16)
    nearest = grid.distance.reshape(grid.count, -1, LANES).min(axis=2)
    for radius in range(radii):
        within = nearest <= radius
        first, end = LANES * within.argmax(axis=1), grid.width - LANES * within[:, ::-1].argmax(axis=1)
        lengths[radius] = (end - first).max()
        firsts[radius] = np.minimum(first, grid.width - lengths[radius])
    return firsts, lengths
