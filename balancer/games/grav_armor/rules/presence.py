"""Who stands where: stacking (G12), enemy hexes (G13), cities on the map, and hidden counters (G28)."""

from typing import Any

from balancer.games.grav_armor.ground import RANGES, load_row
from balancer.games.grav_armor.state import ABSENT, NO_SHOT, PLAIN_TARGET, WAYS, Own, Role, Roll, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.workspace import MAX_WEAPONS, Foes
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of, leave, units_of
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES, Lanes, bit_count, greater, lesser, load, lowest_bit, store, where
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
def vectors_of(state: State, side: int) -> Any:
    """The indices at which the vectors of a side's units start."""
    first = side * MAX_SIDE_UNITS
    return range(first, first + state.mustered[side], LANES)


@inlined
def distances_from(places: Roll | Foes, start: int, q: int, r: int) -> Lanes:
    across, down = load(places.q, start) - q, load(places.r, start) - r
    slant = across + down
    return greater(greater(greater(across, 0 - across), greater(down, 0 - down)), greater(slant, 0 - slant))


@inlined
def distances(tables: Tables, places: Roll | Foes, start: int, hex: int) -> Lanes:
    """From a hex to 32 units."""
    return distances_from(places, start, tables.grid.q[hex], tables.grid.r[hex])


@inlined
def distance_between(tables: Tables, hex: int, other: int) -> int:
    across, down = tables.grid.q[hex] - tables.grid.q[other], tables.grid.r[hex] - tables.grid.r[other]
    return abs(across) + abs(down) + abs(across + down) >> 1


@inlined
def standing(state: State, start: int) -> int:
    """Which of 32 units stand on the map."""
    return load(state.roll.q, start) != ABSENT


@inlined
def guards(state: State, start: int) -> Lanes:
    """What each of 32 standing units takes off a hit value."""
    roll = state.roll
    return (
        load(roll.ew, start)
        + load(roll.defence, start)
        + where(load(roll.aloft, start) == 0, load(roll.cover, start), 0)
    )


@compiled
def count_near(state: State, tables: Tables, side: int, hex: int, radius: int) -> int:
    count = 0
    for start in vectors_of(state, side):
        count += bit_count(distances(tables, state.roll, start, hex) <= radius)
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
            gap = greater(load_row(ground, RANGES, hex, start), 1)
            store(state.city_gap, start, lesser(load(state.city_gap, start), gap))


@inlined
def _enrol(state: State, tables: Tables, index: int) -> None:
    roll, unit = state.roll, state.units[index]
    kind, deployment = tables.kinds[unit.kind], tables.deployments[unit.group]
    stake = deployment.stake[unit.kind]
    roll.role[index], roll.ew[index], roll.defence[index] = kind.role, kind.ew, kind.defence
    roll.value[index], roll.stake[index], roll.elusive[index] = kind.value, stake, deployment.hidden & (stake > 0)
    roll.frailty[index], roll.pace[index], roll.stride[index] = kind.frailty, kind.pace, kind.stride
    roll.starfield[index], roll.sheltered[index] = kind.starfield, deployment.sheltered
    roll.usual_shot[index], roll.immobile[index] = kind.usual_shot, kind.immobile
    for number in range(MAX_WEAPONS):
        weapon = kind.weapons[number]
        roll.range[number, index], roll.close[number, index] = weapon.range, weapon.close
        roll.salvo[number, index] = weapon.salvo
        for role in range(PLAIN_TARGET + 1):
            roll.attack[number, role, index] = weapon.attack[role]


@compiled
def equip(state: State, tables: Tables, side: int) -> None:
    """Give a side's newly mustered units their starting values."""
    lineup, roll = state.lineups[side], state.roll
    lineup.hidden, lineup.needs_roll_call, lineup.at_stake = 0, True, True
    for start in vectors_of(state, side):
        store(roll.q, start, ABSENT)
        store(roll.reach, start, NO_SHOT)
        for column in (
            roll.r,
            roll.hiding,
            roll.disrupted,
            roll.shots,
            roll.laden,
            roll.fleeing,
            roll.booked,
            roll.role,
        ):
            store(column, start, 0)
    for index in units_of(state, side):
        unit = state.units[index]
        kind, deployment = tables.kinds[unit.kind], tables.deployments[unit.group]
        unit.carrier = unit.first_passenger = unit.next_passenger = unit.ride = NOBODY
        unit.role, unit.ew, unit.capacity, unit.load, unit.goal = kind.role, kind.ew, kind.capacity, 0, NOWHERE
        unit.stands = unit.flew = unit.moved = unit.hidden = False
        unit.posted = unit.rearguard = False
        unit.airborne = (kind.role == Role.FIGHTER) | (kind.role == Role.ORTILLERY)
        unit.sheltered, unit.leaving = deployment.sheltered, deployment.withdraws[unit.kind] != 0
        _enrol(state, tables, index)


@inlined
def harm_of(state: State, tables: Tables, index: int, cover: int) -> int:
    """The share of a unit's worth that a hit takes."""
    kind = tables.kinds[state.units[index].kind]
    return kind.further_harm[cover] if state.roll.disrupted[index] else kind.harm[cover]


@inlined
def put_down(state: State, tables: Tables, index: int) -> None:
    unit, roll = state.units[index], state.roll
    lineup, hex, role = state.lineups[unit.side], unit.hex, unit.role
    cover = state.cover[hex]
    unit.stands = True
    lineup.stack[hex] += role <= Role.GRAV
    lineup.blocks[hex] += role != Role.FIGHTER
    roll.q[index], roll.r[index], roll.hex[index] = tables.grid.q[hex], tables.grid.r[hex], hex
    roll.cover[index], roll.veil[index], roll.city[index] = cover, state.veil[hex], state.city[hex]
    roll.harm[index], roll.aloft[index] = harm_of(state, tables, index, cover), unit.airborne


@inlined
def pick_up(state: State, index: int) -> None:
    unit = state.units[index]
    if unit.stands:
        lineup, hex, role = state.lineups[unit.side], unit.hex, unit.role
        unit.stands = False
        lineup.stack[hex] -= role <= Role.GRAV
        lineup.blocks[hex] -= role != Role.FIGHTER
        state.roll.q[index], state.roll.reach[index] = ABSENT, NO_SHOT


@inlined
def has_room(state: State, tables: Tables, side: int, hex: int) -> bool:
    return state.lineups[side].stack[hex] < tables.stacking


@inlined
def is_gone(unit: Unit) -> bool:
    return unit.fate > Fate.IN_PLAY


@compiled
def hide(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    unit.hidden, state.roll.hiding[index] = True, 1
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
    unit.hidden, state.roll.hiding[index] = False, 0
    state.lineups[unit.side].hidden -= 1
    if state.logging:
        note(state, tables, Own.SPOT, index)
    if unit.role == Role.DUMMY:
        remove_dummy(state, tables, index)


@inlined
def _is_watched(state: State, tables: Tables, unit: Unit) -> bool:
    for start in vectors_of(state, enemy_of(unit.side)):
        if (distances(tables, state.roll, start, unit.hex) <= 1) & (load(state.roll.disrupted, start) == 0):
            return True
    return False


@compiled
def spot_adjacent(state: State, tables: Tables) -> None:
    """At the end of their own moving phase, hidden counters are spotted by any undisrupted enemy beside them."""
    for start in vectors_of(state, state.side):
        counters = load(state.roll.hiding, start) != 0
        while counters:
            index = start + lowest_bit(counters)
            counters &= counters - 1
            if _is_watched(state, tables, state.units[index]):
                spot(state, tables, index)
