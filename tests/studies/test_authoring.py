import json
import tomllib
from fractions import Fraction

import jsonschema
import pytest

import balancer
from balancer import InputError
from balancer.scenario.files import shipped_maps, shipped_scenarios
from tests.toy import SKIRMISH


@pytest.mark.parametrize("copy_map", [False, True])
@pytest.mark.parametrize("name", [pytest.param(SKIRMISH, id="duel"), *shipped_scenarios()])
def test_a_new_file_is_its_source_and_fits_the_schema_that_it_names(tmp_path, name, copy_map):
    written = balancer.new(tmp_path / "mine.toml", name, copy_map=copy_map)
    assert balancer.load(written[0]).fingerprint == balancer.load(name).fingerprint
    for path in (path for path in written if path.suffix == ".toml"):
        text = path.read_text(encoding="utf-8")
        schema = json.loads((tmp_path / text.splitlines()[0].removeprefix("#:schema ")).read_text())
        jsonschema.Draft202012Validator(schema).validate(tomllib.loads(text))


def test_changes_and_a_map_of_ones_own_carry_over(raid, folder, cli):
    assert cli(f"new deep/down/mine.toml --from {raid} --set turns=unset --set", ['title=a "b" #']).status == 0
    mine = balancer.load("deep/down/mine.toml")
    assert (mine.spec.turns, mine.spec.title, len(mine.board)) == (None, 'a "b" #', 2)
    assert "# The side that moves first" in (folder / "deep/down/mine.toml").read_text()


def test_new_replaces_no_file_unless_forced(raid, folder, cli):
    assert "--force" in cli(f"new skirmish.toml --from {raid}").err
    (folder / "mine.map.toml").write_text("mine")
    assert cli(f"new mine.toml --from {raid} --copy-map").status == 2
    assert (folder / "mine.map.toml").read_text() == "mine"
    assert not (folder / "mine.toml").exists()
    assert cli(f"new skirmish.toml --from {raid} --force").status == 0


def test_the_schema_allows_partial_files_and_catches_mistakes():
    schema = balancer.json_schema("duel")
    jsonschema.Draft202012Validator.check_schema(schema)
    fits = jsonschema.Draft202012Validator(schema).is_valid
    assert fits({"extends": "x.toml", "turns": "unset", "victory": {"2": {"winner": "red"}}, "units": {"new": {}}})
    assert not fits({"trns": 3})
    assert not fits({"units": {"gunner": {"attack": 7}}})
    assert not fits({"sides": {"red": {"forces": {"gunner": -1}}}})


def test_shipped_files_fit_their_schemas():
    games = {entry["name"]: entry["game"] for entry in balancer.list_scenarios()}
    files = [(games[name], path) for name, path in shipped_scenarios().items()]
    for kind, path in [*files, *(("map", path) for path in shipped_maps().values())]:
        jsonschema.Draft202012Validator(balancer.json_schema(kind)).validate(tomllib.loads(path.read_text("utf-8")))


def test_odds(raid, cli):
    chances = balancer.odds(raid, ["gunner", "sniper"], "depot", range=2)
    assert chances.outcomes["destroyed"] == 1 - Fraction(3, 6) * Fraction(4, 6)
    assert chances.frame.chance.sum() == 1
    far = cli(f"odds {raid} gunner --range 3 sniper --target depot --set units.sniper.attack=1 --json").json
    assert (far["modifiers"], far["outcomes"][0]["fraction"]) == ([{"name": "sniper", "value": 1}], "1/6")
    assert "missed 100.0% 1" in cli(f"odds {raid} --at-night gunner --range=1 --target depot").words
    assert "--at-night Nothing can be seen." in cli(f"odds {raid}").words


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("gunner --target depot --rang 2", "Did you mean 'range'"),
        ("gunner --target depot --range far", "--range: should be a whole number"),
        ("gunner --target depot --range", "needs a value"),
        ("guner --target depot", "Did you mean 'gunner'"),
        ("gunner depot", "--target"),
    ],
)
def test_bad_odds(raid, cli, words, message):
    done = cli(f"odds {raid} {words}")
    assert done.status == 2
    assert message in done.err


def test_an_unknown_game():
    with pytest.raises(InputError, match="unknown game 'chess'"):
        balancer.odds("chess", "pawn", "king")
