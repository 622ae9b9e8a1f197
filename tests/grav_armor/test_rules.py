"""The rules' tables and worked examples (E1 to E16), with values from the text."""

from fractions import Fraction as F

import pytest

import balancer
from balancer.games.grav_armor.odds import odds
from balancer.scenario.errors import BadKey, InputError

from .helpers import NAMES, custom, logs, of_kind, pinned
from .referee import Referee

IN_36 = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 35]
STILL = {
    f"units.{kind}.move": 0
    for kind in ("zeta5", "zeta6", "zeta7", "tau8", "xi2", "chi2", "omi9", "titan2", "psi5", "a-inf", "eta5", "titan1")
}


@pytest.fixture(scope="module")
def kelbaker():
    return balancer.load(NAMES[0])


def test_the_firing_table(kelbaker):
    ways = [sum(6 - abs(roll - 7) for roll in kelbaker.spec.firing[str(value)]) for value in range(-10, 11)]
    assert ways == IN_36


@pytest.mark.parametrize(
    ("target", "destroyed"),
    [("j-inf", [21, 15, 10, 6]), ("a-inf", [15, 10, 6, 3]), ("l-mil", [26, 21, 15, 10]), ("fort", [15, 10, 6, 3])],
)
def test_the_effects_table(kelbaker, target, destroyed):
    sure = balancer.load(kelbaker, {"units.xi2.attack": 30, "firing.10": list(range(2, 13))})
    assert [odds(sure, ["xi2"], target, {"cover": cover}).outcomes["destroyed"] * 36 for cover in range(4)] == destroyed


def test_the_roster_has_37_types_and_the_forces_their_stated_worth(kelbaker):
    assert sum(unit.class_ not in ("fort", "ortillery", "dummy") for unit in kelbaker.spec.units.values()) == 37
    totals = []
    for name in NAMES:
        spec = balancer.load(name).spec
        for side in spec.sides:
            groups = [it for _, owner, group, it in spec.all_groups() if owner == side and group != "withdrawal"]
            units = [spec.units[kind] for group in groups for kind, count in group.forces.items() for _ in range(count)]
            values = [unit.value for unit in units if unit.class_ not in ("fort", "ortillery", "dummy")]
            totals.append((len(values), sum(values)))
    assert totals == [(21, 247), (17, 171), (18, 204), (17, 177), (24, 256), (20, 192)]


EXAMPLES = {
    "E1": ("zeta6", "zeta6", 3, 0, 2, {"destroyed": F(1, 2)}),
    "E2": ("zeta7", "zeta6", 4, 1, 2, {"destroyed": F(1, 2)}),
    "E3": ("zeta7", "eta5", 2, 0, 4, {"destroyed": F(11, 18)}),
    "E4 adjacent": ("chi2", "zeta6", 1, 0, 8, {"destroyed": F(5, 6)}),
    "E4": ("chi2", "zeta6", 2, 0, 2, {"destroyed": F(1, 2)}),
    "E5": ("zeta5", "a-inf", 2, 2, -1, {"destroyed": F(1, 18), "disrupted": F(2, 9)}),
    "E6 alone": ("omi9", "zeta6", 3, 1, 3, {"destroyed": F(5, 9)}),
    "E7": ("xi2", "fort", 5, 1, -1, {"destroyed": F(5, 54), "loses 2 EW": F(11, 108), "loses 1 EW": F(1, 12)}),
    "E8": ("a-inf", "l-mil", 1, 3, 3, {"destroyed": F(25, 162), "disrupted": F(65, 162)}),
    "E9": ("titan2", "psi5", 1, 0, 16, {"destroyed": F(35, 36)}),
    "E10": ("l-mil", "titan1", 2, 2, -10, {"destroyed": F(1, 36)}),
}


@pytest.mark.parametrize("example", EXAMPLES)
def test_worked_example_by_odds(kelbaker, example):
    firer, target, distance, cover, value, outcomes = EXAMPLES[example]
    found = odds(kelbaker, [firer], target, {"range": distance, "cover": cover})
    assert sum(number for _, number in found.modifiers) == value
    assert found.outcomes == outcomes | {"unharmed": 1 - sum(outcomes.values())}


def standoff(folder, rows, firer, target, **changes):
    """Nobody can move, and the Imperial fires first."""
    return custom(folder, rows, STILL | {"first": "league", "sides.imperial": firer, "sides.league": target} | changes)


def first_shots(scenario):
    return of_kind(logs(scenario, 1)[0], "attack", side="imperial")


@pytest.mark.parametrize("example", EXAMPLES)
def test_worked_example_in_play(tmp_path, example):
    firer, target, distance, cover, value, outcomes = EXAMPLES[example]
    rows = ["Y" * distance + "YOGM"[cover]]
    scenario = standoff(tmp_path, rows, pinned(**{firer: "0000"}), pinned(**{target: f"{distance:02}00"}))
    assert [shot["hit_value"] for shot in first_shots(scenario)] == [value]
    games, chance = 20_000, float(outcomes["destroyed"])
    share = balancer.run(scenario, games, jobs=1, skill="regular").score("imperial").value
    assert abs(share - chance) < 4 * (chance * (1 - chance) / games) ** 0.5


def test_e1_no_shot_past_the_range(kelbaker, tmp_path):
    assert odds(kelbaker, ["zeta6"], "zeta6", {"range": 4}).outcomes == {"unharmed": 1}
    assert not first_shots(standoff(tmp_path, ["YYYYY"], pinned(zeta6="0000"), pinned(zeta6="0400")))


def test_e6_a_salvo(kelbaker, tmp_path):
    assert odds(kelbaker, ["omi9"], "zeta6", {"range": 3, "cover": 1, "salvo": 3}).outcomes["destroyed"] == F(4, 9)
    scenario = standoff(tmp_path, ["YYYO"], pinned(omi9="0000"), pinned(zeta6="0300 0300 0300"))
    assert [shot["hit_value"] for shot in first_shots(scenario)] == [1, 1, 1]
    kills = balancer.run(scenario, 20_000, jobs=1, skill="regular").games.league_destroyed
    assert kills.mean() == pytest.approx(4 / 3, abs=0.025)
    assert (kills == 0).mean() == pytest.approx(125 / 729, abs=0.011)


def test_e11_a_lifting_ship(kelbaker):
    situation = {"range": 3, "airborne": True, "cover": 2, "between": 9}
    assert odds(kelbaker, ["zeta6"], "ds3", situation).outcomes["destroyed"] == F(2, 3)
    assert odds(kelbaker, ["zeta6", "zeta6"], "ds3", situation).outcomes["destroyed"] == F(8, 9)


@pytest.mark.parametrize(("firer", "shots"), [("zeta6", 1), ("tau8", 0)])
def test_e12_detection_leaves_out_the_firers_hex(tmp_path, firer, shots):
    assert len(first_shots(standoff(tmp_path, ["MOBG"], pinned(**{firer: "0000"}), pinned(zeta6="0300")))) == shots


@pytest.mark.parametrize(("between", "shots"), [("MY", 1), ("YM", 1), ("MM", 0)])
def test_e13_a_line_along_a_hexside_takes_the_lower_sum(tmp_path, between, shots):
    rows = ["YYYY", "YYYY", "YYYY", "YY" + between, "YYOY"]
    assert len(first_shots(standoff(tmp_path, rows, pinned(tau8="0202"), pinned(zeta6="0204")))) == shots


def test_e14_he_who_fires_first_wins_two_thirds(tmp_path):
    scenario = standoff(tmp_path, ["YYYY"], pinned(zeta6="0000"), pinned(zeta6="0300"), turns=20)
    assert balancer.run(scenario, 30_000, jobs=1, skill="regular").score("imperial").value == pytest.approx(
        2 / 3, abs=0.011
    )


def furthest(folder, row, kind, **changes):
    """The column reached in one turn on the way to a city at the east end."""
    goal = {"objectives.city.at": f"{len(row) - 1:02}00", "victory.1.when": {"destroyed": "unset", "held": "imperial"}}
    keys = {"rulings.free-flight": 0, "sides.imperial": pinned(**{kind: "0000"})} | goal | changes
    return max([0, *(int(step["hex"][:2]) for step in of_kind(logs(custom(folder, [row], keys), 1)[0], "move"))])


@pytest.mark.parametrize(
    ("row", "kind", "changes", "column"),
    [
        pytest.param("YOGYYYYYYY", "zeta6", {}, 2, id="E15: a grav tank stops in the woods"),
        pytest.param("YOGYYYYYYY", "eta5", {}, 3, id="E15: a hover carrier finishes"),
        pytest.param("YMYYYYYY", "a-inf", {}, 1, id="one hex is always allowed"),
        pytest.param("YYYYYY", "l-mil", {}, 0, id="militia never move"),
        pytest.param("YRYYYYYY", "eta5", {"planet": "frozen"}, 1, id="a chasm ends the move"),
        pytest.param("YYRYYYYY", "eta5", {"planet": "frozen"}, 1, id="a chasm must be the first step"),
        pytest.param("Y" + "G" * 15, "zeta6", {"rulings.free-flight": 2}, 8, id="flight ignores terrain"),
        pytest.param("Y" + "G" * 15, "zeta6", {"rulings.free-flight": 3}, 12, id="three times the points"),
        pytest.param(
            "Y" * 12,
            "zeta6",
            {
                "sides.league": pinned(ds3="0300"),
                "units.ds3.attack": 0,
                "units.zeta6.attack": 0,
                "rulings.free-flight": 2,
            },
            2,
            id="no flight through an enemy",
        ),
    ],
)
def test_movement(tmp_path, row, kind, changes, column):
    assert furthest(tmp_path, row, kind, **changes) == column


def test_a_chasm_hides_nothing_but_protects(tmp_path):
    scenario = standoff(tmp_path, ["YRRR"], pinned(tau8="0000"), pinned(zeta6="0300"), planet="frozen")
    assert [shot["hit_value"] for shot in first_shots(scenario)] == [8 - 8 - 2]


def test_there_is_no_detection_for_being_adjacent(tmp_path):
    assert not first_shots(standoff(tmp_path, ["YM"], pinned(l_mil="0000"), pinned(zeta6="0100")))


@pytest.mark.parametrize(
    ("regular", "firer_at", "shots"), [({}, "0000", 0), ({}, "0100", 1), ({"zeta6": "0200"}, "0000", 1)]
)
def test_a_rebel_city_is_attacked_only_from_beside_it(tmp_path, regular, firer_at, shots):
    league = pinned(**regular) | {"groups": {"rebels": pinned(l_mil="0200") | {"sheltered": True}}}
    scenario = standoff(tmp_path, ["YYY"], pinned(zeta7=firer_at), league, objectives={"city": {"at": "0200"}})
    assert len(first_shots(scenario)) == shots


def test_e16_ten_of_eighteen_must_be_withdrawn():
    games = balancer.run(NAMES[1], 3000, jobs=1, skill="novice").games
    assert set(games.winner[games.imperial_exited == 10]) == {"imperial"}
    assert set(games.winner[games.imperial_exited == 9]) == {"league"}


def test_the_rulings_on_lost_forces_change_the_forces():
    def fielded(name, **rulings):
        changes = {f"rulings.{key.replace('_', '-')}": value for key, value in rulings.items()}
        row = balancer.run(balancer.load(name, changes), 1, jobs=1, skill="random").games.iloc[0]
        return row.imperial_fielded, row.league_fielded

    assert fielded(NAMES[1], armor_per_battalion=True) == (24, 17 + 6)
    assert fielded(NAMES[1], lost_forces=20) == (24 + 3, 17 - 2)
    late = balancer.load(NAMES[0], {"rulings.lost-arrivals": 1})
    entries = of_kind(logs(late, 1)[0], "place", side="league")
    assert min(entry["turn"] for entry in entries if entry["turn"]) == 6
    Referee(late).check(logs(late, 1)[0])


def test_odds_take_terrain_a_second_weapon_and_damage_between_shots(kelbaker):
    assert dict(odds(kelbaker, ["fort:laser"], "Zeta6", {"range": 1, "terrain": "mining camp"}).modifiers) == {
        "EW": 5, "attack": 6, "laser at range 1": 2, "target's EW": -4, "target's defence": -4, "cover": -2,
    }  # fmt: skip
    unharmed = 1 - F(5, 54) - F(11, 108) - F(1, 12)
    second = F(10, 36) * (unharmed * F(12, 36) + F(1, 12) * F(14, 36) + F(11, 108) * F(16, 36))
    assert odds(kelbaker, ["xi2", "xi2"], "fort", {"range": 5, "cover": 1}).outcomes["destroyed"] == F(5, 54) + second


def test_odds_refuse_what_makes_no_sense(kelbaker):
    with pytest.raises(InputError, match="zeta7"):
        odds(kelbaker, ["zetta7"], "zeta6", {})
    with pytest.raises(InputError, match="cannot be attacked"):
        odds(kelbaker, ["zeta7"], "ortillery", {})
    with pytest.raises(BadKey, match="cannot fly"):
        odds(kelbaker, ["zeta7"], "a-inf", {"airborne": True})
