"""Maps, plots and what a notebook shows."""

import html
import io
import itertools
import re

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.text import Text
from PIL import Image

import balancer
from balancer.report import hex_shapes, plots
from balancer.report.canvas import SIDE_COLOURS, blank_axes, picture_bytes
from balancer.scenario.board import Board, Look, MapStyle
from tests.report.conftest import HOSTILE, SMALL
from tests.toy import SKIRMISH


def board_of(pointed, shifted):
    row, column = np.indices((5, 6)).reshape(2, -1) + 1
    style = MapStyle({"clear": Look("white")}, shifted, pointed)
    return Board(style, shifted, column, row, 0 * row, 0 * row, np.full(30, "map"), {})


@pytest.fixture(params=itertools.product((False, True), ("odd", "even")), ids=str)
def board(request):
    return board_of(*request.param)


def test_a_hexside_lies_between_its_two_hexes(board):
    inner = board.neighbours < len(board)
    hexes, _ = inner.nonzero()
    spots, sides = hex_shapes.centres(board), hex_shapes.hexsides(board, inner)
    assert sides.mean(axis=1) == pytest.approx((spots[hexes] + spots[board.neighbours[inner]]) / 2)
    assert np.linalg.norm(sides[:, 0] - sides[:, 1], axis=1) == pytest.approx(1 / np.sqrt(3))


def test_a_zones_outline_is_closed(board):
    ends = hex_shapes.outline(board, board.distances(14) <= 1, inset=0.2).round(6) + 0.0
    assert len(ends) == 18
    assert sorted(ends[:, 0].tolist()) == sorted(ends[:, 1].tolist())


def test_the_map_keys_zones_exits_and_objectives():
    changes = {"sides.red.exits": "north edge", "objectives.well.at": "0401", "zones.ford.rows": [5, 5]}
    ax = plots.board(balancer.load(SKIRMISH, changes), blank_axes())
    assert {text.get_text() for text in ax.get_legend().get_texts()} == {
        "clear", "rock", "blue set-up: north", "zone ford", "red enters", "red may leave", "objective well, 0401",
    }  # fmt: skip


@pytest.fixture(scope="module")
def subjects(hostile, hostile_report):
    """Each plot with something to draw."""
    report, options = hostile_report, {"games": 100, **SMALL}
    vary = {"sides.red.forces.gunner": "1..6"}
    return [
        (plots.board, hostile),
        (plots.hex_values, hostile, hostile.board.row, HOSTILE),
        *((plot, report.results) for plot in (plots.levels, plots.lengths)),
        *((plot, report) for plot in (plots.sensitivity, plots.skill_matrix, plots.decided, plots.attrition)),
        *((plot, report, "red") for plot in (plots.starts, plots.movement)),
        *((plots.worth, study) for study in (report.worth, report.tactics)),
        (plots.fixes, report.solution),
        (plots.scores, [report.results]),
        (plots.comparison, balancer.compare(hostile, changes={"turns": 5}, **options)),
        (plots.sweep, balancer.sweep(hostile, vary, **options)),
        (plots.sweep, balancer.sweep(hostile, vary | {"first": "red,blue"}, **options)),
    ]


def test_every_plot_takes_and_returns_axes(subjects):
    assert {plot for plot, *_ in subjects} == {getattr(plots, name) for name in plots.__all__}
    for plot, *arguments in subjects:
        figure, (ax, other) = pyplot.subplots(1, 2, figsize=(9, 4))
        assert plot(*arguments, ax=ax) is ax
        assert ax.has_data() and not other.has_data()
        assert (figure.axes, tuple(figure.get_size_inches())) == ([ax, other], (9, 4))
        assert not ax.axison or ax.get_xlabel()
        pyplot.close(figure)


def test_names_stay_text_in_plots_and_nothing_overlaps(subjects):
    for plot, *arguments in subjects:
        ax = plot(*arguments, blank_axes())
        drawn = re.findall(r"<text[^>]*>([^<]*)</text>", picture_bytes(ax.figure, ".svg").decode())
        words = html.unescape("".join(drawn))
        assert r"\$" not in words
        assert words.count("=$x^{") == words.count("x^{")
        ax.figure.draw_without_rendering()
        texts = [*ax.texts, *(ax.get_legend().findobj(Text) if ax.get_legend() else [])]
        texts += [*ax.get_yticklabels(), ax.xaxis.label, ax.yaxis.label] * ax.axison
        boxes = [text.get_window_extent() for text in texts if text.get_text()]
        assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2)), plot.__name__


def test_levels_show_each_share_in_its_sides_colour(report):
    bars, shares = plots.levels(report.results, blank_axes()).patches, report.results.games.level.value_counts() / 2000
    assert [(bar.get_width(), to_hex(bar.get_facecolor())) for bar in (bars[0], bars[-1])] == [
        (shares["red victory"], SIDE_COLOURS[0]),
        (shares["blue victory"], SIDE_COLOURS[1]),
    ]


def test_a_png_keeps_the_sides_colours_exactly(report):
    figure = plots.levels(report.results, blank_axes()).figure
    figure.add_axes((0, 0, 0.3, 0.3)).imshow(np.random.default_rng(0).random((40, 40, 3)))
    image = Image.open(io.BytesIO(picture_bytes(figure, ".png"))).convert("RGB")
    assert {"#ffffff", *SIDE_COLOURS} <= {"#" + bytes(colour).hex() for _, colour in image.getcolors()}


def test_a_sweeps_curve_marks_its_crossing():
    swept = balancer.sweep(SKIRMISH, {"sides.red.forces.gunner": "1..6"}, 300, **SMALL)
    ax = plots.sweep(swept, blank_axes())
    assert ax.lines[0].get_ydata().tolist() == swept.frame.score.tolist()
    assert f"even at {swept.crossings[0].at:.3g}" in [text.get_text() for text in ax.get_legend().get_texts()]


def test_objects_display_themselves_without_markup_or_stray_figures(hostile, hostile_report):
    before = pyplot.get_fignums()
    shown = (hostile, hostile_report, hostile_report.results, hostile_report.worth, hostile_report.solution)
    for page in (it._repr_html_() for it in shown):
        assert HOSTILE in html.unescape(page)
        assert "<img src=x" not in page
        assert "data:image/png" in page
    assert pyplot.get_fignums() == before


def test_show_draws_the_map(command, tmp_path):
    assert command("show", SKIRMISH, "--out", "maps/map.png")[0] == 0
    assert min(Image.open(tmp_path / "maps/map.png").size) > 300
    status, _, error = command("show", SKIRMISH, "--out", "map.doc")
    assert (status, ".png" in error) == (2, True)
