"""From a stack of layers to a checked Scenario."""

import re
import string
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from balancer.scenario.board import Board, MapStyle
from balancer.scenario.checks import check, check_new_unit
from balancer.scenario.errors import BadKey, InputError, nearest, require, unknown
from balancer.scenario.files import read_toml, shipped_maps, user_path
from balancer.scenario.layers import Layer, author_of, change_layer, merged, stacked
from balancer.scenario.maps import joined, read_sheets
from balancer.scenario.memory import remembered
from balancer.scenario.model import validated
from balancer.scenario.scenario import Scenario
from balancer.scenario.schema import Spec

GENERATED = re.compile(r"([\w-]+)/generated-([0-9]{1,9})")
PART_OF_KEY = {
    **dict.fromkeys(("map", "tiles"), "map"),
    **dict.fromkeys(("sides", "units", "zones", "first"), "forces"),
    **dict.fromkeys(("victory", "points", "objectives", "ends", "turns"), "victory"),
    **dict.fromkeys(("game", "title", "description", "provenance", "band", "cap"), None),
}
"""Whose provenance a key bears on. A game's own keys bear on its rules."""

Generator = Callable[[int], dict[str, Any]]


class Ruleset(Protocol):
    """What loading needs of a game."""

    @property
    def spec(self) -> type[Spec]: ...
    @property
    def generators(self) -> Mapping[str, Generator]: ...


def _with_likenesses(units: Any) -> Any:
    """Fill in each unit type from the one that it is `like`."""
    if not isinstance(units, dict):
        return units

    def filled(name: str, seen: tuple[str, ...]) -> Any:
        if not isinstance(units[name], dict) or "like" not in units[name]:
            return units[name]
        model = str(units[name]["like"])
        require(("units", name, "like"), "unit type", model, units)
        if model in seen:
            raise BadKey(("units", name, "like"), f"these types are like each other in a circle: {', '.join(seen)}.")
        base = filled(model, (*seen, model))
        inherited = {k: v for k, v in base.items() if k not in ("title", "symbol")} if isinstance(base, dict) else {}
        return merged(inherited, units[name], ("units", name))

    return {name: filled(name, (name,)) for name in units}


def _user_parts(layers: list[Layer]) -> dict[str, str]:
    """The parts that a user has changed without saying himself where they come from."""
    parts: dict[str, str] = {}
    for count, layer in enumerate(layers):
        if layer.shipped:
            continue
        before, after = stacked(layers[:count]), stacked(layers[: count + 1])
        for key in {*before, *after}:
            if (part := PART_OF_KEY.get(key, "rules")) and before.get(key) != after.get(key):
                is_stand_in = key == "map" and (
                    GENERATED.fullmatch(str(after.get(key))) or str(after.get(key)) in shipped_maps()
                )
                if not (key == "tiles" and before.get("map") != after.get("map")):
                    parts[part] = "stand-in" if is_stand_in else "user"
        stated = layer.data.get("provenance")
        parts = {part: source for part, source in parts.items() if not (isinstance(stated, dict) and part in stated)}
    return parts


def _map_data(game: Ruleset, name: str, folder: Path) -> tuple[str, dict[str, Any]]:
    if match := GENERATED.fullmatch(name):
        require(("map",), "family of maps", match[1], game.generators)
        return name, game.generators[match[1]](int(match[2]))
    shipped = {title: path for title, path in shipped_maps().items() if title.partition("/")[0] in game.generators}
    path = shipped.get(name) or folder / user_path(name)
    if not path.is_file():
        if not name.isprintable():
            raise BadKey(("map",), "a backslash has another meaning in TOML. Write the path with / between folders.")
        names = [*shipped, *(f"{family}/generated-1" for family in game.generators)]
        raise BadKey(("map",), f"{unknown('map', name, names)} There is no file {path} either.")
    return (name if name in shipped else str(path)), read_toml(path)


@remembered(4)
def _board(style: MapStyle, tiles: list[list[str]], source: str, data: dict[str, Any]) -> Board:
    try:
        sheets = read_sheets(style, data)
    except BadKey as error:
        raise InputError(f"{source}: {error}") from None
    return joined(sheets, tiles)


def _check_new_units(spec: Spec, layers: list[Layer], changes: Mapping[str, Any]) -> None:
    def named_in(some: Iterable[Layer]) -> set[str]:
        return {name for it in some if isinstance(units := it.data.get("units"), dict) for name in units}

    shipped, in_files = named_in(layer for layer in layers if layer.shipped), named_in(layers)
    for name in (name for name in spec.units if name not in shipped):
        is_set = name not in in_files and any(key.startswith(f"units.{name}.") for key in changes)
        check_new_unit(spec, name, is_set=is_set)


def _check_new_objectives(spec: Spec, layers: list[Layer], changes: Mapping[str, Any]) -> None:
    """A misspelt `--set` would add an objective instead of moving one. The next of a numbered series is meant."""
    known = stacked(layers, ("objectives",)).get("objectives", {})
    for name in (name for name in spec.objectives if name not in known):
        match = nearest(name, known)
        is_alike = match and match.rstrip(string.digits) != name.rstrip(string.digits)
        if is_alike and any(key.startswith(f"objectives.{name}.") for key in changes):
            fix = f"If it is meant to be new, set it whole: objectives.{name}={{at = …}}."
            raise BadKey(("objectives", name), f"{unknown('objective', name, known)} {fix}")


def build(name: str, game: Ruleset, files: list[Layer], changes: Mapping[str, Any]) -> Scenario:
    layers = [*files, *(change_layer(key, value) for key, value in changes.items())]
    data = stacked(layers)
    try:
        data["units"] = _with_likenesses(data.get("units"))
        if isinstance(data.setdefault("provenance", {}), dict):
            data["provenance"] |= _user_parts(layers)
        spec = validated(game.spec, data)
        stored = [it.board[2] for it in layers if it.board and it.board[:2] == (spec.map, spec.tiles)]
        folder = author_of(layers, ("map",)).folder
        board = stored[0] if stored else _board(spec.style, spec.tiles, *_map_data(game, spec.map, folder))
        check(spec, board)
        _check_new_units(spec, files, changes)
        _check_new_objectives(spec, files, changes)
    except BadKey as error:
        author = author_of(layers, error.key)
        raise InputError(f"{(layers[-1] if author.shipped else author).source}: {error}") from None
    return Scenario(name, spec, board, tuple(files), dict(changes))
