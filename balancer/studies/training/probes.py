"""Exploitability: what a side gains when it alone is trained further, and when it alone is a master."""

import dataclasses
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balancer.kernel.limits import SIDES
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Lineup, Plan, Player
from balancer.simulate.progress import Advance, no_progress, progress_bar
from balancer.studies.ladder import at_skills
from balancer.studies.training.bouts import Field, fight, fresh_seed
from balancer.studies.training.files import Exploitability, Gain, PlayerFile, StoredPlan
from balancer.studies.training.genome import Genome
from balancer.studies.training.league import fresh_starts
from balancer.studies.training.measuring import gain_over, payoffs, with_seat
from balancer.studies.training.search import NARROW, WIDE, Post, Schedule, pursue
from balancer.studies.training.tryouts import Tryout, winners

BUDGET_MULTIPLE = 5
FRESH_STARTS = 5
SCOUTS = 10
MEASURED_GAMES = 12_000
MASTER_GAMES = 300


class Shares(NamedTuple):
    """How a retraining spends its games."""

    tryouts: float = 0.17
    scouts: float = 0.2
    fresh: float = 0.22
    trial: float = 0.03
    """Before each stage of the survivors. It keeps 4 of the 16 plans, and then 1."""
    survivors: tuple[float, float] = (0.22, 0.13)


SHARES = Shares()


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
        """The best plan found from fresh starts and from variations of the side's own. Ever fewer of them go on."""
        scenario, seat, rng = self.scenario, self.seat, self.rng
        genome = Genome.of(scenario, scenario.sides[seat])
        post = Post(scenario, seat, genome, Field.of(scenario, [pair[1 - seat] for pair in self.lineup]))

        def searched(starts: np.ndarray, schedule: Schedule, share: float) -> np.ndarray:
            return pursue([post], starts, schedule, share * games / len(starts), rng, self.jobs, self.advance)

        own = [genome.vector(pair[seat].plans[0]) for pair in self.lineup]
        each = SHARES.tryouts * games / SCOUTS
        tryouts = [Tryout.of_variations(post, own[number % len(own)], each, rng) for number in range(SCOUTS)]
        scouted = searched(np.array([own[0], *winners(tryouts, self.jobs, self.advance)]), NARROW, SHARES.scouts)
        plans = np.concatenate(
            [scouted, searched(fresh_starts(scenario, genome, FRESH_STARTS, rng), WIDE, SHARES.fresh)]
        )
        for share in SHARES.survivors:
            trial = Tryout(post, plans, SHARES.trial * games, rng)
            trial.cut(*fight([trial.bout()], self.jobs, self.advance))
            plans = searched(trial.plans, NARROW, share)
        return genome.plan(plans[0])

    def _gain(self, changed: Lineup, games: int) -> tuple[float, Gain]:
        seed = fresh_seed(self.rng)
        before, after = (
            payoffs(self.scenario, lineup, self.seat, games, seed, self.jobs, self.advance)
            for lineup in (self.lineup, with_seat(self.lineup, self.seat, changed))
        )
        return round(100 * float(before.mean()), 1), gain_over(before, after)

    def retrained(self, plan: Plan) -> tuple[float, Gain]:
        """The side's score as it is, and its gain with this plan."""
        player = Player("veteran", (plan,))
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
            plan = retraining.exploiter(games)
            score, retrained = retraining.retrained(plan)
        with progress_bar(f"Playing {side} as a master", 2 * master_games, shown=progress) as advance:
            master = dataclasses.replace(probe, advance=advance).master(master_games)
        measured[side] = Exploitability(score=score, retrained=retrained, master=master, plan=StoredPlan.of(plan))
    return players.model_copy(update={"exploitability": measured})
