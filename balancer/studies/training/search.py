"""CMA-ES, in the form that suits a noisy score: a diagonal covariance, mirrored candidates, and one game for each.

Every candidate moves the mean, towards it or away, in proportion to how its game went. The usual form keeps only the
better half by rank, and so needs well over twice the games to learn as much from dice.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balancer.scenario.scenario import Scenario
from balancer.simulate.progress import Advance
from balancer.studies.training.bouts import HEAT, Bout, Field, against, fight
from balancer.studies.training.genome import Genome

POPULATION = 384
FEWEST_GENERATIONS = 8
MOST_GENERATIONS = 120
COVARIANCE_RATE = 0.015
SETTLED = 1 / 6
"""The last part of a search, over which its finding is averaged."""


@dataclass(frozen=True)
class Schedule:
    """Each figure runs from its first value to its last. Wide steps see past small hills, and narrow ones settle."""

    steps: tuple[float, float]
    """How far the candidates lie from the mean, as a part of each weight's range."""
    rates: tuple[float, float]
    """How many steps the mean moves for each standard error of evidence."""


WIDE = Schedule((0.3, 0.08), (0.5, 0.15))
MIDDLING = Schedule((0.25, 0.07), (0.45, 0.12))
NARROW = Schedule((0.15, 0.07), (0.45, 0.15))


def generations_in(games: float) -> int:
    """How many generations to make of a search's games. With very few games, the population shrinks to one heat."""
    wanted = min(max(games / POPULATION, FEWEST_GENERATIONS), MOST_GENERATIONS)
    return max(1, int(min(wanted, games / HEAT)))


def whole_heats(games: float) -> int:
    return HEAT * max(1, round(games / HEAT))


class Search:
    def __init__(self, start: np.ndarray, schedule: Schedule, generations: int, rng: np.random.Generator) -> None:
        self.rng, self.means = rng, [start]
        self.steps, self.rates = np.geomspace(*schedule.steps, generations), np.linspace(*schedule.rates, generations)
        self.scales = np.ones(len(start))
        self.draws = np.empty((0, len(start)))

    @property
    def _generation(self) -> int:
        return len(self.means) - 1

    def ask(self, count: int) -> np.ndarray:
        """[candidate, gene] The next generation, in mirrored pairs."""
        half = self.rng.normal(size=(count // 2, len(self.scales)))
        self.draws = np.stack([half, -half], axis=1).reshape(count, -1)
        return np.asarray(self.means[-1] + self.steps[self._generation] * self.scales * self.draws)

    def tell(self, fitness: np.ndarray) -> None:
        """Each candidate is judged against the others of its heat, who had the same luck."""
        heats = fitness.reshape(-1, HEAT)
        leads = (heats - heats.mean(axis=1, keepdims=True)).reshape(-1, 1)
        merits = leads / max(np.sqrt((leads**2).sum()), 1e-9)
        stride = self.rates[self._generation] * self.steps[self._generation] * self.scales
        self.means.append(self.means[-1] + stride * (merits * self.draws).sum(axis=0))
        self.scales = self.scales * np.exp(COVARIANCE_RATE * (merits * self.draws**2).sum(axis=0))

    def finding(self, generations: float) -> np.ndarray:
        """The mean over the last so many generations: a single one's wanders with the dice."""
        return np.asarray(np.mean(self.means[-math.ceil(generations) :], axis=0))


@dataclass(frozen=True)
class Post:
    """A seat to be filled, and who sits opposite."""

    scenario: Scenario
    seat: int
    genome: Genome
    opponents: Field

    def bout(self, candidates: np.ndarray, rng: np.random.Generator) -> Bout:
        return against(self.scenario, self.seat, self.genome.seated(self.scenario, candidates), self.opponents, rng)


def pursue(
    posts: Sequence[Post],
    starts: np.ndarray,
    schedule: Schedule,
    games: float,
    rng: np.random.Generator,
    jobs: int | None,
    advance: Advance,
) -> np.ndarray:
    """[start, gene] From each start, in about this many games, one plan for all the posts together."""
    generations = generations_in(games)
    searches = [Search(start, schedule, generations, rng) for start in starts]
    each = whole_heats(games / generations / len(posts))
    for _ in range(generations):
        shares = [np.split(search.ask(each * len(posts)), len(posts)) for search in searches]
        bouts = [post.bout(share, rng) for own in shares for post, share in zip(posts, own, strict=True)]
        outcomes = iter(fight(bouts, jobs, advance))
        for search in searches:
            search.tell(np.concatenate([next(outcomes).fitness(post.seat) for post in posts]))
    return np.array([search.finding(SETTLED * generations) for search in searches])
