"""A replay as a text log."""

import itertools
from collections.abc import Iterator

from balancer.games.narration import Told
from balancer.report.text import heading, provenance_line
from balancer.simulate.replay import Replay

OPTIONS_SHOWN = 3


def _options(events: list[Told]) -> Iterator[str]:
    for event in sorted(events, key=lambda event: -event["score"])[:OPTIONS_SHOWN]:
        parts = ", ".join(f"{name} {part:+}" for name, part in event["parts"].items())
        yield f"      {event['weighed_by']} could {event['option']}: {event['score']} ({parts or 'nothing to weigh'})"


def _steps(events: list[Told]) -> Iterator[str]:
    """A unit's steps on one line."""
    for start, run in itertools.groupby(events, key=lambda event: event["text"].partition(" to ")[0]):
        ends = [event["text"].partition(" to ")[2].removesuffix(".") for event in run]
        yield f"  {start} to {', '.join(ends)}." if all(ends) else f"  {start}"


def lines_of(events: list[Told]) -> Iterator[str]:
    told = (event for event in events if "text" in event or event["event"] == "option")
    for (what, _), grouped in itertools.groupby(told, key=lambda event: (event["event"], event.get("unit"))):
        run = list(grouped)
        if what == "option":
            yield from _options(run)
        elif what == "move":
            yield from _steps(run)
        else:
            yield from (("\n" if what == "phase" else "  ") + event["text"] for event in run)


def introduction(replay: Replay) -> str:
    players = " against ".join(f"{skill} {replay.scenario.side_title(side)}" for side, skill in replay.skills.items())
    return f"Game {replay.game} of seed {replay.seed}: {players}."


def result_line(replay: Replay) -> str:
    return f"Result after {replay.turns} turn{'s' * (replay.turns != 1)}: {replay.level}."


def story(replay: Replay) -> str:
    lines = [heading(replay.scenario), introduction(replay), f"{provenance_line(replay.scenario)}."]
    return "\n".join([*lines, *lines_of(replay.events), "", result_line(replay)])
