"""Where players send their units, and what they aim at."""

import pytest

from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player
from balancer.simulate.replay import replay_of

from .helpers import custom, of_kind, pinned


def imperial_events(scenario, game=0, **weights):
    events = replay_of(Match(scenario, [(Player(plans=(Plan(weights),)), Player())]), game).events
    return [it for it in events if it["side"] == "imperial"]


def columns_reached(events):
    """The column in which each unit that moved ends turn 1."""
    return list({it["unit"]: int(it["hex"][:2]) for it in of_kind(events, "move", turn=1)}.values())


@pytest.mark.parametrize(("outrange", "goes_east"), [(100, True), (-30, False)])
def test_a_hunter_picks_the_enemy_that_it_outranges(tmp_path, outrange, goes_east):
    keys = {
        "turns": 8, "sides.imperial": pinned(lia5="1000"), "sides.league": pinned(xi2="0000", chi2="2000"),
        "units.xi2.move": 0, "units.chi2.move": 0,
    }  # fmt: skip
    (column,) = columns_reached(imperial_events(custom(tmp_path, ["Y" * 21], keys), outrange=outrange, hunt=0))
    assert (column > 10) == goes_east


@pytest.mark.parametrize(("vacant", "sent_west"), [(0, 0), (400, 1)])
def test_just_one_unit_is_sent_to_an_empty_objective(tmp_path, vacant, sent_west):
    keys = {
        "turns": 8, "sides.imperial": pinned(lia5="1200 1200 1200"), "sides.league": pinned(m_mil="2000"),
        "objectives": {"west": {"at": "0000"}, "east": {"at": "2000"}},
        "victory.1.when": {"destroyed": "unset", "held": "imperial", "at-least": 2},
    }  # fmt: skip
    columns = columns_reached(imperial_events(custom(tmp_path, ["Y" * 21], keys), vacant=vacant, spread=0))
    assert len(columns) == 3
    assert sum(column < 12 for column in columns) == sent_west


@pytest.mark.parametrize(("haven", "column"), [(24, 20), (-24, 4)])
def test_units_set_up_by_the_far_objective_or_the_near_one(tmp_path, haven, column):
    keys = {
        "sides.imperial": {"forces": {"lia5": 2}, "set-up": "anywhere"},
        "sides.league": {"forces": {"lia5": 1}, "enter": "west edge"},
        "objectives": {"near": {"at": "0400", "holder": "imperial"}, "far": {"at": "2000", "holder": "imperial"}},
    }
    places = of_kind(imperial_events(custom(tmp_path, ["Y" * 24], keys), haven=haven), "place")
    assert [abs(int(it["hex"][:2]) - column) <= 3 for it in places] == [True, True]


@pytest.mark.parametrize(("arrives", "goes_east"), [(3, True), (6, False)])
def test_a_guard_goes_to_meet_reinforcements_that_are_soon_due(tmp_path, arrives, goes_east):
    keys = {
        "turns": 8, "sides.imperial": pinned(lia5="0900"),
        "sides.league": {"forces": {"lia5": 6}, "enter": "east edge", "arrives": arrives},
        "objectives": {"west": {"at": "0000", "holder": "imperial"}, "east": {"at": "2000", "holder": "imperial"}},
        "victory.1.when": {"destroyed": "unset", "held": "imperial", "at-least": 2},
    }  # fmt: skip
    (column,) = columns_reached(imperial_events(custom(tmp_path, ["Y" * 21], keys), threatened=30))
    assert (column > 9) == goes_east


def test_a_second_gun_leaves_the_disrupted_for_a_fresh_target(tmp_path):
    keys = {
        "first": "league", "sides.imperial": pinned(xi2="0000 0000"), "sides.league": pinned(l_mil="0400 0500"),
        "units.xi2.attack": 30, "effects.militia.destroyed": 12,
    }  # fmt: skip
    scenario = custom(tmp_path, ["YYYYYY"], keys)
    pairs = [of_kind(imperial_events(scenario, game), "attack") for game in range(10)]
    after_disruption = [
        first["target"] != second["target"] for first, second in pairs if first["result"] == "disrupted"
    ]
    assert after_disruption
    assert all(after_disruption)


@pytest.mark.parametrize(("patience", "moment"), [(1, "closing"), (0, "opening")])
def test_a_patient_gun_leaves_a_fort_until_the_moves_are_over(tmp_path, patience, moment):
    keys = {"first": "league", "sides.imperial": pinned(xi2="0000"), "sides.league": pinned(fort="0500")}
    events = imperial_events(custom(tmp_path, ["Y" * 8], keys), patience=patience, parting=0)
    assert [it["moment"] for it in of_kind(events, "attack")] == [moment]


@pytest.mark.parametrize(("tank_value", "at_tank"), [(1, False), (60, True)])
def test_a_held_shot_is_drawn_only_by_a_better_one(tmp_path, tank_value, at_tank):
    """The two targets are alike but for their value, and that one of them cannot move."""
    keys = {
        "first": "league", "sides.imperial": pinned(xi2="0000"), "sides.league": pinned(zeta7="0400", zeta5="0300"),
        "units.zeta7.move": 0, "units.zeta5.value": tank_value,
    }  # fmt: skip
    events = imperial_events(custom(tmp_path, ["Y" * 8], keys), patience=1, parting=1, stake=0)
    assert [it["moment"] for it in of_kind(events, "attack")] == ["opening" if at_tank else "closing"]


def test_a_held_shot_is_not_spent_on_a_lesser_unit_that_drives_into_range(tmp_path):
    keys = {
        "first": "league", "sides.imperial": pinned(xi2="0000"), "sides.league": pinned(zeta7="0400", chi1="0700"),
        "units.zeta7.move": 0, "units.zeta7.value": 60, "units.chi1.value": 1,
    }  # fmt: skip
    players = (Player(plans=(Plan({"patience": 1, "parting": 1, "stake": 0}),)), Player(plans=(Plan({"caution": 0}),)))
    events = replay_of(Match(custom(tmp_path, ["Y" * 8], keys), [players]), 0).events
    assert min(int(it["hex"][:2]) for it in of_kind(events, "move", side="league")) <= 5  # the Xi2's range
    assert [it["moment"] for it in of_kind(events, "attack", side="imperial")] == ["closing"]
