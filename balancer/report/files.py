"""Writing pages and pictures."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from balancer.scenario.errors import InputError
from balancer.scenario.files import write_whole

SIGNATURE = "Written by balancer."
"""Stands near the top of every page."""


def pictures_folder(page: Path) -> Path:
    return page.with_name(f"{page.stem}-files")


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}. Choose another --out.") from None


def check_writable(path: Path, *, named_by_user: bool = True) -> None:
    """Fail before the games are played. A file that the user did not name is replaced only if balancer wrote it."""
    with _writing(path), path.open("r+b") if path.exists() else tempfile.TemporaryFile(dir=path.parent) as file:
        start = file.read(1000)
    if start and not named_by_user and SIGNATURE.encode() not in start:
        raise InputError(f"{path}: this file is in the way, and balancer did not write it. Choose another --out.")


def write_file(path: Path, content: str | bytes) -> None:
    with _writing(path):
        write_whole(path, content)
