"""Intervals for the difference between two runs: on paired games, and on independent ones."""

import math
from statistics import NormalDist

import numpy as np

from balancer.simulate.intervals import CONFIDENCE, Estimate

BISECTIONS = 40
LOG_GAPS = (-30.0, 20.0)


def _upper_bound(values: np.ndarray, counts: np.ndarray, top: float, tail: float) -> float:
    """The mean that is exceeded with chance `tail` when the values have Dirichlet weights, and `top` one more game.

    That chance comes from the saddlepoint formula r*. Its tilted weights are counts / (pole - values) for a pole above
    `top`, and the mean rises as the pole falls, so one bisection finds the bound.
    """
    values, counts = np.append(values[counts > 0], top), np.append(counts[counts > 0], 1)
    if values.min() == top:
        return top
    games, wanted, reach = counts.sum(), NormalDist().inv_cdf(1 - tail), top - values.min()
    near, far = LOG_GAPS
    for _ in range(BISECTIONS):
        middle = (near + far) / 2
        distances = reach * math.exp(middle) + (top - values)
        tilt = 1 / distances / (counts / games / distances).sum()
        mean = float((counts * tilt) @ values / games)
        root = math.sqrt(max(2 * float(counts @ (tilt - 1 - np.log(tilt))), 0))
        wald = math.sqrt(float(counts @ (tilt - 1) ** 2))
        if root > 0.1 and root + math.log(wald / root) / root > wanted:
            near = middle
        else:
            far = middle
    return mean


def bounded_mean(values: np.ndarray, counts: np.ndarray, limit: float, confidence: float = CONFIDENCE) -> Estimate:
    """The mean of a quantity between -limit and limit that took each of these values so many times.

    Gaffke's bounds. They are Clopper–Pearson's where there are two values, and as narrow as the normal approximation
    where there are many games, yet they stay honest when the two runs seldom or never differ.
    """
    if not counts.any():
        return Estimate(0.0, -limit, limit)
    tail = (1 - confidence) / 2
    low, high = -_upper_bound(-values, counts, limit, tail), _upper_bound(values, counts, limit, tail)
    return Estimate(float(values @ counts / counts.sum()), float(low), float(high))


def unpaired_difference(before: Estimate, after: Estimate) -> Estimate:
    """After less before, from the intervals of two independent rates, by Newcombe's rule of squares."""
    shift = after.value - before.value
    return Estimate(
        shift,
        shift - math.hypot(after.value - after.low, before.high - before.value),
        shift + math.hypot(after.high - after.value, before.value - before.low),
    )
