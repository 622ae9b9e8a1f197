"""Games between many plans at once, and what each game is worth to a player in training."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from balancer.games.common import tallied
from balancer.kernel.state import NEITHER, UNFINISHED, Ledger
from balancer.scenario.aims import aims_of
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Chunk, concatenated, play_batch
from balancer.simulate.players import Player, edges_of, seated
from balancer.simulate.progress import Advance
from balancer.simulate.workers import in_parallel

TASK_GAMES = 400
HEAT = 8
"""The candidates that share a seed."""
SHAPING = 0.04
"""What a standard deviation of margin is worth beside a win."""


def fresh_seed(rng: np.random.Generator) -> int:
    """A seed above any that a user can give, so that nobody is measured on games that he trained on."""
    return int(rng.integers(2**60, 2**62))


@dataclass(frozen=True)
class Bout:
    scenario: Scenario
    players: tuple[Any, Any]
    """For each side, `seated` players, none of them a master."""
    seats: np.ndarray
    """[game, side] -> an index of that side's players."""
    games: np.ndarray
    """The games' numbers. Games of the same number have the same luck."""
    seed: int


@dataclass(frozen=True)
class Field:
    """Opponents, and how often each is met."""

    players: Any
    chances: np.ndarray

    @classmethod
    def of(cls, scenario: Scenario, players: Sequence[Player]) -> "Field":
        chances = [np.diff(edges_of(player.plans), prepend=0) for player in players]
        return cls(seated(scenario, players), np.concatenate(chances) / len(players))

    def drawn(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """So many opponents, in shuffled order, each as near to his share as can be."""
        edges = np.cumsum(self.chances)
        return rng.permutation(np.searchsorted(edges / edges[-1], (np.arange(count) + rng.random()) / count, "right"))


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
    margin: np.ndarray
    """How far the first side was ahead in points and in its aims, in standard deviations."""

    def payoff(self, seat: int) -> np.ndarray:
        """1 for a win and ½ for a draw. A stalled game is a loss for both."""
        return (self.winner == seat) + (self.winner == NEITHER) / 2

    def fitness(self, seat: int, shaping: float = SHAPING) -> np.ndarray:
        """The payoff, and a little for the margin, which shows the way when every game goes one way."""
        margin = -self.margin if seat else self.margin
        return self.payoff(seat) + shaping * np.where(self.winner == UNFINISHED, np.minimum(margin, -1), margin)


def _outcomes(bout: Bout, chunks: list[Chunk]) -> Outcomes:
    _, rows, tallies = concatenated(chunks)
    leads = np.array([rows["points"] @ [1, -1], (tallies * _stakes(bout.scenario)).sum(axis=(1, 2))])
    standard = (leads - leads.mean(axis=1, keepdims=True)) / np.maximum(leads.std(axis=1, keepdims=True), 1e-9)
    return Outcomes(rows["winner"], standard.mean(axis=0).clip(-3, 3))


def joined(first: Any, second: Any) -> Any:
    """Two arrays of players as one. They are copied as bytes, since numpy would go field by field."""
    whole = np.dtype((np.void, first.dtype.itemsize))
    return np.concatenate([first.view(whole, np.ndarray), second.view(whole, np.ndarray)]).view(first.dtype)


def _play(scenario: Scenario, players: np.ndarray, seed: int, games: np.ndarray, seats: np.ndarray) -> Chunk:
    return play_batch(scenario, players, seed, games, seats)[0]


def fight(bouts: Sequence[Bout], jobs: int | None, advance: Advance) -> list[Outcomes]:
    """Play the bouts in one go, since handing work to the workers has a cost of its own."""
    tasks, owners = [], []
    for position, bout in enumerate(bouts):
        players, seats = joined(*bout.players), bout.seats + np.array([0, len(bout.players[0])])
        for first in range(0, len(seats), TASK_GAMES):
            part = slice(first, first + TASK_GAMES)
            tasks.append(functools.partial(_play, bout.scenario, players, bout.seed, bout.games[part], seats[part]))
            owners.append(position)
    played: list[list[Chunk]] = [[] for _ in bouts]
    for position, chunk in zip(owners, in_parallel(tasks, jobs), strict=True):
        played[position].append(chunk)
        advance(len(chunk.games))
    return [_outcomes(bout, chunks) for bout, chunks in zip(bouts, played, strict=True)]


def against(scenario: Scenario, seat: int, players: Any, field: Field, rng: np.random.Generator) -> Bout:
    """A game for each player. Those of a heat meet the same opponent, with the same luck."""
    own = np.arange(len(players))
    met = field.drawn(math.ceil(len(own) / HEAT), rng)[own // HEAT]
    sides, seats = ((field.players, players), (met, own)) if seat else ((players, field.players), (own, met))
    return Bout(scenario, sides, np.column_stack(seats), own // HEAT, fresh_seed(rng))


def face_to_face(scenario: Scenario, first: Any, second: Any, rng: np.random.Generator) -> Bout:
    """A game for each player of the first side, against the one in the same place of the second."""
    own = np.arange(len(first))
    return Bout(scenario, (first, second), np.column_stack([own, own]), own // HEAT, fresh_seed(rng))


def meetings(scenario: Scenario, first: Any, second: Any, games: np.ndarray, rng: np.random.Generator) -> Bout:
    """`games[row, column]` games between each two players, row by row."""
    seats = np.repeat(np.argwhere(np.ones_like(games)), games.ravel(), axis=0)
    return Bout(scenario, (first, second), seats, np.arange(len(seats)), fresh_seed(rng))


def totals(bout: Bout, values: np.ndarray) -> np.ndarray:
    """[first side's player, second side's player] The sum of the values of their games."""
    sums = np.zeros([len(players) for players in bout.players])
    np.add.at(sums, tuple(bout.seats.T), values)
    return sums
