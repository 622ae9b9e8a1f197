"""The first and last steps of a phase, in which nobody has a choice."""

from balancer.games.grav_armor.rules.presence import is_gone, slot_of, spot_adjacent
from balancer.games.grav_armor.rules.transport import arrive, measure_hold
from balancer.games.grav_armor.state import NO_SHOT, Own, Role, State
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled
from balancer.kernel.dice import die
from balancer.kernel.forces import enemy_of
from balancer.kernel.limits import NOWHERE
from balancer.kernel.log import note
from balancer.kernel.state import Fate
from balancer.kernel.victory import occupy

RECOVERY_ROLL = 4


@compiled
def _recover(state: State, tables: Tables, index: int) -> None:
    """G14"""
    roll = die(state.dice) if tables.rolls_to_recover else 0
    state.units[index].disrupted = 0 < roll < RECOVERY_ROLL
    if state.logging:
        event = note(state, tables, Own.RECOVER, index)
        event.roll, event.amount = roll, not state.units[index].disrupted


@compiled
def begin_moving(state: State, tables: Tables) -> None:
    lineup = state.lineups[state.side]
    for position in range(lineup.count):
        index = lineup.living[position]
        unit = state.units[index]
        unit.moved = unit.flew = False
        if unit.disrupted:
            _recover(state, tables, index)
        if unit.role > Role.GRAV:
            is_due = tables.deployments[unit.group].orbit and tables.groups[unit.group].arrives <= state.turn
            if unit.fate == Fate.WAITING and is_due:
                arrive(state, tables, index, NOWHERE)
            if unit.role == Role.DROPSHIP:
                measure_hold(state, tables, unit)


@compiled
def begin_firing(state: State, tables: Tables) -> None:
    """All become ready but the disrupted, passengers, and those who flew (G19)."""
    lineup = state.lineups[enemy_of(state.side)]
    for position in range(lineup.count):
        index = lineup.living[position]
        unit = state.units[index]
        kind = tables.kinds[unit.kind]
        is_there = unit.stands | ((unit.role == Role.ORTILLERY) & (unit.fate == Fate.IN_PLAY))
        is_ready = is_there & (not unit.disrupted) & (not unit.flew)
        unit.shots = ((1 << kind.weapon_count) - 1) * is_ready
        lineup.reach[slot_of(index)] = kind.reach if is_ready else NO_SHOT


@compiled
def end_phase(state: State, tables: Tables) -> None:
    """Flyers land, cities change hands (G23), and hidden counters are spotted."""
    lineup, kept = state.lineups[state.side], 0
    if lineup.hidden:
        spot_adjacent(state, tables)
    for position in range(lineup.count):
        index = lineup.living[position]
        unit = state.units[index]
        unit.airborne &= not unit.flew
        if (state.city[unit.hex] != 0) & unit.stands & (unit.role <= tables.last_captor) & (not unit.disrupted):
            occupy(state, tables, state.side, unit.hex)
        lineup.living[kept] = index
        kept += not is_gone(unit)
    lineup.count = kept
