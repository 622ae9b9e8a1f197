"""A scenario, loaded and checked."""

import functools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balancer.scenario.board import Board
from balancer.scenario.json_text import hashed
from balancer.scenario.layers import Layer
from balancer.scenario.schema import DRAW, Spec
from balancer.scenario.zones import Places

PROSE = ("title", "description", "provenance", "band", "map")
"""Keys that play does not depend on. For `map`, the board itself is compared."""


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """Made by `balancer.load`."""

    name: str
    """The shipped name or the path that it was loaded by."""
    spec: Spec
    board: Board
    layers: tuple[Layer, ...]
    """The files that it was made from, the game's rule data first."""
    changes: dict[str, Any]

    def __repr__(self) -> str:
        return f"<Scenario {self.label}>"

    def _repr_html_(self) -> str:
        from balancer.report.display import scenario_html

        return scenario_html(self)

    @property
    def label(self) -> str:
        """Its name with its changes."""
        changes = ", ".join(f"{key}={json.dumps(value, default=str)}" for key, value in self.changes.items())
        return f"{self.name} with {changes}" if changes else self.name

    @property
    def game(self) -> str:
        return self.spec.game

    @property
    def path(self) -> Path | None:
        return self.layers[-1].path

    @property
    def sides(self) -> list[str]:
        return list(self.spec.sides)

    @property
    def winners(self) -> list[str]:
        """What a game's winner can be, in the order by which the kernel numbers them."""
        return [*self.sides, DRAW, "unfinished"]

    @property
    def kinds(self) -> list[str]:
        """The unit types, in the order by which the kernel numbers them."""
        return list(self.spec.units)

    @property
    def levels(self) -> list[str]:
        return [level.level for level in self.spec.levels()]

    @functools.cached_property
    def places(self) -> Places:
        return Places(self.board, self.spec.zones)

    def side_title(self, side: str) -> str:
        return self.spec.sides[side].title or side

    def unit_title(self, kind: str) -> str:
        return self.spec.units[kind].title or kind.replace("-", " ")

    def played_data(self) -> dict[str, Any]:
        """Every value that play depends on, but for the board."""
        return {key: value for key, value in self.spec.as_written().items() if key not in PROSE}

    @functools.cached_property
    def fingerprint(self) -> str:
        """Equal for two scenarios that play alike."""
        return hashed([self.played_data(), self.board.contents()])
