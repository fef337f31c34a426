"""The rows of Parquet files, read a few at a time."""

# pyright: reportMissingTypeStubs=false

import json
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import parquet

COLUMNS = "ground_truth", "tools", "images", "messages"
_ARROW: Any = pyarrow  # It ships no types.
_PARQUET: Any = parquet


def parquet_files(path: Path) -> list[Path]:
    """Returns a file, or those in and under a folder, less hidden ones such as a cache's."""
    if path.is_file():
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() == ".parquet" and file.is_file()
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not found:
        raise ValueError(f"There is no .parquet file in or under {path}.")
    return found


def count_rows(file: Path) -> int:
    """Returns the number of rows, or raises if the file lacks the layout."""
    with _opened(file) as table:
        names, count = table.schema_arrow.names, table.metadata.num_rows
    if lacking := [name for name in COLUMNS if name not in names]:
        has = ", ".join(names)[:200]
        raise ValueError(f"{file} has no column {lacking[0]!r}. It has: {has}.")
    return count


def rows(file: Path) -> Iterator[dict[str, Any]]:
    with _opened(file) as table:
        for batch in table.iter_batches(batch_size=8, columns=COLUMNS):
            kind = _ARROW.struct(batch.schema)
            yield from (_plain(row, kind) for row in batch.to_pylist())


@contextmanager
def _opened(file: Path) -> Generator[Any]:
    try:
        # With a buffer, a large row group is not read whole.
        with _PARQUET.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False) as table:
            yield table
    except (_ARROW.ArrowException, OSError, UnicodeError, json.JSONDecodeError) as error:
        with file.open("rb") as opened:
            pointer = opened.read(23) == b"version https://git-lfs"
        why = "It is a Git LFS pointer: run `git lfs pull`." if pointer else error
        raise ValueError(f"Cannot read {file} as Parquet. {why}") from None


def _plain(value: Any, kind: Any) -> Any:
    """Decodes what is typed as JSON, and drops the nulls with which a struct pads its fields."""
    if value is None:
        return None
    if isinstance(kind, _ARROW.JsonType):
        return json.loads(value)
    if _ARROW.types.is_struct(kind):
        given = (field for field in kind if value[field.name] is not None)
        return {field.name: _plain(value[field.name], field.type) for field in given}
    if isinstance(kind, _ARROW.ListType | _ARROW.LargeListType | _ARROW.FixedSizeListType):
        return [_plain(item, kind.value_type) for item in value]
    return value
