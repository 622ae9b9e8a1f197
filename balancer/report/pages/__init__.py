"""The words of a report, as the blocks of a page."""

from pathlib import Path

from balancer.games import Game
from balancer.report.document import Command, Page, Text, Viewer
from balancer.report.pages import advice, play, verdict
from balancer.report.pages.words import replay_command, title_of
from balancer.report.story import introduction
from balancer.report.text import provenance_line
from balancer.scenario.errors import InputError
from balancer.simulate.replay import Replay
from balancer.studies.findings import Report

SECTIONS = (verdict.fairness, verdict.trust, play.quality, play.causes, advice.changes, advice.games, advice.recipe)


def report_page(report: Report) -> Page:
    scenario = report.scenario
    subtitle = f"{Game(scenario.game).title} · a balance report on {scenario.label}"
    return Page(title_of(scenario), subtitle, [block for section in SECTIONS for block in section(report)])


def replay_page(replay: Replay) -> Page:
    scenario = replay.scenario
    command = replay_command(scenario, replay.game, replay.seed, replay.skills, replay.forbidden)
    blocks = (
        Viewer(scenario, {introduction(replay): replay}),
        Text(f"{provenance_line(scenario)}.", "note"),
        Command(command),
    )
    return Page(title_of(scenario), introduction(replay), blocks)


def write_replay(replay: Replay, path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {path}: a replay's name ends in .html. Without --out it is printed as text.")
    replay_page(replay).write(path)
