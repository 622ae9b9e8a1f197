"""What one unit is after in its move: its goal, and how much each feature weighs for it."""

from balancer.games.ogre.layout import EXPOSED, NOISE_MASK, WAYS_OUT, Tables
from balancer.games.ogre.player.marks import (
    is_leaving,
    own_worth,
)
from balancer.games.ogre.player.shots import MOST_PART
from balancer.games.ogre.player.siege import is_outranged
from balancer.games.ogre.rules.board import bulk_of, strip_of
from balancer.games.ogre.state import NO_MARK, Stage, State, Unit
from balancer.games.ogre.views import Aim, Mark, Outlook, Siege
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, blunders
from balancer.kernel.hexes import DIRECTIONS
from balancer.kernel.lanes import (
    LANES,
    high_product,
    load,
    quotient,
    store,
)
from balancer.kernel.limits import NOWHERE
from balancer.kernel.state import ALWAYS

DANGER_SHIFT, STRIKE_AND_RETIRE_SHIFT = 3, 2
BLUNDER_WHIM, RANDOM_WHIM = 160, 16_000
NO_SIGHTS = -1
OGRE_THREAT_SCALE = 2
"""Attack points for each step of an Ogre's scale of risk."""
OGRE_DEFENCE = 8 * OGRE_THREAT_SCALE
ODDS_IN_EIGHTHS = (8 << 16) // EXPOSED + 1
SAFE_DISTANCE = 10
TURN_IN = 8
"""Within this distance of its goal a unit leaves its lane."""
RESTLESS_SHIFT = 5
SIEGE_CLOSING, SIEGE_STACKING = 60, 18
"""The least weights with which a side goes in against artillery."""


@inlined
def way_out_for(tables: Tables, unit: Unit) -> int:
    return 2 * unit.side + tables.interests[unit.side, unit.kind].wants_exit


@inlined
def _standoff(state: State, tables: Tables, unit: Unit, mark: Mark) -> int:
    """How far from its goal a unit would like to be."""
    kind = tables.kinds[unit.kind]
    if not kind.armed:
        return max(SAFE_DISTANCE, tables.routes[kind.route_class, mark.hex, unit.hex])
    retires = (state.stage == Stage.SECOND_MOVE) & (mark.aim == Aim.UNIT) & (state.threat[mark.hex] > 0)
    return (kind.range + (unit.speed - 1) * retires) * (not (kind.is_ogre | mark.on_the_spot))


@compiled
def _hex_ahead(tables: Tables, enemy: Unit, goal: int, steps: int) -> int:
    """Where so many steps toward its goal may take it. Whoever makes for where it is now falls behind."""
    to_goal, hex = tables.routes[tables.kinds[enemy.kind].route_class, goal], int(enemy.hex)
    for _ in range(0 if enemy.stuck else steps):
        here = hex
        for direction in range(DIRECTIONS):
            if to_goal[tables.beside[here, direction]] < to_goal[hex]:
                hex = tables.beside[here, direction]
    return hex


@compiled
def _overtaking_place(state: State, tables: Tables, mark: Mark) -> int:
    if mark.ahead == NOWHERE:
        fugitive = state.units[mark.index]
        mark.ahead = _hex_ahead(tables, fugitive, tables.grid.count + way_out_for(tables, fugitive), fugitive.speed)
    return mark.ahead


@compiled
def _meeting_place(state: State, tables: Tables, unit: Unit, mark: Mark) -> int:
    """An Ogre that is coming for what a slower unit guards has to be met on its way."""
    ogre, ward = state.units[mark.index], state.stances[unit.side].ward
    if ward == NOWHERE or unit.speed >= ogre.speed:
        return mark.hex
    if mark.ahead == NOWHERE:
        steps = (ogre.speed * state.players[unit.side].weights.foresight + 50) // 100
        mark.ahead = _hex_ahead(tables, ogre, ward, steps)
    return mark.ahead


@inlined
def _danger(state: State, tables: Tables, unit: Unit) -> int:
    """What the worst risk takes off the score."""
    kind, stance, weights = tables.kinds[unit.kind], state.stances[unit.side], state.players[unit.side].weights
    if kind.is_ogre:
        return weights.ogre_danger * OGRE_THREAT_SCALE * (LANES - 1)
    weight = (weights.foot_danger if kind.is_infantry else weights.danger) + weights.waiting * (not stance.committed)
    if state.stage == Stage.SECOND_MOVE:
        weight = weights.retreat
    elif kind.second_move:
        weight = weights.danger >> STRIKE_AND_RETIRE_SHIFT
    if stance.withdrawing:
        weight = quotient(weight * weights.flight, 100)
    return min(own_worth(tables, weights, unit) * weight >> DANGER_SHIFT, MOST_PART)


@inlined
def _choose_tether(state: State, tables: Tables, unit: Unit, care: int) -> None:
    """A unit keeps near what its side guards or, with nothing to guard, to its lane."""
    look, stance, kind = state.outlook, state.stances[unit.side], tables.kinds[unit.kind]
    weights, has_ward = state.players[unit.side].weights, (stance.ward != NOWHERE) & (not kind.is_ogre)
    look.guards = has_ward & kind.armed & (not look.leaving)
    if look.guards:
        look.ward, look.anchor, look.slack = stance.ward, 0, weights.leash * kind.is_infantry
        look.full_tether = (weights.foot_guard if kind.is_infantry else weights.guard) * care >> 8
    else:
        is_going_home = stance.withdrawing | (kind.is_ogre & (not stance.has_quarry))
        lane_width = 1 if kind.is_ogre else quotient(tables.purposes[unit.side].across * weights.frontage, 200)
        look.ward, look.anchor, look.slack = tables.grid.count + WAYS_OUT + unit.side, stance.axis, lane_width
        look.full_tether = weights.lane * (not (is_going_home | has_ward)) * care >> 8


@inlined
def _is_far_off(tables: Tables, look: Outlook) -> bool:
    aside = abs(tables.across[look.side, look.target] - look.anchor) * (look.goal < tables.grid.count)
    return tables.routes[look.route_class, look.goal, look.hex] > max(TURN_IN, aside + TURN_IN // 2)


@inlined
def _weigh_reply(state: State, tables: Tables, unit: Unit, danger: int) -> None:
    """Units that go in together share the enemy's fire, so each expects a part of it and not all."""
    look, kind, stance = state.outlook, tables.kinds[unit.kind], state.stances[unit.side]
    shares = stance.committed & (state.stage == Stage.MOVEMENT) & (stance.siege != Siege.GATHERING) & (not kind.is_ogre)
    dilution = 100 + state.players[unit.side].weights.sharing * max(stance.fighters - 1, 0) * shares
    defence = OGRE_DEFENCE if kind.is_ogre else max(kind.defence * unit.members, 1)
    look.fragility = quotient(100 * ODDS_IN_EIGHTHS, defence * dilution)
    store(look.risks, 0, high_product(load(tables.risk[int(kind.is_ogre | shares)], 0), 2 * danger))


@inlined
def _join_siege(state: State, tables: Tables, danger: int) -> int:
    """Make for the guns, and spread out under their spillover. Returns what takes the place of the usual danger."""
    look = state.outlook
    look.plain_closing, look.cohesion = max(look.plain_closing, SIEGE_CLOSING), 0
    look.stacking = max(look.stacking, SIEGE_STACKING * tables.rules.spillover)
    look.full_tether *= not look.guards
    if state.stances[look.side].siege == Siege.GATHERING:
        return MOST_PART
    return danger * (state.stage == Stage.SECOND_MOVE)


@compiled
def weigh_features(state: State, tables: Tables, unit: Unit) -> None:
    """The part of the outlook that is the same for all counters of one kind and size."""
    look, side, kind = state.outlook, unit.side, tables.kinds[unit.kind]
    stance, weights, is_sane = state.stances[side], state.players[side].weights, not state.players[side].random
    leaving, care = is_leaving(state, tables, unit), stance.caution * is_sane
    look.side, look.terrain_class, look.route_class, look.leaving = side, kind.terrain_class, kind.route_class, leaving
    look.shoots = (state.stage == Stage.MOVEMENT) & kind.armed & is_sane
    look.room = tables.rules.room - bulk_of(tables, unit)
    closing = weights.drive if leaving | kind.is_ogre else weights.foot_closing if kind.is_infantry else weights.closing
    restless = ALWAYS - stance.caution >> RESTLESS_SHIFT
    look.plain_closing, look.race_closing = (closing + restless) * is_sane, (weights.drive + restless) * is_sane
    look.centre_strip = strip_of(tables, stance.centre)
    look.cohesion = weights.cohesion * (kind.armed & (not kind.is_ogre)) * care >> 8
    look.cover, look.hazard = weights.cover * care >> 8, weights.hazard * care >> 8
    look.stacking, look.inertia = weights.stacking * tables.rules.spillover * is_sane, weights.whim * is_sane
    _choose_tether(state, tables, unit, care)
    danger = _danger(state, tables, unit)
    if (stance.siege != Siege.NONE) & is_outranged(kind) & is_sane:
        danger = _join_siege(state, tables, danger)
    _weigh_reply(state, tables, unit, danger * care >> 8)


@inlined
def _choose_goal(state: State, tables: Tables, unit: Unit) -> None:
    look, kind = state.outlook, tables.kinds[unit.kind]
    goal, standoff, closing = unit.hex, 0, look.plain_closing
    if (unit.aim != NO_MARK) & (not look.leaving):
        mark = state.marks[unit.aim]
        goal, standoff = mark.hex, _standoff(state, tables, unit, mark)
        closing = look.race_closing if mark.is_race & kind.armed else closing
        if kind.armed & mark.is_race & (mark.aim == Aim.UNIT):
            goal = _overtaking_place(state, tables, mark)
        elif kind.armed & (mark.rate != 0):
            goal = _meeting_place(state, tables, unit, mark)
    look.goal = tables.grid.count + way_out_for(tables, unit) if look.leaving else goal
    look.target, look.standoff, look.closing = goal, standoff, closing
    look.target_strip = strip_of(tables, goal)
    look.sights = NO_SIGHTS if look.leaving else standoff * kind.armed


@inlined
def plan_move(state: State, tables: Tables, unit: Unit, points: int) -> None:
    """Fill in the rest of the outlook, for a move with these points."""
    look, side, player = state.outlook, unit.side, state.players[unit.side]
    look.hex, look.points = unit.hex, points
    _choose_goal(state, tables, unit)
    look.tether = look.full_tether
    if (look.tether != 0) & (not look.guards):
        look.tether *= _is_far_off(tables, look)
    look.noise = below(state.choices[side], NOISE_MASK + 1) | 1
    look.whim = RANDOM_WHIM if player.random else BLUNDER_WHIM if blunders(state, side) else player.weights.whim
