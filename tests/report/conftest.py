import shutil
import sys

import matplotlib
import pytest

import balancer
from balancer.cli import main
from tests.toy import SKIRMISH

matplotlib.use("agg")

SMALL = {"skill": "regular", "jobs": 1}
HOSTILE = '=$x^{</script><img src=x onerror="console.error(1)">$ | *b*'
"""Markup for a spreadsheet, matplotlib, HTML and Markdown at once."""


@pytest.fixture(scope="session")
def report():
    return balancer.report(SKIRMISH, games=2000, depth="quick", played={"red": 5, "blue": 1}, **SMALL)


@pytest.fixture(scope="session")
def hostile():
    """The skirmish, with every name that a user can choose made hostile."""
    titles = ("title", "sides.red.title", "units.gunner.title", "victory.1.level", "provenance.notes")
    return balancer.load(SKIRMISH, dict.fromkeys(titles, HOSTILE) | {"units.gunner.symbol": "<b>$"})


@pytest.fixture(scope="session")
def hostile_report(hostile):
    return balancer.report(hostile, games=200, **SMALL)


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs the command line in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["balancer", *map(str, words)])
        with pytest.raises(SystemExit) as leaving:
            main()
        return leaving.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page logs an error, or asks for anything beyond itself."""
    context, complaints = browser.new_context(offline=True), []

    def open_page(path, width=1200):
        page, address = context.new_page(), path.absolute().as_uri()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda it: it.url == address or it.url.startswith("data:") or complaints.append(it.url))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert complaints == []
