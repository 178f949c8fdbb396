"""Reading each message once, and putting its text on disk."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice

from smartreply.mail.mailboxes import Unread
from smartreply.mail.mailboxes.files import Piece
from smartreply_pipelines.cores import spread
from smartreply_pipelines.jobs import read_load
from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.messages import Envelope, Failure, describe
from smartreply_pipelines.preprocessing.owners import Tally, tally_folders
from smartreply_pipelines.preprocessing.shards import write_shard

SHARD_MESSAGES = 4_000
FAILURES_SHOWN = 10


@dataclass
class Scanned:
    """What came of one shard's worth of messages."""

    shard: str | None = None
    messages: int = 0
    drops: Counter[str] = field(default_factory=Counter)
    unread: Unread = Unread()
    failures: list[Failure] = field(default_factory=list)
    """Only those that may be shown."""
    excluded: set[str] = field(default_factory=set)
    """The excluded addresses that were met."""
    undated: int = 0
    """Messages whose date could not be read."""
    tallies: list[tuple[str, Tally]] = field(default_factory=list)


def scan(
    load: tuple[int, Sequence[Piece]], folder: str, me: Sequence[str], exclude: Collection[str]
) -> Iterator[Scanned]:
    """An archive cannot be cut into ranges, so one load may fill many shards."""
    number, pieces = load
    described = spread(partial(describe, exclude=exclude), read_load(pieces))
    for part in count():
        result, rows = Scanned(), []
        for row in islice(described, SHARD_MESSAGES):
            result.messages += 1
            if isinstance(row, Drop):
                result.drops[row.name] += 1
            elif isinstance(row, Failure):
                result.drops[Drop.UNREADABLE.name] += 1
                result.unread += Unread(messages=1) if row.is_one_message else Unread(files=1)
                result.failures = sorted([*result.failures, row])[:FAILURES_SHOWN]
            else:
                result.excluded |= row.pop("excluded")
                result.undated += row.pop("is_undated")
                rows.append(row)
        if rows:
            result.shard = f"{number:06}-{part:04}.parquet"
            write_shard(f"{folder}/{result.shard}", rows)
            result.tallies = tally_folders((Envelope(*(row[name] for name in Envelope._fields)) for row in rows), me)
        if not result.messages:
            return
        yield result
