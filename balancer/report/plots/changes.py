"""What changes do: the worth of units and tactics, comparisons, sweeps and fixes."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from balancer.report.canvas import GREY, INK, PALE, TEXT_SIZE, WIDTH, axes_for, colour_of, legend_above, plain, tint
from balancer.report.plots import axes
from balancer.report.plots.axes import Title, row_axes
from balancer.report.studies import signed, typed
from balancer.studies.levers import is_number

if TYPE_CHECKING:
    from balancer.studies.comparing import Comparison
    from balancer.studies.solving import Solution
    from balancer.studies.sweeping import Sweep
    from balancer.studies.worth import Worth

CELL_INCHES = (0.5, 0.32)
MOST_TICKS = 12


def _bar(ax: Axes, place: float, row: dict[str, Any], colour: str, *, pale: bool = False, height: float = 1) -> None:
    ax.barh(place, 100 * row["difference"], height, color=tint(colour, 0.4) if pale else colour)
    ax.plot([100 * row["low"], 100 * row["high"]], [place, place], color=INK, lw=1, solid_capstyle="butt")


def _in_points(ax: Axes, label: str) -> None:
    ax.axvline(0, color=INK, lw=0.8)
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(lambda points, _: f"{points:+g}".replace("-", "−") if round(points, 6) else "0")
    ax.set_xlabel(label)


def worth(study: "Worth", ax: Axes | None = None) -> Axes:
    """What each unit or tactic is worth to its side. Tactics that change no game are left out."""
    scenario, is_units = study.scenario, study.subject == "units"
    labels: list[str] = []
    bars: dict[int, list[dict[str, Any]]] = {}
    for side in scenario.sides:
        rows = [row for row in study.rows() if row["side"] == side and (is_units or not row["same_games"])]
        labels += [Title(scenario.side_title(side))] * bool(rows)
        for name in dict.fromkeys(row["name"] for row in sorted(rows, key=lambda row: -abs(row["difference"]))):
            bars[len(labels)] = [row for row in rows if row["name"] == name]
            labels.append(scenario.unit_title(name) if is_units and name in scenario.kinds else name.replace("-", " "))
    ax, places = row_axes(ax, labels, headroom=0.3 * is_units)
    for line, rows in bars.items():
        for row in rows:
            place = places[line] - 0.3 * row["step"] * is_units
            _bar(ax, place, row, colour_of(scenario, row["side"]), pale=row["step"] < 0, height=0.6 if is_units else 1)
        if not is_units:
            axes.in_margin(ax, places[line], signed(rows[0]["difference"]).replace("-", "−"))
    _in_points(ax, "Points of score for its side")
    if is_units:
        legend_above(ax, [Patch(fc=tint(GREY, 0.4)), Patch(fc=GREY)], ["one fewer", "one more"])
    return ax


def comparison(study: "Comparison", ax: Axes | None = None) -> Axes:
    """How each side's score and each victory level moves from the first variant to the second."""
    scenario = study.scenario
    winners = {level.level: level.winner for it in (study.after, study.before) for level in it.scenario.spec.levels()}
    scores, levels = ([row for row in study.rows() if row["figure"] == figure] for figure in ("score", "level"))
    labels = [Title("Score"), *(scenario.side_title(row["name"]) for row in scores)]
    ax, places = row_axes(ax, [*labels, Title("Share of games"), *(row["name"] for row in levels)])
    for place, row in zip(np.delete(places, [0, len(labels)]), scores + levels, strict=True):
        _bar(ax, place, row, colour_of(scenario, row["name"] if row in scores else winners.get(row["name"], "")))
        axes.in_margin(ax, place, signed(row["difference"]).replace("-", "−"))
    _in_points(ax, "Change, in points")
    return ax


def fixes(study: "Solution", ax: Axes | None = None) -> Axes:
    """The score as it stands and with each fix. A hollow dot is unconfirmed."""
    scenario, side = study.scenario, study.side
    cases = [("as it stands", study.before, True), *((fix.words, fix.results, fix.confirmed) for fix in study.fixes)]
    ax, places = row_axes(ax, [words for words, _, _ in cases])
    axes.score_across(ax, scenario, side)
    ax.axvline(study.target, color=INK, lw=0.7, ls=":")
    for place, (_, results, confirmed) in zip(places, cases, strict=True):
        score = results.score(side)
        axes.mark_score(ax, place, score, axes.favoured_colour(scenario, side, score.value), hollow=not confirmed)
    return ax


def _curve(study: "Sweep", ax: Axes | None) -> Axes:
    ((key, values),), colour = study.values.items(), colour_of(study.scenario, study.side)
    ax, are_numbers = axes_for(ax, 3.3), all(map(is_number, values))
    places = np.array(values if are_numbers else range(len(values)), float)
    ax.axhspan(*axes.band_of(study.scenario), color=PALE, lw=0, zorder=0)
    legend: dict[str, Any] = {"balanced": Patch(fc=PALE)}
    screeners = "players not retrained" if study.terms.trains(study.scenario) else "score"
    for words, played, marker in ((screeners, study.screened, "o"), ("retrained", study.retrained, "D")):
        if points := sorted((places[cell[0]], *results.score(study.side)) for cell, results in played.items()):
            x, score, low, high = np.array(points).T
            is_joined = are_numbers and (played is study.screened or not study.screened)
            ax.vlines(x, low, high, color=colour, lw=1.2)
            fill = "white" if words == "players not retrained" else colour
            (legend[words],) = ax.plot(x, score, marker + "-" * is_joined, color=colour, mfc=fill, ms=5, clip_on=False)
    if crossings := [it.at for it in study.crossings if it.at is not None and are_numbers]:
        ax.vlines(crossings, 0, study.target, color=INK, lw=0.9, ls="--")
        named = ", ".join(f"{at:.3g}" for at in crossings) if len(crossings) < 4 else "several values"
        legend[f"even at {named}"] = Line2D([], [], color=INK, lw=0.9, ls="--")
    if not are_numbers or (len(values) <= MOST_TICKS and np.allclose(np.diff(places, 2), 0)):
        axes.name_ticks(ax, places.tolist(), list(map(typed, values)))
    ax.set(ylim=(0, 1), xlabel=plain(key), ylabel=axes.score_label(study.scenario, study.side))
    ax.grid(axis="y", color=PALE, lw=0.6)
    axes.in_percent(ax.yaxis)
    legend_above(ax, list(legend.values()), list(legend))
    return ax


def _heat_map(study: "Sweep", ax: Axes | None) -> Axes:
    (across, columns), (down, rows) = study.values.items()
    width, height = (inches * len(values) for inches, values in zip(CELL_INCHES, (columns, rows), strict=True))
    ax = axes_for(ax, max(2.8, 1.4 + height), max(WIDTH, 1.2 + width))
    scores = np.full((len(rows), len(columns)), np.nan)
    for cell, results in (study.screened | study.retrained).items():
        scores[cell[::-1]] = results.score(study.side).value
    axes.score_grid(ax, study.scenario, study.side, scores, list(map(typed, rows)), list(map(typed, columns)))
    borders = [
        np.add(cell, beyond) / 2 + np.outer((-0.5, 0.5), np.subtract(beyond, cell)[::-1])
        for axis in (0, 1)
        for cell, beyond, _ in study.crossed(axis)
    ]
    ax.add_collection(LineCollection(borders, color=INK, lw=2, capstyle="projecting"), autolim=False)
    legend: dict[str, Any] = {"balance is crossed": Line2D([], [], color=INK, lw=2)} if borders else {}
    for column, row in study.retrained if study.screened else ():
        frame = Rectangle((column - 0.42, row - 0.38), 0.84, 0.76, fill=False, ec=INK, lw=0.7, ls=":")
        legend["retrained"] = ax.add_patch(frame)
    ax.set(xlabel=plain(across), ylabel=plain(down, 30))
    title = axes.score_label(study.scenario, study.side)
    ax.set_title(title, loc="left", fontsize=TEXT_SIZE, fontweight="bold", color=INK, pad=20 if legend else 6)
    if legend:
        legend_above(ax, list(legend.values()), list(legend))
    return ax


def sweep(study: "Sweep", ax: Axes | None = None) -> Axes:
    """A curve for one key and a heat map for two, marking where balance is crossed."""
    return _curve(study, ax) if len(study.values) == 1 else _heat_map(study, ax)
