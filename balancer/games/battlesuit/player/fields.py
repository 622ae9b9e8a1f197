"""Once a turn, what every point within the side's reach is worth: its dangers, its shots and its cover.

The fields read the table of sight between standing men, so they overlook hard-cover counters and count anyone well
above the ground as seen from everywhere. Shots are then chosen by the exact rule.
"""

from typing import Any

from balancer.games.battlesuit.lore import HOPELESS, NO_STRENGTH
from balancer.games.battlesuit.player.appraisal import WHOLE, strongest_weapon
from balancer.games.battlesuit.state import Mind, State, Tactic
from balancer.games.battlesuit.tables import Tables
from balancer.games.battlesuit.terrain import SEEN, Lie
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.lanes import LANES, Lanes, greater, high_product, lesser, load, look_up, splat, store, where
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
MOST_MENACE = LAST_LANE - 5
"""Leaves room for the greatest bonus for height."""
TOGETHER = 4
"""Cohesion costs nothing within this distance of the side's middle, or more for a large side."""
MOST_CROWDED = 3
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
    flank_pull = weights.flank_pull * max(weights.flank_turns + 1 - state.turn, 0) // weights.flank_turns
    cautious = (-(weights.cover * desk.caution >> 4), -(weights.cohesion * desk.caution >> 4))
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
def _list_sources(state: State, tables: Tables) -> None:
    desk, numbers = state.desk, tables.numbers
    detection = numbers.detection * tables.armies[enemy_of(state.side)].improved_detection
    weights = state.players[state.side].weights
    desk.dread = min(_targeting_bonus(state, tables, enemy_of(state.side)) * weights.dread >> 2, THREAT_ZERO - 1)
    plain_lure = AIM_ZERO + (_targeting_bonus(state, tables, state.side) * weights.foresight >> 2)
    strongest, best = UNARMED, UNARMED * 2 * NOBODY + NOBODY
    for position in range(desk.foes.count):
        index, source = desk.foes.units[position], desk.sources[position]
        foe = state.units[index]
        strength = strongest_weapon(foe) + detection - TROUBLED * (foe.mind != Mind.STEADY)
        source.hex, source.menace = foe.hex, min(strength + THREAT_ZERO, MOST_MENACE) + UNARMED * (foe.attack == 0)
        source.lure = foe.defence + min(foe.worth - USUAL_WORTH >> 4, MOST_LURE) + plain_lure
        source.lofty = Lie.ABOVE * (foe.level > tables.terrain.level[foe.hex] + 1)
        strongest = max(strongest, source.menace)
        best = max(best, (source.lure + 2 * UNARMED * foe.hidden) * 2 * NOBODY + index)
    distance = numbers.range[tables.lore.distances[desk.middle, desk.quarry]]
    desk.sky_menace = max(strongest + distance, 0)
    desk.sky_lure, desk.sky_target = best // (2 * NOBODY) + distance + numbers.downhill, best % (2 * NOBODY)


@inlined
def _store_layers(state: State, tables: Tables, terms: Any, start: int, threats: Any) -> None:
    desk, shelter, (seen, strongest, danger) = state.desk, load(state.shelter, start), threats
    feared, in_the_sky = strongest + where(seen, desk.dread, 0), greater(strongest, desk.sky_menace) + desk.dread
    cover, cohesion, flank, whim = point_parts(state, tables, terms, start)
    crowding = lesser(load(state.crowd, start), MOST_CROWDED) * state.players[state.side].weights.crowding
    anywhere = cohesion + flank + whim - crowding
    store(desk.danger, start, danger)
    store(desk.strongest, start, strongest)
    store(desk.layers[GROUND].base, start, anywhere + cover - danger)
    store(desk.layers[GROUND].worst, start, lesser(greater(feared + shelter, 0), LAST_LANE))
    store(desk.layers[AIR].base, start, anywhere)
    store(desk.layers[AIR].worst, start, lesser(where(shelter < 0, in_the_sky, feared), LAST_LANE))


@compiled
def map_fields(state: State, tables: Tables) -> None:
    desk, lore = state.desk, tables.lore
    _list_sources(state, tables)
    foes = desk.foes.count
    sharing = max(min(desk.men, 2 * foes), (foes + 1) >> 1, 1)
    quarters = state.players[state.side].weights.danger * desk.caution * (4 * 128 // WHOLE) // sharing
    profile, first = usual_profile(tables, state.side), -THREAT_ZERO - desk.ecm
    harm = high_product(harm_by_lane(tables, profile, first) << 9, quarters)
    harm_if_seen = high_product(harm_by_lane(tables, profile, first + desk.dread) << 9, quarters)
    terms = point_terms(state, tables)
    firing, fired_on = load(lore.firing, 0), load(lore.fired_on, 0)
    for start in range(max(desk.first_hex, 0) & -LANES, min(desk.last_hex + 1, tables.grid.count), LANES):
        shelter = load(state.shelter, start)
        strongest, danger, danger_if_seen, aim, lies = splat(0), splat(0), splat(0), splat(0), splat(0)
        for position in range(foes):
            source = desk.sources[position]
            lie = load(tables.terrain.lies[source.hex], start) | source.lofty
            strength = look_up(firing, lie) + source.menace
            strongest = greater(strongest, strength)
            sheltered = greater(strength + shelter, 0)
            danger += look_up(harm, sheltered)
            danger_if_seen += look_up(harm_if_seen, sheltered)
            aim = greater(aim, look_up(fired_on, lie) + source.lure)
            lies |= lie
        store(desk.aim, start, lesser(aim, LAST_LANE))
        seen = lies & SEEN != 0
        store(desk.sighted, start, where(seen, LAST_LANE, 0))
        _store_layers(state, tables, terms, start, (seen, strongest, where(seen, danger_if_seen, danger) >> 2))
