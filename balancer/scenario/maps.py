"""Map files: a typed grid or named tiles, with lines and hexsides listed by hex number."""

import dataclasses
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import numpy as np
import pydantic

from balancer.kernel.limits import MAX_COLUMNS, MAX_HEXES, MAX_ROWS
from balancer.scenario.board import Board, MapStyle, column_letters, column_number
from balancer.scenario.errors import BadKey, Key, require
from balancer.scenario.model import Model, Names, about, validated

WHOLE = "map"
"""The tile that a plain grid makes."""
NO_HEX = "-"


class Sheet(Model):
    grid: str = about("A line of column numbers, then a line for each row: its number and its cells.", "")
    lines: dict[str, list[Names]] = about("Roads and the like: each a list of adjacent hexes.", {})
    hexsides: dict[str, list[Names]] = about("Streams, ridges, bridges and the like: each a pair of hexes.", {})


class MapFile(Sheet):
    title: str = about("The map's name in text.", "")
    shifted: Literal["odd", "even"] | None = about("The columns (or rows) that sit half a hex on.", None)
    tiles: dict[str, Sheet] = about("Sheets that a scenario's `tiles` joins, in place of one grid.", {})

    @pydantic.model_validator(mode="after")
    def _has_ground(self) -> "MapFile":
        if bool(self.grid.strip()) == bool(self.tiles):
            raise ValueError("a map file has either the key grid or tables under tiles.")
        return self


def _counts_up(numbers: list[int]) -> bool:
    return all(later == earlier + 1 for earlier, later in itertools.pairwise(numbers))


def _is_header(words: list[str]) -> bool:
    named = all(re.fullmatch(r"[A-Za-z]{1,2}|[0-9]{1,3}", word) for word in words)
    return named and _counts_up([column_number(word) for word in words])


def _is_title(words: list[str]) -> bool:
    return not _is_header(words) and not words[0].isdecimal()


def _cell(style: MapStyle, text: str) -> tuple[int, int] | None:
    """A cell's terrain and height."""
    letters = [look.letter.casefold() for look in style.terrain.values()]
    height, letter = (text[:1], text[1:] or letters[0]) if style.heights else ("0", text)
    low, high = style.heights or (0, 0)
    if height.isdecimal() and low <= int(height) <= high and letter.casefold() in letters:
        return letters.index(letter.casefold()), int(height)
    return None


def _legend(style: MapStyle) -> str:
    letters = ", ".join(f"{look.letter} for {name}" for name, look in style.terrain.items())
    level = "a level from {} to {} followed by ".format(*style.heights) if style.heights else ""
    return f"A cell is {level}{letters}; or {NO_HEX} where there is no hex."


def _grid_cells(style: MapStyle, grid: str, key: Key) -> Iterator[tuple[int, int, int, int]]:
    """Each hex's column, row, terrain and height."""
    lines = [re.findall(r"[^\s,;|]+", line.partition("#")[0]) for line in grid.splitlines()]
    header, *rows = [*itertools.dropwhile(_is_title, filter(None, lines))] or [[]]
    if not rows or not _is_header(header):
        raise BadKey(
            key, f"the first line must name the columns in order, with rows below; it is '{' '.join(header):.40}'."
        )  # fmt: skip
    if len(header) > MAX_COLUMNS or len(rows) > MAX_ROWS or column_number(header[-1]) > 99:
        raise BadKey(key, f"a map may have up to {MAX_COLUMNS} columns and {MAX_ROWS} rows, numbered up to 99.")
    numbers = [int(words[0]) if words[0].isdecimal() and len(words[0]) < 3 else -2 for words in rows]
    for position, (number, (label, *cells)) in enumerate(zip(numbers, rows, strict=True)):
        if number < 0 or not _counts_up(numbers[: position + 1]):
            raise BadKey(key, f"each row starts with its number, in order, but one starts with '{label:.20}'.")
        if len(cells) != len(header):
            raise BadKey(
                key, f"row {label} has {len(cells)} cells and the first line names {len(header)} columns. "
                f"Put a space between cells, and type {NO_HEX} where there is no hex."
            )  # fmt: skip
        for column, text in zip(header, cells, strict=True):
            if cell := _cell(style, text):
                yield column_number(column), number, *cell
            elif text != NO_HEX:
                raise BadKey(key, f"row {label}, column {column} is '{text:.20}'. {_legend(style)}")


def hex_named(board: Board, label: str, key: Key) -> int:
    hex = board.find(label)
    if hex is None:
        span = f"{board.label(0)} to {board.label(len(board) - 1)}"
        raise BadKey(key, f"there is no hex '{label:.20}' on this map, which runs from {span}.")
    return hex


def _links(board: Board, sheet: Sheet, key: Key) -> dict[str, list[tuple[int, int]]]:
    links: dict[str, list[tuple[int, int]]] = {}
    for table in ("lines", "hexsides"):
        for kind, runs in getattr(sheet, table).items():
            require((*key, table, kind), "key", kind, getattr(board.style, table))
            for position, labels in enumerate(runs):
                place = (*key, table, kind, position)
                if len(labels) < 2 or (table == "hexsides" and len(labels) > 2):
                    raise BadKey(place, 'give each as a list of hexes, as in [["0101", "0102"]]; a hexside has two.')
                for start, end in itertools.pairwise(hex_named(board, label, place) for label in labels):
                    if end not in board.neighbours[start]:
                        pair = f"{board.label(start)} and {board.label(end)}"
                        raise BadKey(place, f"{pair} are not adjacent. Check them, and the key shifted.")
                    links.setdefault(kind, []).append((start, end))
    return links


def _sheet_board(style: MapStyle, shifted: str, name: str, sheet: Sheet, key: Key) -> Board:
    cells = list(_grid_cells(style, sheet.grid, (*key, "grid")))
    if not cells:
        raise BadKey((*key, "grid"), "there is no hex on this map.")
    column, row, terrain, height = np.array(cells).T
    board = Board(style, shifted, column, row, terrain, height, np.full(len(cells), name), {})
    return dataclasses.replace(board, links=_links(board, sheet, key))


def read_sheets(style: MapStyle, data: dict[str, Any]) -> dict[str, Board]:
    file = validated(MapFile, data)
    shifted = file.shifted or style.shifted
    if not file.tiles:
        return {WHOLE: _sheet_board(style, shifted, WHOLE, file, ())}
    return {name: _sheet_board(style, shifted, name, sheet, ("tiles", name)) for name, sheet in file.tiles.items()}


def _laid(sheets: dict[str, Board], name: str, across: int, down: int) -> Board:
    """A tile moved to its place in the layout."""
    turned = name not in sheets and name.removesuffix("t") in sheets
    if not turned and name not in sheets:
        fix = f"Lay its tiles with tiles = [[…], […]], choosing from: {', '.join(sheets)}."
        if WHOLE in sheets:
            fix = f'It is one sheet: set tiles = [] to use it as it is, or join copies by the name "{WHOLE}".'
        raise BadKey(("tiles",), f"the map has no tile '{name}'. {fix}")
    tile, model = sheets[name[:-1] if turned else name], next(iter(sheets.values()))
    column, row = tile.column - tile.column.min(), tile.row - tile.row.min()
    if (column.max(), row.max()) != (np.ptp(model.column), np.ptp(model.row)):
        raise BadKey(("tiles",), "tiles that are joined must all have the same numbers of columns and rows.")
    if (turned or (down if tile.style.pointed else across)) and (row if tile.style.pointed else column).max() % 2 == 0:
        lines = "rows" if tile.style.pointed else "columns"
        raise BadKey(("tiles",), f"tile '{name}' needs an even number of {lines} to fit there.")
    width, depth = column.max() + 1, row.max() + 1
    column, row = (width - 1 - column, depth - 1 - row) if turned else (column, row)
    return dataclasses.replace(
        tile, column=column + across * width + model.column.min(), row=row + down * depth + model.row.min()
    )


def _seam_links(board: Board, sheet_of: np.ndarray, kind: str) -> Iterator[tuple[int, int]]:
    """A line that ends at a tile's edge joins one that ends beside it on the next tile."""
    ends = board.linked(kind).sum(axis=1) == 1
    for hex in np.flatnonzero(ends).tolist():
        for other in board.neighbours[hex].tolist():
            if hex < other < len(board) and ends[other] and sheet_of[hex] != sheet_of[other]:
                yield hex, other


def joined(sheets: dict[str, Board], layout: list[list[str]]) -> Board:
    """The board that a scenario's `tiles` make."""
    layout = layout or [[WHOLE]]
    if not all(layout) or sum(map(len, layout)) * min(map(len, sheets.values())) > MAX_HEXES:
        raise BadKey(("tiles",) if layout != [[WHOLE]] else ("map",), f"a map may have from 1 to {MAX_HEXES:,} hexes.")
    tiles = [_laid(sheets, name, x, y) for y, names in enumerate(layout) for x, name in enumerate(names)]
    fields = ("column", "row", "terrain", "height", "tile")
    column, row, terrain, height, names = (np.concatenate([getattr(tile, name) for tile in tiles]) for name in fields)
    if np.ptp(column) >= MAX_COLUMNS or np.ptp(row) >= MAX_ROWS or len(row) > MAX_HEXES or max(*column, *row) > 99:
        raise BadKey(
            ("tiles",), f"a map may have up to {MAX_COLUMNS} columns, {MAX_ROWS} rows and {MAX_HEXES:,} hexes."
        )
    order = np.lexsort((column, row))
    number = np.argsort(order).tolist()
    links: dict[str, list[tuple[int, int]]] = {}
    for tile, first in zip(tiles, itertools.accumulate(map(len, tiles), initial=0), strict=False):
        for kind, pairs in tile.links.items():
            links.setdefault(kind, []).extend((number[first + start], number[first + end]) for start, end in pairs)
    arrays = (array[order] for array in (column, row, terrain, height, names))
    board = Board(tiles[0].style, tiles[0].shifted, *arrays, links)  # type: ignore[call-arg, arg-type]
    sheet_of = np.repeat(np.arange(len(tiles)), [len(tile) for tile in tiles])[order]
    for kind in links.keys() & board.style.lines.keys():
        links[kind].extend(list(_seam_links(board, sheet_of, kind)))
    return board


def typed_grid(rows: Iterable[Iterable[str]], *, lettered: bool = False, first: int = 1) -> str:
    """Cells as a map file's `grid`, with columns and rows numbered from `first`."""
    table = [[f"{number:02}", *cells] for number, cells in enumerate(rows, first)]
    columns = range(first, first + len(table[0]) - 1)
    header = ["", *(column_letters(number) if lettered else f"{number:02}" for number in columns)]
    return "".join(" ".join(f"{word:<2}" for word in words).rstrip() + "\n" for words in [header, *table])
