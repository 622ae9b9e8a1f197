"""A stored run's games, in Parquet files that are each named after their first game and never changed."""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from balancer.kernel.limits import POINT
from balancer.kernel.state import LEDGERS, Ledger, Row
from balancer.scenario.errors import InputError
from balancer.scenario.files import drafted
from balancer.simulate.engine import Chunk
from balancer.simulate.results import Results

GAMES = "games"
DIGITS = 11
NOTE = b"balancer"
"""The key of a file's own metadata."""


def _tally_columns(results: Results) -> list[str]:
    return [f"{side}.{kind}.{ledger.label}" for side, kind in results.counted for ledger in Ledger]


def table_of(results: Results, chunk: Chunk) -> pa.Table:
    """The columns of `Results.games`, then the number of the victory level and the counts for each unit type."""
    table = pa.Table.from_pandas(results.frame_of(chunk), preserve_index=False, nthreads=1).replace_schema_metadata()
    names = _tally_columns(results)
    counts = np.ascontiguousarray(chunk.tallies.reshape(len(chunk.games), len(names)).T)
    columns = [*table.columns, chunk.rows["level"] + 1, *counts]
    return pa.table(columns, names=[*table.column_names, "level_number", *names])


def _chunk_of(results: Results, table: pa.Table) -> Chunk:
    def column(name: str) -> np.ndarray:
        return table[name].to_numpy()

    sides, rows = results.scenario.sides, np.zeros(len(table), Row.dtype)
    winners = table["winner"].combine_chunks()
    seats = np.array([results.scenario.winners.index(name) for name in winners.dictionary.to_pylist()])
    rows["winner"], rows["level"] = seats[winners.indices.to_numpy()], column("level_number") - 1
    rows["turns"], rows["decisions"] = column("turns"), column("decisions")
    rows["points"] = np.stack([np.rint(column(f"{side}_points") * POINT) for side in sides], axis=1)
    counts = np.array([column(name) for name in _tally_columns(results)], np.int16)
    tallies = np.ascontiguousarray(counts.T).reshape(len(table), len(results.counted), LEDGERS)
    return Chunk(column("game"), rows, tallies)


def _checksum(chunk: Chunk) -> int:
    return zlib.crc32(b"".join(array.tobytes() for array in chunk))


def write_part(folder: Path, run: str, results: Results, chunk: Chunk) -> None:
    """Store these games, the latest of the results."""
    note = {"run": run, "checksum": _checksum(chunk), "seconds": results.seconds}
    table = table_of(results, chunk).replace_schema_metadata({NOTE: json.dumps(note)})
    with drafted(folder / GAMES / f"{chunk.games[0]:0{DIGITS}}.parquet") as file:
        repetitive = table.column_names[1:]
        encodings = {"game": "DELTA_BINARY_PACKED"}
        pq.write_table(table, file, compression="zstd", use_dictionary=repetitive, column_encoding=encodings)


def _read_part(path: Path, run: str, results: Results, first: int) -> tuple[Chunk, float]:
    mend = "Move it and the files after it out of the folder; the same `run` command then plays those games again."
    try:
        with path.open("rb") as file:
            table = pq.ParquetFile(file).read(use_threads=False)
        note = json.loads((table.schema.metadata or {})[NOTE])
        chunk = _chunk_of(results, table) if note["run"] == run else None
    except PermissionError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except (OSError, ValueError, LookupError, AttributeError, pa.ArrowException):
        raise InputError(f"{path}: the file is damaged. {mend}") from None
    if chunk is None:
        raise InputError(f"{path}: these games are from another run. {mend}")
    if _checksum(chunk) != note["checksum"]:
        raise InputError(f"{path}: the file is damaged. {mend}")
    if chunk.games[0] != first:
        raise InputError(f"{path}: this starts at game {chunk.games[0]:,}, but game {first:,} comes next. {mend}")
    return chunk, note["seconds"]


def read_parts(folder: Path, run: str, results: Results, most: int | None = None) -> Iterator[tuple[Chunk, float]]:
    """Up to `most` stored games, a file at a time, each with the seconds that the run had played by then."""
    count, before = 0, 0.0
    for path in sorted((folder / GAMES).glob("[0-9]" * DIGITS + ".parquet")):
        if count == most:
            return
        chunk, seconds = _read_part(path, run, results, count)
        if most is not None and (wanted := most - count) < len(chunk.games):
            seconds = before + (seconds - before) * wanted / len(chunk.games)
            chunk = Chunk(*(array[:wanted] for array in chunk))
        count, before = count + len(chunk.games), seconds
        yield chunk, seconds
