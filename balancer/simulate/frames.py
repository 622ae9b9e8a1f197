"""A run's games as tidy DataFrames, by unit type and by turn."""

import numpy as np
import pandas as pd

from balancer.kernel.state import Ledger
from balancer.scenario.errors import InputError
from balancer.simulate.histories import histories_of
from balancer.simulate.progress import progress_bar
from balancer.simulate.results import Results


def unit_frame(results: Results) -> pd.DataFrame:
    played, scenario, entries = results.joined(), results.scenario, len(results.counted)
    sides, kinds = ([entry[part] for entry in results.counted] for part in (0, 1))
    which = np.tile(np.arange(entries), len(played.games))
    return pd.DataFrame({
        "game": played.games.repeat(entries),
        "side": pd.Categorical(sides, scenario.sides).take(which),
        "unit": pd.Categorical(kinds, list(dict.fromkeys(kinds))).take(which),
        **{ledger.label: played.tallies[..., ledger].ravel() for ledger in Ledger},
        "winner": results.frame_of(played)["winner"].array.repeat(entries),
    })  # fmt: skip


def turn_frame(results: Results, games: int) -> pd.DataFrame:
    if not results.replayable:
        raise InputError("the rules have changed since this run was stored, so its games cannot be played again.")
    if not (count := min(games, results.count)) >= 1:
        raise InputError("by_turn needs at least one game.")
    with progress_bar("Reading logs", count) as advance:
        return histories_of(results.match, int(count), advance=advance).turns
