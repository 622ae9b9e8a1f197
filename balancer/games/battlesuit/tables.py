"""A scenario's tables."""

from typing import cast

import numpy as np

from balancer.games.battlesuit.lore import Lore, lore_of
from balancer.games.battlesuit.numbers import Numbers, numbers_of
from balancer.games.battlesuit.schema import MAX_HARD_COVER, Group, Side, Spec
from balancer.games.battlesuit.terrain import Terrain, terrain_of
from balancer.games.common import Builder
from balancer.kernel.limits import MAX_SIDE_UNITS, NOWHERE
from balancer.kernel.records import I16, Array, Flag, Record, array
from balancer.kernel.tables import Common
from balancer.scenario.scenario import Scenario


class Army(Record):
    """The rules that apply to one side."""

    improved_detection: Flag
    suit_integrity: Flag
    command_control: Flag
    hard_cover: I16
    hard_cover_at: Array[I16] = array(MAX_HARD_COVER)
    """NOWHERE for a counter that the player places."""


class Tables(Common):
    numbers: Numbers
    terrain: Terrain
    lore: Lore
    armies: Array[Army]
    first_waves: np.ndarray
    """[group]"""
    leftovers_lost: bool


def _army(scenario: Scenario, side: Side) -> dict[str, object]:
    pins = [scenario.board.find(label) for label in side.hard_cover_at]
    unpinned = [NOWHERE] * (MAX_HARD_COVER - len(pins))
    return side.model_dump(include={*(Army.dtype.names or ())}) | {"hard_cover_at": pins + unpinned}


def prepare(scenario: Scenario) -> Tables:
    builder, spec = Builder(scenario), cast(Spec, scenario.spec)
    numbers = numbers_of(spec)
    terrain = terrain_of(scenario.board, builder.grid, numbers)
    waves = [cast(Group, group).first_wave for _, _, _, group in spec.all_groups()]
    return Tables(
        **builder.common(),
        numbers=numbers,
        terrain=terrain,
        lore=lore_of(builder, terrain, numbers),
        armies=Army.table([_army(scenario, side) for side in spec.sides.values()]),
        first_waves=np.array([MAX_SIDE_UNITS if wave is None else wave for wave in waves], np.int16),
        leftovers_lost=spec.leftovers_lost,
    )
