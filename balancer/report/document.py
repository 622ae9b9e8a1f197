"""A page as a list of blocks, so that its words are written once for HTML, Markdown and notebooks."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from matplotlib.axes import Axes

from balancer.report.canvas import blank_axes, figure_of, picture_bytes
from balancer.report.files import pictures_folder, write_file
from balancer.report.templating import data_address, rendered
from balancer.report.viewer import viewer_data
from balancer.scenario.files import slug
from balancer.scenario.scenario import Scenario
from balancer.simulate.replay import Replay


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2

    @property
    def anchor(self) -> str:
        return slug(self.text)


@dataclass(frozen=True)
class Text:
    text: str
    role: str = "body"
    """body, verdict or note."""


@dataclass(frozen=True)
class Link:
    """In a table's cell."""

    text: str
    path: str

    @property
    def address(self) -> str:
        return quote(self.path)


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[str | Link]]
    numbers_from: int = 1
    """Columns from this one on are aligned right."""
    folded: str = ""
    """If given, the table is folded away behind these words."""


@dataclass(frozen=True)
class Picture:
    name: str
    """For its file."""
    caption: str
    draw: Callable[[Axes], Axes]
    is_map: bool = False

    def content(self, suffix: str) -> bytes:
        return picture_bytes(figure_of(self.draw(blank_axes())), suffix)


@dataclass(frozen=True)
class Gallery:
    """Pictures two abreast, where there is room."""

    pictures: Sequence[Picture]


@dataclass(frozen=True)
class Command:
    text: str

    @property
    def fence(self) -> str:
        return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.text))])


@dataclass(frozen=True)
class Viewer:
    """Markdown leaves it out."""

    scenario: Scenario
    replays: Mapping[str, Replay]

    def data(self) -> dict[str, Any]:
        return viewer_data(self.scenario, self.replays)


Block = Heading | Text | Table | Picture | Gallery | Command | Viewer


def _inlined(picture: Picture, vector: bool) -> str:
    suffix = ".svg" if vector and not picture.is_map else ".png"
    return data_address(picture.content(suffix), suffix)


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    blocks: Sequence[Block]

    def html(self) -> str:
        """One file that needs nothing else."""
        return rendered("page.html", page=self, source=lambda picture: _inlined(picture, vector=True))

    def write(self, path: Path) -> None:
        """As Markdown if the name ends in .md, with its pictures in a folder named after it, and otherwise as HTML."""

        def saved(picture: Picture) -> str:
            name = f"{pictures_folder(path).name}/{picture.name}.png"
            write_file(path.parent / name, picture.content(".png"))
            return quote(name)

        write_file(path, rendered("page.md", page=self, source=saved) if path.suffix.lower() == ".md" else self.html())


def fragment(blocks: Iterable[Block]) -> str:
    """HTML for a notebook's cell. It has no style or script, which git hosts would strip."""
    return rendered("fragment.html", blocks=blocks, source=lambda picture: _inlined(picture, vector=False))


def framed(page: Page, height: int) -> str:
    """A whole page in a notebook's cell, kept apart from the notebook's own style and keys."""
    return rendered("frame.html", title=page.title, html=page.html(), height=height)
