"""The random player, who tries everything that the rules allow."""

from balancer.games.battlesuit.player.acting import advance, jump_straight_up, wreck_bunker
from balancer.games.battlesuit.player.appraisal import reappraise
from balancer.games.battlesuit.player.reacting import offer_reaction
from balancer.games.battlesuit.player.shooting import open_fire
from balancer.games.battlesuit.rules.bunkers import may_wreck
from balancer.games.battlesuit.rules.combat import can_be_attacked, may_fire, may_target, target_enemy
from balancer.games.battlesuit.rules.movement import leave_map, may_leave
from balancer.games.battlesuit.rules.sight import sees
from balancer.games.battlesuit.rules.weapons import drop, heavy_strength, may_drop, may_take, own_strength, take
from balancer.games.battlesuit.state import JUMP_HIGH, Moment, State, Tactic
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled
from balancer.kernel.dice import below
from balancer.kernel.forces import may_use, units_of
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.limits import NOBODY
from balancer.kernel.records import Code
from balancer.kernel.state import Fate, Stream

TRIES = 12
RARELY = 5
"""One time in this many."""


class Try(Code):
    """The last number of each thing that he may try, in a draw from 0 to STOP."""

    MOVE = 15
    FIRE = 23
    TARGET = 26
    POP_UP = 27
    HANDLE_WEAPON = 28
    WRECK_OR_LEAVE = 30
    STOP = 32


@compiled
def random_jump(state: State, tables: Tables, index: int, stream: Stream) -> int:
    unit = state.units[index]
    flies = tables.numbers.kinds[unit.kind].flies and may_use(state, unit.side, Tactic.JUMPING)
    return 1 + below(stream, JUMP_HIGH) if flies and below(stream, RARELY) == 0 else 0


@compiled
def _random_foe(state: State) -> int:
    foes = state.desk.foes
    index = foes.units[below(state.choices[state.side], foes.count)] if foes.count else NOBODY
    return index if index != NOBODY and can_be_attacked(state.units[index]) else NOBODY


@compiled
def fire_at_random(state: State, tables: Tables, index: int) -> bool:
    unit, side = state.units[index], state.side
    target = _random_foe(state) if unit.doing.targeting == NOBODY else unit.doing.targeting
    if target == NOBODY or not may_fire(unit) or not can_be_attacked(state.units[target]):
        return False
    heavy = heavy_strength(state, unit) > 0 and below(state.choices[side], RARELY) > 0
    allowed = unit.doing.shots == 0 or may_use(state, side, Tactic.DOUBLE_FIRE)
    allowed &= may_use(state, side, Tactic.INDIRECT_FIRE) or sees(state, tables, unit, state.units[target])
    fires = allowed and (heavy or own_strength(unit) > 0)
    if fires:
        open_fire(state, tables, index, target, heavy)
    return fires


@compiled
def _move_at_random(state: State, tables: Tables, index: int) -> None:
    unit, stream = state.units[index], state.choices[state.side]
    direction = below(stream, DIRECTIONS + 1)
    hex = unit.hex if direction == DIRECTIONS else tables.terrain.around[unit.hex, direction]
    jump = unit.jump if below(stream, 2) else random_jump(state, tables, index, stream)
    advance(state, tables, index, hex, jump, jump == 0 and unit.jump > 0 and below(stream, 2) == 0)


@compiled
def _handle_weapon(state: State, tables: Tables, index: int) -> None:
    """Take one, pass his own to a friend, or drop it."""
    unit = state.units[index]
    for other in units_of(state, state.side):
        taker, weapon = (index, other) if unit.partner == NOBODY else (other, unit.partner + 0)
        if may_take(state, tables, taker, weapon) and (taker == index or may_drop(unit)):
            take(state, tables, taker, weapon)
            reappraise(state, tables, taker)
            return
    if may_drop(unit):
        drop(state, tables, index)


@compiled
def act_at_random(state: State, tables: Tables, index: int) -> None:
    unit, side = state.units[index], state.side
    for _ in range(TRIES):
        draw = below(state.choices[side], Try.STOP + 1)
        if unit.fate != Fate.IN_PLAY or draw > Try.WRECK_OR_LEAVE:
            return
        if draw <= Try.MOVE:
            _move_at_random(state, tables, index)
        elif draw <= Try.FIRE:
            fire_at_random(state, tables, index)
        elif draw <= Try.TARGET:
            target = _random_foe(state)
            allowed = target != NOBODY and may_target(unit) and may_use(state, side, Tactic.TARGETING)
            if allowed and sees(state, tables, unit, state.units[target]):
                target_enemy(state, tables, index, target)
        elif draw <= Try.POP_UP:
            jump = random_jump(state, tables, index, state.choices[side])
            rises = jump > 0 and unit.jump == 0 and jump_straight_up(state, tables, index, jump)
            if rises and not fire_at_random(state, tables, index):
                offer_reaction(state, tables, index, Moment.INTERRUPT)
        elif draw <= Try.HANDLE_WEAPON:
            _handle_weapon(state, tables, index)
        elif may_wreck(state, tables, unit):
            wreck_bunker(state, tables, index)
        elif may_leave(state, tables, unit) and below(state.choices[side], RARELY) == 0:
            leave_map(state, tables, index)
