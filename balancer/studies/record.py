"""How likely a record from real play is."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from balancer.scenario.errors import InputError, unknown
from balancer.scenario.scenario import Scenario
from balancer.scenario.schema import DRAW
from balancer.simulate.results import Results
from balancer.studies.options import whole_number

MOST_GAMES = 1000
TIE = 1e-9


class Likelihood(NamedTuple):
    exactly: float
    as_unusual: float
    """The chance of this record or of any that is no more likely: the exact multinomial test."""


def checked_record(scenario: Scenario, played: Mapping[str, Any]) -> dict[str, int]:
    """Each side's wins, then the draws."""
    record = dict.fromkeys([*scenario.sides, DRAW], 0)
    for name, count in played.items():
        outcome = DRAW if name == "draws" and name not in record else name
        if outcome not in record:
            raise InputError(f"--played: {unknown('side', str(name), record)}")
        record[outcome] += whole_number(f"played {name}", count, 0, MOST_GAMES)
    if not 1 <= sum(record.values()) <= MOST_GAMES:
        raise InputError(
            f"--played: a record has from 1 to {MOST_GAMES:,} games, and this has {sum(record.values()):,}."
        )
    return record


def chance_of(counts: list[int], shares: list[float]) -> Likelihood:
    """Of these two sides' wins and draws, in games that end those ways with these shares."""
    from scipy.special import gammaln, xlogy

    games = sum(counts)
    first, last = np.triu_indices(games + 1)
    records = np.vstack([counts, np.column_stack([first, last - first, games - last])])
    own, *chances = np.exp(gammaln(games + 1) + (xlogy(records, shares) - gammaln(records + 1)).sum(axis=1)).tolist()
    return Likelihood(own, min(1, sum(chance for chance in chances if chance <= own * (1 + TIE))))


def likelihood(record: dict[str, int], results: Results) -> Likelihood:
    """An unfinished game counts as a draw."""
    outcomes = [*map(results.wins, results.scenario.sides), results.draws + results.unfinished]
    return chance_of(list(record.values()), [games / results.count for games in outcomes])
