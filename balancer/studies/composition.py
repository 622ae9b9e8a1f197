"""What the forces were made of, and what became of them."""

from typing import NamedTuple

import numpy as np

from balancer.games.common import tallied
from balancer.kernel.state import NEITHER, Ledger
from balancer.simulate.histories import FATES, Histories
from balancer.simulate.intervals import Estimate, rate
from balancer.simulate.results import Results


class Purchase(NamedTuple):
    units: dict[str, int]
    share: float
    """Of the games."""
    score: Estimate


def purchases(histories: Histories, side: str) -> list[Purchase]:
    """The ways in which a side spent its budgets, the commonest first."""
    scenario = histories.match.scenario
    groups = [group for _, owner, _, group in scenario.spec.all_groups() if owner == side]
    offered = {kind for group in groups if group.budget for kind in group.buy}
    entries = {
        kind: entry for entry, (owner, kind) in enumerate(tallied(scenario)) if owner == side and kind in offered
    }
    if not entries:
        return []
    mustered = np.array(
        [game.fates[0, list(entries.values()), list(FATES).index("fielded")] for game in histories.games]
    )
    bought = mustered - [sum(group.forces.get(kind, 0) for group in groups) for kind in entries]
    winners = histories.rows["winner"]
    points = np.where(winners < NEITHER, winners == scenario.sides.index(side), 0.5)
    lists, which, games = np.unique(bought, axis=0, return_inverse=True, return_counts=True)
    found = [
        Purchase(
            {kind: it for kind, it in zip(entries, counts, strict=True) if it}, count / len(points), rate(won, count)
        )
        for counts, count, won in zip(lists.tolist(), games.tolist(), np.bincount(which, points).tolist(), strict=True)
    ]
    return sorted(found, key=lambda purchase: -purchase.share)


def unit_figures(results: Results, side: str) -> dict[str, dict[str, float]]:
    """The means for a game of each type that the side fielded, with its `survivors` in the games that the side won."""
    seat, survivors = results.scenario.sides.index(side), np.zeros(len(results.counted))
    for part in results.parts():
        survivors += part.tallies[part.rows["winner"] == seat][..., [Ledger.REMAINING, Ledger.EXITED]].sum(axis=(0, 2))
    means = dict(zip(results.counted, (survivors / max(results.wins(side), 1)).tolist(), strict=True))
    units = results.to_dict()["sides"][side]["units"]
    return {kind: it | {"survivors": means[side, kind]} for kind, it in units.items() if it["fielded"]}
