"""How often `check` fails a suite whose dice alone have changed, and how often it catches a shift.

python benchmarks/alarms.py [--baseline FILE] [--real]

Games are independent, so a scenario is just the chances of its levels, and whole suites can be drawn in a moment: each
with a new pilot, a new baseline and new games. With --real, the baseline's players play real games on new seeds.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

import balancer
from balancer.report.text import table
from balancer.simulate.engine import Match
from balancer.simulate.equivalence import WITHIN, Counts, Test
from balancer.simulate.results import Results
from balancer.simulate.runner import play_on
from balancer.studies.baseline import counts_of, read_baseline
from balancer.studies.checking import PILOT_GAMES

TOLERANCE = 0.02
SHAPES = [
    ([0.5, 0.5], [1, 0]),
    ([0.45, 0.1, 0.45], [1, 0.5, 0]),
    ([0.1, 0.15, 0.25, 0.05, 0.45], [1, 1, 1, 0, 0]),
    ([0.001, 0.499, 0.499, 0.001], [1, 1, 0, 0]),
    ([0.8, 0.15, 0.05], [1, 0, 0]),
    ([0.002, 0.998], [1, 0]),
]
"""Each level's chance, and the first side's score in it. Even scenarios are the hardest."""


def shapes_in(path):
    for entry in read_baseline(path).scenarios.values():
        first, winners = next(iter(entry.score)), {it["level"]: it["winner"] for it in entry.data["victory"]}
        scores = [0.5 if winners.get(name, "draw") == "draw" else int(winners[name] == first) for name in entry.levels]
        yield [games / entry.games for games in entry.levels.values()], scores


def shifted(chances, scores, shift):
    """The score moved toward 50%, with the change shared among all the levels, where it is hardest to see."""
    chances, scores = np.array(chances), np.array(scores)
    giving, taking = (scores == 1, scores == 0) if chances @ scores > 0.5 else (scores == 0, scores == 1)
    moved = chances - shift * giving * chances / (giving @ chances) + shift * taking / taking.sum()
    return moved / moved.sum()


def counted(levels, scores):
    successes = {("level", str(level)): games for level, games in enumerate(levels.tolist())}
    return Counts(int(levels.sum()), {("score", ""): float(levels @ scores)} | successes)


def drawn(rng, test, chances, scores, shift):
    """One baseline and one check: the status, the games of each, and whether the score's last interval covered."""
    games = test.baseline_games(counted(rng.multinomial(PILOT_GAMES, chances), scores))
    now, levels = shifted(chances, scores, shift), np.zeros(len(chances), int)

    def play_to(total):
        levels[:] += rng.multinomial(total - levels.sum(), now)
        return counted(levels, scores)

    status, (score, *_) = test.run(counted(rng.multinomial(games, chances), scores), play_to)
    return status, games, levels.sum(), score.low <= (now - chances) @ scores <= score.high


def by_drawing(shapes, suites):
    rng, test = np.random.default_rng(0), Test(TOLERANCE, len(shapes))
    rows = [["shift", "checks", "within", "changed", "undecided", "suites failed", "covered", "baseline", "check"]]
    for points in (0, 1, 2, 3, 4):
        runs = suites if points == 0 else suites // 10
        found = [[drawn(rng, test, *shape, points / 100) for shape in shapes] for _ in range(runs)]
        statuses, *figures = zip(*(one for suite in found for one in suite), strict=True)
        shares = [f"{statuses.count(it) / len(statuses):.3%}" for it in (WITHIN, "changed", "undecided")]
        failed = np.mean([any(status != WITHIN for status, *_ in suite) for suite in found])
        stored, played, coverage = map(np.mean, figures)
        row = [f"{failed:.2%}", f"{coverage:.1%}", f"{stored:,.0f}", f"{played:,.0f}"]
        rows.append([str(points), f"{len(statuses):,}", *shares, *row])
    print(table(rows, right=range(len(rows[0]))))


def by_playing(path, suites, jobs):
    entries, statuses = read_baseline(path).scenarios, Counter()
    for name, entry in entries.items():
        scenario = balancer.load(path.parent / name if name.endswith(".toml") else name)
        for seed in range(suites):
            results = Results(Match(scenario, entry.lineup, entry.seed + 1 + seed), keep_rows=False)
            test = Test(entry.tolerance / 100, len(entries))
            statuses[test.run(entry.counts, lambda games, it=results: counts_of(play_on(it, games, jobs)))[0]] += 1
    print(dict(statuses))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="take the scenarios from this file, not 18 made-up ones")
    parser.add_argument("--suites", type=int, default=2000)
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    if given.real:
        by_playing(given.baseline or Path("balance-baseline.json"), given.suites, given.jobs)
    else:
        by_drawing(list(shapes_in(given.baseline)) if given.baseline else 3 * SHAPES, given.suites)


if __name__ == "__main__":
    main()
