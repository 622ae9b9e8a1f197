"""The tables of a board under a planet's terrain key: cover, costs, and sums between every pair of hexes."""

from typing import Any

import numpy as np

from balancer.games.common import Builder
from balancer.games.grav_armor.parts import GROUND_CLASSES, MAX_FLIGHT, MAX_MOVE, Terrain
from balancer.games.grav_armor.state import FLIGHT, WAYS
from balancer.kernel.compiler import compiled, entry, inlined
from balancer.kernel.hexes import FAR, costs_to, hex_on_line
from balancer.kernel.lanes import LANES, Lanes, load
from balancer.kernel.limits import HEX_SLOTS, NOWHERE
from balancer.kernel.records import I16, Array, Bundle, Record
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


@compiled
def sum_between(grid: Grid, veil: Any, start: int, end: int, enough: int) -> int:
    """G6: the lower sum of the two lines that lean either way, or the first if it is no more than `enough`.

    A line that stays on the map beats one that does not.
    """
    least = OFF_MAP * OFF_MAP
    for lean in range(-1, 2, 2):
        line = 0
        for step in range(1, grid.distance[start, end]):
            hex = hex_on_line(grid, start, end, step, lean)
            line += OFF_MAP if hex == NOWHERE else veil[hex]
        least = min(least, line)
        if least <= enough:
            break
    return least % OFF_MAP


@entry
def _fill_between(grid: Grid, veil: np.ndarray, reach: int, between: np.ndarray) -> None:
    for start in range(grid.count):
        for end in range(start + 1):
            if grid.distance[start, end] <= reach:
                between[start, end] = between[end, start] = min(sum_between(grid, veil, start, end, 0), FAR)


@remembered(1)
def _between(grid: Grid, veil: np.ndarray, reach: int) -> np.ndarray:
    between = np.full((grid.count + 1, grid.width), FAR, np.int8)
    between[-1] = 0
    _fill_between(grid, veil, reach, between)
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
        **_journeys(grid, entry, zones, sorted(ways | {FLIGHT})),
        lines=_lines(grid, stride),
        cells=grid.at.ravel(),
        stride=stride,
        repeated=np.arange(FAR + 1, dtype=np.int8).repeat(LANES).reshape(-1, LANES),
        reach=reach,
    )
