"""The first step: read each message once, put its text on disk, and find out whose mail it is."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice

import apache_beam as beam

from smartreply.mail.mailboxes.files import Piece
from smartreply_pipelines.jobs import read_load
from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.messages import Envelope, describe
from smartreply_pipelines.preprocessing.owners import Tally, add_tallies, find_owners, prune, tally_folders
from smartreply_pipelines.preprocessing.shards import write_shard

SHARD_MESSAGES = 4_000


@dataclass
class Scanned:
    """What came of one shard's worth of messages."""

    shard: str | None = None
    messages: int = 0
    drops: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    tallies: list[tuple[str, Tally]] = field(default_factory=list)


def scan(number: int, pieces: Sequence[Piece], scratch: str, exclude: Collection[str]) -> Iterator[Scanned]:
    """An archive cannot be cut into ranges, so one load may fill many shards."""
    items = read_load(pieces)
    for part in count():
        result, rows = Scanned(), []
        for item in islice(items, SHARD_MESSAGES):
            result.messages += 1
            row = describe(item, exclude)
            if isinstance(row, Drop):
                result.drops[row.name] += 1
                result.errors += [f"{item.source}: {item.error}"] if item.error and not result.errors else []
            else:
                rows.append(row)
        if rows:
            result.shard = f"{number:06}-{part:04}.parquet"
            write_shard(f"{scratch}/{result.shard}", rows)
            result.tallies = tally_folders(Envelope(*(row[name] for name in Envelope._fields)) for row in rows)
        if not result.messages:
            return
        yield result


class FindOwners(beam.PTransform):
    """One `Owners`, from the tallies of all shards."""

    def __init__(self, me: Sequence[str]) -> None:
        super().__init__()
        self.me = me

    def expand(self, scanned: beam.PCollection) -> beam.PCollection:
        return (
            scanned
            | "Tallies" >> beam.FlatMap(lambda result: result.tallies)
            | "Add up each folder" >> beam.CombinePerKey(add_tallies)
            | "Keep likely owners" >> beam.Map(lambda found, me: (found[0], prune(found[1], me)), self.me)
            | "Gather" >> beam.combiners.ToDict()
            | "Decide" >> beam.Map(find_owners, self.me)
        )
