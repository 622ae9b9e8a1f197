"""How often the 95% intervals cover the truth: exactly where outcomes can be enumerated, and otherwise by trial.

python benchmarks/intervals.py [SCENARIO --set KEY=VALUE]
"""

import argparse
import itertools
import math

import numpy as np
from scipy import stats

import balancer
from balancer.cli.shared import changes_from
from balancer.report.text import table
from balancer.simulate.differences import bounded_mean, unpaired_difference
from balancer.simulate.intervals import games_for_precision, rate

EDGES = np.geomspace(1e-5, 0.05, 150)
RATES = np.concatenate([EDGES, np.linspace(0.05, 0.95, 361), 1 - EDGES])
SHARES = [0, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9, 0.99]
SPLITS = [(one, other) for one, other in itertools.product(SHARES, repeat=2) if one + other <= 1]
GAPS = np.array([-1, -0.5, 0, 0.5, 1])


def covered(chances, intervals, truth):
    return chances[(intervals[:, 1] <= truth + 1e-12) & (truth - 1e-12 <= intervals[:, 2])].sum()


def of_rates(games):
    wins = np.arange(games + 1)
    intervals = np.array([rate(count, games) for count in wins])
    return [covered(stats.binom.pmf(wins, games, truth), intervals, truth) for truth in RATES]


def of_scores(games):
    """The distribution of half-points is a power of one game's, taken by Fourier transform."""
    intervals = np.array([rate(halves / 2, games) for halves in range(2 * games + 1)])
    for win, draw in SPLITS:
        chances = np.fft.irfft(np.fft.rfft([1 - win - draw, draw, win], 2 * games + 1) ** games, 2 * games + 1)
        yield covered(chances, intervals, win + draw / 2)


def of_paired_levels(games):
    tables = np.array([(down, games - down - up, up) for down in range(games + 1) for up in range(games + 1 - down)])
    intervals = np.array([bounded_mean(GAPS[::2], counts, 1) for counts in tables])
    for down, up in SPLITS:
        yield covered(stats.multinomial.pmf(tables, games, [down, max(1 - down - up, 0), up]), intervals, up - down)


def of_paired_scores(games):
    tables = np.array([it for it in itertools.product(range(games + 1), repeat=4) if sum(it) <= games])
    tables = np.insert(tables, 2, games - tables.sum(axis=1), axis=1)
    intervals = np.array([bounded_mean(GAPS, counts, 1) for counts in tables])
    for chances in np.random.default_rng(0).dirichlet([0.3, 0.3, 1, 0.3, 0.3], 500):
        yield covered(stats.multinomial.pmf(tables, games, chances), intervals, chances @ GAPS)


def of_unpaired(before, after):
    old, new = ([rate(wins, games) for wins in range(games + 1)] for games in (before, after))
    intervals = np.array([unpaired_difference(one, other) for one in old for other in new])
    for first, second in itertools.product(SHARES, repeat=2):
        chances = np.outer(*(stats.binom.pmf(range(n + 1), n, p) for n, p in ((before, first), (after, second))))
        yield covered(chances.ravel(), intervals, second - first)


def paired_by_trial(games, chances, trials):
    """The share of trials covered, and the mean width as a multiple of the normal approximation's."""
    tables = np.random.default_rng(0).multinomial(games, chances, trials)
    intervals, truth = np.array([bounded_mean(GAPS, counts, 1) for counts in tables]), np.dot(chances, GAPS)
    normal = 2 * 1.96 * math.sqrt((np.dot(chances, GAPS**2) - truth**2) / games)
    return covered(np.full(trials, 1 / trials), intervals, truth), np.mean(intervals[:, 2] - intervals[:, 1]) / normal


def in_play(name, changes, trials, precision):
    """Real runs on different seeds, against the truth from one long comparison."""
    terms = {"changes": changes, "skill": "regular", "jobs": 1, "progress": False}
    scenario = balancer.load(name)
    truth = balancer.compare(scenario, games=200_000, seed=10**9, **terms).score(scenario.sides[0])
    hits = np.zeros(3)
    for seed in range(trials):
        score = balancer.run(scenario, precision=precision, seed=seed, skill="regular", jobs=1).score(truth.name)
        moved = balancer.compare(scenario, precision=precision, seed=seed, **terms).score(truth.name)
        is_precise = max(moved.high - moved.difference, moved.difference - moved.low) <= precision / 100
        hits += score.low <= truth.before <= score.high, moved.low <= truth.difference <= moved.high, is_precise
    print(f"{name}, {trials} seeds at --precision {precision}: run covers {hits[0] / trials:.1%}, ", end="")
    print(f"compare covers {hits[1] / trials:.1%} and meets its precision in {hits[2] / trials:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", help="try real games of this scenario against its changed self")
    parser.add_argument("--set", action="append")
    parser.add_argument("--trials", type=int, default=20_000)
    parser.add_argument("--precision", type=float, default=5)
    given = parser.parse_args()
    if given.scenario:
        in_play(given.scenario, changes_from(given.set), given.trials, given.precision)
        return
    exact = {f"rate, {games} games": of_rates(games) for games in (10, 100, 1000, 10_000)}
    exact |= {f"rate, --precision {points}": of_rates(games_for_precision(points)) for points in (5, 1)}
    exact |= {f"score with draws, {games} games": of_scores(games) for games in (10, 100, 1000, 10_000)}
    exact |= {f"paired level, {games} games": of_paired_levels(games) for games in (10, 30, 100)}
    exact |= {"paired score, 15 games": of_paired_scores(15), "unpaired, 300 and 100 games": of_unpaired(300, 100)}
    found = {name: list(coverages) for name, coverages in exact.items()}
    rows = [[name, str(len(its)), f"{min(its):.2%}", f"{np.mean(its):.2%}"] for name, its in found.items()]
    print(table([["exact", "truths", "least", "mean"], *rows], right=(1, 2, 3)))
    rows = [[f"paired score, 10,000 games, {given.trials} trials", "covered", "width"]]
    for chances in ([0.2, 0.05, 0.4, 0.05, 0.3], [0.01, 0, 0.96, 0.01, 0.02], [0, 0, 0.999, 0, 0.001]):
        share, width = paired_by_trial(10_000, chances, given.trials)
        rows.append([f"{1 - chances[2]:.1%} of games differ", f"{share:.2%}", f"{width:.2f}"])
    print("\n" + table(rows, right=(1, 2)))


if __name__ == "__main__":
    main()
