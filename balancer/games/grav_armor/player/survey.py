"""What the moving player sees of the enemy's guns, summed over the hexes once a phase."""

from typing import Any

from balancer.games.grav_armor.ground import RANGES, load_row
from balancer.games.grav_armor.roster import USUAL_FRAILTY
from balancer.games.grav_armor.rules.presence import slot_of, vectors_of
from balancer.games.grav_armor.state import FLIGHT, NO_KIND, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.weights import WHOLE, WHOLE_SHIFT
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import LANES, Lanes, greater, lesser, load, lowest_bit, prefetch, splat, store, where
from balancer.kernel.records import CACHE_LINE

BLOCKED = 8000
"""More than all guns: added where the enemy bars the way."""
BARRED = -16000
"""The company of a hex in which no move may end."""
HORIZON = 10
"""Enemies further off than this are all as good as absent."""
CERTAIN = 72
"""Risks are kept in 72nds."""
SECOND_HIT = 32
"""Past about half a hit, more guns mostly hit what is already hit: the risk is this and a quarter of the hits."""
MOST_MATES = 4
SMALL_MAP = 768

Sums = tuple[Lanes, Lanes, Lanes, Lanes, Lanes]
"""For 32 hexes: the distance to the nearest enemy, the spent guns that bear, and the survey's sky, watch and punch."""


@inlined
def window(tables: Tables, origin: int, radius: int) -> tuple[int, int]:
    """The vectors of a row of hexes that hold all those within this distance of an origin."""
    span = tables.ground.windows[radius, origin]
    return span.first, span.end


@inlined
def _fetch_two(row: Any, start: int) -> None:
    """The tables outgrow the nearest caches, so their lines are asked for a little before they are read."""
    prefetch(row, start)
    prefetch(row, start + CACHE_LINE)


@inlined
def fetch_start(tables: Tables, unit: Unit) -> None:
    """Ask for the first of the costs that a unit's move will read, which on a small map are all."""
    origin, rows = unit.intent.origin, tables.ground.rows
    first, _ = window(tables, origin, tables.kinds[unit.kind].move)
    _fetch_two(rows, tables.ground.row_starts[origin, unit.role] + first)
    _fetch_two(rows, tables.ground.row_starts[origin, unit.role] + first + 2 * CACHE_LINE)
    _fetch_two(rows, unit.intent.goal_row + first)
    _fetch_two(rows, unit.intent.goal_row + first + 2 * CACHE_LINE)


@inlined
def fetch_rows(tables: Tables, unit: Unit) -> None:
    """Ask for the costs that a unit's move will read."""
    origin, rows = unit.intent.origin, tables.ground.rows
    start, end = window(tables, origin, tables.kinds[unit.kind].move)
    while start < end + LANES:
        prefetch(rows, tables.ground.row_starts[origin, unit.role] + start)
        prefetch(rows, unit.intent.goal_row + start)
        start += CACHE_LINE


@inlined
def risk_of(hits: Lanes) -> Lanes:
    """The chance of a hit, from the hits expected."""
    return lesser(lesser(hits, (hits >> 2) + SECOND_HIT), CERTAIN)


@inlined
def _bears(state: State, tables: Tables, gun: int, start: int) -> tuple[Lanes, int, int, Lanes]:
    """A gun's distances, the hexes in its range, those that it also detects, and its strength in each."""
    guns = state.guns
    distance = load_row(tables.ground, RANGES, guns.hex[gun], start)
    in_range = distance <= guns.reach[gun]
    seen = in_range & (load(tables.ground.between[guns.lines[gun]], start) + load(state.veil, start) <= guns.ew[gun])
    return distance, in_range, seen, where(distance <= 1, guns.near[gun], guns.far[gun])


@compiled
def add_gun(state: State, tables: Tables, index: int, number: int, sign: int) -> None:
    """Add a weapon to the ready guns, or with a sign of -1 take out one that is about to fire."""
    survey, gun = state.survey, slot_of(index) + number * state.guns.second
    weight = state.guns.weight[gun] * sign
    first, end = window(tables, state.guns.hex[gun], state.guns.reach[gun])
    for start in range(first, end, LANES):
        _, in_range, seen, punch = _bears(state, tables, gun, start)
        store(survey.sky, start, load(survey.sky, start) + where(in_range, weight, 0))
        store(survey.watch, start, load(survey.watch, start) + where(seen, weight, 0))
        store(survey.punch, start, load(survey.punch, start) + where(seen, punch * sign, 0))


@compiled
def _mark_search(state: State, tables: Tables) -> None:
    search = state.players[state.side].weights.search
    for start in vectors_of(state, enemy_of(state.side)):
        counters = load(state.roll.hiding, start) != 0
        while counters:
            hex = state.roll.hex[start + lowest_bit(counters)]
            counters &= counters - 1
            for direction in range(DIRECTIONS):
                state.survey.lure[tables.grid.neighbours[hex, direction]] = search


@compiled
def _mark_arrivals(state: State, tables: Tables) -> None:
    """Enemies who enter in the next phase are as near as their edge."""
    for index in range(len(tables.groups)):
        group = tables.groups[index]
        if group.side != state.side and group.enters and group.arrives == state.turn + (state.side != state.first):
            for start in range(0, tables.grid.width, LANES):
                steps = load_row(tables.ground, FLIGHT, tables.deployments[index].origin, start)
                nearness = greater(load(state.survey.nearness, start), HORIZON - 1 - steps)
                store(state.survey.nearness, start, nearness)


@inlined
def _with_gun(state: State, tables: Tables, sums: Sums, gun: int, is_ready: bool, start: int) -> Sums:
    nearest, spent, sky, watch, punch = sums
    distance, in_range, seen, strength = _bears(state, tables, gun, start)
    weight = state.guns.weight[gun]
    if is_ready:
        sky, watch = where(in_range, sky + weight, sky), where(seen, watch + weight, watch)
        punch = where(seen, punch + strength, punch)
    else:
        spent = where(seen, spent + weight, spent)
    return lesser(nearest, distance), spent, sky, watch, punch


@inlined
def _with_guns(state: State, tables: Tables, sums: Any, base: int, guns: int, are_ready: bool, starts: Any) -> Any:
    """Add the guns whose bits are set to the sums of three vectors."""
    while guns:
        gun = base + lowest_bit(guns)
        guns &= guns - 1
        _fetch_two(tables.ground.between[state.guns.lines[gun]], starts[2] + CACHE_LINE)
        sums = (
            _with_gun(state, tables, sums[0], gun, are_ready, starts[0]),
            _with_gun(state, tables, sums[1], gun, are_ready, starts[1]),
            _with_gun(state, tables, sums[2], gun, are_ready, starts[2]),
        )
    return sums


@inlined
def _keep(state: State, sums: Sums, start: int) -> None:
    survey, (nearest, spent, sky, watch, punch) = state.survey, sums
    blocked = where(load(state.lineups[enemy_of(state.side)].blocks, start) > 0, BLOCKED, 0)
    store(survey.sky, start, sky + blocked)
    store(survey.watch, start, watch + blocked)
    store(survey.punch, start, punch)
    store(survey.exposure, start, risk_of((watch + spent) * greater(USUAL_FRAILTY - load(state.cover, start), 1)))
    store(survey.nearness, start, HORIZON - nearest)
    store(survey.lure, start, 0)


@inlined
def _sum_guns(state: State, tables: Tables, low: int, middle: int, high: int) -> None:
    """For three vectors at once, which share the work of reading a gun."""
    nothing = splat(HORIZON), splat(0), splat(0), splat(0), splat(0)
    sums, starts, base = (nothing, nothing, nothing), (low, middle, high), 0
    radius, rows = max(HORIZON - 1, tables.ground.reach), tables.grid.r
    top, bottom = rows[low] - radius, rows[min(high + LANES, tables.grid.count) - 1] + radius
    while base < state.guns.count:
        near = (load(state.guns.r, base) >= top) & (load(state.guns.r, base) <= bottom)
        ready = near & (load(state.guns.ready, base) != 0)
        sums = _with_guns(state, tables, sums, base, ready, True, starts)
        sums = _with_guns(state, tables, sums, base, near & ~ready, False, starts)
        base += LANES
    _keep(state, sums[0], low)
    _keep(state, sums[1], middle)
    _keep(state, sums[2], high)


@compiled
def survey_enemy(state: State, tables: Tables) -> None:
    enemy, last = state.lineups[enemy_of(state.side)], tables.grid.width - LANES
    for start in range(0, tables.grid.width, 3 * LANES):
        _sum_guns(state, tables, start, min(start + LANES, last), min(start + 2 * LANES, last))
    state.survey.prize_for = NO_KIND
    _mark_arrivals(state, tables)
    if enemy.hidden:
        _mark_search(state, tables)


@compiled
def mark_company(state: State, tables: Tables) -> None:
    """An empty hex is worth its lure, a shared one costs, and a full one or the enemy's is barred.

    Shared objectives are left to `refresh_company`.
    """
    crowding = state.players[state.side].weights.crowding
    for start in range(0, tables.grid.width, LANES):
        mates = load(state.lineups[state.side].stack, start)
        company = where(mates == 0, load(state.survey.lure, start), lesser(mates, MOST_MATES) * -crowding)
        is_barred = (mates >= tables.stacking) | (load(state.survey.sky, start) >= BLOCKED)
        store(state.survey.company, start, where(is_barred, BARRED, company))
    for site in range(len(tables.objectives)):
        refresh_company(state, tables, state.sites[site].hex)


@inlined
def refresh_company(state: State, tables: Tables, hex: int) -> None:
    """After the stack in one hex has changed."""
    mates, weights = state.lineups[state.side].stack[hex], state.players[state.side].weights
    share = WHOLE * (mates == 0) + weights.garrison * ((mates != 0) & (state.city[hex] != 0))
    company = (state.survey.lure[hex] * share >> WHOLE_SHIFT) - min(mates, MOST_MATES) * weights.crowding
    is_barred = (mates >= tables.stacking) | (state.survey.sky[hex] >= BLOCKED)
    state.survey.company[hex] = company + (BARRED - company) * is_barred
