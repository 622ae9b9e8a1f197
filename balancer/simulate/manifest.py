"""A stored run's manifest: all that decided its games, complete without the scenario's own files."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pydantic

import balancer
from balancer.games import Game, all_games
from balancer.games.common import tallied
from balancer.scenario.board import Board, Look, MapStyle
from balancer.scenario.errors import InputError
from balancer.scenario.json_text import hashed
from balancer.scenario.layers import Layer, leaves
from balancer.scenario.scenario import PROSE, Scenario
from balancer.scenario.schema import Spec
from balancer.simulate.engine import Match, rules_digest
from balancer.simulate.players import lineup_data, lineup_from

MANIFEST = "manifest.json"
KIND = "balancer run"
FORMAT = 1
UNKNOWN_TERRAIN = Look("#cccccc", "?")
DIFFERENCES_SHOWN = 3


def _plain(data: Any) -> Any:
    """As JSON gives it back. Python's callers can put numpy's numbers and paths among a scenario's changes."""
    return json.loads(json.dumps(data, default=lambda it: it.tolist() if hasattr(it, "tolist") else str(it)))


def _board_data(board: Board) -> dict[str, Any]:
    hexes = {name: getattr(board, name) for name in ("column", "row", "height", "tile")}
    terrain = np.array(list(board.style.terrain))[board.terrain]
    return {"shifted": board.shifted, "links": board.links, "hexes": hexes | {"terrain": terrain}}


def _board_from(data: dict[str, Any], style: MapStyle) -> Board:
    hexes = data["hexes"]
    terrain = {name: style.terrain.get(name, UNKNOWN_TERRAIN) for name in [*style.terrain, *hexes["terrain"]]}
    arrays = hexes | {"terrain": [list(terrain).index(name) for name in hexes["terrain"]]}
    return Board(
        style=dataclasses.replace(style, terrain=terrain),
        shifted=data["shifted"],
        links={kind: [(start, end) for start, end in pairs] for kind, pairs in data["links"].items()},
        **{name: np.array(values) for name, values in arrays.items()},
    )


def _spec_from(data: dict[str, Any], game: Game) -> Spec:
    """Where the game's own keys have changed since, the keys that all games share are enough to read results by."""
    try:
        return game.spec.model_validate(data)
    except pydantic.ValidationError:
        return Spec.model_validate(data, extra="ignore")


@dataclasses.dataclass(frozen=True)
class Manifest:
    """docs/stored-runs.md describes the keys of `data`."""

    folder: Path
    data: dict[str, Any]

    @classmethod
    def of(cls, folder: Path, match: Match, games: int) -> "Manifest":
        scenario, rules = match.scenario, rules_digest(Game(match.scenario.game))
        players = lineup_data(lineup_from(lineup_data(match.lineup)))  # As a resumed run has them: 1.0 rather than 1.
        data = {
            "kind": KIND,
            "format": FORMAT,
            "version": balancer.__version__,
            "run": hashed([rules, scenario.fingerprint, players, match.seed]),
            "rules": rules,
            "fingerprint": scenario.fingerprint,
            "seed": match.seed,
            "games": games,
            "name": scenario.name,
            "changes": scenario.changes,
            "scenario": scenario.spec.as_written(),
            "players": players,
            "counted": tallied(scenario),
            "sources": [{"source": it.source, "shipped": it.shipped, "data": it.data} for it in scenario.layers],
            "map": _board_data(scenario.board),
        }
        return cls(folder, _plain(data))

    def text(self) -> str:
        return json.dumps(self.data | {"checksum": hashed(self.data)}, indent=1) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        try:
            data = json.loads(path.read_bytes())
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict) or data.get("kind") != KIND:
            raise InputError(f"{path}: this is not the manifest of a run, or it is damaged. Use another folder.")
        if data.get("format") != FORMAT:
            raise InputError(f"{path}: a newer balancer stored this run, in format {data.get('format')}. Upgrade.")
        if data.pop("checksum", None) != hashed(data):
            raise InputError(f"{path}: this was edited, and may no longer describe the games. Undo the edit.")
        return cls(folder, data)

    @property
    def game(self) -> Game:
        name = self.data["scenario"]["game"]
        if name not in all_games():
            raise InputError(f"{self.folder}: this is a run of the game {name}, which this balancer does not have.")
        return Game(name)

    @property
    def has_todays_rules(self) -> bool:
        return bool(self.data["rules"] == rules_digest(self.game))

    def match(self) -> Match:
        data = self.data
        spec, board = _spec_from(data["scenario"], self.game), _board_from(data["map"], self.game.spec.style)
        ground = Layer(str(self.folder), {}, shipped=True, board=(spec.map, spec.tiles, board))
        layers = (*(Layer(**source) for source in data["sources"]), ground)
        scenario = Scenario(data["name"], spec, board, layers, data["changes"])
        return Match(scenario, lineup_from(data["players"]), data["seed"])

    def _scenario_difference(self, scenario: Scenario) -> str:
        then = dict(leaves({key: value for key, value in self.data["scenario"].items() if key not in PROSE}))
        now = dict(leaves(scenario.played_data()))
        keys = [key for key in then | now if then.get(key) != now.get(key)][:DIFFERENCES_SHOWN]
        if keys:
            return "; ".join(f"{key} was {then.get(key, 'unset')} and is now {now.get(key, 'unset')}" for key in keys)
        same_map = self.data["map"] == _plain(_board_data(scenario.board))
        return "its tables were in another order" if same_map else "its map was different"

    def _difference(
        self, scenario: Scenario, seed: int, skills: Sequence[str], forbidden: Sequence[Sequence[str]]
    ) -> str | None:
        if scenario.fingerprint != self.data["fingerprint"]:
            return f"another scenario ({self.data['name']}: {self._scenario_difference(scenario)})"
        if seed != self.data["seed"]:
            return f"another seed (--seed {self.data['seed']})"
        players = lineup_from(self.data["players"])[0]
        for side, player, skill, tactics in zip(scenario.sides, players, skills, forbidden, strict=True):
            if player.skill != skill:
                return f"other players (--skill {side}={player.skill})"
            if set(player.forbidden) != set(tactics):
                return f"other players ({side} was denied {' and '.join(player.forbidden) or 'no tactic'})"
        if not self.has_todays_rules:
            return f"other rules (the code that plays has changed since balancer {self.data['version']} stored it)"
        return None

    def continued(
        self, scenario: Scenario, seed: int, skills: Sequence[str], forbidden: Sequence[Sequence[str]]
    ) -> Match:
        """The match that adds to this run: with its own players, even if newer ones have been trained since."""
        if difference := self._difference(scenario, seed, skills, forbidden):
            raise InputError(
                f"{self.folder} holds a run with {difference}. Games are never mixed: give --out another folder."
            )
        return Match(scenario, lineup_from(self.data["players"]), seed)
