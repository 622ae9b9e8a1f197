"""Refuses the scenarios that Grav Armor's rules cannot play."""

from collections import Counter

import numpy as np

from balancer.games.grav_armor.parts import MAX_HIT_VALUE, Group
from balancer.games.grav_armor.schema import Spec
from balancer.kernel.limits import MAX_SIDE_UNITS
from balancer.scenario.board import Board
from balancer.scenario.errors import BadKey, Key, require
from balancer.scenario.schema import MAIN
from balancer.scenario.zones import Places

STARTS = {
    "in orbit": ("infantry", "hover", "grav", "fighter", "dropship", "ortillery"),
    "by entering": ("infantry", "hover", "grav"),
    "hidden": ("infantry", "hover", "grav", "dummy"),
    "openly on the map": ("infantry", "hover", "grav", "fighter", "dropship", "fort", "dummy"),
}
"""The classes that can start in each way."""


def _check_data(spec: Spec) -> None:
    require(("planet",), "planet", spec.planet, spec.planets)
    values = [str(value) for value in range(-MAX_HIT_VALUE, MAX_HIT_VALUE + 1)]
    for value in spec.firing:
        require(("firing", value), "hit value", value, values)
    for value in values:
        if value not in spec.firing:
            raise BadKey(("firing", value), "this hit value is missing. List the rolls that hit.")
    for name, unit in spec.units.items():
        if unit.effects is not None:
            require(("units", name, "effects"), "line of the effects table", unit.effects, spec.effects)


def _count(spec: Spec, group: Group, *classes: str) -> int:
    return sum(count for name, count in group.forces.items() if spec.units[name].class_ in classes)


def _ground_units(spec: Spec, group: Group) -> int:
    """The most that it can have."""
    prices = [spec.units[name].cost or 1 for name in group.buy if spec.units[name].is_ground]
    return _count(spec, group, *STARTS["by entering"]) + (int(group.budget / min(prices)) if prices else 0)


def _check_start(spec: Spec, key: Key, group: Group) -> None:
    on_map = {"set-up": group.set_up, "beside": group.beside, "hidden": group.hidden}
    on_map["in-each-objective"] = group.in_each_objective
    barred = on_map | {"enter": group.enter, "at": group.at} if group.orbit else on_map if group.enter else {}
    for name, value in barred.items():
        if value:
            other = "orbit" if group.orbit else "enter"
            raise BadKey((*key, name), f'this does not go with {other}. The value "unset" removes an inherited key.')
    if group.arrives > 1 and not (group.orbit or group.enter):
        raise BadKey((*key, "arrives"), "only a group that enters or is in orbit can arrive later.")
    ways = {"in orbit": group.orbit, "by entering": group.enter, "hidden": group.hidden, "openly on the map": True}
    way = next(way for way, applies in ways.items() if applies)
    for name in [name for name, count in group.forces.items() if count] + group.buy:
        if (unit_class := spec.units[name].class_) not in STARTS[way]:
            others = " or ".join(other for other, classes in STARTS.items() if unit_class in classes)
            problem = f"a unit of class {unit_class} cannot start {way}. Put it in a group that starts {others}."
            raise BadKey((*key, "forces", name), problem)
    ships = {name: count for name, count in group.forces.items() if spec.units[name].class_ == "dropship"}
    places = sum(spec.units[name].capacity * count for name, count in ships.items())
    if group.orbit and (troops := _ground_units(spec, group)) > places:
        raise BadKey((*key, "forces"), f"its dropships hold {places} units, and it has {troops}. Add a dropship.")


def _check_room(spec: Spec, places: Places, key: Key, side: str, group: Group) -> None:
    hexes = int(places.mask(group.set_up or ["anywhere"]).sum())
    if group.beside:
        require(
            (*key, "beside"), "objective or group", group.beside, [*spec.objectives, MAIN, *spec.sides[side].groups]
        )
        hexes = min(hexes, 1 + 3 * group.within * (group.within + 1))
    if group.in_each_objective:
        labels = sorted({label for name, unit in spec.units.items() for label in (name, *unit.traits())})
        require((*key, "in-each-objective"), "unit type or tag", group.in_each_objective, labels)
    pinned = sum(len(labels) for name, labels in group.at.items() if spec.units[name].is_ground)
    units, room = _ground_units(spec, group) - pinned, hexes * (spec.rulings.stacking or MAX_SIDE_UNITS)
    if units > room and not (group.orbit or group.enter):
        raise BadKey(
            (*key, "within" if group.beside else "set-up"),
            f"there is room here for {room} ground units, and the group has {units}. Give it more hexes.",
        )


def _check_pins(spec: Spec, board: Board) -> None:
    owners: dict[int | None, str] = {}
    stacks: Counter[int | None] = Counter()
    for key, side, _, group in spec.all_groups():
        pins = [] if group.enter else [(name, label) for name, labels in group.at.items() for label in labels]
        for name, label in pins:
            hex = board.find(label)
            stacks[hex] += spec.units[name].is_ground
            if owners.setdefault(hex, side) != side:
                raise BadKey((*key, "at", name), f"both sides have units pinned to {label}. Move one.")
            if stacks[hex] > spec.rulings.stacking > 0:
                raise BadKey((*key, "at", name), f"{label} has more units than rulings.stacking allows. Move one.")


def _check_objectives(spec: Spec, places: Places) -> None:
    zones = {name: places.mask(site.at) for name, site in spec.objectives.items()}
    for name, zone in zones.items():
        if (rivals := sum(not (other & ~zone).any() for other in zones.values())) > zone.sum():
            raise BadKey(("objectives", name, "at"), f"{rivals} objectives cannot each have a hex here. Widen it.")
    if len(zones) > len(places.board):
        raise BadKey(("objectives",), "there are more objectives than hexes. Remove some.")
    needed = places.mask(spec.one_objective_in, ("one-objective-in",))
    if spec.one_objective_in and not any((zone & needed).any() for zone in zones.values()):
        raise BadKey(("one-objective-in",), "no objective can be placed there. Change the zones or the map.")


def _connected(board: Board, start: np.ndarray) -> np.ndarray:
    beside = np.minimum(board.neighbours, len(board))
    while ((grown := start | np.append(start, False)[beside].any(axis=1)) != start).any():
        start = grown
    return start


def _check_reach(spec: Spec, places: Places, side: str) -> None:
    """A side must be able to get at what the victory conditions ask of it."""
    groups = [group for _, owner, _, group in spec.all_groups() if owner == side and _ground_units(spec, group)]
    has_ships = any(spec.units[name].class_ == "dropship" for name in spec.fielded_kinds(side))
    withdraws = any(condition.exited == side for _, condition in spec.all_conditions())
    if withdraws and not spec.sides[side].exits:
        raise BadKey(("sides", side), 'victory counts this side\'s withdrawals. Give it exits, such as "anywhere".')
    if withdraws and groups and not has_ships:
        raise BadKey(("sides", side), "victory counts this side's withdrawals, which need a dropship. Add one.")
    if has_ships or not groups:
        return
    pins = [label for group in groups for labels in group.at.values() for label in labels]
    starts = [name for group in groups for name in group.set_up + group.enter + ["anywhere"] * bool(group.beside)]
    reached = _connected(places.board, places.mask(pins + starts))
    for name, site in spec.objectives.items():
        if site.holder != side and not (places.mask(site.at) & reached).any():
            raise BadKey(("objectives", name, "at"), f"no unit of {side} has a way there. Join up the map's hexes.")


def check(spec: Spec, board: Board) -> None:
    places = Places(board, spec.zones)
    _check_data(spec)
    for key, side, _, group in spec.all_groups():
        _check_start(spec, key, group)
        _check_room(spec, places, key, side, group)
    _check_pins(spec, board)
    _check_objectives(spec, places)
    for side in spec.sides:
        _check_reach(spec, places, side)
