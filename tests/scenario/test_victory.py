"""The kernel's counters and tests, against a plain reading of each condition on the game's own log."""

import operator
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import balancer
from balancer.scenario.aims import aims_of
from tests.toy import SKIRMISH

VALUE, ATTACK = {"gunner": 2, "sniper": 3, "depot": 5}, {"gunner": 3, "sniper": 2, "depot": 0}
COMPARE = {"at-least": operator.ge, "more-than": operator.gt, "at-most": operator.le, "fewer-than": operator.lt}
BASE = balancer.load(SKIRMISH, {
    "turns": 11,
    "sides.red.exits": "north edge",
    "sides.red.groups.late": {"forces": {"sniper": 2}, "enter": "south edge", "arrives": 3},
    "sides.blue.forces.depot": 1,
    "objectives": {"hill": {"at": "0401", "holder": "blue"}, "ford": {"at": "0410"}},
    "points": [
        {"side": "red", "for": "destroyed"},
        {"side": "red", "for": "exited", "each": 1.5, "units": "gunner", "to-turn": 10},
        {"side": "blue", "for": "destroyed", "each": 4, "groups": "late"},
        {"side": "blue", "for": "held", "each": 2},
    ],
})  # fmt: skip

sides = st.sampled_from(["red", "blue"])
bounds = st.sampled_from(list(COMPARE))
counts = st.builds(
    lambda measure, side, bound, number, rest: {measure: side, bound: number, **rest},
    st.sampled_from(["destroyed", "exited", "remaining", "surviving"]),
    sides,
    bounds,
    st.integers(0, 5) | st.sampled_from(["50%", "100%"]),
    st.sampled_from([{}, {"units": "sniper"}, {"except": "armed"}, {"groups": "main"}, {"adding": "attack"}]),
)
others = st.builds(
    lambda measure, side, bound, number: {measure: side, bound: number},
    st.sampled_from(["points", "lead", "held"]),
    sides,
    bounds,
    st.integers(-2, 6),
)
conditions = st.recursive(
    counts | others | st.just({"turn": {"at-most": 10}}) | st.just({"lead": "red", "ratio": 2, "more-than": 0}),
    lambda inner: (
        st.fixed_dictionaries({"not": inner})
        | st.dictionaries(
            st.sampled_from(["all", "any"]), st.lists(inner, min_size=1, max_size=3), min_size=1, max_size=1
        )
    ),
    max_leaves=5,
)


def ending(replay):
    units, holders = {}, {}
    for event in replay.events:
        if event["event"] == "muster":
            units[event["unit"]] = event | {"fate": "remaining"}
        elif event["event"] in ("destroy", "exit"):
            units[event["unit"]] |= {"fate": event["event"] + "ed", "turn": event["turn"]}
        elif event["event"] == "site":
            holders[event["objective"]] = event["side"]
    units, holders = list(units.values()), list(holders.values())
    dead = [unit for unit in units if unit["fate"] == "destroyed"]
    red = sum(VALUE[unit["kind"]] for unit in dead if unit["side"] == "blue")
    red += sum(1.5 for u in units if (u["fate"], u["kind"]) == ("exited", "gunner") and u["turn"] <= 10)
    blue = sum(4 for unit in dead if unit["group"] == "late") + 2 * holders.count("blue")
    return units, holders, {"red": red, "blue": blue}, replay.turns


def is_true(condition, end):
    units, holders, points, turn = end
    (head, side), *_ = condition.items()
    if head in ("all", "any"):
        return {"all": all, "any": any}[head](is_true(part, end) for part in side)
    if head in ("not", "turn"):
        return not is_true(side, end) if head == "not" else turn <= side["at-most"]
    picked = [
        (unit["fate"], ATTACK[unit["kind"]] if "adding" in condition else 1)
        for unit in units
        if unit["side"] == side
        and condition.get("units", unit["kind"]) == unit["kind"]
        and condition.get("groups", unit["group"]) == unit["group"]
        and not ("except" in condition and ATTACK[unit["kind"]])
    ]
    value = {
        "held": holders.count(side),
        "points": points[side],
        "lead": points[side] - condition.get("ratio", 1) * points["red" if side == "blue" else "blue"],
        "surviving": sum(amount for fate, amount in picked if fate != "destroyed"),
    }.get(head, sum(amount for fate, amount in picked if fate == head))
    ((bound, number),) = ((bound, condition[bound]) for bound in COMPARE if bound in condition)
    if isinstance(number, str):
        number = Fraction(int(number[:-1]), 100) * sum(amount for _, amount in picked)
    return COMPARE[bound](value, number)


@given(conditions, conditions)
def test_the_first_level_that_fits_is_the_result(first, second):
    levels = [{"level": "one", "winner": "red", "when": first}, {"level": "two", "winner": "blue", "when": second}]
    scenario = balancer.load(BASE, {"victory": levels})
    for game in range(6):
        replay = balancer.replay(scenario, game, skill="regular")
        fits = [level["level"] for level in levels if is_true(level["when"], ending(replay))]
        assert replay.level == [*fits, "draw"][0]


@pytest.mark.parametrize(
    ("when", "winner"),
    [
        pytest.param({"destroyed": "blue"}, "unfinished", id="it could still happen"),
        pytest.param({"destroyed": "blue", "at-most": 0}, "unfinished", id="it could stop being so"),
        pytest.param({"turn": {"at-least": 1}}, "red", id="it can never stop being so"),
        pytest.param({"not": {"turn": {"at-least": 1}}}, "blue", id="it can never come about"),
    ],
)
def test_the_cap_leaves_a_game_unfinished_unless_its_winner_is_settled(when, winner):
    levels = [{"level": "one", "winner": "red", "when": when}, {"level": "two", "winner": "blue"}]
    assert balancer.replay(balancer.load(SKIRMISH, {"cap": 1, "victory": levels}), skill="regular").winner == winner


def test_aims_come_from_the_conditions():
    away = {"all": [{"exited": "red", "units": "gunner", "at-least": 2}, {"turn": {"at-most": 9}}]}
    burnt = {"all": [{"destroyed": "blue", "units": "depot"}, {"held": "red"}, {"turn": {"at-most": 10}}]}
    levels = [{"level": "away", "winner": "red", "when": away}, {"level": "burnt", "winner": "red", "when": burnt}]
    aims = aims_of(balancer.load(BASE, {"victory": levels}), "red")
    assert (aims.exit.tolist(), aims.destroy.tolist(), aims.hold.tolist()) == ([0.5, 0, 0], [0, 0, 1], [0.5, 0.5])
    assert (aims.hurry, aims.deadline, aims.exit_hexes.sum(), aims.plays_for_points) == (9, 10, 8, False)


def test_a_budget_is_spent_by_its_shares():
    """With equal shares, 12 buys 6 gunners at 1 and 4 snipers at 1.5."""
    units = balancer.run(balancer.load(SKIRMISH, {"sides.blue.budget": 12}), 5, skill="regular").to_dict()
    assert {kind: it["fielded"] for kind, it in units["sides"]["blue"]["units"].items()} == {"gunner": 7, "sniper": 4}
