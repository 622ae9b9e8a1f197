"""Small pieces of plain text that several outputs share."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from balancer.scenario.scenario import Scenario

WIDTH = 100


def wrapped(text: str, indent: str = "", hanging: str = "") -> str:
    return textwrap.fill(text, WIDTH, initial_indent=indent, subsequent_indent=indent + hanging, break_on_hyphens=False)


def table(rows: Sequence[Sequence[str]], right: Iterable[int] = (), indent: str = "") -> str:
    """Rows in columns, aligned left but for those numbered in `right`."""
    widths, right = [max(map(len, column)) for column in zip(*rows, strict=True)], set(right)
    return "\n".join(
        (indent + "  ".join((c.rjust if i in right else c.ljust)(widths[i]) for i, c in enumerate(row))).rstrip()
        for row in rows
    )


def markdown_text(text: object) -> str:
    """On one line, with nothing that a git host would take for markup or mathematics."""
    line = re.sub(r"[\\`*_\[\]<>|$~&#@]|^[-+=]", r"\\\g<0>", " ".join(str(text).split()))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", line)


def listing(items: Iterable[str], word: str = "and") -> str:
    *others, last = [*items] or [""]
    return f"{', '.join(others)} {word} {last}" if others else last


def heading(scenario: "Scenario") -> str:
    return f"{scenario.spec.title} ({scenario.label})" if scenario.spec.title else scenario.label


def provenance_line(scenario: "Scenario") -> str:
    return "Provenance: " + ", ".join(f"{part} {source}" for part, source in scenario.spec.provenance.parts().items())
