"""Chooses where a ground unit's move ends, and the way there that the fewest guns can see."""

from balancer.games.grav_armor.player.intent import PRIZED, adjust, fires_again
from balancer.games.grav_armor.player.scoring import (
    BARRED,
    WORST,
    best_in_air,
    best_on_ground,
    explain_ends,
    mark_shots,
)
from balancer.games.grav_armor.player.survey import GUN
from balancer.games.grav_armor.state import FLIGHT, MAX_DETOURS, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.limits import NOWHERE

NO_WAY = -1
HEX_BITS, COST_BITS = 12, 8
"""A step's guns, cost and hex are packed into one number, so that the least is the best."""
NO_STEP = 1 << 60
SECOND_THOUGHTS = 2
"""How many ends a player marks down for the danger of the way there, before he settles for the best left."""
MAX_MARKDOWN = 4000
PASSING_SHIFT = 8
GUNS_FEARED = 3


@compiled
def _trace(state: State, tables: Tables, unit: Unit, flying: bool, budget: int, end: int) -> int:
    """Fill in the route backward from its end. Returns the most guns that bear on a hex passed, or NO_WAY."""
    way = FLIGHT if flying else unit.role
    passed = tables.ground.through[way, state.intent.origin]
    guns, blocks = state.survey.sky if flying else state.survey.watch, state.lineups[enemy_of(unit.side)].blocks
    hex, after, left, steps, worst = end, end, budget - state.entry[way, end], 1, 0
    state.route[0] = end
    while passed[hex] > 0:
        best = NO_STEP
        for direction in range(DIRECTIONS):
            before = tables.grid.neighbours[hex, direction]
            so_far = passed[min(before, tables.grid.count - 1)]
            cost = so_far + state.entry[way, before]
            is_open = (cost <= left) & (so_far <= passed[hex]) & (blocks[before] == 0) & (before != after)
            best = min(best, (guns[before] << COST_BITS | cost) << HEX_BITS | before if is_open else NO_STEP)
        if best == NO_STEP:
            return NO_WAY
        after, hex = hex, best & (1 << HEX_BITS) - 1
        state.route[steps] = hex
        left, steps, worst = left - state.entry[way, hex], steps + 1, max(worst, guns[hex])
    state.steps = steps
    return worst


@inlined
def _markdown(state: State, tables: Tables, unit: Unit, flying: bool, end: int, worst: int) -> int:
    """The loss expected from guns that bear on the way but not, in such numbers, on the end."""
    guns = min(worst - (state.survey.sky if flying else state.survey.watch)[end], GUNS_FEARED * GUN)
    harm = tables.kinds[unit.kind].harm[0]
    return min(guns * state.intent.frailty * harm * state.intent.peril >> PASSING_SHIFT + 1, MAX_MARKDOWN)


@compiled
def choose_route(state: State, tables: Tables, index: int, may_fly: bool) -> None:
    """Set `route`, `steps` and `flying` by the unit's intent. No steps means staying where it is."""
    unit, intent = state.units[index], state.intent
    kind = tables.kinds[unit.kind]
    flight = kind.move * tables.free_flight
    air_score, air_end = best_in_air(state, tables, unit, flight) if may_fly else (WORST, NOWHERE)
    wants_shot = kind.weapon_count > 0 and fires_again(state) and not state.players[unit.side].random
    prized = PRIZED * (wants_shot and mark_shots(state, tables, unit, kind.move))
    intent.prized = prized
    score, end = best_on_ground(state, tables, unit, kind.move)
    state.decisions += intent.options > 1
    doubts = 0
    while True:
        flying = air_score > score
        best, hex = (air_score, air_end) if flying else (score, end)
        state.steps, state.flying = 0, flying
        if best == WORST or hex == intent.origin or state.adjustments == MAX_DETOURS:
            break
        worst = _trace(state, tables, unit, flying, flight if flying else kind.move, hex)
        if worst == NO_WAY:
            adjust(state, flying, hex, BARRED)
        else:
            markdown = _markdown(state, tables, unit, flying, hex, worst)
            if markdown <= 0 or doubts == SECOND_THOUGHTS or state.survey.adjustment[int(flying), hex]:
                break
            adjust(state, flying, hex, -markdown)
            doubts += 1
        if flying:
            intent.prized = 0
            air_score, air_end = best_in_air(state, tables, unit, flight)
        else:
            intent.prized = prized
            score, end = best_on_ground(state, tables, unit, kind.move)
    if state.explaining:
        for way in range(1 + may_fly):
            intent.prized = prized * (way == 0)
            explain_ends(state, tables, index, way > 0, flight if way else kind.move)
