"""The move of a ground unit: its goal, its passengers, and the journey under fire."""

from balancer.games.grav_armor.ground import passed_to_goal
from balancer.games.grav_armor.player.firing import draw_fire
from balancer.games.grav_armor.player.goals import choose_goal
from balancer.games.grav_armor.player.intent import TIE_BITS, aim_at, begin_intent, shake, take_stances
from balancer.games.grav_armor.player.routes import choose_route
from balancer.games.grav_armor.player.shots import set_bounties, waits_for_sitters
from balancer.games.grav_armor.player.survey import HORIZON, refresh_company
from balancer.games.grav_armor.rules.presence import (
    HIDING_COVER,
    distance_between,
    has_room,
    is_gone,
    pick_up,
    put_down,
    spot,
)
from balancer.games.grav_armor.rules.transport import board, has_place_for, step, take_off, unload
from balancer.games.grav_armor.state import Role, State, Tactic, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below
from balancer.kernel.forces import is_due, may_use, random_hex
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES
from balancer.kernel.limits import NOBODY, NOWHERE
from balancer.kernel.state import Fate

BOARDING_SCALE = 8
"""A place in a ship is worth this many times the weight `boarding`."""
HIDING_SCALE = 2
"""A move that gives a unit away forgoes its ambush too, so it has to be worth this many times as much as a shot."""
WALK = 2
"""Infantry walks a journey of up to this many turns."""


@inlined
def tosses(state: State, side: int) -> bool:
    return below(state.choices[side], 2) == 0


@compiled
def _nearest_lift(state: State, tables: Tables, unit: Unit, wants_ship: bool) -> int:
    """The nearest landed ship, or else unengaged carrier, that has yet to move and has a place for a unit."""
    lineup = state.lineups[unit.side]
    best, least = NOBODY, FAR
    for position in range(lineup.count - 1, -1, -1):  # they move last
        index = lineup.living[position]
        carrier = state.units[index]
        if carrier.role != Role.DROPSHIP if wants_ship else carrier.role <= Role.GRAV and not carrier.capacity:
            break
        is_right = wants_ship or (carrier.role <= Role.GRAV and carrier.ride == NOBODY)
        if is_right and carrier.stands and not (carrier.moved or carrier.hidden) and has_place_for(carrier, unit):
            distance = distance_between(tables, unit.hex, carrier.hex)
            if distance < least:
                best, least = index, distance
    return best


@compiled
def _hails_carrier(state: State, tables: Tables, index: int) -> bool:
    """Call a carrier to infantry that has far to go and no enemy near. Says whether one is already in its hex."""
    unit, player = state.units[index], state.players[state.units[index].side]
    walk = WALK * tables.kinds[unit.kind].move + player.weights.dismount
    is_far = unit.goal != NOWHERE and distance_between(tables, unit.hex, unit.goal) > walk
    is_safe = HORIZON - state.survey.nearness[unit.hex] > player.weights.dismount or unit.leaving
    if not (tosses(state, unit.side) if player.random else is_far and is_safe):
        return False
    carrier = _nearest_lift(state, tables, unit, False) if may_use(state, unit.side, Tactic.CARRIERS) else NOBODY
    if carrier == NOBODY or distance_between(tables, unit.hex, state.units[carrier].hex) > walk:
        return False
    state.units[carrier].ride = index
    return state.units[carrier].hex == unit.hex


@compiled
def _collect(state: State, tables: Tables, index: int) -> int:
    """Load the infantry that called this carrier if it is here. Otherwise give the hex to fetch it from, or NOWHERE."""
    carrier = state.units[index]
    fare_index, carrier.ride = carrier.ride, NOBODY
    fare = state.units[fare_index]
    if not fare.stands or state.roll.disrupted[fare_index]:
        return NOWHERE
    if fare.moved or fare.hex != carrier.hex:
        return fare.hex
    board(state, tables, fare_index, index)
    set_bounties(state, index & -LANES)
    take_stances(state, tables, index & -LANES)
    return NOWHERE


@inlined
def _slack(state: State, tables: Tables, unit: Unit, goal: int) -> int:
    """A guard stands off from its objective, and a hunter stops at its weapon's range from a quarry in the open."""
    site = state.city[goal]
    is_kept = state.sites[max(site - 1, 0)].holder == unit.side
    stand_off = max(0, state.players[unit.side].weights.stand_off - 1) * is_kept
    weapon_range = max(0, tables.kinds[unit.kind].reach - 1) * (state.cover[goal] < HIDING_COVER)
    return stand_off * (site != 0) + weapon_range * (site == 0)


@inlined
def _travel(state: State, tables: Tables, index: int) -> None:
    """G3: a unit that is fired at goes on, unless it is destroyed or disrupted."""
    unit = state.units[index]
    if unit.hidden:
        spot(state, tables, index)
    if state.flying:
        take_off(state, tables, index)
    for position in range(state.steps - 1, -1, -1):
        step(state, tables, index, state.route[position])
        draw_fire(state, tables, index)
        if is_gone(unit) | (state.roll.disrupted[index] != 0):
            break


@compiled
def unload_all(state: State, tables: Tables, index: int) -> None:
    carrier = state.units[index]
    while (
        carrier.first_passenger != NOBODY
        and not is_gone(carrier)
        and has_room(state, tables, carrier.side, carrier.hex)
    ):
        passenger = unload(state, tables, index)
        set_bounties(state, index & -LANES)
        if not waits_for_sitters(state):
            draw_fire(state, tables, passenger)


@compiled
def _has_arrived(state: State, tables: Tables, unit: Unit) -> bool:
    """Whether a carrier's passenger should get out."""
    player = state.players[unit.side]
    if player.random:
        return tosses(state, unit.side)
    if unit.leaving and not unit.rearguard:
        return False
    to_go = 0 if unit.goal == NOWHERE else distance_between(tables, unit.hex, unit.goal)
    return (
        min(to_go, HORIZON - state.survey.nearness[unit.hex]) <= player.weights.dismount
        or state.survey.exposure[unit.hex] > 0
    )


@inlined
def _may_fly(state: State, tables: Tables, unit: Unit) -> bool:
    """Flight is weighed when the goal is beyond an ordinary move, or the ground is slow."""
    kind, intent = tables.kinds[unit.kind], unit.intent
    if (unit.role != Role.GRAV) | (tables.free_flight == 0) | (not may_use(state, unit.side, Tactic.FREE_FLIGHT)):
        return False
    if state.players[unit.side].random:
        return tosses(state, unit.side)
    if unit.goal == NOWHERE:
        return False
    by_ground = passed_to_goal(tables.ground, Role.GRAV, intent.origin, unit.goal) + state.entry[Role.GRAV, unit.goal]
    return (intent.pull > 0) & (by_ground - intent.slack > kind.move)


@inlined
def _origin(tables: Tables, unit: Unit) -> int:
    if unit.fate == Fate.IN_PLAY:
        return unit.hex
    return tables.deployments[unit.group].origin if unit.hex == NOWHERE else tables.pinned_origins[unit.hex]


@inlined
def _viewpoint(state: State, tables: Tables, unit: Unit) -> int:
    """The hex from which a unit judges how far its goals are: before it enters, any at which it might."""
    if unit.hex != NOWHERE:
        return unit.hex
    return random_hex(tables, tables.groups[unit.group].zone, state.choices[state.side])


@inlined
def _seeks_refuge(state: State, unit: Unit) -> bool:
    """For a rearguard, objectives come first."""
    return unit.leaving and not (unit.rearguard and state.foes.goal_count > state.foes.count)


@inlined
def _choose_errand(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    shake(unit.intent, state.choices[state.side], TIE_BITS)
    if _seeks_refuge(state, unit):
        unit.goal = state.lineups[unit.side].refuge
    else:
        unit.goal = choose_goal(state, tables, index, _viewpoint(state, tables, unit))


@inlined
def set_out(state: State, tables: Tables, index: int) -> None:
    """Aim a unit at the goal that it has chosen."""
    unit, weights = state.units[index], state.players[state.side].weights
    begin_intent(state, index)
    unit.intent.favoured, unit.intent.bonus = unit.hex if unit.hidden else NOWHERE, weights.ambush * HIDING_SCALE
    if _seeks_refuge(state, unit):
        slack = weights.stand_off + tables.kinds[unit.kind].move if unit.rearguard else 1
    else:
        slack = _slack(state, tables, unit, unit.goal)
    aim_at(state, tables, index, unit.goal, slack)
    unit.intent.may_fly = _may_fly(state, tables, unit)


@compiled
def _head_for(state: State, tables: Tables, index: int, hex: int, bonus: int) -> None:
    unit = state.units[index]
    unit.intent.favoured, unit.intent.bonus = hex, bonus
    aim_at(state, tables, index, hex, 0)
    unit.intent.may_fly = _may_fly(state, tables, unit)


@compiled
def _answer_hail(state: State, tables: Tables, index: int) -> None:
    """The errand of a carrier that was called waits until it is known where its fare has got to."""
    carrier, fare_hex = state.units[index], _collect(state, tables, index)
    if fare_hex == NOWHERE:
        _choose_errand(state, tables, index)
        set_out(state, tables, index)
        return
    shake(carrier.intent, state.choices[state.side], TIE_BITS)
    begin_intent(state, index)
    _head_for(state, tables, index, fare_hex, state.players[state.side].weights.boarding)
    if not has_room(state, tables, carrier.side, fare_hex):
        carrier.intent.favoured = NOWHERE


@inlined
def plan_troop(state: State, tables: Tables, index: int) -> bool:
    """Says whether a ground unit is to move, and chooses its goal."""
    unit = state.units[index]
    is_there = unit.stands or (is_due(state, tables, unit) and unit.carrier == NOBODY)
    if not is_there & (tables.kinds[unit.kind].move > 0) & (state.roll.disrupted[index] == 0):
        return False
    unit.intent.origin = _origin(tables, unit)
    if unit.ride == NOBODY:
        _choose_errand(state, tables, index)
    may_hail = (unit.role == Role.INFANTRY) & unit.stands & (not unit.hidden)
    return not (may_hail and _hails_carrier(state, tables, index))


@inlined
def move_troop(state: State, tables: Tables, index: int) -> None:
    """For a unit that planned to, unless a salvo at another has since stopped it."""
    unit, ship = state.units[index], NOBODY
    if is_gone(unit) | (state.roll.disrupted[index] != 0):
        return
    if unit.ride != NOBODY:
        _answer_hail(state, tables, index)
    if state.roll.fleeing[index] and unit.stands and (unit.intent.favoured == NOWHERE or unit.hidden):
        ship = _nearest_lift(state, tables, unit, True)
        if ship != NOBODY:
            _head_for(
                state, tables, index, state.units[ship].hex, state.players[state.side].weights.boarding * BOARDING_SCALE
            )
    pick_up(state, index)
    refresh_company(state, tables, unit.hex)
    choose_route(state, tables, index)
    unit.moved = True
    if state.steps:
        _travel(state, tables, index)
    if unit.fate == Fate.IN_PLAY:
        put_down(state, tables, index)
        if ship != NOBODY and state.units[ship].stands and state.units[ship].hex == unit.hex:
            if not (unit.flew or state.roll.disrupted[index]):
                board(state, tables, index, ship)
                set_bounties(state, ship & -LANES)
        elif unit.load and not unit.flew and _has_arrived(state, tables, unit):
            unload_all(state, tables, index)
    refresh_company(state, tables, unit.hex)
