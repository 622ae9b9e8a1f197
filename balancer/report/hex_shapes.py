"""Shapes on a board, in the units of `Board.centres`: x to the east, y to the south, neighbours 1 apart."""

import functools
from collections.abc import Iterable

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from balancer.scenario.board import AXIAL_STEPS, Board

MARGIN = 0.75
GLYPH_WIDTH = 0.64
"""Of a digit, as a share of the font's size."""


def centres(board: Board) -> np.ndarray:
    """[hex, xy]"""
    return np.column_stack(board.centres)


def steps(board: Board) -> np.ndarray:
    """[direction, xy] The way to each neighbour."""
    q, r = np.array(AXIAL_STEPS).T
    return np.column_stack((q + r / 2, r * np.sqrt(0.75)) if board.style.pointed else (q * np.sqrt(0.75), r + q / 2))


def corners(board: Board) -> np.ndarray:
    """[direction, xy] The corner, from a hex's centre, at which the side in that direction starts."""
    return (steps(board) + np.roll(steps(board), 1, axis=0)) / 3


def hexagons(board: Board) -> np.ndarray:
    """[hex, corner, xy]"""
    return centres(board)[:, None] + corners(board)


def frame(board: Board) -> tuple[float, float, float, float]:
    """Left, top, width and height."""
    low, high = centres(board).min(axis=0) - MARGIN, centres(board).max(axis=0) + MARGIN
    return float(low[0]), float(low[1]), float(high[0] - low[0]), float(high[1] - low[1])


def beyond(board: Board, values: np.ndarray, off_map: float) -> np.ndarray:
    """[hex, direction] The neighbour's value."""
    return np.append(values, off_map)[np.minimum(board.neighbours, len(board))]


def hexsides(board: Board, chosen: np.ndarray) -> np.ndarray:
    """[segment, end, xy] The sides marked in `chosen[hex, direction]`."""
    hexes, directions = chosen.nonzero()
    return hexagons(board)[hexes[:, None], np.add.outer(directions, (0, 1)) % 6]


def outline(board: Board, mask: np.ndarray, inset: float) -> np.ndarray:
    """[segment, end, xy] The border of a zone, drawn a share of a hexside within it so that two borders can meet."""
    is_border = mask[:, None] & (beyond(board, mask, 0) == 0)
    hexes, directions = is_border.nonzero()
    around, ends = corners(board), []
    for corner, next_side, next_corner in ((0, -1, -1), (1, 1, 2)):
        # Where the border turns round this hex its corner moves to the centre, and elsewhere along the shared side.
        turns = is_border[hexes, (directions + next_side) % 6]
        towards = np.where(turns[:, None], 0, around[(directions + next_corner) % 6])
        ends.append(centres(board)[hexes] + (1 - inset) * around[(directions + corner) % 6] + inset * towards)
    return np.stack(ends, axis=1)


def arrows(board: Board, mask: np.ndarray, *, outward: bool) -> np.ndarray:
    """[arrow, corner, xy] A triangle in each hex, square to the map's edge: leaving in its outer half, or entering."""
    left, top, width, height = frame(board)
    spots = centres(board)[mask]
    gaps = np.column_stack([spots - (left, top), (left + width, top + height) - spots])
    # A corner hex follows the edge that most of the zone lies on.
    popularity = (gaps < MARGIN + 0.6).sum(axis=0)
    edge = np.where(gaps < MARGIN + 0.6, -popularity, gaps).argmin(axis=1)
    out = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)])[edge]
    across = 0.15 * out[:, ::-1]
    base, tip = (0.42, 0.7) if outward else (0.7, 0.42)
    beside = across * (1 if outward else -1)
    return np.stack([base * out + across, base * out - across, tip * out], axis=1) + (spots + beside)[:, None]


@functools.cache
def _glyph(character: str) -> tuple[np.ndarray, np.ndarray]:
    path = TextPath((0, 0), character, size=1, prop=FontProperties(family="DejaVu Sans"))
    box = path.get_extents()
    return (np.asarray(path.vertices) - ((box.x0 + box.x1) / 2, 0.36)) * (1, -1), np.asarray(path.codes)


def lettering(texts: Iterable[str], spots: np.ndarray, size: float) -> Path:
    """Short texts as one shape. It grows with the map, and draws far faster than thousands of labels would."""
    vertices, codes = [np.empty((0, 2))], [np.empty(0, np.uint8)]
    for text, spot in zip(texts, spots, strict=True):
        for position, character in enumerate(text):
            points, strokes = _glyph(character)
            shift = (position - (len(text) - 1) / 2) * GLYPH_WIDTH
            vertices.append(spot + size * np.add(points, (shift, 0)))
            codes.append(strokes)
    return Path(np.concatenate(vertices), np.concatenate(codes))
