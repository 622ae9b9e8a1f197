"""Refuses what no game can play: unknown names, empty zones, and sizes past the limits."""

from balancer.kernel import limits
from balancer.scenario.board import Board
from balancer.scenario.conditions import Selection
from balancer.scenario.errors import BadKey, Key, nearest, require, unknown
from balancer.scenario.layers import leaves
from balancer.scenario.maps import hex_named
from balancer.scenario.schema import DRAW, MAIN, Group, Spec
from balancer.scenario.zones import Places

RESERVED = (DRAW, "unfinished", "random")
MAX_TESTS = (limits.MAX_COUNTERS - 4) // 2


def _check_sides(spec: Spec) -> None:
    names = list(spec.sides)
    for extra in names[limits.SIDES :]:
        require(("sides", extra), "side", extra, names[: limits.SIDES])
    if len(names) < limits.SIDES:
        raise BadKey(("sides",), "a scenario has two sides. Add a table [sides.NAME].")
    for name, side in spec.sides.items():
        if name in RESERVED:
            raise BadKey(("sides", name), f"'{name}' has another meaning here. Rename the side.")
        if MAIN in side.groups:
            raise BadKey(("sides", name, "groups", MAIN), "this is the name of the side's own list. Rename the group.")
    require(("first",), "side", spec.first, [*names, "random"])
    if not 0 <= spec.band[0] <= spec.band[1] <= 100 or spec.band[1] <= 1:
        raise BadKey(("band",), "give the lower and the upper score in percent, as in [45, 55].")


def _check_place(places: Places, names: list[str], key: Key) -> None:
    if names and not places.mask(names, key).any():
        raise BadKey(key, f"no hex of this map lies in {', '.join(names)}. Change the zone or the map.")


def _check_group(spec: Spec, places: Places, key: Key, group: Group) -> None:
    siblings = spec.sides[str(key[1])].groups.keys() - {key[-1]}
    match = nearest(str(key[-1]), siblings) if len(key) > 2 else None
    if match and not group.model_fields_set & {"forces", "budget"}:
        raise BadKey(key, f"did you mean '{match}'? If not, give this group its forces.")
    for table in ("forces", "at"):
        for name in getattr(group, table):
            require((*key, table, name), "unit type", name, spec.units)
    for name in group.buy:
        require((*key, "buy"), "unit type", name, spec.units)
        if spec.units[name].cost is None:
            raise BadKey((*key, "buy"), f"{name} has no price. Set units.{name}.cost.")
    if group.budget and not group.buy:
        raise BadKey((*key, "budget"), "there is nothing to spend it on. List unit types under buy.")
    for name, labels in group.at.items():
        for label in labels:
            hex_named(places.board, label, (*key, "at", name))
        if len(labels) > group.forces.get(name, 0):
            raise BadKey((*key, "at", name), f"this pins {len(labels)} units, more than forces lists. Pin fewer.")
    if group.set_up and group.enter:
        raise BadKey((*key, "enter"), 'give set-up or enter, not both. The value "unset" removes an inherited key.')
    if group.arrives > 1 and not (group.enter or spec.starts_off_map(group)):
        raise BadKey((*key, "arrives"), "only a group that enters can arrive later. Give enter in place of set-up.")
    unpinned = sum(group.forces.values()) - sum(map(len, group.at.values()))
    if (unpinned or group.budget) and not (group.set_up or group.enter or spec.starts_off_map(group)):
        fix = "say where these units start, with set-up or enter"
        raise BadKey(key, f"did you mean '{match}'? If not, {fix}." if match else f"{fix}.")
    _check_place(places, group.set_up, (*key, "set-up"))
    _check_place(places, group.enter, (*key, "enter"))


def most_units(spec: Spec, side: str) -> int:
    """The most units that a side's lists and budgets can muster."""
    groups = [group for _, owner, _, group in spec.all_groups() if owner == side]
    cheapest = [min((spec.units[name].cost_in_hundredths() or 1 for name in group.buy), default=1) for group in groups]
    bought = (round(group.budget * limits.POINT) // cost for group, cost in zip(groups, cheapest, strict=True))
    return sum(bought) + sum(sum(group.forces.values()) for group in groups)


def _check_sizes(spec: Spec) -> None:
    if len(spec.units) > limits.MAX_KINDS:
        raise BadKey(("units",), f"there may be up to {limits.MAX_KINDS} unit types, the game's own included.")
    if len(list(spec.all_groups())) > limits.MAX_GROUPS:
        raise BadKey(("sides",), f"there may be up to {limits.MAX_GROUPS} groups in all.")
    for side in spec.sides:
        if (count := most_units(spec, side)) > limits.MAX_SIDE_UNITS:
            raise BadKey(("sides", side), f"this side can have {count:,} units; the limit is {limits.MAX_SIDE_UNITS}.")
    conditions = list(spec.all_conditions())
    for key, _ in conditions:
        if sum(part in ("all", "any", "not") for part in key) > limits.MAX_NESTING:
            raise BadKey(key[:3], f"conditions may be nested up to {limits.MAX_NESTING} deep.")
    counted = {
        (c.measure, c.adding, repr([getattr(c, name) for name in Selection.model_fields])) for _, c in conditions
    }
    if len(counted) > MAX_TESTS or len(conditions) > 1000:
        raise BadKey(("victory",), f"victory may have up to 1,000 conditions, on {MAX_TESTS} different measures.")


def _check_selection(spec: Spec, places: Places, key: Key, selection: Selection, side: str) -> None:
    labels = [*spec.units, *sorted({"armed"}.union(*(unit.traits() for unit in spec.units.values())))]
    for name, words in (("units", selection.units), ("except", selection.except_)):
        for word in words:
            require((*key, name), "unit type or tag", word, labels)
    for word in selection.groups:
        require((*key, "groups"), f"group of {side}", word, [MAIN, *spec.sides[side].groups])
    for word in selection.objectives:
        require((*key, "objectives"), "objective", word, spec.objectives)
    _check_place(places, selection.by, (*key, "by"))


def _check_victory(spec: Spec, places: Places) -> None:
    names = [level.level for level in spec.levels()]
    for position, level in enumerate(spec.victory):
        require(("victory", position, "winner"), "side", level.winner, [*spec.sides, DRAW])
        if level.when is None and position < len(spec.victory) - 1:
            raise BadKey(("victory", position), "only the last level may have no condition. Add the key when.")
        if (names.count(level.level) > 1 and level.level != DRAW) or level.level == "unfinished":
            raise BadKey(("victory", position, "level"), f"the name '{level.level}' is taken. Choose another.")
    for key, condition in spec.all_conditions():
        if condition.measure:
            measure, side = condition.measure
            require((*key, measure), "side", side, spec.sides)
            _check_selection(spec, places, key, condition, side)
            if measure == "held" and not spec.objectives:
                raise BadKey((*key, measure), "there is nothing to hold. Add a table [objectives.NAME].")
    for position, award in enumerate(spec.points):
        require(("points", position, "side"), "side", award.side, spec.sides)
        counted = spec.enemy_of(award.side) if award.for_ == "destroyed" else award.side
        _check_selection(spec, places, ("points", position), award, counted)


def _words_used(spec: Spec) -> set[str]:
    values = (value if isinstance(value, list) else [value] for _, value in leaves(spec.as_written()))
    return {word for words in values for word in words if isinstance(word, str)}


def check_new_unit(spec: Spec, name: str, *, is_set: bool) -> None:
    """A misspelt name would make a type that nobody fields, and the change would be lost without a word.

    `is_set` says that the type exists only because `--set` gave one of its keys.
    """
    if spec.units[name].like or any(name in group.forces for *_, group in spec.all_groups()):
        return
    others = [other for other in spec.units if other != name]
    if name not in _words_used(spec) and (is_set or nearest(name, others)):
        fix = "If it is meant to be new, give it like, or list it in a side's forces."
        raise BadKey(("units", name), f"{unknown('unit type', name, others)} {fix}")


def _check_zones(spec: Spec, places: Places) -> None:
    used = _words_used(spec)
    for name in spec.zones:
        places.mask([name])
        if name not in used and (match := nearest(name, used & spec.zones.keys())):
            raise BadKey(("zones", name), f"nothing uses this zone. Did you mean '{match}'? If not, remove it.")


def check(spec: Spec, board: Board) -> None:
    places = Places(board, spec.zones)
    _check_sides(spec)
    _check_zones(spec, places)
    for key, _, _, group in spec.all_groups():
        _check_group(spec, places, key, group)
    for name, side in spec.sides.items():
        _check_place(places, side.exits, ("sides", name, "exits"))
    for name, objective in spec.objectives.items():
        _check_place(places, objective.at, ("objectives", name, "at"))
        if objective.holder is not None:
            require(("objectives", name, "holder"), "side", objective.holder, spec.sides)
    _check_sizes(spec)
    _check_victory(spec, places)
    spec.check(board)
