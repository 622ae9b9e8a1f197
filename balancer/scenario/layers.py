"""Stacks a scenario's sources: the game's rule data, each file that it `extends`, the file itself, then `--set`."""

import copy
import os
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balancer.scenario.errors import BadKey, InputError, Key, dotted, require, unknown
from balancer.scenario.files import read_toml, shipped_scenarios, user_path

if TYPE_CHECKING:
    from balancer.scenario.board import Board

UNSET = "unset"
"""As a value, takes the key away."""
MAX_KEY_DEPTH = 64


@dataclass(frozen=True)
class Layer:
    source: str
    """How messages name it."""
    data: dict[str, Any]
    path: Path | None = None
    shipped: bool = False
    board: "tuple[str, list[list[str]], Board] | None" = None
    """From a stored run: a `map`, its `tiles`, and the board that they made, since the map's file may be gone."""

    @property
    def folder(self) -> Path:
        """What the paths in it are relative to."""
        return self.path.parent if self.path else Path()


def _read_layer(name: str, folder: Path) -> Layer:
    shipped = shipped_scenarios()
    if name in shipped:
        return Layer(name, read_toml(shipped[name]), shipped[name], shipped=True)
    path = folder / user_path(name)
    if name.lower().endswith(".toml") or os.path.isfile(path):
        return Layer(str(path), read_toml(path), path)
    if os.path.isfile(f"{path}.toml"):
        raise BadKey((), f"unknown scenario '{name}'. Did you mean '{name}.toml'?")
    raise BadKey((), unknown("scenario", name, shipped) + " A file of your own is given by its path.")


def read_chain(name: str) -> list[Layer]:
    """A scenario's file and those that it extends, the base first."""
    try:
        chain = [_read_layer(name, Path())]
    except BadKey as error:
        raise InputError(str(error)) from None
    while "extends" in (layer := chain[0]).data:
        try:
            base = _read_layer(str(layer.data["extends"]), layer.folder)
        except (BadKey, InputError) as error:
            raise InputError(f"{layer.source}: extends: {error}") from None
        if any(base.path and other.path and base.path.samefile(other.path) for other in chain):
            circle = " extends ".join(link.source for link in [*reversed(chain), base])
            raise InputError(f"{layer.source}: extends: these files go round in a circle: {circle}. Remove one link.")
        chain.insert(0, base)
    return chain


def parse_value(text: str) -> Any:
    """A value typed on the command line: TOML if it is that, and otherwise plain text."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return {"true": True, "false": False}.get(text.strip().lower(), text.strip())


def change_layer(key: str, value: Any) -> Layer:
    """The layer of one `--set`."""
    parts = key.split(".")
    if not all(parts) or len(parts) > MAX_KEY_DEPTH:
        raise InputError(f"--set {key}: this is not a key. Keys look like sides.SIDE.forces.UNIT; `show` lists them.")
    if parts[0] in ("game", "extends"):
        raise InputError(f"--set {key}: this key says what a file is built on, so only a file can give it.")
    for part in reversed(parts):
        value = {part.strip(): value}
    return Layer("--set", value)


def merged(base: Any, change: Any, key: Key = ()) -> Any:
    """Tables merge key by key and all else is replaced. A table of positions, from 1, changes entries of a list."""
    if not isinstance(change, Mapping):
        return copy.deepcopy(change)
    if len(key) > MAX_KEY_DEPTH:
        raise BadKey(key[:3], f"tables are nested more than {MAX_KEY_DEPTH} deep.")
    if isinstance(base, list) and all(name.isdecimal() for name in change):
        entries = list(base)
        for name, value in change.items():
            if not 1 <= int(name) <= len(entries):
                raise BadKey((*key, name), f"this list has entries 1 to {len(entries)}.")
            entries[int(name) - 1] = merged(entries[int(name) - 1], value, (*key, int(name) - 1))
        return [entry for entry in entries if entry != UNSET]
    table = dict(base) if isinstance(base, Mapping) else {}
    for name, value in change.items():
        if isinstance(value, str) and value == UNSET:
            require((*key, name), "key", name, table)
            del table[name]
        else:
            table[name] = merged(table.get(name), value, (*key, name))
    return table


def changes_between(base: Mapping[str, Any], wanted: Mapping[str, Any]) -> dict[str, Any]:
    """The least that, merged into one table, makes the other."""
    change: dict[str, Any] = {}
    for key, value in wanted.items():
        if isinstance(value, Mapping) and isinstance(base.get(key), Mapping):
            change |= {key: inner} if (inner := changes_between(base[key], value)) else {}
        elif key not in base or value != base[key]:
            change[key] = value
    return change | dict.fromkeys((key for key in base if key not in wanted), UNSET)


def stacked(layers: list[Layer], only: tuple[str, ...] = ()) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for layer in layers:
        try:
            data = merged(data, {key: value for key, value in layer.data.items() if key in only or not only})
        except BadKey as error:
            raise InputError(f"{layer.source}: {error}") from None
    data.pop("extends", None)
    return data


def _depth_reached(data: Any, key: Key) -> int:
    for depth, part in enumerate(key):
        if isinstance(data, list) and isinstance(part, int) and part < len(data):
            data = data[part]
        elif isinstance(data, Mapping) and dotted((part,)) in data:
            data = data[dotted((part,))]
        else:
            return depth
    return len(key)


def author_of(layers: list[Layer], key: Key) -> Layer:
    """The last layer that says the most about a key."""
    return max(reversed(layers), key=lambda layer: _depth_reached(layer.data, key))


def leaves(data: Any, key: Key = ()) -> Iterator[tuple[str, Any]]:
    """Every value under its dotted key. A list of tables is opened; other lists are values."""
    if isinstance(data, Mapping):
        for name, value in data.items():
            yield from leaves(value, (*key, name))
    elif isinstance(data, list) and any(isinstance(entry, Mapping) for entry in data):
        for position, value in enumerate(data):
            yield from leaves(value, (*key, position))
    else:
        yield dotted(key), data
