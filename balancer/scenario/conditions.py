"""The vocabulary of victory that all games share."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

import pydantic

from balancer.kernel.limits import MAX_TURNS
from balancer.scenario.errors import Key
from balancer.scenario.model import Model, Names, about

COUNTS = ("destroyed", "exited", "remaining", "surviving")
MEASURES = (*COUNTS, "held", "points", "lead")
BOUNDS = ("at_least", "more_than", "at_most", "fewer_than")
PICKING_UNITS = {"units", "except_", "groups"}
LARGEST = 1_000_000


def _checked_bound(value: object) -> float | str:
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = float("inf")
    if not abs(number) <= LARGEST:
        raise ValueError(f'should be a number up to {LARGEST:,}, or a share such as "50%", but is {value!r:.60}.')
    return f"{number:g}%" if text.endswith("%") else int(number) if number.is_integer() else number


Bound = Annotated[int | float | str, pydantic.BeforeValidator(_checked_bound, json_schema_input_type=float | str)]
Turn = Annotated[int, pydantic.Field(ge=1, le=MAX_TURNS)]


class Selection(Model):
    units: Names = about("Count only these unit types or tags.", [])
    except_: Names = about("Leave out these unit types or tags.", [])
    groups: Names = about('Count only these groups. A side\'s own force list is the group "main".', [])
    by: Names = about("With exited: count only units that left from these zones or hexes.", [])
    objectives: Names = about("With held: count only these objectives.", [])


class Turns(Model):
    at_least: Turn | None = about("The game has reached this turn.", None)
    at_most: Turn | None = about("The game has not gone past this turn.", None)


class Condition(Selection):
    """One of all, any, not, turn or a measure. A measure names a side; with no bound it means at least 1."""

    all: list["Condition"] | None = about("Every one of these holds.", None, min_length=1)
    any: list["Condition"] | None = about("One or more of these holds.", None, min_length=1)
    not_: "Condition | None" = about("This does not hold.", None)
    turn: Turns | None = about("Bounds on the turn.", None)
    destroyed: str | None = about("The units that this side has lost.", None)
    exited: str | None = about("The units that this side has taken off the map.", None)
    remaining: str | None = about("This side's units on the map or still to enter.", None)
    surviving: str | None = about("This side's units remaining or exited.", None)
    held: str | None = about("The objectives that this side holds.", None)
    points: str | None = about("This side's victory points.", None)
    lead: str | None = about("This side's victory points less the enemy's.", None)
    ratio: int = about("With lead: multiply the enemy's points by this first.", 1, ge=1, le=100)
    adding: Literal["units", "attack", "value"] = about("What to add up over the units counted.", "units")
    at_least: Bound | None = about('A number, or a share of those fielded such as "50%".', None)
    more_than: Bound | None = about("As at-least.", None)
    at_most: Bound | None = about("As at-least.", None)
    fewer_than: Bound | None = about("As at-least.", None)

    @pydantic.model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        heads = [name for name in ("all", "any", "not_", "turn", *MEASURES) if getattr(self, name) is not None]
        if len(heads) != 1:
            raise ValueError(
                f"a condition has exactly one of the keys all, any, not, turn, {', '.join(MEASURES)}, and this one has "
                f"{len(heads)}. To combine conditions, list them under all or any. To replace an inherited "
                'one, give its key the value "unset".'
            )
        head = heads[0]
        allowed = {head, *(BOUNDS if head in MEASURES else ())}
        allowed |= {*PICKING_UNITS, "adding"} if head in COUNTS else set()
        allowed |= {"exited": {"by"}, "held": {"objectives"}, "lead": {"ratio"}}.get(head, set())
        for name, field in Condition.model_fields.items():
            if name not in allowed and getattr(self, name) != field.default:
                raise ValueError(f"the key {field.alias} does not go with {head.rstrip('_')}. Remove it.")
        if head in ("points", "lead") and any(isinstance(bound, str) for _, bound in self.bounds):
            raise ValueError("points are bounded by a number, not by a share.")
        return self

    @property
    def measure(self) -> tuple[str, str] | None:
        """What is measured, and of which side."""
        return next(((name, getattr(self, name)) for name in MEASURES if getattr(self, name) is not None), None)

    @property
    def bounds(self) -> list[tuple[str, float | str]]:
        given = [(name, getattr(self, name)) for name in BOUNDS if getattr(self, name) is not None]
        return given or [("at_least", 1)]

    def walk(self, key: Key = (), negated: bool = False) -> Iterator[tuple[Key, "Condition", bool]]:
        """This condition and all within it, each with its key and whether it stands under a `not`."""
        yield key, self, negated
        for name in ("all", "any"):
            for position, part in enumerate(getattr(self, name) or []):
                yield from part.walk((*key, name, position), negated)
        if self.not_:
            yield from self.not_.walk((*key, "not"), not negated)


class Level(Model):
    level: str = about("The level's name.", min_length=1)
    winner: str = about('A side, or "draw".')
    when: Condition | None = about("Leave it out of the last level, to catch all other games.", None)
    at_once: bool = about("End the game after any phase in which this level's condition holds.", False)


class Award(Selection):
    side: str = about("The side that scores.")
    for_: Literal["destroyed", "exited", "held"] = about("Enemy units destroyed, own units exited, or objectives held.")
    each: float | None = about("Points for each. By default, the unit's value.", None, ge=-10_000, le=10_000)
    from_turn: Turn | None = about("Score only from this turn on.", None)
    to_turn: Turn | None = about("Score only up to this turn.", None)

    @pydantic.model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.for_ == "held" and (self.each is None or self.from_turn or self.to_turn):
            raise ValueError("objectives are scored as they stand at the end: give each, and no turns.")
        if self.from_turn and self.to_turn and self.from_turn > self.to_turn:
            raise ValueError("from-turn is after to-turn, so this could never score. Swap them.")
        allowed = {"destroyed": PICKING_UNITS, "exited": {*PICKING_UNITS, "by"}, "held": {"objectives"}}[self.for_]
        for name, field in Selection.model_fields.items():
            if name not in allowed and getattr(self, name):
                raise ValueError(f"the key {field.alias} does not go with {self.for_}. Remove it.")
        return self
