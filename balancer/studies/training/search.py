"""CMA-ES: the search for the plan that does best against given opponents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Plan
from balancer.simulate.progress import Advance
from balancer.studies.training.bouts import Bout, Outcomes, against, fight
from balancer.studies.training.genome import Genome

POPULATION = 32
FEWEST_GAMES = 24
"""For one candidate. The mean of a population is what moves, so each member needs only a rough score."""
MOST_GENERATIONS = 60


@dataclass(frozen=True)
class Post:
    """A seat to be filled, and who sits opposite."""

    scenario: Scenario
    seat: int
    opponents: Sequence[Plan]


class Search:
    """One plan is sought for all the posts together."""

    def __init__(
        self, genome: Genome, posts: Sequence[Post], start: Plan, step: float, rng: np.random.Generator
    ) -> None:
        from cmaes import CMA

        self.genome, self.posts, self.rng = genome, posts, rng
        self.strategy = CMA(genome.vector(start), step, population_size=POPULATION, seed=int(rng.integers(2**31)))
        self.means = [self.strategy.mean]
        self.candidates: list[np.ndarray] = []

    def bouts(self, games: int) -> list[Bout]:
        self.candidates = [self.strategy.ask() for _ in range(POPULATION)]
        plans = [self.genome.plan(candidate) for candidate in self.candidates]
        return [against(post.scenario, post.seat, plans, post.opponents, games, self.rng) for post in self.posts]

    def learn(self, outcomes: Sequence[Outcomes], shaping: float) -> None:
        fitness = sum(outcome.fitness(post.seat, shaping) for post, outcome in zip(self.posts, outcomes, strict=True))
        self.strategy.tell(list(zip(self.candidates, -np.asarray(fitness), strict=True)))
        self.means.append(self.strategy.mean.copy())

    def best(self) -> Plan:
        """The average of the latest means: a single one wanders with the dice."""
        return self.genome.plan(np.mean(self.means[-max(1, len(self.means) // 4) :], axis=0))


def pursue(searches: Sequence[Search], games: int, shaping: float, jobs: int | None, advance: Advance) -> list[Plan]:
    """Run the searches side by side, for about this many games each."""
    per_post = games // POPULATION // len(searches[0].posts)
    generations = max(1, min(MOST_GENERATIONS, per_post * len(searches[0].posts) // FEWEST_GAMES, per_post))
    for _ in range(generations):
        bouts = [search.bouts(max(1, per_post // generations)) for search in searches]
        outcomes = iter(fight([bout for own in bouts for bout in own], jobs, advance))
        for search in searches:
            search.learn([next(outcomes) for _ in search.posts], shaping)
    return [search.best() for search in searches]
