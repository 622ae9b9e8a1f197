"""4.00: steps, jumps, landings, and coming onto and leaving the map."""

from balancer.games.battlesuit.rules.ground import has_roof, is_inside, settle
from balancer.games.battlesuit.rules.weapons import bear_load, refit, unhand
from balancer.games.battlesuit.state import Cover, Mind, Own, Role, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import leave, place
from balancer.kernel.hexes import FAR
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note
from balancer.kernel.state import Fate, Happened


@inlined
def refresh(unit: Unit) -> None:
    """The start of its side's turn. 6.052: the enemy's targeting has lapsed."""
    unit.targeted = 0
    doing = unit.doing
    doing.spent, doing.shots, doing.fired_with, doing.targeting = 0, 0, NOBODY, NOBODY
    doing.moved = doing.jumped = doing.landed = doing.hit = doing.halted = False
    doing.burdened = doing.shaken = doing.wrecked = doing.done = doing.reacted = False


@compiled
def issue(state: State, tables: Tables, unit: Unit) -> None:
    """A counter fresh from the box."""
    refresh(unit)
    unit.partner, unit.jump, unit.mind = NOBODY, 0, Mind.STEADY
    unit.on_top = unit.known = False
    refit(state, tables, unit)


@inlined
def points_left(unit: Unit) -> int:
    """4.08: by the suit that he has now."""
    return max(unit.move - unit.doing.spent, 0)


@inlined
def _is_free_to_move(unit: Unit) -> bool:
    """6.05, 6.06"""
    doing = unit.doing
    return (unit.fate == Fate.IN_PLAY) & (doing.targeting == NOBODY) & (doing.shots < 2)


@compiled
def _cost_off_the_ground(state: State, tables: Tables, unit: Unit, hex: int, jump: int, on_top: bool) -> int:
    """4.06, 4.062 to 4.064, B7, B8."""
    doing, steps = unit.doing, hex != unit.hex
    if on_top and (jump > 0 or unit.jump == 0 or not has_roof(state, tables, hex)):
        return FAR
    if unit.jump == 0 and jump == 0:
        return 1 if unit.on_top and not doing.hit else FAR
    if unit.jump == 0:
        return 1 if tables.numbers.kinds[unit.kind].flies and not (doing.landed or doing.hit) else FAR
    if jump > 0:
        return 1 if steps or not (jump == unit.jump or doing.hit) else FAR
    if doing.jumped and not doing.hit:
        return FAR
    return steps + (0 if on_top or unit.mind == Mind.SHOCKED else state.toll[hex])


@inlined
def move_cost(state: State, tables: Tables, unit: Unit, hex: int, jump: int, on_top: bool) -> int:
    """To go to its own or an adjacent point and end at that height; FAR if it may not."""
    steps = hex != unit.hex
    if steps & (unit.jump | jump | on_top == 0):
        cost = 1 + state.toll[hex]
    else:
        cost = _cost_off_the_ground(state, tables, unit, hex, jump, on_top)
    allowed = _is_free_to_move(unit) & (cost <= points_left(unit)) & (not steps & unit.doing.halted)
    return cost if allowed else FAR


@compiled
def _look_inside(state: State, unit: Unit) -> None:
    """3.05: a man who enters a bunker learns what it is."""
    for position in range(state.bunker_count):
        bunker = state.units[state.bunkers[position]]
        bunker.known |= bunker.hex == unit.hex and bunker.side != unit.side and is_inside(unit)


@compiled
def _note_move(state: State, tables: Tables, index: int, cost: int) -> None:
    unit = state.units[index]
    event = note(state, tables, Happened.MOVE, index)
    event.jump, event.on_top, event.amount = unit.jump, unit.on_top, cost
    if unit.partner != NOBODY:
        event = note(state, tables, Happened.MOVE, unit.partner)
        event.hex, event.target = unit.hex, index


@inlined
def move(state: State, tables: Tables, index: int, hex: int, jump: int, on_top: bool, cost: int) -> None:
    """One step or change of height, at the cost that `move_cost` gave."""
    unit = state.units[index]
    doing = unit.doing
    doing.spent += cost
    doing.moved = True
    doing.halted |= doing.hit & (hex != unit.hex)
    doing.jumped |= (unit.jump == 0) & (jump > 0)
    doing.landed |= (unit.jump > 0) & (jump == 0)
    state.crowd[unit.hex] -= 1
    state.crowd[hex] += 1
    unit.hex, unit.jump, unit.on_top = hex, jump, on_top
    settle(state, tables, unit)
    if state.cover[hex] == Cover.BUNKER:
        _look_inside(state, unit)
    if state.logging:
        _note_move(state, tables, index, cost)


@compiled
def put_on_map(state: State, tables: Tables, index: int, hex: int, jump: int, on_top: bool) -> None:
    """9.00: at any height, with the weapon that he has been handed."""
    unit = state.units[index]
    place(state, tables, index, hex)
    unit.jump, unit.on_top = jump, on_top
    settle(state, tables, unit)
    state.crowd[hex] += 1
    if state.logging:
        event = tables.log[min(state.logged, len(tables.log)) - 1]
        event.jump, event.on_top = jump, on_top
    if unit.partner != NOBODY:
        place(state, tables, unit.partner, hex)
        if state.logging:
            note(state, tables, Own.TAKE, index).target = unit.partner


@compiled
def enter(state: State, tables: Tables, index: int, hex: int, jump: int) -> None:
    """9.00, B12: the first point costs what it usually does, and even the slowest unit gets that far."""
    unit = state.units[index]
    put_on_map(state, tables, index, hex, jump, False)
    bear_load(state, tables, unit)
    unit.doing.moved = True
    unit.doing.spent += 1 + (state.toll[hex] if jump == 0 else 0)


@compiled
def can_step_off(state: State, unit: Unit) -> bool:
    """4.04: whether he has the movement to leave the map from his point."""
    cost = 1 + (state.toll[unit.hex] if unit.jump == 0 else 0)
    return _is_free_to_move(unit) and not unit.doing.halted and cost <= points_left(unit)


@compiled
def may_leave(state: State, tables: Tables, unit: Unit) -> bool:
    """B33: shocked men do not leave."""
    allowed = tables.zones[tables.exit_zones[unit.side], unit.hex] != 0
    return allowed and unit.mind == Mind.STEADY and can_step_off(state, unit)


@compiled
def leave_map(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    state.crowd[unit.hex] -= 1
    leave(state, tables, index)
    if unit.partner != NOBODY and unit.role == Role.SUIT:
        leave(state, tables, unhand(state, tables, unit))
