"""One unit's move."""

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.assault import assault, best_assault
from balancer.games.ogre.player.outlook import plan_move, way_out_for
from balancer.games.ogre.player.scoring import (
    ILLEGAL,
    Choice,
    best_hex,
    explain_hexes,
    is_cut_between,
    is_enemy_between,
    score_hexes,
)
from balancer.games.ogre.player.troops import join_troop
from balancer.games.ogre.rules.board import EVERY_DIRECTION, distance, first_in_hex, lift, next_in_hex, put
from balancer.games.ogre.rules.movement import (
    Manner,
    find_path,
    hop,
    is_direct,
    merge,
    points_left,
    split,
    walk,
    walk_off,
)
from balancer.games.ogre.schema import SQUADS
from balancer.games.ogre.state import Stage, State, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, chance
from balancer.kernel.forces import enemy_of, has_room, zone_hex, zone_size
from balancer.kernel.limits import NOBODY, NOWHERE
from balancer.kernel.state import Fate

RANDOM_EXIT = 6
"""In 256: about the chance of any one option among those that a random player has."""


@compiled
def _try_to_leave(state: State, tables: Tables, index: int, way_out: int, points: int) -> bool:
    unit, zone = state.units[index], tables.ways_out[way_out]
    for position in range(zone_size(tables, zone)):
        hex = zone_hex(tables, zone, position)
        is_near = distance(tables, unit.hex, hex) < points
        if is_near and find_path(state, tables, unit, hex, Manner.LEAVING):
            walk_off(state, tables, index)
            return True
    return False


@inlined
def _leaves(state: State, tables: Tables, index: int, points: int) -> bool:
    unit = state.units[index]
    is_random = state.players[unit.side].random
    if not (chance(state.choices[unit.side], RANDOM_EXIT) if is_random else state.outlook.leaving):
        return False
    way_out = 2 * unit.side if is_random else way_out_for(tables, unit)
    return tables.to_way_out[way_out, unit.hex] < points and _try_to_leave(state, tables, index, way_out, points)


@compiled
def _best_open_hex(state: State, tables: Tables, unit: Unit, hex: int, score: int) -> tuple[int, int]:
    """From the best hex, on to the best one that a path really leads to, and its score. The path is left found."""
    terrain = tables.terrain[state.outlook.terrain_class]
    repriced, searches = NOWHERE, state.searches
    while score > state.scores[unit.hex]:
        has_safe_way = state.cut[hex] != EVERY_DIRECTION and terrain.peril[hex] > terrain.sure_peril[hex]
        unpriced = terrain.peril[hex] * state.outlook.hazard * has_safe_way
        if has_safe_way and hex != repriced and find_path(state, tables, unit, hex, Manner.SAFE):
            return hex, score
        if hex == repriced and state.searches == searches:
            return hex, score
        if not find_path(state, tables, unit, hex, Manner.PLAIN):
            state.scores[hex] = ILLEGAL
        elif unpriced == 0 or hex == repriced:
            return hex, score
        else:
            state.scores[hex], repriced, searches = max(score - unpriced, ILLEGAL), hex, state.searches
        hex, score = best_hex(state, tables)
    state.path_length = 0
    return unit.hex, state.scores[unit.hex]


@inlined
def _needs_search(state: State, tables: Tables, unit: Unit, choice: Choice) -> bool:
    """Whether the table of reach may be wrong about the way to the best hex."""
    is_rough = tables.terrain[state.outlook.terrain_class].rough[choice.hex] != 0
    is_hemmed_in = (choice.score == ILLEGAL) | (state.present[enemy_of(unit.side), unit.hex] > 0)
    if is_rough | is_hemmed_in:
        return True
    has_begun, points = unit.spent > 0, state.outlook.points
    if not (has_begun | choice.meets_enemy | choice.meets_cut):
        return False
    away = distance(tables, unit.hex, choice.hex)
    needs_help = (away > points) | (not is_direct(tables, unit, choice.hex))
    if has_begun & needs_help:
        return True
    steps = points + tables.road_bonus if needs_help else away
    if needs_help & choice.meets_cut and is_cut_between(state, tables, choice.hex, steps):
        return True
    return choice.meets_enemy & is_enemy_between(state, tables, choice.hex, steps)


@inlined
def _may_gain_by_assault(state: State, tables: Tables, unit: Unit) -> bool:
    """Infantry never ram, and a hovercraft that has fired may not."""
    has_fired = unit.fired & (state.stage == Stage.SECOND_MOVE)
    return tables.rules.overruns or not (tables.kinds[unit.kind].is_infantry | has_fired)


@inlined
def _make_move(state: State, tables: Tables, index: int, choice: Choice) -> bool:
    """Move a lifted unit and put it down. Returns whether it made an assault, and so may go on."""
    unit = state.units[index]
    hex, score, searched = choice.hex, choice.score, _needs_search(state, tables, unit, choice)
    if searched:
        hex, score = _best_open_hex(state, tables, unit, hex, score)
    # Only in rough terrain does it matter by which path the unit comes.
    walks = searched and tables.terrain[state.outlook.terrain_class].rough[hex] != 0
    if state.explaining:
        explain_hexes(state, tables, index)
    if choice.has_prey and _may_gain_by_assault(state, tables, unit):
        searches = state.searches
        spot, together = best_assault(state, tables, index, score)
        if spot != NOWHERE:
            assault(state, tables, index, spot, together)
            return True
        if walks and state.searches != searches and not find_path(state, tables, unit, hex, Manner.SAFE):
            find_path(state, tables, unit, hex, Manner.PLAIN)
    if walks:
        walk(state, tables, index)
    else:
        hop(state, tables, index, hex)
    put(state, tables, index)
    return False


@compiled
def _squads_wanted(state: State, side: int) -> int:
    return below(state.choices[side], SQUADS) + 1 if state.players[side].random else state.players[side].weights.squads


@compiled
def _close_ranks(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    most, other = _squads_wanted(state, unit.side), first_in_hex(state, unit.side, unit.hex)
    while other != NOBODY:
        mate = state.units[other]
        is_like = mate.kind == unit.kind and mate.group == unit.group and mate.moved and other != index
        if is_like and mate.members + unit.members <= most and not (mate.hazard or unit.hazard):
            merge(state, tables, index, other)
            return
        other = next_in_hex(state, other, unit.hex)


@compiled
def _open_ranks(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    spare = unit.members - _squads_wanted(state, unit.side)
    if spare > 0 and unit.spent == 0 and has_room(state, unit.side):
        split(state, tables, index, spare)


@inlined
def move_unit(state: State, tables: Tables, position: int, points: int) -> None:
    """For the unit at a position in the roster, which is in play and has these points to spend."""
    index = state.roster[state.side, position]
    unit = state.units[index]
    kind = tables.kinds[unit.kind]
    if unit.members > 1:
        _open_ranks(state, tables, index)
    chose = False
    while points > 0 and unit.fate == Fate.IN_PLAY:
        join_troop(state, tables, unit, position)
        if _leaves(state, tables, index, points):
            break
        lift(state, tables, index)
        plan_move(state, tables, unit, points)
        choice = score_hexes(state, tables)
        chose |= choice.options > 1
        if not _make_move(state, tables, index, choice):
            break
        points = points_left(state, tables, unit)
    state.decisions += chose
    if kind.is_infantry and unit.fate == Fate.IN_PLAY and state.present[unit.side, unit.hex] > 1:
        _close_ranks(state, tables, index)
    unit.moved = True
