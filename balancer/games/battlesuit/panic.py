"""6.042: fits of panic, in which the rules move a man and his player has next to no say."""

from balancer.games.battlesuit.player.acting import advance, land
from balancer.games.battlesuit.player.shooting import open_fire
from balancer.games.battlesuit.rules.combat import total_modifier
from balancer.games.battlesuit.rules.damage import eliminate
from balancer.games.battlesuit.rules.ground import distance_between
from balancer.games.battlesuit.rules.movement import can_step_off
from balancer.games.battlesuit.rules.weapons import heavy_strength
from balancer.games.battlesuit.state import JUMP_HIGH, Cover, Nerve, Own, Role, State
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled
from balancer.kernel.dice import die
from balancer.kernel.forces import units_of
from balancer.kernel.hexes import DIRECTIONS, FAR
from balancer.kernel.lanes import LANES, load, lowest_bit
from balancer.kernel.limits import NOBODY, NOWHERE, SIDES
from balancer.kernel.log import note
from balancer.kernel.state import Fate


@compiled
def _fire_at_nearest(state: State, tables: Tables, index: int) -> None:
    """B27: of either side, seen or not; ties go to the best chance."""
    unit = state.units[index]
    if unit.fate != Fate.IN_PLAY or unit.doing.hit or unit.attack == 0:
        return
    nearest, least, best = NOBODY, FAR, 0
    for side in range(SIDES):
        for other in units_of(state, side):
            target = state.units[other]
            if (target.fate == Fate.IN_PLAY) & (target.role < Role.WEAPON) & (other != index):
                distance = distance_between(tables, unit.hex, target.hex)
                if distance <= least:
                    modifier = total_modifier(state, tables, unit, target)
                    if distance < least or modifier > best:
                        nearest, least, best = other, distance, modifier
    if nearest != NOBODY:
        open_fire(state, tables, index, nearest, heavy_strength(state, unit) > unit.attack)


@compiled
def _run_berserk(state: State, tables: Tables, index: int) -> None:
    """As far as he can in a straight line. B26: he stops at the edge of the map, or is lost."""
    unit, manner, direction = state.units[index], die(state.dice), die(state.dice)
    if state.logging:
        event = note(state, tables, Own.BERSERK, index)
        event.roll, event.amount = manner, direction
    jump = JUMP_HIGH if manner % 2 == 0 else 0
    if jump == 0:
        land(state, tables, index)
    while unit.fate == Fate.IN_PLAY and not unit.doing.hit:
        ahead = tables.grid.neighbours[unit.hex, direction - 1]
        if ahead == NOWHERE and tables.numbers.berserk_exits and can_step_off(state, unit):
            eliminate(state, tables, index)
        if ahead == NOWHERE or not advance(state, tables, index, ahead, jump, False):
            break


@compiled
def _nearest_cover(state: State, tables: Tables, hex: int) -> int:
    """Hard or soft; of equals, the one that shelters best. NOWHERE if the map has none."""
    distances, nearest, least = tables.grid.distance[hex], NOWHERE, FAR
    for start in range(0, tables.grid.width, LANES):
        cover = load(state.cover, start)
        found = (cover > Cover.CLEAR) & (cover < Cover.BUNKER) & (load(distances, start) <= least)
        while found:
            other = start + lowest_bit(found)
            found &= found - 1
            if distances[other] < least or (
                distances[other] == least and state.shelter[other] < state.shelter[nearest]
            ):
                nearest, least = other, distances[other]
    return nearest


@compiled
def _flee_to_cover(state: State, tables: Tables, index: int) -> None:
    """B28: directly, and if he is airborne he lands there when he has the movement."""
    unit = state.units[index]
    if unit.jump == 0 and state.cover[unit.hex] != Cover.CLEAR:
        advance(state, tables, index, unit.hex, 0, False)  # which is legal only from the top of the cover
        return
    refuge = _nearest_cover(state, tables, unit.hex)
    while refuge not in (NOWHERE, unit.hex + 0) and unit.fate == Fate.IN_PLAY and not unit.doing.hit:
        distances, ahead = tables.grid.distance[refuge], unit.hex + 0
        for direction in range(DIRECTIONS):
            if distances[tables.terrain.around[unit.hex, direction]] < distances[ahead]:
                ahead = tables.terrain.around[unit.hex, direction]
        if ahead == unit.hex or not advance(state, tables, index, ahead, min(unit.jump, 1), False):
            return
        if unit.jump == 0 and state.cover[unit.hex] != Cover.CLEAR:
            return
    if unit.hex == refuge and unit.jump > 0:
        advance(state, tables, index, refuge, 0, False)


@compiled
def play_out_panic(state: State, tables: Tables, index: int, nerve: int) -> None:
    if nerve == Nerve.BERSERK:
        _run_berserk(state, tables, index)
    if nerve in (Nerve.PARANOIA, Nerve.BERSERK):
        _fire_at_nearest(state, tables, index)
    elif nerve == Nerve.FRIGHT:
        _flee_to_cover(state, tables, index)
    elif nerve == Nerve.SHOCK:
        land(state, tables, index)
