"""What a notebook shows for each of balancer's objects."""

from functools import partial
from typing import Any

from balancer.report import plots
from balancer.report.describe import read_back
from balancer.report.document import Block, Command, Heading, Picture, Text, fragment, framed
from balancer.report.pages import play, replay_page, verdict
from balancer.report.text import heading, provenance_line
from balancer.scenario.scenario import Scenario
from balancer.simulate.replay import Replay
from balancer.simulate.results import Results
from balancer.studies.findings import Report

REPLAY_PIXELS = 720
STUDY_PLOTS: dict[str, Any] = {
    "Comparison": plots.comparison,
    "Sweep": plots.sweep,
    "Worth": plots.worth,
    "Solution": plots.fixes,
}


def scenario_html(scenario: Scenario) -> str:
    drawn = Picture("map", scenario.spec.map, partial(plots.board, scenario, numbered=False), is_map=True)
    return fragment([Command(read_back(scenario)), drawn])


def results_html(results: Results) -> str:
    scenario = results.scenario
    blocks: list[Block] = [Heading(heading(scenario), 4), Text(results.verdict.sentence, "verdict")]
    if results.count:
        blocks += [*verdict.outcome(results), Text(play.length_words(results))]
    stopped = " It was interrupted." * results.interrupted
    return fragment([*blocks, Text(f"{provenance_line(scenario)}. Seed {results.seed}.{stopped}", "note")])


def replay_html(replay: Replay) -> str:
    return framed(replay_page(replay), REPLAY_PIXELS)


def study_html(study: Any) -> str:
    plot = STUDY_PLOTS.get(type(study).__name__)
    return fragment([Command(str(study)), *([Picture("study", "", partial(plot, study))] if plot else [])])


def report_html(report: Report) -> str:
    """The verdict and its doubts. `write` gives the whole page."""
    opening = Heading(heading(report.scenario), 4), Text(report.sentence, "verdict")
    return fragment([*opening, *verdict.sensitivity(report)])
