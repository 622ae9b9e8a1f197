"""Once a turn, what every point within the side's reach is worth: its dangers, its shots and its cover.

The fields read the table of sight between standing men, so they overlook hard-cover counters and count anyone well
above the ground as seen from everywhere. Shots are then chosen by the exact rule.
"""

from typing import Any

from balancer.games.battlesuit.lore import BYTE, HOPELESS, NO_STRENGTH
from balancer.games.battlesuit.player.appraisal import WHOLE, strongest_weapon
from balancer.games.battlesuit.state import Mind, State, Tactic
from balancer.games.battlesuit.tables import Tables
from balancer.games.battlesuit.terrain import SEEN, Lie
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.lanes import (
    LANES,
    Lanes,
    capped_sum,
    greater,
    high_product,
    lesser,
    load,
    look_up,
    prefetch,
    quotient,
    splat,
    store,
    where,
)
from balancer.kernel.limits import NOBODY

GROUND, AIR = 0, 1
LAST_LANE = LANES - 1
THREAT_ZERO = 8
"""The fields of enemy strength hold that strength plus this, from 0 to LAST_LANE."""
AIM_ZERO = 24
"""Likewise for the field of the best modifier to a shot."""
TROUBLED = 3
"""Taken off the strength of an enemy in shock or panic, who may not recover in time."""
USUAL_WORTH = 48
"""Each 16 of worth above this counts like 1 more strength, up to MOST_LURE."""
MOST_LURE = 2
UNARMED = HOPELESS
MENACE_ZERO = 96
"""Added to a menace, to keep it within the low byte that it is packed in."""
FLOOR = -32768
"""A capped sum stops here, and `look_up` takes it for 0."""
READ_AHEAD = 3 * LANES
"""On a large map the table of sight does not fit the cache, so it is fetched this many points early."""
MOST_MENACE = LAST_LANE - 5
"""Leaves room for the greatest bonus for height."""
TOGETHER = 4
"""Cohesion costs nothing within this distance of the side's middle, or more for a large side."""
MOST_CROWDED = 7
MOST_CROWDING = 1000
"""For each unit on a point. With MOST_CROWDED, this keeps a score within 16 bits."""
FAR_OFF = 16
"""Distances from the middle or the flank count up to this."""


@inlined
def harm_by_lane(tables: Tables, profile: int, first_strength: int) -> Lanes:
    """The harm of 32 strengths in a row."""
    return load(tables.lore.harm[profile], NO_STRENGTH + first_strength)


@inlined
def usual_profile(tables: Tables, side: int) -> int:
    return (side * tables.kind_count + tables.lore.outlooks[side].usual_kind) * 2


@inlined
def crowding_for(state: State, tables: Tables, side: int) -> int:
    """A side that guards a goal spreads out to leave no dead ground, where another would share the best cover."""
    weights = state.players[side].weights
    return weights.dispersal if tables.lore.outlooks[enemy_of(side)].races else weights.crowding


@inlined
def flank_line(state: State, tables: Tables, side: int) -> int:
    outlook, flank = tables.lore.outlooks[side], state.players[side].weights.flank
    return max(flank, 0) * outlook.right // 100 - max(-flank, 0) * -outlook.left // 100


@inlined
def off_flank(tables: Tables, side: int, line: int, start: int) -> Lanes:
    aside = load(tables.lore.lateral[side], start) - line
    return lesser(greater(aside, 0 - aside), FAR_OFF)


@inlined
def point_terms(state: State, tables: Tables) -> Any:
    """What `point_parts` needs that is the same for every point."""
    desk, side, weights = state.desk, state.side, state.players[state.side].weights
    flank_pull = quotient(weights.flank_pull * max(weights.flank_turns + 1 - state.turn, 0), weights.flank_turns)
    cautious = (-(desk.temper.cover >> 4), -(weights.cohesion * desk.caution >> 4))
    flank = (side, flank_line(state, tables, side), -(flank_pull * desk.caution >> 4))
    return cautious, flank, (desk.middle, TOGETHER + (desk.men >> 2)), (desk.noise, weights.whim)


@inlined
def point_parts(state: State, tables: Tables, terms: Any, start: int) -> Any:
    """What 32 points are worth for cover, cohesion, flank and whim, to any unit of the side to move."""
    (cover, cohesion), (side, line, flank), (middle, radius), (noise, whim) = terms
    return (
        load(state.shelter, start) * cover,
        lesser(greater(load(tables.lore.distances[middle], start) - radius, 0), FAR_OFF) * cohesion,
        off_flank(tables, side, line, start) * flank,
        load(tables.lore.noise, noise + start) * whim,
    )


@inlined
def _targeting_bonus(state: State, tables: Tables, side: int) -> int:
    return tables.numbers.targeted * may_use(state, side, Tactic.TARGETING)


@compiled
def _list_sources(state: State, tables: Tables) -> tuple[bool, int]:
    """Returns whether any is well above the ground, and their mean menace at the distance of the nearest."""
    desk, numbers = state.desk, tables.numbers
    detection = numbers.detection * tables.armies[enemy_of(state.side)].improved_detection
    weights = state.players[state.side].weights
    desk.dread = min(_targeting_bonus(state, tables, enemy_of(state.side)) * weights.dread >> 2, THREAT_ZERO - 1)
    desk.foresight = _targeting_bonus(state, tables, state.side) * weights.foresight >> 2
    plain_lure = AIM_ZERO + desk.foresight
    strongest, best, lofty, menaces = UNARMED, UNARMED * 2 * NOBODY + NOBODY, 0, 0
    for position in range(desk.foes.count):
        index, source = desk.foes.units[position], desk.sources[position]
        foe = state.units[index]
        strength = strongest_weapon(foe) + detection - TROUBLED * (foe.mind != Mind.STEADY)
        menace = min(strength + THREAT_ZERO, MOST_MENACE) + UNARMED * (foe.attack == 0)
        lure = foe.defence + min(foe.worth - USUAL_WORTH >> 4, MOST_LURE) + plain_lure
        source.row, source.strengths = foe.hex * tables.grid.width, (lure << BYTE) + menace + MENACE_ZERO
        source.lofty = Lie.ABOVE * (foe.level > tables.terrain.level[foe.hex] + 1)
        strongest, lofty, menaces = max(strongest, menace), lofty | source.lofty, menaces + max(menace, 0)
        best = max(best, (lure + 2 * UNARMED * foe.hidden) * 2 * NOBODY + index)
    distance = numbers.range[tables.lore.distances[desk.middle, desk.quarry]]
    desk.sky_menace = max(strongest + distance, 0)
    desk.sky_lure, desk.sky_target = best // (2 * NOBODY) + distance + numbers.downhill, best % (2 * NOBODY)
    return lofty > 0, max(quotient(menaces, max(desk.foes.count, 1)) + distance, 0)


@inlined
def danger_in_the_air(state: State, shelter: Lanes, danger: Lanes) -> Lanes:
    """Over open ground it is taken to be as on the ground. Above cover, every enemy sees him."""
    return where(shelter < 0, state.desk.sky_danger, danger)


@inlined
def _store_layers(state: State, tables: Tables, terms: Any, start: int, threats: Any, spills: Lanes) -> None:
    desk, shelter, (lies, strongest, danger) = state.desk, load(state.shelter, start), threats
    seen, wary = lies & SEEN != 0, where(lies >= Lie.NEARLY_SEEN, state.players[state.side].weights.wary, 0)
    feared, in_the_sky = strongest + where(seen, desk.dread, wary), greater(strongest, desk.sky_menace) + desk.dread
    cover, cohesion, flank, whim = point_parts(state, tables, terms, start)
    spillover = strongest + shelter + where(seen, 0, -tables.numbers.no_sight) + tables.numbers.spillover
    crowding = look_up(spills, lesser(greater(spillover, 0), LAST_LANE))
    anywhere = cohesion + flank + whim - lesser(load(state.crowd, start), MOST_CROWDED) * crowding
    store(desk.crowding, start, crowding)
    store(desk.sighted, start, where(seen, LAST_LANE, 0))
    store(desk.danger, start, danger)
    store(desk.strongest, start, strongest)
    store(desk.layers[GROUND].base, start, anywhere + cover - danger)
    store(desk.layers[GROUND].worst, start, lesser(greater(feared + shelter, 0), LAST_LANE))
    store(desk.layers[AIR].base, start, anywhere - danger_in_the_air(state, shelter, danger))
    store(desk.layers[AIR].worst, start, lesser(where(shelter < 0, in_the_sky, feared), LAST_LANE))


@inlined
def _sum_sources(state: State, tables: Tables, start: int, harms: Any, any_lofty: bool) -> Any:
    """For 32 points: the bits of all lies to them, the strongest shot, the sum of the harms, and the best aim."""
    desk, shelter, (exchanges, harm, harm_if_seen) = state.desk, load(state.shelter, start) - MENACE_ZERO, harms
    strongest, danger, danger_if_seen, aim, lies = splat(FLOOR + MENACE_ZERO), splat(0), splat(0), splat(0), splat(0)
    for position in range(desk.foes.count):
        source = desk.sources[position]
        lie = load(tables.terrain.every_lie, source.row + start) | source.lofty * any_lofty
        prefetch(tables.terrain.every_lie, source.row + start + READ_AHEAD)
        both = look_up(exchanges, lie) + source.strengths
        strength = both & (1 << BYTE) - 1 | FLOOR
        sheltered = capped_sum(strength, shelter)
        danger += look_up(harm, sheltered)
        danger_if_seen += look_up(harm_if_seen, sheltered)
        strongest, aim, lies = greater(strongest, strength), greater(aim, both), lies | lie
    return lies, strongest - (FLOOR + MENACE_ZERO), where(lies & SEEN != 0, danger_if_seen, danger) >> 2, aim >> BYTE


@inlined
def vectors_between(tables: Tables, first_hex: int, last_hex: int) -> Any:
    """The starts of those that cover the points between these two, which may be off the map."""
    return range(max(first_hex, 0) & -LANES, min(last_hex + 1, tables.grid.count), LANES)


@compiled
def map_fields(state: State, tables: Tables, first_hex: int, last_hex: int) -> None:
    desk, lore, weights = state.desk, tables.lore, state.players[state.side].weights
    any_lofty, usual_menace = _list_sources(state, tables)
    foes = desk.foes.count
    sharing = max(min(desk.men, 2 * foes), (foes + 1) >> 1, 1)
    quarters = quotient(weights.danger * desk.caution * (4 * 128 // WHOLE), sharing)
    profile, first = usual_profile(tables, state.side), -THREAT_ZERO - desk.ecm
    harm = high_product(harm_by_lane(tables, profile, first) << 9, quarters)
    harm_if_seen = high_product(harm_by_lane(tables, profile, first + desk.dread) << 9, quarters)
    spills = harm_by_lane(tables, profile, first) * (weights.spillover * desk.caution + WHOLE // 2 >> 4)
    spills = lesser(spills + crowding_for(state, tables, state.side), MOST_CROWDING)
    desk.sky_danger = lore.harm[profile, NO_STRENGTH + first + desk.dread + usual_menace] * quarters * foes >> 9
    terms = point_terms(state, tables)
    harms = (load(lore.exchanges, 0), harm, harm_if_seen)
    for start in vectors_between(tables, first_hex, last_hex):
        if any_lofty:  # The loop is compiled apart for each case.
            lies, strongest, danger, aim = _sum_sources(state, tables, start, harms, True)
        else:
            lies, strongest, danger, aim = _sum_sources(state, tables, start, harms, False)
        store(desk.aim, start, lesser(aim, LAST_LANE))
        _store_layers(state, tables, terms, start, (lies, strongest, danger), spills)
