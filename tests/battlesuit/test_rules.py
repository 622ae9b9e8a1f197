"""The rulebook's numbers and examples. The referee checks that play follows them."""

from fractions import Fraction

import hypothesis.strategies as st
import numpy as np
import pytest
from hypothesis import given

import balancer
from balancer.games.battlesuit import arrays
from balancer.games.battlesuit.arrays import ON_TOP
from balancer.games.battlesuit.state import JUMP_HIGH

from .helpers import made, pinned
from .referee.field import Field, point
from .referee.table import Unit

TRAINING = balancer.load("battlesuit/training")
PRINTED_TABLE = """
10 -1 -1 -1/S -1/S -2/S -2/S -3/S X X X X
9 S -1 -1 -1/S -1/S -2/S -2/S -3/S X X X
8 S S -1 -1 -1/S -1/S -2/S -2/S -3/S X X
7 S S S -1 -1 -1/S -1/S -2/S -2/S -3/S X
6 NE S S S -1 -1 -1/S -1/S -2/S -3/S X
5 NE NE NE S S -1 -1 -1/S -2/S -3/S X
4 NE NE NE NE S S -1 -1/S -2/S -3/S X
3 NE NE NE NE NE S S -1 -1/S -2/S X
2 NE NE NE NE NE NE S -1 -1/S -1/S X
1 NE NE NE NE NE NE NE S S -1/S -3/S
0 NE NE NE NE NE NE NE NE S -1/S -2/S
"""


def test_2_00_the_map():
    board = TRAINING.board
    assert (board.label(0), board.label(len(board) - 1), len(board)) == ("A-1", "W-30", 690)
    assert set(board.height.tolist()) == {1, 2, 3, 4, 5, 6}
    assert [board.label(hex) for hex in board.neighbours[board.find("B-2")]] == [
        "B-1",
        "C-2",
        "C-3",
        "B-3",
        "A-3",
        "A-2",
    ]


@pytest.mark.parametrize(
    ("kind", "counter", "damage", "value"),
    [
        ("standard", (8, 2, 5), "d2 d3 d4", 1),
        ("assault", (10, 3, 6), "d1 d2 d3", 2),
        ("command", (10, 4, 6), "d1 d2 d3", 4),
        ("ranger", (8, 5, 7), "d1 d2 d3", 2),
        ("d1", (6, 2, 5), "d2 d3 d4", 1),
        ("d2", (5, 1, 4), "d3 d4 X", 1),
        ("d3", (3, 0, 3), "d4 X X", 1),
        ("d4", (0, 0, 2), "X X X", 1),
        ("unarmored-4", (4, 0, 2), "", 0.2),
        ("unarmored-3", (3, 0, 2), "", 0.2),
        ("drone", (0, 8, 8), "", 2),
        ("heavy-weapon", (14, 2, -1), "", 1),
    ],
)
def test_3_01_to_3_03_counters(kind, counter, damage, value):
    unit = TRAINING.spec.units[kind]
    assert ((unit.attack, unit.ecm, unit.move), unit.damage, unit.value) == (counter, damage.split(), value)


def test_4_01_cover_costs_two():
    assert [cover["cost"] for cover in TRAINING.spec.cover.model_dump().values()] == [2, 2, 2]


def test_6_04_the_example():
    situation = {"targeted": True, "rise": 1, "ecm": 5, "cover": "woods", "distance": 11}
    assert arrays.strength(TRAINING, 8, **situation) == 1


@pytest.mark.parametrize(
    ("situation", "change"),
    [
        ({"targeted": True}, 3),
        ({"rise": -1}, 1),
        ({"rise": 4}, -1),
        ({"rise": 4, "airborne": True}, 0),
        ({"ecm": 8}, -8),
        ({"reaction": True}, -2),
        ({"cover": "bunker"}, -7),
        ({"cover": "hard-cover"}, -5),
        ({"cover": "woods"}, -3),
        pytest.param({"cover": "woods", "airborne": True}, 0, id="2.02 no cover in the air"),
        ({"shaken": True}, -2),
        ({"seen": False, "rise": -3}, -5),
        pytest.param({"shaken": True, "targeted": True}, -2, id="6.042 no targeting for the shaken"),
        pytest.param({"reaction": True, "targeted": True}, -2, id="6.053 nor in reaction"),
        pytest.param({"seen": False, "targeted": True}, -2, id="6.056 indirect fire"),
        pytest.param({"spillover": True, "targeted": True}, -5, id="6.09 no targeting"),
        pytest.param({"spillover": True, "seen": False}, -5, id="6.09 only one -5"),
        pytest.param({"detection": True}, 2, id="8.01"),
    ],
    ids=str,
)
def test_6_04_modifiers(situation, change):
    assert arrays.strength(TRAINING, 8, **situation) == 8 + change


def test_6_04_range():
    assert arrays.modifiers(TRAINING, distance=[0, 10, 11, 20, 21, 30, 31])["range"].tolist() == [
        0,
        0,
        -1,
        -1,
        -2,
        -2,
        -3,
    ]


def test_6_02_no_weapon():
    assert arrays.result(TRAINING, arrays.strength(TRAINING, 0, targeted=True), 12) == "NE"


def test_6_041_the_table():
    rows = {int(line.split()[0]): line.split()[1:] for line in PRINTED_TABLE.strip().splitlines()}
    rows |= {17: rows[10], -1: ["NE"] * 11}
    assert arrays.result(TRAINING, np.array([*rows])[:, None], np.arange(2, 13)).tolist() == [*rows.values()]


def test_a_table_cell_can_be_changed():
    changed = balancer.load(TRAINING, {"combat.strength-7.roll-2": -1, "combat.strength-0.roll-12": "x"})
    assert arrays.result(changed, [7, 0, 7], [2, 12, 3]).tolist() == ["-1", "X", "S"]


def test_6_042_the_morale_tables():
    morale = TRAINING.spec.morale.model_dump()
    assert " ".join(morale["shock"].values()) == "panic panic stunned stunned shaken recovery recovery"
    assert " ".join(morale["panic"].values()) == "paranoia paranoia berserk fright self-destruct shock recovery"


def column(folder, cells, changes=None):
    return made(folder, cells.split(), pinned(standard="A-1"), pinned(standard="A-1"), changes)


@pytest.mark.parametrize(
    ("cells", "heights", "seen"),
    [
        pytest.param("1 1 1 1 1", (0, 0), True, id="flat"),
        pytest.param("1 1 2 1 1", (0, 0), False, id="6.07 a point on the line blocks"),
        pytest.param("2 1 2 1 1", (0, 0), True, id="just under it"),
        pytest.param("3 1 3 1 3", (0, 0), True, id="a hilltop at 3 counts as 3"),
        pytest.param("4 1 3H 1 4", (0, 0), False, id="as 5 with hard cover"),
        pytest.param("5 1 3H 1 5", (0, 0), True, id="and no more"),
        pytest.param("5 1 3W 1 5", (0, 0), False, id="as 6 with woods"),
        pytest.param("6 1 3W 1 6", (0, 0), True, id="and no more than that"),
        pytest.param("1W 1 1 1 1H", (0, 0), True, id="6.072 out of and into cover"),
        pytest.param("1W 1W 1 1 1", (0, 0), False, id="6.072 not through more"),
        pytest.param("1 1 3 1 1", (2, 0), False, id="4.06 a jump adds its chit"),
        pytest.param("1 1 3 1 1", (3, 0), True, id="4.06 high enough"),
        pytest.param("1W 1 4 1 1", (1, 0), False, id="4.06 +1 over woods is level 5"),
        pytest.param("1W 1 4 1 2", (1, 0), True, id="4.06 and no lower"),
        pytest.param("1H 1 3 1 1", (1, 0), True, id="4.06 +1 over hard cover is level 4"),
        pytest.param("1H 1 3 1 1", (ON_TOP, 0), False, id="2.02 on top is level 3"),
        pytest.param("1H 1 2 1 1", (ON_TOP, 0), True, id="2.02 and sees over level 2"),
        pytest.param("1 1 1 6W 1", (JUMP_HIGH, 0), True, id="4.061"),
    ],
)
def test_6_07_line_of_sight(tmp_path, cells, heights, seen):
    assert arrays.sees(column(tmp_path, cells), "A-1", "A-5", height=heights[0], other_height=heights[1]) == seen


def test_6_07_well_within_cover(tmp_path):
    wood = made(tmp_path, ["1W 1W 1W"] * 3 + ["1 1 1"], pinned(standard="A-1"), pinned(standard="A-1"))
    assert arrays.sees(wood, ["B-3", "B-4"], "B-2", height=JUMP_HIGH).tolist() == [True, False]


def test_6_071_between_two_points_both_count(tmp_path):
    for rows in (["1 2 1", "1 1 1"], ["1 1 1", "1 2 1"]):
        assert not arrays.sees(made(tmp_path, rows, pinned(standard="A-1"), pinned(standard="A-1")), "A-2", "C-2")


@pytest.mark.parametrize("map", ["battlesuit/stand-in", "battlesuit/generated-1", "battlesuit/generated-2"])
def test_6_072_the_example(map):
    scenario = balancer.load(TRAINING, {"map": map})
    assert arrays.sees(scenario, "E-1", ["J-1", "D-7", "E-7"]).tolist() == [True, False, False]
    assert scenario.board.has_terrain("woods")[[scenario.board.find(it) for it in ("E-1", "J-1")]].tolist() == [1, 0]


def test_the_ruling_on_cover_depth(tmp_path):
    lines = ("1W 1W 1 1 1", "1 1W 1 1 1", "1W 1W 1W 1 1")
    seen = [arrays.sees(column(tmp_path, cells, {"rulings.cover-depth": 1}), "A-1", "A-5") for cells in lines]
    assert seen == [True, False, False]


@pytest.mark.parametrize(("depth", "heights"), [(0, (0, 0)), (0, (1, 0)), (0, (2, 1)), (1, (0, 0))])
def test_sight_is_symmetric_for_all_pairs(depth, heights):
    scenario, points = balancer.load(TRAINING, {"rulings.cover-depth": depth}), np.arange(690)
    there = arrays.sees(scenario, points[:, None], points, height=heights[0], other_height=heights[1])
    back = arrays.sees(scenario, points[:, None], points, height=heights[1], other_height=heights[0])
    assert (there == back.T).all()
    assert 0.1 < there.mean() < 0.9


FIELD = Field(TRAINING.board, TRAINING.spec.as_written())


@given(st.lists(st.tuples(*[st.integers(0, 689)] * 2, *[st.integers(0, 8)] * 2), min_size=20, max_size=20))
def test_sight_agrees_with_the_straightedge(pairs):
    def man(hex, jump):
        return Unit("", "", "", "", "", "suit", at=point(TRAINING.board.label(hex)), jump=jump)

    one, other, height, other_height = np.array(pairs).T
    seen = arrays.sees(TRAINING, one, other, height=height, other_height=other_height)
    assert seen.tolist() == [FIELD.sees(man(a, up), man(b, other_up)) for a, b, up, other_up in pairs]


def chances(attackers, target, **options):
    return balancer.odds("battlesuit", attackers, target=target, **options).outcomes


def test_6_041_results_by_kind_of_defender():
    assert chances(["unarmored-4"], "unarmored-3") == {"no effect": Fraction(10, 36), "destroyed": Fraction(26, 36)}
    assert chances(["assault"], "drone") == {"no effect": Fraction(26, 36), "destroyed": Fraction(10, 36)}
    assert chances(["d3"], "heavy-weapon")["destroyed"] == Fraction(3, 36)
    assert chances(["d3"], "standard") == {
        "no effect": Fraction(26, 36),
        "shocked": Fraction(7, 36),
        "damaged to d2, shocked": Fraction(2, 36),
        "damaged to d4, shocked": Fraction(1, 36),
    }


def test_6_08_a_carried_weapon():
    found = chances(["unarmored-4"], "standard", carrying="heavy-weapon")  # strength 0: -1/S on 11, -2/S on 12
    assert found["shocked, weapon wrecked"] == Fraction(3, 36) * Fraction(2, 6)
    assert found["damaged to d2, shocked, weapon wrecked"] == Fraction(2, 36) * Fraction(1, 6)
    assert found["damaged to d3, shocked"] == Fraction(1, 36) * Fraction(3, 6)


def test_8_02_suit_integrity():
    assert chances(["d3"], "standard", suit_integrity=True)["destroyed"] == Fraction(2, 36) / 3 + Fraction(1, 36)
    assert chances(["d3"], "d1", suit_integrity=True)["destroyed"] == Fraction(3, 36)


def test_6_06_two_shots_are_resolved_in_turn():
    assert chances(["unarmored-4"] * 2, "unarmored-3")["no effect"] == Fraction(10, 36) ** 2


@pytest.mark.parametrize(
    ("name", "forces"),
    [
        ("training", ["4 standard, 1 assault, 1 ranger, 1 heavy-weapon"] * 2),
        (
            "delaying-action",
            [
                "12 standard, 2 assault, 1 command, 3 heavy-weapon",
                "4 standard, 2 assault, 1 ranger, 2 heavy-weapon, 2 drone",
            ],
        ),
        ("cp-alpha", ["2 standard, 1 d1, 1 command, 1 assault", "10 unarmored-4, 15 unarmored-3"]),
        (
            "scrap-iron-hill",
            [
                "12 standard, 4 assault, 1 ranger, 1 command, 4 heavy-weapon, 2 drone",
                "12 standard, 3 ranger, 2 assault, 1 command, 3 heavy-weapon, 2 drone",
            ],
        ),
    ],
)
def test_9_01_to_9_04_forces(name, forces):
    sides = balancer.load(f"battlesuit/{name}").spec.sides.values()
    assert [", ".join(f"{count} {kind}" for kind, count in side.forces.items()) for side in sides] == forces


def test_9_02_zones():
    scenario = balancer.load("battlesuit/delaying-action")
    board = scenario.board
    assert (scenario.places.mask(["north"]) == (board.row <= 6 + (board.column - 1) // 2)).all()
    assert [board.label(hex) for hex in scenario.places.mask(["approach"]).nonzero()[0]] == [
        f"{letter}-30" for letter in "EFGHIJKLMNOPQ"
    ]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: arrays.sees(TRAINING, "Z-99", 0), "not a point"),
        (lambda: arrays.sees(TRAINING, [0, 690], 0), "from 0 to 689"),
        (lambda: arrays.sees(TRAINING, -1, 0), "from 0 to 689"),
        (lambda: arrays.sees(TRAINING, 0.5, 0), "whole numbers"),
        (lambda: arrays.sees(TRAINING, [0, 1], [0, 1, 2]), "broadcast"),
        (lambda: arrays.sees(TRAINING, "J-1", 0, height=ON_TOP), "hard cover"),
        (lambda: arrays.sees("battlesuit/training", 0, 0), "balancer.load"),
        (lambda: arrays.strength(TRAINING, 8, cover="swamp"), "woods"),
        (lambda: arrays.result(TRAINING, 5, 13), "from 2 to 12"),
        (lambda: chances(["drone"], "standard"), "no weapon"),
        (lambda: chances(["standard"], "rangr"), "ranger"),
        (lambda: chances(["standard"], "d1", airborne=True, cover="woods"), "no cover"),
        (lambda: balancer.load(TRAINING, {"units.standard.damage": ["d2", "drone", "X"]}), "suit type"),
        (lambda: balancer.load(TRAINING, {"units.scout.attack": 5}), "like"),
        (lambda: balancer.load(TRAINING, {"sides.a.forces.bunker": 1}), "cannot enter"),
        (lambda: balancer.load(TRAINING, {"sides.a.hard-cover-at": "A-2"}), "more counters"),
        (lambda: balancer.load(TRAINING, {"sides.a.hard-cover-at": "A-1"}), "already"),
        (lambda: balancer.load(TRAINING, {"combat.strength-3.roll-7": "-4"}), "-3/S"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(balancer.InputError, match=words):
        call()
