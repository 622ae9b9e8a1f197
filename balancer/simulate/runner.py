"""Plays a match to a number of games and gathers the results."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator

from balancer.simulate.engine import Match
from balancer.simulate.progress import Advance, no_progress
from balancer.simulate.results import Results
from balancer.simulate.workers import chunk_size, chunks, warm_up


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block is done, so that totals are never left half updated."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        signal.raise_signal(signal.SIGINT)


def play_on(
    results: Results, games: int, jobs: int | None, advance: Advance = no_progress, size: int | None = None
) -> Results:
    """Add games to the results until they hold this many. After Ctrl-C they hold the games played so far."""
    match = results.match
    warm_up(match)
    started = time.perf_counter()
    try:
        size = size or chunk_size(match, games - results.count, jobs)
        with contextlib.closing(chunks(match, results.count, games, jobs, size)) as played:
            for chunk in played:
                with uninterrupted():
                    results.add(chunk)
                advance(len(chunk.games))
    finally:
        results.seconds += time.perf_counter() - started
    return results


def simulate(match: Match, games: int, jobs: int | None = None, advance: Advance = no_progress) -> Results:
    """Games 0 up to `games`, with their rows."""
    return play_on(Results(match), games, jobs, advance)
