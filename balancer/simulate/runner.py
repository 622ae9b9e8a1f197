"""Plays a match to a number of games and gathers the results."""

import contextlib
import time

from balancer.simulate.engine import Match
from balancer.simulate.interrupts import uninterrupted
from balancer.simulate.progress import Advance, no_progress
from balancer.simulate.results import Results
from balancer.simulate.workers import chunk_size, chunks, warm_up


def play_on(
    results: Results, games: int, jobs: int | None, advance: Advance = no_progress, size: int | None = None
) -> Results:
    """Add games to the results until they hold this many. After Ctrl-C they hold the games played so far."""
    if results.count >= games:
        return results
    match = results.match
    warm_up(match)
    started = time.perf_counter() - results.seconds
    size = size or chunk_size(match, games - results.count, jobs)
    with contextlib.closing(chunks(match, results.count, games, jobs, size)) as played:
        for chunk in played:
            with uninterrupted():
                results.seconds = time.perf_counter() - started
                results.add(chunk)
            advance(len(chunk.games))
    return results


def simulate(match: Match, games: int, jobs: int | None = None, advance: Advance = no_progress) -> Results:
    """Games 0 up to `games`, with their rows."""
    return play_on(Results(match), games, jobs, advance)
