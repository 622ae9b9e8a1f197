"""When to fire, and at whom."""

from typing import Any

from balancer.games.grav_armor.player.foes import describe_guns, losses, worths
from balancer.games.grav_armor.player.prizes import hit_chances
from balancer.games.grav_armor.player.survey import add_gun
from balancer.games.grav_armor.roster import HARM_SHIFT, Weapon
from balancer.games.grav_armor.rules.fire import cover_of, fire, firing_line, hit_value, may_fire, range_to
from balancer.games.grav_armor.rules.presence import distances, distances_from, guards, harm_of, is_gone, vectors_of
from balancer.games.grav_armor.state import MAX_SALVO, NO_SHOT, Moment, Role, State, Tactic, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, blunders
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES, Lanes, greater, load, look_up, lowest_bit, store, where
from balancer.kernel.limits import NOBODY, NOWHERE, UNIT_SLOTS
from balancer.kernel.log import note_option

ALL_TO_COME_SHIFT = 8
HARM_PARTS = (1 << HARM_SHIFT) - 1
WHIM = 1000
"""A random player values a shot at up to this, and takes it if that comes to half."""


@inlined
def set_bounties(state: State, start: int) -> None:
    """For 32 moving units: once a phase, and again when the passengers of one of them change."""
    store(state.roll.bounty, start, worths(state, enemy_of(state.side), state.side, start))


@inlined
def _expected(chance: Any, loss: Any) -> Any:
    """A chance in 36 times a loss in 32nds, rounded up, by steps that fit in a lane."""
    return chance * (loss >> HARM_SHIFT) + (chance * (loss & HARM_PARTS) + HARM_PARTS >> HARM_SHIFT)


@inlined
def expected_harm(
    state: State, tables: Tables, firer: Unit, weapon: Weapon, index: int, adjacent: bool, penalty: int
) -> int:
    """The worth of a target, moving or not, times the chance in 36 of taking it, with lesser effects at a discount."""
    target = state.units[index]
    cover = cover_of(state, target)
    chance = tables.hit_chances[firing_line(hit_value(tables, firer, weapon, target, adjacent, cover) + penalty)]
    prize = state.roll.bounty[index] + state.lineups[firer.side].eviction * (state.city[target.hex] != 0)
    return _expected(chance, harm_of(state, tables, index, cover) * prize)


@inlined
def _shot_value(state: State, firer: Unit, weapon: Weapon, target: Unit, harm: int) -> int:
    """Against a missile, those stacked with the target make it half as good again each."""
    if state.players[firer.side].random:
        return (1 + below(state.choices[firer.side], WHIM)) * (harm > 0)
    mates = max(0, state.lineups[target.side].blocks[target.hex] - target.stands)
    return harm + (harm * mates * weapon.salvo >> 1)


@inlined
def _may_escape(firer: Unit, weapon: Weapon, distance: Any, veil: Any, role: Any) -> int:
    """For one target or 32."""
    return (distance >= weapon.range) | (veil >= firer.ew - 1) | (role > Role.GRAV)


@inlined
def _price(state: State, tables: Tables, firer: Unit, may_escape: bool, is_ship: bool) -> int:
    """What a shot must be worth to be taken now: less, the fewer are left to move and the likelier it is the last."""
    player = state.players[firer.side]
    if player.random:
        return WHIM // 2 * (state.moment != Moment.CLOSING)
    patience = player.weights.parting if may_escape else player.weights.patience
    usual = tables.kinds[firer.kind].usual_shot * patience * state.to_come >> WHOLE_SHIFT + ALL_TO_COME_SHIFT
    waits_for_ship = state.ships_to_come & (state.to_come > 0) & (not is_ship)
    return usual + player.weights.ambush * firer.hidden + player.weights.reserve * waits_for_ship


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
def _explain_shot(state: State, tables: Tables, index: int, target: int, value: int, price: int) -> None:
    parts = note_option(state, tables, index, NOWHERE, target, value - price)
    parts.shot, parts.patience = value, -price


@inlined
def _weigh_targets(state: State, tables: Tables, firer: Unit, weapon: Weapon, start: int, distance: Lanes) -> int:
    """Note the range and `expected_harm` of 32 standing targets, and say which may escape."""
    role = load(state.roll.role, start)
    attack = look_up(load(weapon.attack, 0), role) + firer.ew + where(distance == 1, weapon.close, 0)
    loss = losses(state, firer.side, load(state.roll.bounty, start), start)
    store(state.far_shots, 0, _expected(hit_chances(tables, attack - guards(state, start)), loss))
    store(state.shot_ranges, 0, distance)
    return _may_escape(firer, weapon, distance, load(state.roll.veil, start), role)


@inlined
def _best_target(state: State, tables: Tables, index: int, weapon: Weapon) -> int:
    """The one whose value most exceeds its price, or NOBODY."""
    firer, best = state.units[index], -1
    in_orbit = firer.role == Role.ORTILLERY
    for start in vectors_of(state, state.side):
        distance = greater(distances(tables, state.roll, start, 0 if in_orbit else firer.hex), FAR if in_orbit else 1)
        targets = (distance <= weapon.range) & (load(state.roll.hiding, start) == 0)
        if not targets:
            continue
        escaping = _weigh_targets(state, tables, firer, weapon, start, distance)
        while targets:
            lane = lowest_bit(targets)
            targets &= targets - 1
            target = state.units[start + lane]
            value = _shot_value(state, firer, weapon, target, state.far_shots[lane])
            price = _price(state, tables, firer, escaping >> lane & 1 != 0, False)
            bid = (value - price - 1) * UNIT_SLOTS + start + lane
            if (bid > best or state.explaining) and may_fire(
                state, tables, firer, weapon, target, state.shot_ranges[lane]
            ):
                best = max(best, bid)
                if state.explaining and value:
                    _explain_shot(state, tables, index, start + lane, value, price)
    return best & UNIT_SLOTS - 1 if best >= 0 else NOBODY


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
        while guns:
            index = start + lowest_bit(guns)
            guns &= guns - 1
            firer = state.units[index]
            if (firer.role == Role.ORTILLERY and not _calls_ortillery(state, side)) or blunders(state, side):
                continue
            shots = state.roll.shots[index]
            while shots:
                number = lowest_bit(shots)
                shots &= shots - 1
                target = _best_target(state, tables, index, tables.kinds[firer.kind].weapons[number])
                if target != NOBODY:
                    _shoot(state, tables, index, number, target)


@inlined
def _is_worth_interrupting(
    state: State, tables: Tables, firer: Unit, weapon: Weapon, mover: int, distance: int
) -> bool:
    target = state.units[mover]
    if not may_fire(state, tables, firer, weapon, target, distance):
        return False
    harm = expected_harm(state, tables, firer, weapon, mover, distance == 1, 0)
    may_escape = _may_escape(firer, weapon, distance, state.veil[target.hex], target.role) != 0
    is_ship = (target.role == Role.DROPSHIP) & target.airborne
    return _shot_value(state, firer, weapon, target, harm) > _price(state, tables, firer, may_escape, is_ship)


@compiled
def _interrupt(state: State, tables: Tables, mover: int) -> None:
    side, target = enemy_of(state.side), state.units[mover]
    if not may_use(state, side, Tactic.INTERRUPTING_FIRE) or blunders(state, side):
        return
    for start in vectors_of(state, side):
        reach = load(state.roll.reach, start)
        guns = distances(tables, state.roll, start, target.hex) <= reach
        if _calls_ortillery(state, side):
            guns |= reach == FAR
        while guns:
            index = start + lowest_bit(guns)
            guns &= guns - 1
            firer = state.units[index]
            distance, shots = range_to(tables, firer, target), state.roll.shots[index]
            while shots:
                number = lowest_bit(shots)
                shots &= shots - 1
                weapon = tables.kinds[firer.kind].weapons[number]
                if _is_worth_interrupting(state, tables, firer, weapon, mover, distance):
                    _shoot(state, tables, index, number, mover)
                    if is_gone(target):
                        return


@inlined
def draw_fire(state: State, tables: Tables, index: int) -> None:
    """Give the enemy his chance at a unit that has just entered a hex, unloaded, or begun to land or lift."""
    unit = state.units[index]
    if (state.survey.sky if unit.airborne else state.survey.watch)[unit.hex] > 0:
        _interrupt(state, tables, index)
