"""Writing a run to its folder as it is played, so that it can be stopped at any moment."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import filelock

from balancer.scenario.errors import InputError
from balancer.scenario.files import DRAFT, write_whole, writing
from balancer.simulate.engine import Chunk, Match, concatenated
from balancer.simulate.interrupts import uninterrupted
from balancer.simulate.manifest import MANIFEST, Manifest
from balancer.simulate.parts import GAMES, write_part
from balancer.simulate.stored import StoredResults

LOCK = ".balancer-lock"
PART_BYTES = 4_000_000
"""Games are written when they take up this much memory, or else by the clock."""
SOONEST_SECONDS = 1
LATEST_SECONDS = 30
SHARE_AT_RISK = 0.1
"""Between those two limits, the share of the run so far that a kill may lose."""


def _manifest_in(folder: Path) -> Manifest | None:
    """None where a new run can start, and an error where it would write over something."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. --out takes a folder.")
    has_games = os.path.lexists(folder / GAMES)  # Asked first, since a run that is starting makes it last.
    if os.path.lexists(folder / MANIFEST):
        return Manifest.read(folder)
    if has_games:
        raise InputError(f"{folder / GAMES} is not part of a run, as there is no {MANIFEST}. Use another folder.")
    return None


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[Manifest | None]:
    """Keep other runs out of the folder, and give its manifest if it has one. The system frees a killed run's lock."""
    with contextlib.ExitStack() as stack:
        with writing(folder):
            _manifest_in(folder)
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(filelock.FileLock(folder / LOCK, blocking=False))
            except filelock.Timeout:
                raise InputError(f"{folder}: another run is writing here. Wait, or use another folder.") from None
            for draft in (folder / GAMES).glob(f".*{DRAFT}"):
                draft.unlink()
        yield _manifest_in(folder)


class Recording(StoredResults):
    """The first `games` games of a `claimed` folder, to which it stores those that are added."""

    def __init__(self, folder: Path, match: Match, games: int) -> None:
        manifest = Manifest.of(folder, match, games)
        super().__init__(manifest, match, games)
        self._waiting: list[Chunk] = []
        self._waiting_bytes, self._written_at, self._is_open = 0, self.seconds, True
        with writing(folder):
            write_whole(folder / MANIFEST, manifest.text())

    def add(self, chunk: Chunk) -> None:
        if not self._is_open:
            raise ValueError("only `balancer.run` can add games to a stored run")
        super().add(chunk)
        self._waiting.append(chunk)
        self._waiting_bytes += sum(array.nbytes for array in chunk)
        interval = min(max(SHARE_AT_RISK * self.seconds, SOONEST_SECONDS), LATEST_SECONDS)
        if self._waiting_bytes >= PART_BYTES or self.seconds - self._written_at >= interval:
            self._write()

    def _write(self) -> None:
        chunk = concatenated(self._waiting)
        self._waiting, self._waiting_bytes, self._written_at = [], 0, self.seconds
        with writing(self.folder, f"It holds {chunk.games[0]:,} games, and the same command will go on from there."):
            write_part(self.folder, self.run, self, chunk)

    def close(self) -> None:
        self._is_open = False
        if self._waiting:
            with uninterrupted():
                self._write()
