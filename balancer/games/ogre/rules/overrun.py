"""Overruns: how one begins, who may ram in it, and how it ends. The players choose each round's fire."""

from balancer.games.ogre.ground import Hazard
from balancer.games.ogre.layout import Tables
from balancer.games.ogre.rules.board import first_in_hex, holds_armed, is_disabled, next_in_hex
from balancer.games.ogre.rules.combat import may_fire, open_to, ready_guns, shots_of
from balancer.games.ogre.rules.damage import kill
from balancer.games.ogre.rules.movement import check_terrain
from balancer.games.ogre.rules.ramming import fall_back, may_ram
from balancer.games.ogre.state import Own, State, Unit
from balancer.kernel.compiler import compiled
from balancer.kernel.forces import enemy_of
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.log import note

ROUNDS_ON_A_DISARMED_OGRE = 2


@compiled
def is_contested(state: State, hex: int) -> bool:
    return state.present[0, hex] > 0 and state.present[1, hex] > 0


@compiled
def wreck_unarmed_trains(state: State, tables: Tables, hex: int) -> None:
    """An unarmed train that meets any armed enemy is destroyed."""
    for index in (state.train_front, state.train_rear):
        if index != NOBODY and state.at[index] == hex:
            unit = state.units[index]
            if not tables.kinds[unit.kind].armed and holds_armed(state, tables, enemy_of(unit.side), hex):
                kill(state, tables, index)


@compiled
def begin_overrun(state: State, tables: Tables, hex: int) -> None:
    """The attackers are in the hex, marked as `charging`. Those that entered a hazard roll for it first."""
    if state.logging:
        note(state, tables, Own.OVERRUN, NOBODY).hex = hex
    index = first_in_hex(state, state.side, hex)
    while index != NOBODY:
        unit = state.units[index]
        unit.on_road &= not unit.charging
        if unit.charging and unit.hazard != Hazard.NONE:
            check_terrain(state, tables, index)
        index = next_in_hex(state, index, hex)
    state.melee = True
    wreck_unarmed_trains(state, tables, hex)


@compiled
def begin_round(state: State, tables: Tables, side: int, hex: int) -> None:
    if state.logging:
        event = note(state, tables, Own.ROUND, NOBODY)
        event.side, event.hex = side, hex
    state.gun_count = 0
    index = first_in_hex(state, side, hex)
    while index != NOBODY:
        if may_fire(state, tables, state.units[index]):
            ready_guns(state, tables, index)
        index = next_in_hex(state, index, hex)


@compiled
def is_disarmed(state: State, tables: Tables, side: int, hex: int) -> bool:
    """Whether a side has only Ogres in the hex, and they no weapon that can hurt the enemies there."""
    index = first_in_hex(state, side, hex)
    while index != NOBODY:
        unit = state.units[index]
        kind = tables.kinds[unit.kind]
        if not kind.is_ogre:
            return False
        sorts = 0
        for system in range(kind.systems if may_fire(state, tables, unit) else 0):
            sorts |= kind.weapons[system].hurts * (shots_of(tables, unit, system) > 0)
        enemy = first_in_hex(state, enemy_of(side), hex)
        while enemy != NOBODY:
            if sorts & open_to(state, tables, state.units[enemy]):
                return False
            enemy = next_in_hex(state, enemy, hex)
        index = next_in_hex(state, index, hex)
    return True


@compiled
def may_ram_in_overrun(state: State, tables: Tables, unit: Unit, victim: Unit) -> bool:
    """At the end of its side's first round."""
    struck = tables.kinds[victim.kind]
    allowed = tables.rules.ramming_in_overruns or (tables.kinds[unit.kind].is_ogre and struck.is_ogre)
    can_move = unit.speed > 0 and not (unit.stuck or is_disabled(unit))
    return allowed and can_move and not struck.is_infantry and may_ram(state, tables, unit, victim)


@compiled
def end_overrun(state: State, tables: Tables, hex: int, repulsed: bool) -> None:
    """When neither side can hurt the other, the attackers are `repulsed` to the hexes that they came from."""
    state.melee = False
    if state.logging:
        note(state, tables, Own.OVERRUN_ENDS, NOBODY).hex = hex
    for side in range(SIDES):
        index = first_in_hex(state, side, hex)
        while index != NOBODY:
            if state.units[index].charging and repulsed:
                fall_back(state, tables, index)
            state.units[index].charging = False
            index = next_in_hex(state, index, hex)
