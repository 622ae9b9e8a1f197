"""Places the cities, then the forts, then the units; and settles the order of moves, the loads and the rearguard."""

from balancer.games.grav_armor.ground import RANGES, load_row
from balancer.games.grav_armor.player.intent import shake
from balancer.games.grav_armor.player.scoring import WORST, noise
from balancer.games.grav_armor.rules.presence import (
    HIDING_COVER,
    build_city,
    has_room,
    hide,
    put_down,
    remove_dummy,
    slot_of,
)
from balancer.games.grav_armor.rules.transport import has_place_for, stow
from balancer.games.grav_armor.state import Role, State, Tactic, Unit
from balancer.games.grav_armor.tables import NO_ANCHOR, NOISE_BITS, Tables
from balancer.kernel.compiler import compiled
from balancer.kernel.dice import below
from balancer.kernel.forces import enemy_of, may_use, place, units_of, zone_hex, zone_size
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import (
    LANES,
    greater,
    lane_numbers,
    largest,
    lesser,
    load,
    lowest_bit,
    splat,
    store,
    top_of,
    where,
)
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE, SIDES
from balancer.kernel.state import NEITHER, Fate
from balancer.kernel.tables import ANYWHERE

VARIETY_BITS = 6
"""The bits of noise in a set-up, so that no two games start alike."""
GATHER = 30
"""The cost of each hex further than `stand_off` from what a unit guards."""
GUARDED = 24
"""What each unit that has set up by an objective takes from its appeal to the next."""
HIDING_PLACE = 8000
MOST_MATES = 8
TO_THE_REAR = 24
"""What each hex further from the enemy is worth to a unit that is to leave."""
SLOWNESS = 8
"""How much each movement point speaks against a place in the rearguard, in points of value."""
STAGES = 4
CITY = -1
"""In place of a unit's class."""


@compiled
def _best_place(
    state: State, tables: Tables, side: int, role: int, zone: int, anchor: int, within: int, depth: int, hiding: int
) -> int:
    """The best open hex of a zone, or NOWHERE. With `within` FAR, the anchor draws the unit rather than binding it."""
    player, lineup = state.players[side], state.lineups[side]
    heeds = not player.random
    shake(state.placing, state.setting_up[side], VARIETY_BITS if heeds else NOISE_BITS)
    centre, gather = 0 if anchor == NOWHERE else anchor, -player.weights.seclusion if hiding else GATHER
    gather *= heeds * (anchor != NOWHERE)
    taken = state.city if role == CITY else state.lineups[enemy_of(side)].blocks
    room = tables.stacking if Role.INFANTRY <= role <= Role.GRAV else MAX_SIDE_UNITS + 1
    best, hexes = splat(WORST), splat(0)
    for start in range(
        zone_hex(tables, zone, 0) & -LANES, zone_hex(tables, zone, zone_size(tables, zone) - 1) + 1, LANES
    ):
        distance, cover = load_row(tables.ground, RANGES, centre, start), load(state.cover, start)
        is_open = (
            (load(tables.zones[zone], start) != 0) & (load(taken, start) == 0) & (load(lineup.stack, start) < room)
        )
        scores = (
            load(tables.depths[side], start) * (depth * heeds) - greater(distance, player.weights.stand_off) * gather
        )
        scores += cover * player.weights.cover + where(cover >= HIDING_COVER, hiding, 0)
        scores += (
            noise(tables, state.placing, start)
            - lesser(load(lineup.blocks, start), MOST_MATES) * player.weights.crowding
        )
        better = is_open & (distance <= within) & (scores > best)
        best, hexes = where(better, scores, best), where(better, lane_numbers() + start, hexes)
    hex, score = top_of(best, hexes)
    return NOWHERE if score == WORST else hex


@compiled
def place_cities(state: State, tables: Tables) -> None:
    """Their first holder places them. One, drawn by lot, goes first and meets `one-objective-in`."""
    count, eligible = len(tables.objectives), len(tables.required_sites)
    bound = tables.required_sites[below(state.dice, eligible)] if eligible else count
    for turn in range(-1, count):
        site = bound if turn < 0 else tables.placing_order[turn]
        if site == (count if turn < 0 else bound):
            continue
        objective = tables.objectives[site]
        side = enemy_of(state.first) if objective.holder == NEITHER else objective.holder
        zone, hex = tables.required_zones[site] if turn < 0 else objective.zone, NOWHERE
        while hex == NOWHERE:
            hex = _best_place(state, tables, side, CITY, zone, NOWHERE, FAR, state.players[side].weights.depth, 0)
            zone = ANYWHERE
        build_city(state, tables, site, hex)


@compiled
def _fort_of(state: State, side: int, group: int) -> int:
    """The hex of a group's first standing fort, or NOWHERE."""
    for index in units_of(state, side):
        unit = state.units[index]
        if unit.group == group and unit.role == Role.FORT and unit.stands:
            return unit.hex
    return NOWHERE


@compiled
def _post(state: State, tables: Tables, unit: Unit) -> int:
    """An objective of its side that still lacks a unit such as this must give it, or NOWHERE."""
    for site in range(len(tables.objectives)):
        hex = state.sites[site].hex
        if (
            state.sites[site].holder == unit.side
            and not state.manned >> site & 1
            and has_room(state, tables, unit.side, hex)
        ):
            state.manned |= 1 << site
            unit.posted = True
            return hex
    return NOWHERE


@compiled
def _objective_to_guard(state: State, tables: Tables, side: int) -> int:
    """Its hex. Units are dealt among the objectives partly by lot, and dummies just as the others."""
    best, best_appeal = 0, WORST
    for site in range(len(tables.objectives)):
        appeal = tables.depths[side, state.sites[site].hex] * state.players[side].weights.haven
        appeal += below(state.setting_up[side], 1 << VARIETY_BITS) - state.guards_sent[side, site] * GUARDED
        if appeal > best_appeal:
            best, best_appeal = site, appeal
    state.guards_sent[side, best] += 1
    return state.sites[best].hex


@compiled
def _anchor(state: State, tables: Tables, index: int) -> tuple[int, int]:
    """The hex that a unit sets up by, and how near the rules keep it."""
    unit = state.units[index]
    deployment = tables.deployments[unit.group]
    if deployment.site != NO_ANCHOR:
        return state.sites[deployment.site].hex, deployment.within
    if deployment.fort_group != NO_ANCHOR and _fort_of(state, unit.side, deployment.fort_group) != NOWHERE:
        return _fort_of(state, unit.side, deployment.fort_group), deployment.within
    if deployment.posts[unit.kind]:
        post = _post(state, tables, unit)
        if post != NOWHERE:
            return post, 0
    if unit.capacity and unit.role <= Role.GRAV and may_use(state, unit.side, Tactic.CARRIERS):
        for other in units_of(state, unit.side):
            fare = state.units[other]
            if fare.role == Role.INFANTRY and fare.group == unit.group and fare.stands and not state.roll.booked[other]:
                state.roll.booked[other] = 1
                return fare.hex, 0
    if len(tables.objectives) and unit.role != Role.FORT and not unit.leaving:
        return _objective_to_guard(state, tables, unit.side), FAR
    return NOWHERE, FAR


@compiled
def _deploy(state: State, tables: Tables, index: int) -> None:
    """A unit that finds no room by its anchor takes the nearest in its zone, and failing that anywhere."""
    unit = state.units[index]
    weights, deployment = state.players[unit.side].weights, tables.deployments[unit.group]
    hides = deployment.hidden and may_use(state, unit.side, Tactic.HIDING)
    hex = unit.hex
    if hex == NOWHERE:
        anchor, within = _anchor(state, tables, index)
        depth = (
            weights.depth
            if unit.role == Role.FORT
            else TO_THE_REAR
            if unit.leaving and not unit.rearguard
            else -weights.forward
        )
        zone = ANYWHERE if unit.posted else tables.groups[unit.group].zone
        for attempt in range(3):
            if hex == NOWHERE:
                hex = _best_place(
                    state, tables, unit.side, unit.role, zone, anchor, within, depth, HIDING_PLACE * hides
                )
                zone, within = ANYWHERE if attempt else zone, FAR
    if hex == NOWHERE:
        return
    place(state, tables, index, hex)
    put_down(state, tables, index)
    if hides and state.cover[hex] >= HIDING_COVER:
        hide(state, tables, index)
    elif unit.role == Role.DUMMY:
        remove_dummy(state, tables, index)


@compiled
def _stage(tables: Tables, unit: Unit) -> int:
    """Those with the least choice go first: the pinned, then forts, then units bound to a place."""
    deployment = tables.deployments[unit.group]
    if unit.fate != Fate.WAITING or tables.groups[unit.group].enters or deployment.orbit:
        return STAGES
    is_bound = deployment.site != NO_ANCHOR or deployment.fort_group != NO_ANCHOR or deployment.posts[unit.kind] != 0
    return 0 if unit.hex != NOWHERE else 1 if unit.role == Role.FORT else 2 if is_bound else 3


@compiled
def deploy_forces(state: State, tables: Tables) -> None:
    state.manned = 0
    for side in range(SIDES):
        store(state.guards_sent[side], 0, 0)
    for stage in range(STAGES):
        for order in range(SIDES):
            lineup = state.lineups[enemy_of(state.first) ^ order]
            for position in range(lineup.count):
                if _stage(tables, state.units[lineup.living[position]]) == stage:
                    _deploy(state, tables, lineup.living[position])


@compiled
def order_moves(state: State, tables: Tables, side: int) -> None:
    """The cheap move first and draw the fire; carriers, fighters and ships come last."""
    lineup = state.lineups[side]
    lineup.count = 0
    for index in units_of(state, side):
        rank, position = tables.kinds[state.units[index].kind].rank, lineup.count
        while position and tables.kinds[state.units[lineup.living[position - 1]].kind].rank > rank:
            lineup.living[position] = lineup.living[position - 1]
            position -= 1
        lineup.living[position] = index
        lineup.count += 1


@compiled
def load_transports(state: State, tables: Tables, side: int) -> None:
    """Troops in orbit start in their group's ships, and infantry that is to enter in its group's carriers."""
    for index in units_of(state, side):
        carrier = state.units[index]
        in_orbit = tables.deployments[carrier.group].orbit
        takes_infantry = tables.groups[carrier.group].enters and may_use(state, side, Tactic.CARRIERS)
        if not (carrier.capacity and (carrier.role == Role.DROPSHIP if in_orbit else takes_infantry)):
            continue
        for other in units_of(state, side):
            unit = state.units[other]
            fits = unit.role <= (Role.GRAV if in_orbit else Role.INFANTRY) and has_place_for(carrier, unit)
            if fits and unit.group == carrier.group and unit.carrier == NOBODY and unit.hex == NOWHERE:
                stow(state, other, index)


@compiled
def choose_rearguard(state: State, tables: Tables, side: int) -> None:
    """The strong and slow stay behind. Carriers go, since with infantry they fill two places."""
    leaving = 0
    for index in units_of(state, side):
        unit = state.units[index]
        kind = tables.kinds[unit.kind]
        fit = kind.value * (unit.role != Role.INFANTRY) + (kind.reach - kind.move) * SLOWNESS
        state.fits[slot_of(index)] = fit if unit.leaving else WORST
        leaving += unit.leaving
    store(state.fits, state.mustered[side], WORST)
    for _ in range((leaving * state.players[side].weights.rearguard + 50) // 100):
        best, best_fit = 0, WORST
        for start in range(0, state.mustered[side], LANES):
            fits = load(state.fits, start)
            if largest(fits) > best_fit:
                best, best_fit = start + lowest_bit(fits == largest(fits)), largest(fits)
        state.fits[best], state.units[side * MAX_SIDE_UNITS + best].rearguard = WORST, True
