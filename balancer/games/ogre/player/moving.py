"""One unit's move."""

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.assault import assault, best_assault
from balancer.games.ogre.player.outlook import Outlook, is_leaving, outlook_of, way_out_for
from balancer.games.ogre.player.scoring import ILLEGAL, best_hex, explain_hexes, score_hexes
from balancer.games.ogre.rules.board import first_in_hex, lift, next_in_hex, put
from balancer.games.ogre.rules.movement import Manner, find_path, hop, merge, points_left, split, walk, walk_off
from balancer.games.ogre.schema import SQUADS
from balancer.games.ogre.state import State, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, chance
from balancer.kernel.forces import has_room, zone_hex, zone_size
from balancer.kernel.limits import NOBODY, NOWHERE
from balancer.kernel.state import Fate

RANDOM_EXIT = 6
"""In 256: about the chance of any one option among those that a random player has."""


@compiled
def _try_to_leave(state: State, tables: Tables, index: int, way_out: int, points: int) -> bool:
    unit, zone = state.units[index], tables.ways_out[way_out]
    for position in range(zone_size(tables, zone)):
        hex = zone_hex(tables, zone, position)
        is_near = tables.grid.distance[unit.hex, hex] < points
        if is_near and find_path(state, tables, unit, hex, Manner.LEAVING):
            walk_off(state, tables, index)
            return True
    return False


@inlined
def _leaves(state: State, tables: Tables, index: int, points: int) -> bool:
    unit = state.units[index]
    if state.players[unit.side].random:
        wishes, way_out = chance(state.choices[unit.side], RANDOM_EXIT), 2 * unit.side
    else:
        wishes, way_out = is_leaving(state, tables, unit), way_out_for(tables, unit)
    return (
        wishes
        and tables.to_way_out[way_out, unit.hex] < points
        and _try_to_leave(state, tables, index, way_out, points)
    )


@compiled
def _best_open_hex(state: State, tables: Tables, unit: Unit, look: Outlook, hex: int, score: int) -> tuple[int, int]:
    """From the best hex, on to the best one that a path really leads to, and its score. The path is left found."""
    column = tables.kinds[unit.kind].terrain_class
    repriced = NOWHERE
    while score > state.scores[unit.hex]:
        unpriced = (tables.peril[column, hex] - tables.sure_peril[column, hex]) * look.hazard
        if tables.rough[column, hex] and find_path(state, tables, unit, hex, Manner.SAFE):
            return hex, score
        if not find_path(state, tables, unit, hex, Manner.PLAIN):
            state.scores[hex] = ILLEGAL
        elif unpriced == 0 or hex == repriced:
            return hex, score
        else:
            state.scores[hex], repriced = max(score - unpriced, ILLEGAL), hex
        hex, score = best_hex(state, unit.side, look.first, look.end)
    state.path_length = 0
    return int(unit.hex), int(state.scores[unit.hex])


@compiled
def _move_with_care(state: State, tables: Tables, index: int, look: Outlook, hex: int, score: int) -> bool:
    """Move a lifted unit where something may be in its way. Returns whether it made an assault, and may go on."""
    unit = state.units[index]
    hex, score = _best_open_hex(state, tables, unit, look, hex, score)
    if state.explaining:
        explain_hexes(state, tables, index, look)
    searches = state.searches
    spot, together = best_assault(state, tables, index, look, score)
    if spot != NOWHERE:
        assault(state, tables, index, spot, together)
        return True
    if state.searches != searches and not find_path(state, tables, unit, hex, Manner.SAFE):
        find_path(state, tables, unit, hex, Manner.PLAIN)
    walk(state, tables, index)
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


@compiled
def move_unit(state: State, tables: Tables, index: int) -> None:
    """For a unit in play with points to spend."""
    unit = state.units[index]
    kind = tables.kinds[unit.kind]
    if unit.members > 1:
        _open_ranks(state, tables, index)
    points, chose = points_left(state, tables, unit), False
    while points > 0 and unit.fate == Fate.IN_PLAY and not _leaves(state, tables, index, points):
        lift(state, tables, index)
        look = outlook_of(state, tables, unit, points)
        options, hindered = score_hexes(state, tables, unit, look)
        chose |= options > 1
        hex, score = best_hex(state, unit.side, look.first, look.end)
        if not (hindered | (unit.spent > 0) | (tables.rough[kind.terrain_class, hex] != 0) | (score == ILLEGAL)):
            if state.explaining:
                explain_hexes(state, tables, index, look)
            hop(state, tables, index, hex)
            put(state, tables, index)
            break
        if not _move_with_care(state, tables, index, look, hex, score):
            break
        points = points_left(state, tables, unit)
    state.decisions += chose
    if kind.is_infantry and unit.fate == Fate.IN_PLAY and state.present[unit.side, unit.hex] > 1:
        _close_ranks(state, tables, index)
    unit.moved = True
