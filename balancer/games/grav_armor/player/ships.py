"""Dropships and fighters, and the division of a withdrawing force into a rearguard and those who leave."""

from balancer.games.grav_armor.ground import load_row, passed_on_way
from balancer.games.grav_armor.player.firing import draw_fire
from balancer.games.grav_armor.player.goals import choose_goal
from balancer.games.grav_armor.player.intent import TIE_BITS, aim_at, begin_intent, favour, shake
from balancer.games.grav_armor.player.prizes import PRIZE_SHIFT, clear_prizes, mark_shots
from balancer.games.grav_armor.player.scoring import (
    BY_AIR,
    WORST,
    explain_ends,
    weigh_ends,
)
from balancer.games.grav_armor.player.survey import refresh_company, window
from balancer.games.grav_armor.player.troops import tosses, unload_all
from balancer.games.grav_armor.rules.presence import distances, is_gone, pick_up, put_down, standing, vectors_of
from balancer.games.grav_armor.rules.transport import (
    descend,
    lift,
    may_descend,
    places_taken,
    reach_orbit,
    starfield_of,
)
from balancer.games.grav_armor.state import Role, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.lanes import LANES, bit_count, lesser, load, lowest_bit, splat, store, top_of, where
from balancer.kernel.limits import NOBODY, NOWHERE

MAX_PRIZE = 4000
LAST_DROP = 2
"""An assault goes down with at least this many turns left."""


@compiled
def plan_withdrawal(state: State, tables: Tables) -> None:
    """Choose where to gather, and let the rearguard go when its time comes."""
    lineup = state.lineups[state.side]
    starfield = starfield_of(state, state.side, NOWHERE)
    lineup.refuge = tables.outlooks[state.side].rear if starfield == NOWHERE else starfield
    holds_on = state.turns_left > state.players[state.side].weights.release
    for position in range(lineup.count):
        index = lineup.living[position]
        unit = state.units[index]
        unit.rearguard, state.roll.booked[index] = unit.rearguard & holds_on, 0
        state.roll.fleeing[index] = unit.leaving & (not unit.rearguard)


@inlined
def _waiting(state: State, start: int) -> int:
    """Which of 32 units want a place in a ship, and have none kept for them in this phase."""
    return standing(state, start) & (load(state.roll.fleeing, start) != 0) & (load(state.roll.booked, start) == 0)


@inlined
def _mark_passenger(state: State, tables: Tables, unit: Unit, worth: int, most: int) -> None:
    prize, move = state.survey.prize, tables.kinds[unit.kind].move
    start, end = window(tables, unit.hex, move)
    while start < end:
        in_reach = load_row(tables.ground, unit.role, unit.hex, start) + load(state.entry[unit.role], start) <= move
        store(prize, start, lesser(load(prize, start) + where(in_reach, worth, 0), most))
        start += LANES


@compiled
def _mark_passengers(state: State, tables: Tables, ship: Unit) -> None:
    """Make each hex's prize the places that would be filled by units that could board there next turn."""
    each = state.players[ship.side].weights.boarding << PRIZE_SHIFT
    most = min(each * tables.kinds[ship.kind].capacity, MAX_PRIZE << PRIZE_SHIFT)
    for start in vectors_of(state, ship.side):
        waiting = _waiting(state, start)
        while waiting:
            unit = state.units[start + lowest_bit(waiting)]
            waiting &= waiting - 1
            _mark_passenger(state, tables, unit, min(each * places_taken(unit), most), most)


@compiled
def _keep_places(state: State, tables: Tables, ship: Unit) -> None:
    """Those who can fill a ship that has just landed are no reason for the next ship to land beside it."""
    places = tables.kinds[ship.kind].capacity
    for start in vectors_of(state, ship.side):
        near = _waiting(state, start) & (
            distances(tables, state.roll, start, ship.hex) <= load(state.roll.stride, start)
        )
        while near and places > 0:
            index = start + lowest_bit(near)
            unit, near = state.units[index], near & near - 1
            cost = passed_on_way(tables.ground, unit.role, unit.hex, ship.hex) + state.entry[unit.role, ship.hex]
            if cost <= tables.kinds[unit.kind].move:
                state.roll.booked[index], places = 1, places - places_taken(unit)


@compiled
def _begin_flight(state: State, tables: Tables, index: int, origin: int) -> None:
    state.units[index].intent.origin = origin
    shake(state.units[index].intent, state.choices[state.side], TIE_BITS)
    begin_intent(state, index)
    state.units[index].intent.closeness = state.units[index].intent.flight = 0
    clear_prizes(state, tables)


@compiled
def _choose_hex(state: State, tables: Tables, index: int) -> tuple[int, int]:
    """The best score for a ship or fighter, and its hex."""
    best, options = weigh_ends(state, tables, state.units[index], True, True, 1, splat(WORST), splat(0))
    state.decisions += bit_count(best > WORST) > 1
    if state.explaining:
        explain_ends(state, tables, index, True, 1)
    option, score = top_of(best, options)
    return score, option - BY_AIR


@compiled
def _come_down(state: State, tables: Tables, index: int, hex: int) -> None:
    unit = state.units[index]
    descend(state, tables, index, hex)
    draw_fire(state, tables, index)
    if not is_gone(unit):
        unit.airborne = unit.role == Role.FIGHTER
        put_down(state, tables, index)


@compiled
def _is_assaulting(state: State, ship: Unit) -> bool:
    return ship.first_passenger != NOBODY and not state.units[ship.first_passenger].leaving


@compiled
def _land_troops(state: State, tables: Tables, index: int) -> None:
    ship, player = state.units[index], state.players[state.side]
    if tosses(state, ship.side) if player.random else state.turn < player.weights.drop and state.turns_left > LAST_DROP:
        return
    _begin_flight(state, tables, index, tables.orbit_origin)
    aim_at(state, tables, index, choose_goal(state, tables, index, 0), 0)
    score, hex = _choose_hex(state, tables, index)
    if score != WORST:
        _come_down(state, tables, index, hex)


@compiled
def _land_to_load(state: State, tables: Tables, index: int) -> None:
    """Go down away from the enemy where the ship can be filled, and for choice on the starfield."""
    ship, weights, refuge = state.units[index], state.players[state.side].weights, state.lineups[state.side].refuge
    _begin_flight(state, tables, index, tables.outlooks[state.side].exit_origin)
    ship.intent.closeness = -weights.evade
    _mark_passengers(state, tables, ship)
    if state.survey.prize[refuge] and starfield_of(state, ship.side, refuge) == refuge:
        ship.intent.favoured, ship.intent.bonus = (
            refuge,
            min(weights.boarding * tables.kinds[ship.kind].added_capacity, MAX_PRIZE),
        )
        favour(state, ship.intent)
    score, hex = _choose_hex(state, tables, index)
    refresh_company(state, tables, refuge)
    if score != WORST:
        _come_down(state, tables, index, hex)
        if ship.stands:
            _keep_places(state, tables, ship)


@compiled
def _should_lift(state: State, tables: Tables, ship: Unit) -> bool:
    """A round trip takes two turns, so waiting for a fuller load is free only with an odd number of turns left."""
    if state.players[ship.side].random:
        return tosses(state, ship.side)
    if not tables.outlooks[ship.side].withdraws:
        return False
    return ship.load >= ship.capacity or state.turns_left % 2 == 0 or state.survey.exposure[ship.hex] > 0


@compiled
def move_ship(state: State, tables: Tables, index: int) -> None:
    ship = state.units[index]
    if not ship.stands:
        if may_descend(state, tables, ship) and _is_assaulting(state, ship):
            _land_troops(state, tables, index)
        elif may_descend(state, tables, ship) and tables.outlooks[state.side].withdraws and state.turns_left > 0:
            _land_to_load(state, tables, index)
    elif not _is_assaulting(state, ship) and _should_lift(state, tables, ship):
        lift(state, tables, index)
        draw_fire(state, tables, index)
        if not is_gone(ship):
            reach_orbit(state, tables, index)
    if ship.stands and _is_assaulting(state, ship):
        unload_all(state, tables, index)
        refresh_company(state, tables, ship.hex)
    ship.moved = True


@compiled
def move_fighter(state: State, tables: Tables, number: int) -> None:
    """The mover with this number goes where the shot is worth the risk, or else to orbit."""
    index = state.movers[number].unit
    fighter = state.units[index]
    _begin_flight(state, tables, index, tables.orbit_origin)
    fighter.intent.cover = 0
    mark_shots(state, tables, number)
    score, hex = _choose_hex(state, tables, index)
    pick_up(state, index)
    if score > 0:
        _come_down(state, tables, index, hex)
    elif fighter.hex != NOWHERE:
        reach_orbit(state, tables, index)
