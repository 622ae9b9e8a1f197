"""Seeded maps like those of OGRE and of G.E.V."""

import heapq
import itertools
from typing import Any

import numpy as np

from balancer.games.ogre.schema import Spec
from balancer.scenario.maps import NO_HEX, WHOLE, read_sheets, typed_grid

CRATERS, CRATER_ROWS = 17, (3, 13)
CRATER_PAIRS = 0.3
"""The chance that a crater drawn beside another is kept."""
RIDGES, RIDGE_ROWS = 60, (1, 16)
RIDGE_LENGTHS = (1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5)
GEV_SIZE = 23
FORESTS, SWAMPS, STREAMS = (8, 7, 7, 6, 6, 5, 5, 4, 4, 3, 3, 2), (6, 4, 3, 2), (22, 16, 14, 10)
TOWNS = {(3, 7): (7, 4, 3), (8, 14): (3, 2), (15, 20): (2, 1)}
"""The sizes of the towns, by the rows that they lie in."""
LAKE = 9
ROUTE_COSTS = {".": 1, "T": 0.5, "F": 3, "S": 6, "W": 12}

Hexside = tuple[int, int]


class Sketch:
    """A map being drawn."""

    def __init__(self, seed: int, cells: list[list[str]]) -> None:
        self.dice, self.cells = np.random.default_rng(seed), cells
        self.board = read_sheets(Spec.style, {"grid": typed_grid(cells)})[WHOLE]
        self.letters = np.full(len(self.board), ".")
        self.beside = [[hex for hex in row if hex < len(self.board)] for row in self.board.neighbours.tolist()]

    def pick(self, choices: Any) -> Any:
        return choices[self.dice.integers(len(choices))]

    def clear_hex(self, rows: tuple[int, int] = (1, 99), columns: tuple[int, int] = (1, 99)) -> int:
        row, column = self.board.row, self.board.column
        inside = (rows[0] <= row) & (row <= rows[1]) & (columns[0] <= column) & (column <= columns[1])
        clear = inside & (self.letters == ".")
        return int(self.pick(np.flatnonzero(clear if clear.any() else inside)))

    def patch(self, letter: str, start: int, size: int) -> int:
        hexes = [start]
        self.letters[start] = letter
        while len(hexes) < size and (
            rim := [it for hex in hexes for it in self.beside[hex] if self.letters[it] == "."]
        ):
            hexes.append(self.pick(rim))
            self.letters[hexes[-1]] = letter
        return start

    def chain(self, start: int, length: int, avoid: str) -> list[Hexside]:
        """Hexsides end to end, which never close round a hex."""
        sides, seen = [(start, self.pick(self.beside[start]))], {start}
        while len(sides) < length:
            seen.update(sides[-1])
            left, right = sides[-1]
            ahead = [hex for hex in self.beside[left] if hex in self.beside[right] and hex not in seen]
            if not ahead:
                break
            turns = [(left, ahead[0]), (ahead[0], right)]
            sides.append(self.pick([it for it in turns if sum(bool({*it} & {*old}) for old in sides) < 3] or turns))
        return [(min(side), max(side)) for side in sides if not {*self.letters[list(side)]} & {*avoid}]

    def way(self, start: int, end: int, costs: np.ndarray) -> list[int]:
        """The cheapest way between two hexes."""
        before: dict[int, int] = {}
        queue = [(0.0, start, start)]
        while end not in before:
            cost, hex, previous = heapq.heappop(queue)
            if hex not in before:
                before[hex] = previous
                for other in self.beside[hex]:
                    heapq.heappush(queue, (cost + costs[other], other, hex))
        hexes = [end]
        while hexes[-1] != start:
            hexes.append(before[hexes[-1]])
        return hexes[::-1]

    def route(self, *stops: int) -> list[int]:
        """A road or railway, which shuns bad ground and the map's edge."""
        inner = np.array([len(others) == len(self.board.neighbours[0]) for others in self.beside])
        costs = np.array([ROUTE_COSTS[letter] for letter in self.letters]) + self.dice.random(len(inner)) + 20 * ~inner
        return [stops[0], *(hex for pair in itertools.pairwise(stops) for hex in self.way(*pair, costs)[1:])]

    def labels(self, runs: Any) -> list[list[str]]:
        return [[self.board.label(hex) for hex in run] for run in runs]

    def grid(self) -> str:
        for row, column, letter in zip(self.board.row, self.board.column, self.letters, strict=True):
            self.cells[row - 1][column - 1] = str(letter)
        return typed_grid(self.cells)

    def is_whole(self, ridges: set[Hexside]) -> bool:
        """Whether a tank can reach every hex but the craters."""
        reached, rim = set(), [len(self.board) - 1]
        while rim:
            if (hex := rim.pop()) in reached:
                continue
            reached.add(hex)
            onward = (it for it in self.beside[hex] if (min(hex, it), max(hex, it)) not in ridges)
            rim += [it for it in onward if it not in reached and self.letters[it] != "C"]
        return len(reached) == (self.letters != "C").sum()


def _scatter_craters(sketch: Sketch) -> None:
    sketch.letters[:] = "."
    while (sketch.letters == "C").sum() < CRATERS:
        hex = sketch.clear_hex(CRATER_ROWS)
        touching = [other for other in sketch.beside[hex] if sketch.letters[other] == "C"]
        if not touching or (len(touching) == 1 and sketch.dice.random() < CRATER_PAIRS):
            sketch.letters[hex] = "C"


def _raise_ridges(sketch: Sketch) -> set[Hexside]:
    ridges: set[Hexside] = set()
    while len(ridges) < RIDGES:
        chain = sketch.chain(sketch.clear_hex(RIDGE_ROWS), min(sketch.pick(RIDGE_LENGTHS), RIDGES - len(ridges)), "C")
        if all(sketch.board.row[side[1]] <= RIDGE_ROWS[1] for side in chain):
            ridges.update(chain)
    return ridges


def cratered_plain(seed: int) -> dict[str, Any]:
    """15 columns by 22 rows, with craters and short ridges north of a clear southern third."""
    sketch = Sketch(seed, [["."] * 15 for _ in range(21)] + [[NO_HEX, "."] * 7 + [NO_HEX]])
    while True:
        _scatter_craters(sketch)
        if sketch.is_whole(ridges := _raise_ridges(sketch)):
            return {"grid": sketch.grid(), "hexsides": {"ridges": sketch.labels(sorted(ridges))}}


def _flood_river(sketch: Sketch) -> None:
    """From the south edge, by way of the middle, to a lake on the east edge."""
    source, bend = sketch.clear_hex((GEV_SIZE, GEV_SIZE), (2, 4)), sketch.clear_hex((13, 16), (9, 13))
    lake = sketch.clear_hex((12, 15), (GEV_SIZE, GEV_SIZE))
    windings = 1 + 4 * sketch.dice.random(len(sketch.board))
    river = sketch.way(source, bend, windings) + sketch.way(bend, lake, windings)
    sketch.patch("W", lake, LAKE)
    sketch.letters[river] = "W"


def _lay_routes(sketch: Sketch, towns: list[int]) -> dict[str, list[list[str]]]:
    """Two roads from south to north, which line up when maps are joined; two across; and a railway in the north."""
    at = {(int(c), int(r)): hex for hex, (c, r) in enumerate(zip(sketch.board.column, sketch.board.row, strict=True))}
    roads = []
    for columns in ((6, 9), (15, 18)):
        column = int(sketch.board.column[sketch.clear_hex((GEV_SIZE, GEV_SIZE), columns)])
        near = sorted(towns, key=lambda town: abs(sketch.board.column[town] - column))[:2]
        roads.append(sketch.route(at[column, 1], *sorted(near), at[column, GEV_SIZE]))
    northern = sorted(towns[:3], key=lambda town: sketch.board.column[town])
    roads.append(sketch.route(sketch.clear_hex((3, 6), (1, 1)), *northern, sketch.clear_hex((3, 6), (GEV_SIZE,) * 2)))
    roads.append(sketch.route(towns[-1], towns[-2], sketch.clear_hex((18, 21), (GEV_SIZE, GEV_SIZE))))
    railway = sketch.route(sketch.clear_hex((8, 11), (1, 1)), sketch.clear_hex((7, 9), (GEV_SIZE, GEV_SIZE)))
    return {"roads": sketch.labels(roads), "railways": sketch.labels([railway])}


def river_country(seed: int) -> dict[str, Any]:
    """23 by 23 and mostly clear, with a river, a lake, streams, forest, swamp, and the main towns in the north."""
    sketch = Sketch(seed, [["."] * GEV_SIZE for _ in range(GEV_SIZE)])
    _flood_river(sketch)
    towns = []
    for rows, sizes in TOWNS.items():
        width = (GEV_SIZE - 4) // len(sizes)
        for place, size in zip(sketch.dice.permutation(len(sizes)), sizes, strict=True):
            towns.append(sketch.patch("T", sketch.clear_hex(rows, (4 + place * width, 1 + (place + 1) * width)), size))
    for letter, sizes in (("F", FORESTS), ("S", SWAMPS)):
        for size in sizes:
            sketch.patch(letter, sketch.clear_hex(), size)
    streams = {side for length in STREAMS for side in sketch.chain(sketch.clear_hex((3, 20), (3, 20)), length, "W")}
    lines = _lay_routes(sketch, towns)
    return {"grid": sketch.grid(), "lines": lines, "hexsides": {"streams": sketch.labels(sorted(streams))}}


GENERATORS = {"ogre": cratered_plain, "gev": river_country}
