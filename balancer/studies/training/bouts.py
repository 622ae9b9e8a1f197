"""Games between many plans at once, and what each game is worth to a player in training."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balancer.games.common import tallied
from balancer.kernel.state import NEITHER, UNFINISHED, Ledger
from balancer.scenario.aims import aims_of
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Chunk, concatenated, play_batch
from balancer.simulate.players import Plan, Player, seated
from balancer.simulate.progress import Advance
from balancer.simulate.workers import in_parallel

TASK_GAMES = 500


def fresh_seed(rng: np.random.Generator) -> int:
    """A seed above any that a user can give, so that nobody is measured on games that he trained on."""
    return int(rng.integers(2**60, 2**62))


@dataclass(frozen=True)
class Bout:
    """Each contest is played over the same games, so that luck favours none of them."""

    scenario: Scenario
    plans: Sequence[Plan]
    seats: np.ndarray
    """[contest, game, side] -> an index of `plans`."""
    seed: int


@functools.lru_cache(maxsize=64)
def _stakes(scenario: Scenario) -> np.ndarray:
    """[tallied unit, ledger] How far each unit destroyed or exited puts the first side ahead in its aims."""
    aims = {side: aims_of(scenario, side) for side in scenario.sides}
    stakes = np.zeros((len(tallied(scenario)), len(Ledger)))
    for row, (side, name) in zip(stakes, tallied(scenario), strict=True):
        kind, sign = scenario.kinds.index(name), 1 if side == scenario.sides[0] else -1
        row[Ledger.EXITED] = sign * aims[side].exit[kind]
        row[Ledger.DESTROYED] = -sign * aims[scenario.spec.enemy_of(side)].destroy[kind]
    return stakes


@dataclass(frozen=True)
class Outcomes:
    winner: np.ndarray
    """[contest, game]"""
    margin: np.ndarray
    """[contest, game] How far the first side was ahead in points and in its aims, in standard deviations."""

    def payoff(self, seat: int) -> np.ndarray:
        """1 for a win and ½ for a draw. A stalled game is a loss for both."""
        return (self.winner == seat) + (self.winner == NEITHER) / 2

    def fitness(self, seat: int, shaping: float) -> np.ndarray:
        """[contest] The mean payoff, and a little for the margin, which shows the way when every game goes one way."""
        margin = -self.margin if seat else self.margin
        margin = np.where(self.winner == UNFINISHED, np.minimum(margin, -1), margin)
        return (self.payoff(seat) + shaping * margin).mean(axis=1)


def _outcomes(bout: Bout, chunks: list[Chunk]) -> Outcomes:
    _, rows, tallies = concatenated(chunks)
    leads = np.array([rows["points"] @ [1, -1], np.tensordot(tallies, _stakes(bout.scenario))])
    standard = (leads - leads.mean(axis=1, keepdims=True)) / np.maximum(leads.std(axis=1, keepdims=True), 1e-9)
    shape = bout.seats.shape[:2]
    return Outcomes(rows["winner"].reshape(shape), standard.mean(axis=0).clip(-3, 3).reshape(shape))


def _play(scenario: Scenario, players: np.ndarray, seed: int, games: np.ndarray, seats: np.ndarray) -> Chunk:
    return play_batch(scenario, players, seed, games, seats)[0]


def fight(bouts: Sequence[Bout], jobs: int | None, advance: Advance) -> list[Outcomes]:
    """Play the bouts in one go, since handing work to the workers has a cost of its own."""
    tasks, owners = [], []
    for position, bout in enumerate(bouts):
        players = seated(bout.scenario, [Player(plans=(plan,)) for plan in map(certain, bout.plans)])
        contests, games, _ = bout.seats.shape
        numbers, seats = np.tile(np.arange(games), contests), bout.seats.reshape(-1, 2)
        for first in range(0, len(numbers), TASK_GAMES):
            part = slice(first, first + TASK_GAMES)
            tasks.append(functools.partial(_play, bout.scenario, players, bout.seed, numbers[part], seats[part]))
            owners.append(position)
    played: list[list[Chunk]] = [[] for _ in bouts]
    for position, chunk in zip(owners, in_parallel(tasks, jobs), strict=True):
        played[position].append(chunk)
        advance(len(chunk.games))
    return [_outcomes(bout, chunks) for bout, chunks in zip(bouts, played, strict=True)]


def certain(plan: Plan) -> Plan:
    return Plan(plan.weights, plan.buy)


def against(
    scenario: Scenario,
    seat: int,
    plans: Sequence[Plan],
    opponents: Sequence[Plan],
    games: int,
    rng: np.random.Generator,
) -> Bout:
    """A contest for each plan, against opponents who appear as often as their chances say."""
    edges = np.cumsum([plan.chance for plan in opponents])
    drawn = np.searchsorted(edges / edges[-1], (np.arange(games) + rng.random()) / games, side="right")
    seats = np.empty((len(plans), games, 2), np.int32)
    seats[:, :, seat], seats[:, :, 1 - seat] = np.arange(len(plans))[:, None], len(plans) + drawn
    return Bout(scenario, [*plans, *opponents], seats, fresh_seed(rng))


def round_robin(scenario: Scenario, pools: Sequence[Sequence[Plan]], games: int, rng: np.random.Generator) -> Bout:
    """A contest for each plan of the first side against each of the second's, row by row."""
    first, second = pools
    pairs = [(row, len(first) + column) for row in range(len(first)) for column in range(len(second))]
    return Bout(scenario, [*first, *second], np.repeat(np.array(pairs)[:, None], games, axis=1), fresh_seed(rng))
