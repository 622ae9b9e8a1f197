"""The one primitive: play these games of this scenario with these players and this seed."""

import functools
import hashlib
import threading
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from balancer.games import Game
from balancer.kernel.cache import source_digest
from balancer.kernel.compiler import announce
from balancer.kernel.driver import Batch
from balancer.kernel.state import LEDGERS, Row
from balancer.scenario.errors import InputError
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import Lineup, dealt, seated

SHARED_RULES = (
    "scenario/*.py",
    "games/__init__.py",
    "games/common.py",
    "games/*_tables.py",
    "simulate/engine.py",
    "simulate/players.py",
)
"""The code outside the kernel and a game's own folder that decides what the kernel is given."""
TABLE_BYTES_KEPT = 120_000_000
TABLES_KEPT = 32
_tables: OrderedDict[str, Any] = OrderedDict()
_preparing = threading.Lock()


def _shared_digest() -> str:
    paths = (path for pattern in SHARED_RULES for path in Path(__file__).parents[1].glob(pattern))
    return hashlib.sha256("\0".join(sorted(path.read_text(encoding="utf-8") for path in paths)).encode()).hexdigest()


_SHARED_DIGEST = _shared_digest()


@functools.cache
def rules_digest(game: Game) -> str:
    """A hash of the code that plays this game, as this process loaded it. Where it is equal, so are the games."""
    _entry(game)
    return hashlib.sha256(f"{source_digest(game.folder)}{_SHARED_DIGEST}".encode()).hexdigest()[:16]


def _bytes_kept() -> int:
    return sum(tables.nbytes for tables in _tables.values())


def tables_for(scenario: Scenario) -> Any:
    """A scenario's tables. Each process builds them once and keeps the latest few."""
    if not isinstance(scenario.spec, Game(scenario.game).spec):
        raise InputError(f"{scenario.name} was stored under other rules, and today's cannot play it. Load it afresh.")
    with _preparing:
        key = scenario.fingerprint
        _tables[key] = _tables.pop(key, None) or Game(scenario.game).module("tables").prepare(scenario)
        while len(_tables) > TABLES_KEPT or (len(_tables) > 2 and _bytes_kept() > TABLE_BYTES_KEPT):
            _tables.popitem(last=False)
        return _tables[key]


@functools.cache
def _entry(game: Game) -> Any:
    play = game.module("play").play
    announce(play, f"Compiling the rules of {game.title} (this happens once, and takes under a minute).")
    return play


class Chunk(NamedTuple):
    """The outcomes of some games."""

    games: np.ndarray
    rows: np.ndarray
    tallies: np.ndarray
    """[game, entry of `games.common.tallied`, ledger]"""


def no_games(entries: int) -> Chunk:
    return Chunk(np.empty(0, np.int64), np.empty(0, Row.dtype), np.empty((0, entries, LEDGERS), np.int16))


def concatenated(chunks: Iterable[Chunk]) -> Chunk:
    return Chunk(*map(np.concatenate, zip(*chunks, strict=True)))


def play_batch(
    scenario: Scenario, players: Any, seed: int, games: np.ndarray, seats: np.ndarray, tables: Any = None
) -> tuple[Chunk, Any]:
    """Play games between `seated` players. Also returns the state in which the last of them ended."""
    game, tables = Game(scenario.game), tables or tables_for(scenario)
    if seats.shape != (len(games), 2) or (len(games) and not 0 <= seats.min() <= seats.max() < len(players)):
        raise ValueError("each game needs two seats, each the index of a player")
    batch = Batch(
        seed=seed,
        games=np.ascontiguousarray(games, np.int64),
        seats=np.ascontiguousarray(seats, np.int32),
        players=players,
        states=game.module("state").State.zeros(2),
        rows=Row.zeros(len(games)),
        tallies=np.empty((len(games), len(tables.tally_kinds), LEDGERS), np.int16),
    )
    _entry(game)(tables, batch)
    return Chunk(batch.games, np.asarray(batch.rows), batch.tallies), batch.states[0]


@dataclass(frozen=True, eq=False)
class Match:
    """All that decides a run's games. It is small, so that it can be sent to another machine."""

    scenario: Scenario
    lineup: Lineup
    seed: int = 0

    @functools.cached_property
    def players(self) -> Any:
        return seated(self.scenario, [player for pairing in self.lineup for player in pairing])

    def seats(self, first: int, count: int) -> np.ndarray:
        return dealt(self.lineup, self.seed, first, count)

    def play(self, first: int, count: int) -> Chunk:
        games = np.arange(first, first + count)
        return play_batch(self.scenario, self.players, self.seed, games, self.seats(first, count))[0]
