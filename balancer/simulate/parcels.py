"""A task packed for another process, which refuses it unless its own rules are the sender's."""

import functools
import io
import pickle
import socket
import sys
import zlib
from collections.abc import Callable
from typing import Any

import cloudpickle

from balancer.games import Game, all_games
from balancer.scenario.errors import InputError
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import TABLES_KEPT, rules_digest

SAME_RELEASE = "Install the same balancer, with the same edits, on every worker, and restart the workers."


@functools.lru_cache(TABLES_KEPT)
def _packed(scenario: Scenario) -> bytes:
    return zlib.compress(pickle.dumps(scenario))


@functools.lru_cache(TABLES_KEPT)
def _unpacked(packed: bytes) -> Scenario:
    return pickle.loads(zlib.decompress(packed))


class _Packer(cloudpickle.Pickler):
    """A scenario is most of a task and the same in thousands of them, so each end converts it only once."""

    def reducer_override(self, value: Any) -> Any:
        return (_unpacked, (_packed(value),)) if isinstance(value, Scenario) else super().reducer_override(value)


def _open(rules: dict[str, str], task: bytes) -> Any:
    games = all_games()
    for name, digest in rules.items():
        own = rules_digest(games[name]) if name in games else "none"
        if own != digest:
            raise InputError(
                f"a worker on {socket.gethostname()} has other rules for the game {name} (its are {own}, and these "
                f"are {digest}), so its games cannot be used. {SAME_RELEASE}"
            )
    return pickle.loads(task)()


class _Parcel:
    def __init__(self, rules: dict[str, str], task: bytes) -> None:
        self.contents = rules, task

    def __reduce__(self) -> Any:
        return _open, self.contents


def _is_in_use(game: Game) -> bool:
    return f"{game.module('').__name__}.schema" in sys.modules


def packed(task: Callable[[], Any]) -> bytes:
    """Bytes from which `pickle.loads` gives the task's result. Whoever only passes them on needs no balancer.

    They carry the rules of every game of which this process has loaded a scenario, whatever the task may do.
    """
    rules = {name: rules_digest(game) for name, game in all_games().items() if _is_in_use(game)}
    _Packer(contents := io.BytesIO()).dump(task)
    return pickle.dumps(_Parcel(rules, contents.getvalue()))
