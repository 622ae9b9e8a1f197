"""A player's look at the whole game before he moves: the threats, what to guard, and whether to fight or leave."""

from balancer.games.ogre.layout import WHOLE_STAKE, Tables
from balancer.games.ogre.player.marks import ambush_of, list_marks, may_launch
from balancer.games.ogre.player.siege import has_fought_lately, is_artillery, siege_of
from balancer.games.ogre.player.withdrawal import should_withdraw
from balancer.games.ogre.rules.board import distance, is_disabled, loaded_guns, strip_of, window_of
from balancer.games.ogre.rules.combat import AGAINST_ARMOR
from balancer.games.ogre.state import Fires, State, Tactic, Unit
from balancer.games.ogre.views import Siege
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.hexes import FAR
from balancer.kernel.lanes import LANES, Lanes, capped_sum, greater, load, quotient, store, where
from balancer.kernel.limits import NOWHERE
from balancer.kernel.state import ALWAYS, Fate, Ledger

PATIENCE = 3
"""Idle turns before a side that needs a decision starts to drop its caution."""
GOADING = 1
"""What an idle turn counts beyond that when the enemy is attacking."""
BATTERY_SHARE = 25
"""The percentage of the enemy's strength from which his artillery is besieged."""
CAUTION_STEP, CAUTION_LOST, CAUTION_REGAINED = 64, 128, 32
"""For each turn that is left, each idle turn beyond PATIENCE, and each turn otherwise."""
RAM_THREAT = 4
"""An Ogre's ram, as an attack strength."""


@inlined
def _add_threat(state: State, start: int, added: Lanes) -> None:
    """Without the floor, LLVM makes this a masked store, which holds up the next load of the same hexes."""
    store(state.threat, start, greater(capped_sum(load(state.threat, start), added), 0))


@inlined
def _paint(state: State, tables: Tables, hex: int, radius: int, strength: int, near: int, extra: int) -> None:
    strip = strip_of(tables, hex)
    for start in window_of(tables, hex, radius):
        away = load(tables.distances, strip + start)
        _add_threat(state, start, where(away <= near, strength + extra, where(away <= radius, strength, 0)))


@inlined
def _paint_vehicle(state: State, tables: Tables, unit: Unit, strength: int) -> None:
    """Roads lengthen a vehicle's reach and rough ground shortens it, so it is read from a table."""
    kind = tables.kinds[unit.kind]
    covered = tables.covered[kind.striking_class, unit.hex]
    for start in window_of(tables, unit.hex, kind.move + tables.road_bonus + kind.range):
        _add_threat(state, start, where(covered[start // LANES], strength, 0))


@compiled
def _paint_ogre(state: State, tables: Tables, ogre: Unit, speed: int) -> None:
    """A missile strikes one unit once. Feared in full by all, it would hide the reach of the guns."""
    kind, fear = tables.kinds[ogre.kind], state.players[state.side].weights.missile_fear
    _paint(state, tables, ogre.hex, speed, RAM_THREAT * (speed > 0), 0, 0)
    for system in range(kind.systems):
        weapon, guns = kind.weapons[system], loaded_guns(tables, ogre, system)
        strength = weapon.attack * fear // 100 if weapon.fires == Fires.ONCE else guns * weapon.attack
        if guns and weapon.hurts & AGAINST_ARMOR and may_launch(state, ogre.side, weapon.fires):
            _paint(state, tables, ogre.hex, speed + weapon.range, strength, 0, 0)


@inlined
def _will_fight(unit: Unit) -> bool:
    return (unit.fate == Fate.IN_PLAY) & (unit.disabled <= 1)


@inlined
def _fear_of_artillery(state: State) -> int:
    """A howitzer strikes one unit a turn wherever the rest stand, so a side that has to pass it may fear it less."""
    stance = state.stances[state.side]
    if stance.siege != Siege.NONE:
        return 100 * (stance.siege == Siege.GATHERING)
    return state.players[state.side].weights.barrage if stance.committed else 100


@inlined
def _update_menace(state: State, tables: Tables, unit: Unit) -> None:
    kind, speed = tables.kinds[unit.kind], unit.speed * (not unit.stuck)
    strength = kind.firepower * unit.members * _will_fight(unit)
    if is_artillery(kind):
        strength = quotient(strength * _fear_of_artillery(state), 100)
    change, unit.menace = strength - unit.menace, strength
    if change and (kind.is_infantry | (speed == 0)):
        overrun = 2 * change * (kind.is_infantry & tables.rules.overruns)
        _paint(state, tables, unit.hex, speed + kind.range, change, speed, overrun)
    elif change:
        _paint_vehicle(state, tables, unit, change)


@compiled
def survey_threats(state: State, tables: Tables) -> None:
    """The attack strength that the enemy can bring against each hex in his next turn."""
    for start in range(0, tables.grid.width, LANES):
        store(state.threat, start, 0)
    enemy = enemy_of(state.side)
    for position in range(state.roster_size[enemy]):
        unit = state.units[state.roster[enemy, position]]
        unit.menace = 0
        if not tables.kinds[unit.kind].is_ogre:
            _update_menace(state, tables, unit)
        elif _will_fight(unit):
            _paint_ogre(state, tables, unit, unit.speed * (not unit.stuck))
    state.changed = False


@compiled
def revise_threats(state: State, tables: Tables) -> None:
    """Take the enemy's losses off this turn's survey. What an Ogre has lost takes a new one."""
    enemy = enemy_of(state.side)
    for position in range(state.roster_size[enemy]):
        unit = state.units[state.roster[enemy, position]]
        if tables.kinds[unit.kind].is_ogre:
            survey_threats(state, tables)
            return
        _update_menace(state, tables, unit)


@compiled
def _centre_of(state: State, tables: Tables, side: int) -> int:
    """The middle of a side's units, of which it has some."""
    grid, count = tables.grid, state.roster_size[side]
    q, r = count >> 1, count >> 1
    for position in range(count):
        hex = state.at[state.roster[side, position]]
        q, r = q + grid.q[hex], r + grid.r[hex]
    centre = grid.at[quotient(q, count), quotient(r, count)]
    return state.at[state.roster[side, 0]] if centre == NOWHERE else centre


@compiled
def _owes_toll(state: State, tables: Tables) -> bool:
    """Whether the side has yet to destroy or take what it must before it leaves."""
    side, paid, unpaid = state.side, 0, 0
    for site in range(len(tables.objectives)):
        if tables.site_tolls[side, site] and state.sites[site].holder != side:
            return True
    for kind in range(tables.kind_count):
        paid += tables.interests[side, kind].toll * state.tally[kind, enemy_of(side), Ledger.DESTROYED]
        unpaid += tables.interests[side, kind].toll * state.tally[kind, enemy_of(side), Ledger.REMAINING]
    return paid < WHOLE_STAKE and unpaid > 0


@compiled
def _size_up_enemy(state: State, tables: Tables, centre: int) -> tuple[int, bool]:
    """His nearest hex or NOWHERE, and whether his artillery calls for a siege. This also finds if a quarry is left."""
    side, enemy = state.side, enemy_of(state.side)
    best, has_quarry, guns, strength = FAR << 16 | NOWHERE, False, 0, 0
    for position in range(state.roster_size[enemy]):
        unit = state.units[state.roster[enemy, position]]
        attack = tables.kinds[unit.kind].firepower * unit.members
        guns, strength = guns + attack * is_artillery(tables.kinds[unit.kind]), strength + attack
        has_quarry |= tables.interests[side, unit.kind].decisive
        best = min(best, distance(tables, centre, unit.hex) << 16 | unit.hex)
    has_quarry = has_quarry or (tables.purposes[side].has_toll and _owes_toll(state, tables))
    state.stances[side].has_quarry = has_quarry and (state.turn < tables.purposes[side].deadline)
    return best & 0xFFFF, 100 * guns > BATTERY_SHARE * strength


@compiled
def _other_ward(state: State, tables: Tables, focus: int) -> int:
    """With no unit to guard: the nearest objective held, or else the exits that the enemy is making for."""
    enemy = enemy_of(state.side)
    ward, least = tables.grid.count + 2 * enemy + 1 if tables.purposes[enemy].runs else NOWHERE, FAR
    for number in range(len(tables.objectives)):
        site = state.sites[number]
        is_wanted = site.holder == state.side and tables.site_stakes[enemy, number] > 0
        if is_wanted and distance(tables, focus, site.hex) < least:
            ward, least = site.hex, distance(tables, focus, site.hex)
    return ward


@compiled
def _weigh_forces(state: State, tables: Tables, focus: int) -> int:
    """Choose what to guard and whether to commit, against the enemy at `focus`. Returns the side's strength.

    Nothing keeps up with a train, so it is guarded on the line ahead.
    """
    side = state.side
    stance, weights = state.stances[side], state.players[side].weights
    ward, least, strength, mobile, ready = NOWHERE, FAR, 0, 0, 0
    elusive, gap, fighters = 0, FAR, 0
    for position in range(state.roster_size[side]):
        unit = state.units[state.roster[side, position]]
        kind, away = tables.kinds[unit.kind], distance(tables, focus, unit.hex)
        attack = kind.firepower * unit.members
        active = attack * (not is_disabled(unit))
        strength, mobile, fighters = strength + attack, mobile + active, fighters + kind.armed
        ready += active * (away <= unit.speed + kind.range)
        elusive += attack * (kind.second_move > 0)
        gap = min(gap, kind.range + kind.second_move if kind.second_move else FAR)
        if tables.interests[enemy_of(side), unit.kind].prize and away < least:
            ward, least = tables.line[ambush_of(tables, weights, unit.along)] if unit.along else unit.hex, away
    stance.elusive, stance.gap = 100 * elusive * may_use(state, side, Tactic.SECOND_MOVE) // max(strength, 1), gap
    stance.fighters = fighters
    stance.ward = _other_ward(state, tables, focus) if ward == NOWHERE else ward
    if ward == NOWHERE and stance.ward != NOWHERE:
        is_exit = stance.ward >= tables.grid.count
        way_out = stance.ward - tables.grid.count
        least = tables.to_way_out[way_out, focus] if is_exit else distance(tables, stance.ward, focus)
    stance.committed = least <= weights.alarm or 100 * ready >= weights.massing * mobile or stance.ward == NOWHERE
    return strength


@inlined
def _count_idle_turns(state: State, tables: Tables, focus: int) -> None:
    """A side that is still drawing nearer to the enemy is not at a standstill. One under fire tires of it sooner."""
    stance = state.stances[state.side]
    away = FAR if focus == NOWHERE else distance(tables, stance.centre, focus)
    if stance.has_attacked | (away < stance.nearest):
        stance.nearest, stance.idle = away, 0
    else:
        stance.idle += 1 + GOADING * has_fought_lately(state)


@inlined
def _caution(state: State, tables: Tables) -> int:
    """Raiders have to come or go sooner or later, so their enemy can wait for them until time runs out."""
    stance, purpose = state.stances[state.side], tables.purposes[state.side]
    overdue = stance.idle * (not tables.purposes[enemy_of(state.side)].raids) - PATIENCE
    most = min((purpose.deadline - state.turn) * CAUTION_STEP, ALWAYS - overdue * CAUTION_LOST)
    return max(min(most, stance.caution + CAUTION_REGAINED, ALWAYS), 0) if purpose.pressed else ALWAYS


@inlined
def _must_face_guns(state: State, tables: Tables) -> bool:
    """Whether the side has no errand but to fight, or is making its run for an exit beyond the enemy."""
    stance, purpose = state.stances[state.side], tables.purposes[state.side]
    return stance.withdrawing & purpose.runs if purpose.raids else not (stance.has_quarry | purpose.runs)


@compiled
def take_stock(state: State, tables: Tables) -> None:
    """For a side that has units in play."""
    stance, purpose = state.stances[state.side], tables.purposes[state.side]
    stance.centre = centre = _centre_of(state, tables, state.side)
    focus, faces_artillery = _size_up_enemy(state, tables, centre)
    strength = _weigh_forces(state, tables, centre if focus == NOWHERE else focus)
    _count_idle_turns(state, tables, focus)
    stance.siege = siege_of(state, tables) if faces_artillery and _must_face_guns(state, tables) else Siege.NONE
    stance.committed |= stance.siege == Siege.STORMING
    survey_threats(state, tables)
    list_marks(state, tables, centre)
    stance.caution, stance.peak = _caution(state, tables), max(stance.peak, strength)
    if purpose.raids:
        stance.withdrawing = should_withdraw(state, tables, focus, strength)
