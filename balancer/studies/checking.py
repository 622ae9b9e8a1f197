"""`check`: whether a change to data, code or players has moved any scenario from a committed baseline."""

import dataclasses
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import balancer
from balancer.games import load
from balancer.scenario.errors import InputError
from balancer.scenario.files import seen_from, shipped_scenarios, user_path
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Match
from balancer.simulate.equivalence import Test
from balancer.simulate.progress import progress_bar
from balancer.simulate.results import Results
from balancer.simulate.runner import play_on
from balancer.studies import options
from balancer.studies.baseline import (
    Baseline,
    Entry,
    counts_of,
    entry_of,
    opening_games,
    read_baseline,
    write_baseline,
)
from balancer.studies.drift import MISSING, NEW, PASSING, REMOVED, WRITTEN, Drift, drift_of, unplayed
from balancer.studies.options import Named, Skill
from balancer.studies.terms import FRESH, Terms
from balancer.studies.training.files import SUFFIX

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_BASELINE = "balance-baseline.json"
TOLERANCE = 2.0
PILOT_GAMES = 1000
BESIDE = (SUFFIX, ".map.toml")
"""What balancer writes beside a scenario, and a shell's *.toml therefore names."""


@dataclass(repr=False)
class Check:
    """Made by `balancer.check`."""

    baseline: Path
    tolerance: float
    """In points."""
    updated: bool
    findings: list[Drift] = field(default_factory=list)
    interrupted: bool = False

    @property
    def passed(self) -> bool:
        return not self.interrupted and all(finding.status in PASSING for finding in self.findings)

    @property
    def frame(self) -> "pd.DataFrame":
        """A row for each figure of each scenario, and one for a scenario that needed none."""
        import pandas as pd

        return pd.DataFrame(
            {"scenario": it.scenario, "status": it.status, "games": it.games} | shift
            for it in self.findings
            for shift in it.to_dict()["shifts"] or [{}]
        )

    def to_dict(self) -> dict[str, Any]:
        """The object that `check --json` prints."""
        return {
            "baseline": str(self.baseline),
            "tolerance": self.tolerance,
            "passed": self.passed,
            "updated": self.updated,
            "scenarios": [finding.to_dict() for finding in self.findings],
            "interrupted": self.interrupted,
            "version": balancer.__version__,
        }

    def to_markdown(self) -> str:
        """For a pull request."""
        from balancer.report.checks import check_markdown

        return check_markdown(self)

    def __str__(self) -> str:
        from balancer.report.checks import check_text

        return check_text(self)

    __repr__ = __str__


def _name_in(path: Path, scenario: Scenario) -> str:
    """A shipped scenario's name, or a file's path from the baseline's folder."""
    if scenario.layers[-1].shipped or not scenario.path:
        return scenario.name
    return seen_from(path.parent, scenario.path)


def _suite(
    path: Path, baseline: Baseline, named: list[Named], changes: Mapping[str, Any] | None
) -> dict[str, Scenario | None]:
    """The scenarios to check, all loaded before any is played. One that is gone is None."""
    if named:
        wanted = [name for name in named if not str(name).endswith(BESIDE)] or named
        return {_name_in(path, it): it for it in (load(name, changes) for name in wanted)}
    shipped, suite = shipped_scenarios(), dict[str, Scenario | None]()
    for name in sorted({*baseline.scenarios, *(shipped if baseline.all_shipped else [])}):
        place = name if name in shipped else path.parent / name
        suite[name] = load(place, changes) if name in shipped or os.path.isfile(place) else None
    return suite


def _new_entry(scenario: Scenario, terms: Terms, test: Test, tolerance: float, games: int | None) -> Entry:
    lineup = terms.lineup(scenario)
    pilot = terms.played(Match(scenario, lineup, terms.seed + 2 * FRESH), PILOT_GAMES, scenario.name)
    needed = test.baseline_games(counts_of(pilot))
    if games is not None and games < needed:
        raise InputError(
            f"--games {games}: {scenario.name} needs {needed:,} games for a tolerance of {tolerance:g} points. "
            "Leave --games out, or raise --tolerance."
        )
    results = Results(terms.match(scenario, lineup), keep_rows=False)
    with progress_bar(scenario.name, games or needed, shown=terms.progress) as advance:
        play_on(results, opening_games(test.least_games), terms.jobs, advance)
        opening = results.count, results.digest
        return entry_of(play_on(results, games or needed, terms.jobs, advance), opening, tolerance)


def _rewritten(finding: Drift, old: Entry | None, new: Entry, test: Test) -> Drift:
    if old and old.digest == new.digest:
        return dataclasses.replace(finding, games=new.games)
    shifts = test.shifts((old or new).counts, new.counts, spent=1)
    return dataclasses.replace(finding, status=WRITTEN, games=new.games, shifts=shifts)


def _checked_tolerance(tolerance: Any, entries: list[Entry], update: bool) -> float:
    planned = max((entry.tolerance for entry in entries), default=TOLERANCE)
    if tolerance is None:
        return planned
    if not isinstance(tolerance, int | float) or not 0.1 <= tolerance <= 25:
        raise InputError(f"--tolerance is in points of score, from 0.1 to 25, but is {tolerance!r}.")
    if entries and tolerance < planned and not update:
        raise InputError(
            f"--tolerance {tolerance:g}: the baseline has too few games for less than {planned:g} points. "
            f"Write it again with --update --tolerance {tolerance:g}."
        )
    return float(tolerance)


def _opened(path: Path, named: list[Named], update: bool) -> Baseline:
    if os.path.exists(path):
        return read_baseline(path)
    if not update:
        raise InputError(f"{path}: there is no baseline here. Write one with `balancer check SCENARIO... --update`.")
    return Baseline.model_validate({"all-shipped": not named, "scenarios": {}})


def _terms_for(scenario: Scenario, entry: Entry | None, given: Terms, skill: Skill | None) -> Terms:
    """Unless told otherwise, a scenario keeps the skills of its entry."""
    kept = {side: level for side, level in entry.skills.items() if side in scenario.sides} if entry else {}
    return dataclasses.replace(given, skill=skill or kept)


def check(
    scenarios: Named | Iterable[Named] = (),
    baseline: str | Path = DEFAULT_BASELINE,
    *,
    update: bool = False,
    tolerance: float | None = None,
    games: int | None = None,
    changes: Mapping[str, Any] | None = None,
    retrain: bool = True,
    seed: int = 0,
    jobs: int | None = None,
    skill: Skill | None = None,
    progress: bool = True,
) -> Check:
    """Compare scenarios, by default those in the baseline, with the baseline. With `update`, accept them as they are.

    `tolerance` is in points: the baseline's own, or at first 2. `games` is the cap for each scenario, or with `update`
    the number stored. Without `retrain`, changed data is judged by the baseline's players alone.
    """
    path, given = user_path(baseline), Terms(seed, jobs, progress=progress)
    named = [scenarios] if isinstance(scenarios, str | Path | Scenario) else list(scenarios)
    games = None if games is None else options.game_count(games, None)
    stored = _opened(path, named, update)
    suite, entries = _suite(path, stored, named, changes), dict(stored.scenarios)
    if update and any(scenario and scenario.changes for scenario in suite.values()):
        raise InputError(
            "a baseline holds scenarios as their files have them. Put the change in the file, not in --set."
        )
    tolerance = _checked_tolerance(tolerance, [entries[name] for name in suite if name in entries], update)
    outcome, test = Check(path, tolerance, update), Test(tolerance / 100, len(suite.keys() | entries.keys()))

    def checked(name: str, scenario: Scenario | None, entry: Entry | None) -> Drift:
        if not (scenario and entry):
            return Drift(name, NEW if scenario else MISSING)
        return drift_of(name, scenario, entry, _terms_for(scenario, entry, given, skill), test, games, retrain)

    def accepted(name: str, scenario: Scenario | None, entry: Entry | None) -> Drift:
        if scenario is None:
            del entries[name]
            finding = Drift(name, REMOVED)
        else:
            terms = _terms_for(scenario, entry, given, skill)
            finding = unplayed(name, scenario, entry, terms) if entry else Drift(name, WRITTEN)
            is_same = entry and (entry.tolerance, entry.seed, entry.games) == (tolerance, seed, games or entry.games)
            if is_same and not (finding.differs or finding.data):
                return finding
            entries[name] = _new_entry(scenario, terms, test, tolerance, games)
            finding = _rewritten(finding, entry, entries[name], test)
        write_baseline(path, entries, stored.all_shipped)
        return finding

    try:
        for name, scenario in suite.items():
            outcome.findings.append((accepted if update else checked)(name, scenario, entries.get(name)))
    except KeyboardInterrupt:
        outcome.interrupted = True
    return outcome
