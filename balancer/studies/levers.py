"""What a designer would touch to move the balance, each as a series of ever larger steps."""

import json
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from balancer.games import load
from balancer.scenario.checks import most_units
from balancer.scenario.conditions import BOUNDS, Condition
from balancer.scenario.errors import InputError, dotted
from balancer.scenario.layers import leaves
from balancer.scenario.scenario import Scenario
from balancer.scenario.schema import MAIN, Group

LEAST_REACH = 6
"""A number may be doubled, and a small one raised by this much."""
MOST_STEPS = 200
SHARE_STEP = 5
"""A threshold such as "50%" moves by this many points at a time."""
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Step(NamedTuple):
    changes: dict[str, Any]
    words: str
    size: float
    """One for a unit or a turn."""


class Lever(NamedTuple):
    name: str
    rays: tuple[list[Step], ...]
    """The steps in each direction, smallest first. For a number: up, then down."""
    side: str = ""
    now: float = 0


def variant_of(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario | None:
    """None for what cannot be played, such as more units than their zone holds."""
    try:
        return load(scenario, changes)
    except InputError:
        return None


def _counted(number: int, word: str, thing: str) -> str:
    """As in "two more turns". Designations such as A-INF, and nouns such as infantry, have no plural."""
    if number > 1 and not re.search(r"(s|ry|ia|or|\d|-[A-Z]\w*)$", thing):
        thing = re.sub(r"(?<![aeou])y$", "ie", thing) + "s"
    return f"{NUMBER_WORDS[number] if number < len(NUMBER_WORDS) else number} {word} {thing}"


def _moves(now: float, least: float) -> tuple[range, range]:
    """The amounts that may be added to a number: upward, and downward as far as `least`."""
    up, down = max(LEAST_REACH, math.ceil(now)), math.floor(now - least)
    return range(1, min(up, MOST_STEPS) + 1), range(-1, -min(down, MOST_STEPS) - 1, -1)


def _number_lever(name: str, key: str, now: float, least: float, thing: str, where: str = "", side: str = "") -> Lever:
    def step(move: int) -> Step:
        value = int(now + move) if float(now).is_integer() else now + move
        return Step({key: value}, _counted(abs(move), "more" if move > 0 else "fewer", thing) + where, abs(move))

    up, down = ([step(move) for move in moves] for moves in _moves(now, least))
    return Lever(name, (up, down), side, now)


def _is_a_goal(scenario: Scenario, side: str, kind: str) -> bool:
    """Whether this is the one unit, such as a command post, that the scenario is about."""
    spec = scenario.spec
    owned = sum(group.forces.get(kind, 0) for _, owner, _, group in spec.all_groups() if owner == side)
    picked = (spec.kinds_matching(it.units, it.except_) for _, it in spec.all_conditions() if it.units)
    return owned == 1 and any({*kinds} & {*spec.fielded_kinds(side)} == {kind} for kinds in picked)


def _group_title(scenario: Scenario, side: str, name: str, group: Group) -> str:
    return scenario.side_title(side) + f" ({group.title or name})" * (name != MAIN)


def force_levers(scenario: Scenario) -> Iterator[Lever]:
    """Each group's budget, and its count of each unit type that it lists or may buy."""
    groups = list(scenario.spec.all_groups())
    for key, side, name, group in groups:
        where = f" for {_group_title(scenario, side, name, group)}"
        listed = [kind for kind, count in group.forces.items() if count]
        whole_side = sum(sum(it.forces.values()) + it.budget for _, owner, _, it in groups if owner == side)
        for kind in dict.fromkeys([*listed, *(group.buy if group.budget else [])]):
            if not _is_a_goal(scenario, side, kind):
                count = group.forces.get(kind, 0)
                least = max(len(group.at.get(kind, [])), int(count == whole_side))
                place = dotted((*key, "forces", kind))
                yield _number_lever(kind, place, count, least, scenario.unit_title(kind), where, side)
        if group.budget:
            least = int(group.budget == whole_side)
            yield _number_lever("budget", dotted((*key, "budget")), group.budget, least, "budget point", where, side)


def _clock_levers(scenario: Scenario) -> Iterator[Lever]:
    spec = scenario.spec
    if spec.turns:
        yield _number_lever("turns", "turns", spec.turns, math.ceil(spec.turns / 2), "turn")
    for key, side, name, group in spec.all_groups():
        arrives = group.enter or spec.starts_off_map(group)
        if arrives and (any(group.forces.values()) or group.budget):
            title, place = _group_title(scenario, side, name, group), dotted((*key, "arrives"))
            rays = (
                [Step({place: turn}, f"{title} arrives on turn {turn}", abs(turn - group.arrives)) for turn in turns]
                for turns in ([group.arrives + move for move in moves] for moves in _moves(group.arrives, 1))
            )
            yield Lever(place, tuple(rays))


class _Threshold(NamedTuple):
    key: str
    now: float | str
    sign: int = 1
    """How it moves when its family is raised."""
    least: float = 1
    most: float = math.inf
    """Past these, its level could always or never be reached."""


def _family(scenario: Scenario, condition: Condition, bound: float | str) -> tuple[str, str, int] | None:
    """The unit and the name of the thresholds that move with this one, and its sign among them."""
    measure, side = condition.measure or ("", "")
    if measure == "lead":
        first = scenario.sides[0]
        return "value", f"the lead that {scenario.side_title(first)} needs", 1 if side == first else -1
    if measure == "points":
        return "value", f"the points that {scenario.side_title(side)} needs", 1
    # "All", "none" and "any" say what the scenario is about, and are no matter of degree.
    if bound in (0, "0%", "100%") or (bound == 1 and measure != "held" and condition.more_than is None):
        return None
    what = "objectives" if measure == "held" else " or ".join(condition.units) or "units"
    unit = "share" if isinstance(bound, str) else "value" if condition.adding != "units" else "count"
    return unit, f"the thresholds on {scenario.side_title(side)}'s {what} {measure}", 1


def _limits(scenario: Scenario, condition: Condition, bound: float | str) -> tuple[float, float]:
    measure, side = condition.measure or ("", "")
    if measure in ("lead", "points"):
        return -math.inf if measure == "lead" else 1, math.inf
    if isinstance(bound, str):
        return 1, 100
    if measure == "held":
        return 1, len(condition.objectives or scenario.spec.objectives)
    return 1, most_units(scenario.spec, side) if condition.adding == "units" else math.inf


def _threshold_families(scenario: Scenario) -> dict[tuple[str, str], list[_Threshold]]:
    families: dict[tuple[str, str], list[_Threshold]] = defaultdict(list)
    deadlines = "count", "the turns named in the victory conditions"
    for key, condition in scenario.spec.all_conditions():
        for name in BOUNDS:
            spelled, bound = name.replace("_", "-"), getattr(condition, name)
            if bound is not None and (family := _family(scenario, condition, bound)):
                limits = _limits(scenario, condition, bound)
                families[family[:2]].append(_Threshold(dotted((*key, spelled)), bound, family[2], *limits))
            if turn := getattr(condition.turn, name, None):
                families[deadlines].append(_Threshold(dotted((*key, "turn", spelled)), turn))
    for position, award in enumerate(scenario.spec.points):
        for spelled, turn in (("from-turn", award.from_turn), ("to-turn", award.to_turn)):
            if turn and turn > 1:
                families[deadlines].append(_Threshold(dotted(("points", position, spelled)), turn))
    return families


def _typical_value(scenario: Scenario) -> float:
    kinds = [kind for side in scenario.sides for kind in scenario.spec.fielded_kinds(side)]
    return max(statistics.median([scenario.spec.units[kind].value for kind in kinds] or [1]), 1)


def _threshold_lever(scenario: Scenario, unit: str, name: str, thresholds: list[_Threshold]) -> Lever:
    """A family's thresholds shift together, so that its levels keep their order and their spacing."""
    numbers = [float(str(threshold.now).removesuffix("%")) for threshold in thresholds]
    stride, per_unit = (SHARE_STEP if unit == "share" else 1), (_typical_value(scenario) if unit == "value" else 1)
    reach = min(math.ceil(max(LEAST_REACH * per_unit, *(abs(number) / stride for number in numbers))), MOST_STEPS)

    def steps(direction: int) -> Iterator[Step]:
        for move in range(1, reach + 1):
            moved = [now + it.sign * direction * move * stride for now, it in zip(numbers, thresholds, strict=True)]
            each = zip(thresholds, numbers, moved, strict=True)
            if not all(min(it.least, now) <= new <= max(it.most, now) for it, now, new in each):
                return
            values = (f"{new:g}%" if unit == "share" else int(new) if new.is_integer() else new for new in moved)
            words = f"{name} {'raised' if direction > 0 else 'lowered'} by {move * stride}" + "%" * (unit == "share")
            changes = {threshold.key: value for threshold, value in zip(thresholds, values, strict=True)}
            yield Step(changes, words, move / per_unit)

    return Lever(name, (list(steps(1)), list(steps(-1))))


def _only_grades(scenario: Scenario, threshold: _Threshold) -> bool:
    """Whether it just parts greater wins from lesser ones, since one side wins its level and all that follow."""
    table, position, *_ = threshold.key.split(".")
    levels = scenario.spec.levels()[int(position) - 1 :] if table == "victory" else []
    return len({level.winner for level in levels}) == 1 and not levels[0].at_once


def usual_levers(scenario: Scenario) -> list[Lever]:
    thresholds = (
        _threshold_lever(scenario, *family, its)
        for family, its in _threshold_families(scenario).items()
        if not all(_only_grades(scenario, threshold) for threshold in its)
    )
    return [*force_levers(scenario), *_clock_levers(scenario), *thresholds]


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def chosen_lever(scenario: Scenario, key: str, values: Sequence[Any]) -> Lever:
    """A key and the values that a user allows it. Numbers are tried outward from the present one."""
    now = dict(leaves(scenario.spec.as_written())).get(key, 0 if ".forces." in key else None)

    def ray(ordered: Sequence[Any]) -> list[Step]:
        return [Step({key: it}, f"{key} = {json.dumps(it, default=str)}", size) for size, it in enumerate(ordered, 1)]

    if not all(map(is_number, values)):
        return Lever(key, tuple(ray([value]) for value in values if value != now))
    pivot: Any = now if is_number(now) else math.inf
    above, below = sorted(it for it in values if it > pivot), sorted((it for it in values if it < pivot), reverse=True)
    return Lever(key, (ray(above), ray(below)))
