"""A progress bar with the time left, on stderr or in a notebook. Anywhere else it shows nothing."""

import contextlib
import sys
from collections.abc import Callable, Iterator

Advance = Callable[[int], None]


def no_progress(steps: int) -> None:
    pass


@contextlib.contextmanager
def progress_bar(title: str, total: int, *, shown: bool = True) -> Iterator[Advance]:
    if not shown or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield no_progress
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=total)
        yield lambda steps: bar.advance(task, steps)
