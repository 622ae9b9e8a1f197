"""A run's games as CSV."""

import codecs
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from balancer.scenario.errors import InputError
from balancer.scenario.files import drafted, writing
from balancer.simulate.engine import Chunk, no_games
from balancer.simulate.parts import table_of
from balancer.simulate.results import Results

FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from taking a user's name for a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    if not pa.types.is_dictionary(column.type):
        return column
    names = column.combine_chunks()
    return pa.array(map(_as_text, names.dictionary.to_pylist()), pa.string()).take(names.indices)


def _lines(results: Results, chunk: Chunk, *, header: bool = False) -> bytes:
    table, sink = table_of(results, chunk), pa.BufferOutputStream()
    safe = pa.table(list(map(_cells, table.columns)), names=list(map(_as_text, table.column_names)))
    pyarrow.csv.write_csv(safe, sink, pyarrow.csv.WriteOptions(include_header=header))
    return bytes(sink.getvalue())


def _blocks(results: Results) -> Iterator[bytes]:
    header = _lines(results, no_games(len(results.counted)), header=True)
    # Excel needs the mark to read UTF-8, but other readers trip over it, so plain names go without.
    is_plain = header.isascii() and "".join(results.scenario.levels).isascii()
    mark = b"" if is_plain else codecs.BOM_UTF8
    return itertools.chain([mark + header], (_lines(results, chunk) for chunk in results.parts()))


def _is_start_of(path: Path, blocks: Iterator[bytes]) -> bool:
    with path.open("rb") as file:
        for block in blocks:
            if (old := file.read(len(block))) != block:
                return block.startswith(old)
        return not file.read(1)


def write_csv(results: Results, path: Path, *, overwrite: bool = False) -> None:
    """An earlier export of the same run is replaced unasked, since all that it says is written again."""
    with writing(path):
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. Give the name of a file, such as games.csv.")
        if path.exists() and not overwrite and not _is_start_of(path, _blocks(results)):
            raise InputError(f"{path} exists, and holds something else. Move it, or use `export --force`.")
        with drafted(path) as file:
            file.writelines(_blocks(results))
