"""One veteran's training. Each side has four searchers, who play the enemy's searchers and his pool of past plans."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from balancer.games import Game
from balancer.kernel.limits import SIDES
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Lineup, Pairing
from balancer.simulate.progress import Advance
from balancer.studies.training.bouts import HEAT, Bout, Outcomes, face_to_face, fight
from balancer.studies.training.files import regular_plan
from balancer.studies.training.genome import Genome
from balancer.studies.training.pools import Pools
from balancer.studies.training.search import MIDDLING, NARROW, WIDE, Post, Schedule, Search, whole_heats
from balancer.studies.training.tryouts import Tryout, winners

ROUND_GAMES = 38_000
FEWEST_ROUNDS = 2
MOST_ROUNDS = 24
GENERATIONS = 22
"""In a round, unless its games are too few to give each searcher two heats in each."""
MATRIX_SHARE = 0.13
"""The part of the games spent on playing the pools against each other."""
LAST_MATRIX_SHARE = 0.3
"""The part of those that is kept for the end, where it decides the mixture."""
TRYOUT_SHARE = 0.25
CLASH_SHARE = 0.7
"""The part of a searcher's games that is against the enemy's searchers. Both sides learn from those."""
FRESH_STEP = 0.15


class Role(NamedTuple):
    """A searcher starts anew every `life` rounds. Lives are staggered, so that one settles while another roams."""

    schedule: Schedule
    life: int
    head_start: int = 0

    def begins(self, number: int) -> bool:
        return not number or not (number + self.head_start) % self.life

    def rounds_left(self, number: int, rounds: int) -> int:
        return min(self.life - (number + self.head_start) % self.life, rounds - number)


CHAMPION = Role(MIDDLING, life=6)
"""Goes on from the pool's best plan."""
EXPLORER = Role(WIDE, life=4, head_start=2)
"""Starts afresh from the regular."""
SCOUTS = (Role(NARROW, life=2), Role(NARROW, life=2, head_start=1))
"""Each starts from the winner of a tryout among wild variations of a plan in the mixture."""
ROLES = (CHAMPION, EXPLORER, *SCOUTS)


def rounds_in(games: float) -> int:
    """How many rounds to make of one training's games."""
    return min(max(round(games / ROUND_GAMES), FEWEST_ROUNDS), MOST_ROUNDS)


def fresh_starts(scenario: Scenario, genome: Genome, count: int, rng: np.random.Generator) -> np.ndarray:
    """[count, gene] The regular's plan, shaken, and with the budget on each unit type in turn."""
    starts = rng.permutation(genome.specialists(genome.vector(regular_plan(Game(scenario.game)))))
    return np.asarray(np.resize(starts, (count, starts.shape[1])) + rng.normal(0, FRESH_STEP, (count, starts.shape[1])))


def _first_pools(scenario: Scenario, start: Pairing, rng: np.random.Generator) -> Pools:
    """The players' own plans, and a specialist in each unit type, so that no type goes untried."""
    genomes, plans = [Genome.of(scenario, side) for side in scenario.sides], []
    for genome, player in zip(genomes, start, strict=True):
        own = np.array([genome.vector(plan) for plan in player.plans])
        plans.append(np.concatenate([own, genome.specialists(own[0])]) if len(genome.kinds) > 1 else own)
    return Pools(scenario, genomes, plans, rng)


class League:
    def __init__(self, scenario: Scenario, start: Pairing, games: float, rng: np.random.Generator) -> None:
        self.scenario, self.rng, self.rounds = scenario, rng, rounds_in(games)
        self.pools = _first_pools(scenario, start, rng)
        self.fresh = [iter(fresh_starts(scenario, genome, self.rounds, rng)) for genome in self.pools.genomes]
        self.posts: list[Post] = []
        self.searches: list[dict[Role, Search]] = [{} for _ in range(SIDES)]
        self.tryout_games = TRYOUT_SHARE * games / (self.rounds + 1) / SIDES
        each = (1 - MATRIX_SHARE - TRYOUT_SHARE) * games / self.rounds / len(ROLES) / (SIDES - CLASH_SHARE)
        self.generations = max(1, min(GENERATIONS, int(each / (2 * HEAT))))
        self.clashes = whole_heats(CLASH_SHARE * each / self.generations)
        self.spars = whole_heats((1 - CLASH_SHARE) * each / self.generations)
        self.draw = np.arange(len(ROLES) * self.clashes)
        """[clash] Which of the second side's candidates plays it."""

    def score(self, bout: Bout, outcomes: Outcomes) -> None:
        """Count a matrix's games. Only they change whom each side meets."""
        pools = self.pools
        pools.score(bout, outcomes)
        self.posts = [Post(self.scenario, seat, pools.genomes[seat], pools.field(1 - seat)) for seat in range(SIDES)]

    def tryouts(self, number: int) -> list[Tryout]:
        """One for each scout who starts anew in this round."""
        seats = [seat for seat in range(SIDES) for role in SCOUTS if role.begins(number)]
        return [Tryout.of_variations(self.posts[it], self.pools.drawn(it), self.tryout_games, self.rng) for it in seats]

    def begin_round(self, number: int, recruits: Iterator[np.ndarray]) -> None:
        for seat, searches in enumerate(self.searches):
            for role in (role for role in ROLES if role.begins(number)):
                source = recruits if role in SCOUTS else self.fresh[seat]
                start = self.pools.best(seat) if role == CHAMPION else next(source)
                generations = self.generations * role.rounds_left(number, self.rounds)
                searches[role] = Search(start, role.schedule, generations, self.rng)

    def bouts(self) -> list[Bout]:
        """A generation: the clashes, in which each searcher meets each of the enemy's, and each side's sparring."""
        rivals, sparring = [], []
        self.draw = self.rng.permutation(self.draw.reshape(-1, HEAT)).ravel()
        for seat, searches in enumerate(self.searches):
            post, asked = self.posts[seat], np.array([it.ask(self.clashes + self.spars) for it in searches.values()])
            clashing, others = map(np.concatenate, np.split(asked, [self.clashes], axis=1))
            rivals.append(post.genome.seated(self.scenario, clashing[self.draw] if seat else clashing))
            sparring.append(post.bout(others, self.rng))
        return [face_to_face(self.scenario, rivals[0], rivals[1], self.rng), *sparring]

    def learn(self, outcomes: Iterator[Outcomes]) -> None:
        clashes = next(outcomes)
        for seat, searches in enumerate(self.searches):
            clashed = clashes.fitness(seat)[np.argsort(self.draw)] if seat else clashes.fitness(seat)
            fitness = np.hstack([part.reshape(len(ROLES), -1) for part in (clashed, next(outcomes).fitness(seat))])
            for search, own in zip(searches.values(), fitness, strict=True):
                search.tell(own)

    def end_round(self) -> None:
        self.pools.admit([np.array([it.finding(self.generations / 2) for it in own.values()]) for own in self.searches])


def _play_matrices(leagues: Sequence[League], games: float, jobs: int | None, advance: Advance) -> None:
    bouts = [league.pools.bout(games) for league in leagues]
    for league, bout, outcomes in zip(leagues, bouts, fight(bouts, jobs, advance), strict=True):
        league.score(bout, outcomes)


def trained(
    scenario: Scenario, starts: Lineup, games: int, seed: int, jobs: int | None, advance: Advance
) -> Iterator[Lineup]:
    """Train a pair of veterans from each start, apart from the others. Yields them all after each round."""
    each = games / len(starts)
    leagues = [League(scenario, start, each, np.random.default_rng([seed, n])) for n, start in enumerate(starts)]
    rounds = leagues[0].rounds
    between, last = (1 - LAST_MATRIX_SHARE) * MATRIX_SHARE * each / rounds, LAST_MATRIX_SHARE * MATRIX_SHARE * each
    _play_matrices(leagues, between, jobs, advance)
    for number in range(rounds):
        recruits = iter(winners([it for league in leagues for it in league.tryouts(number)], jobs, advance))
        for league in leagues:
            league.begin_round(number, recruits)
        for _ in range(leagues[0].generations):
            outcomes = iter(fight([bout for league in leagues for bout in league.bouts()], jobs, advance))
            for league in leagues:
                league.learn(outcomes)
        for league in leagues:
            league.end_round()
        _play_matrices(leagues, last if number == rounds - 1 else between, jobs, advance)
        yield [(league.pools.player(0), league.pools.player(1)) for league in leagues]
