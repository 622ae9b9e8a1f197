"""Entering an enemy's hex under OGRE's rules: rams, and crushing infantry."""

from balancer.games.ogre.layout import Kind, Tables
from balancer.games.ogre.rules.board import first_in_hex, is_disabled, lift, next_in_hex, put
from balancer.games.ogre.rules.damage import damage_ogre, disable, kill, lose_squad, roll_dice
from balancer.games.ogre.state import TREADS, Hurts, Own, Stage, State, Unit
from balancer.kernel.compiler import compiled
from balancer.kernel.dice import die
from balancer.kernel.forces import enemy_of
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note
from balancer.kernel.state import Fate

RAMS_A_TURN = 2
TREADS_AGAINST_OGRE, TREADS_AGAINST_LARGER_OGRE = 3, 5


@compiled
def has_antipersonnel(tables: Tables, unit: Unit) -> bool:
    kind = tables.kinds[unit.kind]
    for system in range(kind.systems):
        if kind.weapons[system].hurts == Hurts.SOFT and unit.guns[system]:
            return True
    return False


@compiled
def victim_in(state: State, tables: Tables, side: int, hex: int) -> int:
    """Which of a side's counters a rammer meets: an Ogre before a vehicle, and a vehicle before infantry."""
    victim, rank = NOBODY, -1
    index = first_in_hex(state, side, hex)
    while index != NOBODY:
        kind = tables.kinds[state.units[index].kind]
        if int(kind.is_ogre) + int(not kind.is_infantry) > rank:
            victim, rank = index, int(kind.is_ogre) + int(not kind.is_infantry)
        index = next_in_hex(state, index, hex)
    return victim


@compiled
def may_ram(state: State, tables: Tables, unit: Unit, victim: Unit) -> bool:
    """Whether a unit may enter this victim's hex, or spend a point to stay on it."""
    kind, struck = tables.kinds[unit.kind], tables.kinds[victim.kind]
    if not kind.is_ogre:
        fired_first = unit.fired and state.stage == Stage.SECOND_MOVE
        return struck.is_ogre and kind.armed and not (kind.is_infantry or kind.is_train or fired_first)
    if struck.is_infantry:
        return not tables.rules.infantry_blocks_ogre or has_antipersonnel(tables, unit)
    return unit.rams == 0 if struck.is_ogre else unit.rams < RAMS_A_TURN


@compiled
def ram_cost(kind: Kind, struck: Kind) -> int:
    """The treads that an Ogre loses in ramming."""
    if struck.is_ogre:
        return TREADS_AGAINST_LARGER_OGRE if struck.size > kind.size else TREADS_AGAINST_OGRE
    return struck.defence if struck.is_post else struck.rammed_treads


@compiled
def is_sitting_target(tables: Tables, victim: Unit) -> bool:
    struck = tables.kinds[victim.kind]
    return struck.is_post or is_disabled(victim) or (struck.move == 0 and not struck.is_train)


@compiled
def fall_back(state: State, tables: Tables, index: int) -> None:
    """Return to the hex that the unit came from, and stop."""
    unit = state.units[index]
    lift(state, tables, index)
    unit.hex, unit.stopped = unit.came_from, True
    put(state, tables, index)
    if state.logging:
        note(state, tables, Own.FALL_BACK, index)


@compiled
def ram(state: State, tables: Tables, index: int, target: int) -> None:
    """A ram on a vehicle or an Ogre in the rammer's hex."""
    unit, victim = state.units[index], state.units[target]
    kind, struck = tables.kinds[unit.kind], tables.kinds[victim.kind]
    roll = 0
    if kind.is_ogre and struck.is_ogre:
        roll = roll_dice(state, kind.ram_dice)
    elif kind.is_ogre and not is_sitting_target(tables, victim):
        roll = die(state.dice)
    if state.logging:
        event = note(state, tables, Own.RAM, index)
        event.target, event.roll = target, roll
    state.quiet = 0
    unit.rams += RAMS_A_TURN if struck.is_ogre else 1
    if struck.is_ogre:
        damage_ogre(state, tables, target, TREADS, roll if kind.is_ogre else kind.ramming_treads)
    elif roll == 0 or roll >= tables.rules.ram_kills:
        kill(state, tables, target)
    else:
        disable(state, tables, target)
    if kind.is_ogre:
        damage_ogre(state, tables, index, TREADS, ram_cost(kind, struck))
    else:
        kill(state, tables, index)


@compiled
def collide(state: State, tables: Tables, index: int, stayed: bool) -> None:
    """Settle a unit's entry into an enemy's hex, or the point that it spent to stay there."""
    unit = state.units[index]
    target = victim_in(state, tables, enemy_of(unit.side), unit.hex)
    struck = tables.kinds[state.units[target].kind]
    unit.spent += stayed
    unit.on_road = False
    if not struck.is_infantry:
        ram(state, tables, index, target)
        if struck.is_ogre and unit.fate == Fate.IN_PLAY and not stayed:
            fall_back(state, tables, index)
    elif has_antipersonnel(tables, unit):
        state.quiet = 0
        if state.logging:
            note(state, tables, Own.CRUSH, index).target = target
        lose_squad(state, tables, target)
