"""What one unit is after in its move: its goal, its shots, and how much each feature weighs for it."""

from typing import NamedTuple

from balancer.games.ogre.layout import EXPOSED, Tables
from balancer.games.ogre.player.marks import (
    PULL_PER_HEX,
    expected,
    hex_distances,
    mark_distances,
    may_launch,
    own_worth,
)
from balancer.games.ogre.rules.combat import HALVES, column_of, shots_of
from balancer.games.ogre.state import NO_MARK, Aim, Column, Fires, Mark, Stage, State, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import (
    LANES,
    capped_sum,
    greater,
    lane_numbers,
    largest,
    lesser,
    load,
    lowest_bit,
    prefetch,
    splat,
    store,
    where,
)
from balancer.kernel.limits import NOWHERE
from balancer.kernel.state import ALWAYS

NO_APPEAL = -1000
LANE_BITS = 5
MOST_PART = 6000
"""Keeps the sum of all parts within an int16."""
SHOT_SHIFT, DANGER_SHIFT, STRIKE_AND_RETIRE_SHIFT = 6, 3, 2
CERTAIN = 6
OGRE_THREAT_SCALE = 2
"""Attack points for each step of an Ogre's scale of risk."""
OGRE_DEFENCE = 8 * OGRE_THREAT_SCALE
ODDS_IN_EIGHTHS = (8 << 16) // EXPOSED + 1
SAFE_DISTANCE = 10
TURN_IN = 8
"""Within this distance of its goal a unit leaves its lane."""
RESTLESS_SHIFT = 5


class Outlook(NamedTuple):
    """Rows of the tables, distances, and the weights that the features have for one unit."""

    terrain_class: int
    route_class: int
    goal: int
    standoff: int
    sights: int
    """Within this range of the goal, distance is taken straight, as fire goes. It is 0 if the goal is no target."""
    closing: int
    ward: int
    leash: int
    guard: int
    has_shots: int
    fragility: int
    danger: int
    cover: int
    lane_width: int
    lane: int


@inlined
def is_leaving(state: State, tables: Tables, unit: Unit) -> bool:
    stance = state.stances[unit.side]
    return (tables.interests[unit.side, unit.kind].wants_exit & (not stance.has_quarry)) | stance.withdrawing


@inlined
def way_out_for(tables: Tables, unit: Unit) -> int:
    return 2 * unit.side + tables.interests[unit.side, unit.kind].wants_exit


@inlined
def _look_around(state: State, tables: Tables, hex: int, radius: int) -> tuple[int, int]:
    """The most appealing mark, or NO_MARK; and how many are within a radius, which it lists in `state.close`."""
    best, best_appeal, close = NO_MARK, NO_APPEAL, 0
    for start in range(0, state.mark_count, LANES):
        distances = mark_distances(state, tables, start, hex)
        appeals = greater(load(state.mark_pull, start) - distances * PULL_PER_HEX, NO_APPEAL)
        top = largest(appeals << LANE_BITS | lane_numbers())
        if top >> LANE_BITS > best_appeal:
            best, best_appeal = start + (top & LANES - 1), top >> LANE_BITS
        near = distances <= radius
        while near:
            state.close[close] = start + lowest_bit(near)
            close, near = close + 1, near & near - 1
    return best, close


@inlined
def _shot_worth(tables: Tables, mark: Mark, strength: int) -> int:
    """In sixths. Fire too weak for 1:1 counts for its share of an attack that others may join."""
    if mark.rate:
        return mark.rate * strength
    column = column_of(strength, mark.defence[0])
    if column >= Column.ONE_TO_ONE:
        return expected(tables, mark, 0, column)
    share = expected(tables, mark, 0, Column.ONE_TO_ONE) * strength // (HALVES * mark.defence[0])
    return share >> (column == Column.TOO_WEAK)


@inlined
def _list_shot(state: State, count: int, hex: int, reach: int, worth: int) -> None:
    state.shot_hexes[count], state.shot_ranges[count] = hex, reach
    state.shot_worths[count] = min(worth * state.players[state.side].weights.shot >> SHOT_SHIFT, MOST_PART)


@inlined
def _list_shots(state: State, tables: Tables, unit: Unit, system: int, close: int) -> int:
    weapon = tables.kinds[unit.kind].weapons[system]
    price = CERTAIN * state.players[unit.side].weights.missile_price * (weapon.fires != Fires.EVERY_TURN)
    count = 0
    for position in range(close):
        mark = state.marks[state.close[position]]
        if mark.open_to & weapon.hurts:
            worth = _shot_worth(tables, mark, HALVES * weapon.attack * unit.members) - price
            _list_shot(state, count, mark.hex, weapon.range, worth)
            count += worth > 0
        if mark.on_the_spot:
            _list_shot(state, count, mark.hex, 0, CERTAIN * mark.kill[0])
            count += 1
    return count


@compiled
def _paint_shots(state: State, tables: Tables, unit: Unit, first: int, end: int, close: int) -> bool:
    """For each hex, the worth of the best shots from it, one to a gun. Returns whether there are any."""
    kind, painted = tables.kinds[unit.kind], False
    for system in range(kind.systems):
        guns = shots_of(tables, unit, system) if kind.is_ogre else 1
        guns *= may_launch(state, unit.side, kind.weapons[system].fires)
        count = _list_shots(state, tables, unit, system, close) if guns else 0
        for start in range(first, end if count else first, LANES):
            best, every = splat(0), splat(0)
            for shot in range(count):
                in_range = hex_distances(tables, start, state.shot_hexes[shot]) <= state.shot_ranges[shot]
                worth = where(in_range, state.shot_worths[shot], 0)
                best, every = greater(best, worth), capped_sum(every, worth)
            worth = lesser(every, best * min(guns, (1 << 15) // MOST_PART - 1))
            store(state.shots, start, lesser(worth + (load(state.shots, start) & -int(painted)), MOST_PART))
        painted |= count > 0
    return painted


@inlined
def _standoff(state: State, tables: Tables, unit: Unit, mark: Mark) -> int:
    """How far from its goal a unit would like to be."""
    kind = tables.kinds[unit.kind]
    if not kind.armed:
        return max(SAFE_DISTANCE, tables.routes[kind.route_class, mark.hex, unit.hex])
    if kind.is_ogre or mark.on_the_spot:
        return 0
    retires = state.stage == Stage.SECOND_MOVE and mark.aim == Aim.UNIT and state.threat[mark.hex] > 0
    return kind.range + (unit.speed - 1) * retires


@inlined
def _is_race(state: State, tables: Tables, mark: Mark) -> bool:
    """Whether a goal is the train's line, or an enemy who is making for an exit and must be stopped."""
    if mark.aim == Aim.UNIT:
        enemy = state.units[mark.index]
        return tables.interests[state.side, enemy.kind].decisive and is_leaving(state, tables, enemy)
    cuts_line = tables.purposes[state.side].line_stake > 0
    return cuts_line and mark.aim == Aim.STRUCTURE and tables.structures[mark.index].along > 0


@compiled
def _hex_ahead(tables: Tables, enemy: Unit, goal: int, steps: int) -> int:
    """Where so many steps toward its goal may take it. Whoever makes for where it is now falls behind."""
    to_goal, hex = tables.routes[tables.kinds[enemy.kind].route_class, goal], int(enemy.hex)
    for _ in range(0 if enemy.stuck else steps):
        here = hex
        for direction in range(DIRECTIONS):
            if to_goal[tables.beside[here, direction]] < to_goal[hex]:
                hex = tables.beside[here, direction]
    return hex


@compiled
def _meeting_place(state: State, tables: Tables, unit: Unit, mark: Mark) -> int:
    """An Ogre that is coming for what a slower unit guards has to be met on its way."""
    ogre, ward = state.units[mark.index], state.stances[unit.side].ward
    if ward == NOWHERE or unit.speed >= ogre.speed:
        return mark.hex
    if mark.ahead == NOWHERE:
        steps = (ogre.speed * state.players[unit.side].weights.foresight + 50) // 100
        mark.ahead = _hex_ahead(tables, ogre, ward, steps)
    return mark.ahead


@inlined
def _danger(state: State, tables: Tables, unit: Unit) -> int:
    """What the worst risk takes off the score."""
    kind, stance, weights = tables.kinds[unit.kind], state.stances[unit.side], state.players[unit.side].weights
    if kind.is_ogre:
        return weights.ogre_danger * OGRE_THREAT_SCALE * (LANES - 1)
    weight = (weights.foot_danger if kind.is_infantry else weights.danger) + weights.waiting * (not stance.committed)
    if state.stage == Stage.SECOND_MOVE:
        weight = weights.retreat
    elif kind.second_move:
        weight = weights.danger >> STRIKE_AND_RETIRE_SHIFT
    return min(own_worth(tables, weights, unit) * weight >> DANGER_SHIFT, MOST_PART)


@inlined
def _keeps_to_lane(state: State, tables: Tables, unit: Unit, goal: int) -> bool:
    stance, kind = state.stances[unit.side], tables.kinds[unit.kind]
    is_going_home = stance.withdrawing or (kind.is_ogre and not stance.has_quarry)
    if is_going_home or (stance.ward != NOWHERE and not kind.is_ogre):
        return False
    aside = abs(tables.across[unit.side, goal] - stance.axis) if goal < tables.grid.count else 0
    return tables.routes[kind.route_class, goal, unit.hex] > max(TURN_IN, aside + TURN_IN // 2)


@inlined
def care_of(state: State, side: int) -> int:
    """In 256ths, how much a player heeds anything but his goal and his shots."""
    return state.stances[side].caution * (not state.players[side].random)


@inlined
def outlook_of(state: State, tables: Tables, unit: Unit, first: int, end: int, radius: int) -> Outlook:
    """For a move within a radius. This also lists the `close` marks, and paints the shots from `first` to `end`."""
    side, kind = unit.side, tables.kinds[unit.kind]
    stance, weights, is_random = state.stances[side], state.players[side].weights, state.players[side].random
    shoots = state.stage == Stage.MOVEMENT and kind.armed and not is_random
    best, close = _look_around(state, tables, unit.hex, radius + kind.range * shoots)
    state.close_count = close
    leaving, care = is_leaving(state, tables, unit), care_of(state, side)
    closing = weights.drive if leaving | kind.is_ogre else weights.foot_closing if kind.is_infantry else weights.closing
    goal, standoff = unit.hex, 0
    if leaving:
        goal = tables.grid.count + way_out_for(tables, unit)
    elif best != NO_MARK:
        mark = state.marks[best]
        goal, standoff = mark.hex, _standoff(state, tables, unit, mark)
        if kind.armed and _is_race(state, tables, mark):
            closing = weights.drive
            if mark.aim == Aim.UNIT:
                fugitive = state.units[mark.index]
                goal = _hex_ahead(tables, fugitive, tables.grid.count + way_out_for(tables, fugitive), fugitive.speed)
        elif mark.rate and kind.armed:
            goal = _meeting_place(state, tables, unit, mark)
    for start in range(first, end + LANES, 2 * LANES):
        prefetch(tables.routes[kind.route_class, goal], min(start, end - 1))
    state.has_shots = shoots and close > 0 and _paint_shots(state, tables, unit, first, end, close)
    guards = (stance.ward != NOWHERE) & kind.armed & (not (leaving | kind.is_ogre))
    defence = OGRE_DEFENCE if kind.is_ogre else max(kind.defence * unit.members, 1)
    return Outlook(
        terrain_class=kind.terrain_class,
        route_class=kind.route_class,
        goal=goal,
        standoff=standoff,
        sights=standoff * kind.armed,
        closing=(closing + (ALWAYS - stance.caution >> RESTLESS_SHIFT)) * (not is_random),
        ward=stance.ward if guards else goal,
        leash=weights.leash * kind.is_infantry,
        guard=(weights.foot_guard if kind.is_infantry else weights.guard) * guards * care >> 8,
        has_shots=-int(state.has_shots),
        fragility=ODDS_IN_EIGHTHS // defence,
        danger=_danger(state, tables, unit) * care >> 8,
        cover=weights.cover * care >> 8,
        lane_width=1 if kind.is_ogre else tables.purposes[side].across * weights.frontage // 200,
        lane=weights.lane * _keeps_to_lane(state, tables, unit, goal) * care >> 8,
    )
