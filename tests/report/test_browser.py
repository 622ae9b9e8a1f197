"""The pages in a real browser."""

import pytest

import balancer
from balancer.report.pages.index import index_page
from tests.report.conftest import HOSTILE
from tests.toy import SKIRMISH

SHIPPED = balancer.list_scenarios()
ONE_OF_EACH_GAME = [*{entry["game"]: entry["name"] for entry in SHIPPED}.values()]


def step_of(page):
    return int(page.locator("input").input_value())


@pytest.mark.parametrize("width", [1200, 360])
def test_a_report_loads_offline_and_fits_the_screen(visit, report, tmp_path, width):
    report.write(tmp_path / "report.html")
    page = visit(tmp_path / "report.html", width)
    assert page.locator("h2").all_inner_texts() == [
        "Is it fair?", "How far can I trust that?", "Is it a good game?", "Why?", "What should I change?", "Show me",
        "Make it again",
    ]  # fmt: skip
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for position, game in enumerate(report.featured.values()):
        page.locator(".games").select_option(index=position)
        page.locator(".viewer").press("End")
        assert page.locator(".now").inner_text().endswith(f"{report.results.games.level[game]}.")


def test_print_opens_the_folded_tables(visit, report, tmp_path):
    report.write(tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    shown = "document.querySelector('details').offsetHeight >= document.querySelector('details table').offsetHeight"
    assert not page.evaluate(shown)
    page.emulate_media(media="print")
    assert page.evaluate(shown)
    assert not page.locator("nav").is_visible()


@pytest.mark.parametrize("name", [pytest.param(SKIRMISH, id="duel"), *ONE_OF_EACH_GAME])
def test_a_replay_steps_to_the_recorded_result(visit, tmp_path, name):
    results = balancer.run(name, 4, skill="regular", jobs=1)
    row = results.games.iloc[3]
    balancer.replay(name, 3, skill="regular").write(tmp_path / "game.html")
    page = visit(tmp_path / "game.html")
    page.keyboard.press("Home")
    page.evaluate("""() => {
        for (let step = 0; step < document.querySelector("input").max; step++)
            document.querySelector("[data-do=forward]").click();
    }""")
    assert page.locator(".now").inner_text() == f"Result after {row.turns} turns: {row.level}."
    for side, tally in zip(results.scenario.sides, page.locator(".tally").all_inner_texts(), strict=True):
        figures = {words: float(number) for number, words in (part.split(" ", 1) for part in tally.split(", "))}
        assert figures["in play"] + figures.get("to come", 0) == row[f"{side}_remaining"]
        assert (figures["lost"], figures.get("exited", 0)) == (row[f"{side}_destroyed"], row[f"{side}_exited"])
        assert figures.get("points", 0) == row[f"{side}_points"]


def test_keys_slider_and_play(visit, tmp_path):
    replay = balancer.replay(SKIRMISH, 1, skill="regular")
    replay.write(tmp_path / "game.html")
    page = visit(tmp_path / "game.html")
    start = step_of(page)
    page.keyboard.press("ArrowRight")
    assert step_of(page) == start + 1
    page.keyboard.press("PageDown")
    assert page.locator(".clock").inner_text().startswith("Turn 1: blue")
    while not page.locator(".fire").count():
        page.keyboard.press("ArrowRight")
    attack = next(event for event in replay.events if event["event"] == "attack")
    figures = [f"attack {attack['modifiers']['attack']}", f"roll {attack['roll']}", attack["result"]]
    assert page.locator(".figures span").all_inner_texts() == figures
    page.locator("input").fill(str(int(page.locator("input").get_attribute("max")) - 2))
    page.locator(".speed").select_option(label="fast")
    page.get_by_role("button", name="Play").click()
    page.get_by_text("Result after").wait_for()
    assert page.get_by_role("button", name="Play").is_visible()


def test_explained_options_are_shown(visit, tmp_path):
    balancer.replay(SKIRMISH, 1, skill="regular", explain=True).write(tmp_path / "game.html")
    page = visit(tmp_path / "game.html")
    while not page.locator(".option").count():
        page.keyboard.press("ArrowRight")
    assert page.locator(".now").inner_text().count("could go to") == page.locator(".option").count() == 3


def test_hostile_names_stay_text(visit, hostile_report, tmp_path):
    hostile_report.write(tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    assert page.title() == page.locator("h1").inner_text() == page.locator(".force b").first.inner_text() == HOSTILE
    assert "<b>$" in page.locator(".counter text").all_text_contents()
    assert page.locator("img[src=x]").count() == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    index_page([hostile_report], ["report.html"]).write(tmp_path / "index.html")
    assert HOSTILE in visit(tmp_path / "index.html").locator("table").inner_text()


def test_a_replay_works_in_a_notebook_frame(visit, hostile, tmp_path):
    (tmp_path / "cell.html").write_text(balancer.replay(hostile, skill="regular")._repr_html_(), encoding="utf-8-sig")
    frame = visit(tmp_path / "cell.html").frame_locator("iframe")
    frame.locator(".viewer").press("End")
    assert frame.locator(".now").inner_text().startswith("Result after")
