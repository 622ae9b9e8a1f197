"""What a scenario file may say, in any game. Each game's `Spec` extends this one."""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar, Literal

import pydantic

from balancer.kernel.limits import MAX_LEVELS, MAX_SIDE_UNITS, MAX_SITES, MAX_TURNS, POINT
from balancer.scenario.board import Board, MapStyle
from balancer.scenario.conditions import Award, Condition, Level, Turn
from balancer.scenario.errors import Key
from balancer.scenario.model import Model, Names, about
from balancer.scenario.zones import Zone

MAIN = "main"
"""The group that a side's own force list makes."""
DRAW = "draw"

Source = Literal["published", "reconstructed", "stand-in", "user"]
Count = Annotated[int, pydantic.Field(ge=0, le=MAX_SIDE_UNITS)]


class Provenance(Model):
    rules: Source = "user"
    forces: Source = "user"
    victory: Source = "user"
    map: Source = "user"
    notes: str = about("What is doubtful, and why.", "")

    def parts(self) -> dict[str, str]:
        return self.model_dump(exclude={"notes"})


class UnitType(Model):
    like: str | None = about("Start from this type's values.", None)
    title: str | None = about("Its name in text, if not its key.", None)
    symbol: str | None = about("Up to four letters for its counter in pictures.", None, max_length=4)
    value: float = about("Victory points for destroying one.", 0, ge=0, le=10_000)
    cost: float | None = about("Its price, where a force is a budget.", None, ge=0.01, le=1000)
    tags: Names = about("Words by which victory conditions can pick it.", [])

    def cost_in_hundredths(self) -> int:
        """As the kernel keeps it. Rounded down, so that a budget of 2 buys three at 0.667."""
        return int((self.cost or 0) * POINT + 1e-6)

    def firepower(self) -> int:
        """What `adding = "attack"` adds up. A unit with any has the tag "armed"."""
        return int(getattr(self, "attack", 0))

    def per_counter(self) -> int:
        """How many of these one counter can stand for."""
        return 1

    def is_decoy(self) -> bool:
        """Whether its counter stands for no unit, so that victory counts it only where it is named."""
        return False

    def traits(self) -> set[str]:
        """Its tags, and those that follow from its values."""
        return {*self.tags, *(["armed"] if self.firepower() else [])}


class Group(Model):
    title: str | None = about("Its name in text, if not its key.", None)
    forces: dict[str, Count] = about("How many of each unit type.", {})
    budget: float = about("What the player may spend on further units.", 0, ge=0, le=10_000)
    buy: Names = about("The types that the budget may buy.", [])
    set_up: Names = about("The zones or hexes where it starts on the map.", [])
    enter: Names = about("In place of set-up: the zones or hexes by which it comes onto the map.", [])
    arrives: Turn = about("The turn on which it enters.", 1)
    may_wait: bool = about("It may enter later than the turn of arrives.", False)
    at: dict[str, Names] = about("For a unit type, the hexes to which its first units are pinned, one each.", {})


class Side(Group):
    exits: Names = about("The zones or hexes from which its units may leave the map.", [])
    groups: Mapping[str, Group] = about("Further forces, with their own set-up or arrival.", {})


class Objective(Model):
    at: Names = about("Its hex, or the zones in which it is placed.", min_length=1)
    holder: str | None = about("The side that holds it at the start, and places it.", None)


class Spec(Model):
    style: ClassVar[MapStyle]

    game: str = about("The game whose rules are played.")
    title: str = about("The scenario's name in text.", "")
    description: str = about("What it is about.", "")
    map: str = about("A shipped map, FAMILY/generated-N, or the path of a map file.")
    tiles: list[Names] = about('Rows of the map file\'s tiles, joined. "3t" is tile 3 turned round.', [])
    turns: Turn | None = about("The scenario's own turn limit.", None)
    cap: int = about("With no turn limit, games stop here and count as unfinished.", 60, ge=1, le=MAX_TURNS)
    first: str = about('The side that moves first, or "random".')
    band: tuple[float, float] = about("The scores, in percent, that count as balanced.", (45, 55))
    provenance: Provenance = about("Where each part comes from.", {}, validate_default=True)
    zones: dict[str, Zone] = about("Named parts of the map.", {}, max_length=200)
    sides: Mapping[str, Side] = about("The two sides.")
    objectives: dict[str, Objective] = about("Hexes that can be held.", {}, max_length=MAX_SITES)
    points: list[Award] = about("What scores. By default, the value of enemy units destroyed.", [], max_length=100)
    victory: list[Level] = about("The first level that fits is the result.", min_length=1, max_length=MAX_LEVELS)
    ends: Condition | None = about("The game also ends after any phase in which this holds.", None)
    units: Mapping[str, UnitType] = about("Unit types.")

    def all_groups(self) -> Iterator[tuple[Key, str, str, Group]]:
        """Each group's key, side, name and table, in the order by which the kernel numbers them."""
        for side_name, side in self.sides.items():
            yield ("sides", side_name), side_name, MAIN, side
            for name, group in side.groups.items():
                yield ("sides", side_name, "groups", name), side_name, name, group

    def all_conditions(self) -> Iterator[tuple[Key, Condition]]:
        roots: list[tuple[Key, Condition | None]] = [(("ends",), self.ends)]
        roots += [(("victory", position, "when"), level.when) for position, level in enumerate(self.victory)]
        return ((key, part) for place, root in roots if root for key, part, _ in root.walk(place))

    def levels(self) -> list[Level]:
        """The victory levels, ending in one that every game fits."""
        return self.victory if self.victory[-1].when is None else [*self.victory, Level(level=DRAW, winner=DRAW)]

    def awards(self) -> list[Award]:
        return self.points or [Award.model_validate({"side": side, "for": "destroyed"}) for side in self.sides]

    def enemy_of(self, side: str) -> str:
        return next(name for name in self.sides if name != side)

    def kinds_matching(self, wanted: list[str], unwanted: list[str]) -> list[str]:
        """The unit types that these names and tags pick; with none wanted, all but decoys."""
        wanted = wanted or [name for name, unit in self.units.items() if not unit.is_decoy()]
        labels = {name: {name, *unit.traits()} for name, unit in self.units.items()}
        return [name for name, own in labels.items() if own & {*wanted} and not own & {*unwanted}]

    def fielded_kinds(self, side: str) -> list[str]:
        """The unit types that a side can have."""
        names = set(self.extra_kinds(side))
        for _, owner, _, group in self.all_groups():
            if owner == side:
                names |= {name for name, count in group.forces.items() if count}
                names |= set(group.buy if group.budget else [])
        return [name for name in self.units if name in names]

    def extra_kinds(self, side: str) -> list[str]:
        """For a game to override: the types that its rules can add to a side's listed forces."""
        return []

    def starts_off_map(self, group: Group) -> bool:
        """For a game to override: whether this group needs neither `set-up` nor `enter`."""
        return False

    def check(self, board: Board) -> None:
        """For a game to override: raise BadKey for whatever its rules cannot play."""

    def terrain_title(self, terrain: str) -> str:
        """For a game to override: what a map's key calls this terrain."""
        return terrain

    def remarks(self, group: Group) -> list[str]:
        """For a game to override: phrases that `show` adds about a group or side."""
        return []
