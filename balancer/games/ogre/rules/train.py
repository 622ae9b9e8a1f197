"""The train: two counters that follow each other along the line."""

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.rules.board import enrol, lift, put
from balancer.games.ogre.rules.damage import kill
from balancer.games.ogre.state import Own, State
from balancer.kernel.compiler import compiled
from balancer.kernel.forces import leave, place
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note
from balancer.kernel.state import Fate, Happened

TOP_MARKER = 3
"""Marker m allows a move of 2m or 2m + 1 hexes."""


@compiled
def is_running(state: State, index: int) -> bool:
    return index != NOBODY and state.units[index].fate <= Fate.IN_PLAY


@compiled
def leading_counter(state: State) -> int:
    """The foremost counter that is neither destroyed nor gone, or NOBODY."""
    if is_running(state, state.train_front):
        return state.train_front
    return state.train_rear if is_running(state, state.train_rear) else NOBODY


@compiled
def is_stranded(state: State) -> bool:
    leader = leading_counter(state)
    return leader != NOBODY and state.last_cut > state.units[leader].along


@compiled
def roll_on(state: State, tables: Tables, index: int) -> None:
    """Move a counter one hex: onto the map, along the line or off its end. Cut rail destroys it."""
    unit = state.units[index]
    state.train_moving = True
    unit.along += 1
    if unit.fate == Fate.WAITING:
        place(state, tables, index, tables.line[unit.along])
        enrol(state, unit.side, index)
    else:
        lift(state, tables, index)
        if unit.along == len(tables.line):
            leave(state, tables, index)
            return
        unit.hex = tables.line[unit.along]
        if state.logging:
            note(state, tables, Happened.MOVE, index)
    put(state, tables, index)
    if state.line_cut[unit.along]:
        kill(state, tables, index)


@compiled
def set_marker(state: State, tables: Tables, index: int, marker: int) -> None:
    """At the end of the train's move, by one step at most."""
    if marker != state.train_marker and state.logging:
        note(state, tables, Own.SPEED, index).amount = marker
    state.train_marker = marker
    state.train_moving |= marker > 0
