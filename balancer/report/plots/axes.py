"""Kinds of axes that several plots use."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from balancer.report.canvas import GREY, INK, PALE, TEXT_SIZE, WIDTH, axes_for, balance_colours, colour_of, plain
from balancer.scenario.scenario import Scenario

NARROW = 4.1
"""Inches, for charts that stand two abreast."""
LABEL_WIDTH = 26
LINE_INCHES = 0.16
ROW_GAP = 0.55
"""In lines."""


class Title(str):
    """The label of a row that heads a group."""


def row_axes(
    ax: Axes | None, labels: Sequence[str], width: float = WIDTH, headroom: float = 0
) -> tuple[Axes, np.ndarray]:
    """Axes with a labelled row for each entry, from the top down, and the rows' places. `headroom` is for a legend."""
    texts = [plain(label, round(LABEL_WIDTH * width / WIDTH)) for label in labels]
    heights = np.array([text.count("\n") + 1 + ROW_GAP for text in texts])
    places, total = heights.cumsum() - heights / 2, max(heights.sum(), 1)
    ax = axes_for(ax, 0.6 + LINE_INCHES * total + headroom, width)
    ax.set_yticks(places, texts)
    ax.set_ylim(total + 0.2, -0.2)
    ax.tick_params(axis="y", length=0, pad=7)
    ax.spines["left"].set_visible(False)
    ax.grid(axis="x", color=PALE, lw=0.6)
    for tick, label in zip(ax.get_yticklabels(), labels, strict=True):
        tick.set_fontweight("bold" if isinstance(label, Title) else "normal")
    return ax, places


def in_percent(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(PercentFormatter(1, decimals=0))


def turn_axes(ax: Axes | None, quantity: str, across: str = "End of turn", width: float = NARROW) -> Axes:
    ax = axes_for(ax, 2.7, width)
    ax.set(xlabel=across, ylabel=quantity)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.grid(axis="y", color=PALE, lw=0.6)
    in_percent(ax.yaxis)
    return ax


def score_label(scenario: Scenario, side: str) -> str:
    return plain(f"Score for {scenario.side_title(side)}", 36)


def band_of(scenario: Scenario) -> tuple[float, float]:
    return scenario.spec.band[0] / 100, scenario.spec.band[1] / 100


def score_across(ax: Axes, scenario: Scenario, side: str) -> None:
    """The x axis as a side's score, with the balanced band shaded."""
    ax.axvspan(*band_of(scenario), color=PALE, lw=0, zorder=0)
    percent_across(ax, score_label(scenario, side))


def percent_across(ax: Axes, label: str) -> None:
    ax.set(xlim=(0, 1), xlabel=label)
    ax.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])


def favoured_colour(scenario: Scenario, side: str, score: float) -> str:
    """Of the side that this score of `side` favours."""
    low, high = band_of(scenario)
    return colour_of(scenario, side if score > high else scenario.spec.enemy_of(side) if score < low else "")


def mark_score(
    ax: Axes, place: float, estimate: Sequence[float], colour: str, *, hollow: bool = False, note: str = ""
) -> None:
    """A dot, its interval, and its figure in the right margin."""
    value, low, high = estimate
    ax.plot([low, high], [place, place], color=colour, lw=1.8, clip_on=False, solid_capstyle="butt")
    ax.plot(value, place, "o", ms=6, color=colour, mfc="white" if hollow else colour, clip_on=False, zorder=4)
    in_margin(ax, place, f"{value:.0%}")
    if note:
        in_margin(ax, place, plain(note), 44, "left")


def in_margin(ax: Axes, place: float, text: str, points: int = 38, aligned: str = "right") -> None:
    ax.annotate(
        text, (1, place), (points, 0), xycoords=ax.get_yaxis_transform(), textcoords="offset points", ha=aligned,
        va="center", fontsize=TEXT_SIZE, color=INK,
    )  # fmt: skip


def score_grid(
    ax: Axes, scenario: Scenario, side: str, scores: np.ndarray, rows: list[str], columns: list[str]
) -> None:
    """A side's scores as cells, each in the colour of the side that it favours. NaN leaves a cell blank."""
    firsts = scores if side == scenario.sides[0] else 1 - scores
    ax.pcolormesh(*(np.arange(n + 1) - 0.5 for n in scores.shape[::-1]), firsts, cmap=balance_colours(), vmin=0, vmax=1)
    ax.set_yticks(range(len(rows)), [plain(it, 16) for it in rows])
    name_ticks(ax, list(range(len(columns))), columns)
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color=GREY, lw=0.5)
    for (row, column), score in np.ndenumerate(scores):
        text = "–" if np.isnan(score) else f"{score:.0%}"
        ax.text(column, row, text, ha="center", va="center", fontsize=TEXT_SIZE, color=INK)


def name_ticks(ax: Axes, places: list[float], names: list[str]) -> None:
    """Labels along the x axis, slanted if they would touch."""
    longest = max(map(len, names))
    is_crowded = 0.085 * (longest + 0.5) * len(names) > 0.75 * ax.figure.bbox.width / ax.figure.dpi
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    ax.set_xticks(places, [plain(name, 30) for name in names], **slant)
