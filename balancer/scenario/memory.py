"""Spares a study's many variants from working out the same map again."""

import functools
import hashlib
import pickle
from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def remembered(count: int) -> Callable[[F], F]:
    """Keep a function's latest results, by the contents of its arguments, arrays included. Nobody may alter them."""

    def decorate(function: F) -> F:
        results: dict[bytes, Any] = {}

        @functools.wraps(function)
        def recall(*arguments: Any) -> Any:
            key = hashlib.sha256(pickle.dumps(arguments, protocol=5)).digest()
            result = results.pop(key, None)
            results[key] = result = function(*arguments) if result is None else result
            for stale in list(results)[:-count]:
                results.pop(stale, None)
            return result

        return cast(F, recall)

    return decorate
