"""Players answer to what they can see: the score, the enemy's guards, and where he is going."""

import balancer
from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player
from balancer.simulate.replay import replay_of
from tests.ogre.scenes import GEV_RULES, scene

NO_DEFENCE = {"sides.defender.budget": 0, "sides.defender.forces.infantry": 0}
NO_RELIEF = {"sides.defender.groups.reinforcements.reinforcements": []}


def match_of(scenario, first=None, second=None):
    return Match(scenario, [(Player(plans=(Plan(first or {}),)), Player(plans=(Plan(second or {}),)))])


def events_of(match, kind, side, game=0):
    return [it for it in replay_of(match, game).events if it["event"] == kind and it["side"] == side]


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
    scenario = scene(tmp_path, ["." * 21], {"heavy-tank": "1101"}, blue, GEV_RULES | {"turns": 1})
    heedless, wary = (match_of(scenario, {"soft_spot": it, "pull": 0, "danger": 0, "waiting": 0}) for it in (0, 80))
    assert events_of(heedless, "move", "red")[-1]["hex"] == "0801"
    assert events_of(wary, "move", "red")[-1]["hex"] == "1401"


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
    aim = {"victory": [{"level": "done", "winner": "red", "when": {"destroyed": "blue", "units": "post"}}]}
    scenario = scene(tmp_path, ["." * 15] * 5, {"mark-iii": "0303"}, {"cp": "1503", "infantry": "0203"}, aim)
    intent = {"assault": 0, "shot": 0, "pull": 80, "objective": 4000, "drive": 20, "lane": 0}
    plain, keen = (events_of(match_of(scenario, intent | {"crush": it}), "crush", "red") for it in (0, 40))
    assert [it["turn"] for it in keen] == [1]
    assert 1 not in [it["turn"] for it in plain]
