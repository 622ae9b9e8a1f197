"""When to fire, and at whom."""

from balancer.games.grav_armor.player.survey import add_gun, prize_for
from balancer.games.grav_armor.roster import HARM_SHIFT, Weapon
from balancer.games.grav_armor.rules.fire import cover_of, fire, firing_line, hit_value, may_fire, range_to
from balancer.games.grav_armor.rules.presence import distances, distances_from, is_gone
from balancer.games.grav_armor.state import MAX_SALVO, Moment, Role, State, Tactic, Unit
from balancer.games.grav_armor.tables import Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, blunders
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES, greater, lesser, load, lowest_bit, splat
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE, UNIT_SLOTS
from balancer.kernel.log import note_option

ALL_TO_COME_SHIFT = 8
WHIM = 1000
"""A random player values a shot at up to this, and takes it if that comes to half."""


@inlined
def expected_harm(
    state: State, tables: Tables, firer: Unit, weapon: Weapon, target: Unit, adjacent: bool, penalty: int
) -> int:
    """The target's worth times the chance in 36 of taking it, with lesser effects at a discount."""
    cover = cover_of(state, target)
    chance = tables.hit_chances[firing_line(hit_value(tables, firer, weapon, target, adjacent, cover) + penalty)]
    harm = chance * tables.kinds[target.kind].harm[cover] * prize_for(state, firer.side, target)
    return -(-harm >> HARM_SHIFT)


@inlined
def _shot_value(state: State, tables: Tables, firer: Unit, weapon: Weapon, target: Unit, distance: int) -> int:
    """0 if there is no shot. Against a missile, those stacked with the target make it half as good again each."""
    value = expected_harm(state, tables, firer, weapon, target, distance == 1, 0)
    value *= may_fire(state, tables, firer, weapon, target, distance)
    if state.players[firer.side].random:
        return (1 + below(state.choices[firer.side], WHIM)) * (value > 0)
    mates = max(0, state.lineups[target.side].blocks[target.hex] - target.stands)
    return value + (value * mates * weapon.salvo >> 1)


@inlined
def _price(state: State, tables: Tables, firer: Unit, weapon: Weapon, target: Unit, distance: int) -> int:
    """What a shot must be worth to be taken now: less, the fewer are left to move and the likelier it is the last."""
    player = state.players[firer.side]
    if player.random:
        return WHIM // 2 * (state.moment != Moment.CLOSING)
    spare = firer.ew - state.veil[target.hex]
    may_escape = (distance >= weapon.range) | (spare <= 1) | (target.role > Role.GRAV)
    patience = player.weights.patience + (player.weights.parting - player.weights.patience) * may_escape
    usual = tables.kinds[firer.kind].usual_shot * patience * state.to_come >> WHOLE_SHIFT + ALL_TO_COME_SHIFT
    is_ship = (target.role == Role.DROPSHIP) & target.airborne
    waits_for_ship = state.ships_to_come & (state.to_come > 0) & (not is_ship)
    return usual + player.weights.ambush * firer.hidden + player.weights.reserve * waits_for_ship


@compiled
def _widen_salvo(state: State, tables: Tables, firer: Unit, weapon: Weapon, distance: int) -> int:
    """Add to the salvo each unit in its first target's hex that makes it better, and count the targets."""
    first = state.units[state.salvo[0]]
    count, best = 1, expected_harm(state, tables, firer, weapon, first, distance == 1, 0)
    for start in range(0, state.mustered[first.side], LANES):
        mates = distances(tables, state.lineups[first.side], start, first.hex) == 0
        while mates and count < MAX_SALVO:
            index = first.side * MAX_SIDE_UNITS + start + lowest_bit(mates)
            mates &= mates - 1
            if index != state.salvo[0] and may_fire(state, tables, firer, weapon, state.units[index], distance):
                state.salvo[count], value = index, 0
                for position in range(count + 1):
                    target = state.units[state.salvo[position]]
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
        add_gun(state, tables, firer, 0 if was_hidden else number, -1)
    fire(state, tables, index, number, targets)
    if is_surveyed and was_hidden and firer.shots:  # the survey took it for one gun
        add_gun(state, tables, firer, lowest_bit(firer.shots), 1)


@compiled
def _explain_shot(state: State, tables: Tables, index: int, target: int, value: int, price: int) -> None:
    parts = note_option(state, tables, index, NOWHERE, target, value - price)
    parts.shot, parts.patience = value, -price


@inlined
def _best_target(state: State, tables: Tables, index: int, weapon: Weapon) -> int:
    """The one whose value most exceeds its price, or NOBODY."""
    firer, lineup = state.units[index], state.lineups[state.side]
    best = -1
    hex = 0 if firer.role == Role.ORTILLERY else firer.hex
    for start in range(0, state.mustered[state.side], LANES):
        targets = (distances(tables, lineup, start, hex) <= weapon.range) & (load(lineup.hiding, start) == 0)
        while targets:
            other = state.side * MAX_SIDE_UNITS + start + lowest_bit(targets)
            targets &= targets - 1
            target = state.units[other]
            distance = range_to(tables, firer, target)
            value = _shot_value(state, tables, firer, weapon, target, distance)
            price = _price(state, tables, firer, weapon, target, distance)
            if state.explaining and value:
                _explain_shot(state, tables, index, other, value, price)
            best = max(best, (value - price - 1) * UNIT_SLOTS + other)
    return best & UNIT_SLOTS - 1 if best >= 0 else NOBODY


@inlined
def _calls_ortillery(state: State, side: int) -> bool:
    """Nothing gets away from it, so it waits to see where all have stopped."""
    is_time = state.moment == Moment.CLOSING or state.players[side].random
    return is_time and may_use(state, side, Tactic.ORTILLERY)


@inlined
def _in_range(state: State, tables: Tables, start: int) -> int:
    """Which of 32 units of the firing side are ready, and have an enemy in range."""
    movers, firers = state.lineups[state.side], state.lineups[enemy_of(state.side)]
    nearest = splat(FAR)
    for slot in range(state.mustered[state.side]):
        nearest = lesser(nearest, distances_from(firers, start, movers.q[slot], movers.r[slot]))
    return greater(nearest, 1) <= load(firers.reach, start)


@compiled
def volley(state: State, tables: Tables, moment: int) -> None:
    """Opening or closing fire."""
    side = enemy_of(state.side)
    state.moment = moment
    state.to_come = (moment == Moment.OPENING and may_use(state, side, Tactic.INTERRUPTING_FIRE)) << ALL_TO_COME_SHIFT
    for start in range(0, state.mustered[side], LANES):
        guns = _in_range(state, tables, start)
        while guns:
            index = side * MAX_SIDE_UNITS + start + lowest_bit(guns)
            guns &= guns - 1
            firer = state.units[index]
            if (firer.role == Role.ORTILLERY and not _calls_ortillery(state, side)) or blunders(state, side):
                continue
            shots = firer.shots
            while shots:
                number = lowest_bit(shots)
                shots &= shots - 1
                target = _best_target(state, tables, index, tables.kinds[firer.kind].weapons[number])
                if target != NOBODY:
                    _shoot(state, tables, index, number, target)


@compiled
def _interrupt(state: State, tables: Tables, mover: int) -> None:
    side, target = enemy_of(state.side), state.units[mover]
    if not may_use(state, side, Tactic.INTERRUPTING_FIRE) or blunders(state, side):
        return
    lineup = state.lineups[side]
    for start in range(0, state.mustered[side], LANES):
        reach = load(lineup.reach, start)
        guns = distances(tables, lineup, start, target.hex) <= reach
        if _calls_ortillery(state, side):
            guns |= reach == FAR
        while guns:
            index = side * MAX_SIDE_UNITS + start + lowest_bit(guns)
            guns &= guns - 1
            firer = state.units[index]
            distance, shots = range_to(tables, firer, target), firer.shots
            while shots:
                number = lowest_bit(shots)
                shots &= shots - 1
                weapon = tables.kinds[firer.kind].weapons[number]
                value = _shot_value(state, tables, firer, weapon, target, distance)
                if value > _price(state, tables, firer, weapon, target, distance):
                    _shoot(state, tables, index, number, mover)
                    if is_gone(target):
                        return


@inlined
def draw_fire(state: State, tables: Tables, index: int) -> None:
    """Give the enemy his chance at a unit that has just entered a hex, unloaded, or begun to land or lift."""
    unit = state.units[index]
    if (state.survey.sky if unit.airborne else state.survey.watch)[unit.hex] > 0:
        _interrupt(state, tables, index)
