"""Picks the games of a run that are worth watching."""

import numpy as np

from balancer.kernel.state import Ledger
from balancer.simulate.engine import Chunk
from balancer.simulate.results import Results
from balancer.studies.forecast import Forecast

MOST_SEARCHED = 1_000_000


def typical_win(played: Chunk, seat: int) -> int | None:
    """Of a side's wins at its commonest level, the nearest to the median in length and in losses of each unit type."""
    wins = played.rows["winner"] == seat
    if not wins.any():
        return None
    wins &= played.rows["level"] == np.bincount(played.rows["level"][wins]).argmax()
    figures = np.column_stack([played.rows["turns"][wins], played.tallies[wins, :, Ledger.DESTROYED]])
    distances = abs(figures - np.median(figures, axis=0)) / np.maximum(figures.std(axis=0), 1)
    return int(played.games[wins][distances.sum(axis=1).argmin()])


def featured_games(results: Results, forecast: Forecast) -> dict[str, int]:
    scenario, played = results.scenario, results.head(MOST_SEARCHED).joined()
    turns, losses = played.rows["turns"], played.tallies[..., Ledger.DESTROYED].sum(axis=1)
    games = {
        f"A typical win for {scenario.side_title(it)}": typical_win(played, n) for n, it in enumerate(scenario.sides)
    }
    games["The greatest comeback"] = forecast.greatest_comeback
    if np.ptp(turns):
        games |= {"The shortest game": int(turns.argmin()), "The longest game": int(turns.argmax())}
    if np.ptp(losses):
        games["The bloodiest game"] = int(losses.argmax())
    return {words: game for words, game in games.items() if game is not None}
