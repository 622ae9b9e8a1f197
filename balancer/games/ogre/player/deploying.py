"""Where a player sets up his units, and where he brings them onto the map."""

from balancer.games.ogre.ground import INTACT
from balancer.games.ogre.layout import NOISE_OFFSETS, Tables
from balancer.games.ogre.player.marks import ambush_of, train_run
from balancer.games.ogre.player.scoring import ILLEGAL, absolute, keep_best
from balancer.games.ogre.player.siege import ARTILLERY_RANGE
from balancer.games.ogre.player.stance import survey_threats
from balancer.games.ogre.rules.board import enrol, hex_distances, put, strip_of
from balancer.games.ogre.rules.movement import enter, free_places, may_enter, split
from balancer.games.ogre.state import ACROSS, State, Unit
from balancer.games.ogre.views import Siege
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below
from balancer.kernel.forces import enemy_of, has_room, is_due, place, random_hex, units_of, zone_hex, zone_size
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import (
    ALL_LANES,
    LANES,
    Lanes,
    capped_sum,
    greater,
    high_product,
    lane_numbers,
    lesser,
    load,
    look_up,
    lowest_bit,
    quotient,
    splat,
    store,
    top_of,
    where,
)
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE, SIDES
from balancer.kernel.state import ALWAYS, Fate
from balancer.kernel.victory import place_site

PER_HEX = 16
"""What each hex between a place and the one wanted costs."""
VARIETY, BY_CHANCE = 40, 16_000
AXIS_VARIETY = 10
"""The axis varies by up to this percentage of the map either way."""
GOLDEN_STEP, FULL_TURN = 158, 256
"""Going round by the golden ratio spreads any number of units evenly."""
ESCORT_PER_HEX, ESCORT_PER_DEPTH = 32, 8
"""An escort stands close, and on the side toward the enemy."""
PRESSURE_MARGIN, PRESSURE_SHIFT = 2, 3
"""An enemy bears on the part of the front that he can reach in a turn, and a little more."""
HEADROOM = 4
MOST_PRESSURE = (1 << 15 - HEADROOM) - 1
TIE_BREAKS = 4
"""Entries of equal cost are told apart by chance, or one side of the map would be favoured."""
SITE_TRIES = 50


@compiled
def _depth_wanted(state: State, tables: Tables, unit: Unit) -> int:
    kind, weights = tables.kinds[unit.kind], state.players[unit.side].weights
    share = weights.gun_depth if kind.range > ARTILLERY_RANGE or kind.move == 0 else weights.armor_depth
    share = weights.post_depth if not kind.armed else weights.foot_depth if kind.is_infantry else share
    return quotient(tables.camps[unit.group].deepest * share + 50, 100)


@compiled
def _across_wanted(state: State, tables: Tables, unit: Unit, turn: int) -> int:
    """A place on the frontage, which `turn` picks. What cannot fight stays on the axis."""
    across, kind = tables.purposes[unit.side].across, tables.kinds[unit.kind]
    frontage = quotient(across * state.players[unit.side].weights.frontage, 100)
    width = min(frontage, across) * (kind.armed & (not kind.is_ogre))
    left = min(max(state.stances[unit.side].axis - (width >> 1), 0), across - width)
    return left + (width + 1) * (turn & FULL_TURN - 1) // FULL_TURN


@compiled
def _full_limits(state: State, tables: Tables, unit: Unit) -> int:
    """A bit for each of `tables.limits` whose zone cannot take the unit."""
    purpose, attack, full = tables.purposes[unit.side], tables.kinds[unit.kind].firepower * unit.members, 0
    for number in range(purpose.first_limit, purpose.end_limit):
        room = tables.limits[number].attack - state.forward[unit.side, number - purpose.first_limit]
        full |= int(attack > room) << number
    return full


@inlined
def _outside(tables: Tables, limits: int, start: int) -> int:
    allowed = ALL_LANES
    while limits:
        allowed &= load(tables.zones[tables.limits[lowest_bit(limits)].zone], start) == 0
        limits &= limits - 1
    return allowed


@compiled
def _charge_of(state: State, tables: Tables, unit: Unit) -> int:
    """The hex of what a unit is to escort, or NOWHERE. Escorts are shared among the prizes already set up."""
    side, enemy, escort = unit.side, enemy_of(unit.side), state.players[unit.side].weights.escort
    if escort == 0 or tables.interests[enemy, unit.kind].prize or below(state.setting_up[side], 100) >= escort:
        return NOWHERE
    count = 0
    for position in range(state.roster_size[side]):
        other = state.units[state.roster[side, position]]
        state.party[count] = other.hex
        count += tables.interests[enemy, other.kind].prize
    return state.party[state.roster_size[side] % count] if count else NOWHERE


@compiled
def _best_post(state: State, tables: Tables, unit: Unit, turn: int) -> int:
    """Loading has made sure that there is room."""
    side, camp, terrain = unit.side, tables.camps[unit.group], tables.terrain[tables.kinds[unit.kind].terrain_class]
    weights, care = state.players[side].weights, int(not state.players[side].random)
    depth, across = _depth_wanted(state, tables, unit), _across_wanted(state, tables, unit, turn)
    noise = below(state.setting_up[side], NOISE_OFFSETS)
    charge, full = _charge_of(state, tables, unit), _full_limits(state, tables, unit)
    aside, per_aside, per_depth = tables.across[side], PER_HEX * care, PER_HEX * care
    if charge != NOWHERE:
        aside, across, depth = tables.distances[strip_of(tables, charge) :], 0, 0
        per_aside, per_depth = ESCORT_PER_HEX * care, ESCORT_PER_DEPTH * care
    cover, stacking, variety = weights.cover * care, weights.stacking * care, 2 * (VARIETY if care else BY_CHANCE)
    best, places = splat(ILLEGAL), splat(camp.first)
    for start in range(camp.first, camp.end, LANES):
        off = absolute(load(aside, start) - across) * per_aside
        off += absolute(load(tables.depth[unit.group], start) - depth) * per_depth
        score = load(terrain.shelter, start) * cover - load(state.load[side], start) * stacking - off
        score += high_product(load(tables.noise, noise + start), variety)
        legal = free_places(state, tables, unit, start) & _outside(tables, full, start)
        best, places = keep_best(best, places, where(legal, score, ILLEGAL), start)
    hex, _ = top_of(best, places)
    return hex


@compiled
def _set_down(state: State, tables: Tables, index: int, hex: int) -> None:
    unit = state.units[index]
    place(state, tables, index, hex)
    put(state, tables, index)
    enrol(state, unit.side, index)
    purpose, attack = tables.purposes[unit.side], tables.kinds[unit.kind].firepower * unit.members
    for number in range(purpose.first_limit, purpose.end_limit):
        state.forward[unit.side, number - purpose.first_limit] += attack * tables.zones[tables.limits[number].zone, hex]


@compiled
def _set_up_group(state: State, tables: Tables, group: int, infantry: bool) -> None:
    side = tables.groups[group].side
    turn, squads = below(state.setting_up[side], FULL_TURN), state.players[side].weights.squads
    index = side * MAX_SIDE_UNITS
    while index < side * MAX_SIDE_UNITS + state.mustered[side]:
        unit = state.units[index]
        if unit.group == group and unit.fate == Fate.WAITING and tables.kinds[unit.kind].is_infantry == infantry:
            if unit.members > squads and tables.camps[group].roomy and has_room(state, side):
                split(state, tables, index, unit.members - squads)
            turn += GOLDEN_STEP
            _set_down(state, tables, index, _best_post(state, tables, unit, turn))
        index += 1


@compiled
def _ambush_for(state: State, tables: Tables, side: int) -> int:
    """The hex of the line that a side would like to cut, or the first after it that its fastest reach in time."""
    wanted, pace, fastest = ambush_of(tables, state.players[side].weights, 0), 0, NOBODY
    for index in units_of(state, side):
        kind = tables.kinds[state.units[index].kind]
        if kind.move + kind.second_move > pace:
            pace, fastest = kind.move + kind.second_move, index
    if fastest == NOBODY or not tables.groups[state.units[fastest].group].enters:
        return tables.line[wanted]
    kind, zone = tables.kinds[state.units[fastest].kind], tables.groups[state.units[fastest].group].zone
    start = zone_hex(tables, zone, zone_size(tables, zone) // 2)
    for along in range(wanted, len(tables.line)):
        if train_run(tables.routes[kind.route_class, tables.line[along], start], kind.move, pace) < along:
            return tables.line[along]
    return tables.line[len(tables.line) - 1]


@compiled
def _take_stance(state: State, tables: Tables, side: int) -> None:
    stance, stream, across = state.stances[side], state.setting_up[side], tables.purposes[side].across
    flank = state.players[side].weights.flank + below(stream, 2 * AXIS_VARIETY + 1) - AXIS_VARIETY
    axis = (across * flank + 50) // 100
    if tables.purposes[side].line_stake:
        axis += tables.across[side, _ambush_for(state, tables, side)] - across // 2
    stance.axis, stance.elusive, stance.gap, stance.committed = min(max(axis, 0), across), 0, 0, False
    stance.ward, stance.peak, stance.caution, stance.withdrawing, stance.has_quarry = NOWHERE, 0, ALWAYS, False, False
    stance.siege, stance.nearest, stance.idle, stance.has_attacked = Siege.NONE, FAR, 0, False
    for number in range(tables.purposes[side].end_limit - tables.purposes[side].first_limit):
        state.forward[side, number] = 0


@compiled
def _place_sites(state: State, tables: Tables) -> None:
    for site in range(len(tables.objectives)):
        hex = NOWHERE
        for _ in range(SITE_TRIES):
            if hex == NOWHERE or not tables.open[0, INTACT, hex]:
                hex = random_hex(tables, tables.objectives[site].zone, state.dice)
        place_site(state, tables, site, hex)


@compiled
def deploy(state: State, tables: Tables) -> None:
    """Pinned units go down first. Armor comes before infantry, and so has first call on a limited zone."""
    _place_sites(state, tables)
    for side in range(SIDES):
        _take_stance(state, tables, side)
        for index in units_of(state, side):
            if state.units[index].hex != NOWHERE and not tables.groups[state.units[index].group].enters:
                _set_down(state, tables, index, state.units[index].hex)
    for position in range(2 * len(tables.set_up_order)):
        _set_up_group(state, tables, tables.set_up_order[position >> 1], position & 1 == 1)


@compiled
def _less_guarded(state: State, tables: Tables, hex: int, other: int) -> int:
    survey_threats(state, tables)
    return hex if state.threat[hex] < state.threat[other] else other


@compiled
def _survey_front(state: State, tables: Tables) -> int:
    """Add up the enemy's strength by position across the map. Returns the row of the routes to make for."""
    side, enemy = state.side, enemy_of(state.side)
    for start in range(0, ACROSS, LANES):
        store(state.pressure, start, 0)
    goal = tables.grid.count + 2 * side + 1 if tables.purposes[side].runs else NOWHERE
    if tables.purposes[side].line_stake:
        goal = _ambush_for(state, tables, side)
    for position in range(state.roster_size[enemy]):
        unit = state.units[state.roster[enemy, position]]
        kind = tables.kinds[unit.kind]
        if tables.interests[side, unit.kind].prize:
            goal = _less_guarded(state, tables, goal, unit.hex) if goal < tables.grid.count else unit.hex
        for start in range(0, tables.purposes[side].across + 1, LANES):
            aside = absolute(lane_numbers() + start - tables.across[side, unit.hex])
            pressure = greater(kind.range + kind.move + PRESSURE_MARGIN - aside, 0) * min(
                kind.firepower * unit.members, PER_HEX
            )
            store(state.pressure, start, capped_sum(load(state.pressure, start), pressure))
    return goal


@inlined
def _pressure_cost(state: State, tables: Tables, across: Lanes) -> Lanes:
    pressure = look_up(load(state.pressure, 0), across)
    for start in range(LANES, tables.purposes[state.side].across + 1, LANES):
        pressure = where(across >= start, look_up(load(state.pressure, start), across), pressure)
    weight = state.players[state.side].weights.weak_spot
    return high_product(lesser(pressure, MOST_PRESSURE) << HEADROOM, weight << 16 - HEADROOM - PRESSURE_SHIFT)


@compiled
def _choose_gate(state: State, tables: Tables, unit: Unit) -> int:
    """The hex round which a group enters. Its place across the map becomes the side's axis."""
    side, camp, column = unit.side, tables.camps[unit.group], tables.kinds[unit.kind].route_class
    stance, weights, goal = state.stances[side], state.players[side].weights, _survey_front(state, tables)
    noise = below(state.setting_up[side], NOISE_OFFSETS)
    best, places = splat(ILLEGAL), splat(camp.first)
    for start in range(camp.first, camp.end, LANES):
        across = load(tables.across[side], start)
        cost = absolute(across - stance.axis) * weights.habit + high_product(
            load(tables.noise, noise + start), 2 * VARIETY
        )
        cost += _pressure_cost(state, tables, across)
        if goal != NOWHERE:
            cost += load(tables.routes[column, goal], start) * weights.homing
        in_zone = load(tables.zones[tables.groups[unit.group].zone], start) != 0
        best, places = keep_best(best, places, where(in_zone, 0 - cost, ILLEGAL), start)
    gate, _ = top_of(best, places)
    stance.axis = tables.across[side, gate]
    return gate


@compiled
def _best_entry(state: State, tables: Tables, unit: Unit, gate: int, turn: int) -> int:
    side, camp, terrain = unit.side, tables.camps[unit.group], tables.terrain[tables.kinds[unit.kind].terrain_class]
    weights, is_random = state.players[side].weights, state.players[side].random
    across, noise = _across_wanted(state, tables, unit, turn), below(state.setting_up[side], NOISE_OFFSETS)
    from_gate = abs(across - tables.across[side, gate])
    best, places = splat(ILLEGAL), splat(NOWHERE)
    for start in range(camp.first, camp.end, LANES):
        off = absolute(load(tables.across[side], start) - across)
        cost = (off + greater(hex_distances(tables, start, gate) - from_gate, 0)) * PER_HEX
        cost += load(terrain.sure_peril, start) * weights.hazard + load(state.load[side], start) * weights.stacking
        luck = load(tables.noise, noise + start)
        scores = luck if is_random else high_product(luck, 2 * TIE_BREAKS) - cost * TIE_BREAKS
        best, places = keep_best(best, places, where(free_places(state, tables, unit, start), scores, ILLEGAL), start)
    hex, _ = top_of(best, places)
    return hex


@compiled
def bring_on(state: State, tables: Tables) -> None:
    """Enter every unit that is due and has a free hex to enter by."""
    group, gate, turn = -1, NOWHERE, 0
    for index in units_of(state, state.side):
        unit = state.units[index]
        if not is_due(state, tables, unit) or tables.kinds[unit.kind].is_train:
            continue
        hex = unit.hex
        if hex == NOWHERE:
            if unit.group != group:
                group, gate = unit.group, _choose_gate(state, tables, unit)
            turn += GOLDEN_STEP
            hex = _best_entry(state, tables, unit, gate, turn)
        if hex != NOWHERE and may_enter(state, tables, unit, hex):
            enter(state, tables, index, hex)
