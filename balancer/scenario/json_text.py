"""Data as JSON: laid out for people to read and to commit, or hashed."""

import hashlib
import json
from typing import Any

LINE = 200
"""A table or a list that fits in this many characters is written on one line."""


def hashed(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]


def laid_out(value: Any, indent: str = "") -> str:
    """JSON in which a change touches few lines, and short ones."""
    line, inner = json.dumps(value, ensure_ascii=False), indent + " "
    if len(line) <= LINE or not isinstance(value, dict | list):
        return line
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + laid_out(it, inner) for it in value) + f"\n{indent}]"
    if all(type(it) is int for it in value.values()):
        return line
    entries = (f"{inner}{json.dumps(key, ensure_ascii=False)}: {laid_out(it, inner)}" for key, it in value.items())
    return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
