import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from balancer.simulate import equivalence
from balancer.simulate.differences import bounded_mean
from balancer.simulate.equivalence import Counts
from balancer.simulate.intervals import games_for_precision, rate

GAPS = np.array([-1, -0.5, 0, 0.5, 1])


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (1, 10), (5, 10), (30, 1000), (1000, 1000), (50_000, 100_000)])
def test_two_values_give_clopper_pearson(wins, games):
    _, low, high = bounded_mean(np.array([-1.0, 1.0]), np.array([games - wins, wins]), 1)
    exact = stats.binomtest(wins, games).proportion_ci()
    assert [(low + 1) / 2, (high + 1) / 2] == pytest.approx([exact.low, exact.high], abs=(exact.high - exact.low) / 100)


def test_the_bounds_are_quantiles_of_dirichlet_means():
    counts = np.array([3, 10, 80, 2, 7])
    weights = np.random.default_rng(0).dirichlet([*counts, 1], 200_000)
    drawn = np.quantile(weights @ [*GAPS, -1], 0.025), np.quantile(weights @ [*GAPS, 1], 0.975)
    assert bounded_mean(GAPS, counts, 1)[1:] == pytest.approx(drawn, abs=0.001)


def test_with_many_games_a_paired_interval_is_no_wider_than_the_normal_one():
    _, low, high = bounded_mean(GAPS, np.array([2000, 0, 16_000, 0, 2000]), 1)
    assert (high - low) / 2 == pytest.approx(1.96 * math.sqrt(0.2 / 20_000), rel=0.02)


@given(st.lists(st.integers(0, 10**7), min_size=5, max_size=5))
def test_an_interval_holds_its_mean_and_mirrors(counts):
    value, low, high = bounded_mean(GAPS, np.array(counts), 1)
    assert -1 <= low <= value <= high <= 1
    assert bounded_mean(GAPS, np.array(counts[::-1]), 1) == pytest.approx((-value, -high, -low), abs=1e-9)


def test_paired_intervals_cover_by_exact_enumeration():
    games, values = 20, np.array([-1.0, 0, 1])
    tables = np.array([(down, games - down - up, up) for down in range(games + 1) for up in range(games + 1 - down)])
    _, low, high = np.array([bounded_mean(values, counts, 1) for counts in tables]).T
    for down, up in itertools.product([0.001, 0.02, 0.1, 0.25, 0.49], repeat=2):
        chances = stats.multinomial.pmf(tables, games, [down, 1 - down - up, up])
        assert chances[(low <= up - down) & (up - down <= high)].sum() >= 0.95


@pytest.mark.parametrize("truth", [0.0005, 0.01, 0.2, 0.5, 0.995])
def test_a_precision_is_met_and_covers(truth):
    games = games_for_precision(5)
    value, low, high = np.array([rate(wins, games) for wins in range(games + 1)]).T
    assert max((high - value).max(), (value - low).max()) <= 0.05
    assert stats.binom.pmf(range(games + 1), games, truth)[(low <= truth) & (truth <= high)].sum() >= 0.95


def _statuses(before, after, runs):
    rng, test = np.random.default_rng(1), equivalence.Test(0.02, 1)

    def counts(games, wins):
        return Counts(games, {("score", "a"): wins, ("level", "won"): wins, ("level", "lost"): games - wins})

    for _ in range(runs):
        games = test.baseline_games(counts(1000, rng.binomial(1000, before)))
        wins = rng.binomial(games, before)
        fresh = np.cumsum(rng.random(equivalence.CAP * games) < after)
        yield test.run(counts(games, wins), lambda played: counts(played, fresh[played - 1]))[0]  # noqa: B023


@pytest.mark.parametrize("share", [0.5, 0.9, 0.002])
def test_the_sequential_test_passes_new_dice_and_catches_four_points(share):
    assert set(_statuses(share, share, 100)) == {"within tolerance"}
    assert set(_statuses(share, share + 0.04, 100)) == {"changed"}


def test_a_shift_of_just_the_tolerance_seldom_passes():
    assert list(_statuses(0.5, 0.52, 200)).count("within tolerance") <= 10
