"""Where a unit ends its move, on the ground or in the air."""

from balancer.games.battlesuit.player.appraisal import NEVER, wields_in_battle
from balancer.games.battlesuit.player.errands import choose_errand
from balancer.games.battlesuit.player.fields import AIR, GROUND, MOST_CROWDED, THREAT_ZERO
from balancer.games.battlesuit.player.paths import safest_walk
from balancer.games.battlesuit.player.scoring import (
    BARRED,
    WORST_BASE,
    best_flight,
    best_walk,
    fetch_walks,
    rest_for,
    risk_weight,
    risks_of,
    shots_of,
)
from balancer.games.battlesuit.rules.combat import may_fire
from balancer.games.battlesuit.rules.movement import points_left
from balancer.games.battlesuit.state import JUMP_HIGH, Purpose, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined

LEAST_TO_SWOOP = 3
"""A slower man who entered by air might lack the movement to come down again."""


@inlined
def _shot_harm(state: State, tables: Tables, unit: Unit, aim: int) -> int:
    return tables.lore.harms[shots_of(state, unit) + aim]


@inlined
def _standing_weight(state: State, unit: Unit) -> int:
    return state.desk.temper.halting[0 + (unit.purpose != Purpose.FIGHT)]


@inlined
def _standing_still(state: State, tables: Tables, unit: Unit) -> int:
    """The gain from firing twice or targeting where he is, and from drawing no reaction fire."""
    desk, temper = state.desk, state.desk.temper
    if unit.attack:
        gain = _standing_weight(state, unit) * _shot_harm(state, tables, unit, desk.aim[unit.hex])
    else:
        gain = temper.spotting * ((desk.sighted[unit.hex] > 0) | (unit.jump > 0))
    return (gain + rest_for(state, unit) * (unit.jump == 0)) * (not unit.doing.moved)


@inlined
def _view_from_above(state: State, tables: Tables, unit: Unit) -> int:
    """The gain from jumping straight up to see the best target."""
    desk = state.desk
    if unit.attack == 0:
        return 2 * desk.temper.spotting * ((desk.sighted[unit.hex] == 0) & (desk.sky_lure > 0))
    shot = _shot_harm(state, tables, unit, max(desk.sky_lure, 0)) - _shot_harm(state, tables, unit, desk.aim[unit.hex])
    return (desk.temper.shot + _standing_weight(state, unit)) * shot


@inlined
def _risk_from_below(state: State, tables: Tables, unit: Unit) -> int:
    """What he then risks by being seen by all."""
    desk, harms, risks = state.desk, tables.lore.harms, risks_of(state, unit)
    harm = harms[risks + desk.sky_menace + desk.dread] - harms[risks + desk.layers[AIR].worst[unit.hex]]
    return max(risk_weight(state, unit, AIR) * harm, 0)


@inlined
def _may_fly(state: State, tables: Tables, unit: Unit) -> bool:
    return tables.numbers.kinds[unit.kind].flies & state.desk.temper.jumps


@inlined
def _braves_the_sky(state: State, tables: Tables, unit: Unit, hex: int) -> bool:
    """Whether reaction fire would be weak enough, with every enemy in sight and no cover."""
    desk = state.desk
    strength = max(desk.strongest[hex], desk.sky_menace) - THREAT_ZERO + tables.numbers.reaction - unit.ecm
    return (strength < state.players[state.side].weights.swoop) | (desk.keenest == NEVER)


@inlined
def soars(state: State, tables: Tables, unit: Unit, hex: int, aim: int) -> bool:
    """4.063: whether a man in flight goes up to JUMP HIGH, which costs no movement, for a better shot than `aim`."""
    better = _shot_harm(state, tables, unit, max(state.desk.sky_lure, 0)) > _shot_harm(state, tables, unit, aim)
    return better & may_fire(unit) & _braves_the_sky(state, tables, unit, hex)


@compiled
def entry_height(state: State, tables: Tables, unit: Unit, hex: int) -> int:
    """9.00: one who enters by air crosses cover at no cost, and may still land that turn."""
    if not (
        _may_fly(state, tables, unit) and unit.move >= LEAST_TO_SWOOP and _braves_the_sky(state, tables, unit, hex)
    ):
        return 0
    return JUMP_HIGH if unit.attack > 0 and state.desk.sky_lure > state.desk.aim[hex] else 1


@inlined
def _gain_by_flight(state: State, tables: Tables, unit: Unit, bound: int) -> int:
    """The most that it could bring him nearer his goal than the walk to `bound`."""
    errand, goal = state.desk.errand, tables.lore.distances[state.desk.errand.goal]
    flown = max(goal[unit.hex] - points_left(unit), errand.standoff)
    gain = (max(goal[bound], errand.standoff) - flown) * errand.pull
    return gain + errand.arrival * ((flown == 0) & ((goal[bound] > 0) | errand.fee))


@inlined
def _fly_if_better(state: State, tables: Tables, index: int, score: int, still: int) -> int:
    """Than the score of `unit.bound` on the ground. Returns the number of options."""
    in_air, over, options = best_flight(state, tables, index, AIR, still)
    if in_air - state.desk.temper.flight > score or score == BARRED:
        state.units[index].bound, state.units[index].flying = over, True
    return options


@inlined
def _choose_from_the_ground(state: State, tables: Tables, index: int, alone: int) -> int:
    """Flight gives up cover, so it is weighed only if it could gain more than that and its own cost."""
    unit, temper = state.units[index], state.desk.temper
    still = _standing_still(state, tables, unit) + alone
    score, bound, options = best_walk(state, tables, index, still)
    if (bound != unit.hex) & wields_in_battle(unit) & (state.desk.keenest > NEVER):
        score, bound = safest_walk(state, tables, index, still, score, bound)
    unit.bound, unit.flying = bound, False
    if _may_fly(state, tables, unit):
        cost = temper.flight - (state.shelter[bound] * temper.cover >> 4)
        gain, view = _gain_by_flight(state, tables, unit, bound), _view_from_above(state, tables, unit)
        if max(gain, view) > cost and not unit.doing.landed and points_left(unit) > 0:
            popping_up = view - _risk_from_below(state, tables, unit)
            if max(gain, popping_up) > cost:
                options += _fly_if_better(state, tables, index, score, popping_up + alone)
    return options


@compiled
def _choose_from_the_air(state: State, tables: Tables, index: int, alone: int) -> int:
    unit = state.units[index]
    score, options = BARRED, 0
    if not unit.doing.jumped:
        score, unit.bound, options = best_flight(state, tables, index, GROUND, alone)
    unit.flying = False
    return options + _fly_if_better(state, tables, index, score, _standing_still(state, tables, unit) + alone)


@compiled
def choose_move(state: State, tables: Tables, index: int) -> bool:
    """Sets the unit's `purpose`, `bound` and `flying`. Returns whether it had a choice."""
    unit, desk = state.units[index], state.desk
    ground, air = desk.layers[GROUND].base, desk.layers[AIR].base
    fetch_walks(tables, unit)
    unit.precious = index == desk.temper.commander
    unit.purpose = choose_errand(state, tables, unit)
    # He does not crowd himself, unless he has only just entered and so is not in the fields.
    hex = unit.hex
    alone = desk.crowding[hex] * ((not unit.doing.moved) & (state.crowd[hex] <= MOST_CROWDED))
    if unit.jump:
        options = _choose_from_the_air(state, tables, index, alone)
    else:
        options = _choose_from_the_ground(state, tables, index, alone)
    bound = unit.bound
    if (bound != hex) | (alone != desk.crowding[hex]):
        ground[hex] += alone
        air[hex] += alone
        ground[bound] = max(ground[bound] - desk.crowding[bound], WORST_BASE)
        air[bound] = max(air[bound] - desk.crowding[bound], WORST_BASE)
    return options > 1
