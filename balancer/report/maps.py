"""The one map renderer. All that it knows of a game is its `MapStyle`."""

import itertools
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from balancer.report import hex_shapes as shapes
from balancer.report.canvas import INK, TEXT_SIZE, axes_for, colour_of, plain
from balancer.scenario.board import Board
from balancer.scenario.scenario import Scenario

Key = list[tuple[Any, str]]
"""A legend's handles and words."""

NUMBERED_HEX_INCHES = 0.42
HIGHEST_SHADE = 0.34
"""How much darker the highest ground is than the lowest."""
LUMINANCE = (0.3, 0.59, 0.11)
DASHES = ("-", (0, (2, 1.5)), (0, (0.6, 1.4)), (0, (4, 1.4, 0.6, 1.4)))
INSETS = (0.05, 0.16, 0.1)
MOST_ZONES = 8
ZONE_COLOUR, OBJECTIVE_COLOUR = "#5d3a7a", "#f0e442"
SITE_MARKERS = "oDs^vP"


def map_axes(board: Board, ax: Axes | None, hex_inches: float) -> tuple[Axes, float]:
    """Axes that frame the board, and the points that a hex then measures, by which lines are scaled."""
    left, top, width, height = shapes.frame(board)
    ax = axes_for(ax, height * hex_inches, width * hex_inches)
    if ax.get_label() == "fit":
        # The legend hangs outside the figure, so that its length cannot shrink the map.
        ax.figure.set_layout_engine("none")  # type: ignore[union-attr]
        ax.set_position((0, 0, 1, 1))
    ax.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal")
    ax.set_axis_off()
    return ax, 72 / ax.figure.dpi * min(ax.bbox.width / width, ax.bbox.height / height)


def fitted_hex(board: Board, inches: float = 6.4) -> float:
    """The size of hex at which the map is this wide, or less if it would then be very tall."""
    _, _, width, height = shapes.frame(board)
    return min(inches / width, 1.15 * inches / height)


def _shaded(colours: np.ndarray, board: Board, heights: np.ndarray) -> np.ndarray:
    low, high = board.style.heights or (0, 1)
    return colours * (1 - HIGHEST_SHADE * (heights - low) / max(high - low, 1))[:, None]


def _fills(board: Board) -> np.ndarray:
    """[hex, rgb]"""
    palette = np.array([to_rgb(look.colour) for look in board.style.terrain.values()])
    return _shaded(palette[board.terrain], board, board.height)


def _faded(colours: Any) -> np.ndarray:
    """In pale grey, so that what is drawn on top has the only colour."""
    return np.multiply.outer(1 - 0.45 * (1 - np.asarray(colours) @ LUMINANCE), np.ones(3))


def _ground_key(scenario: Scenario) -> Key:
    board = scenario.board
    looks = [(scenario.spec.terrain_title(name), look) for name, look in board.style.terrain.items()]
    key: Key = [(Patch(fc=looks[it][1].colour, ec="#999", lw=0.5), looks[it][0]) for it in np.unique(board.terrain)]
    if board.style.heights:
        levels = np.unique([board.height.min(), board.height.max()])
        shades = _shaded(np.array([to_rgb(looks[0][1].colour)]), board, levels)
        key += [(Patch(fc=shade, ec="#999", lw=0.5), f"level {it}") for it, shade in zip(levels, shades, strict=True)]
    return key


def draw_ground(ax: Axes, scenario: Scenario, hex_points: float, *, faded: bool = False) -> Key:
    """Terrain, heights, lines and hexsides."""
    board = scenario.board
    fills = _fills(board)
    edges: dict[str, Any] = {"edgecolors": (0, 0, 0, 0.08 if faded else 0.16), "linewidths": hex_points / 50}
    ax.add_collection(PolyCollection(list(shapes.hexagons(board)), fc=_faded(fills) if faded else fills, **edges))
    key = _ground_key(scenario)

    def stroke(segments: np.ndarray, colour: str, weight: float, name: str) -> None:
        if len(segments):
            shown: Any = _faded(to_rgb(colour)) if faded else colour
            ax.add_collection(LineCollection(list(segments), color=shown, lw=hex_points * weight, capstyle="round"))
            key.append((Line2D([], [], color=colour, lw=25 * weight), name))

    higher = board.height[:, None] > shapes.beyond(board, board.height, np.inf)
    stroke(shapes.hexsides(board, higher), "#6b5a45", 0.035, "contour")
    # A later kind is thinner, so that both show where two run together.
    for order, (name, look) in enumerate(board.style.hexsides.items()):
        stroke(shapes.hexsides(board, board.linked(name)), look.colour, 0.13 * 0.9**order, name)
    for order, (name, look) in enumerate(board.style.lines.items()):
        pairs = np.array(board.links.get(name, []), int).reshape(-1, 2)
        stroke(shapes.centres(board)[pairs], look.colour, 0.1 * 0.6**order, name)
    return key


def draw_numbers(ax: Axes, board: Board, hex_points: float) -> None:
    """Each hex's number, and below it its cell in a map file. A rim of the ground's colour parts them from roads."""
    letters = ["", *(look.letter for look in list(board.style.terrain.values())[1:])]
    levels = board.height.astype(str) if board.style.heights else [""] * len(board)
    cells = [level + letters[terrain] for level, terrain in zip(levels, board.terrain, strict=True)]
    fills, spots = _fills(board), shapes.centres(board)
    for fill in np.unique(fills, axis=0):
        (hexes,) = (fills == fill).all(axis=1).nonzero()
        paths = [
            shapes.lettering(map(board.label, hexes), np.add(spots[hexes], (0, -0.15)), 0.215),
            shapes.lettering((cells[hex] for hex in hexes), np.add(spots[hexes], (0, 0.17)), 0.2),
        ]
        ink = INK if fill @ LUMINANCE > 0.5 else "white"
        ax.add_collection(PathCollection(paths, color=fill, lw=hex_points / 14, zorder=2.5), autolim=False)
        ax.add_collection(PathCollection(paths, fc=ink, lw=0, zorder=5), autolim=False)


def _areas(scenario: Scenario) -> dict[str, tuple[list[str], str]]:
    """The places to outline, and their sides, by their words: set-ups, then any zone that is not shown another way."""
    spec, areas = scenario.spec, {}
    shown = [side.exits for side in spec.sides.values()] + [site.at for site in spec.objectives.values()]
    shown += [zone.in_ + zone.not_in + zone.near for zone in spec.zones.values()]
    for _, side, _, group in spec.all_groups():
        shown += [group.set_up, group.enter]
        if group.budget or any(group.forces.values()):
            zones = [[name] for name in group.set_up if name in spec.zones]
            for place in filter(None, [*zones, [name for name in group.set_up if name not in spec.zones]]):
                areas[f"{scenario.side_title(side)} set-up: {', '.join(place)}"] = place, side
    named = set(itertools.chain(*shown))
    return areas | {f"zone {name}": ([name], "") for name in spec.zones if name not in named}


def _draw_areas(ax: Axes, scenario: Scenario, hex_points: float) -> Key:
    key: Key = []
    drawn: list[str] = []
    for words, (place, side) in itertools.islice(_areas(scenario).items(), MOST_ZONES):
        style: dict[str, Any] = {"color": colour_of(scenario, side) if side else ZONE_COLOUR}
        style["ls"] = DASHES[drawn.count(side) % len(DASHES)]
        border = shapes.outline(scenario.board, scenario.places.mask(place), INSETS[len(drawn) % len(INSETS)])
        weight = 0.065 if side else 0.04
        ax.add_collection(LineCollection(list(border), lw=hex_points * weight, zorder=3, **style))
        key.append((Line2D([], [], lw=28 * weight, **style), words))
        drawn.append(side)
    return key


def _draw_doors(ax: Axes, scenario: Scenario, hex_points: float) -> Key:
    """Where each side enters, as filled arrows, and where it may leave, as hollow ones."""
    key: Key = []
    for side, table in scenario.spec.sides.items():
        colour, title = colour_of(scenario, side), scenario.side_title(side)
        entries = [name for group in (table, *table.groups.values()) for name in group.enter]
        for place, fill, words in ((entries, colour, "enters"), (table.exits, "white", "may leave")):
            mask = scenario.places.mask(place)
            if mask.all():
                key.append((Line2D([], [], ls=""), f"{title} {words} anywhere"))
            elif mask.any():
                arrows = shapes.arrows(scenario.board, mask, outward=fill == "white")
                ax.add_collection(PolyCollection(list(arrows), fc=fill, ec=colour, lw=hex_points / 28, zorder=4))
                key.append((Line2D([], [], ls="", marker="^", ms=7, mfc=fill, mec=colour), f"{title} {words}"))
    return key


def _draw_objectives(ax: Axes, scenario: Scenario, hex_points: float) -> Key:
    """A star where an objective is fixed, and otherwise a small mark in each hex in which it may be placed."""
    board, key = scenario.board, []
    for (name, site), marker in zip(scenario.spec.objectives.items(), itertools.cycle(SITE_MARKERS), strict=False):
        (hexes,) = scenario.places.mask(site.at).nonzero()
        is_fixed = len(hexes) == 1
        look: dict[str, Any] = {"ls": "", "marker": "*" if is_fixed else marker, "mfc": OBJECTIVE_COLOUR, "mec": INK}
        x, y = shapes.centres(board)[hexes].T
        size = hex_points * (0.6 if is_fixed else 0.24)
        ax.plot(x + 0.22 * (not is_fixed), y + 0.2, ms=size, mew=hex_points / 45, zorder=4, **look)
        words = f"objective {name}, {board.label(hexes[0])}" if is_fixed else f"sites for {name}"
        key.append((Line2D([], [], ms=10 if is_fixed else 6, mew=0.7, **look), words))
    return [*key]


def _draw_pins(ax: Axes, scenario: Scenario, hex_points: float) -> Key:
    key: Key = []
    for side in scenario.sides:
        groups = [group for _, owner, _, group in scenario.spec.all_groups() if owner == side]
        if pins := [label for group in groups for labels in group.at.values() for label in labels]:
            look: dict[str, Any] = {"ls": "", "marker": "s", "mfc": "none", "mec": colour_of(scenario, side)}
            spots = shapes.centres(scenario.board)[scenario.places.mask(pins)]
            ax.plot(*spots.T, ms=0.66 * hex_points, mew=hex_points / 18, zorder=4, **look)
            key.append((Line2D([], [], ms=9, **look), f"{scenario.side_title(side)} starts here"))
    return key


def key_below(ax: Axes, key: Key, columns: int | None = None) -> None:
    """By default in as many columns as fit."""
    inches = ax.bbox.width / ax.figure.dpi
    labels = [plain(words, 32) for _, words in key]
    column_inches = 0.5 + 0.062 * max(len(line) for label in labels for line in label.split("\n"))
    ax.legend(
        [handle for handle, _ in key], labels, loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False,
        ncols=columns or max(1, int((inches + 0.5) / column_inches)),
        fontsize=TEXT_SIZE, columnspacing=1, borderaxespad=0.2,
    )  # fmt: skip


def draw_map(scenario: Scenario, ax: Axes | None = None, *, numbered: bool = True) -> Axes:
    """The scenario's map, with its zones, entries, exits and objectives."""
    board = scenario.board
    ax, hex_points = map_axes(board, ax, NUMBERED_HEX_INCHES if numbered else fitted_hex(board))
    key = draw_ground(ax, scenario, hex_points)
    for layer in (_draw_areas, _draw_doors, _draw_objectives, _draw_pins):
        key += layer(ax, scenario, hex_points)
    if numbered:
        draw_numbers(ax, board, hex_points)
    key_below(ax, key)
    return ax
