"""Player files: NAME.players.toml beside NAME.toml, and a game's regular.toml."""

import dataclasses
import functools
from pathlib import Path
from typing import Annotated, Any

import pydantic
import tomlkit

from balancer.games import Game
from balancer.scenario.errors import BadKey, InputError
from balancer.scenario.files import read_toml, write_whole
from balancer.scenario.model import Model, about, validated
from balancer.scenario.scenario import Scenario
from balancer.simulate.players import MAX_SHARE, Lineup, Plan, Player

FORMAT = 1
SUFFIX = ".players.toml"


class StoredPlan(Model):
    chance: float = about("How often it is played.", 1, gt=0, le=1)
    weights: dict[str, int] = about("By feature. One left out has the game's default.", {})
    buy: dict[str, Annotated[int, pydantic.Field(ge=0, le=MAX_SHARE)]] = about("Shares of the budget.", {})

    @classmethod
    def of(cls, plan: Plan) -> "StoredPlan":
        weights = {name.replace("_", "-"): weight for name, weight in plan.weights.items()}
        return cls(chance=plan.chance, weights=weights, buy=dict(plan.buy))

    def plan(self) -> Plan:
        return Plan({name.replace("-", "_"): weight for name, weight in self.weights.items()}, self.buy, self.chance)


class Gain(Model):
    """In points of score, with stalls counted as losses."""

    gain: float
    low: float
    high: float
    games: int


class Exploitability(Model):
    score: float = about("The side's score as a veteran, in points, with stalls counted as losses.")
    retrained: Gain = about("What it gains when it alone is trained further.")
    master: Gain = about("What it gains when it alone is a master.")
    plan: StoredPlan | None = about("What that further training found.", None)


Plans = Annotated[list[StoredPlan], pydantic.Field(min_length=1, max_length=20)]


class PlayerFile(Model):
    format: int = FORMAT
    game: str
    fingerprint: str = about("Of the scenario's data when they were trained.")
    games: int = about("How many games that training took.", 0, ge=0)
    sides: tuple[str, str]
    exploitability: dict[str, Exploitability] = about("By side, if it has been measured.", {})
    veterans: list[dict[str, Plans]] = about("For each training, each side's plans.", min_length=1, max_length=100)

    @pydantic.model_validator(mode="after")
    def _seats_both_sides(self) -> "PlayerFile":
        if any(set(pair) != set(self.sides) for pair in self.veterans):
            raise ValueError(f"each entry of veterans needs plans for {' and '.join(self.sides)}.")
        return self

    def lineup(self, sides: list[str], *, briefed: bool = False) -> Lineup:
        """The veterans, matched to these sides by name, or else in order.

        With `briefed`, each also knows of the plan that a probe found for his side, though he does not yet play it.
        """
        first, second = sides if set(sides) == set(self.sides) else self.sides
        found = {side: it.plan for side, it in self.exploitability.items() if briefed and it.plan}

        def veteran(pair: dict[str, list[StoredPlan]], side: str) -> Player:
            known = [dataclasses.replace(found[side].plan(), chance=0)] if side in found else []
            return Player("veteran", (*(plan.plan() for plan in pair[side]), *known))

        return [(veteran(pair, first), veteran(pair, second)) for pair in self.veterans]


def file_of(scenario: Scenario, lineup: Lineup, games: int) -> PlayerFile:
    veterans = [
        {
            side: [StoredPlan.of(plan) for plan in player.plans]
            for side, player in zip(scenario.sides, pair, strict=True)
        }
        for pair in lineup
    ]
    origin: dict[str, Any] = {"game": scenario.game, "fingerprint": scenario.fingerprint, "sides": scenario.sides}
    return PlayerFile(**origin, games=games, veterans=veterans)


def beside(scenario_file: Path) -> Path:
    return scenario_file.with_name(scenario_file.stem + SUFFIX)


def read_players(path: Path) -> PlayerFile:
    data = read_toml(path)
    try:
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise BadKey(("format",), "a newer balancer wrote this file. Upgrade balancer.")
        return validated(PlayerFile, data)
    except BadKey as error:
        raise InputError(f"{path}: {error} Mend the file, or delete it and train again.") from None


def _on_one_line(values: dict[str, int]) -> Any:
    table = tomlkit.inline_table()
    table.update(values)
    return table


def write_players(path: Path, players: PlayerFile) -> None:
    data: dict[str, Any] = {"format": FORMAT} | players.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    found = [probe["plan"] for probe in data.get("exploitability", {}).values() if "plan" in probe]
    for plan in (*found, *(plan for pair in data["veterans"] for plans in pair.values() for plan in plans)):
        plan |= {key: _on_one_line(plan[key]) for key in ("weights", "buy") if key in plan}
    heading = "# Veterans, written by `balancer train`. docs/players.md explains the file.\n"
    write_whole(path, heading + tomlkit.dumps(data))


@functools.cache
def regular_plan(game: Game) -> Plan:
    """The game's general weights. Until it has been trained, those are its features' defaults."""
    path = game.folder / "regular.toml"
    return validated(StoredPlan, read_toml(path)).plan() if path.exists() else Plan()


def write_regular(game: Game, plan: Plan) -> None:
    data = StoredPlan.of(dataclasses.replace(plan, chance=1)).model_dump(exclude_defaults=True)
    heading = "# The regular player, trained across the shipped scenarios and generated maps by benchmarks/ladder.py.\n"
    write_whole(game.folder / "regular.toml", heading + tomlkit.dumps(data))
    regular_plan.cache_clear()
