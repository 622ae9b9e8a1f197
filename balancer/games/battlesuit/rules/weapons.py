"""3.03, 6.08: what a unit is equipped with, and the handling of heavy weapons."""

from balancer.games.battlesuit.rules.ground import settle
from balancer.games.battlesuit.state import Mind, Own, Role, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note
from balancer.kernel.state import Fate


@compiled
def refit(state: State, tables: Tables, unit: Unit) -> None:
    """Work out what follows from its kind and its load. B22: a damaged man carries a weapon but cannot fire it."""
    kind = tables.numbers.kinds[unit.kind]
    unit.role, unit.ecm, unit.move, unit.heavy = kind.role, kind.ecm, kind.move, 0
    unit.attack = kind.attack * (kind.role < Role.WEAPON)
    if unit.partner != NOBODY and kind.role == Role.SUIT:
        weapon = tables.numbers.kinds[state.units[unit.partner].kind]
        unit.ecm += weapon.ecm
        unit.heavy = weapon.attack * (not kind.damaged) * (kind.attack > 0)


@inlined
def bear_load(state: State, tables: Tables, unit: Unit) -> None:
    """B11: a man who holds a weapon at any time in the turn pays for it once."""
    if unit.partner != NOBODY and not unit.doing.burdened:
        unit.doing.burdened = True
        unit.doing.spent -= tables.numbers.kinds[state.units[unit.partner].kind].move


@compiled
def weapon_hex(state: State, weapon: Unit) -> int:
    return weapon.hex if weapon.partner == NOBODY else state.units[weapon.partner].hex


@compiled
def may_take(state: State, tables: Tables, index: int, weapon_index: int) -> bool:
    """B11: from the ground or from a friend on the ground, if he has the movement to pay for it."""
    unit, weapon = state.units[index], state.units[weapon_index]
    if unit.fate != Fate.IN_PLAY or weapon.fate != Fate.IN_PLAY or weapon.role != Role.WEAPON:
        return False
    if unit.role != Role.SUIT or unit.partner != NOBODY or unit.jump > 0 or unit.mind != Mind.STEADY:
        return False
    if weapon.side != unit.side or weapon_hex(state, weapon) != unit.hex:
        return False
    affordable = unit.doing.burdened or unit.doing.spent - tables.numbers.kinds[weapon.kind].move <= unit.move
    return affordable and (weapon.partner == NOBODY or state.units[weapon.partner].jump == 0)


@compiled
def unhand(state: State, tables: Tables, unit: Unit) -> int:
    """Part a man from his weapon, which is then at his point but not yet counted there."""
    weapon_index = unit.partner
    weapon = state.units[weapon_index]
    weapon.hex, weapon.partner, unit.partner = unit.hex, NOBODY, NOBODY
    refit(state, tables, unit)
    return weapon_index


@compiled
def hand(state: State, tables: Tables, index: int, weapon_index: int) -> None:
    state.units[index].partner, state.units[weapon_index].partner = weapon_index, index
    refit(state, tables, state.units[index])


@compiled
def take(state: State, tables: Tables, index: int, weapon_index: int) -> None:
    weapon = state.units[weapon_index]
    if weapon.partner == NOBODY:
        state.crowd[weapon.hex] -= 1
    else:
        unhand(state, tables, state.units[weapon.partner])
    hand(state, tables, index, weapon_index)
    bear_load(state, tables, state.units[index])
    if state.logging:
        note(state, tables, Own.TAKE, index).target = weapon_index


@compiled
def may_drop(unit: Unit) -> bool:
    return unit.fate == Fate.IN_PLAY and unit.partner != NOBODY and unit.jump == 0 and unit.mind == Mind.STEADY


@compiled
def drop(state: State, tables: Tables, index: int) -> None:
    weapon_index = unhand(state, tables, state.units[index])
    weapon = state.units[weapon_index]
    state.crowd[weapon.hex] += 1
    settle(state, tables, weapon)
    if state.logging:
        note(state, tables, Own.DROP, index).target = weapon_index


@inlined
def heavy_strength(state: State, unit: Unit) -> int:
    """6.08: that of his heavy weapon, if he may fire it now in his own turn; else 0."""
    if unit.heavy == 0:
        return 0
    is_his = unit.doing.fired_with == unit.partner if unit.doing.shots else state.units[unit.partner].doing.shots == 0
    return unit.heavy * is_his


@inlined
def own_strength(unit: Unit) -> int:
    """6.08: he cannot fire both weapons in one turn."""
    return unit.attack * (unit.doing.fired_with == NOBODY)
