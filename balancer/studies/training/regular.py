"""Trains a game's regular player: one set of weights for both sides of every scenario, on many maps."""

from collections.abc import Sequence

import numpy as np

from balancer.games import Game, load
from balancer.kernel.limits import SIDES
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Plan
from balancer.simulate.progress import no_progress
from balancer.studies.training.genome import Genome
from balancer.studies.training.league import FULL
from balancer.studies.training.search import Post, Search, pursue


def trained_regular(scenarios: Sequence[Scenario], games: int, jobs: int | None = None) -> Plan:
    """Each round is played on new ground, against all the earlier regulars."""
    rng, pool = np.random.default_rng(0), [Plan()]
    genome = Genome(Game(scenarios[0].game), [])
    for number, stage in enumerate(FULL):
        grounds = [
            load(scenario, {"map": f"{scenario.spec.map.partition('/')[0]}/generated-{1000 + number}"})
            for scenario in scenarios
        ]
        posts = [Post(ground, seat, list(pool)) for ground in grounds for seat in range(SIDES)]
        search = Search(genome, posts, pool[-1], stage.step, rng)
        pool += pursue([search], games // len(FULL), stage.shaping, jobs, no_progress)
    return pool[-1]
