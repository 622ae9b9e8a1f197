"""Fire: who may shoot, the odds, and the roll. Strengths are in half points, since halves are not rounded."""

from typing import Any

from balancer.games.ogre.ground import Built
from balancer.games.ogre.layout import Tables
from balancer.games.ogre.rules.board import first_in_hex, is_disabled, loaded_guns, next_in_hex
from balancer.games.ogre.rules.damage import check_wreck, damage_ogre, demolish, suffer
from balancer.games.ogre.state import NO_STRUCTURE, TREADS, Column, Fires, Gun, Hurts, Own, Result, State, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import die
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.log import note
from balancer.kernel.state import Fate, Happened

HALVES = 2
AGAINST_ARMOR = int(Hurts.ALL | Hurts.SUBMERGED_TOO)


@inlined
def column_of(strength: int, defence: int) -> int:
    """The odds, rounded down to a column. Defence 0 gives the last."""
    low = int(strength >= defence) + int(strength >= 2 * defence) + int(strength >= 4 * defence)
    return low + int(strength >= 6 * defence) + int(strength >= 8 * defence) + int(strength >= 10 * defence)


@inlined
def strength_for(column: int, defence: int) -> int:
    """The least strength that reaches a column."""
    return max(HALVES * (column - 1), 1) * defence


@inlined
def is_submerged(state: State, tables: Tables, unit: Unit) -> bool:
    return tables.kinds[unit.kind].is_ogre and state.wet[unit.hex] != 0


@inlined
def cover_of(state: State, tables: Tables, unit: Unit) -> int:
    """The terrain's multiplier, which the attackers in an overrun do not get."""
    if state.melee and unit.side == state.side:
        return 1
    return tables.cover[int(tables.kinds[unit.kind].is_infantry), unit.hex]


@inlined
def defence_of(state: State, tables: Tables, unit: Unit, part: int) -> int:
    """A counter's defence, or one squad's in an overrun, or that of an Ogre's weapon. Cover gives a bare CP 1."""
    kind, cover = tables.kinds[unit.kind], cover_of(state, tables, unit)
    if kind.is_ogre:
        return kind.weapons[part].defence * cover
    return max(kind.defence * (1 if state.melee else unit.members) * cover, int(cover > 1))


@inlined
def open_to(state: State, tables: Tables, unit: Unit) -> int:
    """The sorts of weapon that can hurt a unit."""
    return Hurts.SUBMERGED_TOO if is_submerged(state, tables, unit) else tables.kinds[unit.kind].open_to


@compiled
def tread_faces(state: State, tables: Tables, unit: Unit) -> int:
    """A bit for each roll, from 1, on which fire hits this Ogre's treads."""
    lowest = 1 if state.melee and unit.side == state.side else tables.tread_roll[unit.hex]
    faces = 0
    for face in range(6):
        faces |= ((tables.results[Column.ONE_TO_ONE, face] == Result.DESTROYED) & (face + 1 >= lowest)) << face
    return faces


@inlined
def may_fire(state: State, tables: Tables, unit: Unit) -> bool:
    kind = tables.kinds[unit.kind]
    in_water = is_swamped(state, tables, unit, unit.hex)
    return (unit.fate == Fate.IN_PLAY) & (not in_water) & (state.melee | (kind.armed & (not is_disabled(unit))))


@inlined
def is_swamped(state: State, tables: Tables, unit: Unit, hex: int) -> bool:
    """Whether water would keep a unit in this hex from firing."""
    return (state.wet[hex] != 0) & (tables.kinds[unit.kind].is_infantry | tables.kinds[unit.kind].is_ogre)


@inlined
def shots_of(tables: Tables, unit: Unit, system: int) -> int:
    """How many of a system's weapons can fire now. A rack fires once in the whole turn."""
    shots = loaded_guns(tables, unit, system)
    if tables.kinds[unit.kind].weapons[system].fires == Fires.FROM_STORE:
        return max(min(shots, unit.guns[system] - unit.launched), 0)
    return shots


@inlined
def overrun_strength(tables: Tables, unit: Unit, system: int) -> int:
    """Infantry and Ogres fire at double strength in an overrun, and disabled units at half."""
    kind = tables.kinds[unit.kind]
    attack = kind.weapons[system].attack
    return attack if is_disabled(unit) else attack * HALVES * (2 if kind.is_infantry or kind.is_ogre else 1)


@compiled
def ready_guns(state: State, tables: Tables, index: int) -> None:
    """Add the weapons of a unit that `may_fire` to those of this fire step, or this round of an overrun."""
    unit = state.units[index]
    kind = tables.kinds[unit.kind]
    for system in range(kind.systems):
        weapon, gun = kind.weapons[system], state.guns[state.gun_count]
        gun.unit, gun.hex, gun.system, gun.picked = index, unit.hex, system, 0
        gun.range, gun.hurts, gun.fires = weapon.range, weapon.hurts, weapon.fires
        gun.strength = overrun_strength(tables, unit, system) if state.melee else HALVES * weapon.attack
        gun.left = shots_of(tables, unit, system)
        state.gun_count += gun.left > 0


@compiled
def _silence_casualties(state: State, tables: Tables) -> None:
    """Units that their own side's fire has hit lose the shots that they can no longer take."""
    for number in range(state.gun_count):
        gun = state.guns[number]
        unit = state.units[gun.unit]
        gun.left = min(gun.left, shots_of(tables, unit, gun.system)) if may_fire(state, tables, unit) else 0


@inlined
def declare(state: State) -> None:
    volley = state.volley
    volley.number += 1
    volley.strength, volley.against_armor, volley.launcher = 0, 0, NOBODY


@compiled
def join(state: State, tables: Tables, gun: Gun, count: int) -> None:
    """Add some weapons to the attack that has been declared."""
    unit, volley = state.units[gun.unit], state.volley
    gun.left -= count
    unit.fired, unit.volley = True, volley.number
    volley.strength += count * gun.strength
    volley.against_armor += count * gun.strength * (gun.hurts & AGAINST_ARMOR != 0)
    if gun.fires != Fires.EVERY_TURN:
        volley.launcher = gun.unit
        if gun.fires == Fires.ONCE:
            unit.guns[gun.system] -= count
        else:
            unit.store -= count
            unit.launched += count
    if state.logging:
        event = note(state, tables, Own.FIRE, gun.unit)
        event.part, event.amount, event.defence = gun.system, count, count * gun.strength


@compiled
def _note_roll(state: State, tables: Tables, what: int, target: int, part: int, odds: tuple[int, ...]) -> Any:
    event = note(state, tables, what, NOBODY)
    event.target, event.part, event.structure = target, part, NO_STRUCTURE
    event.amount, event.defence, event.column, event.roll, event.result = odds
    if target != NOBODY:
        event.hex = state.units[target].hex
    return event


@compiled
def _spill_onto(state: State, tables: Tables, index: int) -> None:
    """Half the strength, with X read as D and D as nothing."""
    unit, volley = state.units[index], state.volley
    if tables.kinds[unit.kind].is_ogre or unit.volley == volley.number:
        return
    strength = (volley.strength if open_to(state, tables, unit) & Hurts.SOFT else volley.against_armor) >> 1
    defence = defence_of(state, tables, unit, 0)
    column = column_of(strength, defence)
    if strength and column != Column.TOO_WEAK:
        roll = die(state.dice)
        result = max(tables.results[column, roll - 1] - 1, Result.NO_EFFECT)
        if state.logging:
            _note_roll(state, tables, Own.SPILLOVER, index, 0, (strength, defence, column, roll, result))
        suffer(state, tables, index, result)


@compiled
def _spill_over(state: State, tables: Tables, target: int, hex: int) -> None:
    may_hit_friends = state.present[state.side, hex] > 0
    for side in range(SIDES):
        index = first_in_hex(state, side, hex)
        while index != NOBODY:
            if index != target:
                _spill_onto(state, tables, index)
            index = next_in_hex(state, index, hex)
    if may_hit_friends:
        _silence_casualties(state, tables)


@inlined
def _close_attack(state: State, tables: Tables) -> None:
    state.quiet = 0
    state.decisions += 1
    if state.volley.launcher != NOBODY:
        check_wreck(state, tables, state.volley.launcher)


@compiled
def attack_unit(state: State, tables: Tables, target: int, part: int) -> bool:
    """Roll for the declared attack, at odds of 1:2 or more. Returns whether anything may have been hurt.

    Fire on treads is one unit's or weapon's alone, always at 1:1, and takes away its strength in treads.
    """
    unit = state.units[target]
    is_ogre, roll = tables.kinds[unit.kind].is_ogre, die(state.dice)
    strength = state.volley.strength >> is_submerged(state, tables, unit)
    spills = tables.rules.spillover and not state.melee and state.present[0, unit.hex] + state.present[1, unit.hex] > 1
    if part == TREADS:
        defence, column = 0, int(Column.ONE_TO_ONE)
        result = Result.DESTROYED * (tread_faces(state, tables, unit) >> (roll - 1) & 1)
    else:
        defence = defence_of(state, tables, unit, part)
        column = column_of(strength, defence)
        result = tables.results[column, roll - 1]
    if state.logging:
        _note_roll(state, tables, Happened.ATTACK, target, part, (strength, defence, column, roll, result))
    if not is_ogre:
        suffer(state, tables, target, result)
    elif result == Result.DESTROYED:
        damage_ogre(state, tables, target, part, max(strength >> 1, 1) if part == TREADS else 1)
    if spills:
        _spill_over(state, tables, target, unit.hex)
    _close_attack(state, tables)
    return spills | (result > is_ogre)


@inlined
def falls_to_d(tables: Tables, number: int) -> bool:
    return tables.rules.town_falls_to_d and tables.structures[number].sort == Built.TOWN


@inlined
def may_cut_from_close(tables: Tables, number: int) -> bool:
    return tables.rules.cut_from_close and tables.structures[number].sort != Built.TOWN


@compiled
def attack_structure(state: State, tables: Tables, number: int, from_close: bool) -> bool:
    """Roll for the declared attack on a town, bridge or track; one `from_close` needs no roll."""
    structure = tables.structures[number]
    column = column_of(state.volley.strength, structure.defence)
    roll = 0 if from_close else die(state.dice)
    result = Result.DESTROYED if from_close else tables.results[column, roll - 1]
    if state.logging:
        odds = (state.volley.strength, structure.defence, column, roll, result)
        event = _note_roll(state, tables, Happened.ATTACK, NOBODY, 0, odds)
        event.structure, event.hex = number, structure.hex
    falls = result == Result.DESTROYED or (result == Result.DISABLED and falls_to_d(tables, number))
    if falls:
        demolish(state, tables, number)
    if falls and structure.sort == Built.RIVER_BRIDGE:
        _silence_casualties(state, tables)
    _close_attack(state, tables)
    return falls
