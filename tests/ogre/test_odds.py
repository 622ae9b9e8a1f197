"""The exact odds, and the faults of other programs that show in them."""

from fractions import Fraction as F

import pytest

import balancer
from balancer.games.ogre.odds import odds
from balancer.scenario.errors import BadKey

RULES = balancer.load("gev/raid")


def chances(attackers, target, **options):
    return odds(RULES, attackers.split(), target, {key.replace("_", "-"): value for key, value in options.items()})


@pytest.mark.parametrize(
    ("attackers", "target", "options", "column", "destroyed"),
    [
        pytest.param("gev", "main-battery", {}, "1:2", F(1, 6), id="F1 a GEV can hit a main battery"),
        pytest.param("missile-tank", "main-battery", {}, "1:2", F(1, 6), id="F4 the main battery is D4"),
        pytest.param("heavy-tank", "heavy-tank", {"disabled": True}, "1:1", F(2, 3), id="F3 a second D destroys"),
        ("missile-tank", "antipersonnel", {}, "3:1", F(2, 3)),
        ("missile-tank", "secondary-battery", {}, "1:1", F(1, 3)),
        ("4xgev", "main-battery", {}, "2:1", F(1, 2)),
        ("infantry", "secondary-battery", {}, "under 1:2", 0),
        ("missile", "howitzer", {}, "5:1", 1),
        ("antipersonnel", "cp", {}, "5:1", 1),
        ("antipersonnel", "cp", {"terrain": "town"}, "1:1", F(1, 3)),
        ("8xantipersonnel", "gev", {}, "under 1:2", 0),
        ("heavy-tank", "infantry", {"squads": 3, "terrain": "town"}, "under 1:2", 0),
        ("heavy-tank infantry", "infantry", {"squads": 3, "terrain": "town"}, "1:2", F(1, 6)),
        ("3xmissile-tank", "infantry", {"squads": 3, "terrain": "town"}, "1:1", F(1, 3)),
        ("howitzer", "heavy-tank", {}, "2:1", F(1, 2)),
        ("howitzer", "secondary-battery", {"terrain": "water"}, "1:1", F(1, 3)),
        ("heavy-tank", "secondary-battery", {"terrain": "water"}, "under 1:2", 0),
        ("heavy-tank", "main-battery", {"terrain": "town"}, "1:2", F(1, 6)),
        ("infantry", "gev", {"overrun": "attacking"}, "1:1", F(2, 3)),
        ("gev", "infantry", {"overrun": "defending", "terrain": "town"}, "2:1", F(5, 6)),
        ("gev", "infantry", {"overrun": "defending", "firers_disabled": True}, "1:1", F(2, 3)),
        ("2xgev", "town", {}, "1:1", F(1, 3)),
        ("heavy-tank", "river-bridge", {}, "1:2", F(1, 6)),
        ("heavy-tank", "train", {}, "1:1", F(1, 3)),
    ],
)
def test_one_attack(attackers, target, options, column, destroyed):
    found = chances(attackers, target, **options)
    assert (found.result, found.outcomes.get("destroyed", 0), sum(found.outcomes.values())) == (column, destroyed, 1)


def test_spillover_disables_but_never_destroys():
    found = chances("howitzer", "gev", spillover=True)
    assert (found.result, found.outcomes) == ("1:1", {"disabled": F(1, 3), "no effect": F(2, 3)})


@pytest.mark.parametrize(
    ("attackers", "target", "division", "chance"),
    [
        ("4xgev", "main-battery", "2 + 2 at 1:1, then 2 + 2 at 1:1", "5/9"),
        ("2xgev", "light-tank", "2 at 1:1, then 2 at 1:1", "2/3"),
        ("main-battery 2xsecondary-battery", "heavy-tank", "3 at 1:1", "23/27"),
    ],
)
def test_the_best_division_of_fire(attackers, target, division, chance):
    (note,) = chances(attackers, target).notes
    assert division in note
    assert f" {chance} of the time" in note


def test_four_separate_shots_at_one_to_two():
    assert 1 - chances("gev", "main-battery").outcomes["no effect"] ** 4 == F(671, 1296)


@pytest.mark.parametrize(
    ("attacker", "destroyed", "disabled", "unhurt"),
    [("heavy-tank", F(2, 3), F(2, 9), F(1, 9)), ("gev", F(1, 3), F(2, 9), F(4, 9))],
)
def test_two_attacks_on_healthy_armor(attacker, destroyed, disabled, unhurt):
    fresh, hurt = (chances(attacker, "heavy-tank", disabled=it).outcomes for it in (False, True))
    assert fresh["no effect"] ** 2 == unhurt
    assert fresh["disabled"] * (hurt["no effect"] + fresh["no effect"]) == disabled
    assert fresh["destroyed"] * (1 + fresh["no effect"]) + fresh["disabled"] * hurt["destroyed"] == destroyed


@pytest.mark.parametrize(("attacker", "thirds"), {"infantry": 1, "gev": 2, "missile-tank": 3, "howitzer": 6}.items())
@pytest.mark.parametrize(("terrain", "share"), [("clear", 1), ("town", F(1, 2))])
def test_mean_treads_a_shot(attacker, thirds, terrain, share):
    outcomes = chances(attacker, "treads", terrain=terrain).outcomes
    assert sum(int(name.split()[0]) * chance for name, chance in outcomes.items()) == F(thirds, 3) * share


@pytest.mark.parametrize(
    ("attackers", "target", "options", "words"),
    [
        ("heavy-tnak", "gev", {}, "heavy-tank"),
        ("gev", "mark-iii", {}, "unknown target"),
        ("0xgev", "gev", {}, "from 1 to"),
        ("gev", "gev", {"terrain": "wood"}, "unknown terrain"),
        ("gev", "infantry", {"squads": 4}, "squads"),
    ],
)
def test_bad_questions_are_refused(attackers, target, options, words):
    with pytest.raises(BadKey, match=words):
        chances(attackers, target, **options)
