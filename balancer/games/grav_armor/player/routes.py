"""Chooses where a ground unit's move ends, and the way there that the fewest guns can see."""

from balancer.games.grav_armor.ground import passed_on_way
from balancer.games.grav_armor.player.foes import GUN
from balancer.games.grav_armor.player.intent import favour
from balancer.games.grav_armor.player.prizes import mark_shots
from balancer.games.grav_armor.player.scoring import BY_AIR, WORST, explain_ends, explain_markdown, weigh_ends
from balancer.games.grav_armor.player.survey import BLOCKED, HORIZON, refresh_company
from balancer.games.grav_armor.state import FLIGHT, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import inlined
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import LANES, bit_count, splat, top_of, where
from balancer.kernel.limits import NOWHERE
from balancer.kernel.state import Fate

HEX_BITS, COST_BITS = 12, 8
"""A step's guns, cost and hex are packed into one number, so that the least is the best."""
NO_STEP = BLOCKED << COST_BITS + HEX_BITS
SECOND_THOUGHTS = 2
"""How many ends a player marks down for the danger of the way there, before he settles for the best left."""
PASSING_SHIFT = 8
"""Sets the guns passed against the peril, at half the weight of those at the end."""
MAX_MARKDOWN = 4000
GUNS_FEARED = 3


@inlined
def _trace(state: State, tables: Tables, way: int, origin: int, budget: int, end: int) -> int:
    """Fill in the route backward from its end. Returns the most guns that bear on a hex passed, or BLOCKED."""
    rows, row = tables.ground.rows, tables.ground.row_starts[origin, way]
    guns = state.survey.sky if way == FLIGHT else state.survey.watch
    hex, after, left, steps, worst = end, end, budget - state.entry[way, end], 1, 0
    state.route[0] = end
    while rows[row + hex] > 0:
        best = NO_STEP
        for direction in range(DIRECTIONS):
            before = tables.grid.neighbours[hex, direction]
            so_far = rows[row + before]
            cost = so_far + state.entry[way, before]
            is_shut = (cost > left) | (so_far > rows[row + hex]) | (before == after)
            best = min(best, ((guns[before] << COST_BITS) + cost << HEX_BITS) + before + NO_STEP * is_shut)
        if best >= NO_STEP:
            return BLOCKED
        after, hex = hex, best & (1 << HEX_BITS) - 1
        state.route[steps] = hex
        left, steps, worst = left - state.entry[way, hex], steps + 1, max(worst, guns[hex])
    state.steps = steps
    return worst


@inlined
def _goes_straight(state: State, tables: Tables, way: int, origin: int, budget: int, end: int) -> bool:
    """Whether the straight way there is within the budget and unwatched. If so, and for a log, it is the route."""
    ground, grid, guns = tables.ground, tables.grid, state.survey.sky if way == FLIGHT else state.survey.watch
    line = ground.lines[grid.q[origin] - grid.q[end] + ground.stride, grid.r[origin] - grid.r[end] + ground.stride]
    cell, seen, cost = grid.q[end] * grid.at.shape[1] + grid.r[end], 0, min(state.entry[way, end], budget)
    step = 0
    while step < budget - 1:
        hex, is_passed = ground.cells[cell + line[step]], line[step] != 0
        seen, cost, step = seen | guns[hex] * is_passed, cost + (state.entry[way, hex] * is_passed), step + 1
    is_clear = (seen == 0) & (cost <= budget)
    while state.logging and is_clear and line[state.steps - 1]:
        state.route[state.steps] = ground.cells[cell + line[state.steps - 1]]
        state.steps += 1
    return is_clear


@inlined
def _is_remote(state: State, tables: Tables, way: int, origin: int, end: int) -> bool:
    """Whether no enemy or city is anywhere near the cheapest ways there, so that any of them will do."""
    is_entering = origin >= tables.grid.count
    start, length = end if is_entering else origin, passed_on_way(tables.ground, way, origin, end) + 1 << is_entering
    gaps = 2 * HORIZON - state.survey.nearness[start] - state.survey.nearness[end]
    avoids_cities = (way == FLIGHT) | (state.city_gap[start] + state.city_gap[end] > length)
    return avoids_cities & (gaps - length > 2 * tables.ground.reach)


@inlined
def _is_clear(state: State, tables: Tables, way: int, origin: int, budget: int, end: int) -> bool:
    """Nothing can happen on a clear way, so only a log needs its steps."""
    is_straight = origin < tables.grid.count and _goes_straight(state, tables, way, origin, budget, end)
    return is_straight | (_is_remote(state, tables, way, origin, end) & (not state.logging))


@inlined
def _markdown(state: State, tables: Tables, unit: Unit, end: int, worst: int) -> int:
    """The loss expected from guns that bear on the way but not, in such numbers, on the end."""
    guns = min(worst - (state.survey.sky if state.flying else state.survey.watch)[end], GUNS_FEARED * GUN)
    harm = tables.kinds[unit.kind].harm[0]
    return min(guns * unit.intent.frailty * harm * unit.intent.peril >> PASSING_SHIFT, MAX_MARKDOWN)


@inlined
def _holds_back(state: State, tables: Tables, unit: Unit, score: int) -> bool:
    """A reinforcement waits, where it may, rather than make an entry that costs more than it gains."""
    if (unit.fate != Fate.WAITING) | (state.turns_left == 0):
        return False
    return tables.groups[unit.group].may_wait and score + state.players[state.side].weights.entry < 0


@inlined
def choose_route(state: State, tables: Tables, index: int) -> None:
    """Set `route`, `steps` and `flying` by the unit's intent. No steps means staying where it is."""
    unit = state.units[index]
    move, favoured = tables.kinds[unit.kind].move, unit.intent.favoured
    flight, best, options = move * tables.free_flight, splat(WORST), splat(0)
    if unit.intent.may_fly:
        best, options = weigh_ends(state, tables, unit, True, False, flight, best, options)
        if state.explaining:
            explain_ends(state, tables, index, True, flight)
    if favoured != NOWHERE:
        favour(state, unit.intent)
    mark_shots(state, tables, unit, move)
    best, options = weigh_ends(state, tables, unit, False, True, move, best, options)
    if state.explaining:
        explain_ends(state, tables, index, False, move)
    if favoured != NOWHERE:
        refresh_company(state, tables, favoured)
    state.decisions += bit_count(best > WORST) > 1
    doubted = 0
    while True:
        option, score = top_of(best, options)
        end, lane, state.flying = option & BY_AIR - 1, 1 << (option & LANES - 1), option >= BY_AIR
        way, budget = (FLIGHT, flight) if state.flying else (unit.role, move)
        state.route[0], state.steps = end, (score != WORST) & (end != unit.intent.origin)
        state.steps *= not _holds_back(state, tables, unit, score)
        if not state.steps or _is_clear(state, tables, way, unit.intent.origin, budget, end):
            return
        worst = _trace(state, tables, way, unit.intent.origin, budget, end)
        if worst == 0 and not state.logging:
            state.steps = 1
            return
        markdown = _markdown(state, tables, unit, end, worst)
        if worst == BLOCKED:
            best = where(lane, WORST, best)
        elif markdown <= 0 or doubted & lane or bit_count(doubted) == SECOND_THOUGHTS:
            return
        else:
            best, doubted = where(lane, best - markdown, best), doubted | lane
            if state.explaining:
                explain_markdown(state, tables, index, end, markdown)
