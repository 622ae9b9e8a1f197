"""What the players must manage, and must not know."""

import dataclasses
from itertools import chain

import numpy as np
import pytest

import balancer
from balancer.games import Game
from balancer.simulate.engine import Match, play_batch, tables_for
from balancer.simulate.players import Plan, Player
from balancer.simulate.replay import replay_of
from balancer.simulate.runner import simulate

from .helpers import NAMES, custom, logs, of_kind, pinned

KELBAKER, RETREAT, REBELS = NAMES


def score(name, side="imperial", games=1000, skill="regular", changes=None, **options):
    return balancer.run(balancer.load(name, changes), games, jobs=1, skill=skill, **options).score(side).value


def without(name, side, keep=()):
    """Changes that take away a side's units."""
    groups = [
        (key, group)
        for key, owner, title, group in balancer.load(name).spec.all_groups()
        if owner == side and title not in keep
    ]
    return {".".join([*key, "forces", kind]): 0 for key, group in groups for kind in group.forces}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("better", "worse"), [("regular", "novice"), ("novice", "random")])
def test_each_rung_beats_the_one_below(name, better, worse):
    seats = [score(name, side, 2000, skill={side: better, "*": worse}) for side in ("imperial", "league")]
    assert sum(seats) / 2 > (0.5 if (name, better) == (RETREAT, "regular") else 0.55)  # there the seat decides


@pytest.mark.parametrize("ground", [{}, {"map": "grav-armor/generated-7"}, {"planet": "hothouse"}])
@pytest.mark.parametrize("name", NAMES)
def test_an_unopposed_attacker_wins(name, ground):
    changes = without(name, "league") | ground | ({"victory.1.when.all.2": "unset"} if name == REBELS else {})
    assert score(name, changes=changes) > 0.99


def test_unarmed_rebels_are_found_and_a_lone_fort_destroyed():
    """The rebels still hide and run, so now and then one outlasts the clock."""
    unarmed = {f"units.{kind}.attack": 0 for kind in ("l-mil", "m-mil", "del1", "del2", "del3")}
    assert score(REBELS, changes=without(REBELS, "league", ["rebels", "dummies"]) | unarmed) > 0.95
    assert score(KELBAKER, changes=without(KELBAKER, "league", ["starport"])) > 0.99


def test_the_summary_does_not_say_that_dummies_exit():
    rebels, retreat = (balancer.run(name, 50, jobs=1, skill="regular") for name in (REBELS, RETREAT))
    assert "and exits" not in " ".join(str(rebels).split())
    assert "and exits" in " ".join(str(retreat).split())


def test_a_mirrored_scenario_gives_the_mirrored_result(tmp_path):
    half = ["YYOYYGYYYYOY", "YGYYBYYOYYYY", "YYYMYYYYGYYO", "OYYYYOYYYYYY"]
    rows = half + [row[::-1] for row in half[::-1]]
    forces = {"zeta6": 2, "zeta7": 1, "a-inf": 1, "aza3": 1, "omi2": 1}
    keys = {
        "turns": 6,
        "sides.imperial": {"forces": forces, "enter": "west edge"},
        "sides.league": {"forces": forces, "enter": "east edge"},
        "objectives": {"north": {"at": "0602"}, "south": {"at": "0505"}},
        "victory": [
            {"level": side, "winner": side, "when": {"held": side, "at-least": 2}} for side in ("imperial", "league")
        ],
    }
    first = {side: custom(tmp_path, rows, keys | {"first": side}) for side in ("imperial", "league")}
    unbiased = [(Player(), Player())]  # Trained players favour a flank, which turning the map round would swap.
    scores = [simulate(Match(scenario, unbiased), 10_000, 1).score(side).value for side, scenario in first.items()]
    assert scores[0] == pytest.approx(scores[1], abs=0.025)


def imperial_acts_until_spotted(scenario, game, hexes):
    """What the Imperial player does before a counter in these hexes is spotted, while the League sits tight."""
    still = Plan({"ambush": 4000})
    events = replay_of(Match(scenario, [(Player(), Player(plans=(still,)))]), game).events
    end = next((at for at, it in enumerate(events) if it["event"] == "spot" and it["hex"] in hexes), len(events))
    return [
        {key: it.get(key) for key in ("event", "unit", "hex", "roll", "target")}
        for it in events[:end]
        if it["side"] == "imperial"
    ]


@pytest.mark.parametrize("rebel", ["del2", "m-mil"])
def test_swapping_a_rebel_with_a_dummy_changes_nothing_until_one_is_spotted(rebel):
    base = balancer.load(REBELS)
    woods = np.flatnonzero(base.board.has_terrain("green") & (base.board.column > 12))
    hexes = [base.board.label(hex) for hex in woods[[0, -1]]]
    rooted = {f"units.{kind}.move": 0 for kind in base.spec.fielded_kinds("league") if kind.startswith("del")}
    others = {
        "sides.league.groups.rebels.forces": {"l-mil": 0, "m-mil": 0, "del1": 0, "del2": 0, "del3": 0} | {rebel: 1},
        "sides.league.groups.dummies.forces.dummy": 1,
    }
    versions = [
        balancer.load(
            base,
            rooted
            | others
            | {
                f"sides.league.groups.rebels.at.{rebel}": real,
                "sides.league.groups.dummies.at.dummy": dummy,
                "rulings.stacking": 0,
            },
        )
        for real, dummy in (hexes, hexes[::-1])
    ]
    for game in range(3):
        first, second = (imperial_acts_until_spotted(version, game, hexes) for version in versions)
        unspotted = min(len(first), len(second))  # a real counter may fire sooner from one hex than from the other
        assert len(of_kind(first[:unspotted], "move")) > 100
        assert first[:unspotted] == second[:unspotted]


def test_a_master_plays_from_what_he_can_see(tmp_path):
    """The real counter is beside one of two cities. He must choose alike wherever it is."""

    def opening(real, dummy, game):
        league = {
            "groups": {
                "rebels": pinned(m_mil=real) | {"hidden": True},
                "dummies": pinned(dummy=dummy) | {"hidden": True},
            }
        }
        keys = {
            "turns": 2, "sides.imperial": pinned(tau8="0600"), "sides.league": league, "units.m-mil.attack": 20,
            "objectives": {"west": {"at": "0100"}, "east": {"at": "1100"}},
            "victory.1.when": {"destroyed": "unset", "held": "imperial"},
        }  # fmt: skip
        plans = tuple(Plan({"flank": flank, "caution": 0}) for flank in (-100, 100))
        match = Match(custom(tmp_path, ["G" + "Y" * 11 + "G"], keys), [(Player("master", plans), Player())])
        return int(of_kind(replay_of(match, game).events, "move")[0]["hex"][:2]) > 6

    eastward = [
        sum(opening(real, dummy, game) for game in range(30)) for real, dummy in (("0000", "1200"), ("1200", "0000"))
    ]
    assert abs(eastward[0] - eastward[1]) < 12


@pytest.mark.parametrize(
    ("tactic", "side", "kind", "values"),
    [
        ("ortillery", "imperial", "attack", {"range": None}),
        ("free-flight", "imperial", "fly", {}),
        ("interrupting-fire", "league", "attack", {"moment": "interrupting"}),
        ("hiding", "league", "hide", {}),
        ("salvos", "imperial", "attack", {"targets": 2}),
        ("carriers", "imperial", "board", {}),
    ],
)
def test_a_forbidden_tactic_is_never_used(tactic, side, kind, values):
    free, forbidden = ([*chain(*logs(REBELS, 3, forbid=forbid))] for forbid in ({}, {side: [tactic]}))
    assert of_kind(free, kind, side=side, **values)
    assert not of_kind(forbidden, kind, side=side, **values)


def test_a_mover_goes_round_by_the_way_that_no_gun_can_see(tmp_path):
    rows = ["YYYYYYY", "YYYYYYY", "YYYYYYY", "YYYYYYY"]
    keys = {
        "sides.imperial": pinned(chi1="0102"), "sides.league": pinned(m_mil="0300"), "rulings.free-flight": 0,
        "units.m-mil.attack": 20, "objectives.city.at": "0602", "planets.earthlike.city.grav": 1, "units.chi1.move": 6,
        "units.chi1.attack": 0, "victory.1.when": {"destroyed": "unset", "held": "imperial"},
    }  # fmt: skip
    for events in logs(custom(tmp_path, rows, keys), 5):
        assert of_kind(events, "site", side="imperial")
        assert not of_kind(events, "attack")


def test_the_rearguard_is_the_share_asked_for():
    def stayed_north(share):
        match = Match(
            balancer.load(RETREAT), [(Player(plans=(Plan({"rearguard": share, "stand_off": 16}),)), Player())]
        )
        steps = of_kind(replay_of(match, 0).events, "move", side="imperial", turn=1)
        return 17 - len({step["unit"] for step in steps if int(step["hex"][2:]) > 17})

    assert stayed_north(0) < stayed_north(50) < stayed_north(100)
    assert stayed_north(50) == pytest.approx(9, abs=1)  # half of 18


@pytest.mark.parametrize("may_wait", [True, False])
def test_a_reinforcement_that_may_wait_does_not_enter_under_the_guns(tmp_path, may_wait):
    keys = {
        "turns": 3, "sides.imperial": {"forces": {"chi1": 1}, "enter": "west edge", "may-wait": may_wait},
        "sides.league": pinned(fort="0200"), "units.chi1.attack": 0,
    }  # fmt: skip
    wary = Player(plans=(Plan({"entry": 0, "caution": 48, "desperation": 0, "advance": 2, "urgency": 0}),))
    events = replay_of(Match(custom(tmp_path, ["YYYY"], keys), [(wary, Player())]), 0).events
    assert bool(of_kind(events, "place", side="imperial", turn=1)) != may_wait


@pytest.mark.parametrize(("needed", "second_target"), [(1, "xi3"), (2, "tau8")])
def test_a_player_counts_the_kills_already_made(tmp_path, needed, second_target):
    """One gun faces two scouts, whose loss counts, and a better tank, whose loss does not."""
    keys = {
        "first": "league", "sides.imperial": pinned(xi2="0000"), "units.xi2.attack": 30,
        "sides.league": pinned(tau8="0200 0300", xi3="0400"), "units.tau8.move": 0, "units.xi3.move": 0,
        "units.tau8.attack": 0, "units.xi3.attack": 0, "turns": 2,
        "victory.1.when": {"destroyed": "league", "units": "tau8", "at-least": needed},
    }  # fmt: skip
    events = replay_of(Match(custom(tmp_path, ["YYYYY"], keys), [(Player(), Player())]), 0).events
    kinds = {it["unit"]: it["kind"] for it in of_kind(events, "muster")}
    assert [kinds[it["target"]] for it in of_kind(events, "attack")] == ["tau8", second_target]


@pytest.mark.parametrize("name", NAMES)
def test_logging_changes_no_game_whatever_the_weights(name):
    """A move along a clear way skips its steps unless they are logged."""
    dice, features = np.random.default_rng(1), Game("grav-armor").features
    for _ in range(4):
        plans = [
            Plan({key: int(dice.choice([it.low, it.default, it.high])) for key, it in features.items()})
            for _ in range(2)
        ]
        match = Match(balancer.load(name), [tuple(Player(plans=(plan,)) for plan in plans)])
        plain, games = match.play(0, 100), np.arange(100)
        tables = tables_for(match.scenario)
        logging = dataclasses.replace(tables, log=np.zeros(8, tables.log.dtype))
        logged, _ = play_batch(match.scenario, match.players, 0, games, match.seats(0, 100), logging)
        assert (plain.rows == logged.rows).all()
        assert (plain.tallies == logged.tallies).all()
