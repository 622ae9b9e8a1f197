"""The registry. Every folder here is a game, whose modules are found by name and imported when first needed."""

import functools
import importlib
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balancer.scenario.errors import InputError, nearest, unknown
from balancer.scenario.files import read_toml
from balancer.scenario.layers import Layer, author_of, read_chain

if TYPE_CHECKING:
    from balancer.kernel.state import Feature
    from balancer.scenario.loading import Generator
    from balancer.scenario.scenario import Scenario
    from balancer.scenario.schema import Spec

OTHER_FILES = {"grid": "map", "veterans": "player"}
"""Keys that mark the other TOML files which lie beside a scenario."""


@dataclass(frozen=True)
class Game:
    """docs/adding-a-game.md says what each module holds."""

    name: str

    def module(self, name: str) -> Any:
        return importlib.import_module(f"{__name__}.{self.name.replace('-', '_')}{name and '.'}{name}")

    @property
    def folder(self) -> Path:
        return Path(self.module("").__file__).parent

    @property
    def title(self) -> str:
        return str(self.module("").TITLE)

    @property
    def spec(self) -> type["Spec"]:
        return self.module("schema").Spec

    @property
    def generators(self) -> Mapping[str, "Generator"]:
        return self.module("generator").GENERATORS

    @property
    def features(self) -> dict[str, "Feature"]:
        """The player's weights, by field name."""
        weights = self.module("state").Weights
        return {name: getattr(weights, name) for name in weights.dtype.names}

    @property
    def tactics(self) -> dict[str, int]:
        return {tactic.label: int(tactic) for tactic in self.module("state").Tactic}


@functools.cache
def _rule_data(game: Game) -> Layer:
    return Layer(f"the rules of {game.title}", read_toml(game.folder / "rules.toml"), shipped=True)


def all_games() -> dict[str, Game]:
    names = (module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.ispkg)
    return {name: Game(name) for name in names}


def layers_of(name: str) -> tuple[Game, list[Layer]]:
    """A scenario's game and files, unchecked."""
    chain = read_chain(name)
    for key, kind in OTHER_FILES.items():
        if key in chain[0].data:
            raise InputError(f"{chain[0].source}: this is a {kind} file. Name the scenario that uses it.")
    games, author = all_games(), author_of(chain, ("game",))
    named = str(author.data.get("game", ""))
    if not named:
        for key in chain[0].data:
            if meant := nearest(key, ("game", "extends")):
                raise InputError(f"{chain[0].source}: {key}: {unknown('key', key, [meant])}")
        raise InputError(f'{chain[-1].source}: game: this key is missing. Add it, or extends = "GAME/SCENARIO".')
    if named not in games:
        raise InputError(f"{author.source}: game: {unknown('game', named, games)}")
    if other := next((layer for layer in chain if layer.data.get("game", named) != named), None):
        raise InputError(f"{author.source}: game: this extends {other.source}, of another game. Remove one key.")
    return games[named], [_rule_data(games[named]), *chain]


def load(name_or_path: "str | Path | Scenario", changes: Mapping[str, Any] | None = None) -> "Scenario":
    """Load a shipped scenario by name or a file by path, or vary a loaded one. `changes` maps dotted keys to values."""
    from balancer.scenario.loading import build

    if isinstance(name_or_path, str | Path):
        return build(str(name_or_path), *layers_of(str(name_or_path)), changes or {})
    base = name_or_path
    return build(base.name, Game(base.game), list(base.layers), {**base.changes, **changes}) if changes else base
