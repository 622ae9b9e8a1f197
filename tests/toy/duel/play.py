from balancer.kernel.compiler import compiled, entry
from balancer.kernel.dice import below, blunders, die
from balancer.kernel.driver import play_games
from balancer.kernel.forces import destroy, enemy_of, is_due, leave, may_use, place, random_hex, units_of
from balancer.kernel.hexes import DIRECTIONS, FAR
from balancer.kernel.limits import NOBODY, NOWHERE, SIDES
from balancer.kernel.log import note, note_option
from balancer.kernel.state import Fate, Happened
from balancer.kernel.victory import occupy, place_site

from .state import Tactic


@compiled
def bring_on(state, tables, index):
    unit = state.units[index]
    anywhere = random_hex(tables, tables.groups[unit.group].zone, state.setting_up[unit.side])
    place(state, tables, index, anywhere if unit.hex == NOWHERE else unit.hex)


@compiled
def set_up(state, tables):
    for site in range(len(tables.objectives)):
        place_site(state, tables, site, random_hex(tables, tables.objectives[site].zone, state.dice))
    for side in range(SIDES):
        for index in units_of(state, side):
            if not tables.groups[state.units[index].group].enters:
                bring_on(state, tables, index)


@compiled
def survey(state, tables, side, hex):
    """The nearest enemy, his distance, and how many enemies have this hex in range."""
    nearest, least, threats = NOBODY, FAR, 0
    for index in units_of(state, enemy_of(side)):
        enemy = state.units[index]
        if enemy.fate == Fate.IN_PLAY:
            distance = tables.grid.distance[hex, enemy.hex]
            threats += distance <= tables.kinds[enemy.kind].range
            if distance < least:
                nearest, least = index, distance
    return nearest, least, threats


@compiled
def score_hex(state, tables, index, hex):
    unit = state.units[index]
    if state.players[unit.side].random:
        return 0
    weights = state.players[unit.side].weights
    _, distance, threats = survey(state, tables, unit.side, hex)
    closing = -weights.closing * (
        tables.to_exit[unit.side, hex] if tables.wants_exit[unit.side, unit.kind] else distance
    )
    shot = weights.shot * (distance <= tables.kinds[unit.kind].range)
    danger = -weights.danger * threats
    if state.explaining:
        parts = note_option(state, tables, index, hex, NOBODY, closing + shot + danger)
        parts.closing, parts.shot, parts.danger = closing, shot, danger
    return closing + shot + danger


@compiled
def move(state, tables, index):
    unit = state.units[index]
    if tables.wants_exit[unit.side, unit.kind] and tables.to_exit[unit.side, unit.hex] == 0:
        leave(state, tables, index)
        return
    best, best_score = unit.hex, score_hex(state, tables, index, unit.hex) * 8 + below(state.choices[unit.side], 8)
    for direction in range(DIRECTIONS):
        hex = tables.grid.neighbours[unit.hex, direction]
        if hex != NOWHERE and tables.passable[hex]:
            score = score_hex(state, tables, index, hex) * 8 + below(state.choices[unit.side], 8)
            if score > best_score:
                best, best_score = hex, score
    state.decisions += 1
    if best != unit.hex:
        unit.hex = best
        if state.logging:
            note(state, tables, Happened.MOVE, index)


@compiled
def shoot(state, tables, index):
    unit = state.units[index]
    kind = tables.kinds[unit.kind]
    target, distance, _ = survey(state, tables, unit.side, unit.hex)
    if kind.attack and distance <= kind.range and not blunders(state, unit.side):
        state.decisions += 1
        roll = die(state.dice)
        if state.logging:
            event = note(state, tables, Happened.ATTACK, index)
            event.target, event.roll, event.amount = target, roll, kind.attack
        if roll <= kind.attack:
            destroy(state, tables, target)


@compiled
def play_phase(state, tables):
    for index in units_of(state, state.side):
        unit = state.units[index]
        if is_due(state, tables, unit):
            bring_on(state, tables, index)
        elif unit.fate == Fate.IN_PLAY and tables.kinds[unit.kind].mobile and may_use(state, unit.side, Tactic.MOVING):
            move(state, tables, index)
        if unit.fate == Fate.IN_PLAY:
            shoot(state, tables, index)
    for side in range(SIDES):
        for index in units_of(state, side):
            if state.units[index].fate == Fate.IN_PLAY:
                occupy(state, tables, side, state.units[index].hex)


@compiled
def redraw_secrets(state, tables, side):
    """Nothing is hidden."""


@entry
def play(tables, batch):
    play_games(set_up, play_phase, redraw_secrets, tables, batch)
