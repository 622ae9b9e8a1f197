"""Movement points, terrain, roads, and entering and leaving the map."""

from typing import Any

from balancer.games.ogre.ground import CLOSED, CUT, INTACT, Hazard, Step
from balancer.games.ogre.layout import Tables, Ways
from balancer.games.ogre.paths import AT_BEST
from balancer.games.ogre.rules.board import (
    bulk_of,
    distance,
    enrol,
    equip,
    fits,
    holds_armed,
    is_disabled,
    lift,
    put,
)
from balancer.games.ogre.state import Own, Stage, State, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import die
from balancer.kernel.forces import enemy_of, leave, place, transfer
from balancer.kernel.lanes import load, lowest_bit, where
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
def _cell_of(tables: Tables, origin: int, hex: int) -> int:
    """For hexes no more than a stride apart."""
    return tables.spots[hex] - tables.spots[origin] + (len(tables.nearer) >> 1)


@inlined
def points_needed(tables: Tables, unit: Unit, hex: int, case: int) -> int:
    """To move to a hex no more than a stride away, on an empty map, AT_BEST or AT_WORST."""
    return tables.needed[tables.kinds[unit.kind].route_class, case, unit.hex, _cell_of(tables, unit.hex, hex)]


@inlined
def in_reach(tables: Tables, unit: Unit, hex: int, points: int) -> bool:
    """Whether a fresh move with these points could end there, on an empty and undamaged map."""
    return distance(tables, unit.hex, hex) <= tables.stride and points_needed(tables, unit, hex, AT_BEST) <= points


@inlined
def _step(state: State, tables: Tables, unit: Unit, hex: int, direction: int) -> Step:
    is_cut = state.cut[hex] >> direction & 1
    return tables.step_sorts[tables.steps[tables.kinds[unit.kind].terrain_class, is_cut, hex, direction]]


@compiled
def _bars_the_way(state: State, tables: Tables, unit: Unit, hex: int) -> bool:
    """Whether the enemies in a hex keep a unit from passing through without a fight."""
    if tables.rules.overruns or tables.kinds[unit.kind].is_ogre:
        return True
    return holds_armed(state, tables, enemy_of(unit.side), hex)


@inlined
def _worth_trying(tables: Tables, ways: Ways, cut: int, cell: int, left: int, on_road: bool) -> int:
    """A bit for each step out of a cell that reaches the goal, or may lead on with the goal still in reach."""
    nearer = tables.nearer[cell]
    onward = ways.onward[INTACT] & ~cut | ways.onward[CUT] & cut
    roads = ways.roads[INTACT] & ~cut | ways.roads[CUT] & cut
    return (nearer[max(left, 0)] | nearer[max(left + on_road, 0)] & roads) & (onward | nearer[1])


@inlined
def _search(state: State, tables: Tables, unit: Unit, goal: int, budget: int, manner: int) -> bool:
    """Depth first. A hex is tried again only if the unit gets there with more to spare."""
    ways: Any
    enemies: Any
    state.searches += SEARCH_KEYS
    column, enemies, searches = (
        tables.kinds[unit.kind].terrain_class,
        state.present[enemy_of(unit.side)],
        state.searches,
    )
    ways, steps = tables.ways[column], tables.steps[column]
    avoids_stops, is_fresh = manner == Manner.SAFE or manner == Manner.LEAVING, unit.spent == 0
    depth, here, left, on_road = 0, int(unit.hex), budget, unit.on_road and manner <= Manner.SAFE
    untried = _worth_trying(tables, ways[here], state.cut[here], _cell_of(tables, goal, here), left, on_road)
    while untried or depth:
        if untried == 0:
            depth -= 1
            back = state.path[depth]
            here, left, on_road, untried = back.hex, back.left, back.on_road, back.untried
            continue
        direction, untried = lowest_bit(untried), untried & untried - 1
        step = tables.step_sorts[steps[state.cut[here] >> direction & 1, here, direction]]
        hex, spare, keeps_road = tables.beside[here, direction], left - step.cost, on_road & step.road
        is_first, waypoint = (depth == 0) & is_fresh, state.path[depth]
        is_legal, key = is_first | (not step.first_only), searches + 2 * spare + keeps_road
        waypoint.direction = direction
        if hex == goal:
            is_affordable = (spare + keeps_road >= 0) | (is_first & (manner != Manner.LEAVING))
            if is_legal & is_affordable & (step.cost != CLOSED) & (not (avoids_stops & step.stops)):
                state.path_length = depth + 1
                return True
        elif is_legal & (state.seen[hex] < key) and not (enemies[hex] and _bars_the_way(state, tables, unit, hex)):
            state.seen[hex] = key
            waypoint.hex, waypoint.left, waypoint.on_road, waypoint.untried = here, left, on_road, untried
            depth, here, left, on_road = depth + 1, hex, spare, keeps_road
            untried = _worth_trying(tables, ways[hex], state.cut[hex], _cell_of(tables, goal, hex), left, on_road)
    return False


@compiled
def find_path(state: State, tables: Tables, unit: Unit, goal: int, manner: int) -> bool:
    """Whether a unit can move to a hex now. If it can, `state.path` is a way there.

    It is a cheapest one in an assault, after which the points left matter, and in a log, where a detour would look odd.
    """
    state.path_length = 0
    most = points_left(state, tables, unit) - (manner == Manner.LEAVING)
    if goal == unit.hex:
        return most >= 0
    is_held, least = state.present[enemy_of(unit.side), goal] > 0, distance(tables, goal, unit.hex) - tables.road_bonus
    if least > most or (is_held and manner != Manner.ASSAULT and _bars_the_way(state, tables, unit, goal)):
        return False
    for budget in range(max(least if state.logging or manner == Manner.ASSAULT else most, 1), most + 1):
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
        unit.came_from, unit.hex = unit.hex, tables.beside[unit.hex, state.path[depth].direction]
        _pay(state, unit, step)
        if state.logging:
            note(state, tables, Happened.MOVE, index)


@inlined
def hop(state: State, tables: Tables, index: int, goal: int) -> None:
    """A lifted unit's whole move, to a hex `in_reach` that is not `rough`, with no enemy or cut route in the way."""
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
def free_places(state: State, tables: Tables, unit: Unit, start: int) -> int:
    """A bit for each of a vector of hexes that is in a waiting unit's zone and can take it."""
    open = tables.open[tables.kinds[unit.kind].terrain_class]
    ground = where(load(state.cut, start) == 0, load(open[INTACT], start), load(open[CUT], start))
    ground &= load(tables.zones[tables.groups[unit.group].zone], start)
    has_room = load(state.load[unit.side], start) <= tables.rules.room - bulk_of(tables, unit)
    return (ground != 0) & has_room & (load(state.present[enemy_of(unit.side)], start) == 0)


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
