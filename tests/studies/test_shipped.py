"""The studies on the real games. benchmarks/rebalance.py and benchmarks/planted.py do the same at full size."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import balancer
from balancer.scenario.files import shipped_scenarios
from balancer.studies.levers import usual_levers, variant_of

REGULAR = {"skill": "regular", "progress": False}
SCHEMAS = Path(__file__).parents[2] / "schemas"


@pytest.mark.parametrize(
    ("name", "key", "ends"),
    [
        ("battlesuit/training", "sides.b.forces.assault", (0, 6)),
        ("ogre/mark-iii", "sides.defender.budget", (3, 30)),
        ("grav-armor/kelbaker", "turns", (3, 16)),
    ],
)
def test_solve_brings_back_a_scenario_unbalanced_on_purpose(name, key, ends):
    scenario = balancer.load(name)
    side = scenario.sides[0]
    target = balancer.run(scenario, 1500, seed=9, **REGULAR).score(side).value
    extremes = (balancer.load(name, {key: end}) for end in ends)
    broken = max(extremes, key=lambda it: abs(balancer.run(it, 200, **REGULAR).score(side).value - target))
    values = range(ends[0], ends[1] + 1)
    solution = balancer.solve(broken, {key: values}, 1500, target=min(max(100 * target, 1), 99), within=5, **REGULAR)
    assert abs(solution.before.score(side).value - target) > 0.1
    fixed = balancer.run(balancer.load(broken, solution.best.changes), 1500, seed=10, **REGULAR)
    assert fixed.score(side).value == pytest.approx(target, abs=0.08)


@pytest.mark.parametrize("name", shipped_scenarios())
def test_the_usual_levers_make_playable_scenarios(name):
    scenario = balancer.load(name)
    steps = [ray[0] for lever in usual_levers(scenario)[::4] for ray in lever.rays if ray]
    variants = [variant for step in steps if (variant := variant_of(scenario, step.changes))]
    assert len(variants) > len(steps) / 2
    assert scenario.fingerprint not in {variant.fingerprint for variant in variants}


def test_check_catches_a_change_to_a_combat_table(folder):
    balancer.check("ogre/mark-iii", update=True, tolerance=8, **REGULAR)
    assert balancer.check().findings[0].status == "identical"
    (finding,) = balancer.check(changes={"combat.1-1": ["NE", "D", "X", "X", "X", "X"]}).findings
    assert (finding.status, [change["key"] for change in finding.data]) == ("changed", ["combat.1-1"])


@pytest.mark.parametrize("game", ["ogre", "gev"])
def test_odds_by_a_game_or_its_family(game):
    """A heavy tank's 4 against a GEV's 2 is 2:1, which destroys on 4 to 6."""
    assert balancer.odds(game, "heavy-tank", "gev").outcomes["destroyed"] == Fraction(1, 2)


def _keys(schema):
    return {name: sorted(table["properties"]) for name, table in ({"": schema} | schema["$defs"]).items()}


@pytest.mark.parametrize("game", [*sorted({entry["game"] for entry in balancer.list_scenarios()}), "map"])
def test_the_shipped_schemas_have_todays_keys(game):
    shipped = json.loads((SCHEMAS / f"{game}.schema.json").read_text(encoding="utf-8"))
    assert _keys(shipped) == _keys(balancer.json_schema(game)), f"balancer schema {game} > schemas/{game}.schema.json"
