"""The referee watches logged games, and catches planted faults."""

import copy
from collections import Counter

import pytest

import balancer

from .helpers import NAMES, replays
from .referee import Foul, Referee

OTHER_RULINGS = {
    "rulings.cover-depth": 1,
    "rulings.drones-fly": False,
    "rulings.heavy-reaction": False,
    "rulings.berserk-exits": True,
    "rulings.bunker-from-air": False,
}


def training(referee):
    a, b = referee.is_beaten("a"), referee.is_beaten("b")
    return "draw" if a and b else "Team A victory" if b else "Team B victory" if a else None


def delaying_action(referee):
    fit = [it for it in referee.of_side("combine") if it.role == "suit" and it.kind not in ("d3", "d4")]
    if sum(it.fate == "exit" for it in fit) >= 6:
        levels = ["decisive Combine victory"] * 8 + ["marginal Combine victory"] * 3 + ["draw"] * 3
        return (levels + ["marginal Paneuropean victory"] * 3)[referee.turn - 1]
    hopeless = sum(it.fate != "destroy" for it in fit) < 6 or (referee.turn, referee.side) == (17, "paneuropean")
    return "decisive Paneuropean victory" if hopeless else None


def cp_alpha(referee):
    if any(it.kind == "command-post" and it.fate == "destroy" for it in referee.units.values()):
        return "Combine victory"
    dead = all(it.fate == "destroy" for it in referee.of_side("combine"))
    return "Paneuropean victory" if dead or (referee.turn, referee.side) == (9, "paneuropean") else None


def scrap_iron_hill(referee):
    values = {"standard": 1, "heavy-weapon": 1, "drone": 2, "ranger": 2, "assault": 2, "command": 4}
    losses = Counter()
    for unit in referee.units.values():
        losses[unit.side] += values[unit.built] * (unit.fate == "destroy")
    holding = [side for side in losses if not referee.is_beaten(side)]
    if len(holding) != 1:
        return None if holding else "draw"
    decisive = losses[holding[0]] < (losses.total() - losses[holding[0]]) / 2
    return f"{'decisive ' * decisive}{holding[0].title()} victory"


RESULTS = dict(zip(NAMES, (training, delaying_action, cp_alpha, scrap_iron_hill), strict=True))


def happenings(events):
    return {(event["event"], event.get("moment") or (event.get("check") and event["result"])) for event in events}


@pytest.mark.parametrize("name", NAMES)
def test_two_hundred_games(name):
    scenario = balancer.load(f"battlesuit/{name}")
    first, second = scenario.sides
    optional = {f"sides.{first}.suit-integrity": True, f"sides.{second}.improved-detection": True}
    optional |= {f"sides.{side}.command-control": True for side in scenario.sides}
    optional |= {f"sides.{first}.forces.command": 2}
    variant = balancer.load(scenario, OTHER_RULINGS | optional)
    mixed = [{first: "random", second: "regular"}, {first: "regular", second: "random"}]
    sessions = [(scenario, 80, "regular"), (scenario, 20, "novice"), (scenario, 15, "random")]
    sessions += [(scenario, 20, skill) for skill in mixed] + [(variant, 30, "regular"), (variant, 15, "random")]
    seen = set()
    for seed, (played, games, skill) in enumerate(sessions):
        for replay in replays(played, games, skill, seed):
            assert (Referee(played, replay.events).watch(RESULTS[name]) or "unfinished") == replay.level
            seen |= happenings(replay.events)
    assert sum(games for _, games, _ in sessions) == 200
    assert seen >= {("attack", moment) for moment in ("own-turn", "opening", "interrupt", "closing")}
    assert seen >= {("morale", fit) for fit in ("paranoia", "berserk", "fright", "self-destruct", "shock", "shaken")}
    assert seen >= {(event, None) for event in ("target", "breach-roll", "command")}


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("training", {"modifiers.uphill": 0}),
        ("training", {"modifiers.range-step": 11}),
        ("training", {"modifiers.spillover": -4}),
        ("training", {"cover.woods.cost": 1}),
        ("training", {"cover.woods.height": 2}),
        ("training", {"rulings.cover-depth": 1}),
        ("training", {"units.standard.move": 6}),
        ("training", {"units.heavy-weapon.move": 0}),
        ("training", {"units.ranger.damage": ["d2", "d2", "d3"]}),
        ("training", {"combat.strength-4.roll-7": "NE"}),
        ("training", {"morale.shock.roll-3": "shaken"}),
        ("training", {"sides.a.suit-integrity": True}),
        ("training", {"units.d2.damaged": False}),
        ("scrap-iron-hill", {"sides.combine.first-wave": 11}),
        ("scrap-iron-hill", {"leftovers-lost": False}),
        ("scrap-iron-hill", {"rulings.berserk-exits": True}),
    ],
    ids=str,
)
def test_a_kernel_playing_by_a_wrong_rule_is_caught(name, fault):
    true = balancer.load(f"battlesuit/{name}")
    with pytest.raises(Foul):
        for replay in replays(balancer.load(true, fault), 100):
            Referee(true, replay.events).watch()


def is_reaction(event):
    return event.get("moment") == "closing" and event["result"] == "NE" and not event["spillover"]


@pytest.mark.parametrize(
    ("wanted", "forged"),
    [
        pytest.param(is_reaction, lambda event: [event, event], id="reacting twice"),
        pytest.param(lambda it: it.get("result") == "recovery", lambda it: [], id="no morale check"),
        pytest.param(lambda it: it["event"] == "shock", lambda it: [], id="shock ignored"),
        pytest.param(lambda it: it["event"] == "target", lambda it: [it, it], id="targeting twice"),
        pytest.param(lambda it: it.get("spillover"), lambda it: [], id="no spillover"),
        pytest.param(lambda it: it.get("cost"), lambda it: [it | {"hex": "L-15"}], id="teleporting"),
        pytest.param(lambda it: it.get("seen") is False, lambda it: [it | {"seen": True}], id="seeing through a hill"),
    ],
)
def test_a_forged_log_is_caught(wanted, forged):
    scenario = balancer.load("battlesuit/training")
    events = next(copy.copy(it.events) for it in replays(scenario, 50) if any(map(wanted, it.events)))
    position = next(position for position, event in enumerate(events) if wanted(event))
    Referee(scenario, events).watch()
    events[position : position + 1] = forged(events[position])
    with pytest.raises(Foul):
        Referee(scenario, events).watch()
