"""6.07: line of sight."""

from balancer.games.battlesuit.rules.ground import distance_between, is_inside
from balancer.games.battlesuit.state import JUMP_HIGH, Cover, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.games.battlesuit.terrain import SEEN, lowest_eye
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.lanes import LANES, lane_numbers, load, lowest_bit


@compiled
def _screen_blocks(state: State, tables: Tables, screen: int, one: Unit, other: Unit, distance: int) -> bool:
    """B2, for a counter that lies on the line or on its continuation."""
    near, far = distance_between(tables, one.hex, screen), distance_between(tables, screen, other.hex)
    between = (near + far == distance) & (near > 0) & (far > 0)
    return between & (state.top[screen] * distance >= one.eye * far + other.eye * near)


@compiled
def is_screened(state: State, tables: Tables, one: Unit, other: Unit) -> bool:
    """Whether a hard-cover counter blocks the line. A point is on it if it is within half a step to either side."""
    if state.screen_count == 0:
        return False
    q, r, distance = tables.grid.q[one.hex], tables.grid.r[one.hex], distance_between(tables, one.hex, other.hex)
    across, down = tables.grid.q[other.hex] - q, tables.grid.r[other.hex] - r
    first, last = min(one.hex, other.hex) - tables.terrain.stride, max(one.hex, other.hex) + tables.terrain.stride
    for start in range(0, state.screen_count, LANES):
        aside = (load(state.screen_q, start) - q) * down - (load(state.screen_r, start) - r) * across
        screens = load(state.screens, start)
        found = (aside <= distance >> 1) & (aside >= -(distance >> 1)) & (lane_numbers() < state.screen_count - start)
        found &= (screens != one.hex) & (screens != other.hex) & (screens >= first) & (screens <= last)
        while found:
            if _screen_blocks(state, tables, state.screens[start + lowest_bit(found)], one, other, distance):
                return True
            found &= found - 1
    return False


@compiled
def eye_to_see(state: State, tables: Tables, hex: int, looks_out: bool, other: Unit) -> int:
    """The lowest eye over a point that has a clear line to a unit, found by following the line."""
    other_out = tables.numbers.cover_depth > 0 and is_inside(other) and state.cover[other.hex] != Cover.CLEAR
    ends = (hex, other.hex + 0, other.eye + 0, looks_out, other_out)
    return lowest_eye(tables.grid, tables.terrain.level, state.top, ends)


@compiled
def sees_from_anywhere(state: State, tables: Tables, one: Unit, other: Unit) -> bool:
    if distance_between(tables, one.hex, other.hex) <= 1:
        return True
    if one.hidden | other.hidden:
        return False
    if (one.jump == JUMP_HIGH) | (other.jump == JUMP_HIGH):
        return True
    if one.lift < other.lift:
        one, other = other, one
    eye = one.eye
    if tables.numbers.cover_depth == 0:
        # The table is for a standing man. Raising him can only clear the line, and lowering him only block it.
        raised = other.eye - tables.terrain.level[other.hex] - 1
        clear = eye >= tables.terrain.eye_needed[other.hex, one.hex]
        if (raised == 0) | ((raised > 0) == clear):
            return clear and not is_screened(state, tables, one, other)
    looks_out = tables.numbers.cover_depth > 0 and is_inside(one) and state.cover[one.hex] != Cover.CLEAR
    return eye >= eye_to_see(state, tables, one.hex, looks_out, other)


@inlined
def sees(state: State, tables: Tables, one: Unit, other: Unit) -> bool:
    if one.unusual | other.unusual | (tables.numbers.cover_depth > 0):
        return sees_from_anywhere(state, tables, one, other)
    seen = tables.terrain.lies[one.hex, other.hex] & SEEN != 0
    return not is_screened(state, tables, one, other) if seen & (state.screen_count > 0) else seen
