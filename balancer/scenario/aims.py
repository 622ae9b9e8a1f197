"""What each side is playing for, read from the victory conditions. Players take their goals from here alone."""

from dataclasses import dataclass

import numpy as np

from balancer.scenario.conditions import Condition, Level, Selection
from balancer.scenario.scenario import Scenario


@dataclass
class Aims:
    """A stake is the part of a victory condition that one unit or objective meets: from 0 to 1, where 1 meets it alone.

    Points count as a share of all that the side could score by that means or any other.
    """

    destroy: np.ndarray
    """[kind] The stake in destroying one enemy unit. The enemy's `destroy` is this side's stake in keeping its own."""
    exit: np.ndarray
    """[kind] The stake in taking one of its own off the map."""
    exit_hexes: np.ndarray
    """[hex] Where that counts."""
    hold: np.ndarray
    """[objective]"""
    plays_for_points: bool
    hurry: int
    """The last turn on which it can still get the best result."""
    deadline: int
    """The last turn on which it can still win."""


def expected_counts(scenario: Scenario, side: str) -> np.ndarray:
    """[kind] How many the side has, with each budget spread evenly over what it can buy."""
    spec, counts = scenario.spec, np.zeros(len(scenario.kinds))
    for _, owner, _, group in spec.all_groups():
        if owner == side:
            counts += [group.forces.get(name, 0) for name in spec.units]
            counts += [
                group.budget / len(group.buy) / (u.cost or 1) if n in group.buy else 0 for n, u in spec.units.items()
            ]
    return counts


def unit_amounts(scenario: Scenario, selection: Selection, adding: str) -> np.ndarray:
    """[kind] What each unit adds to a measure."""
    spec = scenario.spec
    picked = spec.kinds_matching(selection.units, selection.except_)
    each = [{"units": 1, "attack": unit.firepower(), "value": unit.value}[adding] for unit in spec.units.values()]
    return np.array(each, float) * [name in picked for name in spec.units]


def picked_objectives(scenario: Scenario, selection: Selection) -> np.ndarray:
    return np.array([not selection.objectives or name in selection.objectives for name in scenario.spec.objectives])


def _last_turn(level: Level, limit: int) -> int:
    parts = (level.when.all or [level.when]) if level.when else []
    return min([limit, *(part.turn.at_most for part in parts if part.turn and part.turn.at_most)])


def _count_exit(scenario: Scenario, aims: Aims, side: str, selection: Selection, stakes: np.ndarray) -> None:
    aims.exit = np.maximum(aims.exit, stakes)
    exits = scenario.places.mask(scenario.spec.sides[side].exits)
    aims.exit_hexes |= exits & scenario.places.mask(selection.by or ["anywhere"])


def _add_condition(scenario: Scenario, aims: Aims, side: str, condition: Condition, wanted: bool) -> None:
    if not condition.measure:
        return
    measure, owner = condition.measure
    amounts = unit_amounts(scenario, condition, condition.adding)
    whole = float(amounts @ expected_counts(scenario, owner))
    for name, bound in condition.bounds:
        wants_more = (name in ("at_least", "more_than")) == wanted
        needed = (
            float(bound[:-1]) / 100 * whole if isinstance(bound, str) else bound + (name in ("more_than", "at_most"))
        )
        if measure in ("points", "lead"):
            aims.plays_for_points = True
        elif measure == "held" and wants_more == (owner == side):
            picked = picked_objectives(scenario, condition)
            aims.hold = np.maximum(aims.hold, picked / picked.sum())
        elif measure == "exited" and wants_more and owner == side:
            _count_exit(scenario, aims, side, condition, np.minimum(amounts / max(needed, 1), 1))
        elif measure != "held" and owner != side and wants_more == (measure == "destroyed"):
            to_destroy = needed if measure == "destroyed" else whole - needed + 1
            aims.destroy = np.maximum(aims.destroy, np.minimum(amounts / max(to_destroy, 1), 1))


def _add_points(scenario: Scenario, aims: Aims, side: str) -> None:
    spec = scenario.spec
    awards = [award for award in spec.awards() if award.side == side and (award.each is None or award.each > 0)]
    worths = [
        picked_objectives(scenario, award) * (award.each or 0)
        if award.for_ == "held"
        else unit_amounts(scenario, award, "units" if award.each else "value") * (award.each or 1)
        for award in awards
    ]
    counts = {"destroyed": expected_counts(scenario, spec.enemy_of(side)), "exited": expected_counts(scenario, side)}
    whole = max(1, sum((worth * counts.get(award.for_, 1)).sum() for award, worth in zip(awards, worths, strict=True)))
    for award, worth in zip(awards, worths, strict=True):
        stakes = np.minimum(worth / whole, 1)
        if award.for_ == "destroyed":
            aims.destroy = np.maximum(aims.destroy, stakes)
        elif award.for_ == "held":
            aims.hold = np.maximum(aims.hold, stakes)
        else:
            _count_exit(scenario, aims, side, award, stakes)
        aims.hurry = min(aims.hurry, award.to_turn or aims.hurry)


def aims_of(scenario: Scenario, side: str) -> Aims:
    spec = scenario.spec
    limit = spec.turns or spec.cap
    last_turns = [_last_turn(level, limit) for level in spec.levels() if level.winner == side] or [limit]
    aims = Aims(
        destroy=np.zeros(len(spec.units)),
        exit=np.zeros(len(spec.units)),
        exit_hexes=np.zeros(len(scenario.board), bool),
        hold=np.zeros(len(spec.objectives)),
        plays_for_points=False,
        hurry=min(last_turns),
        deadline=max(last_turns),
    )
    for level in spec.victory:
        for _, condition, negated in level.when.walk() if level.when and level.winner in spec.sides else ():
            _add_condition(scenario, aims, side, condition, wanted=(level.winner == side) != negated)
    if aims.plays_for_points:
        _add_points(scenario, aims, side)
    return aims
