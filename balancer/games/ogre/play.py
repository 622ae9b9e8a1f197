"""The turn sequence, and the entry from Python."""

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.deploying import bring_on, deploy
from balancer.games.ogre.player.driving import drive_train
from balancer.games.ogre.player.firing import fire_guns, salvo_of
from balancer.games.ogre.player.marks import mark_distances
from balancer.games.ogre.player.moving import move_unit
from balancer.games.ogre.player.stance import revise_threats, take_stock
from balancer.games.ogre.rules.combat import may_fire, ready_guns
from balancer.games.ogre.rules.movement import points_left
from balancer.games.ogre.rules.turn import (
    call_roll,
    check_for_end,
    check_hazards,
    clear_board,
    hold_ground,
    recover,
    reinforce,
)
from balancer.games.ogre.state import Own, Stage, State, Tactic
from balancer.games.ogre.views import NO_OWNER
from balancer.kernel.compiler import compiled, entry, short_loops
from balancer.kernel.driver import Batch, play_games
from balancer.kernel.forces import may_use
from balancer.kernel.lanes import LANES
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note
from balancer.kernel.state import Fate


@compiled
def set_up(state: State, tables: Tables) -> None:
    clear_board(state, tables)
    deploy(state, tables)


@compiled
def _begin(state: State, tables: Tables, stage: int) -> None:
    state.stage, state.outlook.owner = stage, NO_OWNER
    if state.logging:
        note(state, tables, Own.STAGE, NOBODY).kind = stage


@compiled
def _move_units(state: State, tables: Tables) -> None:
    """Units that found their way onto the map blocked try again once the others have moved."""
    side, position = state.side, 0
    while position < state.roster_size[side]:
        unit = state.units[state.roster[side, position]]
        points = points_left(state, tables, unit)
        if (unit.fate == Fate.IN_PLAY) & (points > 0) & (unit.along == 0):
            move_unit(state, tables, position, points)
        position += 1
        if position == state.roster_size[side] and state.arrivals[side] and state.stage == Stage.MOVEMENT:
            bring_on(state, tables)
    check_hazards(state, tables)


@compiled
def _fire_step(state: State, tables: Tables) -> None:
    _begin(state, tables, Stage.FIRE)
    side, state.gun_count, firers = state.side, 0, 0
    for position in range(state.roster_size[side]):
        index = state.roster[side, position]
        unit, in_range = state.units[index], 0
        for start in range(0, state.mark_count, LANES):
            in_range |= mark_distances(state, tables, start, unit.hex) <= tables.kinds[unit.kind].range
        state.party[firers] = index
        firers += in_range != 0
    for position in range(firers):
        if may_fire(state, tables, state.units[state.party[position]]):
            ready_guns(state, tables, state.party[position])
    fire_guns(state, tables, salvo_of(state.side, 0, state.mark_count, True, False))


@compiled
def _second_move(state: State, tables: Tables) -> None:
    side, hovercraft = state.side, 0
    for position in range(state.roster_size[side]):
        unit = state.units[state.roster[side, position]]
        unit.spent, unit.on_road, unit.moved = 0, True, False
        hovercraft |= tables.kinds[unit.kind].second_move
    if hovercraft and may_use(state, state.side, Tactic.SECOND_MOVE):
        _begin(state, tables, Stage.SECOND_MOVE)
        if state.changed:
            revise_threats(state, tables)
        _move_units(state, tables)


@compiled
def play_phase(state: State, tables: Tables) -> None:
    call_roll(state, True)
    recover(state, tables)
    reinforce(state, tables)
    _begin(state, tables, Stage.MOVEMENT)
    if state.arrivals[state.side]:
        bring_on(state, tables)
    state.mark_count = 0
    if state.train_front != NOBODY:
        drive_train(state, tables)
        call_roll(state, False)
    if state.roster_size[state.side]:
        take_stock(state, tables)
        _move_units(state, tables)
        _fire_step(state, tables)
        _second_move(state, tables)
    state.stances[state.side].has_attacked = state.quiet == 0
    hold_ground(state, tables)
    check_for_end(state, tables)


@compiled
def redraw_secrets(state: State, tables: Tables, side: int) -> None:
    """Nothing is hidden."""


@entry
@short_loops
def play(tables: Tables, batch: Batch) -> None:
    play_games(set_up, play_phase, redraw_secrets, tables, batch)
