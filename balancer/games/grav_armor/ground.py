"""The tables of a board under a planet's terrain key: cover, costs, and sums between every pair of hexes."""

from typing import Any

import numpy as np

from balancer.games.common import Builder
from balancer.games.grav_armor.parts import GROUND_CLASSES, MAX_FLIGHT, MAX_MOVE, Terrain
from balancer.games.grav_armor.state import FLIGHT, WAYS
from balancer.kernel.compiler import compiled, entry
from balancer.kernel.hexes import FAR, costs_to, hex_on_line
from balancer.kernel.lanes import LANES
from balancer.kernel.limits import NOWHERE
from balancer.kernel.records import I16, Array, Bundle, Record
from balancer.kernel.tables import Grid

WHOLE_MOVE = MAX_MOVE + 1
"""The cost "all": nobody can pay it, so only a move of one hex gets in (G15)."""
OFF_MAP = 1024
BLOCK = 8
"""The vectors of a row of bits that are read at once, so that the last row needs a margin."""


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
    through: np.ndarray
    """[way, origin, hex] The least cost of the hexes passed on the way there, with no cities; 0 for one step."""
    windows: Array[Window]
    """[radius, origin]"""
    sights: np.ndarray
    """[hex, level, vector], flattened. A bit for each hex within range 1, 2 and so on to `reach`; then for each to
    which `between` is at most 0, 1 and so on to `clearest`, which takes in all."""
    reach: int
    clearest: int
    """More than any unit's EW."""


@compiled
def sum_between(grid: Grid, veil: Any, start: int, end: int) -> int:
    """G6: the lower sum of the two lines that lean either way. A line that stays on the map beats one that does not."""
    least = OFF_MAP * OFF_MAP
    for lean in range(-1, 2, 2):
        line = 0
        for step in range(1, grid.distance[start, end]):
            hex = hex_on_line(grid, start, end, step, lean)
            line += OFF_MAP if hex == NOWHERE else veil[hex]
        least = min(least, line)
    return least % OFF_MAP


@entry
def _fill_between(grid: Grid, veil: np.ndarray, reach: int, between: np.ndarray) -> None:
    for start in range(grid.count):
        for end in range(start + 1):
            if grid.distance[start, end] <= reach:
                between[start, end] = between[end, start] = min(sum_between(grid, veil, start, end), FAR)


def _costs(terrain: Terrain) -> list[int]:
    """[way]"""
    costs = [getattr(terrain, name) for name in GROUND_CLASSES]
    return [*(WHOLE_MOVE if cost == "all" else cost for cost in costs), 1]


def _through(grid: Grid, entry: np.ndarray, zones: np.ndarray) -> np.ndarray:
    steps = np.append(entry, FAR)[np.minimum(grid.neighbours, grid.count)]
    costs = costs_to(grid, steps, np.vstack([np.eye(grid.count, dtype=bool), zones]), FAR + WHOLE_MOVE)
    costs[: grid.count] -= entry[:, None]
    return costs.clip(0, FAR).astype(np.int8)


def _windows(rows: np.ndarray, spans: np.ndarray) -> Any:
    """From each origin's first and last row."""
    radii = np.arange(MAX_FLIGHT * MAX_MOVE + 1)
    windows = np.zeros((len(spans), len(radii)), Window.dtype)
    windows["first"] = np.searchsorted(rows, spans[:, :1] - radii) & -LANES
    windows["end"] = np.searchsorted(rows, spans[:, 1:] + radii, side="right") + LANES - 1 & -LANES
    return np.ascontiguousarray(windows.T)


def _at_most(table: np.ndarray, limit: int) -> np.ndarray:
    """[hex, vector]"""
    return np.packbits(table <= limit, axis=1, bitorder="little").view("<i4")


def _sights(grid: Grid, between: np.ndarray, reach: int, ew: int) -> np.ndarray:
    ranges = [_at_most(grid.distance, limit) for limit in range(1, reach + 1)]
    sums = [_at_most(between[:-1], limit) for limit in (*range(ew + 1), FAR)]
    return np.append(np.stack(ranges + sums, axis=1), np.zeros(BLOCK, np.int32))


def build_ground(builder: Builder, zones: np.ndarray, reach: int, ew: int, ways: set[int]) -> Ground:
    """`zones[zone, hex]` are the origins after the hexes. The tables serve up to this range and EW, and these ways."""
    scenario, grid = builder.scenario, builder.grid
    spec, board = scenario.spec, scenario.board
    planet = spec.planets[spec.planet]  # type: ignore[attr-defined]
    key = [planet.terrain(colour) for colour in spec.style.terrain]
    city = planet.city or key[0]
    cover, veil = np.array([(terrain.cover, terrain.veil) for terrain in key], np.int16)[board.terrain].T
    entry = np.array([_costs(terrain) for terrain in key], np.int16)[board.terrain].T

    may_be_city = scenario.places.mask([name for site in spec.objectives.values() for name in site.at if planet.city])
    least_veil = np.where(may_be_city, np.minimum(veil, city.veil), veil)
    between = np.full((grid.count + 1, grid.width), FAR, np.int8)
    between[-1] = 0
    _fill_between(grid, least_veil, reach, between)

    through = np.zeros((WAYS, grid.count + len(zones), grid.width), np.int8)
    for way in ways | {FLIGHT}:
        through[way] = _through(grid, entry[way], zones)

    rows = board.row - board.row.min()
    members = [np.flatnonzero(zone) if zone.any() else np.zeros(1, int) for zone in zones]
    return Ground(
        cover=builder.row(cover, np.int16),
        veil=builder.row(veil, np.int16),
        entry=builder.row(entry, np.int16, FAR),
        has_cities=planet.city is not None,
        city_cover=city.cover,
        city_veil=city.veil,
        city_entry=np.array(_costs(city), np.int16),
        city_gap=0 if (least_veil < veil).any() else FAR,
        between=between,
        through=through,
        windows=_windows(
            rows, np.array([*np.stack([rows, rows], axis=1), *(rows[hexes[[0, -1]]] for hexes in members)])
        ),
        sights=_sights(grid, between, reach, ew),
        reach=reach,
        clearest=ew + 1,
    )
