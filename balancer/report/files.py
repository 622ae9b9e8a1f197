"""Writing pages and pictures."""

import tempfile
from pathlib import Path

from balancer.scenario.errors import InputError
from balancer.scenario.files import write_whole, writing

SIGNATURE = "Written by balancer."
"""Stands near the top of every page."""
ELSEWHERE = "Choose another --out."


def pictures_folder(page: Path) -> Path:
    return page.with_name(f"{page.stem}-files")


def check_writable(path: Path, *, named_by_user: bool = True) -> None:
    """Fail before the games are played. A file that the user did not name is replaced only if balancer wrote it."""
    with writing(path, ELSEWHERE):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("r+b") if path.exists() else tempfile.TemporaryFile(dir=path.parent) as file:
            start = file.read(1000)
    if start and not named_by_user and SIGNATURE.encode() not in start:
        raise InputError(f"{path}: this file is in the way, and balancer did not write it. {ELSEWHERE}")


def write_file(path: Path, content: str | bytes) -> None:
    with writing(path, ELSEWHERE):
        write_whole(path, content)
