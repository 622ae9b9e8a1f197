"""Exploitability: what a side gains when it alone is trained further, and when it alone is a master."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from balancer.kernel.limits import SIDES
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Lineup, Plan, Player
from balancer.simulate.progress import Advance, no_progress, progress_bar
from balancer.studies.ladder import at_skills
from balancer.studies.training.bouts import against, fight, fresh_seed
from balancer.studies.training.files import Exploitability, Gain, PlayerFile
from balancer.studies.training.genome import Genome
from balancer.studies.training.league import FULL, MATRIX_SHARE
from balancer.studies.training.measuring import gain_over, payoffs, with_seat
from balancer.studies.training.search import Post, Search, pursue
from balancer.studies.training.veterans import regulars

BUDGET_MULTIPLE = 5
FRESH_STARTS = 3
FRESH_STEP = 0.25
MEASURED_GAMES = 12_000
MASTER_GAMES = 300


@dataclass(frozen=True)
class Probe:
    """Attacks one side's opponents in a lineup."""

    scenario: Scenario
    lineup: Lineup
    seat: int
    rng: np.random.Generator
    jobs: int | None = None
    advance: Advance = no_progress

    def exploiter(self, games: int) -> Plan:
        """The best plan found from several starts, the weakest of which is dropped after each round."""
        genome = Genome.of(self.scenario, self.scenario.sides[self.seat])
        opponents = [plan for pair in self.lineup for plan in pair[1 - self.seat].plans]
        (regular,) = regulars(self.scenario)[0][self.seat].plans
        plans = [self.lineup[0][self.seat].plans[0], regular]
        plans += [genome.varied(regular, FRESH_STEP, self.rng) for _ in range(FRESH_STARTS - 1)]
        posts, per_round = [Post(self.scenario, self.seat, opponents)], games / len(FULL)
        for number, stage in enumerate(FULL):
            searches = [Search(genome, posts, plan, stage.step, self.rng) for plan in plans]
            each = per_round / len(plans)
            plans = pursue(searches, int((1 - MATRIX_SHARE) * each), stage.shaping, self.jobs, self.advance)
            trial = against(self.scenario, self.seat, plans, opponents, max(1, int(MATRIX_SHARE * each)), self.rng)
            (outcomes,) = fight([trial], self.jobs, self.advance)
            ranked = np.argsort(-outcomes.fitness(self.seat, stage.shaping))
            plans = [plans[index] for index in ranked[: max(1, len(plans) - (number > 0))]]
        return plans[0]

    def _gain(self, changed: Lineup, games: int) -> tuple[float, Gain]:
        seed = fresh_seed(self.rng)
        before, after = (
            payoffs(self.scenario, lineup, self.seat, games, seed, self.jobs, self.advance)
            for lineup in (self.lineup, with_seat(self.lineup, self.seat, changed))
        )
        return round(100 * float(before.mean()), 1), gain_over(before, after)

    def retrained(self, plan: Plan) -> tuple[float, Gain]:
        """The side's score as it is, and its gain with this plan."""
        player = Player("veteran", (dataclasses.replace(plan, chance=1),))
        return self._gain([(player, player)], MEASURED_GAMES)

    def master(self, games: int) -> Gain:
        return self._gain(at_skills(self.scenario, self.lineup, ["master"] * SIDES), games)[1]


def retraining_games(players: PlayerFile) -> int:
    """Five times the games that one side of one veteran was trained on."""
    return BUDGET_MULTIPLE * players.games // len(players.veterans) // SIDES


def probed(
    scenario: Scenario,
    players: PlayerFile,
    *,
    master_games: int = MASTER_GAMES,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool = True,
) -> PlayerFile:
    """The players, with each side's exploitability measured."""
    measured, games = {}, retraining_games(players)
    for seat, side in enumerate(scenario.sides):
        probe = Probe(scenario, players.lineup(scenario.sides), seat, np.random.default_rng([seed, seat, games]), jobs)
        with progress_bar(f"Retraining {side} alone", games + 2 * MEASURED_GAMES, shown=progress) as advance:
            retraining = dataclasses.replace(probe, advance=advance)
            score, retrained = retraining.retrained(retraining.exploiter(games))
        with progress_bar(f"Playing {side} as a master", 2 * master_games, shown=progress) as advance:
            master = dataclasses.replace(probe, advance=advance).master(master_games)
        measured[side] = Exploitability(score=score, retrained=retrained, master=master)
    return players.model_copy(update={"exploitability": measured})
