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
from balancer.report.story import OPTIONS_SHOWN, lines_of, result_line
from balancer.report.templating import data_address
from balancer.scenario.scenario import Scenario
from balancer.simulate.replay import Replay

DRAWN_KEYS = frozenset({
    "event", "turn", "side", "unit", "target", "hex", "kind", "name", "members", "moved", "objective", "points",
    "modifiers", "roll", "result", "status", "target_status", "at", "aim", "mark", "attackers", "odds",
})  # fmt: skip
OPENERS = ("phase", "place", "attack")
"""Events that are never the consequence of the one before."""


def _is_told(event: Told) -> bool:
    return "text" in event or event["event"] == "option"


def _belongs(event: Told, step: list[Told]) -> bool:
    """Whether an event is shown together with those before it: a whole set-up, a whole move, a shot and its effect."""
    if not (told := list(filter(_is_told, step))):
        return True
    first, what = told[0], event["event"]
    if "option" in (what, first["event"]):
        return what == first["event"] and event["unit"] == first["unit"]
    if event["turn"] == first["turn"] == 0:
        return bool(event["side"] == first["side"])
    if what == "move":
        return event["unit"] == first.get("unit") and all(it["event"] in ("move", "place") for it in told)
    involved = {it.get(role) for it in told for role in ("unit", "target")} - {None}
    return what not in OPENERS and event.get("unit") in involved


def _step(events: list[Told]) -> dict[str, Any]:
    options = sorted((it for it in events if it["event"] == "option"), key=lambda option: -option["score"])
    shown = itertools.chain((it for it in events if it["event"] != "option"), options[:OPTIONS_SHOWN])
    return {
        "lines": [line.strip() for line in lines_of(events)],
        "actor": next((it.get("unit") for it in events if _is_told(it) and it["turn"]), None),
        "events": [{key: value for key, value in event.items() if key in DRAWN_KEYS} for event in shown],
    }


def steps_of(replay: Replay) -> list[dict[str, Any]]:
    """An event without words goes with the next that has some, unless it is a move: something carried along."""
    steps: list[list[Told]] = [[]]
    waiting: list[Told] = []
    for event in replay.events:
        waiting.append(event)
        if _is_told(event) and not _belongs(event, steps[-1]):
            steps.append([])
        if _is_told(event) or event["event"] == "move":
            steps[-1] += waiting
            waiting = []
    return [*map(_step, steps), _step(waiting) | {"lines": [result_line(replay)]}]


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
