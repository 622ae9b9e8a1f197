"""What each point in a unit's reach is worth as the end of its move, 32 points at a time."""

from typing import Any

from balancer.games.battlesuit.lore import HARM_ROW, NO_STRENGTH
from balancer.games.battlesuit.player.appraisal import rank_of, strongest_weapon
from balancer.games.battlesuit.player.fields import (
    AIM_ZERO,
    GROUND,
    LAST_LANE,
    THREAT_ZERO,
    crowding_for,
    danger_in_the_air,
    point_parts,
    point_terms,
)
from balancer.games.battlesuit.rules.movement import points_left
from balancer.games.battlesuit.state import Purpose, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.games.battlesuit.terrain import OPEN_BITS, OPEN_POINTS
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.lanes import (
    LANES,
    Lanes,
    bit_count,
    capped_sum,
    greater,
    lane_numbers,
    lesser,
    load,
    look_up,
    lowest_bit,
    prefetch,
    splat,
    top_of,
    total,
    where,
)
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note_option
from balancer.kernel.records import CACHE_LINE

BARRED = -32768
WORST_BASE = -14000


@inlined
def shots_of(state: State, unit: Unit) -> int:
    """Where in `lore.harms` his shots at the usual enemy start, by the field of aim."""
    return state.desk.temper.enemy_column + strongest_weapon(unit) - AIM_ZERO


@inlined
def risks_of(state: State, unit: Unit) -> int:
    """Where the shots at him start, by the fields of enemy strength."""
    return state.desk.temper.own_column + unit.kind * 2 * HARM_ROW + NO_STRENGTH - THREAT_ZERO - unit.ecm


@inlined
def risk_weight(state: State, unit: Unit, layer: int) -> int:
    temper = state.desk.temper
    return temper.risks[layer] * temper.cares[rank_of(unit)] >> 8


@inlined
def rest_for(state: State, unit: Unit) -> int:
    """The gain from drawing no reaction fire, which does not keep a heavy weapon out of range."""
    return state.desk.temper.rest * (unit.purpose != Purpose.STALK)


@inlined
def _terms(state: State, tables: Tables, unit: Unit, layer: int, afoot: bool, still: int) -> Any:
    """What `_parts` needs that is the same for every point."""
    desk, temper, errand, harms = state.desk, state.desk.temper, state.desk.errand, tables.lore.harms
    shots = load(harms, shots_of(state, unit)) * temper.shot
    shots = shots if unit.attack else where(1 << LAST_LANE, temper.spotting, 0)
    risks = load(harms, risks_of(state, unit)) * -risk_weight(state, unit, layer)
    reactions = load(harms, risks_of(state, unit) + tables.numbers.reaction) * -temper.crossing
    ways = tables.terrain.walk[unit.hex] if afoot else tables.lore.distances[unit.hex]
    goals = tables.lore.distances[errand.goal]
    to_go, points = max(goals[unit.hex], errand.standoff), points_left(unit)
    aim = (errand.standoff + 0, errand.pull + 0, errand.arrival * (to_go <= points), errand.fee + 0)
    rows = (ways, goals, desk.aim if unit.attack else desk.sighted)
    return rows, (shots, risks, reactions), aim, (layer, afoot, points, to_go, still)


@inlined
def _parts(state: State, terms: Any, start: int) -> Any:
    """For 32 points: which he can reach, and the parts of their scores."""
    (ways, goals, aims), (shots, risks, reactions), (standoff, pull, arrival, fee), mover = terms
    layer, afoot, points, to_go, still = mover
    desk, way, goal, toll = state.desk, load(ways, start), load(goals, start), load(state.toll, start) * (1 - layer)
    if afoot:
        here, cost, open_points = way < 0, (way >> OPEN_BITS) + toll, way & OPEN_POINTS
    else:
        here, cost, open_points = way == 0, way + toll, lesser(greater(way - 1, 0), OPEN_POINTS)
    progress = (to_go - greater(goal, standoff)) * pull
    if arrival:
        progress += where((goal == 0) & (greater(cost, 0) + (toll + 1) * fee <= points), arrival, 0)
    return (
        cost <= points,
        load(desk.layers[layer].base, start),
        look_up(shots, load(aims, start)),
        where(here, still, 0),
        look_up(risks, load(desk.layers[layer].worst, start)),
        look_up(reactions, load(desk.strongest, start)) * open_points,
        progress,
    )


@inlined
def _span(tables: Tables, unit: Unit) -> tuple[int, int]:
    """The vectors that cover his reach. Their number depends on his move alone, so the loop predicts."""
    reach = points_left(unit) * tables.terrain.stride
    length = min(2 * reach + LANES & -LANES, tables.grid.width)
    first = max(min(unit.hex - reach, tables.grid.width - length), 0)
    return first, first + length


@inlined
def fetch_walks(tables: Tables, unit: Unit) -> None:
    """Start reading what `best_walk` will need for him."""
    start, end = _span(tables, unit)
    while start < end:
        prefetch(tables.terrain.walk[unit.hex], start)
        start += CACHE_LINE


@inlined
def _lane(values: Lanes, lane: int) -> int:
    return total(where(1 << lane, values, 0))


@compiled
def _explain_point(state: State, tables: Tables, parts: Any, layer: int, start: int, lane: int) -> None:
    """The parts of a score that are the same for every unit."""
    desk, route = state.desk, state.routes[state.side]
    cover, cohesion, flank, whim = point_parts(state, tables, point_terms(state, tables), start)
    danger = load(desk.danger, start)
    danger = danger if layer == GROUND else danger_in_the_air(state, load(state.shelter, start), danger)
    parts.cover, parts.danger = _lane(cover, lane) * (1 - layer), -_lane(danger, lane)
    parts.cohesion, parts.flank_pull, parts.whim = _lane(cohesion, lane), _lane(flank, lane), _lane(whim, lane)
    parts.route = -route.costs[route.row + start + lane] if route.followed else 0
    named = parts.cover + parts.danger + parts.cohesion + parts.flank_pull + parts.whim + parts.route
    crowd, each = desk.layers[layer].base[start + lane] - named, desk.crowding[start + lane]
    flat = crowd * crowding_for(state, tables, state.side) // max(each, 1)
    parts.dispersal = flat * tables.lore.outlooks[enemy_of(state.side)].races
    parts.crowding, parts.spillover = flat - parts.dispersal, crowd - flat


@compiled
def _explain(state: State, tables: Tables, index: int, layer: int, afoot: bool, still: int) -> None:
    unit, temper = state.units[index], state.desk.temper
    terms, (first, end) = _terms(state, tables, unit, layer, afoot, still), _span(tables, unit)
    for start in range(first, end, LANES):
        reachable, base, shot, standing, worst, crossing, progress = _parts(state, terms, start)
        while reachable:
            lane = lowest_bit(reachable)
            reachable &= reachable - 1
            score = _lane(base + shot + standing + worst + crossing, lane) + _lane(progress, lane)
            parts = note_option(state, tables, index, start + lane, NOBODY, score - temper.flight * layer)
            _explain_point(state, tables, parts, layer, start, lane)
            parts.flight = -temper.flight * layer
            parts.rest = rest_for(state, unit) * (start + lane == unit.hex and afoot and not unit.doing.moved)
            halt = (_lane(standing, lane) - parts.rest) * (unit.attack > 0)
            parts.standing = halt * (unit.purpose == Purpose.FIGHT)
            parts.shot, parts.pausing = _lane(shot, lane) * (unit.attack > 0), halt - parts.standing
            parts.spotting = (_lane(shot + standing, lane) - parts.rest) * (unit.attack == 0)
            parts.worst, parts.crossing = _lane(worst, lane), _lane(crossing, lane)
            parts.closing = _lane(progress, lane) * (unit.purpose == Purpose.FIGHT)
            parts.stalk = _lane(progress, lane) * (unit.purpose == Purpose.STALK)
            parts.advance = _lane(progress, lane) - parts.closing - parts.stalk
            tables.log[min(state.logged, len(tables.log)) - 1].jump = layer


@inlined
def _best_point(state: State, tables: Tables, index: int, layer: int, afoot: bool, still: int) -> tuple[int, int, int]:
    """The best score, its point, and at least how many points were weighed. `still` is the gain from staying."""
    unit = state.units[index]
    terms, (start, end) = _terms(state, tables, unit, layer, afoot, still), _span(tables, unit)
    best, found, hexes = splat(BARRED), splat(0), lane_numbers() + start
    while start < end:
        reachable, base, shot, standing, worst, crossing, progress = _parts(state, terms, start)
        score = capped_sum(base + shot + worst + crossing + standing, progress)
        better = reachable & (score > best)
        best, found = where(better, score, best), where(better, hexes, found)
        start, hexes = start + LANES, hexes + LANES
    if state.explaining:
        _explain(state, tables, index, layer, afoot, still)
    hex, score = top_of(best, found)
    return score, hex, bit_count(best > BARRED)


@inlined
def best_walk(state: State, tables: Tables, index: int, still: int) -> tuple[int, int, int]:
    return _best_point(state, tables, index, GROUND, True, still)


@compiled
def worth_of_staying(state: State, tables: Tables, unit: Unit, still: int) -> int:
    """What `best_walk` gives his own point."""
    terms = _terms(state, tables, unit, GROUND, True, still)
    _, base, shot, standing, worst, _, _ = _parts(state, terms, unit.hex & -LANES)
    return _lane(base + shot + standing + worst, unit.hex & LAST_LANE)


@compiled
def best_flight(state: State, tables: Tables, index: int, layer: int, still: int) -> tuple[int, int, int]:
    """To a landing, or to a point in the air."""
    return _best_point(state, tables, index, layer, False, still)
