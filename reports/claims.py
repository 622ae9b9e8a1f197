"""Tests the designers' claims that claims.toml lists, and words the page of results."""

import dataclasses
import functools
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

import balancer
from balancer.games import Game
from balancer.games.common import tallied
from balancer.report.document import Block, Heading, Page, Table, Text
from balancer.report.pages.index import doubtful_parts
from balancer.report.text import listing
from balancer.scenario.files import read_toml
from balancer.scenario.layers import leaves, merged
from balancer.scenario.model import Model, about, validated
from balancer.simulate.differences import bounded_mean, unpaired_difference
from balancer.simulate.engine import Match
from balancer.simulate.histories import histories_of
from balancer.simulate.intervals import Estimate, rate
from balancer.simulate.players import Lineup, Player
from balancer.simulate.results import Results
from balancer.simulate.runner import simulate
from balancer.studies.ladder import lineup_for

HELD, FAILED, OPEN = "held", "failed", "not decidable"
LOGGED_GAMES = 2000


class Arm(Model):
    """Some games. By default they are of the claim's scenario as it ships, between veterans."""

    scenario: str | None = None
    set: dict[str, Any] = about("Changes, as for --set.", {})
    skill: str | dict[str, str] = "veteran"
    forbid: dict[str, str] = about("For a side, a tactic.", {})
    plan: dict[str, dict[str, int]] = about("For a side, weights that replace its players' own.", {})
    retrain: bool = about("Otherwise the unchanged scenario's players play.", False)
    only: str | None = about("A pandas query that picks among the games.", None)
    gain_from: dict[str, Any] = about("The figure is what these further changes add.", {})


class Test(Arm):
    words: str
    measure: str = about("A pandas expression for each game's figure, over the columns of `columns`.", "")
    overrun: tuple[int, str] | None = about("Or the exact chance that so many squads beat this vehicle.", None)
    less: Arm | None = about("The figure is the test's own less this arm's, by default in the same scenario.", None)
    unit: Literal["share", "number"] = "share"
    logged: bool = about("The measure needs the columns that come from logs.", False)
    above: float = about("The claim needs the figure to exceed this; a share is in percent.", -1e9)
    below: float = about("And to be under this.", 1e9)


class Claim(Model):
    claim: str
    source: str
    scenario: str
    rests_on: str = about("How it was tested, or why it could not be.")
    tests: list[Test] = about("Without any it is not decidable.", [])
    needs: Literal["all", "most"] = about("How many of its tests must hold.", "all")


class Claims(Model):
    claims: list[Claim]


def read_claims() -> list[Claim]:
    return validated(Claims, read_toml(Path(__file__).with_name("claims.toml"))).claims


def columns(results: Results, *, logged: bool) -> pd.DataFrame:
    """`results.games`, with SIDE_score and SIDE_UNIT_lost; from logs, SIDE_held, SIDE_retook and SIDE_value_TURN."""
    scenario, frame = results.scenario, results.games
    for side in scenario.sides:
        frame[f"{side}_score"] = (frame.winner == side) + (~frame.winner.isin(scenario.sides)) / 2
    for (side, unit), rows in results.units.groupby(["side", "unit"], observed=True):
        frame[f"{side}_{unit}_lost".replace("-", "_")] = rows.destroyed.to_numpy()
    if not logged:
        return frame
    games, found = histories_of(results.match, min(results.count, LOGGED_GAMES)).games, {}
    for seat, side in enumerate(scenario.sides):
        values = [scenario.spec.units[kind].value * (owner == side) for owner, kind in tallied(scenario)]
        found[f"{side}_held"] = [game.held[-1, seat] for game in games]
        found[f"{side}_retook"] = [(np.diff(game.held[:, seat]) > 0).any() for game in games]
        for turn in range(min(len(game.fates) for game in games)):
            found[f"{side}_value_{turn}"] = [game.fates[turn] @ (1, -1, -1) @ values for game in games]
    return frame.join(pd.DataFrame(found), how="inner")


def _following(player: Player, weights: Mapping[str, int]) -> Player:
    changed = {name.replace("-", "_"): weight for name, weight in weights.items()}
    plans = tuple(dataclasses.replace(plan, weights={**plan.weights, **changed}) for plan in player.plans)
    return dataclasses.replace(player, plans=plans)


def match_of(arm: Arm, name: str) -> Match:
    shipped = balancer.load(arm.scenario or name)
    scenario = balancer.load(shipped, dict(leaves(arm.set)))
    lineup: Lineup = lineup_for(scenario if arm.retrain else shipped, arm.skill, arm.forbid, retrain=arm.retrain)
    first, second = (arm.plan.get(side, {}) for side in scenario.sides)
    return Match(scenario, [(_following(one, first), _following(other, second)) for one, other in lineup])


def overrun_chance(name: str, squads: int, vehicle: str) -> Fraction:
    """That attacking infantry wins. Each round the vehicle fires at one squad, and the rest divide their fire best."""

    def kills(firers: list[str], target: str, part: str) -> Fraction:
        return balancer.odds(name, firers, target, overrun=part).outcomes.get("destroyed", Fraction(0))

    hit, misses, won = kills([vehicle], "infantry", "defending"), [Fraction(1)], Fraction(0)
    for count in range(1, squads + 1):
        volleys = {size: 1 - kills(["infantry"] * size, vehicle, "attacking") for size in range(1, count + 1)}
        misses.append(min(miss * misses[count - size] for size, miss in volleys.items()))
        after_a_loss = 1 - misses[count - 1] * (1 - won)
        won = (hit * after_a_loss + (1 - hit) * (1 - misses[count])) / (1 - (1 - hit) * misses[count])
    return won


class Figure(NamedTuple):
    estimate: Estimate
    trainings: np.ndarray
    """The figure with each pair of separately trained players."""
    parts: tuple[float, ...] = ()
    """The two figures of a difference."""

    def less(self, other: "Figure") -> "Figure":
        difference = unpaired_difference(other.estimate, self.estimate)
        return Figure(difference, self.trainings - other.trainings, (self.estimate.value, other.estimate.value))


def verdict_on(test: Test, figure: Figure) -> str:
    """It must be the same across the interval and across the trainings."""
    ends = np.array([*figure.estimate, *figure.trainings]) * (100 if test.unit == "share" else 1)
    if test.above < ends.min() and ends.max() < test.below:
        return HELD
    return FAILED if ends.max() <= test.above or ends.min() >= test.below else OPEN


@dataclasses.dataclass(eq=False)
class Bench:
    games: int
    runs: Mapping[str, Results]
    """Shipped scenarios that have been played already, by name."""

    @functools.cache  # noqa: B019
    def _played(self, written: str, name: str) -> Results:
        match = match_of(Arm.model_validate_json(written), name)
        run = self.runs.get(match.scenario.label)
        return run if run and run.match.lineup == match.lineup else simulate(match, self.games)

    def _mean(self, test: Test, arm: Arm, name: str) -> Figure:
        played = self._played(arm.model_dump_json(include=Arm.model_fields.keys() - {"only", "gain_from"}), name)
        frame = columns(played, logged=test.logged)
        frame = frame.query(arm.only) if arm.only else frame
        values = frame.eval(test.measure).astype(float)
        if test.unit == "share":
            estimate = rate(values.sum(), len(values))
        else:
            estimate = bounded_mean(*np.unique(values, return_counts=True), values.abs().max())
        by_training = values.groupby(frame.training).mean().reindex(range(len(played.match.lineup)))
        return Figure(estimate, by_training.fillna(estimate.value).to_numpy())

    def _figure(self, test: Test, arm: Arm, name: str) -> Figure:
        figure = self._mean(test, arm, name)
        if not arm.gain_from:
            return figure
        return self._mean(test, arm.model_copy(update={"set": merged(arm.set, arm.gain_from)}), name).less(figure)

    def figure(self, test: Test, name: str) -> Figure:
        if test.overrun:
            chance = float(overrun_chance(name, *test.overrun))
            return Figure(Estimate(chance, chance, chance), np.array([chance]))
        own = self._figure(test, test, test.scenario or name)
        return own.less(self._figure(test, test.less, test.scenario or name)) if test.less else own


def _row(test: Test, figure: Figure) -> list[str]:
    scale, mark = (100, "%") if test.unit == "share" else (1, "")
    form, unit = ("+z.1f", " points" * bool(mark)) if figure.parts else (".1f", mark)

    def number(value: float) -> str:
        return format(scale * value, form).replace("-", "−")

    value, low, high = map(number, figure.estimate)
    words = f"{value}{unit}" + (", exactly" if test.overrun else f" ({low} to {high})")
    words += (
        ": {} against {}".format(*(f"{scale * part:.1f}{mark}".replace("-", "−") for part in figure.parts))
        if figure.parts
        else ""
    )
    spread = f"{number(figure.trainings.min())} to {number(figure.trainings.max())}" * (len(figure.trainings) > 1)
    bounds = [
        f"{word} {getattr(test, key):g}{mark * (not figure.parts)}"
        for key, word in (("above", "over"), ("below", "under"))
        if key in test.model_fields_set
    ]
    return [test.words, listing(bounds).replace("-", "−"), words, spread, verdict_on(test, figure)]


def combined(verdicts: list[str], needs: str) -> str:
    needed = len(verdicts) if needs == "all" else len(verdicts) // 2 + 1
    if verdicts and verdicts.count(HELD) >= needed:
        return HELD
    return FAILED if verdicts and len(verdicts) - verdicts.count(FAILED) < needed else OPEN


def _account(claim: Claim, rows: list[list[str]], verdict: str) -> Iterator[Block]:
    names = dict.fromkeys(
        arm.scenario or it.scenario or claim.scenario
        for it in claim.tests
        for arm in (it, it.less)
        if arm and it.measure
    )
    sources = dict.fromkeys(doubtful_parts(balancer.load(name)) for name in names)
    yield Heading(claim.claim, 3)
    yield Text(f"{verdict.capitalize()}.", "verdict")
    if rows:
        yield Table(["Test", "The claim needs", "Found (95% interval)", "Across trainings", "Result"], rows, 5)
    ground = f" Played on {listing(names)}: {' / '.join(sources)}." * bool(names)
    yield Text(f"Source: {claim.source}. {claim.rests_on}{ground}")


def claims_page(claims: list[Claim], bench: Bench) -> Page:
    summary: list[list[str]] = []
    accounts: list[Block] = []
    for claim in claims:
        rows = [_row(test, bench.figure(test, claim.scenario)) for test in claim.tests]
        game, verdict = Game(balancer.load(claim.scenario).game).title, combined([row[-1] for row in rows], claim.needs)
        accounts += [Heading(game)] * (not summary or summary[-1][0] != game) + [*_account(claim, rows, verdict)]
        summary.append([game, claim.claim, verdict])
    verdicts = [verdict for *_, verdict in summary]
    method = (
        "A claim holds or fails only if its 95% interval and every separate training agree. The claims are "
        "paraphrased, and their tests and thresholds are balancer's: the designers gave no figures. A failure may be "
        "the fault of a stand-in or of the players. Unless a claim says otherwise, the scenario's own veterans play "
        f"each variant without retraining, {bench.games:,} times, with seed 0. claims.toml holds every test."
    )
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in (HELD, FAILED, OPEN))
    blocks = Text(method), Table(["Game", "Claim", "Result"], summary, 3), *accounts
    return Page("The designers' claims", f"Of {len(claims)} claims: {counts}. balancer {balancer.__version__}.", blocks)
