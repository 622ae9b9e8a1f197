"""What all pictures share: the sides' colours, the look of axes, and saving."""

import io
import textwrap
import warnings
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb
from matplotlib.figure import Figure
from PIL import Image

from balancer.report.files import check_writable, write_file
from balancer.scenario.errors import InputError
from balancer.scenario.files import user_path
from balancer.scenario.scenario import Scenario

SIDE_COLOURS = ("#0072b2", "#d55e00")
"""Okabe and Ito's blue and vermilion, which colour-blind readers can tell apart."""
INK, GREY, PALE = "#22262b", "#7a8088", "#e4e6e9"
WIDTH = 5.2
"""Inches. At this width a chart's text can still be read on a phone."""
TEXT_SIZE = 9.5
DPI = 130
PALETTE_SIZE = 160
FORMATS = (".png", ".svg", ".pdf")


def colour_of(scenario: Scenario, side: str) -> str:
    """Grey for a draw, or for anything else that is no side."""
    return SIDE_COLOURS[scenario.sides.index(side)] if side in scenario.sides else GREY


def tint(colour: str, strength: float) -> str:
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def balance_colours() -> LinearSegmentedColormap:
    """For the first side's score: from the second side's colour, through white, to its own."""
    first, second = (tint(colour, 0.75) for colour in SIDE_COLOURS)
    return LinearSegmentedColormap.from_list("balance", [second, "white", first])


def plain(text: object, width: int = 60) -> str:
    """Text wrapped to a width, with dollar signs that matplotlib will not take for mathematics."""
    printable = "".join(character if character.isprintable() else " " for character in str(text))
    return textwrap.fill(printable, width, max_lines=4, placeholder="…").replace("$", r"\$")


def blank_axes() -> Axes:
    """Axes for a page. They stay out of pyplot, so a notebook does not show them too."""
    return Figure(layout="constrained").add_subplot(label="fit")


def axes_for(ax: Axes | None, height: float, width: float = WIDTH) -> Axes:
    """The caller's axes, or new ones, in the house style. Only a figure made here is given the size asked for."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot(label="fit")
    if ax.get_label() == "fit":
        figure_of(ax).set_size_inches(width, height)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(labelsize=TEXT_SIZE, color=GREY, labelcolor=INK)
    for label in (ax.xaxis.label, ax.yaxis.label):
        label.set(fontsize=TEXT_SIZE, color=INK)
    ax.set_axisbelow(True)
    return ax


def figure_of(ax: Axes) -> Figure:
    assert isinstance(ax.figure, Figure)
    return ax.figure


def legend_above(ax: Axes, handles: list[Any], labels: list[str], columns: int = 2) -> None:
    texts = [plain(label, 26) for label in labels]
    ax.legend(
        handles, texts, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, frameon=False, fontsize=TEXT_SIZE,
        borderaxespad=0.5, borderpad=0, handlelength=1.4, columnspacing=1.2,
    )  # fmt: skip


def _with_palette(image: Image.Image) -> Image.Image:
    """A third of the size as a file. Pillow's own palettes hold averages, which would shift the sides' colours.

    Each entry in turn is the colour whose pixels are worst served so far, so flat areas keep theirs exactly.
    """
    pixels = np.asarray(image.convert("RGBA")).view(np.uint32)
    packed, counts = np.unique(pixels, return_counts=True)
    colours = packed.view(np.uint8).reshape(-1, 4)[:, :3].astype(float)
    errors, nearest, palette = np.full(len(colours), 1e6), np.zeros(len(colours), np.uint8), bytearray()
    for entry in range(min(PALETTE_SIZE, len(colours))):
        chosen = colours[(counts * errors).argmax()]
        distances = np.square(colours - chosen) @ np.ones(3)
        nearest[distances < errors], errors = entry, np.minimum(errors, distances)
        palette += chosen.astype(np.uint8).tobytes()
    reduced = Image.fromarray(nearest[np.searchsorted(packed, pixels[..., 0])])
    reduced.putpalette(palette)
    return reduced


def picture_bytes(figure: Figure, suffix: str, *, trimmed: bool = True) -> bytes:
    """The same figure always gives the same PNG or SVG."""
    stream = io.BytesIO()
    undated = {"Date": None, "Creator": None, "Format": None, "Type": None} if suffix == ".svg" else None
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "balancer"}), warnings.catch_warnings():
        if suffix == ".svg":
            # Its text is drawn by the browser, which has more fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(
            stream, format=suffix[1:], dpi=DPI, metadata=undated, facecolor="white", pad_inches=0.05,
            bbox_inches="tight" if trimmed else None,
        )  # fmt: skip
    if suffix == ".png":
        image, stream = _with_palette(Image.open(stream)), io.BytesIO()
        image.save(stream, "png")
    return stream.getvalue()


def picture_path(out: str | Path) -> Path:
    path = user_path(out)
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"--out {out}: a picture's name ends in {', '.join(FORMATS[:-1])} or {FORMATS[-1]}.")
    check_writable(path)
    return path


def save(ax: Axes, out: str | Path) -> None:
    path = picture_path(out)
    write_file(path, picture_bytes(figure_of(ax), path.suffix.lower()))
