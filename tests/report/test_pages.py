"""The `report` command, and the files that it writes."""

import html
import json
import re
import shlex
import subprocess
import sys
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

import balancer
from balancer.report.making import layout_of
from balancer.report.pages.advice import command as command_of
from tests.report.conftest import HOSTILE, SMALL
from tests.toy import SKIRMISH

TINY = ("--games", 30, "--quick", "--skill", "regular", "--jobs", 1)


def without_timing(data):
    return {key: value for key, value in data.items() if key != "seconds"}


def test_report_is_callable_whatever_was_imported_and_help_loads_none_of_it():
    code = """
import sys, balancer, balancer.cli
assert not {"matplotlib", "numba", "pandas", "jinja2"} & set(sys.modules)
import balancer.report.text
from balancer import report
assert callable(report) and callable(balancer.report)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
    subprocess.run([sys.executable, "-c", "import balancer; assert callable(balancer.report)"], check=True)


def test_the_last_command_reproduces_the_report(command):
    changes = {"title": "it's $1", "zones.north": {"rows": [1, 3]}, "turns": 9}
    options = {"skill": {"red": "novice", "blue": "regular"}, "forbid": {"blue": "moving"}, "played": {"draw": 2}}
    report = balancer.report(SKIRMISH, games=40, depth="quick", seed=5, changes=changes, jobs=1, **options)
    status, output, _ = command(*shlex.split(command_of(report))[1:-2], "--json")
    assert status == 0
    assert without_timing(json.loads(output)) == without_timing(json.loads(json.dumps(report.to_dict())))


def test_several_scenarios_get_an_index_whose_links_work(command, tmp_path):
    (tmp_path / "skirmish.toml").write_text(f"extends = '{SKIRMISH}'\nturns = 1")
    assert command("report", SKIRMISH, "skirmish.toml", "--out", "site", "--format", "markdown", *TINY)[0] == 0
    assert sorted(path.name for path in (tmp_path / "site").glob("*.md")) == [
        "index.md",
        "skirmish-2.md",
        "skirmish.md",
    ]
    for page in (tmp_path / "site").glob("*.md"):
        links = re.findall(r'(?:src|href)="(.*?)"', MarkdownIt().enable("table").render(page.read_text("utf-8")))
        assert links
        assert all((page.parent / unquote(link)).is_file() for link in links)


def test_hostile_names_stay_text_in_markdown_and_the_terminal(hostile_report, command, tmp_path):
    hostile_report.write(tmp_path / "my report.md")
    page = MarkdownIt().enable("table").render((tmp_path / "my report.md").read_text("utf-8"))
    assert "<img src=x" not in page
    assert f"<h1>{HOSTILE}</h1>" in html.unescape(page)
    assert f"<td>{HOSTILE}</td>" in html.unescape(page)
    _, output, _ = command(
        "report", SKIRMISH, "--set", f"sides.red.title=[bold]\x1b[2J{HOSTILE}", "--out", "r.md", *TINY
    )
    assert HOSTILE in output and "[bold]" in output and "\x1b" not in output


def test_a_stored_run_is_reported_without_playing_it_again(command, tmp_path):
    stored = balancer.run(SKIRMISH, 60, seed=4, out=tmp_path / "run", **SMALL)
    status, output, _ = command("report", "run", "--quick", "--json")
    assert (status, json.loads(output)["digest"]) == (0, stored.digest)
    direct = balancer.report(SKIRMISH, games=60, seed=4, depth="quick", **SMALL)
    assert json.loads(output)["sensitivity"] == direct.to_dict()["sensitivity"]
    status, _, error = command("report", "run", "--games", 10)
    assert (status, "keeps its own games" in error) == (2, True)


@pytest.mark.parametrize(
    ("out", "count", "pages", "index"),
    [
        ("a.html", 1, ["a.html"], None),
        ("a.MD", 1, ["a.MD"], None),
        ("a", 1, ["a/skirmish.html"], None),
        ("v1.2", 2, ["v1.2/skirmish.html", "v1.2/skirmish-2.html"], "v1.2/index.html"),
        ("a.md", 2, ["a-files/skirmish.md", "a-files/skirmish-2.md"], "a.md"),
    ],
)
def test_where_pages_go(out, count, pages, index):
    layout = layout_of(out, [balancer.load(SKIRMISH)] * count, None)
    assert [page.as_posix() for page in layout.pages] == pages
    assert (layout.index_page and layout.index_page.as_posix()) == index


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--played", "rde=5"], "Did you mean 'red'"),
        (["--played", "5-1"], "SIDE=WINS"),
        (["--played", "red=many"], "whole number"),
        (["--played", "red=0"], "from 1 to"),
        (["--played", "red=1,red=2"], "once"),
        (["--thorough"], "not both"),
        (["--format", "pdf"], "html, markdown"),
        (["--out", "a.pdf"], ".html or .md"),
        (["--out", "a.html", "--format", "markdown"], "does not go with"),
        (["--out", "skirmish.html/a.html"], "cannot be written"),
        (["--out", "."], "balancer did not write it"),
    ],
)
def test_bad_input_is_refused_before_any_game(command, tmp_path, monkeypatch, words, cause):
    (tmp_path / "skirmish.html").write_text("my own notes")
    monkeypatch.setattr("balancer.report.making.run", None)
    status, _, error = command("report", SKIRMISH, *TINY, *words)
    assert (status, cause in error) == (2, True), error
    assert (tmp_path / "skirmish.html").read_text() == "my own notes"


def test_an_interrupted_report_writes_nothing(tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("balancer.simulate.pairs.Pair.add", interrupt)
    with pytest.raises(KeyboardInterrupt):
        balancer.report(SKIRMISH, tmp_path / "report.html", games=20, **SMALL)
    assert list(tmp_path.iterdir()) == []


def test_replay_writes_a_page(command, tmp_path):
    assert command("replay", SKIRMISH, "--game", 2, "--skill", "regular", "--out", "game.html")[0] == 0
    assert "--game 2" in (tmp_path / "game.html").read_text("utf-8")
    assert command("replay", SKIRMISH, "--skill", "regular", "--out", "game.pdf")[0] == 2
