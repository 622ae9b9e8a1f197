"""All that a report measures."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from balancer.scenario.files import user_path
from balancer.scenario.scenario import Scenario
from balancer.simulate.histories import Histories, histories_of
from balancer.simulate.intervals import Estimate, rate
from balancer.simulate.pairs import Pair
from balancer.simulate.players import SKILLS
from balancer.simulate.progress import progress_bar
from balancer.simulate.results import Results
from balancer.studies.featured import featured_games
from balancer.studies.forecast import Forecast
from balancer.studies.levers import usual_levers
from balancer.studies.record import Likelihood, likelihood
from balancer.studies.sensitivity import Reading, Trials, clustered, first_score, overturns
from balancer.studies.solving import WITHIN, Solution, with_fixes
from balancer.studies.terms import Study, score_figures
from balancer.studies.training.files import Exploitability, file_of
from balancer.studies.training.probes import probed
from balancer.studies.training.veterans import brief_games, stored_players
from balancer.studies.worth import Worth, tactic_worth, unit_worth

if TYPE_CHECKING:
    import pandas as pd

AnyStudy = TypeVar("AnyStudy", bound=Study)

STANDARD = "standard"
MAPS_THAT_MATTER = 0.1
"""The verdict depends on the ground when at least this share of generated maps, and two, overturn it."""


@dataclass(frozen=True)
class Depth:
    """How many games each part of a report plays. No part plays more than the main run."""

    name: str
    games: int
    variant: int
    """For each other ruling and each tactic."""
    unit: int
    pairing: int
    maps: int
    map: int
    logged: int
    fix: int
    """For each fix that is proposed. With 0 none are sought."""
    master: int = 0
    retrains: bool = False


QUICK = Depth("quick", games=20_000, variant=2000, unit=1000, pairing=1000, maps=8, map=500, logged=600, fix=0)
USUAL = Depth(STANDARD, 100_000, variant=15_000, unit=10_000, pairing=5000, maps=20, map=3000, logged=3000, fix=10_000)
THOROUGH = Depth(
    "thorough", games=400_000, variant=50_000, unit=30_000, pairing=20_000, maps=20, map=10_000, logged=6000,
    fix=30_000, master=400, retrains=True,
)  # fmt: skip
DEPTHS = {depth.name: depth for depth in (QUICK, USUAL, THOROUGH)}


class Case(NamedTuple):
    """The first side's score in one variation."""

    factor: str
    """dice, training, skill, map or rulings."""
    words: str
    score: Estimate
    games: int
    overturns: bool = False
    """It clearly differs from the main run on which side, if either, is favoured."""
    parts: tuple[float, ...] = ()
    """The scores of the single maps or trainings."""
    matters: bool = True
    """False for a ruling that changed no game."""


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """Made by `balancer.report`."""

    results: Results
    depth: Depth
    skills: dict[tuple[str, ...], Results]
    """By the first side's level and the second's."""
    maps: list[Results]
    rulings: list[tuple[Reading, Pair]]
    histories: Histories
    forecast: Forecast
    exploitability: dict[str, Exploitability]
    tactics: Worth
    worth: Worth
    solution: Solution | None
    record: dict[str, int]

    @property
    def scenario(self) -> Scenario:
        return self.results.scenario

    @property
    def equals(self) -> dict[str, Results]:
        """Between players of the same level."""
        return {level: self.skills[level, level] for level in SKILLS if (level, level) in self.skills}

    def _cases(self) -> Iterator[Case]:
        base, first = self.results, self.scenario.sides[0]
        score, trainings = first_score(base), base.training_scores(first)
        yield Case("dice", f"{base.count:,} games", score, base.count)
        if len(trainings) > 1:
            spread = Estimate(score.value, *base.spread(first))
            yield Case("training", f"{len(trainings)} separate trainings", spread, base.count, parts=tuple(trainings))
        for level, it in self.equals.items():
            # Nobody plays at random, so that level is shown but never qualifies the verdict.
            yield Case("skill", f"both {level}", first_score(it), it.count, level != "random" and overturns(it, base))
        if maps := self.maps:
            matters = sum(overturns(it, base) for it in maps) >= max(2, MAPS_THAT_MATTER * len(maps))
            scores, games = tuple(first_score(it).value for it in maps), sum(it.count for it in maps)
            yield Case("map", f"{len(maps)} generated maps", clustered(maps), games, matters, scores)
        for reading, pair in self.rulings:
            it, matters = pair.after, pair.after.digest != pair.before.digest
            yield Case("rulings", reading.words, first_score(it), it.count, (reading, pair) in self.upsets, (), matters)

    @functools.cached_property
    def upsets(self) -> list[tuple[Reading, Pair]]:
        """The rulings that clearly move the score, and to another verdict."""
        moved = (it for it in self.rulings if it[1].difference("score", self.scenario.sides[0]).direction)
        return [(reading, pair) for reading, pair in moved if overturns(pair.after, self.results)]

    @property
    def decided_by(self) -> int | None:
        """The turn by which half of the games that are won have been decided. 0 is the set-up."""
        turns = self.forecast.decided
        return int(np.quantile(turns, 0.5, method="inverted_cdf")) if len(turns) else None

    @functools.cached_property
    def cases(self) -> list[Case]:
        return list(self._cases())

    @property
    def sensitivity(self) -> "pd.DataFrame":
        """A row for each of `cases`."""
        import pandas as pd

        frame = pd.DataFrame(
            [(case.factor, case.words, *case.score, case.games, case.overturns) for case in self.cases],
            columns=["factor", "case", "score", "low", "high", "games", "overturns"],
        )
        return frame.astype({"factor": "category"})

    def edge(self, better: str, worse: str) -> Estimate | None:
        """The score of one level against another, taking each side in turn."""
        if better == worse or not {(better, worse), (worse, better)} <= self.skills.keys():
            return None
        seats = self.skills[better, worse], self.skills[worse, better]
        mean = sum(it.score(side).value for it, side in zip(seats, self.scenario.sides, strict=True)) / len(seats)
        # The two seats share their dice, so they are counted as one sample.
        games = min(it.count for it in seats)
        return rate(mean * games, games)

    @property
    def likelihoods(self) -> dict[str, Likelihood]:
        """Of the record from real play, at each level of skill."""
        return {level: likelihood(self.record, it) for level, it in self.equals.items() if self.record}

    @functools.cached_property
    def featured(self) -> dict[str, int]:
        """The numbers of the games worth watching, by what they show."""
        return featured_games(self.results, self.forecast)

    @property
    def sentence(self) -> str:
        from balancer.report.pages.verdict import opening

        return opening(self)

    def to_dict(self) -> dict[str, Any]:
        """The object that `report --json` prints: the main run's, and more. A score is the first side's."""
        sides, studies = self.scenario.sides, {"tactics": self.tactics, "worth": self.worth, "fixes": self.solution}
        pairings = [{"skills": it.skills} | score_figures(it, sides[0]) for it in self.skills.values()]
        return self.results.to_dict() | {
            "sentence": self.sentence,
            "depth": self.depth.name,
            "sensitivity": self.sensitivity.to_dict("records"),
            "pairings": pairings,
            "exploitability": {side: it.model_dump(exclude={"plan"}) for side, it in self.exploitability.items()},
            "played": self.record,
            "likelihoods": {level: it._asdict() for level, it in self.likelihoods.items()},
            "decided_by": self.decided_by,
            "comebacks": None if self.decided_by is None else self.forecast.comebacks._asdict(),
            **{name: study.rows() if study else [] for name, study in studies.items()},
            "replays": self.featured,
        }

    def write(self, path: str | Path) -> None:
        """As one HTML file, or as Markdown with a folder of pictures if the name ends in .md."""
        from balancer.report.pages import report_page

        report_page(self).write(user_path(path))

    def __repr__(self) -> str:
        return f"<Report on {self.scenario.label}: {self.results.verdict.word}>"

    def __str__(self) -> str:
        return self.sentence

    def _repr_html_(self) -> str:
        from balancer.report.display import report_html

        return report_html(self)


def _exploitability(trials: Trials, master_games: int) -> dict[str, Exploitability]:
    """From the player file, if the run's players are those in it. Where there are games for masters, it is measured."""
    scenario, lineup, stored = trials.scenario, trials.base.match.lineup, None
    if set(trials.base.skills.values()) != {"veteran"} or trials.base.forbidden:
        return {}
    if (found := stored_players(scenario)) and list(found.lineup(scenario.sides)) == list(lineup):
        stored = found
    if (stored and stored.exploitability) or not master_games:
        return stored.exploitability if stored else {}
    players = stored or file_of(scenario, lineup, brief_games())
    terms: dict[str, Any] = {"seed": trials.seed, "jobs": trials.jobs, "progress": trials.progress}
    return probed(scenario, players, master_games=master_games, **terms).exploitability


def _whole(study: AnyStudy) -> AnyStudy:
    """A study keeps its figures after Ctrl-C, but half a report would mislead."""
    if study.interrupted:
        raise KeyboardInterrupt
    return study


def _fixes(trials: Trials, games: int) -> Solution | None:
    scenario = trials.scenario
    if not games or trials.base.verdict.word == "balanced":
        return None
    low, high = (edge / 100 for edge in scenario.spec.band)
    start = Solution(scenario, trials, scenario.sides[0], (low + high) / 2, WITHIN / 100, trials.base)
    return _whole(with_fixes(start, usual_levers(scenario), games, confirm=trials.retrains))


def investigate(results: Results, depth: Depth, record: dict[str, int], jobs: int | None, progress: bool) -> Report:
    """Play the rest of a report's games around its main run."""
    scenario, trials = results.scenario, Trials(results, retrains=depth.retrains, jobs=jobs, progress=progress)

    def size(games: int) -> int:
        return min(games, results.count)

    with progress_bar("Reading logs", size(depth.logged), shown=progress) as advance:
        histories = histories_of(results.match, size(depth.logged), jobs, advance)
    return Report(
        results=results,
        depth=depth,
        skills=trials.skills(size(depth.pairing), size(depth.master)),
        maps=trials.maps(depth.maps, size(depth.map)),
        rulings=trials.rulings(size(depth.variant)),
        histories=histories,
        forecast=Forecast.of(histories),
        exploitability=_exploitability(trials, size(depth.master)),
        tactics=_whole(tactic_worth(scenario, size(depth.variant), trials)),
        worth=_whole(unit_worth(scenario, size(depth.unit), trials, retrain=trials.retrains)),
        solution=_fixes(trials, size(depth.fix)),
        record=record,
    )
