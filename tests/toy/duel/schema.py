from collections.abc import Mapping

from balancer.scenario import schema
from balancer.scenario.board import Look, MapStyle
from balancer.scenario.model import Model, about


class UnitType(schema.UnitType):
    attack: int = about("It hits on a roll of this or less.", ge=0, le=6)
    range: int = about("How far it shoots.", ge=0, le=100)
    mobile: bool = about("It can move.", True)


class Rulings(Model):
    attack_bonus: int = about("What every armed unit adds to its attack.", 0, ge=-2, le=2, examples=[-1, 0])
    rocks_block: bool = about("No unit may enter rock.", True)


class Spec(schema.Spec):
    style = MapStyle(
        terrain={"clear": Look("#eee8d5", "."), "rock": Look("#777777", "R")},
        shifted="odd",
        lines={"roads": Look("#000000")},
        hexsides={"walls": Look("#aa0000")},
    )

    units: Mapping[str, UnitType] = about("Unit types.")
    rulings: Rulings = about("The doubtful rules.", {}, validate_default=True)
