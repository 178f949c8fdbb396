"""The shuffles between the scan and the tables."""

from collections.abc import Iterable, Iterator

import apache_beam as beam

from smartreply_pipelines.preprocessing import examples as rules
from smartreply_pipelines.preprocessing.messages import Envelope
from smartreply_pipelines.preprocessing.owners import Owners
from smartreply_pipelines.preprocessing.pairing import pair, share_topic
from smartreply_pipelines.preprocessing.records import Entry, Example, make_entry
from smartreply_pipelines.preprocessing.shards import Row, read_shard


@beam.ptransform_fn
def Pair(shards: beam.PCollection, scratch: str, owners: beam.pvalue.AsSingleton) -> beam.PCollection:
    return (
        shards
        | "Read envelopes" >> beam.FlatMap(_entries_by_root, scratch, owners)
        | "Group by first reference" >> beam.GroupByKey()
        | "Share its subject" >> beam.FlatMapTuple(lambda _, entries: share_topic(entries))
        | "Group by subject" >> beam.GroupByKey()
        | "Find replies" >> beam.MapTuple(lambda _, entries: pair(entries))
    )


def _entries_by_root(shard: str, scratch: str, owners: Owners) -> Iterator[tuple[int, Entry]]:
    for index, row in enumerate(read_shard(f"{scratch}/{shard}", Envelope._fields)):
        envelope = Envelope(**row)
        yield envelope.root_id or envelope.identity, make_entry(envelope, (shard, index), owners)


@beam.ptransform_fn
def OmitRepeats(examples: beam.PCollection) -> beam.PCollection:
    return (
        examples
        | "Key by opening" >> beam.WithKeys(lambda example: example.gist)
        | "Group" >> beam.GroupByKey()
        | "Keep the first" >> beam.FlatMapTuple(lambda _, alike: rules.omit_repeats(alike))
    )


@beam.ptransform_fn
def AddSignals(inputs: tuple[beam.PCollection, beam.PCollection]) -> beam.PCollection:
    examples, sent = inputs
    contacts = sent | "Recipients" >> beam.FlatMap(rules.contacts) | "First time" >> beam.CombinePerKey(rules.earliest)
    keyed = examples | "Key by people" >> beam.WithKeys(lambda example: (example.reader, example.sender))
    return (keyed, contacts) | "Join" >> beam.CoGroupByKey() | "Compare dates" >> beam.FlatMapTuple(_with_signals)


def _with_signals(_: object, joined: tuple[Iterable[Example], Iterable[rules.Contact]]) -> Iterator[Example]:
    contact = rules.earliest(joined[1])
    return (rules.add_signals(example, contact) for example in joined[0])


@beam.ptransform_fn
def Split(examples: beam.PCollection, seed: int) -> beam.PCollection:
    moments = (
        examples
        | "Draw lots" >> beam.FlatMap(rules.draw, seed)
        | "Sample pairs" >> beam.combiners.Top.Smallest(rules.SPLIT_SAMPLE)
        | "Find the dates" >> beam.Map(rules.split_moments)
    )
    return examples | "Assign" >> beam.Map(rules.add_split, seed, beam.pvalue.AsSingleton(moments))


@beam.ptransform_fn
def AddText(examples: beam.PCollection, scratch: str) -> beam.PCollection:
    """Each shard's name and its example rows. Examples travel to the text; only replies travel themselves."""
    return (
        examples
        | "Key by the reply's shard" >> beam.WithKeys(lambda example: (example.reply_place or example.place)[0])
        | "Group replies" >> beam.GroupByKey()
        | "Read replies" >> beam.FlatMapTuple(_with_replies, scratch=scratch)
        | "Group messages" >> beam.GroupByKey()
        | "Read and anonymize" >> beam.MapTuple(_rows, scratch=scratch)
    )


def _with_replies(
    shard: str, examples: Iterable[Example], scratch: str = ""
) -> Iterator[tuple[str, tuple[Example, Row | None]]]:
    rows = read_shard(f"{scratch}/{shard}", ["text", "names"])
    for example in examples:
        yield example.place[0], (example, rows[example.reply_place[1]] if example.reply_place else None)


def _rows(shard: str, found: Iterable[tuple[Example, Row | None]], scratch: str = "") -> tuple[str, list[Row]]:
    ordered = sorted(found, key=lambda pair: (pair[0].place, pair[0].id))
    columns = ["subject", "text", "quoted_subject", "quoted_text", "names"]
    messages = read_shard(f"{scratch}/{shard}", columns, [example.place[1] for example, _ in ordered])
    return shard, [
        rules.example_row(example, message, reply) for (example, reply), message in zip(ordered, messages, strict=True)
    ]
