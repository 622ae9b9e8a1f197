"""Turns a player's weights into the multipliers by which one unit scores hexes. A random player's are all 0."""

import numpy as np

from balancer.games.grav_armor.player.goals import ALL, SHARE_SHIFT
from balancer.games.grav_armor.player.survey import worth_to
from balancer.games.grav_armor.roster import USUAL_FRAILTY, USUAL_VALUE
from balancer.games.grav_armor.state import FLIGHT, State, Unit
from balancer.games.grav_armor.tables import NOISE_BITS, NOISE_START_BITS, Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.kernel.compiler import inlined
from balancer.kernel.dice import blunders, random_bits
from balancer.kernel.hexes import FAR
from balancer.kernel.limits import NOWHERE
from balancer.kernel.state import Stream

TIE_BITS = 3
"""The bits of noise that break a player's ties."""
BLUNDER_BITS = 8
PERIL_SHIFT = 3
MAX_PERIL, MAX_WARINESS, MAX_FLIGHT_COST, MAX_PULL, MAX_LURE = 300, 150, 200, 150, 9000
"""These keep any score within an int16."""
SPARE_TURNS = 2
"""A player wants to reach a goal with this long left to fight for it."""
FLEEING = 3
"""What each hex further from the enemy is worth, for each sixteenth of `elude`."""
NOISE_START_SHIFT = np.uint64(64 - NOISE_START_BITS)


@inlined
def shake(state: State, stream: Stream, bits: int) -> None:
    """Start the noise anew, with this many bits of it."""
    state.intent.noise, state.intent.jitter = int(random_bits(stream) >> NOISE_START_SHIFT), (1 << bits) - 1


@inlined
def _shyness(state: State, unit: Unit) -> int:
    """In sixteenths."""
    return state.players[state.side].weights.elude * (unit.elusive & state.lineups[state.side].at_stake)


@inlined
def begin_intent(state: State, tables: Tables, unit: Unit, origin: int) -> None:
    """All but the goal."""
    intent, player, kind = state.intent, state.players[state.side], tables.kinds[unit.kind]
    weights, worth, is_careless = player.weights, worth_to(state, state.side, unit), blunders(state, state.side)
    shake(state, state.choices[state.side], NOISE_BITS if player.random else BLUNDER_BITS if is_careless else TIE_BITS)
    intent.origin, intent.goal, intent.goal_way, intent.favoured = origin, origin, FLIGHT, NOWHERE
    intent.here = intent.slack = intent.pull = 0
    intent.guard, intent.frailty, intent.cover = unit.ew + kind.defence, kind.frailty, weights.cover
    peril = worth * max(0, weights.caution + weights.cargo * (unit.load > 0)) * state.nerve >> PERIL_SHIFT + SHARE_SHIFT
    intent.peril = min(peril, MAX_PERIL) * (not is_careless)
    wariness = worth * weights.exposure * kind.frailty // USUAL_FRAILTY >> PERIL_SHIFT
    intent.wariness = min(wariness, MAX_WARINESS) * (state.turns_left > 0)
    is_shy = unit.leaving & (not unit.rearguard)
    intent.closeness = weights.closeness - (weights.evade + weights.closeness) * (is_shy | (unit.load > 0))
    intent.closeness -= _shyness(state, unit) * FLEEING
    intent.flight = min(worth * weights.flight // USUAL_VALUE, MAX_FLIGHT_COST) * state.fires_again * (not is_shy)
    intent.most_lure = MAX_LURE * ((unit.role <= tables.last_captor) | (unit.load > 0))


@inlined
def journey(tables: Tables, way: int, origin: int, goal: int) -> int:
    """The cost is the same both ways, and a goal's row is the likelier to be in the cache."""
    row, column = (goal, origin) if origin < tables.grid.count else (origin, goal)
    return tables.ground.through[way, row, column]


@inlined
def aim_at(state: State, tables: Tables, unit: Unit, goal: int, slack: int) -> None:
    """Pull a unit toward a hex, the harder the less time there is."""
    intent, weights, kind = state.intent, state.players[state.side].weights, tables.kinds[unit.kind]
    unit.goal = goal
    if goal == NOWHERE:
        return
    way, here = kind.way, journey(tables, kind.way, intent.origin, goal)
    if here >= FAR // 2:  # the table's costs give out on a long way
        way, here = FLIGHT, journey(tables, FLIGHT, intent.origin, goal)
    intent.goal, intent.goal_way, intent.slack, intent.here = goal, way, slack, max(here, slack)
    turns_needed = max(here - slack, 0) * kind.pace + SPARE_TURNS * ALL
    pressure = min(turns_needed * state.haste >> SHARE_SHIFT, ALL)
    pull = min(weights.advance + (weights.urgency * pressure >> SHARE_SHIFT), MAX_PULL)
    intent.pull = pull - (pull * _shyness(state, unit) >> WHOLE_SHIFT)


@inlined
def favour(state: State, hex: int, bonus: int) -> None:
    """Make a hex better for the unit now moving, and open to it even if full, until `refresh_company`."""
    state.survey.company[hex] = max(state.survey.company[hex], 0) + bonus
    state.intent.favoured, state.intent.most_lure = hex, MAX_LURE
