"""Confidence intervals that cover at least as often as they say."""

import math
from typing import NamedTuple

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def rate(successes: float, games: int, confidence: float = CONFIDENCE) -> Estimate:
    """Clopper–Pearson. It serves for scores too, since half-points only make the sum vary less than a binomial's."""
    from scipy.special import betaincinv

    tail, failures = (1 - confidence) / 2, games - successes
    low = betaincinv(successes, failures + 1, tail) if successes > 0 else 0
    high = betaincinv(successes + 1, failures, 1 - tail) if failures > 0 else 1
    return Estimate(successes / games if games else 0.5, float(low), float(high))


def games_for_precision(points: float) -> int:
    """Enough games that every rate's interval lies within this many points of it, whatever the rate.

    The number is fixed before play. Stopping as soon as an interval looked narrow would make it cover too seldom.
    """
    margin = points / 100
    return math.ceil((1.96 / 2 / margin) ** 2 + 2 / margin)
