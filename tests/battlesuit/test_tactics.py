"""Things that any sensible player does, each on ground made to show it."""

import pytest

from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player
from balancer.simulate.replay import replay_of

from .helpers import ELIMINATION, made, pinned, replays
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
GETAWAY = [
    {"level": "away", "winner": "b", "when": {"exited": "b", "at-least": 1}, "at-once": True},
    {"level": "held", "winner": "a"},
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


def attacks(events, turn):
    return [it for it in events if it["event"] == "attack" and it["turn"] == turn]


@pytest.mark.parametrize(("stalk", "row"), [(100, 11), (0, 27)])
def test_a_heavy_weapon_leaves_its_rest_to_get_within_range(tmp_path, stalk, row):
    """It walks 4 points a turn, so it is 10 from the enemy after four. Neither side can hurt the other."""
    gunner, sentries = pinned(standard="A-27", heavy_weapon="A-27"), pinned(sentry="A-1 " * 4)
    shields = {"units.sentry.ecm": 15, "units.standard.ecm": 15}
    scenario = made(tmp_path, ["1"] * 27, gunner, sentries, shields, units=SENTRIES)
    events = deeds(scenario, stalk=stalk, stalk_to=10, closing=0, press=0, rest=300, danger=0, worst=0, crossing=0)
    assert [place for turn, place in halts(events, "standard").items() if turn <= 6][-1] == ("A", row)


@pytest.mark.parametrize(("peek", "steps"), [(10, ["A-4", "A-5"]), (0, [])])
def test_a_heavy_weapon_steps_out_to_fire_and_back(tmp_path, peek, steps):
    """From the ridge his shot has 14 + 1 - 7, and from behind it 14 - 5 - 7. The reply cannot hurt him."""
    gunner, rows = pinned(standard="A-5", heavy_weapon="A-5"), ["1", "1", "1", "6", "1H"]
    scenario = made(tmp_path, rows, gunner, pinned(sentry="A-1"), {"units.sentry.ecm": 7}, units=SENTRIES)
    events = deeds(scenario, peek=peek, shot=0, cover=100, rest=300, flight=1000)
    moves = [it["hex"] for it in events if it["event"] == "move" and it["turn"] == 1 and "carried_by" not in it]
    assert moves == steps
    assert attacks(events, 1)[0]["strength"] == (8 if peek else 2)


@pytest.mark.parametrize(("gauntlet", "crosses"), [(0, True), (48, False)])
def test_a_heavy_weapon_does_not_cross_a_watched_ridge_to_dead_ground(tmp_path, gauntlet, crosses):
    """On the ridge the reaction has 14 - 2 - 4 - 1, and on either side of it 14 - 2 - 4 - 5."""
    rows = ["1", "1", "1", "1", "1", "3", "1", "6", "1"]
    gunner, watcher = pinned(standard="A-9", heavy_weapon="A-9"), pinned(standard="A-1", heavy_weapon="A-1")
    weights = {"stalk": 100, "stalk_to": 0, "shot": 0, "pausing": 0, "worst": 30, "crossing": 0, "peek": 0}
    events = deeds(made(tmp_path, rows, gunner, watcher), gauntlet=gauntlet, **weights)
    assert (1 in halts(events, "standard")) == crosses


@pytest.mark.parametrize(("vigil", "target"), [(0, "d1"), (12, "standard")])
def test_a_heavy_weapon_keeps_its_reaction_for_the_enemy_one(tmp_path, vigil, target):
    """The lesser man moves first, and offers a shot of 14 - 2 - 2 - 1."""
    runners = {"exits": "north edge"} | pinned(d1="A-20", standard="B-20", heavy_weapon="B-20")
    watcher, shield = pinned(ranger="A-1", heavy_weapon="A-1"), {"units.ranger.ecm": 15}
    scenario = made(tmp_path, ["1 1"] * 20, watcher, runners, shield, victory=GETAWAY, first="b", turns=5)
    plans = (Plan({"vigil": vigil, "reaction": 0, "patience": 0}),), (Plan({"set_off": 0, "haste": 16, "route": 0}),)
    events = replay_of(Match(scenario, [tuple(Player(plans=it) for it in plans)]), 0).events
    kinds = {it["unit"]: it["kind"] for it in events if it["event"] == "muster"}
    assert next(kinds[it["target"]] for it in attacks(events, 1) if it["side"] == "a") == target


@pytest.mark.parametrize(("wary", "row"), [(0, 5), (5, 6)])
def test_a_wary_man_leaves_a_point_that_the_enemy_would_see_after_one_step(tmp_path, wary, row):
    """From the hill at A-2 the enemy would see A-5, but not into the hollow behind it."""
    rows, gun = ["1", "6", "6", "6", "6", "1"], {"gun": {"like": "unarmored-4", "attack": 9, "move": 0}}
    scenario = made(tmp_path, rows, pinned(standard="A-5"), pinned(gun="A-1"), units=gun)
    events = deeds(scenario, wary=wary, worst=30, shot=0, standing=0, rest=60, closing=0, press=0, whim=1)
    assert [place for turn, place in halts(events, "standard").items() if turn <= 1][-1] == ("A", row)


def test_a_man_above_cover_fears_a_volley_from_every_enemy(tmp_path):
    """In the woods a shot has 4 + 3 - 3 - 2 at best. Above them it has 4 + 3 - 2, as it has in the open."""
    sentries = pinned(sentry="A-1 " * 8)
    scenario = made(tmp_path, ["1"] * 7 + ["1W", "1W", "1W"], pinned(standard="A-10"), sentries, units=SENTRIES)
    plan = Plan({"flight": 0, "cover": 0, "closing": 120, "standoff": 0})
    events = replay_of(Match(scenario, [(Player(plans=(plan,)), Player())]), 0, explain=True).events
    options = {it["option"]: it["parts"] for it in events if it["event"] == "option" and it["turn"] == 1}
    assert options["be in the air over A-8"]["danger"] == pytest.approx(options["go to A-7"]["danger"], abs=2)
    assert options["be in the air over A-8"]["danger"] < options["go to A-8"]["danger"] < 0


@pytest.mark.parametrize(("victory", "points"), [(ELIMINATION, 1), (GETAWAY, 3)])
def test_only_men_who_guard_a_goal_disperse(tmp_path, victory, points):
    squad = {"set-up": "south edge", "forces": {"standard": 3}}
    runner = {"exits": "south edge"} | pinned(d4="C-1")
    scenario = made(tmp_path, ONE_HOUSE, squad, runner, victory=victory, turns=5)
    events = deeds(scenario, crowding=0, dispersal=1000, cover=60, watch=0, vista=0)
    assert len({it["hex"] for it in events if it["event"] == "place"}) == points
