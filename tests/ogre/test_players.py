"""Players answer to what they can see: the score, the enemy's guards, and where he is going."""

import balancer
from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player
from balancer.simulate.replay import replay_of
from tests.ogre.scenes import GEV_RULES, scene

NO_DEFENCE = {"sides.defender.budget": 0, "sides.defender.forces.infantry": 0}
NO_RELIEF = {"sides.defender.groups.reinforcements.reinforcements": []}
AT_THE_POST = {"victory": [{"level": "done", "winner": "red", "when": {"destroyed": "blue", "units": "post"}}]}
ON_POINTS = {"victory": [{"level": "done", "winner": "red", "when": {"lead": "red", "at-least": 1}}]}


def match_of(scenario, first=None, second=None):
    return Match(scenario, [(Player(plans=(Plan(first or {}),)), Player(plans=(Plan(second or {}),)))])


def events_of(match, kind, side, game=0):
    return [it for it in replay_of(match, game).events if it["event"] == kind and it["side"] == side]


def stops_of(match, side, turn):
    """Where each unit that moved in a turn ended."""
    return {it["unit"]: it["hex"] for it in events_of(match, "move", side) if it["turn"] == turn}


def apart(scenario, hex, other):
    return scenario.board.distances(scenario.board.find(hex))[scenario.board.find(other)]


def test_raiders_do_not_leave_while_they_are_losing():
    """It takes a lead of 20 to draw, and nothing near the south edge is worth that by turn 3."""
    rows = match_of(balancer.load("gev/raid", NO_DEFENCE | NO_RELIEF), {"withdraw_turn": 3}).play(0, 30).rows
    assert rows["points"][:, 0].min() >= 20 * 100


def test_raiders_take_a_win_home():
    scenario, stubborn = balancer.load("gev/raid", NO_DEFENCE), {"withdraw_turn": 45, "withdraw_strength": 0}
    content, greedy = (match_of(scenario, stubborn | {"cushion": it}).play(0, 100).rows for it in (5, 50))
    assert content["turns"].mean() < greedy["turns"].mean() - 2


def test_a_unit_makes_for_the_less_guarded_goal(tmp_path):
    blue = {"cp": "0401 1901", "howitzer": "0101"}
    scenario = scene(tmp_path, ["." * 21], {"heavy-tank": "1101"}, blue, GEV_RULES | AT_THE_POST)
    heedless, wary = (match_of(scenario, {"soft_spot": it, "pull": 0, "danger": 0, "waiting": 0}) for it in (0, 80))
    assert list(stops_of(heedless, "red", 1).values()) == ["0801"]
    assert list(stops_of(wary, "red", 1).values()) == ["1401"]


def test_an_attacker_enters_by_the_less_guarded_prize():
    for guarded, bare in (("0808", "1616"), ("1616", "0808")):
        changes = {"sides.defender": {"forces": {"infantry": 0}, "at": {"light-tank": [guarded] * 4}}}
        changes |= {"sides.defender.groups.first-gun.at.howitzer": "0808"}
        changes |= {"sides.defender.groups.second-gun.at.howitzer": "1616"}
        scenario = balancer.load("gev/appointment-with-glory", changes)
        match = match_of(scenario, {"habit": 0, "homing": 32, "frontage": 0})
        entry = events_of(match, "place", "attacker")[0]["hex"]
        assert apart(scenario, entry, bare) < apart(scenario, entry, guarded)


def test_escorts_are_shared_among_the_prizes():
    scenario = balancer.load("gev/appointment-with-glory")
    places = events_of(match_of(scenario, second={"escort": 100, "cover": 0}), "place", "defender")
    guns, escorts = [it["hex"] for it in places[:2]], [it["hex"] for it in places[2:]]
    assert [sum(apart(scenario, gun, hex) <= 2 for hex in escorts) for gun in guns] == [5, 5]


def test_slow_units_meet_an_ogre_on_its_way():
    changes = {"sides.defender.buy": "missile-tank", "sides.defender.at.cp": "0101"}
    scenario, unguarded = balancer.load("ogre/mark-iii", changes), {"guard": 0, "foot_guard": 0}
    chasing, meeting = (match_of(scenario, second=unguarded | {"foresight": it}).play(0, 300).rows for it in (0, 100))
    assert meeting["points"][:, 1].mean() > chasing["points"][:, 1].mean()


def test_pursuers_fire_at_the_treads_of_an_ogre_that_is_leaving():
    match = match_of(balancer.load("gev/ogre-rescue", {"sides.ogre.groups.relief.budget": 0}))
    parts = [it["part"] for game in range(10) for it in events_of(match, "attack", "pursuer", game)[:3]]
    assert set(parts) == {"treads"}


def test_gevs_head_off_the_train_without_being_told_where():
    scenario = balancer.load("gev/train", NO_DEFENCE | {"sides.attacker.buy": "gev"})
    assert (match_of(scenario, {"train_lead": 0}).play(0, 100).rows["winner"] == 0).mean() > 0.95


def test_the_train_is_guarded_on_the_line_ahead():
    scenario = balancer.load("gev/train", {"sides.defender.buy": "light-tank"})
    matches = (match_of(scenario, second={"train_lead": it, "guard": 40, "closing": 2}) for it in (0, 100))
    moves = ([it for it in events_of(match, "move", "defender") if "tank" in it["text"]][:20] for match in matches)
    beside, ahead = (sum(int(it["hex"][:2]) for it in first) / len(first) for first in moves)
    assert ahead > beside + 2


def test_a_force_keeps_together(tmp_path):
    """The centre is in column 4, so the leading tank is with the rest up to column 7."""
    red = {"heavy-tank": "0602 0402 0202"}
    scenario = scene(tmp_path, ["." * 21] * 3, red, {"cp": "2102"}, GEV_RULES)
    for cohesion, furthest in ((0, "09"), (40, "07")):
        moves = events_of(match_of(scenario, {"cohesion": cohesion}), "move", "red")
        assert max(it["hex"][:2] for it in moves[:3]) == furthest


def test_attackers_enter_where_they_can_head_off_the_train():
    """The line is 11 hexes off or more, so the train has left the western half before a tank can get there."""
    scenario = balancer.load("gev/train", NO_DEFENCE | {"sides.attacker.buy": "heavy-tank"})
    match = match_of(scenario, {"habit": 0, "homing": 32, "frontage": 0, "train_lead": 0})
    assert int(events_of(match, "place", "attacker")[0]["hex"][:2]) > 12


def test_an_ogre_goes_out_of_its_way_to_crush_infantry(tmp_path):
    scenario = scene(tmp_path, ["." * 15] * 5, {"mark-iii": "0303"}, {"cp": "1503", "infantry": "0203"}, AT_THE_POST)
    intent = {"assault": 0, "shot": 0, "pull": 80, "objective": 4000, "drive": 20, "lane": 0}
    plain, keen = (events_of(match_of(scenario, intent | {"crush": it}), "crush", "red") for it in (0, 40))
    assert [it["turn"] for it in keen] == [1]
    assert 1 not in [it["turn"] for it in plain]


def test_a_road_lengthens_the_reach_that_is_feared(tmp_path):
    """A light tank in column 12 moves 3 and fires 2, so column 6 is safe; with the road bonus, column 5."""
    wary, ends = {"danger": 240, "sharing": 0, "shot": 0}, []
    for links in ({}, {"roads": [[f"{column:02}01" for column in range(7, 13)]]}):
        scenario = scene(tmp_path, ["." * 12], {"heavy-tank": "0401"}, {"light-tank": "1201"}, GEV_RULES, **links)
        ends += stops_of(match_of(scenario, wary), "red", 1).values()
    assert ends == ["0601", "0501"]


def test_units_that_go_in_together_share_the_reply(tmp_path):
    """The missile tank reaches column 9. Each of three tanks expects all of its 3, or with full sharing 1."""
    scenario = scene(tmp_path, ["." * 15] * 3, {"heavy-tank": "0601 0602 0603"}, {"missile-tank": "1502"}, GEV_RULES)
    intent = {"danger": 10, "objective": 200, "closing": 16, "cohesion": 0, "whim": 1}
    for sharing, column in ((0, "08"), (100, "09")):
        stops = stops_of(match_of(scenario, intent | {"sharing": sharing}), "red", 1)
        assert {hex[:2] for hex in stops.values()} == {column}


def test_armor_gathers_outside_the_guns_and_goes_in_together(tmp_path):
    """The howitzer reaches column 22. The last tank needs 6 turns to come within a move of that, at column 19."""
    scenario = scene(tmp_path, ["." * 30] * 3, {"heavy-tank": "2002 0102"}, {"howitzer": "3002"}, GEV_RULES | ON_POINTS)
    moves = events_of(match_of(scenario, {"danger": 0, "waiting": 0, "barrage": 0}), "move", "red")
    entries = {it["unit"]: it["turn"] for it in reversed(moves) if it["hex"][:2] == "22"}
    assert list(entries.values()) == [7, 7]


def test_a_runner_does_not_linger_before_guns_that_it_has_to_pass(tmp_path):
    """The howitzer reaches column 7. A tank that enters in column 1 stands in column 6 after two turns."""
    run = {"sides.red": {"forces": {"heavy-tank": 1}, "enter": "west edge", "exits": "east edge"}}
    run |= {"points": [{"side": "red", "for": "exited", "each": 5}]}
    scenario = scene(tmp_path, ["." * 30] * 3, {}, {"howitzer": "1502"}, GEV_RULES | ON_POINTS | run)
    match = match_of(scenario, {"danger": 240, "barrage": 100, "cushion": 0, "drive": 20})
    assert [hex[:2] for hex in stops_of(match, "red", 3).values()] == ["09"]


def test_a_long_approach_does_not_use_up_patience(tmp_path):
    """After nine turns with no fight, the tank still stops short of a light tank's reach of 5."""
    scenario = scene(tmp_path, ["." * 34], {"heavy-tank": "0101"}, {"light-tank": "3401"}, GEV_RULES | {"turns": 30})
    scenario = balancer.load(scenario, {"units.light-tank.move": 0, "units.light-tank.range": 5})
    match = match_of(scenario, {"danger": 240, "sharing": 0, "shot": 0})
    assert list(stops_of(match, "red", 9).values()) == ["2801"]
    assert not stops_of(match, "red", 10)


def test_runners_fight_first_unless_they_expect_to_get_through():
    """Twelve GEVs that leave by turn 8 score 96, and a lead of 20 wins. A loss of one in five a hex leaves none."""
    scenario = balancer.load("gev/breakthrough")
    intent = {"withdraw_turn": 45, "withdraw_strength": 0, "drive": 140, "flight": 0}
    bold, wary = (match_of(scenario, intent | {"cushion": it}).play(0, 100).rows for it in (0, 100))
    assert bold["turns"].mean() < wary["turns"].mean() - 2
