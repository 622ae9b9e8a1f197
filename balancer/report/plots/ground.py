"""Heat maps on the hex map."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from balancer.report import hex_shapes as shapes
from balancer.report.canvas import INK, TEXT_SIZE, colour_of, figure_of, plain
from balancer.report.maps import Key, draw_ground, fitted_hex, key_below, map_axes
from balancer.scenario.errors import InputError, unknown
from balancer.scenario.scenario import Scenario
from balancer.simulate.histories import PLACES

if TYPE_CHECKING:
    from balancer.studies.findings import Report

INCHES = 4
STRONGEST = 0.85
GAMMA = 0.7
"""Below 1, it keeps the lesser routes in sight."""
LARGEST_DOT = 0.62
"""As a share of a hex."""


def _figures(report: "Report", side: str, place: str) -> np.ndarray:
    if side not in report.scenario.sides:
        raise InputError(unknown("side", str(side), report.scenario.sides))
    return report.histories.places[PLACES.index(place), report.scenario.sides.index(side)]


def _heat(report: "Report", side: str, place: str, ax: Axes | None) -> tuple[Axes, float, Key]:
    board, shares, colour = report.scenario.board, _figures(report, side, place), colour_of(report.scenario, side)
    ax, hex_points = map_axes(board, ax, fitted_hex(board, INCHES))
    draw_ground(ax, report.scenario, hex_points, faded=True)
    most = shares.max() or 1

    def shade(share: float) -> tuple[float, float, float, float]:
        return to_rgba(colour, STRONGEST * (share / most) ** GAMMA)

    seen = shares > 0
    ax.add_collection(PolyCollection(list(shapes.hexagons(board)[seen]), fc=[*map(shade, shares[seen])], lw=0))
    key: Key = [(Patch(fc=shade(it)), f"in {it:.{0 if it > 0.02 else 1}%} of games") for it in (most, most / 5)]
    return ax, hex_points, key


def starts(report: "Report", side: str, ax: Axes | None = None) -> Axes:
    """Where a side sets up or enters."""
    ax, _, key = _heat(report, side, "starts", ax)
    key_below(ax, key)
    return ax


def movement(report: "Report", side: str, ax: Axes | None = None) -> Axes:
    """Where a side goes, as colour, and where it loses units, as the area of dots."""
    ax, hex_points, key = _heat(report, side, "visits", ax)
    losses, size = _figures(report, side, "losses"), LARGEST_DOT * hex_points
    if losses.any():
        spots = shapes.centres(report.scenario.board)[losses > 0]
        ax.scatter(*spots.T, s=size**2 * losses[losses > 0] / losses.max(), color=INK, lw=0, zorder=4)  # type: ignore[misc]
        key.append((Line2D([], [], ls="", marker="o", ms=size, mew=0, color=INK), f"losses: {losses.max():.2g} a game"))
    key_below(ax, key, columns=1)
    return ax


def hex_values(scenario: Scenario, values: ArrayLike, label: str = "", ax: Axes | None = None) -> Axes:
    """Any number for each hex, in the order of `scenario.board`. NaN leaves the ground showing."""
    board = scenario.board
    if np.shape(values) != (len(board),):
        raise InputError(f"values: give one for each of the {len(board):,} hexes, not the shape {np.shape(values)}.")
    ax, hex_points = map_axes(board, ax, fitted_hex(board, INCHES))
    draw_ground(ax, scenario, hex_points, faded=True)
    cells = PolyCollection(list(shapes.hexagons(board)), array=np.asarray(values, float), cmap="YlGnBu", lw=0)
    scale = figure_of(ax).colorbar(ax.add_collection(cells), ax.inset_axes((0.1, -0.05, 0.8, 0.025)), location="bottom")
    scale.set_label(plain(label), fontsize=TEXT_SIZE)
    scale.ax.tick_params(labelsize=TEXT_SIZE)
    return ax
