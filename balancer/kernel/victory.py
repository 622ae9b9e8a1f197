"""Objectives, points, and the victory conditions read from their counters."""

from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.log import note
from balancer.kernel.state import NEITHER, UNFINISHED, Core, Happened
from balancer.kernel.tables import UNBOUNDED, Clause, Common, Counter, Operation, Step


@compiled
def award(state: Core, side: int, hundredths: int) -> None:
    """Points that a game's own rules give, beyond those that the scenario lists."""
    state.counters[Counter.POINTS + side] += hundredths


@compiled
def _note_site(state: Core, tables: Common, site: int) -> None:
    if state.logging:
        event = note(state, tables, Happened.SITE, NOBODY)
        event.kind, event.hex, event.side = site, state.sites[site].hex, state.sites[site].holder


@compiled
def place_site(state: Core, tables: Common, site: int, hex: int) -> None:
    state.sites[site].hex, state.sites[site].holder, state.sites[site].occupiers = hex, NEITHER, 0
    _hand_over(state, tables, site, tables.objectives[site].holder)


@compiled
def _hand_over(state: Core, tables: Common, site: int, side: int) -> None:
    amounts = tables.victory.site_amounts
    for counter in range(tables.victory.counter_count):
        state.counters[counter] += amounts[site, side, counter] - amounts[site, state.sites[site].holder, counter]
    state.sites[site].holder = side
    _note_site(state, tables, site)


@compiled
def occupy(state: Core, tables: Common, side: int, hex: int) -> None:
    """A game calls this at the end of a phase for each unit that is fit to hold ground."""
    for site in range(len(tables.objectives)):
        if state.sites[site].hex == hex:
            state.sites[site].occupiers |= 1 << side


@compiled
def settle_holders(state: Core, tables: Common) -> None:
    """An objective goes to the only side that occupies it, and otherwise stays as it was."""
    for site in range(len(tables.objectives)):
        for side in range(SIDES):
            if state.sites[site].occupiers == 1 << side and state.sites[site].holder != side:
                _hand_over(state, tables, site, side)
        state.sites[site].occupiers = 0


@inlined
def _test(state: Core, step: Step, ahead: bool) -> tuple[bool, bool]:
    value = step.scale * state.counters[step.counter] - step.other_scale * state.counters[step.other]
    rises, falls = ahead and step.can_rise, ahead and step.can_fall
    passes = step.low <= value <= step.high
    may_fail = (rises and step.high < UNBOUNDED) or (falls and step.low > -UNBOUNDED)
    return passes and not may_fail, passes or (rises and value < step.low) or (falls and value > step.high)


@inlined
def _evaluate(state: Core, tables: Common, clause: Clause, ahead: bool) -> tuple[bool, bool]:
    """Whether a condition is certain, and whether it is possible: now, or with `ahead` however play goes on.

    The two stacks of truth values are the bits of two integers, with the top in bit 0.
    """
    certain, possible = 1, 1
    for index in range(clause.first_step, clause.end_step):
        step = tables.victory.steps[index]
        if step.operation == Operation.TEST:
            is_certain, is_possible = _test(state, step, ahead)
            certain, possible = certain << 1 | is_certain, possible << 1 | is_possible
        elif step.operation == Operation.ALL:
            certain, possible = certain >> 1 & (certain | ~1), possible >> 1 & (possible | ~1)
        elif step.operation == Operation.ANY:
            certain, possible = certain >> 1 | certain & 1, possible >> 1 | possible & 1
        else:
            certain, possible = certain & ~1 | ~possible & 1, possible & ~1 | ~certain & 1
    return certain & 1 == 1, possible & 1 == 1


@compiled
def holds(state: Core, tables: Common, clause: Clause) -> bool:
    certain, _ = _evaluate(state, tables, clause, False)
    return certain


@compiled
def has_ended(state: Core, tables: Common) -> bool:
    for index in range(len(tables.victory.ending)):
        if holds(state, tables, tables.victory.ending[index]):
            return True
    return False


@compiled
def first_fit(state: Core, tables: Common) -> int:
    """The victory level as things stand. The last has no condition."""
    level = 0
    while not holds(state, tables, tables.victory.levels[level]):
        level += 1
    return level


@compiled
def _could_change(state: Core, tables: Common, winner: int) -> bool:
    for index in range(len(tables.victory.levels)):
        level = tables.victory.levels[index]
        certain, possible = _evaluate(state, tables, level, True)
        if possible and level.winner != winner:
            return True
        if certain:
            break
    return False


@compiled
def outcome(state: Core, tables: Common) -> tuple[int, int]:
    """The level and the winner of a game that is over. An unfinished game's level is one past the last."""
    level = first_fit(state, tables)
    winner = tables.victory.levels[level].winner
    if state.capped and _could_change(state, tables, winner):
        return len(tables.victory.levels), UNFINISHED
    return level, winner
