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


def story(replay: Replay) -> str:
    scenario = replay.scenario
    players = " against ".join(f"{skill} {scenario.side_title(side)}" for side, skill in replay.skills.items())
    lines = [
        heading(scenario),
        f"Game {replay.game} of seed {replay.seed}: {players}.",
        f"{provenance_line(scenario)}.",
    ]
    told = (event for event in replay.events if "text" in event or event["event"] == "option")
    for (what, _), run in itertools.groupby(told, key=lambda event: (event["event"], event.get("unit"))):
        events = list(run)
        if what == "option":
            lines += _options(events)
        elif what == "move":
            lines += _steps(events)
        else:
            lines += [("\n" if what == "phase" else "  ") + event["text"] for event in events]
    return "\n".join([*lines, "", f"Result after {replay.turns} turns: {replay.level}."])
