"""Where to send each unit: an objective to take or keep, or an enemy to destroy."""

from balancer.games.grav_armor.player.survey import STAKE_SHIFT
from balancer.games.grav_armor.rules.presence import count_near, distances
from balancer.games.grav_armor.state import Role, State, Unit
from balancer.games.grav_armor.tables import FULL_STAKE, Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.hexes import DIRECTIONS, FAR
from balancer.kernel.lanes import LANES, greater, lane_numbers, largest, load, splat, store, where
from balancer.kernel.limits import NOWHERE
from balancer.kernel.victory import first_fit

SHARE_SHIFT = 8
"""Shares are kept in 256ths."""
NEARBY = 6
MOST_FOES = 8
SHORTEST_PLAN, LONGEST_PLAN = 4, 24
"""A journey is set against the length of the game, taken to be between these numbers of turns."""
LOYALTY = 16
"""The appeal that a unit's present goal gains, so that it does not dither."""
TOO_LATE = 400
"""The appeal lost by a goal that cannot be reached in time."""
LAST_TURN_CAPTURE = 3
"""On the last turn an objective is worth this many times as much again."""
LOWEST_APPEAL = -8000


@compiled
def read_clock(state: State, tables: Tables) -> None:
    side = state.side
    state.turns_left = max(0, tables.outlooks[side].deadline - state.turn)
    state.haste = (1 << SHARE_SHIFT) // (state.turns_left + 1)
    is_losing = tables.victory.levels[first_fit(state, tables)].winner != side
    state.nerve = (1 << SHARE_SHIFT) - (
        is_losing * state.players[side].weights.desperation * state.haste >> WHOLE_SHIFT
    )


@inlined
def _add_goal(state: State, tables: Tables, hex: int, appeal: int) -> None:
    goals = state.goals
    goals.q[goals.count], goals.r[goals.count], goals.hex[goals.count] = tables.grid.q[hex], tables.grid.r[hex], hex
    flank = state.players[state.side].weights.flank * tables.bearings[hex] >> SHARE_SHIFT
    goals.appeal[goals.count] = appeal + flank
    goals.count += 1


@compiled
def _list_enemies(state: State, tables: Tables) -> bool:
    """Returns whether any of them, on the map or to come, might take an objective."""
    weights, enemy = state.players[state.side].weights, enemy_of(state.side)
    lineup, has_captors = state.lineups[enemy], False
    for position in range(lineup.count):
        unit = state.units[lineup.living[position]]
        has_captors |= unit.hidden | ((unit.role <= tables.last_captor) & (tables.kinds[unit.kind].move > 0))
        if unit.stands & (unit.role != Role.FIGHTER):
            stake = tables.outlooks[enemy].suspect_stake if unit.hidden else min(unit.stake, FULL_STAKE)
            _add_goal(state, tables, unit.hex, weights.engage + (weights.hunt * stake >> STAKE_SHIFT))
        if unit.hidden:
            for direction in range(DIRECTIONS):
                state.survey.lure[tables.grid.neighbours[unit.hex, direction]] = weights.search
    return has_captors


@compiled
def list_goals(state: State, tables: Tables) -> None:
    side, weights = state.side, state.players[state.side].weights
    state.goals.count = 0
    state.goals.toll = (1 << SHARE_SHIFT) // min(max(tables.outlooks[side].deadline, SHORTEST_PLAN), LONGEST_PLAN)
    has_captors = _list_enemies(state, tables)
    capture = weights.capture + (weights.capture * LAST_TURN_CAPTURE * state.haste >> SHARE_SHIFT)
    for number in range(len(tables.objectives)):
        site = state.sites[number]
        if tables.outlooks[side].wants[number] and (site.holder != side or has_captors):
            foes = min(count_near(state, tables, enemy_of(side), site.hex, NEARBY), MOST_FOES)
            appeal = (
                weights.guard + weights.threatened * foes
                if site.holder == side
                else weights.take + weights.defended * foes
            )
            _add_goal(state, tables, site.hex, appeal)
            state.survey.lure[site.hex] = capture


@inlined
def choose_goal(state: State, tables: Tables, unit: Unit, hex: int, pace: int) -> int:
    """The goal with the most appeal after the journey from a hex, or NOWHERE. It then appeals less to the next unit.

    Ties go by hex and not by place in the list, which would tell hidden counters apart.
    """
    goals = state.goals
    if not goals.count:
        return NOWHERE
    toll = (pace * state.goals.toll >> SHARE_SHIFT) + (pace > 0)
    in_time = (state.turns_left + 1) * tables.kinds[unit.kind].stride + NEARBY if pace else FAR
    best, best_hex = splat(LOWEST_APPEAL * 4), splat(0)
    for start in range(0, goals.count, LANES):
        distance, hexes = distances(tables, goals, start, hex), load(goals.hex, start)
        appeal = load(goals.appeal, start) - distance * toll + where(hexes == unit.goal, LOYALTY, 0)
        appeal -= where(distance > min(in_time, FAR), TOO_LATE, 0)
        better = (lane_numbers() < goals.count - start) & ((appeal > best) | ((appeal == best) & (hexes > best_hex)))
        best, best_hex = where(better, appeal, best), where(better, hexes, best_hex)
    goal = largest(where(best == largest(best), best_hex, 0))
    spread = state.players[unit.side].weights.spread
    for start in range(0, goals.count, LANES):
        taken = load(goals.appeal, start) - where(load(goals.hex, start) == goal, spread, 0)
        store(goals.appeal, start, greater(taken, LOWEST_APPEAL))
    return goal
