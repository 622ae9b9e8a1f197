"""What the moving player sees of the enemy's guns, summed over the hexes once a phase."""

from balancer.games.grav_armor.roster import MAX_PUNCH
from balancer.games.grav_armor.state import FLIGHT, Role, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.lanes import LANES, lesser, load, store, where

GUN = 4
"""What a gun counts for in the survey. A hidden counter, which may well be harmless, counts for less."""
SUSPECT = 2
HORIZON = 10
"""Enemies further off than this are all as good as absent."""
STAKE_SHIFT = 8
MAX_WORTH = 250


@inlined
def worth_to(state: State, side: int, unit: Unit) -> int:
    """What this side's player thinks a unit and its passengers are worth."""
    return min(unit.value + (unit.stake * state.players[side].weights.stake >> STAKE_SHIFT), MAX_WORTH)


@inlined
def window(tables: Tables, origin: int, radius: int) -> tuple[int, int]:
    """The vectors of a row of hexes that hold all those within this distance of an origin."""
    ground = tables.ground
    first = ground.row_starts[max(ground.top_row[origin] - radius, 0)]
    end = ground.row_starts[min(ground.bottom_row[origin] + radius + 1, len(ground.row_starts) - 1)]
    return first & -LANES, end


@compiled
def mark_gun(state: State, tables: Tables, unit: Unit, number: int, ready: int, standing: int) -> None:
    """Count a weapon among the ready guns (`ready` is 1, 0 or -1 to take it out again), and among those standing.

    Every hidden counter is marked alike, so that the survey gives none of them away.
    """
    survey, weapon = state.survey, tables.kinds[unit.kind].weapons[number]
    reach, ew, punch, close, weight = weapon.range, unit.ew, unit.ew + weapon.attack[Role.FORT], weapon.close, GUN
    if unit.hidden:
        outlook = tables.outlooks[unit.side]
        reach, ew, punch, close, weight = outlook.suspect_range, outlook.suspect_ew, outlook.suspect_punch, GUN, SUSPECT
    ready, standing = ready * weight, standing * weight
    far_punch, near_punch = (
        ready * min(punch + tables.par, MAX_PUNCH),
        ready * min(punch + close + tables.par, MAX_PUNCH),
    )
    ranges, between = (
        tables.grid.distance[unit.hex],
        tables.ground.between[tables.grid.count if unit.airborne else unit.hex],
    )
    first, end = window(tables, unit.hex, reach)
    for start in range(first, end, LANES):
        distance = load(ranges, start)
        in_range = distance <= reach
        seen = in_range & (load(between, start) + load(state.veil, start) <= ew)
        store(survey.sky, start, load(survey.sky, start) + where(in_range, ready, 0))
        store(survey.watch, start, load(survey.watch, start) + where(seen, ready, 0))
        store(survey.exposure, start, load(survey.exposure, start) + where(seen, standing, 0))
        store(
            survey.punch, start, load(survey.punch, start) + where(seen, where(distance <= 1, near_punch, far_punch), 0)
        )


@inlined
def _mark_nearness(state: State, tables: Tables, origin: int) -> None:
    steps = tables.ground.through[FLIGHT, origin]
    first, end = window(tables, origin, HORIZON)
    for start in range(first, end, LANES):
        store(state.survey.nearest, start, lesser(load(state.survey.nearest, start), load(steps, start) + 1))


@compiled
def survey_enemy(state: State, tables: Tables) -> None:
    survey, enemy = state.survey, enemy_of(state.side)
    for start in range(0, tables.grid.width, LANES):
        store(survey.watch, start, 0)
        store(survey.punch, start, 0)
        store(survey.sky, start, 0)
        store(survey.exposure, start, 0)
        store(survey.lure, start, 0)
        store(survey.nearest, start, HORIZON)
    lineup = state.lineups[enemy]
    for position in range(lineup.count):
        unit = state.units[lineup.living[position]]
        if unit.stands:
            _mark_nearness(state, tables, unit.hex)
            for number in range(1 if unit.hidden else tables.kinds[unit.kind].weapon_count):
                mark_gun(state, tables, unit, number, unit.hidden | (unit.shots >> number & 1), 1)
    next_phase = state.turn + (state.side != state.first)
    for index in range(len(tables.groups)):
        group = tables.groups[index]
        if group.side == enemy and group.enters and group.arrives == next_phase:
            _mark_nearness(state, tables, tables.deployments[index].origin)
