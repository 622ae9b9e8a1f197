"""Chooses where a ground unit's move ends, and the way there that the fewest guns can see."""

from balancer.games.grav_armor.player.intent import favour
from balancer.games.grav_armor.player.prizes import mark_shots
from balancer.games.grav_armor.player.scoring import BY_AIR, WORST, best_of, explain_ends, explain_markdown, weigh_ends
from balancer.games.grav_armor.player.survey import BLOCKED, GUN, refresh_company
from balancer.games.grav_armor.rules.presence import distances
from balancer.games.grav_armor.state import FLIGHT, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import LANES, bit_count, lane_numbers, load, splat, where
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


@compiled
def _trace(state: State, tables: Tables, way: int, budget: int, end: int) -> int:
    """Fill in the route backward from its end. Returns the most guns that bear on a hex passed, or BLOCKED."""
    passed = tables.ground.through[way, state.intent.origin]
    guns = state.survey.sky if way == FLIGHT else state.survey.watch
    hex, after, left, steps, worst = end, end, budget - state.entry[way, end], 1, 0
    state.route[0] = end
    while passed[hex] > 0:
        best = NO_STEP
        for direction in range(DIRECTIONS):
            before = tables.grid.neighbours[hex, direction]
            so_far = passed[min(before, tables.grid.count - 1)]
            cost = so_far + state.entry[way, before]
            is_shut = (cost > left) | (so_far > passed[hex]) | (before == after)
            best = min(best, ((guns[before] << COST_BITS) + cost << HEX_BITS) + before + NO_STEP * is_shut)
        if best >= NO_STEP:
            return BLOCKED
        after, hex = hex, best & (1 << HEX_BITS) - 1
        state.route[steps] = hex
        left, steps, worst = left - state.entry[way, hex], steps + 1, max(worst, guns[hex])
    state.steps = steps
    return worst


@inlined
def _is_clear(state: State, tables: Tables, way: int, end: int) -> bool:
    """Whether no enemy, ready gun or city is anywhere near the cheapest ways there, so that any of them will do."""
    origin, foes = state.intent.origin, state.foes
    length, is_entering = tables.ground.through[way, origin, end] + 1, origin >= tables.grid.count
    start = end if is_entering else origin
    length <<= is_entering
    near = (way != FLIGHT) & (state.city_gap[start] + state.city_gap[end] <= length)
    for base in range(0, foes.count, LANES):
        detour = distances(tables, foes, base, start) + distances(tables, foes, base, end) - length
        near |= (detour <= load(foes.reach, base) << 1) & (lane_numbers() < foes.count - base)
    return not near


@inlined
def _markdown(state: State, tables: Tables, unit: Unit, end: int, worst: int) -> int:
    """The loss expected from guns that bear on the way but not, in such numbers, on the end."""
    guns = min(worst - (state.survey.sky if state.flying else state.survey.watch)[end], GUNS_FEARED * GUN)
    harm = tables.kinds[unit.kind].harm[0]
    return min(guns * state.intent.frailty * harm * state.intent.peril >> PASSING_SHIFT, MAX_MARKDOWN)


@inlined
def _holds_back(state: State, tables: Tables, unit: Unit, score: int) -> bool:
    """A reinforcement waits, where it may, rather than make an entry that costs more than it gains."""
    if (unit.fate != Fate.WAITING) | (state.turns_left == 0):
        return False
    return tables.groups[unit.group].may_wait and score + state.players[state.side].weights.entry < 0


@inlined
def choose_route(state: State, tables: Tables, index: int, may_fly: bool, favoured: int, bonus: int) -> None:
    """Set `route`, `steps` and `flying` by the unit's intent. No steps means staying where it is.

    The favoured hex, if any, has its bonus when reached on the ground.
    """
    unit = state.units[index]
    move = tables.kinds[unit.kind].move
    flight, best, starts = move * tables.free_flight, splat(WORST), splat(0)
    if may_fly:
        best, starts = weigh_ends(state, tables, unit, True, False, flight, best, starts)
        if state.explaining:
            explain_ends(state, tables, index, True, flight)
    if favoured != NOWHERE:
        favour(state, favoured, bonus)
    mark_shots(state, tables, unit, move)
    best, starts = weigh_ends(state, tables, unit, False, True, move, best, starts)
    if state.explaining:
        explain_ends(state, tables, index, False, move)
    if favoured != NOWHERE:
        refresh_company(state, tables, favoured)
    state.decisions += bit_count(best > WORST) > 1
    doubted = 0
    while True:
        score, option = best_of(state, best, starts)
        end, lane, state.flying = option & BY_AIR - 1, 1 << (option & LANES - 1), option >= BY_AIR
        way, budget = (FLIGHT, flight) if state.flying else (unit.role, move)
        state.route[0], state.steps = end, (score != WORST) & (end != state.intent.origin)
        state.steps *= not _holds_back(state, tables, unit, score)
        # Nothing can happen on a clear way, so only a log needs its steps.
        if not state.steps or (not state.logging and _is_clear(state, tables, way, end)):
            return
        worst = _trace(state, tables, way, budget, end)
        markdown = _markdown(state, tables, unit, end, worst)
        if worst == BLOCKED:
            best = where(lane, WORST, best)
        elif markdown <= 0 or doubted & lane or bit_count(doubted) == SECOND_THOUGHTS:
            return
        else:
            best, doubted = where(lane, best - markdown, best), doubted | lane
            if state.explaining:
                explain_markdown(state, tables, index, end, markdown)
