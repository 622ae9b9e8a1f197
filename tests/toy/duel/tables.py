import numpy as np

from balancer.games.common import Builder
from balancer.kernel.hexes import FAR, costs_to
from balancer.kernel.records import I8, Array, Flag, Record
from balancer.kernel.tables import Common
from balancer.scenario.aims import aims_of


class Kind(Record):
    attack: I8
    range: I8
    mobile: Flag


class Tables(Common):
    kinds: Array[Kind]
    passable: np.ndarray
    to_exit: np.ndarray
    """[side, hex]"""
    wants_exit: np.ndarray
    """[side, kind]"""


def prepare(scenario):
    builder, board = Builder(scenario), scenario.board
    rulings = scenario.spec.rulings
    passable = ~(board.has_terrain("rock") & rulings.rocks_block)
    kinds = Kind.table([unit.model_dump(include={*Kind.dtype.names}) for unit in scenario.spec.units.values()])
    kinds.attack[kinds.attack > 0] += rulings.attack_bonus
    steps = np.where(np.append(passable, False)[np.minimum(board.neighbours, len(board))], 1, FAR)
    aims = [aims_of(scenario, side) for side in scenario.sides]
    return Tables(
        **builder.common(),
        kinds=kinds,
        passable=passable,
        to_exit=costs_to(builder.grid, steps, np.array([aim.exit_hexes for aim in aims])),
        wants_exit=np.array([aim.exit > 0 for aim in aims]),
    )
