import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import balancer
from balancer import InputError
from balancer.scenario.layers import leaves, parse_value
from balancer.scenario.memory import remembered
from tests.toy import SKIRMISH

TEXT = SKIRMISH.read_text()


def written(folder, text, name="mine.toml"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


def test_a_file_holds_only_what_differs(tmp_path):
    written(tmp_path, TEXT, "base.toml")
    scenario = balancer.load(written(tmp_path, 'extends = "base.toml"\nsides.red.forces.sniper = 2'))
    assert scenario.spec.sides["red"].forces == {"gunner": 4, "sniper": 2}
    assert scenario.fingerprint == balancer.load(SKIRMISH, {"sides.red.forces.sniper": 2}).fingerprint


def test_set_reaches_into_lists_and_takes_keys_away():
    changes = {"victory.2.when.at-most": 1, "sides.red.enter": "unset", "sides.red.set-up": 105}
    spec = balancer.load(SKIRMISH, changes).spec
    assert [level.when.at_most for level in spec.victory] == [0, 1]
    assert (spec.sides["red"].enter, spec.sides["red"].set_up) == ([], ["0105"])


def test_a_new_type_follows_the_one_it_is_like():
    changes = {"units.guard": {"like": "gunner", "range": 1}, "units.gunner.attack": 5}
    guard = balancer.load(SKIRMISH, changes).spec.units["guard"]
    assert (guard.attack, guard.range, guard.value) == (5, 1, 2)


def test_a_misspelt_objective_is_not_added(tmp_path):
    path = written(tmp_path, TEXT + '\n[objectives.bridge-1]\nat = "0105"\n')
    with pytest.raises(InputError, match=r"objectives\.brigde-1: .* Did you mean 'bridge-1'"):
        balancer.load(path, {"objectives.brigde-1.at": "0205"})
    meant = {"objectives.bridge-2.at": "0205", "objectives.ridge-1": {"at": "0305"}}
    assert list(balancer.load(path, meant).spec.objectives) == ["bridge-1", "bridge-2", "ridge-1"]


def test_every_listed_key_can_be_set_to_its_own_value():
    scenario = balancer.load(SKIRMISH)
    for key, value in leaves({**scenario.spec.as_written(), "game": {}}):
        assert balancer.load(scenario, {key: value}).fingerprint == scenario.fingerprint


@pytest.mark.parametrize(
    ("key", "value", "part"),
    [("turns", 5, "victory"), ("first", "random", "forces"), ("title", "Mine", None)],
)
@pytest.mark.parametrize("name", [entry["name"] for entry in balancer.list_scenarios()][:1])
def test_an_overridden_part_becomes_the_users(name, key, value, part):
    before = balancer.load(name).spec.provenance.parts()
    after = balancer.load(name, {key: value}).spec.provenance.parts()
    assert after == before | ({part: "user"} if part else {})


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("turn", 5, "--set: turn: unknown key 'turn'. Did you mean 'turns'?"),
        ("Turns", 5, "Did you mean 'turns'?"),
        ("turns", "many", "turns: should be a whole number, but is 'many'."),
        ("turns", 501, "turns: should be less than or equal to 500"),
        ("sides.red.forces.guner", 1, "unknown unit type 'guner'. Did you mean 'gunner'?"),
        ("sides.red.forces.gunner", -1, "sides.red.forces.gunner: should be greater than or equal to 0"),
        ("sides.rad.forces.gunner", 1, "unknown side 'rad'. Did you mean 'red'?"),
        ("sides.red.set_up", "north", "Did you mean 'set-up'?"),
        ("sides.red.set-up", "north", "give set-up or enter, not both"),
        ("sides.red.enter", "sotuh edge", "Did you mean 'south edge'?"),
        ("sides.red.enter", "0999", "there is no hex '0999' on this map, which runs from 0101 to 0810."),
        ("sides.red.at.gunner", ["0110"] * 5, "this pins 5 units"),
        ("sides.red.groups.late.forces.gunner", 1, "say where these units start"),
        ("sides.blue.budget", 600, "this side can have 601 units; the limit is 512."),
        ("sides.blue.buy", ["depot"], "depot has no price"),
        ("units.guner.attack", 2, "units.guner: did you mean 'gunner'?"),
        ("sides.red.cap", 9, "the key cap belongs at the top of the file"),
        ("zones.north.within", 3, "within needs the key near"),
        ("zones.north.rows", "1-3", "zones.north.rows: should be a list of the right length, such as [1, 4]"),
        ("zones.north.rows", [1], "zones.north.rows: this list is too short."),
        ("victory.level", "win", "pick one by number: victory.1.KEY"),
        ("points", [{"side": "red", "for": "destroyed", "by": "north"}], "the key by does not go with destroyed"),
        ("points", [{"side": "red", "for": "exited", "from-turn": 5, "to-turn": 2}], "could never score"),
        ("map", "maps\new.toml", "Write the path with /"),
        ("units.gunner.atack", 2, "Did you mean 'attack'?"),
        ("units.gunner.like", "gunner", "in a circle"),
        ("zones.north.rows", [50, 60], "no hex of this map lies in north"),
        ("zones.nort.rows", [1, 3], "nothing uses this zone. Did you mean 'north'?"),
        ("zones.north.in", "north", "defined by way of itself"),
        ("victory.3.winner", "red", "this list has entries 1 to 2."),
        ("victory.1.winner", "Red", "victory.1.winner: unknown side 'Red'. Did you mean 'red'?"),
        ("victory.1.when.units", "tank", "unknown unit type or tag 'tank'"),
        ("victory.1.when.exited", "red", "exactly one of the keys"),
        ("victory.1.when.by", "north", "the key by does not go with remaining"),
        ("victory.1.when", "unset", "only the last level may have no condition"),
        ("victory.1.when.at-most", "half", "should be a number"),
        ("map", "nowhere.toml", "There is no file nowhere.toml either."),
        ("tiles", [["map"] * 11], "up to 80 columns"),
        ("band", [0.45, 0.55], "in percent"),
        ("game", "chess", "game"),
        ("extends", "other.toml", "extends"),
    ],
)
def test_bad_input_names_the_key_and_the_fix(key, value, message):
    with pytest.raises(InputError, match=re.escape(message)):
        balancer.load(SKIRMISH, {key: value})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("first =", "frist ="), "mine.toml: frist: unknown key 'frist'. Did you mean 'first'?"),
        (TEXT.replace('"duel"', '"dule"'), "mine.toml: game: unknown game 'dule'. Did you mean 'duel'?"),
        (TEXT.replace('"Skirmish"', "“Skirmish”"), "straight quotes"),
        (TEXT.encode("utf-16"), "not UTF-8"),
        ("", "game: this key is missing"),
        ('grid = "01"', "mine.toml: this is a map file."),
        ('extends = "~gone.toml"', "~gone.toml: cannot be read"),
        ('extends = "mine"', "Did you mean 'mine.toml'?"),
        ('# Mine\ngame =\xa0"duel"', r"""The line is 'game =\xa0"duel"'."""),
        ('Extends = "other.toml"', "Did you mean 'extends'?"),
        ('extends = "mine.toml"', "go round in a circle"),
        ('extends = "gone.toml"', "gone.toml: cannot be read"),
    ],
    ids=range(12),
)
def test_bad_files_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        balancer.load(written(tmp_path, text))


@pytest.mark.parametrize(
    ("name", "key", "message"),
    [
        ("ogre/mark-iii", "units.heavy_tank.attack", "unknown unit type 'heavy_tank'. Did you mean 'heavy-tank'?"),
        ("ogre/mark-iii", "units.panzer.attack", "unknown unit type 'panzer'. Choose from"),
        ("grav-armor/kachourban", "sides.imperial.groups.armour.arrives", "did you mean 'armor'?"),
    ],
)
def test_a_misspelt_name_is_not_taken_for_a_new_one(name, key, message):
    with pytest.raises(InputError, match=re.escape(message)):
        balancer.load(name, {key: 3})


def test_the_limit_on_units_counts_prices_as_they_are_paid():
    """A price of 0.019 is paid as 0.01, so 9 buys 900."""
    with pytest.raises(InputError, match="this side can have 901 units"):
        balancer.load(SKIRMISH, {"units.gunner.cost": 0.019, "sides.blue.budget": 9})


def test_a_file_saved_on_windows_is_the_same_scenario(tmp_path):
    saved = written(tmp_path, "\ufeff" + TEXT.replace("\n", "\r\n"))
    assert balancer.load(saved).fingerprint == balancer.load(SKIRMISH).fingerprint


def test_values_on_the_command_line():
    texts = ["3", "0.5", "True", "0101", "south edge", '["a", "b"]', "{ gunner = 2 }"]
    assert list(map(parse_value, texts)) == [3, 0.5, True, "0101", "south edge", ["a", "b"], {"gunner": 2}]


KEYS = [key for key, _ in leaves(balancer.load(SKIRMISH).spec.as_written())]
PREFIXES = sorted({".".join(key.split(".")[:depth]) for key in KEYS for depth in range(1, 6)})
VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "red", "north", "unset", "0101", "5%", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["1", "like", "all"]), inner),
    max_leaves=3,
)


@given(st.lists(st.tuples(st.sampled_from(PREFIXES), VALUES), min_size=10, max_size=10))
def test_any_change_plays_or_is_refused_in_words(changes):
    for key, value in changes:
        try:
            scenario = balancer.load(SKIRMISH, {key: value})
        except InputError:
            continue
        assert balancer.show(scenario)
        assert balancer.run(scenario, 2, skill="regular", jobs=1).count == 2


def test_work_is_remembered_by_the_contents_of_arrays():
    calls = []
    doubled = remembered(2)(lambda row: calls.append(row.tolist()) or 2 * row)
    results = [doubled(np.array(row)).tolist() for row in ([1], [2], [1], [3], [1], [2])]
    assert results == [[2], [4], [2], [6], [2], [4]]
    assert calls == [[1], [2], [3], [2]]
