"""How far the verdict can be trusted."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from balancer.report.canvas import INK, PALE, axes_for, plain
from balancer.report.plots.axes import (
    Title,
    band_of,
    favoured_colour,
    mark_score,
    percent_across,
    row_axes,
    score_across,
    score_grid,
)
from balancer.simulate.players import SKILLS
from balancer.simulate.results import Results

if TYPE_CHECKING:
    from balancer.studies.findings import Report

WIDE = 6.4


def sensitivity(report: "Report", ax: Axes | None = None) -> Axes:
    """The first side's score as dice, training, skill, map and rulings vary."""
    scenario, side = report.scenario, report.scenario.sides[0]
    cases = [case for case in report.cases if case.matters]
    labels: list[str] = []
    rows = []
    for before, case in zip([None, *cases], cases, strict=False):
        if not before or before.factor != case.factor:
            labels.append(Title(case.factor.capitalize()))
        rows.append(len(labels))
        labels.append(case.words)
    ax, places = row_axes(ax, labels)
    score_across(ax, scenario, side)
    ax.axvline(cases[0].score.value, color=INK, lw=0.7, ls=":")
    for place, case in zip(places[rows], cases, strict=True):
        for part in case.parts:
            ax.plot(part, place - 0.55, "o", ms=3, mew=0, color=favoured_colour(scenario, side, part), clip_on=False)
        mark_score(ax, place, case.score, favoured_colour(scenario, side, case.score.value))
    return ax


def skill_matrix(report: "Report", ax: Axes | None = None) -> Axes:
    """The first side's score for each pairing of skills."""
    scenario, (first, second) = report.scenario, report.scenario.sides
    ladder = [level for level in SKILLS if any(level in pair for pair in report.skills)]
    grid = np.full((len(ladder), len(ladder)), np.nan)
    for (row, column), results in report.skills.items():
        grid[ladder.index(row), ladder.index(column)] = results.score(first).value
    ax = axes_for(ax, 0.75 + 0.4 * len(ladder))
    score_grid(ax, scenario, first, grid, ladder, ladder)
    ax.set_ylabel(plain(f"{scenario.side_title(first)} plays as", 20))
    ax.set_xlabel(plain(f"{scenario.side_title(second)} plays as"))
    return ax


def scores(runs: Sequence[Results], ax: Axes | None = None) -> Axes:
    """The first side's score in each of several runs, with the span of its interval and its trainings."""
    ax, places = row_axes(ax, [results.scenario.label for results in runs], WIDE)
    for place, results in zip(places, runs, strict=True):
        scenario, side = results.scenario, results.scenario.sides[0]
        value, *ends = *results.score(side), *results.spread(side)
        ax.fill_betweenx([place - 0.8, place + 0.8], *band_of(scenario), color=PALE, lw=0, zorder=0)
        title = textwrap.shorten(scenario.side_title(side), 18, placeholder="…")
        mark_score(ax, place, (value, min(ends), max(ends)), favoured_colour(scenario, side, value), note=title)
    percent_across(ax, "Score for the side named")
    return ax
