"""What each unit makes for: an exit, a bunker, an objective, a spare weapon, a firing position, or the enemy."""

from balancer.games.battlesuit.player.appraisal import WHOLE, rank_of
from balancer.games.battlesuit.player.survey import MEN
from balancer.games.battlesuit.rules.ground import distance_between
from balancer.games.battlesuit.rules.movement import points_left
from balancer.games.battlesuit.rules.weapons import weapon_hex
from balancer.games.battlesuit.state import Purpose, Role, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import quotient
from balancer.kernel.limits import HEX_SLOTS, NOBODY
from balancer.kernel.state import Fate

ARRIVAL = 6000
"""For leaving the map or reaching a bunker: more than any other part of a score."""
HOLDING, FETCHING = 500, 700
FETCH_PULL = 100
SUPPORT_DISTANCE = 2
"""How near an objective the men after the first come."""
SPOTTER_DISTANCE = 4
"""The unarmed keep this much further back."""
LATE = 13
"""In 16ths of his full pace: a unit that must go this fast has nothing to spare."""
LATE_PULL = 200
MOST_PULL = 500
"""With the ranges of the weights, this keeps a score within 16 bits."""
GUARD_RADIUS = 3
OUT_OF_REACH = 1 << 24


@inlined
def _add_goal(state: State, hex: int, handicap: int) -> None:
    goal = state.desk.goals[state.desk.goal_count]
    goal.hex, goal.handicap, goal.claims = hex, handicap, 0
    state.desk.goal_count += 1


@compiled
def _guards_near(state: State, tables: Tables, hex: int) -> int:
    guards = 0
    for position in range(state.desk.foes.count):
        guards += distance_between(tables, hex, state.units[state.desk.foes.units[position]].hex) <= GUARD_RADIUS
    return min(guards, 64)


@compiled
def list_goals(state: State, tables: Tables) -> None:
    """The enemy's bunkers, which all look alike until entered; or else the objectives. Handicaps are in 8ths."""
    desk, side, lore = state.desk, state.side, tables.lore
    weights = state.players[side].weights
    desk.goal_count, at_stake = 0, False
    for position in range(state.bunker_count * lore.outlooks[side].wrecks):
        bunker = state.units[state.bunkers[position]]
        harmless = bunker.known and lore.stakes[bunker.side, bunker.kind] == 0
        if bunker.side != side and bunker.fate == Fate.IN_PLAY and not harmless:
            at_stake |= lore.stakes[bunker.side, bunker.kind] > 0  # That one of them matters is no secret.
            guards = _guards_near(state, tables, bunker.hex) if weights.suspicion else 0
            _add_goal(
                state,
                bunker.hex,
                -weights.deep_first * lore.depth[bunker.side, bunker.hex] - weights.suspicion * guards,
            )
    desk.goal_count, desk.wrecking = desk.goal_count * at_stake, at_stake
    for site in range(0 if desk.wrecking else len(tables.objectives)):
        if lore.holds[site]:
            _add_goal(state, state.sites[site].hex, 0)


@compiled
def send_for_spares(state: State, tables: Tables) -> None:
    """The nearest man who could fire a spare weapon goes for it."""
    desk, men = state.desk, state.desk.queues[MEN]
    for place in range(desk.spares.count):
        weapon = desk.spares.units[place]
        hex = weapon_hex(state, state.units[weapon])
        fetcher, least = NOBODY, state.players[state.side].weights.salvage + 0
        for position in range(men.count):
            unit = state.units[men.units[position]]
            able = (unit.role == Role.SUIT) & (not tables.numbers.kinds[unit.kind].damaged) & (unit.partner == NOBODY)
            distance = distance_between(tables, hex, unit.hex)
            if able & (unit.fetching == NOBODY) & (distance < least):
                fetcher, least = men.units[position], distance
        if fetcher != NOBODY:
            state.units[fetcher].fetching = weapon
            if state.units[weapon].partner != NOBODY:
                state.units[state.units[weapon].partner].fetching = weapon


@inlined
def _pace(unit: Unit) -> int:
    return max(unit.move - (unit.partner != NOBODY), 1)


@inlined
def _turns_left(state: State, tables: Tables, unit: Unit, distance: int) -> int:
    """After this one: by his timetable, or if he is too far off for that, to win at all."""
    turns, last = state.desk.due - state.turn, max(tables.lore.outlooks[unit.side].deadline, state.desk.due)
    return max(turns if distance <= (turns + 1) * unit.move else last - state.turn, 0)


@inlined
def pace_needed(state: State, tables: Tables, unit: Unit, distance: int) -> int:
    """In 16ths of his full pace, to be in time."""
    return min(quotient(WHOLE * distance, (_turns_left(state, tables, unit, distance) + 1) * _pace(unit)), WHOLE)


@inlined
def _tempered(state: State, unit: Unit, pull: int) -> int:
    return min(pull * state.desk.temper.keenness[rank_of(unit)] >> 4, MOST_PULL)


@inlined
def _pull_against_clock(state: State, tables: Tables, unit: Unit, distance: int) -> int:
    weights, need = state.players[unit.side].weights, pace_needed(state, tables, unit, distance)
    hurried = (need >= LATE) | (state.desk.caution == 0)
    return _tempered(state, unit, weights.advance + (weights.urgency * need * need >> 8) + LATE_PULL * hurried)


@inlined
def _set_errand(state: State, goal: int, pull: int, standoff: int, arrival: int, fee: int) -> None:
    errand = state.desk.errand
    errand.goal, errand.pull, errand.standoff, errand.arrival, errand.fee = goal, pull, standoff, arrival, fee


@compiled
def _claim_goal(state: State, tables: Tables, unit: Unit) -> int:
    """The nearest, unless others have gone there already. One that he can reach now comes first.

    A man who can reach no bunker in time fights instead, to cover those who can.
    """
    desk, spread = state.desk, state.players[unit.side].weights.spread
    least, turns = 1 << 40, tables.lore.outlooks[unit.side].deadline - state.turn
    reach = points_left(unit) + turns * unit.move if desk.wrecking else FAR
    for position in range(desk.goal_count):
        goal = desk.goals[position]
        distance = distance_between(tables, unit.hex, goal.hex)
        taken = goal.claims * (spread if desk.wrecking else 8 * FAR)
        at_hand = 64 * FAR * (desk.wrecking & (distance < unit.move) & (goal.claims == 0))
        cost = 8 * distance + goal.handicap + taken - at_hand + OUT_OF_REACH * (distance > reach)
        least = min(least, cost * HEX_SLOTS + position)
    goal = desk.goals[least % HEX_SLOTS]
    distance = distance_between(tables, unit.hex, goal.hex)
    if distance > reach:
        return Purpose.FIGHT
    goal.claims += 1
    if desk.wrecking:
        detours = (desk.goal_count - 1) * unit.move >> 1
        _set_errand(state, goal.hex, _pull_against_clock(state, tables, unit, distance + detours), 0, ARRIVAL, 0)
        return Purpose.WRECK
    pull, first = _pull_against_clock(state, tables, unit, distance + unit.move), goal.claims == 1
    _set_errand(state, goal.hex, pull, 0 if first else SUPPORT_DISTANCE, (HOLDING + pull) * first, 0)
    return Purpose.HOLD


@inlined
def _stays_for_goal(state: State, tables: Tables, unit: Unit) -> bool:
    """One who is also to leave the map sees to the bunkers first, and to an objective if it still lacks a man."""
    desk = state.desk
    if desk.withdrawing or not tables.lore.runs[unit.side, unit.kind] or desk.wrecking:
        return not desk.withdrawing
    for position in range(desk.goal_count):
        if desk.goals[position].claims == 0:
            return True
    return False


@inlined
def choose_errand(state: State, tables: Tables, unit: Unit) -> int:
    """Sets `desk.errand`, and returns its purpose."""
    desk, lore, weights = state.desk, tables.lore, state.players[unit.side].weights
    if (
        desk.goal_count
        and unit.role <= (Role.SUIT if desk.wrecking else Role.UNARMORED)
        and _stays_for_goal(state, tables, unit)
    ):
        purpose = _claim_goal(state, tables, unit)
        if purpose != Purpose.FIGHT:
            return purpose
    if lore.runs[unit.side, unit.kind] | desk.withdrawing:
        distance = lore.to_exit[unit.side, unit.hex] + 1
        at_hand = (distance <= unit.move) & (not lore.outlooks[unit.side].fights) | (state.turn >= desk.due)
        ahead = _turns_left(state, tables, unit, distance) * _pace(unit)
        free = desk.withdrawing | at_hand | (distance > ahead) | (desk.firepower[enemy_of(unit.side)] == 0)
        if free or pace_needed(state, tables, unit, distance) >= max(
            weights.set_off, lore.outlooks[unit.side].fights * LATE
        ):
            pull = max(_pull_against_clock(state, tables, unit, distance), LATE_PULL * desk.withdrawing)
            _set_errand(state, tables.grid.count + unit.side, pull, 0, ARRIVAL, 1)
            return Purpose.EXIT
    if (unit.fetching != NOBODY) & (unit.partner == NOBODY):
        _set_errand(state, weapon_hex(state, state.units[unit.fetching]), FETCH_PULL, 0, FETCHING, 1)
        return Purpose.FETCH
    if desk.stalking & (unit.heavy > 0) and distance_between(tables, unit.hex, desk.quarry) > weights.stalk_to:
        _set_errand(state, desk.quarry, max(weights.stalk, _tempered(state, unit, desk.pull)), weights.stalk_to, 0, 0)
        return Purpose.STALK
    standoff = (desk.standoff if unit.heavy else desk.rein) + 1 + SPOTTER_DISTANCE * (unit.attack == 0)
    _set_errand(state, desk.quarry, _tempered(state, unit, desk.pull), standoff, 0, 0)
    return Purpose.FIGHT
