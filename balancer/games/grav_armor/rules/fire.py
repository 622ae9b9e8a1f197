"""Detection, the hit value, and what a hit does."""

from balancer.games.grav_armor.ground import sum_between
from balancer.games.grav_armor.parts import MAX_COVER, MAX_HIT_VALUE
from balancer.games.grav_armor.roster import Weapon
from balancer.games.grav_armor.rules.presence import distance_between, distances, harm_of, pick_up, spot, vectors_of
from balancer.games.grav_armor.rules.transport import end_passengers
from balancer.games.grav_armor.state import NO_SHOT, Effect, Role, State, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import two_dice
from balancer.kernel.forces import destroy
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import lowest_bit
from balancer.kernel.log import note
from balancer.kernel.state import Happened


@inlined
def range_to(tables: Tables, firer: Unit, target: Unit) -> int:
    """A fighter in its target's hex is at range 1; ortillery never is."""
    return FAR if firer.role == Role.ORTILLERY else max(1, distance_between(tables, firer.hex, target.hex))


@inlined
def cover_of(state: State, unit: Unit) -> int:
    return state.cover[unit.hex] * (not unit.airborne)


@inlined
def detects(state: State, tables: Tables, firer: Unit, target: Unit, distance: int) -> bool:
    """G5: the sum along the line, with the target's hex and without the firer's, is no more than the firer's EW."""
    spare = firer.ew - state.veil[target.hex]
    seen = tables.ground.between[tables.grid.count if firer.airborne else firer.hex, target.hex] <= spare
    may_cross_city = state.city_gap[firer.hex] + state.city_gap[target.hex] <= distance
    if seen * may_cross_city > firer.airborne + target.airborne:
        return sum_between(tables.grid, tables.ground.sightlines, state.veil, firer.hex, target.hex, distance) <= spare
    return seen | target.airborne


@compiled
def is_sheltered(state: State, tables: Tables, target: Unit) -> bool:
    """G30: a sheltered unit's city can be attacked only from next to it, unless a regular is there too."""
    if not state.city[target.hex] or target.airborne:
        return False
    for start in vectors_of(state, target.side):
        mates = distances(tables, state.roll, start, target.hex) == 0
        while mates:
            mate = state.units[start + lowest_bit(mates)]
            mates &= mates - 1
            if not (mate.sheltered or mate.hidden or mate.airborne):
                return False
    return True


@inlined
def may_fire(state: State, tables: Tables, firer: Unit, weapon: Weapon, target: Unit, distance: int) -> bool:
    """For a ready weapon, at an enemy who is on the map and not a passenger."""
    if target.sheltered * state.city[target.hex] * (distance - 1) and is_sheltered(state, tables, target):
        return False
    return (distance <= weapon.range) & (not target.hidden) & detects(state, tables, firer, target, distance)


@inlined
def hit_value(tables: Tables, firer: Unit, weapon: Weapon, target: Unit, adjacent: bool, cover: int) -> int:
    attack = firer.ew + weapon.attack[target.role] + weapon.close * adjacent
    return attack - (target.ew + tables.kinds[target.kind].defence + cover)


@inlined
def firing_line(value: int) -> int:
    """The line of the firing table for a hit value."""
    return min(max(value, -MAX_HIT_VALUE), MAX_HIT_VALUE) + MAX_HIT_VALUE


@compiled
def _suffer(state: State, tables: Tables, index: int, effect: int) -> None:
    unit = state.units[index]
    twice_disrupted = (
        (effect == Effect.DISRUPTED) & (state.roll.disrupted[index] != 0) & tables.second_disruption_destroys
    )
    if effect == Effect.DESTROYED or twice_disrupted:
        pick_up(state, index)
        destroy(state, tables, index)
        end_passengers(state, tables, index, False)
    elif effect == Effect.DISRUPTED:
        state.roll.disrupted[index], state.lineups[unit.side].needs_roll_call = 1, True
        state.roll.harm[index] = harm_of(state, tables, index, state.cover[unit.hex])
    elif effect > Effect.DISRUPTED:
        unit.ew = state.roll.ew[index] = max(0, unit.ew - (1 if effect == Effect.LOSES_1_EW else 2))


@inlined
def fire(state: State, tables: Tables, index: int, number: int, targets: int) -> None:
    """Fire a unit's first or second weapon at the first few of `state.salvo`, each of whom it `may_fire` at (G9)."""
    firer = state.units[index]
    weapon = tables.kinds[firer.kind].weapons[number]
    if firer.hidden:
        spot(state, tables, index)
    state.roll.shots[index] &= ~(1 << number)
    state.roll.reach[index] = state.roll.reach[index] if state.roll.shots[index] else NO_SHOT
    state.decisions += 1
    for position in range(targets):
        target = state.units[state.salvo[position]]
        kind, distance, cover = tables.kinds[target.kind], range_to(tables, firer, target), cover_of(state, target)
        value = hit_value(tables, firer, weapon, target, distance == 1, cover) + tables.salvo_bonus * (targets - 1)
        roll, effect_roll = two_dice(state.dice), 0
        hits = tables.hitting_rolls[firing_line(value)] >> roll & 1
        effect = Effect.DESTROYED * hits
        if hits & kind.rolls_for_effect:
            effect_roll = two_dice(state.dice)
            effect = kind.effects[effect_roll - cover + MAX_COVER]
        if state.logging:
            event = note(state, tables, Happened.ATTACK, index)
            event.target, event.moment, event.weapon, event.salvo = state.salvo[position], state.moment, number, targets
            event.distance, event.cover, event.ew, event.target_ew = distance, cover, firer.ew, target.ew
            event.amount, event.roll, event.effect_roll, event.effect = value, roll, effect_roll, effect
        if effect > Effect.NO_EFFECT:
            _suffer(state, tables, state.salvo[position], effect)
