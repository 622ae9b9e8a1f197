"""The firing and effects tables read in plain Python, for the kernel's tables, the log and `odds`."""

from collections import Counter

from balancer.games.grav_armor.parts import MAX_HIT_VALUE, Armament, UnitType
from balancer.games.grav_armor.schema import Spec
from balancer.games.grav_armor.state import Effect

ROLLS = Counter(first + second for first in range(1, 7) for second in range(1, 7))
"""The ways in 36 to roll each sum."""
EW_LOST = {Effect.LOSES_1_EW: 1, Effect.LOSES_2_EW: 2}
BONUS_AGAINST = {"beam": ("hover", "infantry"), "bolt": ("grav",)}


def attack_of(spec: Spec, firer: UnitType, weapon: Armament) -> int:
    return weapon.attack + spec.rulings.ortillery_adjustment * (firer.class_ == "ortillery")


def class_bonus(spec: Spec, weapon: Armament, target_class: str) -> int:
    return getattr(spec.bonuses, weapon.weapon) if target_class in BONUS_AGAINST.get(weapon.weapon, ()) else 0


def close_bonuses(spec: Spec, firer: UnitType, weapon: Armament) -> dict[str, int]:
    return {
        "laser at range 1": spec.bonuses.laser * (weapon.weapon == "laser"),
        "own defence at range 1": firer.defence * (not firer.passive),
    }


def modifiers(
    spec: Spec, firer: UnitType, weapon: Armament, target: UnitType,
    *, ew: int, target_ew: int, distance: int, cover: int, targets: int,
) -> dict[str, int]:  # fmt: skip
    """The terms of the hit value that are not 0."""
    terms = {
        "EW": ew,
        "attack": attack_of(spec, firer, weapon),
        f"{weapon.weapon} against {target.class_}": class_bonus(spec, weapon, target.class_),
        **(close_bonuses(spec, firer, weapon) if distance == 1 else {}),
        f"salvo at {targets}": spec.bonuses.salvo * (targets - 1),
        "target's EW": -target_ew,
        "target's defence": -target.defence,
        "cover": -cover,
    }
    return {name: number for name, number in terms.items() if number}


def hitting_rolls(spec: Spec, hit_value: int) -> set[int]:
    return set(spec.firing[str(max(-MAX_HIT_VALUE, min(hit_value, MAX_HIT_VALUE)))])


def hits_in_36(spec: Spec, hit_value: int) -> int:
    return sum(ROLLS[roll] for roll in hitting_rolls(spec, hit_value))


def effect_of(spec: Spec, target: UnitType, net_roll: int) -> Effect:
    """What a hit does, for two dice less the target's cover."""
    if target.effects is None:
        return Effect.DESTROYED
    line = spec.effects[target.effects].model_dump(exclude_none=True)
    return max((Effect[name.upper()] for name, least in line.items() if net_roll >= least), default=Effect.NO_EFFECT)


def effects_in_36(spec: Spec, target: UnitType, cover: int) -> Counter[Effect]:
    effects: Counter[Effect] = Counter()
    for roll, ways in ROLLS.items():
        effects[effect_of(spec, target, roll - cover)] += ways
    return effects
