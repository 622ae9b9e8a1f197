"""The best shot that a unit would have from each hex, in the phase after its move."""

from balancer.games.grav_armor.ground import RANGES
from balancer.games.grav_armor.parts import MAX_HIT_VALUE
from balancer.games.grav_armor.player.foes import LOOT_SHIFT
from balancer.games.grav_armor.player.survey import window
from balancer.games.grav_armor.rules.presence import distances, guards
from balancer.games.grav_armor.state import NO_KIND, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import (
    LANES,
    Lanes,
    greater,
    lesser,
    load,
    look_up,
    lowest_bit,
    splat,
    store,
    where,
)
from balancer.kernel.limits import MAX_SIDE_UNITS

PRIZE_SHIFT = 1
"""Prizes are kept doubled, since scaling by the chance of survival halves them."""
EW_BITS = 5


@inlined
def clear_prizes(state: State, tables: Tables) -> None:
    state.survey.prize_for = NO_KIND
    for start in range(0, tables.grid.width, LANES):
        store(state.survey.prize, start, 0)


@inlined
def hit_chances(tables: Tables, hit_values: Lanes) -> Lanes:
    """In 36."""
    lines = lesser(greater(hit_values, -MAX_HIT_VALUE), MAX_HIT_VALUE) + MAX_HIT_VALUE
    return look_up(load(tables.hit_chances, 0), lines)


@inlined
def _mark_target(state: State, tables: Tables, hex: int, reach: int, lane: int) -> None:
    ground, near, far = tables.ground, splat(state.near_shots[lane]), splat(state.far_shots[lane])
    ranges, lines = ground.row_starts[hex, RANGES], ground.between[hex]
    longest, thickest = load(ground.repeated[reach], 0), load(ground.repeated[state.spare_ew[lane]], 0)
    length = ground.widest[reach]  # the same for every target, so that the processor foresees the loop's end
    start = min(window(tables, hex, reach)[0], tables.grid.width - length)
    end = start + length
    while True:
        distance, best = load(ground.rows, ranges + start), load(state.survey.prize, start)
        in_sight = (distance <= longest) & (load(lines, start) <= thickest)
        store(state.survey.prize, start, greater(best, where(in_sight, where(distance <= 1, near, far), 0)))
        start += LANES
        if start >= end:
            break


@inlined
def _mark_targets(state: State, tables: Tables, unit: Unit, base: int, targets: int) -> None:
    roll, weapon = state.roll, tables.kinds[unit.kind].weapons[0]
    start, loot = enemy_of(state.side) * MAX_SIDE_UNITS + base, load(state.foes.loot, base)
    edge = look_up(load(weapon.attack, 0), load(roll.role, start)) + unit.ew - guards(state, start)
    exposed = (load(roll.sheltered, start) == 0) | (load(roll.city, start) == 0)
    far = where(exposed, hit_chances(tables, edge) * loot >> LOOT_SHIFT - PRIZE_SHIFT, 0)
    near = hit_chances(tables, edge + weapon.close) * loot >> LOOT_SHIFT - PRIZE_SHIFT
    spare_ew = where(load(roll.aloft, start) != 0, FAR, unit.ew - load(roll.veil, start))
    store(state.far_shots, 0, far)
    store(state.near_shots, 0, greater(near, far))
    store(state.spare_ew, 0, splat(FAR) if unit.airborne else spare_ew)
    targets, reach = targets & (spare_ew >= 0), weapon.range
    while targets:
        lane = lowest_bit(targets)
        targets &= targets - 1
        _mark_target(state, tables, state.foes.hex[base + lane], reach, lane)


@inlined
def _within_reach(state: State, tables: Tables, kind: int, number: int, base: int) -> int:
    """Which of 32 foes could be in range of the movers of this kind who come next, from the one with this number."""
    spread, found = tables.kinds[kind].move + tables.kinds[kind].weapons[0].range, 0
    while number < state.mover_count and state.units[state.movers[number].unit].kind == kind:
        origin = state.units[state.movers[number].unit].intent.origin
        is_on_map = origin < tables.grid.count
        found |= distances(tables, state.foes, base, origin * is_on_map) <= (spread if is_on_map else FAR)
        number += 1
    return found


@compiled
def mark_shots(state: State, tables: Tables, number: int) -> None:
    """For the mover with this number, and those of its kind who follow it."""
    unit = state.units[state.movers[number].unit]
    clear_prizes(state, tables)
    state.survey.prize_for = _gunner(unit)
    count, base = state.foes.count * (state.fires_again & (tables.kinds[unit.kind].weapons[0].range > 0)), 0
    while base < count:
        targets = _within_reach(state, tables, unit.kind, number, base) & (load(state.foes.loot, base) > 0)
        _mark_targets(state, tables, unit, base, targets)
        base += LANES


@inlined
def _gunner(unit: Unit) -> int:
    return (unit.kind << EW_BITS) + unit.ew


@inlined
def has_shots_marked(state: State, unit: Unit) -> bool:
    return state.survey.prize_for == _gunner(unit)
