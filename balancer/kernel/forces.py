"""A unit's life: bought, mustered, placed, moved, changed, destroyed or gone. Victory is counted as these happen."""

from typing import Any

from balancer.kernel.compiler import compiled
from balancer.kernel.dice import below
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE
from balancer.kernel.log import note
from balancer.kernel.state import LEDGERS, Core, Fate, Happened, Ledger, Piece, Stream
from balancer.kernel.tables import ANYWHERE, Common, Formation


@compiled
def enemy_of(side: int) -> int:
    return 1 - side


@compiled
def units_of(state: Core, side: int) -> Any:
    """The indices of all of a side's units, whatever their fate."""
    first = side * MAX_SIDE_UNITS
    return range(first, first + state.mustered[side])


@compiled
def may_use(state: Core, side: int, tactic: int) -> bool:
    return not state.players[side].forbidden >> tactic & 1


@compiled
def in_zone(tables: Common, zone: int, hex: int) -> bool:
    return zone == ANYWHERE or (hex != NOWHERE and tables.zones[zone, hex] != 0)


@compiled
def zone_size(tables: Common, zone: int) -> int:
    return tables.zone_starts[zone + 1] - tables.zone_starts[zone]


@compiled
def zone_hex(tables: Common, zone: int, index: int) -> int:
    return tables.zone_hexes[tables.zone_starts[zone] + index]


@compiled
def random_hex(tables: Common, zone: int, stream: Stream) -> int:
    return zone_hex(tables, zone, below(stream, zone_size(tables, zone)))


@compiled
def _count(state: Core, tables: Common, unit: Piece, ledger: int, number: int) -> None:
    state.tally[unit.built, unit.side, ledger] += number
    victory = tables.victory
    kind = unit.built if ledger == Ledger.DESTROYED else unit.kind
    page = unit.side * LEDGERS + ledger
    for index in range(victory.term_starts[page], victory.term_starts[page + 1]):
        term = victory.terms[index]
        timely = term.from_turn <= state.turn <= term.to_turn
        if timely and term.groups >> unit.group & 1 and in_zone(tables, term.zone, unit.hex):
            state.counters[term.counter] += number * victory.amounts[index, kind]


@compiled
def has_room(state: Core, side: int) -> bool:
    return state.mustered[side] < MAX_SIDE_UNITS


@compiled
def _new_counter(state: Core, tables: Common, group: int, kind: int, members: int) -> int:
    side = tables.groups[group].side
    index = side * MAX_SIDE_UNITS + state.mustered[side]
    state.mustered[side] += 1
    unit = state.units[index]
    unit.side, unit.group, unit.kind, unit.built = side, group, kind, kind
    unit.members, unit.fate, unit.hex = members, Fate.WAITING, NOWHERE
    if state.logging:
        event = note(state, tables, Happened.MUSTER, index)
        event.kind, event.amount, event.target = kind, members, group
    return index


@compiled
def muster(state: Core, tables: Common, group: int, kind: int, members: int) -> int:
    """Add a waiting counter, given `has_room`. The game's own fields in it are stale until the game sets them."""
    index = _new_counter(state, tables, group, kind, members)
    _count(state, tables, state.units[index], Ledger.FIELDED, members)
    _count(state, tables, state.units[index], Ledger.REMAINING, members)
    return index


@compiled
def _muster_order(state: Core, tables: Common, group: int, line: int, count: int) -> None:
    order = tables.orders[line]
    while count > 0:
        members = min(count, order.per_counter)
        state.units[muster(state, tables, group, order.kind, members)].hex = order.hex
        count -= members


@compiled
def _next_purchase(state: Core, tables: Common, group: Formation, budget: int) -> int:
    """The affordable offer that is furthest behind its share of the budget (Sainte-Laguë), or `end_offer`."""
    player = state.players[group.side]
    best, best_share, best_outlay = group.end_offer, -1, 1
    for line in range(group.first_offer, group.end_offer):
        offer = tables.orders[line]
        if offer.cost <= budget:
            outlay = 1 if player.random else 2 * state.spent[offer.kind] + offer.cost
            share = below(state.setting_up[group.side], 1 << 16) if player.random else player.shares[offer.kind]
            if share * best_outlay > best_share * outlay:
                best, best_share, best_outlay = line, share, outlay
    return best


@compiled
def _purchase(state: Core, tables: Common, index: int) -> None:
    group = tables.groups[index]
    for line in range(group.first_offer, group.end_offer):
        state.spent[tables.orders[line].kind] = 0
    budget = group.budget
    while True:
        line = _next_purchase(state, tables, group, budget)
        if line == group.end_offer:
            break
        budget -= tables.orders[line].cost
        state.spent[tables.orders[line].kind] += tables.orders[line].cost
    for line in range(group.first_offer, group.end_offer):
        offer = tables.orders[line]
        _muster_order(state, tables, index, line, state.spent[offer.kind] // offer.cost)


@compiled
def muster_forces(state: Core, tables: Common) -> None:
    for index in range(len(tables.groups)):
        group = tables.groups[index]
        for line in range(group.first_order, group.first_offer):
            _muster_order(state, tables, index, line, tables.orders[line].count)
        _purchase(state, tables, index)


@compiled
def is_due(state: Core, tables: Common, unit: Piece) -> bool:
    """Whether a waiting unit's turn to enter has come."""
    group = tables.groups[unit.group]
    return unit.fate == Fate.WAITING and group.enters and group.arrives <= state.turn


@compiled
def place(state: Core, tables: Common, index: int, hex: int) -> None:
    """Bring a waiting unit into play."""
    state.units[index].fate = Fate.IN_PLAY
    state.units[index].hex = hex
    if state.logging:
        note(state, tables, Happened.PLACE, index)


@compiled
def change_kind(state: Core, tables: Common, index: int, kind: int) -> None:
    unit = state.units[index]
    _count(state, tables, unit, Ledger.REMAINING, -unit.members)
    unit.kind = kind
    _count(state, tables, unit, Ledger.REMAINING, unit.members)
    if state.logging:
        note(state, tables, Happened.CHANGE, index).kind = kind


@compiled
def lose(state: Core, tables: Common, index: int, members: int) -> None:
    """Destroy some members of a counter, and with the last of them the counter."""
    unit = state.units[index]
    _count(state, tables, unit, Ledger.REMAINING, -members)
    _count(state, tables, unit, Ledger.DESTROYED, members)
    unit.members -= members
    if unit.members == 0:
        unit.fate = Fate.DESTROYED
    if state.logging:
        note(state, tables, Happened.DESTROY, index).amount = members


@compiled
def destroy(state: Core, tables: Common, index: int) -> None:
    lose(state, tables, index, state.units[index].members)


@compiled
def leave(state: Core, tables: Common, index: int) -> None:
    """Take a unit off the map from the hex that it is in."""
    unit = state.units[index]
    _count(state, tables, unit, Ledger.REMAINING, -unit.members)
    _count(state, tables, unit, Ledger.EXITED, unit.members)
    unit.fate = Fate.EXITED
    if state.logging:
        note(state, tables, Happened.EXIT, index).amount = unit.members


@compiled
def transfer(state: Core, tables: Common, index: int, receiver: int, members: int) -> int:
    """Move members to a counter of the same kind and group; to NOBODY makes a new one, given `has_room`."""
    unit = state.units[index]
    if receiver == NOBODY:
        receiver = _new_counter(state, tables, unit.group, unit.kind, 0)
        state.units[receiver].fate, state.units[receiver].hex = unit.fate, unit.hex
    state.units[receiver].members += members
    unit.members -= members
    if unit.members == 0:
        unit.fate = Fate.MERGED
    if state.logging:
        event = note(state, tables, Happened.TRANSFER, index)
        event.target, event.amount = receiver, members
    return receiver
