"""How far the score moves with the players' skill, the ground and the doubtful rulings."""

import dataclasses
import itertools
import json
import typing
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from balancer.games import Game
from balancer.scenario.model import Model
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import Match
from balancer.simulate.intervals import CONFIDENCE, Estimate, rate
from balancer.simulate.pairs import Pair
from balancer.simulate.players import SKILLS, Lineup
from balancer.simulate.progress import progress_bar
from balancer.simulate.results import Results
from balancer.simulate.runner import simulate
from balancer.studies.ladder import at_skills, lineup_for
from balancer.studies.levers import variant_of
from balancer.studies.terms import Terms

MASTER = "master"


class Reading(NamedTuple):
    """Another way to read a ruling."""

    name: str
    value: Any
    about: str

    @property
    def words(self) -> str:
        return f"{self.name} = {self.value if isinstance(self.value, str) else json.dumps(self.value)}"


def other_readings(scenario: Scenario) -> Iterator[Reading]:
    rulings = getattr(scenario.spec, "rulings", None)
    if not isinstance(rulings, Model):
        return
    for name, field in type(rulings).model_fields.items():
        listed = typing.get_args(field.annotation) if typing.get_origin(field.annotation) is Literal else ()
        for value in field.examples or ((False, True) if field.annotation is bool else listed):
            if value != getattr(rulings, name):
                yield Reading(field.alias or name, value, field.description or "")


def first_score(results: Results) -> Estimate:
    return results.score(results.scenario.sides[0])


def ladder_of(results: Results) -> tuple[str, ...]:
    """The levels of skill up to a run's own, short of master."""
    return SKILLS[: min(max(map(SKILLS.index, results.skills.values())) + 1, SKILLS.index(MASTER))]


def leaning(scenario: Scenario, score: float) -> int:
    """1 if this score of the first side is above the balanced band, -1 if it is below, and 0 if it is within."""
    return (100 * score > scenario.spec.band[1]) - (100 * score < scenario.spec.band[0])


def overturns(other: Results, base: Results) -> bool:
    """Whether a variation leans another way than the base, and by more than dice and trainings can explain."""
    scenario, own, score = base.scenario, first_score(base), first_score(other)
    ends = (own.low, own.high, *base.spread(scenario.sides[0]))
    is_apart = score.low > max(ends) or score.high < min(ends)
    return is_apart and leaning(scenario, score.value) != leaning(scenario, own.value)


def clustered(maps: list[Results]) -> Estimate:
    """The mean score over maps. Games on one map are not independent, so the interval comes from the maps' means."""
    from scipy.special import stdtrit

    scores, games = np.array([first_score(results).value for results in maps]), sum(it.count for it in maps)
    mean = float(scores.mean())
    if len(maps) < 2:
        return Estimate(mean, 0, 1)
    margin = float(stdtrit(len(maps) - 1, (1 + CONFIDENCE) / 2) * scores.std(ddof=1) / np.sqrt(len(maps)))
    dice = rate(mean * games, games)
    return Estimate(mean, max(0, min(mean - margin, dice.low)), min(1, max(mean + margin, dice.high)))


class Trials(Terms):
    """The terms of a run that has been played. Studies on them reuse its players and its games."""

    def __init__(self, base: Results, *, retrains: bool, jobs: int | None, progress: bool) -> None:
        super().__init__(base.seed, jobs, base.skills, base.forbidden, progress)
        self.base, self.scenario, self.retrains = base, base.scenario, retrains and self.trains(base.scenario)

    def lineup(self, scenario: Scenario, *, retrain: bool = False) -> Lineup:
        return super().lineup(scenario, retrain=True) if retrain else self.base.match.lineup

    def play_pairs(self, pairs: Sequence[Pair], games: int, title: str) -> None:
        if not pairs or pairs[0].before.match.lineup is not self.base.match.lineup:
            super().play_pairs(pairs, games, title)
            return
        shared = self.base.head(games).joined()
        for pair, after in zip(pairs, self._all(title, [(it.after.match, games) for it in pairs]), strict=True):
            pair.add(shared, after.joined())

    def _all(self, title: str, runs: list[tuple[Match, int]]) -> Iterator[Results]:
        with progress_bar(title, sum(games for _, games in runs), shown=self.progress) as advance:
            yield from (simulate(match, games, self.jobs, advance) for match, games in runs)

    def _variant(self, changes: dict[str, Any]) -> Match | None:
        """None where the scenario cannot be played with these changes."""
        variant = variant_of(self.scenario, changes)
        return self.match(variant, self.lineup(variant, retrain=self.retrains)) if variant else None

    def _pairing(self, levels: tuple[str, ...]) -> Match:
        own, skill = self.base.match.lineup, dict(zip(self.scenario.sides, levels, strict=True))
        if set(self.base.skills.values()) == {"veteran"} and not self.base.forbidden:
            return self.match(self.scenario, at_skills(self.scenario, own, levels))
        return self.match(
            self.scenario, lineup_for(self.scenario, skill, self.forbid, jobs=self.jobs, progress=self.progress)
        )

    def skills(self, games: int, master_games: int) -> dict[tuple[str, ...], Results]:
        """By the first side's level and the second's. Masters meet only each other and the level below."""
        ladder, own = ladder_of(self.base), tuple(self.base.skills.values())
        sizes: dict[tuple[str, ...], int] = dict.fromkeys(itertools.product(ladder, repeat=2), games)
        for levels in itertools.product((ladder[-1], MASTER), repeat=2) if master_games else ():
            sizes.setdefault(levels, master_games)
        sizes.pop(own, None)
        played = self._all("Skill", [(self._pairing(levels), size) for levels, size in sizes.items()])
        return dict(zip([*sizes, own], [*played, self.base], strict=True))

    def maps(self, count: int, games: int) -> list[Results]:
        """On generated maps like a stand-in, each with dice of its own."""
        spec, family = self.scenario.spec, self.scenario.spec.map.partition("/")[0]
        if spec.provenance.map != "stand-in" or family not in Game(spec.game).generators:
            return []
        matches = {number: self._variant({"map": f"{family}/generated-{number}"}) for number in range(1, count + 1)}
        runs = [(dataclasses.replace(it, seed=it.seed + number), games) for number, it in matches.items() if it]
        return list(self._all("Generated maps", runs))

    def rulings(self, games: int) -> list[tuple[Reading, Pair]]:
        """Each other reading, with the same games played without it and with it."""
        readings = [(it, self._variant({f"rulings.{it.name}": it.value})) for it in other_readings(self.scenario)]
        if not readings:
            return []
        before = self.match(self.scenario, self.lineup(self.scenario, retrain=self.retrains))
        pairs = [(reading, Pair(before, after)) for reading, after in readings if after]
        self.play_pairs([pair for _, pair in pairs], games, "Rulings")
        return pairs
