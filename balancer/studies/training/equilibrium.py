"""The best mixture of plans that beat each other in a circle."""

import numpy as np

RAREST = 0.08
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


def mixture(payoffs: np.ndarray) -> np.ndarray:
    """`maximin`, solved again without the rare rows."""
    chances = maximin(payoffs)
    kept = chances >= min(RAREST, chances.max())
    chances[~kept], chances[kept] = 0, maximin(payoffs[kept])
    return chances.round(3).clip(0, 1)
