"""A sequential test of whether rates are still those of a baseline, and the number of games that it needs."""

import bisect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from balancer.simulate.differences import unpaired_difference
from balancer.simulate.intervals import CONFIDENCE, rate

WITHIN, CHANGED, UNDECIDED = "within tolerance", "changed", "undecided"
CAP = 4
"""The most games of a check, as a multiple of the baseline's."""
LOOKS = {1 / 128: 0.01, 1 / 32: 0.01, 1 / 16: 0.08, 1 / 8: 0.15, 1 / 4: 0.15, 1 / 2: 0.15, 1: 0.45}
"""At each share of the cap, the share of the intervals' 5% that is spent there."""
FALSE_CAPS, FALSE_CHANGES = 0.009, 0.001
"""The chances that an unchanged suite has a scenario reach its cap, and has one called changed."""
LEAST_SUITE = 20
"""A smaller suite is planned as one of this many, so that it can grow without being written again."""
LEAST_GAMES = 40
"""Divided by the tolerance: enough for rates near 0, where their variance is no guide."""


class Counts(NamedTuple):
    games: int
    successes: Mapping[tuple[str, str], float]
    """By figure. One that is left out never happened."""


class Shift(NamedTuple):
    figure: str
    name: str
    before: float
    after: float
    difference: float
    low: float
    high: float
    changed: bool
    """It certainly moved, and by more than the tolerance as measured."""


@dataclass(frozen=True)
class Test:
    tolerance: float
    """As a share of 1."""
    scenarios: int = 1

    @property
    def _suite(self) -> int:
        return max(self.scenarios, LEAST_SUITE)

    @property
    def least_games(self) -> int:
        return math.ceil(LEAST_GAMES / self.tolerance)

    def baseline_games(self, pilot: Counts) -> int:
        """The fewest games with which a scenario like this pilot, unchanged, is sure enough to pass by its cap."""
        normal = NormalDist()
        width = normal.inv_cdf(1 - (1 - CONFIDENCE) * LOOKS[1] / 2)
        bounds = (rate(successes, pilot.games) for successes in pilot.successes.values())
        rates = [min(max(0.5, low), high) for _, low, high in bounds]

        def is_enough(hundreds: int) -> bool:
            games = 100 * hundreds
            errors = (math.sqrt(it * (1 - it) * (1 + 1 / CAP) / games) for it in rates)
            risk = sum(2 * normal.cdf(width - (self.tolerance - 1 / games) / error) for error in errors)
            return risk <= FALSE_CAPS / self._suite

        return 100 * bisect.bisect_left(range(10**9), True, math.ceil(self.least_games / 100), key=is_enough)

    def shifts(self, before: Counts, after: Counts, spent: float) -> list[Shift]:
        figures = list(dict.fromkeys([*before.successes, *after.successes]))
        usual = 1 - (1 - CONFIDENCE) * spent
        strict = 1 - FALSE_CHANGES / (self._suite * len(figures) * len(LOOKS))
        shifts = []
        for figure in figures:
            old, new = (rate(it.successes.get(figure, 0), it.games, usual) for it in (before, after))
            moved, changed = unpaired_difference(old, new), False
            if abs(moved.value) > self.tolerance:
                sure = unpaired_difference(
                    *(rate(it.successes.get(figure, 0), it.games, strict) for it in (before, after))
                )
                changed = sure.low > 0 or sure.high < 0
            shifts.append(Shift(*figure, old.value, new.value, *moved, changed))
        return shifts

    def run(self, before: Counts, play_to: Callable[[int], Counts], cap: int | None = None) -> tuple[str, list[Shift]]:
        """Call for more games, which must be independent of the baseline's, until the answer is plain."""
        for share, spent in LOOKS.items():
            shifts = self.shifts(before, play_to(math.ceil(share * (cap or CAP * before.games))), spent)
            if any(shift.changed for shift in shifts):
                return CHANGED, shifts
            if all(-self.tolerance < shift.low and shift.high < self.tolerance for shift in shifts):
                return WITHIN, shifts
        return UNDECIDED, shifts
