"""Spreads a match's games over workers, in chunks short enough that Ctrl-C is answered at once."""

import functools
import itertools
import math
import pickle
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, TypeVar

import joblib

from balancer.games.common import tallied
from balancer.simulate import cluster, parcels
from balancer.simulate.engine import Chunk, Match, no_games
from balancer.simulate.interrupts import interruptibly

T = TypeVar("T")

CHUNK_SECONDS = 0.05
CLUSTER_CHUNK_SECONDS = 0.5
"""A scheduler spends milliseconds on each task."""
MAX_CHUNK = 8192
WINDOW = 64
"""Tasks handed out at a time, for each worker. joblib would otherwise run ahead of a slow reader without limit."""
WINDOW_BYTES = 64_000_000
"""The most that the rows of one window may take up."""


def _backend() -> Any:
    return joblib.parallel.get_active_backend(prefer="threads")[0]


def _dask_client() -> Any:
    return getattr(_backend(), "client", None)


def _through_joblib(tasks: Iterator[Callable[[], T]], jobs: int | None) -> Generator[T, None, None]:
    with joblib.Parallel(jobs or -1, prefer="threads", return_as="generator", batch_size=1) as parallel:
        while window := list(itertools.islice(tasks, WINDOW * worker_count(jobs))):
            results = parallel(joblib.delayed(task)() for task in window)
            try:
                for result in results:  # noqa: UP028  (`yield from` would close them itself, with a warning)
                    yield result
            finally:
                with warnings.catch_warnings(action="ignore"):  # joblib warns of results that nobody waited for.
                    results.close()


def in_parallel(tasks: Iterable[Callable[[], T]], jobs: int | None) -> Generator[T, None, None]:
    """The tasks' results, in order: from threads, or from whatever back end joblib's `parallel_config` has chosen."""
    if client := _dask_client():
        yield from cluster.results_from(client, map(parcels.packed, tasks))
    elif worker_count(jobs) == 1:
        yield from map(interruptibly, tasks)
    elif getattr(_backend(), "uses_threads", False):
        yield from _through_joblib(iter(tasks), jobs)
    else:
        yield from _through_joblib((functools.partial(pickle.loads, parcels.packed(task)) for task in tasks), jobs)


def worker_count(jobs: int | None) -> int:
    if client := _dask_client():
        return max(1, cluster.thread_count(client))
    return int(_backend().effective_n_jobs(jobs or -1))


def warm_up(match: Match) -> None:
    """Build the tables and compile or load the rules."""
    interruptibly(lambda: match.play(0, 0))


def _bytes_per_game(match: Match) -> int:
    return sum(array.itemsize * math.prod(array.shape[1:]) for array in no_games(len(tallied(match.scenario))))


def _seconds_to_play(match: Match, count: int) -> float:
    """By the processor's time: on a busy machine one wait for a core would make every chunk tiny."""
    started = time.thread_time()
    match.play(0, count)
    return time.thread_time() - started


def chunk_size(match: Match, games: int, jobs: int | None) -> int:
    """A fraction of a second of games, found by timing a few, but few enough that every worker gets some."""
    workers = worker_count(jobs)
    wanted, window = (CLUSTER_CHUNK_SECONDS, cluster.WINDOW) if _dask_client() else (CHUNK_SECONDS, WINDOW)
    fitting = WINDOW_BYTES // (window * workers * _bytes_per_game(match))
    most, count = max(1, min(int(MAX_CHUNK * wanted / CHUNK_SECONDS), fitting, games // (8 * workers))), 1
    while count < most:
        if (seconds := interruptibly(functools.partial(_seconds_to_play, match, count))) > CHUNK_SECONDS / 16:
            return max(1, min(most, int(count * wanted / seconds)))
        count *= 8
    return most


def chunks(match: Match, first: int, end: int, jobs: int | None, size: int) -> Generator[Chunk, None, None]:
    """Games `first` up to `end`, in order."""
    tasks = (functools.partial(match.play, start, min(size, end - start)) for start in range(first, end, size))
    return in_parallel(tasks, jobs)
