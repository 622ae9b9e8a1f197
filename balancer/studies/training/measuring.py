"""Scores on fresh seeds, as training counts them: a stalled game is a loss for the side measured."""

import numpy as np

from balancer.kernel.state import NEITHER
from balancer.scenario.scenario import Scenario
from balancer.simulate.differences import bounded_mean
from balancer.simulate.engine import Match
from balancer.simulate.players import Lineup
from balancer.simulate.progress import Advance
from balancer.simulate.runner import simulate
from balancer.studies.training.files import Gain


def payoffs(
    scenario: Scenario, lineup: Lineup, seat: int, games: int, seed: int, jobs: int | None, advance: Advance
) -> np.ndarray:
    winners = simulate(Match(scenario, lineup, seed), games, jobs, advance).joined().rows["winner"]
    return (winners == seat) + (winners == NEITHER) / 2


def with_seat(lineup: Lineup, seat: int, others: Lineup) -> Lineup:
    """The lineup, with one side's players taken from another. The shorter is repeated."""
    pairs = [(lineup[n % len(lineup)], others[n % len(others)]) for n in range(max(len(lineup), len(others)))]
    return [(own[0], other[1]) if seat else (other[0], own[1]) for own, other in pairs]


def gain_over(before: np.ndarray, after: np.ndarray) -> Gain:
    """The difference on the same games, in points."""
    gaps, counts = np.unique(after - before, return_counts=True)
    gain, low, high = (round(100 * figure, 1) for figure in bounded_mean(gaps, counts, 1))
    return Gain(gain=gain, low=low, high=high, games=len(before))
