"""Reading each message once, and putting its text on disk."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice

from smartreply.mail.mailboxes import Unread
from smartreply.mail.mailboxes.files import Piece
from smartreply_pipelines.jobs import read_load
from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.messages import Envelope, describe
from smartreply_pipelines.preprocessing.owners import Tally, tally_folders
from smartreply_pipelines.preprocessing.shards import write_shard

SHARD_MESSAGES = 4_000
ERRORS_SHOWN = 10


@dataclass
class Scanned:
    """What came of one shard's worth of messages."""

    shard: str | None = None
    messages: int = 0
    drops: Counter[str] = field(default_factory=Counter)
    unread: Unread = Unread()
    errors: list[tuple[bool, str]] = field(default_factory=list)
    """Whether it is of one message only, and its source and cause. Just those that may be shown are kept."""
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
    items = read_load(pieces)
    for part in count():
        result, rows = Scanned(), []
        for item in islice(items, SHARD_MESSAGES):
            result.messages += 1
            row = describe(item, exclude)
            if isinstance(row, Drop):
                result.drops[row.name] += 1
            if row is Drop.UNREADABLE:
                result.unread += Unread.of(item)
                error = not item.is_file, f"{item.source}: {item.error or 'the message is past a limit'}"
                result.errors = sorted([*result.errors, error])[:ERRORS_SHOWN]
            elif not isinstance(row, Drop):
                result.excluded.update(row.pop("excluded"))
                result.undated += bool(row["date"] is None and item.email and item.email.date.strip())
                rows.append(row)
        if rows:
            result.shard = f"{number:06}-{part:04}.parquet"
            write_shard(f"{folder}/{result.shard}", rows)
            result.tallies = tally_folders((Envelope(*(row[name] for name in Envelope._fields)) for row in rows), me)
        if not result.messages:
            return
        yield result
