"""The map as the rules read it: what each step costs, what is built where, and the train's line."""

import functools
from collections import deque
from typing import NamedTuple

import numpy as np

from balancer.games.ogre.schema import CLASSES, Group, Spec
from balancer.kernel.records import I8, Code, Flag, Record
from balancer.scenario.board import Board
from balancer.scenario.zones import Places

CLOSED = 127
INTACT, CUT = 0, 1


class Hazard(Code):
    NONE = 0
    DISABLE = 1
    STICK = 2


class Built(Code):
    TOWN = 0
    RIVER_BRIDGE = 1
    STREAM_BRIDGE = 2
    TRACK = 3


class Step(Record):
    """Entering a hex, for one class of unit."""

    cost: I8
    """CLOSED if it is forbidden."""
    first_only: Flag
    stops: Flag
    hazard: I8
    road: Flag
    """It counts toward the road bonus."""


class Building(NamedTuple):
    sort: Built
    hex: int
    other: int
    """A stream bridge's second end; otherwise the same hex."""


def as_bits(directions: np.ndarray) -> np.ndarray:
    """Flags whose last axis is the six directions, as a bit for each."""
    return (directions @ (1 << np.arange(directions.shape[-1]))).astype(np.int8)


class Ground:
    def __init__(self, spec: Spec, board: Board) -> None:
        self.spec, self.board, self.places = spec, board, Places(board, spec.zones)
        self.on_map = board.neighbours < len(board)
        self.beside = np.where(self.on_map, board.neighbours, np.arange(len(board))[:, None])
        """[hex, direction], with the hex itself in place of one off the map."""
        self.roads, self.rails = board.linked("roads"), board.linked("railways")
        self.water = board.has_terrain("water")
        self.bridged = self.water & ((self.roads.sum(axis=1) > 1) | (self.rails.sum(axis=1) > 1))
        self.chart = [spec.terrain[name] for name in board.style.terrain]

    def by_hex(self, values: list) -> np.ndarray:
        """A value for each terrain, spread over the map."""
        return np.array(values)[self.board.terrain]

    def _off_road(self, name: str) -> np.ndarray:
        """[hex] Entering across country."""
        goings = [getattr(terrain, name) for terrain in self.chart]
        steps = np.zeros(len(self.board), Step.dtype)
        steps["cost"] = self.by_hex([CLOSED if going.closed else going.cost for going in goings])
        steps["hazard"] = self.by_hex([Hazard[going.hazard.upper()] for going in goings])
        steps["stops"] = self.by_hex([going.stop or going.hazard != "none" for going in goings])
        return steps

    @staticmethod
    def _by_road(steps: np.ndarray, along: np.ndarray) -> np.ndarray:
        eased = steps.copy()
        for field, value in {"cost": 1, "first_only": False, "stops": False, "hazard": Hazard.NONE}.items():
            eased[field][along] = value
        return eased

    def _paved(self, name: str) -> np.ndarray:
        """[hex] Where a road can bring this class. One that only runs down into water is no use to a tank."""
        return ~self.water | self.bridged | (self._off_road(name)["cost"] != CLOSED)

    def _steps_of(self, name: str) -> list[np.ndarray]:
        steps = self._off_road(name)[self.beside]
        shore = (self.water[:, None] != self.water[self.beside]) & ~self.board.linked("beaches")
        sides = {"ridges": self.board.linked("ridges"), "streams": self.board.linked("streams"), "shore": shore}
        for kind, lies in sides.items():
            crossing = getattr(getattr(self.spec.hexsides, kind), name)
            steps["cost"][lies & (crossing == "closed")] = CLOSED
            steps["first_only"] |= lies & (crossing == "first-step")
        steps["cost"][~self.on_map] = CLOSED
        steps["road"] = self.water[:, None] & self.water[self.beside] & (name == "gev")
        paved = self._paved(name)[self.beside]
        intact = self._by_road(steps, (self.roads | self.rails) & paved)
        intact["road"] |= (self.roads | (self.rails & (name in ("gev", "infantry")))) & paved
        return [intact, steps]

    @functools.cached_property
    def steps(self) -> np.ndarray:
        """[class, INTACT or CUT, hex, direction]"""
        return np.array([self._steps_of(name) for name in CLASSES])

    @functools.cached_property
    def entries(self) -> np.ndarray:
        """[class, INTACT or CUT, hex] Coming onto the map. A hex with a road is entered along it."""
        routed = (self.roads | self.rails).any(axis=1)
        plain = {name: self._off_road(name) for name in CLASSES}
        return np.array([[self._by_road(it, routed & self._paved(name)), it] for name, it in plain.items()])

    @functools.cached_property
    def open(self) -> np.ndarray:
        """[class, hex] Where a unit can stand."""
        return self.entries["cost"][:, INTACT] != CLOSED

    def open_to(self, kinds: list[str]) -> np.ndarray:
        return np.logical_and.reduce(self.open[[self.spec.units[kind].terrain_class for kind in kinds]])

    @functools.cached_property
    def buildings(self) -> list[Building]:
        track = self.rails.any(axis=1) & ~self.bridged
        whole = {Built.TOWN: self.board.has_terrain("town"), Built.RIVER_BRIDGE: self.bridged, Built.TRACK: track}
        found = [Building(sort, hex, hex) for sort, mask in whole.items() for hex in np.flatnonzero(mask).tolist()]
        spans = np.argwhere((self.roads | self.rails) & self.board.linked("streams")).tolist()
        ends = [(hex, int(self.beside[hex, direction])) for hex, direction in spans]
        return found + [Building(Built.STREAM_BRIDGE, hex, other) for hex, other in ends if hex < other]

    def flood(self, starts: np.ndarray, passable: np.ndarray) -> dict[int, int]:
        """Each hex that these steps lead to from these hexes, nearest first, with the hex before it."""
        before = {hex: hex for hex in np.flatnonzero(starts).tolist()}
        onward = np.where(passable, self.beside, np.arange(len(self.board))[:, None]).tolist()
        queue = deque(before)
        while queue:
            hex = queue.popleft()
            for other in onward[hex]:
                if other not in before:
                    before[other] = hex
                    queue.append(other)
        return before

    def trains(self) -> list[tuple[tuple, str, Group]]:
        """The groups that have train counters."""
        rolling = {name for name, unit in self.spec.units.items() if unit.movement == "rail"}
        return [it for it in self.spec.groups() if any(it[2].forces.get(name) for name in rolling)]

    @functools.cached_property
    def line(self) -> list[int]:
        """The shortest way by rail from where the train enters to where it leaves; empty if there is none."""
        if not self.trains():
            return []
        _, side, group = self.trains()[0]
        starts = self.places.mask(group.enter) & self.rails.any(axis=1)
        ends = self.places.mask(self.spec.sides[side].exits) & ~starts
        before = self.flood(starts, self.rails)
        line = [hex for hex in before if ends[hex]][:1]
        while line and before[line[-1]] != line[-1]:
            line.append(before[line[-1]])
        return line[::-1]

    def entry_hexes(self, group: Group) -> list[int]:
        """A group's hexes for reinforcements, evenly spaced clockwise from the south."""
        kinds = [name for row in group.reinforcements for name in row]
        hexes = np.flatnonzero(self.places.mask(group.enter) & self.open_to(kinds))
        x, y = (axis[hexes] - axis.mean() for axis in self.board.centres)
        count = min(group.entries, len(hexes))
        return hexes[np.argsort(np.arctan2(x, -y).round(9), kind="stable")][
            (2 * np.arange(count) + 1) * len(hexes) // max(2 * count, 1)
        ].tolist()

    def set_up_order(self) -> list[int]:
        """The groups that start on the map. The one with the least room sets up first, so that it finds room."""
        groups = [group for _, _, group in self.spec.groups()]
        starting = [index for index, group in enumerate(groups) if not group.enter]
        return sorted(starting, key=lambda index: self.places.mask(groups[index].set_up).sum())
