"""2.02, 3.04, 3.05: the ground with this game's counters on it, and where a unit stands."""

from balancer.games.battlesuit.state import JUMP_HIGH, SKY, Cover, Own, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import LANES, load, store
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note


@compiled
def clear_ground(state: State, tables: Tables) -> None:
    """The map as printed, with nobody on it."""
    terrain = tables.terrain
    for start in range(0, tables.grid.width, LANES):
        store(state.cover, start, load(terrain.cover, start))
        store(state.shelter, start, load(terrain.shelter, start))
        store(state.toll, start, load(terrain.toll, start))
        store(state.top, start, load(terrain.top, start))
        store(state.deep, start, load(terrain.deep, start))
        store(state.unusual, start, 0)
        store(state.crowd, start, 0)
    state.screen_count, state.bunker_count = 0, 0


@compiled
def _reckon_depth(state: State, tables: Tables, hex: int) -> None:
    """B5. The state's rows say that NOWHERE is clear."""
    deep = state.cover[hex] != Cover.CLEAR
    for direction in range(DIRECTIONS):
        deep &= state.cover[tables.grid.neighbours[hex, direction]] != Cover.CLEAR
    state.deep[hex] = deep
    state.unusual[hex] = deep != tables.terrain.deep[hex] or state.cover[hex] == Cover.BUNKER


@compiled
def set_cover(state: State, tables: Tables, hex: int, cover: int) -> None:
    """2.02: a counter's cover replaces that of the point."""
    state.cover[hex] = cover
    state.shelter[hex], state.toll[hex] = tables.numbers.shelters[cover], tables.numbers.tolls[cover]
    _reckon_depth(state, tables, hex)
    for direction in range(DIRECTIONS):
        _reckon_depth(state, tables, tables.terrain.around[hex, direction])


@compiled
def has_counter_room(state: State, hex: int) -> bool:
    return state.cover[hex] < Cover.HARD_COVER


@compiled
def place_hard_cover(state: State, tables: Tables, side: int, hex: int) -> None:
    """3.04. B5: in woods the point keeps the woods' height."""
    set_cover(state, tables, hex, Cover.HARD_COVER)
    if tables.terrain.cover[hex] == Cover.CLEAR:
        state.top[hex] += tables.numbers.heights[Cover.HARD_COVER]
        count = state.screen_count
        state.screens[count], state.screen_q[count], state.screen_r[count] = hex, tables.grid.q[hex], tables.grid.r[hex]
        state.screen_count += 1
    if state.logging:
        event = note(state, tables, Own.COVER, NOBODY)
        event.side, event.hex = side, hex


@compiled
def has_roof(state: State, tables: Tables, hex: int) -> bool:
    """B8: a man can stand on hard cover or a bunker, but not among the treetops."""
    return state.cover[hex] >= Cover.HARD_COVER and tables.terrain.cover[hex] != Cover.WOODS


@inlined
def is_inside(unit: Unit) -> bool:
    """Whether it is in the cover of its point, if there is any."""
    return (unit.jump == 0) & (not unit.on_top)


@inlined
def settle(state: State, tables: Tables, unit: Unit) -> None:
    """4.06, B3: work out what follows from its point and height."""
    hex, ground = unit.hex, tables.terrain.level[unit.hex]
    if is_inside(unit):
        sunken = state.cover[hex] == Cover.BUNKER
        unit.level, unit.eye, unit.lift = ground, ground + 1 - sunken, sunken
        unit.shelter, unit.hidden, unit.unusual = state.shelter[hex], state.deep[hex] != 0, state.unusual[hex] != 0
    else:
        level = SKY if unit.jump == JUMP_HIGH else state.top[hex] + unit.jump
        unit.level, unit.eye, unit.lift = level, level + 1, level - ground
        unit.shelter, unit.hidden, unit.unusual = 0, False, True


@inlined
def distance_between(tables: Tables, one: int, other: int) -> int:
    """As `grid.distance`, without a wait for memory."""
    terrain = tables.terrain
    return terrain.apart[terrain.centre + terrain.place[one] - terrain.place[other]] + 0
