"""The worth of the fire that each hex offers to the unit that is moving, which is kept in `state.shots`."""

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.marks import expected, mark_distances, may_launch
from balancer.games.ogre.rules.board import hex_distances, strip_of, window_of
from balancer.games.ogre.rules.combat import HALVES, column_of, shots_of
from balancer.games.ogre.state import Column, Fires, State, Unit
from balancer.games.ogre.views import Mark
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.lanes import LANES, capped_sum, greater, lesser, load, lowest_bit, quotient, splat, store, where

MOST_PART = 6000
"""Keeps the sum of all parts of a score within an int16."""
MOST_GUNS = (1 << 15) // MOST_PART - 1
SHOT_SHIFT = 6
CERTAIN = 6


@inlined
def _shot_worth(tables: Tables, mark: Mark, strength: int) -> int:
    """In sixths. Fire too weak for 1:1 counts for its share of an attack that others may join."""
    if mark.rate:
        return mark.rate * strength
    column, even = column_of(strength, mark.defence[0]), max(HALVES * mark.defence[0], strength)
    share = quotient(expected(tables, mark, 0, max(column, Column.ONE_TO_ONE)) * strength, even)
    return share >> (column == Column.TOO_WEAK)


@inlined
def _weighed(state: State, worth: int) -> int:
    return min(worth * state.players[state.side].weights.shot >> SHOT_SHIFT, MOST_PART)


@inlined
def paint_shots(state: State, tables: Tables, unit: Unit) -> None:
    """The best shot from each hex at the marks `sighted`, for counters like this one."""
    weapon = tables.kinds[unit.kind].weapons[0]
    strength, radius, hurts = HALVES * weapon.attack * unit.members, weapon.range, weapon.hurts
    for first in range(0, state.mark_count, LANES):
        sighted = state.sighted[first // LANES]
        while sighted:
            mark, sighted = state.marks[first + lowest_bit(sighted)], sighted & sighted - 1
            from_afar = _weighed(state, _shot_worth(tables, mark, strength)) if mark.open_to & hurts else 0
            hex, on_the_spot = mark.hex, max(_weighed(state, CERTAIN * mark.kill[0]) * mark.on_the_spot, from_afar)
            strip = strip_of(tables, hex)
            for start in window_of(tables, hex, radius):
                away = load(tables.distances, strip + start)
                shots = where(away == 0, on_the_spot, where(away <= radius, from_afar, 0))
                store(state.shots, start, greater(load(state.shots, start), shots))


@inlined
def _list_shot(state: State, count: int, hex: int, reach: int, worth: int) -> None:
    state.shot_hexes[count], state.shot_ranges[count], state.shot_worths[count] = hex, reach, _weighed(state, worth)


@inlined
def _list_shots(state: State, tables: Tables, ogre: Unit, system: int, radius: int) -> int:
    weapon = tables.kinds[ogre.kind].weapons[system]
    price = CERTAIN * state.players[ogre.side].weights.missile_price * (weapon.fires != Fires.EVERY_TURN)
    count = 0
    for start in range(0, state.mark_count, LANES):
        near = mark_distances(state, tables, start, ogre.hex) <= radius + weapon.range
        while near:
            mark, near = state.marks[start + lowest_bit(near)], near & near - 1
            if mark.open_to & weapon.hurts:
                worth = _shot_worth(tables, mark, HALVES * weapon.attack) - price
                _list_shot(state, count, mark.hex, weapon.range, worth)
                count += worth > 0
            if mark.on_the_spot:
                _list_shot(state, count, mark.hex, 0, CERTAIN * mark.kill[0])
                count += 1
    return count


@compiled
def paint_ogre_shots(state: State, tables: Tables, ogre: Unit, radius: int) -> None:
    """The best shots from each hex within a radius, one to a gun."""
    kind = tables.kinds[ogre.kind]
    for system in range(kind.systems):
        guns = shots_of(tables, ogre, system) * may_launch(state, ogre.side, kind.weapons[system].fires)
        count = _list_shots(state, tables, ogre, system, radius) if guns else 0
        if count == 0:
            continue
        for start in window_of(tables, ogre.hex, radius):
            best, every = splat(0), splat(0)
            for shot in range(count):
                in_range = hex_distances(tables, start, state.shot_hexes[shot]) <= state.shot_ranges[shot]
                worth = where(in_range, state.shot_worths[shot], 0)
                best, every = greater(best, worth), capped_sum(every, worth)
            worth = lesser(every, best * min(guns, MOST_GUNS))
            store(state.shots, start, lesser(worth + load(state.shots, start), MOST_PART))
