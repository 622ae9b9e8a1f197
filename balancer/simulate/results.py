"""What a run found. Totals are kept as games arrive, so a run need not hold its rows."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import balancer
from balancer.games.common import tallied
from balancer.kernel.limits import MAX_TURNS, POINT
from balancer.kernel.state import LEDGERS, NEITHER, UNFINISHED, Ledger
from balancer.scenario.files import user_path
from balancer.simulate.engine import Chunk, Match, concatenated, no_games
from balancer.simulate.intervals import Estimate, rate
from balancer.simulate.verdict import Verdict, verdict_on

if TYPE_CHECKING:
    import pandas as pd


class Results:
    """Made by `balancer.run` and `balancer.read`. Scores and shares run from 0 to 1, and intervals are 95%."""

    replayable = True
    """False for a stored run whose rules have since changed, so that its match would now give other games."""

    def __init__(self, match: Match, *, keep_rows: bool = True, counted: list[tuple[str, str]] | None = None) -> None:
        self.match, self.scenario, self.seed = match, match.scenario, match.seed
        self.counted = tallied(self.scenario) if counted is None else counted
        """The side and unit type of each entry of a chunk's tallies."""
        self.count = 0
        self.decisions = 0
        self.seconds = 0.0
        self.interrupted = False
        self.chunks: list[Chunk] | None = [] if keep_rows else None
        self._winners = np.zeros((len(match.lineup), UNFINISHED + 1), np.int64)
        self._levels = np.zeros(len(self.scenario.levels) + 1, np.int64)
        self._turns = np.zeros(MAX_TURNS + 1, np.int64)
        self._tallies = np.zeros((len(self.counted), LEDGERS), np.int64)
        self._hashes = hashlib.sha256(), hashlib.sha256()

    def add(self, chunk: Chunk) -> None:
        """Take in the next games."""
        rows = chunk.rows
        cells = chunk.games % len(self._winners) * self._winners.shape[1] + rows["winner"]
        for totals, values in (
            (self._winners.ravel(), cells),
            (self._levels, rows["level"]),
            (self._turns, rows["turns"]),
        ):
            totals += np.bincount(values, minlength=len(totals))
        self._tallies += chunk.tallies.sum(axis=0)
        self.decisions += int(rows["decisions"].sum())
        self.count += len(rows)
        for digest, array in zip(self._hashes, (rows, chunk.tallies), strict=True):
            digest.update(array.tobytes())
        if self.chunks is not None:
            self.chunks.append(chunk)

    def __repr__(self) -> str:
        return f"<Results of {self.count:,} games of {self.scenario.label}: {self.verdict.word}>"

    def __str__(self) -> str:
        from balancer.report.summary import summary

        return summary(self)

    def _repr_html_(self) -> str:
        from balancer.report.display import results_html

        return results_html(self)

    @property
    def digest(self) -> str:
        """A hash of the per-game rows."""
        return hashlib.sha256(b"".join(digest.digest() for digest in self._hashes)).hexdigest()[:16]

    @property
    def skills(self) -> dict[str, str]:
        return {side: player.skill for side, player in zip(self.scenario.sides, self.match.lineup[0], strict=True)}

    @property
    def forbidden(self) -> dict[str, list[str]]:
        players = zip(self.scenario.sides, self.match.lineup[0], strict=True)
        return {side: list(player.forbidden) for side, player in players if player.forbidden}

    @property
    def draws(self) -> int:
        return int(self._winners[:, NEITHER].sum())

    @property
    def unfinished(self) -> int:
        return int(self._winners[:, UNFINISHED].sum())

    def wins(self, side: str) -> int:
        return int(self._winners[:, self.scenario.sides.index(side)].sum())

    def score(self, side: str) -> Estimate:
        """Wins, plus half of the draws and of the unfinished games, as a share of all games."""
        return rate(self.wins(side) + (self.draws + self.unfinished) / 2, self.count)

    def training_scores(self, side: str) -> list[float]:
        """The side's score with each pair of separately trained players."""
        played = self._winners[self._winners.any(axis=1)]
        points = played[:, self.scenario.sides.index(side)] + played[:, NEITHER:].sum(axis=1) / 2
        return (points / played.sum(axis=1)).tolist()

    def spread(self, side: str) -> tuple[float, float]:
        scores = self.training_scores(side) or [0.5]
        return min(scores), max(scores)

    @property
    def verdict(self) -> Verdict:
        return verdict_on(self)

    def _level_figures(self) -> dict[str, Any]:
        figures: dict[str, Any] = {}
        for level, count in zip(self.scenario.spec.levels(), self._levels.tolist(), strict=False):
            count += figures.get(level.level, {}).get("games", 0)
            share, low, high = rate(count, self.count)
            figures[level.level] = {"winner": level.winner, "games": count, "share": share, "low": low, "high": high}
        if self.scenario.spec.victory[-1].when and not self._levels[-2] and self.scenario.levels.count("draw") == 1:
            del figures["draw"]
        return figures

    def _turn_figures(self) -> dict[str, float]:
        ended = self._turns.cumsum()
        low, median, high = (int(np.searchsorted(ended, share * self.count)) for share in (0.05, 0.5, 0.95))
        mean = float(self._turns @ np.arange(len(self._turns)) / max(self.count, 1))
        return {"mean": mean, "median": median, "p05": low, "p95": high}

    def _side_figures(self, side: str) -> dict[str, Any]:
        score, means = self.score(side), (self._tallies / max(self.count, 1)).tolist()
        return {
            "wins": self.wins(side),
            "score": score.value,
            "low": score.low,
            "high": score.high,
            "trainings": self.training_scores(side),
            "skill": self.skills[side],
            "units": {
                kind: {ledger.label: mean[ledger] for ledger in Ledger}
                for (owner, kind), mean in zip(self.counted, means, strict=True)
                if owner == side
            },
        }

    def to_dict(self) -> dict[str, Any]:
        """The object that `run --json` prints."""
        verdict = self.verdict
        return {
            "scenario": self.scenario.name,
            "changes": self.scenario.changes,
            "games": self.count,
            "seed": self.seed,
            "draws": self.draws,
            "unfinished": self.unfinished,
            "sides": {side: self._side_figures(side) for side in self.scenario.sides},
            "levels": self._level_figures(),
            "turns": self._turn_figures(),
            "verdict": verdict.word,
            "sentence": verdict.sentence,
            "forbidden": self.forbidden,
            "provenance": self.scenario.spec.provenance.parts(),
            "decisions": self.decisions,
            "seconds": self.seconds,
            "digest": self.digest,
            "interrupted": self.interrupted,
            "version": balancer.__version__,
        }

    def parts(self) -> Iterator[Chunk]:
        """The games in order, some at a time."""
        if self.chunks is None:
            raise ValueError("this run kept its totals but not its rows")
        return iter(self.chunks)

    def joined(self) -> Chunk:
        """All the games as one chunk."""
        if self.chunks and len(self.chunks) == 1:
            return self.chunks[0]
        whole = concatenated([no_games(len(self.counted)), *self.parts()])
        if self.chunks is not None:
            self.chunks = [whole]
        return whole

    def head(self, count: int) -> "Results":
        """The results of the first games alone."""
        if count >= self.count:
            return self
        first, parts = Results(self.match, counted=self.counted), self.parts()
        while first.count < count:
            first.add(Chunk(*(array[: count - first.count] for array in next(parts))))
        return first

    @property
    def units(self) -> "pd.DataFrame":
        """A row for each unit type of each side in each game."""
        from balancer.simulate.frames import unit_frame

        return unit_frame(self)

    def by_turn(self, games: int = 1000) -> "pd.DataFrame":
        """A row for each side at the end of each turn of the first games, which are played again with a log."""
        from balancer.simulate.frames import turn_frame

        return turn_frame(self, games)

    @property
    def games(self) -> "pd.DataFrame":
        """A row for each game."""
        return self.frame_of(self.joined())

    def frame_of(self, chunk: Chunk) -> "pd.DataFrame":
        import pandas as pd

        scenario, rows = self.scenario, chunk.rows
        levels = pd.Categorical(names := [*scenario.levels, "unfinished"], categories=list(dict.fromkeys(names)))
        columns = {
            "game": chunk.games,
            "winner": pd.Categorical.from_codes(rows["winner"], scenario.winners),
            "level": levels.take(rows["level"]),
            "turns": rows["turns"],
            "training": chunk.games % len(self.match.lineup),
            "decisions": rows["decisions"],
        }
        for seat, side in enumerate(scenario.sides):
            own = chunk.tallies[:, [owner == side for owner, _ in self.counted]].sum(axis=1)
            columns[f"{side}_points"] = rows["points"][:, seat] / POINT
            columns |= {f"{side}_{ledger.label}": own[:, ledger] for ledger in Ledger}
        return pd.DataFrame(columns)

    def to_csv(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a row for each game, for a spreadsheet. Without `overwrite`, a file already there is only extended."""
        from balancer.simulate.export import write_csv

        write_csv(self, user_path(path), overwrite=overwrite)
