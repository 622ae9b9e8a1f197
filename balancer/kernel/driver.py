"""The loop that plays games. A game hands it three compiled functions of (state, tables):

- `set_up` places the objectives and the mustered units, and resets all of the game's own state;
- `play_phase` plays the turn of `state.side`;
- `redraw_secrets`, which also takes a side, draws afresh from `state.dice` whatever that side cannot know.
"""

from typing import Any

import numpy as np

from balancer.kernel.compiler import compiled
from balancer.kernel.dice import below, random_bits, seed_streams
from balancer.kernel.forces import enemy_of, muster_forces
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.log import note
from balancer.kernel.records import Array, Bundle
from balancer.kernel.state import CERTAIN, LEDGERS, NEITHER, Core, Happened, Row, Seat
from balancer.kernel.tables import Common, Counter
from balancer.kernel.victory import has_ended, outcome, settle_holders

PLANS_TRIED = 7
"""By a master in one turn, his present one included."""


class Batch(Bundle):
    """Games to play, and room for what comes of them."""

    seed: int
    games: np.ndarray
    """The games' numbers."""
    seats: np.ndarray
    """[game, side] -> an index of `players`."""
    players: Array[Seat]
    states: Array[Core]
    """Two: the game, and a master's copy of it."""
    rows: Array[Row]
    tallies: np.ndarray
    """[game, entry of `tally_kinds`, ledger]"""


@compiled
def begin_game(state: Core, tables: Common, seed: int, game: int) -> None:
    """Reset the shared state and muster the forces, for the players already seated."""
    seed_streams(state, np.uint64(seed), game)
    state.turn, state.decisions, state.logged = 0, 0, 0
    state.over, state.capped = False, False
    state.logging, state.explaining = len(tables.log) > 0, tables.explain
    state.first = below(state.dice, SIDES) if tables.first == NEITHER else tables.first
    state.side = state.first
    for counter in range(tables.victory.counter_count):
        state.counters[counter] = 0
    for side in range(SIDES):
        state.mustered[side] = 0
    for kind in range(tables.kind_count):
        for side in range(SIDES):
            for ledger in range(LEDGERS):
                state.tally[kind, side, ledger] = 0
    muster_forces(state, tables)


@compiled
def next_turn(state: Core) -> None:
    state.turn += 1
    state.counters[Counter.TURN] = state.turn


@compiled
def _note_points(state: Core, tables: Common) -> None:
    for side in range(SIDES):
        event = note(state, tables, Happened.POINTS, NOBODY)
        event.side, event.amount = side, state.counters[Counter.POINTS + side]


@compiled
def _advance(play_phase: Any, state: Core, tables: Common) -> None:
    if state.logging:
        note(state, tables, Happened.PHASE, NOBODY)
    play_phase(state, tables)
    settle_holders(state, tables)
    if state.logging:
        _note_points(state, tables)
    closes_turn = state.side != state.first
    if state.over or has_ended(state, tables):
        state.over = True
    elif closes_turn and state.turn == tables.last_turn:
        state.over, state.capped = True, tables.last_turn_is_cap
    else:
        state.side = enemy_of(state.side)
        if closes_turn:
            next_turn(state)


@compiled
def _guess_plan(future: Core, batch: Batch, side: int) -> None:
    """A master knows his opponent's plans and their chances, but not which was drawn."""
    plan, draw = future.players[side].first_plan, below(future.choices[side], CERTAIN)
    while batch.players[plan].odds <= draw:
        plan += 1
    future.players[side].weights = batch.players[plan].weights


@compiled
def _playout(play_phase: Any, redraw_secrets: Any, tables: Common, batch: Batch, plan: int, luck: Any) -> int:
    """Half-points for the side to move, from one future under this plan. `luck` decides all that he cannot know."""
    batch.states[1] = batch.states[0]
    future = batch.states[1]
    side = future.side
    future.logging, future.explaining = False, False
    future.players[side].weights = batch.players[plan].weights
    seed_streams(future, luck, 0)
    redraw_secrets(future, tables, side)
    _guess_plan(future, batch, enemy_of(side))
    while not future.over:
        _advance(play_phase, future, tables)
    _, winner = outcome(future, tables)
    return 2 if winner == side else 1 if winner == NEITHER else 0


@compiled
def _choose_plan(play_phase: Any, redraw_secrets: Any, tables: Common, batch: Batch) -> None:
    """A master tries several plans on the same futures, then tests the best against his present one on new futures.

    Without that second test he would mostly be choosing the luckiest plan.
    """
    state = batch.states[0]
    master, stream = state.players[state.side], state.choices[state.side]
    luck = random_bits(stream)
    best, best_score = master.plan, -1
    others = master.plans - 1
    first_other = below(stream, max(others, 1))
    for trial in range(min(master.plans, PLANS_TRIED)):
        ahead = 1 + (first_other + trial) % others if trial else 0
        plan, score = master.first_plan + (master.plan - master.first_plan + ahead) % master.plans, 0
        for future in range(master.playouts):
            score += _playout(play_phase, redraw_secrets, tables, batch, plan, luck + np.uint64(future))
        if score > best_score:
            best, best_score = plan, score
    if best == master.plan:
        return
    lead, spread = 0, 0
    for _ in range(2 * master.playouts):
        luck = random_bits(stream)
        gain = _playout(play_phase, redraw_secrets, tables, batch, best, luck)
        gain -= _playout(play_phase, redraw_secrets, tables, batch, master.plan, luck)
        lead, spread = lead + gain, spread + gain * gain
    if lead > 0 and lead * lead > spread:  # ahead by more than one standard error
        master.plan, master.weights = best, batch.players[best].weights


@compiled
def _record(state: Core, tables: Common, batch: Batch, index: int) -> None:
    row = batch.rows[index]
    row.level, row.winner = outcome(state, tables)
    row.turns, row.decisions = state.turn, state.decisions
    for side in range(SIDES):
        row.points[side] = state.counters[Counter.POINTS + side]
    for column in range(len(tables.tally_kinds)):
        kind, side = tables.tally_kinds[column], tables.tally_sides[column]
        for ledger in range(LEDGERS):
            batch.tallies[index, column, ledger] = state.tally[kind, side, ledger]


@compiled
def play_games(set_up: Any, play_phase: Any, redraw_secrets: Any, tables: Common, batch: Batch) -> None:
    state = batch.states[0]
    for index in range(len(batch.games)):
        for side in range(SIDES):
            state.players[side] = batch.players[batch.seats[index, side]]
        begin_game(state, tables, batch.seed, batch.games[index])
        set_up(state, tables)
        next_turn(state)
        while not state.over:
            if state.players[state.side].playouts > 0:
                _choose_plan(play_phase, redraw_secrets, tables, batch)
            _advance(play_phase, state, tables)
        _record(state, tables, batch, index)
