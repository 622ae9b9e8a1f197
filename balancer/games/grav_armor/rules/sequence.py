"""The first and last steps of a phase, in which nobody has a choice."""

from balancer.games.grav_armor.rules.presence import harm_of, is_gone, spot_adjacent, standing, vectors_of
from balancer.games.grav_armor.rules.transport import arrive, measure_hold
from balancer.games.grav_armor.state import NO_SHOT, Own, Role, State
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import die
from balancer.kernel.lanes import greater, load, lowest_bit, store, where
from balancer.kernel.limits import NOWHERE
from balancer.kernel.log import note
from balancer.kernel.state import Fate
from balancer.kernel.victory import occupy

RECOVERY_ROLL = 4
BOTH_SHOTS = 0b11


@compiled
def _recover(state: State, tables: Tables, index: int) -> None:
    """G14"""
    roll = die(state.dice) if tables.rolls_to_recover else 0
    state.roll.disrupted[index] = 0 < roll < RECOVERY_ROLL
    state.roll.harm[index] = harm_of(state, tables, index, state.cover[state.units[index].hex])
    if state.logging:
        event = note(state, tables, Own.RECOVER, index)
        event.roll, event.amount = roll, not state.roll.disrupted[index]


@compiled
def _call_roll(state: State, tables: Tables) -> None:
    """The disrupted recover, and craft that are due arrive in orbit."""
    lineup = state.lineups[state.side]
    lineup.needs_roll_call = False
    for position in range(lineup.count):
        index = lineup.living[position]
        unit = state.units[index]
        if state.roll.disrupted[index]:
            _recover(state, tables, index)
            lineup.needs_roll_call |= state.roll.disrupted[index] != 0
        elif (unit.role > Role.GRAV) & (unit.fate == Fate.WAITING):
            if tables.deployments[unit.group].orbit and tables.groups[unit.group].arrives <= state.turn:
                arrive(state, tables, index, NOWHERE)
            else:
                lineup.needs_roll_call = True


@compiled
def begin_moving(state: State, tables: Tables) -> None:
    lineup = state.lineups[state.side]
    if lineup.needs_roll_call:
        _call_roll(state, tables)
    for position in range(lineup.count - 1, -1, -1):  # ships move last
        ship = state.units[lineup.living[position]]
        if ship.role != Role.DROPSHIP:
            break
        measure_hold(state, tables, ship)


@inlined
def _land_flyers(state: State, start: int) -> int:
    """Says which of 32 units they were."""
    roll = state.roll
    flyers = standing(state, start) & (load(roll.aloft, start) != 0) & (load(roll.role, start) == Role.GRAV)
    store(roll.aloft, start, where(flyers, 0, load(roll.aloft, start)))
    return flyers


@inlined
def _occupy_cities(state: State, tables: Tables, side: int, start: int, fit: int) -> None:
    captors = fit & (load(state.roll.city, start) != 0) & (load(state.roll.role, start) <= tables.last_captor)
    while captors:
        occupy(state, tables, side, state.roll.hex[start + lowest_bit(captors)])
        captors &= captors - 1


@inlined
def _in_orbit(state: State, start: int) -> int:
    """Which of 32 units are ortillery that has arrived."""
    left, found = load(state.roll.role, start) == Role.ORTILLERY, 0
    while left:
        found |= (state.units[start + lowest_bit(left)].fate == Fate.IN_PLAY) << lowest_bit(left)
        left &= left - 1
    return found


@compiled
def stand_ready(state: State, tables: Tables, side: int) -> None:
    """After a side's moves, flyers land and cities are occupied (G23).

    All become ready for the next phase but the disrupted, passengers, and those who flew (G19).
    """
    lineup, roll, kept = state.lineups[side], state.roll, 0
    for start in vectors_of(state, side):
        fit = standing(state, start) & (load(roll.disrupted, start) == 0)
        ready = fit & ~_land_flyers(state, start) | _in_orbit(state, start)
        first, second = load(roll.range[0], start), load(roll.range[1], start)
        store(roll.shots, start, where(ready & (first > NO_SHOT), where(second > NO_SHOT, BOTH_SHOTS, 1), 0))
        store(roll.reach, start, where(ready, greater(first, second), NO_SHOT))
        _occupy_cities(state, tables, side, start, fit)
    for position in range(lineup.count):
        index = lineup.living[position]
        unit = state.units[index]
        unit.airborne &= not unit.flew
        unit.moved = unit.flew = False
        lineup.living[kept] = index
        kept += not is_gone(unit)
    lineup.count = kept


@compiled
def end_phase(state: State, tables: Tables) -> None:
    if state.lineups[state.side].hidden:
        spot_adjacent(state, tables)
    stand_ready(state, tables, state.side)
