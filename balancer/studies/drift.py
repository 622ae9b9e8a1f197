"""Compares one scenario with its entry in a baseline, playing no more games than it takes to tell."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from balancer.games import Game
from balancer.scenario.layers import changes_between
from balancer.scenario.scenario import Scenario
from balancer.simulate.differences import bounded_mean
from balancer.simulate.engine import Match, rules_digest
from balancer.simulate.equivalence import CAP, CHANGED, WITHIN, Counts, Shift, Test
from balancer.simulate.pairs import Pair
from balancer.simulate.progress import progress_bar
from balancer.simulate.results import Results
from balancer.simulate.runner import play_on
from balancer.simulate.workers import warm_up
from balancer.studies import baseline, options
from balancer.studies.baseline import Entry, counts_of
from balancer.studies.levers import variant_of
from balancer.studies.terms import Terms

IDENTICAL, NEW, MISSING, WRITTEN, REMOVED = "identical", "new", "missing", "written", "removed"
PASSING = (IDENTICAL, WITHIN, WRITTEN, REMOVED)


@dataclass
class Drift:
    """How one scenario stands to its baseline."""

    scenario: str
    status: str
    """identical, within tolerance, changed, undecided, new or missing; in an update, also written or removed."""
    differs: list[str] = field(default_factory=list)
    """Which of data, code and players are not the baseline's."""
    data: list[dict[str, Any]] = field(default_factory=list)
    shifts: list[Shift] = field(default_factory=list)
    games: int = 0
    """How many were played."""
    retrained: bool = False
    """The shifts are those between players retrained for the old data and for the new."""

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"shifts": [shift._asdict() for shift in self.shifts]}


def unplayed(name: str, scenario: Scenario, entry: Entry, terms: Terms) -> Drift:
    """What can be said without a game."""
    skills = dict(zip(scenario.sides, options.skills_by_side(scenario, terms.skill), strict=True))
    same = {
        "data": entry.fingerprint == scenario.fingerprint,
        "code": entry.code == rules_digest(Game(scenario.game)),
        "players": entry.skills == skills and entry.training == baseline.training_digest(scenario, skills),
    }
    differs = [part for part, is_same in same.items() if not is_same]
    return Drift(name, IDENTICAL, differs, baseline.data_changes(entry, scenario))


def _replay_baseline(finding: Drift, match: Match, entry: Entry, terms: Terms) -> bool:
    """Play the baseline's own games while they come out the same. Says whether that settled it."""
    results, (opening, digest) = Results(match, keep_rows=False), entry.opening
    with progress_bar(finding.scenario, entry.games, shown=terms.progress) as advance:
        is_alike = play_on(results, opening, terms.jobs, advance).digest == digest
        if is_alike and play_on(results, entry.games, terms.jobs, advance).digest != entry.digest:
            # None of the opening games differs, which bounds every paired difference far inside the tolerance.
            _, low, high = bounded_mean(np.zeros(1), np.array([opening]), 1)
            now, finding.status = counts_of(results, next(iter(entry.score))).successes, WITHIN
            for figure, count in entry.counts.successes.items():
                before, after = count / entry.games, now.get(figure, 0) / entry.games
                shift = after - before
                finding.shifts.append(Shift(*figure, before, after, shift, min(low, shift), max(high, shift), False))
    finding.games += results.count
    return is_alike


def _play_afresh(finding: Drift, match: Match, entry: Entry, terms: Terms, test: Test, cap: int | None) -> None:
    results = Results(match, keep_rows=False)
    with progress_bar(finding.scenario, cap or CAP * entry.games, shown=terms.progress) as advance:

        def play_to(games: int) -> Counts:
            return counts_of(play_on(results, games, terms.jobs, advance), next(iter(entry.score)))

        finding.status, finding.shifts = test.run(entry.counts, play_to, cap)
    finding.games += results.count


def _could_be_learnt(scenario: Scenario, key: str) -> bool:
    """Whether players might do something new because this key changed."""
    table, _, rest = key.partition(".")
    fielded = {kind for side in scenario.sides for kind in scenario.spec.fielded_kinds(side)}
    is_idle = table == "units" and rest.partition(".")[0] not in fielded
    return not (is_idle or key.endswith((".title", ".symbol")) or key.startswith(("map", "(")))


def _retrain_both(finding: Drift, scenario: Scenario, entry: Entry, terms: Terms, tolerance: float) -> None:
    """Players who never buy a unit hide a change to it, so old data and new each get the same brief training.

    Training has luck of its own. A change counts only if it is beyond the tolerance for every training.
    """
    old_data = {key: value for key, value in entry.data.items() if key not in ("map", "tiles")}
    new_data = {key: value for key, value in scenario.played_data().items() if key != "tiles"}
    old = variant_of(scenario, changes_between(new_data, old_data))
    if old is None or old.sides != scenario.sides:
        return
    old = dataclasses.replace(old, name=f"{scenario.name} as in the baseline", changes={})
    pair = Pair(*(terms.match(it, terms.lineup(it, retrain=True), fresh=True) for it in (old, scenario)))
    terms.play_pairs([pair], entry.games // 2, finding.scenario)
    finding.games += 2 * pair.count
    shifts = [
        Shift(*it[:7], min(it.low, it.lowest) > tolerance or max(it.high, it.highest) < -tolerance)
        for it in pair.differences()
        if it.figure == "level" or (it.figure, it.name) in entry.counts.successes
    ]
    if any(shift.changed for shift in shifts):
        finding.status, finding.shifts, finding.retrained = CHANGED, shifts, True


def drift_of(
    name: str, scenario: Scenario, entry: Entry, terms: Terms, test: Test, cap: int | None, retrain: bool
) -> Drift:
    finding = unplayed(name, scenario, entry, terms)
    if not finding.differs:
        return finding
    lineup = terms.lineup(scenario) if "players" in finding.differs else entry.lineup
    if "players" not in finding.differs and scenario.sides != list(entry.skills):
        lineup = [(second, first) for first, second in lineup]
    match = Match(scenario, lineup, entry.seed)
    warm_up(match)
    if not _replay_baseline(finding, match, entry, terms):
        _play_afresh(finding, terms.match(scenario, lineup, fresh=True), entry, terms, test, cap)
    is_stale = terms.trains(scenario) and "players" not in finding.differs
    could_learn = any(_could_be_learnt(scenario, change["key"]) for change in finding.data)
    if retrain and is_stale and could_learn and finding.status in PASSING:
        _retrain_both(finding, scenario, entry, terms, test.tolerance)
    return finding
