"""What to change, the games to watch, and how to make the report again."""

import shlex
from collections.abc import Iterator
from functools import partial

import balancer
from balancer.report import plots
from balancer.report.document import Block, Command, Heading, Picture, Table, Text, Viewer
from balancer.report.pages.verdict import who_played
from balancer.report.pages.words import play_options, replay_command, settings, shift, with_interval
from balancer.simulate.replay import replay_of
from balancer.simulate.stored import StoredResults
from balancer.studies.findings import STANDARD, Report
from balancer.studies.solving import Fix

FIXES_SHOWN = 5


def _worth(report: Report) -> Iterator[Block]:
    yield Heading("What each unit is worth", 3)
    frame = report.worth.frame
    if not len(frame):
        yield Text("No unit can be added to these forces, or taken from them.")
        return
    caption = "The points of score that a side gains or loses by one unit more or fewer, with 95% intervals."
    yield Picture("worth", caption, partial(plots.worth, report.worth))
    rows = [
        [report.scenario.side_title(it.side), it.words, shift(it.difference, it.low, it.high)]
        for it in frame.itertuples()
    ]
    yield Table(["Side", "Change", "Points"], rows, 2, folded="The chart's figures")
    yield Text(who_played(report, "each change"), "note")


def _status(fix: Fix) -> str:
    if not fix.reached:
        return "adds draws or stalls" if fix.adds_draws else "misses"
    return "confirmed" if fix.confirmed else "unconfirmed"


def _fixes(report: Report) -> Iterator[Block]:
    yield Heading("The smallest fixes", 3)
    if report.results.verdict.word == "balanced":
        yield Text("The scenario is balanced as it stands, and needs none.")
        return
    if not (solution := report.solution):
        yield Text("A quick report looks for none. The default report does, and so does balancer solve.")
        return
    fixes = solution.fixes[:FIXES_SHOWN]
    yield Text(solution.sentence)
    if not fixes:
        return
    rows = [[fix.words, _status(fix), with_interval(fix.results.score(solution.side))] for fix in fixes]
    yield Table(["Fix", "Status", f"Score for {report.scenario.side_title(solution.side)}"], rows, 2)
    if fixes[0].reached and not fixes[0].confirmed:
        yield Text(
            "A fix is unconfirmed until players have been retrained for it. This command tries the first one:", "note"
        )
        results = report.results
        options = play_options(report.scenario, results.seed, results.skills, results.forbidden)
        yield Command(shlex.join(["balancer", "run", *options, *settings(fixes[0].changes)]))


def changes(report: Report) -> Iterator[Block]:
    yield Heading("What should I change?")
    yield from _worth(report)
    yield from _fixes(report)


def games(report: Report) -> Iterator[Block]:
    results, scenario = report.results, report.scenario
    replays = {words: replay_of(results.match, game) for words, game in report.featured.items()}
    yield Heading("Show me")
    for side in scenario.sides:
        if not results.wins(side):
            yield Text(f"{scenario.side_title(side)} won none of the games.")
    if replays:
        yield Viewer(scenario, replays)
        rows = [[words, it.level, str(it.turns), str(it.game)] for words, it in replays.items()]
        yield Table(["Replay", "Result", "Turns", "Game"], rows, 2)
    yield Text("This command replays game K:", "note")
    yield Command(replay_command(scenario, "K", results.seed, results.skills, results.forbidden))


def command(report: Report) -> str:
    results = report.results
    words = [
        *play_options(report.scenario, results.seed, results.skills, results.forbidden),
        "--games",
        str(results.count),
    ]
    words = [str(results.folder)] if isinstance(results, StoredResults) else words
    words += [f"--{report.depth.name}"] * (report.depth.name != STANDARD)
    if report.record:
        words += ["--played", ",".join(f"{name}={count}" for name, count in report.record.items())]
    return shlex.join(["balancer", "report", *words, "--out", "report.html"])


def recipe(report: Report) -> Iterator[Block]:
    results = report.results
    yield Heading("Make it again")
    yield Command(command(report))
    yield Text(
        f"balancer {balancer.__version__}, seed {results.seed}. The digest of the main run is {results.digest}.", "note"
    )
