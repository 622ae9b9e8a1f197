"""The rules' numbers as the kernel reads them."""

from typing import Any

import numpy as np

from balancer.games.battlesuit.schema import DESTROYED, Spec
from balancer.games.battlesuit.state import Effect, Nerve, Role
from balancer.kernel.hexes import FAR
from balancer.kernel.limits import MAX_KINDS
from balancer.kernel.records import I8, Array, Bundle, Flag, Record, array

GONE = MAX_KINDS
"""The X of the damage table."""


class Kind(Record):
    role: I8
    attack: I8
    ecm: I8
    move: I8
    after: Array[I8] = array(4)
    """[damage] -> a kind, or GONE."""
    damaged: Flag
    commands: Flag
    flies: Flag


class Numbers(Bundle):
    kinds: Array[Kind]
    combat: np.ndarray
    """[strength, roll] -> bits of `Effect`."""
    can_hurt: np.ndarray
    """[strength]"""
    morale: np.ndarray
    """[shocked 0 or panicked 1, roll] -> `Nerve`."""
    range: np.ndarray
    """[distance] -> modifier."""
    tolls: np.ndarray
    shelters: np.ndarray
    heights: np.ndarray
    """These three by `Cover`."""
    targeted: int
    downhill: int
    uphill: int
    reaction: int
    shaken: int
    no_sight: int
    spillover: int
    detection: int
    cover_depth: int
    heavy_reaction: bool
    berserk_exits: bool
    bunker_from_air: bool


def effect_of(cell: str) -> int:
    damage = int(cell[1]) if cell.startswith("-") else 0
    return damage | Effect.SHOCK * cell.endswith("S") | Effect.KILL * (cell == DESTROYED)


def cell_of(effect: int) -> str:
    parts = [f"-{effect & Effect.DAMAGE}"] * bool(effect & Effect.DAMAGE) + ["S"] * bool(effect & Effect.SHOCK)
    return DESTROYED if effect & Effect.KILL else "/".join(parts) or "NE"


def _kinds(spec: Spec) -> Any:
    places = {name: index for index, name in enumerate(spec.units)} | {DESTROYED: GONE}
    return Kind.table([
        unit.model_dump(include={"attack", "ecm", "move", "damaged"}) | {
            "role": Role[unit.role.upper()],
            "after": [places[name], *(map(places.get, unit.damage) if unit.role == "suit" else [GONE] * 3)],
            "commands": unit.commands and unit.role == "suit",
            "flies": unit.role == "suit" or (unit.role == "drone" and spec.rulings.drones_fly),
        }
        for name, unit in spec.units.items()
    ])  # fmt: skip


def numbers_of(spec: Spec) -> Numbers:
    written = spec.model_dump(include={"combat", "morale"})
    combat = np.array([[0, 0, *map(effect_of, row.values())] for row in written["combat"].values()], np.int8)
    nerves = {nerve.label: nerve for nerve in Nerve}
    covers = [spec.cover.woods, spec.cover.hard_cover, spec.cover.bunker]
    return Numbers(
        kinds=_kinds(spec),
        combat=combat,
        can_hurt=combat.max(axis=1) > 0,
        morale=np.array([[nerves[name] for name in row.values()] for row in written["morale"].values()], np.int8),
        range=-(np.maximum(np.arange(FAR + 1) - 1, 0) // spec.modifiers.range_step).astype(np.int8),
        tolls=np.array([0, *(cover.cost - 1 for cover in covers)], np.int8),
        shelters=np.array([0, *(cover.modifier for cover in covers)], np.int8),
        heights=np.array([0, spec.cover.woods.height, spec.cover.hard_cover.height, 0], np.int8),
        **spec.modifiers.model_dump(exclude={"range_step"}),
        **spec.rulings.model_dump(exclude={"drones_fly"}),
    )
