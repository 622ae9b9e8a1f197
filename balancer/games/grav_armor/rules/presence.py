"""Who stands where: stacking (G12), enemy hexes (G13), cities on the map, and hidden counters (G28)."""

from balancer.games.grav_armor.state import ABSENT, NO_SHOT, WAYS, Foes, Lineup, Own, Role, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of, leave, units_of
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES, Lanes, bit_count, greater, lesser, load, lowest_bit, store
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE, SIDES
from balancer.kernel.log import note
from balancer.kernel.state import Fate
from balancer.kernel.victory import place_site

HIDING_COVER = 2


@inlined
def slot_of(index: int) -> int:
    """A unit's number within its side."""
    return index & MAX_SIDE_UNITS - 1


@inlined
def distances_from(lineup: Lineup | Foes, start: int, q: int, r: int) -> Lanes:
    across, down = load(lineup.q, start) - q, load(lineup.r, start) - r
    slant = across + down
    return greater(greater(greater(across, 0 - across), greater(down, 0 - down)), greater(slant, 0 - slant))


@inlined
def distances(tables: Tables, lineup: Lineup | Foes, start: int, hex: int) -> Lanes:
    """From a hex to 32 units."""
    return distances_from(lineup, start, tables.grid.q[hex], tables.grid.r[hex])


@compiled
def count_near(state: State, tables: Tables, side: int, hex: int, radius: int) -> int:
    count = 0
    for start in range(0, state.mustered[side], LANES):
        count += bit_count(distances(tables, state.lineups[side], start, hex) <= radius)
    return count


@compiled
def clear_map(state: State, tables: Tables) -> None:
    ground = tables.ground
    for start in range(0, tables.grid.width, LANES):
        store(state.cover, start, load(ground.cover, start))
        store(state.veil, start, load(ground.veil, start))
        store(state.city, start, 0)
        store(state.city_gap, start, ground.city_gap)
        for way in range(WAYS):
            store(state.entry[way], start, load(ground.entry[way], start))
        for side in range(SIDES):
            store(state.lineups[side].stack, start, 0)
            store(state.lineups[side].blocks, start, 0)
    for way in range(WAYS):
        state.entry[way, NOWHERE] = FAR


@compiled
def build_city(state: State, tables: Tables, site: int, hex: int) -> None:
    """A city's values replace those of the ground under it."""
    ground = tables.ground
    place_site(state, tables, site, hex)
    state.city[hex] = site + 1
    if ground.has_cities:
        state.cover[hex], state.veil[hex] = ground.city_cover, ground.city_veil
        for way in range(WAYS):
            state.entry[way, hex] = ground.city_entry[way]
        for start in range(0, tables.grid.width, LANES):
            gap = greater(load(tables.grid.distance[hex], start), 1)
            store(state.city_gap, start, lesser(load(state.city_gap, start), gap))


@compiled
def equip(state: State, tables: Tables, side: int) -> None:
    """Give a side's newly mustered units their starting values."""
    lineup = state.lineups[side]
    lineup.hidden, lineup.needs_roll_call, lineup.at_stake = 0, True, True
    for start in range(0, state.mustered[side], LANES):
        store(lineup.q, start, ABSENT)
        store(lineup.r, start, 0)
        store(lineup.hiding, start, 0)
        store(lineup.reach, start, NO_SHOT)
    for index in units_of(state, side):
        unit = state.units[index]
        kind, deployment = tables.kinds[unit.kind], tables.deployments[unit.group]
        unit.carrier = unit.first_passenger = unit.next_passenger = unit.ride = NOBODY
        unit.role, unit.ew, unit.capacity, unit.load, unit.shots = kind.role, kind.ew, kind.capacity, 0, 0
        unit.value, unit.stake, unit.goal = kind.value, deployment.stake[unit.kind], NOWHERE
        unit.stands = unit.flew = unit.moved = unit.disrupted = unit.hidden = False
        unit.elusive = deployment.hidden & (unit.stake > 0)
        unit.posted = unit.rearguard = unit.booked = False
        unit.airborne = (kind.role == Role.FIGHTER) | (kind.role == Role.ORTILLERY)
        unit.sheltered, unit.leaving = deployment.sheltered, deployment.withdraws[unit.kind] != 0


@inlined
def put_down(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    lineup = state.lineups[unit.side]
    unit.stands = True
    lineup.stack[unit.hex] += unit.role <= Role.GRAV
    lineup.blocks[unit.hex] += unit.role != Role.FIGHTER
    lineup.q[slot_of(index)], lineup.r[slot_of(index)] = tables.grid.q[unit.hex], tables.grid.r[unit.hex]


@inlined
def pick_up(state: State, index: int) -> None:
    unit = state.units[index]
    if unit.stands:
        lineup = state.lineups[unit.side]
        unit.stands = False
        lineup.stack[unit.hex] -= unit.role <= Role.GRAV
        lineup.blocks[unit.hex] -= unit.role != Role.FIGHTER
        lineup.q[slot_of(index)], lineup.reach[slot_of(index)] = ABSENT, NO_SHOT


@inlined
def has_room(state: State, tables: Tables, side: int, hex: int) -> bool:
    return state.lineups[side].stack[hex] < tables.stacking


@inlined
def is_gone(unit: Unit) -> bool:
    return unit.fate > Fate.IN_PLAY


@compiled
def hide(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    unit.hidden, state.lineups[unit.side].hiding[slot_of(index)] = True, 1
    state.lineups[unit.side].hidden += 1
    if state.logging:
        note(state, tables, Own.HIDE, index)


@compiled
def remove_dummy(state: State, tables: Tables, index: int) -> None:
    pick_up(state, index)
    leave(state, tables, index)


@compiled
def spot(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    unit.hidden, state.lineups[unit.side].hiding[slot_of(index)] = False, 0
    state.lineups[unit.side].hidden -= 1
    if state.logging:
        note(state, tables, Own.SPOT, index)
    if unit.role == Role.DUMMY:
        remove_dummy(state, tables, index)


@inlined
def _is_watched(state: State, tables: Tables, unit: Unit) -> bool:
    enemy = enemy_of(unit.side)
    for start in range(0, state.mustered[enemy], LANES):
        neighbours = distances(tables, state.lineups[enemy], start, unit.hex) <= 1
        while neighbours:
            if not state.units[enemy * MAX_SIDE_UNITS + start + lowest_bit(neighbours)].disrupted:
                return True
            neighbours &= neighbours - 1
    return False


@compiled
def spot_adjacent(state: State, tables: Tables) -> None:
    """At the end of their own moving phase, hidden counters are spotted by any undisrupted enemy beside them."""
    for start in range(0, state.mustered[state.side], LANES):
        counters = load(state.lineups[state.side].hiding, start) != 0
        while counters:
            index = state.side * MAX_SIDE_UNITS + start + lowest_bit(counters)
            counters &= counters - 1
            if _is_watched(state, tables, state.units[index]):
                spot(state, tables, index)
