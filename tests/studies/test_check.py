import glob
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import balancer
from balancer import InputError
from balancer.studies.checking import DEFAULT_BASELINE
from tests.toy import SKIRMISH


@pytest.fixture(scope="module")
def written():
    return []


@pytest.fixture
def baseline(raid, folder, written):
    path = folder / DEFAULT_BASELINE
    if not written:
        balancer.check([raid, "skirmish.toml"], update=True, skill="regular", jobs=1)
        written.append(path.read_bytes())
    path.write_bytes(written[0])
    return path


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def statuses(**options):
    return {finding.scenario: finding.status for finding in balancer.check(jobs=1, **options).findings}


def test_nothing_is_played_when_nothing_changed(baseline, raid, cli):
    edit(raid, "turns = 1", 'turns = 1  # one shot\ntitle = "A raid"')
    done = cli("check --json")
    assert done.status == 0
    assert [(it["status"], it["games"]) for it in done.json["scenarios"]] == [("identical", 0)] * 2


def test_changed_data_is_named_with_its_direction_and_size(baseline, raid, folder, cli):
    edit(raid, "turns = 1", "turns = 2")
    done = cli("check --markdown out.md")
    assert done.status == 1
    assert "turns: 1 → 2" in done.out
    assert "| raid.toml | **changed** | red's score" in (folder / "out.md").read_text()
    score = balancer.check(raid).frame.iloc[0]
    assert (score.figure, score["name"]) == ("score", "red")
    assert 0.02 < score.low < 0.25 < score.high


def test_update_accepts_one_scenario_and_keeps_the_others(baseline, raid, cli):
    before = json.loads(baseline.read_text())["scenarios"]
    edit(raid, "turns = 1", "turns = 2")
    assert cli(f"check {raid} --update").status == cli("check").status == 0
    after = json.loads(baseline.read_text())["scenarios"]
    assert after["skirmish.toml"] == before["skirmish.toml"]
    assert after[raid]["percent"]["red"] == pytest.approx(75, abs=1)
    assert after[raid]["skills"] == before[raid]["skills"]


def test_data_that_changes_no_game_is_identical_and_still_listed(baseline, raid):
    (finding,) = balancer.check(raid, changes={"units.sniper.range": 5}).findings
    assert (finding.status, finding.data) == ("identical", [{"key": "units.sniper.range", "before": 4, "after": 5}])


def test_a_change_that_leaves_the_odds_alone_is_within_tolerance(baseline, raid):
    (finding,) = balancer.check(raid, changes={"first": "random"}).findings
    assert finding.status == "within tolerance"
    assert all(-0.02 < shift.low < 0 < shift.high < 0.02 for shift in finding.shifts if shift.name != "unfinished")


def test_a_level_that_moves_is_a_change_even_if_the_score_does_not(baseline, raid):
    edit(raid, "razed", "burnt")
    edit(raid, "turns = 1", "turns = 1\nunits.depot.value = 6")
    (finding,) = balancer.check(raid).findings
    assert finding.status == "changed"
    assert [shift.name for shift in finding.shifts if shift.changed] == ["razed", "burnt"]


def test_it_fails_at_its_cap(baseline, raid, cli):
    done = cli(f"check {raid} --set first=random --games 500 --json")
    assert (done.status, done.json["scenarios"][0]["status"]) == (1, "undecided")


def test_the_hexes_that_changed_are_listed(baseline, raid, folder):
    edit("pit.toml", "01 .  .", "01 .  R")
    (finding,) = balancer.check(raid).findings
    assert {"key": "map (rock)", "before": None, "after": "0201"} in finding.data


def test_new_and_missing_scenarios_fail_until_accepted(baseline, raid, folder):
    (folder / raid).rename("moved.toml")
    assert statuses() == {raid: "missing", "skirmish.toml": "identical"}
    assert statuses(scenarios="moved.toml") == {"moved.toml": "new"}
    assert not balancer.check().passed
    assert statuses(update=True) == {raid: "removed", "skirmish.toml": "identical"}
    assert balancer.check().passed


def test_paths_are_kept_from_the_baseline_not_the_working_folder(baseline, raid, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert statuses(scenarios=folder / raid, baseline=baseline) == {raid: "identical"}
    assert balancer.check(baseline=baseline).passed


def test_a_change_that_the_old_players_hide_is_found_by_retraining(folder, monkeypatch):
    monkeypatch.setenv("BALANCER_RETRAINING_GAMES", "30000")
    edit("skirmish.toml", 'first = "red"', 'first = "red"\nunits.sniper = { cost = 3.5, range = 9, attack = 6 }')
    balancer.check("skirmish.toml", update=True, tolerance=5)
    stored = json.loads((folder / DEFAULT_BASELINE).read_text())
    for _, blue in stored["scenarios"]["skirmish.toml"]["players"]:
        for plan in blue["plans"]:
            plan["buy"] = {"sniper": 0}
    (folder / DEFAULT_BASELINE).write_text(json.dumps(stored))
    cheap = {"units.sniper.cost": 1}
    assert balancer.check(changes=cheap, retrain=False).passed
    (finding,) = balancer.check(changes=cheap).findings
    assert (finding.status, finding.retrained, finding.shifts[0].high < -0.2) == ("changed", True, True)


def test_new_players_are_a_difference(folder):
    balancer.check("skirmish.toml", update=True, tolerance=10)
    balancer.train("skirmish.toml", 10_000, seed=1, progress=False)
    assert balancer.check().findings[0].differs == ["players"]


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        pytest.param("Nothing is hidden.", "No secrets.", "identical", id="a comment"),
        pytest.param("roll = die(state.dice)", "roll = 7 - die(state.dice)", "within tolerance", id="other dice"),
        pytest.param("if roll <= kind.attack:", "if roll < kind.attack:", "changed", id="a rule"),
    ],
)
def test_a_change_planted_in_the_code(baseline, raid, folder, old, new, status):
    shutil.copytree(SKIRMISH.parent, folder / "toy")
    edit(folder / "toy/duel/play.py", old, new)
    command = [sys.executable, "-c", "import toy, balancer.cli; balancer.cli.main()", "check", raid, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(folder)})
    (finding,) = json.loads(done.stdout)["scenarios"]
    assert (finding["status"], finding["differs"], done.returncode) == (status, ["code"], int(status == "changed"))


def test_names_stay_text_in_markdown(baseline, raid):
    edit(raid, "razed", "<b>a|b</b> @me [x](y)")
    edit(raid, "turns = 1", "turns = 2")
    markdown = balancer.check(raid).to_markdown()
    assert r"\<b\>a\|b\</b\>" in markdown
    assert "@me" not in markdown
    assert "[x](y)" not in markdown


def test_a_linked_baseline_is_updated_where_it_lies(baseline, raid, folder):
    (folder / "link.json").symlink_to(baseline)
    edit(raid, "turns = 1", "turns = 9")
    balancer.check(raid, "link.json", update=True)
    assert (folder / "link.json").is_symlink()
    assert balancer.check().passed


def test_the_workflow_in_the_docs_runs(folder, cli):
    page = (Path(__file__).parents[2] / "docs/check.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"- run: balancer (check .*)", page)
    balancer.new("scenarios/mine.toml", "skirmish.toml", copy_map=True)
    balancer.train("scenarios/mine.toml", 10_000, progress=False)
    words = [path for word in command.split() for path in glob.glob(word) or [word]]
    assert len(words) == len(command.split()) + 2
    assert cli(words, "--update --tolerance 10").status == cli(words).status == 0
    assert "| scenarios/mine.toml | identical |" in (folder / "balance.md").read_text(encoding="utf-8")


def test_ctrl_c_is_no_pass(baseline, raid, interrupt_after):
    interrupt_after(100)
    outcome = balancer.check(changes={"first": "random"})
    assert (outcome.interrupted, outcome.passed) == (True, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"baseline": "other.json"}, "--update"),
        ({"baseline": "skirmish.toml", "update": True}, "not a baseline"),
        ({"tolerance": 1}, "--update --tolerance 1"),
        ({"update": True, "changes": {"turns": 2}}, "not in --set"),
        ({"update": True, "games": 100}, "needs [0-9,]+ games"),
    ],
)
def test_refusals_leave_every_file_as_it_was(baseline, folder, options, message):
    files = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(InputError, match=message):
        balancer.check(**options)
    assert {path: path.read_bytes() for path in folder.iterdir()} == files


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "Upgrade"),
        ('"unfinished": 0', '"unfinished": 1', "do not add up"),
        ('"chance": 1', '"chance": 7', "not players"),
        ('"forbidden": []', '"forbidden": ["flying"]', "flying"),
        ('"games"', '<<<<<<< HEAD\n"games"', "line [0-9]+"),
    ],
)
def test_a_damaged_baseline_is_refused(baseline, old, new, message):
    edit(baseline, old, new)
    with pytest.raises(InputError, match=message):
        balancer.check(changes={"first": "random"})
