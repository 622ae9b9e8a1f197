"""What results do to units, to Ogres, and to what is built on the map."""

from balancer.games.ogre.ground import Built
from balancer.games.ogre.layout import Tables
from balancer.games.ogre.rules.board import EVERY_DIRECTION, first_in_hex, lift, loaded_guns, next_in_hex, speed_at
from balancer.games.ogre.state import TREADS, Fires, Own, Result, State
from balancer.kernel.compiler import compiled
from balancer.kernel.dice import die
from balancer.kernel.forces import destroy, enemy_of, lose
from balancer.kernel.hexes import DIRECTIONS, opposite
from balancer.kernel.limits import NOBODY, NOWHERE, POINT, SIDES
from balancer.kernel.log import note
from balancer.kernel.state import Fate
from balancer.kernel.victory import award

BRIDGE_FALL_DICE = 4
TREAD_POINTS = POINT


@compiled
def roll_dice(state: State, count: int) -> int:
    total = 0
    for _ in range(count):
        total += die(state.dice)
    return total


@compiled
def _cut_links(state: State, tables: Tables, hex: int, directions: int) -> None:
    """A river bridge that stands can still be entered from either end."""
    for direction in range(DIRECTIONS):
        beyond = tables.grid.neighbours[hex, direction]
        if directions >> direction & 1 and beyond != NOWHERE:
            state.cut[hex] |= (not tables.bridged[beyond]) << direction
            state.cut[beyond] |= 1 << opposite(direction)


@compiled
def _bar_line(state: State, position: int) -> None:
    state.line_cut[position] = 1
    state.last_cut = max(state.last_cut, position)


@compiled
def _remove(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    kind = tables.kinds[unit.kind]
    if unit.fate == Fate.IN_PLAY:
        lift(state, tables, index)
        if kind.is_train:
            _cut_links(state, tables, unit.hex, tables.rails[unit.hex])
            _bar_line(state, unit.along)
    if kind.is_ogre:
        award(state, enemy_of(unit.side), -unit.damage_points)
    destroy(state, tables, index)


@compiled
def kill(state: State, tables: Tables, index: int) -> None:
    """Destroy a counter. The front of a moving train takes the rear with it."""
    state.changed = True
    _remove(state, tables, index)
    rear = state.train_rear
    if index == state.train_front and state.train_moving and rear != NOBODY and state.units[rear].fate <= Fate.IN_PLAY:
        _remove(state, tables, rear)


@compiled
def lose_squad(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    if unit.members == 1:
        kill(state, tables, index)
    else:
        state.changed = True
        state.load[unit.side, unit.hex] -= 1
        lose(state, tables, index, 1)


@compiled
def disable(state: State, tables: Tables, index: int) -> None:
    """A D. The unit recovers at the first of its recovery steps that follows a whole enemy turn."""
    unit = state.units[index]
    kind = tables.kinds[unit.kind]
    if kind.is_infantry:
        lose_squad(state, tables, index)
    elif unit.disabled or (unit.bogged and tables.rules.terrain_disabled_dies):
        kill(state, tables, index)
    elif not kind.is_train:
        state.changed = True
        unit.disabled, unit.bogged = 1 if unit.side == state.side else 2, False
        if state.logging:
            note(state, tables, Own.DISABLE, index)


@compiled
def suffer(state: State, tables: Tables, index: int, result: int) -> None:
    """A result on anything but an Ogre. In an overrun a D is an X, and each squad is a target of its own."""
    if result == Result.NO_EFFECT:
        return
    if state.melee and (result == Result.DESTROYED or not tables.kinds[state.units[index].kind].is_train):
        lose_squad(state, tables, index)
    elif result == Result.DESTROYED:
        kill(state, tables, index)
    else:
        disable(state, tables, index)


@compiled
def check_wreck(state: State, tables: Tables, index: int) -> None:
    """An Ogre is destroyed when it has no treads and nothing that can fire."""
    unit = state.units[index]
    if unit.treads or unit.fate != Fate.IN_PLAY:
        return
    for system in range(tables.kinds[unit.kind].systems):
        if loaded_guns(tables, unit, system):
            return
    kill(state, tables, index)


@compiled
def damage_ogre(state: State, tables: Tables, index: int, part: int, amount: int) -> None:
    """Take away some treads, or weapons of one system."""
    unit = state.units[index]
    kind = tables.kinds[unit.kind]
    if part == TREADS:
        amount, points = min(amount, unit.treads), TREAD_POINTS
        unit.treads -= amount
        unit.speed = speed_at(unit.treads, kind.treads, kind.move)
    else:
        points = kind.weapons[part].points
        unit.guns[part] -= amount
        if kind.weapons[part].fires == Fires.FROM_STORE:
            unit.store = max(unit.store - amount, 0)
    state.changed = True
    if tables.interests[enemy_of(unit.side), unit.kind].scores_damage:
        unit.damage_points += amount * points
        award(state, enemy_of(unit.side), amount * points)
    if state.logging and amount:
        event = note(state, tables, Own.DAMAGE, index)
        event.part, event.amount, event.kind = part, amount, unit.speed
        event.defence = unit.treads if part == TREADS else unit.guns[part]
    check_wreck(state, tables, index)


@compiled
def _drop_into_river(state: State, tables: Tables, hex: int) -> None:
    state.wet[hex] = 1
    for side in range(SIDES):
        index = first_in_hex(state, side, hex)
        while index != NOBODY:
            if tables.kinds[state.units[index].kind].is_ogre:
                damage_ogre(state, tables, index, TREADS, roll_dice(state, BRIDGE_FALL_DICE))
            else:
                kill(state, tables, index)
            index = next_in_hex(state, index, hex)


@compiled
def demolish(state: State, tables: Tables, number: int) -> None:
    """Destroy a town, a bridge or a hex of track, and cut what ran through it."""
    structure = tables.structures[number]
    state.ruined[number] = 1
    directions = tables.rails[structure.hex] if structure.sort == Built.TRACK else EVERY_DIRECTION
    if structure.sort == Built.STREAM_BRIDGE:
        for direction in range(DIRECTIONS):
            if tables.grid.neighbours[structure.hex, direction] == structure.other:
                directions = 1 << direction
    _cut_links(state, tables, structure.hex, directions)
    _bar_line(state, structure.along)
    for side in range(SIDES):
        award(state, side, structure.points[side])
    if state.logging:
        event = note(state, tables, Own.DEMOLISH, NOBODY)
        event.structure, event.hex = number, structure.hex
    if structure.sort == Built.RIVER_BRIDGE:
        _drop_into_river(state, tables, structure.hex)
