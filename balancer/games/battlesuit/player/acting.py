"""A sensible player carries out a unit's move, a step at a time, under the enemy's reaction fire."""

from balancer.games.battlesuit.player.appraisal import add_target, reappraise, wields_in_battle
from balancer.games.battlesuit.player.errands import LATE, pace_needed
from balancer.games.battlesuit.player.fields import GROUND
from balancer.games.battlesuit.player.moving import choose_move, soars
from balancer.games.battlesuit.player.paths import plot_path
from balancer.games.battlesuit.player.peeking import best_peek
from balancer.games.battlesuit.player.reacting import offer_reaction
from balancer.games.battlesuit.player.shooting import shoot, stand_and_fight
from balancer.games.battlesuit.rules.bunkers import may_wreck, wreck
from balancer.games.battlesuit.rules.combat import may_fire
from balancer.games.battlesuit.rules.ground import has_roof
from balancer.games.battlesuit.rules.movement import leave_map, may_leave, move, move_cost, points_left
from balancer.games.battlesuit.rules.sight import eye_to_see
from balancer.games.battlesuit.rules.weapons import drop, may_drop, may_take, take
from balancer.games.battlesuit.state import JUMP_HIGH, Moment, Purpose, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.hexes import DIRECTIONS, FAR
from balancer.kernel.limits import NOBODY
from balancer.kernel.state import Fate

FIRST_SHOT = 1
"""A shot before moving cannot be forestalled, so it is preferred to one this much stronger later."""
THREAT_STEP = 40
"""To a man who has been hit, each point of the best enemy shot."""


@inlined
def _advance(state: State, tables: Tables, index: int, hex: int, jump: int, on_top: bool) -> bool:
    cost = move_cost(state, tables, state.units[index], hex, jump, on_top)
    if cost == FAR:
        return False
    move(state, tables, index, hex, jump, on_top, cost)
    offer_reaction(state, tables, index, Moment.INTERRUPT)
    return True


@compiled
def advance(state: State, tables: Tables, index: int, hex: int, jump: int, on_top: bool) -> bool:
    """One step or change of height, if it is legal, and the enemy's answer. Returns whether it was."""
    return _advance(state, tables, index, hex, jump, on_top)


@compiled
def jump_straight_up(state: State, tables: Tables, index: int, jump: int) -> bool:
    """5.022: the enemy gets no chance before the shot that follows."""
    unit = state.units[index]
    cost = move_cost(state, tables, unit, unit.hex, jump, False)
    if cost < FAR:
        move(state, tables, index, unit.hex, jump, False, cost)
    return cost < FAR


@compiled
def land(state: State, tables: Tables, index: int) -> None:
    """In the cover below if he can, or else on top of it."""
    unit = state.units[index]
    if unit.jump and not advance(state, tables, index, unit.hex, 0, False) and has_roof(state, tables, unit.hex):
        advance(state, tables, index, unit.hex, 0, True)


@compiled
def take_cover(state: State, tables: Tables, index: int) -> None:
    """4.07, 4.08: a man who has been hit uses his last step to get out of harm's way, and lands."""
    unit, layer = state.units[index], state.desk.layers[GROUND]
    best, best_score = unit.hex + 0, layer.base[unit.hex] - THREAT_STEP * layer.worst[unit.hex]
    for direction in range(0 if unit.doing.halted else DIRECTIONS):
        hex = tables.terrain.around[unit.hex, direction]
        score = layer.base[hex] - THREAT_STEP * layer.worst[hex]
        if score > best_score and move_cost(state, tables, unit, hex, 0, False) < FAR:
            best, best_score = hex, score
    if best != unit.hex:
        advance(state, tables, index, best, 0, False)
    land(state, tables, index)


@compiled
def _pop_up(state: State, tables: Tables, index: int) -> None:
    """Rise just far enough to see the best target. A man fires and drops back; a spotter stays up to target."""
    unit, target = state.units[index], state.desk.sky_target
    jump = 1
    if target != NOBODY:
        jump = eye_to_see(state, tables, unit.hex, False, state.units[target]) - 1 - state.top[unit.hex]
    if jump_straight_up(state, tables, index, min(max(jump, 1), JUMP_HIGH)):
        shots = unit.doing.shots
        shoot(state, tables, index)
        if unit.doing.shots == shots:
            offer_reaction(state, tables, index, Moment.INTERRUPT)
        if unit.attack:
            advance(state, tables, index, unit.hex, 1, False)


@inlined
def _is_bound_for_bunker(state: State, unit: Unit) -> bool:
    for position in range(state.desk.goal_count if unit.purpose == Purpose.WRECK else 0):
        if state.desk.goals[position].hex == unit.bound:
            return True
    return False


@inlined
def _firing_step(state: State, unit: Unit, length: int) -> int:
    """The place on the path with the best shot. `length` is where he starts, and FAR means that he saves his attack."""
    desk = state.desk
    best = (desk.aim[unit.hex] + FIRST_SHOT) * (FAR + 1) + length
    for position in range(length):
        best = max(best, desk.aim[desk.path[position]] * (FAR + 1) + position)
    return FAR if unit.purpose == Purpose.FETCH or _is_bound_for_bunker(state, unit) else best & FAR


@inlined
def _follow_path(state: State, tables: Tables, index: int) -> None:
    unit, desk = state.units[index], state.desk
    by_air = unit.flying | (unit.jump > 0)
    length = plot_path(state, tables, unit, unit.bound, by_air)
    firing = _firing_step(state, unit, length)
    position, summit = length + 0, FAR
    if by_air and length > 1 and firing < FAR:
        aim = desk.aim[unit.hex if firing == length else desk.path[firing]]
        if soars(state, tables, unit, desk.path[length - 1], aim):
            firing = summit = length - 1
    while True:
        if position == firing:
            shoot(state, tables, index)
        if (position == 0) | unit.doing.hit:
            break
        position -= 1
        jump = JUMP_HIGH if position == summit else 0 + (by_air & (unit.flying | (position > 0)))
        if not _advance(state, tables, index, desk.path[position], jump, False):
            break
    if (unit.jump > 0) & (not unit.flying | unit.doing.hit):
        land(state, tables, index)


@compiled
def _finish_errand(state: State, tables: Tables, index: int) -> bool:
    """Returns whether he has wrecked a bunker."""
    unit = state.units[index]
    if (
        unit.purpose == Purpose.EXIT
        and tables.lore.to_exit[unit.side, unit.hex] == 0
        and may_leave(state, tables, unit)
    ):
        leave_map(state, tables, index)
    elif unit.purpose == Purpose.FETCH and may_take(state, tables, index, unit.fetching):
        take(state, tables, index, unit.fetching)
    elif unit.purpose == Purpose.WRECK and may_wreck(state, tables, unit):
        wreck_bunker(state, tables, index)
        return True
    return False


@compiled
def _limps_off(state: State, tables: Tables, index: int) -> bool:
    """4.08: the last step of a runner who is damaged at the edge may take him off the map."""
    unit = state.units[index]
    if unit.purpose == Purpose.EXIT and tables.lore.runs[unit.side, unit.kind]:
        _finish_errand(state, tables, index)
    return unit.fate != Fate.IN_PLAY


@compiled
def wreck_bunker(state: State, tables: Tables, index: int) -> None:
    desk, hex = state.desk, state.units[index].hex
    wreck(state, tables, index)
    desk.targets.usual.count = desk.targets.unusual.count = 0
    for position in range(desk.foes.count):
        foe = desk.foes.units[position]
        reappraise(state, tables, foe)
        add_target(desk.targets, foe, state.units[foe], True)
    count, desk.goal_count = desk.goal_count, 0
    for position in range(count):
        desk.goals[desk.goal_count] = desk.goals[position]
        desk.goals[desk.goal_count].claims = 0
        desk.goal_count += desk.goals[position].hex != hex or not desk.wrecking
    offer_reaction(state, tables, index, Moment.INTERRUPT)


@inlined
def stays(unit: Unit) -> bool:
    return (unit.bound == unit.hex) & (unit.flying == (unit.jump > 0))


@compiled
def plan(state: State, tables: Tables, index: int) -> None:
    """Put down a weapon that another is coming for, or that would make a runner late. Then choose the move."""
    unit = state.units[index]
    if unit.partner != NOBODY and may_drop(unit):
        runs, distance = tables.lore.runs[unit.side, unit.kind], tables.lore.to_exit[unit.side, unit.hex] + 1
        late = runs and not unit.heavy and pace_needed(state, tables, unit, distance) >= LATE
        if late or unit.fetching == unit.partner:
            drop(state, tables, index)
            unit.fetching = NOBODY
    state.decisions += choose_move(state, tables, index)


@inlined
def _step_out(state: State, tables: Tables, index: int) -> None:
    """If it is worth it. He is still bound for the point that he leaves, and so fires and comes back."""
    unit = state.units[index]
    hex = best_peek(state, tables, index)
    if (hex != unit.hex) & may_fire(unit):
        advance(state, tables, index, hex, 0, False)


@compiled
def carry_out(state: State, tables: Tables, index: int) -> None:
    """The move that `plan` chose. After wrecking a bunker he goes on with what movement he has left."""
    unit = state.units[index]
    if wields_in_battle(unit) & (unit.jump == 0) & stays(unit):
        _step_out(state, tables, index)
    while unit.fate == Fate.IN_PLAY and not unit.doing.hit:
        if unit.bound != unit.hex or unit.jump > unit.flying * JUMP_HIGH:
            _follow_path(state, tables, index)
        elif not stays(unit):
            _pop_up(state, tables, index)
        elif (unit.jump == JUMP_HIGH) & unit.doing.moved:
            advance(state, tables, index, unit.hex, 1, False)
        if unit.purpose <= Purpose.STALK or not _finish_errand(state, tables, index) or points_left(unit) == 0:
            break
        choose_move(state, tables, index)
    if unit.doing.hit:
        if unit.fate == Fate.IN_PLAY and not _limps_off(state, tables, index):
            take_cover(state, tables, index)
    elif not unit.doing.moved:
        stand_and_fight(state, tables, index)
    elif (unit.purpose > Purpose.EXIT) & (unit.doing.shots == 0):
        shoot(state, tables, index)
