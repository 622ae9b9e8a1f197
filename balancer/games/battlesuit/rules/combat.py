"""6.00: who may fire or target, the strength of an attack, and its spillover."""

from typing import Any

from balancer.games.battlesuit.numbers import Numbers
from balancer.games.battlesuit.rules.damage import suffer
from balancer.games.battlesuit.rules.ground import distance_between
from balancer.games.battlesuit.rules.sight import sees
from balancer.games.battlesuit.schema import TOP_STRENGTH
from balancer.games.battlesuit.state import MODIFIER_COUNT, Mind, Moment, Own, Role, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import two_dice
from balancer.kernel.forces import units_of
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.log import note
from balancer.kernel.state import Fate, Happened


@inlined
def height_modifier(numbers: Numbers, rise: int, airborne: bool) -> int:
    """B17. `rise` is how far the defender's feet are above the attacker's."""
    return numbers.downhill * (rise < 0) + numbers.uphill * ((rise > 0) & (not airborne))


@inlined
def modifiers(numbers: Numbers, defender: Any, line: Any, manner: Any) -> Any:
    """6.04, 6.09, in the order of MODIFIERS."""
    ecm, shelter, airborne, targeted = defender
    seen, rise, distance = line
    reaction, shaken, spillover, detection = manner
    return (
        numbers.targeted * (targeted & (not reaction | shaken | spillover)),
        height_modifier(numbers, rise, airborne) * seen,
        0 - ecm,
        numbers.reaction * reaction,
        0 + shelter,
        numbers.shaken * (shaken & (not reaction)),
        numbers.no_sight * (not seen | spillover),
        numbers.spillover * spillover,
        0 + numbers.range[distance],
        numbers.detection * detection,
    )


@inlined
def combat_result(numbers: Numbers, strength: int, roll: int) -> int:
    """6.041"""
    return numbers.combat[min(strength, TOP_STRENGTH), roll] if strength >= 0 else 0


@inlined
def _modifiers_between(state: State, tables: Tables, unit: Unit, target: Unit, reaction: bool, spillover: bool) -> Any:
    seen = sees(state, tables, unit, target)
    defender = (target.ecm, target.shelter, target.jump > 0, target.targeted > 0)
    line = (seen, target.level - unit.level, distance_between(tables, unit.hex, target.hex))
    manner = (reaction, unit.doing.shaken, spillover, tables.armies[unit.side].improved_detection)
    return modifiers(tables.numbers, defender, line, manner)


@inlined
def _sum(parts: Any) -> int:
    targeted, height, ecm, reaction, cover, shaken, no_sight, spillover, distance, detection = parts
    return targeted + height + ecm + reaction + cover + shaken + no_sight + spillover + distance + detection


@compiled
def total_modifier(state: State, tables: Tables, unit: Unit, target: Unit) -> int:
    """For a shot in the unit's own turn."""
    return _sum(_modifiers_between(state, tables, unit, target, False, False))


@inlined
def can_be_attacked(unit: Unit) -> bool:
    """Men, drones and dropped weapons."""
    loose = (unit.role < Role.WEAPON) | ((unit.role == Role.WEAPON) & (unit.partner == NOBODY))
    return (unit.fate == Fate.IN_PLAY) & loose


@compiled
def _list_spillover(state: State, index: int, target: int) -> None:
    """B19"""
    hex = state.units[target].hex
    for side in range(SIDES):
        for other in units_of(state, side):
            if state.units[other].hex == hex and can_be_attacked(state.units[other]) and other not in (index, target):
                state.struck[state.struck_count] = other
                state.struck_count += 1
                if state.struck_count == state.crowd[hex]:
                    return


@compiled
def _note_attack(state: State, tables: Tables, index: int, target: int, parts: Any, facts: Any) -> None:
    event = note(state, tables, Happened.ATTACK, index)
    event.amount, event.roll, event.result, event.moment, event.heavy, event.spillover = facts
    event.target, event.seen = target, sees(state, tables, state.units[index], state.units[target])
    for position in range(MODIFIER_COUNT):
        event.modifiers[position] = parts[position]


@compiled
def attack(state: State, tables: Tables, index: int, target: int, heavy: bool, moment: int) -> bool:
    """One shot, which the caller has found legal. Returns whether it had any effect on those `state.struck`."""
    unit, reaction = state.units[index], moment != Moment.OWN_TURN
    basic = unit.heavy if heavy else unit.attack
    if reaction:
        unit.doing.reacted = True
    else:
        unit.doing.shots += 1
        if heavy:
            unit.doing.fired_with = unit.partner
            state.units[unit.partner].doing.shots += 1
    state.struck[0], state.struck_count = target, 1
    if state.crowd[state.units[target].hex] > 1:
        _list_spillover(state, index, target)
    told = False
    for position in range(state.struck_count):
        struck, spillover = state.struck[position], position > 0
        parts = _modifiers_between(state, tables, unit, state.units[struck], reaction, spillover)
        strength, roll = basic + _sum(parts), 0
        if strength >= 0:
            roll = two_dice(state.dice)
            state.decisions += tables.numbers.can_hurt[min(strength, TOP_STRENGTH)] & (not spillover)
        effect = combat_result(tables.numbers, strength, roll)
        if state.logging:
            _note_attack(state, tables, index, struck, parts, (basic, roll, effect, moment, heavy, spillover))
        if effect:
            suffer(state, tables, struck, effect)
            told = True
    return told


@inlined
def is_fit(unit: Unit) -> bool:
    """On the map, in his right mind, and not hit this turn."""
    return (unit.fate == Fate.IN_PLAY) & (unit.mind == Mind.STEADY) & (not unit.doing.hit)


@inlined
def may_fire(unit: Unit) -> bool:
    """6.01, 6.06: once, or twice if he neither moves nor targets. One who targets may fire only at that enemy."""
    doing = unit.doing
    allowed = 2 - (doing.moved | (doing.targeting != NOBODY))
    return is_fit(unit) & (unit.attack > 0) & (doing.shots < allowed) & (not doing.wrecked)


@inlined
def may_target(unit: Unit) -> bool:
    """6.05, given sight of the enemy."""
    doing = unit.doing
    return is_fit(unit) & (not doing.moved | doing.shaken) & (doing.shots == 0) & (doing.targeting == NOBODY)


@compiled
def target_enemy(state: State, tables: Tables, index: int, target: int) -> None:
    state.units[index].doing.targeting = target
    state.units[target].targeted += 1
    if state.logging:
        note(state, tables, Own.TARGET, index).target = target


@inlined
def may_react(unit: Unit) -> bool:
    """5.02: once in each enemy turn."""
    return (unit.fate == Fate.IN_PLAY) & (unit.mind == Mind.STEADY) & (unit.attack > 0) & (not unit.doing.reacted)


@inlined
def reaction_heavy(tables: Tables, unit: Unit) -> int:
    """B16: the strength of his heavy weapon in reaction fire, or 0."""
    return unit.heavy * tables.numbers.heavy_reaction


@inlined
def is_exposed(unit: Unit) -> bool:
    """5.023: open to reaction fire at the end of its turn."""
    acted = unit.doing.moved | (unit.doing.shots > 0) | (unit.jump > 0)
    return (unit.fate == Fate.IN_PLAY) & (unit.role < Role.WEAPON) & acted
