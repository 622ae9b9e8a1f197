"""`sweep`: the score over the values of one or two keys, and where it crosses the balance."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from balancer.games import load
from balancer.scenario.errors import InputError, unknown
from balancer.scenario.scenario import Scenario
from balancer.simulate.progress import progress_bar
from balancer.simulate.results import Results
from balancer.simulate.runner import play_on
from balancer.simulate.workers import warm_up
from balancer.studies import options
from balancer.studies.levers import is_number
from balancer.studies.options import Forbid, Named, Skill
from balancer.studies.ranges import MAX_VALUES, Vary, values_by_key
from balancer.studies.terms import Study, Terms, score_figures
from balancer.studies.worth import Worth, unit_worth

DEFAULT_GAMES = 10_000
RETRAIN = ("crossings", "none", "all")
MOST_CONFIRMED = (5, 10)
"""The cells that are retrained to confirm crossings, with one key and with two."""

Cell = tuple[int, ...]
"""A position among each key's values."""


class Crossing(NamedTuple):
    """The score passes the target between two neighbouring values of a key."""

    key: str
    between: tuple[Any, Any]
    at: float | None
    """By a straight line between them, if they are numbers."""
    where: dict[str, Any]
    """The value of the other key."""
    confirmed: bool
    """Both sides of it were played by players who fit them."""


@dataclass(repr=False)
class Sweep(Study):
    """Made by `balancer.sweep`. Scores are those of `side`, and `target` is the middle of the scenario's band."""

    scenario: Scenario
    terms: Terms
    values: dict[str, list[Any]]
    side: str
    screened: dict[Cell, Results] = field(default_factory=dict)
    """Played by the players of the unchanged scenario."""
    retrained: dict[Cell, Results] = field(default_factory=dict)

    @property
    def keys(self) -> list[str]:
        return list(self.values)

    @property
    def target(self) -> float:
        return sum(self.scenario.spec.band) / 200

    @property
    def cells(self) -> list[Cell]:
        return list(itertools.product(*(range(len(values)) for values in self.values.values())))

    def changes_at(self, cell: Cell) -> dict[str, Any]:
        return {key: values[position] for (key, values), position in zip(self.values.items(), cell, strict=True)}

    def excess(self, cell: Cell) -> float | None:
        """The score less the target, by the best players that have played there."""
        results = self.retrained.get(cell) or self.screened.get(cell)
        return results.score(self.side).value - self.target if results else None

    def crossed(self, axis: int) -> Iterator[tuple[Cell, Cell, float]]:
        """Neighbours along a key that lie on either side of the target, and how far between them it is met."""
        for cell in self.cells:
            beyond = tuple(position + (number == axis) for number, position in enumerate(cell))
            here, there = self.excess(cell), self.excess(beyond)
            if here is not None and there is not None and (here < 0) != (there < 0):
                yield cell, beyond, here / (here - there)

    @property
    def main_axis(self) -> int:
        """Of the keys along which the target is crossed, the one with more values."""
        sizes = list(map(len, self.values.values()))
        return max(range(len(sizes)), key=lambda axis: (any(self.crossed(axis)), sizes[axis]))

    @property
    def crossings(self) -> list[Crossing]:
        crossings, axis, trains = [], self.main_axis, self.terms.trains(self.scenario)
        for cell, beyond, share in self.crossed(axis):
            key, where = self.keys[axis], self.changes_at(cell)
            start, end = where.pop(key), self.changes_at(beyond)[key]
            at = start + share * (end - start) if is_number(start) and is_number(end) else None
            confirmed = not trains or {cell, beyond} <= self.retrained.keys()
            crossings.append(Crossing(key, (start, end), at, where, confirmed))
        return crossings

    def rows(self) -> list[dict[str, Any]]:
        return [
            self.changes_at(cell) | {"retrained": played is self.retrained} | score_figures(played[cell], self.side)
            for cell in self.cells
            for played in (self.screened, self.retrained)
            if cell in played
        ]

    def to_dict(self) -> dict[str, Any]:
        crossings = [crossing._asdict() for crossing in self.crossings]
        about = {"side": self.side, "target": self.target, "values": self.values}
        return super().to_dict() | about | {"cells": self.rows(), "crossings": crossings}


def _screen(swept: Sweep, games: int) -> None:
    terms, lineup = swept.terms, swept.terms.lineup(swept.scenario)
    warm_up(terms.match(swept.scenario, lineup))
    with progress_bar(swept.scenario.name, games * len(swept.cells), shown=terms.progress) as advance:
        for cell in swept.cells:
            match = terms.match(load(swept.scenario, swept.changes_at(cell)), lineup)
            swept.screened[cell] = play_on(Results(match, keep_rows=False), games, terms.jobs, advance)


def _retrain(swept: Sweep, cell: Cell, games: int) -> None:
    terms, variant = swept.terms, load(swept.scenario, swept.changes_at(cell))
    match = terms.match(variant, terms.lineup(variant, retrain=True), fresh=bool(swept.screened))
    swept.retrained[cell] = terms.played(match, games, variant.label)


def _next_to_confirm(swept: Sweep) -> Cell | None:
    """A crossing that is half confirmed comes first, so that one which retraining has moved is followed.

    Where nothing crosses, the cell nearest the target is tried, in case players who fit it do cross.
    """
    ends = [[it for it in pair if it not in swept.retrained] for *pair, _ in swept.crossed(swept.main_axis)]
    if waiting := [cells for cells in ends if cells]:
        return min(waiting, key=len)[0]
    return None if ends or swept.retrained else min(swept.cells, key=lambda cell: abs(swept.excess(cell) or 0))


def _checked_values(scenario: Scenario, vary: Vary) -> dict[str, list[Any]]:
    values = values_by_key(vary)
    if len(values) > len(MOST_CONFIRMED):
        raise InputError("a sweep varies one key or two. To search more at once, use solve.")
    if (count := math.prod(map(len, values.values()))) > MAX_VALUES:
        raise InputError(f"--vary: these make {count:,} variants, and the limit is {MAX_VALUES}. Give fewer values.")
    for combination in itertools.product(*values.values()):
        load_varied(scenario, dict(zip(values, combination, strict=True)))
    return values


def load_varied(scenario: Scenario, changes: dict[str, Any]) -> Scenario:
    """As `load`, but an error names the option that the user gave."""
    try:
        return load(scenario, changes)
    except InputError as error:
        given = " ".join(f"--vary {key}={value}" for key, value in changes.items())
        raise InputError(f"{given}: {str(error).removeprefix('--set: ')}") from None


def sweep(
    scenario: Named,
    vary: Vary | None = None,
    games: int | None = None,
    *,
    precision: float | None = None,
    retrain: str = "crossings",
    side: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    skill: Skill = "veteran",
    forbid: Forbid = None,
    progress: bool = True,
) -> Sweep | Worth:
    """Play `games` games at each value of one or two keys. With none, find what each unit is worth.

    The unchanged scenario's players screen every value, and veterans are then retrained on either side of each
    crossing, or for "all" values, or for "none". `side` is the one whose score is given, by default the first.
    """
    count, terms = options.game_count(games, precision, DEFAULT_GAMES), Terms(seed, jobs, skill, forbid, progress)
    if retrain not in RETRAIN:
        raise InputError(f"--retrain: {unknown('choice', str(retrain), RETRAIN)}")
    scenario = load(scenario)
    if side not in (None, *scenario.sides):
        raise InputError(f"--side: {unknown('side', str(side), scenario.sides)}")
    if not vary:
        return unit_worth(scenario, count, terms, retrain=retrain == "all")
    swept = Sweep(scenario, terms, _checked_values(scenario, vary), side or scenario.sides[0])
    retrain = retrain if terms.trains(scenario) else "none"
    with swept.until_interrupted():
        if retrain == "all":
            for cell in swept.cells:
                _retrain(swept, cell, count)
        else:
            _screen(swept, count)
        for _ in range(MOST_CONFIRMED[len(vary) - 1] * (retrain == "crossings")):
            if (waiting := _next_to_confirm(swept)) is not None:
                _retrain(swept, waiting, count)
    return swept
