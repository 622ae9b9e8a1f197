"""When games are decided, judged by a forecast of the result made at the end of each turn."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from balancer.kernel.state import NEITHER
from balancer.simulate.histories import Histories, History
from balancer.simulate.intervals import Estimate, rate

DECIDED = 0.9
"""A game is decided once its winner's forecast stays at least this high."""
BEHIND = 0.25
"""A winner whose forecast was ever this low has come back."""
FOLDS = 5
RIDGE = 8.0
"""The pull of each standardised sign's weight towards 0. The constant's is far weaker."""
CONSTANT_RIDGE = 0.1
NEWTON_STEPS = 8
TRUST = np.linspace(0, 1, 21)


def _fitted(signs: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Logistic regression. The first sign is the constant."""
    weights, ridge = np.zeros(signs.shape[1]), np.diag([CONSTANT_RIDGE] + [RIDGE] * (signs.shape[1] - 1))
    for _ in range(NEWTON_STEPS):
        chances = expit(signs @ weights)
        curvature = (signs.T * (chances * (1 - chances))) @ signs + ridge
        weights += np.linalg.solve(curvature, signs.T @ (scores - chances) - ridge @ weights)
    return weights


def cross_fitted(signs: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each game's expected score, from a fit to other games only, so that no forecast has seen its own result."""
    signs = signs[:, np.ptp(signs, axis=0) > 0]
    signs = np.column_stack([np.ones(len(signs)), (signs - signs.mean(axis=0)) / signs.std(axis=0)])
    logits, folds = np.empty(len(scores)), np.arange(len(scores)) % FOLDS
    for held_out in (folds == fold for fold in range(FOLDS)):
        logits[held_out] = signs[held_out] @ _fitted(signs[~held_out], scores[~held_out])
    return _tempered(logits, scores)


def _tempered(logits: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Drawn towards the mean score by as much as the results bear out. Overconfidence would invent comebacks."""
    usual = logit((scores.sum() + 0.5) / (len(scores) + 1))
    tries = usual + TRUST[:, None] * (logits - usual)
    return expit(tries[(np.logaddexp(0, tries) - scores * tries).sum(axis=1).argmin()])


def _signs(game: History, turn: int) -> np.ndarray:
    return np.concatenate([game.fates[turn].ravel(), game.points[turn], game.held[turn], game.signs[turn]], dtype=float)


@dataclass(frozen=True, eq=False)
class Forecast:
    chances: np.ndarray
    """[game, turn] The first side's expected score. From a game's last turn on, it is its result."""
    winners: np.ndarray

    @classmethod
    def of(cls, histories: Histories) -> "Forecast":
        winners, lengths = histories.rows["winner"], histories.rows["turns"]
        scores = np.where(winners < NEITHER, 1 - winners, 0.5)
        chances = np.tile(scores[:, None], lengths.max() + 1)
        for turn in range(lengths.max()):
            going = np.flatnonzero(lengths > turn)
            signs = np.array([_signs(histories.games[game], turn) for game in going])
            chances[going, turn] = cross_fitted(signs, scores[going])
        return cls(chances, winners)

    @property
    def won(self) -> np.ndarray:
        """The numbers of the games that have a winner."""
        return np.flatnonzero(self.winners < NEITHER)

    @property
    def winners_chances(self) -> np.ndarray:
        """[game that was won, turn]"""
        return abs(self.winners[self.won, None] - self.chances[self.won])

    @property
    def decided(self) -> np.ndarray:
        """[game that was won] The turn by whose end it was decided."""
        in_doubt = self.winners_chances < DECIDED
        return (in_doubt * np.arange(1, in_doubt.shape[1] + 1)).max(axis=1)

    @property
    def comebacks(self) -> Estimate:
        """As a share of the games that were won."""
        return rate(int((self.winners_chances.min(axis=1) <= BEHIND).sum()), len(self.won))

    @property
    def greatest_comeback(self) -> int | None:
        lowest = self.winners_chances.min(axis=1)
        return int(self.won[lowest.argmin()]) if (lowest <= BEHIND).any() else None
