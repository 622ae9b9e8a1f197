"""Things that any sensible player does, each on ground made to show it."""

from .helpers import made, pinned, replays

ONE_HOUSE = ["1 1 1 1 1"] * 7 + ["1 1 1H 1 1"]
HOUSE = "C-8"
GAMES = 10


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
