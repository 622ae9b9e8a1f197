"""Scores every hex in the reach of the unit whose outlook it is, 32 at a time."""

from typing import NamedTuple

from balancer.games.ogre.layout import NOISE_MASK, Tables
from balancer.games.ogre.paths import Span
from balancer.games.ogre.player.marks import mark_distances
from balancer.games.ogre.rules.board import EVERY_DIRECTION, hex_distances
from balancer.games.ogre.state import State
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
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
    splat,
    store,
    top_of,
    total,
    where,
)
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note_option

ILLEGAL = -32_000
MOST_THREAT = 1000
OPTIONS_EXPLAINED = 4
BODY, ASTRAY = 3, 15
"""Within the first distance of its side's centre a unit is with the rest, and beyond the second it goes its own way."""


class Parts(NamedTuple):
    """The scores of some hexes, by feature. The first three are gains, and the rest are costs."""

    shot: Lanes
    cover: Lanes
    whim: Lanes
    closing: Lanes
    danger: Lanes
    tether: Lanes
    cohesion: Lanes
    stacking: Lanes
    hazard: Lanes


class Choice(NamedTuple):
    hex: int
    score: int
    options: int
    meets_enemy: bool
    meets_cut: bool
    """Whether any enemy, or any cut route, is within reach."""
    has_prey: bool
    """Whether any of those enemies is not `spurned`."""


@inlined
def absolute(lanes: Lanes) -> Lanes:
    return greater(lanes, 0 - lanes)


@inlined
def span_of(state: State, tables: Tables, number: int) -> Span:
    return tables.reach[state.outlook.route_class, state.outlook.points, state.outlook.hex, number]


@inlined
def _parts(state: State, tables: Tables, start: int) -> Parts:
    look, terrain = state.outlook, tables.terrain[state.outlook.terrain_class]
    routes, moves = tables.routes[look.route_class], lane_numbers() + start != look.hex
    straight = load(tables.distances, look.target_strip + start)
    away = where(straight <= look.sights, straight, load(routes[look.goal], start))
    exposed = lesser(load(state.threat, start), MOST_THREAT) * load(terrain.exposure, start)
    from_centre = load(tables.distances, look.centre_strip + start)
    is_ruin = load(state.cut, start) == EVERY_DIRECTION
    peril = where(is_ruin, load(terrain.peril, start), load(terrain.sure_peril, start))
    whim = high_product(load(tables.noise, start) * look.noise & NOISE_MASK, 2 * look.whim)
    return Parts(
        shot=load(state.shots, start),
        cover=load(terrain.shelter, start) * look.cover,
        whim=greater(whim, where(moves, 0, look.inertia)),
        closing=absolute(away - look.standoff) * look.closing,
        danger=look_up(load(look.risks, 0), lesser(high_product(exposed, look.fragility), LANES - 1)),
        tether=greater(absolute(load(routes[look.ward], start) - look.anchor) - look.slack, 0) * look.tether,
        cohesion=(lesser(greater(from_centre, BODY), ASTRAY) - BODY) * look.cohesion,
        stacking=load(state.load[look.side], start) * look.stacking,
        hazard=where(moves, peril, 0) * look.hazard,
    )


@inlined
def _sum_of(parts: Parts) -> Lanes:
    costs = parts.tether + parts.cohesion + (parts.stacking + parts.hazard) + (parts.closing + parts.danger)
    return parts.shot + parts.cover + parts.whim - costs


@inlined
def keep_best(best: Lanes, places: Lanes, scores: Lanes, start: int) -> tuple[Lanes, Lanes]:
    """The best score so far in each lane, and its hex."""
    return greater(best, scores), where(scores > best, lane_numbers() + start, places)


@compiled
def score_hexes(state: State, tables: Tables) -> Choice:
    """Fill `state.scores` for a lifted unit, as if no enemy or cut route were in its way, and find the best."""
    look = state.outlook
    best, places, options, enemies, cuts, prey = splat(ILLEGAL), splat(0), 0, 0, 0, 0
    for number in range(span_of(state, tables, 0).count):
        span = span_of(state, tables, number)
        start, in_reach = span.start, span.bits
        held = load(state.present[enemy_of(look.side)], start) != 0
        legal = in_reach & (load(state.load[look.side], start) <= look.room)
        scores = where(legal, _sum_of(_parts(state, tables, start)), ILLEGAL)
        options, enemies = options + bit_count(legal), enemies | in_reach & held
        cuts |= in_reach & (load(state.cut, start) != 0)
        prey |= legal & held & (load(state.spurned, start) == 0)
        store(state.scores, start, scores)
        best, places = keep_best(best, places, where(held, ILLEGAL, scores), start)
    hex, score = top_of(best, places)
    return Choice(hex, score, options, enemies != 0, cuts != 0, prey != 0)


@inlined
def is_cut_between(state: State, tables: Tables, hex: int, steps: int) -> bool:
    """Whether a cut route lies on any way of so many steps to a hex."""
    cuts = 0
    for number in range(span_of(state, tables, 0).count):
        start = span_of(state, tables, number).start
        from_start = hex_distances(tables, start, state.outlook.hex)
        between = (hex_distances(tables, start, hex) + from_start <= steps) & (from_start > 0)
        cuts |= between & (load(state.cut, start) != 0)
    return cuts != 0


@inlined
def is_enemy_between(state: State, tables: Tables, hex: int, steps: int) -> bool:
    """The same for an enemy. His units are the first of the marks."""
    enemies, count = 0, state.roster_size[enemy_of(state.outlook.side)]
    for start in range(0, count, LANES):
        by_way_of = mark_distances(state, tables, start, state.outlook.hex) + mark_distances(state, tables, start, hex)
        enemies |= (by_way_of <= steps) & (lane_numbers() + start < count)
    return enemies != 0


@compiled
def best_hex(state: State, tables: Tables) -> tuple[int, int]:
    """The hex with the best score and no enemy, and its score, which is ILLEGAL if there is none."""
    enemy = enemy_of(state.outlook.side)
    best, places = splat(ILLEGAL), splat(0)
    for number in range(span_of(state, tables, 0).count):
        start = span_of(state, tables, number).start
        scores = where(load(state.present[enemy], start) == 0, load(state.scores, start), ILLEGAL)
        best, places = keep_best(best, places, scores, start)
    return top_of(best, places)


@compiled
def best_score_near(state: State, tables: Tables, hex: int, radius: int) -> int:
    best = splat(ILLEGAL)
    for number in range(span_of(state, tables, 0).count):
        start = span_of(state, tables, number).start
        best = greater(best, where(hex_distances(tables, start, hex) <= radius, load(state.scores, start), ILLEGAL))
    return largest(best)


@compiled
def _lane(lanes: Lanes, lane: int) -> int:
    return total(where(1 << lane, lanes, 0))


@compiled
def _explain_hex(state: State, tables: Tables, index: int, hex: int) -> None:
    at = hex & LANES - 1
    parts, told = _parts(state, tables, hex - at), note_option(state, tables, index, hex, NOBODY, state.scores[hex])
    told.shot, told.cover, told.whim = _lane(parts.shot, at), _lane(parts.cover, at), _lane(parts.whim, at)
    told.closing, told.danger = -_lane(parts.closing, at), -_lane(parts.danger, at)
    told.stacking, told.cohesion = -_lane(parts.stacking, at), -_lane(parts.cohesion, at)
    tether = -_lane(parts.tether, at)
    told.guard, told.lane = tether * state.outlook.guards, tether * (not state.outlook.guards)
    # The hazard is taken from the score, since a search for the path may have added to it.
    told.hazard = state.scores[hex] - _lane(_sum_of(parts) + parts.hazard, at)


@compiled
def explain_hexes(state: State, tables: Tables, index: int) -> None:
    """Log the best few hexes, and leave the scores as they were."""
    hexes, scores, left = splat(0), splat(ILLEGAL), OPTIONS_EXPLAINED
    for rank in range(left):
        hex, score = best_hex(state, tables)
        if score == ILLEGAL:
            left = rank
            break
        _explain_hex(state, tables, index, hex)
        hexes, scores = where(1 << rank, hex, hexes), where(1 << rank, score, scores)
        state.scores[hex] = ILLEGAL
    for rank in range(left):
        state.scores[_lane(hexes, rank)] = _lane(scores, rank)
