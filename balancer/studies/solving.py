"""`solve`: the smallest changes that bring a side's score to a target."""

import numbers
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from balancer.games import load
from balancer.scenario.errors import InputError, unknown
from balancer.scenario.files import user_path
from balancer.scenario.scenario import Scenario
from balancer.simulate.progress import progress_bar
from balancer.simulate.results import Results
from balancer.studies import options
from balancer.studies.levers import Lever, chosen_lever, usual_levers
from balancer.studies.options import Forbid, Named, Skill
from balancer.studies.ranges import Vary, values_by_key
from balancer.studies.search import Recipe, Search, adds_draws, changes_of, size_of
from balancer.studies.sweeping import load_varied
from balancer.studies.terms import Study, Terms, score_figures

DEFAULT_GAMES = 10_000
WITHIN = 3.0
"""Points. With the interval of DEFAULT_GAMES, a fix this near 50% is within the usual band."""
WANTED = 3
MOST_TRIED = 6
"""Each costs a training."""
HOPELESS = 0.1
"""While there is no fix, a candidate that screens nearer than this is worth retraining for."""


class Fix(NamedTuple):
    words: str
    changes: dict[str, Any]
    size: float
    results: Results
    """From fresh seeds, which had no part in choosing it."""
    confirmed: bool
    """Its players fit it: they were retrained, or are of a skill that needs no training."""
    reached: bool
    """It scored near enough the target, without adding draws or stalls."""
    adds_draws: bool


@dataclass(repr=False)
class Solution(Study):
    """Made by `balancer.solve`. `fixes` holds all that was tried on fresh seeds: those that worked, smallest first."""

    scenario: Scenario
    terms: Terms
    side: str
    target: float
    within: float
    before: Results
    fixes: list[Fix] = field(default_factory=list)
    candidates: int = 0
    screening_games: int = 0

    def miss(self, results: Results) -> float:
        return abs(results.score(self.side).value - self.target)

    @property
    def needs_no_change(self) -> bool:
        return self.miss(self.before) <= self.within

    @property
    def best(self) -> Fix | None:
        return next((fix for fix in self.fixes if fix.reached), None)

    @property
    def solved(self) -> bool:
        return self.best is not None or (self.needs_no_change and not self.before.verdict.is_hollow)

    @property
    def sentence(self) -> str:
        from balancer.report.studies import solution_sentence

        return solution_sentence(self)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"fix": fix.words, "changes": fix.changes}
            | score_figures(fix.results, self.side)
            | {"confirmed": fix.confirmed, "reached": fix.reached, "adds_draws": fix.adds_draws}
            for fix in self.fixes
        ]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "side": self.side,
            "target": self.target,
            "within": self.within,
            "before": score_figures(self.before, self.side),
            "solved": self.solved,
            "sentence": self.sentence,
            "fixes": self.rows(),
            "candidates": self.candidates,
            "screening_games": self.screening_games,
        }

    def write(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a scenario file that extends this scenario with the best fix."""
        from balancer.studies.authoring import write_variant

        if not self.solved:
            raise InputError(f"{path}: not written, since no fix was found.")
        write_variant(user_path(path), self.scenario, self.best.changes if self.best else {}, self.sentence, overwrite)


def _points(name: str, value: Any, low: float, high: float) -> float:
    if not isinstance(value, numbers.Real) or not low <= float(value) <= high:
        raise InputError(f"--{name} is in points of score, from {low:g} to {high:g}, but is {value!r}.")
    return float(value) / 100


def _aim(scenario: Scenario, target: float | Mapping[str, float]) -> tuple[str, float]:
    named = dict(target) if isinstance(target, Mapping) else {scenario.sides[0]: target}
    if len(named) != 1:
        raise InputError("--target: give one side's score. The other side has the rest.")
    ((side, score),) = named.items()
    if side not in scenario.sides:
        raise InputError(f"--target: {unknown('side', side, scenario.sides)}")
    return side, _points("target", score, 1, 99)


def _levers(scenario: Scenario, vary: Vary | None) -> list[Lever]:
    if not vary:
        return usual_levers(scenario)
    values = values_by_key(vary)
    for key, listed in values.items():
        for value in (listed[0], listed[-1]):
            load_varied(scenario, {key: value})
    return [chosen_lever(scenario, key, listed) for key, listed in values.items()]


def _tried_afresh(solution: Solution, search: Search, recipe: Recipe, games: int, retrain: bool) -> Fix:
    terms, variant = solution.terms, load(solution.scenario, changes_of(recipe))
    lineup = terms.lineup(variant, retrain=True) if retrain else search.lineup
    words = ", and ".join(step.words for step in recipe)
    results = terms.played(terms.match(variant, lineup, fresh=True), games, words)
    is_drawn = adds_draws(solution.before, results)
    reached = solution.miss(results) <= solution.within and not is_drawn
    confirmed = retrain or not terms.trains(variant)
    return Fix(words, changes_of(recipe), size_of(recipe), results, confirmed, reached, is_drawn)


def _next_candidate(search: Search, aim: float, tried: list[tuple[Recipe, Fix]]) -> Recipe | None:
    """The most promising one that is more than a variation on a fix already found."""
    done, found = [recipe for recipe, _ in tried], [recipe for recipe, fix in tried if fix.reached]

    def is_new(recipe: Recipe) -> bool:
        keys = changes_of(recipe).keys()
        return recipe not in done and not any(recipe[0] == it[0] or keys >= changes_of(it).keys() for it in found)

    hopes = [] if found else [it for it in search.nearest(aim) if not done or abs(search.score(it) - aim) < HOPELESS]
    return next(filter(is_new, [*search.hits(aim), *hopes]), None)


def _find_fixes(solution: Solution, search: Search, games: int, retrain: bool) -> None:
    """Confirm the smallest candidates. When retrained players miss, the screening aims off by as much."""
    aim, explored, tried = solution.target, None, list[tuple[Recipe, Fix]]()
    while len(tried) < MOST_TRIED and sum(fix.reached for _, fix in tried) < WANTED:
        if aim != explored:
            with progress_bar("Screening changes", search.most_steps, shown=solution.terms.progress) as advance:
                search.explore(explored := aim, WANTED, advance)
        solution.candidates, solution.screening_games = len(search.tried), search.games
        if (recipe := _next_candidate(search, aim, tried)) is None:
            return
        fix = _tried_afresh(solution, search, recipe, games, retrain)
        tried.append((recipe, fix))
        solution.fixes.append(fix)
        solution.fixes.sort(key=lambda it: (not it.reached, it.size if it.reached else 0, solution.miss(it.results)))
        if retrain and solution.miss(fix.results) > solution.within:
            errors = [search.score(it) - its.results.score(solution.side).value for it, its in tried[-2:]]
            aim = min(max(solution.target + statistics.mean(errors), solution.within), 1 - solution.within)


def solve(
    scenario: Named,
    vary: Vary | None = None,
    games: int | None = None,
    *,
    target: float | Mapping[str, float] = 50,
    within: float = WITHIN,
    confirm: bool = True,
    precision: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    skill: Skill = "veteran",
    forbid: Forbid = None,
    progress: bool = True,
) -> Solution:
    """Find the smallest changes that bring the first side's score, or a named side's, `within` points of `target`.

    It searches unit counts, budgets, the turn limit, arrivals and victory thresholds, or else the keys of `vary`. The
    best few then play `games` games on fresh seeds, with veterans retrained for them unless `confirm` is false.
    """
    count, terms = options.game_count(games, precision, DEFAULT_GAMES), Terms(seed, jobs, skill, forbid, progress)
    scenario = load(scenario)
    (side, aim), margin, levers = _aim(scenario, target), _points("within", within, 0.5, 25), _levers(scenario, vary)
    before = terms.played(terms.match(scenario, terms.lineup(scenario)), count, scenario.name)
    return with_fixes(Solution(scenario, terms, side, aim, margin, before), levers, count, confirm=confirm)


def with_fixes(solution: Solution, levers: list[Lever], games: int, *, confirm: bool) -> Solution:
    """Search from the games that the solution holds as `before`."""
    scenario, terms, before = solution.scenario, solution.terms, solution.before
    if not solution.needs_no_change:
        search = Search(scenario, terms, before.match.lineup, levers, before, solution.side, solution.within)
        with solution.until_interrupted():
            _find_fixes(solution, search, games, confirm and terms.trains(scenario))
    return solution
