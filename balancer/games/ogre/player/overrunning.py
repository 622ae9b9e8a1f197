"""Judges an overrun beforehand, and fights it."""

from typing import NamedTuple

from balancer.games.ogre.layout import Tables
from balancer.games.ogre.player.firing import fire_guns, salvo_of
from balancer.games.ogre.player.marks import close_marks, mark_unit, own_worth, review_near, worth_of
from balancer.games.ogre.rules.board import first_in_hex, loaded_guns, next_in_hex
from balancer.games.ogre.rules.combat import (
    AGAINST_ARMOR,
    HALVES,
    column_of,
    cover_of,
    is_swamped,
    overrun_strength,
)
from balancer.games.ogre.rules.overrun import (
    ROUNDS_ON_A_DISARMED_OGRE,
    begin_overrun,
    begin_round,
    end_overrun,
    is_contested,
    is_disarmed,
    may_ram_in_overrun,
)
from balancer.games.ogre.rules.ramming import TREADS_AGAINST_LARGER_OGRE, ram, victim_in
from balancer.games.ogre.state import Column, Fires, Result, State, Tactic, Unit
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import chance
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.lanes import LANES, quotient
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.state import ALWAYS

ROUNDS_FORESEEN = 3
POST_SHIFT = 2
"""A CP can hit back only in an overrun, so it counts for a quarter there: it is better shot at."""
TREADS_TO_A_BODY = 4
"""In judging an overrun, an Ogre counts as a tank of this defence for every so many treads."""


class Band(NamedTuple):
    """One side of an overrun, added up."""

    bodies: int
    guns: int
    strength: int
    defence: int
    worth: int


@inlined
def no_band() -> Band:
    return Band(0, 0, 0, 0, 0)


@inlined
def _battery(tables: Tables, unit: Unit, system: int) -> tuple[int, int]:
    """How many guns of a system can fire on armor in every round, and their strength."""
    weapon = tables.kinds[unit.kind].weapons[system]
    guns = loaded_guns(tables, unit, system) * (
        (weapon.fires == Fires.EVERY_TURN) & (weapon.hurts & AGAINST_ARMOR != 0)
    )
    return guns, guns * overrun_strength(tables, unit, system)


@inlined
def with_unit(state: State, tables: Tables, band: Band, unit: Unit, hex: int) -> Band:
    kind, weights = tables.kinds[unit.kind], state.players[state.side].weights
    attacks = unit.side == state.side
    bodies, defence = int(unit.members), int(kind.defence)
    worth = own_worth(tables, weights, unit) if attacks else worth_of(tables, weights, state.side, unit) * bodies
    if kind.is_ogre:
        bodies, defence = 1 + unit.treads // TREADS_TO_A_BODY, TREADS_TO_A_BODY
        worth = bodies * TREADS_TO_A_BODY * (weights.tread_price if attacks else weights.treads)
    worth = worth * state.stances[state.side].caution >> 8 if attacks else worth
    if kind.is_post and state.stances[state.side].caution:
        worth >>= POST_SHIFT
    defence *= kind.armed or not kind.is_train
    guns, strength = _battery(tables, unit, 0)
    for system in range(1, kind.systems):
        more, stronger = _battery(tables, unit, system)
        guns, strength = guns + more, strength + stronger
    if is_swamped(state, tables, unit, hex):
        guns, strength = 0, 0
    defence *= bodies * (1 if attacks else cover_of(state, tables, unit))
    return Band(
        band.bodies + bodies, band.guns + guns, band.strength + strength, band.defence + defence, band.worth + worth
    )


@compiled
def defenders_of(state: State, tables: Tables, hex: int) -> Band:
    band, index = no_band(), first_in_hex(state, enemy_of(state.side), hex)
    while index != NOBODY:
        band, index = with_unit(state, tables, band, state.units[index], hex), next_in_hex(state, index, hex)
    return band


@inlined
def _kills_each(tables: Tables, band: Band, enemy: Band) -> int:
    """In 256ths: the bodies that each of a band's kills in a round."""
    column = column_of(band.strength * enemy.bodies, enemy.defence * band.guns)
    if band.guns == 0 or band.strength * enemy.bodies < enemy.defence:
        return 0
    hits = ALWAYS * (6 - tables.faces[Result.NO_EFFECT, max(column, Column.ONE_TO_ONE)])
    if column >= Column.ONE_TO_ONE:
        return quotient(hits * band.guns, 6 * band.bodies)
    return quotient(hits * band.strength * enemy.bodies, 6 * HALVES * enemy.defence * band.bodies)


@inlined
def overrun_gain(tables: Tables, attackers: Band, defenders: Band) -> tuple[int, int]:
    """The worth destroyed less the worth lost, by the mean losses of each round; and in 256ths the attackers left."""
    attacking, defending = attackers.bodies * ALWAYS, defenders.bodies * ALWAYS
    replies = _kills_each(tables, defenders, attackers)
    if defending * replies >> 8 >= attacking:
        return -attackers.worth, 0
    blows = _kills_each(tables, attackers, defenders)
    for _ in range(ROUNDS_FORESEEN):
        attacking = max(attacking - (defending * replies >> 8), 0)
        defending = max(defending - (attacking * blows >> 8), 0)
    left, beaten = quotient(attacking, attackers.bodies), ALWAYS - quotient(defending, defenders.bodies)
    return beaten * defenders.worth - (ALWAYS - left) * attackers.worth >> 8, left * beaten >> 8


@compiled
def _fire_round(state: State, tables: Tables, side: int, hex: int, is_first: bool) -> None:
    first = end = state.mark_count + LANES
    index, bodies = first_in_hex(state, enemy_of(side), hex), 0
    while index != NOBODY:
        mark_unit(state, tables, side, end, index)
        bodies += state.units[index].members + tables.kinds[state.units[index].kind].is_ogre
        end, index = end + 1, next_in_hex(state, index, hex)
    close_marks(state, end)
    fire_guns(state, tables, salvo_of(side, first, end, is_first, bodies == 1))


@compiled
def _ram_round(state: State, tables: Tables, side: int, hex: int) -> None:
    """An Ogre with treads to spare rams a vehicle, or an Ogre no larger than itself."""
    index = first_in_hex(state, side, hex) if may_use(state, side, Tactic.RAMMING) else NOBODY
    while index != NOBODY and is_contested(state, hex):
        target = victim_in(state, tables, enemy_of(side), hex)
        unit, victim = state.units[index], state.units[target]
        if may_ram_in_overrun(state, tables, unit, victim):
            pays = unit.treads > TREADS_AGAINST_LARGER_OGRE
            pays &= tables.kinds[victim.kind].size <= tables.kinds[unit.kind].size
            if chance(state.choices[side], ALWAYS // 2) if state.players[side].random else pays:
                ram(state, tables, index, target)
        index = next_in_hex(state, index, hex)


@compiled
def fight(state: State, tables: Tables, hex: int) -> None:
    """The defenders fire first, and then each side in turn."""
    begin_overrun(state, tables, hex)
    side, rounds, idle, endured = enemy_of(state.side), 0, 0, 0
    while is_contested(state, hex) and idle < SIDES and endured < ROUNDS_ON_A_DISARMED_OGRE:
        attacks = state.volley.number
        on_the_disarmed = is_disarmed(state, tables, enemy_of(side), hex)
        begin_round(state, tables, side, hex)
        _fire_round(state, tables, side, hex, rounds < SIDES)
        if rounds < SIDES:
            _ram_round(state, tables, side, hex)
        idle = idle + 1 if state.volley.number == attacks else 0
        endured += on_the_disarmed
        side, rounds = enemy_of(side), rounds + 1
    end_overrun(state, tables, hex, is_contested(state, hex) and endured < ROUNDS_ON_A_DISARMED_OGRE)
    review_near(state, tables, hex)
