"""Finding and opening stored runs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from balancer.scenario.errors import InputError
from balancer.scenario.files import file_names, user_path
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Chunk, Match
from balancer.simulate.manifest import MANIFEST, Manifest
from balancer.simulate.results import Results


class StoredResults(Results):
    """Results whose rows stay in their folder until they are asked for."""

    def __init__(self, manifest: Manifest, match: Match, most: int | None = None) -> None:
        super().__init__(match, keep_rows=False, counted=[(side, kind) for side, kind in manifest.data["counted"]])
        self.folder, self.run = manifest.folder.absolute(), manifest.data["run"]
        self.replayable = manifest.has_todays_rules
        for chunk, seconds in self._stored(most):
            super().add(chunk)
            self.seconds = seconds

    def _stored(self, most: int | None) -> Iterator[tuple[Chunk, float]]:
        from balancer.simulate.parts import read_parts

        return read_parts(self.folder, self.run, self, most)

    def parts(self) -> Iterator[Chunk]:
        count = 0
        for chunk, _ in self._stored(self.count):
            count += len(chunk.games)
            yield chunk
        if count < self.count:
            raise InputError(f"{self.folder}: only {count:,} of the run's {self.count:,} games are there now.")


def runs_in(path: str | Path) -> list[Path]:
    """The folders of the runs that `--out` stored at this path: itself, or those directly inside it."""
    folder = user_path(path)
    folder = folder.parent if folder.name == MANIFEST else folder
    manifests = [*folder.glob(MANIFEST)] or sorted(folder.glob(f"*/{MANIFEST}"))
    return [manifest.parent for manifest in manifests]


def read(folder: str | Path) -> Results:
    """Open the run that `run --out` stored in this folder. `interrupted` is true if it lacks games asked for."""
    found = runs_in(folder)
    if not found:
        raise InputError(f"{folder}: there is no stored run here. Give a folder that `run --out` wrote.")
    if len(found) > 1:
        raise InputError(f"{folder} holds {len(found)} runs. Choose one: {', '.join(map(str, found))}.")
    manifest = Manifest.read(found[0])
    results = StoredResults(manifest, manifest.match())
    results.interrupted = results.count < manifest.data["games"]
    return results


def folders_for(out: Path, scenarios: Sequence[Scenario]) -> list[Path]:
    """Where each scenario of a command is stored. Several get a folder each, which one alone goes on using."""
    folders = [out / name for name in file_names((scenario.name for scenario in scenarios), taken=("games",))]
    return [out] if len(folders) == 1 and not any(folders[0].glob(MANIFEST)) else folders
