"""The parts of a turn in which nobody chooses anything."""

from balancer.games.ogre.ground import Hazard
from balancer.games.ogre.layout import Tables, Wave
from balancer.games.ogre.rules.board import distance, equip, is_disabled, loaded_guns, refresh
from balancer.games.ogre.rules.combat import HALVES, defence_of, may_fire, open_to
from balancer.games.ogre.rules.damage import kill
from balancer.games.ogre.rules.movement import check_terrain
from balancer.games.ogre.rules.train import is_stranded, leading_counter
from balancer.games.ogre.schema import SQUADS
from balancer.games.ogre.state import Own, State, Unit
from balancer.kernel.compiler import compiled
from balancer.kernel.dice import below, die
from balancer.kernel.forces import enemy_of, has_room, muster, units_of
from balancer.kernel.lanes import LANES, load, store
from balancer.kernel.limits import NOBODY, SIDES
from balancer.kernel.log import note
from balancer.kernel.state import Fate
from balancer.kernel.victory import occupy


@compiled
def clear_board(state: State, tables: Tables) -> None:
    for start in range(0, tables.grid.width, LANES):
        for side in range(SIDES):
            store(state.load[side], start, 0)
            store(state.present[side], start, 0)
        store(state.cut, start, 0)
        store(state.threat, start, 0)
        store(state.wet, start, load(tables.wet, start))
    for start in range(0, len(tables.structures), LANES):
        store(state.ruined, start, 0)
    for start in range(0, len(tables.line), LANES):
        store(state.line_cut, start, 0)
    state.melee, state.quiet, state.hazards, state.volley.number, state.last_cut = False, 0, 0, 0, 0
    state.train_front, state.train_rear, state.at_risk = NOBODY, NOBODY, NOBODY
    state.train_marker, state.train_moving = tables.rules.train_marker, tables.rules.train_marker > 0
    for side in range(SIDES):
        state.arrivals[side], state.roster_size[side] = 0, 0
        for index in units_of(state, side):
            equip(state, tables, index)
            if not tables.kinds[state.units[index].kind].is_train:
                state.arrivals[side] += tables.groups[state.units[index].group].enters
            elif state.train_front == NOBODY:
                state.train_front = index
            else:
                state.train_rear = index


@compiled
def call_roll(state: State, is_new_turn: bool) -> None:
    """Strike from the rosters the units that are no longer in play."""
    for side in range(SIDES):
        kept, disabled = 0, False
        for position in range(state.roster_size[side]):
            index = state.roster[side, position]
            state.roster[side, kept] = index
            kept += state.units[index].fate == Fate.IN_PLAY
            disabled |= is_disabled(state.units[index])
            if is_new_turn:
                refresh(state.units[index])
        state.roster_size[side], state.has_disabled[side] = kept, disabled


@compiled
def recover(state: State, tables: Tables) -> None:
    side = state.side
    for position in range(state.roster_size[side] * state.has_disabled[side]):
        index = state.roster[side, position]
        unit = state.units[index]
        if is_disabled(unit):
            roll = die(state.dice) if unit.bogged else 0
            unit.disabled, unit.bogged = max(unit.disabled - 1, 0), 0 < roll < tables.rules.recovery
            if state.logging and (roll or not unit.disabled):
                event = note(state, tables, Own.RECOVER, index)
                event.roll, event.result = roll, not unit.bogged


@compiled
def _roll_wave(state: State, tables: Tables, number: int, wave: Wave) -> None:
    row, entry = below(state.dice, wave.rows), below(state.dice, wave.entries)
    if state.logging:
        event = note(state, tables, Own.REINFORCE, NOBODY)
        event.roll, event.kind, event.hex = row + 1, wave.group, wave.hexes[entry]
    for kind in range(tables.kind_count):
        count = tables.wave_counts[number, row, kind]
        while count > 0 and has_room(state, state.side):
            members = min(count, SQUADS if tables.kinds[kind].is_infantry else 1)
            index = muster(state, tables, wave.group, kind, members)
            equip(state, tables, index)
            state.units[index].hex = wave.hexes[entry]
            state.arrivals[state.side] += 1
            count -= members


@compiled
def reinforce(state: State, tables: Tables) -> None:
    purpose = tables.purposes[state.side]
    for number in range(purpose.first_wave, purpose.end_wave):
        if tables.groups[tables.waves[number].group].arrives <= state.turn:
            _roll_wave(state, tables, number, tables.waves[number])


@compiled
def check_hazards(state: State, tables: Tables) -> None:
    for position in range(state.roster_size[state.side] if state.hazards else 0):
        index = state.roster[state.side, position]
        if state.units[index].hazard != Hazard.NONE and state.units[index].fate == Fate.IN_PLAY:
            check_terrain(state, tables, index)
    state.hazards = 0


@compiled
def hold_ground(state: State, tables: Tables) -> None:
    """Armed units that are not disabled occupy objectives."""
    for side in range(SIDES if len(tables.objectives) else 0):
        for position in range(state.roster_size[side]):
            unit = state.units[state.roster[side, position]]
            if unit.fate == Fate.IN_PLAY and tables.kinds[unit.kind].armed and not is_disabled(unit):
                occupy(state, tables, side, unit.hex)


@compiled
def _is_mobile(unit: Unit) -> bool:
    return unit.speed > 0 and not unit.stuck


@compiled
def _strength_against(state: State, tables: Tables, unit: Unit, target: Unit) -> int:
    """What a unit can bring to bear on a target, given time."""
    kind = tables.kinds[unit.kind]
    can_fire = _is_mobile(unit) or is_disabled(unit) or may_fire(state, tables, unit)
    strength = 0
    for system in range(kind.systems if kind.armed and can_fire and unit.fate == Fate.IN_PLAY else 0):
        weapon = kind.weapons[system]
        in_range = _is_mobile(unit) or distance(tables, unit.hex, target.hex) <= weapon.range
        if in_range and weapon.hurts & open_to(state, tables, target):
            strength += HALVES * weapon.attack * loaded_guns(tables, unit, system)
    return strength


@compiled
def _can_be_hurt(state: State, tables: Tables, target: Unit) -> bool:
    if target.fate != Fate.IN_PLAY:
        return False
    kind, side = tables.kinds[target.kind], enemy_of(target.side)
    weakest = 1 if target.treads else max(defence_of(state, tables, target, 0), 1)
    if kind.is_ogre and not target.treads:
        weakest = 1 << 30
        for system in range(kind.systems):
            if target.guns[system]:
                weakest = min(weakest, defence_of(state, tables, target, system))
    strength = 0
    for position in range(state.roster_size[side]):
        strength += _strength_against(state, tables, state.units[state.roster[side, position]], target)
        if strength >= weakest:
            return True
    return False


@compiled
def _can_still_act(state: State, tables: Tables, side: int) -> bool:
    if state.arrivals[side] or tables.purposes[side].first_wave < tables.purposes[side].end_wave:
        return True
    for position in range(state.roster_size[side]):
        unit = state.units[state.roster[side, position]]
        has_errand = tables.kinds[unit.kind].is_ogre or tables.interests[side, unit.kind].errand
        if has_errand and unit.fate == Fate.IN_PLAY and _is_mobile(unit):
            return True
    return False


@compiled
def _is_deadlocked(state: State, tables: Tables) -> bool:
    """Whether neither side can hurt the other, or score in any other way."""
    if state.quiet == 0 or _can_still_act(state, tables, 0) or _can_still_act(state, tables, 1):
        return False
    if state.at_risk != NOBODY and _can_be_hurt(state, tables, state.units[state.at_risk]):
        return False
    for side in range(SIDES):
        for position in range(state.roster_size[side]):
            state.at_risk = state.roster[side, position]
            if _can_be_hurt(state, tables, state.units[state.at_risk]):
                return False
    return leading_counter(state) == NOBODY


@compiled
def check_for_end(state: State, tables: Tables) -> None:
    """A deadlock ends the game, and Ogres without treads then count as destroyed."""
    if tables.rules.stranded_ends_game and is_stranded(state):
        state.over = True
    elif _is_deadlocked(state, tables):
        state.over = True
        if state.logging:
            note(state, tables, Own.DEADLOCK, NOBODY)
        for side in range(SIDES):
            for index in units_of(state, side):
                unit = state.units[index]
                if unit.fate == Fate.IN_PLAY and tables.kinds[unit.kind].is_ogre and not unit.treads:
                    kill(state, tables, index)
    state.quiet += 1
