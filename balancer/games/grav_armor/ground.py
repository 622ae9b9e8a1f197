"""The tables of a board under a planet's terrain key: cover, costs, and sums between every pair of hexes."""

import functools
from typing import Any

import numpy as np

from balancer.games.common import Builder
from balancer.games.grav_armor.parts import GROUND_CLASSES, MAX_FLIGHT, MAX_MOVE, Terrain
from balancer.games.grav_armor.state import FLIGHT, WAYS
from balancer.kernel.compiler import entry, inlined
from balancer.kernel.hexes import DIRECTIONS, FAR, costs_to, hex_on_line, make_grid
from balancer.kernel.lanes import LANES, Lanes, load
from balancer.kernel.limits import HEX_SLOTS, NOWHERE
from balancer.kernel.records import I8, I16, Array, Bundle, Record
from balancer.kernel.tables import Grid
from balancer.scenario.memory import remembered

WHOLE_MOVE = MAX_MOVE + 1
"""The cost "all": nobody can pay it, so only a move of one hex gets in (G15)."""
OFF_MAP = 1024
RANGES = WAYS


class Window(Record):
    """The whole vectors that hold a part of the map."""

    first: I16
    end: I16


class Sighting(Record):
    """A step of a line of sight, from its start. Along a hexside it passes one hex on the left and one on the right."""

    left_q: I8
    left_r: I8
    right_q: I8
    right_r: I8


class Ground(Bundle):
    """An origin is where a move starts: a hex, or after all the hexes a zone to be entered from outside."""

    cover: np.ndarray
    veil: np.ndarray
    entry: np.ndarray
    """[way, hex]"""
    has_cities: bool
    city_cover: int
    city_veil: int
    city_entry: np.ndarray
    """[way]"""
    city_gap: int
    """FAR; or 0 where a city may be easier to see through than its ground, so that every line has to be traced."""
    between: np.ndarray
    """[hex, hex] The detection sum of the hexes between, with no cities; never too high. The last row is all 0."""
    sightlines: Array[Sighting]
    """[reach + q, reach + r, step]"""
    rows: np.ndarray
    """Rows of hexes, end to end. For a way of moving: the least cost of the hexes passed on the way there from an
    origin, with no cities, which is 0 for one step. For RANGES: the distance from a hex."""
    row_starts: np.ndarray
    """[origin, way or RANGES]"""
    windows: Array[Window]
    """[radius, origin]"""
    widest: np.ndarray
    """[radius] The length of the longest window round a hex."""
    lines: np.ndarray
    """[stride + q, stride + r, step] The hexes passed on a straight way, as offsets in `cells`, then zeros."""
    cells: np.ndarray
    """The grid's `at`, flattened."""
    stride: int
    """The most hexes that any unit can go in a move."""
    repeated: np.ndarray
    """[number] A vector of that number in int8, with which a table's row is compared without being widened."""
    reach: int
    """The longest range on the map."""


@inlined
def sum_between(grid: Grid, sightlines: Any, veil: Any, start: int, end: int, distance: int) -> int:
    """G6: the lower sum of the two lines that lean either way. A line that stays on the map beats one that does not."""
    q, r, reach = grid.q[start], grid.r[start], len(sightlines) >> 1
    line, left, right = sightlines[grid.q[end] - q + reach, grid.r[end] - r + reach], 0, 0
    for step in range(distance - 1):
        one = grid.at[q + line[step].left_q, r + line[step].left_r]
        other = grid.at[q + line[step].right_q, r + line[step].right_r]
        left += OFF_MAP if one == NOWHERE else veil[one]
        right += OFF_MAP if other == NOWHERE else veil[other]
    return min(left, right) % OFF_MAP


@entry
def _fill_sightlines(grid: Grid, sightlines: Any) -> None:
    """From the centre of a grid that has a hex for each line."""
    centre, reach = grid.count >> 1, len(sightlines) >> 1
    for end in range(grid.count):
        for step in range(1, min(grid.distance[centre, end], reach)):
            left, right = hex_on_line(grid, centre, end, step, -1), hex_on_line(grid, centre, end, step, 1)
            passed = sightlines[grid.q[end] - 1, grid.r[end] - 1, step - 1]
            passed.left_q, passed.left_r = grid.q[left] - grid.q[centre], grid.r[left] - grid.r[centre]
            passed.right_q, passed.right_r = grid.q[right] - grid.q[centre], grid.r[right] - grid.r[centre]


@functools.cache
def _sightlines(reach: int) -> Any:
    side = 2 * reach + 1
    q, r = np.divmod(np.arange(side * side), side)
    sightlines = np.zeros((side, side, reach), Sighting.dtype)
    _fill_sightlines(make_grid(q, r, np.full((len(q), DIRECTIONS), NOWHERE, np.int16)), sightlines)
    return sightlines


@entry
def _fill_between(grid: Grid, sightlines: Any, veil: np.ndarray, between: np.ndarray) -> None:
    for start in range(grid.count):
        for end in range(start + 1):
            distance = grid.distance[start, end]
            if distance <= len(sightlines) >> 1:
                veiled = sum_between(grid, sightlines, veil, start, end, distance)
                between[start, end] = between[end, start] = min(veiled, FAR)


@remembered(1)
def _between(grid: Grid, veil: np.ndarray, reach: int) -> np.ndarray:
    between = np.full((grid.count + 1, grid.width), FAR, np.int8)
    between[-1] = 0
    _fill_between(grid, _sightlines(reach), veil, between)
    return between


def _costs(terrain: Terrain) -> list[int]:
    """[way]"""
    costs = [getattr(terrain, name) for name in GROUND_CLASSES]
    return [*(WHOLE_MOVE if cost == "all" else cost for cost in costs), 1]


def _through(grid: Grid, entry: np.ndarray, zones: np.ndarray) -> np.ndarray:
    steps = np.append(entry, FAR)[np.minimum(grid.neighbours, grid.count)]
    costs = costs_to(grid, steps, np.vstack([np.eye(grid.count, dtype=bool), zones]), FAR + WHOLE_MOVE)
    costs[: grid.count] -= entry[:, None]
    return costs.clip(0, FAR).astype(np.int8)


def _overlapped(grid: Grid, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A table's rows end to end, and where each starts.

    On a plain rectangle, a hex's distances are those of the hex two rows up, shifted. Such rows overlap, and then
    take so little room that they stay in the processor's nearest caches.
    """
    starts, count = np.arange(len(table)) * grid.width, grid.count
    shift = int(np.searchsorted(grid.r, grid.r[0] + 2))
    if count != grid.width or not np.array_equal(table[shift:count, shift:], table[: count - shift, : count - shift]):
        return table.ravel(), starts
    pieces, length = [], 0
    for hex in sorted(range(len(table)), key=lambda hex: (hex >= count, hex % shift, -hex)):
        pieces.append(table[hex, :shift] if shift <= hex < count else table[hex])
        starts[hex], length = length, length + len(pieces[-1])
    return np.concatenate(pieces), starts


def _rows(grid: Grid, tables: dict[int, np.ndarray]) -> dict[str, np.ndarray]:
    """The margin at the end lets any row be read at NOWHERE."""
    pieces: list[np.ndarray] = []
    starts = np.zeros((len(tables[FLIGHT]), RANGES + 1), np.int32)
    for column, table in tables.items():
        rows, own_starts = _overlapped(grid, table)
        starts[: len(table), column] = own_starts + sum(map(len, pieces))
        pieces.append(rows)
    return {"rows": np.concatenate([*pieces, np.zeros(HEX_SLOTS, np.int8)]), "row_starts": starts}


@inlined
def passed_on_way(ground: Ground, way: int, origin: int, hex: int) -> int:
    return ground.rows[ground.row_starts[origin, way] + hex]


@inlined
def passed_to_goal(ground: Ground, way: int, origin: int, goal: int) -> int:
    """As `passed_on_way`. Between hexes it reads the goal's row, which many units share and so is at hand."""
    is_hex = origin < len(ground.between) - 1
    return passed_on_way(ground, way, goal if is_hex else origin, origin if is_hex else goal)


@inlined
def load_row(ground: Ground, way: int, origin: int, start: int) -> Lanes:
    return load(ground.rows, ground.row_starts[origin, way] + start)


def _windows(distances: np.ndarray) -> Any:
    """From the distance of each hex from each origin."""
    radii = np.arange(MAX_FLIGHT * MAX_MOVE + 1)

    def beyond(rows: np.ndarray) -> np.ndarray:
        """[radius, origin] How many hexes come before the first that is within the radius."""
        return np.array([np.searchsorted(-np.minimum.accumulate(row), -radii) for row in rows]).T

    windows = np.zeros((len(radii), len(distances)), Window.dtype)
    windows["first"] = beyond(distances) & -LANES
    windows["end"] = distances.shape[1] - (beyond(distances[:, ::-1]) & -LANES)
    return windows


@remembered(1)
def _journeys(grid: Grid, entry: np.ndarray, zones: np.ndarray, ways: list[int]) -> dict[str, Any]:
    through = {way: _through(grid, entry[way], zones) for way in ways}
    windows = _windows(np.vstack([grid.distance, through[FLIGHT][grid.count :].clip(0, FAR - 1) + 1]))
    widest = (windows["end"] - windows["first"])[:, : grid.count].max(axis=1)
    return _rows(grid, through | {RANGES: grid.distance}) | {"windows": windows, "widest": widest}


def _lines(grid: Grid, stride: int) -> np.ndarray:
    """The two coordinates are rounded opposite ways at a half, so that each hex is next to the one before."""
    q, r, step = np.ogrid[-stride : stride + 1, -stride : stride + 1, 1 : stride + 1]
    length = np.maximum(np.maximum(abs(q), abs(r)), np.maximum(abs(q + r), 1))
    across, down = (2 * q * step + length) // (2 * length), (2 * r * step + length - 1) // (2 * length)
    return ((across * grid.at.shape[1] + down) * (step < length)).astype(np.int16)


def build_ground(builder: Builder, zones: np.ndarray, reach: int, stride: int, ways: set[int]) -> Ground:
    """`zones[zone, hex]` are the origins after the hexes. The tables serve this range, stride and set of ways."""
    scenario, grid = builder.scenario, builder.grid
    spec, board = scenario.spec, scenario.board
    planet = spec.planets[spec.planet]  # type: ignore[attr-defined]
    key = [planet.terrain(colour) for colour in spec.style.terrain]
    city = planet.city or key[0]
    cover, veil = np.array([(terrain.cover, terrain.veil) for terrain in key], np.int16)[board.terrain].T
    entry = np.array([_costs(terrain) for terrain in key], np.int16)[board.terrain].T

    may_be_city = scenario.places.mask([name for site in spec.objectives.values() for name in site.at if planet.city])
    least_veil = np.where(may_be_city, np.minimum(veil, city.veil), veil)
    return Ground(
        cover=builder.row(cover, np.int16),
        veil=builder.row(veil, np.int16),
        entry=builder.row(entry, np.int16, FAR),
        has_cities=planet.city is not None,
        city_cover=city.cover,
        city_veil=city.veil,
        city_entry=np.array(_costs(city), np.int16),
        city_gap=0 if (least_veil < veil).any() else FAR,
        between=_between(grid, least_veil, reach),
        sightlines=_sightlines(reach),
        **_journeys(grid, entry, zones, sorted(ways | {FLIGHT})),
        lines=_lines(grid, stride),
        cells=grid.at.ravel(),
        stride=stride,
        repeated=np.arange(FAR + 1, dtype=np.int8).repeat(LANES).reshape(-1, LANES),
        reach=reach,
    )
