"""A run's results on one screen."""

from typing import Any

from balancer.report.text import heading, provenance_line, table, wrapped
from balancer.simulate.intervals import rate
from balancer.simulate.results import Results
from balancer.simulate.verdict import percent, span


def _scores(results: Results, figures: dict[str, Any]) -> str:
    rows = [["", "share", "95% interval", "across trainings" if len(results.match.lineup) > 1 else ""]]
    for side, its in figures["sides"].items():
        spread = span(*results.spread(side)) if len(results.match.lineup) > 1 else ""
        title = results.scenario.side_title(side)
        rows.append([f"Score: {title}", percent(its["score"]), span(its["low"], its["high"]), spread])
    rows.append([""] * 4)
    rows += [[name, percent(it["share"]), span(it["low"], it["high"]), ""] for name, it in figures["levels"].items()]
    if results.unfinished:
        share, low, high = rate(results.unfinished, results.count)
        rows.append(["unfinished", percent(share), span(low, high), ""])
    return table(rows, right=(1, 2, 3))


def _losses(results: Results, side: str, units: dict[str, dict[str, float]]) -> str:
    def number(mean: float) -> str:
        return f"{mean:.1f}".removesuffix(".0")

    lost, fielded, left = (sum(it[key] for it in units.values()) for key in ("destroyed", "fielded", "exited"))
    kinds = ", ".join(
        f"{results.scenario.unit_title(kind)}\N{NBSP}{number(it['destroyed'])}/{number(it['fielded'])}"
        for kind, it in units.items()
        if it["fielded"]
    )
    text = f"{results.scenario.side_title(side)} loses {number(lost)} of {number(fielded)}"
    has_exits = bool(results.scenario.spec.sides[side].exits)  # without any, what left was no unit: a dummy, say
    text += f" and exits {number(left)}" * (has_exits and left >= 0.05) + (f" (lost: {kinds})." if kinds else ".")
    return wrapped(text, hanging="  ").replace("\N{NBSP}", " ")


def summary(results: Results) -> str:
    figures = results.to_dict()
    turns = figures["turns"]
    stopped = "Interrupted after " if results.interrupted else ""
    return "\n".join([
        heading(results.scenario),
        wrapped(figures["sentence"]),
        "",
        _scores(results, figures),
        "",
        f"A game lasts {turns['mean']:.1f} turns on average; nine in ten last from {turns['p05']} to {turns['p95']}.",
        *(_losses(results, side, its["units"]) for side, its in figures["sides"].items()),
        f"{provenance_line(results.scenario)}.",
        f"{stopped}{results.count:,} games, seed {results.seed}, in {results.seconds:.1f} s.",
    ])  # fmt: skip
