"""The enemy's units as the moving player sees them: as goals, as targets and as guns."""

from balancer.games.grav_armor.roster import HARM_SHIFT, MAX_PUNCH
from balancer.games.grav_armor.rules.presence import slot_of, standing, vectors_of
from balancer.games.grav_armor.state import ABSENT, NO_SHOT, PLAIN_TARGET, State
from balancer.games.grav_armor.tables import FULL_STAKE, Tables
from balancer.games.grav_armor.weights import WHOLE_SHIFT
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.lanes import LANES, Lanes, greater, high_product, lesser, load, store, where

GUN = 4
"""What a gun counts for in the survey. A hidden counter, which may well be harmless, counts for less."""
SUSPECT = 2
STAKE_SHIFT = 8
MAX_WORTH = 250
LOOT_SHIFT = 2
MAX_LOOT = 440
LOWEST_APPEAL, NO_APPEAL = -8000, -32000
PRODUCT_SHIFT = 16
"""The bits that a high product drops."""


@inlined
def scaled(lanes: Lanes, factor: Lanes, shift: int, room: int) -> Lanes:
    """`lanes * factor >> shift`, where `lanes` has `room` bits to spare and the factor has the rest."""
    return high_product(lanes << room, factor << PRODUCT_SHIFT - shift - room)


@inlined
def worths(state: State, side: int, owner: int, start: int) -> Lanes:
    """What this side's player thinks 32 units and their passengers are worth."""
    weight = state.players[side].weights.stake * state.lineups[owner].at_stake
    return lesser(
        load(state.roll.value, start) + scaled(load(state.roll.stake, start), weight, STAKE_SHIFT, 1), MAX_WORTH
    )


@inlined
def losses(state: State, side: int, bounties: Lanes, start: int) -> Lanes:
    """What a hit on each of 32 standing enemies takes, in 32nds. Each is worth more while he bars an objective."""
    eviction = where(load(state.roll.city, start) != 0, state.lineups[side].eviction, 0)
    return (bounties + eviction) * load(state.roll.harm, start)


@inlined
def _appeals(state: State, tables: Tables, start: int) -> Lanes:
    enemy, roll, weights = enemy_of(state.side), state.roll, state.players[state.side].weights
    hidden, outlook = load(roll.hiding, start) != 0, tables.outlooks[enemy]
    stake = where(hidden, outlook.suspect_stake, lesser(load(roll.stake, start), FULL_STAKE))
    stake *= int(state.lineups[enemy].at_stake)
    appeal = weights.engage + scaled(stake, weights.hunt, STAKE_SHIFT, 4)
    appeal += where(hidden & (stake > 0), weights.suspect, 0)
    appeal += where(~hidden & (load(roll.starfield, start) != 0), weights.intercept * outlook.withdraws, 0)
    return where(standing(state, start), where(load(roll.aloft, start) != 0, LOWEST_APPEAL, appeal), NO_APPEAL)


@inlined
def describe_guns(state: State, tables: Tables, start: int, number: int) -> int:
    """The first or second weapons of 32 enemies, and which of them have one.

    Every hidden counter is described alike, so that the survey gives none of them away.
    """
    roll, guns, outlook = state.roll, state.guns, tables.outlooks[enemy_of(state.side)]
    hidden, place = load(roll.hiding, start) != 0, slot_of(start) + number * guns.second
    reach, ew, weight = load(roll.range[number], start), load(roll.ew, start), where(hidden, SUSPECT, GUN)
    punch = where(hidden, outlook.suspect_punch, ew + load(roll.attack[number, PLAIN_TARGET], start)) + tables.par
    close = where(hidden, GUN, load(roll.close[number], start))
    present = standing(state, start) & (~hidden & (reach > NO_SHOT) if number else -1)
    store(guns.r, place, where(present, load(roll.r, start), ABSENT))
    store(guns.hex, place, load(roll.hex, start))
    store(guns.lines, place, where(load(roll.aloft, start) != 0, tables.grid.count, load(roll.hex, start)))
    store(guns.reach, place, where(hidden, outlook.suspect_range, greater(reach, 0)))
    store(guns.ew, place, where(hidden, outlook.suspect_ew, ew))
    store(guns.weight, place, weight)
    store(guns.ready, place, where(hidden, 1, load(roll.shots, start) >> number & 1))
    store(guns.far, place, weight * lesser(punch, MAX_PUNCH))
    store(guns.near, place, weight * lesser(punch + close, MAX_PUNCH))
    return present


@compiled
def list_foes(state: State, tables: Tables) -> None:
    side, enemy, roll, foes = state.side, enemy_of(state.side), state.roll, state.foes
    foes.count, state.guns.second, seconds = state.mustered[enemy], state.mustered[enemy] + LANES - 1 & -LANES, 0
    for start in vectors_of(state, enemy):
        slot, visible = slot_of(start), standing(state, start) & (load(roll.hiding, start) == 0)
        loss = losses(state, side, worths(state, side, enemy, start), start)
        loot = scaled(loss, state.players[side].weights.shot, HARM_SHIFT + WHOLE_SHIFT - LOOT_SHIFT, 0)
        store(foes.q, slot, load(roll.q, start))
        store(foes.r, slot, load(roll.r, start))
        store(foes.hex, slot, load(roll.hex, start))
        store(foes.appeal, slot, _appeals(state, tables, start))
        store(foes.premium, slot, 0)
        store(foes.loot, slot, where(visible, lesser(loot, MAX_LOOT), 0))
        describe_guns(state, tables, start, 0)
        seconds |= describe_guns(state, tables, start, 1)
    state.guns.count = state.guns.second * (2 if seconds else 1)
