"""What preprocessing writes, and how to read it back from a local folder, without Beam."""

import json
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from smartreply.errors import SmartReplyError

VERSION = 2
SPLITS = ("train", "validation", "test")
SUMMARY = "summary.json"
SCHEMAS = {
    "examples": pa.schema(
        {
            **dict.fromkeys(("id", "thread", "split"), pa.string()),
            "date": pa.int64(),
            **dict.fromkeys(("subject", "text", "anonymized", "reply", "reply_anonymized"), pa.string()),
            "turns": pa.list_(pa.struct({"body": pa.string(), "mine": pa.bool_()})),
            "reply_words": pa.int64(),
            "origin": pa.string(),
            **dict.fromkeys(("known_contact", "answered_before", "direct", "reader_is_owner"), pa.bool_()),
        }
    ),
    "sentences": pa.schema(
        {
            **dict.fromkeys(("normalized", "text"), pa.string()),
            "variants": pa.list_(pa.string()),
            **dict.fromkeys(("count", "opening_count", "senders", "threads"), pa.int64()),
        }
    ),
    "vocabulary": pa.schema({"token": pa.string(), "count": pa.int64()}),
}


def read_rows(out: str | PathLike[str], table: str, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
    """The rows of examples, sentences or vocabulary in a stable order, with one shard in memory at a time."""
    read_summary(out)
    for shard in sorted(Path(out, table).glob("*.parquet")):
        try:
            rows = pq.ParquetFile(shard).read(None if columns is None else list(columns)).to_pylist()
        except (OSError, pa.ArrowException) as error:
            raise SmartReplyError(f"{shard} is damaged; preprocess the mail again") from error
        yield from rows


def read_summary(out: str | PathLike[str]) -> dict[str, Any]:
    """The summary is written last, so it also says that the tables are whole."""
    try:
        summary = json.loads(Path(out, SUMMARY).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise SmartReplyError(f"{out} holds no preprocessed mail; run `smartreply build` first") from error
    if not isinstance(summary, dict) or summary.get("version") != VERSION:
        raise SmartReplyError(f"{out} was written by another version of smartreply; preprocess the mail again")
    return summary
