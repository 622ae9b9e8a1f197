"""The printed map's tables: what is on each point, and what lies between each pair."""

from typing import Any

import numpy as np

from balancer.games.battlesuit.desk import ROW
from balancer.games.battlesuit.numbers import Numbers
from balancer.games.battlesuit.schema import MAX_MOVE
from balancer.games.battlesuit.state import Cover
from balancer.kernel.compiler import compiled, entry
from balancer.kernel.hexes import DIRECTIONS, FAR, costs_to
from balancer.kernel.limits import NOWHERE
from balancer.kernel.records import Bundle, Code
from balancer.kernel.tables import Grid
from balancer.scenario.board import AXIAL_STEPS, Board
from balancer.scenario.memory import remembered

COMPASS = np.array([*AXIAL_STEPS, AXIAL_STEPS[0]], np.int64)
RANGE_BANDS = 8
OPEN_BITS = 2
OPEN_POINTS = (1 << OPEN_BITS) - 1
"""Crossing more open points than this is no worse: each enemy reacts only once."""
HERE = -64
"""Below 0 whatever the toll."""
SHIFTS_AT_ONCE = 4
"""`Terrain.shifts` is padded to a multiple of this."""


class Lie(Code):
    """How a man standing at one point lies to a man at another. `Terrain.lies` adds BAND for each -1 of range."""

    UNSEEN = 0
    LEVEL = 1
    BELOW = 2
    ABOVE = 3
    BAND = 4
    NEARLY_SEEN = BAND * RANGE_BANDS
    """Added where the first man would see the second from a point next to his own."""


SEEN = Lie.BAND - 1
"""The bits of a lie that are not all 0 when there is sight."""


class Relief(Bundle):
    """All that the tables of sight depend on."""

    level: np.ndarray
    top: np.ndarray
    deep: np.ndarray
    looks_out: np.ndarray
    """[hex] -> B4: a man there sees through the cover next to him."""
    range: np.ndarray


class Terrain(Bundle):
    level: np.ndarray
    cover: np.ndarray
    top: np.ndarray
    shelter: np.ndarray
    toll: np.ndarray
    deep: np.ndarray
    around: np.ndarray
    """[hex, direction] -> the neighbour, or at the edge the hex itself."""
    stride: int
    """No step changes a hex's number by more than this."""
    shifts: np.ndarray
    """Each amount by which a step can change a hex's number."""
    links: np.ndarray
    """[vector, shift] -> a bit for each of its 32 hexes that has a neighbour so far on."""
    eye_needed: np.ndarray
    """[a, b] -> the lowest eye at b that sees over the printed ground to a man standing at a."""
    lies: np.ndarray
    """[a, b] -> how a lies to b."""
    every_lie: np.ndarray
    """The same, flat."""
    walk: np.ndarray
    """[a, b] -> the cost of walking from one to the other, less the last point's toll, and in the low OPEN_BITS about
    how many open points that crosses. FAR beyond any move, and HERE from a point to itself."""
    place: np.ndarray
    apart: np.ndarray
    """[`centre` + the `place` of one hex - that of another] -> their distance."""
    centre: int


@compiled
def lowest_eye(grid: Grid, level: np.ndarray, top: Any, ends: tuple[int, int, int, bool, bool]) -> int:
    """B1, B2: the lowest eye at `near` that has a clear line to an eye at `far`, at most FAR.

    An end that `looks_out` ignores the cover, but not the ground, of the points next to it (B4).
    """
    near, far, far_eye, near_looks_out, far_looks_out = ends
    across, down = grid.q[far] - grid.q[near], grid.r[far] - grid.r[near]
    way, straight, turns = 0, 0, 0
    for way in range(DIRECTIONS):  # the line is a mixture of steps this way and the next
        straight = across * COMPASS[way + 1, 1] - down * COMPASS[way + 1, 0]
        turns = down * COMPASS[way, 0] - across * COMPASS[way, 1]
        if straight >= 0 and turns >= 0:
            break
    distance, eye = straight + turns, 0
    aside_q, aside_r = COMPASS[way + 1, 0] - COMPASS[way, 0], COMPASS[way + 1, 1] - COMPASS[way, 1]
    q, r, drift = np.int64(grid.q[near]), np.int64(grid.r[near]), distance
    for step in range(1, distance):
        drift += 2 * turns
        turned = drift >= 2 * distance
        drift -= 2 * distance * turned
        q, r = q + COMPASS[way, 0] + aside_q * turned, r + COMPASS[way, 1] + aside_r * turned
        between = drift == 0
        one, other = grid.at[q, r], grid.at[q - aside_q * between, r - aside_r * between]
        height = max(top[one], top[other])
        if (near_looks_out and step == 1) or (far_looks_out and step == distance - 1):
            height = max(level[one], level[other])
        excess = height * distance - far_eye * step
        if excess >= eye * (distance - step):
            eye = excess // (distance - step) + 1
    return min(eye, FAR)


@entry
def _survey_pairs(grid: Grid, relief: Relief, eye_needed: np.ndarray, lies: np.ndarray) -> None:
    level, looks_out, deep = relief.level, relief.looks_out, relief.deep
    for far in range(grid.count):
        for near in range(grid.count):
            eye = lowest_eye(grid, level, relief.top, (near, far, level[far] + 1, looks_out[near], looks_out[far]))
            eye_needed[far, near] = eye
            distance = grid.distance[far, near]
            seen = distance <= 1 or (level[near] + 1 >= eye and not deep[near] | deep[far])
            lie = Lie.LEVEL if level[far] == level[near] else Lie.ABOVE if level[far] > level[near] else Lie.BELOW
            lies[far, near] = lie * seen + Lie.BAND * min(-relief.range[distance], RANGE_BANDS - 1)


@remembered(1)
def _sight(grid: Grid, relief: Relief) -> dict[str, Any]:
    eye_needed, lies = np.zeros((2, grid.count, grid.width), np.int8)
    _survey_pairs(grid, relief, eye_needed, lies)
    seen = lies & SEEN != 0
    for neighbours in np.where(grid.neighbours == NOWHERE, np.arange(grid.count)[:, None], grid.neighbours).T:
        lies |= seen[neighbours] * np.int8(Lie.NEARLY_SEEN)
    return {"eye_needed": eye_needed, "lies": lies, "every_lie": lies.ravel()}


@remembered(1)
def _walks(grid: Grid, toll: np.ndarray) -> np.ndarray:
    steps = np.where(grid.neighbours == NOWHERE, FAR, toll[grid.neighbours] + 1)
    costs = costs_to(grid, steps, np.eye(grid.count, dtype=bool), MAX_MOVE + int(toll.max()))
    costs -= toll[: grid.count, None]
    walks = costs.clip(0, FAR >> OPEN_BITS, out=costs).astype(np.int8)
    open_points = (2 * np.minimum(grid.distance, walks) - walks - 1).clip(0, OPEN_POINTS)
    walks = walks << OPEN_BITS | open_points
    np.fill_diagonal(walks, HERE)
    return walks


def _distances(grid: Grid) -> dict[str, Any]:
    """Two hexes' distance depends only on the differences of their coordinates, so a small table holds them all."""
    across, down = np.ogrid[-grid.q.max() : grid.q.max() + 1, -grid.r.max() : grid.r.max() + 1]
    apart = np.minimum((abs(across) + abs(down) + abs(across + down)) >> 1, FAR).astype(np.int8)
    return {"place": grid.q.astype(np.int32) * down.size + grid.r, "apart": apart.ravel(), "centre": apart.size // 2}


def _links(grid: Grid, changes: np.ndarray) -> dict[str, Any]:
    """`changes[hex, direction]` is what the step adds to its number."""
    shifts = np.setdiff1d(changes, [0]).astype(np.int64)
    shifts = np.pad(shifts, (0, -len(shifts) % SHIFTS_AT_ONCE))
    linked = np.zeros((len(shifts), grid.width), bool)
    linked[:, : grid.count] = (changes == shifts[:, None, None]).any(axis=2)
    return {"shifts": shifts, "links": np.packbits(linked, axis=1, bitorder="little").view("<i4").T.copy()}


def terrain_of(board: Board, grid: Grid, numbers: Numbers) -> Terrain:
    """Rows have an entry for NOWHERE, which is clear and lower than any ground."""
    level, cover, deep = np.zeros((3, ROW), np.int8)
    level[: grid.count], cover[: grid.count] = board.height, board.terrain
    deep[: grid.count] = (board.terrain != Cover.CLEAR) & (cover[grid.neighbours] != Cover.CLEAR).all(axis=1)
    toll, hexes = numbers.tolls[cover], np.arange(grid.count, dtype=np.int16)[:, None]
    around = np.where(grid.neighbours == NOWHERE, hexes, grid.neighbours)
    top, looks_out = level + numbers.heights[cover], (cover != Cover.CLEAR) & (numbers.cover_depth > 0)
    return Terrain(
        level=level,
        cover=cover,
        top=top,
        shelter=numbers.shelters[cover],
        toll=toll,
        deep=deep,
        around=around,
        stride=int(abs(around - hexes).max()),
        walk=_walks(grid, toll),
        **_sight(grid, Relief(level=level, top=top, deep=deep, looks_out=looks_out, range=numbers.range)),
        **_distances(grid),
        **_links(grid, around - hexes),
    )
