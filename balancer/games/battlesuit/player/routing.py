"""The way to an exit or a bunker: where to halt, turn by turn, so as to get there in time under the least fire.

The route is worked backward from the goal, on foot, against the enemy as he stands when it is planned. So a side goes
round whichever flank he has left open, and waits in dead ground for as long as the clock allows.
"""

from typing import Any

from balancer.games.battlesuit.desk import MARGIN, ROUTE_ROOM
from balancer.games.battlesuit.player.fields import (
    AIR,
    GROUND,
    THREAT_ZERO,
    harm_by_lane,
    map_fields,
    usual_profile,
    vectors_between,
)
from balancer.games.battlesuit.player.survey import follows_route
from balancer.games.battlesuit.rules.ground import distance_between
from balancer.games.battlesuit.state import Role, State
from balancer.games.battlesuit.tables import Tables
from balancer.games.battlesuit.terrain import SHIFTS_AT_ONCE
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import units_of
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES, Lanes, high_product, lesser, load, look_up, quotient, splat, store, where
from balancer.kernel.state import Fate

TOO_LATE = 5000
"""The cost of a way that does not get there in time. No way costs more."""
HANDICAP = 16
"""What each eighth of a bunker's handicap adds to the cost of getting to no other."""


@compiled
def _pace(state: State, tables: Tables) -> int:
    """One man is enough for a bunker, so the fastest sets the pace. To an exit it is the usual man."""
    pace = tables.numbers.kinds[tables.lore.outlooks[state.side].usual_kind].move * (not state.desk.wrecking)
    for index in units_of(state, state.side):
        unit = state.units[index]
        pace = max(pace, unit.move * (state.desk.wrecking & (unit.fate <= Fate.IN_PLAY) & (unit.role == Role.SUIT)))
    return max(pace, 1)


@inlined
def _rate_halts(state: State, tables: Tables) -> None:
    """What it costs to end a turn at each point."""
    desk, weights = state.desk, state.players[state.side].weights
    risks = harm_by_lane(tables, usual_profile(tables, state.side), -THREAT_ZERO - desk.ecm) * weights.worst
    for start in range(0, tables.grid.width, LANES):
        cost = load(desk.danger, start) + look_up(risks, load(desk.layers[GROUND].worst, start))
        store(desk.halts, start, high_product(cost << 2, weights.route << 10))


@compiled
def _rate_bunkers(state: State, tables: Tables, points: int, pace: int) -> None:
    """Any bunker may be the wrong one. Each that he then lacks the movement for costs, and more if it is likelier."""
    desk, likeliest = state.desk, 0
    for position in range(desk.goal_count):
        likeliest = min(likeliest, desk.goals[position].handicap)
    for position in range(desk.goal_count):
        goal, leg = desk.goals[position], FAR
        for other in range(desk.goal_count):
            distance = distance_between(tables, goal.hex, desk.goals[other].hex)
            leg = min(leg, max(distance, pace) if distance else FAR)
        regret = state.players[state.side].weights.thorough + HANDICAP * (goal.handicap - likeliest)
        cost = regret * max(desk.goal_count - 1 - points // leg, 0) // desk.goal_count
        desk.onward[goal.hex] = min(desk.onward[goal.hex], cost)


@inlined
def _halt(state: State, tables: Tables, turns: int, pace: int) -> None:
    """Starts `desk.onward` as the cost of halting at each point with this many turns in hand."""
    desk, width, costs = state.desk, tables.grid.width, state.routes[state.side].costs
    for start in range(0, width, LANES):
        rest = load(costs, (turns - 1) * width + start) if turns else splat(TOO_LATE)
        leaves = (load(tables.lore.to_exit[state.side], start) == 0) * (not desk.wrecking)
        store(desk.onward, start, where(leaves, 0, lesser(rest + load(desk.halts, start), TOO_LATE)))
    if desk.wrecking:
        _rate_bunkers(state, tables, turns * pace, pace)
    for start in range(0, width, LANES):
        store(desk.entering[0], MARGIN + start, where(load(state.toll, start) > 0, TOO_LATE, load(desk.onward, start)))
        store(desk.entering[1], MARGIN + start, TOO_LATE)


@inlined
def _or_beyond(best: Lanes, ways: Any, way: int) -> Lanes:
    """The lesser of `best` and the cost of stepping this way, for the points that have such a neighbour."""
    entering, place, shifts, links = ways
    return where(links[way], lesser(best, load(entering, place + shifts[way])), best)


@inlined
def _step_back(state: State, tables: Tables, step: int, starts: Any) -> None:
    """One movement point further from the halt. What lies beyond a point of cover is felt a step later."""
    terrain, desk = tables.terrain, state.desk
    entering, entering_next = desk.entering[step & 1], desk.entering[~step & 1]
    for start in starts:
        before = best = load(desk.onward, start)
        ways = (entering, MARGIN + start, terrain.shifts, terrain.links[quotient(start, LANES)])
        for way in range(0, len(terrain.shifts), SHIFTS_AT_ONCE):
            best = _or_beyond(_or_beyond(best, ways, way), ways, way + 1)
            best = _or_beyond(_or_beyond(best, ways, way + 2), ways, way + 3)
        store(desk.onward, start, best)
        store(entering_next, MARGIN + start, where(load(state.toll, start) > 0, before, best))


@compiled
def _plan_route(state: State, tables: Tables, first_hex: int, last_hex: int) -> None:
    """Only the points that the side could reach from between these two, and the goal from them, need working out."""
    desk, route, outlook = state.desk, state.routes[state.side], tables.lore.outlooks[state.side]
    pace, width, stride = _pace(state, tables), tables.grid.width, tables.terrain.stride
    in_hand = desk.due - state.turn
    route.turns, route.goals = min(in_hand, ROUTE_ROOM // width), desk.goal_count
    _rate_halts(state, tables)
    for turns in range(route.turns):
        _halt(state, tables, turns, pace)
        for step in range(pace):
            gone = (turns * pace + step + 1) * stride
            left = in_hand * pace * stride - gone
            first = max(outlook.first_goal - gone, first_hex - left)
            last = min(outlook.last_goal + gone, last_hex + left)
            _step_back(state, tables, step, vectors_between(tables, first, last))
        for start in range(0, width, LANES):
            store(route.costs, turns * width + start, load(desk.onward, start))


@compiled
def _follow_route(state: State, tables: Tables) -> None:
    """Take what the rest of the way will cost off the worth of each point."""
    desk, route = state.desk, state.routes[state.side]
    route.row = (min(desk.due - state.turn, route.turns) - 1) * tables.grid.width
    for start in vectors_between(tables, desk.first_hex, desk.last_hex):
        onward = load(route.costs, route.row + start)
        store(desk.layers[GROUND].base, start, load(desk.layers[GROUND].base, start) - onward)
        store(desk.layers[AIR].base, start, load(desk.layers[AIR].base, start) - onward)


@inlined
def study_the_ground(state: State, tables: Tables) -> None:
    """The turn's fields, with the route in them if the side races the clock. It is planned anew when a bunker falls."""
    desk, route, racing = state.desk, state.routes[state.side], follows_route(state, tables)
    planning = racing & ((route.turns == 0) | (route.goals != desk.goal_count))
    first_hex, last_hex = desk.first_hex, desk.last_hex
    map_fields(state, tables, first_hex * (not planning), tables.grid.count if planning else last_hex)
    if planning:
        _plan_route(state, tables, first_hex, last_hex)
    route.followed = racing
    if racing:
        _follow_route(state, tables)
