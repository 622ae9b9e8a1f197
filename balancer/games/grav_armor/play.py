"""The sequence of play, and the door from Python."""

from balancer.games.grav_armor.player.firing import prepare_fire, volley
from balancer.games.grav_armor.player.foes import list_foes
from balancer.games.grav_armor.player.goals import count_losses, list_objectives, read_clock
from balancer.games.grav_armor.player.intent import take_stances
from balancer.games.grav_armor.player.prizes import has_shots_marked, mark_shots
from balancer.games.grav_armor.player.setting_up import (
    choose_rearguard,
    deploy_forces,
    load_transports,
    order_moves,
    place_cities,
)
from balancer.games.grav_armor.player.ships import move_fighter, move_ship, plan_withdrawal
from balancer.games.grav_armor.player.shots import ALL_TO_COME_SHIFT
from balancer.games.grav_armor.player.survey import SMALL_MAP, fetch_rows, fetch_start, mark_company, survey_enemy
from balancer.games.grav_armor.player.troops import move_troop, plan_troop, set_out
from balancer.games.grav_armor.rules.presence import clear_map, equip, pick_up, put_down, vectors_of
from balancer.games.grav_armor.rules.sequence import begin_moving, end_phase, stand_ready
from balancer.games.grav_armor.state import Moment, Role, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, entry, inlined, short_loops
from balancer.kernel.dice import below
from balancer.kernel.driver import Batch, play_games
from balancer.kernel.forces import enemy_of, units_of
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.state import Fate


@compiled
def set_up(state: State, tables: Tables) -> None:
    clear_map(state, tables)
    for side in range(SIDES):
        if state.players[side].random:
            state.players[side].weights = tables.no_weights[0]
        equip(state, tables, side)
        order_moves(state, tables, side)
        load_transports(state, tables, side)
        if tables.outlooks[side].withdraws:
            choose_rearguard(state, tables, side)
    place_cities(state, tables)
    deploy_forces(state, tables)
    stand_ready(state, tables, enemy_of(state.first))


@inlined
def _expects_ship(state: State, tables: Tables) -> bool:
    """Whether the side's last to move is a ship that is ferrying units off, or has troops in orbit."""
    lineup = state.lineups[state.side]
    last = state.units[lineup.living[max(lineup.count - 1, 0)]]
    is_ship = (lineup.count > 0) & (last.role == Role.DROPSHIP) & (last.fate == Fate.IN_PLAY)
    return is_ship & (tables.outlooks[state.side].withdraws | (not last.stands))


@compiled
def _plan_moves(state: State, tables: Tables) -> None:
    """All plan before any moves, in two short loops, which lets the processor overlap the work."""
    lineup, count = state.lineups[state.side], 0
    share = (1 << 2 * ALL_TO_COME_SHIFT) // max(lineup.count, 1)
    for position in range(lineup.count):
        index, mover = lineup.living[position], state.movers[count]
        mover.unit, mover.to_come = index, (lineup.count - 1 - position) * share >> ALL_TO_COME_SHIFT
        role = state.units[index].role
        count += plan_troop(state, tables, index) if role <= Role.GRAV else role <= Role.DROPSHIP
    state.mover_count = count
    for number in range(count):
        index = state.movers[number].unit
        if (state.units[index].role <= Role.GRAV) & (state.units[index].ride == NOBODY):
            set_out(state, tables, index)
            fetch_start(tables, state.units[index])


@compiled
def _make_moves(state: State, tables: Tables) -> None:
    state.moment = Moment.INTERRUPTING
    for number in range(state.mover_count):
        index, state.to_come = state.movers[number].unit, state.movers[number].to_come
        unit = state.units[index]
        if unit.role <= Role.GRAV:
            if tables.grid.count > SMALL_MAP:
                fetch_rows(tables, state.units[state.movers[min(number + 1, state.mover_count - 1)].unit])
            if not has_shots_marked(state, unit):
                mark_shots(state, tables, number)
            move_troop(state, tables, index)
        elif unit.fate == Fate.IN_PLAY and unit.role == Role.DROPSHIP:
            move_ship(state, tables, index)
        elif unit.fate == Fate.IN_PLAY:
            move_fighter(state, tables, number)


@compiled
def play_phase(state: State, tables: Tables) -> None:
    """One side moves, and only the other fires."""
    begin_moving(state, tables)
    count_losses(state, tables)
    read_clock(state, tables)
    state.ships_to_come = _expects_ship(state, tables)
    prepare_fire(state)
    if tables.opening_fire:
        volley(state, tables, Moment.OPENING)
    list_foes(state, tables)
    survey_enemy(state, tables)
    list_objectives(state, tables)
    mark_company(state, tables)
    if tables.outlooks[state.side].withdraws:
        plan_withdrawal(state, tables)
    for start in vectors_of(state, state.side):
        take_stances(state, tables, start)
    _plan_moves(state, tables)
    _make_moves(state, tables)
    volley(state, tables, Moment.CLOSING)
    end_phase(state, tables)


@compiled
def _could_be(unit: Unit, other: Unit) -> bool:
    """Whether two counters look alike to an enemy who knows that each objective had to be manned."""
    return unit.hidden and other.hidden and unit.posted == other.posted


@compiled
def _shift(state: State, tables: Tables, index: int, hex: int) -> None:
    unit = state.units[index]
    pick_up(state, index)
    unit.hex = hex
    put_down(state, tables, index)
    state.roll.reach[index] = tables.kinds[unit.kind].reach


@compiled
def redraw_secrets(state: State, tables: Tables, side: int) -> None:
    """Shuffle the enemy's hidden counters among their hexes."""
    enemy = enemy_of(side)
    for index in units_of(state, enemy):
        unit, chosen, seen = state.units[index], index, 0
        if not unit.hidden:
            continue
        for other in units_of(state, enemy):
            if other <= index and _could_be(unit, state.units[other]):
                seen += 1
                chosen = other if below(state.dice, seen) == 0 else chosen
        if chosen != index:
            hex = unit.hex
            _shift(state, tables, index, state.units[chosen].hex)
            _shift(state, tables, chosen, hex)


@entry
@short_loops
def play(tables: Tables, batch: Batch) -> None:
    play_games(set_up, play_phase, redraw_secrets, tables, batch)
