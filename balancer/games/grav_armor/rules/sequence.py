"""The first and last steps of a phase, in which nobody has a choice."""

from balancer.games.grav_armor.rules.presence import is_gone, slot_of, spot_adjacent
from balancer.games.grav_armor.rules.transport import arrive, measure_hold
from balancer.games.grav_armor.state import NO_SHOT, Own, Role, State
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled
from balancer.kernel.dice import die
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
    """The disrupted recover, and craft that are due arrive in orbit."""
    lineup = state.lineups[state.side]
    if not lineup.needs_roll_call:
        return
    lineup.needs_roll_call = False
    for position in range(lineup.count):
        index = lineup.living[position]
        unit = state.units[index]
        if unit.disrupted:
            _recover(state, tables, index)
        if (unit.role > Role.GRAV) & (unit.fate == Fate.WAITING):
            if tables.deployments[unit.group].orbit and tables.groups[unit.group].arrives <= state.turn:
                arrive(state, tables, index, NOWHERE)
        elif unit.role == Role.DROPSHIP:
            measure_hold(state, tables, unit)
        is_craft = (unit.role == Role.DROPSHIP) | ((unit.role > Role.GRAV) & (unit.fate == Fate.WAITING))
        lineup.needs_roll_call |= unit.disrupted | is_craft


@compiled
def stand_ready(state: State, tables: Tables, side: int) -> None:
    """After a side's moves, flyers land and cities are occupied (G23).

    All become ready for the next phase but the disrupted, passengers, and those who flew (G19).
    """
    lineup, kept = state.lineups[side], 0
    for position in range(lineup.count):
        index = lineup.living[position]
        unit = state.units[index]
        kind, is_fit = tables.kinds[unit.kind], unit.stands & (not unit.disrupted)
        is_ready = (is_fit & (not unit.flew)) | ((unit.role == Role.ORTILLERY) & (unit.fate == Fate.IN_PLAY))
        unit.shots = ((1 << kind.weapon_count) - 1) * is_ready
        lineup.reach[slot_of(index)] = (kind.reach - NO_SHOT) * is_ready + NO_SHOT
        unit.airborne &= not unit.flew
        unit.moved = unit.flew = False
        if (state.city[unit.hex] != 0) & is_fit & (unit.role <= tables.last_captor):
            occupy(state, tables, side, unit.hex)
        lineup.living[kept] = index
        kept += not is_gone(unit)
    lineup.count = kept


@compiled
def end_phase(state: State, tables: Tables) -> None:
    if state.lineups[state.side].hidden:
        spot_adjacent(state, tables)
    stand_ready(state, tables, state.side)
