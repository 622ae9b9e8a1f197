"""Where to send each unit: an objective to take or keep, or an enemy to destroy."""

from balancer.games.grav_armor.ground import passed_on_way
from balancer.games.grav_armor.player.foes import LOWEST_APPEAL, NO_APPEAL
from balancer.games.grav_armor.rules.presence import count_near, distances, slot_of
from balancer.games.grav_armor.state import FLIGHT, State
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.lanes import LANES, greater, lane_numbers, lesser, load, store, top_of, where
from balancer.kernel.limits import HEX_SLOTS, NOWHERE, SIDES
from balancer.kernel.tables import UNBOUNDED, Step
from balancer.kernel.victory import first_fit

SHARE_SHIFT = 8
"""Shares are kept in 256ths."""
ALL = 1 << SHARE_SHIFT
NEARBY = 6
MOST_FOES = 8
FORESIGHT = 2
"""The turns ahead for which a player reckons with the enemy's reinforcements."""
LOYALTY = 16
"""The appeal that a unit's present goal gains, so that it does not dither."""
TOO_LATE = 400
"""The appeal lost by a goal that cannot be reached in time."""
MOST_PREMIUM = 8000
"""More than any. A lane is cleared by a minimum, since a masked store is slow to read back."""
LAST_TURN_CAPTURE = 3
"""On the last turn an objective is worth this many times as much again."""


@inlined
def _is_settled(state: State, step: Step) -> bool:
    """Whether a count has passed its bound for good."""
    value = step.scale * state.counters[step.counter] - step.other_scale * state.counters[step.other]
    is_high = (value > step.high) | ((value >= step.low) & (step.high >= UNBOUNDED))
    is_low = (value < step.low) | ((value <= step.high) & (step.low <= -UNBOUNDED))
    return (is_high & (not step.can_fall)) | (is_low & (not step.can_rise))


@compiled
def count_losses(state: State, tables: Tables) -> None:
    """Once a side has lost all that the victory conditions ask, its units are worth only their strength."""
    for row in range(len(tables.loss_tests)):
        state.lineups[tables.loss_tests[row, 0]].at_stake = False
    for row in range(len(tables.loss_tests)):
        side, step = tables.loss_tests[row, 0], tables.loss_tests[row, 1]
        state.lineups[side].at_stake |= not _is_settled(state, tables.victory.steps[step])


@inlined
def _pressing(state: State, worth: int) -> int:
    """Who stands in an objective matters more, the less time there is to change it."""
    return worth + (worth * LAST_TURN_CAPTURE * state.haste >> SHARE_SHIFT)


@compiled
def read_clock(state: State, tables: Tables) -> None:
    side, deadline = state.side, tables.outlooks[state.side].deadline
    state.turns_left = max(0, deadline - state.turn)
    state.fires_again = (state.turns_left > 0) | (side == state.first)
    state.haste = ALL // (state.turns_left + 1)
    for player in range(SIDES):
        state.lineups[player].eviction = _pressing(state, state.players[player].weights.evict)
    is_losing = tables.victory.levels[first_fit(state, tables)].winner != side
    state.nerve = ALL - (is_losing * state.players[side].weights.desperation * state.haste >> WHOLE_SHIFT)


@compiled
def _has_captors(state: State, tables: Tables) -> bool:
    """Whether any enemy, on the map or to come, might take an objective."""
    lineup = state.lineups[enemy_of(state.side)]
    for position in range(lineup.count - 1, -1, -1):
        unit = state.units[lineup.living[position]]
        if unit.role <= tables.last_captor and tables.kinds[unit.kind].move > 0:
            return True
    return lineup.hidden > 0


@inlined
def _due_near(state: State, tables: Tables, hex: int) -> int:
    """The enemy's reinforcements, if they are soon to enter near a hex."""
    outlook = tables.outlooks[enemy_of(state.side)]
    if not 0 <= outlook.relief_turn - state.turn - (state.side != state.first) <= FORESIGHT:
        return 0
    return outlook.relief_size * (passed_on_way(tables.ground, FLIGHT, outlook.relief_origin, hex) < NEARBY)


@compiled
def list_objectives(state: State, tables: Tables) -> None:
    """Add those worth taking or guarding to the list of foes, as further goals."""
    side, weights, goals = state.side, state.players[state.side].weights, state.foes
    capture = _pressing(state, weights.capture)
    count, must_guard = goals.count, len(tables.objectives) > 0 and _has_captors(state, tables)
    for number in range(len(tables.objectives)):
        hex, is_held = state.sites[number].hex, state.sites[number].holder == side
        if tables.outlooks[side].wants[number] and (not is_held or must_guard):
            foes = min(
                count_near(state, tables, enemy_of(side), hex, NEARBY) + _due_near(state, tables, hex), MOST_FOES
            )
            is_empty = state.lineups[side].stack[hex] + state.lineups[enemy_of(side)].blocks[hex] == 0
            goals.premium[count] = weights.vacant * is_empty
            appeal = weights.guard + weights.threatened * foes if is_held else weights.take + weights.defended * foes
            goals.q[count], goals.r[count], goals.hex[count] = tables.grid.q[hex], tables.grid.r[hex], hex
            goals.appeal[count] = appeal + goals.premium[count] + (weights.flank * tables.bearings[hex] >> SHARE_SHIFT)
            state.survey.lure[hex] = capture
            count += 1
    goals.goal_count = count
    store(goals.appeal, count, NO_APPEAL)


@inlined
def choose_goal(state: State, tables: Tables, index: int, hex: int) -> int:
    """The goal with the most appeal after the journey from a hex, or NOWHERE. It then appeals less to the next unit.

    Ties go by hex and chance, and not by place in the list, which would tell hidden counters apart.
    """
    unit, goals, stances, slot = state.units[index], state.foes, state.stances, slot_of(index)
    weights = state.players[state.side].weights
    best, best_key, base, lanes, start, shuffle = NO_APPEAL, 0, 0, 0, 0, unit.intent.noise
    while start < goals.goal_count:
        distance, appeal = distances(tables, goals, start, hex), load(goals.appeal, start)
        change = where(load(goals.hex, start) == unit.goal, LOYALTY, 0)
        edge = (state.roll.range[0, index] - load(state.guns.reach, start)) * weights.outrange
        change += where(lane_numbers() < goals.count - start, edge, stances.foothold[slot])
        change -= distance * stances.toll[slot] + where(distance > stances.in_time[slot], TOO_LATE, 0)
        appeal = where(appeal > NO_APPEAL, appeal + change, NO_APPEAL)
        hexes = load(goals.hex, start)
        keys = (hexes | shuffle) - (hexes & shuffle)  # exclusive or
        key, most = top_of(appeal, keys)
        if start == 0 or most * HEX_SLOTS + key > best * HEX_SLOTS + best_key:
            best, best_key, base, lanes = most, key, start, (appeal == most) & (keys == key)
        start += LANES
    appeal = load(goals.appeal, base)  # the next unit reads a whole vector back sooner than one changed lane
    lessened = greater(appeal - load(goals.premium, base) - weights.spread, lesser(appeal, LOWEST_APPEAL))
    store(goals.appeal, base, where(lanes & -lanes, lessened, appeal))
    store(goals.premium, base, lesser(load(goals.premium, base), where(lanes & -lanes, 0, MOST_PREMIUM)))
    return NOWHERE if best == NO_APPEAL else best_key ^ shuffle
