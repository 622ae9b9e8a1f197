"""The plans that two sides have found so far, and how each fares against each."""

import numpy as np

from balancer.kernel.limits import SIDES
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Player, seated
from balancer.studies.training.bouts import Bout, Field, Outcomes, joined, meetings, totals
from balancer.studies.training.equilibrium import mixture, trimmed
from balancer.studies.training.genome import Genome

POOL = 14
"""The plans that a side keeps between rounds."""
VARIETY = 0.25
"""The part of a side's games against the enemy's pool that is spread evenly, rather than by his best mixture."""
AGAINST_CHANCE = 0.04
"""The part that is against a random player. It exposes a plan that can only wait for the enemy to come."""
TIE_BREAK = 0.02
FADING = 0.85


class Pools:
    """In the matrices, each side's first player is a random one, who is an opponent but never a choice."""

    def __init__(self, scenario: Scenario, genomes: list[Genome], plans: list[np.ndarray], rng: np.random.Generator):
        self.scenario, self.genomes, self.plans, self.rng = scenario, genomes, plans, rng
        self.played = np.zeros([1 + len(own) for own in plans], int)
        self.sums = np.zeros((SIDES, *self.played.shape))
        """[side, first side's player, second side's player] The sum of that side's fitness."""
        self.chances = [np.full(len(own), 1 / len(own)) for own in plans]
        self.standing = [np.zeros(len(own)) for own in plans]
        """Each plan's greatest chance so far, fading. One that has been answered stays a while, to keep it so."""

    def _players(self, seat: int) -> np.ndarray:
        haphazard = np.asarray(seated(self.scenario, [Player("random")]))
        return np.asarray(joined(haphazard, self.genomes[seat].seated(self.scenario, self.plans[seat])))

    def _own_rows(self, seat: int, matrix: np.ndarray) -> np.ndarray:
        """[own plan, enemy player]"""
        return (matrix.T if seat else matrix)[1:]

    def _payoffs(self, seat: int) -> np.ndarray:
        return self._own_rows(seat, self.sums[seat] / self.played)

    def _odds_of_meeting(self, seat: int) -> np.ndarray:
        mixed = (1 - VARIETY) * self.chances[seat] + VARIETY / len(self.plans[seat])
        return np.append(AGAINST_CHANCE, (1 - AGAINST_CHANCE) * mixed)

    def field(self, seat: int) -> Field:
        """This side's players, as the other side meets them in training."""
        return Field(self._players(seat), self._odds_of_meeting(seat))

    def merits(self, seat: int) -> np.ndarray:
        return np.asarray((self._payoffs(seat) * self._odds_of_meeting(1 - seat)).sum(axis=1))

    def best(self, seat: int) -> np.ndarray:
        return np.asarray(self.plans[seat][self.merits(seat).argmax()])

    def drawn(self, seat: int) -> np.ndarray:
        """A plan from the mixture."""
        return np.asarray(self.rng.choice(self.plans[seat], p=self.chances[seat] / self.chances[seat].sum()))

    def bout(self, games: float) -> Bout:
        """The games go to the pairs that have had the fewest. Few are needed against chance."""
        need = 1 / (1 + self.played) ** 0.5
        need[0], need[:, 0] = need[0] / 4, need[:, 0] / 4
        counts = np.maximum(np.rint(games * need / need.sum()), self.played == 0).astype(int)
        counts[-1, -1] = max(counts[-1, -1], 1)
        return meetings(self.scenario, self._players(0), self._players(1), counts, self.rng)

    def score(self, bout: Bout, outcomes: Outcomes) -> None:
        self.played += totals(bout, np.ones(len(bout.games))).astype(int)
        self.sums += [totals(bout, outcomes.fitness(seat, TIE_BREAK)) for seat in range(SIDES)]
        for seat in range(SIDES):
            payoffs = self._payoffs(seat)
            spread = np.sqrt(np.clip(payoffs * (1 - payoffs), TIE_BREAK**2, None))
            self.chances[seat] = mixture(payoffs, spread / np.sqrt(self._own_rows(seat, self.played)), self.rng)
            self.standing[seat] = np.maximum(self.chances[seat], FADING * self.standing[seat])

    def admit(self, found: list[np.ndarray]) -> None:
        """Add plans to each pool. Those of most standing stay, and then those that do best against the enemy's."""
        kept = [np.lexsort((-self.merits(seat), -self.standing[seat].round(2)))[:POOL] for seat in range(SIDES)]
        rows, columns = (np.append(0, 1 + own) for own in kept)
        growth = [(0, len(new)) for new in found]
        self.plans = [np.concatenate([old[own], new]) for old, own, new in zip(self.plans, kept, found, strict=True)]
        self.standing = [np.pad(old[own], more) for old, own, more in zip(self.standing, kept, growth, strict=True)]
        self.sums = np.pad(self.sums[:, rows][:, :, columns], [(0, 0), *growth])
        self.played = np.pad(self.played[rows][:, columns], growth)

    def player(self, seat: int) -> Player:
        mixed = zip(self.plans[seat], trimmed(self.chances[seat]).tolist(), strict=True)
        plans = [self.genomes[seat].plan(vector, chance) for vector, chance in mixed if chance]
        return Player("veteran", tuple(sorted(plans, key=lambda plan: -plan.chance)))
