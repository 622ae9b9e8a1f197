"""What a player makes of a single unit: as a target, and as a watcher with reaction fire in hand."""

from typing import Any

from balancer.games.battlesuit.desk import Roll, Targets
from balancer.games.battlesuit.lore import HARM_ROW
from balancer.games.battlesuit.rules.combat import attack, can_be_attacked, may_react
from balancer.games.battlesuit.state import Mind, Purpose, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.limits import NOBODY

ORDINARY_ATTACK = 8
NEVER = -100
"""The keenness of a unit that cannot react."""
WHOLE = 16
"""Proportions are kept in 16ths."""


@inlined
def add(roll: Roll, index: int, wanted: bool) -> None:
    """Without a branch, which the processor would often guess wrong."""
    roll.units[roll.count] = index
    roll.count += wanted


@inlined
def add_target(targets: Targets, index: int, unit: Unit, wanted: bool) -> None:
    add(targets.usual, index, wanted & (not unit.unusual))
    add(targets.unusual, index, wanted & unit.unusual)


@inlined
def strongest_weapon(unit: Unit) -> int:
    return max(unit.attack, unit.heavy)


@inlined
def wields_in_battle(unit: Unit) -> bool:
    """Whether he has a heavy weapon, and no errand but to use it."""
    return (unit.heavy > 0) & (unit.purpose <= Purpose.STALK)


@inlined
def rank_of(unit: Unit) -> int:
    """1 for a heavy weapon, 2 for the commander, 3 for both."""
    return (unit.heavy > 0) + 2 * unit.precious


@inlined
def tastes_for(state: State, tables: Tables, side: int) -> Any:
    """What `appraise_target` needs that is the same for all of a side's units."""
    weights, lore = state.players[enemy_of(side)].weights, tables.lore
    liking = (weights.at_leaders + 0, weights.at_firepower + 0, weights.at_spotters + 0, weights.at_shocked + 0)
    return liking, lore.nearness[side], lore.prizes[side]


@inlined
def appraise_target(unit: Unit, tastes: Any) -> None:
    """Its worth to the enemy, who does not know which command suit is the commander."""
    (at_leaders, at_firepower, at_spotters, at_shocked), nearness, prizes = tastes
    prize, troubled, defence = prizes[unit.kind], unit.mind != Mind.STEADY, unit.shelter - unit.ecm
    worth = prizes[unit.built].worth + (prize.stake * (2 * WHOLE + (at_leaders * nearness[unit.hex] >> 2)) >> 6)
    worth += (at_firepower * max(prize.attack, unit.heavy) >> 2) + at_spotters * (prize.attack == 0)
    unit.worth = worth * (at_shocked if troubled else WHOLE) >> 4
    unit.defence, unit.column = defence, prize.column + troubled * HARM_ROW + defence


@inlined
def nerves_of(state: State, tables: Tables, side: int) -> Any:
    """What `appraise_watcher` needs that is the same for all of a side's units."""
    weights, numbers = state.players[side].weights, tables.numbers
    detection = numbers.detection * tables.armies[side].improved_detection
    return weights.reaction + 0, weights.patience + 0, detection, numbers.reaction, numbers.heavy_reaction


@inlined
def appraise_watcher(unit: Unit, nerves: Any) -> None:
    """A better weapon waits for a better shot."""
    least, patience, detection, reaction, heavy_reaction = nerves
    basic = max(unit.attack, unit.heavy * heavy_reaction) + detection
    least = max(least + ((basic - ORDINARY_ATTACK) * patience >> 3), 0)
    unit.reacting, unit.keenness = basic + reaction, basic + reaction - least if may_react(unit) else NEVER


@compiled
def reappraise(state: State, tables: Tables, index: int) -> None:
    unit = state.units[index]
    appraise_target(unit, tastes_for(state, tables, unit.side))
    unit.worth *= can_be_attacked(unit)
    if unit.side != state.side:
        appraise_watcher(unit, nerves_of(state, tables, unit.side))
    state.desk.softest = max(state.desk.softest, unit.defence)


@inlined
def fire(state: State, tables: Tables, index: int, target: int, heavy: bool, moment: int) -> None:
    """Attack, and take note of what came of it."""
    if attack(state, tables, index, target, heavy, moment):
        state.desk.hits += 1
        for position in range(state.struck_count):
            reappraise(state, tables, state.struck[position])


@inlined
def is_spare(state: State, weapon: Unit) -> bool:
    """A heavy weapon that nobody can fire."""
    return weapon.partner == NOBODY or state.units[weapon.partner].heavy == 0
