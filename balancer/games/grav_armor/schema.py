"""What a Grav Armor scenario file may say."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from balancer.games.grav_armor.parts import Bonuses, Effects, Group, Planet, Roll, Rulings, UnitType
from balancer.scenario import schema
from balancer.scenario.board import Board, Look, MapStyle
from balancer.scenario.errors import Key
from balancer.scenario.model import Names, about


class Side(Group, schema.Side):
    groups: Mapping[str, Group] = about("Further forces, with their own set-up or arrival.", {})


class Spec(schema.Spec):
    style = MapStyle(
        terrain={
            "yellow": Look("#f6efc8", "Y"),
            "blue": Look("#cfe3f0", "B"),
            "orange": Look("#f5d3a4", "O"),
            "green": Look("#bcd9ac", "G"),
            "brown": Look("#c4ab94", "M"),
            "orange-lines": Look("#e3ab92", "R"),
            "yellow-lines": Look("#ecd0b8", "L"),
        },
        shifted="even",
        pointed=True,
    )

    sides: Mapping[str, Side] = about("The two sides.")
    units: Mapping[str, UnitType] = about("Unit types.")
    planet: str = about("The entry of `planets` that gives the map's colours their meaning.")
    planets: dict[str, Planet] = about("Terrain keys.")
    one_objective_in: Names = about("At least one objective must be placed in these zones.", [])
    rulings: Rulings = about("The doubtful rules.")
    bonuses: Bonuses = about("What each kind of weapon adds to the hit value.")
    firing: dict[str, list[Roll]] = about("For each hit value from -10 to 10, the rolls of two dice that hit.")
    effects: dict[str, Effects] = about("What a hit does to infantry and forts.")

    def _scaled(self, forces: dict[str, int], percent: int) -> dict[str, int]:
        """Fractions of a unit are carried down the list. Dropships round up, so that all still have a place."""
        scaled, exact, given = {}, 0, 0
        for name, count in forces.items():
            if name in self.units and self.units[name].class_ == "dropship":
                scaled[name] = math.ceil(count * percent / 100)
                continue
            exact += count * percent
            scaled[name] = (exact + 50) // 100 - given
            given += scaled[name]
        return scaled

    def _as_ruled(self, side: str, group: Any) -> Any:
        """A group as G24 and G26 make it."""
        rulings = self.rulings
        tilt = rulings.lost_forces * group.guessed * (1 if side == next(iter(self.sides)) else -1)
        percent = (100 + tilt) * (group.battalions if rulings.armor_per_battalion else 1)
        delay = rulings.lost_arrivals * (group.guessed and group.arrives > 1)
        if percent == 100 and not delay:
            return group
        forces = self._scaled(group.forces, percent)
        pins = {name: hexes[: forces.get(name)] for name, hexes in group.at.items()}
        return group.model_copy(update={"forces": forces, "at": pins, "arrives": max(1, group.arrives + delay)})

    def all_groups(self) -> Iterator[tuple[Key, str, str, Any]]:
        for key, side, name, group in super().all_groups():
            yield key, side, name, self._as_ruled(side, group)

    def starts_off_map(self, group: Any) -> bool:
        return bool(group.orbit or group.beside)

    def check(self, board: Board) -> None:
        from balancer.games.grav_armor.checks import check

        check(self, board)

    def terrain_title(self, terrain: str) -> str:
        return self.planets[self.planet].terrain(terrain).name or terrain

    def remarks(self, group: Any) -> list[str]:
        if not (any(group.forces.values()) or group.budget):
            return []
        nearness = f"within {group.within} of" if group.within else "in the hex of"
        phrases = {
            f"in orbit from turn {group.arrives}": group.orbit,
            f"{nearness} {group.beside}": group.beside,
            f"one {group.in_each_objective} unit in each objective": group.in_each_objective,
            "may start hidden": group.hidden,
            "alone in a city, attacked only from next to it": group.sheltered,
            "a guess": group.guessed,
        }
        return [phrase for phrase, applies in phrases.items() if applies]
