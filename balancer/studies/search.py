"""Screens changes with fixed players, spending games only on those that might meet the target."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Lineup
from balancer.simulate.progress import Advance, no_progress
from balancer.simulate.results import Results
from balancer.simulate.runner import play_on
from balancer.studies.levers import Lever, Step, variant_of
from balancer.studies.terms import Terms

LOOKS = (200, 1000, 4000)
"""A candidate gets the next number of games only while its interval still reaches the target."""
MOST_ADDED = 0.05
"""Of drawn or unfinished games."""
MOST_LEVERS = 3
LEAST_STARTS, MOST_TRIES = 4, 100
"""A further lever is tried from as many near misses as make up so many tries."""
LEVER_SIZE = 0.5
"""Touching one more thing counts as this much of a change."""
EDGE_SIZE = 2.5
"""And barely meeting the target as this much, since retrained players may well miss it."""

Recipe = tuple[Step, ...]
"""A step on each of some levers."""


def changes_of(recipe: Recipe) -> dict[str, Any]:
    return {key: value for step in recipe for key, value in step.changes.items()}


def size_of(recipe: Recipe) -> float:
    return sum(step.size for step in recipe) + LEVER_SIZE * (len(recipe) - 1)


def name_of(recipe: Recipe) -> str:
    return json.dumps(changes_of(recipe), sort_keys=True, default=str)


def adds_draws(before: Results, after: Results) -> bool:
    """Whether a change evens the score by leaving games undecided."""
    draws = after.draws / after.count - before.draws / before.count
    stalls = after.unfinished / after.count - before.unfinished / before.count
    return max(draws, stalls, draws + stalls) > MOST_ADDED


@dataclass
class Search:
    scenario: Scenario
    terms: Terms
    lineup: Lineup
    levers: Sequence[Lever]
    before: Results
    side: str
    within: float
    tried: dict[str, tuple[Recipe, Results | None]] = field(default_factory=dict)
    """The results are None for what cannot be played."""

    def results(self, recipe: Recipe, aim: float) -> Results | None:
        if name_of(recipe) not in self.tried:
            variant = variant_of(self.scenario, changes_of(recipe))
            fresh = Results(self.terms.match(variant, self.lineup), keep_rows=False) if variant else None
            self.tried[name_of(recipe)] = recipe, fresh
        results = self.tried[name_of(recipe)][1]
        for games in LOOKS:
            if results and results.count < games:
                _, low, high = results.score(self.side)
                if low - self.within / 2 < aim < high + self.within / 2 or not results.count:
                    play_on(results, games, self.terms.jobs)
        return results

    def score(self, recipe: Recipe) -> float:
        """Of a recipe that has been played."""
        results = self.tried[name_of(recipe)][1] if recipe else self.before
        assert results
        return results.score(self.side).value

    def along(self, start: Recipe, ray: list[Step], aim: float) -> None:
        """Bisect for the first step that comes near the aim or passes it, and try the next as well if it falls short.

        The far end is tried first, so that a lever which cannot get there costs one short look.
        """
        direction = 1 if self.score(start) < aim else -1

        def shortfall(index: int) -> float:
            recipe = (*start, ray[index])
            return direction * (aim - self.score(recipe)) if self.results(recipe, aim) else -1

        short, enough = -1, len(ray) - 1
        if not ray or shortfall(enough) > self.within:
            return
        while enough - short > 1:
            middle = (short + enough) // 2
            short, enough = (middle, enough) if shortfall(middle) > self.within / 3 else (short, middle)
        shortfall(enough)

    def _sound(self) -> Iterator[Recipe]:
        """The recipes that add no draws, and whose last lever is more than an ornament."""
        for recipe, results in self.tried.values():
            if results and results.count and not adds_draws(self.before, results):
                moved = abs(self.score(recipe) - self.score(recipe[:-1]))
                if len(recipe) == 1 or moved > self.within * 2 / 3:
                    yield recipe

    def hits(self, aim: float) -> list[Recipe]:
        """The recipes that scored near the aim, the most promising first, and only one for each set of levers."""
        near = [it for it in list(self._sound()) if self.results(it, aim) and abs(self.score(it) - aim) <= self.within]
        best: dict[frozenset[str], Recipe] = {}
        for recipe in sorted(
            near, key=lambda it: size_of(it) + EDGE_SIZE * ((self.score(it) - aim) / self.within) ** 2
        ):
            best.setdefault(frozenset(changes_of(recipe)), recipe)
        return list(best.values())

    def nearest(self, aim: float) -> list[Recipe]:
        return sorted(self._sound(), key=lambda it: (abs(self.score(it) - aim), size_of(it)))

    def _starts(self, levers: int, aim: float) -> list[Recipe]:
        """Misses worth building on: those that closed the most of the gap for their size, and the nearest."""
        gap = abs(self.score(()) - aim)
        gains = {name_of(it): gap - abs(self.score(it) - aim) for it in self._sound()}
        misses = [it for it in self.nearest(aim) if len(it) == levers and abs(self.score(it) - aim) > self.within]
        thrifty = sorted(misses, key=lambda it: -gains[name_of(it)] / size_of(it))
        ranked = {name_of(it): it for pair in zip(misses, thrifty, strict=True) for it in pair}
        return list(ranked.values())[: self._start_count]

    def explore(self, aim: float, wanted: int, advance: Advance = no_progress) -> None:
        """Try each lever alone, then add levers to the near misses while a smaller fix may yet be found.

        `advance` is called once for each lever tried from each start.
        """
        starts: list[Recipe] = [()]
        for depth in range(1, MOST_LEVERS + 1):
            for start in starts:
                for lever in self.levers:
                    self._try_lever(start, lever, aim, wanted if depth > 1 else 0)
                    advance(1)
            if depth > 1 and len(self.hits(aim)) >= wanted - 1:
                return
            starts = self._starts(depth, aim)

    def _try_lever(self, start: Recipe, lever: Lever, aim: float, wanted: int) -> None:
        sizes = sorted(map(size_of, self.hits(aim))) if wanted else []
        largest = sizes[wanted - 1] if len(sizes) >= wanted > 0 else float("inf")
        for ray in lever.rays:
            if not any(step.changes.keys() & changes_of(start).keys() for step in ray[:1]):
                self.along(start, [step for step in ray if size_of((*start, step)) < largest], aim)

    @property
    def _start_count(self) -> int:
        return max(LEAST_STARTS, MOST_TRIES // max(len(self.levers), 1))

    @property
    def most_steps(self) -> int:
        return len(self.levers) * (1 + self._start_count * (MOST_LEVERS - 1))

    @property
    def games(self) -> int:
        return sum(results.count for _, results in self.tried.values() if results)
