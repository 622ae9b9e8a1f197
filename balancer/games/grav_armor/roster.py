"""The unit types as the kernel reads them."""

from typing import Any

import numpy as np

from balancer.games.grav_armor import combat
from balancer.games.grav_armor.parts import MAX_COVER, Armament, UnitType
from balancer.games.grav_armor.schema import Spec
from balancer.games.grav_armor.state import FLIGHT, NO_SHOT, Effect, Role
from balancer.games.grav_armor.workspace import MAX_WEAPONS
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES
from balancer.kernel.records import I8, I16, Array, Flag, Record, array

NET_ROLLS = 13 + MAX_COVER
HARM_SHIFT = 5
"""The share of a unit's worth that a hit takes is kept in 32nds."""
SHARE_LOST = {Effect.DISRUPTED: 0.3, Effect.LOSES_1_EW: 0.15, Effect.LOSES_2_EW: 0.3, Effect.DESTROYED: 1}
USUAL_VALUE, MAX_VALUE = 10, 60
USUAL_GUARD, USUAL_PUNCH = 9, 10
"""EW and defence with a point of cover, and EW and attack, of an ordinary tank."""
MAX_PUNCH = 30
USUAL_FRAILTY, MAX_FRAILTY = 8, 16
TURN = 256
"""A turn's journey."""
FLYING_GAIN = 0.5
"""The share of free flight's extra speed that a unit can expect to use."""
LATE_MOVERS = {"carrier": 100, "fighter": 200, "dropship": 300}
"""Added to a unit's value to give its place in the order of moves."""


class Weapon(Record):
    attack: Array[I8] = array(LANES)
    """By the target's class, with its bonus."""
    close: I8
    """The bonus at range 1."""
    range: I8
    salvo: Flag


class Kind(Record):
    weapons: Array[Weapon] = array(MAX_WEAPONS)
    role: I8
    ew: I8
    defence: I8
    move: I8
    reach: I8
    """Its longest range."""
    capacity: I8
    added_capacity: I8
    starfield: Flag
    immobile: Flag
    rolls_for_effect: Flag
    effects: Array[I8] = array(NET_ROLLS)
    """By two dice less cover, plus MAX_COVER."""
    # For players
    value: I16
    usual_shot: I16
    frailty: I16
    """The hits in 72 from an ordinary gun, divided by GUN."""
    pace: I16
    """The part of a TURN that it needs for a hex."""
    stride: I16
    """The most hexes that it can go in a turn."""
    way: I8
    """The way of moving by which it judges a journey."""
    rank: I16
    harm: Array[I16] = array(LANES)
    """By cover."""
    further_harm: Array[I8] = array(MAX_COVER + 1)
    """The same, once it is disrupted."""


def par(spec: Spec) -> int:
    """Hits in 36 are close to twice the sum of the hit value and this."""
    return combat.hits_in_36(spec, 0) // 2


def _weapon(spec: Spec, unit: UnitType, weapon: Armament) -> tuple[Any, ...]:
    attacks = [combat.attack_of(spec, unit, weapon) + combat.class_bonus(spec, weapon, role.label) for role in Role]
    close = sum(combat.close_bonuses(spec, unit, weapon).values())
    attacks += [0] * (LANES - len(Role))
    return attacks, close, FAR if unit.class_ == "ortillery" else weapon.range, weapon.weapon == "missile"


def _harm(spec: Spec, unit: UnitType, cover: int, is_disrupted: bool = False) -> int:
    effects = combat.effects_in_36(spec, unit, cover)
    if is_disrupted:
        again = effects.pop(Effect.DISRUPTED, 0)
        effects[Effect.DESTROYED] += again * (spec.rulings.disruption == "second destroys")
    return int(np.ceil(sum(effects[effect] * share for effect, share in SHARE_LOST.items()) / 36 * (1 << HARM_SHIFT)))


def _speed(spec: Spec, unit: UnitType) -> float:
    flying = max(0, spec.rulings.free_flight - 1) * FLYING_GAIN * (unit.class_ == "grav")
    return max(1, unit.move * (1 + flying))


def _kind(spec: Spec, unit: UnitType, scale: float) -> dict[str, Any]:
    weapons = [_weapon(spec, unit, weapon) for weapon in unit.weapons]
    value = min(max(1, round(unit.value * scale)), MAX_VALUE)
    role = Role[unit.class_.upper()]
    lateness = LATE_MOVERS.get("carrier" if unit.is_ground and unit.capacity else unit.class_, 0)
    return unit.model_dump(include={"ew", "defence", "move", "capacity", "added_capacity", "starfield"}) | {
        "weapons": weapons + [([0] * LANES, 0, NO_SHOT, False)] * (MAX_WEAPONS - len(weapons)),
        "role": role,
        "immobile": not unit.move and role not in (Role.FIGHTER, Role.DROPSHIP),
        "reach": max((reach for _, _, reach, _ in weapons), default=NO_SHOT),
        "rolls_for_effect": unit.effects is not None,
        "effects": [combat.effect_of(spec, unit, net - MAX_COVER) for net in range(NET_ROLLS)],
        "value": value,
        "usual_shot": combat.hits_in_36(spec, unit.ew + unit.attack - USUAL_GUARD) * USUAL_VALUE,
        "frailty": min(max(1, par(spec) + USUAL_PUNCH - unit.ew - unit.defence), MAX_FRAILTY),
        "pace": round(TURN / _speed(spec, unit)) * unit.is_ground,
        "way": role if unit.is_ground and _speed(spec, unit) <= max(unit.move, 1) else FLIGHT,
        "stride": unit.move * max(1, spec.rulings.free_flight * (unit.class_ == "grav")),
        "further_harm": [_harm(spec, unit, cover, True) for cover in range(MAX_COVER + 1)],
        "rank": value + lateness,
        "harm": [
            _harm(spec, unit, min(cover, MAX_COVER)) if unit.effects else 1 << HARM_SHIFT for cover in range(LANES)
        ],
    }


def build_kinds(spec: Spec) -> Any:
    """Values are scaled, so that the players' weights mean the same whatever points a scenario gives its units."""
    fielded = [spec.units[name].value for side in spec.sides for name in spec.fielded_kinds(side)]
    scale = USUAL_VALUE / (float(np.median([value for value in fielded if value] or [USUAL_VALUE])))
    return Kind.table([_kind(spec, unit, scale) for unit in spec.units.values()])
