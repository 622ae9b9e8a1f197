"""Two matches played on the same seeds, and how their games differ one by one."""

import contextlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from balancer.games.common import tallied
from balancer.kernel.state import Ledger
from balancer.scenario.checks import most_units
from balancer.scenario.scenario import Scenario
from balancer.simulate.differences import bounded_mean
from balancer.simulate.engine import Chunk, Match, concatenated
from balancer.simulate.interrupts import uninterrupted
from balancer.simulate.intervals import CONFIDENCE, games_for_precision, rate
from balancer.simulate.progress import Advance, no_progress
from balancer.simulate.results import Results
from balancer.simulate.workers import chunk_size, chunks, warm_up

FIRST_BLOCK, MOST_HELD = 500, 50_000
"""Games of the first match that are held in memory at a time."""
PILOT_CONFIDENCE = 0.999

Figure = tuple[str, str]
"""What is measured (score, level, turns or losses), and of which side or level."""


class Difference(NamedTuple):
    """How one figure moves. Scores and levels are shares of 1; turns and losses are means per game."""

    figure: str
    name: str
    before: float
    after: float
    difference: float
    low: float
    high: float
    lowest: float
    highest: float
    """With `lowest`, the spread of the difference across separately trained players."""

    @property
    def direction(self) -> int:
        """1 or -1 where the dice and every training agree that it rose or fell, and otherwise 0."""
        return (min(self.low, self.lowest) > 0) - (max(self.high, self.highest) < 0)

    def reversed(self) -> "Difference":
        moved = (-self.difference, -self.high, -self.low, -self.highest, -self.lowest)
        return Difference(self.figure, self.name, self.after, self.before, *(value + 0.0 for value in moved))


def _measures(scenario: Scenario, chunk: Chunk) -> Iterator[tuple[Figure, np.ndarray]]:
    """Each figure's value in each game, doubled so that a draw is a whole number."""
    winners, lost = chunk.rows["winner"], chunk.tallies[:, :, Ledger.DESTROYED]
    for seat, side in enumerate(scenario.sides):
        yield ("score", side), 1 + (winners == seat) - (winners == 1 - seat)
    names = np.array([*scenario.levels, "unfinished"])
    for name in dict.fromkeys(names.tolist()):
        yield ("level", name), 2 * (names == name)[chunk.rows["level"]]
    yield ("turns", ""), 2 * chunk.rows["turns"].astype(int)
    for side in scenario.sides:
        yield ("losses", side), 2 * lost[:, [owner == side for owner, _ in tallied(scenario)]].sum(axis=1)


class Pair:
    """Totals of two matches with the same sides and seed, and of their game-by-game differences."""

    def __init__(self, before: Match, after: Match) -> None:
        self.before, self.after = Results(before, keep_rows=False), Results(after, keep_rows=False)
        self.trainings = max(len(before.lineup), len(after.lineup))
        self.is_one_match = before.scenario.fingerprint == after.scenario.fingerprint and before.lineup == after.lineup
        self._gaps: dict[Figure, Counter[int]] = defaultdict(Counter)
        self._sums: dict[Figure, np.ndarray] = defaultdict(lambda: np.zeros((2, self.trainings)))
        self._games = np.zeros(self.trainings)

    @property
    def count(self) -> int:
        return self.after.count

    def add(self, before: Chunk, after: Chunk) -> None:
        """Take in the same games of each match. A level that only one of them has is never reached in the other."""
        self.before.add(before)
        self.after.add(after)
        arms = dict(_measures(self.before.scenario, before)), dict(_measures(self.after.scenario, after))
        training = before.games % self.trainings
        self._games += np.bincount(training, minlength=self.trainings)
        for figure in arms[0] | arms[1]:
            old, new = (arm.get(figure, np.zeros_like(training)) for arm in arms)
            gaps, counts = np.unique(new - old, return_counts=True)
            self._gaps[figure].update(dict(zip(gaps.tolist(), counts.tolist(), strict=True)))
            self._sums[figure] += [np.bincount(training, values, self.trainings) / 2 for values in (old, new)]

    def _limit(self, figure: str, name: str) -> float:
        """The most by which one game can differ."""
        specs = self.before.scenario.spec, self.after.scenario.spec
        if figure == "turns":
            return max(spec.turns or spec.cap for spec in specs)
        return max(most_units(spec, name) for spec in specs) if figure == "losses" else 1

    def difference(self, figure: str, name: str = "", confidence: float = CONFIDENCE) -> Difference:
        gaps, sums, played = self._gaps[figure, name], self._sums[figure, name], self._games > 0
        doubled, counts = np.array(sorted(gaps.items())).T
        values = doubled / 2
        limit = max(self._limit(figure, name), float(np.abs(values).max()))
        shift = (0.0, 0.0, 0.0) if self.is_one_match else bounded_mean(values, counts, limit, confidence)
        by_training = ((sums[1] - sums[0])[played] / self._games[played]).tolist()
        before, after = (sums.sum(axis=1) / self.count).tolist()
        return Difference(figure, name, before, after, *shift, min(by_training), max(by_training))

    def differences(self) -> list[Difference]:
        """Every figure, but for levels that neither match reached."""
        figures = [figure for figure, sums in self._sums.items() if figure[0] != "level" or sums.any()]
        order = ("score", "level", "turns", "losses")
        return [self.difference(*figure) for figure in sorted(figures, key=lambda figure: order.index(figure[0]))]

    def moved(self) -> list[Figure]:
        """What clearly rose or fell. The figures beside the score share one 5% among them, since they are many."""
        figures = [(it.figure, it.name) for it in self.differences()]
        shared = 1 - (1 - CONFIDENCE) / max(sum(figure != "score" for figure, _ in figures), 1)
        return [it for it in figures if self.difference(*it, CONFIDENCE if it[0] == "score" else shared).direction]

    def games_for_precision(self, points: float) -> int:
        """Taking these games as a pilot: how many others will give the difference in score this closely."""
        gaps = self._gaps["score", self.before.scenario.sides[0]]
        mean_square = rate(sum(count * (gap / 2) ** 2 for gap, count in gaps.items()), self.count, PILOT_CONFIDENCE)
        # A rate has a variance of at most 1/4. The second term is the width that remains when no game differs.
        return math.ceil(4 * mean_square.high * games_for_precision(points) + 4 / (points / 100))


def _played(match: Match, first: int, end: int, jobs: int | None) -> Iterator[Chunk]:
    warm_up(match)
    with contextlib.closing(chunks(match, first, end, jobs, chunk_size(match, end - first, jobs))) as played:
        yield from played


def _blocks(games: int, least: int) -> Iterator[tuple[int, int]]:
    first = 0
    while first < games:
        end = min(first + min(max(first // 2, least), MOST_HELD), games)
        yield first, end
        first = end


def play_pairs(pairs: Sequence[Pair], games: int, jobs: int | None, advance: Advance = no_progress) -> None:
    """Play pairs that share their first match, which is played only once. Ctrl-C leaves each pair whole.

    One pair takes turns in short blocks, so that it soon has something to show. Many take long ones, since each turn
    may have to build its tables again.
    """
    for first, end in _blocks(games if pairs else 0, FIRST_BLOCK if len(pairs) == 1 else MOST_HELD):
        parts = []
        for chunk in _played(pairs[0].before.match, first, end, jobs):
            parts.append(chunk)
            advance(len(chunk.games))
        shared = concatenated(parts)
        for pair in pairs:
            for chunk in parts if pair.is_one_match else _played(pair.after.match, first, end, jobs):
                start = pair.count - first
                with uninterrupted():
                    pair.add(Chunk(*(array[start : start + len(chunk.games)] for array in shared)), chunk)
                advance(len(chunk.games))
