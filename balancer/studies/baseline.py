"""The baseline that `check` compares with: for each scenario its results, its players and its data, as JSON."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
import pydantic

from balancer.games import Game
from balancer.scenario.board import Board
from balancer.scenario.errors import BadKey, InputError
from balancer.scenario.files import write_text
from balancer.scenario.json_text import hashed, laid_out
from balancer.scenario.layers import leaves
from balancer.scenario.model import Model, about, validated
from balancer.scenario.scenario import Scenario
from balancer.simulate.engine import rules_digest
from balancer.simulate.equivalence import Counts
from balancer.simulate.players import Lineup, lineup_data, lineup_from
from balancer.simulate.results import Results
from balancer.studies.ladder import TRAINED
from balancer.studies.options import MAX_GAMES
from balancer.studies.training.files import beside, read_players
from balancer.studies.training.veterans import regulars

FORMAT = 1
HEXES_NAMED = 8
OPENING = 0.5
"""Of a test's least games. That this many are all the same as before shows any change to be far inside tolerance."""


class Entry(Model):
    percent: dict[str, float] = about("Each side's score, for the reader.")
    games: int = pydantic.Field(ge=1, le=MAX_GAMES)
    score: dict[str, pydantic.NonNegativeFloat] = about(
        "The first side's wins, and half of the undecided.", min_length=1
    )
    levels: dict[str, pydantic.NonNegativeInt] = about("The games that ended at each level.")
    tolerance: float = about("The points that these games are enough for.", gt=0)
    seed: int = pydantic.Field(ge=0, le=10**18)
    skills: dict[str, str]
    digest: str = about("Of all the games' rows.")
    opening: tuple[Annotated[int, pydantic.Field(ge=1)], str] = about("A number of first games, and their digest.")
    fingerprint: str = about("Of the data.")
    code: str = about("Of the code that plays.")
    training: str = about("Of the files that the players came from.")
    players: list[Any]
    data: dict[str, Any]
    ground: dict[str, str] = about("The hexes of each terrain, level, line and hexside.")

    @pydantic.model_validator(mode="after")
    def _adds_up(self) -> Self:
        if sum(self.levels.values()) != self.games or not sum(self.score.values()) <= self.games >= self.opening[0]:
            raise ValueError("its counts do not add up to its games.")
        return self

    @property
    def counts(self) -> Counts:
        scores = {("score", side): points for side, points in self.score.items()}
        return Counts(self.games, scores | {("level", name): games for name, games in self.levels.items()})

    @property
    def lineup(self) -> Lineup:
        return lineup_from(self.players, ("players",))


class Baseline(Model):
    format: int = FORMAT
    all_shipped: bool = about("Every shipped scenario belongs in it.", False)
    scenarios: dict[str, Entry] = about("By name, or by path from the baseline's folder.")


def counts_of(results: Results, side: str | None = None) -> Counts:
    """One side's score, which fixes the other's, and the levels."""
    figures = results.to_dict()
    side = side if side in results.scenario.sides and side else results.scenario.sides[0]
    levels = {name: level["games"] for name, level in figures["levels"].items()} | {"unfinished": results.unfinished}
    score = {("score", side): results.wins(side) + (results.draws + results.unfinished) / 2}
    return Counts(results.count, score | {("level", name): games for name, games in levels.items()})


def training_digest(scenario: Scenario, skills: dict[str, str]) -> str:
    """Changes when the scenario's own player file does, or the game's regular where he is the one who plays."""
    sources, own_file = [], scenario.path and beside(scenario.path)
    if {*skills.values()} & {*TRAINED} and own_file and own_file.exists():
        sources.append(read_players(own_file).lineup(scenario.sides))
    if {*skills.values()} & {"novice", "regular"}:
        sources.append(regulars(scenario))
    return hashed([lineup_data(lineup) for lineup in sources])


def ground_of(board: Board) -> dict[str, str]:
    masks = {name: board.has_terrain(name) for name in board.style.terrain}
    masks |= {f"level {height}": board.height == height for height in np.unique(board.height) if board.style.heights}
    ground = {name: [board.label(hex) for hex in np.flatnonzero(mask).tolist()] for name, mask in masks.items()}
    for kind, pairs in board.links.items():
        ground[kind] = sorted({"/".join(sorted(map(board.label, pair))) for pair in pairs})
    return {name: " ".join(labels) for name, labels in ground.items() if labels}


def data_of(scenario: Scenario) -> dict[str, Any]:
    return scenario.played_data() | {"map": scenario.spec.map}


def opening_games(least_games: int) -> int:
    return math.ceil(OPENING * least_games)


def entry_of(results: Results, opening: tuple[int, str], tolerance: float) -> Entry:
    scenario, counts = results.scenario, counts_of(results).successes
    return Entry(
        percent={side: round(100 * results.score(side).value, 1) for side in scenario.sides},
        games=results.count,
        score={name: count for (figure, name), count in counts.items() if figure == "score"},
        levels={name: int(count) for (figure, name), count in counts.items() if figure == "level"},
        tolerance=tolerance,
        seed=results.seed,
        skills=results.skills,
        digest=results.digest,
        opening=opening,
        fingerprint=scenario.fingerprint,
        code=rules_digest(Game(scenario.game)),
        training=training_digest(scenario, results.skills),
        players=lineup_data(results.match.lineup),
        data=data_of(scenario),
        ground=ground_of(scenario.board),
    )


def _ground_changes(before: dict[str, str], after: dict[str, str]) -> Iterator[dict[str, Any]]:
    def named(labels: set[str]) -> str | None:
        more = f" and {len(labels) - HEXES_NAMED} more" * (len(labels) > HEXES_NAMED)
        return " ".join(sorted(labels)[:HEXES_NAMED]) + more or None

    for name in before | after:
        old, new = ({*ground.get(name, "").split()} for ground in (before, after))
        if old != new:
            yield {"key": f"map ({name})", "before": named(old - new), "after": named(new - old)}


def data_changes(entry: Entry, scenario: Scenario) -> list[dict[str, Any]]:
    """Each key that differs, with its values before and after. None stands for no value."""
    old, new = dict(leaves(entry.data)), dict(leaves(data_of(scenario)))
    changes = [
        {"key": key, "before": old.get(key), "after": new.get(key)} for key in old | new if old.get(key) != new.get(key)
    ]
    changes += _ground_changes(entry.ground, ground_of(scenario.board))
    if not changes and entry.fingerprint != scenario.fingerprint:
        changes.append({"key": "(the order of keys, or the map's layout)", "before": "as it was", "after": "changed"})
    return changes


def write_baseline(path: Path, entries: dict[str, Entry], all_shipped: bool) -> None:
    scenarios = {name: entry.as_written() for name, entry in sorted(entries.items())}
    write_text(path, laid_out({"format": FORMAT, "all-shipped": all_shipped, "scenarios": scenarios}) + "\n")


def read_baseline(path: Path) -> Baseline:
    remedy = "If it is a damaged baseline, restore it, or delete it and run `balancer check --update`."
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise InputError(f"{path}: a newer balancer wrote this baseline. Upgrade balancer.")
        baseline = validated(Baseline, data)
        for name, entry in baseline.scenarios.items():
            key = "scenarios", name, "players"
            if tactics := [
                it for pair in lineup_from(entry.players, key) for player in pair for it in player.forbidden
            ]:
                raise BadKey(key, f"a baseline's players are denied nothing, but these are denied {tactics[0]}.")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError, BadKey) as error:
        raise InputError(f"{path}: this is not a baseline: {str(error).rstrip('.')}. {remedy}") from None
    return baseline
