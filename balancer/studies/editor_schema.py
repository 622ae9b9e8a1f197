"""JSON Schemas of scenario and map files, by which editors complete and check their keys."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from balancer.games import Game, all_games
from balancer.scenario.errors import InputError, unknown
from balancer.scenario.files import read_toml, shipped_maps, shipped_scenarios
from balancer.scenario.layers import UNSET
from balancer.scenario.maps import MapFile

MAP = "map"
SHOWN = ("description", "default", "examples")


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _changeable(key: dict[str, Any]) -> dict[str, Any]:
    """A file that extends another may also unset a key, or change a list by the positions of its entries."""
    shown = {name: key.pop(name) for name in SHOWN if key.get(name) is not None}
    key.pop("default", None)
    forms = [form for form in key.get("anyOf", [key]) if form.get("type") != "null"]
    by_position = {"type": "object", "propertyNames": {"pattern": "^[0-9]+$"}}
    is_list = any(form.get("type") == "array" for form in forms)
    return shown | {"anyOf": [*forms, *[by_position] * is_list, {"const": UNSET}]}


def _suggest(game: Game, schema: dict[str, Any]) -> None:
    """Offer the names of the game's own unit types, scenarios and maps, without ruling out others."""
    kinds = read_toml(game.folder / "rules.toml").get("units", {})
    keys = schema["properties"]
    forces = [table["properties"]["forces"] for table in schema["$defs"].values() if "forces" in table["properties"]]
    for by_kind in (keys["units"], *forces):
        if entry := by_kind.get("additionalProperties"):
            by_kind["additionalProperties"] = entry = _changeable(dict(entry))
            by_kind["properties"] = dict.fromkeys(kinds, entry)

    def own(names: dict[str, Any]) -> list[str]:
        return [name for name in names if name.partition("/")[0] in game.generators]

    keys["game"]["examples"], keys["map"]["examples"] = [game.name], own(shipped_maps())
    about = "A scenario's name or path. This file then holds only what differs."
    keys["extends"] = {"description": about, "type": "string", "examples": own(shipped_scenarios())}


def json_schema(game: str) -> dict[str, Any]:
    """The schema of a game's scenario files, or with "map" that of map files."""
    dialect, games = {"$schema": GenerateJsonSchema.schema_dialect}, all_games()
    if game == MAP:
        return dialect | MapFile.model_json_schema(schema_generator=_WithoutTitles) | {"title": "A map for balancer"}
    rules = next((it for it in games.values() if game == it.name or game in it.generators), None)
    if rules is None:
        raise InputError(unknown("game", game, [*games, MAP]))
    schema = rules.spec.model_json_schema(schema_generator=_WithoutTitles)
    tables = [schema, *schema["$defs"].values()]
    for table in tables:
        table.setdefault("properties", {})
        table.pop("required", None)  # Any key may be inherited.
    _suggest(rules, schema)
    for table in tables:
        table["properties"] = {name: _changeable(key) for name, key in table["properties"].items()}
    return dialect | schema | {"title": f"A scenario of {rules.title} for balancer"}
