"""What each unit and each tactic is worth to each side, in points of score."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from balancer.games import Game, load
from balancer.scenario.scenario import Scenario
from balancer.simulate.pairs import Pair
from balancer.simulate.players import Lineup
from balancer.studies import options
from balancer.studies.levers import Step, force_levers, variant_of
from balancer.studies.options import Forbid, Named, Skill
from balancer.studies.terms import Study, Terms

DEFAULT_GAMES = 10_000


class Trial(NamedTuple):
    side: str
    name: str
    step: int
    words: str
    changes: dict[str, Any]
    pair: Pair


@dataclass(repr=False)
class Worth(Study):
    """Made by `balancer.tactics`, and by `balancer.sweep` with nothing to vary.

    A difference is in the score of the row's side: with the changed force less without, or with the tactic less
    without.
    """

    scenario: Scenario
    terms: Terms
    subject: str
    """units or tactics."""
    retrained: bool = False
    trials: list[Trial] = field(default_factory=list)

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for *about, pair in (trial for trial in self.trials if trial.pair.count):
            row: dict[str, Any] = dict(zip(Trial._fields, about, strict=False))
            moved = pair.difference("score", row["side"])
            figures = (moved.reversed() if self.subject == "tactics" else moved)._asdict()
            row |= {key: value for key, value in figures.items() if key not in ("figure", "name")}
            rows.append(row | {"games": pair.count, "same_games": pair.before.digest == pair.after.digest})
        return rows

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"retrained": self.retrained, self.subject: self.rows()}


def _unit_steps(scenario: Scenario) -> Iterator[tuple[str, str, int, Step]]:
    """One more and one fewer of each unit type, in the group that lists the most of it."""
    largest = {}
    for lever in sorted(force_levers(scenario), key=lambda lever: lever.now):
        largest[lever.side, lever.name] = lever
    for lever in (lever for lever in force_levers(scenario) if lever == largest[lever.side, lever.name]):
        for step, ray in zip((1, -1), lever.rays, strict=True):
            if ray:
                yield lever.side, lever.name, step, ray[0]


def unit_worth(scenario: Scenario, games: int, terms: Terms, *, retrain: bool) -> Worth:
    worth = Worth(scenario, terms, "units", retrain and terms.trains(scenario))
    base = terms.match(scenario, terms.lineup(scenario, retrain=worth.retrained))
    with worth.until_interrupted():
        for side, name, count, step in _unit_steps(scenario):
            if variant := variant_of(scenario, step.changes):
                lineup = terms.lineup(variant, retrain=True) if worth.retrained else base.lineup
                pair = Pair(base, terms.match(variant, lineup))
                worth.trials.append(Trial(side, name, count, step.words, step.changes, pair))
        terms.play_pairs([trial.pair for trial in worth.trials], games, "The worth of each unit")
    return worth


def _denied(lineup: Lineup, seat: int, tactic: str) -> Lineup:
    pairings = [list(pairing) for pairing in lineup]
    for pairing in pairings:
        pairing[seat] = dataclasses.replace(pairing[seat], forbidden=(*pairing[seat].forbidden, tactic))
    return [(first, second) for first, second in pairings]


def tactics(
    scenario: Named,
    games: int | None = None,
    *,
    seed: int = 0,
    jobs: int | None = None,
    skill: Skill = "veteran",
    forbid: Forbid = None,
    progress: bool = True,
) -> Worth:
    """Deny each side each of the game's tactics in turn, on the same seeds, and measure the score that it loses."""
    count, terms = options.game_count(games, None, DEFAULT_GAMES), Terms(seed, jobs, skill, forbid, progress)
    return tactic_worth(load(scenario), count, terms)


def tactic_worth(scenario: Scenario, games: int, terms: Terms) -> Worth:
    base, worth = terms.match(scenario, terms.lineup(scenario)), Worth(scenario, terms, "tactics")
    for seat, side in enumerate(scenario.sides):
        for tactic in Game(scenario.game).tactics:
            if tactic not in base.lineup[0][seat].forbidden:
                pair = Pair(base, terms.match(scenario, _denied(base.lineup, seat, tactic)))
                worth.trials.append(Trial(side, tactic, 1, tactic.replace("-", " "), {}, pair))
    with worth.until_interrupted():
        terms.play_pairs([trial.pair for trial in worth.trials], games, "The worth of each tactic")
    return worth
