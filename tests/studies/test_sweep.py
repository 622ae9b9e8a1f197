import numpy as np
import pytest

import balancer
from balancer import InputError
from balancer.studies.ranges import values_by_key

REGULAR = {"skill": "regular", "jobs": 1}


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("1..4", [1, 2, 3, 4]),
        ("3..1", [3, 2, 1]),
        ("10..30:10, 45", [10, 20, 30, 45]),
        ("0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("-1..1,1", [-1, 0, 1]),
        ("true,False", [True, False]),
        ("duel/generated-1, ../my map.toml", ["duel/generated-1", "../my map.toml"]),
        ("[1, 2],[3, 4]", [[1, 2], [3, 4]]),
        (np.arange(2), [0, 1]),
    ],
)
def test_values(given, values):
    assert repr(values_by_key({"key": given})["key"]) == repr(values)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"turns": "1-8"}, "two dots"),
        ({"turns": "1..8:0"}, "stride"),
        ({"turns": ""}, "give its values"),
        ({"turns": 3}, "list or a range"),
        ({"turns": "1..999999999"}, "up to 400"),
        ({"turns": range(1, 10**12)}, "up to 400"),
        ({"turns": "1..30", "cap": "1..30"}, "900 variants"),
        ({"turns": "1,2", "cap": "1,2", "first": "red"}, "one key or two"),
        ({"turns": "2,0"}, "--vary turns=0: turns"),
        ({"trns": "1..2"}, "Did you mean 'turns'"),
    ],
)
def test_bad_values_are_refused(raid, vary, message):
    with pytest.raises(InputError, match=message):
        balancer.sweep(raid, vary)


def test_scores_and_the_crossing_follow_the_arithmetic(raid):
    swept = balancer.sweep(balancer.load(raid, {"units.gunner.attack": 1}), {"turns": "1..6"}, 20_000, **REGULAR)
    assert swept.frame.score.tolist() == pytest.approx([1 - (5 / 6) ** turns for turns in range(1, 7)], abs=0.012)
    (crossing,) = swept.crossings
    assert (crossing.key, crossing.between, crossing.confirmed) == ("turns", (3, 4), True)
    assert crossing.at == pytest.approx(3.82, abs=0.1)


def test_two_keys(raid):
    vary = {"units.gunner.attack": [1, 2], "turns": "1..4"}
    swept = balancer.sweep(raid, vary, 20_000, side="blue", **REGULAR)
    exact = (1 - swept.frame["units.gunner.attack"] / 6) ** swept.frame.turns
    assert swept.frame.score.tolist() == pytest.approx(exact.tolist(), abs=0.012)
    found = [(crossing.where, crossing.between) for crossing in swept.crossings]
    assert found == [({"units.gunner.attack": 1}, (3, 4)), ({"units.gunner.attack": 2}, (1, 2))]
    assert "Down: units.gunner.attack. Across: turns." in str(swept)


@pytest.mark.parametrize(
    ("retrain", "retrained", "confirmed"), [("crossings", [3, 4], True), ("none", [], False), ("all", [2, 3, 4], True)]
)
def test_veterans_confirm_a_crossing(raid, retrain, retrained, confirmed):
    swept = balancer.sweep(balancer.load(raid, {"units.gunner.attack": 1}), {"turns": "2..4"}, 9000, retrain=retrain)
    assert swept.frame.query("retrained").turns.tolist() == retrained
    assert [crossing.confirmed for crossing in swept.crossings] == [confirmed]


def test_a_crossing_that_retraining_moves_is_followed(folder, monkeypatch):
    def lineup_for(scenario, skill, forbid, *, retrain, **options):
        return usual(scenario, "regular", {"red": "moving"} if retrain else None)

    usual = balancer.studies.terms.lineup_for
    monkeypatch.setattr("balancer.studies.terms.lineup_for", lineup_for)
    swept = balancer.sweep("skirmish.toml", {"sides.red.forces.gunner": "2..12:2"}, 1000)
    screened, (crossing,) = swept.frame.query("not retrained").set_index("sides.red.forces.gunner"), swept.crossings
    assert crossing.confirmed
    assert screened.score[crossing.between[0]] > 0.5


def test_ctrl_c_keeps_the_finished_cells(raid, interrupt_after):
    interrupt_after(2500)
    swept = balancer.sweep(raid, {"turns": "1..9"}, 1000, **REGULAR)
    assert (swept.interrupted, swept.frame.turns.tolist()) == (True, [1, 2])
    assert "Interrupted" in str(swept)


def test_the_worth_of_a_unit(raid):
    worth = balancer.sweep(balancer.load(raid, {"sides.red.forces.gunner": 2}), games=20_000, **REGULAR).frame
    assert worth[["side", "name", "step"]].to_numpy().tolist() == [["red", "gunner", 1], ["red", "gunner", -1]]
    assert worth.difference.tolist() == pytest.approx([7 / 8 - 3 / 4, 1 / 2 - 3 / 4], abs=0.01)


def test_a_tactic_is_worth_what_its_side_loses_without_it(folder):
    worth = balancer.tactics("skirmish.toml", 2000, **REGULAR).frame.set_index("side")
    for side in ("red", "blue"):
        free, denied = (balancer.run("skirmish.toml", 2000, forbid=it, **REGULAR) for it in ({}, {side: "moving"}))
        assert worth.difference[side] == pytest.approx(free.score(side).value - denied.score(side).value)
        assert worth.low[side] < worth.difference[side] < worth.high[side]


def test_the_commands(raid, cli):
    figures = cli(f"sweep {raid} --vary units.gunner.attack=2,4 --games 500 --skill regular --json").json
    assert [crossing["between"] for crossing in figures["crossings"]] == [[2, 4]]
    assert "one more gunner" in cli(f"sweep {raid} --games 500 --skill regular").out
    assert "moving (changes no game)" in cli(f"tactics {raid} --games 500 --skill regular").out
    assert cli(f"sweep {raid} --vary turns=1,2 --vary turns=3").status == 2
