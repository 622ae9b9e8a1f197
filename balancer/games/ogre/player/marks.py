"""What a player could go for or fire at, and what each is worth to him."""

from balancer.games.ogre.layout import STAKE_BITS, Tables
from balancer.games.ogre.player.siege import is_artillery
from balancer.games.ogre.rules.board import apart, distance, is_disabled, loaded_guns
from balancer.games.ogre.rules.combat import (
    AGAINST_ARMOR,
    HALVES,
    defence_of,
    falls_to_d,
    is_submerged,
    may_cut_from_close,
    open_to,
    tread_faces,
)
from balancer.games.ogre.rules.train import TOP_MARKER, leading_counter
from balancer.games.ogre.state import Column, Fires, Result, State, Tactic, Unit, Weights
from balancer.games.ogre.views import Aim, Mark, Siege
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.lanes import LANES, Lanes, bit_count, load, lowest_bit, quotient, store
from balancer.kernel.limits import NOBODY, NOWHERE, POINT
from balancer.kernel.state import Fate

LEAST_WORTH, MOST_WORTH = 10, 5000
MOST_TREAD_WORTH = 1000
USUAL_RANGE = 2
AWAY = 1000
"""The coordinates of a mark that is gone."""
PULL_PER_HEX = 4
MOST_PULL = 200
BESIEGED_PULL = 5 * PULL_PER_HEX
PULL_SHIFT = 6
URGENCY_SHIFT = 4
URGENT_MISSILE = 8
SOFT_GUN_SHIFT = 2
"""Guns that cannot hurt armor are worth a quarter as much."""
FUGITIVE_SHIFT = 3
"""The treads of an Ogre that is making for an exit are worth eight times as much: nothing else can stop it."""
MOST_RESISTANCE, RESISTANCE_SHIFT = 40, 4
TRAIN_PACE = 2 * TOP_MARKER + 1
PULL_PER_HEX_LATE = 2 * PULL_PER_HEX
"""For each hex of the line short of where the train is to be headed off."""


@inlined
def mark_distances(state: State, tables: Tables, start: int, hex: int) -> Lanes:
    return apart(load(state.mark_q, start) - tables.q[hex], load(state.mark_r, start) - tables.r[hex])


@inlined
def staked(weights: Weights, stake: int) -> int:
    return stake * weights.objective >> STAKE_BITS


@inlined
def worth_of(tables: Tables, weights: Weights, side: int, unit: Unit) -> int:
    """What destroying one member of an enemy counter is worth to a side."""
    kind = tables.kinds[unit.kind]
    worth = kind.material + staked(weights, tables.interests[side, unit.kind].stake)
    worth += weights.artillery * max(kind.range - USUAL_RANGE, 0) + weights.hovercraft * (kind.second_move > 0)
    return max(worth, LEAST_WORTH)


@inlined
def own_worth(tables: Tables, weights: Weights, unit: Unit) -> int:
    stake = tables.interests[enemy_of(unit.side), unit.kind].stake
    return min((tables.kinds[unit.kind].material + staked(weights, stake)) * unit.members, MOST_WORTH)


@inlined
def expected(tables: Tables, mark: Mark, part: int, column: int) -> int:
    """The worth of an attack at these odds, in sixths."""
    return mark.kill[part] * tables.faces[Result.DESTROYED, column] + mark.hurt * tables.faces[Result.DISABLED, column]


@inlined
def may_launch(state: State, side: int, fires: int) -> bool:
    """Both players know when missiles are forbidden."""
    return (fires == Fires.EVERY_TURN) | may_use(state, side, Tactic.MISSILES)


@inlined
def is_leaving(state: State, tables: Tables, unit: Unit) -> bool:
    """Raiders weigh the score before they go, even if leaving adds to it."""
    stance, is_raider = state.stances[unit.side], tables.purposes[unit.side].raids
    return (
        tables.interests[unit.side, unit.kind].wants_exit & (not (stance.has_quarry | is_raider)) | stance.withdrawing
    )


@inlined
def ambush_of(tables: Tables, weights: Weights, along: int) -> int:
    """The position on the line at which to head off a train that has come so far."""
    return max(along + (len(tables.line) - 1 - along) * weights.train_lead // 100, 1)


@inlined
def train_run(way: int, move: int, pace: int) -> int:
    """How far a train may get while a unit goes this way, at `pace` a turn but only `move` before it fires."""
    return max((way - move + pace - 1) // pace, 1) * TRAIN_PACE


@compiled
def tread_worth(state: State, tables: Tables, side: int, ogre: Unit) -> int:
    """Treads matter more, the more of them must go in each turn that the Ogre needs to reach its goal."""
    weights, ward = state.players[side].weights, state.stances[side].ward
    if ward == NOWHERE:
        return weights.treads
    way = tables.routes[tables.kinds[ogre.kind].route_class, ward, ogre.hex]
    worth = weights.treads + (weights.urgency * ogre.treads * ogre.speed // (way + 1) >> URGENCY_SHIFT)
    return min(worth << FUGITIVE_SHIFT * (ward >= tables.grid.count), MOST_TREAD_WORTH)


@compiled
def _appraise_ogre(state: State, tables: Tables, side: int, mark: Mark, ogre: Unit) -> None:
    weights, kind, stance = state.players[side].weights, tables.kinds[ogre.kind], state.stances[side]
    under_water = int(is_submerged(state, tables, ogre))
    way = AWAY if stance.ward == NOWHERE else tables.routes[kind.route_class, stance.ward, ogre.hex]
    hits = bit_count(tread_faces(state, tables, ogre)) * (ogre.treads > 0)
    mark.parts, mark.hurt, mark.ahead = kind.systems, 0, NOWHERE
    mark.tread = mark.rate = -(-tread_worth(state, tables, side, ogre) * hits >> 1 + under_water)
    for system in range(kind.systems):
        weapon = kind.weapons[system]
        worth = weapon.attack * (weights.guns + weights.long_guns * weapon.range)
        if weapon.fires != Fires.EVERY_TURN:
            worth = weights.missiles + URGENT_MISSILE * weights.urgency * (way <= weapon.range + 2 * ogre.speed)
            worth *= may_launch(state, ogre.side, weapon.fires)
        elif ogre.speed + weapon.range < stance.gap and not tables.rules.overruns:
            worth -= worth * stance.elusive * weights.outranged // (100 * 100)
        worth >>= SOFT_GUN_SHIFT * (weapon.hurts & AGAINST_ARMOR == 0)
        mark.kill[system] = min(max(worth, LEAST_WORTH), MOST_WORTH) * (loaded_guns(tables, ogre, system) > 0)
        mark.defence[system] = defence_of(state, tables, ogre, system) << under_water
        rate = expected(tables, mark, system, Column.ONE_TO_ONE) // (HALVES * mark.defence[system])
        mark.rate = max(mark.rate, rate)


@inlined
def _appraise_unit(state: State, tables: Tables, side: int, mark: Mark) -> int:
    """Returns the worth of the whole counter."""
    unit, weights = state.units[mark.index], state.players[side].weights
    kind = tables.kinds[unit.kind]
    each = min(worth_of(tables, weights, side, unit), MOST_WORTH)
    whole = min(each * unit.members, MOST_WORTH)
    mark.open_to = open_to(state, tables, unit)
    if kind.is_ogre:
        _appraise_ogre(state, tables, side, mark, unit)
        return whole
    disabling = 0 if kind.is_train else quotient(each * weights.disable, 100)
    kill, hurt = whole, each if kind.is_infantry else disabling
    if state.melee:
        kill, hurt = each, each * (not kind.is_train)
    elif is_disabled(unit):
        kill = hurt = each - disabling
    mark.parts, mark.tread, mark.rate = 1, 0, 0
    mark.defence[0], mark.kill[0], mark.hurt = defence_of(state, tables, unit, 0), kill, hurt
    return kill


@inlined
def _new_mark(state: State, tables: Tables, number: int, aim: int, index: int, hex: int) -> Mark:
    mark = state.marks[number]
    mark.aim, mark.index, mark.hex, mark.hopeless, mark.on_the_spot = aim, index, hex, 0, False
    mark.ahead, mark.is_race = NOWHERE, False
    state.mark_q[number], state.mark_r[number] = tables.q[hex], tables.r[hex]
    return mark


@inlined
def _set_pull(state: State, weights: Weights, number: int, worth: int) -> None:
    resistance = weights.soft_spot * min(state.threat[state.marks[number].hex], MOST_RESISTANCE) >> RESISTANCE_SHIFT
    state.mark_pull[number] = min(worth * weights.pull >> PULL_SHIFT, MOST_PULL) - resistance


@inlined
def mark_unit(state: State, tables: Tables, side: int, number: int, index: int) -> int:
    return _appraise_unit(state, tables, side, _new_mark(state, tables, number, Aim.UNIT, index, state.at[index]))


@inlined
def _mark_place(state: State, tables: Tables, aim: int, index: int, hex: int, worth: int) -> Mark:
    mark = _new_mark(state, tables, state.mark_count, aim, index, hex)
    mark.parts, mark.tread, mark.rate, mark.kill[0] = 1, 0, 0, min(worth, MOST_WORTH)
    _set_pull(state, state.players[state.side].weights, state.mark_count, worth)
    state.mark_count += 1
    return mark


@compiled
def _mark_structures(state: State, tables: Tables) -> None:
    side, leader = state.side, leading_counter(state)
    purpose, weights = tables.purposes[side], state.players[side].weights
    for position in range(purpose.first_target, purpose.end_target):
        number = tables.targets[position]
        structure = tables.structures[number]
        ahead = structure.along - state.units[leader].along if leader != NOBODY and purpose.line_stake else 0
        worth = quotient(structure.points[side] * weights.demolition, POINT)
        if ahead > 0 and state.last_cut <= state.units[leader].along:
            worth += staked(weights, purpose.line_stake)
        for end in range(0 if state.ruined[number] or worth == 0 else 1 + (structure.other != structure.hex)):
            hex = structure.other if end else structure.hex
            mark = _mark_place(state, tables, Aim.STRUCTURE, number, hex, worth)
            mark.defence[0], mark.hurt = structure.defence, mark.kill[0] * falls_to_d(tables, number)
            mark.open_to, mark.is_race = AGAINST_ARMOR, (purpose.line_stake > 0) & (structure.along > 0)
            # Whoever blows a river bridge from its middle goes down with it.
            mark.on_the_spot = may_cut_from_close(tables, number) and not tables.bridged[hex]


@compiled
def _mark_sites(state: State, tables: Tables) -> None:
    for site in range(len(tables.objectives)):
        worth = staked(state.players[state.side].weights, tables.site_stakes[state.side, site])
        if worth and state.sites[site].holder != state.side:
            mark = _mark_place(state, tables, Aim.SITE, site, state.sites[site].hex, worth)
            mark.open_to, mark.on_the_spot = 0, True


@compiled
def _paces(state: State, tables: Tables) -> tuple[int, int]:
    """How far the side's fastest unit goes before it fires, and in a whole turn."""
    move, pace = 1, 1
    for position in range(state.roster_size[state.side]):
        kind = tables.kinds[state.units[state.roster[state.side, position]].kind]
        move, pace = max(move, kind.move), max(pace, kind.move + kind.second_move)
    return move, pace


@compiled
def _head_off_train(state: State, tables: Tables, centre: int) -> None:
    """The train outruns whatever chases it, so it and the track that it will get to first make poor goals."""
    leader = leading_counter(state)
    if leader == NOBODY or state.last_cut > state.units[leader].along:
        return
    ambush = ambush_of(tables, state.players[state.side].weights, state.units[leader].along)
    (move, pace), last = _paces(state, tables), len(tables.line) - 1
    for number in range(state.mark_count):
        mark, along = state.marks[number], 0
        if mark.aim != Aim.SITE:
            along = state.units[mark.index].along if mark.aim == Aim.UNIT else tables.structures[mark.index].along
        if along:
            in_time = min(
                state.units[leader].along + train_run(distance(tables, centre, mark.hex), move, pace) + 1, last
            )
            state.mark_pull[number] -= min(PULL_PER_HEX_LATE * max(max(ambush, in_time) - along, 0), MOST_PULL)


@inlined
def close_marks(state: State, end: int) -> None:
    """Blank the rest of the last vector of marks."""
    store(state.mark_q, end, AWAY)
    store(state.mark_r, end, AWAY)
    store(state.mark_pull, end, 0)


@compiled
def list_marks(state: State, tables: Tables, centre: int) -> None:
    """The enemy's units come first, in the order of his roster. The threats must have been surveyed."""
    side, enemy, weights = state.side, enemy_of(state.side), state.players[state.side].weights
    may_flee = tables.purposes[enemy].runs | state.stances[enemy].withdrawing
    is_siege = state.stances[side].siege != Siege.NONE
    for number in range(state.roster_size[enemy]):
        index = state.roster[enemy, number]
        unit = state.units[index]
        _set_pull(state, weights, number, mark_unit(state, tables, side, number, index))
        if is_siege:
            state.mark_pull[number] += BESIEGED_PULL * is_artillery(tables.kinds[unit.kind])
        if may_flee:
            state.marks[number].is_race = tables.interests[side, unit.kind].decisive & is_leaving(state, tables, unit)
    state.mark_count = state.roster_size[enemy]
    _mark_structures(state, tables)
    _mark_sites(state, tables)
    if tables.purposes[side].line_stake:
        _head_off_train(state, tables, centre)
    for start in range(0, state.mark_count, LANES):
        from_the_rest = mark_distances(state, tables, start, centre) * weights.bunching >> 1
        store(state.mark_pull, start, load(state.mark_pull, start) - from_the_rest)
    close_marks(state, state.mark_count)


@compiled
def review(state: State, tables: Tables, side: int, number: int) -> None:
    """Look again at a mark that may have been hurt."""
    mark = state.marks[number]
    if mark.aim == Aim.UNIT and state.units[mark.index].fate == Fate.IN_PLAY:
        _appraise_unit(state, tables, side, mark)
    elif mark.aim == Aim.UNIT or (mark.aim == Aim.STRUCTURE and state.ruined[mark.index]):
        state.mark_q[number], state.mark_r[number] = AWAY, AWAY


@compiled
def review_near(state: State, tables: Tables, hex: int) -> None:
    """The same for all marks in and beside a hex, since a bridge or a train lies in two."""
    for start in range(0, state.mark_count, LANES):
        near = mark_distances(state, tables, start, hex) <= 1
        while near:
            review(state, tables, state.side, start + lowest_bit(near))
            near &= near - 1
