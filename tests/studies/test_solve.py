import pytest

import balancer
from balancer import InputError
from balancer.studies.authoring import write_variant
from balancer.studies.levers import usual_levers

REGULAR = {"skill": "regular", "jobs": 1}
WEAK = {"units.gunner.attack": 1}

GRADED = """
extends = "skirmish.toml"
turns = 8
victory = [
    { level = "red rout", winner = "red", when = { lead = "red", at-least = 12 } },
    { level = "red edge", winner = "red", when = { lead = "red", at-least = 7 } },
    { level = "blue rout", winner = "blue", when = { lead = "blue", at-least = 2 } },
    { level = "blue edge", winner = "blue" },
]
"""


def test_the_smallest_fixes_are_those_of_the_arithmetic(raid):
    """Four shots that each hit on a 1 win 51.8% of games, and neither three nor five come within 3 points."""
    solution = balancer.solve(balancer.load(raid, WEAK), **REGULAR)
    shots = [it.changes.get("turns", 1) * it.changes.get("sides.red.forces.gunner", 1) for it in solution.fixes]
    assert shots == [4, 4, 4]
    assert solution.best.changes == {"turns": 2, "sides.red.forces.gunner": 2}
    assert all(fix.reached and fix.results.seed != solution.before.seed for fix in solution.fixes)
    assert {"three more turns", "three more gunners for red"} < {*solution.frame.fix}


def test_a_handicap_and_chosen_keys(raid):
    solution = balancer.solve(raid, {"units.gunner.attack": "0..6"}, target={"blue": 17}, **REGULAR)
    assert [fix.changes for fix in solution.fixes] == [{"units.gunner.attack": 5}]


def test_it_says_when_nothing_in_reach_will_do(raid):
    solution = balancer.solve(balancer.load(raid, WEAK), {"turns": "1..2"}, **REGULAR)
    assert (solution.solved, solution.best) == (False, None)
    assert "Nothing in reach" in solution.sentence
    assert solution.frame.changes.tolist() == [{"turns": 2}]
    with pytest.raises(InputError, match="no fix"):
        solution.write("fixed.toml")


def test_a_balanced_scenario_is_left_alone(raid):
    solution = balancer.solve(raid, **REGULAR)
    assert (solution.solved, solution.fixes) == (True, [])


@pytest.mark.parametrize("change", [{"turns": "1..3"}, {"cap": "1..3"}], ids=["draws", "stalls"])
def test_an_even_score_from_undecided_games_is_no_fix(folder, change):
    lopsided = balancer.load("skirmish.toml", {"sides.red.forces.gunner": 8})
    assert balancer.run(balancer.load(lopsided, dict.fromkeys(change, 1)), 200, **REGULAR).score("red").value == 0.5
    assert not balancer.solve(lopsided, change, 2000, **REGULAR).solved


def test_a_scenario_of_draws_is_not_passed_off_as_balanced(folder):
    drawn = balancer.solve(balancer.load("skirmish.toml", {"turns": 1}), games=200, **REGULAR)
    assert "But that is not balance: 100.0% of games are drawn" in drawn.sentence
    assert not drawn.solved


def test_a_threshold_that_only_grades_a_win_is_no_lever():
    """Mark III Attack's 30 attack points part one defence victory from another."""
    assert not [lever for lever in usual_levers(balancer.load("ogre/mark-iii")) if "threshold" in lever.name]


def test_thresholds_shift_together(folder):
    (folder / "graded.toml").write_text(GRADED)
    (lever,) = (lever for lever in usual_levers(balancer.load("graded.toml")) if "lead" in lever.name)
    lowered = lever.rays[1][2]
    assert lowered.changes == {f"victory.{level}.when.at-least": now for level, now in ((1, 9), (2, 4), (3, 5))}
    assert lowered.words == "the lead that red needs lowered by 3"


def test_the_thing_fought_over_is_not_touched(raid):
    assert [lever.name for lever in usual_levers(balancer.load(raid))] == ["gunner", "turns"]


def test_the_written_file_is_the_confirmed_fix(raid, folder, cli):
    done = cli(f"solve {raid} --set units.gunner.attack=1 --vary turns=1..9 --out fixes/fair.toml --json")
    (fix,) = done.json["fixes"]
    assert (done.status, fix["changes"], fix["confirmed"]) == (0, {"turns": 4}, True)
    assert fix["lowest"] < fix["score"] < fix["highest"]
    assert balancer.load("fixes/fair.toml").fingerprint == balancer.load(raid, WEAK | {"turns": 4}).fingerprint


def test_changes_to_lists_and_unset_keys_are_written(folder):
    (folder / "graded.toml").write_text(GRADED)
    scenario = balancer.load("graded.toml", {"turns": "unset", "victory.2.when.at-least": 5, "title": 'a "b"\n#'})
    write_variant(folder / "fair.toml", scenario, {}, "As it is.", False)
    assert balancer.load("fair.toml").spec.model_dump() == scenario.spec.model_dump()


def test_no_file_is_lost(raid, folder, cli):
    assert "needs another name" in cli(f"solve {raid} --out {raid} --force").err
    assert "needs another name" in cli(f"solve {raid} --out pit.toml --force").err
    assert "exists already" in cli(f"solve {raid} --out skirmish.toml").err


def test_unconfirmed_fixes_are_marked(raid):
    solution = balancer.solve(balancer.load(raid, WEAK), {"turns": "1..9"}, confirm=False)
    assert solution.best.results.match.lineup == solution.before.match.lineup
    assert "unconfirmed" in str(solution)


@pytest.mark.parametrize("words", ["--target 0.5", "--target green=50", "--target half", "--within 0", "--vary x=1"])
def test_bad_options(raid, cli, words):
    done = cli(f"solve {raid} {words}")
    assert (done.status, words.split()[0] in done.err) == (2, True)
