"""Parquet shards with images inside, written a few rows at a time."""

# pyarrow ships no types for these.
# pyright: reportMissingTypeStubs=false, reportUnknownMemberType=false

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow.parquet import ParquetWriter

from ...agents.models.history import Json
from .rows import Columns

ROWS_IN_A_GROUP = 64
SHARD_BYTES = 500 * 10**6


def write_shards(rows: Iterator[Json], columns: Columns, folder: Path) -> int:
    """Writes `train-00000.parquet` and so on, and returns the number of rows."""
    arrow: Any = pyarrow
    # `datasets` reads this, and so decodes the images however the files are opened.
    features = json.dumps({"info": {"features": _feature(columns)}})
    schema = arrow.schema(_arrow_type(columns), metadata={"huggingface": features})
    count = shard = 0
    group = list(islice(rows, ROWS_IN_A_GROUP))
    while group:
        path = folder / f"train-{shard:05}.parquet"
        # With room in the dictionary, a screenshot that several rows show is stored once.
        with ParquetWriter(
            path, schema, compression="zstd", dictionary_pagesize_limit=2**30
        ) as writer:
            while group and path.stat().st_size < SHARD_BYTES:
                writer.write_table(arrow.Table.from_pylist(group, schema))
                count += len(group)
                group = list(islice(rows, ROWS_IN_A_GROUP))
        shard += 1
    return count


def _arrow_type(kind: Any) -> Any:
    arrow: Any = pyarrow
    match kind:
        case "image":
            return arrow.struct({"bytes": arrow.binary(), "path": arrow.string()})
        case str():
            return arrow.type_for_alias(kind)
        case [item]:
            return arrow.list_(_arrow_type(item))
        case _:
            return arrow.struct({name: _arrow_type(field) for name, field in kind.items()})


def _feature(kind: Any) -> Any:
    match kind:
        case "image":
            return {"_type": "Image"}
        case str():
            return {"_type": "Value", "dtype": kind}
        case [item]:
            return {"_type": "List", "feature": _feature(item)}
        case _:
            return {name: _feature(field) for name, field in kind.items()}
