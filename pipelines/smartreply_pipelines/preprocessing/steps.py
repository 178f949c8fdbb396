"""The three Beam jobs. Bodies go from disk to disk; the shuffles move keys, references, replies and earlier turns.

What a job must know of the whole corpus comes from the job before.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

import apache_beam as beam

from smartreply.mail.email import Turn
from smartreply_pipelines.preprocessing import frequent, splits
from smartreply_pipelines.preprocessing.examples import (
    Contact,
    add_signals,
    contacts,
    earliest,
    example_row,
    omit_repeats,
)
from smartreply_pipelines.preprocessing.messages import Envelope, turn_row
from smartreply_pipelines.preprocessing.owners import Owners
from smartreply_pipelines.preprocessing.pairing import pair, share_topic
from smartreply_pipelines.preprocessing.records import Entry, Example, WantedTurn, make_entry
from smartreply_pipelines.preprocessing.scan import scan
from smartreply_pipelines.preprocessing.shards import Row, read_shard, write_shard
from smartreply_pipelines.preprocessing.summary import add_counts
from smartreply_pipelines.preprocessing.tables import SCHEMAS

Results = dict[str, beam.PCollection]


def clean_messages(loads: beam.PCollection, to: str, me: Sequence[str], exclude: Sequence[str]) -> Results:
    return {"scanned": loads | "Read and clean" >> beam.FlatMap(scan, to, me, frozenset(exclude))}


def make_examples(shards: beam.PCollection, messages: str, to: str, owners: Owners, seed: int) -> Results:
    paired = (
        shards
        | "Read envelopes" >> beam.FlatMap(_entries_by_root, messages, owners)
        | "Group by first reference" >> beam.GroupByKey()
        | "Share its subject" >> beam.FlatMapTuple(lambda _, entries: share_topic(entries))
        | "Group by subject" >> beam.GroupByKey()
        | "Drop copies, find replies" >> beam.MapTuple(lambda _, entries: pair(entries))
    )
    distinct = (
        paired
        | "Key by opening" >> beam.FlatMap(lambda found: [(example.gist, example) for example in found.examples])
        | "Group by opening" >> beam.GroupByKey()
        | "Omit repeats" >> beam.FlatMapTuple(lambda _, alike: omit_repeats(alike))
        | "Key by people" >> beam.Map(lambda example: ((example.reader, example.sender), example))
    )
    first_contacts = (
        paired
        | "Owners' recipients" >> beam.FlatMap(lambda found: [each for sent in found.sent for each in contacts(sent)])
        | "First contact" >> beam.CombinePerKey(earliest)
    )
    with_replies = (
        (distinct, first_contacts)
        | "Group by people" >> beam.CoGroupByKey()
        | "Add social signals" >> beam.FlatMapTuple(_with_signals)
        | "Group by the reply's shard" >> beam.GroupByKey()
        | "Read replies" >> beam.FlatMap(_with_replies, messages)
    )
    earlier_turns = (
        distinct
        | "Key by each turn's shard" >> beam.FlatMapTuple(lambda _, example: _turns_wanted(example))
        | "Group by the turn's shard" >> beam.GroupByKey()
        | "Read turns" >> beam.FlatMap(_read_turns, messages)
    )
    written = (
        (with_replies, earlier_turns)
        | "Group by the message's shard" >> beam.CoGroupByKey()
        | "Anonymize and write" >> beam.Map(_write_unsplit, messages, to)
    )
    counts = (
        paired | "Count drops" >> beam.Map(lambda found: Counter(found.drops, found=len(found.examples))),
        written | "Count examples" >> beam.MapTuple(lambda _, rows: Counter(map(_kind, rows))),
    )
    return {
        "shards": written | "Shard names" >> beam.Keys(),
        "counts": counts
        | "All counts" >> beam.Flatten()
        | "Add counts" >> beam.CombineGlobally(add_counts).without_defaults(),
        "sample": written
        | "Draw lots" >> beam.FlatMap(lambda shard: splits.draw_lots(shard[1], seed))
        | "Sample pairs" >> beam.combiners.Top.Of(splits.SAMPLE_SIZE, reverse=True).without_defaults(),
    }


def split_and_count(
    shards: beam.PCollection, unsplit: str, to: str, ends: Sequence[splits.Moment], seed: int
) -> Results:
    examples = shards | "Split and write" >> beam.Map(_write_split, unsplit, to, ends, seed)
    train = examples | "Keep train" >> beam.Map(lambda rows: [row for row in rows if row["split"] == "train"])
    return {
        "counts": examples | "Count" >> beam.Map(lambda rows: Counter(f"{_kind(row)} {row['split']}" for row in rows)),
        "sentences": train
        | "Reply sentences" >> beam.FlatMap(lambda rows: [use for row in rows for use in frequent.sentence_uses(row)])
        | "Group by wording" >> beam.GroupByKey()
        | "Keep frequent sentences" >> beam.FlatMap(frequent.frequent_sentence),
        "vocabulary": train
        | "Tokens" >> beam.FlatMap(frequent.token_usage)
        | "Count tokens" >> beam.CombinePerKey(frequent.add_usage)
        | "Keep frequent tokens" >> beam.FlatMapTuple(frequent.frequent_token),
    }


def _entries_by_root(shard: str, messages: str, owners: Owners) -> Iterator[tuple[int, Entry]]:
    for index, row in enumerate(read_shard(f"{messages}/{shard}", Envelope._fields)):
        envelope = Envelope(**row)
        yield envelope.root_id or envelope.identity, make_entry(envelope, (shard, index), owners)


def _with_signals(_: object, joined: tuple[Iterable[Example], Iterable[Contact]]) -> Iterator[tuple[str, Example]]:
    contact = earliest(joined[1])
    for example in joined[0]:
        yield (example.reply_place or example.place)[0], add_signals(example, contact)


def _with_replies(
    group: tuple[str, Iterable[Example]], messages: str
) -> Iterator[tuple[str, tuple[Example, Row | None]]]:
    shard, examples = group
    rows = read_shard(f"{messages}/{shard}", ["text", "names"])
    for example in examples:
        yield example.place[0], (example, rows[example.reply_place[1]] if example.reply_place else None)


def _turns_wanted(example: Example) -> Iterator[tuple[str, WantedTurn]]:
    for position, ((shard, row), mine) in enumerate(example.earlier or ()):
        yield shard, WantedTurn(example.id, position, example.place[0], row, mine)


def _read_turns(group: tuple[str, Iterable[WantedTurn]], messages: str) -> Iterator[tuple[str, tuple[WantedTurn, Row]]]:
    rows = read_shard(f"{messages}/{group[0]}", ["text"])
    for wanted in group[1]:
        yield wanted.to_shard, (wanted, turn_row(Turn(rows[wanted.row]["text"], wanted.mine)))


def _write_unsplit(
    group: tuple[str, tuple[Iterable[tuple[Example, Row | None]], Iterable[tuple[WantedTurn, Row]]]],
    messages: str,
    to: str,
) -> tuple[str, list[Row]]:
    shard, (examples, turns) = group
    found, chains = sorted(examples, key=lambda pair: (pair[0].place, pair[0].id)), defaultdict(list)
    for wanted, turn in sorted(turns, key=itemgetter(0)):
        chains[wanted.example].append(turn)
    columns = ["subject", "text", "turns", "quoted_subject", "quoted_text", "quoted_turns", "names"]
    texts = read_shard(f"{messages}/{shard}", columns, [example.place[1] for example, _ in found])
    rows = [
        example_row(example, text, reply, chains[example.id])
        for (example, reply), text in zip(found, texts, strict=True)
    ]
    write_shard(f"{to}/{shard}", rows)
    return shard, rows


def _write_split(shard: str, unsplit: str, to: str, ends: Sequence[splits.Moment], seed: int) -> list[Row]:
    rows = [row | {"split": splits.split_of(row, ends, seed)} for row in read_shard(f"{unsplit}/{shard}")]
    write_shard(f"{to}/{shard}", rows, SCHEMAS["examples"])
    return rows


def _kind(example: Row) -> str:
    return "unanswered" if example["reply"] is None else "pairs"
