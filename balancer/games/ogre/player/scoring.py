"""Scores every hex in a unit's reach, 32 at a time."""

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.outlook import Outlook
from balancer.games.ogre.rules.board import bulk_of
from balancer.games.ogre.state import State, Unit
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
    total,
    where,
)
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note_option

ILLEGAL = -32_000
MOST_THREAT = 1000
OPTIONS_EXPLAINED = 4


@inlined
def absolute(lanes: Lanes) -> Lanes:
    return greater(lanes, 0 - lanes)


@inlined
def _parts(state: State, tables: Tables, unit: Unit, look: Outlook, start: int) -> tuple[Lanes, ...]:
    """Each feature's part in the scores: the gains, and then the costs."""
    kind = tables.kinds[unit.kind]
    column = kind.terrain_class
    exposed = lesser(load(state.threat, start), MOST_THREAT) * load(tables.exposure[column], start)
    risks = high_product(load(tables.risk[int(kind.is_ogre)], 0), 2 * look.danger)
    moves = load(tables.reach[column, unit.hex], start) > 0
    aside = absolute(load(tables.across[unit.side], start) - state.stances[unit.side].axis)
    return (
        load(state.shots, start) & look.has_shots,
        load(tables.shelter[column], start) * look.cover,
        greater(high_product(load(tables.noise, look.noise + start), 2 * look.whim), where(moves, 0, look.inertia)),
        absolute(load(tables.routes[column, look.goal], start) - look.standoff) * look.closing,
        look_up(risks, lesser(high_product(exposed, look.fragility), LANES - 1)),
        greater(load(tables.routes[column, look.ward], start) - look.leash, 0) * look.guard,
        load(state.load[unit.side], start) * look.stacking,
        where(moves, load(tables.sure_peril[column], start), 0) * look.hazard,
        greater(aside - look.lane_width, 0) * look.lane,
    )


@inlined
def score_hexes(state: State, tables: Tables, unit: Unit, look: Outlook) -> tuple[int, bool]:
    """Fill `state.scores` for a lifted unit, as if no enemy or cut route were in its way.

    Returns how many hexes it could stop in, and whether any enemy or cut route is within its reach.
    """
    reach, room = (
        tables.reach[tables.kinds[unit.kind].terrain_class, unit.hex],
        tables.rules.room - bulk_of(tables, unit),
    )
    options, hindrances = 0, 0
    for start in range(look.first, look.end, LANES):
        shot, cover, whim, closing, danger, guard, stacking, hazard, lane = _parts(state, tables, unit, look, start)
        score = shot + cover + whim - (closing + danger + guard) - (stacking + hazard + lane)
        in_reach = load(reach, start) <= look.points
        legal = in_reach & (load(state.load[unit.side], start) <= room)
        store(state.scores, start, where(legal, score, ILLEGAL))
        options += bit_count(legal)
        hindrances |= in_reach & ((load(state.present[enemy_of(unit.side)], start) | load(state.cut, start)) != 0)
    return options, hindrances != 0


@inlined
def best_hex(state: State, side: int, first: int, end: int) -> tuple[int, int]:
    """The hex with the best score and no enemy, and its score, which is ILLEGAL if there is none."""
    best, places = splat(ILLEGAL), splat(first)
    for start in range(first, end, LANES):
        scores = where(load(state.present[enemy_of(side)], start) == 0, load(state.scores, start), ILLEGAL)
        places, best = where(scores > best, start, places), greater(best, scores)
    top = largest(best)
    return largest(where(best == top, places + lane_numbers(), 0)), top


@compiled
def best_score_near(state: State, tables: Tables, look: Outlook, hex: int, radius: int) -> int:
    best = splat(ILLEGAL)
    for start in range(look.first, look.end, LANES):
        near = load(tables.grid.distance[hex], start) <= radius
        best = greater(best, where(near, load(state.scores, start), ILLEGAL))
    return largest(best)


@compiled
def _lane(lanes: Lanes, lane: int) -> int:
    return total(where(1 << lane, lanes, 0))


@compiled
def _explain_hex(state: State, tables: Tables, index: int, look: Outlook, hex: int) -> None:
    at = hex & LANES - 1
    shot, cover, whim, closing, danger, guard, stacking, _, lane = _parts(
        state, tables, state.units[index], look, hex - at
    )
    parts = note_option(state, tables, index, hex, NOBODY, state.scores[hex])
    parts.shot, parts.cover, parts.whim = _lane(shot, at), _lane(cover, at), _lane(whim, at)
    parts.closing, parts.danger, parts.guard = -_lane(closing, at), -_lane(danger, at), -_lane(guard, at)
    parts.stacking, parts.lane = -_lane(stacking, at), -_lane(lane, at)
    # The hazard is taken from the score, since a search for the path may have added to it.
    parts.hazard = state.scores[hex] - _lane(shot + cover + whim - closing - danger - guard - stacking - lane, at)


@compiled
def explain_hexes(state: State, tables: Tables, index: int, look: Outlook) -> None:
    """Log the best few hexes, and leave the scores as they were."""
    hexes, scores, left = splat(look.first), splat(ILLEGAL), OPTIONS_EXPLAINED
    for rank in range(left):
        hex, score = best_hex(state, state.units[index].side, look.first, look.end)
        if score == ILLEGAL:
            left = rank
            break
        _explain_hex(state, tables, index, look, hex)
        hexes, scores = where(1 << rank, hex, hexes), where(1 << rank, score, scores)
        state.scores[hex] = ILLEGAL
    for rank in range(left):
        state.scores[_lane(hexes, rank)] = _lane(scores, rank)
