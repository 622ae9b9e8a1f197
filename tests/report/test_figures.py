"""A report's figures, worked out again from the games' rows and from the narrator's events."""

import dataclasses
import math
from collections import Counter
from types import SimpleNamespace
from typing import Literal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import balancer
from balancer.report.document import Table, Text
from balancer.report.pages import report_page
from balancer.scenario.model import Model, about
from balancer.simulate.histories import histories_of
from balancer.studies.composition import purchases, unit_figures
from balancer.studies.findings import THOROUGH, investigate
from balancer.studies.forecast import Forecast, cross_fitted
from balancer.studies.record import chance_of
from balancer.studies.sensitivity import clustered, other_readings
from balancer.studies.training.files import Exploitability, Gain, beside, file_of, write_players
from balancer.studies.training.veterans import regulars
from tests.report.conftest import SMALL
from tests.toy import SKIRMISH

SHIPPED = [entry["name"] for entry in balancer.list_scenarios()]


def test_headline_figures_come_from_the_rows(report):
    rows, blocks = report.results.games, report_page(report).blocks
    words = " ".join(block.text for block in blocks if isinstance(block, Text))
    tables = {block.head[0]: block.rows for block in blocks if isinstance(block, Table)}
    score = (rows.winner == "red").mean() + rows.winner.isin(["draw", "unfinished"]).mean() / 2
    assert f"red {score:.1%} (" in words
    assert f"lasts {rows.turns.mean():.1f} turns" in words
    assert {level: games for level, games, *_ in tables["Victory level"]} == {
        level: f"{games:,}" for level, games in rows.level.value_counts().items() if games
    }
    assert tables["blue"][-1][:4] == [
        "All",
        *(
            f"{it.mean():.1f}"
            for it in (rows.blue_fielded, rows.blue_destroyed, rows.blue_remaining[rows.winner == "blue"])
        ),
    ]


def test_the_unit_frame_adds_up(report):
    units, games = report.results.units, report.results.games
    assert (units.fielded == units.destroyed + units.remaining + units.exited).all()
    assert (units[units.side == "red"].fielded == 4).all()
    assert units[units.side == "blue"].groupby("game").destroyed.sum().tolist() == games.blue_destroyed.tolist()
    assert units.unit.cat.categories.tolist() == ["gunner", "sniper"]
    won = units[(units.side == "red") & (units.winner == "red")]
    assert unit_figures(report.results, "red")["gunner"]["survivors"] == pytest.approx(won.remaining.mean())


@pytest.mark.parametrize("name", [pytest.param(SKIRMISH, id="duel"), *SHIPPED])
def test_each_games_last_turn_is_its_row(name):
    results = balancer.run(name, 12, **SMALL)
    turns, games = results.by_turn(), results.games
    for side in results.scenario.sides:
        last = turns[turns.side == side].groupby("game").last()
        assert last.turn.tolist() == games.turns.tolist()
        for column in ("fielded", "remaining", "destroyed", "exited", "points"):
            assert last[column].tolist() == games[f"{side}_{column}"].tolist()


def test_heat_maps_and_kills_agree_with_the_narrator(report):
    games, losses, visits, kills, attacks = 25, Counter(), Counter(), Counter(), Counter()
    for game in range(games):
        events = balancer.replay(SKIRMISH, game, skill="regular").events
        kinds = {it["unit"]: (it["side"], it["kind"]) for it in events if it["event"] == "muster"}
        losses.update((it["side"], it["hex"]) for it in events if it["event"] == "destroy")
        visits.update({(it["side"], it["hex"]) for it in events if it["event"] in ("place", "move")})
        attacks.update(kinds[it["unit"]] for it in events if it["event"] == "attack")
        kills.update(kinds[it["unit"]] for it in events if it.get("result") == "hit")
    histories = histories_of(report.results.match, games, jobs=2)
    hexes = (histories.hexes.set_index(["side", "hex"]) * games).round()
    assert hexes.losses[hexes.losses > 0].to_dict() == losses
    assert hexes.visits[hexes.visits > 0].to_dict() == visits
    assert {entry: round(it["kills"] * games) for entry, it in histories.combat.items()} == kills
    assert {entry: round(it["attacks"] * games) for entry, it in histories.combat.items()} == attacks


def test_purchases_keep_to_the_budget(report):
    bought = purchases(report.histories, "blue")
    assert all(2 < it.units.get("gunner", 0) + 1.5 * it.units.get("sniper", 0) <= 3 for it in bought)
    assert sum(it.share for it in bought) == pytest.approx(1)
    assert purchases(report.histories, "red") == []


def test_featured_games_are_what_they_claim(report):
    rows, featured = report.results.games, report.featured
    assert [rows.winner[featured[f"A typical win for {side}"]] for side in ("red", "blue")] == ["red", "blue"]
    assert rows.turns[[featured["The shortest game"], featured["The longest game"]]].tolist() == [
        rows.turns.min(),
        rows.turns.max(),
    ]


def test_variants_are_the_runs_that_a_user_would_make(report):
    def digest(scenario, games, **options):
        return balancer.run(scenario, games, **SMALL | options).digest

    assert report.skills["novice", "regular"].digest == digest(SKIRMISH, 1000, skill={"red": "novice", "*": "regular"})
    assert report.maps[2].digest == digest(balancer.load(SKIRMISH, {"map": "duel/generated-3"}), 500, seed=3)
    reading, pair = report.rulings[0]
    alone = balancer.compare(SKIRMISH, games=2000, changes={f"rulings.{reading.name}": reading.value}, **SMALL)
    assert pair.difference("score", "red") == alone.score("red")


def test_decided_and_comebacks_from_a_known_forecast():
    chances = [[0.5, 0.95, 0.95, 1], [0.5, 0.95, 0.4, 0], [0.05, 0.02, 0, 0], [0.5, 0.5, 0.5, 0.5]]
    forecast = Forecast(np.array(chances), winners=np.array([0, 1, 1, 2]))
    assert forecast.decided.tolist() == [1, 3, 0]
    assert forecast.comebacks.value == pytest.approx(1 / 3)
    assert forecast.greatest_comeback == 1


def test_the_forecast_finds_a_signal_and_invents_none():
    rng = np.random.default_rng(0)
    signs = rng.normal(size=(3000, 30))
    truth = 1 / (1 + np.exp(-2 * signs[:, 0]))
    assert abs(cross_fitted(signs, (rng.random(3000) < truth) * 1.0) - truth).mean() < 0.05
    coins = (rng.random(300) < 0.5) * 1.0
    assert abs(cross_fitted(signs[:300], coins) - 0.5).max() < 0.2


def test_the_chance_of_a_record():
    assert chance_of([5, 1, 0], [0.5, 0.5, 0]) == pytest.approx((6 / 64, 14 / 64))
    assert chance_of([1, 1, 1], [0.5, 0.25, 0.25]).exactly == pytest.approx(6 / 32)
    assert chance_of([0, 1, 0], [1, 0, 0]) == (0, 0)


@given(st.integers(1, 8), st.floats(0.01, 0.99), st.floats(0.01, 0.5))
def test_an_unusual_record_is_rare(games, share, level):
    records = [chance_of([wins, games - wins, 0], [share, 1 - share, 0]) for wins in range(games + 1)]
    assert math.isclose(sum(it.exactly for it in records), 1)
    assert sum(it.exactly for it in records if it.as_unusual <= level) <= level + 1e-9


def test_the_interval_over_maps_covers_though_maps_differ():
    def on_map(score):
        estimate = SimpleNamespace(value=score)
        return SimpleNamespace(count=2000, scenario=SimpleNamespace(sides="ab"), score=lambda side: estimate)

    rng = np.random.default_rng(1)
    intervals = [clustered([*map(on_map, rng.binomial(2000, rng.beta(12, 8, 20)) / 2000)]) for _ in range(1000)]
    assert np.mean([low <= 0.6 <= high for _, low, high in intervals]) > 0.935


def test_other_readings_come_from_the_schema():
    class Rulings(Model):
        drones_fly: bool = about("Do they?", True)
        edge: Literal["stop", "leave", "bounce"] = about("Then what?", "leave")
        depth: int = about("How deep?", 0, examples=[0, 2])
        free: int = about("No examples.", 3)

    readings = other_readings(SimpleNamespace(spec=SimpleNamespace(rulings=Rulings())))
    assert [it.words for it in readings] == ["drones-fly = false", "edge = stop", "edge = bounce", "depth = 2"]


def test_the_opening_names_what_overturns_the_verdict(report):
    assert "favours red" in report.sentence
    upside_down = balancer.run(balancer.load(SKIRMISH, {"sides.red.forces.gunner": 1}), 500, **SMALL)
    calm = dataclasses.replace(report, skills={}, maps=[], rulings=[])
    assert calm.sentence == report.results.verdict.sentence
    assert dataclasses.replace(calm, skills={("random", "random"): upside_down}).sentence == calm.sentence
    shaken = dataclasses.replace(calm, skills={("novice", "novice"): upside_down}, maps=[upside_down] * 2)
    assert shaken.sentence.endswith("but who is favoured depends on the players' skill and the map.")


def test_generated_maps_never_qualify_the_users_own():
    own = balancer.load(SKIRMISH, {"provenance.map": "user"})
    assert balancer.report(own, games=20, depth="quick", **SMALL).maps == []


def test_exploitability_is_read_from_the_file_of_the_players_who_played(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(f"extends = '{SKIRMISH}'")
    scenario, gain = balancer.load(path), Gain(gain=2.5, low=-1, high=6, games=300)
    measured = {side: Exploitability(score=50, retrained=gain, master=gain) for side in scenario.sides}
    players = file_of(scenario, regulars(scenario), 0).model_copy(update={"exploitability": measured})
    write_players(beside(path), players)
    blocks = report_page(balancer.report(path, games=10, depth="quick", jobs=1)).blocks
    (table,) = (block for block in blocks if isinstance(block, Table) and "Retrained alone" in block.head)
    assert table.rows[0][1].split() == ["+2.5", "(−1.0", "to", "+6.0)"]
    assert balancer.report(path, games=10, depth="quick", **SMALL).exploitability == {}


def test_only_a_thorough_report_confirms_fixes_and_plays_masters(monkeypatch):
    monkeypatch.setenv("BALANCER_RETRAINING_GAMES", "0")
    usual = balancer.report(SKIRMISH, games=300, jobs=1)
    assert usual.solution.fixes
    assert not any(fix.confirmed for fix in usual.solution.fixes)
    assert "unconfirmed" in str(report_page(usual).blocks)
    thorough = investigate(usual.results, dataclasses.replace(THOROUGH, maps=2, master=10), {}, 1, False)
    assert all(fix.confirmed for fix in thorough.solution.fixes)
    assert thorough.skills["master", "veteran"].skills == {"red": "master", "blue": "veteran"}
    assert list(thorough.exploitability) == ["red", "blue"]
    assert "Played by a master" in str(report_page(thorough).blocks)


@pytest.mark.parametrize("name", [*{entry["game"]: entry["name"] for entry in balancer.list_scenarios()}.values()])
def test_no_side_is_credited_with_more_than_it_did(name):
    results = balancer.run(name, 20, **SMALL)
    combat = histories_of(results.match, 20, jobs=1).combat
    for side, enemy in (results.scenario.sides, results.scenario.sides[::-1]):
        kills = sum(it["kills"] for (owner, _), it in combat.items() if owner == side)
        assert kills <= results.games[f"{enemy}_destroyed"].mean() + 1e-9
    assert all(sum(it[figure] for it in combat.values()) > 0 for figure in ("attacks", "hits", "kills", "damaged"))
