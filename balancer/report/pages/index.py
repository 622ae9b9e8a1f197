"""The index of several reports."""

from collections.abc import Sequence
from functools import partial

import balancer
from balancer.report import plots
from balancer.report.document import Block, Link, Page, Picture, Table, Text
from balancer.report.pages.verdict import doubts
from balancer.report.pages.words import with_interval
from balancer.report.text import listing
from balancer.scenario.scenario import Scenario
from balancer.simulate.verdict import players_phrase
from balancer.studies.findings import Report


def _verdict(report: Report) -> str:
    word, _, side = report.results.verdict.word.partition(" ")
    found = doubts(report)
    return (
        word + (f" {report.scenario.side_title(side)}" if side else "") + f"; depends on {listing(found)}" * bool(found)
    )


def doubtful_parts(scenario: Scenario) -> str:
    parts = scenario.spec.provenance.parts()
    sources = [source for source in dict.fromkeys(parts.values()) if source != "published"]
    return "; ".join(f"{it} {', '.join(part for part in parts if parts[part] == it)}" for it in sources) or "published"


def index_page(reports: Sequence[Report], paths: Sequence[str], further: Sequence[Block] = ()) -> Page:
    rows: list[list[str | Link]] = []
    for report, path in zip(reports, paths, strict=True):
        scenario, first = report.scenario, report.scenario.sides[0]
        score = f"{scenario.side_title(first)} {with_interval(report.results.score(first))}"
        rows.append([Link(scenario.label, path), _verdict(report), score, doubtful_parts(scenario)])
    runs = dict.fromkeys(
        f"{players_phrase(it.results)}: {it.results.count:,} games a scenario, seed {it.results.seed}."
        for it in reports
    )
    caption = "Grey marks a balanced score. Lines span the 95% interval and the separate trainings."
    blocks = (
        Picture("scores", caption, partial(plots.scores, [report.results for report in reports])),
        Table(["Scenario", "Verdict", "Score (95% interval)", "Provenance"], rows, numbers_from=4),
        Text(f"Parts that the provenance does not name are as published. balancer {balancer.__version__}.", "note"),
        *further,
    )
    return Page("Balance reports", " ".join(runs), blocks)
