"""Dropships and fighters, and the division of a withdrawing force into a rearguard and those who leave."""

from balancer.games.grav_armor.ground import load_row, passed_on_way
from balancer.games.grav_armor.player.firing import draw_fire
from balancer.games.grav_armor.player.goals import choose_goal
from balancer.games.grav_armor.player.intent import aim_at, begin_intent, favour
from balancer.games.grav_armor.player.prizes import PRIZE_SHIFT, clear_prizes, mark_shots
from balancer.games.grav_armor.player.scoring import (
    BY_AIR,
    WORST,
    explain_ends,
    weigh_ends,
)
from balancer.games.grav_armor.player.survey import refresh_company, window
from balancer.games.grav_armor.player.troops import tosses, unload_all
from balancer.games.grav_armor.rules.presence import is_gone, pick_up, put_down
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
from balancer.kernel.compiler import compiled
from balancer.kernel.lanes import LANES, bit_count, lesser, load, splat, store, top_of, where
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
        unit.rearguard, unit.booked = unit.rearguard & holds_on, False
        state.roll.fleeing[index] = unit.leaving & (not unit.rearguard)


@compiled
def _is_waiting(unit: Unit) -> bool:
    """Whether it wants a place in a ship, and has none kept for it in this phase."""
    return unit.leaving & unit.stands & (not unit.rearguard) & (not unit.booked)


@compiled
def _mark_passengers(state: State, tables: Tables, ship: Unit) -> None:
    """Make each hex's prize the places that would be filled by units that could board there next turn."""
    lineup, prize = state.lineups[ship.side], state.survey.prize
    each = state.players[ship.side].weights.boarding << PRIZE_SHIFT
    most = min(each * tables.kinds[ship.kind].capacity, MAX_PRIZE << PRIZE_SHIFT)
    for position in range(lineup.count):
        unit = state.units[lineup.living[position]]
        if _is_waiting(unit):
            move = tables.kinds[unit.kind].move
            first, end = window(tables, unit.hex, move)
            for start in range(first, end, LANES):
                in_reach = (
                    load_row(tables.ground, unit.role, unit.hex, start) + load(state.entry[unit.role], start) <= move
                )
                filled = load(prize, start) + where(in_reach, min(each * places_taken(unit), most), 0)
                store(prize, start, lesser(filled, most))


@compiled
def _keep_places(state: State, tables: Tables, ship: Unit) -> None:
    """Those who can fill a ship that has just landed are no reason for the next ship to land beside it."""
    lineup, places = state.lineups[ship.side], tables.kinds[ship.kind].capacity
    for position in range(lineup.count):
        unit = state.units[lineup.living[position]]
        if places > 0 and _is_waiting(unit):
            cost = passed_on_way(tables.ground, unit.role, unit.hex, ship.hex) + state.entry[unit.role, ship.hex]
            if cost <= tables.kinds[unit.kind].move:
                unit.booked, places = True, places - places_taken(unit)


@compiled
def _begin_flight(state: State, tables: Tables, index: int, origin: int) -> None:
    begin_intent(state, index, origin)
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
def move_fighter(state: State, tables: Tables, index: int) -> None:
    """Go where the shot is worth the risk, or else to orbit."""
    fighter = state.units[index]
    _begin_flight(state, tables, index, tables.orbit_origin)
    fighter.intent.cover = 0
    mark_shots(state, tables, fighter, 1)
    score, hex = _choose_hex(state, tables, index)
    pick_up(state, index)
    if score > 0:
        _come_down(state, tables, index, hex)
    elif fighter.hex != NOWHERE:
        reach_orbit(state, tables, index)
