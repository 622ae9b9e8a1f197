"""Movement points, terrain, roads, and entering and leaving the map."""

from balancer.games.ogre.ground import CLOSED, CUT, INTACT, Hazard, Step
from balancer.games.ogre.layout import Tables, Ways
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
from balancer.kernel.records import Array, Code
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
    """For hexes that the fastest move could join."""
    return tables.spots[hex] - tables.spots[origin] + (len(tables.nearer) >> 1)


@inlined
def points_needed(tables: Tables, unit: Unit, hex: int) -> int:
    """On an empty and undamaged map, for a hex no further than the unit's speed and the road bonus."""
    return tables.needed[tables.kinds[unit.kind].route_class, unit.hex, _cell_of(tables, unit.hex, hex)]


@inlined
def is_direct(tables: Tables, unit: Unit, hex: int) -> bool:
    """Whether some shortest way to such a hex costs a point a step, whatever is cut and wherever the move began."""
    cell = _cell_of(tables, unit.hex, hex)
    return tables.direct[tables.kinds[unit.kind].route_class, unit.hex, cell >> 3] >> (cell & 7) & 1 != 0


@inlined
def _as_cut(flags: Array[int], cut: int) -> int:
    """One of the flags of a hex's `Ways`, given the directions in which it is cut."""
    return flags[INTACT] & ~cut | flags[CUT] & cut


@inlined
def _step(ways: Ways, cut: int, direction: int) -> tuple[int, bool, bool]:
    """Its cost, whether it is by road, and whether it stops the unit."""
    case = cut >> direction & 1
    return ways.costs[case, direction], ways.roads[case] >> direction & 1 != 0, ways.stops[case] >> direction & 1 != 0


@compiled
def _bars_the_way(state: State, tables: Tables, unit: Unit, hex: int) -> bool:
    """Whether the enemies in a hex keep a unit from passing through without a fight."""
    if tables.rules.overruns or tables.kinds[unit.kind].is_ogre:
        return True
    return holds_armed(state, tables, enemy_of(unit.side), hex)


@inlined
def _worth_trying(tables: Tables, ways: Ways, cut: int, cell: int, left: int, on_road: bool, is_first: bool) -> int:
    """A bit for each step out of a cell that reaches the goal, or may lead on with the goal still in reach."""
    nearer = tables.nearer[cell]
    in_reach = nearer[max(left, 0)] | nearer[max(left + on_road, 0)] & _as_cut(ways.roads, cut)
    return in_reach & (_as_cut(ways.onward, cut) | nearer[1]) & ~(_as_cut(ways.first_only, cut) * (not is_first))


@inlined
def _search(state: State, tables: Tables, unit: Unit, goal: int, budget: int, manner: int) -> bool:
    """Depth first. A hex is tried again only if the unit gets there with more to spare."""
    state.searches += SEARCH_KEYS
    column, enemy, searches = tables.kinds[unit.kind].terrain_class, enemy_of(unit.side), state.searches
    avoids_stops, is_fresh = manner == Manner.SAFE or manner == Manner.LEAVING, unit.spent == 0
    depth, here, left, on_road = 0, int(unit.hex), budget, unit.on_road and manner <= Manner.SAFE
    cell = _cell_of(tables, goal, here)
    untried = _worth_trying(tables, tables.ways[column, here], state.cut[here], cell, left, on_road, is_fresh)
    while untried:
        direction, untried = lowest_bit(untried), untried & untried - 1
        cost, by_road, stops = _step(tables.ways[column, here], state.cut[here], direction)
        hex, spare, keeps_road = tables.ways[column, here].beside[direction], left - cost, on_road & by_road
        waypoint, key, further = state.path[depth], searches + 2 * spare + keeps_road, 0
        waypoint.hex, waypoint.left, waypoint.on_road = here, left, on_road
        waypoint.direction, waypoint.untried = direction, untried
        if hex == goal:
            is_affordable = (spare + keeps_road >= 0) | ((depth == 0) & is_fresh & (manner != Manner.LEAVING))
            if is_affordable & (cost != CLOSED) & (not (avoids_stops & stops)):
                state.path_length = depth + 1
                return True
        elif not (state.present[enemy, hex] and _bars_the_way(state, tables, unit, hex)):
            cell = _cell_of(tables, goal, hex)
            further = _worth_trying(tables, tables.ways[column, hex], state.cut[hex], cell, spare, keeps_road, False)
            further, state.seen[hex] = further * (state.seen[hex] < key), max(state.seen[hex], key)
        if further:
            depth, here, left, on_road, untried = depth + 1, hex, spare, keeps_road, further
        while untried == 0 and depth:
            depth -= 1
            back = state.path[depth]
            here, left, on_road, untried = back.hex, back.left, back.on_road, back.untried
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
def _pay(state: State, unit: Unit, cost: int, by_road: bool, stops: bool, hazard: int) -> None:
    unit.spent += cost
    unit.on_road &= by_road
    unit.stopped, unit.hazard = stops, hazard
    state.hazards += hazard != Hazard.NONE


@compiled
def walk(state: State, tables: Tables, index: int) -> None:
    """Take a lifted unit along the path just found."""
    unit = state.units[index]
    column = tables.kinds[unit.kind].terrain_class
    for depth in range(state.path_length):
        ways, direction = tables.ways[column, unit.hex], state.path[depth].direction
        cost, by_road, stops = _step(ways, state.cut[unit.hex], direction)
        unit.came_from, unit.hex = unit.hex, ways.beside[direction]
        _pay(state, unit, cost, by_road, stops, tables.entries[column, CUT, unit.hex].hazard if stops else Hazard.NONE)
        if state.logging:
            note(state, tables, Happened.MOVE, index)


@inlined
def hop(state: State, tables: Tables, index: int, goal: int) -> None:
    """A lifted unit's whole move, to a hex that is not `rough` and to which some path is known to lead."""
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
    step = _entry(state, tables, unit, hex)
    _pay(state, unit, step.cost, step.road, step.stops, step.hazard)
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
