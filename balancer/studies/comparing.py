"""`compare`: two variants of a scenario on the same seeds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from balancer.games import load
from balancer.scenario.errors import InputError
from balancer.scenario.scenario import Scenario
from balancer.simulate.pairs import Difference, Pair
from balancer.simulate.results import Results
from balancer.studies import options
from balancer.studies.options import Forbid, Named, Skill
from balancer.studies.terms import Study, Terms

DEFAULT_GAMES = 50_000
LEAST_PILOT, MOST_PILOT = 200, 20_000
"""Between these, a pilot is a tenth of the games that a single rate would need."""


@dataclass(repr=False)
class Comparison(Study):
    """Made by `balancer.compare`. Each difference is the second variant less the first."""

    scenario: Scenario
    terms: Terms
    pair: Pair
    retrained: bool

    @property
    def before(self) -> Results:
        return self.pair.before

    @property
    def after(self) -> Results:
        return self.pair.after

    def score(self, side: str) -> Difference:
        return self.pair.difference("score", side)

    @property
    def favours(self) -> str | None:
        """The side that gains, if the dice and every training agree on one."""
        return next((side for side in self.scenario.sides if self.score(side).direction > 0), None)

    @property
    def sentence(self) -> str:
        from balancer.report.studies import comparison_sentence

        return comparison_sentence(self)

    def rows(self) -> list[dict[str, Any]]:
        moved = self.pair.moved()
        return [it._asdict() | {"moved": (it.figure, it.name) in moved} for it in self.pair.differences()]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "games": self.pair.count,
            "retrained": self.retrained,
            "favours": self.favours,
            "sentence": self.sentence,
            "sides": {side: self.score(side)._asdict() for side in self.scenario.sides},
            "differences": self.rows(),
            "before": self.before.to_dict(),
            "after": self.after.to_dict(),
        }


def _variants(scenario: Named, other: Named | None, changes: Mapping[str, Any] | None) -> tuple[Scenario, Scenario]:
    if other is None and not changes:
        raise InputError("there is nothing to compare with. Name a second scenario, or change this one with --set.")
    before = load(scenario)
    after = load(before if other is None else other, changes)
    if before.game != after.game or {*before.sides} != {*after.sides}:
        first, second = (f"{it.name} is {it.game} with {' and '.join(it.sides)}" for it in (before, after))
        raise InputError(f"variants must share their game and their sides, but {first}, and {second}.")
    return before, after


def compare(
    scenario: Named,
    other: Named | None = None,
    games: int | None = None,
    *,
    changes: Mapping[str, Any] | None = None,
    precision: float | None = None,
    retrain: bool = True,
    seed: int = 0,
    jobs: int | None = None,
    skill: Skill = "veteran",
    forbid: Forbid = None,
    progress: bool = True,
) -> Comparison:
    """Play a scenario and a variant on the same seeds. The variant is `other`, or else itself, with `changes` made.

    Veterans get the same brief training for each; without `retrain` those of the first play both. `precision` is in
    points of the difference in score.
    """
    count, terms = options.game_count(games, precision, DEFAULT_GAMES), Terms(seed, jobs, skill, forbid, progress)
    before, after = _variants(scenario, other, changes)
    retrain = retrain and terms.trains(before) and before.fingerprint != after.fingerprint
    first = terms.lineup(before, retrain=retrain)
    if retrain:
        second = terms.lineup(after, retrain=True)
    else:
        second = first if before.sides == after.sides else [(two, one) for one, two in first]

    def new_pair(*, fresh: bool) -> Pair:
        return Pair(terms.match(before, first, fresh=fresh), terms.match(after, second, fresh=fresh))

    if precision is not None:
        pilot = new_pair(fresh=True)
        terms.play_pairs([pilot], min(max(count // 10, LEAST_PILOT), MOST_PILOT), "Pilot games")
        count = pilot.games_for_precision(precision)
    comparison = Comparison(before, terms, new_pair(fresh=False), retrain)
    with comparison.until_interrupted():
        terms.play_pairs([comparison.pair], count, before.name)
    return comparison
