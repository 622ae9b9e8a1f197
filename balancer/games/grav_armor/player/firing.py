"""When to fire, and at whom: opening, interrupting and closing fire."""

from balancer.games.grav_armor.player.foes import describe_guns
from balancer.games.grav_armor.player.scoring import lane_of
from balancer.games.grav_armor.player.shots import (
    ALL_TO_COME_SHIFT,
    expected_harm,
    keen_guns,
    set_bounties,
    sitters,
    weigh_targets,
)
from balancer.games.grav_armor.player.survey import add_gun
from balancer.games.grav_armor.roster import Weapon
from balancer.games.grav_armor.rules.fire import fire, may_fire, range_to
from balancer.games.grav_armor.rules.presence import distances, distances_from, is_gone, vectors_of
from balancer.games.grav_armor.state import ABSENT, MAX_SALVO, NO_SHOT, Moment, Role, State, Tactic, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.workspace import MAX_WEAPONS
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import blunders
from balancer.kernel.forces import enemy_of, may_use, units_of
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES, Lanes, greater, lane_numbers, lesser, load, lowest_bit, store, top_of, where
from balancer.kernel.limits import NOBODY, NOWHERE
from balancer.kernel.log import note_option

RANGE_BITS = 7
"""A target's lane and its range are packed into one number."""


@inlined
def prepare_fire(state: State) -> None:
    for start in vectors_of(state, state.side):
        set_bounties(state, start)
    for start in vectors_of(state, enemy_of(state.side)):
        for number in range(MAX_WEAPONS):
            store(state.roll.fallback[number], start, 0)


@compiled
def _widen_salvo(state: State, tables: Tables, firer: Unit, weapon: Weapon, distance: int) -> int:
    """Add to the salvo each unit in its first target's hex that makes it better, and count the targets."""
    first = state.units[state.salvo[0]]
    count, best = 1, expected_harm(state, tables, firer, weapon, state.salvo[0], distance == 1, 0)
    for start in vectors_of(state, first.side):
        mates = distances(tables, state.roll, start, first.hex) == 0
        while mates and count < MAX_SALVO:
            index = start + lowest_bit(mates)
            mates &= mates - 1
            if index != state.salvo[0] and may_fire(state, tables, firer, weapon, state.units[index], distance):
                state.salvo[count], value = index, 0
                for position in range(count + 1):
                    target = state.salvo[position]
                    value += expected_harm(
                        state, tables, firer, weapon, target, distance == 1, tables.salvo_bonus * count
                    )
                if value > best:
                    count, best = count + 1, value
    return count


@compiled
def _shoot(state: State, tables: Tables, index: int, number: int, target_index: int) -> None:
    firer, target = state.units[index], state.units[target_index]
    weapon = tables.kinds[firer.kind].weapons[number]
    state.salvo[0], targets = target_index, 1
    is_stacked = state.lineups[target.side].blocks[target.hex] > target.stands
    if weapon.salvo & is_stacked and may_use(state, firer.side, Tactic.SALVOS):
        targets = _widen_salvo(state, tables, firer, weapon, range_to(tables, firer, target))
    is_surveyed, was_hidden = state.moment == Moment.INTERRUPTING and firer.role != Role.ORTILLERY, firer.hidden
    if is_surveyed:
        add_gun(state, tables, index, 0 if was_hidden else number, -1)
    fire(state, tables, index, number, targets)
    if is_surveyed and was_hidden and state.roll.shots[index]:  # the survey took it for one gun
        other = lowest_bit(state.roll.shots[index])
        describe_guns(state, tables, index & -LANES, other)
        add_gun(state, tables, index, other, 1)


@compiled
def _explain_shots(
    state: State, tables: Tables, index: int, weapon: Weapon, start: int, targets: int, values: Lanes, prices: Lanes
) -> None:
    firer = state.units[index]
    while targets:
        bit, target = targets & -targets, start + lowest_bit(targets)
        targets &= targets - 1
        if may_fire(state, tables, firer, weapon, state.units[target], range_to(tables, firer, state.units[target])):
            parts = note_option(state, tables, index, NOWHERE, target, lane_of(values - prices, bit))
            parts.shot, parts.patience = lane_of(values, bit), -lane_of(prices, bit)


@inlined
def _best_target(state: State, tables: Tables, index: int, weapon: Weapon) -> tuple[int, int]:
    """The one whose value most exceeds its price, or NOBODY, and by how much."""
    roll, firer, best, gain = state.roll, state.units[index], NOBODY, 1
    in_orbit = firer.role == Role.ORTILLERY
    q, r = (tables.grid.q[0], tables.grid.r[0]) if in_orbit else (roll.q[index], roll.r[index])
    for start in vectors_of(state, state.side):
        distance = greater(distances_from(roll, start, q, r), FAR if in_orbit else 1)
        targets = (distance <= weapon.range) & (load(roll.hiding, start) == 0)
        targets &= (load(roll.veil, start) <= firer.ew) | (load(roll.aloft, start) != 0)
        values, prices = weigh_targets(state, tables, firer, weapon, start, distance)
        if state.explaining:
            _explain_shots(state, tables, index, weapon, start, targets & (values > 0), values, prices)
        targets &= values - prices >= gain
        keys = (lane_numbers() << RANGE_BITS) + lesser(distance, FAR)
        while targets:
            key, most = top_of(where(targets, values - prices, 0), keys)
            lane = key >> RANGE_BITS
            if may_fire(state, tables, firer, weapon, state.units[start + lane], key & (1 << RANGE_BITS) - 1):
                best, gain = start + lane, most
                break
            targets &= ~(1 << lane)
    return best, gain


@inlined
def _count_stacks(state: State) -> None:
    blocks = state.lineups[state.side].blocks
    for index in units_of(state, state.side):
        state.roll.stacked[index] = blocks[state.roll.hex[index]]


@inlined
def _recount_stack(state: State, hex: int) -> None:
    for start in vectors_of(state, state.side):
        most = where(load(state.roll.hex, start) == hex, state.lineups[state.side].blocks[hex], ABSENT)
        store(state.roll.stacked, start, lesser(load(state.roll.stacked, start), most))


@inlined
def _fire_or_hold(state: State, tables: Tables, index: int, number: int) -> None:
    """A weapon whose best target cannot get away is held, and only a better shot will draw it before the end."""
    target, gain = _best_target(state, tables, index, tables.kinds[state.units[index].kind].weapons[number])
    if target == NOBODY:
        return
    if sitters(state, target & -LANES) >> (target & LANES - 1) & 1:
        state.roll.fallback[number, index] = gain
    else:
        _shoot(state, tables, index, number, target)
        if state.roll.stacked[target] > 1:
            _recount_stack(state, state.roll.hex[target])


@inlined
def _calls_ortillery(state: State, side: int) -> bool:
    """Nothing gets away from it, so it waits to see where all have stopped."""
    is_time = state.moment == Moment.CLOSING or state.players[side].random
    return is_time and may_use(state, side, Tactic.ORTILLERY)


@inlined
def _in_range(state: State, start: int) -> int:
    """Which of 32 units of the firing side are ready, and have an enemy in range."""
    roll = state.roll
    ready, found = load(roll.reach, start) > NO_SHOT, load(roll.reach, start) == FAR
    for movers in vectors_of(state, state.side):
        left = ready & ~found
        while left:
            lane = lowest_bit(left)
            left &= left - 1
            near = distances_from(roll, movers, roll.q[start + lane], roll.r[start + lane]) <= roll.reach[start + lane]
            found |= (near != 0) << lane
    return found


@compiled
def volley(state: State, tables: Tables, moment: int) -> None:
    """Opening or closing fire."""
    side = enemy_of(state.side)
    state.moment = moment
    state.to_come = (moment == Moment.OPENING and may_use(state, side, Tactic.INTERRUPTING_FIRE)) << ALL_TO_COME_SHIFT
    for start in vectors_of(state, side):
        guns = _in_range(state, start)
        if guns & (load(state.roll.salvo[0], start) | load(state.roll.salvo[1], start) != 0):
            _count_stacks(state)
        while guns:
            index = start + lowest_bit(guns)
            guns &= guns - 1
            firer = state.units[index]
            if (firer.role == Role.ORTILLERY and not _calls_ortillery(state, side)) or blunders(state, side):
                continue
            shots = state.roll.shots[index]
            while shots:
                _fire_or_hold(state, tables, index, lowest_bit(shots))
                shots &= shots - 1


@inlined
def _stops(state: State, tables: Tables, mover: int, start: int, number: int, guns: int) -> bool:
    """These guns fire in turn at a moving unit. Says whether they stopped it."""
    target = state.units[mover]
    while guns:
        index = start + lowest_bit(guns)
        guns &= guns - 1
        firer = state.units[index]
        weapon = tables.kinds[firer.kind].weapons[number]
        if may_fire(state, tables, firer, weapon, target, range_to(tables, firer, target)):
            _shoot(state, tables, index, number, mover)
            if is_gone(target) | (state.roll.disrupted[mover] != 0):
                return True
    return False


@compiled
def _interrupt(state: State, tables: Tables, mover: int) -> None:
    side, roll = enemy_of(state.side), state.roll
    if not may_use(state, side, Tactic.INTERRUPTING_FIRE) or blunders(state, side):
        return
    from_orbit = FAR if _calls_ortillery(state, side) else ABSENT
    for start in vectors_of(state, side):
        distance = lesser(greater(distances(tables, roll, start, state.units[mover].hex), 1), from_orbit)
        for number in range(MAX_WEAPONS):
            guns = (distance <= load(roll.range[number], start)) & ((load(roll.shots, start) & 1 << number) != 0)
            if number and not guns:
                break
            guns &= keen_guns(state, tables, start, number, mover, distance)
            if _stops(state, tables, mover, start, number, guns):
                return


@inlined
def draw_fire(state: State, tables: Tables, index: int) -> None:
    """Give the enemy his chance at a unit that has just entered a hex, unloaded, or begun to land or lift."""
    unit = state.units[index]
    if (state.survey.sky if unit.airborne else state.survey.watch)[unit.hex] > 0:
        _interrupt(state, tables, index)
