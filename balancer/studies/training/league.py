"""One veteran's training. In each round both sides add to their pools their best answers to the other's."""

from collections.abc import Iterator, Sequence

import numpy as np

from balancer.games import Game
from balancer.kernel.limits import SIDES
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Lineup, Pairing
from balancer.simulate.progress import Advance
from balancer.studies.training.bouts import Bout, Outcomes, face_to_face, fight
from balancer.studies.training.files import regular_plan
from balancer.studies.training.genome import Genome
from balancer.studies.training.pools import Pools
from balancer.studies.training.search import MIDDLING, WIDE, Post, Search, generations_in, whole_heats

ROUND_GAMES = 56_000
FEWEST_ROUNDS = 2
MOST_ROUNDS = 20
MATRIX_SHARE = 0.14
"""The part of the games spent on playing the pools against each other."""
LAST_MATRIX_SHARE = 0.35
"""The part of those that is kept for the end, where it decides the mixture."""
SCOUT_SHARE = 0.38
"""The part of the rest that goes to searches from fresh starts."""
CHAMPION_PLANS = 3
"""The stages of a champion's search that join the pool. He changes as his opponent does, so they differ."""
FRESH_STEP = 0.15


def rounds_in(games: float) -> int:
    """How many rounds to make of one training's games."""
    return min(max(round(games / ROUND_GAMES), FEWEST_ROUNDS), MOST_ROUNDS)


def fresh_starts(scenario: Scenario, genome: Genome, count: int, rng: np.random.Generator) -> np.ndarray:
    """[count, gene] The regular's plan, shaken, and with the budget on each unit type in turn."""
    starts = rng.permutation(genome.specialists(genome.vector(regular_plan(Game(scenario.game)))))
    return np.asarray(np.resize(starts, (count, starts.shape[1])) + rng.normal(0, FRESH_STEP, (count, starts.shape[1])))


class Round:
    """Each side has a champion, who goes on from its best plan, and a scout, who looks for something quite new.

    Scouts play the enemy's pool. Champions play half their games against that, and half against each other.
    """

    def __init__(self, pools: Pools, scouts: Sequence[np.ndarray], generations: int, games: float, is_last: bool):
        self.pools, scenario, rng = pools, pools.scenario, pools.rng
        self.posts = [Post(scenario, seat, pools.genomes[seat], pools.field(1 - seat)) for seat in range(SIDES)]
        best = [pools.plans[seat][pools.merits(seat).argmax()] for seat in range(SIDES)]
        self.champions = [Search(start, MIDDLING if is_last else WIDE, generations, rng) for start in best]
        self.scouts = [Search(start, WIDE, generations, rng) for start in scouts]
        self.champion_games = whole_heats((1 - SCOUT_SHARE) * games / generations / (SIDES + 1))
        self.scout_games = whole_heats(SCOUT_SHARE * games / generations / SIDES)

    def bouts(self) -> list[Bout]:
        scenario, rng, bouts, duellists = self.pools.scenario, self.pools.rng, [], []
        for post, champion, scout in zip(self.posts, self.champions, self.scouts, strict=True):
            duelling, sparring = np.split(champion.ask(2 * self.champion_games), 2)
            duellists.append(post.genome.seated(scenario, duelling))
            bouts.append(post.bout(np.concatenate([sparring, scout.ask(self.scout_games)]), rng))
        return [face_to_face(scenario, duellists[0], duellists[1], rng), *bouts]

    def learn(self, outcomes: Iterator[Outcomes]) -> None:
        duels = next(outcomes)
        for seat, (champion, scout) in enumerate(zip(self.champions, self.scouts, strict=True)):
            sparring, scouting = np.split(next(outcomes).fitness(seat), [self.champion_games])
            champion.tell(np.concatenate([duels.fitness(seat), sparring]))
            scout.tell(scouting)

    def findings(self) -> list[np.ndarray]:
        pairs = zip(self.champions, self.scouts, strict=True)
        return [np.concatenate([champion.findings(CHAMPION_PLANS), scout.findings(1)]) for champion, scout in pairs]


def _first_pools(scenario: Scenario, start: Pairing, rng: np.random.Generator) -> Pools:
    """The players' own plans, and a specialist in each unit type, so that no type goes untried."""
    genomes, plans = [Genome.of(scenario, side) for side in scenario.sides], []
    for genome, player in zip(genomes, start, strict=True):
        own = np.array([genome.vector(plan) for plan in player.plans])
        plans.append(np.concatenate([own, genome.specialists(own[0])]) if len(genome.kinds) > 1 else own)
    return Pools(scenario, genomes, plans, rng)


def _play_matrices(leagues: Sequence[Pools], games: float, jobs: int | None, advance: Advance) -> None:
    bouts = [pools.bout(games) for pools in leagues]
    for pools, bout, outcomes in zip(leagues, bouts, fight(bouts, jobs, advance), strict=True):
        pools.score(bout, outcomes)


def trained(
    scenario: Scenario, starts: Lineup, games: int, seed: int, jobs: int | None, advance: Advance
) -> Iterator[Lineup]:
    """Train a pair of veterans from each start, apart from the others. Yields them all after each round."""
    leagues = [_first_pools(scenario, start, np.random.default_rng([seed, n])) for n, start in enumerate(starts)]
    count = rounds_in(games / len(leagues))
    scouts = [[fresh_starts(scenario, genome, count, pools.rng) for genome in pools.genomes] for pools in leagues]
    matrix_games, round_games = MATRIX_SHARE * games / len(leagues), (1 - MATRIX_SHARE) * games / len(leagues) / count
    between = (1 - LAST_MATRIX_SHARE) * matrix_games / count
    generations = generations_in((1 - SCOUT_SHARE) * round_games / SIDES)
    _play_matrices(leagues, between, jobs, advance)
    for number in range(count):
        is_last = number == count - 1
        rounds = [
            Round(pools, [side[number] for side in own], generations, round_games, is_last)
            for pools, own in zip(leagues, scouts, strict=True)
        ]
        for _ in range(generations):
            outcomes = iter(fight([bout for it in rounds for bout in it.bouts()], jobs, advance))
            for it in rounds:
                it.learn(outcomes)
        for it in rounds:
            it.pools.admit(it.findings())
        _play_matrices(leagues, LAST_MATRIX_SHARE * matrix_games if is_last else between, jobs, advance)
        yield [(pools.player(0), pools.player(1)) for pools in leagues]
