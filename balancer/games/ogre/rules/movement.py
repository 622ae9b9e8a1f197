"""Movement points, terrain, roads, and entering and leaving the map."""

from balancer.games.ogre.ground import CLOSED, Hazard, Step
from balancer.games.ogre.layout import Tables
from balancer.games.ogre.rules.board import enrol, equip, fits, holds_armed, is_disabled, lift, put
from balancer.games.ogre.state import Own, Stage, State, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import die
from balancer.kernel.forces import enemy_of, leave, place, transfer
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import lowest_bit
from balancer.kernel.limits import NOBODY, NOWHERE
from balancer.kernel.log import note
from balancer.kernel.records import Code
from balancer.kernel.state import Happened

SEARCH_KEYS = 64
"""More than the ways in which a search can rate its arrival in a hex."""


class Manner(Code):
    PLAIN = 0
    SAFE = 1
    """By no step that stops the unit."""
    ASSAULT = 2
    """Into an enemy's hex, which forfeits the road bonus."""
    LEAVING = 3
    """With a point to spare for the step off the map."""


@inlined
def points_left(state: State, tables: Tables, unit: Unit) -> int:
    allowance = tables.kinds[unit.kind].second_move if state.stage == Stage.SECOND_MOVE else unit.speed
    return 0 if unit.stopped | unit.stuck | is_disabled(unit) else allowance - unit.spent


@inlined
def _step(state: State, tables: Tables, unit: Unit, hex: int, direction: int) -> Step:
    return tables.steps[tables.kinds[unit.kind].terrain_class, state.cut[hex] >> direction & 1, hex, direction]


@compiled
def _bars_the_way(state: State, tables: Tables, unit: Unit, hex: int) -> bool:
    """Whether the enemies in a hex keep a unit from passing through without a fight."""
    if tables.rules.overruns or tables.kinds[unit.kind].is_ogre:
        return True
    return holds_armed(state, tables, enemy_of(unit.side), hex)


@inlined
def _arrive(state: State, tables: Tables, depth: int, hex: int, left: int, on_road: bool, goal: int) -> None:
    waypoint = state.path[depth]
    waypoint.hex, waypoint.left, waypoint.on_road = hex, left, on_road
    promising = 0
    for direction in range(DIRECTIONS):
        promising |= (tables.grid.distance[goal, tables.steps[0, 0, hex, direction].to] < left + on_road) << direction
    waypoint.untried = promising


@compiled
def _search(state: State, tables: Tables, unit: Unit, goal: int, budget: int, manner: int) -> bool:
    """Depth first, and only by steps that leave the goal in reach."""
    state.searches += SEARCH_KEYS
    avoids_stops = manner == Manner.SAFE or manner == Manner.LEAVING
    _arrive(state, tables, 0, unit.hex, budget, unit.on_road and manner <= Manner.SAFE, goal)
    depth = 0
    while depth >= 0:
        here = state.path[depth]
        if here.untried == 0:
            depth -= 1
            continue
        here.direction = lowest_bit(here.untried)
        here.untried &= here.untried - 1
        step = _step(state, tables, unit, here.hex, here.direction)
        is_first = depth == 0 and unit.spent == 0
        left, on_road = here.left - step.cost, here.on_road & step.road
        if step.cost == CLOSED or (step.first_only and not is_first):
            continue
        if step.to == goal:
            affordable = left + on_road >= 0 or (is_first and manner != Manner.LEAVING)
            if affordable and not (avoids_stops and step.stops):
                state.path_length = depth + 1
                return True
            continue
        key = state.searches + 2 * left + on_road
        if step.stops or left + on_road <= 0 or state.seen[step.to] >= key:
            continue
        if state.present[enemy_of(unit.side), step.to] and _bars_the_way(state, tables, unit, step.to):
            continue
        state.seen[step.to] = key
        depth += 1
        _arrive(state, tables, depth, step.to, left, on_road, goal)
    return False


@compiled
def find_path(state: State, tables: Tables, unit: Unit, goal: int, manner: int) -> bool:
    """Whether a unit can move to a hex now. If it can, `state.path` is a cheapest way there."""
    state.path_length = 0
    most = points_left(state, tables, unit) - (manner == Manner.LEAVING)
    if goal == unit.hex:
        return most >= 0
    for budget in range(tables.reach[tables.kinds[unit.kind].terrain_class, unit.hex, goal], most + 1):
        if _search(state, tables, unit, goal, budget, manner):
            return True
    return False


@inlined
def _pay(state: State, unit: Unit, step: Step) -> None:
    unit.spent += step.cost
    unit.on_road &= step.road
    unit.stopped, unit.hazard = step.stops, step.hazard
    state.hazards += step.hazard != Hazard.NONE


@compiled
def walk(state: State, tables: Tables, index: int) -> None:
    """Take a lifted unit along the path just found."""
    unit = state.units[index]
    for depth in range(state.path_length):
        step = _step(state, tables, unit, unit.hex, state.path[depth].direction)
        unit.came_from, unit.hex = unit.hex, step.to
        _pay(state, unit, step)
        if state.logging:
            note(state, tables, Happened.MOVE, index)


@inlined
def hop(state: State, tables: Tables, index: int, goal: int) -> None:
    """A lifted unit's whole move, to a hex in its `reach` that is not `rough`, with no enemy or cut route in reach."""
    if state.logging:
        find_path(state, tables, state.units[index], goal, Manner.PLAIN)
        walk(state, tables, index)
    state.units[index].hex = goal


@compiled
def walk_off(state: State, tables: Tables, index: int) -> None:
    """Leave the map by the path just found."""
    lift(state, tables, index)
    walk(state, tables, index)
    leave(state, tables, index)


@inlined
def _entry(state: State, tables: Tables, unit: Unit, hex: int) -> Step:
    return tables.entries[tables.kinds[unit.kind].terrain_class, int(state.cut[hex] != 0), hex]


@inlined
def may_enter(state: State, tables: Tables, unit: Unit, hex: int) -> bool:
    is_free = (state.present[enemy_of(unit.side), hex] == 0) & fits(state, tables, unit, hex)
    return is_free & (_entry(state, tables, unit, hex).cost != CLOSED)


@compiled
def enter(state: State, tables: Tables, index: int, hex: int) -> None:
    unit = state.units[index]
    place(state, tables, index, hex)
    put(state, tables, index)
    enrol(state, unit.side, index)
    _pay(state, unit, _entry(state, tables, unit, hex))
    state.arrivals[unit.side] -= 1


@compiled
def check_terrain(state: State, tables: Tables, index: int) -> None:
    """Roll for the hazard that a unit has entered."""
    unit = state.units[index]
    roll = die(state.dice)
    fails = roll <= tables.rules.hazard
    unit.bogged |= fails and unit.hazard == Hazard.DISABLE
    unit.stuck |= fails and unit.hazard == Hazard.STICK
    if state.logging:
        event = note(state, tables, Own.HAZARD, index)
        event.roll, event.kind, event.result = roll, unit.hazard, fails
    unit.hazard = Hazard.NONE


@compiled
def split(state: State, tables: Tables, index: int, squads: int) -> int:
    """Make a new counter of some squads that have not moved, given `has_room`."""
    new = transfer(state, tables, index, NOBODY, squads)
    equip(state, tables, new)
    if state.at[index] != NOWHERE:
        state.load[state.units[new].side, state.at[index]] -= squads
        put(state, tables, new)
        enrol(state, state.units[new].side, new)
    return new


@compiled
def merge(state: State, tables: Tables, index: int, receiver: int) -> None:
    """Join two counters of one kind and group that have finished moving in the same hex."""
    unit = state.units[index]
    state.present[unit.side, unit.hex] -= 1
    state.at[index] = NOWHERE
    transfer(state, tables, index, receiver, unit.members)
