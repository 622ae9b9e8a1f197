"""Keeps an entry's machine code on disk, in place of numba's own cache.

numba's misses an edit to a function that the entry calls, moves beside the source when its folder cannot be written,
fails on a damaged file, and has an index that two processes can spoil. Here a file is named after all the source that
went into it and after its own contents, so one that is stale, damaged or half written is simply never used.
"""

import contextlib
import functools
import hashlib
import logging
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from balancer.kernel.cache import cache_folder, source_digest

SUFFIX = ".balancer-code"
KEPT_SECONDS = 30 * 24 * 3600
"""A file is removed when it has not been used for this long."""


def _hashed(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _home_of(function: Callable[..., Any]) -> Path:
    """The folder of the function's game, however deep in it the function lies, or else its own folder."""
    names = function.__module__.split(".")
    module = ".".join(names[:3]) if names[:2] == ["balancer", "games"] else function.__module__
    return Path(str(sys.modules[module].__file__)).parent


@functools.cache
def _warn_unwritable(folder: Path, reason: str | None) -> None:
    logging.getLogger("balancer").warning(
        f"Compiled rules cannot be kept in {folder}: {reason}. Set BALANCER_CACHE to a folder that can be written."
    )


def _remove_unused(folder: Path) -> None:
    for path in folder.glob(f"*{SUFFIX}"):
        with contextlib.suppress(OSError):
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()


class MachineCode(caching.NullCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        tools = numba.__version__, sys.implementation.cache_tag, bool(numba.config.BOUNDSCHECK)
        origin = _hashed(repr((source_digest(_home_of(function)), function.__qualname__, tools)).encode())
        self.stem = f"{function.__module__}-{origin}"
        self.folder = cache_folder() / "compiled"

    def _path_for(self, contents: bytes) -> Path:
        return self.folder / f"{self.stem}-{_hashed(contents)}{SUFFIX}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        with contextlib.suppress(OSError):
            for path in self.folder.glob(f"{self.stem}-*{SUFFIX}"):
                if path != self._path_for(contents := path.read_bytes()):
                    continue
                signature, processor, code = pickle.loads(contents)
                if (signature, processor) == (sig, target_context.codegen().magic_tuple()):
                    with contextlib.suppress(OSError):
                        path.touch()
                    return compiler.CompileResult._rebuild(target_context, *code)
        return None

    def save_overload(self, sig: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # It holds addresses that mean nothing in another process.
            return
        contents = serialize.dumps((sig, result.codegen.magic_tuple(), result._reduce()))
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            _remove_unused(self.folder)
            self._path_for(contents).write_bytes(contents)
        except OSError as error:
            _warn_unwritable(self.folder, error.strerror)
