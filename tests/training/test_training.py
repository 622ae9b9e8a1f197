import dataclasses
import json
import shutil
from itertools import takewhile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from typer.testing import CliRunner

import balancer
from balancer import InputError
from balancer.cli import app
from balancer.games import Game
from balancer.kernel.state import NEITHER, UNFINISHED
from balancer.simulate.engine import Match
from balancer.simulate.players import Plan, Player, seated
from balancer.simulate.replay import replay_of
from balancer.studies import train as train_module
from balancer.studies.ladder import lineup_for
from balancer.studies.training import veterans
from balancer.studies.training.bouts import Field, Outcomes
from balancer.studies.training.equilibrium import maximin, mixture, trimmed
from balancer.studies.training.files import beside, file_of, read_players, write_players
from balancer.studies.training.genome import Genome
from balancer.studies.training.league import ROLES, trained
from balancer.studies.training.pools import Pools
from balancer.studies.training.probes import Probe, probed
from balancer.studies.training.search import MIDDLING, Post, Search
from balancer.studies.training.tryouts import CUTS, Tryout
from tests.toy import SKIRMISH

GAMES = 60_000


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.setattr(veterans, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("BALANCER_RETRAINING_GAMES", str(GAMES))
    monkeypatch.chdir(tmp_path)
    return shutil.copyfile(SKIRMISH, tmp_path / "mine.toml")


def test_plans_that_beat_each_other_in_a_circle_are_mixed():
    """Scissors' win over paper counts double, which makes the equilibrium ½ rock, ¼ paper, ¼ scissors."""
    assert maximin(np.array([[0, -1, 1], [1, 0, -2], [-1, 2, 0]])) == pytest.approx([0.5, 0.25, 0.25])


def test_plans_too_alike_to_tell_apart_share_the_mixture_and_a_worse_one_is_left_out():
    payoffs, errors = np.array([[0.601], [0.6], [0.4]]), np.full((3, 1), 0.02)
    first, second, worse = mixture(payoffs, errors, np.random.default_rng(0))
    assert min(first, second) > 0 == worse
    assert trimmed(np.array([0.74, 0.01, 0.25])).tolist() == [0.747, 0, 0.253]


def test_a_plan_that_can_only_stall_against_a_random_player_is_not_played_alone():
    """Red's first plan beats Blue but stalls against chance; his second draws with Blue and beats chance.

    Playing the first a third of the time scores 2/3 against either.
    """
    scenario = balancer.load(SKIRMISH)
    genomes = [Genome.of(scenario, side) for side in scenario.sides]
    plans = [np.array([genome.vector(Plan())] * count) for genome, count in zip(genomes, (2, 1), strict=True)]
    pools = Pools(scenario, genomes, plans, np.random.default_rng(0))
    bout = pools.bout(20_000)
    red, blue = bout.seats.T
    pools.score(bout, Outcomes(np.select([red != 1, blue == 0], [np.where(blue, NEITHER, 0), UNFINISHED], 0), 0 * red))
    assert pools.chances[0].tolist() == pytest.approx([1 / 3, 2 / 3], abs=0.02)


def test_the_search_climbs_a_hill_through_noise():
    """Each score is a coin's toss, whose chance falls from 90% with the distance from the top."""
    rng, top = np.random.default_rng(0), np.linspace(0.2, 0.8, 10)
    search = Search(np.full(10, 0.5), MIDDLING, 60, rng)
    for _ in range(60):
        search.tell(1.0 * (rng.random(384) < 0.9 - ((search.ask(384) - top) ** 2).sum(axis=1)))
    assert abs(search.finding(10) - top).max() < 0.1


def test_a_tryout_finds_a_corner_to_which_no_slope_leads():
    """A plan wins nine games in ten if two of its genes are both at an end, and otherwise three."""
    scenario, rng = balancer.load(SKIRMISH), np.random.default_rng(0)
    genome = Genome.of(scenario, "red")
    post = Post(scenario, 0, genome, Field.of(scenario, [Player()]))
    tryout = Tryout.of_variations(post, np.full(len(genome.low), 0.5), 8000, rng)
    for _ in range(CUTS):
        plans = np.resize(tryout.plans, (len(tryout.bout().games), len(genome.low)))
        chances = np.where((plans[:, 0] < 0.1) & (plans[:, 1] > 0.9), 0.9, 0.3)
        tryout.cut(Outcomes((rng.random(len(plans)) > chances).astype(int), np.zeros(len(plans))))
    assert tryout.plans[0, 0] < 0.1 < 0.9 < tryout.plans[0, 1]


@given(st.sampled_from(ROLES), st.integers(1, 30))
def test_a_searchers_lives_fill_the_rounds(role, rounds):
    assert sum(role.rounds_left(number, rounds) for number in range(rounds) if role.begins(number)) == rounds


def test_training_plays_about_the_games_asked_for():
    scenario, played = balancer.load(SKIRMISH), []
    list(trained(scenario, veterans.regulars(scenario), 240_000, 0, None, played.append))
    assert sum(played) == pytest.approx(240_000, rel=0.05)


@given(arrays(float, 5, elements=st.floats(-5, 5)))
def test_a_candidate_is_seated_as_its_plan_would_be(vector):
    scenario, genome = balancer.load(SKIRMISH), Genome(Game("duel"), ["gunner", "sniper"])
    assert (genome.seated(scenario, vector[None]) == seated(scenario, [Player(plans=(genome.plan(vector),))])).all()


def test_a_stalled_game_is_a_loss_for_both():
    outcomes = Outcomes(np.array([[0, 1, NEITHER, UNFINISHED]]), np.zeros((1, 4)))
    assert [outcomes.payoff(seat).tolist() for seat in (0, 1)] == [[[1, 0, 0.5, 0]], [[0, 1, 0.5, 0]]]


@given(arrays(float, 5, elements=st.floats(-5, 5)))
def test_any_vector_is_a_legal_plan_that_reads_back(vector):
    genome = Genome(Game("duel"), ["gunner", "sniper"])
    plan = genome.plan(vector)
    assert all(it.low <= plan.weights[name] <= it.high for name, it in Game("duel").features.items())
    assert genome.plan(genome.vector(plan)) == plan


def test_training_helps_and_run_finds_the_file(mine):
    training = balancer.train(mine, GAMES)
    assert max(gain.low for gain in training.gains.values()) > 0
    assert lineup_for(balancer.load(mine)) == read_players(beside(mine)).lineup(["red", "blue"])
    assert len(balancer.run(mine, 30).training_scores("red")) == 3
    assert not (mine.parent / "cache").exists()
    assert set(training.plans.side) == {"red", "blue"}


def test_training_is_the_same_on_any_number_of_cores(mine):
    assert len({balancer.train(mine, 20_000, jobs=jobs, fresh=True).players.model_dump_json() for jobs in (1, 2)}) == 1


def test_veterans_come_to_buy_a_unit_that_a_change_makes_good(mine):
    """Snipers are first made useless, so that nobody buys them, and then deadly."""
    mine.write_text(mine.read_text() + "\n[units.sniper]\nattack = 0\n")
    balancer.train(mine, GAMES)
    bought = [
        balancer.run(balancer.load(mine, changes), 300).to_dict()["sides"]["blue"]["units"]["sniper"]["fielded"]
        for changes in ({}, {"units.sniper.attack": 6, "units.sniper.range": 9})
    ]
    assert bought[0] < 0.5 < 1.5 < bought[1]


def test_retraining_is_cached_and_a_damaged_cache_is_made_again(mine, monkeypatch):
    first = lineup_for(balancer.load(mine))
    (cached,) = (mine.parent / "cache" / "players").iterdir()
    cached.write_text("veterans = [")
    assert lineup_for(balancer.load(mine)) == first
    monkeypatch.setattr("balancer.studies.training.league.trained", None)
    assert lineup_for(balancer.load(mine)) == first


def test_an_interrupt_keeps_the_best_so_far(mine, monkeypatch):
    trained = train_module.trained

    def one_round(*arguments):
        yield next(trained(*arguments))
        raise KeyboardInterrupt

    monkeypatch.setattr(train_module, "trained", one_round)
    result = CliRunner().invoke(app, ["train", str(mine), "--games", "20000", "--json"])
    assert (result.exit_code, json.loads(result.stdout)["interrupted"]) == (130, True)
    assert read_players(beside(mine)).games == 20_000 // 2


def test_a_changed_scenario_gets_a_file_of_its_own_and_overwrites_no_other(mine):
    changed = balancer.load(mine, {"sides.red.forces.gunner": 5, "victory.1.when.at-most": 1})
    training = balancer.train(changed, 10_000, out="variants/five.toml")
    assert veterans.stored_players(balancer.load("variants/five.toml")) == training.players
    assert training.players.fingerprint == changed.fingerprint
    assert "Wrote" in str(training)
    with pytest.raises(InputError, match="holds another scenario"):
        balancer.train(changed, 10_000, out=mine)


@pytest.mark.parametrize(
    ("text", "message"), [("format = 2", "newer balancer"), ('game = "duel"\nveterens = []', "Did you mean 'veterans'")]
)
def test_a_bad_player_file_is_named(mine, text, message):
    beside(mine).write_text(text)
    with pytest.raises(InputError, match=rf"mine\.players\.toml.*{message}"):
        balancer.run(mine, 1)


def test_both_probes_find_a_planted_weakness():
    """Red is made to shun danger so much that he never closes with the snipers."""
    scenario = balancer.load(SKIRMISH)
    sound, timid = Player("veteran"), Player("veteran", (Plan({"danger": 200, "shot": 0}),))
    probe = Probe(scenario, [(timid, sound)], 0, np.random.default_rng(0))
    weak, retrained = probe.retrained(probe.exploiter(40_000))
    whole, _ = dataclasses.replace(probe, lineup=[(sound, sound)]).retrained(Plan())
    assert whole - weak > 10
    assert min(retrained.gain, probe.master(200).gain) > (whole - weak) / 2


def test_the_next_training_starts_with_what_a_probe_found_and_a_run_does_not(mine, monkeypatch):
    scenario, found = balancer.load(mine), Plan({"danger": 7})
    monkeypatch.setattr(Probe, "exploiter", lambda *_: found)
    unprobed = file_of(scenario, veterans.regulars(scenario), 1000)
    write_players(beside(mine), probed(scenario, unprobed, master_games=2))
    assert lineup_for(scenario) == unprobed.lineup(scenario.sides)
    starts = []
    monkeypatch.setattr(train_module, "trained", lambda *given: starts.extend(given[1]) or trained(*given))
    balancer.train(mine, 10_000)
    assert [player.plans[-1] for pair in starts for player in pair] == [dataclasses.replace(found, chance=0)] * 6


def test_a_master_cannot_tell_which_plan_his_opponent_drew():
    """Red moves first and Blue is pinned, so nothing that he has seen tells a timid Blue from a reckless one."""
    plans = (Plan({"danger": 200, "shot": 0}), Plan({"danger": 0, "shot": 200}))
    choices = (plans[0], *(Plan({"danger": danger}) for danger in (0, 10, 25, 50, 90)))
    lineup = [(Player("master", choices), Player("veteran", plans))]
    near = {"zones.middle": {"rows": [4, 5], "terrain": "clear"}, "sides.red": {"enter": "unset", "set-up": "middle"}}
    near["sides.blue"] = {"budget": 0, "forces": {"gunner": 3}, "at": {"gunner": ["0301", "0401", "0501"]}}

    def openings(blue_plan):
        class Rigged(Match):
            def seats(self, first, count):
                return np.array([[0, len(choices) + blue_plan]] * count)

        logs = (
            replay_of(Rigged(balancer.load(SKIRMISH, near), lineup), game, explain=True).events for game in range(20)
        )
        return [list(takewhile(lambda it: (it["event"], it["side"]) != ("phase", "blue"), log)) for log in logs]

    assert openings(0) == openings(1)
    assert all(openings(0))


@pytest.mark.parametrize("name", [entry["name"] for entry in balancer.list_scenarios()])
def test_every_shipped_scenario_has_three_veterans_trained_on_its_data(name):
    assert len(veterans.stored_players(balancer.load(name)).veterans) >= 3


def test_a_variant_has_the_same_veterans_from_a_file_as_from_set(tmp_path):
    """The changes make this copy of Mark III Attack more like Mark V Attack than like itself."""
    shutil.copyfile(balancer.load("ogre/mark-iii").path, tmp_path / "base.toml")
    forces = {"sides.ogre.forces.mark-iii": 0, "sides.ogre.forces.mark-v": 1, "sides.defender.forces.infantry": 30}
    changes = forces | {"sides.defender.budget": 20, "title": "Mark V Attack"}
    lines = [f"{key} = {json.dumps(value)}" for key, value in changes.items()]
    (tmp_path / "variant.toml").write_text("\n".join(['extends = "base.toml"', *lines]))
    from_file, from_set = balancer.load(tmp_path / "variant.toml"), balancer.load(tmp_path / "base.toml", changes)
    assert veterans.nearest_players(from_file) == veterans.nearest_players(from_set)
