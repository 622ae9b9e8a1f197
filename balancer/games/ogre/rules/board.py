"""Who stands where, and in what condition."""

from typing import Any

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.state import Fires, State, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import LANES, Lanes, greater, load, lowest_bit
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE

EVERY_DIRECTION = (1 << DIRECTIONS) - 1


@inlined
def apart(across: Lanes, down: Lanes) -> Lanes:
    """Distances, from differences of axial coordinates."""
    third = across + down
    return greater(greater(greater(across, 0 - across), greater(down, 0 - down)), greater(third, 0 - third))


@inlined
def strip_of(tables: Tables, hex: int) -> int:
    """Where the distances from a hex start in `tables.distances`. A loop that stores should fetch this beforehand."""
    return tables.distance_starts[hex]


@inlined
def distance(tables: Tables, hex: int, other: int) -> int:
    return tables.distances[strip_of(tables, hex) + other]


@inlined
def hex_distances(tables: Tables, start: int, hex: int) -> Lanes:
    return load(tables.distances, strip_of(tables, hex) + start)


@inlined
def window_of(tables: Tables, hex: int, radius: int) -> Any:
    """The starts of the whole vectors that hold every hex within a radius."""
    first = tables.window_firsts[radius, hex]
    return range(first, first + tables.window_lengths[radius], LANES)


@inlined
def bulk_of(tables: Tables, unit: Unit) -> int:
    return tables.kinds[unit.kind].bulk * unit.members


@inlined
def lift(state: State, tables: Tables, index: int) -> None:
    """Take a counter out of its hex's stack, until it is `put` down again."""
    unit = state.units[index]
    side, hex = unit.side, unit.hex
    state.load[side, hex] -= bulk_of(tables, unit)
    state.present[side, hex] -= 1
    state.at[index] = NOWHERE


@inlined
def put(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    side, hex = unit.side, unit.hex
    state.load[side, hex] += bulk_of(tables, unit)
    state.present[side, hex] += 1
    state.at[index] = hex


@compiled
def fits(state: State, tables: Tables, unit: Unit, hex: int) -> bool:
    """The stacking limit, for a unit that is not yet counted in the hex."""
    return state.load[unit.side, hex] + bulk_of(tables, unit) <= tables.rules.room


@compiled
def _scan(state: State, side: int, hex: int, start: int) -> int:
    end = side * MAX_SIDE_UNITS + state.mustered[side]
    while start < end:
        bits = load(state.at, start) == hex
        if bits:
            found = start + lowest_bit(bits)
            return found if found < end else NOBODY
        start += LANES
    return NOBODY


@compiled
def first_in_hex(state: State, side: int, hex: int) -> int:
    return _scan(state, side, hex, side * MAX_SIDE_UNITS) if state.present[side, hex] else NOBODY


@compiled
def next_in_hex(state: State, index: int, hex: int) -> int:
    return _scan(state, state.units[index].side, hex, index + 1)


@compiled
def holds_armed(state: State, tables: Tables, side: int, hex: int) -> bool:
    index = first_in_hex(state, side, hex)
    while index != NOBODY and not tables.kinds[state.units[index].kind].armed:
        index = next_in_hex(state, index, hex)
    return index != NOBODY


@inlined
def is_disabled(unit: Unit) -> bool:
    return (unit.disabled > 0) | unit.bogged


@compiled
def speed_at(treads: int, starting_treads: int, move: int) -> int:
    return (treads * move + starting_treads - 1) // starting_treads


@compiled
def loaded_guns(tables: Tables, unit: Unit, system: int) -> int:
    """The weapons of one system that can still fire. Each squad counts as one."""
    kind = tables.kinds[unit.kind]
    if not kind.is_ogre:
        return unit.members
    if kind.weapons[system].fires == Fires.FROM_STORE:
        return min(unit.guns[system], unit.store)
    return unit.guns[system]


@compiled
def equip(state: State, tables: Tables, index: int) -> None:
    """Give a newly mustered counter its starting condition."""
    unit = state.units[index]
    kind = tables.kinds[unit.kind]
    state.at[index] = NOWHERE
    unit.speed, unit.disabled, unit.hazard, unit.volley, unit.along = kind.move, 0, 0, 0, 0
    unit.bogged = unit.stuck = unit.charging = False
    unit.treads = kind.treads - kind.treads_lost
    refresh(unit)
    if kind.is_ogre:
        unit.speed = speed_at(unit.treads, kind.treads, kind.move)
        unit.store, unit.damage_points = kind.store, 0
        for system in range(kind.systems):
            unit.guns[system] = kind.weapons[system].count


@inlined
def refresh(unit: Unit) -> None:
    """Forget what a unit did last turn."""
    unit.spent = unit.rams = unit.launched = 0
    unit.stopped = unit.moved = unit.fired = False
    unit.on_road = True


@inlined
def enrol(state: State, side: int, index: int) -> None:
    state.roster[side, state.roster_size[side]] = index
    state.roster_size[side] += 1
