"""6.041, 6.08, 8.02: what a combat result does."""

from balancer.games.battlesuit.numbers import GONE
from balancer.games.battlesuit.rules.weapons import drop, refit, unhand
from balancer.games.battlesuit.state import Effect, Mind, Own, Role, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import die
from balancer.kernel.forces import change_kind, destroy
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note

BOTH_HIT, WEAPON_ONLY = 1, 3
"""6.08: the highest rolls on which the weapon is wrecked with its carrier hurt, and instead of him."""
BREACH = 2


@inlined
def interrupt(state: State, unit: Unit) -> None:
    """4.07, 4.08, 6.055: a unit that is hit stops targeting and firing, and has one more step if it was moving."""
    doing = unit.doing
    doing.halted |= not doing.moved
    doing.hit = True
    if doing.targeting != NOBODY:
        state.units[doing.targeting].targeted = max(state.units[doing.targeting].targeted - 1, 0)
        doing.targeting = NOBODY


@compiled
def eliminate(state: State, tables: Tables, index: int) -> None:
    """Remove a unit with whatever it carries."""
    unit = state.units[index]
    interrupt(state, unit)
    state.crowd[unit.hex] -= 1
    destroy(state, tables, index)
    if unit.partner != NOBODY:
        destroy(state, tables, unhand(state, tables, unit))


@compiled
def roll_for(state: State, tables: Tables, what: int, index: int) -> int:
    roll = die(state.dice)
    if state.logging:
        note(state, tables, what, index).roll = roll
    return roll


@compiled
def _weapon_takes_the_hit(state: State, tables: Tables, index: int) -> bool:
    roll = roll_for(state, tables, Own.WEAPON_ROLL, index)
    if roll <= WEAPON_ONLY:
        destroy(state, tables, unhand(state, tables, state.units[index]))
    return BOTH_HIT < roll <= WEAPON_ONLY


@compiled
def _is_breached(state: State, tables: Tables, index: int, after: int) -> bool:
    """8.02, B29: only a whole suit's first step of damage leaves a chance."""
    kind = tables.numbers.kinds[state.units[index].kind]
    return kind.damaged or after != kind.after[1] or roll_for(state, tables, Own.BREACH_ROLL, index) <= BREACH


@inlined
def _survives_damage(state: State, tables: Tables, index: int, damage: int) -> bool:
    unit = state.units[index]
    if unit.partner != NOBODY and _weapon_takes_the_hit(state, tables, index):
        return True
    after = tables.numbers.kinds[unit.kind].after[damage]
    if after == GONE or (tables.armies[unit.side].suit_integrity and _is_breached(state, tables, index, after)):
        if unit.partner != NOBODY:
            drop(state, tables, index)
        return False
    change_kind(state, tables, index, after)
    refit(state, tables, unit)
    interrupt(state, unit)
    return True


@compiled
def suffer(state: State, tables: Tables, index: int, effect: int) -> None:
    """Apply any result but NE."""
    unit, damage = state.units[index], effect & Effect.DAMAGE
    killed = (effect & Effect.KILL != 0) | (unit.role == Role.UNARMORED)
    if killed or (damage > 0 and not _survives_damage(state, tables, index, damage)):
        eliminate(state, tables, index)
    elif (effect & Effect.SHOCK != 0) & (unit.role == Role.SUIT) & (unit.mind == Mind.STEADY):
        unit.mind = Mind.SHOCKED
        interrupt(state, unit)
        if state.logging:
            note(state, tables, Own.SHOCK, index)
