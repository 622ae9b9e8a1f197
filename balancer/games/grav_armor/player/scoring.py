"""Scores the hexes in which a move could end, 32 at a time."""

from balancer.games.grav_armor.player.firing import expected_harm
from balancer.games.grav_armor.player.survey import HORIZON, window
from balancer.games.grav_armor.rules.presence import distances
from balancer.games.grav_armor.state import FLIGHT, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import (
    LANES,
    Lanes,
    bit_count,
    greater,
    high_product,
    lane_numbers,
    largest,
    lesser,
    load,
    look_up,
    lowest_bit,
    splat,
    store,
    total,
    where,
)
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY
from balancer.kernel.log import note_option

CERTAIN = 72
"""Risks are kept in 72nds."""
SECOND_HIT = 32
"""Past about half a hit, more guns mostly hit what is already hit: the risk is this and a quarter of the hits."""
RISK_SHIFT = 8
SURVIVAL_SCALE = (1 << 15) // (CERTAIN + 1)
MAX_PRIZE = 4000
MAX_PROGRESS = 40
MOST_MATES = 4
TAKE_OFF = 10
"""What any flight costs, so that a unit drives where that does as well."""
BARRED = -8000
"""The adjustment of a hex to which no way was found."""
WORST = -32000
OPTIONS_EXPLAINED = 3


@inlined
def clear_prizes(state: State, first: int, end: int) -> None:
    for start in range(first, end, LANES):
        store(state.survey.prize, start, 0)


@compiled
def mark_shots(state: State, tables: Tables, unit: Unit, radius: int) -> bool:
    """Make each hex's prize the best shot that a unit would have from it, and say whether there are any to be had."""
    intent, enemy = state.intent, enemy_of(unit.side)
    weapon, weight = tables.kinds[unit.kind].weapons[0], state.players[unit.side].weights.shot
    centre, is_marked = tables.ground.origin_hex[intent.origin], False
    spread = 0 if intent.origin < tables.grid.count else FAR
    first, end = window(tables, intent.origin, radius)
    for base in range(0, state.mustered[enemy], LANES):
        targets = distances(tables, state.lineups[enemy], base, centre) <= radius + weapon.range + spread
        while targets:
            target = state.units[enemy * MAX_SIDE_UNITS + base + lowest_bit(targets)]
            targets &= targets - 1
            if target.hidden:
                continue
            if not is_marked:
                clear_prizes(state, first, end)
                is_marked = True
            far = min(expected_harm(state, tables, unit, weapon, target, False, 0) * weight >> WHOLE_SHIFT, MAX_PRIZE)
            near = min(expected_harm(state, tables, unit, weapon, target, True, 0) * weight >> WHOLE_SHIFT, MAX_PRIZE)
            reach = 1 if target.sheltered & (state.city[target.hex] != 0) else weapon.range
            spare = unit.ew - state.veil[target.hex] * (not target.airborne)
            ranges = tables.grid.distance[target.hex]
            between = tables.ground.between[tables.grid.count if unit.airborne | target.airborne else target.hex]
            low, high = window(tables, target.hex, reach)
            for start in range(max(first, low), min(end, high), LANES):
                distance = load(ranges, start)
                seen = (distance <= reach) & (load(between, start) <= spare)
                shot = where(seen, where(distance <= 1, near, far), 0)
                store(state.survey.prize, start, greater(load(state.survey.prize, start), shot))
    return is_marked


@inlined
def _risk(hits: Lanes) -> Lanes:
    """The chance of a hit, from the hits expected."""
    return lesser(lesser(hits, (hits >> 2) + SECOND_HIT), CERTAIN)


@inlined
def _legal(state: State, tables: Tables, unit: Unit, way: int, budget: int, start: int) -> int:
    """The hexes in which it may end. G15: one step is always allowed."""
    passed, adjustment = (
        load(tables.ground.through[way, state.intent.origin], start),
        load(state.survey.adjustment[int(way == FLIGHT)], start),
    )
    in_reach = (passed + load(state.entry[way], start) <= budget) | (passed == 0)
    has_room = (load(state.lineups[unit.side].stack, start) < state.intent.stacking) | (adjustment > 0)
    return in_reach & has_room & (load(state.lineups[enemy_of(unit.side)].blocks, start) == 0) & (adjustment > BARRED)


@inlined
def _parts(state: State, tables: Tables, unit: Unit, flying: bool, start: int) -> tuple[Lanes, ...]:
    """Progress, danger, exposure, prize, nearness, cover, company and adjustment."""
    intent, survey = state.intent, state.survey
    to_go = greater(load(tables.ground.through[intent.goal_way, intent.goal], start), intent.slack)
    progress = greater(lesser(intent.here - to_go, MAX_PROGRESS), -MAX_PROGRESS) * intent.pull
    cover = load(state.cover, start)
    harm = look_up(load(tables.kinds[unit.kind].harm, 0), cover)
    if flying:
        risk = _risk(load(survey.sky, start) * intent.frailty)
    else:
        guns = load(survey.watch, start)
        risk = _risk(greater(load(survey.punch, start) - guns * (cover + intent.guard), guns))
    danger = 0 - high_product(risk << RISK_SHIFT, harm * intent.peril)
    later_risk = _risk(load(survey.exposure, start) * greater(intent.frailty - cover, 1))
    exposure = 0 - high_product(later_risk << RISK_SHIFT, harm * intent.wariness)
    prize = high_product(load(survey.prize, start) * intent.prized, (CERTAIN - risk) * SURVIVAL_SCALE)
    nearness = HORIZON - load(survey.nearest, start)
    nearness = nearness * (intent.closeness - intent.flight) - TAKE_OFF if flying else nearness * intent.closeness
    mates = load(state.lineups[unit.side].stack, start)
    company = where(mates == 0, load(survey.lure, start) * intent.lured, lesser(mates, MOST_MATES) * -intent.crowding)
    adjustment = load(survey.adjustment[int(flying)], start)
    return progress, danger, exposure, prize, nearness, cover * intent.cover, company, adjustment


@inlined
def _scores(state: State, tables: Tables, unit: Unit, flying: bool, start: int) -> Lanes:
    progress, danger, exposure, prize, nearness, cover, company, adjustment = _parts(state, tables, unit, flying, start)
    return progress + danger + exposure + prize + nearness + cover + company + adjustment


@inlined
def noise(state: State, tables: Tables, start: int) -> Lanes:
    return load(tables.noise, state.intent.noise + start) >> state.intent.jitter


@inlined
def best_of(scores: Lanes, hexes: Lanes) -> tuple[int, int]:
    """The highest score, and its hex."""
    score = largest(scores)
    return score, largest(where(scores == score, hexes, 0))


@inlined
def _best_end(state: State, tables: Tables, unit: Unit, flying: bool, budget: int) -> tuple[int, int]:
    way = FLIGHT if flying else unit.role
    best, best_start, options = splat(WORST), splat(0), 0
    first, end = window(tables, state.intent.origin, budget)
    for start in range(first, end, LANES):
        legal = _legal(state, tables, unit, way, budget, start)
        scores = _scores(state, tables, unit, flying, start) + noise(state, tables, start)
        better = legal & (scores > best)
        best, best_start = where(better, scores, best), where(better, start, best_start)
        options += bit_count(legal)
    state.intent.options += options
    return best_of(best, best_start + lane_numbers())


@compiled
def best_on_ground(state: State, tables: Tables, unit: Unit, budget: int) -> tuple[int, int]:
    """The best score and its hex; WORST if there is none."""
    return _best_end(state, tables, unit, False, budget)


@compiled
def best_in_air(state: State, tables: Tables, unit: Unit, budget: int) -> tuple[int, int]:
    return _best_end(state, tables, unit, True, budget)


@compiled
def _lane(lanes: Lanes, bit: int) -> int:
    return total(where(bit, lanes, 0))


@compiled
def explain_ends(state: State, tables: Tables, index: int, flying: bool, budget: int) -> None:
    """Log the best few hexes of each vector, which include the best few of all."""
    unit = state.units[index]
    first, end = window(tables, state.intent.origin, budget)
    for start in range(first, end, LANES):
        legal = _legal(state, tables, unit, FLIGHT if flying else unit.role, budget, start)
        progress, danger, exposure, prize, nearness, cover, company, extra = _parts(state, tables, unit, flying, start)
        scores = progress + danger + exposure + prize + nearness + cover + company + extra
        for _ in range(min(OPTIONS_EXPLAINED, bit_count(legal))):
            score, lane = best_of(where(legal, scores, WORST), lane_numbers())
            hex, bit = start + lane, 1 << lane
            legal &= ~bit
            parts = note_option(state, tables, index, hex, NOBODY, score)
            bonus, lure, near = max(0, _lane(extra, bit)), max(0, _lane(company, bit)), _lane(nearness, bit)
            parts.advance, parts.exposure, parts.cover = _lane(progress, bit), _lane(exposure, bit), _lane(cover, bit)
            parts.caution, parts.crowding = _lane(danger + extra, bit) - bonus, _lane(company, bit) - lure
            parts.capture, parts.search = (lure, 0) if state.city[hex] else (0, lure)
            parts.ambush, parts.boarding = (bonus, 0) if unit.hidden else (0, bonus)
            parts.flight, parts.closeness = (near, 0) if flying else (0, near)
            parts.shot = _lane(prize, bit)
