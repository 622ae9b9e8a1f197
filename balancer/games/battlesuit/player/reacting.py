"""5.02: reaction fire. The side that is not moving is offered every chance, and holds its fire for a good one."""

from balancer.games.battlesuit.player.aiming import best_shot, chosen, is_misjudged, judge_line, value_of
from balancer.games.battlesuit.player.appraisal import NEVER, add, add_target, appraise_target, fire, tastes_for
from balancer.games.battlesuit.player.fields import THREAT_ZERO
from balancer.games.battlesuit.player.survey import HEAVIES
from balancer.games.battlesuit.rules.combat import is_exposed, is_fit, may_react, reaction_heavy
from balancer.games.battlesuit.state import Cover, Mind, Moment, State, Tactic, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import below, blunders
from balancer.kernel.forces import enemy_of, may_use
from balancer.kernel.limits import NOBODY
from balancer.kernel.state import Fate

LAST_CHANCE = 20
"""Added to every watcher's keenness when the enemy is about to leave the map or wreck a bunker."""
ALREADY_HIT = -4
"""For an enemy who has been stopped already, or is unarmed: better ones may follow."""
RANDOM_ODDS = 6


@inlined
def _react(state: State, tables: Tables, index: int, target: int, moment: int) -> None:
    unit = state.units[index]
    unit.keenness = NEVER
    fire(state, tables, index, target, reaction_heavy(tables, unit) > unit.attack, moment)


@compiled
def _react_at_random(state: State, tables: Tables, target: int, moment: int) -> None:
    stream, watchers = state.choices[enemy_of(state.side)], state.desk.watchers
    while state.units[target].fate == Fate.IN_PLAY and watchers.count and below(stream, RANDOM_ODDS) == 0:
        index = watchers.units[below(stream, watchers.count)]
        if may_react(state.units[index]):
            heavy = reaction_heavy(tables, state.units[index]) > 0 and below(stream, RANDOM_ODDS) > 0
            fire(state, tables, index, target, heavy, moment)


@inlined
def _temptation(state: State, tables: Tables, unit: Unit) -> int:
    """What is added to a watcher's keenness for this target, but for the line between them."""
    leaving = tables.lore.runs[unit.side, unit.kind] & (tables.lore.to_exit[unit.side, unit.hex] == 0)
    urgent = (leaving | (state.cover[unit.hex] == Cover.BUNKER)) & (not unit.doing.hit)
    spent = unit.doing.hit | (unit.mind != Mind.STEADY) | (unit.attack == 0)
    return unit.shelter - unit.ecm + LAST_CHANCE * urgent + ALREADY_HIT * spent


@inlined
def _vigil(state: State, target: Unit) -> int:
    """Heavy weapons are not drawn by lesser targets while one of the enemy's has yet to move or fire."""
    heavies, to_come = state.desk.queues[HEAVIES], False
    for position in range(heavies.count):
        unit = state.units[heavies.units[position]]
        to_come |= is_fit(unit) & (not is_exposed(unit))
    return state.players[enemy_of(state.side)].weights.vigil * (to_come & (target.heavy == 0))


@inlined
def _keenest_watcher(state: State, tables: Tables, target: Unit, temptation: int) -> int:
    """Of those with a shot good enough for them, the one who most exceeds his need. Drops those who are spent."""
    desk, watchers = state.desk, state.desk.watchers
    indirect, defence = may_use(state, enemy_of(state.side), Tactic.INDIRECT_FIRE), target.shelter - target.ecm
    aiming, needed = tables.lore.aiming[0 + indirect], -temptation - tables.numbers.downhill
    vigil, readiest = _vigil(state, target), NEVER
    kept, best, keenest, unusual, hex = 0, -1, NEVER, target.unusual, target.hex
    for position in range(watchers.count):
        index = watchers.units[position]
        unit = state.units[index]
        watchers.units[kept] = index
        kept, keenest = kept + (unit.keenness > NEVER), max(keenest, unit.keenness)
        if unit.unusual | unusual:
            modifier = judge_line(tables, unit, target, indirect)[0] if unit.keenness >= needed else NEVER
        else:
            modifier = aiming[tables.terrain.lies[unit.hex, hex]]
        readiness = unit.keenness - vigil * (unit.heavy > 0)
        margin = min(readiness + modifier + temptation, (unit.reacting + modifier + defence) * NOBODY)
        readiest = max(readiest, readiness)
        best = max(best, margin * NOBODY + index)
    watchers.count, desk.keenest, desk.readiest = kept, keenest, readiest
    return best % NOBODY if best >= 0 else NOBODY


@compiled
def _consider(state: State, tables: Tables, target: int, moment: int) -> None:
    unit, side = state.units[target], enemy_of(state.side)
    if state.players[side].random:
        _react_at_random(state, tables, target, moment)
        return
    while unit.fate == Fate.IN_PLAY:
        index = _keenest_watcher(state, tables, unit, _temptation(state, tables, unit))
        if index == NOBODY or blunders(state, side) or is_misjudged(state, tables, state.units[index], unit):
            return
        _react(state, tables, index, target, moment)


@inlined
def offer_reaction(state: State, tables: Tables, target: int, moment: int) -> None:
    """B14. Most chances are let go at a glance: even the keenest watcher could not have a good enough shot."""
    unit, desk, numbers = state.units[target], state.desk, tables.numbers
    line = numbers.no_sight + (numbers.downhill - numbers.no_sight) * ((desk.sighted[unit.hex] > 0) | unit.unusual)
    urgent = (tables.lore.to_exit[unit.side, unit.hex] == 0) | (state.cover[unit.hex] == Cover.BUNKER)
    temptation = unit.shelter - unit.ecm + LAST_CHANCE * urgent
    strongest = max(desk.strongest[unit.hex], desk.sky_menace * unit.unusual) - THREAT_ZERO + numbers.reaction
    desk.readiest = desk.keenest if unit.heavy else desk.readiest
    if min(desk.readiest + line, strongest - desk.least_reaction) + temptation >= 0:
        _consider(state, tables, target, moment)


@inlined
def _list_exposed(state: State, tables: Tables) -> int:
    """Makes them the `desk.targets`. Returns the best modifier that any of them could offer."""
    desk, best, tastes = state.desk, NEVER, tastes_for(state, tables, state.side)
    desk.targets.usual.count = desk.targets.unusual.count = desk.scratch.count = 0
    for queue in range(len(desk.queues)):
        for position in range(desk.queues[queue].count):
            index = desk.queues[queue].units[position]
            add(desk.scratch, index, is_exposed(state.units[index]))
    for position in range(desk.scratch.count):
        unit = state.units[desk.scratch.units[position]]
        appraise_target(unit, tastes)
        add_target(desk.targets, desk.scratch.units[position], unit, True)
        best = max(best, unit.defence)
    return best + tables.numbers.downhill


@compiled
def spend_reactions(state: State, tables: Tables) -> None:
    """5.023: at the end of the turn there is nothing to wait for."""
    desk, side = state.desk, enemy_of(state.side)
    if desk.watchers.count == 0:
        return
    best = _list_exposed(state, tables)
    if state.players[side].random:
        for position in range(desk.scratch.count):
            _react_at_random(state, tables, desk.scratch.units[position], Moment.CLOSING)
        return
    desk.scratch.count = 0
    for position in range(desk.watchers.count):
        unit = state.units[desk.watchers.units[position]]
        add(desk.scratch, desk.watchers.units[position], (unit.keenness > NEVER) & (unit.reacting + best >= 0))
    for position in range(desk.scratch.count):
        unit = state.units[desk.scratch.units[position]]
        if unit.keenness > NEVER and not blunders(state, side):
            shot = best_shot(state, tables, unit, unit.reacting, 0)
            if value_of(shot):
                _react(state, tables, desk.scratch.units[position], chosen(shot), Moment.CLOSING)
