"""The tables of a Grav Armor scenario file that other games do not have."""

from typing import Annotated, Literal, Self

import pydantic

from balancer.scenario import schema
from balancer.scenario.model import Model, about

MAX_MOVE = 12
MAX_RANGE = 20
MAX_COVER = 9
MAX_FLIGHT = 3
MAX_HIT_VALUE = 10
GROUND_CLASSES = ("infantry", "hover", "grav")

WeaponName = Literal["beam", "bolt", "laser", "missile"]
UnitClass = Literal["infantry", "hover", "grav", "fighter", "dropship", "fort", "ortillery", "dummy"]
Roll = Annotated[int, pydantic.Field(ge=2, le=12)]


def _checked_cost(value: object) -> object:
    if value != "all" and not (type(value) is int and 1 <= value <= MAX_MOVE):
        raise ValueError(f'should be a whole number from 1 to {MAX_MOVE}, or "all", but is {value!r:.60}.')
    return value


Cost = Annotated[int | Literal["all"], pydantic.BeforeValidator(_checked_cost)]


class Rulings(Model):
    opening_fire: bool = about("G2: units may fire before the enemy's first move.")
    stacking: int = about("G12: the most ground units in a hex; 0 for no limit.", ge=0, le=100, examples=[2, 0])
    disruption: Literal["recovers", "recovers on 4+", "second destroys"] = about("G14: what becomes of the disrupted.")
    free_flight: int = about(
        "G19: the hexes that a grav vehicle flies for each movement point.", ge=0, le=MAX_FLIGHT, examples=[0, 3]
    )
    wait_in_orbit: bool = about("G20: a dropship cannot go down on the turn on which it arrives.")
    ortillery_adjustment: int = about("G22: added to the attack of ortillery.", ge=-10, le=10, examples=[-2, 2])
    cities_taken_by: Literal["ground units", "infantry"] = about("G23: what can take a city.")
    armor_per_battalion: bool = about("G24: a count printed under two battalions is each battalion's.")
    lost_forces: int = about(
        "G26: the percentage by which the first side's guessed groups are larger, and the second side's smaller.",
        ge=-100, le=100, examples=[-20, 20],
    )  # fmt: skip
    lost_arrivals: int = about(
        "G26: the turns by which guessed reinforcements come later.", ge=-10, le=10, examples=[-1, 1]
    )


class Bonuses(Model):
    beam: int = about("Against hover vehicles and infantry.", ge=-10, le=10)
    bolt: int = about("Against grav vehicles.", ge=-10, le=10)
    laser: int = about("At range 1.", ge=-10, le=10)
    salvo: int = about("For each target of a missile after the first.", ge=-10, le=0)


class Effects(Model):
    """The least that two dice, less the target's cover, must come to. The worst result reached applies."""

    disrupted: int | None = about("It is disrupted.", None, ge=-9, le=13)
    loses_1_ew: int | None = about("It loses 1 EW for good.", None, ge=-9, le=13)
    loses_2_ew: int | None = about("It loses 2 EW for good.", None, ge=-9, le=13)
    destroyed: int = about("It is destroyed.", ge=-9, le=13)


class Terrain(Model):
    name: str = about("What it is on this planet.", "")
    infantry: Cost = about('Movement points to enter. "all" makes it a whole move.')
    hover: Cost = about("As infantry.")
    grav: Cost = about("As infantry.")
    cover: int = about("Its combat value.", ge=0, le=MAX_COVER)
    detection: int | None = about("What it adds to a detection sum, if not its cover.", None, ge=0, le=MAX_COVER)

    @property
    def veil(self) -> int:
        return self.cover if self.detection is None else self.detection


class Planet(Model):
    yellow: Terrain
    blue: Terrain
    orange: Terrain
    green: Terrain
    brown: Terrain
    orange_lines: Terrain
    yellow_lines: Terrain
    city: Terrain | None = about("What replaces the ground under an objective.", None)

    def terrain(self, colour: str) -> Terrain:
        return getattr(self, colour.replace("-", "_"))


class Armament(Model):
    attack: int = about("Its attack strength; 0 for unarmed.", 0, ge=0, le=30)
    weapon: WeaponName = about("The kind of weapon.", "missile")
    range: int = about("Its greatest range. Ortillery needs none.", 0, ge=0, le=MAX_RANGE)


class UnitType(Armament, schema.UnitType):
    class_: UnitClass = about("How it moves, and which bonuses apply against it.")
    ew: int = about("Its electronic warfare value.", 0, ge=0, le=30)
    second: Armament | None = about("A second weapon, which fires separately.", None)
    defence: int = about("Its defence strength.", 0, ge=0, le=30)
    passive: bool = about("Its defence adds nothing to its fire at range 1.", False)
    move: int = about("A ground unit's movement points.", 0, ge=0, le=MAX_MOVE)
    capacity: int = about("The infantry that a vehicle carries, or the units that a dropship holds.", 0, ge=0, le=20)
    added_capacity: int = about("What more a dropship holds when it starts its phase on a starfield.", 0, ge=0, le=20)
    starfield: bool = about("This fort is a starfield.", False)
    effects: str | None = about("Its line of the effects table. Without one, any hit destroys it.", None)

    @pydantic.model_validator(mode="after")
    def _fits_its_class(self) -> Self:
        barred = {
            "capacity": self.class_ not in ("hover", "grav", "dropship"),
            "effects": self.class_ not in ("infantry", "fort"),
            "move": not self.is_ground,
            "attack": self.class_ == "dummy",
            "second": self.class_ == "dummy" or not self.attack,
            "starfield": self.class_ != "fort",
        }
        for key, is_barred in barred.items():
            if is_barred and getattr(self, key):
                raise ValueError(f"the key {key} does not go with this unit of class {self.class_}. Remove it.")
        return self

    @property
    def is_ground(self) -> bool:
        return self.class_ in GROUND_CLASSES

    @property
    def weapons(self) -> list[Armament]:
        return [weapon for weapon in (self, self.second) if weapon and weapon.attack]

    def is_decoy(self) -> bool:
        return self.class_ == "dummy"

    def traits(self) -> set[str]:
        return super().traits() | {self.class_}


class Group(schema.Group):
    orbit: bool = about("It arrives in orbit, with its ground units aboard its dropships.", False)
    beside: str | None = about("It sets up by this objective, or by the fort of this group.", None)
    within: int = about("With beside: how far from there it may be.", 0, ge=0, le=20)
    in_each_objective: str | None = about("A unit of this type or tag starts in each objective of its side.", None)
    hidden: bool = about("Its units may start hidden, in cover of 2 or more.", False)
    sheltered: bool = about("A city that holds only such units can be attacked only from next to it.", False)
    battalions: int = about("The battalions that its counts were printed under (G24).", 1, ge=1, le=10)
    guessed: bool = about("Its size and arrival are stand-ins, which the rulings of G26 vary.", False)
