"""Hex geometry: distances, straight lines and cheapest paths."""

import numpy as np

from balancer.kernel.compiler import compiled, entry
from balancer.kernel.lanes import padded
from balancer.kernel.limits import NOWHERE
from balancer.kernel.tables import Grid

DIRECTIONS = 6
FAR = 127
"""Further than any hex; as a cost, impassable or out of reach."""
UNREACHABLE = 30_000
NUDGE_SCALE = 1024


def make_grid(q: np.ndarray, r: np.ndarray, neighbours: np.ndarray) -> Grid:
    count = len(q)
    q, r = (q - q.min() + 1).astype(np.int16), (r - r.min() + 1).astype(np.int16)
    at = np.full((q.max() + 2, r.max() + 2), NOWHERE, np.int16)
    at[q, r] = np.arange(count)
    distance = np.full((count, padded(count)), FAR, np.int8)
    across, down = q[:, None] - q, r[:, None] - r
    distance[:, :count] = (abs(across) + abs(down) + abs(across + down)) >> 1
    return Grid(count=count, width=padded(count), q=q, r=r, at=at, neighbours=neighbours, distance=distance)


@compiled
def opposite(direction: int) -> int:
    return direction + 3 if direction < 3 else direction - 3


@compiled
def hex_on_line(grid: Grid, start: int, end: int, step: int, lean: int) -> int:
    """The hex `step` steps along the straight line between two different hexes, or NOWHERE off the map.

    Where the line runs exactly between two hexes, a `lean` of 1 gives one and -1 the other. Which of them counts is
    each rulebook's decision.
    """
    whole = grid.distance[start, end] * NUDGE_SCALE
    exact_q = (grid.q[end] - grid.q[start]) * step * NUDGE_SCALE + lean
    exact_r = (grid.r[end] - grid.r[start]) * step * NUDGE_SCALE + 2 * lean
    exact_s = -exact_q - exact_r
    q, r, s = (exact_q + whole // 2) // whole, (exact_r + whole // 2) // whole, (exact_s + whole // 2) // whole
    off_q, off_r, off_s = abs(q * whole - exact_q), abs(r * whole - exact_r), abs(s * whole - exact_s)
    if off_q > off_r and off_q > off_s:
        q = -r - s
    elif off_r > off_s:
        r = -q - s
    return grid.at[grid.q[start] + q, grid.r[start] + r]


@compiled
def _relax(grid: Grid, steps: np.ndarray, costs: np.ndarray, limit: int, queue: np.ndarray, queued: np.ndarray) -> None:
    """Lower each hex's cost to that of stepping to a neighbour and going on from there, until none falls."""
    head, waiting = 0, 0
    for hex in range(grid.count):
        queued[hex] = costs[hex] == 0
        if queued[hex]:
            queue[waiting] = hex
            waiting += 1
    while waiting:
        hex = queue[head]
        head, waiting, queued[hex] = (head + 1) % grid.count, waiting - 1, False
        for direction in range(DIRECTIONS):
            before = grid.neighbours[hex, direction]
            if before == NOWHERE or steps[before, opposite(direction)] >= FAR:
                continue
            cost = costs[hex] + steps[before, opposite(direction)]
            if cost < costs[before] and cost <= limit:
                costs[before] = cost
                if not queued[before]:
                    queue[(head + waiting) % grid.count] = before
                    waiting, queued[before] = waiting + 1, True


@entry
def _relax_rows(
    grid: Grid, steps: np.ndarray, costs: np.ndarray, limit: int, queue: np.ndarray, queued: np.ndarray
) -> None:
    for row in range(len(costs)):
        _relax(grid, steps, costs[row], limit, queue, queued)


def costs_to(grid: Grid, steps: np.ndarray, goals: np.ndarray, limit: int = UNREACHABLE - 1) -> np.ndarray:
    """[goal, width] of int16: the cheapest way from each hex into each goal, or UNREACHABLE past the limit.

    `steps[hex, direction]` is the cost, 1 or more, of leaving a hex that way, or FAR. `goals[goal, hex]` marks the
    hexes of each goal; `np.eye(grid.count)` gives the costs between all pairs, indexed [to, from].
    """
    costs = np.full((len(goals), grid.width), UNREACHABLE, np.int16)
    costs[:, : grid.count][goals[:, : grid.count] != 0] = 0
    scratch = np.empty(grid.count, np.int16), np.empty(grid.count, np.bool_)
    _relax_rows(grid, np.ascontiguousarray(steps, np.int16), costs, limit, *scratch)
    return costs
