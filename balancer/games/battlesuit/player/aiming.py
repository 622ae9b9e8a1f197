"""Whom to fire at, and whom to target."""

from typing import Any

from balancer.games.battlesuit.lore import NO_STRENGTH
from balancer.games.battlesuit.rules.combat import height_modifier
from balancer.games.battlesuit.rules.ground import distance_between
from balancer.games.battlesuit.rules.sight import is_screened, sees_from_anywhere
from balancer.games.battlesuit.state import Roll, State, Tactic, Unit
from balancer.games.battlesuit.tables import Tables
from balancer.games.battlesuit.terrain import SEEN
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


@compiled
def exact_line(state: State, tables: Tables, unit: Unit, foe: Unit) -> tuple[int, bool]:
    numbers, seen = tables.numbers, sees_from_anywhere(state, tables, unit, foe)
    modifier = height_modifier(numbers, foe.level - unit.level, foe.jump > 0) if seen else numbers.no_sight
    return modifier + numbers.range[distance_between(tables, unit.hex, foe.hex)], seen


@inlined
def line_of_fire(state: State, tables: Tables, unit: Unit, foe: Unit, exact: bool) -> tuple[int, bool]:
    """The modifier for sight, height and range, and whether there is sight. Unless `exact`, counters are overlooked."""
    if exact | unit.unusual | foe.unusual:
        return exact_line(state, tables, unit, foe)
    lie = tables.terrain.lies[unit.hex, foe.hex]
    return tables.lore.firing[lie] + 0, lie & SEEN != 0


@inlined
def _weigh(state: State, tables: Tables, unit: Unit, foes: Roll, shot: Any, exact: bool) -> tuple[int, int]:
    """The best plain shot, and with `support` of 0 or more the best enemy to target. Value is harm times worth."""
    strength, bonus, support = shot
    harm, indirect = tables.lore.harm, may_use(state, unit.side, Tactic.INDIRECT_FIRE)
    lead = NO_STRENGTH + state.desk.lead + SUPPORT_MODIFIER
    best_shot, best_mark = NOBODY, NOBODY
    for position in range(foes.count):
        index = foes.units[position]
        foe = state.units[index]
        modifier, seen = line_of_fire(state, tables, unit, foe, exact)
        row, column, marked = harm[foe.profile], NO_STRENGTH + strength + modifier + foe.defence, foe.targeted > 0
        value = row[column + bonus * marked] * foe.worth * (seen | indirect)
        best_shot = max(best_shot, value << UNIT_BITS | index)
        if support >= 0:
            value = (row[column + bonus] + (row[lead + foe.defence] * support >> 6)) * foe.worth * (seen & (not marked))
            best_mark = max(best_mark, value << UNIT_BITS | index)
    return best_shot, best_mark


@compiled
def _weigh_exactly(state: State, tables: Tables, unit: Unit, foes: Roll, shot: Any) -> tuple[int, int]:
    return _weigh(state, tables, unit, foes, shot, True)


@inlined
def _is_misjudged(state: State, tables: Tables, unit: Unit, choice: int) -> bool:
    """Whether a hard-cover counter takes away the sight that the choice counted on."""
    if value_of(choice) == 0:
        return False
    foe = state.units[chosen(choice)]
    return is_screened(state, tables, unit, foe) and tables.terrain.lies[unit.hex, foe.hex] & SEEN != 0


@compiled
def best_shot(state: State, tables: Tables, unit: Unit, foes: Roll, strength: int, bonus: int) -> int:
    shot, _ = _weigh(state, tables, unit, foes, (strength, bonus, -1), False)
    if state.screen_count and _is_misjudged(state, tables, unit, shot):
        shot, _ = _weigh_exactly(state, tables, unit, foes, (strength, bonus, -1))
    return shot


@compiled
def best_shot_and_mark(state: State, tables: Tables, unit: Unit, strength: int) -> tuple[int, int]:
    """For a unit that stands still. Each enemy already targeted makes another worth less to the rest."""
    desk = state.desk
    support = state.players[unit.side].weights.support * min(max(desk.shooters, 0), SUPPORTERS) >> min(desk.marks, 8)
    terms = (strength, tables.numbers.targeted, max(support, unit.attack == 0))
    shot, mark = _weigh(state, tables, unit, desk.foes, terms, False)
    if state.screen_count and (_is_misjudged(state, tables, unit, shot) or _is_misjudged(state, tables, unit, mark)):
        return _weigh_exactly(state, tables, unit, desk.foes, terms)
    return shot, mark


@compiled
def explain_shot(state: State, tables: Tables, index: int, choice: int, shots: int, support: int) -> None:
    if value_of(choice):
        parts = note_option(state, tables, index, state.units[index].hex, chosen(choice), shots + support)
        parts.shot, parts.support = shots, support
