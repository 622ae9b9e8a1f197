"""Finding and reading TOML files, shipped or a user's, and writing any file safely."""

import contextlib
import importlib.resources
import itertools
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from balancer.scenario.errors import InputError

MAX_FILE_BYTES = 2_000_000
DRAFT = ".balancer-draft"


def shipped_folder() -> Path:
    return Path(str(importlib.resources.files("balancer.scenarios")))


def shipped_scenarios() -> dict[str, Path]:
    files = sorted(shipped_folder().glob("*/*.toml"), key=lambda path: (path.parent.name, path.stem))
    return {f"{path.parent.name}/{path.stem}": path for path in files if "." not in path.stem}


def shipped_maps() -> dict[str, Path]:
    return {f"{path.parts[-3]}/{path.stem}": path for path in sorted(shipped_folder().glob("*/maps/*.toml"))}


def user_path(path: str | Path) -> Path:
    """With ~ for the home folder. Unlike `Path.expanduser`, this takes ~mine.toml for a name."""
    return Path(os.path.expanduser(path))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: the file is over the limit of {MAX_FILE_BYTES:,} bytes.")
        return tomllib.loads(text := path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: the file is not UTF-8 text. Save it with the encoding UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = 'Text and hex numbers go in straight quotes, as in "0101"; comments start with #.'
        place = re.search(r"at line (\d+)", str(error))
        lines = text.split("\n")
        quoted = f" The line is {lines[int(place[1]) - 1]!r:.80}." if place else ""
        raise InputError(f"{path}: this is not valid TOML: {error}.{quoted} {advice}") from None


def slug(text: str) -> str:
    """A user's words as part of a file's name."""
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")[:60] or "page"


def file_names(scenario_names: Iterable[str], taken: Sequence[str] = ()) -> list[str]:
    """A name for each scenario's file or folder, distinct even where capitals make no difference."""
    names, shipped = list(taken), shipped_scenarios()
    for scenario in scenario_names:
        stem = slug(scenario if scenario in shipped else Path(scenario).stem)
        choices = (f"{stem}-{number}" if number > 1 else stem for number in itertools.count(1))
        names.append(next(name for name in choices if name not in names))
    return names[len(taken) :]


def seen_from(folder: Path, path: Path) -> str:
    """A path as a file in this folder spells it, for any system. Windows has no relative path to another drive."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return path.resolve().as_posix()


@contextlib.contextmanager
def drafted(path: Path) -> Iterator[BinaryIO]:
    """A file that takes this path in one step when the block ends, so that nobody ever reads half of it."""
    draft = path.with_name(f".{os.urandom(8).hex()}{DRAFT}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, contents: str | bytes) -> None:
    with drafted(path) as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)


@contextlib.contextmanager
def writing(path: Path, advice: str = "") -> Iterator[None]:
    """Within the block, a failure to write is bad input."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}. {advice}".rstrip()) from None


def write_text(path: Path, text: str) -> None:
    """As `write_whole`, for a path that a user chose. A link, a pipe or a device is written to, and not replaced."""
    with writing(path):
        if path.exists() and not path.is_file():
            path.write_text(text, encoding="utf-8")
        else:
            write_whole(path.resolve(), text)
