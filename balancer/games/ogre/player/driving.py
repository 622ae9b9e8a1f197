"""Drives the train as fast as it can go and still stop short of what is on the line."""

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.overrunning import fight
from balancer.games.ogre.rules.board import holds_armed
from balancer.games.ogre.rules.overrun import is_contested, wreck_unarmed_trains
from balancer.games.ogre.rules.train import TOP_MARKER, is_running, leading_counter, roll_on, set_marker
from balancer.games.ogre.state import State
from balancer.kernel.compiler import compiled
from balancer.kernel.dice import below
from balancer.kernel.forces import enemy_of
from balancer.kernel.limits import NOBODY
from balancer.kernel.state import Fate

LOOK_AHEAD = 24


@compiled
def _stopping_distance(marker: int) -> int:
    return marker * (marker + 1)


@compiled
def _clear_ahead(state: State, tables: Tables, along: int) -> int:
    """A driver out of patience takes the line for clear."""
    if state.stances[state.side].caution:
        for position in range(along + 1, min(along + LOOK_AHEAD, len(tables.line))):
            if state.line_cut[position] or holds_armed(state, tables, enemy_of(state.side), tables.line[position]):
                return position - along - 1
    return LOOK_AHEAD


@compiled
def _advance(state: State, tables: Tables, index: int) -> None:
    roll_on(state, tables, index)
    unit = state.units[index]
    if unit.fate == Fate.IN_PLAY and is_contested(state, unit.hex):
        if tables.rules.overruns:
            fight(state, tables, unit.hex)
        else:
            wreck_unarmed_trains(state, tables, unit.hex)


@compiled
def drive_train(state: State, tables: Tables) -> None:
    leader, front, rear = leading_counter(state), state.train_front, state.train_rear
    if leader == NOBODY or state.units[leader].side != state.side:
        return
    if tables.groups[state.units[leader].group].arrives > state.turn:
        return
    marker, stream, is_random = state.train_marker, state.choices[state.side], state.players[state.side].random
    clear = _clear_ahead(state, tables, state.units[leader].along)
    hurries = below(stream, 2) == 1 if is_random else clear > _stopping_distance(marker)
    state.train_moving = False
    for _ in range(2 * marker + hurries):
        if is_running(state, front):
            _advance(state, tables, front)
        if is_running(state, rear) and (not is_running(state, front) or state.units[front].along > 1):
            _advance(state, tables, rear)
    slowest, fastest = max(marker - 1, 0), min(marker + 1, TOP_MARKER)
    chosen = slowest + below(stream, fastest - slowest + 1) if is_random else fastest
    while not is_random and chosen > slowest and _stopping_distance(chosen) > clear - 2 * marker - hurries:
        chosen -= 1
    if leading_counter(state) != NOBODY:
        set_marker(state, tables, leading_counter(state), chosen)
