"""A plan as a vector, on scales where one size of step suits every weight."""

import functools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from balancer.games import Game
from balancer.kernel.state import Feature
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import MAX_SHARE, USUAL_SHARE, Plan, Player, seated

SHARE = Feature("A unit type's share of a budget.", USUAL_SHARE, 0, MAX_SHARE)
STEEPEST = 2.5
OVERHANG = 0.05
"""How far past either end of its range a gene still means that end, so that a weight can settle on its limit."""
PURCHASE_STEP = 2
"""Purchases are searched in longer steps than weights, since most small changes buy the same units."""
MUTATION_RATES = (0.1, 0.25, 0.5)
MUTATION_SHAPE = 0.4


def buyable(scenario: Scenario, side: str) -> list[str]:
    groups = (group for _, owner, _, group in scenario.spec.all_groups() if owner == side and group.budget)
    return list(dict.fromkeys(kind for group in groups for kind in group.buy))


def _power(feature: Feature) -> float:
    """Bends the scale so that a default near the bottom of its range lies nearer the middle of its gene's."""
    place = (feature.default - feature.low) / max(feature.high - feature.low, 1)
    return min(max(math.log(place) / math.log(0.5), 1), STEEPEST) if place > 0 else STEEPEST / 1.5


@functools.lru_cache(maxsize=64)
def _default_player(scenario: Scenario) -> np.ndarray:
    return np.asarray(seated(scenario, [Player()]))


class Genome:
    """Each gene runs from 0 to 1, and is reflected back beyond that."""

    def __init__(self, game: Game, kinds: Iterable[str]) -> None:
        self.features = {name: it for name, it in game.features.items() if it.high > it.low}
        self.kinds = list(kinds)
        genes = [*self.features.values(), *[SHARE] * len(self.kinds)]
        self.low = np.array([gene.low for gene in genes])
        self.span = np.array([gene.high - gene.low for gene in genes])
        self.power = np.array([_power(gene) for gene in genes])
        self.steps = np.array([1] * len(self.features) + [PURCHASE_STEP] * len(self.kinds))

    @classmethod
    def of(cls, scenario: Scenario, side: str) -> "Genome":
        return cls(Game(scenario.game), buyable(scenario, side))

    def vector(self, plan: Plan) -> np.ndarray:
        values = [plan.weights.get(name, it.default) for name, it in self.features.items()]
        values += [plan.buy.get(kind, USUAL_SHARE) for kind in self.kinds]
        return np.clip((np.array(values) - self.low) / self.span, 0, 1) ** (1 / self.power) / self.steps

    def _values(self, vectors: np.ndarray) -> np.ndarray:
        width = 1 + 2 * OVERHANG
        folded = width - abs((vectors * self.steps + OVERHANG) % (2 * width) - width) - OVERHANG
        return np.asarray(np.rint(self.low + self.span * np.clip(folded, 0, 1) ** self.power).astype(int))

    def plan(self, vector: np.ndarray, chance: float = 1) -> Plan:
        values = self._values(vector).tolist()
        weights, shares = values[: len(self.features)], values[len(self.features) :]
        return Plan(dict(zip(self.features, weights, strict=True)), dict(zip(self.kinds, shares, strict=True)), chance)

    def seated(self, scenario: Scenario, vectors: np.ndarray) -> Any:
        """What `players.seated` would make of each vector's plan, fast enough to have a new one in every game."""
        records, values = _default_player(scenario).repeat(len(vectors)), self._values(vectors).T
        weights = records["weights"]
        for name, column in zip(self.features, values, strict=False):
            weights[name] = column
        records["shares"][:, [scenario.kinds.index(kind) for kind in self.kinds]] = values[len(self.features) :].T
        return records

    def specialists(self, vector: np.ndarray) -> np.ndarray:
        """The plan with its whole budget on each unit type in turn, or as it is if there is nothing to choose."""
        weights = self.plan(vector).weights
        purchases = [dict.fromkeys(self.kinds, 0) | {kind: MAX_SHARE // 2} for kind in self.kinds]
        return np.array([self.vector(Plan(weights, buy)) for buy in purchases] or [vector])

    def mutants(self, vector: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """[count, gene] In each, some genes are drawn afresh, most often near an end of their range."""
        shape = count, len(vector)
        changed = rng.random(shape) < rng.choice(MUTATION_RATES, (count, 1))
        return np.where(changed, rng.beta(MUTATION_SHAPE, MUTATION_SHAPE, shape) / self.steps, vector)

    def varied(self, plan: Plan, step: float, rng: np.random.Generator) -> Plan:
        return self.plan(self.vector(plan) + rng.normal(0, step, len(self.low)))
