"""`train`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from balancer.games import load
from balancer.scenario.errors import InputError
from balancer.scenario.files import user_path, write_whole, writing
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Match
from balancer.simulate.players import Lineup, Pairing, seated
from balancer.simulate.progress import Advance, progress_bar
from balancer.simulate.workers import warm_up
from balancer.studies import options
from balancer.studies.authoring import variant_text
from balancer.studies.training import probes
from balancer.studies.training.bouts import fight, fresh_seed, meetings, totals
from balancer.studies.training.files import SUFFIX, Gain, PlayerFile, beside, file_of, write_players
from balancer.studies.training.league import rounds_in, trained
from balancer.studies.training.measuring import gain_over, payoffs, with_seat
from balancer.studies.training.veterans import nearest_players, regulars

if TYPE_CHECKING:
    import pandas as pd

TRAINING_GAMES = 3_000_000
FEWEST_TRAINING_GAMES = 10_000
REPORT_SHARE = 0.005
"""Of the training games, for each figure that is measured afterwards."""


@dataclass(frozen=True, repr=False)
class Training:
    """Made by `balancer.train`."""

    scenario: Scenario
    path: Path
    """The scenario file beside which the players were written."""
    players: PlayerFile
    interrupted: bool
    scores: dict[str, float]
    """In points, between the new veterans."""
    gains: dict[str, Gain]
    """Of each side's new veterans over the players that they started from, against those players."""
    matrices: list[list[list[float]]]
    """[training, first side's plan, second side's plan] The first side's score, in points."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "scenario": self.scenario.name,
            "file": str(beside(self.path)),
            **self.players.as_written(),
            "interrupted": self.interrupted,
            "scores": self.scores,
            "gains": {side: gain.model_dump() for side, gain in self.gains.items()},
            "matrices": self.matrices,
        }

    @property
    def plans(self) -> "pd.DataFrame":
        """A row for each plan of each veteran, with its weights and purchases."""
        import pandas as pd

        return pd.DataFrame(
            {"training": number, "side": side, "chance": plan.chance, **plan.weights}
            | {f"buy.{kind}": share for kind, share in plan.buy.items()}
            for number, pair in enumerate(self.players.veterans)
            for side, plans in pair.items()
            for plan in plans
        )

    def __repr__(self) -> str:
        return f"<Training of {self.scenario.label}, in {beside(self.path)}>"

    def __str__(self) -> str:
        from balancer.report.training import training_text

        return training_text(self)


def _scenario_file(scenario: Scenario, out: Path | None) -> tuple[Path, str | None]:
    """The file beside which the players go, and its text if it has yet to be written."""
    source = scenario.layers[-1]
    if out is None and source.path and not source.shipped and not scenario.changes:
        return source.path, None
    path = out or Path(Path(scenario.name).stem + "-trained.toml")
    if path.suffix != ".toml" or path.name.endswith(SUFFIX):
        raise InputError(f"--out {path}: name a scenario file, such as mine.toml. The players are written beside it.")
    if path.exists():
        if load(path).fingerprint != scenario.fingerprint:
            raise InputError(f"{path} holds another scenario. Give a new name with --out.")
        return path, None
    return path, variant_text(path.parent, scenario, {})


def _save(path: Path, text: str | None, players: PlayerFile) -> None:
    with writing(beside(path), "Choose a place with --out."):
        if text and not path.exists():
            write_whole(path, text)
        write_players(beside(path), players)


def _matrix(
    scenario: Scenario, pair: Pairing, games: int, rng: np.random.Generator, jobs: int | None, advance: Advance
) -> list[list[float]]:
    first, second = (seated(scenario, [player]) for player in pair)
    each = max(1, games // (len(first) * len(second)))
    bout = meetings(scenario, first, second, np.full((len(first), len(second)), each), rng)
    (outcomes,) = fight([bout], jobs, advance)
    return list((100 * totals(bout, outcomes.payoff(0)) / each).round(1).tolist())


def _measured(
    scenario: Scenario, starts: Lineup, lineup: Lineup, games: int, seed: int, jobs: int | None, advance: Advance
) -> dict[str, Any]:
    rng = np.random.default_rng([seed, games])
    fresh, scores, gains = fresh_seed(rng), {}, {}
    for seat, side in enumerate(scenario.sides):
        before, after, now = (
            payoffs(scenario, players, seat, games, fresh, jobs, advance)
            for players in (starts, with_seat(starts, seat, lineup), lineup)
        )
        scores[side], gains[side] = round(100 * float(now.mean()), 1), gain_over(before, after)
    matrices = [_matrix(scenario, pair, games, rng, jobs, advance) for pair in lineup]
    return {"scores": scores, "gains": gains, "matrices": matrices}


def train(
    scenario: options.Named,
    games: int | None = None,
    *,
    seed: int = 0,
    jobs: int | None = None,
    out: str | Path | None = None,
    fresh: bool = False,
    probe: bool = False,
    progress: bool = True,
) -> Training:
    """Train three veterans for each side, in `games` games altogether, and write them beside the scenario's file.

    A shipped or changed scenario has no file of its own, so one is written too: `out`, or NAME-trained.toml. Training
    goes on from the nearest veterans, or if `fresh` from the regular. `probe` then measures their exploitability,
    and keeps the plans that it finds, which the next training learns from.
    The file is written after each round, so Ctrl-C keeps the best so far.
    """
    scenario, seed, jobs = load(scenario), options.checked_seed(seed), options.checked_jobs(jobs)
    games = options.whole_number("games", TRAINING_GAMES if games is None else games, FEWEST_TRAINING_GAMES, 10**9)
    path, text = _scenario_file(scenario, user_path(out) if out else None)
    starts = regulars(scenario) if fresh else nearest_players(scenario, briefed=True)
    warm_up(Match(scenario, starts))
    players, interrupted = None, False
    figures: dict[str, Any] = {"scores": {}, "gains": {}, "matrices": []}
    each = max(1000, int(REPORT_SHARE * games))
    try:
        with progress_bar("Training", games + (6 + len(starts)) * each, shown=progress) as advance:
            for done, lineup in enumerate(trained(scenario, starts, games, seed, jobs, advance), 1):
                players = file_of(scenario, lineup, games * done // rounds_in(games / len(starts)))
                _save(path, text, players)
            figures = _measured(scenario, starts, lineup, each, seed, jobs, advance)
        if probe and players:
            players = probes.probed(scenario, players, seed=seed, jobs=jobs, progress=progress)
            _save(path, text, players)
    except KeyboardInterrupt:
        if players is None:
            raise
        interrupted = True
    assert players is not None
    return Training(scenario, path, players, interrupted, **figures)
