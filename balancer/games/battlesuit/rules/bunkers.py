"""3.05, 9.03: bunkers, and how they are wrecked."""

from balancer.games.battlesuit.rules.combat import can_be_attacked, is_fit
from balancer.games.battlesuit.rules.damage import eliminate
from balancer.games.battlesuit.rules.ground import is_inside, set_cover, settle
from balancer.games.battlesuit.state import Cover, Own, Role, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled
from balancer.kernel.forces import destroy, enemy_of, place, units_of
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.log import note
from balancer.kernel.state import Fate


@compiled
def build_bunker(state: State, tables: Tables, index: int, hex: int) -> None:
    place(state, tables, index, hex)
    set_cover(state, tables, hex, Cover.BUNKER)
    position = state.bunker_count
    while position > 0 and state.units[state.bunkers[position - 1]].hex > hex:
        state.bunkers[position] = state.bunkers[position - 1]
        position -= 1
    state.bunkers[position] = index
    state.bunker_count += 1


@compiled
def has_bunker(state: State, side: int, hex: int) -> bool:
    for position in range(state.bunker_count):
        bunker = state.units[state.bunkers[position]]
        if bunker.hex == hex and bunker.side == side and bunker.fate == Fate.IN_PLAY:
            return True
    return False


@compiled
def may_wreck(state: State, tables: Tables, unit: Unit) -> bool:
    """B34"""
    able = is_fit(unit) and unit.role == Role.SUIT and unit.doing.shots == 0 and unit.doing.targeting == NOBODY
    return able and unit.jump <= tables.numbers.bunker_from_air and has_bunker(state, enemy_of(unit.side), unit.hex)


@compiled
def wreck(state: State, tables: Tables, index: int) -> None:
    """His attack for the turn. It kills all inside but him, and leaves the point as it was printed."""
    hex, doing = state.units[index].hex, state.units[index].doing
    doing.shots, doing.wrecked = 1, True
    state.decisions += 1
    if state.logging:
        note(state, tables, Own.WRECK, index)
    set_cover(state, tables, hex, tables.terrain.cover[hex])
    for side in range(SIDES):
        for other in units_of(state, side):
            unit = state.units[other]
            if unit.hex == hex and unit.role == Role.BUNKER and unit.fate == Fate.IN_PLAY:
                destroy(state, tables, other)
            elif can_be_attacked(unit):
                if unit.hex == hex and other != index and is_inside(unit):
                    eliminate(state, tables, other)
                unit.on_top &= unit.hex != hex or state.cover[hex] == Cover.HARD_COVER
                settle(state, tables, unit)
