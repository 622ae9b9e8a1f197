"""Checks the options that all commands share."""

import numbers
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from balancer.games import Game
from balancer.scenario.errors import InputError, unknown
from balancer.scenario.scenario import Scenario
from balancer.simulate.intervals import games_for_precision
from balancer.simulate.players import SKILLS

DEFAULT_GAMES = 100_000
MAX_GAMES = 10**10
MAX_JOBS = 1024

Named = str | Path | Scenario
"""A loaded scenario, a shipped one's name, or a file's path."""
Skill = str | Mapping[str, str]
Forbid = Mapping[str, str | list[str]] | None


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if not isinstance(value, numbers.Real) or not low <= float(value) <= high or value % 1:
        raise InputError(f"--{name} should be a whole number from {low:,} to {high:,}, but is {value!r}.")
    return int(value)  # type: ignore[call-overload]


def checked_seed(seed: Any) -> int:
    return whole_number("seed", seed, 0, 10**18)


def checked_jobs(jobs: Any) -> int | None:
    """None for all cores."""
    return None if jobs in (None, -1) else whole_number("jobs", jobs, 1, MAX_JOBS)


def game_count(games: Any, precision: float | None, default: int = DEFAULT_GAMES) -> int:
    if precision is None:
        return default if games is None else whole_number("games", games, 1, MAX_GAMES)
    if games is not None:
        raise InputError("give --games or --precision, not both.")
    if not 0.002 <= precision <= 50:
        raise InputError(f"--precision is in points of score, from 0.002 to 50, but is {precision}.")
    return games_for_precision(precision)


def _known(option: str, what: str, word: str, choices: Any) -> str:
    if word not in choices:
        raise InputError(f"--{option}: {unknown(what, str(word), choices)}")
    return word


def skills_by_side(scenario: Scenario, skill: Skill) -> list[str]:
    """A side that a mapping leaves out has the skill under "*", or else is a veteran."""
    chosen = {"*": skill} if isinstance(skill, str) else dict(skill)
    for side in chosen.keys() - {"*"}:
        _known("skill", "side", side, scenario.sides)
    return [_known("skill", "skill", chosen.get(side, chosen.get("*", "veteran")), SKILLS) for side in scenario.sides]


def forbidden_by_side(scenario: Scenario, forbid: Forbid) -> list[tuple[str, ...]]:
    tactics: dict[str, tuple[str, ...]] = {}
    for side, names in (forbid or {}).items():
        listed = [names] if isinstance(names, str) else names
        known = (_known("forbid", "tactic", name, Game(scenario.game).tactics) for name in listed)
        tactics[_known("forbid", "side", side, scenario.sides)] = tuple(known)
    return [tactics.get(side, ()) for side in scenario.sides]
