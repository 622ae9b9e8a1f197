"""Errors in what a user wrote, worded to name the file, the key and the fix."""

import difflib
from collections.abc import Iterable

Key = tuple[str | int, ...]
"""The way to a value in a file. An integer is a position in a list, from 0."""


class InputError(ValueError):
    """Bad input. The message is complete, and is shown without a traceback."""


class BadKey(Exception):
    """A problem with one key of a file. Whoever read the file turns it into an InputError that names the file."""

    def __init__(self, key: Key, problem: str) -> None:
        super().__init__(f"{dotted(key)}: {problem}" if key else problem)
        self.key = key


def dotted(key: Key) -> str:
    """A key as `--set` spells it, where lists count from 1."""
    return ".".join(str(part + 1) if isinstance(part, int) else part for part in key)


def nearest(word: str, known: Iterable[str]) -> str | None:
    folded = {name.casefold(): name for name in known}
    matches = difflib.get_close_matches(word.casefold(), folded, n=1)
    return folded[matches[0]] if matches else None


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """Says that a name is unknown, and offers the nearest one or else the choices."""
    known = list(known)
    if match := nearest(word, known):
        return f"unknown {what} '{word}'. Did you mean '{match}'?"
    return f"unknown {what} '{word}'. " + (f"Choose from: {', '.join(known)}." if known else "There are none.")


def require(key: Key, what: str, word: str, known: Iterable[str]) -> None:
    known = list(known)
    if word not in known:
        raise BadKey(key, unknown(what, word, known))
