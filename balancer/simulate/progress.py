"""A progress bar with the time left, on stderr or in a notebook. Anywhere else it shows nothing."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

Advance = Callable[[int], None]

REDRAW_SECONDS = 0.5


def no_progress(steps: int) -> None:
    pass


class _NotebookBar:
    """A line of text that is redrawn in place, so it needs no widgets. Work that is soon done never shows it."""

    def __init__(self, title: str, total: int) -> None:
        from IPython.display import DisplayHandle

        self.title, self.total, self.done = title, max(total, 1), 0
        self.started = self.drawn = time.monotonic()
        self.handle = DisplayHandle()

    def advance(self, steps: int) -> None:
        self.done, now = self.done + steps, time.monotonic()
        if now - self.drawn > REDRAW_SECONDS and self.done:
            share = min(self.done / self.total, 1)
            left = (now - self.started) * (1 / share - 1)
            line = f"{self.title} {'█' * round(20 * share):░<20} {share:.0%}, {left:.0f} s left"
            (self.handle.display if self.drawn == self.started else self.handle.update)({"text/plain": line}, raw=True)
            self.drawn = now

    def close(self) -> None:
        if self.drawn != self.started:
            self.handle.update({"text/plain": ""}, raw=True)


@contextlib.contextmanager
def progress_bar(title: str, total: int, *, shown: bool = True) -> Iterator[Advance]:
    if shown and "IPython" in sys.modules and getattr(sys.modules["IPython"].get_ipython(), "kernel", None):
        with contextlib.closing(_NotebookBar(title, total)) as line:
            yield line.advance
        return
    if not shown or not sys.stderr.isatty():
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
