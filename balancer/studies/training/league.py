"""One veteran's training. Each side keeps a pool of plans, and each round adds its best answer to the other's pool."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from balancer.kernel.limits import SIDES
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import MAX_SHARE, Lineup, Pairing, Plan, Player
from balancer.simulate.progress import Advance
from balancer.studies.training.bouts import Bout, Outcomes, fight, round_robin
from balancer.studies.training.equilibrium import mixture
from balancer.studies.training.genome import Genome
from balancer.studies.training.search import Post, Search, pursue

POOL = 5
"""The plans that a side keeps between rounds."""
VARIETY = 0.3
"""The part of a side's training games played evenly against the whole pool, rather than against its best mixture."""
MATRIX_SHARE = 0.15
"""The part of the games spent on playing the pools against each other."""
TIE_BREAK = 0.02


@dataclass(frozen=True)
class Round:
    step: float
    """How far from its start the search first looks, as a part of each weight's range."""
    shaping: float
    """What a standard deviation of margin is worth beside a win."""


FULL = (Round(0.15, 0.1), Round(0.13, 0.05), Round(0.11, 0.03), Round(0.09, 0.02), Round(0.07, 0.02))
BRIEF = (Round(0.1, 0.05), Round(0.07, 0.02))


def specialists(genome: Genome, plan: Plan) -> list[Plan]:
    """The plan with its whole budget on each unit type in turn, so that no type goes untried."""
    kinds = genome.kinds if len(genome.kinds) > 1 else []
    return [Plan(plan.weights, dict.fromkeys(kinds, 0) | {kind: MAX_SHARE // 2}) for kind in kinds]


class League:
    def __init__(self, scenario: Scenario, start: Pairing, rng: np.random.Generator) -> None:
        self.scenario, self.rng = scenario, rng
        self.genomes = [Genome.of(scenario, side) for side in scenario.sides]
        self.pools = [
            [*specialists(genome, max(player.plans, key=lambda plan: plan.chance)), *player.plans]
            for genome, player in zip(self.genomes, start, strict=True)
        ]
        self.totals = np.zeros((SIDES, *map(len, self.pools)))
        """[side, first side's plan, second side's plan] The sum of that side's fitness over `played` games."""
        self.played = np.zeros(self.totals.shape[1:])

    def payoffs(self, seat: int) -> np.ndarray:
        """[own plan, enemy plan]"""
        means = self.totals[seat] / self.played
        return means.T if seat else means

    def chances(self, seat: int) -> np.ndarray:
        return mixture(self.payoffs(seat))

    def matrix_bout(self, games: int) -> Bout:
        return round_robin(self.scenario, self.pools, max(1, games // self.played.size), self.rng)

    def score_matrix(self, outcomes: Outcomes) -> None:
        games = outcomes.winner.shape[1]
        self.played += games
        for seat in range(SIDES):
            self.totals[seat] += games * outcomes.fitness(seat, TIE_BREAK).reshape(self.played.shape)

    def search(self, seat: int, step: float) -> Search:
        """Sets out from the side's best present answer to the enemy's pool."""
        enemy = self.pools[1 - seat]
        chances = (1 - VARIETY) * self.chances(1 - seat) + VARIETY / len(enemy)
        opponents = [dataclasses.replace(plan, chance=chance) for plan, chance in zip(enemy, chances, strict=True)]
        start = self.pools[seat][int((self.payoffs(seat) @ chances).argmax())]
        return Search(self.genomes[seat], [Post(self.scenario, seat, opponents)], start, step, self.rng)

    def admit(self, plans: Sequence[Plan]) -> None:
        """Add a plan to each pool. Those in the mixture stay, and then those that do best against the enemy's."""
        chances = [self.chances(seat) for seat in range(SIDES)]
        merits = [10 * (chances[seat] > 0) + self.payoffs(seat) @ chances[1 - seat] for seat in range(SIDES)]
        rows, columns = kept = [np.argsort(-merit, kind="stable")[: POOL - 1] for merit in merits]
        self.pools = [[*(pool[i] for i in own), new] for pool, own, new in zip(self.pools, kept, plans, strict=True)]
        self.totals = np.pad(self.totals[:, rows][:, :, columns], ((0, 0), (0, 1), (0, 1)))
        self.played = np.pad(self.played[rows][:, columns], (0, 1))

    def player(self, seat: int) -> Player:
        mixed = zip(self.pools[seat], self.chances(seat).tolist(), strict=True)
        plans = [dataclasses.replace(plan, chance=chance) for plan, chance in mixed if chance]
        return Player("veteran", tuple(sorted(plans, key=lambda plan: -plan.chance)))


def trained(
    scenario: Scenario,
    starts: Lineup,
    rounds: Sequence[Round],
    games: int,
    seed: int,
    jobs: int | None,
    advance: Advance,
) -> Iterator[Lineup]:
    """Train a pair of veterans from each start, apart from the others. Yields them all after each round."""
    leagues = [League(scenario, start, np.random.default_rng([seed, n])) for n, start in enumerate(starts)]
    per_round = games / len(leagues) / len(rounds)

    def play_matrices(share: float) -> None:
        bouts = [league.matrix_bout(int(share * MATRIX_SHARE * per_round)) for league in leagues]
        for league, outcomes in zip(leagues, fight(bouts, jobs, advance), strict=True):
            league.score_matrix(outcomes)

    # The last matrix decides what is kept, so it takes the games that the others leave.
    early = 0.5
    play_matrices(early)
    for stage in rounds:
        searches = [league.search(seat, stage.step) for league in leagues for seat in range(SIDES)]
        plans = iter(pursue(searches, int((1 - MATRIX_SHARE) * per_round / SIDES), stage.shaping, jobs, advance))
        for league in leagues:
            league.admit([next(plans) for _ in range(SIDES)])
        play_matrices((1 - early) * len(rounds) if stage is rounds[-1] else early)
        yield [(league.player(0), league.player(1)) for league in leagues]
