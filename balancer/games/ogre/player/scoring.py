"""Scores every hex in a unit's reach, 32 at a time."""

from typing import NamedTuple

import numpy as np

from balancer.games.ogre.layout import NOISE_OFFSETS, Tables
from balancer.games.ogre.paths import BITS, END, FIRST
from balancer.games.ogre.player.marks import AWAY, hex_distances
from balancer.games.ogre.player.outlook import care_of, outlook_of
from balancer.games.ogre.rules.board import EVERY_DIRECTION, bulk_of
from balancer.games.ogre.state import State, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, blunders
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
    total,
    where,
)
from balancer.kernel.limits import NOBODY, NOWHERE
from balancer.kernel.log import note_option
from balancer.kernel.records import Code

ILLEGAL = -32_000
MOST_THREAT = 1000
OPTIONS_EXPLAINED = 4
BLUNDER_WHIM, RANDOM_WHIM = 160, 16_000
WINDOWS_TO_SHARE = 4
"""A field is painted for all like units only on a map no larger than this many of their windows."""


class Part(Code):
    SHOT = 0
    COVER = 1
    CLOSING = 2
    DANGER = 3
    GUARD = 4
    LANE = 5


class Move(NamedTuple):
    first: int
    end: int
    """The whole vectors that hold every hex in reach."""
    points: int
    noise: int
    whim: int
    inertia: int
    """The least whim for staying put, so that chance alone moves no sensible player."""
    stacking: int
    hazard: int


class Choice(NamedTuple):
    hex: int
    score: int
    options: int
    meets_enemy: bool
    meets_cut: bool
    """Whether any enemy, or any cut route, is within reach."""


@inlined
def absolute(lanes: Lanes) -> Lanes:
    return greater(lanes, 0 - lanes)


@inlined
def move_of(state: State, tables: Tables, unit: Unit, points: int) -> Move:
    side, reach = unit.side, tables.reach[tables.kinds[unit.kind].route_class, points, unit.hex]
    weights, is_random, care = state.players[side].weights, state.players[side].random, care_of(state, side)
    return Move(
        first=int(np.int64(reach[FIRST])),
        end=int(np.int64(reach[END])),
        points=points,
        noise=below(state.choices[side], NOISE_OFFSETS),
        whim=RANDOM_WHIM if is_random else BLUNDER_WHIM if blunders(state, side) else weights.whim,
        inertia=weights.whim * (not is_random),
        stacking=weights.stacking * tables.rules.spillover * care >> 8,
        hazard=weights.hazard * care >> 8,
    )


@compiled
def _paint_field(state: State, tables: Tables, unit: Unit, first: int, end: int, radius: int) -> None:
    look = outlook_of(state, tables, unit, first, end, radius)
    to_goal, to_ward = tables.routes[look.route_class, look.goal], tables.routes[look.route_class, look.ward]
    risks = high_product(load(tables.risk[int(tables.kinds[unit.kind].is_ogre)], 0), 2 * look.danger)
    across, axis, explaining = tables.across[unit.side], state.stances[unit.side].axis, state.explaining
    for start in range(first, end, LANES):
        exposed = lesser(load(state.threat, start), MOST_THREAT) * load(tables.exposure[look.terrain_class], start)
        shot = load(state.shots, start) & look.has_shots
        cover = load(tables.shelter[look.terrain_class], start) * look.cover
        away = load(to_goal, start)
        if look.sights:
            straight = hex_distances(tables, start, look.goal)
            away = where(straight <= look.sights, straight, away)
        closing = absolute(away - look.standoff) * look.closing
        danger = look_up(risks, lesser(high_product(exposed, look.fragility), LANES - 1))
        guard = greater(load(to_ward, start) - look.leash, 0) * look.guard
        lane = greater(absolute(load(across, start) - axis) - look.lane_width, 0) * look.lane
        store(state.field, start, shot + cover - (closing + danger) - (guard + lane))
        if explaining:
            for part, lanes in enumerate((shot, cover, closing, danger, guard, lane)):
                store(state.field_parts[part], start, lanes)


@inlined
def prepare_field(state: State, tables: Tables, unit: Unit, move: Move) -> None:
    """Against a lone enemy, like units have the same field, so it is painted once for all of them."""
    kind, owner = tables.kinds[unit.kind], unit.kind << 2 | unit.members
    if owner == state.field_owner:
        return
    is_shared = state.mark_count == 1 and state.stances[unit.side].ward != NOWHERE and kind.armed and not kind.is_ogre
    if is_shared and tables.grid.width <= WINDOWS_TO_SHARE * tables.window_lengths[move.points]:
        state.field_owner = owner
        _paint_field(state, tables, unit, 0, tables.grid.width, AWAY // 2)
    else:
        state.field_owner = 0
        _paint_field(state, tables, unit, move.first, move.end, move.points + tables.road_bonus)


@inlined
def _own_parts(state: State, tables: Tables, move: Move, unit: tuple[int, ...], start: int) -> tuple[Lanes, ...]:
    """Whim, stacking and hazard, for a unit given by its side, class and hex."""
    side, terrain_class, hex = unit
    moves = lane_numbers() + start != hex
    whim = high_product(load(tables.noise, move.noise + start), 2 * move.whim)
    is_ruin = load(state.cut, start) == EVERY_DIRECTION
    peril = where(is_ruin, load(tables.peril[terrain_class], start), load(tables.sure_peril[terrain_class], start))
    return (
        greater(whim, where(moves, 0, move.inertia)),
        load(state.load[side], start) * move.stacking,
        where(moves, peril, 0) * move.hazard,
    )


@inlined
def _top_of(best: Lanes, places: Lanes) -> tuple[int, int]:
    top = largest(best)
    return largest(where(best == top, places, 0)), top


@inlined
def score_hexes(state: State, tables: Tables, unit: Unit, move: Move) -> Choice:
    """Fill `state.scores` for a lifted unit, as if no enemy or cut route were in its way, and find the best."""
    kind, side = tables.kinds[unit.kind], unit.side
    reach, room = tables.reach[kind.route_class, move.points, unit.hex], tables.rules.room - bulk_of(tables, unit)
    mover = (side, kind.terrain_class, unit.hex)
    best, places, options, enemies, cuts, vector = splat(ILLEGAL), splat(move.first), 0, 0, 0, BITS
    for start in range(move.first, move.end, LANES):
        whim, stacking, hazard = _own_parts(state, tables, move, mover, start)
        in_reach, held = int(np.int64(reach[vector])), load(state.present[enemy_of(side)], start) != 0
        legal = in_reach & (load(state.load[side], start) <= room)
        scores = where(legal, load(state.field, start) + whim - (stacking + hazard), ILLEGAL)
        store(state.scores, start, scores)
        scores = where(held, ILLEGAL, scores)
        places, best = where(scores > best, lane_numbers() + start, places), greater(best, scores)
        options, enemies, vector = options + bit_count(legal), enemies | in_reach & held, vector + 1
        cuts |= in_reach & (load(state.cut, start) != 0)
    hex, score = _top_of(best, places)
    return Choice(hex, score, options, enemies != 0, cuts != 0)


@inlined
def is_way_clear(state: State, tables: Tables, unit: Unit, move: Move, hex: int) -> bool:
    """Whether no enemy or cut route lies near enough to the line between a unit and a hex to be on its path."""
    hindrances, origin, enemy = 0, unit.hex, enemy_of(unit.side)
    for start in range(move.first, move.end, LANES):
        to_go = hex_distances(tables, start, hex)
        from_start = hex_distances(tables, start, origin)
        between = (to_go + from_start <= move.points + tables.road_bonus) & (from_start > 0)
        hindrances |= between & ((load(state.present[enemy], start) | load(state.cut, start)) != 0)
    return hindrances == 0


@compiled
def best_hex(state: State, side: int, first: int, end: int) -> tuple[int, int]:
    """The hex with the best score and no enemy, and its score, which is ILLEGAL if there is none."""
    best, places = splat(ILLEGAL), splat(first)
    for start in range(first, end, LANES):
        scores = where(load(state.present[enemy_of(side)], start) == 0, load(state.scores, start), ILLEGAL)
        places, best = where(scores > best, lane_numbers() + start, places), greater(best, scores)
    return _top_of(best, places)


@compiled
def best_score_near(state: State, tables: Tables, move: Move, hex: int, radius: int) -> int:
    best = splat(ILLEGAL)
    for start in range(move.first, move.end, LANES):
        best = greater(best, where(hex_distances(tables, start, hex) <= radius, load(state.scores, start), ILLEGAL))
    return largest(best)


@compiled
def _lane(lanes: Lanes, lane: int) -> int:
    return total(where(1 << lane, lanes, 0))


@compiled
def _explain_hex(state: State, tables: Tables, index: int, move: Move, hex: int) -> None:
    unit, at, field = state.units[index], hex & LANES - 1, state.field_parts
    mover = (unit.side, tables.kinds[unit.kind].terrain_class, unit.hex)
    whim, stacking, _ = _own_parts(state, tables, move, mover, hex - at)
    parts = note_option(state, tables, index, hex, NOBODY, state.scores[hex])
    parts.shot, parts.cover, parts.lane = field[Part.SHOT, hex], field[Part.COVER, hex], -field[Part.LANE, hex]
    parts.closing, parts.danger = -field[Part.CLOSING, hex], -field[Part.DANGER, hex]
    parts.guard, parts.whim, parts.stacking = -field[Part.GUARD, hex], _lane(whim, at), -_lane(stacking, at)
    # The hazard is taken from the score, since a search for the path may have added to it.
    parts.hazard = state.scores[hex] - state.field[hex] - parts.whim - parts.stacking


@compiled
def explain_hexes(state: State, tables: Tables, index: int, move: Move) -> None:
    """Log the best few hexes, and leave the scores as they were."""
    hexes, scores, left = splat(move.first), splat(ILLEGAL), OPTIONS_EXPLAINED
    for rank in range(left):
        hex, score = best_hex(state, state.units[index].side, move.first, move.end)
        if score == ILLEGAL:
            left = rank
            break
        _explain_hex(state, tables, index, move, hex)
        hexes, scores = where(1 << rank, hex, hexes), where(1 << rank, score, scores)
        state.scores[hex] = ILLEGAL
    for rank in range(left):
        state.scores[_lane(hexes, rank)] = _lane(scores, rank)
