"""The keys and values of `--vary`."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from balancer.scenario.errors import InputError
from balancer.scenario.layers import parse_value

MAX_VALUES = 400
NUMBER = r"\s*(-?[0-9]{1,9}(?:\.[0-9]{1,9})?)\s*"
RANGE = re.compile(rf"{NUMBER}\.\.{NUMBER}(?::{NUMBER})?")

Vary = Mapping[str, str | Iterable[Any]]
"""For each key its values, listed or written as on the command line: "1..8", "10..30:5" or "a,b"."""


def _too_many(key: str) -> InputError:
    return InputError(f"--vary {key}: there may be up to {MAX_VALUES} values. Give a stride, as in 0..1000:50.")


def _range(key: str, first: Decimal, last: Decimal, stride: Decimal) -> list[Any]:
    if stride <= 0:
        raise InputError(f"--vary {key}: the stride after the colon must be above 0.")
    count = int(abs(last - first) / stride) + 1
    if count > MAX_VALUES:
        raise _too_many(key)
    numbers = (first + step * stride.copy_sign(last - first) for step in range(count))
    return [int(number) if number == int(number) else float(number) for number in numbers]


def _typed(key: str, text: str) -> list[Any]:
    if any(mark in text for mark in "[{\"'") and isinstance(listed := parse_value(f"[{text}]"), list):
        return listed
    values: list[Any] = []
    for part in filter(str.strip, text.split(",")):
        if match := RANGE.fullmatch(part):
            values += _range(key, Decimal(match[1]), Decimal(match[2]), Decimal(match[3] or 1))
        elif re.fullmatch(r"\s*[0-9]+\s*(-|–|…|\.\.+)\s*[0-9]*\s*", part):
            raise InputError(f"--vary {key}={text}: write a range with two dots between its ends, as in 1..8.")
        else:
            values.append(parse_value(part))
    return values


def values_by_key(vary: Vary) -> dict[str, list[Any]]:
    """Plain values, in the order given and without repeats."""
    found: dict[str, list[Any]] = {}
    for key, given in vary.items():
        if not isinstance(given, Iterable):
            raise InputError(f"--vary {key}: give a list or a range of values, not {given!r}.")
        values = found[key] = []
        for value in _typed(key, given) if isinstance(given, str) else given:
            if value not in values:
                values.append(value.item() if isinstance(value, np.generic) else value)
            if len(values) > MAX_VALUES:
                raise _too_many(key)
        if not values:
            raise InputError(f"--vary {key}: give its values, as in {key}=1..8 or {key}=a,b.")
    return found
