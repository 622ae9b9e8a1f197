"""The base of every schema, and pydantic's complaints put in a designer's words."""

import re
import typing
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import pydantic

from balancer.scenario.errors import BadKey, Key, nearest, unknown

M = TypeVar("M", bound="Model")


class Model(pydantic.BaseModel):
    """A table of a TOML file. Keys are spelled with hyphens, and an unknown one is an error."""

    model_config = pydantic.ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        allow_inf_nan=False,
        alias_generator=lambda name: name.rstrip("_").replace("_", "-"),
    )

    def as_written(self) -> dict[str, Any]:
        """The table with its defaults filled in."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


def about(description: str, default: Any = ..., **limits: Any) -> Any:
    """A key, with the words that editors show for it."""
    return pydantic.Field(default, description=description, **limits)


def _listed(value: Any) -> Any:
    return [f"{entry:04}" if type(entry) is int else entry for entry in (value if isinstance(value, list) else [value])]


Names = Annotated[list[str], pydantic.BeforeValidator(_listed, json_schema_input_type=str | int | list[str | int])]
"""One name or a list of them. A number is taken for a hex."""


def _keys_of(annotation: Any, key: Key) -> list[str]:
    """The keys that the table at this place in a schema may have."""
    if isinstance(annotation, type) and issubclass(annotation, Model):
        fields = {field.alias or name: field.annotation for name, field in annotation.model_fields.items()}
        return _keys_of(fields.get(str(key[0])), key[1:]) if key else list(fields)
    inner = key[1:] if typing.get_origin(annotation) in (dict, list, Mapping) else key
    return [name for part in typing.get_args(annotation) for name in _keys_of(part, inner)]


def _missing(data: Any, key: Key) -> BadKey:
    """A misspelt name makes a new, nearly empty table, which then lacks keys. If so, name the real cause."""
    if isinstance(key[-1], int):
        return BadKey(key[:-1], "this list is too short. A range has two entries, as in [1, 4].")
    for part in key[:-2]:
        data = data[part]
    if len(key) > 2 and isinstance(data, Mapping) and (match := nearest(str(key[-2]), set(data) - {key[-2]})):
        return BadKey(key[:-1], f"did you mean '{match}'? If this is meant to be new, it needs the key '{key[-1]}'.")
    return BadKey(key, "this key is missing. Add it.")


def _unknown_key(schema: type[Model], key: Key) -> BadKey:
    word, known = str(key[-1]), _keys_of(schema, key[:-1])
    if word in _keys_of(schema, ()) and not nearest(word, known):
        return BadKey(key, f"the key {word} belongs at the top of the file, above the first [table]. Move it there.")
    return BadKey(key, unknown("key", word, known))


def _explained(schema: type[Model], data: Any, error: Any) -> BadKey:
    key, value = error["loc"], error["input"]
    if error["type"] == "extra_forbidden":
        return _unknown_key(schema, key)
    if error["type"] in ("tuple_type", "too_long") and "uple" in error["msg"]:
        return BadKey(key, f"should be a list of the right length, such as [1, 4] for a range, but is {value!r:.60}.")
    if error["type"] == "list_type" and isinstance(value, Mapping) and len(key) == 1:
        return BadKey(key, f"this is a list. Head each entry [[{key[0]}]], or pick one by number: {key[0]}.1.KEY.")
    if error["type"] == "missing":
        return _missing(data, key)
    if error["type"] == "value_error":
        return BadKey(key, str(error["ctx"]["error"]))
    if error["type"] == "recursion_loop":
        return BadKey(key[:3], "this is nested too deeply.")
    wanted = re.sub(r"a valid dictionary.*", "a table", error["msg"])
    wanted = re.sub(r", (unable to parse|got a number).*| after validation", "", wanted).replace("a valid ", "a ")
    wanted = wanted.replace("Input should", "should").replace("a integer", "a whole number")
    return BadKey(key, f"{wanted}, but is {value!r:.60}.")


def validated(schema: type[M], data: Any) -> M:
    try:
        return schema.model_validate(data)
    except pydantic.ValidationError as failure:
        # An unknown key comes first, since it is usually why another is missing.
        first = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise _explained(schema, data, first) from None
