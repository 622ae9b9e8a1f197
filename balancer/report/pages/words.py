"""Figures and commands as a page prints them."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit

from balancer.report.studies import signed
from balancer.scenario.scenario import Scenario
from balancer.simulate.verdict import percent, span


def title_of(scenario: Scenario) -> str:
    return scenario.spec.title or scenario.name


def with_interval(estimate: Sequence[float]) -> str:
    value, low, high = estimate
    return f"{percent(value)} ({span(low, high)})"


def shift(difference: float, low: float, high: float) -> str:
    """In points of score."""
    return f"{signed(difference)} ({signed(low)}\N{NBSP}to\N{NBSP}{signed(high)})".replace("-", "−")


def chance(share: float) -> str:
    return "under 0.1%" if share < 0.001 else percent(share)


def counted(number: float, noun: str) -> str:
    return f"{number:,g} {noun}{'s' * (number != 1)}"


def _toml(value: Any) -> str:
    """As `--set` would read it back."""
    holder = tomlkit.array()
    holder.append(value)
    return holder.as_string()[1:-1]


def settings(changes: Mapping[str, Any]) -> list[str]:
    return [word for key, value in changes.items() for word in ("--set", f"{key}={_toml(value)}")]


def play_options(
    scenario: Scenario, seed: int, skills: Mapping[str, str], forbidden: Mapping[str, list[str]]
) -> list[str]:
    words = [scenario.name, *settings(scenario.changes), "--seed", str(seed)]
    levels = set(skills.values())
    for skill in [f"{side}={level}" for side, level in skills.items()] if len(levels) > 1 else levels - {"veteran"}:
        words += ["--skill", skill]
    return words + [word for side, names in forbidden.items() for it in names for word in ("--forbid", f"{side}={it}")]


def replay_command(
    scenario: Scenario, game: int | str, seed: int, skills: Mapping[str, str], forbidden: Mapping[str, list[str]]
) -> str:
    options = play_options(scenario, seed, skills, forbidden)
    return shlex.join(["balancer", "replay", *options, "--game", str(game), "--out", "game.html"])
