"""What happened turn by turn and hex by hex, counted from the logs of a run's first games."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from balancer.games import Game
from balancer.games.common import tallied
from balancer.kernel.limits import MAX_SIDE_UNITS, NOBODY, NOWHERE, POINT, SIDES
from balancer.kernel.state import NEITHER, Happened
from balancer.simulate.engine import Chunk, Match
from balancer.simulate.progress import Advance, no_progress
from balancer.simulate.replay import logged
from balancer.simulate.workers import in_parallel, warm_up

if TYPE_CHECKING:
    import pandas as pd

FATES = {"fielded": Happened.MUSTER, "destroyed": Happened.DESTROY, "exited": Happened.EXIT}
COMBAT = ("attacks", "hits", "kills", "damaged")
"""A type's attacks, the times that it damaged a unit, the units that it destroyed, and its own that were damaged."""
PLACES = ("starts", "visits", "losses")
GAMES_A_TASK = 20


class History(NamedTuple):
    """One game. An array that starts with the turn has the state at its end, and turn 0 is the set-up."""

    outcome: Chunk
    fates: np.ndarray
    """[turn, entry of `tallied`, entry of FATES]"""
    points: np.ndarray
    held: np.ndarray
    """[turn, side]"""
    signs: np.ndarray
    """[turn, sign] Whatever else may tell who is winning: each side's whereabouts, and its events of each kind."""
    combat: np.ndarray
    """[entry of `tallied`, entry of COMBAT]"""


def _totals(shape: tuple[int, ...], indices: tuple[np.ndarray, ...], amounts: np.ndarray | None = None) -> np.ndarray:
    return np.bincount(np.ravel_multi_index(indices, shape), amounts, int(np.prod(shape))).reshape(shape)


def _latest(
    shape: tuple[int, int], events: np.ndarray, subjects: np.ndarray, values: np.ndarray, at_first: int
) -> np.ndarray:
    """[turn, subject] The value that the last event about each subject had given it by the end of each turn."""
    last = np.zeros(shape, int)
    np.maximum.at(last, (events["turn"], subjects), np.arange(1, len(events) + 1))
    return np.append(at_first, values)[np.maximum.accumulate(last)]


def _culprits(log: np.ndarray, events: np.ndarray, victims: np.ndarray) -> np.ndarray:
    """For each of these events, the last unit that did anything to its victim in that turn, if an enemy; or NOBODY."""
    is_blow = (log["target"] != NOBODY) & ~np.isin(log["what"], (Happened.MUSTER, Happened.TRANSFER))
    if not len(blows := np.flatnonzero(is_blow)):
        return np.full(len(events), NOBODY)
    # In order of target and then of time, the blow sought comes just before its victim's event.
    order = np.sort(log["target"][blows] * np.int64(len(log)) + blows)
    found = order[np.searchsorted(order, victims * np.int64(len(log)) + events, side="right") - 1] % len(log)
    blow = log[found]
    fits = (blow["target"] == victims) & (found <= events) & (blow["turn"] == log["turn"][events])
    return np.where(fits & (blow["side"] != victims // MAX_SIDE_UNITS), blow["unit"], NOBODY)


class Reader:
    """Counts what is in a game's raw log."""

    def __init__(self, match: Match) -> None:
        self.match, self.scenario = match, match.scenario
        self.entries = tallied(self.scenario)
        self.entry_of_kind = np.zeros((SIDES, len(self.scenario.kinds)), int)
        for entry, (side, kind) in enumerate(self.entries):
            self.entry_of_kind[self.scenario.sides.index(side), self.scenario.kinds.index(kind)] = entry
        self.narrator = Game(self.scenario.game).module("narrator").Narrator
        self.event_kinds = 1 + max([*Happened, *self.narrator.own_events])
        self.places = np.zeros((len(PLACES), SIDES, len(self.scenario.board)))

    def read(self, game: int) -> History:
        outcome, log = logged(self.match, game)
        turns = int(outcome.rows["turns"][0]) + 1
        musters, points, sites = (log[log["what"] == it] for it in (Happened.MUSTER, Happened.POINTS, Happened.SITE))
        entry_of = np.zeros(NOBODY, int)
        entry_of[musters["unit"]] = self.entry_of_kind[musters["side"], musters["kind"]]
        fates = [
            _totals((turns, len(self.entries)), (events["turn"], entry_of[events["unit"]]), events["amount"])
            for events in (log[log["what"] == what] for what in FATES.values())
        ]
        holders = _latest((turns, len(self.scenario.spec.objectives)), sites, sites["kind"], sites["side"], NEITHER)
        self._add_places(log[(log["hex"] != NOWHERE) & (log["unit"] != NOBODY)])
        return History(
            outcome=outcome,
            fates=np.stack(fates, axis=-1).cumsum(axis=0).astype(np.int16),
            points=_latest((turns, SIDES), points, points["side"], points["amount"], 0) / POINT,
            held=(holders[..., None] == np.arange(SIDES)).sum(axis=1),
            signs=self._signs(log[log["unit"] != NOBODY], turns),
            combat=self._combat(self.narrator.attributed(log), entry_of),
        )

    def _add_places(self, log: np.ndarray) -> None:
        placed, moved, lost = (log["what"] == what for what in (Happened.PLACE, Happened.MOVE, Happened.DESTROY))
        starts, visits, losses = self.places
        for total, events in ((starts, log[placed]), (visits, log[placed | moved])):
            total += _totals(total.shape, (events["side"], events["hex"])) > 0
        losses += _totals(losses.shape, (log["side"][lost], log["hex"][lost]), log["amount"][lost])

    def _signs(self, log: np.ndarray, turns: int) -> np.ndarray:
        cells = (turns, SIDES, self.event_kinds), (log["turn"], log["side"], log["what"])
        signs = [_totals(*cells).cumsum(axis=0), _totals(*cells, log["amount"]).cumsum(axis=0)]
        seen = log[log["hex"] != NOWHERE]
        when = (turns, SIDES), (seen["turn"], seen["side"])
        sightings = np.maximum(_totals(*when), 1)
        signs += [_totals(*when, axis[seen["hex"]]) / sightings for axis in self.scenario.board.centres]
        return np.hstack([sign.reshape(turns, -1) for sign in signs]).astype(np.float32)

    def _combat(self, log: np.ndarray, entry_of: np.ndarray) -> np.ndarray:
        damaged = self.narrator.damaged(log)
        hurt, lost = np.flatnonzero(damaged != NOBODY), np.flatnonzero(log["what"] == Happened.DESTROY)
        hitters, killers = _culprits(log, hurt, damaged[hurt]), _culprits(log, lost, log["unit"][lost])
        attackers = log["unit"][log["what"] == Happened.ATTACK]
        counted = ((attackers, None), (hitters, None), (killers, log["amount"][lost]), (np.unique(damaged), None))
        nobody = len(self.entries)
        entry_of = np.append(entry_of, nobody)
        return np.stack([np.bincount(entry_of[who], by, nobody + 1)[:nobody] for who, by in counted], axis=1)


@dataclass(frozen=True, eq=False)
class Histories:
    """Games 0 up to `len(games)` of a match."""

    match: Match
    games: list[History]
    places: np.ndarray
    """[entry of PLACES, side, hex] The share of games with a unit placed there, or there at all; losses a game."""

    @functools.cached_property
    def rows(self) -> np.ndarray:
        return np.concatenate([game.outcome.rows for game in self.games])

    @property
    def turns(self) -> "pd.DataFrame":
        """A row for each side at the end of each turn of each game. Turn 0 is the set-up."""
        import pandas as pd

        scenario, lengths = self.match.scenario, self.rows["turns"] + 1
        is_own = np.array([[owner == side for owner, _ in tallied(scenario)] for side in scenario.sides], int)
        fates = (is_own @ np.concatenate([game.fates for game in self.games])).reshape(-1, len(FATES))
        fielded, destroyed, exited = fates.T
        winners = np.repeat(self.rows["winner"], lengths * SIDES)
        return pd.DataFrame({
            "game": np.repeat(np.arange(len(self.games)), lengths * SIDES),
            "turn": np.concatenate([np.arange(length) for length in lengths]).repeat(SIDES),
            "side": pd.Categorical.from_codes(np.tile(np.arange(SIDES), lengths.sum()), scenario.sides),
            "fielded": fielded,
            "remaining": fielded - destroyed - exited,
            "destroyed": destroyed,
            "exited": exited,
            "points": np.concatenate([game.points for game in self.games]).ravel(),
            "held": np.concatenate([game.held for game in self.games]).ravel(),
            "winner": pd.Categorical.from_codes(winners, scenario.winners),
        })  # fmt: skip

    @property
    def hexes(self) -> "pd.DataFrame":
        """A row for each side and hex: how often it starts there, how often it is ever there, and its losses a game."""
        import pandas as pd

        scenario, board = self.match.scenario, self.match.scenario.board
        sides = pd.Categorical.from_codes(np.arange(SIDES).repeat(len(board)), scenario.sides)
        figures = {name: values.ravel() for name, values in zip(PLACES, self.places, strict=True)}
        return pd.DataFrame({"side": sides, "hex": [board.label(hex) for hex in range(len(board))] * SIDES, **figures})

    @property
    def combat(self) -> dict[tuple[str, str], dict[str, float]]:
        """For each side's unit types, the means for a game of COMBAT."""
        means = np.mean([game.combat for game in self.games], axis=0).tolist()
        entries = zip(tallied(self.match.scenario), means, strict=True)
        return {entry: dict(zip(COMBAT, figures, strict=True)) for entry, figures in entries}


def _read(match: Match, games: range) -> tuple[list[History], np.ndarray]:
    reader = Reader(match)
    return [reader.read(game) for game in games], reader.places


def histories_of(match: Match, games: int, jobs: int | None = None, advance: Advance = no_progress) -> Histories:
    warm_up(match)
    batches = (range(first, min(first + GAMES_A_TASK, games)) for first in range(0, games, GAMES_A_TASK))
    found, places = [], np.zeros((len(PLACES), SIDES, len(match.scenario.board)))
    for batch, its_places in in_parallel((functools.partial(_read, match, batch) for batch in batches), jobs):
        found += batch
        places += its_places
        advance(len(batch))
    return Histories(match, found, places / games)
