"""Zones: parts of the map named by rows, edges, distance or terrain, so that they carry over to another map."""

from collections.abc import Mapping
from typing import Annotated, Self

import numpy as np
import pydantic

from balancer.scenario.board import EDGES, Board, column_number, parse_label
from balancer.scenario.errors import BadKey, Key, require, unknown
from balancer.scenario.maps import hex_named
from balancer.scenario.model import Model, Names, about

BUILT_IN = ("anywhere", *(f"{edge} edge" for edge in EDGES))


def _column(value: object) -> object:
    return column_number(value) if isinstance(value, str) and value.isascii() and value.isalnum() else value


Column = Annotated[int, pydantic.BeforeValidator(_column, json_schema_input_type=int | str)]


class Zone(Model):
    """The hexes that meet every key given."""

    in_: Names = about("In any of these zones, edges or hexes.", [])
    not_in: Names = about("In none of these.", [])
    rows: tuple[int, int] | None = about("From the first row to the second.", None)
    columns: tuple[Column, Column] | None = about("From the first column to the second.", None)
    near: Names = about("No further than `within` from any of these zones, hexes, terrains or lines.", [])
    within: int = about("Goes with near.", 1, ge=0, le=200)
    north_of: Names = about("On or north of the line through two hexes.", [], max_length=2)
    terrain: Names = about("Of one of these terrains.", [])
    tiles: Names = about("On one of these tiles.", [])

    @pydantic.model_validator(mode="after")
    def _measures_from_somewhere(self) -> Self:
        if self.within != 1 and not self.near:
            raise ValueError('within needs the key near, as in { near = "0505", within = 3 }.')
        return self


class Places:
    """Turns a list of zones, edges and hexes into a mask of the board."""

    def __init__(self, board: Board, zones: Mapping[str, Zone]) -> None:
        self.board, self.zones = board, zones
        self._masks: dict[str, np.ndarray | None] = {}

    def mask(self, names: list[str], key: Key = ()) -> np.ndarray:
        found = np.zeros(len(self.board), bool)
        for name in names:
            found |= self._named(name, key)
        return found

    def _named(self, name: str, key: Key) -> np.ndarray:
        if name in self.zones:
            return self._zone(name)
        if name in BUILT_IN:
            return np.ones(len(self.board), bool) if name == "anywhere" else self.board.edge(name.split()[0])
        if parse_label(name):
            return np.arange(len(self.board)) == hex_named(self.board, name, key)
        raise BadKey(key, unknown("zone", name, [*self.zones, *BUILT_IN]))

    def _zone(self, name: str) -> np.ndarray:
        if name not in self._masks:
            self._masks[name] = None
            self._masks[name] = self._meeting(self.zones[name], ("zones", name))
        mask = self._masks[name]
        if mask is None:
            raise BadKey(("zones", name), "this zone is defined by way of itself. Break the circle.")
        return mask

    def _landmark(self, name: str, key: Key) -> np.ndarray:
        style = self.board.style
        if name in self.zones or name not in (*style.terrain, *style.lines):
            return self._named(name, key)
        return self.board.has_terrain(name) if name in style.terrain else self.board.linked(name).sum(axis=1) > 0

    def _north_of(self, labels: list[str], key: Key) -> np.ndarray:
        x, y = self.board.centres
        west, *others = sorted((hex_named(self.board, label, key) for label in labels), key=x.__getitem__)
        if not others or x[west] == x[others[0]]:
            raise BadKey(key, "give two hexes in different columns.")
        return y <= y[west] + (x - x[west]) * (y[others[0]] - y[west]) / (x[others[0]] - x[west]) + 1e-9

    def _meeting(self, zone: Zone, key: Key) -> np.ndarray:
        board = self.board
        found = self.mask(zone.in_ or ["anywhere"], (*key, "in")) & ~self.mask(zone.not_in, (*key, "not-in"))
        for span, numbers in ((zone.rows, board.row), (zone.columns, board.column)):
            if span:
                found &= (min(span) <= numbers) & (numbers <= max(span))
        if zone.near:
            near = np.logical_or.reduce([self._landmark(name, (*key, "near")) for name in zone.near])
            for _ in range(zone.within):
                near |= np.append(near, False)[np.minimum(board.neighbours, len(board))].any(axis=1)
            found &= near
        if zone.north_of:
            found &= self._north_of(zone.north_of, (*key, "north-of"))
        for name in zone.terrain:
            require((*key, "terrain"), "terrain", name, board.style.terrain)
        for name in zone.tiles:
            require((*key, "tiles"), "tile", name, np.unique(board.tile).tolist())
        found &= board.has_terrain(*zone.terrain) if zone.terrain else True
        found &= np.isin(board.tile, zone.tiles) if zone.tiles else True
        return found
