"""A map: its hexes, their printed numbers, and what is on them."""

import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from balancer.kernel.limits import NOWHERE

AXIAL_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
"""The six directions, clockwise: from north on flat-topped hexes, from north-west on pointed ones."""
EDGES = ("north", "east", "south", "west")


@dataclass(frozen=True)
class Look:
    """How a terrain, line or hexside is typed and drawn."""

    colour: str
    letter: str = ""


@dataclass(frozen=True)
class MapStyle:
    """What a game's maps are made of."""

    terrain: Mapping[str, Look]
    """The first is the ground of a cell that has only a height."""
    shifted: Literal["odd", "even"]
    """By their printed numbers, the columns that sit half a hex south, or on pointed hexes the rows that sit east."""
    pointed: bool = False
    lettered: bool = False
    """Hexes are called A-1 rather than 0101."""
    heights: tuple[int, int] | None = None
    """The lowest and highest level, where a cell starts with one."""
    lines: Mapping[str, Look] = field(default_factory=dict)
    """What runs from hex to hex, such as roads."""
    hexsides: Mapping[str, Look] = field(default_factory=dict)


def column_letters(number: int) -> str:
    return (column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26)) if number > 0 else ""


def column_number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return functools.reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, text.upper(), 0)


def parse_label(text: str) -> tuple[int, int] | None:
    """The column and row of a hex number such as 0712, 712, G-12 or g12."""
    match = re.fullmatch(r"([A-Za-z]{1,2})[-– ]?([0-9]{1,3})|([0-9]{1,2})([0-9]{2})", text.strip())
    return (column_number(match[1] or match[3]), int(match[2] or match[4])) if match else None


@dataclass(frozen=True, eq=False)
class Board:
    """Arrays have an entry for each hex, and hexes are numbered row by row."""

    style: MapStyle
    shifted: str
    column: np.ndarray
    row: np.ndarray
    """As printed."""
    terrain: np.ndarray
    """Positions in `style.terrain`."""
    height: np.ndarray
    tile: np.ndarray
    """The name of the tile that the hex is on."""
    links: Mapping[str, list[tuple[int, int]]]
    """For each kind of line or hexside, the pairs of adjacent hexes that it joins or parts."""

    def __len__(self) -> int:
        return len(self.column)

    @functools.cached_property
    def is_shifted(self) -> np.ndarray:
        return (self.row if self.style.pointed else self.column) % 2 == (self.shifted == "odd")

    @functools.cached_property
    def axial(self) -> tuple[np.ndarray, np.ndarray]:
        even = self.shifted == "even"
        if self.style.pointed:
            return self.column - (self.row + even) // 2, self.row
        return self.column, self.row - (self.column + even) // 2

    @functools.cached_property
    def centres(self) -> tuple[np.ndarray, np.ndarray]:
        """x to the east and y to the south, with neighbours 1 apart."""
        if self.style.pointed:
            return self.column + self.is_shifted / 2, self.row * np.sqrt(0.75)
        return self.column * np.sqrt(0.75), self.row + self.is_shifted / 2

    @functools.cached_property
    def neighbours(self) -> np.ndarray:
        """[hex, direction] -> hex or NOWHERE."""
        q, r = (axis - axis.min() + 1 for axis in self.axial)
        at = np.full((q.max() + 2, r.max() + 2), NOWHERE, np.int16)
        at[q, r] = np.arange(len(self))
        return np.stack([at[q + across, r + down] for across, down in AXIAL_STEPS], axis=1)

    @functools.cached_property
    def _by_position(self) -> dict[tuple[int, int], int]:
        return {place: hex for hex, place in enumerate(zip(self.column.tolist(), self.row.tolist(), strict=True))}

    def find(self, label: str) -> int | None:
        place = parse_label(label)
        return self._by_position.get(place) if place else None

    def label(self, hex: int) -> str:
        column, row = int(self.column[hex]), int(self.row[hex])
        return f"{column_letters(column)}-{row}" if self.style.lettered else f"{column:02}{row:02}"

    def distances(self, hex: int) -> np.ndarray:
        across, down = (axis - axis[hex] for axis in self.axial)
        return (abs(across) + abs(down) + abs(across + down)) // 2

    def has_terrain(self, *names: str) -> np.ndarray:
        return np.isin(self.terrain, [list(self.style.terrain).index(name) for name in names])

    def linked(self, kind: str) -> np.ndarray:
        """[hex, direction]: whether a line of this kind runs that way, or a hexside of this kind lies there."""
        found = np.zeros(self.neighbours.shape, bool)
        for pair in self.links.get(kind, []):
            for hex, other in (pair, pair[::-1]):
                found[hex] |= self.neighbours[hex] == other
        return found

    def edge(self, name: str) -> np.ndarray:
        """The outermost hex of each column (north, south) or row (east, west)."""
        along, across = (self.column, self.row) if name in ("north", "south") else (self.row, self.column)
        outermost: Callable[[np.ndarray], int] = np.min if name in ("north", "west") else np.max
        limits = {line: outermost(across[along == line]) for line in np.unique(along)}
        return across == np.array([limits[line] for line in along])

    def contents(self) -> list[object]:
        """All that play depends on."""
        arrays = (self.column, self.row, self.terrain, self.height, self.tile)
        return [self.shifted, *(array.tolist() for array in arrays), {k: sorted(v) for k, v in self.links.items()}]
