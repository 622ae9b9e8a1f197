"""Writes scenario files: a commented copy to start from, and a variant that holds only a fix."""

import functools
import os
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit

from balancer.games import Game, load
from balancer.scenario.errors import InputError
from balancer.scenario.files import seen_from, shipped_maps, user_path, write_text
from balancer.scenario.json_text import laid_out
from balancer.scenario.layers import Layer, author_of, change_layer, changes_between, merged, stacked
from balancer.scenario.loading import GENERATED
from balancer.scenario.model import Model
from balancer.scenario.scenario import Scenario
from balancer.studies.editor_schema import MAP, json_schema
from balancer.studies.options import Named

WIDTH = 110
COMMENT_COLUMN = 44
TABLE_KEYS = ("forces", "groups", "rulings")
"""Written with a line for each entry, where other tables within tables are written in braces."""


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap("".join(c if c.isprintable() else " " for c in text), WIDTH - 2)]


def _key(*parts: str) -> str:
    return ".".join(tomlkit.key(part).as_string() for part in parts)


def _inline(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(key)} = {_inline(entry)}" for key, entry in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return tomlkit.item(value).as_string()


def _line(key: str, value: Any, remark: str) -> list[str]:
    line = f"{key} = {_inline(value)}"
    commented = f"{line:<{COMMENT_COLUMN - 2}}  # {remark}"
    return [commented] if remark and len(commented) <= WIDTH else [*_comment(remark), line]


def _parts(model: Any) -> dict[str, tuple[Any, str]]:
    """The checked value and the description of each key of a table."""
    if isinstance(model, Model):
        fields = type(model).model_fields.items()
        return {it.alias or name: (getattr(model, name), it.description or "") for name, it in fields}
    return {name: (value, "") for name, value in model.items()} if isinstance(model, Mapping) else {}


def _table_lines(path: tuple[str, ...], data: Mapping[str, Any], model: Any, said: set[str]) -> Iterator[str]:
    """A table's keys and then its tables. Each key is explained the first time that it appears."""
    parts, tables = _parts(model), []
    for key, value in data.items():
        part, description = parts.get(key, (None, ""))
        remark = "" if description in said else description
        said.add(description)
        is_table = isinstance(value, Mapping) and (not path or key in TABLE_KEYS or not isinstance(model, Model))
        if is_table and path != ("zones",):
            tables.append((key, [value], [part], remark, "[{}]"))
        elif not path and isinstance(value, list) and value and all(isinstance(it, Mapping) for it in value):
            tables.append((key, value, part, remark, "[[{}]]"))
        else:
            yield from _line(_key(key), value, remark)
    for key, entries, models, remark, brackets in tables:
        for position, (entry, its_model) in enumerate(zip(entries, models, strict=True)):
            lines = list(_table_lines((*path, key), entry, its_model, said))
            yield from ["", *_comment(remark * (position == 0))]
            yield from lines[1:] if lines[:1] == [""] else [brackets.format(_key(*path, key)), *lines]


def _all_layers(scenario: Scenario) -> list[Layer]:
    return [*scenario.layers, *(change_layer(key, value) for key, value in scenario.changes.items())]


def _map_file(scenario: Scenario) -> Path | None:
    """The user's own map file, if the scenario has one."""
    name = scenario.spec.map
    if GENERATED.fullmatch(name) or name in shipped_maps():
        return None
    return author_of(_all_layers(scenario), ("map",)).folder / user_path(name)


def _map_text(scenario: Scenario) -> str:
    if match := GENERATED.fullmatch(scenario.spec.map):
        data = Game(scenario.game).generators[match[1]](int(match[2]))
        for sheet in (data, *data.get("tiles", {}).values()):
            if "grid" in sheet:
                sheet["grid"] = tomlkit.string(sheet["grid"], multiline=True)
        text = tomlkit.dumps(data)
    else:
        text = (_map_file(scenario) or shipped_maps()[scenario.spec.map]).read_text(encoding="utf-8-sig")
    return text if text.startswith("#:schema") else f"#:schema ./{MAP}.schema.json\n{text}"


def _hints(scenario: Scenario, data: Mapping[str, Any]) -> list[str]:
    """What else the file could say, in comments."""
    kind = next((kind for side in scenario.sides for kind in scenario.spec.fielded_kinds(side)), scenario.kinds[0])
    numbers = {key: it for key, it in scenario.spec.units[kind].as_written().items() if type(it) in (int, float) and it}
    lines = ["", "# Further keys and tables. A plain key goes at the top of the file, above the first table."]
    for key, (_, description) in _parts(scenario.spec).items():
        if key not in data and key not in ("units", "rulings"):
            lines += _comment(f"  {key}: {description}")
    lines += ["", *_comment(f"The unit types are {', '.join(scenario.kinds)}.")]
    lines += _comment("To change one, or to add your own, give only what differs:")
    lines += [f"# [units.{_key(f'improved-{kind}')}]", f"# like = {_inline(kind)}"]
    lines += [f"# {key} = {value:g}" for key, value in numbers.items()]
    if rulings := _parts(getattr(scenario.spec, "rulings", None)):
        lines += ["", "# Doubtful rules, as they stand. To read one otherwise, give it under [rulings]:"]
        for key, (value, description) in rulings.items():
            lines += [*_comment(description), f"#   {key} = {_inline(value)}"]
    return lines


def _scenario_text(scenario: Scenario, map_name: str) -> str:
    data = changes_between(scenario.layers[0].data, stacked(_all_layers(scenario))) | {"map": map_name}
    data.pop("provenance", None)  # Once edited, it is the user's own.
    order = [*_parts(scenario.spec)]
    data = dict(sorted(data.items(), key=lambda entry: order.index(entry[0])))
    opening = _comment(
        f"A copy of {scenario.label}, to change as you like. `balancer show` reads it back in English, and "
        "`balancer show --keys` lists every key."
    )
    body = _table_lines((), data, scenario.spec, set())
    return "\n".join([f"#:schema ./{scenario.game}.schema.json", *opening, "", *body, *_hints(scenario, data), ""])


def _check_free(path: Path, overwrite: bool) -> None:
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path}: a scenario file's name ends in .toml.")
    if os.path.isdir(path) or (os.path.exists(path) and not overwrite):
        raise InputError(f"{path}: this exists already. Choose another name, or replace a file with --force.")


def new(file: str | Path, scenario: Named, *, copy_map: bool = False, overwrite: bool = False) -> list[Path]:
    """Write a commented copy of a scenario, with the JSON Schema that it names. Returns the files written.

    With `copy_map`, its map is written beside it as NAME.map.toml.
    """
    file, scenario = user_path(file), load(scenario)
    _check_free(file, overwrite)
    own_map, copy = _map_file(scenario), file.with_suffix(".map.toml")
    map_name = copy.name if copy_map else seen_from(file.parent, own_map) if own_map else scenario.spec.map
    texts = {file: _scenario_text(scenario, map_name)}
    if copy_map:
        _check_free(copy, overwrite)
        texts[copy] = _map_text(scenario)
    for name in (scenario.game, *[MAP] * copy_map):
        texts[file.with_name(f"{name}.schema.json")] = laid_out(json_schema(name)) + "\n"
    for path, text in texts.items():
        write_text(path, text)
    return list(texts)


def check_variant_path(path: Path, scenario: Scenario, *, overwrite: bool) -> None:
    own = [*(layer.path for layer in scenario.layers), _map_file(scenario)]
    if os.path.exists(path) and any(it and path.samefile(it) for it in own):
        raise InputError(f"{path}: the new file builds on this one, so it needs another name.")
    _check_free(path, overwrite)


def write_variant(path: Path, scenario: Scenario, fix: Mapping[str, Any], about: str, overwrite: bool) -> None:
    check_variant_path(path, scenario, overwrite=overwrite)
    write_text(path, "\n".join([*_comment(about), variant_text(path.parent, scenario, fix)]))


def variant_text(folder: Path, scenario: Scenario, fix: Mapping[str, Any]) -> str:
    """A file for this folder that extends a scenario with its own changes and a fix."""
    changes, base = {**scenario.changes, **fix}, scenario.layers[-1]
    if "map" in changes and (own_map := _map_file(load(scenario, fix))):
        changes["map"] = seen_from(folder, own_map)
    extends = base.source if base.shipped or not base.path else seen_from(folder, base.path)
    lines = [f"{key} = {_inline(value)}" for key, value in _dotted(_overlaid(changes))]
    return "\n".join([f"extends = {_inline(extends)}", "", *lines, ""])


def _overlaid(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Changes as one table. Unlike a merge, this keeps "unset" for the file to say."""

    def overlay(table: Any, change: Any) -> Any:
        if isinstance(change, Mapping) and isinstance(table, list):
            return merged(table, change)
        if not (isinstance(change, Mapping) and isinstance(table, Mapping)):
            return change
        return {**table, **{key: overlay(table.get(key), value) for key, value in change.items()}}

    return functools.reduce(overlay, (change_layer(key, value).data for key, value in changes.items()), {})


def _dotted(data: Mapping[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, Mapping) and value:
            yield from _dotted(value, (*path, key))
        else:
            yield _key(*path, key), value
