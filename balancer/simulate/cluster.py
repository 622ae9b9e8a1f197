"""Playing on a Dask cluster."""

import contextlib
from collections.abc import Iterator

import joblib

from balancer.scenario.errors import InputError

CONNECT_SECONDS = 5


@contextlib.contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Within the block, games are played by the workers of the scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--cluster needs Dask. Install balancer with its extra: balancer[cluster].") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--cluster {address}: no Dask scheduler answers there: {error}") from None
    with client, joblib.parallel_config(backend="dask", client=client):
        yield
