"""The best mixture of plans that beat each other in a circle."""

import numpy as np

REDRAWS = 10
MOST_PLANS = 8
RAREST = 0.03
"""A plan played less often than this is more likely noise in the matrix than part of the answer."""


def maximin(payoffs: np.ndarray) -> np.ndarray:
    """The chances of the rows that give the most against the worst column."""
    from scipy.optimize import linprog

    rows, columns = payoffs.shape
    solved = linprog(
        c=[0] * rows + [-1],
        A_ub=np.c_[-payoffs.T, np.ones(columns)],
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * rows + [(None, None)],
    )
    return np.asarray(solved.x[:rows])


def mixture(payoffs: np.ndarray, errors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The mean of `maximin` over matrices that the dice might as well have given.

    A single solution would stake everything on whichever of several equal plans was luckiest.
    """
    return np.asarray(np.mean([maximin(rng.normal(payoffs, errors)) for _ in range(REDRAWS)], axis=0)).clip(0, 1)


def trimmed(chances: np.ndarray) -> np.ndarray:
    """The chances of the few plans that are worth keeping, and 0 for the rest."""
    kept = np.zeros_like(chances)
    commonest = np.argsort(-chances, kind="stable")[:MOST_PLANS]
    kept[commonest] = np.where(chances[commonest] >= min(RAREST, chances.max()), chances[commonest], 0)
    return np.asarray((kept / kept.sum()).round(3))
