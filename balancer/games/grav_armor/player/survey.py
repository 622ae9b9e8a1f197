"""What the moving player sees of the enemy, listed and summed over the hexes once a phase."""

from typing import Any

from balancer.games.grav_armor.roster import HARM_SHIFT, MAX_PUNCH, USUAL_FRAILTY
from balancer.games.grav_armor.rules.fire import cover_of
from balancer.games.grav_armor.state import FLIGHT, Gun, Role, State, Unit
from balancer.games.grav_armor.tables import FULL_STAKE, Tables
from balancer.games.grav_armor.weights import WHOLE, WHOLE_SHIFT
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import LANES, Lanes, greater, lesser, load, prefetch, splat, store, where

GUN = 4
"""What a gun counts for in the survey. A hidden counter, which may well be harmless, counts for less."""
SUSPECT = 2
BLOCKED = 8000
"""More than all guns: added where the enemy bars the way."""
BARRED = -16000
"""The company of a hex in which no move may end."""
HORIZON = 10
"""Enemies further off than this are all as good as absent."""
CERTAIN = 72
"""Risks are kept in 72nds."""
SECOND_HIT = 32
"""Past about half a hit, more guns mostly hit what is already hit: the risk is this and a quarter of the hits."""
MOST_MATES = 4
STAKE_SHIFT = 8
MAX_WORTH = 250
LOOT_SHIFT = 2
MAX_LOOT = 440
LOWEST_APPEAL = -8000
VECTOR_SHIFT = LANES.bit_length() - 1
SMALL_MAP = 768
CACHE_LINE = 64
LINES_FETCHED, SIGHT_LINES = 7, 9
"""Enough for a hex's rows on a board of four tiles."""


@inlined
def worth_to(state: State, side: int, unit: Unit) -> int:
    """What this side's player thinks a unit and its passengers are worth."""
    stake = unit.stake * state.lineups[unit.side].at_stake
    return min(unit.value + (stake * state.players[side].weights.stake >> STAKE_SHIFT), MAX_WORTH)


@inlined
def prize_for(state: State, side: int, enemy: Unit) -> int:
    """An enemy's worth as a target, which is more while he bars an objective."""
    return worth_to(state, side, enemy) + state.players[side].weights.evict * (state.city[enemy.hex] != 0)


@inlined
def window(tables: Tables, origin: int, radius: int) -> tuple[int, int]:
    """The vectors of a row of hexes that hold all those within this distance of an origin."""
    span = tables.ground.windows[radius, origin]
    return span.first, span.end


@inlined
def sights_of(tables: Tables, hex: int) -> int:
    """Where a hex's rows start in `sights`."""
    return hex * ((tables.ground.reach + tables.ground.clearest + 1) * (tables.grid.width >> VECTOR_SHIFT))


@inlined
def fetch(row: Any, first: int, lines: int) -> None:
    """The tables outgrow the nearest caches, so rows are asked for a little before they are read."""
    for line in range(lines):
        prefetch(row, first + line * (CACHE_LINE // row.itemsize))


@inlined
def fetch_around(tables: Tables, row: Any, hex: int) -> None:
    span = LINES_FETCHED * CACHE_LINE
    fetch(row, max(0, min(hex - span // 2, tables.grid.count - span)), LINES_FETCHED)


@inlined
def risk_of(hits: Lanes) -> Lanes:
    """The chance of a hit, from the hits expected."""
    return lesser(lesser(hits, (hits >> 2) + SECOND_HIT), CERTAIN)


@inlined
def describe_gun(tables: Tables, unit: Unit, number: int, gun: Gun) -> None:
    """Every hidden counter is described alike, so that the survey gives none of them away."""
    weapon = tables.kinds[unit.kind].weapons[number]
    reach, ew, punch, close, weight = weapon.range, unit.ew, unit.ew + weapon.attack[Role.FORT], weapon.close, GUN
    if unit.hidden:
        outlook = tables.outlooks[unit.side]
        reach, ew, punch, close, weight = outlook.suspect_range, outlook.suspect_ew, outlook.suspect_punch, GUN, SUSPECT
    ready = weight * (unit.hidden | (unit.shots >> number & 1))
    gun.ranges, gun.lines = unit.hex, tables.grid.count if unit.airborne else unit.hex
    gun.reach, gun.ew, gun.weight, gun.ready = reach, ew, weight, ready
    gun.far, gun.near = ready * min(punch + tables.par, MAX_PUNCH), ready * min(punch + close + tables.par, MAX_PUNCH)


@inlined
def _bears(tables: Tables, gun: Gun, veil: Lanes, start: int) -> tuple[Lanes, int, int, Lanes]:
    """A gun's distances, the hexes in its range, those that it also detects, and its strength in each."""
    distance = load(tables.grid.distance[gun.ranges], start)
    in_range = distance <= gun.reach
    seen = in_range & (load(tables.ground.between[gun.lines], start) + veil <= gun.ew)
    return distance, in_range, seen, where(distance <= 1, gun.near, gun.far)


@inlined
def add_gun(state: State, tables: Tables, unit: Unit, number: int, sign: int) -> None:
    """Add a weapon to the ready guns, or with a sign of -1 take out one that is about to fire."""
    survey, gun = state.survey, state.spare_gun
    describe_gun(tables, unit, number, gun)
    gun.ready, gun.near, gun.far = gun.ready * sign, gun.near * sign, gun.far * sign
    first, end = window(tables, unit.hex, gun.reach)
    for start in range(first, end, LANES):
        _, in_range, seen, punch = _bears(tables, gun, load(state.veil, start), start)
        store(survey.sky, start, load(survey.sky, start) + where(in_range, gun.ready, 0))
        store(survey.watch, start, load(survey.watch, start) + where(seen, gun.ready, 0))
        store(survey.punch, start, load(survey.punch, start) + where(seen, punch, 0))


@inlined
def _list_foe(state: State, tables: Tables, unit: Unit, number: int) -> None:
    foes, weights, kind = state.foes, state.players[state.side].weights, tables.kinds[unit.kind]
    cover = cover_of(state, unit)
    fetch_around(tables, tables.grid.distance[unit.hex], unit.hex)
    fetch_around(tables, tables.ground.between[unit.hex], unit.hex)
    fetch(tables.ground.sights, sights_of(tables, unit.hex), SIGHT_LINES)
    foes.q[number], foes.r[number], foes.hex[number] = tables.grid.q[unit.hex], tables.grid.r[unit.hex], unit.hex
    foes.role[number], foes.guard[number] = unit.role, unit.ew + kind.defence + cover
    loot = prize_for(state, state.side, unit) * kind.harm[cover] * weights.shot >> HARM_SHIFT + WHOLE_SHIFT - LOOT_SHIFT
    foes.loot[number] = min(loot, MAX_LOOT) * (not unit.hidden)
    foes.veil[number] = -tables.ground.clearest if unit.airborne else state.veil[unit.hex]
    foes.exposed[number] = (unit.sheltered & (state.city[unit.hex] != 0)) - 1
    stake = tables.outlooks[unit.side].suspect_stake if unit.hidden else min(unit.stake, FULL_STAKE)
    stake *= state.lineups[unit.side].at_stake
    is_port = kind.starfield & tables.outlooks[unit.side].withdraws & (not unit.hidden)
    appeal = weights.engage + (weights.hunt * stake >> STAKE_SHIFT) + weights.intercept * is_port
    appeal += weights.suspect * (unit.hidden & (stake > 0))
    foes.appeal[number] = LOWEST_APPEAL if unit.airborne else appeal


@compiled
def _list_foes(state: State, tables: Tables) -> int:
    """List the enemies on the map as targets and as guns, and count the guns."""
    lineup, foes = state.lineups[enemy_of(state.side)], state.foes
    count, guns, has_captors = 0, 0, False
    for position in range(lineup.count):
        unit = state.units[lineup.living[position]]
        kind = tables.kinds[unit.kind]
        has_captors |= unit.hidden | ((unit.role <= tables.last_captor) & (kind.move > 0))
        if unit.stands:
            _list_foe(state, tables, unit, count)
            describe_gun(tables, unit, 0, state.guns[guns])
            foes.reach[count] = state.guns[guns].reach * (state.guns[guns].ready > 0)
            count, guns = count + 1, guns + 1
            if (kind.weapon_count > 1) & (not unit.hidden):
                describe_gun(tables, unit, 1, state.guns[guns])
                foes.reach[count - 1], guns = kind.reach, guns + 1
    foes.count, foes.has_captors = count, has_captors
    return guns


@compiled
def _mark_search(state: State, tables: Tables) -> None:
    lineup = state.lineups[enemy_of(state.side)]
    for position in range(lineup.count):
        unit = state.units[lineup.living[position]]
        if unit.hidden:
            for direction in range(DIRECTIONS):
                state.survey.lure[tables.grid.neighbours[unit.hex, direction]] = state.players[
                    state.side
                ].weights.search


@compiled
def _mark_arrivals(state: State, tables: Tables) -> None:
    """Enemies who enter in the next phase are as near as their edge."""
    for index in range(len(tables.groups)):
        group = tables.groups[index]
        if group.side != state.side and group.enters and group.arrives == state.turn + (state.side != state.first):
            steps = tables.ground.through[FLIGHT, tables.deployments[index].origin]
            for start in range(0, tables.grid.width, LANES):
                nearness = greater(load(state.survey.nearness, start), HORIZON - 1 - load(steps, start))
                store(state.survey.nearness, start, nearness)


@inlined
def _keep_near(state: State, tables: Tables, guns: int, start: int) -> int:
    """On a large map, bring to the front the guns that may matter to the vector at this hex, and count them."""
    if tables.grid.count <= SMALL_MAP:
        return guns
    radius, count = max(HORIZON, tables.ground.reach), 0
    first, _ = window(tables, start, radius)
    _, end = window(tables, min(start + LANES, tables.grid.count) - 1, radius)
    for number in range(guns):
        if first <= state.guns[number].ranges < end:
            if number != count:
                state.spare_gun = state.guns[count]
                state.guns[count] = state.guns[number]
                state.guns[number] = state.spare_gun
            count += 1
    return count


@compiled
def survey_enemy(state: State, tables: Tables) -> None:
    survey, enemy, guns = state.survey, state.lineups[enemy_of(state.side)], _list_foes(state, tables)
    for start in range(0, tables.grid.width, LANES):
        veil, nearest, punch, standing = load(state.veil, start), splat(HORIZON), splat(0), splat(0)
        sky = watch = where(load(enemy.blocks, start) > 0, BLOCKED, 0)
        for number in range(_keep_near(state, tables, guns, start)):
            gun = state.guns[number]
            distance, in_range, seen, strength = _bears(tables, gun, veil, start)
            sky, watch = where(in_range, sky + gun.ready, sky), where(seen, watch + gun.ready, watch)
            punch, standing = where(seen, punch + strength, punch), where(seen, standing + gun.weight, standing)
            nearest = lesser(nearest, distance)
        store(survey.sky, start, sky)
        store(survey.watch, start, watch)
        store(survey.punch, start, punch)
        store(survey.exposure, start, risk_of(standing * greater(USUAL_FRAILTY - load(state.cover, start), 1)))
        store(survey.nearness, start, HORIZON - nearest)
        store(survey.lure, start, 0)
    _mark_arrivals(state, tables)
    if enemy.hidden:
        _mark_search(state, tables)


@compiled
def mark_company(state: State, tables: Tables) -> None:
    """An empty hex is worth its lure, a shared one costs, and a full one or the enemy's is barred.

    Shared objectives are left to `refresh_company`.
    """
    crowding = state.players[state.side].weights.crowding
    for start in range(0, tables.grid.width, LANES):
        mates = load(state.lineups[state.side].stack, start)
        company = where(mates == 0, load(state.survey.lure, start), lesser(mates, MOST_MATES) * -crowding)
        is_barred = (mates >= tables.stacking) | (load(state.survey.sky, start) >= BLOCKED)
        store(state.survey.company, start, where(is_barred, BARRED, company))
    for site in range(len(tables.objectives)):
        refresh_company(state, tables, state.sites[site].hex)


@inlined
def refresh_company(state: State, tables: Tables, hex: int) -> None:
    """After the stack in one hex has changed."""
    mates, crowding = state.lineups[state.side].stack[hex], state.players[state.side].weights.crowding
    share = WHOLE if mates == 0 else state.players[state.side].weights.garrison * (state.city[hex] != 0)
    company = (state.survey.lure[hex] * share >> WHOLE_SHIFT) - min(mates, MOST_MATES) * crowding
    state.survey.company[hex] = BARRED if (mates >= tables.stacking) | (state.survey.sky[hex] >= BLOCKED) else company
