"""The event log. Callers test `state.logging` first, then fill in the fields of the event that they get back."""

from typing import Any

from balancer.kernel.compiler import compiled
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE
from balancer.kernel.state import Core, Happened
from balancer.kernel.tables import Common


@compiled
def note(state: Core, tables: Common, what: int, unit: int) -> Any:
    """Add an event about a unit, or about NOBODY. A full log keeps counting, so that Python can try a longer one."""
    event = tables.log[min(state.logged, len(tables.log) - 1)]
    state.logged += 1
    event.what = what
    event.turn = state.turn
    event.unit = unit
    event.target = NOBODY
    event.side = state.side if unit == NOBODY else unit // MAX_SIDE_UNITS
    event.hex = NOWHERE if unit == NOBODY else state.units[unit].hex
    return event


@compiled
def note_option(state: Core, tables: Common, unit: int, hex: int, target: int, score: int) -> Any:
    """While `state.explaining`: an option that a player weighed. Returns its `parts`, to be filled by feature."""
    event = note(state, tables, Happened.OPTION, unit)
    event.hex = hex
    event.target = target
    event.amount = score
    return event.parts
