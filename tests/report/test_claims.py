"""The script that tests the designers' claims."""

from fractions import Fraction

import numpy as np
import pytest

import balancer
from balancer.games import Game
from balancer.scenario.layers import leaves, merged
from balancer.simulate.intervals import Estimate
from reports import claims
from reports.claims import FAILED, HELD, OPEN, Bench, Figure, combined, overrun_chance, read_claims, verdict_on
from tests.toy import SKIRMISH


def claim_test(**keys):
    return claims.Test.model_validate({"words": "", **keys})


@pytest.mark.parametrize("claim", read_claims(), ids=lambda claim: claim.claim[:40])
def test_every_claim_names_keys_weights_and_tactics_that_exist(claim):
    for test in claim.tests:
        assert {"above", "below"} & test.model_fields_set
        for arm in filter(None, (test, test.less)):
            changes = dict(leaves(merged(arm.set, arm.gain_from)))
            game = Game(balancer.load(arm.scenario or test.scenario or claim.scenario, changes).game)
            assert {*arm.forbid.values()} <= game.tactics.keys()
            for name, weight in (entry for plan in arm.plan.values() for entry in plan.items()):
                feature = game.features[name.replace("-", "_")]
                assert feature.low <= weight <= feature.high


@pytest.mark.parametrize(
    ("interval", "trainings", "verdict"),
    [
        ((0.48, 0.52), [0.47, 0.53], HELD),
        ((0.48, 0.52), [0.44, 0.53], OPEN),
        ((0.53, 0.57), [0.55], OPEN),
        ((0.58, 0.62), [0.54, 0.66], OPEN),
        ((0.58, 0.62), [0.59, 0.61], FAILED),
    ],
)
def test_a_verdict_needs_the_dice_and_the_trainings_to_agree(interval, trainings, verdict):
    figure = Figure(Estimate(np.mean(interval), *interval), np.array(trainings))
    assert verdict_on(claim_test(above=45, below=55), figure) == verdict


def test_verdicts_combine():
    cases = ([HELD, HELD, HELD], [HELD, HELD, FAILED], [HELD, OPEN, FAILED], [HELD, OPEN, OPEN], [])
    assert [combined(verdicts, "all") for verdicts in cases] == [HELD, FAILED, FAILED, OPEN, OPEN]
    assert [combined(verdicts, "most") for verdicts in cases] == [HELD, HELD, OPEN, OPEN, OPEN]


def test_a_gain_is_the_difference_of_two_runs():
    test = claim_test(measure="red_score", skill="regular", **{"gain-from": {"sides": {"blue": {"budget": 5}}}})
    after, before = (
        balancer.run(balancer.load(SKIRMISH, changes), 300, skill="regular").score("red").value
        for changes in ({"sides.blue.budget": 5}, {})
    )
    assert Bench(300, {}).figure(test, str(SKIRMISH)).estimate.value == pytest.approx(after - before)


@pytest.mark.parametrize(
    ("squads", "vehicle", "chance"),
    [(1, "gev", "2/17"), (2, "gev", "676/901"), (3, "missile-tank", "26/27"), (3, "heavy-tank", "7/9")],
)
def test_overruns_have_the_known_chances(squads, vehicle, chance):
    assert overrun_chance("gev/breakthrough", squads, vehicle) == Fraction(chance)
