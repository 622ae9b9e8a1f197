"""What a Battlesuit scenario may say, beyond what every game's may."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import pydantic

from balancer.scenario import schema
from balancer.scenario.board import Board, Look, MapStyle
from balancer.scenario.errors import BadKey, require
from balancer.scenario.maps import hex_named
from balancer.scenario.model import Model, Names, about

MAX_ATTACK, MAX_ECM, MAX_MOVE = 30, 15, 20
MAX_HARD_COVER = 64
MAX_BUNKERS = 64
TOP_STRENGTH = 10
DESTROYED = "X"
ROLLS = range(2, 13)
MORALE_ROLLS = range(7)

Cell = Annotated[
    Literal["NE", "S", "-1", "-2", "-3", "-1/S", "-2/S", "-3/S", "X"],
    pydantic.BeforeValidator(lambda cell: str(cell).upper().replace("−", "-").replace("–", "-").replace(" ", "")),
]
ShockResult = Literal["panic", "stunned", "shaken", "recovery"]
PanicResult = Literal["paranoia", "berserk", "fright", "self-destruct", "shock", "recovery"]


def _table(title: str, key: str, numbers: range, cell: Any) -> Any:
    """A table with a key such as roll-7 for each number."""
    fields: dict[str, Any] = {f"{key}_{number}": (cell, ...) for number in numbers}
    return pydantic.create_model(title, __base__=Model, **fields)


CombatRow: Any = _table("CombatRow", "roll", ROLLS, Cell)
Combat: Any = _table("Combat", "strength", range(TOP_STRENGTH + 1), CombatRow)
ShockTable: Any = _table("ShockTable", "roll", MORALE_ROLLS, ShockResult)
PanicTable: Any = _table("PanicTable", "roll", MORALE_ROLLS, PanicResult)


class Morale(Model):
    shock: ShockTable = about("What each roll does to a man in shock.")
    panic: PanicTable = about("What each roll does to a man in panic.")


class Rulings(Model):
    cover_depth: int = about("1: a man in cover also sees through one cover point next to him.", ge=0, le=1)
    drones_fly: bool = about("Drones may jump as suits do.")
    heavy_reaction: bool = about("Heavy weapons may be used in reaction fire.")
    berserk_exits: bool = about("A berserk man who runs off the map is lost, instead of stopping at the edge.")
    bunker_from_air: bool = about("A man at JUMP +1 may wreck the bunker under him.")


class Modifiers(Model):
    targeted: int = about("The defender is targeted.", ge=0, le=10)
    downhill: int = about("The defender is below the attacker.", ge=0, le=5)
    uphill: int = about("The defender is above the attacker, and on the ground.", ge=-5, le=0)
    reaction: int = about("Reaction fire.", ge=-10, le=0)
    shaken: int = about("The attacker is shaken.", ge=-10, le=0)
    no_sight: int = about("There is no line of sight.", ge=-15, le=0)
    spillover: int = about("Spillover, in place of no-sight.", ge=-15, le=0)
    detection: int = about("The attacker's side has improved detection.", ge=0, le=10)
    range_step: int = about("Each stretch of this many points after the first is -1.", ge=4, le=120)


class CoverType(Model):
    cost: int = about("Movement points to enter on the ground. Landing inside costs one fewer.", ge=1, le=4)
    modifier: int = about("To attacks on a unit inside.", ge=-15, le=0)


class TallCover(CoverType):
    height: int = about("Levels that it stands above the ground.", ge=0, le=6)


class Covers(Model):
    woods: TallCover = about("Soft cover.")
    hard_cover: TallCover = about("Buildings and wrecks.")
    bunker: CoverType = about("Bunkers, which are flush with the ground.")


class UnitType(schema.UnitType):
    role: Literal["suit", "unarmored", "drone", "weapon", "bunker"] = about("Which rules it follows.", "suit")
    attack: int = about("Its attack strength.", 0, ge=0, le=MAX_ATTACK)
    ecm: int = about("Its ECM value. A weapon adds this to its carrier's.", 0, ge=0, le=MAX_ECM)
    move: int = about("Its movement points. A weapon adds this to its carrier's.", 0, ge=-MAX_MOVE, le=MAX_MOVE)
    damage: Names = about('What a suit becomes after -1, -2 and -3: a suit type, or "X".', [])
    damaged: bool = about("A damaged suit cannot fire a heavy weapon.", False)
    commands: bool = about("It can be its side's commander.", False)

    def firepower(self) -> int:
        """B30: a heavy weapon does not keep a side in the fight by itself."""
        return 0 if self.role in ("weapon", "bunker") else self.attack

    def traits(self) -> set[str]:
        return {*super().traits(), self.role, *(["man"] if self.role in ("suit", "unarmored") else [])}


class Group(schema.Group):
    first_wave: int | None = about("Only this many enter on the turn of arrival, weapons apart.", None, ge=0, le=512)


class Side(Group, schema.Side):
    groups: Mapping[str, Group] = about("Further forces, with their own set-up or arrival.", {})
    hard_cover: int = about("Hard-cover counters that it places before play.", 0, ge=0, le=MAX_HARD_COVER)
    hard_cover_at: Names = about("The points to which the first of them are pinned.", [])
    improved_detection: bool = about("Optional rule 8.01: a bonus on each of its attacks.", False)
    suit_integrity: bool = about("Optional rule 8.02: damage can breach its suits.", False)
    command_control: bool = about("Optional rule 8.03: its morale depends on its commander.", False)


class Spec(schema.Spec):
    style = MapStyle(
        terrain={"clear": Look("#e9e2c8", "."), "woods": Look("#6f9a5b", "W"), "hard-cover": Look("#8a8580", "H")},
        shifted="even",
        lettered=True,
        heights=(1, 6),
    )

    sides: Mapping[str, Side] = about("The two sides.")
    units: Mapping[str, UnitType] = about("Unit types.")
    leftovers_lost: bool = about("A side with no armed unit left loses all that it still has on the map.", False)
    rulings: Rulings = about("Readings of the rulebook that could fairly go the other way.")
    modifiers: Modifiers = about("What is added to an attack strength.")
    cover: Covers = about("What each kind of cover does.")
    combat: Combat = about("The combat results table.")
    morale: Morale = about("The two morale tables.")

    def check(self, board: Board) -> None:
        for name, unit in self.units.items():
            self._check_unit(name, unit)
        taken = set(board.has_terrain("hard-cover").nonzero()[0].tolist())
        for name, side in self.sides.items():
            key = ("sides", name, "hard-cover-at")
            for label in side.hard_cover_at:
                if (hex := hex_named(board, label, key)) in taken:
                    raise BadKey(key, f"there is hard cover at {label} already. Choose another point.")
                taken.add(hex)
            if len(side.hard_cover_at) > side.hard_cover:
                raise BadKey(key, f"this pins more counters than the side has. Raise sides.{name}.hard-cover.")
        self._check_groups()

    def _check_unit(self, name: str, unit: UnitType) -> None:
        if unit.role == "weapon" and unit.move > 0:
            raise BadKey(("units", name, "move"), "a weapon cannot speed its carrier up. Give 0 or less.")
        if unit.role != "weapon" and unit.move < 0:
            raise BadKey(("units", name, "move"), "only a weapon's move can be less than 0.")
        if unit.role == "suit":
            if len(unit.damage) != 3:
                fix = 'Give three, as in ["d2", "d3", "X"], or start from like = "standard".'
                raise BadKey(("units", name, "damage"), f"a suit needs its results for -1, -2 and -3. {fix}")
            suits = [other for other, it in self.units.items() if it.role == "suit"]
            for result in unit.damage:
                require(("units", name, "damage"), "suit type", result, [*suits, DESTROYED])

    def _check_groups(self) -> None:
        bunkers = 0
        for key, _, _, group in self.all_groups():
            count = sum(count for name, count in group.forces.items() if self.units[name].role == "bunker")
            bunkers += count
            if any(self.units[name].role == "bunker" for name in group.buy):
                raise BadKey((*key, "buy"), "bunkers cannot be bought. List them under forces.")
            if count and group.enter:
                raise BadKey((*key, "enter"), "bunkers cannot enter. Put them in a group that has set-up.")
            if bunkers > MAX_BUNKERS:
                raise BadKey((*key, "forces"), f"a scenario may have up to {MAX_BUNKERS} bunkers.")
            if isinstance(group, Group) and group.first_wave is not None and not group.enter:
                raise BadKey((*key, "first-wave"), 'only a group that enters has waves. Give enter, or "unset" this.')

    def remarks(self, group: schema.Group) -> list[str]:
        phrases = []
        if isinstance(group, Group) and group.first_wave is not None:
            phrases.append(f"at most {group.first_wave} units enter on the first turn")
        if isinstance(group, Side):
            said = {
                f"places {group.hard_cover} hard-cover counters": group.hard_cover,
                "has improved detection (8.01)": group.improved_detection,
                "its suits can be breached (8.02)": group.suit_integrity,
                "depends on its commander (8.03)": group.command_control,
            }
            phrases += [phrase for phrase, applies in said.items() if applies]
        return phrases
