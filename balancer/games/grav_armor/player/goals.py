"""Where to send each unit: an objective to take or keep, or an enemy to destroy."""

from balancer.games.grav_armor.player.survey import LOWEST_APPEAL
from balancer.games.grav_armor.rules.presence import count_near, distances
from balancer.games.grav_armor.state import Role, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES, lane_numbers, largest, load, lowest_bit, where
from balancer.kernel.limits import NOWHERE
from balancer.kernel.tables import UNBOUNDED, Step
from balancer.kernel.victory import first_fit

SHARE_SHIFT = 8
"""Shares are kept in 256ths."""
ALL = 1 << SHARE_SHIFT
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
NO_APPEAL = -32000
HEX_BITS, GOAL_BITS = 12, 10
"""A goal's appeal, hex and number are packed into one, so that the greatest is the best."""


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


@compiled
def read_clock(state: State, tables: Tables) -> None:
    side, deadline = state.side, tables.outlooks[state.side].deadline
    state.turns_left = max(0, deadline - state.turn)
    state.fires_again = (state.turns_left > 0) | (side == state.first)
    state.haste = ALL // (state.turns_left + 1)
    state.toll = ALL // min(max(deadline, SHORTEST_PLAN), LONGEST_PLAN)
    state.toll = state.toll * state.players[side].weights.journey >> WHOLE_SHIFT
    is_losing = tables.victory.levels[first_fit(state, tables)].winner != side
    state.nerve = ALL - (is_losing * state.players[side].weights.desperation * state.haste >> WHOLE_SHIFT)


@compiled
def list_objectives(state: State, tables: Tables) -> None:
    """Add those worth taking or guarding to the list of foes, as further goals."""
    side, weights, goals = state.side, state.players[state.side].weights, state.foes
    capture = weights.capture + (weights.capture * LAST_TURN_CAPTURE * state.haste >> SHARE_SHIFT)
    count = goals.count
    for number in range(len(tables.objectives)):
        hex, is_held = state.sites[number].hex, state.sites[number].holder == side
        if tables.outlooks[side].wants[number] and (goals.has_captors or not is_held):
            foes = min(count_near(state, tables, enemy_of(side), hex, NEARBY), MOST_FOES)
            appeal = weights.guard + weights.threatened * foes if is_held else weights.take + weights.defended * foes
            goals.q[count], goals.r[count], goals.hex[count] = tables.grid.q[hex], tables.grid.r[hex], hex
            goals.appeal[count] = appeal + (weights.flank * tables.bearings[hex] >> SHARE_SHIFT)
            state.survey.lure[hex] = capture
            count += 1
    goals.goal_count = count


@inlined
def choose_goal(state: State, tables: Tables, unit: Unit, hex: int, pace: int) -> int:
    """The goal with the most appeal after the journey from a hex, or NOWHERE. It then appeals less to the next unit.

    Ties go by hex and chance, and not by place in the list, which would tell hidden counters apart.
    """
    goals = state.foes
    if not goals.goal_count:
        return NOWHERE
    toll = (pace * state.toll >> SHARE_SHIFT) + (pace > 0)
    in_time = min((state.turns_left + 1) * tables.kinds[unit.kind].stride + NEARBY, FAR) if pace else FAR
    foothold = state.players[state.side].weights.foothold * ((unit.role == Role.INFANTRY) | (unit.load > 0))
    best, start = NO_APPEAL << HEX_BITS + GOAL_BITS, 0
    while start < goals.goal_count:
        distance = distances(tables, goals, start, hex)
        appeal = load(goals.appeal, start) - distance * toll + where(load(goals.hex, start) == unit.goal, LOYALTY, 0)
        appeal += where(lane_numbers() < goals.count - start, 0, foothold)
        appeal = where(
            lane_numbers() < goals.goal_count - start, appeal - where(distance > in_time, TOO_LATE, 0), NO_APPEAL
        )
        most = largest(appeal)
        ties = appeal == most
        while ties:
            number = start + lowest_bit(ties)
            ties &= ties - 1
            best = max(best, ((most << HEX_BITS) + (goals.hex[number] ^ state.intent.noise) << GOAL_BITS) + number)
        start += LANES
    number = best & (1 << GOAL_BITS) - 1
    goals.appeal[number] = max(goals.appeal[number] - state.players[state.side].weights.spread, LOWEST_APPEAL)
    return goals.hex[number]
