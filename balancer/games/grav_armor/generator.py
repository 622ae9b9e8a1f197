"""Generates sets of six tiles with the published tiles' counts of each colour, clumped about as much."""

import random
from typing import Any

from balancer.scenario.maps import typed_grid

COLUMNS, ROWS = 12, 8
COUNTS = {
    "1": {"B": 3, "O": 15, "G": 8, "M": 3, "R": 2},
    "2": {"B": 47, "O": 6, "G": 8},
    "3": {"B": 6, "O": 16, "G": 8, "M": 4, "R": 5},
    "4": {"B": 28, "O": 13, "G": 9, "M": 6, "R": 8, "L": 2},
    "5": {"B": 5, "O": 21, "G": 6, "M": 10, "R": 3},
    "6": {"B": 8, "O": 15, "G": 19, "M": 5, "R": 4, "L": 2},
}
"""The rest of each tile is yellow."""
CLUMPS = {"1": 0.55, "2": 0.67, "3": 0.47, "4": 0.52, "5": 0.47, "6": 0.47}
"""The share of pairs of adjacent hexes that have one colour."""
CLUMP_TOLERANCE = 0.03
LARGEST_BLOB = 6
MIDDLE = [(column, row) for row in (3, 4) for column in range(3, 9)]
"""Three hexes or more from every edge, however the tile is laid."""

Cell = tuple[int, int]
Tile = dict[Cell, str]


def _around(column: int, row: int) -> list[Cell]:
    left = column - row % 2
    cells = [(column - 1, row), (column + 1, row), *((left + x, row + y) for x in (0, 1) for y in (-1, 1))]
    return [(x, y) for x, y in cells if 0 <= x < COLUMNS and 0 <= y < ROWS]


AROUND = {(column, row): _around(column, row) for row in range(ROWS) for column in range(COLUMNS)}


def _below(dice: random.Random, count: int) -> int:
    """Only `random` itself is promised to give the same numbers in every release of Python."""
    return int(dice.random() * count)


def _grow_blob(dice: random.Random, tile: Tile, letter: str, size: int) -> int:
    """Colour up to this many joined yellow hexes, and say how many."""
    choices, blob = [cell for cell in tile if tile[cell] == "Y"], list[Cell]()
    while choices and len(blob) < size:
        blob.append(choices[_below(dice, len(choices))])
        tile[blob[-1]] = letter
        choices = [other for cell in blob for other in AROUND[cell] if tile[other] == "Y"]
    return len(blob)


def _drawn(dice: random.Random, counts: dict[str, int]) -> Tile:
    tile = dict.fromkeys(AROUND, "Y")
    for letter, left in counts.items():
        if letter == "B":
            left -= _grow_blob(dice, tile, letter, left - _below(dice, 2) * (left // 3))
        while left:
            size = left if letter == "B" else min(left, 1 + _below(dice, LARGEST_BLOB))
            left -= _grow_blob(dice, tile, letter, size)
    return tile


def clump(tile: Tile) -> float:
    alike = [tile[cell] == tile[other] for cell in tile for other in AROUND[cell]]
    return sum(alike) / len(alike)


def _has_sites(tile: Tile) -> bool:
    """Room for a city in the middle, beside the water of a watery tile, and for a camp beside any lines."""

    def borders(cells: list[Cell], letter: str, others: str) -> bool:
        return any(tile[cell] == letter and tile[other] in others for cell in cells for other in AROUND[cell])

    colours = list(tile.values())
    is_watery = colours.count("B") > len(tile) / 4
    return borders(MIDDLE, "Y", "B" if is_watery else "Y") and ("R" not in colours or borders([*tile], "O", "RL"))


def six_tiles(seed: int) -> dict[str, Any]:
    dice, sheets = random.Random(seed), {}
    for name, counts in COUNTS.items():
        tile = _drawn(dice, counts)
        while abs(clump(tile) - CLUMPS[name]) > CLUMP_TOLERANCE or not _has_sites(tile):
            tile = _drawn(dice, counts)
        rows = [[tile[column, row] for column in range(COLUMNS)] for row in range(ROWS)]
        sheets[name] = {"grid": typed_grid(rows, first=0)}
    return {"tiles": sheets}


GENERATORS = {"grav-armor": six_tiles}
