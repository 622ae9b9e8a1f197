"""Spreads a match's games over workers, in chunks short enough that Ctrl-C is answered at once."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

import joblib

from balancer.simulate.engine import Chunk, Match

T = TypeVar("T")

CHUNK_SECONDS = 0.05
MAX_CHUNK = 8192
WINDOW = 64
"""Tasks handed out at a time, for each worker. joblib would otherwise run ahead of a slow reader without limit."""


def in_parallel(tasks: Iterable[Callable[[], T]], jobs: int | None) -> Generator[T, None, None]:
    """The tasks' results, in order."""
    tasks = iter(tasks)
    with joblib.Parallel(jobs or -1, prefer="threads", return_as="generator", batch_size=1) as parallel:
        while window := list(itertools.islice(tasks, WINDOW * worker_count(jobs))):
            with contextlib.closing(parallel(joblib.delayed(task)() for task in window)) as results:
                yield from results


def worker_count(jobs: int | None) -> int:
    return int(joblib.effective_n_jobs(jobs or -1))


def interruptibly(task: Callable[[], T]) -> T:
    """Run what would not notice Ctrl-C, such as the compiler, on a thread that the program need not wait for."""
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(task())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)
    return outcome.result()


def warm_up(match: Match) -> None:
    """Build the tables and compile or load the rules."""
    interruptibly(lambda: match.play(0, 0))


def chunk_size(match: Match, games: int, jobs: int | None) -> int:
    """About CHUNK_SECONDS of games, found by timing a few, but few enough that every worker gets some."""
    most, count = max(1, min(MAX_CHUNK, games // (8 * worker_count(jobs)))), 1
    while count < most:
        started = time.perf_counter()
        interruptibly(lambda: match.play(0, count))  # noqa: B023
        if (seconds := time.perf_counter() - started) > CHUNK_SECONDS / 16:
            return max(1, min(most, int(count * CHUNK_SECONDS / seconds)))
        count *= 8
    return most


def chunks(match: Match, first: int, end: int, jobs: int | None, size: int) -> Generator[Chunk, None, None]:
    """Games `first` up to `end`, in order."""

    def task(start: int) -> Any:
        return lambda: match.play(start, min(size, end - start))

    return in_parallel(map(task, range(first, end, size)), jobs)
