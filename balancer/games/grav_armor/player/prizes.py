"""The best shot that a unit would have from each hex, in the phase after its move."""

from typing import Any

from balancer.games.grav_armor.ground import BLOCK
from balancer.games.grav_armor.parts import MAX_HIT_VALUE
from balancer.games.grav_armor.player.survey import HORIZON, LOOT_SHIFT, VECTOR_SHIFT, sights_of, window
from balancer.games.grav_armor.rules.presence import distances
from balancer.games.grav_armor.state import State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import (
    LANES,
    Lanes,
    greater,
    lane_numbers,
    lesser,
    load,
    look_up,
    lowest_bit,
    splat,
    store,
    where,
)

PRIZE_SHIFT = 1
"""Prizes are kept doubled, since scaling by the chance of survival halves them."""
HALF = BLOCK // 2

Four = tuple[Lanes, Lanes, Lanes, Lanes]
"""Half a block of prizes. A block stays in registers while the targets go by."""
Shot = tuple[int, int, int, int, int]
"""Where in `sights` the hexes beside a target, in range of it and in sight of it start; its worth near and far."""


@inlined
def _improved(sights: Any, best: Lanes, shot: Shot, vector: int) -> Lanes:
    beside, in_range, in_sight, near, far = shot
    best = where(sights[in_range + vector] & sights[in_sight + vector], greater(best, far), best)
    return where(sights[beside + vector], greater(best, near), best)


@inlined
def _four_improved(sights: Any, best: Four, shot: Shot, vector: int) -> Four:
    return (
        _improved(sights, best[0], shot, vector),
        _improved(sights, best[1], shot, vector + 1),
        _improved(sights, best[2], shot, vector + 2),
        _improved(sights, best[3], shot, vector + 3),
    )


@inlined
def _keep(state: State, best: Four, vector: int) -> None:
    for offset in range(HALF):
        store(state.survey.prize, vector + offset << VECTOR_SHIFT, best[offset])


@inlined
def _shot_values(state: State, tables: Tables, hit_values: Lanes, base: int) -> Lanes:
    lines = lesser(greater(hit_values, -MAX_HIT_VALUE), MAX_HIT_VALUE) + MAX_HIT_VALUE
    return look_up(load(tables.hit_chances, 0), lines) * load(state.foes.loot, base) >> LOOT_SHIFT - PRIZE_SHIFT


@compiled
def mark_shots(state: State, tables: Tables, unit: Unit, radius: int) -> None:
    origin, foes, ground = state.intent.origin, state.foes, tables.ground
    weapon = tables.kinds[unit.kind].weapons[0]
    centre, spread = (origin, radius + weapon.range) if origin < tables.grid.count else (0, FAR)
    ew, reach, nothing = unit.ew + ground.clearest * unit.airborne, weapon.range, splat(0)
    level = tables.grid.width >> VECTOR_SHIFT
    first, end = window(tables, origin, radius)
    is_alone = (HORIZON - state.survey.nearness[centre] > spread) | (not state.fires_again) | (reach == 0)
    vector, count = first >> VECTOR_SHIFT, foes.count * (not is_alone)
    while vector < end >> VECTOR_SHIFT:
        low = high = (nothing, nothing, nothing, nothing)
        base = 0
        while base < count:
            targets = (distances(tables, foes, base, centre) <= spread) & (load(foes.loot, base) > 0)
            targets &= (load(foes.veil, base) <= unit.ew) & (lane_numbers() < count - base)
            edge = look_up(load(weapon.attack, 0), load(foes.role, base)) + unit.ew - load(foes.guard, base)
            store(state.far_shots, 0, _shot_values(state, tables, edge, base) & load(foes.exposed, base))
            store(state.near_shots, 0, _shot_values(state, tables, edge + weapon.close, base))
            store(state.spare_ew, 0, lesser(ew - load(foes.veil, base), ground.clearest))
            while targets:
                lane = lowest_bit(targets)
                targets &= targets - 1
                beside = sights_of(tables, foes.hex[base + lane]) + vector
                in_range, in_sight = (
                    beside + (reach - 1) * level,
                    beside + (ground.reach + state.spare_ew[lane]) * level,
                )
                shot = beside, in_range, in_sight, state.near_shots[lane], state.far_shots[lane]
                low, high = _four_improved(ground.sights, low, shot, 0), _four_improved(ground.sights, high, shot, HALF)
            base += LANES
        _keep(state, low, vector)
        _keep(state, high, vector + HALF)
        vector += BLOCK
