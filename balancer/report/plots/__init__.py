"""Every plot of a report. Each takes its subject and, if you have some, matplotlib axes, and returns the axes."""

from balancer.report.maps import draw_map as board
from balancer.report.plots.changes import comparison, fixes, sweep, worth
from balancer.report.plots.doubts import scores, sensitivity, skill_matrix
from balancer.report.plots.games import attrition, decided, lengths, levels
from balancer.report.plots.ground import hex_values, movement, starts

__all__ = [
    "attrition",
    "board",
    "comparison",
    "decided",
    "fixes",
    "hex_values",
    "lengths",
    "levels",
    "movement",
    "scores",
    "sensitivity",
    "skill_matrix",
    "starts",
    "sweep",
    "worth",
]
