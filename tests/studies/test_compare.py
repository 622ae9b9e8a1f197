import pytest

import balancer
from balancer import InputError

REGULAR = {"skill": "regular", "jobs": 1}


def test_the_difference_is_that_of_the_arithmetic(raid):
    comparison = balancer.compare(raid, changes={"units.gunner.attack": 4}, games=20_000, **REGULAR)
    red, blue = comparison.score("red"), comparison.score("blue")
    assert red.low < 1 / 6 < red.high
    assert (blue.difference, blue.low) == pytest.approx((-red.difference, -red.high))
    assert comparison.favours == "red"
    # On the same dice only a roll of 4 differs, so the variance is 5/36 and not 1/4 + 2/9.
    assert (red.high - red.low) / 2 == pytest.approx(1.96 * (5 / 36 / 20_000) ** 0.5, rel=0.05)
    moved = comparison.frame.set_index(["figure", "name"]).difference
    assert moved["level", "razed"] == moved["losses", "blue"] == red.difference
    assert comparison.frame.moved.tolist() == (moved != 0).tolist()
    assert moved["turns", ""] == moved["losses", "red"] == 0


@pytest.mark.parametrize("skill", ["regular", "veteran"])
def test_a_scenario_against_itself_differs_by_exactly_nothing(folder, skill):
    comparison = balancer.compare("skirmish.toml", "skirmish.toml", 500, skill=skill)
    assert (comparison.frame[["difference", "low", "high", "lowest", "highest"]] == 0).all(axis=None)
    assert comparison.favours is None
    assert "exactly 0" in comparison.sentence


def test_each_arm_is_the_run_of_its_variant_for_any_workers(folder):
    changes = {"sides.red.forces.gunner": 5}
    one, two = (balancer.compare("skirmish.toml", changes=changes, games=12_000, seed=4, jobs=jobs) for jobs in (1, 2))
    assert one.frame.equals(two.frame)
    assert one.after.digest == balancer.run(balancer.load("skirmish.toml", changes), 12_000, seed=4).digest
    by_training = [
        new - old for old, new in zip(*(arm.training_scores("red") for arm in (one.before, one.after)), strict=True)
    ]
    assert len(by_training) == 3
    assert one.score("red")[-2:] == pytest.approx((min(by_training), max(by_training)))


def test_without_retraining_the_same_veterans_play_both(folder):
    fixed = balancer.compare("skirmish.toml", changes={"units.sniper.range": 6}, games=300, retrain=False)
    assert fixed.before.match.lineup == fixed.after.match.lineup
    assert "not retrained" in str(fixed)


def test_sides_and_levels_are_matched_by_name(raid, folder):
    text = (folder / raid).read_text()
    red = text[text.index("[sides.red]") : text.index("[sides.blue]")]
    (folder / "turned.toml").write_text(text.replace(red, "").replace("razed", "burnt") + red)
    comparison = balancer.compare(raid, "turned.toml", 500, **REGULAR)
    moved = comparison.frame.set_index(["figure", "name"]).difference
    assert moved["score", "red"] == 0
    assert moved["level", "burnt"] == -moved["level", "razed"] > 0.4


def test_precision_is_that_of_the_difference_and_pairing_makes_it_cheap(raid):
    comparison = balancer.compare(raid, changes={"units.gunner.attack": 4}, precision=0.5, **REGULAR)
    red = comparison.score("red")
    assert max(red.high - red.difference, red.difference - red.low) <= 0.005
    assert comparison.pair.count < 1.96**2 * (1 / 4 + 2 / 9) / 0.005**2 / 2


def test_ctrl_c_keeps_whole_pairs(raid, interrupt_after):
    interrupt_after(25_000)
    comparison = balancer.compare(raid, changes={"turns": 2}, games=10**8, **REGULAR)
    assert comparison.interrupted
    assert 25_000 / 3 < comparison.before.count == comparison.after.count < 25_000


def test_what_cannot_be_compared_is_refused(raid, folder):
    (folder / "other.toml").write_text((folder / raid).read_text().replace("blue", "green"))
    with pytest.raises(InputError, match="share their game and their sides"):
        balancer.compare(raid, "other.toml")
    with pytest.raises(InputError, match="--set"):
        balancer.compare(raid)


def test_the_command(raid, cli):
    words = f"compare {raid} --set turns=2 --games 4000 --skill regular"
    figures = cli(words, "--json").json
    assert figures["sides"]["red"]["low"] < 0.25 < figures["sides"]["red"]["high"]
    assert (figures["favours"], figures["after"]["changes"]) == ("red", {"turns": 2})
    assert "the change favours red" in cli(words).words
