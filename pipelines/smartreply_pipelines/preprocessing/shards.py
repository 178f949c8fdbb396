"""Parquet shards, written whole under a fixed name, so that a step that runs twice changes nothing."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from smartreply_pipelines.storage import create_file, open_file

Row = dict[str, Any]


def write_shard(path: str, rows: Sequence[Row], schema: pa.Schema | None = None) -> None:
    with create_file(path) as file:
        pq.write_table(pa.Table.from_pylist(rows, schema), file, compression="zstd")


def read_shard(path: str, columns: Sequence[str] | None = None, rows: Sequence[int] | None = None) -> list[Row]:
    with open_file(path) as file:
        table = pq.ParquetFile(file).read(columns, use_threads=False)
    return (table if rows is None else table.take(rows)).to_pylist()
