"""Turns a scenario into the arrays that the kernel plays from."""

from typing import Any

import numpy as np

from balancer.games.common import Builder
from balancer.games.ogre import purposes
from balancer.games.ogre.ground import CLOSED, CUT, INTACT, Building, Built, Ground, as_bits
from balancer.games.ogre.layout import WHOLE_STAKE, Kind, Limit, Purpose, Structure, Switches, Tables, Wave, Ways
from balancer.games.ogre.paths import (
    Span,
    Surroundings,
    covered_of,
    direct_of,
    distance_strips,
    distances_to,
    needed_of,
    routes_of,
    spans_of,
    windows_of,
)
from balancer.games.ogre.rules.combat import AGAINST_ARMOR
from balancer.games.ogre.schema import MAX_SYSTEMS, SQUADS, Spec, Weapon
from balancer.games.ogre.state import Fires, Hurts, Result
from balancer.kernel.lanes import LANES
from balancer.kernel.limits import POINT
from balancer.kernel.tables import Grid
from balancer.scenario.aims import aims_of
from balancer.scenario.memory import remembered
from balancer.scenario.scenario import Scenario

RESULTS = {"NE": Result.NO_EFFECT, "D": Result.DISABLED, "X": Result.DESTROYED}
WORTH_OF_A_POINT, MOST_MATERIAL = 10, 2000
POST_OVERRUN_ATTACK = 1
Striking = tuple[int, int, int]
"""A vehicle's route class, move and range."""


def _weapon(weapon: Weapon, count: int) -> tuple[int, ...]:
    hurts, fires = Hurts[weapon.hurts.upper().replace("-", "_")], Fires[weapon.fires.upper().replace("-", "_")]
    return round(weapon.value * POINT), weapon.attack, weapon.range, weapon.defence, count, hurts, fires


def _fielded(spec: Spec) -> list[str]:
    return [name for side in spec.sides for name in spec.fielded_kinds(side)]


def _route_classes(ground: Ground) -> tuple[np.ndarray, list[int]]:
    """The steps of the classes that fielded units move by, those alike on this map only once; and each class's row."""
    units = [ground.spec.units[name] for name in _fielded(ground.spec)]
    moving = sorted({unit.terrain_class for unit in units if unit.move or unit.second_move}) or [0]
    distinct = {ground.steps[column].tobytes(): ground.steps[column] for column in moving}
    rows = {key: row for row, key in enumerate(distinct)}
    return np.array(list(distinct.values())), [rows.get(steps.tobytes(), 0) for steps in ground.steps]


def _striking(spec: Spec, name: str, route_classes: list[int]) -> Striking:
    unit = spec.units[name]
    return route_classes[unit.terrain_class], unit.move, unit.range


def _striking_classes(spec: Spec, route_classes: list[int]) -> tuple[Striking, ...]:
    """Those that the fielded vehicles have."""
    vehicles = [name for name in _fielded(spec) if spec.units[name].attack and spec.units[name].movement != "infantry"]
    return tuple(sorted({_striking(spec, name, route_classes) for name in vehicles if spec.units[name].move}))


def _kind(spec: Spec, name: str, route_classes: list[int], classes: tuple[Striking, ...]) -> dict[str, Any]:
    unit, striking = spec.units[name], _striking(spec, name, route_classes)
    weapons = [(spec.weapons[system], unit.weapons[system]) for system in spec.systems(name)]
    if unit.attack or unit.post:
        own = {"attack": unit.attack or POST_OVERRUN_ATTACK, "range": unit.range, "defence": 1, "hurts": unit.hurts}
        weapons = [(Weapon.model_validate(own), 1)]
    is_armed = bool(unit.attack or unit.treads)
    is_soft = (unit.movement == "infantry" or unit.defence == 0) and not unit.treads
    material = WORTH_OF_A_POINT * (unit.value or unit.firepower() + unit.defence) * is_armed
    copied = ("defence", "move", "second_move", "terrain_class", "treads", "treads_lost", "size", "ram_dice")
    return {field: getattr(unit, field) for field in (*copied, "rammed_treads", "ramming_treads")} | {
        "weapons": [_weapon(*pair) for pair in weapons] + [(0,) * 7] * (MAX_SYSTEMS - len(weapons)),
        "systems": len(weapons),
        "route_class": route_classes[unit.terrain_class],
        "striking_class": classes.index(striking) if striking in classes else 0,
        "firepower": unit.firepower(),
        "range": max((weapon.range for weapon, _ in weapons), default=0),
        "bulk": 0 if unit.movement == "rail" else SQUADS // unit.per_counter(),
        "is_ogre": unit.treads > 0,
        "is_infantry": unit.movement == "infantry",
        "is_post": unit.post,
        "is_train": unit.movement == "rail",
        "armed": is_armed,
        "open_to": AGAINST_ARMOR | Hurts.SOFT * is_soft | Hurts.POSTS * (unit.post and not unit.treads),
        "store": unit.stored_missiles,
        "material": min(material, MOST_MATERIAL),
    }


def _switches(spec: Spec) -> Switches:
    return Switches(
        room=SQUADS * spec.stacking,
        overruns=spec.overruns,
        spillover=spec.spillover,
        train_marker=spec.train.speed // 2,
        stranded_ends_game=spec.train.stranded_ends_game,
        **spec.rulings.model_dump(),
        **spec.rolls.model_dump(),
    )


def _structures(spec: Spec, ground: Ground, along: np.ndarray) -> Any:
    scoring = [(it, ground.places.mask(it.in_)) if it else None for it in (s.demolition for s in spec.sides.values())]

    def row(building: Building) -> dict[str, Any]:
        name, ends = building.sort.name.lower(), along[[building.hex, building.other]]
        on_line = ends.min() > 0 and np.ptp(ends) == (building.sort == Built.STREAM_BRIDGE)
        points = [round(POINT * getattr(it[0], name, 0)) if it and it[1][building.hex] else 0 for it in scoring]
        return building._asdict() | {
            "points": points,
            "along": ends.max() * on_line,
            "defence": getattr(spec.structures, name),
        }

    return Structure.table([row(building) for building in ground.buildings])


def _waves(scenario: Scenario, ground: Ground) -> dict[str, Any]:
    groups = [(index, it[2]) for index, it in enumerate(ground.spec.groups()) if it[2].reinforcements]
    waves = Wave.zeros(len(groups))
    counts = np.zeros((len(groups), waves.hexes.shape[1], len(scenario.kinds)), np.int8)
    for wave, table, (index, group) in zip(waves, counts, groups, strict=True):
        hexes = ground.entry_hexes(group)
        wave.group, wave.rows, wave.entries = index, len(group.reinforcements), len(hexes)
        wave.hexes[: len(hexes)] = hexes
        table[: wave.rows] = [[row.get(kind, 0) for kind in scenario.kinds] for row in group.reinforcements]
    return {"waves": waves, "wave_counts": counts}


def _sides(scenario: Scenario, builder: Builder, ground: Ground, structures: Any) -> dict[str, Any]:
    spec = ground.spec
    interests, plans, stakes, ways_out, across = [], [], [], [], []
    targets: list[int] = []
    limits: list[dict[str, int]] = []
    waves = [side for _, side, group in spec.groups() if group.reinforcements]
    for seat, (name, side) in enumerate(spec.sides.items()):
        aims = aims_of(scenario, name)
        interests.append(purposes.interests_of(scenario, spec, name, aims))
        across.append(purposes.across_of(ground, name))
        plan = purposes.purpose_of(scenario, name, aims, interests[-1], ground)
        plan |= {"first_target": len(targets), "first_limit": len(limits), "across": across[-1].max()}
        targets += purposes.wanted_structures(ground, structures, name, plan["line_stake"] > 0)
        limits += [{"zone": builder.zone(limit.zone), "attack": limit.attack} for limit in side.limits]
        first_wave = seat * waves.count(spec.enemy_of(name))
        plan |= {"first_wave": first_wave, "end_wave": first_wave + waves.count(name)}
        plans.append(plan | {"end_target": len(targets), "end_limit": len(limits)})
        stakes.append(WHOLE_STAKE * aims.hold)
        ways_out += [builder.zone(side.exits), builder.zone(aims.exit_hexes)]
    return {
        "interests": np.array(interests),
        "exit_points": purposes.exit_points_of(scenario),
        "purposes": Purpose.table(plans),
        "targets": np.array(targets, np.int16),
        "limits": Limit.table(limits),
        "site_stakes": np.array(stakes).astype(np.int16),
        "site_tolls": np.array([purposes.aims_before_leaving(scenario, name).hold > 0 for name in spec.sides]),
        "ways_out": np.array(ways_out, np.int16),
        "across": builder.row(np.array(across), np.int8),
    }


def _ways(ground: Ground) -> np.ndarray:
    steps = ground.steps.swapaxes(1, 2)
    ways = Ways.zeros(steps[:, :, 0, 0].size).reshape(steps.shape[:2])
    ways["beside"], ways["costs"] = ground.beside, steps["cost"]
    ways["onward"], ways["roads"] = as_bits((steps["cost"] != CLOSED) & ~steps["stops"]), as_bits(steps["road"])
    ways["first_only"], ways["stops"] = as_bits(steps["first_only"]), as_bits(steps["stops"])
    return ways


@remembered(1)
def _reach(
    grid: Grid, beside: np.ndarray, steps: np.ndarray, fastest: int, striking: tuple[Striking, ...]
) -> dict[str, Any]:
    around = Surroundings(grid, fastest + 1)
    needed = np.array([needed_of(around, beside, intact) for intact in steps[:, INTACT]])
    spans = {
        (row, points): spans_of(around, needed[row] <= points) for row, points in np.ndindex(len(steps), fastest + 1)
    }
    reach = np.zeros((len(steps), fastest + 1, grid.count, max(it.shape[1] for it in spans.values())), Span.dtype)
    for key, table in spans.items():
        reach[key][:, : table.shape[1]] = table
    direct = np.array([direct_of(around, beside, cut) for cut in steps[:, CUT]])
    covered = np.zeros((max(len(striking), 1), grid.count, grid.width // LANES), np.int32)
    for table, (row, move, radius) in zip(covered, striking, strict=False):
        table[:] = covered_of(around, needed[row] <= move, radius)
    return {
        "covered": covered,
        "needed": needed,
        "direct": direct,
        "reach": reach,
        "spots": around.spots,
        "nearer": around.nearer(),
    }


@remembered(1)
def _routes(grid: Grid, steps: np.ndarray, exits: np.ndarray, across: np.ndarray) -> dict[str, Any]:
    to_exits = distances_to(grid, exits)
    routes = np.empty((len(steps), grid.count + len(exits) + len(across), grid.width), np.int8)
    for table, intact in zip(routes, steps[:, INTACT], strict=True):
        np.concatenate([routes_of(grid, intact, exits, to_exits), across], out=table)
    return {"routes": routes, "to_way_out": to_exits}


def _movement(builder: Builder, ground: Ground, steps: np.ndarray, striking: tuple[Striking, ...]) -> dict[str, Any]:
    spec, grid = ground.spec, builder.grid
    units = [spec.units[name] for name in _fielded(spec)]
    ranges = [spec.weapons[system].range for name in _fielded(spec) for system in spec.systems(name)]
    longest = max([0, *ranges, *(unit.range for unit in units)])
    fastest = max([0, *(max(unit.move, unit.second_move) for unit in units)])
    firsts, lengths = windows_of(grid, fastest + longest + 2)
    distances, distance_starts = distance_strips(grid, len(np.unique(ground.board.column)))
    return {
        **_reach(grid, ground.beside, steps, fastest, striking),
        "distances": distances,
        "distance_starts": distance_starts,
        "q": builder.row(grid.q, np.int16),
        "r": builder.row(grid.r, np.int16),
        "ways": _ways(ground),
        "beside": ground.beside.astype(np.int16),
        "entries": ground.entries,
        "open": builder.row(ground.entries["cost"] != CLOSED, np.int8),
        "road_bonus": int(ground.steps["road"].any()),
        "window_firsts": firsts,
        "window_lengths": lengths,
    }


def prepare(scenario: Scenario) -> Tables:
    spec = scenario.spec
    assert isinstance(spec, Spec)
    builder, ground = Builder(scenario), Ground(spec, scenario.board)
    along = np.zeros(len(scenario.board), np.int16)
    along[ground.line] = np.arange(len(ground.line)) + 1
    structures = _structures(spec, ground, along)
    sides = _sides(scenario, builder, ground, structures)
    common = builder.common()
    results = np.array([[RESULTS[cell] for cell in column] for column in spec.combat.columns()], np.int8)
    faces = np.array([(results == result).sum(axis=1) for result in Result], np.int8)
    multipliers = [[it.cover for it in ground.chart], [it.infantry_cover for it in ground.chart]]
    cover = np.array([ground.by_hex(values) for values in multipliers], np.int8)
    steps, route_classes = _route_classes(ground)
    striking = _striking_classes(spec, route_classes)
    return Tables(
        **common,
        **sides,
        **_movement(builder, ground, steps, striking),
        **_routes(builder.grid, steps, common["zones"][sides["ways_out"]], sides["across"]),
        **_waves(scenario, ground),
        **purposes.camps_of(builder, ground),
        **purposes.terrain_sense(ground, cover),
        **purposes.odds_sense(faces),
        rules=_switches(spec),
        kinds=Kind.table([_kind(spec, name, route_classes, striking) for name in spec.units]),
        results=results,
        faces=faces,
        cover=cover,
        tread_roll=ground.by_hex([it.tread_roll for it in ground.chart]).astype(np.int8),
        wet=builder.row(ground.water & ~ground.bridged, np.int8),
        bridged=ground.bridged,
        rails=as_bits(ground.rails),
        structures=structures,
        line=np.array([0, *ground.line], np.int16),
        along=along,
        set_up_order=np.array(ground.set_up_order(), np.int8),
    )
