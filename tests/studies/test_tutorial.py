"""Does what docs/tutorial.md says, in order: saves each file that it shows, and runs each command."""

import re
from pathlib import Path

import balancer

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"


def test_the_tutorial_ends_in_a_balanced_scenario(folder, cli):
    for kind, text in re.findall(r"```(toml|console)\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL):
        if kind == "toml":
            name, _, contents = text.partition("\n")
            (folder / name.removeprefix("# ")).write_text(contents, encoding="utf-8")
        for command in re.findall(r"^\$ balancer (.*)", text, re.MULTILINE):
            done = cli(command)
            assert done.status == 0, f"{command}: {done.out}{done.err}"
    fair = balancer.run("fair.toml", 5000, seed=1)
    board = fair.scenario.board
    assert (board.linked("roads") & board.linked("streams"))[board.find("0505")].any()
    assert fair.scenario.spec.units["assault-gev"].attack == 3
    assert 0.45 <= fair.score("attacker").value <= 0.55
    assert (folder / "bridge.png").stat().st_size > 0 < (folder / "gevs.png").stat().st_size


def test_the_examples_in_the_manual_run(cli):
    page = TUTORIAL.with_name("studies.md").read_text(encoding="utf-8")
    names = {"balancer": balancer}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert sum(names["chances"].outcomes.values()) == 1
    assert len(names["swept"].frame) == 4
    for command in re.findall(r"^    balancer (odds (?!mine).*)", page, re.MULTILINE):
        assert cli(command).status == 0, command
