"""Turns a player's weights into the multipliers by which one unit scores hexes. A random player's are all 0."""

import numpy as np

from balancer.games.grav_armor.ground import passed_to_goal
from balancer.games.grav_armor.player.foes import PRODUCT_SHIFT, scaled, worths
from balancer.games.grav_armor.player.goals import ALL, NEARBY, SHARE_SHIFT
from balancer.games.grav_armor.roster import USUAL_FRAILTY, USUAL_VALUE
from balancer.games.grav_armor.rules.presence import slot_of
from balancer.games.grav_armor.state import FLIGHT, Role, State
from balancer.games.grav_armor.tables import NOISE_BITS, NOISE_START_BITS, Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.games.grav_armor.workspace import Intent
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import blunders, random_bits
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import high_product, lesser, load, store, where
from balancer.kernel.limits import NOWHERE
from balancer.kernel.state import Stream

TIE_BITS = 3
"""The bits of noise that break a player's ties."""
BLUNDER_BITS = 8
PERIL_SHIFT = 3
MAX_PERIL, MAX_WARINESS, MAX_FLIGHT_COST, MAX_PULL, MAX_LURE = 300, 150, 200, 150, 9000
"""These keep any score within an int16."""
FRAILTY_SHIFT = USUAL_FRAILTY.bit_length() - 1
PER_USUAL_VALUE = -(-(1 << PRODUCT_SHIFT) // USUAL_VALUE)
SHORTEST_PLAN, LONGEST_PLAN = 4, 24
"""A journey is set against the length of the game, taken to be between these numbers of turns."""
SPARE_TURNS = 2
"""A player wants to reach a goal with this long left to fight for it."""
FLEEING = 3
"""What each hex further from the enemy is worth, for each sixteenth of `elude`."""
NOISE_START_SHIFT = np.uint64(64 - NOISE_START_BITS)


@inlined
def shake(intent: Intent, stream: Stream, bits: int) -> None:
    """Start the noise anew, with this many bits of it."""
    intent.noise, intent.jitter = int(random_bits(stream) >> NOISE_START_SHIFT), (1 << bits) - 1


@inlined
def _weigh_risks(state: State, start: int) -> None:
    roll, stances, weights, slot = state.roll, state.stances, state.players[state.side].weights, slot_of(start)
    worth, laden = worths(state, state.side, state.side, start), load(roll.laden, start) != 0
    fleeing = load(roll.fleeing, start) != 0
    caution = where(laden, max(0, weights.caution + weights.cargo), weights.caution) * state.nerve
    store(stances.peril, slot, lesser(scaled(worth, caution, PERIL_SHIFT + SHARE_SHIFT, 5), MAX_PERIL))
    exposure = weights.exposure * (state.turns_left > 0)
    wariness = scaled(worth * load(roll.frailty, start), exposure, PERIL_SHIFT + FRAILTY_SHIFT, 0)
    store(stances.wariness, slot, lesser(wariness, MAX_WARINESS))
    shyness = load(roll.elusive, start) * (weights.elude * state.lineups[state.side].at_stake)
    store(stances.shyness, slot, shyness)
    store(stances.closeness, slot, where(fleeing | laden, -weights.evade, weights.closeness) - shyness * FLEEING)
    flight = high_product(worth * (weights.flight * state.fires_again), PER_USUAL_VALUE)
    store(stances.flight, slot, where(fleeing, 0, lesser(flight, MAX_FLIGHT_COST)))


@inlined
def _weigh_journeys(state: State, tables: Tables, start: int) -> None:
    roll, stances, weights, slot = state.roll, state.stances, state.players[state.side].weights, slot_of(start)
    role, pace, laden = load(roll.role, start), load(roll.pace, start), load(roll.laden, start) != 0
    turns = min(max(tables.outlooks[state.side].deadline, SHORTEST_PLAN), LONGEST_PLAN)
    toll = ALL // turns * weights.journey >> WHOLE_SHIFT
    in_time = lesser(load(roll.stride, start) * (state.turns_left + 1) + NEARBY, FAR)
    store(stances.toll, slot, where(pace > 0, scaled(pace, toll, SHARE_SHIFT, 4) + 1, 0))
    store(stances.in_time, slot, where(pace > 0, in_time, FAR))
    store(stances.foothold, slot, where((role == Role.INFANTRY) | laden, weights.foothold, 0))
    store(stances.most_lure, slot, where((role <= tables.last_captor) | laden, MAX_LURE, 0))


@compiled
def take_stances(state: State, tables: Tables, start: int) -> None:
    """For 32 moving units: once a phase, and again when one of them takes on a passenger."""
    _weigh_risks(state, start)
    _weigh_journeys(state, tables, start)


@inlined
def begin_intent(state: State, index: int) -> None:
    """All but the origin, the start of the noise and the goal."""
    intent, stances, roll, slot = state.units[index].intent, state.stances, state.roll, slot_of(index)
    player, is_careless = state.players[state.side], blunders(state, state.side)
    intent.jitter = (1 << (NOISE_BITS if player.random else BLUNDER_BITS if is_careless else TIE_BITS)) - 1
    intent.goal_row, intent.favoured = 0, NOWHERE
    intent.here = intent.slack = intent.pull = 0
    intent.guard, intent.frailty, intent.cover = (
        roll.ew[index] + roll.defence[index],
        roll.frailty[index],
        player.weights.cover,
    )
    intent.peril, intent.wariness = stances.peril[slot] * (not is_careless), stances.wariness[slot]
    intent.closeness, intent.flight, intent.most_lure = (
        stances.closeness[slot],
        stances.flight[slot],
        stances.most_lure[slot],
    )


@inlined
def aim_at(state: State, tables: Tables, index: int, goal: int, slack: int) -> None:
    """Pull a unit toward a hex, the harder the less time there is."""
    unit = state.units[index]
    intent, weights, kind = unit.intent, state.players[state.side].weights, tables.kinds[unit.kind]
    unit.goal = goal
    if goal == NOWHERE:
        return
    way, here = kind.way, passed_to_goal(tables.ground, kind.way, intent.origin, goal)
    if here >= FAR // 2:  # the table's costs give out on a long way
        way, here = FLIGHT, passed_to_goal(tables.ground, FLIGHT, intent.origin, goal)
    intent.goal_row, intent.slack, intent.here = tables.ground.row_starts[goal, way], slack, max(here, slack)
    turns_needed = max(here - slack, 0) * kind.pace + SPARE_TURNS * ALL
    pressure = min(turns_needed * state.haste >> SHARE_SHIFT, ALL)
    pull = min(weights.advance + (weights.urgency * pressure >> SHARE_SHIFT), MAX_PULL)
    intent.pull = pull - (pull * state.stances.shyness[slot_of(index)] >> WHOLE_SHIFT)


@inlined
def favour(state: State, intent: Intent) -> None:
    """Make a unit's favoured hex better, and open to it even if full, until `refresh_company`."""
    state.survey.company[intent.favoured] = max(state.survey.company[intent.favoured], 0) + intent.bonus
    intent.most_lure = MAX_LURE
