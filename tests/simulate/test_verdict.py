import numpy as np
import pytest
from scipy import stats

import balancer
from balancer.kernel.state import NEITHER, UNFINISHED, Row
from balancer.simulate.engine import Chunk, Match
from balancer.simulate.intervals import games_for_precision, rate
from balancer.simulate.players import Plan, Player, dealt
from balancer.simulate.results import Results
from tests.toy import SKIRMISH


def results_of(*trainings):
    """Each training is its counts of red wins, blue wins, draws and unfinished games."""
    winners = np.array([np.repeat([0, 1, NEITHER, UNFINISHED], counts) for counts in trainings]).T.ravel()
    rows = np.zeros(len(winners), Row.dtype)
    rows["winner"] = rows["level"] = winners
    results = Results(Match(balancer.load(SKIRMISH), [(Player(), Player())] * len(trainings)))
    results.add(Chunk(np.arange(len(rows)), rows, np.zeros((len(rows), 3, 4), np.int16)))
    return results


@pytest.mark.parametrize(
    ("trainings", "word", "words"),
    [
        ([(5100, 4900, 0, 0)], "balanced", "red scores 51.0%"),
        ([(3000, 6000, 1000, 0)], "favours blue", "a score of 65.0%"),
        ([(51, 49, 0, 0)], "undecided", "more games are needed"),
        ([(4000, 6000, 0, 0), (6100, 3900, 0, 0)], "undecided", "separately trained players give 40.0–61.0%"),
        ([(5200, 4400, 0, 400)], "undecided", "unfinished games"),
        ([(9000, 400, 0, 600)], "stalls", "6.0% of games"),
        ([(4000, 0, 6000, 0)], "drawish", "60.0% of games"),
    ],
)
def test_verdicts(trainings, word, words):
    verdict = results_of(*trainings).verdict
    assert verdict.word == word
    assert verdict.sentence.startswith("Between regular players, on a stand-in map,")
    assert words in verdict.sentence


@pytest.mark.parametrize("successes", [0, 1, 40, 100])
def test_rates_have_the_exact_binomial_interval(successes):
    assert rate(successes, 100)[1:] == pytest.approx(tuple(stats.binomtest(successes, 100).proportion_ci()))


@pytest.mark.parametrize("points", [20, 5, 1, 0.3])
def test_precision_is_reached_at_any_rate(points):
    games = games_for_precision(points)
    estimates = [rate(round(share * games), games) for share in np.linspace(0, 1, 101)]
    assert 0.8 * points < 100 * max(max(high - value, value - low) for value, low, high in estimates) <= points


def test_plans_are_dealt_by_their_chances_whatever_the_chunk():
    mixed = Player("veteran", (Plan(chance=0.25), Plan(chance=0), Plan(chance=0.75)))
    seats = dealt([(mixed, Player())], 0, 0, 20_000)
    assert np.bincount(seats[:, 0]) / 20_000 == pytest.approx([0.25, 0, 0.75], abs=0.01)
    assert (dealt([(mixed, Player())], 0, 123, 50) == seats[123:173]).all()
