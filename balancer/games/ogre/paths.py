"""Tables of where a unit can go in one move, and of how far it is from everywhere."""

import numpy as np

from balancer.games.ogre.ground import CLOSED, Hazard
from balancer.kernel.hexes import FAR, costs_to
from balancer.kernel.lanes import LANES
from balancer.kernel.tables import Grid

FIRST, END, BITS = 0, 1, 2
"""The columns of a `packed` row: where its vectors start and end, and then a word for each."""
STOP_DELAY, STREAM_DELAY = 2, 1
HAZARD_DELAY = {Hazard.DISABLE: 2, Hazard.STICK: 8}
"""What a player adds to a step's cost when he judges how far off a goal is."""
ROUTE_CEILING = FAR - 1


def _spread(beside: np.ndarray, steps: np.ndarray, costs: np.ndarray, most: int, width: int) -> np.ndarray:
    """[from, to] The least cost of a move made of these steps, or FAR if it is more than `most`."""
    count = len(steps)
    ending, passing = np.full((2, count * width), FAR, np.int8)
    start, here, spent = np.arange(count), np.arange(count), np.zeros(count, np.int16)
    ending[start * width + here] = passing[start * width + here] = 0
    while len(start):
        step, total = steps[here], spent[:, None] + costs[here]
        pair = start[:, None] * width + beside[here]
        legal = (total <= most) & ((spent == 0)[:, None] | ~step["first_only"])
        np.minimum.at(ending, pair[legal], total[legal].astype(np.int8))
        onward = legal & ~step["stops"] & (total < passing[pair])
        np.minimum.at(passing, pair[onward], total[onward].astype(np.int8))
        improved = np.unique(pair[onward])
        start, here, spent = improved // width, improved % width, passing[improved].astype(np.int16)
    return ending.reshape(count, width)


def reach_of(beside: np.ndarray, steps: np.ndarray, most: int, width: int) -> np.ndarray:
    """[from, to] The least movement allowance with which a fresh move can end there, on an empty, undamaged map."""
    reach = _spread(beside, steps, steps["cost"], most, width)
    hexes, directions = np.nonzero(steps["cost"] != CLOSED)
    reach[hexes, beside[hexes, directions]] = 1
    if steps["road"].any():
        by_road = _spread(beside, steps, np.where(steps["road"], steps["cost"], CLOSED), most + 1, width)
        np.minimum(reach, by_road - 1, out=reach, where=(by_road > 1) & (by_road < FAR))
    return reach


def packed(in_reach: np.ndarray, vectors: int) -> np.ndarray:
    """[from, column] A mask as bits, without the empty vectors at either end."""
    words = np.packbits(in_reach, axis=1, bitorder="little").view("<u4")
    first, end = (words != 0).argmax(axis=1), words.shape[1] - (words != 0)[:, ::-1].argmax(axis=1)
    kept = np.take_along_axis(words, np.minimum(first[:, None] + np.arange(vectors), words.shape[1] - 1), axis=1)
    return np.column_stack([first * LANES, end * LANES, kept])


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
    for radius in range(radii):
        within = grid.distance[:, : grid.count] <= radius
        first, last = within.argmax(axis=1), grid.count - 1 - within[:, ::-1].argmax(axis=1)
        lengths[radius] = ((last // LANES - first // LANES).max() + 1) * LANES
        firsts[radius] = np.minimum(first // LANES * LANES, grid.width - lengths[radius])
    return firsts, lengths
