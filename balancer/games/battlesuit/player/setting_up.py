"""9.00: before play. The side that moves second places its counters first, and its men first."""

from balancer.games.battlesuit.player.haphazard import random_jump
from balancer.games.battlesuit.player.posting import best_post, best_site, draw_toward, rate_posts
from balancer.games.battlesuit.rules.bunkers import build_bunker
from balancer.games.battlesuit.rules.ground import has_counter_room, has_roof, place_hard_cover, set_cover
from balancer.games.battlesuit.rules.morale import appoint, can_command
from balancer.games.battlesuit.rules.movement import put_on_map
from balancer.games.battlesuit.rules.weapons import hand
from balancer.games.battlesuit.state import Cover, Role, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below
from balancer.kernel.forces import random_hex, units_of
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE
from balancer.kernel.state import NEITHER, Fate
from balancer.kernel.tables import ANYWHERE
from balancer.kernel.victory import place_site

COUNTER_SPACING = 6
"""Each point between one hard-cover counter and the next."""
SIXTEENTHS = 16


@inlined
def _line(state: State, tables: Tables, side: int) -> int:
    outlook = tables.lore.outlooks[side]
    return outlook.front + (outlook.rear - outlook.front) * state.players[side].weights.line // 100


@compiled
def _carrier_for(state: State, tables: Tables, weapon: Unit) -> int:
    """The suit of its group that gains most by it and is hardest to hit. A pinned weapon needs a man pinned there."""
    pinned = weapon.hex != NOWHERE and not tables.groups[weapon.group].enters
    best, best_score = NOBODY, -1 << 20
    for index in units_of(state, weapon.side):
        unit, kind = state.units[index], tables.numbers.kinds[state.units[index].kind]
        able = (unit.role == Role.SUIT) & (unit.group == weapon.group) & (unit.partner == NOBODY)
        score = unit.ecm - 2 * unit.attack - 100 * (kind.damaged | (unit.attack == 0)) - 10 * kind.commands
        if state.players[weapon.side].random:
            score = below(state.setting_up[weapon.side], 1 << 16)
        if able & ((not pinned) | (unit.hex == weapon.hex)) & (score > best_score):
            best, best_score = index, score
    return best


@compiled
def choose_commander(state: State, tables: Tables, side: int) -> int:
    """8.03: the least damaged command suit; among equals, any. NOBODY if there is none."""
    best, best_score = NOBODY, -1
    for index in units_of(state, side):
        unit = state.units[index]
        if can_command(tables, unit):
            soundness = (unit.attack + unit.ecm) * (not state.players[side].random)
            score = soundness << 16 | below(state.setting_up[side], 1 << 16)
            if score > best_score:
                best, best_score = index, score
    return best


@compiled
def organise(state: State, tables: Tables, side: int) -> None:
    """Hand out the heavy weapons, and name the commander."""
    for index in units_of(state, side):
        if state.units[index].role == Role.WEAPON:
            carrier = _carrier_for(state, tables, state.units[index])
            if carrier != NOBODY:
                hand(state, tables, carrier, index)
    state.commands[side].commander = NOBODY
    commander = choose_commander(state, tables, side) if tables.armies[side].command_control else NOBODY
    if commander != NOBODY:
        appoint(state, tables, commander)


@compiled
def _hide_command_post(state: State, tables: Tables, side: int) -> None:
    """B35: shuffle which of the unpinned bunkers of a group is where. He may then put the one that matters deepest."""
    stream, sites, depth = state.setting_up[side], state.desk.scratch, tables.lore.depth[side]
    deepest = not state.players[side].random and below(stream, SIXTEENTHS) < state.players[side].weights.deep_post
    for position in range(sites.count):
        one, other = state.units[sites.units[position]], state.units[sites.units[below(stream, position + 1)]]
        if one.group == other.group:
            one.hex, other.hex = other.hex, one.hex
    for pair in range(sites.count * sites.count * deepest):
        one, other = state.units[sites.units[pair // sites.count]], state.units[sites.units[pair % sites.count]]
        matters_more = tables.lore.stakes[side, one.kind] > tables.lore.stakes[side, other.kind]
        if one.group == other.group and matters_more and depth[one.hex] < depth[other.hex]:
            one.hex, other.hex = other.hex, one.hex


@compiled
def site_bunkers(state: State, tables: Tables, side: int) -> None:
    """Far back and far apart. They share a point only when their zone has no other."""
    sites = state.desk.scratch
    sites.count = 0
    for index in units_of(state, side):
        unit = state.units[index]
        if unit.role == Role.BUNKER:
            if unit.hex == NOWHERE:
                zone = tables.groups[unit.group].zone
                if sites.count == 0:
                    rate_posts(state, tables, side, tables.lore.outlooks[side].rear, False)
                hex = best_site(state, tables, side, zone)
                unit.hex = random_hex(tables, zone, state.setting_up[side]) if hex == NOWHERE else hex
                draw_toward(state, tables, side, unit.hex, -state.players[side].weights.spread)
                sites.units[sites.count] = index
                sites.count += 1
            set_cover(state, tables, unit.hex, Cover.BUNKER)
    if sites.count:
        _hide_command_post(state, tables, side)
    for index in units_of(state, side):
        if state.units[index].role == Role.BUNKER:
            build_bunker(state, tables, index, state.units[index].hex)


@compiled
def place_counters(state: State, tables: Tables, side: int) -> None:
    """Hard cover goes where his men will set up, or for a side that enters, on its way forward."""
    army, outlook, weights = tables.armies[side], tables.lore.outlooks[side], state.players[side].weights
    if army.hard_cover == 0:
        return
    group = tables.groups[state.units[side * MAX_SIDE_UNITS].group if state.mustered[side] else 0]
    zone = ANYWHERE if group.enters or state.players[side].random else group.zone + 0
    forward = outlook.front * (100 - weights.cover_line) // 100
    rate_posts(state, tables, side, forward if group.enters else _line(state, tables, side), False)
    for counter in range(army.hard_cover):
        hex = army.hard_cover_at[counter] + 0
        if hex == NOWHERE:
            hex = best_site(state, tables, side, zone)
        if hex != NOWHERE and has_counter_room(state, hex):
            place_hard_cover(state, tables, side, hex)
            draw_toward(state, tables, side, hex, -COUNTER_SPACING)


@compiled
def place_objectives(state: State, tables: Tables) -> None:
    """Its holder puts an objective where he would post a man; the dice place the others."""
    for site in range(len(tables.objectives)):
        zone, holder = tables.objectives[site].zone, tables.objectives[site].holder
        if holder == NEITHER:
            hex = random_hex(tables, zone, state.dice)
        else:
            rate_posts(state, tables, holder, tables.lore.outlooks[holder].rear, True)
            hex = best_post(state, tables, holder, zone)
        place_site(state, tables, site, hex)


@compiled
def _rate_defences(state: State, tables: Tables, side: int) -> None:
    weights = state.players[side].weights
    rate_posts(state, tables, side, _line(state, tables, side), not tables.lore.outlooks[side].races)
    for position in range(state.bunker_count):
        bunker = state.units[state.bunkers[position]]
        real = tables.lore.stakes[side, bunker.kind] > 0
        draw_toward(
            state, tables, side, bunker.hex, (weights.guard + weights.guard_post * real) * (bunker.side == side)
        )
    for site in range(len(tables.objectives)):
        draw_toward(state, tables, side, state.sites[site].hex, weights.guard * tables.lore.holds[site])


@compiled
def _post(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    stream, random, zone = state.setting_up[unit.side], state.players[unit.side].random, tables.groups[unit.group].zone
    hex, jump = unit.hex + 0, random_jump(state, tables, index, stream) if random else 0
    if hex == NOWHERE:
        hex = random_hex(tables, zone, stream) if random else best_post(state, tables, unit.side, zone)
    climbs = random and jump == 0 and unit.role < Role.WEAPON and has_roof(state, tables, hex)
    put_on_map(state, tables, index, hex, jump, climbs and below(stream, 2) == 0)


@compiled
def deploy(state: State, tables: Tables, side: int) -> None:
    """Heavy weapons and the commander have first choice. A weapon that nobody carries lies where it is put."""
    _rate_defences(state, tables, side)
    for first_choice in (True, False):
        for index in units_of(state, side):
            unit = state.units[index]
            carried = unit.role == Role.WEAPON and unit.partner != NOBODY
            starts = unit.fate == Fate.WAITING and not tables.groups[unit.group].enters and not carried
            if starts and (unit.heavy > 0 or index == state.commands[side].commander) == first_choice:
                _post(state, tables, index)
