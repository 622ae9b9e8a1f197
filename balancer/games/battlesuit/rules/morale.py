"""6.042, 8.03: morale checks, and the commander on whom they depend."""

from balancer.games.battlesuit.rules.damage import eliminate
from balancer.games.battlesuit.state import Mind, Nerve, Own, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import die
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note
from balancer.kernel.state import Fate

LEADERLESS_TURNS = 2


@inlined
def is_lost(unit: Unit) -> bool:
    """B36: a commander who leaves the map counts as killed."""
    return unit.fate > Fate.IN_PLAY


@inlined
def morale_penalty(state: State, index: int) -> int:
    commander = state.commands[state.units[index].side].commander
    if commander == NOBODY:
        return 0
    return (commander != index) & (is_lost(state.units[commander]) | (state.units[commander].mind != Mind.STEADY))


@compiled
def check_morale(state: State, tables: Tables, index: int) -> int:
    """Roll for a man in shock or panic, and change his state of mind. The caller plays out any fit of panic."""
    unit = state.units[index]
    roll, penalty = die(state.dice), morale_penalty(state, index)
    nerve = tables.numbers.morale[unit.mind - Mind.SHOCKED, roll - penalty]
    if state.logging:
        event = note(state, tables, Own.MORALE, index)
        event.roll, event.amount, event.result, event.kind = roll, -penalty, nerve, unit.mind
    steady = (nerve == Nerve.SHAKEN) | (nerve == Nerve.RECOVERY)
    frozen = (nerve == Nerve.STUNNED) | (nerve == Nerve.SHOCK)
    unit.mind = Mind.PANICKED - frozen - Mind.PANICKED * steady
    unit.doing.shaken = nerve == Nerve.SHAKEN
    unit.doing.hit |= frozen
    unit.doing.halted |= frozen
    if nerve == Nerve.SELF_DESTRUCT:
        eliminate(state, tables, index)
    return nerve


@inlined
def can_command(tables: Tables, unit: Unit) -> bool:
    """B36: a damaged commander still commands."""
    return tables.numbers.kinds[unit.built].commands and not is_lost(unit) and unit.mind == Mind.STEADY


@compiled
def may_pass_command(state: State, side: int) -> bool:
    """At the start of the side's turn: from a steady commander, or two turns after his loss."""
    command = state.commands[side]
    commander = state.units[command.commander]
    return command.leaderless > LEADERLESS_TURNS if is_lost(commander) else commander.mind == Mind.STEADY


@compiled
def count_leaderless_turn(state: State, side: int) -> None:
    command = state.commands[side]
    command.leaderless += is_lost(state.units[command.commander])


@compiled
def appoint(state: State, tables: Tables, index: int) -> None:
    command = state.commands[state.units[index].side]
    command.commander, command.leaderless = index, 0
    if state.logging:
        note(state, tables, Own.COMMAND, index)
