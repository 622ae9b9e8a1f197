"""Where a unit ends its move. Every point in reach is scored, 32 at a time, on the ground and then in the air."""

from typing import Any

from balancer.games.battlesuit.lore import FULL_HARM, NO_STRENGTH
from balancer.games.battlesuit.player.appraisal import WHOLE, strongest_weapon
from balancer.games.battlesuit.player.errands import choose_errand
from balancer.games.battlesuit.player.fields import (
    AIM_ZERO,
    AIR,
    GROUND,
    LAST_LANE,
    MOST_CROWDED,
    THREAT_ZERO,
    harm_by_lane,
    point_parts,
    point_terms,
    usual_profile,
)
from balancer.games.battlesuit.rules.movement import points_left
from balancer.games.battlesuit.state import Purpose, State, Tactic, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import (
    LANES,
    Lanes,
    bit_count,
    capped_sum,
    greater,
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
from balancer.kernel.limits import NOBODY, NOWHERE
from balancer.kernel.log import note_option

BARRED = -32768
WORST_BASE = -14000
OPEN_POINTS = 3
"""Crossing more open points than this is no worse: each enemy reacts only once."""
SPOTTING = FULL_HARM // 2
"""The harm that having an enemy in sight stands for."""


@inlined
def _shot_harm(state: State, tables: Tables, unit: Unit, aim: int) -> int:
    strength = NO_STRENGTH + strongest_weapon(unit) + aim - AIM_ZERO
    return tables.lore.harm[usual_profile(tables, enemy_of(unit.side)), strength]


@inlined
def _risk_weight(state: State, unit: Unit, layer: int) -> int:
    """In the air the field of danger, which counts cover, does not hold. The worst shot stands in for it."""
    weights = state.players[state.side].weights
    care = WHOLE + max(weights.care * (unit.heavy > 0), weights.command_care * unit.precious)
    return (weights.worst + weights.danger * layer) * state.desk.caution * care >> 8


@inlined
def _standing_weight(state: State, unit: Unit) -> int:
    weights = state.players[unit.side].weights
    # A side that is forced to close halts less, and one that has thrown caution away not at all.
    fighting = (weights.standing * (WHOLE + state.desk.caution) >> 5) * (state.desk.caution > 0)
    return fighting if unit.purpose == Purpose.FIGHT else weights.pausing


@inlined
def _resting(state: State, unit: Unit) -> int:
    return (state.players[unit.side].weights.rest * state.desk.caution >> 4) * (unit.jump == 0)


@inlined
def _standing_still(state: State, tables: Tables, unit: Unit) -> int:
    """The gain from firing twice or targeting where he is, and from drawing no reaction fire."""
    desk, weights = state.desk, state.players[unit.side].weights
    spotting = weights.spotting * SPOTTING * ((desk.sighted[unit.hex] > 0) | (unit.jump > 0))
    standing = _standing_weight(state, unit) * _shot_harm(state, tables, unit, desk.aim[unit.hex])
    return ((standing if unit.attack else spotting) + _resting(state, unit)) * (not unit.doing.moved)


@inlined
def _popping_up(state: State, tables: Tables, unit: Unit) -> int:
    """The gain from jumping straight up to see the best target, less the risk of being seen by all."""
    desk, weights = state.desk, state.players[unit.side].weights
    harm = tables.lore.harm[(unit.side * tables.kind_count + unit.kind) * 2]
    zero = NO_STRENGTH - THREAT_ZERO - unit.ecm
    risk = _risk_weight(state, unit, AIR) * (
        harm[zero + desk.sky_menace + desk.dread] - harm[zero + desk.layers[AIR].worst[unit.hex]]
    )
    shot = _shot_harm(state, tables, unit, max(desk.sky_lure, 0)) - _shot_harm(state, tables, unit, desk.aim[unit.hex])
    spotting = 2 * weights.spotting * SPOTTING * ((desk.sighted[unit.hex] == 0) & (desk.sky_lure > 0))
    return ((weights.shot + _standing_weight(state, unit)) * shot if unit.attack else spotting) - max(risk, 0)


@inlined
def _terms(state: State, tables: Tables, unit: Unit, layer: int, still: int) -> Any:
    """What `_parts` needs that is the same for every point."""
    desk, weights, errand = state.desk, state.players[unit.side].weights, state.desk.errand
    profile, first = (unit.side * tables.kind_count + unit.kind) * 2, -THREAT_ZERO - unit.ecm
    shots = harm_by_lane(tables, usual_profile(tables, enemy_of(unit.side)), strongest_weapon(unit) - AIM_ZERO)
    shots = shots * weights.shot if unit.attack else where(1 << LAST_LANE, weights.spotting * SPOTTING, 0)
    risks = harm_by_lane(tables, profile, first) * -_risk_weight(state, unit, layer)
    reactions = harm_by_lane(tables, profile, first + tables.numbers.reaction)
    reactions *= -(weights.crossing * desk.caution + 8 >> 4)
    distance = tables.lore.distances[unit.hex]
    walk = distance if layer | unit.jump else tables.terrain.walk[unit.hex]
    rows = (distance, walk, tables.lore.distances[state.desk.errand.goal], desk.aim if unit.attack else desk.sighted)
    to_go = max(tables.lore.distances[state.desk.errand.goal][unit.hex], errand.standoff)
    return rows, (shots, risks, reactions), (layer, points_left(unit), to_go, still, 0 + (unit.jump > 0))


@inlined
def _parts(state: State, terms: Any, start: int) -> Any:
    """For 32 points: which he can reach, and the parts of their scores."""
    (distances, walks, goals, aims), (shots, risks, reactions), (layer, points, to_go, still, airborne) = terms
    desk, errand = state.desk, state.desk.errand
    distance, walk, goal = load(distances, start), load(walks, start), load(goals, start)
    toll, here = load(state.toll, start) * (1 - layer), distance == 0
    cost = where(here, toll * airborne, walk + toll)
    progress = (to_go - greater(goal, errand.standoff)) * errand.pull
    if to_go <= points and errand.arrival:
        progress += where((goal == 0) & (cost + (toll + 1) * errand.fee <= points), errand.arrival, 0)
    open_points = lesser(greater(distance + distance - walk - 1, 0), OPEN_POINTS)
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
def _span(tables: Tables, unit: Unit) -> Any:
    """The starts of the vectors that cover his reach. Their number depends on his move alone, so the loop predicts."""
    reach = points_left(unit) * tables.terrain.stride
    length = min(2 * reach + LANES & -LANES, tables.grid.width)
    first = max(min(unit.hex - reach, tables.grid.width - length), 0)
    return range(first, first + length, LANES)


@inlined
def _lane(values: Lanes, lane: int) -> int:
    return total(where(1 << lane, values, 0))


@compiled
def _explain(state: State, tables: Tables, index: int, layer: int, still: int) -> None:
    unit = state.units[index]
    terms, flight = _terms(state, tables, unit, layer, still), state.players[unit.side].weights.flight * layer
    for start in _span(tables, unit):
        reachable, base, shot, standing, worst, crossing, progress = _parts(state, terms, start)
        cover, cohesion, flank, whim = point_parts(state, tables, point_terms(state, tables), start)
        cover, danger = cover * (1 - layer), load(state.desk.danger, start) * (layer - 1)
        while reachable:
            lane = lowest_bit(reachable)
            reachable &= reachable - 1
            score = _lane(base + shot + standing + worst + crossing, lane) + _lane(progress, lane) - flight
            parts = note_option(state, tables, index, start + lane, NOBODY, score)
            parts.cover, parts.cohesion, parts.flank_pull = (
                _lane(cover, lane),
                _lane(cohesion, lane),
                _lane(flank, lane),
            )
            parts.whim, parts.danger, parts.flight = _lane(whim, lane), _lane(danger, lane), -flight
            parts.crowding = _lane(base - cover - cohesion - flank - whim - danger, lane)
            parts.rest = _resting(state, unit) * (start + lane == unit.hex and layer == GROUND and not unit.doing.moved)
            halt = (_lane(standing, lane) - parts.rest) * (unit.attack > 0)
            parts.standing = halt * (unit.purpose == Purpose.FIGHT)
            parts.shot, parts.pausing = _lane(shot, lane) * (unit.attack > 0), halt - parts.standing
            parts.spotting = (_lane(shot + standing, lane) - parts.rest) * (unit.attack == 0)
            parts.worst, parts.crossing = _lane(worst, lane), _lane(crossing, lane)
            parts.closing = _lane(progress, lane) * (unit.purpose == Purpose.FIGHT)
            parts.advance = _lane(progress, lane) - parts.closing
            tables.log[min(state.logged, len(tables.log)) - 1].jump = layer


@inlined
def _best_point(state: State, tables: Tables, index: int, layer: int, still: int) -> tuple[int, int, int]:
    """The best score, its point, and the number of points weighed."""
    unit = state.units[index]
    terms = _terms(state, tables, unit, layer, still)
    best, starts, options = splat(BARRED), splat(0), 0
    for start in _span(tables, unit):
        reachable, base, shot, standing, worst, crossing, progress = _parts(state, terms, start)
        score = capped_sum(base + shot + standing + worst + crossing, progress)
        better = reachable & (score > best)
        best, starts = where(better, score, best), where(better, start, starts)
        options += bit_count(reachable)
    if state.explaining:
        _explain(state, tables, index, layer, still)
    store(state.desk.found, 0, starts + lane_numbers())
    score = largest(best)
    return score, state.desk.found[lowest_bit(best == score)] + 0, options


@compiled
def _best_in_air(state: State, tables: Tables, index: int, still: int) -> tuple[int, int, int]:
    return _best_point(state, tables, index, AIR, still)


@inlined
def _may_fly(state: State, tables: Tables, unit: Unit) -> bool:
    able = tables.numbers.kinds[unit.kind].flies & (not unit.doing.landed) & (points_left(unit) > 0)
    return able & may_use(state, unit.side, Tactic.JUMPING)


@inlined
def _flight_could_pay(state: State, tables: Tables, unit: Unit, bound: int, popping_up: int) -> bool:
    """Flight gives up cover, so it is weighed only if it would gain more than that and its own cost."""
    errand, goal = state.desk.errand, tables.lore.distances[state.desk.errand.goal]
    flown = max(goal[unit.hex] - points_left(unit), errand.standoff)
    gain = (max(goal[bound], errand.standoff) - flown) * errand.pull + errand.arrival * (flown == 0)
    weights = state.players[unit.side].weights
    return max(gain, popping_up) > weights.flight - (state.shelter[bound] * weights.cover * state.desk.caution >> 4)


@compiled
def choose_move(state: State, tables: Tables, index: int) -> bool:
    """Sets the unit's `purpose`, `bound` and `flying`. Returns whether it had a choice."""
    unit, desk = state.units[index], state.desk
    weights, ground, air = state.players[unit.side].weights, desk.layers[GROUND].base, desk.layers[AIR].base
    unit.precious = index == state.commands[unit.side].commander
    unit.purpose = choose_errand(state, tables, unit)
    # He does not crowd himself, unless he has only just entered and so is not in the fields.
    alone = weights.crowding * (not unit.doing.moved) * (state.crowd[unit.hex] <= MOST_CROWDED)
    standing = _standing_still(state, tables, unit)
    score, bound, options = BARRED, unit.hex + 0, 0
    if not unit.doing.jumped:
        score, bound, options = _best_point(state, tables, index, GROUND, standing * (unit.jump == 0) + alone)
    flying = options == 0
    if flying:
        bound = unit.hex
    flies = unit.jump > 0 or _may_fly(state, tables, unit)
    still = _popping_up(state, tables, unit) if flies and unit.jump == 0 else standing
    if unit.jump or (flies and _flight_could_pay(state, tables, unit, bound, still)):
        in_air, over, further = _best_in_air(state, tables, index, still + alone)
        options += further
        if flying or in_air - weights.flight > score:
            bound, flying = over, True
    unit.bound, unit.flying = bound, flying
    ground[unit.hex] += alone
    air[unit.hex] += alone
    ground[bound] = max(ground[bound] - weights.crowding, WORST_BASE)
    air[bound] = max(air[bound] - weights.crowding, WORST_BASE)
    return options > 1


@inlined
def plot_path(state: State, tables: Tables, unit: Unit, by_air: bool) -> int:
    """Fills `desk.path` with the least exposed of the shortest ways, last point first. Returns its length."""
    desk, hex = state.desk, unit.bound + 0
    walk = tables.lore.distances[unit.hex] if by_air else tables.terrain.walk[unit.hex]
    worst, length = desk.layers[0 + by_air].worst, 0
    desk.path[0] = hex
    while walk[hex] > 1:
        least = 1 << 40
        for direction in range(DIRECTIONS):
            before = tables.terrain.around[hex, direction]
            cost = walk[before] + state.toll[before] * (not by_air) + LANES * (walk[before] >= walk[hex])
            least = min(least, (cost * LANES + (worst[before] & LAST_LANE)) << 12 | before)
        length, hex = length + 1, least & NOWHERE
        desk.path[length] = hex
    return length + (unit.bound != unit.hex)
