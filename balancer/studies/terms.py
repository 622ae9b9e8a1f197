"""What all studies share: the terms on which their games are played, and the shape of what they return."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import balancer
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Match
from balancer.simulate.pairs import Pair, play_pairs
from balancer.simulate.players import Lineup
from balancer.simulate.progress import progress_bar
from balancer.simulate.results import Results
from balancer.simulate.runner import play_on
from balancer.simulate.workers import warm_up
from balancer.studies import options
from balancer.studies.ladder import TRAINED, lineup_for
from balancer.studies.options import Forbid, Skill

if TYPE_CHECKING:
    import pandas as pd

FRESH = 2 * 10**18
"""Added to a seed for games that must owe nothing to those already seen. No user's seed is as large."""


@dataclass
class Terms:
    """The shared options, checked."""

    seed: int = 0
    jobs: int | None = None
    skill: Skill = "veteran"
    forbid: Forbid = None
    progress: bool = True

    def __post_init__(self) -> None:
        self.seed, self.jobs = options.checked_seed(self.seed), options.checked_jobs(self.jobs)

    def lineup(self, scenario: Scenario, *, retrain: bool = False) -> Lineup:
        return lineup_for(scenario, self.skill, self.forbid, jobs=self.jobs, progress=self.progress, retrain=retrain)

    def trains(self, scenario: Scenario) -> bool:
        """Whether players of this skill are trained for each scenario."""
        return bool({*TRAINED} & {*options.skills_by_side(scenario, self.skill)})

    def match(self, scenario: Scenario, lineup: Lineup, *, fresh: bool = False) -> Match:
        return Match(scenario, lineup, self.seed + FRESH * fresh)

    def played(self, match: Match, games: int, title: str) -> Results:
        warm_up(match)
        with progress_bar(title, games, shown=self.progress) as advance:
            return play_on(Results(match, keep_rows=False), games, self.jobs, advance)

    def play_pairs(self, pairs: Sequence[Pair], games: int, title: str) -> None:
        for pair in pairs[:1]:
            warm_up(pair.before.match)
        with progress_bar(title, games * (len(pairs) + 1), shown=self.progress) as advance:
            play_pairs(pairs, games, self.jobs, advance)


def score_figures(results: Results, side: str) -> dict[str, Any]:
    """A side's score with its interval and its spread across trainings."""
    figures = (*results.score(side), *results.spread(side))
    return dict(zip(("score", "low", "high", "lowest", "highest"), figures, strict=True)) | {
        "draws": results.draws / results.count,
        "unfinished": results.unfinished / results.count,
        "games": results.count,
    }


class Study:
    """A result that prints itself, and comes as a tidy DataFrame or as plain data."""

    scenario: Scenario
    terms: Terms
    interrupted = False

    def rows(self) -> list[dict[str, Any]]:
        raise NotImplementedError

    @property
    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows())

    def to_dict(self) -> dict[str, Any]:
        """The object that the command prints with `--json`."""
        scenario = self.scenario
        return {
            "scenario": scenario.name,
            "changes": scenario.changes,
            "seed": self.terms.seed,
            "skills": dict(zip(scenario.sides, options.skills_by_side(scenario, self.terms.skill), strict=True)),
            "provenance": scenario.spec.provenance.parts(),
            "interrupted": self.interrupted,
            "version": balancer.__version__,
        }

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.scenario.label}>"

    def __str__(self) -> str:
        from balancer.report.studies import study_text

        return study_text(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from balancer.report.display import study_html

        return study_html(self)

    @contextlib.contextmanager
    def until_interrupted(self) -> Iterator[None]:
        """Ctrl-C ends the block and keeps what has been found, if anything has."""
        try:
            yield
        except KeyboardInterrupt:
            if not self.rows():
                raise
            self.interrupted = True
