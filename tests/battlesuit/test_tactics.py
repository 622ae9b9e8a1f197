"""Things that any sensible player does, each on ground made to show it."""

import pytest

from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player
from balancer.simulate.replay import replay_of

from .helpers import made, pinned, replays
from .referee import Referee

ONE_HOUSE = ["1 1 1 1 1"] * 7 + ["1 1 1H 1 1"]
HOUSE = "C-8"
GAMES = 10
TWO_VALLEYS = ["1 1 1 1 1 1 6 1 1 1 1 1 1"] * 18
"""A ridge runs down column G."""
SENTRIES = {"sentry": {"like": "unarmored-4", "move": 0}}
ESCAPE = [
    {"level": "away", "winner": "a", "when": {"exited": "a", "at-least": 1}, "at-once": True},
    {"level": "held", "winner": "b"},
]
RAID = [
    {"level": "wrecked", "winner": "a", "when": {"destroyed": "b", "units": "command-post"}, "at-once": True},
    {"level": "held", "winner": "b"},
]


def deeds(scenario, game=0, **weights):
    """What side a does in a refereed game, with the default weights but for these."""
    events = replay_of(Match(scenario, [(Player(plans=(Plan(weights),)), Player())]), game).events
    Referee(scenario, events).watch()
    return [it for it in events if it.get("side") == "a"]


def halts(events, kind):
    """Where the first unit of a kind ends each turn in which it moves, as {turn: (column, row)}."""
    unit = next(it["unit"] for it in events if it["event"] == "muster" and it["kind"] == kind)
    steps = [it for it in events if it["event"] in ("place", "move") and it["unit"] == unit]
    return {it["turn"]: (it["hex"][0], int(it["hex"][2:])) for it in steps}


def places(scenario, kind):
    """Where side a's units of a kind come onto the map."""
    found = []
    for replay in replays(scenario, GAMES):
        own = [it for it in replay.events if it.get("side") == "a"]
        units = {it["unit"] for it in own if it["event"] == "muster" and it["kind"] == kind}
        found += [it["hex"] for it in own if it["event"] == "place" and it["unit"] in units]
    return found


def test_men_enter_under_cover_though_a_friend_is_there(tmp_path):
    entering = {"enter": "south edge", "forces": {"standard": 2}}
    assert places(made(tmp_path, ONE_HOUSE, entering, pinned(assault="C-1")), "standard") == [HOUSE] * 2 * GAMES


def test_the_heavy_weapon_has_first_choice_of_cover(tmp_path):
    squad = {"set-up": "south edge", "forces": {"standard": 3, "ranger": 1, "heavy-weapon": 1}}
    assert places(made(tmp_path, ONE_HOUSE, squad, pinned(assault="C-1")), "heavy-weapon") == [HOUSE] * GAMES


@pytest.mark.parametrize(("guarded", "open_valley"), [("C", "HIJKLM"), ("K", "ABCDEF")])
def test_a_runner_takes_the_valley_that_is_not_guarded(tmp_path, guarded, open_valley):
    """From the ridge's foot he can see nobody, so only the route ahead tells the valleys apart."""
    rows = [*TWO_VALLEYS[:11], " ".join("6" * 13), *TWO_VALLEYS[:6]]
    runner = {"exits": "north edge"} | pinned(d4="G-18")
    sentries = pinned(sentry=f"{guarded}-2 {guarded}-3 {guarded}-4")
    scenario = made(tmp_path, rows, runner, sentries, {"units.d4.move": 5}, units=SENTRIES, victory=ESCAPE, turns=5)
    for game in range(GAMES):
        events = deeds(scenario, game, flank_pull=0)
        assert all(column in open_valley for column, row in halts(events, "d4").values() if 1 < row < 12)
        assert any(it["event"] == "exit" for it in events)


def test_a_man_who_cannot_reach_the_bunker_in_time_stays_to_fight(tmp_path):
    """It is 17 points away, which takes a standard suit four turns."""
    for turns, sets_off in ((3, False), (4, True)):
        post = pinned(command_post="A-1", sentry="A-16")
        scenario = made(
            tmp_path, ["1"] * 17 + ["1H"], pinned(standard="A-18"), post, units=SENTRIES, victory=RAID, turns=turns
        )
        assert (1 in halts(deeds(scenario, pausing=0), "standard")) == sets_off


@pytest.mark.parametrize(("watcher", "height"), [("unarmored-3", "high"), ("assault", 0)])
def test_men_enter_high_to_fire_over_a_ridge_unless_reaction_fire_could_hurt(tmp_path, watcher, height):
    """In reaction at a standard suit, the one has a strength of 3 - 2 - 2 and the other of 10 - 2 - 2."""
    entering = {"enter": "south edge", "forces": {"standard": 1}}
    events = deeds(made(tmp_path, ["1", "1", "6", "1", "1"], entering, pinned(**{watcher: "A-1"})))
    assert next(it["jump"] for it in events if it["event"] == "place") == height
    if height:
        assert next(it["seen"] for it in events if it["event"] == "attack")
        assert [it["jump"] for it in events if it["event"] == "move" and it["turn"] == 1][-1] in (0, 1)


@pytest.mark.parametrize(("attack", "shared"), [(8, True), (18, False)])
def test_men_share_a_house_only_where_spillover_could_not_hurt(tmp_path, attack, shared):
    """Spillover into hard cover has 5 + 5 + 2 less than the attack."""
    rows, gun = ["1 1"] * 7 + ["1H 1H"], {"gun": {"like": "unarmored-4", "attack": attack, "move": 0}}
    scenario = made(tmp_path, rows, pinned(standard="A-8 A-8"), pinned(gun="A-1"), units=gun)
    events = deeds(scenario, crowding=0, spillover=24, rest=100, standing=0, whim=1, cover=100)
    steps = [it["hex"] for it in events if it["event"] == "move" and it["turn"] == 1]
    assert steps[:1] == ([] if shared else ["B-8"])


def test_a_fast_man_does_not_outrun_the_heavy_weapon(tmp_path):
    squad = pinned(standard="A-60", heavy_weapon="A-60", ranger="B-60")
    scenario = made(
        tmp_path, ["1 1"] * 60, squad, pinned(sentry="A-1 A-2 B-1 B-2"), {"units.sentry.ecm": 15}, units=SENTRIES
    )
    events = deeds(scenario, closing=120, standoff=0, van=2, cohesion=0, whim=1, crowding=0)
    weapon, ranger = halts(events, "standard"), halts(events, "ranger")
    assert weapon[3][1] == 60 - 3 * 4
    assert 44 <= ranger[3][1] <= 50  # On his own he would be at 60 - 3 * 7.


def test_defenders_set_up_where_they_see_the_way_to_the_bunker(tmp_path):
    raider = {"enter": "south edge", "forces": {"standard": 1}}
    victory = [
        {**RAID[0], "winner": "b", "when": {"destroyed": "a", "units": "command-post"}},
        {"level": "held", "winner": "a"},
    ]
    for post, valley in (("A-1", "ABCDEFG"), ("M-1", "GHIJKLM")):
        guards = {"set-up": "north edge", "forces": {"sentry": 1}, "groups": {"works": pinned(command_post=post)}}
        scenario = made(tmp_path, TWO_VALLEYS, guards, raider, units=SENTRIES, victory=victory, turns=6)
        for game in range(GAMES):
            events = deeds(scenario, game, watch=96, guard=0, vista=-16, flank_pull=0)
            assert halts(events, "sentry")[0][0] in valley
