"""How games end, and how they get there."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from balancer.report.canvas import GREY, INK, SIDE_COLOURS, TEXT_SIZE, WIDTH, colour_of, legend_above, tint
from balancer.report.plots.axes import in_percent, row_axes, turn_axes
from balancer.simulate.intervals import rate
from balancer.simulate.results import Results
from balancer.studies.featured import MOST_SEARCHED

if TYPE_CHECKING:
    from balancer.studies.findings import Report

TURNS_SHOWN = 0.99
"""The share of games that have ended where a chart of turns stops."""


def level_figures(results: Results) -> list[tuple[str, dict[str, Any]]]:
    """The first side's levels, then draws and unfinished games, then the second side's."""
    figures = results.to_dict()["levels"]
    if results.unfinished:
        estimate = zip(("share", "low", "high"), rate(results.unfinished, results.count), strict=True)
        figures["unfinished"] = {"winner": "", "games": results.unfinished, **dict(estimate)}
    order = dict(zip(results.scenario.sides, (-1, 1), strict=True))
    return sorted(figures.items(), key=lambda level: order.get(level[1]["winner"], 0))


def levels(results: Results, ax: Axes | None = None) -> Axes:
    """The share of games that end in each victory level, with 95% intervals."""
    scenario, figures = results.scenario, level_figures(results)
    titles = [f"{scenario.side_title(side)} wins" for side in scenario.sides]
    ax, places = row_axes(ax, [name for name, _ in figures], headroom=0.3 + 0.012 * max(map(len, titles)))
    for place, (_, it) in zip(places, figures, strict=True):
        ax.barh(place, it["share"], 1.1, color=colour_of(scenario, it["winner"]))
        ax.plot([it["low"], it["high"]], [place, place], color=INK, lw=1.2, solid_capstyle="butt")
        ax.annotate(
            f"{it['share']:.1%}", (it["high"], place), (4, 0), textcoords="offset points", va="center",
            fontsize=TEXT_SIZE, color=INK,
        )  # fmt: skip
    ax.set(xlim=(0, min(1, 1.2 * max(it["high"] for _, it in figures))), xlabel="Share of games")
    in_percent(ax.xaxis)
    legend_above(ax, [Patch(fc=colour) for colour in SIDE_COLOURS], titles)
    return ax


def lengths(results: Results, ax: Axes | None = None) -> Axes:
    """The turn on which games end, by winner."""
    scenario, rows = results.scenario, results.head(MOST_SEARCHED).joined().rows
    ax = turn_axes(ax, "Share of games", "Last turn")
    names = [*(f"{scenario.side_title(side)} wins" for side in scenario.sides), "draw", "unfinished"]
    colours = [*(colour_of(scenario, side) for side in scenario.sides), GREY, tint(GREY, 0.45)]
    turns = np.arange(rows["turns"].min(), rows["turns"].max() + 1)
    stacked, key = np.zeros(len(turns)), {}
    for winner in np.unique(rows["winner"]):
        shares = np.bincount(rows["turns"][rows["winner"] == winner] - turns[0], minlength=len(turns)) / len(rows)
        key[winner] = ax.bar(turns, shares, 0.85, stacked, color=colours[winner])
        stacked += shares
    ax.set(xlim=(0.3, turns[-1] + 0.7), ylim=(0, min(1, 1.05 * stacked.max())))
    legend_above(ax, list(key.values()), [names[winner] for winner in key])
    return ax


def _turns_shown(report: "Report") -> np.ndarray:
    return np.arange(int(np.quantile(report.histories.rows["turns"], TURNS_SHOWN)) + 1)


def decided(report: "Report", ax: Axes | None = None) -> Axes:
    """Of the games that were won, the shares that are decided and that are over by the end of each turn."""
    forecast, turns = report.forecast, _turns_shown(report)
    ax = turn_axes(ax, "Share of games won")
    settled, over = (
        (when[:, None] <= turns).sum(axis=0) / max(len(when), 1)
        for when in (forecast.decided, report.histories.rows["turns"][forecast.won])
    )
    ax.fill_between(turns, over, settled, color=tint(GREY, 0.2), lw=0)
    lines = [*ax.plot(turns, settled, color=INK, lw=2), *ax.plot(turns, over, color=GREY, lw=2, ls="--")]
    ax.set(xlim=(0, turns[-1]), ylim=(0, 1.02))
    legend_above(ax, lines, ["decided", "over"])
    return ax


def attrition(report: "Report", ax: Axes | None = None) -> Axes:
    """The share of each side's units lost by each turn, in the games that it wins and in the others."""
    scenario, turns, frame = report.scenario, _turns_shown(report), report.histories.turns
    ax = turn_axes(ax, "Share of its units lost", width=WIDTH)
    lines, labels = [], []
    for side in scenario.sides:
        for words, dashes, chosen in (("wins", "-", frame.winner == side), ("does not", "--", frame.winner != side)):
            own = frame[chosen & (frame.side == side)]
            if len(own):
                # A game that is over keeps its last figures.
                lost = own.pivot(index="turn", columns="game", values="destroyed").reindex(turns).ffill().sum(axis=1)
                fielded = max(own.groupby("game").fielded.max().sum(), 1)
                lines += ax.plot(turns, lost / fielded, color=colour_of(scenario, side), lw=2, ls=dashes, clip_on=False)
                labels.append(f"{scenario.side_title(side)} {words}" + " win" * (dashes == "--"))
    ax.set(xlim=(0, turns[-1]), ylim=(0, 1))
    legend_above(ax, lines, labels)
    return ax
