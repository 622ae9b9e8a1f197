"""When raiders go home. They read the victory levels as they would stand once the journey is over."""

from typing import NamedTuple

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.outlook import way_out_for
from balancer.games.ogre.rules.board import distance, is_disabled
from balancer.games.ogre.state import State, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.lanes import quotient
from balancer.kernel.limits import NOWHERE
from balancer.kernel.victory import award, first_fit

DESPERATION = 2
"""Raiders who are losing stay until they are this many times weaker than they otherwise would."""
BESET = 10
"""With no enemy this near, raiders who have a win stay for more, unless leaving scores."""
CERTAIN_LOSS = 500
"""The scale of `Weights.cushion`: fifths of a percent."""


class Journey(NamedTuple):
    """The hundredths that would be scored on the way home."""

    gain: int
    """By the side, for its units that leave."""
    toll: int
    """By the enemy, for those that do not."""


@compiled
def _winner_after(state: State, tables: Tables, journey: Journey) -> int:
    award(state, state.side, journey.gain)
    award(state, enemy_of(state.side), journey.toll)
    level = first_fit(state, tables)
    award(state, state.side, -journey.gain)
    award(state, enemy_of(state.side), -journey.toll)
    return tables.victory.levels[level].winner


@inlined
def _way_left(tables: Tables, unit: Unit, pace: int) -> int:
    """How far a unit will still have to go when the enemy next moves. One that is disabled loses a turn."""
    way = tables.routes[tables.kinds[unit.kind].route_class, tables.grid.count + way_out_for(tables, unit), unit.hex]
    return max(way + 1 - pace * (not is_disabled(unit)), 0)


@compiled
def _journey(state: State, tables: Tables, risk_a_hex: int) -> Journey:
    side, last = state.side, tables.exit_points.shape[1] - 1
    gain, toll = 0, 0
    for position in range(state.roster_size[side]):
        unit = state.units[state.roster[side, position]]
        pace = max(unit.speed + tables.kinds[unit.kind].second_move, 1)
        way = _way_left(tables, unit, pace)
        arrival = min(state.turn + quotient(way + pace - 1, pace), last)
        risk = CERTAIN_LOSS if unit.stuck else min(risk_a_hex * way, CERTAIN_LOSS)
        gain += tables.exit_points[side, arrival, unit.kind] * unit.members * (CERTAIN_LOSS - risk)
        toll += tables.interests[enemy_of(side), unit.kind].points * unit.members * risk
    return Journey(gain // CERTAIN_LOSS, toll // CERTAIN_LOSS)


@compiled
def should_withdraw(state: State, tables: Tables, focus: int, strength: int) -> bool:
    """Raiders take home a win that should survive the journey. With nothing to take home, they fight on for longer."""
    side, enemy = state.side, enemy_of(state.side)
    stance, weights = state.stances[side], state.players[side].weights
    is_out_of_time = tables.last_turn_is_cap and state.turn >= tables.purposes[side].deadline
    if is_out_of_time or (state.mark_count == 0 and state.arrivals[enemy] == 0):
        return True
    at_best = _winner_after(state, tables, _journey(state, tables, 0))
    if at_best == enemy:
        return 100 * DESPERATION * strength <= weights.withdraw_strength * stance.peak
    if state.turn >= weights.withdraw_turn or 100 * strength <= weights.withdraw_strength * stance.peak:
        return True
    is_beset = focus != NOWHERE and distance(tables, stance.centre, focus) <= BESET
    if at_best != side or not (is_beset or stance.withdrawing or tables.purposes[side].runs):
        return False
    return _winner_after(state, tables, _journey(state, tables, weights.cushion)) == side
