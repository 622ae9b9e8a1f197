"""Turns a player's weights into the multipliers by which one unit scores hexes."""

from balancer.games.grav_armor.player.goals import SHARE_SHIFT
from balancer.games.grav_armor.player.survey import worth_to
from balancer.games.grav_armor.roster import USUAL_VALUE
from balancer.games.grav_armor.state import FLIGHT, Role, State, Unit
from balancer.games.grav_armor.tables import NOISE_BITS, NOISE_STARTS, Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, blunders
from balancer.kernel.hexes import FAR
from balancer.kernel.limits import MAX_SIDE_UNITS, NOWHERE

TIE_BITS = 3
"""The bits of noise that break a player's ties."""
BLUNDER_BITS = 8
PERIL_SHIFT = 2
MAX_PERIL, MAX_WARINESS, MAX_FLIGHT_COST, MAX_PULL = 1000, 400, 200, 150
SPARE_TURNS = 2
"""A player wants to reach a goal with this long left to fight for it."""
PRIZED = 2
"""Makes up for the half that scaling by the chance of survival drops."""


@inlined
def shake(state: State, stream_value: int, bits: int) -> None:
    """Start the noise anew, with this many bits of it."""
    state.intent.noise, state.intent.jitter = stream_value, NOISE_BITS - bits


@inlined
def begin_intent(state: State, tables: Tables, unit: Unit, origin: int) -> None:
    """All but the goal and the prizes. A random player has noise and nothing else."""
    intent, player, kind = state.intent, state.players[unit.side], tables.kinds[unit.kind]
    weights, heeds, on_ground = player.weights, not player.random, unit.role <= Role.GRAV
    worth = worth_to(state, unit.side, unit) * heeds
    is_careless = blunders(state, unit.side)
    bits = NOISE_BITS if player.random else BLUNDER_BITS if is_careless else TIE_BITS
    shake(state, below(state.choices[unit.side], NOISE_STARTS), bits)
    intent.origin, intent.goal, intent.goal_way = origin, origin, FLIGHT
    intent.here = intent.slack = intent.pull = intent.prized = intent.options = 0
    intent.guard, intent.frailty = unit.ew + kind.defence, kind.frailty
    intent.peril = min(worth * weights.caution * state.nerve >> PERIL_SHIFT + SHARE_SHIFT, MAX_PERIL) * (
        not is_careless
    )
    intent.wariness = min(worth * weights.exposure >> PERIL_SHIFT, MAX_WARINESS) * (state.turns_left > 0)
    is_shy = (unit.leaving & (not unit.rearguard)) | (unit.role == Role.DROPSHIP)
    intent.closeness = (-weights.evade if is_shy else weights.closeness) * heeds
    intent.flight = min(worth * weights.flight // USUAL_VALUE, MAX_FLIGHT_COST) * on_ground * (not is_shy)
    intent.cover = weights.cover * heeds * (unit.role != Role.FIGHTER)
    intent.crowding = weights.crowding * heeds
    intent.lured = heeds & ((unit.role <= tables.last_captor) | (unit.load > 0))
    intent.stacking = tables.stacking if on_ground else MAX_SIDE_UNITS + 1


@inlined
def aim_at(state: State, tables: Tables, unit: Unit, goal: int, slack: int) -> None:
    """Pull a unit toward a hex, the harder the less time there is."""
    intent, player, kind = state.intent, state.players[unit.side], tables.kinds[unit.kind]
    unit.goal = goal
    if goal == NOWHERE or player.random:
        return
    way = FLIGHT if (unit.role > Role.GRAV) | (kind.stride > kind.move) else unit.role
    way = way if tables.ground.through[way, intent.origin, goal] < FAR // 2 else FLIGHT
    intent.goal, intent.goal_way, intent.slack = goal, way, slack
    intent.here = max(tables.ground.through[way, intent.origin, goal], slack)
    turns_needed = (intent.here - slack) * kind.pace * (unit.role <= Role.GRAV) + (SPARE_TURNS << SHARE_SHIFT)
    pressure = min(turns_needed * state.haste >> SHARE_SHIFT, 1 << SHARE_SHIFT)
    intent.pull = min(player.weights.advance + (player.weights.urgency * pressure >> SHARE_SHIFT), MAX_PULL)


@compiled
def adjust(state: State, flying: bool, hex: int, amount: int) -> None:
    """Make one hex better or worse for the unit now moving. A hex made better is open to it even when full."""
    state.survey.adjustment[int(flying), hex] = amount
    state.adjusted[state.adjustments] = hex
    state.adjustments += 1


@inlined
def forget_adjustments(state: State) -> None:
    for position in range(state.adjustments):
        hex = state.adjusted[position]
        state.survey.adjustment[0, hex] = state.survey.adjustment[1, hex] = 0
    state.adjustments = 0


@inlined
def fires_again(state: State) -> bool:
    return state.turns_left > 0 or state.side == state.first
