"""What a player makes of a single unit: as a target, and as a watcher with reaction fire in hand."""

from balancer.games.battlesuit.desk import Roll, Targets
from balancer.games.battlesuit.lore import HARM_ROW, NO_STRENGTH
from balancer.games.battlesuit.rules.combat import attack, can_be_attacked, may_react, reaction_heavy
from balancer.games.battlesuit.state import Mind, State, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import enemy_of
from balancer.kernel.limits import NOBODY

ANY_TARGET = 8
NEAR_GOAL = 24
"""A target counts as a leader within this distance of its goal."""
COMMAND_WORTH = 12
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
def appraise_target(state: State, tables: Tables, unit: Unit) -> None:
    """Its worth to the enemy, who does not know which command suit is the commander."""
    side, lore = unit.side, tables.lore
    weights, troubled = state.players[enemy_of(side)].weights, unit.mind != Mind.STEADY
    nearness = max(NEAR_GOAL - lore.to_goal[side, unit.hex], 0)
    stake = lore.stakes[side, unit.kind] * (2 * WHOLE + (weights.at_leaders * nearness >> 2)) >> 6
    leads = tables.armies[side].command_control & tables.numbers.kinds[unit.built].commands
    weapon = tables.numbers.kinds[unit.kind].attack
    worth = ANY_TARGET + stake + (weights.at_firepower * max(weapon, unit.heavy) >> 2) + COMMAND_WORTH * leads
    worth += weights.at_spotters * (weapon == 0)
    worth = worth * (WHOLE + (weights.at_shocked - WHOLE) * troubled) >> 4
    unit.worth = worth * can_be_attacked(unit)
    unit.defence = unit.shelter - unit.ecm
    unit.column = ((side * tables.kind_count + unit.kind) * 2 + troubled) * HARM_ROW + NO_STRENGTH + unit.defence


@inlined
def reaction_strength(tables: Tables, unit: Unit) -> int:
    detection = tables.numbers.detection * tables.armies[unit.side].improved_detection
    return max(unit.attack, reaction_heavy(tables, unit)) + tables.numbers.reaction + detection


@inlined
def appraise_watcher(state: State, tables: Tables, unit: Unit) -> None:
    """A better weapon waits for a better shot."""
    weights, strength = state.players[unit.side].weights, reaction_strength(tables, unit)
    least = weights.reaction + ((strength - tables.numbers.reaction - ORDINARY_ATTACK) * weights.patience >> 3)
    unit.reacting, unit.keenness = strength, strength - max(least, 0) if may_react(unit) else NEVER


@compiled
def reappraise(state: State, tables: Tables, index: int) -> None:
    appraise_target(state, tables, state.units[index])
    appraise_watcher(state, tables, state.units[index])
    state.desk.softest = max(state.desk.softest, state.units[index].defence)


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
