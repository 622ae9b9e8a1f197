"""Sight and combat on whole numpy arrays, by the same compiled rules that play the games.

Arguments broadcast against each other. A point is a label such as "E-1", or an index of `scenario.board`.
"""

import functools
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from balancer.games.battlesuit.numbers import Numbers, cell_of, numbers_of
from balancer.games.battlesuit.rules import combat, sight
from balancer.games.battlesuit.rules.ground import clear_ground, has_roof, settle
from balancer.games.battlesuit.schema import ROLLS, Spec
from balancer.games.battlesuit.state import JUMP_HIGH, MODIFIER_COUNT, MODIFIERS, Cover, Effect, State
from balancer.games.battlesuit.tables import Tables, prepare
from balancer.kernel.compiler import entry
from balancer.kernel.hexes import FAR
from balancer.kernel.records import Array
from balancer.scenario.errors import InputError
from balancer.scenario.scenario import Scenario

ON_TOP = -1
"""As a height: standing on top of hard cover. 0 is the ground, 1 to 8 a jump, and 9 is JUMP_HIGH."""
COVERS = tuple(cover.label for cover in Cover)
LARGEST = 1000

_tables = functools.lru_cache(maxsize=2)(prepare)


def _spec(scenario: Scenario) -> Spec:
    if not isinstance(getattr(scenario, "spec", None), Spec):
        raise InputError('scenario: give one of Battlesuit, such as balancer.load("battlesuit/training").')
    return cast(Spec, scenario.spec)


def _whole(name: str, values: ArrayLike, low: int, high: int) -> np.ndarray:
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "biu" or array.min() < low or array.max() > high):
        wanted = "true or false" if (low, high) == (0, 1) else f"whole numbers from {low} to {high}"
        raise InputError(f"{name}: should be {wanted}, but is {values!r:.60}.")
    return array.astype(np.int16)


def _numbered(name: str, values: ArrayLike, find: Any, count: int, choices: str) -> np.ndarray:
    """Names or indices, as indices."""
    array = np.asarray(values)
    if array.dtype.kind not in "UO":
        return _whole(name, values, 0, count - 1)
    names, places = np.unique(array.astype(str), return_inverse=True)
    found = [find(word) for word in names.tolist()]
    if None in found:
        raise InputError(f"{name}: '{names[found.index(None)]:.20}' is not {choices}.")
    return np.array(found, np.int16)[places].reshape(array.shape)


def _rows(*columns: np.ndarray) -> tuple[np.ndarray, tuple[int, ...]]:
    try:
        stacked = np.stack(np.broadcast_arrays(*columns), axis=-1)
    except ValueError:
        shapes = ", ".join(str(column.shape) for column in columns if column.ndim)
        raise InputError(f"arrays of the shapes {shapes} cannot be broadcast together.") from None
    return np.ascontiguousarray(stacked.reshape(-1, len(columns))), stacked.shape[:-1]


@entry
def _sight(tables: Tables, states: Array[State], rows: np.ndarray, seen: np.ndarray) -> bool:
    state = states[0]
    clear_ground(state, tables)
    for row in range(len(rows)):
        for end in range(2):
            unit, height = state.units[end], rows[row, 2 + end]
            unit.hex, unit.jump, unit.on_top = rows[row, end], max(height, 0), height == ON_TOP
            if unit.on_top and not has_roof(state, tables, unit.hex):
                return False
            settle(state, tables, unit)
        seen[row] = sight.sees(state, tables, state.units[0], state.units[1])
    return True


def sees(
    scenario: Scenario, one: ArrayLike, other: ArrayLike, *, height: ArrayLike = 0, other_height: ArrayLike = 0
) -> np.ndarray:
    """6.07: whether men at these points and heights see each other over the scenario's printed map."""
    _spec(scenario)
    point = (scenario.board.find, len(scenario.board), "a point of this map")
    rows, shape = _rows(
        _numbered("one", one, *point),
        _numbered("other", other, *point),
        _whole("height", height, ON_TOP, JUMP_HIGH),
        _whole("other_height", other_height, ON_TOP, JUMP_HIGH),
    )
    seen = np.zeros(len(rows), bool)
    if not _sight(_tables(scenario), State.zeros(1), rows, seen):
        raise InputError("height: a man can be ON_TOP only at a point with hard cover.")
    return seen.reshape(shape)


@entry
def _modifiers(numbers: Numbers, rows: np.ndarray, parts: np.ndarray) -> None:
    for row in range(len(rows)):
        ecm, cover, airborne, targeted, seen, rise, distance, reaction, shaken, spillover, detection = rows[row]
        defender = (ecm, numbers.shelters[cover], airborne > 0, targeted > 0)
        manner = (reaction > 0, shaken > 0, spillover > 0, detection > 0)
        found = combat.modifiers(numbers, defender, (seen > 0, rise, distance), manner)
        for position in range(MODIFIER_COUNT):
            parts[row, position] = found[position]


def modifiers(
    scenario: Scenario,
    *,
    ecm: ArrayLike = 0,
    cover: ArrayLike = "clear",
    distance: ArrayLike = 1,
    rise: ArrayLike = 0,
    seen: ArrayLike = True,
    airborne: ArrayLike = False,
    targeted: ArrayLike = False,
    reaction: ArrayLike = False,
    shaken: ArrayLike = False,
    spillover: ArrayLike = False,
    detection: ArrayLike = False,
) -> dict[str, np.ndarray]:
    """6.04: each modifier by name. `rise` is how many levels the defender is above the attacker."""
    covers = {name: index for index, name in enumerate(COVERS)}
    in_air = _whole("airborne", airborne, 0, 1)
    manner = {"reaction": reaction, "shaken": shaken, "spillover": spillover, "detection": detection}
    rows, shape = _rows(
        _whole("ecm", ecm, 0, FAR),
        _numbered("cover", cover, covers.get, len(covers), f"one of {', '.join(covers)}"),
        in_air,
        _whole("targeted", targeted, 0, 1),
        _whole("seen", seen, 0, 1),
        _whole("rise", rise, -LARGEST, LARGEST),
        _whole("distance", distance, 0, FAR),
        *(_whole(name, values, 0, 1) for name, values in manner.items()),
    )
    parts = np.zeros((len(rows), MODIFIER_COUNT), np.int16)
    _modifiers(numbers_of(_spec(scenario)), rows, parts)
    named = {name: column.reshape(shape) for name, column in zip(MODIFIERS, parts.T, strict=True)}
    return named | {"cover": named["cover"] * (1 - in_air)}  # 2.02: cover shelters only a unit on the ground


def strength(scenario: Scenario, attack: ArrayLike, **situation: Any) -> np.ndarray:
    """A basic attack strength with its `modifiers`. 6.02: a printed strength of 0 cannot attack, and gives -1."""
    rows, shape = _rows(
        _whole("attack", attack, 0, LARGEST), np.asarray(sum(modifiers(scenario, **situation).values()))
    )
    return np.where(rows[:, 0] > 0, rows.sum(axis=1), -1).reshape(shape)


@entry
def _results(numbers: Numbers, rows: np.ndarray, effects: np.ndarray) -> None:
    for row in range(len(rows)):
        effects[row] = combat.combat_result(numbers, rows[row, 0], rows[row, 1])


def result(scenario: Scenario, strength: ArrayLike, roll: ArrayLike) -> np.ndarray:
    """6.041: the cells of the combat results table, such as "-1/S", for final strengths and totals of two dice."""
    rows, shape = _rows(_whole("strength", strength, -LARGEST, LARGEST), _whole("roll", roll, ROLLS[0], ROLLS[-1]))
    effects = np.zeros(len(rows), np.int8)
    _results(numbers_of(_spec(scenario)), rows, effects)
    return np.array([cell_of(effect) for effect in range(Effect.KILL + 1)])[effects].reshape(shape)
