"""Counters of one kind and size that move one after another are a troop, and what they share is worked out once."""

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.marks import PULL_PER_HEX, mark_distances
from balancer.games.ogre.player.outlook import weigh_features
from balancer.games.ogre.player.shots import paint_ogre_shots, paint_shots
from balancer.games.ogre.rules.movement import points_left
from balancer.games.ogre.state import NO_MARK, State, Unit
from balancer.games.ogre.views import NO_OWNER
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.lanes import LANES, greater, lane_numbers, largest, load, prefetch, store
from balancer.kernel.records import CACHE_LINE

LARGEST_TROOP = 16
"""Every assault begins a new one, so a long one would mostly be prepared in vain."""
NO_APPEAL = -1000
LANE_BITS = 5
LINES_FETCHED = 4
"""Of the route to a goal: as many as a move spans on a map of the usual width."""


@inlined
def _owner_of(unit: Unit) -> int:
    return unit.kind << 2 | unit.members


@inlined
def _look_around(state: State, tables: Tables, hex: int, radius: int) -> int:
    """The most appealing mark, or NO_MARK. Those within a radius are added to the `sighted`."""
    best, best_appeal = NO_MARK, NO_APPEAL
    for start in range(0, state.mark_count, LANES):
        distances = mark_distances(state, tables, start, hex)
        state.sighted[start // LANES] |= distances <= radius
        appeals = greater(load(state.mark_pull, start) - distances * PULL_PER_HEX, NO_APPEAL)
        top = largest(appeals << LANE_BITS | lane_numbers())
        if top >> LANE_BITS > best_appeal:
            best, best_appeal = start + (top & LANES - 1), top >> LANE_BITS
    return best


@inlined
def _take_aim(state: State, tables: Tables, unit: Unit) -> None:
    """Choose a unit's mark, and start fetching the tables that its move will read."""
    kind, hex, points = tables.kinds[unit.kind], unit.hex, max(points_left(state, tables, unit), 0)
    prefetch(tables.reach[kind.route_class, points, hex], 0)
    unit.aim = aim = _look_around(state, tables, hex, points + tables.road_bonus + kind.range)
    goal = hex if aim == NO_MARK else state.marks[aim].hex
    for line in range(LINES_FETCHED):
        prefetch(tables.routes[kind.route_class, goal], hex + CACHE_LINE * (2 * line + 1 - LINES_FETCHED) // 2)


@compiled
def _form_troop(state: State, tables: Tables, position: int) -> None:
    """No two Ogres are alike."""
    look, side = state.outlook, state.side
    leader, last = state.units[state.roster[side, position]], min(position + LARGEST_TROOP, state.roster_size[side])
    is_ogre = tables.kinds[leader.kind].is_ogre
    look.owner = owner = NO_OWNER if is_ogre else _owner_of(leader)
    for start in range(0, state.mark_count, LANES):
        state.sighted[start // LANES] = 0
    end = position
    while end == position or (end < last and _owner_of(state.units[state.roster[side, end]]) == owner):
        _take_aim(state, tables, state.units[state.roster[side, end]])
        end += 1
    look.end = end
    weigh_features(state, tables, leader)
    for start in range(0, tables.grid.width, LANES):
        store(state.shots, start, 0)
        store(state.spurned, start, 0)
    if look.shoots and is_ogre:
        paint_ogre_shots(state, tables, leader, points_left(state, tables, leader) + tables.road_bonus)
    elif look.shoots:
        paint_shots(state, tables, leader)


@inlined
def join_troop(state: State, tables: Tables, unit: Unit, position: int) -> None:
    """Make the outlook and the shots those of the unit at a position in the roster."""
    state.outlook.position = position
    if (_owner_of(unit) != state.outlook.owner) | (position >= state.outlook.end):
        _form_troop(state, tables, position)
