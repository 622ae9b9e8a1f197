"""Where to set up and where to enter: each side rates every point once, and its units take the best in turn."""

from balancer.games.battlesuit.lore import NOISE
from balancer.games.battlesuit.player.fields import GROUND, crowding_for, flank_line, off_flank
from balancer.games.battlesuit.player.scoring import BARRED
from balancer.games.battlesuit.state import Cover, State
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below
from balancer.kernel.forces import zone_hex, zone_size
from balancer.kernel.lanes import (
    ALL_LANES,
    LANES,
    capped_difference,
    capped_sum,
    greater,
    lane_numbers,
    lesser,
    load,
    splat,
    store,
    top_of,
    where,
)
from balancer.kernel.limits import HEX_SLOTS, NOWHERE

OFF_LINE = 12
"""Each point ahead of or behind the chosen line."""
WHIM = 3
"""Set-up varies this many times more than a move does."""
GOAL_RANGE = 80
"""A side that races the clock starts near its goal. Distances count up to this."""
THRONG = 16
"""More units than this on a point make it no worse."""
NEARBY = 10
"""Distances from a bunker or objective count up to this."""


@compiled
def rate_posts(state: State, tables: Tables, side: int, depth: int, sheltered: bool) -> None:
    """By flank, view, nearness to the line at this distance from the enemy, and if `sheltered` by cover."""
    lore, weights = tables.lore, state.players[side].weights
    line, noise = flank_line(state, tables, side), below(state.setting_up[side], HEX_SLOTS - NOISE)
    for start in range(0, tables.grid.width, LANES):
        off_line = load(lore.depth[side], start) - depth
        score = load(lore.noise, noise + start) * (WHIM * weights.whim)
        if not state.players[side].random:
            score += load(lore.vista[side], start) * weights.vista - greater(off_line, 0 - off_line) * OFF_LINE
            score -= lesser(load(lore.to_goal[side], start), GOAL_RANGE) * (weights.advance * lore.outlooks[side].races)
            score += load(lore.watch[side], start) * weights.watch
            score -= off_flank(tables, side, line, start) * weights.flank_pull
            score -= load(state.shelter, start) * (2 * weights.cover * sheltered)
        store(state.desk.posts[side], start, score)


@compiled
def draw_toward(state: State, tables: Tables, side: int, hex: int, pull: int) -> None:
    """Rate points near this one higher; with a negative pull, lower."""
    posts = state.desk.posts[side]
    for start in range(0, tables.grid.width if pull else 0, LANES):
        nearness = NEARBY - lesser(load(tables.grid.distance[hex], start), NEARBY)
        store(posts, start, capped_sum(load(posts, start), nearness * pull))


@inlined
def _best_in(state: State, tables: Tables, side: int, zone: int, entering: bool, for_counter: bool) -> int:
    desk, weights, members = state.desk, state.players[side].weights, tables.zones[zone]
    start, last = zone_hex(tables, zone, 0) & -LANES, zone_hex(tables, zone, zone_size(tables, zone) - 1)
    best, found, hexes = splat(BARRED), splat(NOWHERE), lane_numbers() + start
    gate, crowding = weights.gate + 0, crowding_for(state, tables, side) + 1
    while start <= last:
        if entering:
            drawback = load(desk.layers[GROUND].worst, start) * gate - load(desk.layers[GROUND].base, start)
        else:
            drawback = lesser(load(state.crowd, start), THRONG) * crowding
        score = greater(capped_difference(load(desk.posts[side], start), drawback), BARRED + 1)
        room = load(state.cover, start) < Cover.HARD_COVER if for_counter else ALL_LANES
        better = room & (load(members, start) != 0) & (score > best)
        best, found = where(better, score, best), where(better, hexes, found)
        start, hexes = start + LANES, hexes + LANES
    return top_of(best, found)[0]


@compiled
def best_post(state: State, tables: Tables, side: int, zone: int) -> int:
    return _best_in(state, tables, side, zone, False, False)


@compiled
def best_site(state: State, tables: Tables, side: int, zone: int) -> int:
    """For a bunker or hard cover; NOWHERE if the zone has no room."""
    return _best_in(state, tables, side, zone, False, True)


@compiled
def best_gate(state: State, tables: Tables, side: int, zone: int) -> int:
    """For a unit that enters, to whom the turn's fields matter too."""
    return _best_in(state, tables, side, zone, True, False)
