"""Whom to fire at, and whom to target."""

from typing import Any

from balancer.games.battlesuit.lore import HOPELESS
from balancer.games.battlesuit.rules.combat import height_modifier
from balancer.games.battlesuit.rules.ground import distance_between
from balancer.games.battlesuit.rules.sight import is_screened, sees, sees_from_anywhere
from balancer.games.battlesuit.state import State, Tactic, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.games.battlesuit.terrain import SEEN, Lie
from balancer.kernel.compiler import compiled, inlined
from balancer.kernel.forces import may_use
from balancer.kernel.limits import NOBODY
from balancer.kernel.log import note_option

UNIT_BITS = 11
"""A choice is its value shifted up by this, with the unit in the low bits, so that `max` picks both."""
SUPPORTERS = 4
"""Targeting is worth more for each man yet to fire, up to this many."""
SUPPORT_MODIFIER = -2
"""What their shots at a targeted enemy are taken to come to, for sight, height and range."""


@inlined
def chosen(choice: int) -> int:
    return choice & (1 << UNIT_BITS) - 1


@inlined
def value_of(choice: int) -> int:
    return choice >> UNIT_BITS


@inlined
def _line_modifier(tables: Tables, unit: Unit, foe: Unit, distance: int, seen: bool, indirect: bool) -> int:
    numbers = tables.numbers
    unseen = numbers.no_sight if indirect else HOPELESS
    height = height_modifier(numbers, foe.level - unit.level, foe.jump > 0)
    return unseen + (height - unseen) * seen + numbers.range[distance]


@inlined
def judge_line(tables: Tables, unit: Unit, foe: Unit, indirect: bool) -> tuple[int, bool]:
    """The modifier for sight, height and range, and whether there is sight, for units at any height.

    It is judged over the printed ground, and as if the one nearer to standing height were standing.
    """
    swap = unit.lift < foe.lift
    viewer, eye = (foe.hex, foe.eye) if swap else (unit.hex, unit.eye)
    distance = distance_between(tables, unit.hex, foe.hex)
    clear = eye >= tables.terrain.eye_needed[unit.hex + foe.hex - viewer, viewer]
    seen = (clear & (not unit.hidden | foe.hidden)) | (distance <= 1)
    return _line_modifier(tables, unit, foe, distance, seen, indirect), seen


@inlined
def _line_to_usual(tables: Tables, unit: Unit, foe: Unit, aiming: Any) -> tuple[int, bool]:
    """`judge_line`, in fewer steps, for a foe who stands on printed ground."""
    distance = distance_between(tables, unit.hex, foe.hex)
    clear = unit.eye >= tables.terrain.eye_needed[foe.hex, unit.hex]
    seen = (clear & (not unit.hidden | foe.hidden)) | (distance <= 1)
    lie = Lie.LEVEL + (unit.level != foe.level) + (unit.level > foe.level)
    return aiming[lie * seen] + tables.numbers.range[distance], seen


@inlined
def _weigh_one(state: State, tables: Tables, index: int, line: Any, shot: Any, best: Any) -> tuple[int, int]:
    """Keep the best plain shot, and with `support` of 0 or more the best enemy to target. Value is harm times worth."""
    (modifier, seen), (strength, bonus, support), (plain, mark) = line, shot, best
    foe, harms = state.units[index], tables.lore.harms
    column, marked = foe.column + strength + modifier, foe.targeted > 0
    plain = max(plain, harms[column + bonus * marked] * foe.worth << UNIT_BITS | index)
    if support >= 0:
        harm = harms[column + bonus] + (harms[foe.column + state.desk.lead + SUPPORT_MODIFIER] * support >> 6)
        mark = max(mark, harm * foe.worth * (seen & (not marked)) << UNIT_BITS | index)
    return plain, mark


@inlined
def _weigh(state: State, tables: Tables, unit: Unit, shot: Any) -> tuple[int, int]:
    """Over `desk.targets`."""
    usual, unusual = state.desk.targets.usual, state.desk.targets.unusual
    indirect, best = may_use(state, unit.side, Tactic.INDIRECT_FIRE), (NOBODY + 0, NOBODY + 0)
    lies, aiming = tables.terrain.lies[unit.hex], tables.lore.aiming[0 + indirect]
    if unit.unusual:
        for position in range(usual.count):
            index = usual.units[position]
            best = _weigh_one(
                state, tables, index, _line_to_usual(tables, unit, state.units[index], aiming), shot, best
            )
    else:
        for position in range(usual.count):
            index = usual.units[position]
            lie = lies[state.units[index].hex]
            best = _weigh_one(state, tables, index, (aiming[lie] + 0, lie & SEEN != 0), shot, best)
    for position in range(unusual.count):
        index = unusual.units[position]
        best = _weigh_one(state, tables, index, judge_line(tables, unit, state.units[index], indirect), shot, best)
    return best


@compiled
def weigh_exactly(state: State, tables: Tables, unit: Unit, index: int, shot: Any, best: Any) -> tuple[int, int]:
    foe, indirect = state.units[index], may_use(state, unit.side, Tactic.INDIRECT_FIRE)
    seen = sees(state, tables, unit, foe)
    modifier = _line_modifier(tables, unit, foe, distance_between(tables, unit.hex, foe.hex), seen, indirect)
    return _weigh_one(state, tables, index, (modifier, seen), shot, best)


@compiled
def _weigh_all_exactly(state: State, tables: Tables, unit: Unit, shot: Any) -> tuple[int, int]:
    """A counter can only spoil a shot, so one that is no improvement over the printed ground needs no second look."""
    usual, unusual, best = state.desk.targets.usual, state.desk.targets.unusual, (NOBODY + 0, NOBODY + 0)
    for position in range(-usual.count, unusual.count):
        index = usual.units[~position] if position < 0 else unusual.units[position]
        lie = tables.terrain.lies[unit.hex, state.units[index].hex]
        plain, mark = _weigh_one(state, tables, index, (tables.lore.firing[lie] + 0, lie & SEEN != 0), shot, best)
        if (plain > best[0]) | (mark > best[1]) | unit.unusual | (position >= 0):
            best = weigh_exactly(state, tables, unit, index, shot, best)
    return best


@inlined
def is_misjudged(state: State, tables: Tables, unit: Unit, foe: Unit) -> bool:
    """Whether a line that was judged clear is not: a counter is in the way, or neither unit is standing."""
    if unit.unusual | foe.unusual | (tables.numbers.cover_depth > 0):
        return judge_line(tables, unit, foe, True)[1] and not sees_from_anywhere(state, tables, unit, foe)
    return tables.terrain.lies[unit.hex, foe.hex] & SEEN != 0 and is_screened(state, tables, unit, foe)


@inlined
def _is_mistaken(state: State, tables: Tables, unit: Unit, choice: int) -> bool:
    return value_of(choice) > 0 and is_misjudged(state, tables, unit, state.units[chosen(choice)])


@inlined
def _could_be_mistaken(state: State, tables: Tables, unit: Unit) -> bool:
    return (state.screen_count > 0) | (unit.lift > 0) | (tables.numbers.cover_depth > 0)


@compiled
def best_shot(state: State, tables: Tables, unit: Unit, strength: int, bonus: int) -> int:
    shot, _ = _weigh(state, tables, unit, (strength, bonus, -1))
    if _could_be_mistaken(state, tables, unit) and _is_mistaken(state, tables, unit, shot):
        shot, _ = _weigh_all_exactly(state, tables, unit, (strength, bonus, -1))
    return shot


@compiled
def best_shot_and_mark(state: State, tables: Tables, unit: Unit, strength: int) -> tuple[int, int]:
    """For a unit that stands still. Each enemy already targeted makes another worth less to the rest."""
    desk = state.desk
    support = state.players[unit.side].weights.support * min(max(desk.shooters, 0), SUPPORTERS) >> min(desk.marks, 8)
    terms = (strength, tables.numbers.targeted, max(support, unit.attack == 0))
    shot, mark = _weigh(state, tables, unit, terms)
    if _could_be_mistaken(state, tables, unit) and (
        _is_mistaken(state, tables, unit, shot) or _is_mistaken(state, tables, unit, mark)
    ):
        return _weigh_all_exactly(state, tables, unit, terms)
    return shot, mark


@compiled
def explain_shot(state: State, tables: Tables, index: int, choice: int, shots: int, support: int) -> None:
    if value_of(choice):
        parts = note_option(state, tables, index, state.units[index].hex, chosen(choice), shots + support)
        parts.shot, parts.support = shots, support
