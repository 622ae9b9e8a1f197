"""What the players know before a game: each side's aims, and the lie of the land."""

import dataclasses
from typing import Any

import numpy as np

from balancer.games.common import Builder
from balancer.games.ogre.checks import spare_hexes
from balancer.games.ogre.ground import CUT, INTACT, Built, Ground, Hazard
from balancer.games.ogre.layout import EXPOSED, NOISE_OFFSETS, WHOLE_STAKE, Camp, Interest, Terrain
from balancer.games.ogre.paths import distances_to
from balancer.games.ogre.schema import CLASSES, Spec
from balancer.games.ogre.state import Column, Result
from balancer.kernel.lanes import LANES, padded
from balancer.kernel.limits import HEX_SLOTS, POINT
from balancer.scenario.aims import Aims, aims_of, unit_amounts
from balancer.scenario.conditions import Level
from balancer.scenario.scenario import Scenario
from balancer.scenario.schema import DRAW

DECISIVE_STAKE = 0.5
STOP_PERIL = 1
HAZARD_PERIL = {Hazard.DISABLE: 2, Hazard.STICK: 8}
DISARMED_SHELTER = -3
LARGEST_INT16 = 32_767
MOST_POINTS = 1 << 30
EIGHTHS = (4, 8, 16, 24, 31)
"""Where each column from 1:2 to 4:1 starts, on the scale of `Tables.risk`."""
YIELD_SCALE, LEAST_SURVIVAL = 100, 1e-3


def aims_before_leaving(scenario: Scenario, side: str) -> Aims:
    """The aims of the side's best victory level that asks it to exit, which it must meet before it goes."""
    levels = [it for it in scenario.spec.victory if it.winner == side and it.when]
    exiting = [
        it for it in levels if it.when and it.when.all and any(part.exited == side for _, part, _ in it.when.walk())
    ]
    only = exiting[:1] or [Level(level=DRAW, winner=DRAW)]
    return aims_of(dataclasses.replace(scenario, spec=scenario.spec.model_copy(update={"victory": only})), side)


def _points_for(scenario: Scenario, side: str, deed: str, turn: int) -> np.ndarray:
    """[kind] The hundredths that a side scores on a turn for each unit destroyed, or exited."""
    points = np.zeros(len(scenario.kinds))
    for award in scenario.spec.awards():
        if award.side == side and award.for_ == deed and (award.from_turn or turn) <= turn <= (award.to_turn or turn):
            by_value = award.each is None
            points += unit_amounts(scenario, award, "value" if by_value else "units") * (by_value or award.each)
    return np.rint(POINT * points).clip(-MOST_POINTS, MOST_POINTS)


def exit_points_of(scenario: Scenario) -> np.ndarray:
    awards = [award for award in scenario.spec.awards() if award.for_ == "exited"]
    turns = range(max([0, *(award.to_turn or award.from_turn or 0 for award in awards)]) + 2)
    return np.array(
        [[_points_for(scenario, side, "exited", turn) for turn in turns] for side in scenario.sides], np.int32
    )


def interests_of(scenario: Scenario, spec: Spec, side: str, aims: Aims) -> Any:
    """A condition that takes many kills matters far less than one that takes one, so those stakes are squared."""
    interests = Interest.zeros(len(spec.units))
    unarmed = np.array([not unit.firepower() for unit in spec.units.values()])
    interests.stake = WHOLE_STAKE * aims.destroy ** (1 if aims.plays_for_points else 2)
    interests.toll = np.ceil(WHOLE_STAKE * aims_before_leaving(scenario, side).destroy)
    interests.decisive = (aims.destroy >= DECISIVE_STAKE) & (not aims.plays_for_points)
    interests.prize = interests.decisive | (unarmed & (aims.destroy > 0) & aims.plays_for_points)
    interests.wants_exit = (aims.exit > 0) & aims.exit_hexes.any()
    interests.errand = interests.wants_exit | (~unarmed & bool(spec.sides[side].demolition or aims.hold.any()))
    for award in spec.awards():
        if award.side == side and award.for_ == "destroyed" and award.each is None:
            interests.scores_damage |= unit_amounts(scenario, award, "units") > 0
    interests.points = _points_for(scenario, side, "destroyed", 1)
    return interests


def purpose_of(scenario: Scenario, side: str, aims: Aims, interests: Any, ground: Ground) -> dict[str, Any]:
    spec = ground.spec
    own, enemy = (np.isin(scenario.kinds, spec.fielded_kinds(name)) for name in (side, spec.enemy_of(side)))
    groups = [group for _, owner, group in spec.groups() if owner == side and (group.forces or group.budget)]
    rolling = np.array([unit.movement == "rail" for unit in spec.units.values()]) & enemy
    invades = all(group.enter for group in groups)
    waits_for_clock = spec.turns is not None and spec.levels()[-1].winner == side
    return {
        "deadline": aims.deadline if spec.turns or aims.deadline < spec.cap else max(1, spec.cap * 2 // 3),
        "pressed": not waits_for_clock,
        "raids": invades and aims.plays_for_points and bool(spec.sides[side].exits),
        "has_toll": (interests.toll * enemy).any() or aims_before_leaving(scenario, side).hold.any(),
        "runs": (interests.wants_exit & own).any(),
        "line_stake": interests.stake[rolling].max(initial=0) * bool(ground.line),
    }


def wanted_structures(ground: Ground, structures: Any, side: str, cuts_line: bool) -> list[int]:
    """A side with tanks spares the river bridges, since it may need them to go on or to get home."""
    units = [ground.spec.units[name] for name in ground.spec.fielded_kinds(side)]
    needs_bridges = any(it.move and not ground.open[it.terrain_class, ground.water].all() for it in units)
    scores = structures.points[:, list(ground.spec.sides).index(side)] > 0
    scores &= (structures["sort"] != Built.RIVER_BRIDGE) | (not needs_bridges)
    on_line = (structures.along > 0) & (structures["sort"] != Built.TOWN)
    return np.flatnonzero(scores | (on_line & cuts_line)).tolist()


def _starts(ground: Ground, side: str) -> np.ndarray:
    """Where a side comes from, leaving aside its later arrivals and its train if it has anything else."""
    groups = [it[2] for it in ground.spec.groups() if it[1] == side and (it[2].forces or it[2].budget)]
    first = [group for group in groups if group.arrives == 1 and not group.enter] or groups
    places = [[*group.set_up, *group.enter, *(at for hexes in group.at.values() for at in hexes)] for group in first]
    return ground.places.mask([name for names in places for name in names] or ["anywhere"])


def across_of(ground: Ground, side: str) -> np.ndarray:
    board = ground.board
    own, enemy = _starts(ground, side), _starts(ground, ground.spec.enemy_of(side))
    east, south = (abs(axis[own].mean() - axis[enemy].mean()) for axis in board.centres)
    numbers = board.row if east > south + 1 else board.column
    return numbers - numbers.min()


def camps_of(builder: Builder, ground: Ground) -> dict[str, Any]:
    camps, depths = [], []
    for _, side, group in ground.spec.groups():
        zone = np.flatnonzero(ground.places.mask(group.enter or group.set_up or ["anywhere"]))
        (from_enemy,) = distances_to(builder.grid, _starts(ground, ground.spec.enemy_of(side))[None])
        depths.append(np.maximum(from_enemy - from_enemy[zone].min(), 0))
        camps.append({
            "first": zone[0] // LANES * LANES,
            "end": padded(zone[-1] + 1),
            "deepest": depths[-1][zone].max(),
            "roomy": not group.enter and all(
                spare_hexes(ground, later, split=True) >= 0
                for later in ground.set_up_order()
                if ground.spec.groups()[later][2].set_up
            ),
        })  # fmt: skip
    return {"camps": Camp.table(camps), "depth": np.array(depths, np.int8)}


def _peril(entries: np.ndarray) -> np.ndarray:
    return STOP_PERIL * entries["stops"] + sum(n * (entries["hazard"] == it) for it, n in HAZARD_PERIL.items())


def terrain_sense(ground: Ground, cover: np.ndarray) -> dict[str, Any]:
    multiplier = cover[[int(name == "infantry") for name in CLASSES]]
    disarmed = np.isin(CLASSES, ("infantry", "ogre"))[:, None] & ground.water & ~ground.bridged
    rows = {
        "exposure": EXPOSED // multiplier,
        "shelter": np.where(disarmed, DISARMED_SHELTER, multiplier - 1),
        "peril": _peril(ground.entries[:, CUT]),
        "sure_peril": _peril(ground.entries[:, INTACT]),
        "rough": ground.entries["stops"][:, CUT],
    }
    terrain = Terrain.zeros(len(CLASSES))
    for name, values in rows.items():
        terrain[name][:, : len(ground.board)] = values
    return {"terrain": terrain}


def odds_sense(faces: np.ndarray) -> dict[str, Any]:
    loss = (faces[Result.DESTROYED] + faces[Result.DISABLED] / 2) / 6
    stepped = loss[np.searchsorted(EIGHTHS, np.arange(LANES), side="right")]
    survival = np.maximum(faces[Result.NO_EFFECT, : len(Column)] / 6, LEAST_SURVIVAL)
    noise = np.random.Generator(np.random.Philox(0)).integers(LARGEST_INT16, size=NOISE_OFFSETS + HEX_SLOTS)
    return {
        "risk": (LARGEST_INT16 * np.array([stepped, np.linspace(0, 1, LANES)])).astype(np.int16),
        "odds_yield": np.rint(-YIELD_SCALE * np.log(survival)).astype(np.int16),
        "noise": noise.astype(np.int16),
    }
