"""Players as data, and their places in the kernel's array of players."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
import pydantic

from balancer.games import Game
from balancer.kernel.state import CERTAIN
from balancer.scenario.errors import BadKey, Key
from balancer.scenario.scenario import Scenario

SKILLS = ("random", "novice", "regular", "veteran", "master")
USUAL_SHARE = 100
MAX_SHARE = 1000
NOVICE_BLUNDERS = 64
"""In 256."""
MASTER_PLAYOUTS = 24


@dataclass(frozen=True)
class Plan:
    """A way to play one side. What it leaves out has the game's default weight, or the usual share of a budget.

    It names its weights and units, so it can play any variant of its scenario, and under later rules.
    """

    weights: Mapping[str, int] = field(default_factory=dict)
    buy: Mapping[str, Annotated[int, pydantic.Field(ge=0, le=MAX_SHARE)]] = field(default_factory=dict)
    chance: Annotated[float, pydantic.Field(ge=0, le=1)] = 1
    """How often it is played, relative to the player's other plans."""


@dataclass(frozen=True)
class Player:
    """Each game he follows one of his plans, drawn by their chances. A master may change to any of them each turn."""

    skill: str = "regular"
    plans: Annotated[tuple[Plan, ...], pydantic.Field(min_length=1, max_length=100)] = (Plan(),)
    forbidden: tuple[str, ...] = ()
    """Tactics that he may not use."""

    def __post_init__(self) -> None:
        if not any(plan.chance for plan in self.plans):
            raise ValueError("at least one plan needs a chance above 0")


Pairing = tuple[Player, Player]
Lineup = Sequence[Pairing]
"""Games are dealt among the pairings in turn."""


def edges_of(plans: Sequence[Plan]) -> np.ndarray:
    """The chance of each plan or one before it."""
    edges = np.cumsum([plan.chance for plan in plans])
    return np.asarray(edges / edges[-1])


def seated(scenario: Scenario, players: Sequence[Player]) -> Any:
    """The kernel's records for these players: one for each plan of each, in order."""
    game = Game(scenario.game)
    features, tactics = game.features, game.tactics
    rows: list[dict[str, Any]] = []
    for player in players:
        is_novice = player.skill == "novice"
        lapses = {name: it.novice for name, it in features.items() if is_novice and it.novice is not None}
        seat = {
            "random": player.skill == "random",
            "blunders": NOVICE_BLUNDERS * is_novice,
            "forbidden": sum(1 << tactics[name] for name in set(player.forbidden)),
            "playouts": MASTER_PLAYOUTS * (player.skill == "master"),
            "plans": len(player.plans),
            "first_plan": len(rows),
        }
        for plan, edge in zip(player.plans, edges_of(player.plans), strict=True):
            given = {**plan.weights, **lapses}
            weights = tuple(min(max(given.get(name, it.default), it.low), it.high) for name, it in features.items())
            rows.append(seat | {"plan": len(rows), "odds": round(CERTAIN * edge), "weights": weights})
    records = game.module("state").Player.table(rows)
    shares = [[plan.buy.get(kind, USUAL_SHARE) for kind in scenario.kinds] for it in players for plan in it.plans]
    records.shares[:, : len(scenario.kinds)] = shares
    return records


def _draws(seed: int, first: int, count: int) -> np.ndarray:
    """[game, side] Numbers from 0 to 1 that depend on the seed and the game's number alone."""
    # One step of Philox's counter gives four numbers.
    return np.random.Generator(np.random.Philox(key=seed, counter=first)).random((count, 4))


def dealt(lineup: Lineup, seed: int, first: int, count: int) -> np.ndarray:
    """[game, side] The record, among those `seated` for the whole lineup, that plays each side of each game."""
    seats, draws = np.empty((count, 2), np.int32), _draws(seed, first, count)
    first_plan = 0
    for position, pairing in enumerate(lineup):
        games = slice((position - first) % len(lineup), None, len(lineup))
        for side, player in enumerate(pairing):
            seats[games, side] = first_plan + np.searchsorted(edges_of(player.plans), draws[games, side], side="right")
            first_plan += len(player.plans)
    return seats


def lineup_data(lineup: Lineup) -> list[list[dict[str, Any]]]:
    """A lineup as plain data, for JSON or TOML."""
    return json.loads(json.dumps([[dataclasses.asdict(player) for player in pairing] for pairing in lineup]))


def lineup_from(data: Any, key: Key = ()) -> Lineup:
    """The lineup that `lineup_data` wrote. Anything else raises BadKey."""
    try:
        return pydantic.TypeAdapter(Annotated[list[Pairing], pydantic.Field(min_length=1)]).validate_python(data)
    except pydantic.ValidationError as failure:
        error = failure.errors()[0]
        raise BadKey((*key, *error["loc"]), f"these are not players as balancer stores them: {error['msg']}.") from None
