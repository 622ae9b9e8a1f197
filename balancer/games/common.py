"""Builds the tables that every game has."""

from typing import Any

import numpy as np

from balancer.games import Game
from balancer.games.victory_tables import VictoryBuilder
from balancer.kernel.hexes import make_grid
from balancer.kernel.limits import NOWHERE, POINT
from balancer.kernel.state import NEITHER
from balancer.kernel.tables import Formation, Objective, Order
from balancer.scenario.memory import remembered
from balancer.scenario.scenario import Scenario
from balancer.scenario.schema import Group

_grid = remembered(1)(make_grid)


def tallied(scenario: Scenario) -> list[tuple[str, str]]:
    """The sides and unit types that results count, in order."""
    return [(side, kind) for side in scenario.sides for kind in scenario.spec.fielded_kinds(side)]


class Builder:
    """A game's `prepare` adds any zones of its own, then makes its `Tables(**builder.common(), …)`."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.grid = _grid(*scenario.board.axial, scenario.board.neighbours)
        self._zones: dict[bytes, int] = {}
        self.zone(["anywhere"])

    def zone(self, place: list[str] | np.ndarray) -> int:
        """The number by which the kernel knows these zones and hexes, or this mask."""
        mask = place if isinstance(place, np.ndarray) else self.scenario.places.mask(place)
        return self._zones.setdefault(self.row(mask, np.int8).tobytes(), len(self._zones))

    def row(self, values: np.ndarray, dtype: Any, padding: int = 0) -> np.ndarray:
        """An array whose last axis is hexes, padded to the width that vectors need."""
        rows = np.full((*values.shape[:-1], self.grid.width), padding, dtype)
        rows[..., : values.shape[-1]] = values
        return rows

    def side(self, name: str | None) -> int:
        return self.scenario.sides.index(name) if name in self.scenario.sides and name else NEITHER

    def _order(self, name: str, count: int, hex: int | None = NOWHERE) -> dict[str, Any]:
        unit = self.scenario.spec.units[name]
        kind, cost = self.scenario.kinds.index(name), unit.cost_in_hundredths()
        return {"kind": kind, "count": count, "hex": hex, "cost": cost, "per_counter": unit.per_counter()}

    def _listed(self, group: Group) -> list[dict[str, Any]]:
        """Pinned units come first, so that set-up finds their hexes free."""
        pins = [(name, self.scenario.board.find(label)) for name, labels in group.at.items() for label in labels]
        orders = [self._order(name, pins.count((name, hex)), hex) for name, hex in dict.fromkeys(pins)]
        free = {name: count - len(group.at.get(name, [])) for name, count in group.forces.items()}
        return orders + [self._order(name, count) for name, count in free.items() if count]

    def _forces(self) -> tuple[Any, Any]:
        groups: list[dict[str, Any]] = []
        orders: list[dict[str, Any]] = []
        for _, side, _, group in self.scenario.spec.all_groups():
            listed = self._listed(group)
            offers = [self._order(name, 0) for name in dict.fromkeys(group.buy) if group.budget]
            groups.append({
                "side": self.side(side),
                "zone": self.zone(group.enter or group.set_up or ["anywhere"]),
                "enters": bool(group.enter),
                "may_wait": group.may_wait,
                "arrives": group.arrives,
                "budget": round(group.budget * POINT),
                "first_order": len(orders),
                "first_offer": len(orders) + len(listed),
                "end_offer": len(orders) + len(listed) + len(offers),
            })  # fmt: skip
            orders += listed + offers
        return Formation.table(groups), Order.table(orders)

    def _objectives(self) -> Any:
        objectives = self.scenario.spec.objectives.values()
        return Objective.table([{"zone": self.zone(site.at), "holder": self.side(site.holder)} for site in objectives])

    def common(self) -> dict[str, Any]:
        """The fields of `kernel.tables.Common`."""
        scenario, spec = self.scenario, self.scenario.spec
        groups, orders = self._forces()
        objectives = self._objectives()
        victory = VictoryBuilder(scenario, self.zone).build()
        exit_zones = np.array([self.zone(side.exits) for side in spec.sides.values()], np.int16)
        zones = np.array([np.frombuffer(row, np.int8) for row in self._zones])
        return {
            "grid": self.grid,
            "zones": zones,
            "zone_hexes": zones.nonzero()[1].astype(np.int16),
            "zone_starts": np.cumulative_sum(zones.sum(axis=1), include_initial=True).astype(np.int32),
            "exit_zones": exit_zones,
            "kind_count": len(spec.units),
            "groups": groups,
            "orders": orders,
            "objectives": objectives,
            "victory": victory,
            "first": self.side(spec.first),
            "last_turn": spec.turns or spec.cap,
            "last_turn_is_cap": spec.turns is None,
            "tally_sides": np.array([self.side(side) for side, _ in tallied(scenario)], np.int8),
            "tally_kinds": np.array([scenario.kinds.index(kind) for _, kind in tallied(scenario)], np.int8),
            "log": Game(scenario.game).module("state").Event.zeros(0),
            "explain": False,
        }
