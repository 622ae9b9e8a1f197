"""Finds the best of many plans, by playing all of them a little and ever fewer of them more.

A search follows a slope, so it misses a plan that works only when several weights change together, such as a post in a
corner with every unit around it. Among a thousand wild variations there is often one like it.
"""

import math
from collections.abc import Sequence

import numpy as np

from balancer.simulate.progress import Advance
from balancer.studies.training.bouts import Bout, Outcomes, fight
from balancer.studies.training.search import Post

CUTS = 4
THINNING = 4
"""One in so many goes on after each cut."""
FIRST_GAMES = 2
"""For each variation, before the first cut."""


class Tryout:
    def __init__(self, post: Post, plans: np.ndarray, games_a_cut: float, rng: np.random.Generator) -> None:
        self.post, self.plans, self.games_a_cut, self.rng = post, plans, games_a_cut, rng
        self.merits = np.zeros(len(plans))

    @classmethod
    def of_variations(cls, post: Post, plan: np.ndarray, games: float, rng: np.random.Generator) -> "Tryout":
        """One for `winners`, which takes this many games in all."""
        count = max(1, math.ceil(games / CUTS / FIRST_GAMES))
        return cls(post, post.genome.mutants(plan, count, rng), games / CUTS, rng)

    def bout(self) -> Bout:
        each = max(1, round(self.games_a_cut / len(self.plans)))
        return self.post.bout(np.tile(self.plans, (each, 1)), self.rng)

    def cut(self, outcomes: Outcomes) -> None:
        merits = self.merits + outcomes.fitness(self.post.seat).reshape(-1, len(self.plans)).sum(axis=0)
        kept = np.argsort(-merits, kind="stable")[: math.ceil(len(merits) / THINNING)]
        self.plans, self.merits = self.plans[kept], merits[kept]


def winners(tryouts: Sequence[Tryout], jobs: int | None, advance: Advance) -> list[np.ndarray]:
    for _ in range(CUTS):
        for tryout, outcomes in zip(tryouts, fight([it.bout() for it in tryouts], jobs, advance), strict=True):
            tryout.cut(outcomes)
    return [tryout.plans[0] for tryout in tryouts]
