"""Trains a game's regular player: one set of weights for both sides of every scenario, on many maps."""

from collections.abc import Sequence

import numpy as np

from balancer.games import Game, load
from balancer.kernel.limits import SIDES
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Plan, Player
from balancer.simulate.progress import no_progress
from balancer.studies.training.bouts import Field
from balancer.studies.training.genome import Genome
from balancer.studies.training.search import MIDDLING, NARROW, WIDE, Post, pursue

ROUNDS = (WIDE, MIDDLING, MIDDLING, NARROW, NARROW)


def trained_regular(scenarios: Sequence[Scenario], games: int, jobs: int | None = None) -> Plan:
    """Each round is played on new ground, against all the earlier regulars."""
    rng, pool = np.random.default_rng(0), [Plan()]
    genome = Genome(Game(scenarios[0].game), [])
    for number, schedule in enumerate(ROUNDS):
        grounds = [
            load(scenario, {"map": f"{scenario.spec.map.partition('/')[0]}/generated-{1000 + number}"})
            for scenario in scenarios
        ]
        fields = [Field.of(ground, [Player(plans=tuple(pool))]) for ground in grounds]
        posts = [
            Post(it, seat, genome, field) for it, field in zip(grounds, fields, strict=True) for seat in range(SIDES)
        ]
        (found,) = pursue(posts, genome.vector(pool[-1])[None], schedule, games / len(ROUNDS), rng, jobs, no_progress)
        pool.append(genome.plan(found))
    return pool[-1]
