"""Playing on a Dask cluster.

joblib's `parallel_config` says which cluster, but tasks go straight to its client: joblib's own back end waits for
ever on a task that Dask has given up, and leaves the workers idle at the end of each window.
"""

import contextlib
import itertools
import logging
import pickle
import time
import uuid
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from typing import Any

import joblib

from balancer.scenario.errors import InputError
from balancer.simulate.interrupts import uninterrupted
from balancer.simulate.parcels import SAME_RELEASE

CONNECT_SECONDS = 5
PATIENCE_SECONDS = 120
"""How long a cluster may be without workers."""
POLL_SECONDS = 0.5
WINDOW = 4
"""Tasks under way, for each of the workers' threads."""


@contextlib.contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Within the block, games are played by the workers of the scheduler at this address."""
    if not address.strip():  # Dask would start a cluster of its own.
        raise InputError("--cluster needs the scheduler's address, such as tcp://127.0.0.1:8786.")
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--cluster needs Dask. Install balancer with its extra: balancer[cluster].") from None
    try:
        client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        advice = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        raise InputError(f"--cluster {address}: no Dask scheduler answers there ({error}). {advice}") from None
    with client, joblib.parallel_config(backend="dask", client=client):
        yield


@contextlib.contextmanager
def _failures_explained(client: Any) -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker:
        raise InputError("one worker after another died on the same games. Their logs should say why.") from None
    except ImportError as error:
        raise InputError(f"a worker cannot load balancer: {error}. {SAME_RELEASE}") from None
    except Exception as error:
        if isinstance(error, CancelledError | CommClosedError | ConnectionError) or client.status != "running":
            raise InputError("the Dask scheduler stopped answering. Start it again, and repeat the command.") from None
        raise


def thread_count(client: Any) -> int:
    with _failures_explained(client):
        return sum(client.nthreads().values())


def _result_of(client: Any, future: Any) -> Any:
    deserted = None
    while not future.done():
        try:
            return future.result(timeout=POLL_SECONDS)
        except TimeoutError:
            if thread_count(client):
                deserted = None
            elif deserted is None:
                deserted = time.monotonic()
                logging.getLogger("balancer").warning("The cluster has no workers. Waiting for one.")
            elif time.monotonic() - deserted > PATIENCE_SECONDS:
                raise InputError("the cluster has no workers. Start some with `dask worker ADDRESS`.") from None
    return future.result()


def results_from(client: Any, parcels: Iterator[bytes]) -> Generator[Any, None, None]:
    """The results of `parcels.packed` tasks, in order. Dask gives a dead worker's tasks to another."""
    futures: deque[Any] = deque()
    with _failures_explained(client):
        try:
            while True:
                room = max(0, WINDOW * max(1, thread_count(client)) - len(futures))
                for parcel in itertools.islice(parcels, room):
                    futures.append(client.submit(pickle.loads, parcel, key=f"balancer-{uuid.uuid4().hex}"))
                if not futures:
                    return
                yield _result_of(client, futures[0])
                with uninterrupted():  # Ctrl-C would be lost if it came while the future is destroyed.
                    futures.popleft()
        finally:
            for future in futures:
                future.release()
