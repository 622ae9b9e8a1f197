"""The one replay viewer. It is given the drawn map and the narrator's events, and knows no game."""

import itertools
from collections.abc import Mapping
from typing import Any

from matplotlib.colors import to_hex
from matplotlib.patches import Patch

from balancer.games.narration import Told
from balancer.report import hex_shapes as shapes
from balancer.report.canvas import blank_axes, figure_of, picture_bytes
from balancer.report.maps import NUMBERED_HEX_INCHES, draw_ground, map_axes
from balancer.report.story import OPTIONS_SHOWN, lines_of
from balancer.report.templating import data_address
from balancer.scenario.scenario import Scenario
from balancer.simulate.replay import Replay

DRAWN_KEYS = frozenset({
    "event", "turn", "side", "unit", "target", "hex", "kind", "name", "members", "moved", "objective", "points",
    "modifiers", "roll", "result", "status", "target_status", "at", "aim", "mark",
})  # fmt: skip
OPENERS = ("phase", "place", "move", "attack", "option")
"""Events that are never the consequence of the one before."""


def _belongs(event: Told, step: list[Told]) -> bool:
    """Whether an event is shown together with those before it: a whole set-up, a whole move, a shot and its effect."""
    first = next((it for it in step if "text" in it or it["event"] == "option"), None)
    if first is None or ("text" not in event and event["event"] != "option"):
        return True
    if event["turn"] == first["turn"] == 0:
        return bool(event["side"] == first["side"] and (event["event"] == "option") == (first["event"] == "option"))
    if event["event"] in ("move", "option"):
        return event.get("unit") == first.get("unit") and all(it["event"] in (event["event"], "place") for it in step)
    involved = {it.get(role) for it in step for role in ("unit", "target")} - {None}
    return event["event"] not in OPENERS and first["event"] != "option" and event.get("unit") in involved


def _step(events: list[Told]) -> dict[str, Any]:
    options = sorted((it for it in events if it["event"] == "option"), key=lambda option: -option["score"])
    shown = itertools.chain(options[:OPTIONS_SHOWN], (it for it in events if it["event"] != "option"))
    return {
        "lines": [line.strip() for line in lines_of(events)],
        "events": [{key: value for key, value in event.items() if key in DRAWN_KEYS} for event in shown],
    }


def steps_of(replay: Replay) -> list[dict[str, Any]]:
    steps: list[list[Told]] = [[]]
    for event in replay.events:
        if not _belongs(event, steps[-1]):
            steps.append([])
        steps[-1].append(event)
    return [*map(_step, steps), {"lines": [f"Result after {replay.turns} turns: {replay.level}."], "events": []}]


def symbol_of(scenario: Scenario, kind: str) -> str:
    words = scenario.unit_title(kind).split() or ["?"]
    initials = "".join(word[0] for word in words) if len(words) > 1 else words[0]
    return scenario.spec.units[kind].symbol or initials[:3].upper()


def viewer_data(scenario: Scenario, replays: Mapping[str, Replay]) -> dict[str, Any]:
    """All that viewer.js needs to show these games, each under its caption."""
    board = scenario.board
    ax, hex_points = map_axes(board, blank_axes(), NUMBERED_HEX_INCHES)
    key = draw_ground(ax, scenario, hex_points)
    return {
        "ground": data_address(picture_bytes(figure_of(ax), ".svg", trimmed=False), ".svg"),
        "key": [
            {"name": name, "colour": to_hex(it.get_facecolor() if isinstance(it, Patch) else it.get_color())}
            | {"line": not isinstance(it, Patch)}
            for it, name in key
        ],
        "frame": shapes.frame(board),
        "hexes": [[board.label(hex), *spot] for hex, spot in enumerate(shapes.centres(board).round(3).tolist())],
        "sides": [{"name": side, "title": scenario.side_title(side)} for side in scenario.sides],
        "symbols": [[kind, symbol_of(scenario, kind)] for kind in scenario.kinds],
        "games": [{"caption": caption, "steps": steps_of(replay)} for caption, replay in replays.items()],
    }
