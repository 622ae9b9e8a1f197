"""Steps, free flight (G19), carriers (G17, G18), dropships (G20, G29) and fighters (G21)."""

from balancer.games.grav_armor.rules.presence import pick_up, put_down, standing, vectors_of
from balancer.games.grav_armor.state import Own, Role, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import destroy, in_zone, leave, place
from balancer.kernel.lanes import load, lowest_bit
from balancer.kernel.limits import NOBODY, NOWHERE
from balancer.kernel.log import note
from balancer.kernel.state import Fate, Happened


@inlined
def places_taken(unit: Unit) -> int:
    """G29: a carrier and its passenger take two."""
    return 1 + unit.load


@inlined
def has_place_for(carrier: Unit, unit: Unit) -> bool:
    return carrier.load + places_taken(unit) <= carrier.capacity


@inlined
def _add_cargo(state: State, carrier_index: int, index: int, sign: int) -> None:
    roll, carrier = state.roll, state.units[carrier_index]
    carrier.load += sign * places_taken(state.units[index])
    roll.laden[carrier_index] = carrier.load > 0
    roll.value[carrier_index] += sign * roll.value[index]
    roll.stake[carrier_index] += sign * roll.stake[index]


@compiled
def stow(state: State, index: int, carrier_index: int) -> None:
    unit, carrier = state.units[index], state.units[carrier_index]
    unit.carrier, unit.next_passenger, carrier.first_passenger = carrier_index, carrier.first_passenger, index
    _add_cargo(state, carrier_index, index, 1)


@compiled
def _note_aboard(state: State, tables: Tables, index: int) -> None:
    if state.logging:
        note(state, tables, Own.BOARD, index).target = state.units[index].carrier


@compiled
def board(state: State, tables: Tables, index: int, carrier_index: int) -> None:
    """For an undisrupted unit in the hex of a carrier or landed ship that has a place for it."""
    pick_up(state, index)
    stow(state, index, carrier_index)
    state.units[index].moved = True
    _note_aboard(state, tables, index)


@compiled
def unload(state: State, tables: Tables, carrier_index: int) -> int:
    """Set down the passenger who boarded last, in a hex with room, and say who it is."""
    carrier = state.units[carrier_index]
    index = carrier.first_passenger
    unit = state.units[index]
    carrier.first_passenger, unit.carrier = unit.next_passenger, NOBODY
    _add_cargo(state, carrier_index, index, -1)
    unit.hex, unit.moved = carrier.hex, True
    put_down(state, tables, index)
    if state.logging:
        note(state, tables, Own.UNLOAD, index).target = carrier_index
    return index


@compiled
def arrive(state: State, tables: Tables, index: int, hex: int) -> None:
    """Bring a unit into play with those who start aboard it, on its first hex or with NOWHERE in orbit."""
    place(state, tables, index, hex)
    passenger = state.units[index].first_passenger
    while passenger != NOBODY:
        place(state, tables, passenger, hex)
        _note_aboard(state, tables, passenger)
        passenger = state.units[passenger].next_passenger


@inlined
def step(state: State, tables: Tables, index: int, hex: int) -> None:
    unit = state.units[index]
    if unit.fate == Fate.WAITING:
        arrive(state, tables, index, hex)
    else:
        unit.hex = hex
        if state.logging:
            note(state, tables, Happened.MOVE, index)


@inlined
def take_off(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    unit.airborne = unit.flew = True
    if state.logging:
        note(state, tables, Own.FLY, index)


@compiled
def _end_aboard(state: State, tables: Tables, index: int, hex: int, withdrawn: bool) -> None:
    state.units[index].hex = hex
    if withdrawn:
        leave(state, tables, index)
    else:
        destroy(state, tables, index)


@compiled
def end_passengers(state: State, tables: Tables, index: int, withdrawn: bool) -> None:
    """All aboard are withdrawn or destroyed, with whomever they carry."""
    carrier = state.units[index]
    while carrier.first_passenger != NOBODY:
        passenger = state.units[carrier.first_passenger]
        _end_aboard(state, tables, carrier.first_passenger, carrier.hex, withdrawn)
        rider = passenger.first_passenger
        while rider != NOBODY:
            _end_aboard(state, tables, rider, carrier.hex, withdrawn)
            rider = state.units[rider].next_passenger
        _add_cargo(state, index, carrier.first_passenger, -1)
        carrier.first_passenger = passenger.next_passenger


@compiled
def may_descend(state: State, tables: Tables, unit: Unit) -> bool:
    return not (tables.wait_in_orbit and unit.role == Role.DROPSHIP and tables.groups[unit.group].arrives == state.turn)


@compiled
def descend(state: State, tables: Tables, index: int, hex: int) -> None:
    """A ship or fighter appears over a hex. After one chance of fire it is `put_down`."""
    unit = state.units[index]
    unit.hex, unit.airborne = hex, True
    if state.logging:
        note(state, tables, Own.DESCEND, index)


@compiled
def lift(state: State, tables: Tables, index: int) -> None:
    """After one chance of fire it goes on to `reach_orbit`."""
    pick_up(state, index)
    state.units[index].airborne = True
    if state.logging:
        note(state, tables, Own.LIFT, index)


@compiled
def reach_orbit(state: State, tables: Tables, index: int) -> None:
    """G29: its passengers are withdrawn, if their side may leave from the hex."""
    unit = state.units[index]
    if state.logging:
        note(state, tables, Own.ORBIT, index)
    if in_zone(tables, tables.exit_zones[unit.side], unit.hex):
        end_passengers(state, tables, index, True)
    unit.hex = NOWHERE


@compiled
def starfield_of(state: State, side: int, hex: int) -> int:
    """The hex of one of a side's standing starfields: this one if it can be, or else any, or else NOWHERE."""
    found = NOWHERE
    for start in vectors_of(state, side):
        fields = standing(state, start) & (load(state.roll.starfield, start) != 0)
        if fields & (load(state.roll.hex, start) == hex):
            return hex
        if fields and found == NOWHERE:
            found = state.roll.hex[start + lowest_bit(fields)]
    return found


@compiled
def measure_hold(state: State, tables: Tables, ship: Unit) -> None:
    """As its moving phase begins, a ship on a starfield gains its added capacity."""
    kind = tables.kinds[ship.kind]
    on_starfield = ship.stands and starfield_of(state, ship.side, ship.hex) == ship.hex
    ship.capacity = kind.capacity + kind.added_capacity * on_starfield
