"""Chooses where a ground unit's move ends, and the way there that the fewest guns can see."""

from balancer.games.grav_armor.ground import passed_on_way
from balancer.games.grav_armor.player.foes import GUN
from balancer.games.grav_armor.player.intent import favour
from balancer.games.grav_armor.player.scoring import BY_AIR, WORST, explain_ends, explain_markdown, weigh_ends
from balancer.games.grav_armor.player.survey import BLOCKED, HORIZON, refresh_company
from balancer.games.grav_armor.state import FLIGHT, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import inlined
from balancer.kernel.lanes import LANES, Lanes, bit_count, splat, top_of, where
from balancer.kernel.limits import NOWHERE
from balancer.kernel.state import Fate

CELL_BITS, COST_BITS = 16, 8
"""A step's guns, cost and cell are packed into one number, so that the least is the best."""
NO_STEP = BLOCKED << COST_BITS + CELL_BITS
SECOND_THOUGHTS = 2
"""How many ends a player marks down for the danger of the way there, before he settles for the best left."""
PASSING_SHIFT = 8
"""Sets the guns passed against the peril, at half the weight of those at the end."""
MAX_MARKDOWN = 4000
GUNS_FEARED = 3


@inlined
def _step_back(state: State, tables: Tables, way: int, row: int, cell: int, after: int, left: int, here: int) -> int:
    """The packed step to a cell: at least NO_STEP if it costs more than is left, leads away, or turns back."""
    hex = tables.ground.cells[cell]
    so_far = tables.ground.rows[row + hex]
    cost, guns = so_far + state.entry[way, hex], (state.survey.sky if way == FLIGHT else state.survey.watch)[hex]
    is_shut = (cost > left) | (so_far > here) | (cell == after)
    return ((guns << COST_BITS) + cost << CELL_BITS) + cell + NO_STEP * is_shut


@inlined
def _best_step(state: State, tables: Tables, way: int, row: int, cell: int, after: int, left: int, here: int) -> int:
    """The six are written out, so that the processor weighs them side by side."""
    east = tables.grid.at.shape[1]
    return min(
        min(
            _step_back(state, tables, way, row, cell + 1, after, left, here),
            _step_back(state, tables, way, row, cell + east, after, left, here),
            _step_back(state, tables, way, row, cell + east - 1, after, left, here),
        ),
        min(
            _step_back(state, tables, way, row, cell - 1, after, left, here),
            _step_back(state, tables, way, row, cell - east, after, left, here),
            _step_back(state, tables, way, row, cell - east + 1, after, left, here),
        ),
    )


@inlined
def _cell_of(tables: Tables, hex: int) -> int:
    return tables.grid.q[hex] * tables.grid.at.shape[1] + tables.grid.r[hex]


@inlined
def _trace(state: State, tables: Tables, way: int, origin: int, budget: int, end: int) -> tuple[int, int]:
    """Fill in the route backward from its end. Gives the most guns on a hex passed, or BLOCKED, and the steps."""
    rows, row = tables.ground.rows, tables.ground.row_starts[origin, way]
    hex, cell, left, steps, worst = end, _cell_of(tables, end), budget - state.entry[way, end], 1, 0
    after = cell
    while rows[row + hex] > 0:
        best = _best_step(state, tables, way, row, cell, after, left, rows[row + hex])
        if best >= NO_STEP:
            return BLOCKED, 0
        after, cell = cell, best & (1 << CELL_BITS) - 1
        state.route[steps] = hex = tables.ground.cells[cell]
        left, steps, worst = left - state.entry[way, hex], steps + 1, max(worst, best >> COST_BITS + CELL_BITS)
    return worst, steps


@inlined
def _goes_straight(state: State, tables: Tables, way: int, origin: int, budget: int, end: int) -> bool:
    """Whether the straight way there is within the budget and unwatched. If so, and for a log, it is the route."""
    ground, grid, guns = tables.ground, tables.grid, state.survey.sky if way == FLIGHT else state.survey.watch
    line = ground.lines[grid.q[origin] - grid.q[end] + ground.stride, grid.r[origin] - grid.r[end] + ground.stride]
    cell, seen, cost = _cell_of(tables, end), 0, min(state.entry[way, end], budget)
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
    if origin < tables.grid.count and _goes_straight(state, tables, way, origin, budget, end):
        return True
    return _is_remote(state, tables, way, origin, end) & (not state.logging)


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
def _settle(state: State, tables: Tables, index: int, best: Lanes, options: Lanes) -> None:
    """Take the best end that can be reached, after marking down a few for the danger of the way there."""
    unit, doubted = state.units[index], 0
    origin, move = unit.intent.origin, tables.kinds[unit.kind].move
    while True:
        option, score = top_of(best, options)
        end, lane, flying = option & BY_AIR - 1, 1 << (option & LANES - 1), option >= BY_AIR
        if (score == WORST) | (end == origin) or _holds_back(state, tables, unit, score):
            state.steps = 0
            return
        way, budget = (FLIGHT, move * tables.free_flight) if flying else (unit.role, move)
        state.route[0], state.steps, state.flying = end, 1, flying
        if _is_clear(state, tables, way, origin, budget, end):
            return
        worst, steps = _trace(state, tables, way, origin, budget, end)
        if worst == 0 and not state.logging:
            return
        state.steps, markdown = steps, _markdown(state, tables, unit, end, worst)
        if worst == BLOCKED:
            best = where(lane, WORST, best)
        elif (markdown <= 0) | (doubted & lane != 0) | (bit_count(doubted) == SECOND_THOUGHTS):
            return
        else:
            best, doubted = where(lane, best - markdown, best), doubted | lane
            if state.explaining:
                explain_markdown(state, tables, index, end, markdown)


@inlined
def choose_route(state: State, tables: Tables, index: int) -> None:
    """Set `route`, `steps` and `flying` by the unit's intent and the prizes. No steps means staying where it is."""
    unit = state.units[index]
    move, favoured = tables.kinds[unit.kind].move, unit.intent.favoured
    flight, best, options = move * tables.free_flight, splat(WORST), splat(0)
    if unit.intent.may_fly:
        best, options = weigh_ends(state, tables, unit, True, False, flight, best, options)
        if state.explaining:
            explain_ends(state, tables, index, True, flight)
    if favoured != NOWHERE:
        favour(state, unit.intent)
    best, options = weigh_ends(state, tables, unit, False, True, move, best, options)
    if state.explaining:
        explain_ends(state, tables, index, False, move)
    if favoured != NOWHERE:
        refresh_company(state, tables, favoured)
    state.decisions += bit_count(best > WORST) > 1
    _settle(state, tables, index, best, options)
