"""Refuses what the rules of OGRE cannot play."""

import math
from collections import Counter

import numpy as np

from balancer.games.ogre.ground import CLOSED, INTACT, Ground
from balancer.games.ogre.schema import MAX_STRUCTURES, SQUADS, Group, Spec
from balancer.scenario.board import Board
from balancer.scenario.errors import BadKey, Key, require

TRAIN_COUNTERS = 2


def _check_names(spec: Spec, ground: Ground) -> None:
    for name, unit in spec.units.items():
        for weapon in unit.weapons:
            require(("units", name, "weapons", weapon), "weapon", weapon, spec.weapons)
    for name in spec.terrain:
        require(("terrain", name), "terrain", name, spec.style.terrain)
    for name, side in spec.sides.items():
        for position, limit in enumerate(side.limits):
            ground.places.mask(limit.zone, ("sides", name, "limits", position, "zone"))
        if side.demolition:
            ground.places.mask(side.demolition.in_, ("sides", name, "demolition", "in"))
    for key, _, group in spec.groups():
        for position, row in enumerate(group.reinforcements):
            for name in row:
                require((*key, "reinforcements", position, name), "unit type", name, spec.units)


def _kinds_of(group: Group) -> list[str]:
    """The types that a group may have to find a hex for."""
    unpinned = [name for name, count in group.forces.items() if count > len(group.at.get(name, []))]
    return unpinned + (group.buy if group.budget else []) + [name for row in group.reinforcements for name in row]


def most_counters(spec: Spec, group: Group, *, split: bool = False) -> int:
    """The most unpinned counters that a group can have, with its infantry in full counters or `split` into squads."""
    size = {name: 1 if split else unit.per_counter() for name, unit in spec.units.items()}
    listed = sum(math.ceil((n - len(group.at.get(name, []))) / size[name]) for name, n in group.forces.items())
    prices = [(spec.units[name].cost or 1) * size[name] for name in group.buy]
    part_counters = sum(size[name] > 1 for name in group.buy) if group.budget else 0
    return listed + int(group.budget / min(prices, default=1) + 1e-3) + part_counters


def spare_hexes(ground: Ground, index: int, *, split: bool = False) -> int:
    """How many hexes of a group's zone are sure to be left over, however it and those before it set up."""
    spec, order, groups = ground.spec, ground.set_up_order(), ground.spec.groups()
    _, side, group = groups[index]
    zone = ground.places.mask(group.set_up) & ground.open_to(_kinds_of(group))
    for _, _, other in groups:
        zone &= ~ground.places.mask([label for labels in other.at.values() for label in labels if not other.enter])
    counters: Counter[bool] = Counter()
    for _, owner, other in (groups[earlier] for earlier in order[: order.index(index) + 1]):
        if other is group or (zone & ground.places.mask(other.set_up)).any():
            counters[owner == side] += most_counters(spec, other, split=split)
    if any(spec.units[name].firepower() for name in _kinds_of(group)):
        zone &= ~ground.places.mask([name for limit in spec.sides[side].limits for name in limit.zone])
    return int(zone.sum()) - math.ceil(counters[True] / spec.stacking) - counters[False]


def _check_room(spec: Spec, ground: Ground) -> None:
    for index, (key, _, group) in enumerate(spec.groups()):
        if group.reinforcements and not group.enter:
            raise BadKey((*key, "reinforcements"), "say where they come onto the map, with enter.")
        if group.enter and not (ground.places.mask(group.enter) & ground.open_to(_kinds_of(group))).any():
            raise BadKey((*key, "enter"), "no hex there is open to all of these units. Change the zone or the map.")
        if not group.enter and _kinds_of(group) and (spare := spare_hexes(ground, index)) < 0:
            raise BadKey(
                (*key, "set-up"), f"this zone needs {-spare} more open hexes, outside any limit on attack points, "
                "to be sure of holding its units. Widen it, or field fewer."
            )  # fmt: skip


def _check_pins(spec: Spec, ground: Ground) -> None:
    load: Counter[tuple[str, int]] = Counter()
    forward: Counter[tuple[str, int]] = Counter()
    for key, side, group in spec.groups():
        for name, label in ((name, label) for name, labels in group.at.items() for label in labels):
            unit, hex, place = spec.units[name], ground.board.find(label) or 0, (*key, "at", name)
            if not ground.open[unit.terrain_class, hex]:
                raise BadKey(place, f"{name} cannot stand in {label}. Pin it elsewhere.")
            if group.enter:
                continue
            load[side, hex] += SQUADS // unit.per_counter()
            if load[side, hex] > SQUADS * spec.stacking or load[spec.enemy_of(side), hex]:
                raise BadKey(place, f"there is no room for all that is pinned to {label}. Pin some elsewhere.")
            for position, limit in enumerate(spec.sides[side].limits):
                forward[side, position] += unit.firepower() * ground.places.mask(limit.zone)[hex]
                if forward[side, position] > limit.attack:
                    zone = ", ".join(limit.zone)
                    raise BadKey(place, f"more than {limit.attack} attack points are pinned in {zone}. Move some.")


def _check_train(spec: Spec, ground: Ground) -> None:
    rolling = {name for name, unit in spec.units.items() if unit.movement == "rail"}
    counters = 0
    for key, _, group in spec.groups():
        if rolling & {*group.buy, *group.at, *(name for row in group.reinforcements for name in row)}:
            raise BadKey(key, "a train cannot be bought, pinned or a random reinforcement. List it under forces.")
        counters += sum(group.forces.get(name, 0) for name in rolling)
    for position, (key, _, _) in enumerate(ground.trains()):
        if position or counters > TRAIN_COUNTERS:
            raise BadKey((*key, "forces"), "a scenario may have one train, of one or two counters in one group.")
        if not ground.line:
            raise BadKey((*key, "enter"), "no railway runs from where the train enters to one of its side's exits.")


def _reachable(spec: Spec, ground: Ground, side: str) -> np.ndarray | None:
    """The hexes that some mobile unit of a side can get to, or None if it has no such unit."""
    reached = None
    for _, owner, group in spec.groups():
        starts = ground.places.mask([*group.enter, *group.set_up, *(at for hexes in group.at.values() for at in hexes)])
        units = [spec.units[name] for name in [*_kinds_of(group), *group.at] if owner == side]
        for column in {unit.terrain_class for unit in units if unit.move or unit.movement == "rail"}:
            reached = np.zeros(len(ground.board), bool) if reached is None else reached
            passable = ground.steps["cost"][column, INTACT] != CLOSED
            reached[list(ground.flood(starts & ground.open[column], passable))] = True
    return reached


def _check_goals(spec: Spec, ground: Ground) -> None:
    reach = {side: _reachable(spec, ground, side) for side in spec.sides}

    def must_reach(key: Key, side: str, goal: np.ndarray, what: str) -> None:
        if (reached := reach[side]) is not None and not (reached & goal).any():
            raise BadKey(key, f"no unit of {side} can get to {what} on this map. Change the map or the zones.")

    wanted = [(key, it.exited, it.by) for key, it in spec.all_conditions() if it.exited]
    wanted += [(("points", n), it.side, it.by) for n, it in enumerate(spec.points) if it.for_ == "exited"]
    for key, side, by in wanted:
        exits = ground.places.mask(spec.sides[side].exits) & ground.places.mask(by or ["anywhere"])
        must_reach(key, side, exits, f"an exit that counts (see sides.{side}.exits)")
    for name, site in spec.objectives.items():
        for side in spec.sides.keys() - {site.holder}:
            must_reach(("objectives", name, "at"), side, ground.places.mask(site.at), "this objective")


def check(spec: Spec, board: Board) -> None:
    for name in spec.style.terrain.keys() - spec.terrain.keys():
        raise BadKey(("terrain", name), "the chart needs every terrain. Put this one back.")
    ground = Ground(spec, board)
    _check_names(spec, ground)
    if len(ground.buildings) > MAX_STRUCTURES:
        raise BadKey(("map",), f"a map may have up to {MAX_STRUCTURES:,} towns, bridges and hexes of railway in all.")
    _check_train(spec, ground)
    _check_pins(spec, ground)
    _check_room(spec, ground)
    _check_goals(spec, ground)
