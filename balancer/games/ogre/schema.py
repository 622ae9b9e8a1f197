"""What a scenario of OGRE or G.E.V. may say, beyond the keys of every game."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import pydantic

from balancer.scenario import schema
from balancer.scenario.board import Board, Look, MapStyle
from balancer.scenario.model import Model, Names, about

CLASSES = ("infantry", "gev", "light", "heavy", "ogre")
"""The columns of the terrain chart."""
ODDS = ("under 1:2", "1:2", "1:1", "2:1", "3:1", "4:1", "5:1")
SQUADS = 3
"""To a counter, and to a vehicle's room in a hex."""
MAX_MOVE = 20
MAX_SYSTEMS = 6
MAX_ZONE_LIMITS = 4
MAX_STRUCTURES = 1024
MAX_STRENGTH = 50
MAX_RANGE = 40

Hurts = Literal["all", "soft", "posts", "submerged-too"]
HURTS = "What it can hurt: all but submerged Ogres; soft (infantry and defence 0); posts; or submerged-too."
Results = Annotated[list[Literal["NE", "D", "X"]], pydantic.Field(min_length=6, max_length=6)]
Crossing = Literal["free", "first-step", "closed"]


class Rulings(Model):
    ap_combines: bool = about("Antipersonnel guns may join other guns in one attack.")
    infantry_blocks_ogre: bool = about("An Ogre with no antipersonnel guns cannot enter infantry's hex.")
    terrain_disabled_dies: bool = about("A D destroys a unit that terrain has disabled.")
    joint_overruns: bool = about("Several counters may overrun a hex together.")
    ramming_in_overruns: bool = about("Ogres and armor may ram in an overrun. Two Ogres always may.")
    town_falls_to_d: bool = about("A D destroys a town, as an X does.")
    cut_from_close: bool = about("A unit in the hex cuts track or a bridge without a roll.")


class Combat(Model):
    one_to_two: Results = about("Results at 1:2, for rolls of 1 to 6.", alias="1-2")
    one_to_one: Results = about("At 1:1.", alias="1-1")
    two_to_one: Results = about("At 2:1.", alias="2-1")
    three_to_one: Results = about("At 3:1.", alias="3-1")
    four_to_one: Results = about("At 4:1.", alias="4-1")
    five_to_one: Results = about("At 5:1 or more, and against defence 0.", alias="5-1")

    def columns(self) -> list[list[str]]:
        """Results by odds and roll, starting with odds under 1:2."""
        return [["NE"] * 6, *self.model_dump().values()]


class Rolls(Model):
    hazard: int = about("Hazardous terrain disables or sticks on this or less.", ge=0, le=6)
    recovery: int = about("A unit disabled by terrain recovers on this or more.", ge=1, le=6)
    ram_kills: int = about("Rammed armor is destroyed on this or more, and otherwise disabled.", ge=1, le=7)


class Structures(Model):
    town: int = about("A town's defence.", ge=0, le=MAX_STRENGTH)
    stream_bridge: int = about("A stream bridge's defence.", ge=0, le=MAX_STRENGTH)
    river_bridge: int = about("A river bridge's defence.", ge=0, le=MAX_STRENGTH)
    track: int = about("The defence of a hex of railway.", ge=0, le=MAX_STRENGTH)


class Going(Model):
    cost: int = about("Movement points to enter.", 1, ge=1, le=MAX_MOVE)
    closed: bool = about("It cannot be entered, except along a road.", False)
    stop: bool = about("Entering ends movement for the turn.", False)
    hazard: Literal["none", "disable", "stick"] = about("What entering risks. A hazard also stops.", "none")


class Terrain(Model):
    infantry: Going = about("For infantry.", {}, validate_default=True)
    gev: Going = about("For hovercraft.", {}, validate_default=True)
    light: Going = about("For light tracked units.", {}, validate_default=True)
    heavy: Going = about("For heavy tracked units.", {}, validate_default=True)
    ogre: Going = about("For Ogres.", {}, validate_default=True)
    infantry_cover: int = about("Multiplies infantry's defence.", 1, ge=1, le=6)
    cover: int = about("Multiplies all other defences.", 1, ge=1, le=6)
    tread_roll: int = about("Fire on treads needs at least this roll, as well as an X at 1:1.", 1, ge=1, le=6)


class Hexside(Model):
    infantry: Crossing = "free"
    gev: Crossing = "free"
    light: Crossing = "free"
    heavy: Crossing = "free"
    ogre: Crossing = "free"


class Hexsides(Model):
    ridges: Hexside = about("How each class crosses a ridge.")
    streams: Hexside = about("How each class crosses a stream.")
    shore: Hexside = about("How each class passes between land and water, except at a beach or along a road.")


class Weapon(Model):
    attack: int = about("Attack strength.", ge=1, le=MAX_STRENGTH)
    range: int = about("Range in hexes.", ge=0, le=MAX_RANGE)
    defence: int = about("Defence strength.", ge=1, le=MAX_STRENGTH)
    value: float = about("Victory points for shooting one off.", 0, ge=0, le=1000)
    hurts: Hurts = about(HURTS, "all")
    fires: Literal["every-turn", "once", "from-store"] = about("A gun, a missile or a missile rack.", "every-turn")


class UnitType(schema.UnitType):
    attack: int = about("Attack strength. An Ogre's is in its weapons.", 0, ge=0, le=MAX_STRENGTH)
    range: int = about("Range in hexes.", 0, ge=0, le=MAX_RANGE)
    defence: int = about("Defence strength.", 0, ge=0, le=MAX_STRENGTH)
    move: int = about("Movement points.", 0, ge=0, le=MAX_MOVE)
    second_move: int = about("Movement points after firing.", 0, ge=0, le=MAX_MOVE)
    movement: Literal["infantry", "gev", "light", "heavy", "ogre", "rail"] = about("How it treats terrain.", "light")
    hurts: Hurts = about(HURTS, "all")
    post: bool = about("It is a command post.", False)
    rammed_treads: int = about("Treads that an Ogre loses in ramming it.", 1, ge=0, le=MAX_STRENGTH)
    ramming_treads: int = about("Treads that an Ogre loses when it rams.", 1, ge=0, le=MAX_STRENGTH)
    treads: int = about("Tread units. A unit with any is an Ogre.", 0, ge=0, le=1000)
    treads_lost: int = about("Treads that it has lost before the game.", 0, ge=0, le=1000)
    weapons: dict[str, Annotated[int, pydantic.Field(ge=0, le=50)]] = about("An Ogre's weapons, by number.", {})
    stored_missiles: int = about("Missiles for its racks.", 0, ge=0, le=100)
    size: int = about("An Ogre's size, for ramming Ogres.", 0, ge=0, le=100)
    ram_dice: int = about("Dice of treads that an Ogre rammed by it loses.", 0, ge=0, le=20)

    @pydantic.model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if self.weapons and not self.treads:
            raise ValueError("only an Ogre has weapons. Give it treads, or give attack and range instead.")
        if self.treads and (self.attack or self.range or self.defence):
            raise ValueError("an Ogre's attack, range and defence are its weapons'. Set them under weapons.NAME.")
        if self.treads and (self.post or self.second_move or self.movement in ("infantry", "rail")):
            raise ValueError("an Ogre cannot be a post, infantry or a train, and has no second move.")
        if self.treads_lost > self.treads:
            raise ValueError(f"treads-lost is more than its {self.treads} treads. Lower it.")
        if sum(map(bool, self.weapons.values())) > MAX_SYSTEMS:
            raise ValueError(f"an Ogre may have up to {MAX_SYSTEMS} kinds of weapon.")
        return self

    _mounted: int = 0
    """The attack strength of its weapons, which the Spec fills in."""

    def firepower(self) -> int:
        return self.attack + self._mounted

    def per_counter(self) -> int:
        return SQUADS if self.movement == "infantry" else 1

    def traits(self) -> set[str]:
        is_armor = bool(self.attack) and self.movement not in ("infantry", "rail")
        return super().traits() | {*["ogre"] * bool(self.treads), *["post"] * self.post, *["armor"] * is_armor}

    @property
    def terrain_class(self) -> int:
        return CLASSES.index("light" if self.movement == "rail" else self.movement)


class Group(schema.Group):
    reinforcements: list[dict[str, Annotated[int, pydantic.Field(ge=0, le=30)]]] = about(
        "From the turn `arrives` on, one of these lists enters each turn, by chance.", [], max_length=36
    )
    entries: int = about("Reinforcements come by one of this many hexes, spaced along `enter`.", 6, ge=1, le=36)


class ZoneLimit(Model):
    zone: Names = about("The zones or hexes.", min_length=1)
    attack: int = about("The most attack strength that may set up there.", ge=0, le=30_000)


class Demolition(Model):
    town: float = about("Points for each town hex destroyed.", 0, ge=0, le=1000)
    river_bridge: float = about("Points for each river bridge.", 0, ge=0, le=1000)
    stream_bridge: float = about("Points for each stream bridge.", 0, ge=0, le=1000)
    in_: Names = about("Only those in these zones score.", ["anywhere"])


class Side(Group, schema.Side):
    groups: Mapping[str, Group] = about("Further forces, with their own set-up or arrival.", {})
    limits: list[ZoneLimit] = about("Limits on its set-up.", [], max_length=MAX_ZONE_LIMITS)
    demolition: Demolition | None = about("What it scores for towns and bridges.", None)


class Train(Model):
    speed: int = about("The train's speed at the start: 4 and 5 both mean the marker 4/5.", 4, ge=0, le=7)
    stranded_ends_game: bool = about("The game ends once the line is cut ahead of the train.", False)


class Spec(schema.Spec):
    style = MapStyle(
        terrain={
            "clear": Look("#efe6cf", "."),
            "crater": Look("#6b5546", "C"),
            "forest": Look("#7fa86b", "F"),
            "swamp": Look("#a9bfa2", "S"),
            "town": Look("#b9a9a4", "T"),
            "rubble": Look("#8f8a86", "R"),
            "water": Look("#8fbcdb", "W"),
        },
        shifted="odd",
        lines={"roads": Look("#8a6d3b"), "railways": Look("#333333")},
        hexsides={"ridges": Look("#3d2f26"), "streams": Look("#3f86bd"), "beaches": Look("#e3c565")},
    )

    sides: Mapping[str, Side] = about("The two sides.")
    units: Mapping[str, UnitType] = about("Unit types, Ogres' record sheets among them.")
    weapons: dict[str, Weapon] = about("The weapons that Ogres can carry.")
    stacking: int = about("Vehicles that a side may have in a hex. Three squads count as one.", ge=1, le=10)
    overruns: bool = about("Entering an enemy's hex is an overrun, as in G.E.V., and not a ram.")
    spillover: bool = about("Fire also hits the other counters in the target's hex.")
    rulings: Rulings = about("Doubtful rules.")
    combat: Combat = about("The combat results table.")
    rolls: Rolls = about("Other rolls.")
    structures: Structures = about("The defence of what is built on the map.")
    terrain: dict[str, Terrain] = about("The terrain chart.")
    hexsides: Hexsides = about("The chart for hexsides.")
    train: Train = about("How the train runs.", {}, validate_default=True)

    def model_post_init(self, context: Any) -> None:
        for unit in self.units.values():
            unit._mounted = sum(
                self.weapons[name].attack * n for name, n in unit.weapons.items() if name in self.weapons
            )

    def systems(self, kind: str) -> list[str]:
        """An Ogre's weapons in the order by which the kernel numbers them: the least flexible first."""
        names = [name for name, count in self.units[kind].weapons.items() if count]
        return sorted(names, key=lambda name: (self.weapons[name].fires != "every-turn", self.weapons[name].range))

    def groups(self) -> list[tuple[Any, str, Any]]:
        """Each group's key, side and table."""
        return [(key, side, group) for key, side, _, group in self.all_groups()]

    def extra_kinds(self, side: str) -> list[str]:
        rows = [row for _, owner, group in self.groups() if owner == side for row in group.reinforcements]
        return [name for row in rows for name in row]

    def check(self, board: Board) -> None:
        from balancer.games.ogre.checks import check

        check(self, board)

    def remarks(self, group: Any) -> list[str]:
        said = []
        if group.reinforcements:
            rows = (" and ".join(f"{n} {name}" for name, n in row.items()) or "nothing" for row in group.reinforcements)
            where = f"at one of {group.entries} hexes in {', '.join(group.enter)}"
            said.append(f"each turn from turn {group.arrives}, {where}, one of: {', '.join(rows)}")
        if isinstance(group, Side):
            said += [f"at most {it.attack} attack points set up in {', '.join(it.zone)}" for it in group.limits]
            points = group.demolition.model_dump(exclude={"in_"}) if group.demolition else {}
            said += [f"{n:g} points for each {name.replace('_', ' ')} destroyed" for name, n in points.items() if n]
        return said
