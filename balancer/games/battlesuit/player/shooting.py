"""A sensible player's fire in his own turn."""

from balancer.games.battlesuit.player.aiming import (
    best_shot,
    best_shot_and_mark,
    chosen,
    explain_shot,
    value_of,
    weigh_exactly,
)
from balancer.games.battlesuit.player.appraisal import fire
from balancer.games.battlesuit.player.reacting import offer_reaction
from balancer.games.battlesuit.rules.combat import is_exposed, may_fire, may_target, target_enemy
from balancer.games.battlesuit.rules.sight import sees
from balancer.games.battlesuit.rules.weapons import heavy_strength, own_strength
from balancer.games.battlesuit.state import Moment, State, Tactic, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.dice import blunders
from balancer.kernel.forces import may_use
from balancer.kernel.limits import NOBODY

NO_WEAPON = -40
"""A strength at which nothing can be hurt."""


@inlined
def _strength(state: State, tables: Tables, unit: Unit) -> int:
    """Of the best weapon that he may fire now, with the modifiers that do not depend on the target."""
    numbers, basic = tables.numbers, max(own_strength(unit), heavy_strength(state, unit))
    detection = numbers.detection * tables.armies[unit.side].improved_detection
    return basic + numbers.shaken * unit.doing.shaken + detection if basic else NO_WEAPON


@compiled
def open_fire(state: State, tables: Tables, index: int, target: int, heavy: bool) -> None:
    """A shot, and the enemy's answer."""
    fire(state, tables, index, target, heavy, Moment.OWN_TURN)
    offer_reaction(state, tables, index, Moment.INTERRUPT)


@inlined
def _is_worth_firing(state: State, unit: Unit, shot: int) -> bool:
    """A man who neither moves nor fires cannot be shot in reaction, so he does not give that up for a feeble shot."""
    if value_of(shot) == 0:
        return False
    least = state.players[unit.side].weights.discipline * state.desk.caution >> 4
    return is_exposed(unit) | (value_of(shot) >= least * state.units[chosen(shot)].worth)


@inlined
def _take_shot(state: State, tables: Tables, index: int, shot: int) -> None:
    unit = state.units[index]
    open_fire(state, tables, index, chosen(shot), heavy_strength(state, unit) > own_strength(unit))


@inlined
def _is_hopeless(state: State, tables: Tables, unit: Unit) -> bool:
    """Whether he could not hurt even the softest enemy, so that there is no need to look at each."""
    desk, numbers = state.desk, tables.numbers
    line = numbers.downhill if (desk.sighted[unit.hex] > 0) | unit.unusual else numbers.no_sight
    return _strength(state, tables, unit) + line + desk.softest + numbers.targeted * (desk.marks > 0) < 0


@compiled
def shoot(state: State, tables: Tables, index: int) -> int:
    """One shot at the best target, if he may fire and it is worth it. Returns his choice, or NOBODY."""
    unit = state.units[index]
    if may_fire(unit) & (not _is_hopeless(state, tables, unit)):
        bonus = tables.numbers.targeted * (not unit.doing.shaken)
        shot = best_shot(state, tables, unit, _strength(state, tables, unit), bonus)
        if state.explaining:
            explain_shot(state, tables, index, shot, value_of(shot), 0)
        if _is_worth_firing(state, unit, shot):
            _take_shot(state, tables, index, shot)
            return shot
    return NOBODY


@inlined
def _target_and_fire(state: State, tables: Tables, index: int, mark: int) -> None:
    unit = state.units[index]
    target_enemy(state, tables, index, chosen(mark))
    state.desk.marks += 1
    terms = (_strength(state, tables, unit), tables.numbers.targeted, -1)
    shot, _ = weigh_exactly(state, tables, unit, chosen(mark), terms, (NOBODY + 0, NOBODY + 0))
    if may_fire(unit) and _is_worth_firing(state, unit, shot):
        _take_shot(state, tables, index, shot)


@compiled
def stand_and_fight(state: State, tables: Tables, index: int) -> None:
    """6.05, 6.06: target one enemy and fire at him, or fire twice."""
    unit, side = state.units[index], state.side
    shots = 1 + may_use(state, side, Tactic.DOUBLE_FIRE)
    shot, hits = NOBODY, state.desk.hits
    sighted = (state.desk.sighted[unit.hex] > 0) | unit.unusual
    if sighted & may_target(unit) & may_use(state, side, Tactic.TARGETING) and not blunders(state, side):
        shot, mark = best_shot_and_mark(state, tables, unit, _strength(state, tables, unit))
        if state.explaining:
            explain_shot(state, tables, index, shot, shots * value_of(shot), 0)
            explain_shot(state, tables, index, mark, 0, value_of(mark))
        if value_of(mark) > shots * value_of(shot) and sees(state, tables, unit, state.units[chosen(mark)]):
            _target_and_fire(state, tables, index, mark)
            return
        if may_fire(unit) and _is_worth_firing(state, unit, shot):
            _take_shot(state, tables, index, shot)
    elif unit.doing.shots == 0:
        shot = shoot(state, tables, index)
    if 0 < unit.doing.shots < shots:
        if (state.desk.hits == hits) & (value_of(shot) > 0):
            _take_shot(state, tables, index, shot)  # Nothing has changed, so it is still the best.
        else:
            shoot(state, tables, index)
